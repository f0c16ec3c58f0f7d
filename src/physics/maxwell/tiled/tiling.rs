//! How the grid is cut into workgroups' tiles. No choice here changes a bit of the result.

use glam::{IVec3, IVec4, UVec2, UVec3};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::storage::{BLOCK, PLANE_MARGIN, Storage};
use super::tables::Tables;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Limits};
use crate::physics::maxwell::Model;

/// Enough marches to fill the largest card; beyond that, longer ones repeat less work.
const ENOUGH_MARCHES: u32 = 1024;
const SHORTEST_MARCH: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tiling {
    /// In a workgroup. Each holds a block in 2D, and a quad in 3D.
    pub threads: u32,
    /// The most that a dispatch takes.
    pub steps: u32,
    /// A class with fewer tiles than this is not worth a dispatch, and goes with the fullest.
    pub few: usize,
    /// In 3D, the most planes in a march.
    march: u32,
}

/// What a tile holds, which decides how much of the kernel it needs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Vacuum,
    Matter,
    /// One axis's absorbing layer, and nothing else.
    Face,
    Anything,
}

gpu_struct! {
    /// The stored cells that a workgroup owns. `first.w` is 1 if one plain object fills it and its halo.
    pub struct Tile {
        first: IVec4,
        end: IVec4,
    }
}

impl Class {
    pub fn label(self) -> &'static str {
        match self {
            Class::Vacuum => "Fields in vacuum",
            Class::Matter => "Fields at objects and sources",
            Class::Face => "Fields at the absorbing layer",
            Class::Anything => "Fields elsewhere",
        }
    }

    /// Every class that the model could come to need while it runs. The last serves for any tile.
    fn possible(model: &Model) -> Vec<Class> {
        let needed = [true, !model.is_empty(), model.absorbs(), model.absorbs()];
        let all = [Class::Vacuum, Class::Matter, Class::Face, Class::Anything];
        all.into_iter().zip(needed).filter_map(|(class, is_needed)| is_needed.then_some(class)).collect()
    }
}

impl Tiling {
    /// Those worth timing on this grid. The first suits a software adapter.
    pub fn candidates(model: &Model, limits: &Limits) -> Vec<Self> {
        let tiling = |threads, steps, few, march| Self { threads, steps, few, march };
        let (always, when_large) = match model.grid.axes {
            // Coupled components are corrected after every step, and many poles leave no registers for more levels.
            axes if model.features.is_coupled() || axes == 3 && model.oscillators.len() > 3 => {
                ([tiling(256, 1, 16, 64), tiling(256, 1, 200, 64)], Vec::new())
            }
            3 => (
                [tiling(256, 1, 16, 64), tiling(256, 2, 200, 64)],
                vec![tiling(256, 2, 16, 48), tiling(128, 3, 16, 48), tiling(384, 3, 16, 128)],
            ),
            _ => (
                [tiling(256, 8, 16, 1), tiling(256, 8, 200, 1)],
                vec![tiling(384, 12, 100, 1), tiling(512, 12, 100, 1)],
            ),
        };
        let is_large = gpu::is_large(model.grid.cells.as_u64vec3().element_product());
        always
            .into_iter()
            .chain(when_large.into_iter().filter(|tiling| is_large && tiling.suits(model, limits)))
            .collect()
    }

    /// The most that any candidate takes in a dispatch.
    pub fn most_steps(model: &Model, limits: &Limits) -> u32 {
        Self::candidates(model, limits).iter().map(|tiling| tiling.steps).fold(1, u32::max)
    }

    fn suits(&self, model: &Model, limits: &Limits) -> bool {
        let bytes = self.threads * if model.grid.axes == 3 { Self::SHEET_BYTES } else { 64 };
        let outruns_margin = self.steps > PLANE_MARGIN && (0..2).any(|axis| model.grid.is_periodic(axis));
        self.threads <= gpu::largest_workgroup(limits)
            && bytes <= limits.max_compute_workgroup_storage_size
            && !outruns_margin
    }

    /// What each lane shows its neighbours in 3D.
    const SHEET_BYTES: u32 = 40;

    /// Two sheets of workgroup memory halve the barriers.
    pub fn sheets(&self, limits: &Limits) -> u32 {
        (limits.max_compute_workgroup_storage_size / (Self::SHEET_BYTES * self.threads)).min(2)
    }

    /// The cells on the low side of a tile that it steps only for the sake of others, and those on the high side.
    pub fn halo(&self, model: &Model) -> [UVec3; 2] {
        match model.grid.axes {
            // The first level reads the cells ahead from memory.
            3 => [self.steps, self.steps - 1].map(|depth| UVec3::splat(depth).with_x(depth.next_multiple_of(BLOCK))),
            _ => [UVec2::splat(self.steps.next_multiple_of(BLOCK)).extend(0); 2],
        }
    }

    /// The classes that may get a dispatch of their own.
    pub fn classes(&self, model: &Model) -> Vec<Class> {
        let mut classes = Class::possible(model);
        classes.split_off(if self.boxes(model, false).len() < self.few { classes.len() - 1 } else { 0 })
    }

    /// Where an axis starts, where tiles stop feeling its low absorbing layer and start feeling its high one, and its end.
    fn cuts(&self, model: &Model, axis: usize) -> [u32; 4] {
        let unit = cut_unit(model)[axis];
        let cells = model.grid.cells[axis];
        let [low, high] = [0, 1].map(|end| model.layers[axis][end]);
        let [low_halo, high_halo] = self.halo(model).map(|halo| halo[axis]);
        let first = if low > 0 { (low + low_halo).next_multiple_of(unit).min(cells) } else { 0 };
        let last = if high > 0 { cells.saturating_sub(high + high_halo) / unit * unit } else { cells };
        [0, first, last.max(first), cells]
    }

    /// Covers the cells from `first` up to `end` with about as few rectangles as fit a workgroup. Longer rows read better.
    fn rectangles(&self, model: &Model, [first, end]: [UVec2; 2]) -> Vec<[UVec2; 2]> {
        let unit = cut_unit(model).truncate();
        let size = (end - first + unit - 1) / unit;
        let halo = self.halo(model).into_iter().sum::<UVec3>().truncate();
        let counts = |width: u32| {
            let rows = self.threads / ((width * unit.x + halo.x) / BLOCK);
            let height = rows.checked_sub(halo.y / unit.y).filter(|height| *height > 0)?;
            Some(UVec2::new(size.x.div_ceil(width), size.y.div_ceil(height)))
        };
        let cost = |counts: &UVec2| {
            f64::from(counts.element_product()) * (1.0 + 0.5 * f64::from(counts.x) / f64::from(size.x))
        };
        let best = (1..=size.x.min(self.threads)).filter_map(counts).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        let counts = best.unwrap_or(UVec2::ZERO);
        let corner = |place: UVec2| {
            (first + (size.as_u64vec2() * place.as_u64vec2() / counts.as_u64vec2()).as_uvec2() * unit).min(end)
        };
        iproduct!(0..counts.y, 0..counts.x).map(|(y, x)| [0, 1].map(|on| corner(UVec2::new(x, y) + on))).collect()
    }

    /// Each tile's first cell, and the first past it. `parts_layers` keeps the absorbing layers in tiles of their own.
    fn boxes(&self, model: &Model, parts_layers: bool) -> Vec<[UVec3; 2]> {
        let whole = |axis: usize| [0, 0, model.grid.cells[axis], model.grid.cells[axis]];
        let [x, y, z] = [0, 1, 2].map(|axis| if parts_layers { self.cuts(model, axis) } else { whole(axis) });
        // The layers across y run the whole width.
        let regions = [[0, 0, 3, 1], [0, 1, 1, 2], [1, 1, 2, 2], [2, 1, 3, 2], [0, 2, 3, 3]];
        let corners =
            |[left, low, right, high]: [usize; 4]| [UVec2::new(x[left], y[low]), UVec2::new(x[right], y[high])];
        let sheets: Vec<_> = regions.into_iter().flat_map(|region| self.rectangles(model, corners(region))).collect();
        let length = z[3].div_ceil(ENOUGH_MARCHES.div_ceil(sheets.len() as u32)).max(SHORTEST_MARCH).min(self.march);
        let marches = z.into_iter().tuple_windows().flat_map(|(bottom, top)| {
            let count = (top - bottom).div_ceil(length);
            (0..count).map(move |march| [march, march + 1].map(|cut| bottom + (top - bottom) * cut / count))
        });
        iproduct!(marches, &sheets)
            .map(|([bottom, top], [first, end])| [first.extend(bottom), end.extend(top)])
            .collect()
    }

    /// All the tiles, sorted by class.
    pub fn tiles(&self, model: &Model, storage: &Storage, tables: &Tables) -> Vec<(Class, Tile)> {
        let classes = self.classes(model);
        let fullest = classes[classes.len() - 1];
        let [low, high] = self.halo(model).map(|halo| halo.as_ivec3());
        let tile = |corners: [UVec3; 2]| {
            let [first, end] = corners.map(|cell| (cell + storage.margin).as_ivec3());
            let (class, is_filled) = classify(model, storage, tables, [first - low, end + high]);
            (
                if is_filled { fullest } else { class },
                Tile { first: first.extend(is_filled.into()), end: end.extend(0) },
            )
        };
        let mut tiles: Vec<_> = self.boxes(model, classes.len() > 1).into_par_iter().map(tile).collect();
        for class in Class::possible(model) {
            if !classes.contains(&class) || tiles.iter().filter(|(own, _)| *own == class).count() < self.few {
                tiles.iter_mut().filter(|(own, _)| *own == class).for_each(|(own, _)| *own = fullest);
            }
        }
        tiles.sort_by_key(|(class, tile)| (*class, tile.first.w));
        tiles
    }
}

/// Tiles start at multiples of this. Along x it is 32 bytes, the unit in which memory is written.
fn cut_unit(model: &Model) -> UVec3 {
    UVec3::new(2 * BLOCK, if model.grid.axes == 3 { 1 } else { BLOCK }, 1)
}

/// Poles leave a kernel so few registers that tiles which lie wholly in one object are worth telling apart.
pub fn has_filled_tiles(model: &Model) -> bool {
    model.grid.axes == 2
        && !model.oscillators.is_empty()
        && gpu::is_large(model.grid.cells.as_u64vec3().element_product())
}

/// For the stored cells from `first` up to `end`, as the kernels fold them into the storage; and whether they are filled.
fn classify(model: &Model, storage: &Storage, tables: &Tables, [first, end]: [IVec3; 2]) -> (Class, bool) {
    let cells = [0, 1, 2].map(|axis| {
        let [margin, period, size] = [storage.margin, model.grid.cells, storage.size].map(|each| each[axis] as i32);
        let fold = |cell: i32| match model.grid.is_periodic(axis) && model.grid.axes == 3 && axis > 0 {
            true => margin + (cell - margin).rem_euclid(period),
            false => cell.clamp(0, size - 1),
        };
        (first[axis]..end[axis]).map(|cell| fold(cell) as u32).collect::<Vec<_>>()
    });
    let absorbing = (0..3).filter(|&axis| cells[axis].iter().any(|&cell| storage.is_in_pml(axis, cell))).count();
    let [xs, ys, zs] = cells.map(|mut cells| {
        cells.dedup_by_key(|cell| *cell / BLOCK);
        cells
    });
    let entries = || iproduct!(&zs, &ys, &xs).map(|(&z, &y, &x)| tables.blocks[storage.block_of(UVec3::new(x, y, z))]);
    let class = match (absorbing, entries().any(|entry| entry != tables.empty)) {
        (0, false) => Class::Vacuum,
        (0, true) => Class::Matter,
        (1, false) => Class::Face,
        _ => Class::Anything,
    };
    // Blocks share an entry only if they are uniform.
    (class, class == Class::Matter && has_filled_tiles(model) && entries().all_equal())
}
