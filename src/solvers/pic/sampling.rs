//! Numbers for loading particles. Each depends only on its index, so threads may draw them in any order.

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

/// In (0, 1): the digits of `index` mirrored about the point. Any run of the `count` indices covers the range evenly.
pub fn digit_reversed<const BASE: u64>(index: u32, count: u32) -> f64 {
    let (mut rest, mut reversed, mut range) = (u64::from(index), 0, 1);
    while range < count.into() {
        (rest, reversed, range) = (rest / BASE, reversed * BASE + rest % BASE, range * BASE);
    }
    (reversed as f64 + 0.5) / range as f64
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
    let (centred, tail) = (share - 0.5, share.min(1.0 - share));
    match tail < 0.02425 {
        true => ratio(TAIL, (-2.0 * tail.ln()).sqrt()).copysign(centred),
        false => centred * ratio(CENTRE, centred * centred),
    }
}
