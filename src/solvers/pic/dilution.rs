//! A species whose particles, all of one weight, would leave a wide stretch of its dilute part empty.

use crate::physics::particles::keys::PER_CELL;
use crate::physics::particles::{Plasma, Species};
use crate::physics::sampling::even_point;
use crate::scene::Grid;
use crate::solvers::Warning;
use crate::solvers::warning::called;
use crate::text::significant;

const SAMPLES: u32 = 128;
/// A plateau fills this share of the box, and keeps within a factor of two. The tail of a cloud does not.
const PLATEAU: f64 = 0.25;
/// As shares of the peak density. Below the first a plateau stands for vacuum; above the second, few particles are meant.
const DILUTE: [f64; 2] = [1e-6, 0.1];

pub fn objections(plasma: &Plasma) -> Vec<(String, Warning)> {
    let objection = |species: &Species| {
        let density = empty_plateau(species, plasma.grid())?;
        let text = format!(
            "{} has a density of {} over much of the box, where a cell would hold only {} of a particle. \
             Make that part a species of its own, or raise per_cell to {}.",
            called(&species.path),
            significant(density, 2),
            significant(density / species.weight, 2),
            (8.0 * species.density / density).round()
        );
        Some((format!("{}.{}", species.path, PER_CELL.key), text.into()))
    };
    plasma.species.iter().filter(|species| !species.is_test && species.count.is_none()).filter_map(objection).collect()
}

/// Its density, if there is one.
fn empty_plateau(species: &Species, grid: &Grid) -> Option<f64> {
    let profile = species.profile.as_ref()?;
    let points = (0..SAMPLES).map(|index| grid.corner() * (1.0 - 2.0 * even_point(index, grid.axes)));
    let dilute = DILUTE[0] * species.density..species.weight.min(DILUTE[1] * species.density);
    let mut densities: Vec<f64> =
        points.filter_map(|point| profile.at(point).ok()).filter(|own| dilute.contains(own)).collect();
    densities.sort_by(f64::total_cmp);
    let count = (PLATEAU * f64::from(SAMPLES)) as usize;
    densities.windows(count).find(|run| run[count - 1] < 2.0 * run[0]).map(|run| run[count / 2])
}

#[cfg(test)]
mod tests {
    use crate::simulation::Setup;
    use crate::testing::{refusal, scene};

    const PLASMA: &str = "solver = 'pic'
        grid = { size = [40], cells = [400] }
        species = [{ density = 'if(x < -18, 1, 0.001)', thermal = 0.05 }]";

    #[test]
    fn a_dilute_plateau_with_no_particles_is_refused_and_a_tail_is_not() {
        let message = refusal(PLASMA, &[]);
        assert!(message.contains("species.1.per_cell") && message.contains("8000"), "{message}");
        for change in ["species.1.per_cell=8000", "species.1.density='exp(-x^2/8)'", "species.1.density='x < 0'"] {
            assert!(Setup::without_adapter(scene(PLASMA, &[change])).unwrap().objection.is_none(), "{change}");
        }
    }
}
