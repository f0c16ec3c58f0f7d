//! Random scenes, each against a changed one that must agree with it.

use std::f64::consts::TAU;

use fastrand::Rng;

use crate::testing::{relative_error, start};

const PROBES: [&str; 3] = ["electric_energy", "magnetic_energy", "kinetic_energy"];
const END: f64 = 4.0;

/// A cold cloud in a thin plasma, kicked and magnetised. Lengths are in units of `scale`.
#[derive(Clone, Debug)]
struct Case {
    axes: usize,
    cells: [u32; 2],
    edge: &'static str,
    center: [f64; 2],
    size: [f64; 2],
    density: f64,
    kick: [f64; 3],
    field: [f64; 3],
    phase: f64,
    shift: f64,
    scale: f64,
    step: f64,
    is_mirrored: bool,
    is_swapped: bool,
}

impl Case {
    fn random(random: &mut Rng, axes: usize) -> Self {
        let mut within = |low: f64, high: f64| low + (high - low) * random.f64();
        Self {
            axes,
            cells: [if axes == 1 { 64 } else { 28 }; 2],
            center: [(); 2].map(|()| within(-1.0, 1.0)),
            size: [(); 2].map(|()| within(2.0, 4.0)),
            density: within(0.2, 0.6),
            kick: [(); 3].map(|()| within(-0.02, 0.02)),
            field: [(); 3].map(|()| within(-0.5, 0.5)),
            phase: within(0.0, TAU),
            edge: random.choice(["periodic", "reflecting", "open"]).unwrap(),
            shift: 0.0,
            scale: 1.0,
            step: 0.02,
            is_mirrored: false,
            is_swapped: false,
        }
    }

    /// Each probe at eight times.
    fn run(&self) -> Vec<f64> {
        let Self { axes, edge, phase, shift, scale, step, .. } = *self;
        let sign = if self.is_mirrored { -1.0 } else { 1.0 };
        let order = if self.is_swapped { [1, 0, 2] } else { [0, 1, 2] };
        let list = |count: usize, part: &dyn Fn(usize) -> String| {
            format!("[{}]", order[..count].iter().map(|&axis| part(axis)).collect::<Vec<_>>().join(", "))
        };
        let [x, y] = [0, 1].map(|axis| if axis < axes { ["x", "y"][order[axis]] } else { "0" });
        let wave = format!("sin({sign}*({x}/{scale} - {shift}) + {y}/{scale} + {phase})");
        let polar = [sign, 1.0, 1.0];
        // B is an axial vector, and both changes are reflections.
        let handedness = if self.is_swapped { -sign } else { sign };
        let kick = list(3, &|axis| format!("'{}*{wave}'", polar[axis] * self.kick[axis]));
        let field = list(3, &|axis| (handedness * polar[axis] * self.field[axis] / scale).to_string());
        let center = list(axes, &|axis| ((polar[axis] * self.center[axis] + [shift, 0.0][axis]) * scale).to_string());
        let size = list(axes, &|axis| (self.size[axis] * scale).to_string());
        let probes = PROBES.map(|name| format!("{{ name = '{name}', quantity = '{name}' }}")).join(", ");
        let toml = format!(
            "solver = 'pic'
            grid = {{ size = {}, cells = {}, boundary = '{edge}' }}
            time = {{ end = {}, step = {}, sample_every = {} }}
            pic.background_b = {field}
            species = [
                {{ per_cell = 4, density = {}, kick = {kick}, center = {center}, size = {size} }},
                {{ per_cell = 1, density = {}, kick = {kick}, charge = 1, mass = 3 }},
            ]
            probe = [{probes}]",
            list(axes, &|_| (TAU * scale).to_string()),
            list(axes, &|axis| self.cells[axis].to_string()),
            END * scale,
            step * scale,
            (END / 8.0 / step).round(),
            self.density / (scale * scale),
            0.3 / (scale * scale),
        );
        let mut simulation = start(&toml, &[]);
        simulation.run_to_end().unwrap();
        let energies = PROBES.iter().flat_map(|name| simulation.probe(name).unwrap());
        energies.map(|[_, energy]| energy * scale.powi(2 - axes as i32)).collect()
    }
}

fn assert_agreement(axes: usize, seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let mut random = Rng::with_seed(seed);
        let case = Case::random(&mut random, axes);
        let [columns, rows] = case.cells;
        let shift = random.f64() * TAU / f64::from(columns);
        let expected = case.run();
        let changes = [
            ("moved", case.edge == "periodic", Case { shift, ..case.clone() }, 0.01),
            ("mirrored", true, Case { is_mirrored: true, ..case.clone() }, if axes == 1 { 1e-4 } else { 2e-3 }),
            ("swapped", axes == 2, Case { is_swapped: true, ..case.clone() }, 0.01),
            ("oblong", axes == 2, Case { cells: [columns, rows * 3 / 2], ..case.clone() }, 0.01),
            ("half the step", true, Case { step: 0.5 * case.step, ..case.clone() }, 0.01),
            ("finer", true, Case { cells: [columns * 3 / 2, rows * 3 / 2], ..case.clone() }, 0.01),
            ("scaled", true, Case { scale: 10f64.powf(6.0 * random.f64() - 3.0), ..case.clone() }, 1e-5),
        ];
        for (name, _, changed, tolerance) in changes.into_iter().filter(|change| change.1) {
            let error = relative_error(&changed.run(), &expected);
            println!("seed {seed}, {}, {name}: {error:.1e}", case.edge);
            assert!(error < tolerance, "{name} differs by {error}: {changed:?}");
        }
    }
}

#[test]
fn lines_agree_with_their_changed_copies() {
    assert_agreement(1, 0..6);
}

#[test]
fn planes_agree_with_their_changed_copies() {
    assert_agreement(2, 0..3);
}
