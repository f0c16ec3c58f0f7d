//! The trails of test particles and of their guiding centres. They are only for show, and a snapshot does not keep them.

use glam::UVec3;

use super::outputs::Source;
use super::schema::pic;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader};
use crate::ops::{Field, FieldKind, Lattice};
use crate::physics::particles::{Ensemble, Plasma, Species};
use crate::scene::Settings;
use crate::solvers::{Clock, Layer, Style};

/// Of one species.
const MOST_TRAILS: u32 = 16;
const POINTS: u32 = 2048;
const STEPS_APART: f64 = 2.0;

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
    let stride = slots.div_ceil(MOST_TRAILS) | 1;
    [slots.div_ceil(stride), stride]
}

pub fn shader(plasma: &Plasma) -> Shader {
    plasma
        .feeling("pic/trail")
        .structure::<Trailing>()
        .constant("MOST_TRAILS", MOST_TRAILS)
        .constant("TRAIL_POINTS", POINTS)
}

/// Those of the particles, and of their guiding centres.
pub fn layers(plasma: &Plasma, index: usize) -> [Layer; 2] {
    let [count, _] = chosen(plasma, &plasma.species[index]);
    let lattice = Lattice { axes: 2, counts: UVec3::new(POINTS, count, 1), ..Lattice::list(1) };
    [(0, Some(index)), (1, None)].map(|(kind, color)| {
        let shader = Shader::new("pic/read_trails").constant("TRAIL_POINTS", POINTS);
        let field: Field = Source::Orbits(index).field("", FieldKind::Points, lattice.clone(), shader);
        Layer { field: field.with_value(&format!("trail_at(node, {kind})")), style: Style::Lines(color) }
    })
}

#[derive(Default)]
pub struct Orbits {
    kernel: Option<Kernel>,
    /// For each species; empty unless it is a test species.
    trails: Vec<Buffer>,
    /// The time between points.
    interval: f64,
    newest: u32,
}

impl Orbits {
    pub fn interval(settings: &Settings, plasma: &Plasma) -> f64 {
        settings
            .table(&pic::SECTION)
            .number(&pic::TRAIL)
            .map_or(STEPS_APART * plasma.first_step, |time| time / f64::from(POINTS))
    }

    /// The trails so far go on.
    pub fn change(&mut self, gpu: &Gpu, plasma: &Plasma, interval: f64) -> Result<()> {
        let is_needed = !plasma.is_line() && plasma.species.iter().any(|own| own.is_test);
        self.kernel = is_needed.then(|| gpu.kernel("Trails", &shader(plasma), "record")).transpose()?;
        let bytes = |own: &Species| u64::from(own.is_test) * u64::from(32 * POINTS * chosen(plasma, own)[0]);
        self.trails.extend(plasma.species[self.trails.len()..].iter().map(|own| gpu.zeroed("trails", bytes(own))));
        self.interval = interval;
        Ok(())
    }

    /// Whether a point falls at the end of the step from `clock`.
    pub fn is_due(&self, clock: Clock) -> bool {
        let points_after = |steps| (clock.time_after(steps) / self.interval + 1e-6).floor();
        self.kernel.is_some() && points_after(1.0) > points_after(0.0)
    }

    pub fn record(&mut self, encoder: &mut Encoder, plasma: &Plasma, particles: &Ensemble, felt: &Bindings) {
        let Some(kernel) = &self.kernel else { return };
        self.newest = (self.newest + 1) % POINTS;
        for (index, species) in plasma.species.iter().enumerate().filter(|(_, own)| own.is_test) {
            let [count, stride] = chosen(plasma, species);
            let buffers = particles.each[index].feeling(felt, &[("trails", &self.trails[index])]);
            encoder.dispatch(kernel, &Trailing { count, stride, place: self.newest }, &buffers, [1; 3]);
        }
    }

    pub fn buffers(&self, gpu: &Gpu, plasma: &Plasma, index: usize) -> Bindings {
        let ring = (0.5 * plasma.grid().size).as_vec3().extend(self.newest as f32);
        vec![("trails", self.trails[index].clone()), ("ring", gpu.upload("trails", &[ring]))]
    }
}
