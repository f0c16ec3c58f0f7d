//! The fields on the GPU, with the kernels that step them and the tables that those read.

use bytemuck::Zeroable;
use glam::{IVec4, UVec2, UVec3, UVec4, Vec4};

use super::storage::{BLOCK, HALO, Mesh, Storage, TILE};
use super::tables::{CoefficientPlanes, Tables};
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Bindings, Buffer, Encoder, Gpu, Kernel, Limits, Shader, bindings};
use crate::physics::maxwell::keys::source;
use crate::physics::maxwell::{Mode, Model};
use crate::text::prefixed;

/// In 3D a workgroup marches a sheet of quads along z. Its first row and column only feed the others.
const LANES: UVec2 = UVec2::new(17, 15);
/// A larger sheet reads longer rows and repeats less. It is for adapters that allow it, and grids wide enough to fill it.
const WIDE_LANES: UVec2 = UVec2::new(33, 15);
const WIDE_CELLS: u32 = 512;
const BYTES_A_LANE: u32 = 48;
/// Enough workgroups to fill the largest card; beyond that, longer marches repeat less work.
const ENOUGH_GROUPS: u32 = 2048;

gpu_struct! {
    struct Stepping {
        steps: u32,
        sources: u32,
        /// In 2D this dispatch's part of the tile list; in 3D, `count` is the planes in a march.
        first: u32,
        count: u32,
        /// For each step and source, the signal's two quadratures at the time of E, and half a step later.
        signals: [Vec4; HALO as usize * source::MOST],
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

/// What a 2D tile holds, which decides how much of the kernel it needs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Vacuum,
    Matter,
    Absorbing,
}

impl Class {
    fn label(self) -> &'static str {
        match self {
            Class::Vacuum => "Fields in vacuum",
            Class::Matter => "Fields at objects and sources",
            Class::Absorbing => "Fields at the absorbing layer",
        }
    }

    /// Every class that the model could come to need while it runs.
    fn possible(model: &Model) -> Vec<Class> {
        let classes = [(Class::Vacuum, true), (Class::Matter, !model.is_empty()), (Class::Absorbing, model.absorbs())];
        let classes: Vec<_> = classes.into_iter().filter_map(|(class, possible)| possible.then_some(class)).collect();
        classes[if model.mode == Mode::Full { classes.len() - 1 } else { 0 }..].to_vec()
    }
}

/// A shader that knows the storage layout, and so can read the fields.
pub fn vacuum_shader(file: &'static str, model: &Model) -> Shader {
    Shader::new(file).structure::<Mesh>().constant("AXES", model.grid.axes).constant("TE", model.mode == Mode::Te)
}

/// One that can read the model's kinds of material too.
pub fn shader(file: &'static str, model: &Model) -> Shader {
    let shader = CoefficientPlanes::new(model).declare(vacuum_shader(file, model)).flag("LOSSY", model.features.lossy);
    shader.flag("PLASMA", model.features.plasma).flag("MAGNETIC", model.features.magnetic)
}

fn lanes(model: &Model, limits: &Limits) -> UVec2 {
    let room = gpu::largest_workgroup(limits).min(limits.max_compute_workgroup_storage_size / BYTES_A_LANE);
    if room >= WIDE_LANES.element_product() && model.grid.cells.x >= WIDE_CELLS { WIDE_LANES } else { LANES }
}

fn step_shader(model: &Model, class: Class, lanes: UVec2) -> Shader {
    let has_matter = class > Class::Vacuum && !model.is_empty();
    let base = if has_matter { shader } else { vacuum_shader };
    let shader = match model.mode {
        Mode::Full => base("maxwell/tiled/step3d", model).constant("LANES_X", lanes.x).constant("LANES_Y", lanes.y),
        _ => base("maxwell/tiled/step2d", model).constant("HALO", HALO).flag("TE", model.mode == Mode::Te),
    };
    shader.structure::<Stepping>().flag("MATTER", has_matter).flag("ABSORBING", class == Class::Absorbing)
}

fn wrap_shader() -> Shader {
    Shader::new("maxwell/tiled/wrap").structure::<Mesh>().structure::<Wrapping>()
}

pub fn shaders(model: &Model, limits: &Limits) -> Vec<Shader> {
    let lanes = lanes(model, limits);
    Class::possible(model).into_iter().map(|class| step_shader(model, class, lanes)).chain([wrap_shader()]).collect()
}

struct Pass {
    kernel: Kernel,
    first: u32,
    count: u32,
    groups: [u32; 3],
}

/// The kernels and their tables: all that a live change replaces.
pub struct Scheme {
    pub storage: Storage,
    /// The mesh, and all that is looked up.
    tables: Bindings,
    passes: Vec<Pass>,
    wrap: Option<Kernel>,
    wrappings: Vec<(Wrapping, [u32; 3])>,
    /// The most steps that one dispatch can take.
    pub most_steps: u64,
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
        let tiles = if model.mode == Mode::Full { Vec::new() } else { classify_tiles(&storage, &tables) };
        let passes = Class::possible(model).into_iter().map(|class| Pass::new(gpu, model, class, &tiles));
        let passes = passes.collect::<Result<_>>()?;
        let wrappings = wrappings(model, &storage);
        let wrap = (!wrappings.is_empty()).then(|| gpu.kernel("Periodic edges", &wrap_shader(), "wrap_margins"));
        Ok(Self {
            tables: vec![
                ("mesh", gpu.upload("mesh", &[storage.mesh(model)])),
                ("blocks", gpu.upload("blocks", &tables.blocks)),
                ("tables", gpu.upload("materials and sources", &tables.floats)),
                ("tiles", gpu.upload("tiles", &tiles.iter().map(|(_, tile)| *tile).collect::<Vec<_>>())),
            ],
            wrap: wrap.transpose()?,
            source_norms: tables.source_norms,
            most_steps: if model.mode == Mode::Full { 1 } else { HALO.into() },
            wrappings,
            passes,
            storage,
        })
    }
}

pub struct Stepper {
    pub scheme: Scheme,
    /// E's buffer and H's, and the pair that the next dispatch writes.
    pub fields: [Buffer; 2],
    spare: [Buffer; 2],
}

impl Stepper {
    /// The fields start at zero, or go on from those of an `earlier` scheme on the same grid.
    pub fn new(encoder: &mut Encoder, scheme: Scheme, earlier: Option<&Self>) -> Self {
        let sizes = [false, true].map(|magnetic| 4 * scheme.storage.floats(magnetic) as u64);
        if let Some(same) = earlier.filter(|earlier| earlier.fields[0].size() == sizes[0]) {
            return Self { scheme, fields: same.fields.clone(), spare: same.spare.clone() };
        }
        let [fields, spare] = [sizes; 2].map(|sizes| sizes.map(|size| encoder.gpu().zeroed("fields", size)));
        // A plasma has come or gone. Its planes are last in the buffer, so all else keeps its place.
        for (old, new) in earlier.iter().flat_map(|earlier| &earlier.fields).zip(&fields) {
            encoder.commands().copy_buffer_to_buffer(old, 0, new, 0, old.size().min(new.size()));
        }
        Self { scheme, fields, spare }
    }

    /// Leapfrogs H and then E through `steps` steps, with `signals` for each step and source.
    pub fn advance(&mut self, encoder: &mut Encoder, steps: u32, signals: &[Vec4]) {
        let [[old_e, old_h], [new_e, new_h]] = [&self.fields, &self.spare];
        let buffers = self.with_tables(&[("old_e", old_e), ("old_h", old_h), ("new_e", new_e), ("new_h", new_h)]);
        let mut stepping = Stepping { steps, sources: signals.len() as u32 / steps, ..Stepping::zeroed() };
        stepping.signals[..signals.len()].copy_from_slice(signals);
        let used = std::mem::offset_of!(Stepping, signals) + size_of_val(signals);
        for pass in &self.scheme.passes {
            stepping.first = pass.first;
            stepping.count = pass.count;
            let parameters = &bytemuck::bytes_of(&stepping)[..used];
            encoder.dispatch_on(&pass.kernel, parameters, &buffers, &Bindings::new(), pass.groups);
        }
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
        self.with_tables(&[("stored_e", &self.fields[0]), ("stored_h", &self.fields[1])])
    }

    /// The fields as they stood before the last dispatch, and the H that it made.
    pub fn before_last_step(&self) -> Bindings {
        self.with_tables(&[("stored_e", &self.spare[0]), ("stored_h", &self.spare[1]), ("next_h", &self.fields[1])])
    }
}

impl Pass {
    fn new(gpu: &Gpu, model: &Model, class: Class, tiles: &[(Class, UVec2)]) -> Result<Self> {
        let lanes = lanes(model, &gpu.limits());
        let kernel = |label| gpu.kernel(label, &step_shader(model, class, lanes), "step_fields");
        if model.mode == Mode::Full {
            let (count, groups) = marches(model.grid.cells, lanes);
            return Ok(Self { kernel: kernel("Fields")?, first: 0, count, groups });
        }
        let first = tiles.partition_point(|(own, _)| *own < class) as u32;
        let count = tiles.partition_point(|(own, _)| *own <= class) as u32 - first;
        Ok(Self { kernel: kernel(class.label())?, first, count, groups: gpu::spread(count.into()) })
    }
}

/// Each tile's first stored cell, halo included, sorted by class.
fn classify_tiles(storage: &Storage, tables: &Tables) -> Vec<(Class, UVec2)> {
    let size = storage.size.truncate();
    let tiles = (size - 2 * HALO).map(|cells| cells.div_ceil(TILE));
    let classify = |first: UVec2| {
        let end = size.min(first + TILE + 2 * HALO);
        let span = (end - first) / BLOCK;
        let mut blocks = (0..span.element_product()).map(|n| first / BLOCK + UVec2::new(n % span.x, n / span.x));
        if storage.touches_pml(first.extend(0), end.extend(1)) {
            Class::Absorbing
        } else if blocks.any(|block| tables.blocks[(block.y * storage.blocks().x + block.x) as usize] != tables.empty) {
            Class::Matter
        } else {
            Class::Vacuum
        }
    };
    let firsts = (0..tiles.element_product()).map(|n| UVec2::new(n % tiles.x, n / tiles.x) * TILE);
    let mut classified: Vec<_> = firsts.map(|first| (classify(first), first)).collect();
    classified.sort_by_key(|(class, _)| *class);
    classified
}

/// The planes in each march along z, and the workgroups.
fn marches(cells: UVec3, lanes: UVec2) -> (u32, [u32; 3]) {
    let sheets = UVec2::new(cells.x.div_ceil(BLOCK * (lanes.x - 1)), cells.y.div_ceil(lanes.y - 1));
    let count = ENOUGH_GROUPS.div_ceil(sheets.element_product()).min(cells.z.div_ceil(8)).max(cells.z.div_ceil(32));
    let march = cells.z.div_ceil(count);
    (march, gpu::spread(u64::from(sheets.element_product()) * u64::from(cells.z.div_ceil(march))))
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
