//! The scheme on the CPU, written plainly from the equations. It is the tests' oracle, and the version to read first.
//! It covers a periodic box. A line is a plane of one row, on which y never changes.

use num_traits::Float;

type Vector<T> = [T; 3];
/// In cells from the box's low corner.
type Place<T> = [T; 2];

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
    pub width: usize,
}

/// A component of E or J sits half a cell along its own axis, and one of B half a cell along the others.
pub struct Twin<T> {
    pub axes: usize,
    pub spacing: [T; 2],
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
                [0, 1].map(|n| if is_shifted(n) { start[n] - half } else { start[n] })
            };
            let e = [0, 1, 2].map(|n| self.e[n].gather(shifted(&|axis| axis == n)));
            let b = [0, 1, 2].map(|n| self.b[n].gather(shifted(&|axis| axis != n)) + self.background_b[n]);
            particle.u = boris(particle.u, e, b, half * self.dt * particle.charge_over_mass);
            let v = scaled(particle.u, gamma(particle.u).recip());
            let end =
                [0, 1].map(|n| if n < self.axes { start[n] + v[n] * self.dt / self.spacing[n] } else { start[n] });
            particle.place = end;

            // Zigzag: two straight segments, each inside one cell, carry charge across that cell's edges.
            let crossed = |n: usize| (start[n].floor() != end[n].floor()).then(|| start[n].max(end[n]).floor());
            let relay = [0, 1].map(|n| crossed(n).unwrap_or(midpoint(start, end)[n]));
            for (from, to, inside) in [(start, relay, start), (relay, end, end)] {
                for n in 0..self.axes {
                    let mut edge = midpoint(from, to);
                    edge[n] = inside[n].floor();
                    current[n].scatter(edge, particle.weight * (to[n] - from[n]) * self.spacing[n] / self.dt);
                }
            }
            for n in self.axes..3 {
                current[n].scatter(midpoint(start, end), particle.weight * v[n]);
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
            let Samples { values, width } = &field[n];
            let mut neighbour = [node % width, node / width].map(|index| index as i64);
            neighbour[axis] += side;
            (values[field[n].index(neighbour)] - values[node]) / (T::from(side).unwrap() * self.spacing[axis])
        };
        [slope(2, 1), -slope(2, 0), slope(1, 0) - slope(0, 1)]
    }
}

impl<T: Float> Samples<T> {
    /// Particles run on past the box's ends, and the grid repeats under them.
    fn index(&self, [x, y]: [i64; 2]) -> usize {
        let width = self.width as i64;
        let height = (self.values.len() / self.width) as i64;
        (y.rem_euclid(height) * width + x.rem_euclid(width)) as usize
    }

    /// The four values around a place, and their bilinear weights.
    fn shares(&self, place: Place<T>) -> [(usize, T); 4] {
        let node = place.map(|x| x.floor().to_i64().unwrap());
        let past = place.map(|x| x - x.floor());
        let share = |axis: usize, side: i64| if side == 1 { past[axis] } else { T::one() - past[axis] };
        [[0, 0], [1, 0], [0, 1], [1, 1]]
            .map(|[x, y]| (self.index([node[0] + x, node[1] + y]), share(0, x) * share(1, y)))
    }

    fn gather(&self, place: Place<T>) -> T {
        self.shares(place).into_iter().fold(T::zero(), |sum, (index, share)| sum + share * self.values[index])
    }

    fn scatter(&mut self, place: Place<T>, amount: T) {
        for (index, share) in self.shares(place) {
            self.values[index] = self.values[index] + share * amount;
        }
    }
}

fn midpoint<T: Float>(a: Place<T>, b: Place<T>) -> Place<T> {
    [0, 1].map(|n| half::<T>() * (a[n] + b[n]))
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
