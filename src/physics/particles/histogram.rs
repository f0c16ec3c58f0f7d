//! Densities of particles over one or two of their coordinates, counted on the GPU when a picture asks for them.

use glam::{DVec2, UVec2, Vec2};

use super::domain::PARTICLE_GROUP;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Shader, spread};
use crate::ops::{Field, Handle, Lattice};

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

/// One species' part in a histogram.
pub struct Tally {
    pub buffers: Bindings,
    pub count: u32,
    /// What each of its particles adds to a bin.
    pub weight: f64,
}

struct Histogram {
    handle: Handle,
    lattice: Lattice,
    counts: Buffer,
    table: Buffer,
    is_fresh: bool,
}

#[derive(Default)]
pub struct Histograms(Vec<Histogram>);

impl Histograms {
    /// The middles of so many bins over one or two ranges.
    pub fn lattice(counts: UVec2, ranges: &[[f64; 2]]) -> Lattice {
        let mut lattice = Lattice { axes: ranges.len(), counts: counts.extend(1), ..Lattice::list(0) };
        for (axis, [low, high]) in ranges.iter().enumerate() {
            lattice.spacing[axis] = (high - low) / f64::from(counts[axis]);
            lattice.origin[axis] = low + 0.5 * lattice.spacing[axis];
        }
        lattice
    }

    /// `points` reads each particle as a point. With its flag `OVERFLOW_BIN`, the last bin takes all beyond it.
    pub fn shader(points: &Shader) -> Shader {
        Shader::new("particles/histogram").structure::<Bins>().with(points)
    }

    /// The particles have moved.
    pub fn expire(&mut self) {
        self.0.iter_mut().for_each(|histogram| histogram.is_fresh = false);
    }

    /// Brings a field's table up to date, for `particles/read_table.wgsl`.
    pub fn count(
        &mut self,
        encoder: &mut Encoder,
        field: &Field,
        points: &Shader,
        tallies: &[Tally],
    ) -> Result<Bindings> {
        let Field { handle, lattice, .. } = field;
        let gpu = encoder.gpu().clone();
        let copies = if lattice.axes == 1 { LINE_COPIES } else { 1 };
        let earlier =
            self.0.extract_if(.., |known| known.handle == *handle && known.lattice.axes == lattice.axes).next();
        let mut histogram = earlier.filter(|earlier| earlier.lattice == *lattice).unwrap_or_else(|| Histogram {
            handle: handle.clone(),
            lattice: lattice.clone(),
            counts: gpu.zeroed("histogram counts", 4 * lattice.len() * u64::from(copies)),
            table: gpu.zeroed("histogram", 4 * lattice.len()),
            is_fresh: false,
        });
        if !std::mem::replace(&mut histogram.is_fresh, true) {
            let count = gpu.kernel("Histograms", &Self::shader(points), "count")?;
            let add_up = gpu.kernel("Histograms", &Self::shader(points), "add_up")?;
            for (rank, tally) in tallies.iter().enumerate() {
                let bins = Bins {
                    low: (lattice.origin - 0.5 * lattice.spacing).truncate().as_vec2(),
                    // On a line, every point falls in the one row.
                    scale: (DVec2::new(1.0, f64::from(lattice.axes == 2)) / lattice.spacing.truncate()).as_vec2(),
                    counts: lattice.counts.truncate(),
                    copies,
                    points: tally.count,
                    weight: tally.weight as f32,
                    is_first: u32::from(rank == 0),
                };
                let own = [("counts", &histogram.counts), ("table", &histogram.table)];
                for (kernel, items) in [(&count, tally.count), (&add_up, lattice.len() as u32)] {
                    let groups = spread(items.div_ceil(PARTICLE_GROUP).into());
                    encoder.dispatch_on(kernel, bytemuck::bytes_of(&bins), &own, &tally.buffers, groups);
                }
            }
        }
        Ok(vec![("table", self.0.push_mut(histogram).table.clone())])
    }
}
