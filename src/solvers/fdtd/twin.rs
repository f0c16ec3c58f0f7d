//! The FDTD scheme on the CPU, written from the equations. The tests hold the GPU to it.
//!
//! ```text
//! μ ∂H/∂t = −∇×E        ε ∂E/∂t = ∇×H − σE − J − (source)        ∂J/∂t = ωp² E − νJ
//! ```
//!
//! In `Optical` matter it steps D instead, and finds E from D = εE + P + kerr E³ + chi2 E², with P″ + γP′ + ω₀²P = sω₀²E.
//!
//! It is always 3D: a 2D run has one periodic cell along z. Index `[i, j, k]` of Ex lies at `(i + ½, j, k)`,
//! and that of Hx at `(i, j + ½, k + ½)`; the others follow by turning the axes.

use num_traits::Float;

pub type Point = [f64; 3];

#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Conducting,
    Absorbing,
    Periodic,
}

pub struct Medium {
    pub epsilon: f64,
    pub mu: f64,
    pub sigma: f64,
    pub plasma_frequency: f64,
    pub collision_rate: f64,
}

/// Lossless matter that fills the box. It may be a crystal, or else nonlinear with E along one axis.
#[derive(Clone, Default)]
pub struct Optical {
    pub inverse_epsilon: [[f64; 3]; 3],
    /// Each one's ω₀, s and γ.
    pub poles: Vec<[f64; 3]>,
    pub kerr: f64,
    pub chi2: f64,
}

pub struct Twin<T> {
    pub cells: [usize; 3],
    pub spacing: [f64; 3],
    pub edges: [Edge; 3],
    pub dt: f64,
    pub medium: Box<dyn Fn(Point) -> Medium>,
    /// E at whole steps and H half a step earlier, for each of x, y and z.
    pub e: [Vec<T>; 3],
    pub h: [Vec<T>; 3],
    plasma_current: [Vec<T>; 3],
    pub optical: Option<Optical>,
    displacement: [Vec<T>; 3],
    /// Each pole's P now, and a step ago.
    polarization: Vec<[[Vec<T>; 3]; 2]>,
    /// The absorbing layer's memory of the derivative of each of the six components along each axis.
    memory: [[Vec<T>; 3]; 6],
}

const LAYER: f64 = 10.0;

fn cast<T: Float>(value: f64) -> T {
    T::from(value).unwrap()
}

impl<T: Float> Twin<T> {
    pub fn new(
        cells: [usize; 3],
        spacing: [f64; 3],
        edges: [Edge; 3],
        dt: f64,
        medium: Box<dyn Fn(Point) -> Medium>,
    ) -> Self {
        let zeros = || [(); 3].map(|()| vec![T::zero(); cells.iter().product()]);
        Self {
            cells,
            spacing,
            edges,
            dt,
            medium,
            e: zeros(),
            h: zeros(),
            plasma_current: zeros(),
            optical: None,
            displacement: zeros(),
            polarization: Vec::new(),
            memory: [(); 6].map(|()| zeros()),
        }
    }

    pub fn node(&self, index: usize) -> [usize; 3] {
        [index % self.cells[0], index / self.cells[0] % self.cells[1], index / self.cells[0] / self.cells[1]]
    }

    /// In cells from the low corner.
    fn place(&self, magnetic: bool, component: usize, index: usize) -> Point {
        [0, 1, 2].map(|axis| self.node(index)[axis] as f64 + if (axis == component) != magnetic { 0.5 } else { 0.0 })
    }

    pub fn position(&self, magnetic: bool, component: usize, index: usize) -> Point {
        [0, 1, 2].map(|axis| {
            (self.place(magnetic, component, index)[axis] - 0.5 * self.cells[axis] as f64) * self.spacing[axis]
        })
    }

    /// The arrays wrap round on every axis. Holding E at zero on the plane of index 0 makes that plane both walls.
    pub fn is_on_wall(&self, magnetic: bool, component: usize, index: usize) -> bool {
        (0..3).any(|axis| self.edges[axis] != Edge::Periodic && self.place(magnetic, component, index)[axis] == 0.0)
    }

    /// The curl of E where a component of H sits, or of H where one of E does.
    fn curl(&mut self, for_magnetic: bool, component: usize, index: usize) -> T {
        let mut derivative = |of: usize, along: usize| {
            let cells = self.cells[along];
            let difference = match for_magnetic {
                true => self.e[of][self.shifted(index, along, 1)] - self.e[of][index],
                false => self.h[of][index] - self.h[of][self.shifted(index, along, cells - 1)],
            };
            let slope = difference / cast(self.spacing[along]);
            let place = self.place(for_magnetic, component, index)[along];
            let depth = 1.0 - place.min(cells as f64 - place) / LAYER;
            if self.edges[along] != Edge::Absorbing || depth <= 0.0 {
                return slope;
            }
            // A starting field may hold the lowest frequencies, so the layer has no frequency shift.
            let decay = (-3.2 * depth.powi(3) * self.dt / self.spacing[along]).exp();
            let memory = &mut self.memory[of + 3 * usize::from(for_magnetic)][along][index];
            *memory = cast::<T>(decay) * *memory + cast::<T>(decay - 1.0) * slope;
            slope + *memory
        };
        let next = (component + 1) % 3;
        let last = (component + 2) % 3;
        derivative(last, next) - derivative(next, last)
    }

    /// `source` gives the driving current density of a component at an index, half a step from now.
    pub fn step(&mut self, source: impl Fn(usize, usize) -> f64) {
        let dt = self.dt;
        let count = self.e[0].len();
        let everywhere = || (0..3).flat_map(move |component| (0..count).map(move |index| (component, index)));
        for (component, index) in everywhere() {
            let mu = (self.medium)(self.position(true, component, index)).mu;
            self.h[component][index] =
                self.h[component][index] - cast::<T>(dt / mu) * self.curl(true, component, index);
        }
        if let Some(optical) = self.optical.clone() {
            return self.step_optical(&optical, source);
        }
        for (component, index) in everywhere() {
            if self.is_on_wall(false, component, index) {
                continue;
            }
            let Medium { epsilon, sigma, plasma_frequency, collision_rate, .. } =
                (self.medium)(self.position(false, component, index));
            // Each decay is exact over a step: y becomes y exp(−rate dt) + drive (1 − exp(−rate dt)) / rate.
            let decayed = |value: T, rate: f64, drive: T| {
                let gain = if rate > 0.0 { -(-rate * dt).exp_m1() / rate } else { dt };
                cast::<T>((-rate * dt).exp()) * value + cast::<T>(gain) * drive
            };
            let e = self.e[component][index];
            let current = &mut self.plasma_current[component][index];
            *current = decayed(*current, collision_rate, cast::<T>(plasma_frequency.powi(2)) * e);
            let currents = *current + cast(source(component, index));
            let rate = self.curl(false, component, index) - currents;
            self.e[component][index] = decayed(e, sigma / epsilon, rate / cast(epsilon));
        }
    }

    fn shifted(&self, index: usize, along: usize, by: usize) -> usize {
        let stride = self.cells[..along].iter().product::<usize>();
        let own = self.node(index)[along];
        index - own * stride + (own + by) % self.cells[along] * stride
    }

    fn step_optical(&mut self, optical: &Optical, source: impl Fn(usize, usize) -> f64) {
        let dt = self.dt;
        let count = self.e[0].len();
        let zeros = || [(); 3].map(|()| vec![T::zero(); count]);
        self.polarization.resize_with(optical.poles.len(), || [zeros(), zeros()]);
        let all = (0..3).flat_map(|component| (0..count).map(move |index| (component, index)));
        let free: Vec<_> = all.filter(|&(component, index)| !self.is_on_wall(false, component, index)).collect();
        // D less the poles' P.
        let mut rest = zeros();
        for &(component, index) in &free {
            let rate = self.curl(false, component, index) - cast(source(component, index));
            self.displacement[component][index] = self.displacement[component][index] + cast::<T>(dt) * rate;
            rest[component][index] = self.displacement[component][index];
            for (&[omega, strength, gamma], [now, before]) in optical.poles.iter().zip(&mut self.polarization) {
                let decay = (-gamma * dt).exp();
                let gain = if gamma > 0.0 { (1.0 - decay) / gamma } else { dt };
                let p = now[component][index];
                let force = cast::<T>(omega * omega) * (cast::<T>(strength) * self.e[component][index] - p);
                now[component][index] =
                    p + cast::<T>(decay) * (p - before[component][index]) + cast::<T>(gain * dt) * force;
                before[component][index] = p;
                rest[component][index] = rest[component][index] - now[component][index];
            }
        }
        for &(component, index) in &free {
            let row = optical.inverse_epsilon[component].map(cast::<T>);
            // Another component is the mean of its four values round this one.
            let mean = |other: usize| {
                let ends = [0, 1].map(|by| self.shifted(index, component, by));
                let around = ends.into_iter().flat_map(|end| [end, self.shifted(end, other, self.cells[other] - 1)]);
                around.fold(T::zero(), |sum, at| sum + rest[other][at]) / cast(4.0)
            };
            let term = |other: usize| row[other] * if other == component { rest[other][index] } else { mean(other) };
            let linear = term(0) + term(1) + term(2);
            let nonlinear = |e: T| row[component] * e * e * (cast::<T>(optical.kerr) * e + cast(optical.chi2));
            self.e[component][index] = (0..40).fold(linear, |e, _| linear - nonlinear(e));
        }
    }
}
