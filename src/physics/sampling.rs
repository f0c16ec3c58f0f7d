//! Random and low-discrepancy numbers. Each depends only on its index, so threads may draw them in any order.

use glam::{DVec3, UVec3};
use num_integer::Roots;

use crate::scene::Cuboid;

/// Of 2³². Its multiples never fall in step with a period.
pub const GOLDEN_SECTION: u32 = 0x9e37_79b9;

/// Uniform in (0, 1): the SplitMix64 output at `index`, of a sequence that `stream` chooses.
pub fn uniform(stream: u64, index: u64) -> f64 {
    let bits = scramble(scramble(stream).wrapping_add(index.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    ((bits >> 12) as f64 + 0.5) / (1u64 << 52) as f64
}

fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Van der Corput's sequence, as in a quiet start: the digits of `index` mirrored about the point.
/// Any run of the `count` indices covers (0, 1) evenly.
pub fn digit_reversed<const BASE: u64>(index: u32, count: u32) -> f64 {
    let mut rest = u64::from(index);
    let mut reversed = 0;
    let mut range = 1;
    while range < count.into() {
        reversed = reversed * BASE + rest % BASE;
        rest /= BASE;
        range *= BASE;
    }
    (reversed as f64 + 0.5) / range as f64
}

/// One of four such sequences. A different prime for each keeps them independent.
pub fn quiet_share(part: usize, index: u32, count: u32) -> f64 {
    [digit_reversed::<2>, digit_reversed::<3>, digit_reversed::<5>, digit_reversed::<7>][part](index, count)
}

/// The value below which this share of a standard normal distribution lies, by Acklam's rational approximation.
pub fn normal_quantile(share: f64) -> f64 {
    const CENTRE: [&[f64]; 2] = [
        &[
            -39.69683028665376,
            220.9460984245205,
            -275.9285104469687,
            138.357751867269,
            -30.66479806614716,
            2.506628277459239,
        ],
        &[-54.47609879822406, 161.5858368580409, -155.6989798598866, 66.80131188771972, -13.28068155288572, 1.0],
    ];
    const TAIL: [&[f64]; 2] = [
        &[
            -0.007784894002430293,
            -0.3223964580411365,
            -2.400758277161838,
            -2.549732539343734,
            4.374664141464968,
            2.938163982698783,
        ],
        &[0.007784695709041462, 0.3224671290700398, 2.445134137142996, 3.754408661907416, 1.0],
    ];
    let ratio = |polynomials: [&[f64]; 2], x: f64| {
        let [above, below] = polynomials.map(|terms| terms.iter().fold(0.0, |sum, term| sum * x + term));
        above / below
    };
    let centred = share - 0.5;
    let tail = share.min(1.0 - share);
    match tail < 0.02425 {
        true => ratio(TAIL, (-2.0 * tail.ln()).sqrt()).copysign(centred),
        false => centred * ratio(CENTRE, centred * centred),
    }
}

/// Roberts's additive sequence, which fills the unit square or cube more evenly than random numbers.
pub fn even_point(index: u32, axes: usize) -> DVec3 {
    // The golden ratio's kin for two and three axes.
    let ratio: f64 = if axes == 3 { 1.220_744_084_605_759 } else { 1.324_717_957_244_746 };
    (0.5 + f64::from(index) * DVec3::from([-1, -2, -3].map(|power| ratio.powi(power)))).fract()
}

pub fn even_points_in(region: Cuboid, count: usize) -> impl Iterator<Item = DVec3> {
    let axes = if region.half.z > 0.0 { 3 } else { 2 };
    (0..count as u32).map(move |index| region.center + (2.0 * even_point(index, axes) - 1.0) * region.half)
}

/// The place in a cell of one of `count` particles that are evenly spread over two or three `axes`, each part in (0, 1).
pub fn sub_lattice(index: u32, count: u32, axes: usize) -> DVec3 {
    let side = count.nth_root(axes as u32);
    if side.pow(axes as u32) == count {
        return (UVec3::new(index % side, index / side % side, index / side / side).as_dvec3() + 0.5) / f64::from(side);
    }
    // Otherwise y and z go round in strides of an irrational share, which visit every row once.
    let row = |share: f64| {
        let coprime = |&stride: &u32| num_integer::gcd(stride, count) == 1;
        let stride = ((share * f64::from(count)).round() as u32..).find(coprime).unwrap_or(1);
        (u64::from(index) * u64::from(stride) % u64::from(count)) as f64
    };
    let [y, z] = if axes == 3 { [0.245, 0.43] } else { [0.382, 0.0] }.map(row);
    (DVec3::new(index.into(), y, z) + 0.5) / f64::from(count)
}

/// Uniform over all values: the seed of one use of random numbers on the GPU.
pub fn seed_for(stream: u64, purpose: u64, step: u64) -> u32 {
    (scramble(scramble(scramble(stream) ^ purpose).wrapping_add(step)) >> 32) as u32
}
