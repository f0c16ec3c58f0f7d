//! The state as a snapshot's arrays.

use bytemuck::{Zeroable, cast_slice};

use super::layout::{Control, FORCE, READY, Record, SURFACE, Site};
use super::model::Model;
use crate::error::{Error, Result};
use crate::ops::Lattice;
use crate::solvers::{Arrays, Clock};

const RECORD_WORDS: usize = size_of::<Record>() / 4;

pub fn save(lattice: &Lattice, sample: Vec<f32>, control: &[u32], vectors: &[u32], sites: &[u32]) -> Arrays {
    let (count, mut arrays) = (lattice.len() as usize, Arrays::default());
    let (sites, shape): (&[Site], _) =
        (cast_slice(&sites[..4 * count]), [lattice.counts.y, lattice.counts.x].map(|n| n as usize));
    for (name, plane) in [("force", FORCE), ("surface", SURFACE)] {
        arrays.insert_field::<f32>(name, lattice, cast_slice(&vectors[plane * count..][..count]).to_vec());
    }
    let mut order: Vec<i64> = (0..count as i64).filter(|&index| sites[index as usize].order > 1).collect();
    order.sort_unstable_by_key(|&index| sites[index as usize].order);
    for (name, value) in
        [("break_displacement", (|site| site.displacement) as fn(&Site) -> f32), ("break_stress", |site| site.stress)]
    {
        arrays.insert(name, &[order.len()], order.iter().map(|&index| value(&sites[index as usize])).collect());
    }
    arrays.insert("break_order", &[order.len()], order);
    let hull = hull(lattice, sites);
    arrays.insert("hull", &[hull.len()], hull);
    arrays.insert_field("damage", lattice, sites.iter().map(|site| site.order.min(1) + site.in_crack).collect());
    arrays.insert("_state/sample", &shape, sample);
    arrays.insert("_state/record", &[RECORD_WORDS], control[..RECORD_WORDS].to_vec());
    arrays
}

/// The crack's sites that touch, diagonals included, the rest of the grid that reaches the far edge.
fn hull(lattice: &Lattice, sites: &[Site]) -> Vec<i64> {
    let (nx, ny) = (i64::from(lattice.counts.x), i64::from(lattice.counts.y));
    let mut seen = vec![false; sites.len()];
    let (mut hull, mut waiting): (Vec<i64>, Vec<(i64, i64)>) = (Vec::new(), (0..nx).map(|x| (x, ny - 1)).collect());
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

pub struct Restored {
    pub control: Control,
    /// The planes of force and of surface displacement.
    pub vectors: Vec<f32>,
    pub sites: Vec<Site>,
    pub heights: Vec<u32>,
}

pub fn restore(model: &Model, arrays: &Arrays, clock: Clock) -> Result<Restored> {
    let (lattice, breaks) = (model.lattice(), [clock.step as usize]);
    let damage = arrays.field::<u32>("damage", &lattice)?;
    let mut sites: Vec<Site> = damage
        .iter()
        .map(|&damage| Site { order: damage.min(1), in_crack: (damage > 1).into(), ..Site::zeroed() })
        .collect();
    let (displacements, stresses) =
        (arrays.get::<f32>("break_displacement", &breaks)?, arrays.get::<f32>("break_stress", &breaks)?);
    for (number, &index) in arrays.get::<i64>("break_order", &breaks)?.iter().enumerate() {
        let site = sites
            .get_mut(index as usize)
            .ok_or_else(|| Error::at("break_order", format!("there is no fibre {index}")))?;
        *site =
            Site { order: number as u32 + 2, displacement: displacements[number], stress: stresses[number], ..*site };
    }
    let mut heights = vec![0; lattice.counts.x as usize];
    for node in (0..sites.len()).filter(|&index| sites[index].in_crack != 0).map(|index| lattice.node(index)) {
        heights[node.x as usize] = node.y + 1;
    }
    let saved: Record = bytemuck::pod_read_unaligned(cast_slice(arrays.get::<u32>("_state/record", &[RECORD_WORDS])?));
    let is_spanned = heights.contains(&lattice.counts.y);
    let is_finished =
        sites.iter().all(|site| site.order != 0) || (is_spanned && super::layout::bundle(model).ends_when_spanned != 0);
    let control = Control {
        record: Record { breaks: clock.step as u32, ..saved },
        phase: READY,
        solved: clock.step as u32,
        is_spanned: is_spanned.into(),
        is_finished: is_finished.into(),
        ..Control::zeroed()
    };
    let vectors = [arrays.field::<f32>("force", &lattice)?, arrays.field("surface", &lattice)?].concat();
    Ok(Restored { control, vectors, sites, heights })
}
