//! Particles tagged with the pointer, and their trails. They are only for show, and a snapshot does not keep them.

use glam::{DVec2, UVec4, Vec2};

use super::layout::ABSENT;
use super::outputs::{Shown, Source};
use super::plasma::Plasma;
use super::swarm::{Swarm, Swarms};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader};
use crate::ops::{FieldKind, Lattice};
use crate::solvers::{Layer, Style};

/// A new tag replaces the oldest.
const TAGS: u32 = 8;
const TRAIL_LENGTH: u32 = 400;
/// The angle of plasma oscillation between the points of a trail.
const RADIANS_APART: f64 = 0.15;
const NOBODY: UVec4 = UVec4::splat(ABSENT);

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

gpu_struct! {
    struct Following {
        slots: u32,
        first_number: u32,
        // Places for each tag, and the one to fill.
        length: u32,
        place: u32,
    }
}

pub struct Tags {
    tags: Buffer,
    picked: u32,
    /// Particles and their heights: where the tagged ones are, and where they have been.
    markers: [Buffer; 2],
    trails: [Buffer; 2],
    /// Compiled at the first tag.
    follow: Option<Kernel>,
}

impl Tags {
    /// Pick and follow.
    pub fn shaders(plasma: &Plasma, shown: Shown) -> [Shader; 2] {
        let pick = Shader::new("pic/pick").structure::<Search>().with(&shown.shader(plasma));
        [pick, plasma.shader("pic/follow").structure::<Following>().constant("TAGS", TAGS)]
    }

    /// The trails and the markers, to draw over a picture of particles.
    pub fn layers(plasma: &Plasma, shown: Shown) -> [Layer; 2] {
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
        let empty = |count: u32| gpu.upload("tagged particles", &vec![NOBODY; count as usize]);
        let [markers, trails] = [TAGS, TAGS * TRAIL_LENGTH].map(|count| [empty(count), empty(count)]);
        Self { tags: empty(TAGS), picked: 0, markers, trails, follow: None }
    }

    /// Tags the particle nearest to `centre`, if one is within reach.
    pub fn pick(
        &mut self,
        encoder: &mut Encoder,
        (plasma, swarms, grid): (&Plasma, &Swarms, &Buffer),
        shown: Shown,
        centre: DVec2,
        reach: DVec2,
    ) -> Result<()> {
        let (gpu, [pick, follow]) = (encoder.gpu().clone(), Self::shaders(plasma, shown));
        let (pick, tag) = (gpu.kernel("Tags", &pick, "pick")?, self.picked % TAGS);
        (self.follow, self.picked) = (Some(gpu.kernel("Tags", &follow, "follow")?), tag + 1);
        gpu.write(&self.tags, 8 * u64::from(tag), &[1f32.to_bits(), ABSENT]);
        gpu.write(&self.markers[0], 16 * u64::from(tag), &[NOBODY]);
        gpu.write(&self.trails[0], 16 * u64::from(tag * TRAIL_LENGTH), &[NOBODY; TRAIL_LENGTH as usize]);
        let (point, scale, numbered) = (centre.as_vec2(), reach.recip().as_vec2(), numbered(swarms));
        for (stage, index) in (0..2).flat_map(|stage| shown.indices().map(move |index| (stage, index))) {
            let (first_number, swarm) = numbered[index];
            let search = Search { point, scale, slots: swarm.population.count, first_number, tag, stage };
            let (own, points) = ([&swarm.current[2], &self.tags], swarm.field_buffers(grid));
            encoder.dispatch_on(&pick, bytemuck::bytes_of(&search), &own, &points, swarm.groups());
        }
        Ok(())
    }

    fn copy(&self, encoder: &mut Encoder, swarms: &Swarms, into: &[Buffer; 2], length: u32, place: u32) {
        let Some(follow) = &self.follow else { return };
        for (first_number, swarm) in numbered(swarms) {
            let following = Following { slots: swarm.population.count, first_number, length, place };
            let [particles, heights, ids] = &swarm.current;
            let buffers = [particles, heights, ids, &self.tags, &into[0], &into[1]];
            encoder.dispatch(follow, &following, &buffers, swarm.groups());
        }
    }

    pub fn extend_trails(&self, encoder: &mut Encoder, plasma: &Plasma, swarms: &Swarms, step: u64) {
        let every = (RADIANS_APART / (plasma.plasma_frequency() * plasma.time_step)).clamp(1.0, 64.0) as u64;
        if step.is_multiple_of(every) {
            self.copy(encoder, swarms, &self.trails, TRAIL_LENGTH, (step / every % u64::from(TRAIL_LENGTH)) as u32);
        }
    }

    pub fn marker_buffers(&self, encoder: &mut Encoder, swarms: &Swarms, grid: &Buffer) -> Vec<Buffer> {
        self.copy(encoder, swarms, &self.markers, 1, 0);
        as_a_species(&self.markers, swarms, grid)
    }

    pub fn trail_buffers(&self, swarms: &Swarms, grid: &Buffer) -> Vec<Buffer> {
        as_a_species(&self.trails, swarms, grid)
    }
}

/// Every species describes the grid alike, so the first serves for copies of any.
fn as_a_species(copies: &[Buffer; 2], swarms: &Swarms, grid: &Buffer) -> Vec<Buffer> {
    [&swarms.each[0].description, &copies[0], &copies[1], grid].map(Buffer::clone).into()
}

/// Each species, with the number that its id 0 has among all particles.
fn numbered(swarms: &Swarms) -> Vec<(u32, &Swarm)> {
    let counts = |before: usize| swarms.each[..before].iter().map(|swarm| swarm.population.count).sum();
    swarms.each.iter().enumerate().map(|(index, swarm)| (counts(index), swarm)).collect()
}
