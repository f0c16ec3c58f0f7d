//! The scheme on the CPU, written plainly from the equations. It is the tests' oracle, and the version to read first.

use num_traits::Float;

type Vector<T> = [T; 3];

pub struct Particle<T> {
    /// In cells from the box's left end.
    pub x: T,
    /// γv, half a step behind.
    pub u: Vector<T>,
    pub charge_over_mass: T,
    /// The charge density that it gives one cell.
    pub weight: T,
}

/// Entry n of Ey and Ez sits at n; that of Ex, By and Bz at n + ½.
pub struct Twin<T> {
    pub dx: T,
    pub dt: T,
    pub e: [Vec<T>; 3],
    pub b: [Vec<T>; 3],
    pub background_b: Vector<T>,
    pub particles: Vec<Particle<T>>,
}

impl<T: Float> Twin<T> {
    pub fn step(&mut self) {
        let (cells, half) = (self.e[0].len(), half::<T>());
        let mut current = [(); 3].map(|()| vec![T::zero(); cells]);
        for particle in &mut self.particles {
            let x = particle.x;
            let e = [0, 1, 2].map(|n| gather(&self.e[n], if n == 0 { x - half } else { x }));
            let b = [0, 1, 2].map(|n| gather(&self.b[n], x - half) + self.background_b[n]);
            particle.u = boris(particle.u, e, b, half * self.dt * particle.charge_over_mass);
            let v = scaled(particle.u, gamma(particle.u).recip());
            particle.x = x + v[0] * self.dt / self.dx;

            // Jx is the change in the share of the particle's cloud that lies to the right of a cell's middle.
            for node in [x.floor() - T::one(), x.floor(), x.floor() + T::one()] {
                let share = |x: T| (x - node).max(T::zero()).min(T::one());
                add(&mut current[0], node, particle.weight * (share(particle.x) - share(x)) * self.dx / self.dt);
            }
            for (node, share) in shares(half * (x + particle.x)) {
                add(&mut current[1], node, particle.weight * v[1] * share);
                add(&mut current[2], node, particle.weight * v[2] * share);
            }
        }
        self.half_step_b();
        for n in 0..cells {
            let slope = |b: &[T]| (b[n] - b[(n + cells - 1) % cells]) / self.dx;
            let curl = [T::zero(), -slope(&self.b[2]), slope(&self.b[1])];
            for axis in 0..3 {
                self.e[axis][n] = self.e[axis][n] + self.dt * (curl[axis] - current[axis][n]);
            }
        }
        self.half_step_b();
    }

    fn half_step_b(&mut self) {
        let cells = self.e[0].len();
        for n in 0..cells {
            let slope = |e: &[T]| (e[(n + 1) % cells] - e[n]) / self.dx;
            self.b[1][n] = self.b[1][n] + half::<T>() * self.dt * slope(&self.e[2]);
            self.b[2][n] = self.b[2][n] - half::<T>() * self.dt * slope(&self.e[1]);
        }
    }
}

/// Half an electric kick, a turn about B, and the other half. `kick` is q dt / 2m.
fn boris<T: Float>(u: Vector<T>, e: Vector<T>, b: Vector<T>, kick: T) -> Vector<T> {
    let before = sum(u, scaled(e, kick));
    let t = scaled(b, kick / gamma(before));
    let s = scaled(t, (T::one() + T::one()) / (T::one() + squared(t)));
    let after = sum(before, cross(sum(before, cross(before, t)), s));
    sum(after, scaled(e, kick))
}

/// The nodes on either side of `x`, and their linear weights.
fn shares<T: Float>(x: T) -> [(T, T); 2] {
    [(x.floor(), T::one() - (x - x.floor())), (x.floor() + T::one(), x - x.floor())]
}

fn gather<T: Float>(values: &[T], x: T) -> T {
    shares(x).into_iter().fold(T::zero(), |sum, (node, share)| sum + share * values[index(node, values.len())])
}

fn add<T: Float>(values: &mut [T], node: T, amount: T) {
    let index = index(node, values.len());
    values[index] = values[index] + amount;
}

/// Particles run on past the box's ends, and the grid repeats under them.
fn index<T: Float>(node: T, cells: usize) -> usize {
    node.to_i64().unwrap().rem_euclid(cells as i64) as usize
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
