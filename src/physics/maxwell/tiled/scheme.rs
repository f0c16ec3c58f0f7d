//! The kernels that step a model, and the tables that they read.

use std::cell::LazyCell;
use std::ops::Range;

use bytemuck::Zeroable;
use glam::{IVec4, UVec2, UVec4};

use super::constitutive::{Constitutive, constitutive_shader};
use super::incident::{LINE_STEPS, Lines, incident_shader};
use super::matter::Matter;
use super::shader::{SIGNALS, Stepping, shader, vacuum_shader};
use super::storage::{Mesh, Storage};
use super::tables::Tables;
use super::tiling::{Class, Tile, Tiling, has_filled_tiles};
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Bindings, Buffer, Encoder, Gpu, Kernel, Limits, Shader, Task, bindings};
use crate::physics::maxwell::pole::Oscillator;
use crate::physics::maxwell::{Mode, Model};
use crate::text::prefixed;

gpu_struct! {
    struct Wrapping {
        /// One array's size, then its offset in floats.
        slab: IVec4,
        /// How many such arrays follow one another in E's buffer, and in H's; then the axis.
        arrays: UVec4,
    }
}

/// In a plane the two polarisations are stepped apart, each by a shader of its own.
fn step_shaders(model: &Model, class: Class, tiling: &Tiling, limits: &Limits) -> Vec<Shader> {
    let has_matter = matches!(class, Class::Matter | Class::Anything) && !model.is_empty();
    let base = if has_matter { shader } else { vacuum_shader };
    let shader = match model.grid.axes {
        3 => base("maxwell/tiled/step3d", model)
            .constant("LEVELS", tiling.steps)
            .constant("SHEETS", tiling.sheets(limits)),
        _ => base("maxwell/tiled/step2d", model),
    };
    // So that scenes with and without steady fields share their kernels.
    let shader = shader
        .without("STEADY")
        .flag("ENCLOSED", has_matter && model.features.plane_waves)
        .constant("LINE_STEPS", LINE_STEPS);
    let is_fullest = tiling.classes(model).last() == Some(&class);
    let shader = shader.flag("FILLED_TILES", is_fullest && has_filled_tiles(model));
    let pair = |cells: UVec2| format!("vec2i({}, {})", cells.x, cells.y);
    let shader = (shader.structure::<Stepping>().flag("MATTER", has_matter).flag("ABSORBING", class >= Class::Face))
        .constant("PML_AXES", if class == Class::Anything { model.grid.axes } else { 1 })
        .structure::<Tile>()
        .constant("THREADS", tiling.threads)
        .constant("LOW_HALO", pair(tiling.halo(model)[0].truncate()))
        .constant("HIGH_HALO", pair(tiling.halo(model)[1].truncate()));
    match model.mode {
        Mode::Full if model.grid.axes == 2 => vec![shader.clone().flag("TE", true), shader],
        mode => vec![shader.flag("TE", mode == Mode::Te)],
    }
}

fn settle_shader(model: &Model) -> Option<Shader> {
    (!model.oscillators.is_empty()).then(|| shader("maxwell/tiled/settle", model))
}

fn magnets_shader(model: &Model) -> Option<Shader> {
    (model.features.magnetized && !model.is_static).then(|| shader("maxwell/tiled/magnets", model))
}

fn wrap_shader() -> Shader {
    Shader::new("maxwell/tiled/wrap").structure::<Mesh>().structure::<Wrapping>()
}

pub fn shaders(model: &Model, limits: &Limits) -> Vec<Shader> {
    let of_tiling = |tiling: Tiling| {
        tiling.classes(model).into_iter().flat_map(move |class| step_shaders(model, class, &tiling, limits))
    };
    let others = [
        magnets_shader(model),
        Some(wrap_shader()),
        settle_shader(model),
        model.features.is_coupled().then(|| constitutive_shader(model)),
        model.features.plane_waves.then(incident_shader),
    ];
    let stepping = Tiling::candidates(model, limits).into_iter().filter(|_| !model.is_static).flat_map(of_tiling);
    stepping.chain(others.into_iter().flatten()).collect()
}

/// One tiling's dispatches: the kernels of each class, with its part of the tile list. The last class serves any tile.
pub(super) struct Passes {
    each: Vec<(Vec<Kernel>, Range<u32>)>,
    tiles: Buffer,
    most_steps: u32,
}

impl Passes {
    fn new(gpu: &Gpu, model: &Model, storage: &Storage, tables: &Tables, tiling: &Tiling) -> Result<Self> {
        let (classes, tiles): (Vec<Class>, Vec<Tile>) = tiling.tiles(model, storage, tables).into_iter().unzip();
        let pass = |class: Class| {
            let shaders = step_shaders(model, class, tiling, &gpu.limits());
            Ok((
                shaders.iter().map(|shader| gpu.kernel(class.label(), shader, "step_fields")).collect::<Result<_>>()?,
                classes.partition_point(|own| *own < class) as u32..classes.partition_point(|own| *own <= class) as u32,
            ))
        };
        Ok(Self {
            each: tiling.classes(model).into_iter().map(pass).collect::<Result<_>>()?,
            tiles: gpu.upload("tiles", &tiles),
            most_steps: tiling.steps.min((SIGNALS / model.signal_count().max(1)) as u32),
        })
    }

    /// With `is_thorough`, all tiles go through the fullest kernel.
    pub fn dispatch(&self, encoder: &mut Encoder, stepping: &mut Stepping, mut buffers: Bindings, is_thorough: bool) {
        buffers.push(("tiles", self.tiles.clone()));
        for (kernels, tiles) in &self.each[if is_thorough { self.each.len() - 1 } else { 0 }..] {
            stepping.first = if is_thorough { 0 } else { tiles.start };
            stepping.count = tiles.end - stepping.first;
            for kernel in kernels {
                encoder.dispatch_on(
                    kernel,
                    stepping.used(),
                    &buffers,
                    &Bindings::new(),
                    gpu::spread(stepping.count.into()),
                );
            }
        }
    }
}

/// The kernels and their tables: all that a live change replaces.
pub struct Scheme {
    pub storage: Storage,
    /// The mesh, and all that is looked up.
    pub(super) tables: Bindings,
    pub(super) passes: Passes,
    pub(super) constitutive: Option<Constitutive>,
    pub(super) lines: Option<Lines>,
    pub(super) settle: Option<Kernel>,
    pub(super) magnets: Option<Kernel>,
    pub(super) oscillators: Vec<Oscillator>,
    wrap: Option<Kernel>,
    wrappings: Vec<(Wrapping, [u32; 3])>,
    pub source_norms: Vec<f64>,
}

impl Scheme {
    pub fn new(gpu: &Gpu, Matter { model, storage, tables, .. }: Matter<'_>) -> Result<Self> {
        let sizes = [size_of_val(&tables.floats[..]) as u64, gpu::largest_binding(&gpu.limits())];
        if sizes[0] > sizes[1] {
            let [bytes, limit] = sizes.map(|bytes| prefixed(bytes as f64, "B"));
            let cause = format!("the materials need {bytes}, and this adapter allows {limit}; use fewer cells");
            return Err(Error::at("grid.cells", cause));
        }
        let uploaded = vec![
            ("mesh", gpu.upload("mesh", &[storage.mesh(model)])),
            ("blocks", gpu.upload("blocks", &tables.blocks)),
            ("tables", gpu.upload("materials and sources", &tables.floats)),
        ];
        let scratch = LazyCell::new(|| {
            let tape = gpu.zeroed("tape", 0);
            stepping_buffers(&uploaded, &field_buffers(gpu, &storage), &field_buffers(gpu, &storage), &tape)
        });
        let trial = |encoder: &mut Encoder, passes: &Passes| {
            let mut stepping = Stepping { steps: passes.most_steps, ..Stepping::zeroed() };
            passes.dispatch(encoder, &mut stepping, scratch.clone(), false);
            passes.most_steps
        };
        let edges = model.grid.edges.map(|ends| ends[0]);
        let kind = (model.grid.axes, model.mode, model.oscillators.len(), model.features.is_coupled());
        let task = Task::new(format!("light, {kind:?}, {edges:?}"), model.grid.cells.as_u64vec3().element_product());
        let prepare = |tiling: &Tiling| Passes::new(gpu, model, &storage, &tables, tiling);
        let passes = match model.is_static {
            true => Passes { each: Vec::new(), tiles: gpu.zeroed("tiles", 0), most_steps: 1 },
            false => gpu.fastest(task, &Tiling::candidates(model, &gpu.limits()), prepare, trial)?,
        };
        let wrappings = wrappings(model, &storage);
        let wrap = (!wrappings.is_empty()).then(|| gpu.kernel("Periodic edges", &wrap_shader(), "wrap_margins"));
        let constitutive =
            model.features.is_coupled().then(|| Constitutive::new(gpu, model, &storage, &tables.coupled));
        Ok(Self {
            constitutive: constitutive.transpose()?,
            lines: model.features.plane_waves.then(|| Lines::new(gpu, model, &tables.lines)).transpose()?,
            settle: settle_shader(model).map(|shader| gpu.kernel("New matter", &shader, "settle")).transpose()?,
            magnets: magnets_shader(model).map(|shader| gpu.kernel("Magnets", &shader, "shift")).transpose()?,
            oscillators: model.oscillators.clone(),
            tables: uploaded,
            wrap: wrap.transpose()?,
            source_norms: tables.source_norms,
            wrappings,
            passes,
            storage,
        })
    }

    /// The most steps that one dispatch can take.
    pub fn most_steps(&self) -> u32 {
        self.passes.most_steps
    }

    /// The length of each enclosure's line.
    pub fn line_points(&self) -> &[u32] {
        self.lines.as_ref().map_or(&[], |lines| &lines.points)
    }

    pub(super) fn fill_margins(&self, encoder: &mut Encoder, [e, h]: &[Buffer; 2]) {
        let Some(kernel) = &self.wrap else { return };
        let buffers = [&self.tables[..], &bindings(&[("e", e), ("h", h)])].concat();
        for (wrapping, groups) in &self.wrappings {
            encoder.dispatch(kernel, wrapping, &buffers, *groups);
        }
    }
}

/// E's and H's.
pub(super) fn field_buffers(gpu: &Gpu, storage: &Storage) -> [Buffer; 2] {
    [false, true].map(|magnetic| gpu.zeroed("fields", 4 * storage.floats(magnetic) as u64))
}

pub(super) fn stepping_buffers(
    tables: &Bindings,
    [old_e, old_h]: &[Buffer; 2],
    [new_e, new_h]: &[Buffer; 2],
    tape: &Buffer,
) -> Bindings {
    let own = [("old_e", old_e), ("old_h", old_h), ("new_e", new_e), ("new_h", new_h), ("tape", tape)];
    [&tables[..], &bindings(&own)].concat()
}

/// For each periodic axis, a dispatch for the planes and one for each other axis's layers.
fn wrappings(model: &Model, storage: &Storage) -> Vec<(Wrapping, [u32; 3])> {
    let planes = (storage.plane(0), [false, true].map(|magnetic| storage.planes(magnetic)));
    let psi = (0..3).map(|axis| (storage.psi(axis, 0), [storage.psi_per_axis(); 2])).filter(|(slab, _)| slab.len() > 0);
    let slabs: Vec<_> = psi.chain([planes]).collect();
    let periodic = (0..model.grid.axes).filter(|&axis| model.grid.is_periodic(axis));
    let each = periodic.flat_map(|axis| slabs.iter().map(move |slab| (axis, slab)));
    each.map(|(axis, (slab, [electric, magnetic]))| {
        let cells = slab.len() as u64 / u64::from(slab.size[axis]) * u64::from(2 * storage.margin[axis]);
        let arrays = UVec4::new(*electric as u32, *magnetic as u32, axis as u32, 0);
        (Wrapping { slab: slab.size.as_ivec3().extend(slab.offset as i32), arrays }, gpu::spread(cells.div_ceil(256)))
    })
    .collect()
}
