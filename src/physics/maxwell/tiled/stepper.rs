//! The fields on the GPU, with the kernels that step them and the tables that those read.

use std::cell::LazyCell;
use std::ops::Range;

use bytemuck::Zeroable;
use glam::{IVec4, UVec2, UVec4, Vec4};

use super::storage::{Mesh, RECORD_HEAD, Storage};
use super::tables::{CoefficientPlanes, Tables};
use super::tape::{Layout, Tape};
use super::tiling::{Class, Tile, Tiling};
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Bindings, Buffer, Encoder, Gpu, Kernel, Limits, Shader, Task, bindings};
use crate::physics::maxwell::{Mode, Model};
use crate::text::prefixed;

/// The steps times the sources that a dispatch can hold.
const SIGNALS: usize = 512;

gpu_struct! {
    struct Stepping {
        steps: u32,
        sources: u32,
        /// This dispatch's part of the tile list.
        first: u32,
        count: u32,
        is_taping: u32,
        padding: u32,
        more_padding: UVec2,
        /// For each step and source, the signal's two quadratures at the time of E, and half a step later.
        signals: [Vec4; SIGNALS],
    }
}

gpu_struct! {
    struct Wrapping {
        /// One array's size, then its offset in floats.
        slab: IVec4,
        /// How many such arrays follow one another in E's buffer, and in H's; then the axis.
        arrays: UVec4,
    }
}

/// A shader that knows the storage layout, and so can read the fields.
pub fn vacuum_shader(file: &'static str, model: &Model) -> Shader {
    let shader = Shader::new(file).structure::<Mesh>().constant("RECORD_HEAD", RECORD_HEAD);
    shader.constant("AXES", model.grid.axes).constant("TE", model.mode == Mode::Te)
}

/// One that can read the model's kinds of material too.
pub fn shader(file: &'static str, model: &Model) -> Shader {
    let shader = CoefficientPlanes::new(model).declare(vacuum_shader(file, model)).flag("LOSSY", model.features.lossy);
    shader.flag("PLASMA", model.features.plasma).flag("MAGNETIC", model.features.magnetic)
}

fn step_shader(model: &Model, class: Class, tiling: &Tiling, limits: &Limits) -> Shader {
    let has_matter = matches!(class, Class::Matter | Class::Anything) && !model.is_empty();
    let base = if has_matter { shader } else { vacuum_shader };
    let shader = match model.mode {
        Mode::Full => (base("maxwell/tiled/step3d", model).constant("LEVELS", tiling.steps))
            .constant("SHEETS", tiling.sheets(limits)),
        _ => base("maxwell/tiled/step2d", model).flag("TE", model.mode == Mode::Te),
    };
    let pair = |cells: UVec2| format!("vec2i({}, {})", cells.x, cells.y);
    (shader.structure::<Stepping>().flag("MATTER", has_matter).flag("ABSORBING", class >= Class::Face))
        .constant("PML_AXES", if class == Class::Anything { model.grid.axes } else { 1 })
        .structure::<Tile>()
        .constant("THREADS", tiling.threads)
        .constant("LOW_HALO", pair(tiling.halo(model)[0].truncate()))
        .constant("HIGH_HALO", pair(tiling.halo(model)[1].truncate()))
}

fn wrap_shader() -> Shader {
    Shader::new("maxwell/tiled/wrap").structure::<Mesh>().structure::<Wrapping>()
}

pub fn shaders(model: &Model, limits: &Limits) -> Vec<Shader> {
    let of_tiling =
        |tiling: Tiling| tiling.classes(model).into_iter().map(move |class| step_shader(model, class, &tiling, limits));
    Tiling::candidates(model, limits).into_iter().flat_map(of_tiling).chain([wrap_shader()]).collect()
}

/// One tiling's dispatches: a kernel for each class, with its part of the tile list. The last kernel serves any tile.
struct Passes {
    each: Vec<(Kernel, Range<u32>)>,
    tiles: Buffer,
    most_steps: u32,
}

impl Passes {
    fn new(gpu: &Gpu, model: &Model, storage: &Storage, tables: &Tables, tiling: &Tiling) -> Result<Self> {
        let (classes, tiles): (Vec<Class>, Vec<Tile>) = tiling.tiles(model, storage, tables).into_iter().unzip();
        let pass = |class: Class| {
            let kernel = gpu.kernel(class.label(), &step_shader(model, class, tiling, &gpu.limits()), "step_fields")?;
            Ok((
                kernel,
                classes.partition_point(|own| *own < class) as u32..classes.partition_point(|own| *own <= class) as u32,
            ))
        };
        Ok(Self {
            each: tiling.classes(model).into_iter().map(pass).collect::<Result<_>>()?,
            tiles: gpu.upload("tiles", &tiles),
            most_steps: tiling.steps.min((SIGNALS / model.sources.len().max(1)) as u32),
        })
    }

    /// With `is_thorough`, all tiles go through the fullest kernel.
    fn dispatch(&self, encoder: &mut Encoder, stepping: &mut Stepping, mut buffers: Bindings, is_thorough: bool) {
        buffers.push(("tiles", self.tiles.clone()));
        let used =
            std::mem::offset_of!(Stepping, signals) + size_of::<Vec4>() * (stepping.steps * stepping.sources) as usize;
        for (kernel, tiles) in &self.each[if is_thorough { self.each.len() - 1 } else { 0 }..] {
            stepping.first = if is_thorough { 0 } else { tiles.start };
            stepping.count = tiles.end - stepping.first;
            let parameters = &bytemuck::bytes_of(stepping)[..used];
            encoder.dispatch_on(kernel, parameters, &buffers, &Bindings::new(), gpu::spread(stepping.count.into()));
        }
    }
}

/// The kernels and their tables: all that a live change replaces.
pub struct Scheme {
    pub storage: Storage,
    /// The mesh, and all that is looked up.
    tables: Bindings,
    passes: Passes,
    wrap: Option<Kernel>,
    wrappings: Vec<(Wrapping, [u32; 3])>,
    pub source_norms: Vec<f64>,
}

impl Scheme {
    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let storage = Storage::new(model, &model.grid);
        let tables = Tables::new(model, &storage)?;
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
        let task =
            Task::new(format!("light, {:?}, {edges:?}", model.mode), model.grid.cells.as_u64vec3().element_product());
        let prepare = |tiling: &Tiling| Passes::new(gpu, model, &storage, &tables, tiling);
        let passes = gpu.fastest(task, &Tiling::candidates(model, &gpu.limits()), prepare, trial)?;
        let wrappings = wrappings(model, &storage);
        let wrap = (!wrappings.is_empty()).then(|| gpu.kernel("Periodic edges", &wrap_shader(), "wrap_margins"));
        Ok(Self {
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
}

/// E's and H's.
fn field_buffers(gpu: &Gpu, storage: &Storage) -> [Buffer; 2] {
    [false, true].map(|magnetic| gpu.zeroed("fields", 4 * storage.floats(magnetic) as u64))
}

fn stepping_buffers(
    tables: &Bindings,
    [old_e, old_h]: &[Buffer; 2],
    [new_e, new_h]: &[Buffer; 2],
    tape: &Buffer,
) -> Bindings {
    let own = [("old_e", old_e), ("old_h", old_h), ("new_e", new_e), ("new_h", new_h), ("tape", tape)];
    [&tables[..], &bindings(&own)].concat()
}

pub struct Stepper {
    pub scheme: Scheme,
    /// E's buffer and H's, and the pair that the next dispatch writes.
    pub fields: [Buffer; 2],
    pub(super) spare: [Buffer; 2],
    pub tape: Tape,
    /// The dispatches still to go through the fullest kernel. Only that one clears the current of a plasma that has moved.
    thorough: u32,
}

impl Stepper {
    /// The fields start at zero, or go on from those of an `earlier` scheme on the same grid.
    pub fn new(encoder: &mut Encoder, model: &Model, scheme: Scheme, earlier: Option<&Self>) -> Self {
        let gpu = encoder.gpu().clone();
        let tape = earlier
            .map_or_else(|| Tape::new(&gpu, model, &scheme.storage, Layout::default()), |earlier| earlier.tape.clone());
        let thorough = if earlier.is_some() && model.features.plasma { 2 } else { 0 };
        if let Some(same) =
            earlier.filter(|earlier| earlier.scheme.storage.floats(false) == scheme.storage.floats(false))
        {
            return Self { scheme, fields: same.fields.clone(), spare: same.spare.clone(), tape, thorough };
        }
        let [fields, spare] = [(); 2].map(|()| field_buffers(&gpu, &scheme.storage));
        // A plasma has come or gone. Its planes are last in the buffer, so all else keeps its place.
        for (old, new) in earlier.iter().flat_map(|earlier| &earlier.fields).zip(&fields) {
            encoder.commands().copy_buffer_to_buffer(old, 0, new, 0, old.size().min(new.size()));
        }
        Self { scheme, fields, spare, tape, thorough }
    }

    pub fn lay_out_tape(&mut self, gpu: &Gpu, model: &Model, layout: Layout) {
        if layout != self.tape.layout {
            self.tape = Tape::new(gpu, model, &self.scheme.storage, layout);
        }
    }

    /// Leapfrogs H and then E through `steps` steps, with `signals` for each step and source.
    pub fn advance(&mut self, encoder: &mut Encoder, steps: u32, signals: &[Vec4], is_taping: bool) {
        let sources = signals.len() as u32 / steps;
        let mut stepping = Stepping { steps, sources, is_taping: is_taping.into(), ..Stepping::zeroed() };
        stepping.signals[..signals.len()].copy_from_slice(signals);
        let buffers = stepping_buffers(&self.scheme.tables, &self.fields, &self.spare, &self.tape.buffer);
        self.scheme.passes.dispatch(encoder, &mut stepping, buffers, self.thorough > 0);
        self.thorough = self.thorough.saturating_sub(1);
        std::mem::swap(&mut self.fields, &mut self.spare);
        self.fill_margins(encoder);
    }

    pub fn fill_margins(&self, encoder: &mut Encoder) {
        let Some(kernel) = &self.scheme.wrap else { return };
        let buffers = self.with_tables(&[("e", &self.fields[0]), ("h", &self.fields[1])]);
        for (wrapping, groups) in &self.scheme.wrappings {
            encoder.dispatch(kernel, wrapping, &buffers, *groups);
        }
    }

    pub fn with_tables(&self, buffers: &[(&'static str, &Buffer)]) -> Bindings {
        [&self.scheme.tables[..], &bindings(buffers)].concat()
    }

    /// For `maxwell/tiled/read.wgsl`.
    pub fn readable(&self) -> Bindings {
        self.with_tables(&[("stored_e", &self.fields[0]), ("stored_h", &self.fields[1]), ("tape", &self.tape.buffer)])
    }

    /// The fields as they stood before the last dispatch, and the H that it made.
    pub fn before_last_step(&self) -> Bindings {
        self.with_tables(&[("stored_e", &self.spare[0]), ("stored_h", &self.spare[1]), ("next_h", &self.fields[1])])
    }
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
