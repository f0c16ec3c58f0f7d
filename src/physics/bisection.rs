//! The bisection method.

/// Halves a bracket so many times, round the point up to which a condition `holds`.
pub fn bisect(bracket: [f64; 2], halvings: u32, holds: impl Fn(f64) -> bool) -> [f64; 2] {
    (0..halvings).fold(bracket, |[low, high], _| {
        let middle = 0.5 * (low + high);
        if holds(middle) { [middle, high] } else { [low, middle] }
    })
}
