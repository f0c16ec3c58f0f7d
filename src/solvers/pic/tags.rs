//! Particles tagged with the pointer, and their trails. They are only for show, and a snapshot does not keep them.

use glam::{DVec2, Vec2};

use super::outputs::{Projection, Source};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader};
use crate::ops::{FieldKind, Lattice};
use crate::physics::particles::{ABSENT, Chosen, Ensemble, Plasma, Trails};
use crate::solvers::{Layer, Style};

/// A new tag replaces the oldest.
const TAGS: u32 = 8;
const TRAIL_LENGTH: u32 = 400;
/// The angle of plasma oscillation between the points of a trail.
const RADIANS_APART: f64 = 0.15;

gpu_struct! {
    struct Search {
        point: Vec2,
        // One over the pointer's reach.
        scale: Vec2,
        slots: u32,
        first_number: u32,
        tag: u32,
        stage: u32,
    }
}

pub struct Tags {
    tags: Buffer,
    picked: u32,
    /// Where the tagged particles are, and where they have been.
    markers: Trails,
    pub trails: Trails,
    /// Compiled at the first tag.
    follow: Option<Kernel>,
}

impl Tags {
    /// Pick and follow.
    pub fn shaders(plasma: &Plasma, shown: Projection) -> [Shader; 2] {
        let pick = Shader::new("pic/pick").structure::<Search>().with(&shown.shader(plasma));
        [pick, Trails::shader(&plasma.domain)]
    }

    /// The trails and the markers, to draw over a picture of particles.
    pub fn layers(plasma: &Plasma, shown: Projection) -> [Layer; 2] {
        let colour = plasma.species.len() + 2;
        let layer = |source: Source, count, style| {
            let shader = shown.shader(plasma).flag("SPARSE", true);
            Layer { field: source.field("", FieldKind::Points, Lattice::list(count), shader), style }
        };
        [
            layer(Source::Trails, TAGS * TRAIL_LENGTH, Style::Points(colour)),
            layer(Source::Tags(shown), TAGS, Style::Dots(colour)),
        ]
    }

    pub fn new(gpu: &Gpu) -> Self {
        let [markers, trails] = [1, TRAIL_LENGTH].map(|length| Trails::new(gpu, TAGS, length));
        Self { tags: gpu.upload("tags", &[[ABSENT; 2]; TAGS as usize]), picked: 0, markers, trails, follow: None }
    }

    /// Tags the particle nearest to `centre`, if one is within reach.
    pub fn pick(
        &mut self,
        encoder: &mut Encoder,
        plasma: &Plasma,
        particles: &Ensemble,
        shown: Projection,
        centre: DVec2,
        reach: DVec2,
    ) -> Result<()> {
        let gpu = encoder.gpu().clone();
        let [pick, follow] = Self::shaders(plasma, shown);
        let pick = gpu.kernel("Tags", &pick, "pick")?;
        self.follow = Some(gpu.kernel("Tags", &follow, "follow")?);
        let tag = self.picked % TAGS;
        self.picked = tag + 1;
        gpu.write(&self.tags, 8 * u64::from(tag), &[1f32.to_bits(), ABSENT]);
        self.markers.clear(&gpu, tag);
        self.trails.clear(&gpu, tag);
        for (stage, index) in (0..2).flat_map(|stage| shown.indices().map(move |index| (stage, index))) {
            let own = &particles.each[index];
            let search = Search {
                point: centre.as_vec2(),
                scale: reach.recip().as_vec2(),
                slots: own.store.population.count,
                first_number: first_number(particles, index),
                tag,
                stage,
            };
            let buffers = own.bindings(&[("tags", &self.tags)]);
            encoder.dispatch_on(&pick, bytemuck::bytes_of(&search), &buffers, &buffers, own.store.groups());
        }
        Ok(())
    }

    fn record(&self, encoder: &mut Encoder, particles: &Ensemble, trails: &Trails, number: u64) {
        let Some(follow) = &self.follow else { return };
        for (index, own) in particles.each.iter().enumerate() {
            let chosen = Chosen::Tagged(first_number(particles, index));
            let source = own.bindings(&[("tags", &self.tags)]);
            trails.record(encoder, follow, source, own.store.population.count, chosen, number);
        }
    }

    pub fn extend_trails(&self, encoder: &mut Encoder, plasma: &Plasma, particles: &Ensemble, step: u64) {
        let every = (RADIANS_APART / (plasma.plasma_frequency() * plasma.maxwell.time_step)).clamp(1.0, 64.0) as u64;
        if step.is_multiple_of(every) {
            self.record(encoder, particles, &self.trails, step / every);
        }
    }

    pub fn markers(&self, encoder: &mut Encoder, particles: &Ensemble) -> Bindings {
        self.record(encoder, particles, &self.markers, 0);
        self.markers.bindings(&particles.each[0].store)
    }
}

/// The number that a species' id 0 has among all particles.
fn first_number(particles: &Ensemble, index: usize) -> u32 {
    particles.each[..index].iter().map(|own| own.store.population.count).sum()
}
