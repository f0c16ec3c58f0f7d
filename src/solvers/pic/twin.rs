//! The scheme on the CPU, written plainly from the equations. It is the tests' oracle, and the version to read first.
//! It covers a periodic box. An axis that the grid lacks has one row, along which nothing moves.

use num_traits::Float;

type Vector<T> = [T; 3];
/// In cells from the box's low corner.
type Place<T> = [T; 3];

pub struct Particle<T> {
    pub place: Place<T>,
    /// γv, half a step behind.
    pub u: Vector<T>,
    pub charge_over_mass: T,
    /// The charge density that it gives one cell.
    pub weight: T,
}

/// One component on the grid, with x running fastest.
pub struct Samples<T> {
    pub values: Vec<T>,
    pub counts: [usize; 3],
}

/// A component of E or J sits half a cell along its own axis, and one of B half a cell along the others.
pub struct Twin<T> {
    pub axes: usize,
    pub is_quadratic: bool,
    pub spacing: [T; 3],
    pub dt: T,
    pub e: [Samples<T>; 3],
    pub b: [Samples<T>; 3],
    pub background_b: Vector<T>,
    pub particles: Vec<Particle<T>>,
}

impl<T: Float> Twin<T> {
    pub fn step(&mut self) {
        let half = half::<T>();
        let mut current = [(); 3].map(|()| Samples { values: vec![T::zero(); self.e[0].values.len()], ..self.e[0] });
        for particle in &mut self.particles {
            let start = particle.place;
            let shifted = |is_shifted: &dyn Fn(usize) -> bool| {
                [0, 1, 2].map(|n| if is_shifted(n) { start[n] - half } else { start[n] })
            };
            let e = [0, 1, 2].map(|n| self.e[n].gather(shifted(&|axis| axis == n), self.is_quadratic));
            let b = [0, 1, 2]
                .map(|n| self.b[n].gather(shifted(&|axis| axis != n), self.is_quadratic) + self.background_b[n]);
            particle.u = boris(particle.u, e, b, half * self.dt * particle.charge_over_mass);
            let v = scaled(particle.u, gamma(particle.u).recip());
            let end =
                [0, 1, 2].map(|n| if n < self.axes { start[n] + v[n] * self.dt / self.spacing[n] } else { start[n] });
            particle.place = end;

            let flows =
                [0, 1, 2].map(|n| particle.weight * if n < self.axes { self.spacing[n] / self.dt } else { v[n] });
            if self.is_quadratic {
                esirkepov(&mut current, self.axes, [start, end], flows, true);
                continue;
            }
            // Zigzag: two straight segments, each inside one cell, carry charge across that cell's edges.
            let crossed = |n: usize| (start[n].floor() != end[n].floor()).then(|| start[n].max(end[n]).floor());
            let relay = [0, 1, 2].map(|n| crossed(n).unwrap_or(midpoint(start, end)[n]));
            for segment in [[start, relay], [relay, end]] {
                esirkepov(&mut current[..self.axes], self.axes, segment, flows, false);
            }
            for n in self.axes..3 {
                current[n].scatter(midpoint(start, end), flows[n]);
            }
        }
        self.half_step_b();
        for node in 0..current[0].values.len() {
            let curl = self.curl(&self.b, node, -1);
            for n in 0..3 {
                self.e[n].values[node] = self.e[n].values[node] + self.dt * (curl[n] - current[n].values[node]);
            }
        }
        self.half_step_b();
    }

    fn half_step_b(&mut self) {
        for node in 0..self.b[0].values.len() {
            let curl = self.curl(&self.e, node, 1);
            for (b, curl) in self.b.iter_mut().zip(curl) {
                b.values[node] = b.values[node] - half::<T>() * self.dt * curl;
            }
        }
    }

    /// By differences with the next node if `side` is 1, or with the previous if it is −1.
    fn curl(&self, field: &[Samples<T>; 3], node: usize, side: i64) -> Vector<T> {
        let slope = |n: usize, axis: usize| {
            let Samples { values, counts: [width, height, _] } = &field[n];
            let mut neighbour = [node % width, node / width % height, node / width / height].map(|index| index as i64);
            neighbour[axis] += side;
            (values[field[n].index(neighbour)] - values[node]) / (T::from(side).unwrap() * self.spacing[axis])
        };
        [(1, 2), (2, 0), (0, 1)].map(|(m, n)| slope(n, m) - slope(m, n))
    }
}

impl<T: Float> Samples<T> {
    /// Particles run on past the box's ends, and the grid repeats under them.
    fn index(&self, node: [i64; 3]) -> usize {
        let [x, y, z] = [0, 1, 2].map(|n| node[n].rem_euclid(self.counts[n] as i64) as usize);
        (z * self.counts[1] + y) * self.counts[0] + x
    }

    fn gather(&self, place: Place<T>, is_quadratic: bool) -> T {
        let term = |node| weight(place, node, is_quadratic) * self.values[self.index(node)];
        nodes_near([place; 2], is_quadratic).map(term).fold(T::zero(), T::add)
    }

    fn scatter(&mut self, place: Place<T>, amount: T) {
        nodes_near([place; 2], false).for_each(|node| self.add(node, weight(place, node, false) * amount));
    }

    fn add(&mut self, node: [i64; 3], amount: T) {
        let index = self.index(node);
        self.values[index] = self.values[index] + amount;
    }
}

/// The share of a particle that falls to a node, along one axis: a linear or quadratic B-spline.
fn shape<T: Float>(place: T, node: i64, is_quadratic: bool) -> T {
    let distance = (place.to_f64().unwrap() - node as f64).abs();
    T::from(match distance {
        _ if !is_quadratic => (1.0 - distance).max(0.0),
        ..0.5 => 0.75 - distance * distance,
        _ => 0.5 * (1.5 - distance).max(0.0).powi(2),
    })
    .unwrap()
}

fn weight<T: Float>(place: Place<T>, node: [i64; 3], is_quadratic: bool) -> T {
    (0..3).map(|n| shape(place[n], node[n], is_quadratic)).fold(T::one(), T::mul)
}

/// All that a particle touches on a straight path.
fn nodes_near<T: Float>([from, to]: [Place<T>; 2], is_quadratic: bool) -> impl Iterator<Item = [i64; 3]> {
    let reach = i64::from(is_quadratic);
    let along = |n: usize| {
        from[n].min(to[n]).floor().to_i64().unwrap() - reach..=from[n].max(to[n]).ceil().to_i64().unwrap() + reach
    };
    itertools::iproduct!(along(0), along(1), along(2)).map(<[i64; 3]>::from)
}

/// Esirkepov's current for a straight path: along each of the grid's axes, the charge that passes each node's far face.
fn esirkepov<T: Float>(
    current: &mut [Samples<T>],
    axes: usize,
    [from, to]: [Place<T>; 2],
    flows: Vector<T>,
    is_quadratic: bool,
) {
    let twelve = T::from(12).unwrap();
    for node in nodes_near([from, to], is_quadratic) {
        let gain = |n: usize, node: i64| shape(to[n], node, is_quadratic) - shape(from[n], node, is_quadratic);
        let mean = |n: usize| shape(from[n], node[n], is_quadratic) + half::<T>() * gain(n, node[n]);
        for (n, component) in current.iter_mut().enumerate() {
            let [b, c] = [1, 2].map(|turn| (n + turn) % 3);
            let across = mean(b) * mean(c) + gain(b, node[b]) * gain(c, node[c]) / twelve;
            let passed =
                if n < axes { (1..6).map(|on| gain(n, node[n] + on)).fold(T::zero(), T::add) } else { mean(n) };
            component.add(node, flows[n] * passed * across);
        }
    }
}

fn midpoint<T: Float>(a: Place<T>, b: Place<T>) -> Place<T> {
    [0, 1, 2].map(|n| half::<T>() * (a[n] + b[n]))
}

/// Half an electric kick, a turn about B, and the other half. `kick` is q dt / 2m.
fn boris<T: Float>(u: Vector<T>, e: Vector<T>, b: Vector<T>, kick: T) -> Vector<T> {
    let before = sum(u, scaled(e, kick));
    let t = scaled(b, kick / gamma(before));
    let s = scaled(t, (T::one() + T::one()) / (T::one() + squared(t)));
    let after = sum(before, cross(sum(before, cross(before, t)), s));
    sum(after, scaled(e, kick))
}

fn half<T: Float>() -> T {
    (T::one() + T::one()).recip()
}

fn gamma<T: Float>(u: Vector<T>) -> T {
    (T::one() + squared(u)).sqrt()
}

fn squared<T: Float>(a: Vector<T>) -> T {
    a[0] * a[0] + a[1] * a[1] + a[2] * a[2]
}

fn sum<T: Float>(a: Vector<T>, b: Vector<T>) -> Vector<T> {
    [0, 1, 2].map(|n| a[n] + b[n])
}

fn scaled<T: Float>(a: Vector<T>, factor: T) -> Vector<T> {
    a.map(|part| part * factor)
}

fn cross<T: Float>(a: Vector<T>, b: Vector<T>) -> Vector<T> {
    [(1, 2), (2, 0), (0, 1)].map(|(m, n)| a[m] * b[n] - a[n] * b[m])
}
