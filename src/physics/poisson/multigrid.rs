//! Aggregation multigrid. Each level merges pairs of cells along an axis, but only those that are narrow for that level.
//! So oblong and stretched cells grow square before they are merged across, and any number of cells will do.

use bytemuck::Zeroable;
use glam::{UVec3, UVec4};

use super::network::Network;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};

pub const GROUP: u32 = 256;
pub const LABEL: &str = "Poisson's equation";
/// Two cells merge if together they are no wider than this many times the level's width.
const SLACK: f64 = 1.42;

gpu_struct! {
    pub struct Level {
        /// The nodes on each axis and in all, here and on the next level.
        counts: UVec4,
        coarse: UVec4,
        /// Where each axis's transfers start.
        tables: UVec4,
    }
}

gpu_struct! {
    /// For one node of an axis. `first_child` is that of the next level's node with the same number.
    struct Transfer {
        parent: u32,
        first_child: u32,
        /// The factors on its link to the next node, and on its link to the ground.
        link: f32,
        ground: f32,
    }
}

pub fn level_shader(file: &'static str) -> Shader {
    Shader::new(file).structure::<Level>().structure::<Transfer>().constant("GROUP", GROUP)
}

pub fn shaders() -> [Shader; 4] {
    let cycle = |flag| level_shader("poisson/cycle").flag(flag, true);
    [level_shader("poisson/coarsen"), cycle("FROM_ZERO"), cycle("CORRECTED"), cycle("AS_GIVEN")]
}

/// One axis's transfers, and its widths on the next level.
fn merge(widths: &[f64], widest: f64) -> (Vec<Transfer>, Vec<f64>) {
    let mut transfers = vec![Transfer::zeroed(); widths.len() + 1];
    let mut merged = Vec::new();
    let mut first = 0;
    while first < widths.len() {
        let is_paired = widths.get(first + 1).is_some_and(|next| widths[first] + next <= widest);
        let children = first..first + 1 + usize::from(is_paired);
        children.clone().for_each(|child| transfers[child].parent = merged.len() as u32);
        merged.push(widths[children.clone()].iter().sum::<f64>());
        first = children.end;
        transfers[merged.len()].first_child = first as u32;
    }
    for (node, width) in widths.iter().enumerate() {
        let next = (node + 1) % widths.len();
        let [own, other] = [node, next].map(|node| transfers[node].parent as usize);
        let stretch = (merged[own] + merged[other]) / (width + widths[next]);
        transfers[node].link = if own == other { 0.0 } else { stretch.recip() as f32 };
        transfers[node].ground = (width / merged[own]) as f32;
    }
    (transfers, merged)
}

fn counts_of(widths: &[Vec<f64>; 3]) -> UVec4 {
    let counts = UVec3::from(widths.each_ref().map(|widths| widths.len() as u32));
    counts.extend(counts.element_product())
}

/// From the finest level to that of a single node.
fn hierarchy(mut widths: [Vec<f64>; 3]) -> Vec<(Level, Vec<Transfer>)> {
    let mut levels = Vec::new();
    let mut width = widths.iter().filter(|axis| axis.len() > 1).flatten().copied().fold(f64::INFINITY, f64::min);
    loop {
        width *= 2.0;
        let [x, y, z] = widths.each_ref().map(|axis| merge(axis, SLACK * width));
        let tables = UVec4::new(0, x.0.len() as u32, (x.0.len() + y.0.len()) as u32, 0);
        let merged = [x.1, y.1, z.1];
        let level = Level { counts: counts_of(&widths), coarse: counts_of(&merged), tables };
        if level.coarse != level.counts || level.counts.w == 1 {
            levels.push((level, [x.0, y.0, z.0].concat()));
        }
        if level.counts.w == 1 {
            return levels;
        }
        widths = merged;
    }
}

pub struct Stage {
    pub level: Level,
    transfer: Buffer,
    pub links: Buffer,
    inverse: Buffer,
    /// What a cycle solves for, and what it finds.
    pub sources: Buffer,
    pub result: Buffer,
    spare: Buffer,
}

pub struct Multigrid {
    pub stages: Vec<Stage>,
    /// The first two sweeps, the restriction, the sweep that takes in the correction, and the last sweep.
    kernels: [Kernel; 4],
}

fn groups(counts: UVec4) -> [u32; 3] {
    spread(counts.w.div_ceil(GROUP).into())
}

impl Multigrid {
    pub fn new(encoder: &mut Encoder, network: &Network) -> Result<Self> {
        let gpu: Gpu = encoder.gpu().clone();
        let [building, from_zero, corrected, as_given] = shaders();
        let hold = gpu.kernel(LABEL, &building, "hold")?;
        let coarsen = gpu.kernel(LABEL, &building, "coarsen")?;
        let kernels = [
            gpu.kernel(LABEL, &from_zero, "sweep")?,
            gpu.kernel(LABEL, &as_given, "restrict_residual")?,
            gpu.kernel(LABEL, &corrected, "sweep")?,
            gpu.kernel(LABEL, &as_given, "sweep")?,
        ];
        let given = gpu.upload("links", &network.gpu_links());
        let mut grounds = given.clone();
        let mut stages: Vec<Stage> = Vec::new();
        for (level, transfers) in hierarchy(network.widths.clone()) {
            let floats = |each: u64| gpu.zeroed("multigrid", 4 * each * u64::from(level.counts.w));
            let stage = Stage {
                level,
                transfer: gpu.upload("transfers", &transfers),
                links: floats(4),
                inverse: floats(1),
                sources: floats(1),
                result: floats(1),
                spare: floats(1),
            };
            let (kernel, finer, links) =
                stages.last().map_or((&hold, &stage, &given), |own| (&coarsen, own, &own.links));
            let new_grounds = floats(4);
            let buffers = [
                ("links", links),
                ("grounds", &grounds),
                ("transfer", &finer.transfer),
                ("new_links", &stage.links),
                ("new_grounds", &new_grounds),
                ("inverse", &stage.inverse),
            ];
            encoder.dispatch(kernel, &finer.level, &buffers, groups(level.counts));
            grounds = new_grounds;
            stages.push(stage);
        }
        Ok(Self { stages, kernels })
    }

    /// One V-cycle, from the finest level's sources to its result.
    pub fn cycle(&self, encoder: &mut Encoder) {
        let [first_sweeps, restrict, correct, last_sweep] = &self.kernels;
        let mut run = |kernel, stage: &Stage, [given, correction, result]: [&Buffer; 3], counts| {
            let buffers = [
                ("links", &stage.links),
                ("inverse", &stage.inverse),
                ("transfer", &stage.transfer),
                ("sources", &stage.sources),
                ("given", given),
                ("correction", correction),
                ("result", result),
            ];
            encoder.dispatch(kernel, &stage.level, &buffers, groups(counts));
        };
        for (depth, stage) in self.stages.iter().enumerate() {
            let unused = &stage.sources;
            run(first_sweeps, stage, [unused, unused, &stage.result], stage.level.counts);
            if let Some(coarser) = self.stages.get(depth + 1) {
                run(restrict, stage, [&stage.result, unused, &coarser.sources], stage.level.coarse);
            }
        }
        for [stage, coarser] in self.stages.array_windows().rev() {
            run(correct, stage, [&stage.result, &coarser.result, &stage.spare], stage.level.counts);
            run(last_sweep, stage, [&stage.spare, &stage.sources, &stage.result], stage.level.counts);
        }
    }
}
