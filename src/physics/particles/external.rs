//! The applied fields that a scene gives as formulas. Each particle works them out where it is.

use glam::{DVec3, Vec4};

use crate::error::Result;
use crate::formula::{Formula, Wgsl};
use crate::gpu::{Buffer, Gpu, Shader};
use crate::ops::Lattice;
use crate::physics::profile::Profile;
use crate::physics::sampling::{even_point, even_points_in};
use crate::scene::{Cuboid, Grid};

/// The places and times at which the formulas are looked at before a run.
const SAMPLES: usize = 128;
/// A step may change them by this share of their swing, which for a sine is as many radians.
const TURN: f64 = 0.1;

pub struct External {
    /// The components of E, then of B.
    pub parts: [Option<Profile>; 6],
    wgsl: Wgsl,
}

impl External {
    pub fn new(parts: [Option<Profile>; 6]) -> Self {
        let zero = Formula::from(0.0);
        let wgsl = Wgsl::of_each(&parts.each_ref().map(|part| part.as_ref().map_or(&zero, |own| &own.formula)));
        Self { parts, wgsl }
    }

    pub fn declare(&self, shader: Shader) -> Shader {
        shader
            .flag("EXTERNAL", true)
            .code(&self.wgsl.code)
            .constant("EXTERNAL_CONSTANTS", self.wgsl.constants(0.0).len() + 1)
    }

    /// What `particles/external.wgsl` needs at this time, in a box that has `travelled` so far.
    pub fn constants(&self, gpu: &Gpu, time: f64, travelled: f64) -> Buffer {
        let constants = [Vec4::X * travelled as f32].into_iter().chain(self.wgsl.constants(time));
        gpu.upload("applied fields", &constants.collect::<Vec<_>>())
    }

    pub fn is_electric(&self) -> bool {
        self.parts[..3].iter().any(Option::is_some)
    }

    pub fn varies_in_time(&self) -> bool {
        self.parts.iter().flatten().any(|part| part.varies_along(3))
    }

    fn events(region: Cuboid, end: f64) -> impl Iterator<Item = (DVec3, f64)> {
        let times = (0..).map(move |number| end * (even_point(number, 3).x - 0.5).rem_euclid(1.0).powi(2));
        even_points_in(region, SAMPLES).zip(times)
    }

    /// About the largest |E| and |B| in a region, up to the time `end`. It refuses values that are not finite and real.
    pub fn peaks(&self, grid: &Grid, region: Cuboid, end: f64) -> Result<[f64; 2]> {
        let lattice = Lattice::on(grid, [false; 3]);
        let mut peaks = [0.0; 2];
        // The first point is the region's middle, where a source of the field may well sit.
        for (point, time) in Self::events(region, end).skip(1) {
            for (peak, parts) in peaks.iter_mut().zip(self.parts.chunks(3)) {
                let values = parts.iter().flatten().map(|part| part.real_value(&lattice, point, time));
                *peak = values.collect::<Result<Vec<_>>>()?.into_iter().fold(0.0, f64::hypot).max(*peak);
            }
        }
        Ok(peaks)
    }

    /// The longest step that follows their change in time. A lone jump sets no limit.
    pub fn longest_step(&self, grid: &Grid, end: f64) -> f64 {
        let change = |part: &Profile, interval: f64| -> f64 {
            let at = |point, time| part.formula.at(point, time).re;
            let events = Self::events(grid.cuboid(), end).skip(1);
            events
                .map(|(point, time)| (at(point, time + interval) - at(point, time)).abs())
                .filter(|own| own.is_finite())
                .sum()
        };
        let longest = |part: &Profile| {
            let intervals: Vec<f64> = (0..32).map(|halvings| end * 0.47 * 0.5_f64.powi(31 - halvings)).collect();
            let changes: Vec<f64> = intervals.iter().map(|interval| change(part, *interval)).collect();
            // Half a period changes a sine by twice as much as a radian does.
            let allowed = 0.5 * TURN * changes.iter().copied().fold(0.0, f64::max);
            let first = intervals.iter().zip(&changes).find(|(_, change)| **change > allowed);
            first.map_or(f64::INFINITY, |(interval, change)| interval * (allowed / change).max(0.5))
        };
        self.parts.iter().flatten().filter(|part| part.varies_along(3)).map(longest).fold(f64::INFINITY, f64::min)
    }
}
