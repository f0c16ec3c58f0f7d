//! Relativistic charged particles in one to three dimensions: loading, the push, the deposit and binning.
//!
//! All share one layout, one push and one way to be read. An [`Ensemble`] deposits its current, and
//! [`TestParticles`] deposit nothing.

mod cells;
mod collider;
mod collision;
mod density;
mod deposit;
mod domain;
mod emitter;
mod ensemble;
mod external;
mod feeder;
mod filter;
mod histogram;
mod inlet;
mod juttner;
pub mod keys;
mod loading;
mod placement;
mod plasma;
mod position;
mod species;
mod store;
mod test_particles;
mod tiling;
mod trails;

pub use cells::{Cells, MOST_BINS};
pub use collider::{Collider, coulomb_rate};
pub use collision::Collision;
pub use deposit::Deposit;
pub use domain::{Coordinate, Domain};
pub use emitter::Emitter;
pub use ensemble::{Ensemble, FARTHEST_MOVE};
pub use external::External;
pub use feeder::Feeder;
pub use filter::Filter;
pub use histogram::{Histograms, Tally};
pub use inlet::{Inlet, is_fed};
pub use loading::{SpeciesState, load};
pub use placement::Progress;
pub use plasma::{MovingWindow, Plasma};
pub use position::{ABSENT, DEPOSIT_BITS, FAINT_BITS, MOST_CELLS, Particle};
pub use species::Species;
pub use test_particles::{Encounter, TestParticles, TestSpecies};
pub use tiling::{TRAFFIC_BINS, TRAFFIC_WORDS, copies};
pub use trails::{Chosen, Trails};
