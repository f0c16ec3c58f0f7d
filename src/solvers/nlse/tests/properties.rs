//! Random scenes, each set against a version of itself that must give the same.

use std::fmt::Write;

use fastrand::Rng;

use super::*;
use crate::formula::COORDINATES;
use crate::testing::start;

/// A packet in a periodic box, with a soft bump that may move, a thin sheet and a pulse of force.
#[derive(Clone, Debug)]
struct Case {
    axes: usize,
    size: DVec3,
    cells: DVec3,
    center: DVec3,
    width: DVec3,
    wave_vector: DVec3,
    bump: DVec3,
    bump_velocity: DVec3,
    /// The axis that the sheet lies across, and where.
    sheet: (usize, f64),
    s: f64,
    damping: f64,
    /// The units of length and of time.
    length: f64,
    time: f64,
    /// By default it is chosen.
    step: Option<f64>,
}

const END: f64 = 0.8;

impl Case {
    fn random(random: &mut Rng, axes: usize) -> Self {
        let mut vector = |middle: f64, reach: f64| {
            let along = |axis| if axis < axes { middle + reach * (2.0 * random.f64() - 1.0) } else { middle };
            DVec3::from_array([0, 1, 2].map(along))
        };
        let size = vector(11.0, 1.0);
        Self {
            axes,
            size,
            cells: (size * [8.0, 4.0, 2.5][axes - 1]).round(),
            center: vector(0.0, 1.0),
            width: vector(1.1, 0.1),
            wave_vector: vector(0.0, 1.0),
            bump: vector(0.0, 1.5),
            bump_velocity: vector(0.0, 1.0) * f64::from(random.bool()),
            sheet: (random.usize(..axes), 2.0 * random.f64() - 1.0),
            s: 2.5 * random.f64() - 2.0,
            damping: if random.bool() { 0.0 } else { 0.05 },
            length: 1.0,
            time: 1.0,
            step: None,
        }
    }

    /// The norm, the energy and the momentum at the end, in the first units.
    fn outcome(&self) -> (f64, f64, DVec3) {
        let length = self.length;
        let time = self.time;
        let list = |vector: DVec3| vector.to_array()[..self.axes].to_vec();
        let path =
            (0..self.axes).map(|n| format!("{length:e}*({} + {}*t/{time:e})", self.bump[n], self.bump_velocity[n]));
        // Its edges take hundreds of steps, which is too slow in space.
        let pulse = if self.axes < 3 { 8 } else { 0 };
        let across = COORDINATES[self.sheet.0];
        // Across a plane or a space the sheet is a wall, which costs a software adapter far less than a formula does.
        let normal = DVec3::AXES[self.sheet.0];
        let (formula, wall) = match self.axes {
            1 => (format!("10*(abs({across}/{length:e} - {}) < 0.005)/{time:e}", self.sheet.1), String::new()),
            _ => {
                let center = list(length * self.sheet.1 * normal);
                let size = list(length * (self.size * (1.0 - normal) + 0.01 * normal));
                (
                    "0".to_owned(),
                    format!("{{ shape = 'box', center = {center:?}, size = {size:?}, height = {:e} }}", 10.0 / time),
                )
            }
        };
        let mut toml = format!(
            "solver = 'nlse'
            grid = {{ size = {:?}, cells = {:?}, boundary = 'periodic' }}
            imprint = [{{ kind = 'packet', amplitude = 1, center = {:?}, width = {:?}, wave_vector = {:?} }}]
            obstacle = [{{ center = {:?}, radius = {:e}, height = '(1 + {pulse}*(abs(t/{time:e} - 0.3) < 0.02))/{time:e}' }}]
            nlse = {{ a = {:e}, s = {:e}, damping = {}, potential = '{formula}' }}
            wall = [{wall}]
            [time]\nend = {:e}\n",
            list(self.size * length),
            list(self.cells).into_iter().map(|count| count as u32).collect::<Vec<_>>(),
            list(self.center * length),
            list(self.width * length),
            list(self.wave_vector / length),
            path.collect::<Vec<_>>(),
            1.5 * length,
            0.5 * length * length / time,
            self.s / time,
            self.damping,
            END * time,
        );
        self.step.iter().for_each(|step| writeln!(toml, "step = {step:e}").unwrap());
        let mut simulation = start(&toml, &[]);
        simulation.run_to_end().unwrap();
        let momenta = COORDINATES[..self.axes].iter().map(|letter| format!("momentum_{letter}"));
        let names: Vec<String> = ["norm", "energy"].map(str::to_owned).into_iter().chain(momenta).collect();
        let probes: Vec<_> = names.iter().map(|name| format!("{{ name = '{name}', quantity = '{name}' }}")).collect();
        simulation.set(&format!("probe=[{}]", probes.join(", "))).unwrap();
        simulation.advance(0).unwrap();
        let first_norm: f64 = list(self.width * length * std::f64::consts::PI.sqrt()).into_iter().product();
        let share = |n: usize| names.get(n).map_or(0.0, |name| last(&simulation, name) / first_norm);
        (share(0), share(1) * time, DVec3::new(share(2), share(3), share(4)) * length)
    }

    /// Changes every vector alike.
    fn turned(&self, turn: impl Fn(DVec3) -> DVec3) -> Self {
        let normal = turn(DVec3::AXES[self.sheet.0]);
        Self {
            size: turn(self.size).abs(),
            cells: turn(self.cells).abs(),
            width: turn(self.width).abs(),
            center: turn(self.center),
            wave_vector: turn(self.wave_vector),
            bump: turn(self.bump),
            bump_velocity: turn(self.bump_velocity),
            sheet: (normal.abs().max_position(), normal.element_sum() * self.sheet.1),
            ..self.clone()
        }
    }
}

#[test]
fn random_scenes_agree_with_their_other_versions() {
    let mut random = Rng::with_seed(14);
    for axes in [1, 2, 3] {
        let case = Case::random(&mut random, axes);
        let (norm, energy, momentum) = case.outcome();
        let assert_agrees = |how: &str, other: Case, momentum: DVec3, tolerance: f64| {
            let found = other.outcome();
            let error = (found.0 - norm).abs().max((found.1 - energy).abs()).max(found.2.distance(momentum));
            println!("{axes} axes, {how}: {error:.1e}");
            assert!(error < tolerance, "{how}: {found:?}, not {:?}, for {case:?}", (norm, energy, momentum));
        };
        let mirror = |vector: DVec3| vector * DVec3::new(-1.0, 1.0, 1.0);
        assert_agrees("mirrored", case.turned(mirror), mirror(momentum), 2e-3);
        let swap = |mut vector: DVec3| {
            vector.as_mut().swap(0, axes - 1);
            vector
        };
        assert_agrees("swapped", case.turned(swap), swap(momentum), 2e-3);
        assert_agrees("scaled", Case { length: 1e-3, time: 37.0, ..case.clone() }, momentum, 2e-3);

        // A sheet acts at the node of its cell, so these differ by up to half a cell in its place.
        let shift = case.size / case.cells * random.f64();
        let sheet = (case.sheet.0, case.sheet.1 + shift[case.sheet.0]);
        assert_agrees(
            "moved",
            Case { center: case.center + shift, bump: case.bump + shift, sheet, ..case.clone() },
            momentum,
            0.02,
        );
        let oblong = (case.cells * DVec3::new(1.7, 1.0, 1.0)).round();
        assert_agrees("oblong", Case { cells: oblong, ..case.clone() }, momentum, 0.02);
        if axes < 3 {
            assert_agrees("finer", Case { cells: 2.0 * case.cells, ..case.clone() }, momentum, 0.02);
            assert_agrees("short steps", Case { step: Some(2e-3), ..case.clone() }, momentum, 4e-3);
        }
    }
}

#[test]
fn an_imprint_across_a_periodic_edge_is_the_one_in_the_middle() {
    let cases = [(1, "dark_soliton', mach = 0.4"), (2, "vortex_pair', direction = [1, 2]"), (3, "vortex_ring'")];
    for (axes, imprint) in cases {
        let fluid = boxed(axes, "20", 20, "periodic", "initial = 1\na = 1\ns = -1");
        let [middle, on_edge] = [0, 9].map(|place| {
            let toml = format!("imprint = [{{ kind = '{imprint}, center = {:?} }}]\n{fluid}", vec![place; axes]);
            let mut simulation = start(&toml, &[]);
            (total(&mut simulation, "energy"), total(&mut simulation, "norm"))
        });
        assert!((on_edge.0 / middle.0 - 1.0).abs() < 1e-5 && (on_edge.1 / middle.1 - 1.0).abs() < 1e-5, "{imprint}");
    }
}
