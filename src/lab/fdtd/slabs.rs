//! The CPU's method: a thread for each slab of rows, all meeting after H and after E.

use itertools::izip;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::fields::{COURANT, Fields};
use crate::error::{Error, Result};
use crate::lab::contestant::Contestant;

pub struct Slabs {
    fields: Fields,
    threads: ThreadPool,
}

impl Slabs {
    pub(super) fn new(fields: Fields, slabs: usize) -> Result<Self> {
        Ok(Self { fields, threads: ThreadPoolBuilder::new().num_threads(slabs).build().map_err(Error::failure)? })
    }
}

/// Yee's leapfrog for TE fields: Hz += C (∂y Ex − ∂x Ey), and then Ex += C ∂y Hz and Ey −= C ∂x Hz.
fn step(&mut Fields { cells: [nx, ny], ref mut ex, ref mut ey, ref mut hz }: &mut Fields, slabs: usize) {
    let rows = ny.div_ceil(slabs);
    hz.par_chunks_mut(rows * nx).enumerate().for_each(|(slab, hz)| {
        for (y, hz) in (slab * rows..).zip(hz.chunks_exact_mut(nx)) {
            let (below, above) = ex[y * nx..][..2 * nx].split_at(nx);
            let ey = &ey[y * (nx + 1)..][..=nx];
            for (hz, below, above, left, right) in izip!(hz, below, above, ey, &ey[1..]) {
                *hz += COURANT * ((above - below) - (right - left));
            }
        }
    });
    let electric = ex[..ny * nx].par_chunks_mut(rows * nx).zip(ey.par_chunks_mut(rows * (nx + 1)));
    electric.enumerate().for_each(|(slab, (ex, ey))| {
        for (y, (ex, ey)) in (slab * rows..).zip(ex.chunks_exact_mut(nx).zip(ey.chunks_exact_mut(nx + 1))) {
            let own = &hz[y * nx..][..nx];
            if y > 0 {
                add_difference(ex, own, &hz[(y - 1) * nx..]);
            }
            add_difference(&mut ey[1..], own, &own[1..]);
        }
    });
}

fn add_difference(field: &mut [f32], plus: &[f32], minus: &[f32]) {
    for (field, plus, minus) in izip!(field, plus, minus) {
        *field += COURANT * (plus - minus);
    }
}

impl Contestant for Slabs {
    fn advance(&mut self, steps: u64) -> Result<()> {
        let slabs = self.threads.current_num_threads();
        self.threads.install(|| (0..steps).for_each(|_| step(&mut self.fields, slabs)));
        Ok(())
    }

    fn answer(&mut self) -> Result<Vec<f32>> {
        Ok(self.fields.all())
    }
}
