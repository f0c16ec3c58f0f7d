//! The problem: thermal electrons on a periodic line, along a magnetic field, as `shaders/lab/pic.wgsl` lays them out.

use rayon::prelude::*;

use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::solvers::Arrays;

/// One Debye length.
const SPACING: f64 = 0.03;
pub const COURANT: f32 = 0.9;
pub const TIME_STEP: f32 = COURANT * SPACING as f32;
/// q dt / 2m.
pub const KICK: f32 = -0.5 * TIME_STEP;
/// Bx. Without it, a wrong turn about B would hardly show in the answer.
pub const GUIDE_FIELD: f32 = 1.0;
/// The cells by which the study groups its particles.
pub const SUBDOMAIN: u32 = 32;
const FIELDS: [&str; 5] = ["ex", "ey", "ez", "by", "bz"];

gpu_struct! {
    pub struct Line {
        /// A power of two.
        cells: u32,
        count: u32,
        /// The low bits of a position, which place it within its cell.
        offset_bits: u32,
        cells_per_unit: f32,
        /// How far light goes in a step, in units of position.
        light_travel: f32,
        /// The charge density that one particle gives a cell.
        weight: f32,
        /// The particles that a workgroup deposits.
        run: u32,
        padding: u32,
    }
}

#[derive(Clone)]
pub struct Plasma {
    pub line: Line,
    /// Positions, then the bits of ux, uy and uz.
    pub particles: Vec<u32>,
    /// Ex, Ey, Ez, By and Bz.
    pub fields: Vec<f32>,
}

pub fn scene(cells: u32, per_cell: u32) -> String {
    format!(
        "solver = 'pic'
        grid = {{ size = ['{SPACING}*{cells}'], cells = [{cells}] }}
        time = {{ step = '{COURANT}*{SPACING}', sample_every = 100000 }}
        pic = {{ background_b = [{GUIDE_FIELD}, 0, 0] }}
        species = [{{ name = 'electrons', per_cell = {per_cell}, thermal = {SPACING}, loading = 'random' }}]"
    )
}

pub fn fields(cells: u32, arrays: &Arrays) -> Result<Vec<f32>> {
    let planes = FIELDS.map(|name| arrays.get::<f32>(name, &[cells as usize]));
    Ok(planes.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

/// The answer. The fields at the start are far larger than a few steps' work on them, and would hide a mistake.
pub fn change(fields: &[f32], start: &[f32]) -> Vec<f32> {
    fields.iter().zip(start).map(|(now, then)| now - then).collect()
}

impl Plasma {
    pub fn of(cells: u32, per_cell: u32, arrays: &Arrays) -> Result<Self> {
        let count = (cells * per_cell) as usize;
        let offset_bits = 32 - cells.ilog2();
        let positions = arrays.get::<f64>("electrons_position", &[count, 1])?;
        let momenta = arrays.get::<f32>("electrons_momentum", &[count, 3])?;
        // Neighbours in memory take different cells of a subdomain, as they come to once the plasma has mixed.
        let (across, down) = (SUBDOMAIN as usize, per_cell as usize);
        let id = |slot: usize| (slot / (across * down) * across + slot % across) * down + slot / across % down;
        let length = f64::from(cells) * SPACING;
        let word = |n: usize| match n / count {
            0 => ((positions[id(n)] / length + 0.5) * 2f64.powi(32)).round() as u64 as u32,
            plane => momenta[3 * id(n % count) + plane - 1].to_bits(),
        };
        let units = (1u32 << offset_bits) as f32;
        let line = Line {
            cells,
            count: count as u32,
            offset_bits,
            cells_per_unit: units.recip(),
            light_travel: COURANT * units,
            weight: -(per_cell as f32).recip(),
            run: (SUBDOMAIN * per_cell).clamp(256, 2048),
            padding: 0,
        };
        Ok(Self { line, particles: (0..4 * count).into_par_iter().map(word).collect(), fields: fields(cells, arrays)? })
    }
}
