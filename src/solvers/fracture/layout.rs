//! What the solver keeps on the GPU.

use glam::UVec2;

use super::model::Model;
use crate::gpu::Shader;
use crate::gpu::layout::gpu_struct;

/// The planes of the vectors' buffer, a float to a fibre.
pub const PLANES: [&str; 5] = ["FORCE", "SURFACE", "THRESHOLD", "DIRECTION", "RESIDUAL"];
pub const FORCE: usize = 0;
pub const SURFACE: usize = 1;
/// Avalanches are counted by octave of their size.
pub const OCTAVES: usize = 23;

gpu_struct! {
    pub struct Site {
        /// 0 while whole, 1 if cut, and otherwise 1 more than the step at which it broke.
        order: u32,
        in_crack: u32,
        /// The plate's displacement and the stress when it broke.
        displacement: f32,
        stress: f32,
    }
}

gpu_struct! {
    pub struct Bundle {
        cells: UVec2,
        /// 2 on an open axis, and 1 on a periodic one.
        padding: UVec2,
        softness: f32,
        controls_load: u32,
        ends_when_spanned: u32,
        /// The size of the table of roots, as a power of two.
        root_bits: u32,
    }
}

gpu_struct! {
    /// All that a snapshot needs besides the fibres.
    pub struct Record {
        breaks: u32,
        /// Those of the last solve.
        iterations: u32,
        displacement: f32,
        stress: f32,
        peak_stress: f32,
        /// On a whole fibre.
        mean_force: f32,
        /// The highest displacement or load so far, and the breaks since it was reached.
        highest_drive: f32,
        avalanche: u32,
        avalanches: [u32; OCTAVES],
    }
}

gpu_struct! {
    pub struct Control {
        record: Record,
        phase: u32,
        /// The breaks whose forces have been solved for.
        solved: u32,
        is_finished: u32,
        is_spanned: u32,
        /// The conjugate gradient method's r·z, and the share of the last direction that the next one keeps.
        r_dot_z: f32,
        direction_weight: f32,
        solve_iterations: u32,
        all_iterations: u32,
        all_cycles: u32,
    }
}

gpu_struct! {
    pub struct Cycle {
        /// No more breaks than this.
        goal: u32,
        /// It rests at each multiple of this, until a cycle that `releases`.
        sample_every: u32,
        releases: u32,
        starts_warm: u32,
    }
}

/// In the order of their numbers. `fracture/shared.wgsl` says what they mean.
pub const PHASES: [&str; 4] = ["STARTING", "ITERATING", "FLOODING", "READY"];
pub const READY: u32 = 3;

pub fn shader(file: &'static str) -> Shader {
    let shader =
        Shader::new(file).structure::<Site>().structure::<Bundle>().structure::<Record>().structure::<Control>();
    let numbered = PLANES.iter().enumerate().chain(PHASES.iter().enumerate());
    numbered.fold(shader, |shader, (number, name)| shader.constant(name, number))
}

pub fn bundle(model: &Model) -> Bundle {
    let cells = model.grid.cells.truncate();
    Bundle {
        cells,
        padding: model.padded().truncate() / cells,
        softness: model.softness as f32,
        controls_load: model.controls_load.into(),
        ends_when_spanned: model.ends_when_spanned().into(),
        root_bits: model.padded().max_element().ilog2(),
    }
}
