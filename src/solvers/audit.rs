//! How a run checks itself against its conservation laws, and keeps its time step in line with its state.
//!
//! Both happen at fixed step numbers, and all that they remember is saved in snapshots. So neither depends on how
//! steps are grouped, nor on whether the run was resumed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Clock, Total, Warning};

/// What an audit remembers from one reading to the next, by name. It is part of the state, so it must hold nothing
/// that depends on the order in which the GPU added things up.
pub type Ledger = BTreeMap<String, f64>;

/// The ledger's running values, which start afresh at a first reading.
pub struct Books<'a> {
    pub ledger: &'a mut Ledger,
    pub is_first: bool,
}

impl Books<'_> {
    /// Merges the entry so far with this value, and returns the result.
    pub fn keep(&mut self, name: &str, value: f64, merge: fn(f64, f64) -> f64) -> f64 {
        let kept = self.ledger.get(name).filter(|_| !self.is_first).map_or(value, |&known| merge(known, value));
        self.ledger.insert(name.to_owned(), kept);
        kept
    }

    pub fn most(&mut self, name: &str, value: f64) -> f64 {
        self.keep(&format!("most_{name}"), value, f64::max)
    }

    /// Since the first reading.
    pub fn gain(&mut self, name: &str, value: f64) -> f64 {
        value - self.keep(&format!("first_{name}"), value, |first, _| first)
    }

    /// Since the last reading.
    pub fn change(&mut self, name: &str, value: f64) -> f64 {
        value - self.ledger.insert(name.to_owned(), value).filter(|_| !self.is_first).unwrap_or(value)
    }
}

/// Compares a reading with the ledger, and brings that up to date. A warning stops the run.
pub type Check = Arc<dyn Fn(&Evidence, &mut Ledger) -> Option<Warning> + Send + Sync>;

/// Chooses the steps that follow the clock's.
///
/// It is asked at each reading, with the ledger of the reading before, so that the GPU never waits for it. It is also
/// asked after the first reading, with that one's ledger, and at a live change, when the ledger may still be empty.
pub type Steer = Arc<dyn Fn(&Ledger, Clock) -> Stretch + Send + Sync>;

#[derive(Clone)]
pub struct Audit {
    /// Read together on the GPU. One that is not finite is a blow-up.
    pub totals: Vec<Total>,
    pub check: Check,
    pub schedule: Schedule,
}

#[derive(Clone)]
pub enum Schedule {
    /// The time step is the plan's, and a reading is taken at each multiple of this many steps.
    Every(u64),
    /// The time step follows the state.
    Steered(Steer),
}

/// One reading.
pub struct Evidence {
    pub clock: Clock,
    /// In the order of [`Audit::totals`], and then the solver's tallies.
    pub values: Vec<f64>,
    /// Whether it is the first since the start or since a live change, which no law of conservation spans.
    pub is_first: bool,
}

/// The time step from now on, and the steps until the next reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub time_step: f64,
    pub steps: u64,
}
