//! Densities of particles over one or two of their coordinates, counted on the GPU when a picture asks for them.

use std::collections::HashMap;

use glam::{DVec2, DVec3, UVec2, Vec2};

use super::layout::PARTICLE_GROUP;
use super::outputs::{Shown, Source};
use super::plasma::Plasma;
use super::swarm::Swarms;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Shader};
use crate::ops::{Field, FieldKind, Lattice};

const MOST_BINS: UVec2 = UVec2::new(640, 400);
/// Bins widen until they would hold about this many particles each, so that the picture is not all noise.
const PARTICLES_A_BIN: f64 = 12.0;
const LINE_BINS: u32 = 160;
/// A line has so few bins that workgroups would queue for a single copy of them.
const LINE_COPIES: u32 = 64;

gpu_struct! {
    struct Bins {
        low: Vec2,
        // Bins in a unit of each coordinate.
        scale: Vec2,
        counts: UVec2,
        copies: u32,
        points: u32,
        weight: f32,
        is_first: u32,
    }
}

/// Particles in a unit of each coordinate in `ranges`, averaged over the space that is not among them.
pub fn field(plasma: &Plasma, shown: Shown, label: &str, ranges: &[[f64; 2]]) -> Field {
    let particles: f64 = shown.indices().map(|index| f64::from(plasma.count(&plasma.species[index]))).sum();
    let coarsening = (particles / PARTICLES_A_BIN / f64::from(MOST_BINS.element_product())).sqrt().clamp(0.1, 1.0);
    let counts = match ranges.len() {
        1 => UVec2::new(LINE_BINS, 1),
        _ => (MOST_BINS.as_dvec2() * coarsening).as_uvec2(),
    };
    let (mut origin, mut spacing) = (DVec3::ZERO, DVec3::ONE);
    for (axis, [low, high]) in ranges.iter().enumerate() {
        spacing[axis] = (high - low) / f64::from(counts[axis]);
        origin[axis] = low + 0.5 * spacing[axis];
    }
    let lattice = Lattice { axes: ranges.len(), counts: counts.extend(1), origin, spacing, periodic: [false; 3] };
    Source::Histogram(shown).table(label, FieldKind::Magnitude, lattice)
}

pub fn shader(plasma: &Plasma, shown: Shown) -> Shader {
    Shader::new("pic/histogram").structure::<Bins>().with(&shown.shader(plasma))
}

struct Histogram {
    lattice: Lattice,
    counts: Buffer,
    density: Buffer,
    is_fresh: bool,
}

/// By the field's name and axes.
#[derive(Default)]
pub struct Histograms(HashMap<(String, usize), Histogram>);

impl Histograms {
    /// The particles have moved.
    pub fn expire(&mut self) {
        self.0.values_mut().for_each(|histogram| histogram.is_fresh = false);
    }

    pub fn buffers(
        &mut self,
        encoder: &mut Encoder,
        (plasma, swarms, grid): (&Plasma, &Swarms, &Buffer),
        field: &Field,
        shown: Shown,
    ) -> Result<Vec<Buffer>> {
        let (gpu, lattice) = (encoder.gpu().clone(), &field.lattice);
        let (key, copies) = ((field.name.clone(), lattice.axes), if lattice.axes == 1 { LINE_COPIES } else { 1 });
        self.0.retain(|known, histogram| *known != key || histogram.lattice == *lattice);
        let histogram = self.0.entry(key).or_insert_with(|| Histogram {
            lattice: lattice.clone(),
            counts: gpu.zeroed("histogram counts", 4 * lattice.len() * u64::from(copies)),
            density: gpu.zeroed("histogram", 4 * lattice.len()),
            is_fresh: false,
        });
        if !std::mem::replace(&mut histogram.is_fresh, true) {
            let shader = shader(plasma, shown);
            let [count, add_up] = ["count", "add_up"].map(|entry| gpu.kernel("Histograms", &shader, entry));
            let (count, add_up, spacing) = (count?, add_up?, lattice.spacing.truncate());
            let lengths: f64 = (0..2)
                .filter(|axis| [shown.across, shown.up].contains(axis))
                .map(|axis| plasma.grid.size[axis])
                .product();
            let per_particle = lengths / plasma.grid.cells.as_dvec3().element_product() / lattice.cell_volume();
            for (rank, index) in shown.indices().enumerate() {
                let swarm = &swarms.each[index];
                let bins = Bins {
                    low: (lattice.origin.truncate() - 0.5 * spacing).as_vec2(),
                    // On a line, every point falls in the one row.
                    scale: (spacing.recip() * DVec2::new(1.0, f64::from(lattice.axes == 2))).as_vec2(),
                    counts: lattice.counts.truncate(),
                    copies,
                    points: swarm.population.count,
                    weight: (plasma.species[index].weight * per_particle) as f32,
                    is_first: u32::from(rank == 0),
                };
                let (own, points) = ([&histogram.counts, &histogram.density], swarm.field_buffers(grid));
                let bin_groups = [(lattice.len() as u32).div_ceil(PARTICLE_GROUP), 1, 1];
                for (kernel, groups) in [(&count, swarm.groups()), (&add_up, bin_groups)] {
                    encoder.dispatch_on(kernel, bytemuck::bytes_of(&bins), &own, &points, groups);
                }
            }
        }
        Ok(vec![histogram.density.clone()])
    }
}
