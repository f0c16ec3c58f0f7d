//! The kernels that step the fields, with the tables that they read.

use glam::{IVec4, UVec2, UVec3, UVec4, Vec4};

use super::component::Mode;
use super::model::Model;
use super::schema::source;
use super::storage::{BLOCK, HALO, Mesh, Storage, TILE};
use super::tables::{BrickPlanes, Tables};
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Buffer, Encoder, Gpu, Kernel, Limits, Shader};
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
    let (shader, features) = (BrickPlanes::new(model).declare(vacuum_shader(file, model)), model.features);
    shader.flag("LOSSY", features.lossy).flag("PLASMA", features.plasma).flag("MAGNETIC", features.magnetic)
}

fn lanes(model: &Model, limits: &Limits) -> UVec2 {
    let room = gpu::largest_workgroup(limits).min(limits.max_compute_workgroup_storage_size / BYTES_A_LANE);
    if room >= WIDE_LANES.element_product() && model.grid.cells.x >= WIDE_CELLS { WIDE_LANES } else { LANES }
}

fn step_shader(model: &Model, class: Class, lanes: UVec2) -> Shader {
    let has_matter = class > Class::Vacuum && !model.is_empty();
    let base = if has_matter { shader } else { vacuum_shader };
    let shader = match model.mode {
        Mode::Full => base("fdtd/step3d", model).constant("LANES_X", lanes.x).constant("LANES_Y", lanes.y),
        _ => base("fdtd/step2d", model).constant("HALO", HALO).flag("TE", model.mode == Mode::Te),
    };
    shader.structure::<Stepping>().flag("MATTER", has_matter).flag("ABSORBING", class == Class::Absorbing)
}

fn wrap_shader() -> Shader {
    Shader::new("fdtd/wrap").structure::<Mesh>().structure::<Wrapping>()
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

pub struct Stepper {
    pub mesh: Buffer,
    pub blocks: Buffer,
    pub tables: Buffer,
    tiles: Buffer,
    passes: Vec<Pass>,
    wrap: Option<Kernel>,
    wrappings: Vec<(Wrapping, [u32; 3])>,
    /// The most steps that one dispatch can take.
    pub most_steps: u64,
    pub source_norms: Vec<f64>,
}

impl Stepper {
    pub fn new(gpu: &Gpu, model: &Model, storage: &Storage) -> Result<Self> {
        let tables = Tables::new(model, storage)?;
        let (bytes, limit) = (4 * tables.floats.len() as u64, gpu::largest_binding(&gpu.limits()));
        if bytes > limit {
            let (bytes, limit) = (prefixed(bytes as f64, "B"), prefixed(limit as f64, "B"));
            return Err(Error::at(
                "grid.cells",
                format!("the materials need {bytes}, and this adapter allows {limit}; use fewer cells"),
            ));
        }
        let tiles = if model.mode == Mode::Full { Vec::new() } else { classify_tiles(storage, &tables) };
        let lanes = lanes(model, &gpu.limits());
        let pass = |class: Class| {
            let (label, first, count, groups) = match model.mode {
                Mode::Full => {
                    let (march, groups) = marches(model.grid.cells, lanes);
                    ("Fields", 0, march, groups)
                }
                _ => {
                    let [first, end] =
                        [Class::lt, Class::le].map(|before| tiles.partition_point(|(own, _)| before(own, &class)));
                    (class.label(), first as u32, (end - first) as u32, gpu::spread((end - first) as u64))
                }
            };
            Ok(Pass {
                kernel: gpu.kernel(label, &step_shader(model, class, lanes), "step_fields")?,
                first,
                count,
                groups,
            })
        };
        let wrappings = wrappings(model, storage);
        Ok(Self {
            passes: Class::possible(model).into_iter().map(pass).collect::<Result<_>>()?,
            mesh: gpu.upload("mesh", &[storage.mesh(model)]),
            blocks: gpu.upload("blocks", &tables.blocks),
            tables: gpu.upload("materials and sources", &tables.floats),
            tiles: gpu.upload("tiles", &tiles.iter().map(|(_, tile)| *tile).collect::<Vec<_>>()),
            wrap: (!wrappings.is_empty())
                .then(|| gpu.kernel("Periodic edges", &wrap_shader(), "wrap_margins"))
                .transpose()?,
            wrappings,
            source_norms: tables.source_norms.clone(),
            most_steps: if model.mode == Mode::Full { 1 } else { HALO.into() },
        })
    }

    /// Takes the fields from one pair of buffers to the other, with `signals` for each step and source.
    pub fn encode(&self, encoder: &mut Encoder, from: &[Buffer; 2], to: &[Buffer; 2], steps: u32, signals: &[Vec4]) {
        let buffers = [&self.mesh, &self.blocks, &self.tables, &from[0], &from[1], &to[0], &to[1], &self.tiles];
        for pass in &self.passes {
            let header = [steps, signals.len() as u32 / steps, pass.first, pass.count];
            let parameters = [bytemuck::cast_slice::<_, u8>(&header), bytemuck::cast_slice(signals)].concat();
            encoder.dispatch_on(&pass.kernel, &parameters, &buffers, &crate::gpu::Bindings::new(), pass.groups);
        }
        self.fill_margins(encoder, to);
    }

    pub fn fill_margins(&self, encoder: &mut Encoder, fields: &[Buffer; 2]) {
        let Some(kernel) = &self.wrap else { return };
        for (wrapping, groups) in &self.wrappings {
            encoder.dispatch(kernel, wrapping, &[&self.mesh, &fields[0], &fields[1]], *groups);
        }
    }
}

/// Each tile's first stored cell, halo included, sorted by class.
fn classify_tiles(storage: &Storage, tables: &Tables) -> Vec<(Class, UVec2)> {
    let (size, row) = (storage.size.truncate(), storage.blocks().x);
    let tiles = (size - 2 * HALO).map(|cells| cells.div_ceil(TILE));
    let classify = |first: UVec2| {
        let end = size.min(first + TILE + 2 * HALO);
        let span = (end - first) / BLOCK;
        let mut blocks = (0..span.element_product()).map(|n| first / BLOCK + UVec2::new(n % span.x, n / span.x));
        if storage.touches_strips(first.extend(0), end.extend(1)) {
            Class::Absorbing
        } else if blocks.any(|block| tables.blocks[(block.y * row + block.x) as usize] != tables.empty) {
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
    let strips =
        (0..3).map(|axis| (storage.strip(axis, 0), [storage.strips_per_axis(); 2])).filter(|(slab, _)| slab.len() > 0);
    let slabs: Vec<_> = strips.chain([planes]).collect();
    let periodic = (0..model.grid.axes).filter(|&axis| model.grid.is_periodic(axis));
    let each = periodic.flat_map(|axis| slabs.iter().map(move |slab| (axis, slab)));
    each.map(|(axis, (slab, [electric, magnetic]))| {
        let cells = slab.len() as u64 / u64::from(slab.size[axis]) * u64::from(2 * storage.margin[axis]);
        let arrays = UVec4::new(*electric as u32, *magnetic as u32, axis as u32, 0);
        (Wrapping { slab: slab.size.as_ivec3().extend(slab.offset as i32), arrays }, gpu::spread(cells.div_ceil(256)))
    })
    .collect()
}
