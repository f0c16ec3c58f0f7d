//! Test electrons: they feel the fields, and do not act back on them. Their charge over mass is −1.

mod bunch;
pub mod outputs;

use glam::{IVec4, Vec4};

use super::model::Model;
use super::stepper;
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Buffer, Encoder, Gpu, Kernel, Shader};
use crate::solvers::Arrays;
pub use bunch::{Bunch, Electron, save};

const TRACKS: u32 = 48;
const TRACK_POINTS: u32 = 192;
const SPECTRUM_BINS: u32 = 96;

gpu_struct! {
    pub struct Swarm {
        /// The box's low corner, and a cell's size.
        corner: Vec4,
        spacing: Vec4,
        /// The nodes at which electrons meet the edges: the walls, or the absorbing layers' inner faces.
        low: IVec4,
        high: IVec4,
        count: u32,
        /// Every so-manyth electron leaves a trail.
        track_stride: u32,
        /// The energy at the spectrum's upper end.
        highest_energy: f32,
        padding: u32,
    }
}

gpu_struct! {
    struct Pushing {
        /// The time over which the fields act: half a step at the start, to stagger the momenta.
        kick_time: f32,
        /// Which point of the tracks to write, or −1.
        track_point: i32,
    }
}

/// Adds what the electrons' shaders share.
fn declare(shader: Shader) -> Shader {
    let shader = shader.structure::<Swarm>().structure::<Electron>().structure::<Pushing>();
    shader.constant("TRACK_POINTS", TRACK_POINTS).constant("SPECTRUM_BINS", SPECTRUM_BINS)
}

fn push_shader(model: &Model) -> Shader {
    declare(stepper::shader("fdtd/electrons/push", model)).flag("OBJECTS", !model.objects.is_empty())
}

fn spectrum_shader() -> Shader {
    declare(Shader::new("fdtd/electrons/spectrum"))
}

pub fn shaders(model: &Model) -> Vec<Shader> {
    if model.bunches.is_empty() { Vec::new() } else { vec![push_shader(model), spectrum_shader()] }
}

fn count(model: &Model) -> u32 {
    model.bunches.iter().map(|bunch| bunch.count).sum()
}

pub fn check_fits(model: &Model, limit: u64) -> Result<()> {
    let most = limit / size_of::<Electron>() as u64;
    match u64::from(count(model)) <= most {
        true => Ok(()),
        false => {
            Err(Error::at("electrons", format!("{} are too many for this adapter; {most} would fit", count(model))))
        }
    }
}

fn track_stride(model: &Model) -> u32 {
    count(model).div_ceil(TRACKS)
}

#[derive(Clone)]
pub struct Electrons {
    swarm: Buffer,
    pub electrons: Buffer,
    /// The newest point's number, then each track as a ring of points.
    tracks: Buffer,
    spectrum: Buffer,
    push: Kernel,
    sort_by_energy: Kernel,
}

impl Electrons {
    pub fn new(gpu: &Gpu, model: &Model, saved: Option<&Arrays>) -> Result<Self> {
        let hidden = vec![Vec4::NEG_W; (1 + TRACKS * TRACK_POINTS) as usize];
        Ok(Self {
            swarm: swarm(gpu, model),
            electrons: gpu.upload("electrons", &bunch::load(model, saved)?),
            tracks: gpu.upload("tracks", &hidden),
            spectrum: gpu.zeroed("spectrum", 4 * u64::from(SPECTRUM_BINS)),
            push: gpu.kernel("Electrons", &push_shader(model), "push")?,
            sort_by_energy: gpu.kernel("Electron spectrum", &spectrum_shader(), "count_energies")?,
        })
    }

    /// The electrons of a model that has changed live. A bunch that is new or changed is launched; the others fly on.
    pub fn carried_over(
        encoder: &mut Encoder,
        model: &Model,
        earlier: Option<(&Self, &Model)>,
    ) -> Result<Option<Self>> {
        let gpu = encoder.gpu().clone();
        if let Some((same, _)) = earlier.filter(|(_, before)| before.bunches == model.bunches) {
            let push = gpu.kernel("Electrons", &push_shader(model), "push")?;
            return Ok(Some(Self { swarm: swarm(&gpu, model), push, ..same.clone() }));
        }
        let fresh = (!model.bunches.is_empty()).then(|| Self::new(&gpu, model, None)).transpose()?;
        if let Some((new, (old, before))) = fresh.as_ref().zip(earlier) {
            let bytes = |bunches: &[Bunch]| {
                bunches.iter().map(|bunch| u64::from(bunch.count)).sum::<u64>() * size_of::<Electron>() as u64
            };
            for (number, bunch) in model.bunches.iter().enumerate() {
                let Some(was) = before.bunches.iter().position(|other| other == bunch) else { continue };
                let (from, to) = (bytes(&before.bunches[..was]), bytes(&model.bunches[..number]));
                let length = bytes(std::slice::from_ref(bunch));
                encoder.commands().copy_buffer_to_buffer(&old.electrons, from, &new.electrons, to, length);
            }
        }
        Ok(fresh)
    }

    /// Pushes from `step`, given the fields that stood then and the H of half a step later.
    pub fn encode(&self, encoder: &mut Encoder, model: &Model, step: u64, fields: &[Buffer], next_h: &Buffer) {
        // A dozen points to a period shows the quiver.
        let fastest =
            model.sources.iter().map(|source| source.signal.frequency).fold(1.0 / model.grid.size.x, f64::max);
        let interval = ((12.0 * fastest * model.time_step).recip() as u64).max(1);
        let pushing = Pushing {
            kick_time: (model.time_step * if step == 0 { 0.5 } else { 1.0 }) as f32,
            track_point: if step.is_multiple_of(interval) {
                (step / interval % u64::from(TRACK_POINTS)) as i32
            } else {
                -1
            },
        };
        let buffers = [&self.swarm, next_h, &self.electrons, &self.tracks];
        encoder.dispatch_on(
            &self.push,
            bytemuck::bytes_of(&pushing),
            &buffers,
            fields,
            gpu::spread(count(model).div_ceil(256).into()),
        );
    }

    /// The bindings of `fdtd/electrons/read.wgsl`, with the spectrum brought up to date if it is wanted.
    pub fn readable(&self, encoder: &mut Encoder, model: &Model, name: &str) -> Vec<Buffer> {
        if name == outputs::SPECTRUM {
            encoder.commands().clear_buffer(&self.spectrum, 0, None);
            let groups = [count(model).div_ceil(4096), 1, 1];
            encoder.dispatch(&self.sort_by_energy, &0u32, &[&self.swarm, &self.electrons, &self.spectrum], groups);
        }
        [&self.swarm, &self.electrons, &self.tracks, &self.spectrum].map(Buffer::clone).into()
    }
}

fn swarm(gpu: &Gpu, model: &Model) -> Buffer {
    let (grid, layer) = (&model.grid, |end: usize| glam::UVec3::from_array(model.layers.map(|ends| ends[end])));
    gpu.upload(
        "electrons' box",
        &[Swarm {
            corner: grid.corner().as_vec3().extend(0.0),
            spacing: grid.spacing().as_vec3().extend(0.0),
            low: layer(0).as_ivec3().extend(0),
            high: (grid.cells - layer(1)).as_ivec3().extend(0),
            count: count(model),
            track_stride: track_stride(model),
            highest_energy: outputs::highest_energy(model) as f32,
            padding: 0,
        }],
    )
}
