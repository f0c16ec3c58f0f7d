//! The lines on which enclosed plane waves run.
//!
//! Before each dispatch, they are stepped as far as the fields will be, and leave their values at each step in the tables.

use glam::Vec4;

use super::shader::Stepping;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader};
use crate::physics::maxwell::Model;
use crate::physics::maxwell::enclosure::ABSORBER_POINTS;

/// The steps for which a line's values have room: the most that any dispatch takes.
pub const LINE_STEPS: u32 = 12;
const GROUP: u32 = 256;
/// The points at each end of a workgroup's stretch that it steps only for the sake of the rest.
const HALO: u32 = LINE_STEPS + 4;

gpu_struct! {
    struct Line {
        points: u32,
        /// Where its state starts, and its values in the tables.
        first_point: u32,
        first_quad: u32,
        /// Its number among a step's signals.
        signal: u32,
        courant: f32,
    }
}

pub fn incident_shader() -> Shader {
    let shader = Shader::new("maxwell/tiled/incident").structure::<Stepping>().structure::<Line>();
    let shader = shader.constant("GROUP", GROUP).constant("HALO", HALO);
    shader.constant("LINE_STEPS", LINE_STEPS).constant("ABSORBER_POINTS", ABSORBER_POINTS)
}

/// The quads that one quadrature of one of a line's two fields takes in the tables.
pub fn quads_of(points: u32) -> u32 {
    points * LINE_STEPS
}

pub struct Lines {
    kernel: Kernel,
    lines: Buffer,
    /// Each line's length.
    pub points: Vec<u32>,
}

impl Lines {
    /// `first_quads` says where the tables have room for each.
    pub fn new(gpu: &Gpu, model: &Model, first_quads: &[u32]) -> Result<Self> {
        let mut lines: Vec<Line> = Vec::new();
        for (enclosure, &first_quad) in model.enclosures.iter().zip(first_quads) {
            lines.push(Line {
                points: enclosure.points,
                first_point: lines.iter().map(|line| line.points).sum(),
                first_quad,
                signal: (model.sources.len() + lines.len()) as u32,
                courant: (model.time_step / (enclosure.index * enclosure.spacing)) as f32,
            });
        }
        Ok(Self {
            kernel: gpu.kernel("Incident waves", &incident_shader(), "step_lines")?,
            lines: gpu.upload("incident lines", &lines),
            points: lines.iter().map(|line| line.points).collect(),
        })
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.points.iter().sum::<u32>()) * size_of::<Vec4>() as u64
    }

    /// Takes the state from the first of `states` to the second.
    pub fn advance(&self, encoder: &mut Encoder, stepping: &Stepping, states: &[Buffer; 2], tables: &Buffer) {
        let Some(longest) = self.points.iter().max() else { return };
        let own = [("lines", &self.lines), ("old", &states[0]), ("fresh", &states[1]), ("tables", tables)];
        let groups = [longest.div_ceil(GROUP - 2 * HALO), self.points.len() as u32, 1];
        encoder.dispatch_on(&self.kernel, stepping.used(), &own, &own[..0], groups);
    }
}
