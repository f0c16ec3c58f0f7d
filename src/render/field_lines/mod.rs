//! Field lines, sown and traced on the GPU for each picture, from whatever buffers a vector field reads.
//! A solver that knows where its charges are offers `gates` and `gate_samples` among those.

use glam::{DVec3, IVec2, Vec4};

use super::drawing::Drawing;
use super::pipeline::{self, Target};
use super::{Canvas, Draw, Paint, Renderer};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Shader};
use crate::ops::{Field, Gate, GateSample, Gates, GpuLattice, Lattice, Uploaded};
use crate::scene::Cuboid;
use crate::solvers::Seeding;

const MOST_SEEDS: u32 = 8192;
const MOST_SEGMENTS: u32 = 1 << 18;
const SEED_GROUP: u32 = 64;
const TRACE_GROUP: u32 = 32;
/// A step is a cell long, within these shares of the box's diagonal. A line runs for at most three diagonals.
const STEPS_A_DIAGONAL: [f64; 2] = [200.0, 500.0];
/// The range is a typical size of the field. A uniform one has so many lines across the box, in a plane and in space.
const LINES_ACROSS: [f64; 2] = [38.0, 8.0];
/// Of the arguments of the draw call, and the count of seeds.
const HEAD_BYTES: u64 = 32;

gpu_struct! {
    struct Tracing {
        lattice: GpuLattice,
        origin: Vec4,
        spacing: Vec4,
        bounds: [Vec4; 2],
        /// The place of plane 0 on each axis, and the gap between planes.
        planes: Vec4,
        range: f32,
        /// That of one line, over the range.
        flux: f32,
        step: f32,
        arrow_steps: u32,
        has_sources: u32,
        padding: u32,
        more_padding: glam::UVec2,
    }
}

gpu_struct! {
    struct Seed {
        /// With the sign of the flux through its gate.
        place: Vec4,
        /// That gate's axis and plane, and its reach.
        gate: IVec2,
        reach: f32,
        padding: f32,
    }
}

gpu_struct! {
    struct Segment {
        start: Vec4,
        /// With a `w` of 1 it has an arrowhead.
        end: Vec4,
    }
}

fn declare(shader: Shader) -> Shader {
    shader
        .structure::<Seed>()
        .structure::<Segment>()
        .constant("MOST_SEEDS", MOST_SEEDS)
        .constant("MOST_SEGMENTS", MOST_SEGMENTS)
}

pub fn drawing_shader(target: Target) -> Shader {
    declare(pipeline::shader("render/lines/draw", target))
}

pub fn tracing_shaders(field: &Field) -> [Shader; 2] {
    let sowing = Shader::new("render/lines/seed")
        .structure::<Gate>()
        .structure::<GateSample>()
        .constant("SEED_GROUP", SEED_GROUP);
    let steps = 3.0 * STEPS_A_DIAGONAL[1];
    let following =
        Shader::new("render/lines/trace").constant("TRACE_GROUP", TRACE_GROUP).constant("MOST_STEPS", steps);
    [sowing, following].map(|shader| field.read_by(declare(shader).structure::<Tracing>()))
}

struct Cuts {
    of: (Lattice, Seeding),
    gates: Uploaded,
    planes: Vec4,
}

/// What is kept from one picture to the next.
#[derive(Default)]
pub struct Tracer {
    cuts: Option<Cuts>,
    /// Each is in use for as long as a draw call holds it.
    stores: Vec<Buffer>,
}

impl Tracer {
    fn free_store(&mut self, gpu: &Gpu) -> Buffer {
        if let Some(free) = self.stores.iter().find(|store| !store.is_shared()) {
            return free.clone();
        }
        let bytes = size_of::<Seed>() * MOST_SEEDS as usize + size_of::<Segment>() * MOST_SEGMENTS as usize;
        self.stores.push_mut(gpu.zeroed("field lines", HEAD_BYTES + bytes as u64)).clone()
    }

    fn trace(&mut self, encoder: &mut Encoder, paint: &Paint<'_>) -> Result<Buffer> {
        let gpu = encoder.gpu().clone();
        let field = &paint.layer.field;
        let lattice = &field.lattice;
        let cells = DVec3::select(lattice.periodic.into(), lattice.counts.as_dvec3(), (lattice.counts - 1).as_dvec3());
        let size = DVec3::select(glam::BVec3::new(true, true, lattice.axes == 3), cells * lattice.spacing, DVec3::ZERO);
        let bounds = paint.seeding.bounds.unwrap_or(Cuboid::between(lattice.origin, lattice.origin + size));
        let store = self.free_store(&gpu);
        let of = (lattice.clone(), Seeding { flux: None, ..paint.seeding });
        self.cuts.take_if(|cuts| cuts.of != of);
        let cuts = self.cuts.get_or_insert_with(|| {
            let (gates, first, gap) = Gates::cuts(lattice, bounds, of.1.focus, of.1.radiates);
            Cuts { of, gates: gates.upload(&gpu), planes: first.extend(gap).as_vec4() }
        });
        let finest = lattice.spacing.to_array()[..lattice.axes].iter().copied().fold(f64::INFINITY, f64::min);
        let step = finest.clamp(size.length() / STEPS_A_DIAGONAL[1], size.length() / STEPS_A_DIAGONAL[0]);
        // A long box must still have lines along it.
        let middling = size.element_sum() - size.max_element() - size.min_element();
        let across = if lattice.axes == 3 { size.max_element().min(1.3 * middling) } else { size.max_element() };
        let usual = (across / LINES_ACROSS[lattice.axes - 2]).powi(lattice.axes as i32 - 1);
        let sources = Some(paint.buffers.clone()).filter(|offered| offered.iter().any(|(name, _)| *name == "gates"));
        let wide = |vector: DVec3| vector.extend(0.0).as_vec4();
        let tracing = Tracing {
            lattice: lattice.for_gpu(),
            origin: wide(lattice.origin),
            spacing: wide(lattice.spacing),
            bounds: [bounds.low(), bounds.high()].map(wide),
            planes: cuts.planes,
            range: paint.range[1] as f32,
            flux: paint.seeding.flux.map_or(usual, |flux| flux / paint.range[1]) as f32,
            step: step as f32,
            arrow_steps: (0.3 * size.length() / step) as u32,
            has_sources: sources.is_some().into(),
            padding: 0,
            more_padding: Default::default(),
        };
        let [sowing, following] = tracing_shaders(field);
        let sow = gpu.kernel("Field lines", &sowing, "seed")?;
        let follow = gpu.kernel("Field lines", &following, "trace")?;
        let parameters = bytemuck::bytes_of(&tracing);
        encoder.commands().clear_buffer(&store, 0, Some(HEAD_BYTES));
        for mut own in sources.into_iter().chain([cuts.gates.buffers(&gpu, |_| DVec3::ZERO)]) {
            let gates = own.iter().find(|(name, _)| *name == "gates").map_or(0, |(_, gates)| gates.size());
            own.push(("store", store.clone()));
            encoder.dispatch_on(
                &sow,
                parameters,
                &own,
                &paint.buffers,
                [gates as u32 / size_of::<Gate>() as u32, 1, 1],
            );
        }
        encoder.dispatch_on(
            &follow,
            parameters,
            &[("store", &store)],
            &paint.buffers,
            [MOST_SEEDS / TRACE_GROUP, 1, 1],
        );
        Ok(store)
    }
}

impl Renderer {
    /// On a flat panel they are cased in black or white first, so that they show on any colour.
    pub(super) fn field_lines(
        &mut self,
        encoder: &mut Encoder,
        paint: &Paint<'_>,
        canvas: &Canvas,
        target: Target,
    ) -> Result<Vec<Draw>> {
        let store = self.tracer.trace(encoder, paint)?;
        let mut core = Drawing::new(paint.layer, canvas, paint.range, paint.color);
        if paint.seeding.is_faint {
            core.color = core.color.lerp(Vec4::splat(0.4).with_w(core.color.w), 0.7);
            core.size *= if paint.layer.field.lattice.axes == 3 { 0.45 } else { 0.8 };
            core.fill.x *= 0.8;
        }
        let opposite = Vec4::splat(f32::from(paint.color.y < 0.5)).with_w(0.3);
        let casing = Drawing { color: opposite, fill: core.fill.with_y(0.9 * canvas.pixels_per_point), ..core };
        let buffers: Bindings = vec![("store", store.clone())];
        let passes = [casing, core].into_iter().skip(usize::from(target == Target::Opaque));
        passes
            .map(|own| {
                Ok(self.pipelines.draw(drawing_shader(target), target, &own, &buffers)?.counted_by(store.clone()))
            })
            .collect()
    }
}

#[cfg(test)]
mod tests;
