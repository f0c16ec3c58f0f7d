//! What a singular potential, such as a typed −1/r, does to the levels. The cells' means cannot carry its cusp.

use glam::IVec3;

use super::limits::ACCURACY;
use super::solution::Solution;
use crate::error::Result;
use crate::solvers::nlse::formula::blocks::Block;
use crate::solvers::nlse::formula::means::CellMean;
use crate::solvers::nlse::model::{Model, Term};
use crate::text::{listed, significant};

/// A level is out by about this share of the energy by which the singular cells lie below their neighbours.
/// It was found for hydrogen in a plane and in space.
const SHARE_LOST: f64 = 0.4;

/// Refuses levels that it would shift by more than the eigensolver's accuracy. `scale` is each level's scale of energy.
pub fn check(model: &Model, solution: &Solution, scale: impl Fn(usize) -> f64) -> Result<()> {
    for own in model.components() {
        let spikes = spikes(own)?;
        let first_row = own.component * own.lattice.len() as usize;
        for (level, wave) in solution.waves.iter().enumerate() {
            let weight = |&(index, depth): &(usize, f64)| depth * f64::from(wave[first_row + index].norm_sqr());
            let error = SHARE_LOST * spikes.iter().map(weight).sum::<f64>() * own.lattice.cell_volume() / scale(level);
            let worst = spikes.iter().max_by(|a, b| weight(a).total_cmp(&weight(b)));
            let Some(&(index, _)) = worst.filter(|_| error > ACCURACY) else { continue };
            let place = own.lattice.position(own.lattice.node(index)).to_array();
            return Err(own.potential.error(format!(
                "is singular near ({}), which would put level {} out by about {}%; \
                 for a Coulomb centre, use a [[landscape]] of kind \"coulomb\"",
                listed(&place[..own.grid.axes], 3),
                level + 1,
                significant(100.0 * error, 1)
            )));
        }
    }
    Ok(())
}

/// The nodes in whose cells the potential has no floor, each with its depth below its neighbours.
fn spikes(model: &Model) -> Result<Vec<(usize, f64)>> {
    let lattice = &model.lattice;
    let is_bottomless = |mean: &&CellMean| {
        let cell = Block::at(lattice.node(mean.index as usize));
        cell.bounds(&model.potential.formula, lattice, 0.51, [0.0; 2]).re.low.is_infinite()
    };
    let rough = model.first_means(Term::Potential)?.iter();
    let singular: Vec<usize> = rough.filter(is_bottomless).map(|mean| mean.index as usize).collect();
    let potential = if singular.is_empty() { Vec::new() } else { model.first_potential()? };
    let depth = |index: usize| {
        let steps = (0..lattice.axes).flat_map(|axis| [IVec3::AXES[axis], -IVec3::AXES[axis]]);
        let around = steps.filter_map(|step| lattice.wrapped(lattice.node(index).as_ivec3() + step));
        let rise: f32 = around.map(|node| potential[lattice.index(node)] - potential[index]).sum();
        f64::from(rise.max(0.0)) / (2 * lattice.axes) as f64
    };
    Ok(singular.into_iter().map(|index| (index, depth(index))).collect())
}
