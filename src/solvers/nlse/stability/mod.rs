//! The time step and its checks: RK4's stability limit, the adaptive step, and the audit of norm and energy.

pub mod audit;
mod observables;
pub mod outlook;
pub mod rates;
pub mod steering;
