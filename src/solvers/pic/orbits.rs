//! The trails of test particles and of their guiding centres. They are only for show, and a snapshot does not keep them.

use std::collections::VecDeque;

use glam::{UVec3, Vec4};

use super::outputs::Source;
use super::schema::pic;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader};
use crate::ops::{Field, FieldKind, Lattice};
use crate::physics::particles::keys::MOST_TRAILS;
use crate::physics::particles::{Ensemble, Plasma, Species};
use crate::scene::Settings;
use crate::solvers::{Clock, Layer, Style};

const POINTS: u32 = 8192;
/// By default a trail reaches back so many of the first time step.
const STEPS_BACK: f64 = 4096.0;

gpu_struct! {
    struct Trailing {
        count: u32,
        stride: u32,
        place: u32,
    }
}

/// How many leave trails, and the slots between them.
fn chosen(plasma: &Plasma, species: &Species) -> [u32; 2] {
    let slots = plasma.count(species);
    // Slots that are one tile apart would be alike.
    let stride = slots.div_ceil(species.trails.max(1)) | 1;
    [slots.div_ceil(stride).min(species.trails), stride]
}

pub fn shader(plasma: &Plasma) -> Shader {
    plasma
        .feeling("pic/trail")
        .structure::<Trailing>()
        .constant("MOST_TRAILS", MOST_TRAILS)
        .constant("TRAIL_POINTS", POINTS)
}

/// Those of the particles, and of their guiding centres.
pub fn layers(plasma: &Plasma, index: usize, is_first: bool) -> [Layer; 2] {
    let [count, _] = chosen(plasma, &plasma.species[index]);
    let lattice = Lattice { axes: 2, counts: UVec3::new(POINTS, count, 1), ..Lattice::list(1) };
    [(0, "", index), (1, if is_first { "Guiding centres" } else { "" }, plasma.species.len())].map(
        |(kind, label, color)| {
            let shader = Shader::new("pic/read_trails").constant("TRAIL_POINTS", POINTS);
            let field: Field = Source::Orbits(index).field(label, FieldKind::Points, lattice.clone(), shader);
            Layer { field: field.with_value(&format!("trail_at(node, {kind})")), style: Style::Lines(Some(color)) }
        },
    )
}

#[derive(Default)]
pub struct Orbits {
    kernel: Option<Kernel>,
    /// For each species; empty unless it is a test species.
    trails: Vec<Buffer>,
    /// How far back they reach, and the times of the points that lie within that.
    duration: f64,
    times: VecDeque<f64>,
    newest: u32,
}

impl Orbits {
    pub fn duration(settings: &Settings, plasma: &Plasma) -> f64 {
        settings.table(&pic::SECTION).number(&pic::TRAIL).unwrap_or(STEPS_BACK * plasma.first_step)
    }

    /// The trails so far go on.
    pub fn change(&mut self, gpu: &Gpu, plasma: &Plasma, duration: f64) -> Result<()> {
        let is_needed = !plasma.is_line() && plasma.species.iter().any(|own| own.trails > 0);
        self.kernel = is_needed.then(|| gpu.kernel("Trails", &shader(plasma), "record")).transpose()?;
        let bytes = |own: &Species| u64::from(32 * POINTS * chosen(plasma, own)[0]);
        self.trails.extend(plasma.species[self.trails.len()..].iter().map(|own| gpu.zeroed("trails", bytes(own))));
        self.duration = duration;
        Ok(())
    }

    /// Whether a point falls at the end of the step from `clock`.
    pub fn is_due(&self, clock: Clock) -> bool {
        let points_after = |steps| (clock.time_after(steps) * f64::from(POINTS) / self.duration + 1e-6).floor();
        self.kernel.is_some() && points_after(1.0) > points_after(0.0)
    }

    pub fn record(&mut self, encoder: &mut Encoder, plasma: &Plasma, particles: &Ensemble, felt: &Bindings, time: f64) {
        let Some(kernel) = &self.kernel else { return };
        self.newest = (self.newest + 1) % POINTS;
        self.times.push_back(time);
        while self.times.len() > POINTS as usize || self.times[0] < time - self.duration {
            self.times.pop_front();
        }
        for (index, species) in plasma.species.iter().enumerate().filter(|(_, own)| own.trails > 0) {
            let [count, stride] = chosen(plasma, species);
            let buffers = particles.each[index].feeling(felt, &[("trails", &self.trails[index])]);
            encoder.dispatch(kernel, &Trailing { count, stride, place: self.newest }, &buffers, [1; 3]);
        }
    }

    pub fn buffers(&self, gpu: &Gpu, plasma: &Plasma, index: usize) -> Bindings {
        let ring = (0.5 * plasma.grid().size).as_vec3().extend(self.newest as f32);
        let shown = Vec4::splat(self.times.len() as f32);
        vec![("trails", self.trails[index].clone()), ("state", gpu.upload("trails", &[ring, shown]))]
    }
}
