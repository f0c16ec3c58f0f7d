//! Relativistic charged particles in one to three dimensions: loading, the push, the deposit and binning.
//!
//! All share one layout, one push and one way to be read. An [`Ensemble`] deposits its current, and
//! [`TestParticles`] deposit nothing.

mod density;
mod deposit;
mod domain;
mod ensemble;
mod filter;
mod histogram;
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

pub use deposit::Deposit;
pub use domain::{Coordinate, Domain};
pub use ensemble::Ensemble;
pub use filter::Filter;
pub use histogram::{Histograms, Tally};
pub use loading::{SpeciesState, load};
pub use placement::Progress;
pub use plasma::{MovingWindow, Plasma};
pub use position::{ABSENT, DEPOSIT_BITS, FAINT_BITS, MOST_CELLS, Particle};
pub use species::Species;
pub use test_particles::{Encounter, TestParticles, TestSpecies};
pub use tiling::{TRAFFIC_BINS, TRAFFIC_WORDS, Tiling, id_in_slot};
pub use trails::{Chosen, Trails};
