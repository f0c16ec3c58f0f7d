//! An `[[electrons]]` entry: where its electrons start, and how they go into a snapshot.

use std::f64::consts::TAU;

use glam::{DVec3, IVec3, IVec4, Vec3, Vec4};

use super::super::model::Model;
use super::super::schema::electrons::*;
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::scene::{Grid, Table};
use crate::solvers::Arrays;

gpu_struct! {
    pub struct Electron {
        /// `w` is 1 once it has been absorbed.
        cell: IVec4,
        /// Within the cell. `w` is what it does at edges, plus four times what it does at objects.
        offset: Vec4,
        /// u = γv, half a step before the position. `w` counts its reflections.
        momentum: Vec4,
    }
}

#[derive(Clone, PartialEq)]
pub struct Bunch {
    pub name: String,
    pub count: u32,
    center: DVec3,
    size: DVec3,
    momentum: DVec3,
    thermal: DVec3,
    /// As in `Electron::offset`: 0 is absorbed, 1 reflected, and 2 passes.
    rules: f32,
}

impl Bunch {
    pub fn read(table: &Table, grid: &Grid) -> Result<Self> {
        let (name, center, size) = (table.text(&NAME)?, table.vector(&CENTER)?, table.vector(&SIZE)?);
        if !crate::formula::is_name(name) || name.starts_with('_') {
            return Err(table.error(&NAME, "names arrays in the snapshot, so it may hold only letters, digits and _"));
        }
        let is_periodic = [0, 1, 2].map(|axis| grid.is_periodic(axis)).into();
        if !grid.contains(center.abs() + 0.5 * DVec3::select(is_periodic, DVec3::ZERO, size)) {
            return Err(
                table.error(if grid.contains(center) { &SIZE } else { &CENTER }, "puts electrons outside the box")
            );
        }
        let rule =
            |param| ["absorb", "reflect", "pass"].iter().position(|word| table.text(param) == Ok(word)).unwrap_or(0);
        let rules = (rule(&EDGES) + 4 * rule(&OBJECTS)) as f32;
        let (count, momentum, thermal) =
            (table.number(&COUNT)? as u32, table.vector(&MOMENTUM)?, table.vector(&THERMAL)?);
        Ok(Self { name: name.to_owned(), count, center, size, momentum, thermal, rules })
    }

    /// The kinetic energy of a fast one among them, at the start.
    pub fn starting_energy(&self) -> f64 {
        (self.momentum.length() + 3.0 * self.thermal.length()).hypot(1.0) - 1.0
    }

    /// Positions and momenta follow an additive sequence, which fills space more evenly than random numbers.
    fn electron(&self, grid: &Grid, id: u32) -> Electron {
        let even = |primes: [f64; 3]| (0.5 + f64::from(id) * DVec3::from_array(primes.map(f64::sqrt))).fract();
        // The golden ratio's kin for two and three axes, whose powers leave the fewest stripes.
        let ratio: f64 = if grid.axes == 2 { 1.324_717_957_244_746 } else { 1.220_744_084_605_759 };
        let spread = (0.5 + f64::from(id) * DVec3::from_array([-1, -2, -3].map(|power| ratio.powi(power)))).fract();
        let place = (self.center + (spread - 0.5) * self.size - grid.corner()) / grid.spacing();
        let is_periodic = [0, 1, 2].map(|axis| grid.is_periodic(axis)).into();
        let place = DVec3::select(is_periodic, place.rem_euclid(grid.cells.as_dvec3()), place);
        let cell = place.floor().min(grid.cells.as_dvec3() - 1.0).max(DVec3::ZERO);
        let (radius, angle) = (even([7.0, 11.0, 13.0]), even([17.0, 19.0, 23.0]));
        let normal =
            radius.map(|share| (-2.0 * (1.0 - share).ln()).sqrt()) * angle.map(|turns| (TAU * (turns - 0.25)).cos());
        let momentum = (self.momentum + self.thermal * normal).as_vec3().extend(0.0);
        Electron { cell: cell.as_ivec3().extend(0), offset: (place - cell).as_vec3().extend(self.rules), momentum }
    }

    fn array(&self, part: &str) -> String {
        let folder = if ["position", "momentum", "id"].contains(&part) { "" } else { "_state/" };
        format!("{folder}{}_{part}", self.name)
    }

    fn restore(&self, grid: &Grid, arrays: &Arrays) -> Result<Vec<Electron>> {
        let count = self.count as usize;
        let (cells, offsets) = (
            arrays.get::<i32>(&self.array("cell"), &[count, 3])?,
            arrays.get::<f32>(&self.array("offset"), &[count, 3])?,
        );
        let (momenta, fates) = (
            arrays.get::<f32>(&self.array("momentum"), &[count, 3])?,
            arrays.get::<i32>(&self.array("fate"), &[count, 2])?,
        );
        let electron = |n: usize| Electron {
            cell: IVec3::from_slice(&cells[3 * n..]).extend(fates[2 * n]),
            offset: Vec3::from_slice(&offsets[3 * n..]).extend(self.rules),
            momentum: Vec3::from_slice(&momenta[3 * n..]).extend(fates[2 * n + 1] as f32),
        };
        let electrons: Vec<Electron> = (0..count).map(electron).collect();
        let is_inside = |electron: &Electron| electron.cell.truncate().as_uvec3().cmple(grid.cells).all();
        if electrons.iter().all(is_inside) {
            Ok(electrons)
        } else {
            Err(Error::at(self.array("cell"), "puts electrons outside the box"))
        }
    }
}

pub fn load(model: &Model, saved: Option<&Arrays>) -> Result<Vec<Electron>> {
    let each = model.bunches.iter().map(|bunch| match saved {
        Some(arrays) => bunch.restore(&model.grid, arrays),
        None => Ok((0..bunch.count).map(|id| bunch.electron(&model.grid, id)).collect()),
    });
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

pub fn save(bunches: &[Bunch], grid: &Grid, words: &[u32], arrays: &mut Arrays) {
    let mut all = words
        .chunks_exact(size_of::<Electron>() / 4)
        .map(|words| bytemuck::pod_read_unaligned(bytemuck::cast_slice(words)));
    for bunch in bunches {
        let count = bunch.count as usize;
        let electrons: Vec<Electron> = all.by_ref().take(count).collect();
        let position = |electron: &Electron| {
            let place = electron.cell.truncate().as_dvec3() + electron.offset.truncate().as_dvec3();
            (grid.corner() + place * grid.spacing()).to_array().into_iter().take(grid.axes)
        };
        let each = || electrons.iter();
        arrays.insert(bunch.array("position"), &[count, grid.axes], each().flat_map(position).collect());
        arrays.insert(
            bunch.array("momentum"),
            &[count, 3],
            each().flat_map(|e| e.momentum.truncate().to_array()).collect(),
        );
        arrays.insert(bunch.array("id"), &[count], (0..bunch.count).collect());
        arrays.insert(bunch.array("cell"), &[count, 3], each().flat_map(|e| e.cell.truncate().to_array()).collect());
        arrays.insert(
            bunch.array("offset"),
            &[count, 3],
            each().flat_map(|e| e.offset.truncate().to_array()).collect(),
        );
        arrays.insert(bunch.array("fate"), &[count, 2], each().flat_map(|e| [e.cell.w, e.momentum.w as i32]).collect());
    }
}
