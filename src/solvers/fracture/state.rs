//! The state as a snapshot's arrays.

use bytemuck::{Zeroable, cast_slice};

use super::layout::{Control, FORCE, READY, Record, SURFACE, Site};
use super::model::Model;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu};
use crate::ops::Lattice;
use crate::solvers::{Arrays, Clock};

const RECORD_WORDS: usize = size_of::<Record>() / 4;

pub fn save(lattice: &Lattice, sample: Vec<f32>, control: &[u32], vectors: &[u32], sites: &[u32]) -> Arrays {
    let count = lattice.len() as usize;
    let sites: &[Site] = cast_slice(&sites[..4 * count]);
    let mut arrays = Arrays::default();
    for (name, plane) in [("force", FORCE), ("surface", SURFACE)] {
        arrays.insert_field::<f32>(name, lattice, cast_slice(&vectors[plane * count..][..count]).to_vec());
    }
    let mut order: Vec<i64> = (0..count as i64).filter(|&index| sites[index as usize].order > 1).collect();
    order.sort_unstable_by_key(|&index| sites[index as usize].order);
    let broken = || order.iter().map(|&index| sites[index as usize]);
    arrays.insert("break_displacement", &[order.len()], broken().map(|site| site.displacement).collect());
    arrays.insert("break_stress", &[order.len()], broken().map(|site| site.stress).collect());
    arrays.insert("break_order", &[order.len()], order);
    let hull = hull(lattice, sites);
    arrays.insert("hull", &[hull.len()], hull);
    arrays.insert_field("damage", lattice, sites.iter().map(|site| site.order.min(1) + site.in_crack).collect());
    arrays.insert("_state/sample", &[lattice.counts.y as usize, lattice.counts.x as usize], sample);
    arrays.insert("_state/record", &[RECORD_WORDS], control[..RECORD_WORDS].to_vec());
    arrays
}

/// The crack's sites that touch, diagonals included, the rest of the grid that reaches the far edge.
fn hull(lattice: &Lattice, sites: &[Site]) -> Vec<i64> {
    let [nx, ny, _] = lattice.counts.to_array().map(i64::from);
    let mut seen = vec![false; sites.len()];
    let mut hull = Vec::new();
    let mut waiting: Vec<_> = (0..nx).map(|x| (x, ny - 1)).collect();
    while let Some((x, y)) = waiting.pop() {
        let x = if lattice.periodic[0] { x.rem_euclid(nx) } else { x };
        if !((0..nx).contains(&x) && (0..ny).contains(&y)) || std::mem::replace(&mut seen[(y * nx + x) as usize], true)
        {
            continue;
        }
        match sites[(y * nx + x) as usize].in_crack {
            0 => waiting.extend((0..9).map(|n| (x + n % 3 - 1, y + n / 3 - 1))),
            _ => hull.push(y * nx + x),
        }
    }
    hull.sort_unstable();
    hull
}

pub fn sample(model: &Model, arrays: &Arrays) -> Result<Vec<f32>> {
    arrays.field("_state/sample", &model.lattice()).map(<[f32]>::to_vec)
}

/// Fills the buffers of the control, the vectors, the sites and the crack.
pub fn restore(gpu: &Gpu, model: &Model, arrays: &Arrays, clock: Clock, buffers: [&Buffer; 4]) -> Result<()> {
    let lattice = model.lattice();
    let breaks = [clock.step as usize];
    let damage = arrays.field::<u32>("damage", &lattice)?;
    let site = |&damage: &u32| Site { order: damage.min(1), in_crack: (damage > 1).into(), ..Site::zeroed() };
    let mut sites: Vec<Site> = damage.iter().map(site).collect();
    let displacements = arrays.get::<f32>("break_displacement", &breaks)?;
    let stresses = arrays.get::<f32>("break_stress", &breaks)?;
    for (number, &index) in arrays.get::<i64>("break_order", &breaks)?.iter().enumerate() {
        let unknown = || Error::at("break_order", format!("there is no fibre {index}"));
        let site = sites.get_mut(index as usize).ok_or_else(unknown)?;
        *site =
            Site { order: number as u32 + 2, displacement: displacements[number], stress: stresses[number], ..*site };
    }
    let mut heights = vec![0; lattice.counts.x as usize];
    for node in (0..sites.len()).filter(|&index| sites[index].in_crack != 0).map(|index| lattice.node(index)) {
        heights[node.x as usize] = node.y + 1;
    }
    let saved: Record = bytemuck::pod_read_unaligned(cast_slice(arrays.get::<u32>("_state/record", &[RECORD_WORDS])?));
    let is_spanned = heights.contains(&lattice.counts.y);
    let is_finished = sites.iter().all(|site| site.order != 0) || (is_spanned && model.ends_when_spanned());
    let control = Control {
        record: Record { breaks: clock.step as u32, ..saved },
        phase: READY,
        solved: clock.step as u32,
        is_spanned: is_spanned.into(),
        is_finished: is_finished.into(),
        ..Control::zeroed()
    };
    gpu.write(buffers[0], 0, &[control]);
    gpu.write(buffers[1], 0, &[arrays.field::<f32>("force", &lattice)?, arrays.field("surface", &lattice)?].concat());
    gpu.write(buffers[2], 0, &sites);
    gpu.write(buffers[3], 4, &heights);
    Ok(())
}
