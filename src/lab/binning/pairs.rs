//! The problem: particles in no order, each a pair of its cell and its index, to be put in order of cell.

use rayon::prelude::*;

use crate::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::lab::stream::read;

#[derive(Clone)]
pub struct Pairs {
    pub count: u32,
    /// Of a cell's number.
    pub bits: u32,
    pub source: Buffer,
    pub sorted: Buffer,
}

/// Mixes an index's bits well enough that neighbours' cells are unrelated.
fn cell_of(index: u32, bits: u32) -> u32 {
    let mix = |word: u64, factor: u64| (word ^ word >> 29).wrapping_mul(factor);
    (mix(mix(mix(index.into(), 0x9e37_79b9_7f4a_7c15), 0xbf58_476d_1ce4_e5b9), 0x94d0_49bb_1331_11eb) >> (64 - bits))
        as u32
}

impl Pairs {
    pub fn random(gpu: &Gpu, count: u32, bits: u32) -> Self {
        let pairs: Vec<[u32; 2]> = (0..count).into_par_iter().map(|index| [cell_of(index, bits), index]).collect();
        let source = gpu.upload("pairs", &pairs);
        Self { count, bits, sorted: gpu.zeroed("sorted pairs", source.size()), source }
    }

    pub fn cells(&self) -> u32 {
        1 << self.bits
    }

    /// The share of `sorted` that is out of order, repeated, or not from the source. At 0, all sorts agree cell by cell.
    pub fn misplaced(&self, gpu: &Gpu) -> Result<f64> {
        let mut seen = vec![false; self.count as usize];
        let mut last = 0;
        let mut wrong = 0;
        for [cell, index] in read::<[u32; 2]>(gpu, &self.sorted, self.count as usize)? {
            let is_new = seen.get_mut(index as usize).is_some_and(|seen| !std::mem::replace(seen, true));
            wrong += u32::from(!is_new || cell != cell_of(index, self.bits) || cell < last);
            last = cell;
        }
        Ok(f64::from(wrong) / f64::from(self.count))
    }
}
