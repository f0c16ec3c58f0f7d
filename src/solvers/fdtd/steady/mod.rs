//! What charges, electrodes, currents and magnets add to a scene of light, whether it is static or stepped.

mod charges;
mod footing;
mod readable;
mod still;

pub use charges::Charges;
pub use footing::{buttons, footing};
pub use readable::Readable;
pub use still::Static;
