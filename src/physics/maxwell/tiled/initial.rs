//! The fields at the start.

use glam::{IVec3, UVec3};
use rayon::prelude::*;

use super::shader::shader;
use super::stepper::Stepper;
use super::storage::Storage;
use crate::error::{Error, Result};
use crate::formula::{Rows, real};
use crate::gpu::{Encoder, Shader, spread};
use crate::physics::maxwell::{Component, Model};
use crate::physics::profile::Profile;
use crate::physics::raster::{has_jumps, sample};
use crate::scene::Cuboid;
use crate::text::listed;

/// For E, and then for H.
pub fn starting_shaders(model: &Model) -> Vec<Shader> {
    let is_needed = model.initial_formulas().any(|(component, _)| !component.magnetic);
    let each = [true, false].into_iter().filter(|_| is_needed);
    each.map(|is_electric| shader("maxwell/tiled/start", model).flag("ELECTRIC", is_electric)).collect()
}

pub fn start(encoder: &mut Encoder, model: &Model, stepper: &mut Stepper) -> Result<()> {
    for component in model.mode.components() {
        let Some(profile) = &model.initial[component.index()] else { continue };
        let storage = &stepper.scheme.storage;
        let plane = sampled(model, storage, component, profile)?;
        encoder.gpu().write(
            &stepper.fields[usize::from(component.magnetic)],
            4 * storage.field(component).offset as u64,
            &plane,
        );
    }
    stepper.fill_margins(encoder);
    for (which, shader) in starting_shaders(model).iter().enumerate() {
        let kernel = encoder.gpu().kernel("Initial fields", shader, "start")?;
        let groups = spread(model.grid.cells.as_u64vec3().element_product().div_ceil(256));
        encoder.dispatch_on(&kernel, &[0], &[("started", &stepper.spare[which])], &stepper.readable(), groups);
        std::mem::swap(&mut stepper.fields[which], &mut stepper.spare[which]);
        stepper.fill_margins(encoder);
    }
    stepper.settle(encoder);
    Ok(())
}

/// A component's plane, as it is stored.
fn sampled(
    model: &Model,
    storage: &Storage,
    component: Component,
    Profile { key, formula, .. }: &Profile,
) -> Result<Vec<f32>> {
    let grid = &model.grid;
    // On a wall it is zero.
    let first_free = |axis: usize| i32::from(!grid.is_periodic(axis) && !component.staggered()[axis]);
    let [first, end] = [IVec3::from([0, 1, 2].map(first_free)), grid.cells.as_ivec3()];
    let xs: Vec<f64> = (first.x..end.x).map(|x| component.position(grid, IVec3::X * x).x).collect();
    let rows = Rows::new(formula, &xs);
    let mut plane = vec![0.0; storage.field(component).len()];
    plane.par_chunks_mut(storage.size.x as usize).enumerate().try_for_each(|(row, stored)| {
        let cell = UVec3::new(storage.margin.x, row as u32 % storage.size.y, row as u32 / storage.size.y);
        let node = (cell.as_ivec3() - storage.margin.as_ivec3()).with_x(first.x);
        if node.cmplt(first).any() || node.cmpge(end).any() {
            return Ok(());
        }
        let [low, high] = [node, node.with_x(end.x - 1)].map(|node| grid.cell_around(component.position(grid, node)));
        let may_jump = has_jumps(formula, Cuboid::between(low.low(), high.high()));
        let values = rows.at(low.center.y, low.center.z).into_iter().zip(&xs);
        for ((value, &x), stored) in values.zip(&mut stored[(cell.x as i32 + first.x) as usize..]) {
            let point = low.center.with_x(x);
            let given = real(if may_jump { sample(formula, grid, grid.cell_around(point)) } else { value });
            let cause = || format!("is not a finite real number at ({})", listed(&point.to_array()[..grid.axes], 4));
            *stored = given.filter(|value| value.abs() < 1e18).ok_or_else(|| Error::at(key, cause()))? as f32;
        }
        Ok(())
    })?;
    Ok(plane)
}
