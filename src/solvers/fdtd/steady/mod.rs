//! What charges, electrodes, currents and magnets add to a scene of light, whether it is static or stepped.

mod charges;
pub mod fields;
mod footing;
mod readable;
mod sizes;
mod still;
pub mod views;

pub use charges::Charges;
pub use footing::{buttons, footing};
pub use readable::{Readable, marks};
pub use sizes::Sizes;
pub use still::Static;
