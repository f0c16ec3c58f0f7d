//! Love's kernel: the Green's function of an elastic half-space, which is the displacement of its surface under a square
//! of uniform pressure.

use glam::UVec3;
use num_complex::Complex64;
use rayon::prelude::*;
use rustfft::FftPlanner;

/// At a lattice offset. In f32 its four terms would cancel to nothing far away.
pub fn kernel(x: f64, y: f64) -> f64 {
    let corner = |x: f64, y: f64| x * (y / x.abs()).asinh() + y * (x / y.abs()).asinh();
    corner(x + 0.5, y + 0.5) - corner(x - 0.5, y + 0.5) - corner(x + 0.5, y - 0.5) + corner(x - 0.5, y - 0.5)
}

/// Its transform on a periodic grid of this size, with nearest-image distances. Being real and even,
/// it is kept only up to half of each axis, as `[kx][ky]`.
pub fn spectrum(size: UVec3) -> Vec<f32> {
    let [nx, ny] = [size.x, size.y].map(|count| count as usize);
    let transform = |length: usize| {
        let plan = FftPlanner::new().plan_fft_forward(length);
        move |half: Vec<f64>| {
            let mut line: Vec<Complex64> = (0..length).map(|n| half[n.min(length - n)].into()).collect();
            plan.process(&mut line);
            line[..=length / 2].iter().map(|value| value.re).collect::<Vec<f64>>()
        }
    };
    let [along_x, along_y] = [nx, ny].map(transform);
    let rows: Vec<_> = (0..=ny / 2)
        .into_par_iter()
        .map(|y| along_x((0..=nx / 2).map(|x| kernel(x as f64, y as f64)).collect()))
        .collect();
    let columns = (0..=nx / 2).into_par_iter().flat_map_iter(|kx| along_y(rows.iter().map(|row| row[kx]).collect()));
    columns.map(|value| value as f32).collect()
}
