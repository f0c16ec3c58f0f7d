//! The objects' steady currents on the grid. In space they are the curl of a field T, and so have no divergence.

use std::f64::consts::PI;

use glam::{DVec3, UVec3, Vec3Swizzles};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::currents::Drive;
use super::geometry::Geometry;
use super::model::Model;
use super::object::Object;
use super::yee::Component;
use crate::error::{Error, Result};
use crate::physics::raster::{Layer, Stack};
use crate::scene::shape::{Coil, Instance};
use crate::scene::{Cuboid, Grid};

enum Course {
    Round(Coil),
    Along(usize),
    /// Along a slanting cylinder of this radius.
    Slanted(f64),
}

fn refusal(object: &Object, cause: &str) -> Error {
    Error::at(format!("{}.current", object.path), cause)
}

fn course(object: &Object, grid: &Grid) -> Result<Course> {
    let shape = &object.shape;
    let own_z = shape.turned(DVec3::Z).abs().max_position();
    let straight = [own_z, 0, 1, 2].into_iter().find(|&axis| grid.axes == 2 || shape.is_uniform_along(axis, grid));
    let is_open_across = |axis: usize| grid.axes == 2 || (1..3).any(|turn| !grid.is_periodic((axis + turn) % 3));
    match (shape.coil(), straight, shape.endless_cylinder()) {
        (Some(coil), ..) => Ok(Course::Round(coil)),
        (_, Some(axis), _) if is_open_across(axis) => Ok(Course::Along(axis)),
        (_, Some(_), _) => Err(refusal(object, "needs an axis across it that is not periodic")),
        (.., Some(radius)) if !grid.periodic_axes().any() => Ok(Course::Slanted(radius)),
        (.., Some(_)) => Err(refusal(object, "must run along an axis, since the box is periodic")),
        _ => Err(refusal(
            object,
            "would pile up charge at its ends; use a coil, or a shape that runs right through the box",
        )),
    }
}

pub fn check(object: &Object, grid: &Grid) -> Result<()> {
    object.current.map_or(Ok(()), |_| course(object, grid).map(drop))
}

pub struct Currents {
    /// The current along each of a node's links.
    pub along: Vec<DVec3>,
    /// ∫T·dl through each face, from the middle of one cell to the next. In a plane it is only that of the coils.
    pub driving: Vec<DVec3>,
}

impl Currents {
    pub fn new(model: &Model, geometry: &Geometry) -> Result<Self> {
        let grid = &model.grid;
        let mut driving = vec![DVec3::ZERO; geometry.lattice.len() as usize];
        let mut straight = Vec::new();
        for (index, object) in model.objects.iter().enumerate() {
            let Some(current) = object.current else { continue };
            match course(object, grid)? {
                Course::Round(coil) => add_coil(&mut driving, geometry, grid, object, coil, current),
                Course::Slanted(radius) => add_rod(&mut driving, geometry, grid, object, radius, current),
                Course::Along(axis) => straight.push((axis, cross_section(model, geometry, index, axis, current)?)),
            }
        }
        for (axis, section) in straight.iter().filter(|_| grid.axes == 3) {
            add_straight(&mut driving, geometry, *axis, section);
        }
        let along = geometry.map(|_, index, behind, _| {
            let change = |part: usize, across: usize| driving[index][part] - driving[behind[across]][part];
            let in_plane = straight.iter().filter(|_| grid.axes == 2).map(|(_, section)| section[index]);
            DVec3::new(change(2, 1) - change(1, 2), change(0, 2) - change(2, 0), change(1, 0) - change(0, 1))
                + in_plane.sum::<f64>() * DVec3::Z
        });
        let [net, all] = along.iter().fold([0.0; 2], |[net, all], own| [net + own.z, all + own.z.abs()]);
        if grid.periodic_axes().all() && net.abs() > 1e-6 * all {
            let cause =
                "the currents do not add up to zero, which Ampère's law forbids in a periodic box; add a return wire";
            return Err(Error::at("object", cause));
        }
        Ok(Self { along, driving })
    }

    /// What they add to the rate of change of D.
    fn drives(&self, model: &Model, geometry: &Geometry) -> Vec<Drive> {
        let largest = self.along.iter().map(|own| own.abs().max_element()).fold(0.0, f64::max);
        let each = self.along.iter().enumerate().cartesian_product(0..3);
        let flowing = each.filter(|((_, current), axis)| current[*axis].abs() > 1e-12 * largest);
        let drive = |((index, current), axis): ((usize, &DVec3), usize)| {
            let node = geometry.lattice.node(index);
            let component = Component::e(axis);
            let rate = -current[axis] / geometry.areas(node)[axis];
            Some(Drive {
                component,
                node: component.free_node(&model.grid, node.as_ivec3())?,
                rate: rate.into(),
                place: None,
            })
        };
        flowing.filter_map(drive).collect()
    }
}

/// The current through each node's cell of a plane across `axis`. It fills what later objects have left of this one.
fn cross_section(model: &Model, geometry: &Geometry, index: usize, axis: usize, current: f64) -> Result<Vec<f64>> {
    let grid = &model.grid;
    let object = &model.objects[index];
    let is_alike = |other: &&Object| grid.axes == 2 || other.shape.is_uniform_along(axis, grid);
    let layers = model.objects[index..].iter().filter(is_alike).map(|own| Layer::plain(&own.shape)).collect_vec();
    let mut plane = geometry.lattice.clone();
    plane.counts[axis] = 1;
    plane.origin[axis] = 0.0;
    let shares = Stack::new(grid, &layers, 0.0).means(&plane, |layer, _| [f64::from(layer == Some(0))]);
    let whole: f64 = shares.as_flattened().iter().sum();
    if whole <= 0.0 {
        return Err(refusal(
            object,
            "has nothing to flow in: the object has no width, is covered, or lies outside the box",
        ));
    }
    let sense = if object.shape.turned(DVec3::Z)[axis] < -0.5 { -1.0 } else { 1.0 };
    let copies = if grid.axes == 2 { object.shape.count() } else { object.shape.count().with_z(1.0) }.element_product();
    Ok(shares.iter().map(|[share]| sense * current * copies * share / whole).collect())
}

/// T is the running sum of the current across it, less half of the whole so that neither side is favoured.
fn add_straight(driving: &mut [DVec3], geometry: &Geometry, axis: usize, section: &[f64]) {
    let lattice = &geometry.lattice;
    let [next, last] = [1, 2].map(|turn| (axis + turn) % 3);
    let (across, part, sign) = if lattice.periodic[next] { (last, next, -1.0) } else { (next, last, 1.0) };
    let mut plane = lattice.clone();
    plane.counts[axis] = 1;
    for row in 0..lattice.counts[part] {
        let nodes = (0..lattice.counts[across]).map(|step| row * UVec3::AXES[part] + step * UVec3::AXES[across]);
        let mut sum = -0.5 * nodes.clone().map(|node| section[plane.index(node)]).sum::<f64>();
        for node in nodes {
            sum += section[plane.index(node)];
            (0..lattice.counts[axis])
                .for_each(|step| driving[lattice.index(node + step * UVec3::AXES[axis])][part] += sign * sum);
        }
    }
}

/// T lies along the coil's axis. It is I/length in the bore, and falls to zero through the winding.
fn add_coil(driving: &mut [DVec3], geometry: &Geometry, grid: &Grid, object: &Object, coil: Coil, current: f64) {
    let lattice = &geometry.lattice;
    let half_cell = grid.cell_around(DVec3::ZERO).half;
    // No finer than a cell, so that it moves smoothly across the grid.
    let [half_thickness, half_length] =
        [coil.half_thickness, coil.half_length].map(|half| half.max(half_cell.max_element()));
    driving.par_chunks_mut(lattice.counts.x as usize).enumerate().for_each(|(row, driving)| {
        let first = lattice.position(lattice.node(row * driving.len()));
        let near =
            Cuboid { center: first.with_x(0.0), half: (6.0 * half_cell).with_x(0.5 * grid.size.x + 6.0 * half_cell.x) };
        for copy in object.shape.copies(near) {
            for (x, driving) in driving.iter_mut().enumerate() {
                let middle = first + half_cell + DVec3::X * lattice.spacing * x as f64;
                let to = copy.own(middle);
                for axis in 0..grid.axes {
                    let from = copy.own(middle - lattice.spacing * DVec3::AXES[axis]);
                    let inward = (coil.radius - from.midpoint(to).yz().length()) / half_thickness;
                    let advance = to.x.clamp(-half_length, half_length) - from.x.clamp(-half_length, half_length);
                    driving[axis] += current * (0.5 + 0.5 * inward).clamp(0.0, 1.0) * advance / (2.0 * half_length);
                }
            }
        }
    });
}

/// T fills a slab that runs from the rod to infinity along its own x, and lies across that slab.
fn add_rod(driving: &mut [DVec3], geometry: &Geometry, grid: &Grid, object: &Object, radius: f64, current: f64) {
    let radius = radius.max(0.5 * grid.widest_spacing());
    // The share of a unit disc that lies below a height.
    let below = |height: f64| 0.5 + (height.asin() + height * (1.0 - height * height).sqrt()) / PI;
    let crossing = |copy: &Instance<'_>, ends: [DVec3; 2]| {
        let [from, to] = ends.map(|end| copy.own(end) / radius);
        let [low, high] = [from.y, to.y].map(|height| height.clamp(-1.0, 1.0));
        if low == high {
            return 0.0;
        }
        let middle = from.lerp(to, (low.midpoint(high) - from.y) / (to.y - from.y));
        let chord = 2.0 * (1.0 - middle.y * middle.y).max(1e-12).sqrt();
        current * (0.5 + middle.x / chord).clamp(0.0, 1.0) * (below(high) - below(low))
    };
    let copies = object.shape.copies(grid.cuboid()).collect_vec();
    let middle = |index: usize| {
        let node = geometry.lattice.node(index);
        geometry.place(node) + 0.5 * geometry.length(node)
    };
    let own = geometry.map(|_, index, behind, _| {
        DVec3::from(behind.map(|other| copies.iter().map(|copy| crossing(copy, [other, index].map(middle))).sum()))
    });
    driving.iter_mut().zip(own).for_each(|(sum, part)| *sum += part);
}

/// What must be fed to a stepped field at every step to keep it steady.
pub fn drives(model: &Model) -> Result<Vec<Drive>> {
    let geometry = Geometry::new(model);
    Ok(Currents::new(model, &geometry)?
        .drives(model, &geometry)
        .into_iter()
        .chain(wall_drives(model, &geometry))
        .collect())
}

/// Stepping holds E at zero along the walls behind the absorbing layers. Magnetic currents there stand in for the applied E.
fn wall_drives(model: &Model, geometry: &Geometry) -> Vec<Drive> {
    let grid = &model.grid;
    let mut drives = Vec::new();
    for (along, wall) in iproduct!(0..grid.axes, 0..grid.axes).filter(|(along, wall)| along != wall) {
        let component = Component::h(3 - along - wall);
        let sense = if along == (wall + 1) % 3 { 1.0 } else { -1.0 };
        let mut side = geometry.lattice.clone();
        side.counts[wall] = u32::from(!grid.is_periodic(wall) && model.applied_e[along] != 0.0);
        for (index, (cell, inward)) in iproduct!(0..side.len() as usize, [(0, 1.0), (grid.cells[wall] - 1, -1.0)]) {
            let mut node = side.node(index);
            node[wall] = cell;
            let rate = sense * inward * model.applied_e[along] / geometry.length(node)[wall];
            let free = component.free_node(grid, node.as_ivec3());
            drives.extend(free.map(|node| Drive { component, node, rate: rate.into(), place: None }));
        }
    }
    drives
}
