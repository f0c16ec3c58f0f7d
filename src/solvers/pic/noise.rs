//! How large the fields are that a warm plasma makes by the graininess of its particles alone.

use std::f64::consts::PI;

use super::schema::GridField::{self, *};
use crate::physics::particles::{Plasma, Species};

/// What is left of a cell's shot noise once each particle is shared among its neighbours.
const SHARING: f64 = 0.5;

/// About the root mean square of a field in thermal equilibrium. In space it is somewhat less.
pub fn thermal(plasma: &Plasma, field: GridField) -> f64 {
    let cell = plasma.grid().spacing().truncate();
    let variance = |species: &Species| {
        let speed = species.thermal.max_element();
        let speed = speed / speed.hypot(1.0);
        let shot = species.charge.powi(2) * species.density * species.weight;
        // Shot noise is screened beyond the Debye length: ⟨E²⟩ ∝ ∫ d²k λ²/(1 + k²λ²), shared by two components.
        let debye = speed / plasma.plasma_frequency();
        let electric = shot * cell.element_product() * (PI * debye / cell.max_element()).powi(2).ln_1p() / (8.0 * PI);
        match field {
            _ if speed == 0.0 || shot == 0.0 => 0.0,
            Rho => SHARING.powi(2) * shot,
            Jx | Jy | Jz => (SHARING * speed).powi(2) * shot,
            Ex | Ey => electric,
            // Only the currents stir these.
            Ez | Bx | By | Bz => speed * electric,
        }
    };
    plasma.charged_species().map(variance).sum::<f64>().sqrt()
}
