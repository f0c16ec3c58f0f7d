//! The lowest eigenstates of the linear problem. Finding them waits for the GPU, so it is done while a solver is built
//! or its tables are.

mod block;
mod convention;
pub mod hamiltonian;
mod ladder;
pub mod limits;
pub mod overlaps;
mod singularity;
mod solution;
mod subspace;
pub mod zone;

use std::sync::Arc;

use glam::{DVec3, Vec4};
use itertools::Itertools;
use num_complex::{Complex32, Complex64};
use rayon::prelude::*;

use super::levels::Levels;
use super::model::Model;
use super::schema::measurement::Observable;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Shader};
use crate::ops::Lattice;
use crate::scene::Grid;
use crate::solvers::arrays::{damaged, field_shape};
use crate::solvers::{Arrays, Ladder};
use block::{Block, Shape};
use hamiltonian::Hamiltonian;
use solution::Solution;
use subspace::Ritz;

const SAVED_ENERGIES: &str = "eigen_energy";
const SAVED_WAVES: [&str; 2] = ["eigen_psi", "eigen_psi_2"];
const SAVED_BANDS: &str = "band_energy";
const SAVED_PATH: &str = "band_k";
const SAVED_GROUPS: &str = "_state/eigen_group";
/// Levels this close, as a share of their scale, are one that is degenerate.
const DEGENERATE: f64 = 2e-5;
/// Of the grid's error near the limit, its leading term is at least this share.
const LEADING_SHARE: f64 = 0.95;

pub struct Eigenstates {
    hamiltonian: Hamiltonian,
    bloch: Option<DVec3>,
    solution: Solution,
    /// The solver's last vectors, for a warm start.
    block: Option<(Shape, Buffer)>,
    /// The waves, and for each level its energy, its group and its peak density.
    pub states: Buffer,
    pub levels: Buffer,
    pub ladder: Arc<Ladder>,
}

pub fn shaders(model: &Model) -> Vec<Shader> {
    Block::shaders(model).into_iter().collect()
}

impl Eigenstates {
    /// Starts from the `earlier` ones, and gives those back if nothing that bears on them has changed.
    pub fn find(
        gpu: &Gpu,
        model: &Model,
        levels: &Levels,
        earlier: Option<&Arc<Self>>,
        accepts_artefacts: bool,
    ) -> Result<Arc<Self>> {
        let hamiltonian = Hamiltonian::new(model)?;
        let alike = earlier.filter(|own| own.hamiltonian == hamiltonian && own.count() == levels.count);
        if let Some(same) = alike.filter(|own| own.bloch == levels.bloch) {
            return Ok(Arc::clone(same));
        }
        // Where the grid cannot resolve them all, as many are found as it might, to say how many it does.
        let count = levels.count.min(limits::carried(model, accepts_artefacts));
        let shape = limits::block_shape(model, count);
        let mut block = Block::new(gpu, model, shape)?;
        let warm = earlier.and_then(|own| own.block.as_ref()).filter(|(known, _)| *known == shape);
        warm.into_iter().for_each(|(_, vectors)| block.copy_from(vectors));
        let mut is_warm = warm.is_some();
        let mut solve_at = |bloch: DVec3| {
            let own = hamiltonian.at(model, bloch)?;
            converged(subspace::solve(&mut block, &own, count, std::mem::replace(&mut is_warm, true))?, count)
        };
        let bands = match alike.filter(|own| own.bloch.is_some()) {
            _ if levels.bloch.is_none() || count < levels.count => Vec::new(),
            Some(own) => own.solution.bands.clone(),
            None => {
                let band = |(_, bloch)| Ok(solve_at(bloch)?.energies[..levels.count].to_vec());
                zone::Path::new(&model.grid).points().into_iter().map(band).collect::<Result<_>>()?
            }
        };
        let ritz = solve_at(levels.bloch.unwrap_or_default())?;
        if !accepts_artefacts {
            require_resolved(&block, model, &ritz, levels.count)?;
        }
        let mut solution = Solution { bands, ..conventional(&block, model, &ritz, levels)? };
        if !accepts_artefacts {
            singularity::check(model, &solution, |level| ritz.scale(level))?;
        }
        hamiltonian.undo_cap(&mut solution);
        let own = Self::new(gpu, model, hamiltonian, solution, earlier.map(|own| own.ladder.range));
        Ok(Arc::new(Self { block: Some((shape, block.vectors)), ..own }))
    }

    /// `range` is that of the ladder that is on show.
    fn new(gpu: &Gpu, model: &Model, hamiltonian: Hamiltonian, solution: Solution, range: Option<[f64; 2]>) -> Self {
        let bytes = size_of_val(&solution.waves[0][..]) as u64;
        let states = gpu.zeroed("eigenstates", bytes * solution.waves.len() as u64);
        (0..).zip(&solution.waves).for_each(|(level, wave)| gpu.write(&states, level * bytes, wave));
        let facts = |((energy, group), wave): ((&f64, &u32), &Vec<Complex32>)| {
            Vec4::new(*energy as f32, *group as f32, wave.iter().map(Complex32::norm_sqr).fold(0.0, f32::max), 0.0)
        };
        let levels = solution.energies.iter().zip(&solution.groups).zip(&solution.waves).map(facts).collect_vec();
        Self {
            ladder: Arc::new(ladder::of(model, &hamiltonian, &solution, range)),
            bloch: model.levels.as_ref().and_then(|levels| levels.bloch),
            hamiltonian,
            solution,
            block: None,
            states,
            levels: gpu.upload("levels", &levels),
        }
    }

    pub fn count(&self) -> usize {
        self.solution.energies.len()
    }

    /// How many lie below the potential everywhere on the box's rim.
    pub fn bound(&self, model: &Model) -> usize {
        let lattice = &model.lattice;
        let nodes = lattice.len() as usize;
        let is_on_rim = |row: &usize| {
            let node = lattice.node(row % nodes);
            (0..lattice.axes).any(|axis| node[axis] == 0 || node[axis] + 1 == lattice.counts[axis])
        };
        let rim = (0..nodes * self.hamiltonian.a.len()).filter(is_on_rim).map(|row| self.hamiltonian.terms[row]);
        let lowest = rim.fold(f32::INFINITY, f32::min);
        self.solution.energies.iter().filter(|energy| **energy < lowest.into()).count()
    }

    /// Each component's values in a sum of levels.
    pub fn mixed(&self, mix: &[(usize, Complex64)]) -> Vec<Vec<Complex64>> {
        let waves = &self.solution.waves;
        let value = |row: usize| -> Complex64 {
            let term = |&(level, weight): &(usize, Complex64)| {
                weight * Complex64::new(waves[level][row].re.into(), waves[level][row].im.into())
            };
            mix.iter().map(term).sum()
        };
        let nodes = waves[0].len() / self.hamiltonian.a.len();
        let component = |number: usize| (number * nodes..(number + 1) * nodes).into_par_iter().map(value).collect();
        (0..self.hamiltonian.a.len()).map(component).collect()
    }

    pub fn save(&self, grid: &Grid, arrays: &mut Arrays) {
        let Solution { energies, groups, waves, bands } = &self.solution;
        let lattice = Lattice::on(grid, [false; 3]);
        let nodes = lattice.len() as usize;
        arrays.insert(SAVED_ENERGIES, &[self.count()], energies.clone());
        arrays.insert(SAVED_GROUPS, &[self.count()], groups.clone());
        for (component, name) in SAVED_WAVES.into_iter().enumerate().take(self.hamiltonian.a.len()) {
            let values = waves.iter().flat_map(|wave| &wave[component * nodes..][..nodes]).copied().collect();
            arrays.insert(name, &waves_shape(&lattice, self.count()), values);
        }
        if self.bloch.is_some() {
            let axes = grid.axes;
            let path = zone::Path::new(grid).points();
            let path = path.iter().flat_map(|(_, bloch)| bloch.to_array().into_iter().take(axes));
            arrays.insert(SAVED_PATH, &[bands.len(), axes], path.collect());
            arrays.insert(SAVED_BANDS, &[bands.len(), self.count()], bands.concat());
        }
    }

    pub fn restore(gpu: &Gpu, model: &Model, levels: &Levels, arrays: &Arrays) -> Result<Arc<Self>> {
        let count = levels.count;
        let nodes = model.lattice.len() as usize;
        let parts =
            model.components().map(|own| arrays.get(SAVED_WAVES[own.component], &waves_shape(&model.lattice, count)));
        let parts: Vec<&[Complex32]> = parts.collect::<Result<_>>()?;
        let wave = |level: usize| parts.iter().flat_map(|part| &part[level * nodes..][..nodes]).copied().collect();
        let points = levels.bloch.map(|_| zone::Path::new(&model.grid).points().len());
        let bands = points.map_or(Ok(&[][..]), |points| arrays.get::<f64>(SAVED_BANDS, &[points, count]))?;
        let solution = Solution {
            energies: arrays.get(SAVED_ENERGIES, &[count])?.to_vec(),
            groups: arrays.get(SAVED_GROUPS, &[count])?.to_vec(),
            waves: (0..count).map(wave).collect(),
            bands: bands.chunks(count).map(<[f64]>::to_vec).collect(),
        };
        if !solution.energies.iter().chain(bands).all(|energy| energy.is_finite()) {
            return Err(damaged(SAVED_ENERGIES, "holds a value that is not finite"));
        }
        Ok(Arc::new(Self::new(gpu, model, Hamiltonian::new(model)?, solution, None)))
    }
}

fn waves_shape(lattice: &Lattice, count: usize) -> Vec<usize> {
    [vec![count], field_shape(lattice)].concat()
}

fn converged(ritz: Ritz, count: usize) -> Result<Ritz> {
    let remedy = "ask for fewer, or lower the potential's peak, which with the finest cell sets the work";
    let cause = format!("only {} of the {count} levels converged; {remedy}", ritz.converged);
    if ritz.converged == count { Ok(ritz) } else { Err(limits::refusal(cause)) }
}

fn require_resolved(block: &Block, model: &Model, ritz: &Ritz, count: usize) -> Result<()> {
    let defects = (0..model.grid.axes).map(|axis| block.defects(axis)).collect::<Result<Vec<_>>>()?;
    // A level at the very floor, as on a free ring, has no scale of its own.
    let least = model.a / model.grid.size.max_element().powi(2);
    let is_resolved = |&level: &usize| {
        defects.iter().map(|along| along[level]).sum::<f64>()
            <= LEADING_SHARE * limits::ACCURACY * ritz.scale(level).max(least)
    };
    let resolved = (0..ritz.converged).take_while(is_resolved).count();
    if resolved == count { Ok(()) } else { Err(limits::unresolved(count, resolved)) }
}

/// The block's wanted vectors as wave functions.
fn conventional(block: &Block, model: &Model, ritz: &Ritz, levels: &Levels) -> Result<Solution> {
    let energies = &ritz.energies;
    let mut groups = vec![0];
    for level in 1..energies.len() {
        let is_degenerate =
            energies[level] - energies[level - 1] <= DEGENERATE * ritz.scale(level.min(levels.count - 1));
        if !is_degenerate && level >= levels.count {
            break;
        }
        groups.push(if is_degenerate { groups[level - 1] } else { level as u32 });
    }
    let measures_energy = model.measurements().any(|own| own.observable == Observable::Energy);
    if measures_energy && groups.len() > levels.count {
        return Err(limits::splitting(levels.count, groups[levels.count] as usize, groups.len()));
    }
    // A degenerate level is taken whole, even where only some of its states are wanted.
    let mut waves = block.download(groups.len())?;
    // On a line with ends no two levels are equal, and close ones are better left as they came.
    let may_be_degenerate = model.grid.axes > 1 || model.grid.is_periodic(0) || model.is_spinor();
    for group in groups.chunk_by(|a, b| a == b).filter(|group| group.len() > 1 && may_be_degenerate) {
        convention::choose_basis(model, &mut waves[group[0] as usize..][..group.len()]);
    }
    waves.truncate(levels.count);
    groups.truncate(levels.count);
    waves.par_iter_mut().for_each(|wave| convention::finish(model, wave, levels.bloch.unwrap_or_default()));
    Ok(Solution { energies: energies[..levels.count].to_vec(), groups, waves, bands: Vec::new() })
}
