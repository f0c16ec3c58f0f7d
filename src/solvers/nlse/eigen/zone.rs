//! The path through the Brillouin zone along which bands are drawn. The cell is the whole box.

use std::f64::consts::PI;

use glam::DVec3;

use crate::scene::Grid;

/// Between two corners, with one, two and three periodic axes.
const INTERVALS: [usize; 3] = [12, 8, 5];

pub struct Path {
    /// Each with its name, its place along the path, and its wave vector.
    pub corners: Vec<(&'static str, f64, DVec3)>,
    intervals: usize,
}

impl Path {
    pub fn new(grid: &Grid) -> Self {
        let periodic = (0..grid.axes).filter(|&axis| grid.is_periodic(axis));
        let edges: Vec<DVec3> = periodic.map(|axis| PI / grid.size[axis] * DVec3::AXES[axis]).collect();
        let sum = |count: usize| edges[..count].iter().sum::<DVec3>();
        let mut stops = match edges.len() {
            1 => vec![("", -edges[0]), ("", DVec3::ZERO), ("", edges[0])],
            _ => vec![("Γ", DVec3::ZERO), ("X", sum(1)), ("M", sum(2)), ("Γ", DVec3::ZERO)],
        };
        stops.extend((edges.len() == 3).then(|| ("R", sum(3))));
        let start = (-stops[0].1.length(), stops[0].1);
        let corners = stops.into_iter().scan(start, |(place, last), (name, corner)| {
            *place += corner.distance(std::mem::replace(last, corner));
            Some((name, *place, corner))
        });
        Self { corners: corners.collect(), intervals: INTERVALS[edges.len() - 1] }
    }

    pub fn ends(&self) -> [f64; 2] {
        [self.corners[0].1, self.corners[self.corners.len() - 1].1]
    }

    /// Places along it, each with its wave vector.
    pub fn points(&self) -> Vec<(f64, DVec3)> {
        let inner = self.corners.array_windows().flat_map(|&[(_, start, from), (_, end, to)]| {
            let shares = (1..=self.intervals).map(|step| step as f64 / self.intervals as f64);
            shares.map(move |share| (start + share * (end - start), from.lerp(to, share)))
        });
        [(self.corners[0].1, self.corners[0].2)].into_iter().chain(inner).collect()
    }

    /// Where a wave vector lies on it, once brought into the zone, if it does.
    pub fn place_of(&self, grid: &Grid, bloch: DVec3) -> Option<f64> {
        let period = 2.0 * PI / grid.size;
        let reduced = bloch - period * (bloch / period * (1.0 - 1e-9)).round();
        self.corners.array_windows().find_map(|&[(_, start, from), (_, end, to)]| {
            let detour = reduced.distance(from) + reduced.distance(to) - (end - start);
            (detour < 1e-6 * (end - start)).then(|| start + reduced.distance(from))
        })
    }
}
