//! Warns of scales that the grid or the time step does not resolve, and offers a remedy for each.

use std::f64::consts::PI;

use crate::physics::particles::keys::{TEMPERATURE, THERMAL};
use crate::physics::particles::{Plasma, Species};
use crate::scene::Edit;
use crate::solvers::{Button, Warning};
use crate::text::significant;

/// Wider cells, in Debye lengths, heat the plasma.
pub const WIDEST_CELL: f64 = PI;
/// A remedy brings them down to this.
const SAFE_CELL: f64 = 2.5;
const MOST_RADIANS_A_STEP: f64 = 0.2;
pub const CHOOSE_STEP: &str = "Choose the step for me";
/// A finer grid is offered only if it keeps within this many particles, which any adapter can hold and move.
const MODEST_PARTICLES: f64 = 2e6;

pub fn warnings(plasma: &Plasma) -> Vec<Warning> {
    let turns = [
        (plasma.plasma_frequency(), "plasma period", "plasma waves run at the wrong frequency"),
        (plasma.gyrofrequency(), "gyration", "orbits in the magnetic field come out too slow and too wide"),
    ];
    let hurried = turns.into_iter().filter_map(|(frequency, turn, harm)| {
        let angle = frequency * plasma.maxwell.time_step;
        let steps = significant(2.0 * PI / angle, 2);
        let text = format!("One {turn} takes only {steps} time steps, so {harm}. Use a shorter step.");
        (angle > MOST_RADIANS_A_STEP * 1.001).then(|| Warning { text, remedy: Some(Button::freeing_step(CHOOSE_STEP)) })
    });
    grid_heating(plasma).into_iter().chain(hurried).collect()
}

/// A species with no spread at all is taken to be cold on purpose, and is left to the audit.
fn grid_heating(plasma: &Plasma) -> Option<Warning> {
    let warm = plasma.species.iter().filter(|species| plasma.is_major(species) && species.thermal.max_element() > 0.0);
    let debye = warm.map(|species| species.debye_length(species.density)).fold(f64::INFINITY, f64::min);
    let grid = plasma.grid();
    let widest = grid.widest_spacing() / debye;
    if !widest.is_finite() || widest <= WIDEST_CELL {
        return None;
    }
    let cells = grid.per_axis(|axis| (grid.size[axis] / (SAFE_CELL * debye)).ceil()).max(grid.cells.as_dvec3());
    let per_cell: f64 = plasma.species.iter().map(|species| f64::from(species.per_cell)).sum();
    let remedy = if cells.element_product() * per_cell.max(8.0) <= MODEST_PARTICLES && cells.max_element() < 6e4 {
        Button::refining(grid, |axis| cells[axis] as u32)
    } else {
        let warm = |species: &Species| {
            let thermal: toml_edit::Array = (species.thermal * widest / SAFE_CELL).to_array().into_iter().collect();
            let key = |name| format!("{}.{name}", species.path);
            [Edit::remove(key(TEMPERATURE.key)), Edit::set(key(THERMAL.key), thermal)]
        };
        Button { label: "Warm the plasma".to_owned(), edits: plasma.species.iter().flat_map(warm).collect() }
    };
    let text = format!(
        "A cell is {} Debye lengths wide, so expect grid heating: the plasma will warm up by itself. \
         Use more cells, or a warmer plasma.",
        significant(widest, 2)
    );
    Some(Warning { text, remedy: Some(remedy) })
}
