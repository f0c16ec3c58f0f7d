//! The vector potential, as a phase on each link between nodes (Peierls' substitution). The phase is A's integral
//! along the link, so a change of gauge changes no density, whatever the cells.

use std::f64::consts::TAU;
use std::sync::OnceLock;

use glam::{DVec3, UVec3};
use num_complex::{Complex32, Complex64};
use rayon::prelude::*;

use super::schema::VECTOR_POTENTIAL;
use crate::error::Result;
use crate::formula::real;
use crate::ops::Lattice;
use crate::physics::profile::Profile;
use crate::scene::{Grid, Table};

/// The Gauss–Legendre rules of two and four points, less their mirror images. Neither has a point at a line's ends
/// or middle, where a thin solenoid is likely to stand.
const COARSE_RULE: [(f64, f64); 1] = [(0.577_350_269_189_625_8, 0.5)];
const FINE_RULE: [(f64, f64); 2] =
    [(0.339_981_043_584_856_3, 0.326_072_577_431_273_1), (0.861_136_311_594_052_6, 0.173_927_422_568_726_9)];
/// A line is halved until the rules agree to so many radians. The finer one is then far better than that.
const AGREEMENT: f64 = 1e-5;
const MOST_HALVINGS: u32 = 16;

pub struct Gauge {
    /// None if the scene gives no vector potential.
    parts: Vec<Profile>,
    grid: Grid,
    angles: OnceLock<Result<Vec<DVec3>>>,
}

impl Gauge {
    pub fn read(table: &Table, grid: &Grid) -> Self {
        Self { parts: Profile::list(table, &VECTOR_POTENTIAL), grid: grid.clone(), angles: OnceLock::new() }
    }

    pub fn is_given(&self) -> bool {
        !self.parts.is_empty()
    }

    /// ∫A·dl along a straight line. It is NaN if A is not real there.
    pub fn integral(&self, from: DVec3, to: DVec3) -> f64 {
        if self.is_given() { self.adaptive(from, to, MOST_HALVINGS) } else { 0.0 }
    }

    /// The phase that ψ takes on from one place to another by the shortest way, which may cross periodic edges.
    pub fn transport(&self, from: DVec3, to: DVec3) -> f64 {
        let periodic = (0..self.grid.axes).filter(|&axis| self.grid.is_periodic(axis));
        let mut image = from + self.grid.nearest_image(to - from, periodic.clone());
        let mut phase = self.integral(from, image);
        for axis in periodic {
            let periods = ((image[axis] - to[axis]) / self.grid.size[axis]).round();
            if periods != 0.0 {
                let [mut lower, mut seam] = [image; 2];
                lower[axis] = image[axis].min(to[axis]);
                seam[axis] = self.grid.corner()[axis];
                phase -= periods * (self.twist(axis, image) + self.gain(axis, seam, lower));
            }
            image[axis] = to[axis];
        }
        if phase.is_finite() { phase } else { 0.0 }
    }

    fn adaptive(&self, from: DVec3, to: DVec3, halvings: u32) -> f64 {
        let middle = from.midpoint(to);
        let along = |place: f64| {
            let point = middle.lerp(to, place);
            let parts = self.parts.iter().zip((to - from).to_array()).filter(|(_, span)| *span != 0.0);
            parts.map(|(part, span)| span * real(part.formula.at(point, 0.0)).unwrap_or(f64::NAN)).sum::<f64>()
        };
        let by = |rule: &[(f64, f64)]| rule.iter().map(|&(x, weight)| weight * (along(-x) + along(x))).sum::<f64>();
        let fine = by(&FINE_RULE);
        if halvings > 0 && (fine - by(&COARSE_RULE)).abs() > AGREEMENT {
            return self.adaptive(from, middle, halvings - 1) + self.adaptive(middle, to, halvings - 1);
        }
        fine
    }

    /// B = ∇ × A, as its mean over a cell round the point.
    pub fn field(&self, point: DVec3) -> DVec3 {
        let sides = self.grid.spacing();
        let across = |normal: usize| {
            let [first, second] = [1, 2].map(|turn| (normal + turn) % 3);
            if first.max(second) >= self.grid.axes {
                return 0.0;
            }
            let [u, v] = [first, second].map(|axis| 0.5 * sides[axis] * DVec3::AXES[axis]);
            let corners = [u + v, v - u, -u - v, u - v, u + v].map(|corner| point + corner);
            corners.array_windows().map(|[from, to]| self.integral(*from, *to)).sum::<f64>()
                / sides[first]
                / sides[second]
        };
        DVec3::from_array([0, 1, 2].map(across))
    }

    /// How much A gains over one period of an axis, integrated across that axis from its middle. ψ gains this phase
    /// too, which makes the edge magnetically periodic.
    fn twist(&self, axis: usize, point: DVec3) -> f64 {
        let start = self.grid.corner() * DVec3::AXES[axis];
        self.gain(axis, start, start + point * (1.0 - DVec3::AXES[axis]))
    }

    /// How much ∫A·dl along a line gains when the line is moved by one period of an axis.
    fn gain(&self, axis: usize, from: DVec3, to: DVec3) -> f64 {
        let period = self.grid.size * DVec3::AXES[axis];
        self.integral(from + period, to + period) - self.integral(from, to)
    }

    /// The part of a flux quantum by which the flux through two periodic axes misses a whole number of them.
    pub fn stray_flux(&self) -> f64 {
        let is_periodic = |axis: &usize| *axis < self.grid.axes && self.grid.is_periodic(*axis);
        let planes = [[0, 1], [0, 2], [1, 2]].into_iter().filter(|axes| axes.iter().all(is_periodic));
        let stray = |[first, second]: [usize; 2]| {
            let [u, v] = [first, second].map(|axis| self.grid.corner() * DVec3::AXES[axis]);
            let circulation =
                [(first, -v), (second, u)].map(|(axis, end)| self.twist(axis, end) - self.twist(axis, -end));
            let quanta = (circulation[0] + circulation[1]) / TAU;
            (quanta - quanta.round()).abs()
        };
        planes.map(stray).fold(0.0, f64::max)
    }

    fn angles_at(&self, lattice: &Lattice, node: UVec3) -> DVec3 {
        let point = lattice.position(node);
        self.grid.per_axis(|axis| {
            let ahead = || self.integral(point, point + lattice.spacing * DVec3::AXES[axis]);
            match (node[axis] + 1 == lattice.counts[axis], lattice.periodic[axis]) {
                (false, _) => ahead(),
                (true, true) => ahead() - self.twist(axis, point),
                (true, false) => 0.0,
            }
        })
    }

    fn angles(&self) -> Result<&[DVec3]> {
        let find = || {
            let lattice = Lattice::on(&self.grid, [false; 3]);
            let nodes = (0..lattice.len() as usize).into_par_iter();
            let angles: Vec<DVec3> = nodes.map(|index| self.angles_at(&lattice, lattice.node(index))).collect();
            let Some(index) = angles.iter().position(|own| !own.is_finite()) else { return Ok(angles) };
            let place = lattice.position(lattice.node(index));
            Err(self.parts[0].error_at("is not a finite real number", lattice.axes, place, 0.0))
        };
        self.angles.get_or_init(find).as_deref().map_err(Clone::clone)
    }

    /// The links of `gauge.wgsl`, each turned by a further phase that is `added` for its node.
    pub fn links(&self, added: impl Fn(UVec3) -> DVec3 + Sync) -> Result<Vec<Complex32>> {
        let lattice = &Lattice::on(&self.grid, [false; 3]);
        let of_node = |(index, angles): (usize, &DVec3)| {
            let turns = added(lattice.node(index)) - *angles;
            let less_one = move |axis: usize| Complex64::cis(turns[axis]) - 1.0;
            (0..lattice.axes).map(less_one).map(|link| Complex32::new(link.re as f32, link.im as f32))
        };
        Ok(self.angles()?.par_iter().enumerate().flat_map_iter(of_node).collect())
    }
}
