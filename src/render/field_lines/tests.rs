use std::f64::consts::TAU;

use glam::{DVec3, Vec4};

use super::{HEAD_BYTES, MOST_SEEDS, Seed, Segment, Tracer};
use crate::gpu::Encoder;
use crate::render::Paint;
use crate::solvers::{Role, Style};
use crate::testing::{gpu, start};

type Segments = Vec<[DVec3; 2]>;

/// Those of the opening view, each along the field.
fn traced(toml: &str, assignments: &[&str]) -> Segments {
    let mut simulation = start(&format!("solver = 'fdtd'\nfdtd.static = true\n{toml}"), assignments);
    simulation.grow_ranges().unwrap();
    let panel = simulation.view().panels[0].clone();
    let layer = panel.layers.iter().find(|layer| layer.style == Style::FieldLines).unwrap();
    let mut encoder = Encoder::new(&gpu());
    let buffers = simulation.field_buffers(&mut encoder, &layer.field).unwrap();
    let range = simulation.range(0, Role::Arrows);
    let paint = Paint { layer, buffers, range, color: Vec4::ONE, seeding: panel.seeding };
    let store = Tracer::default().trace(&mut encoder, &paint).unwrap();
    let readback = encoder.read(&store, store.size());
    encoder.submit();
    let words: Vec<u32> = readback.take(&gpu()).unwrap();
    let first = (HEAD_BYTES as usize + MOST_SEEDS as usize * size_of::<Seed>()) / 4;
    let segments: Vec<Segment> = bytemuck::pod_collect_to_vec(&words[first..]);
    segments[..words[1] as usize].iter().map(|own| [own.start, own.end].map(|end| end.truncate().as_dvec3())).collect()
}

/// The lines that leave a ball, less those that enter it.
fn leaving(segments: &Segments, center: DVec3, radius: f64) -> i32 {
    let is_out = |point: DVec3| i32::from(point.distance(center) > radius);
    segments.iter().map(|[start, end]| is_out(*end) - is_out(*start)).sum()
}

const CHARGES: &str = "grid = { size = [8, 6], cells = [113, 91] }
    charge = [{ charge = 2, center = [-1, 0.1] }, { charge = -1, center = [1.3, -0.4] }, { charge = -1.5, center = [0, 1.6] }]
    object = [{ shape = 'ball', center = [0.2, -1.3], radius = 0.4, conductor = true }]";

#[test]
fn lines_start_and_end_on_charges_in_proportion_to_them() {
    let segments = traced(CHARGES, &[]);
    assert_eq!(leaving(&segments, DVec3::new(-1.0, 0.1, 0.0), 0.5), 16);
    for (center, lines) in [([1.3, -0.4, 0.0], -8), ([0.0, 1.6, 0.0], -12), ([0.2, -1.3, 0.0], 0)] {
        let counted = leaving(&segments, center.into(), 0.6);
        assert!((counted - lines).abs() <= 1, "{counted} lines round {center:?}");
    }
    for empty in [[-2.5, 1.0, 0.0], [0.2, 0.2, 0.0], [2.5, 1.5, 0.0], [-2.0, -1.8, 0.0]] {
        assert_eq!(leaving(&segments, empty.into(), 0.7), 0, "a line ends near {empty:?}");
    }
    let in_space =
        "grid = { size = [4, 4, 4], cells = [33, 35, 37], layer = 6 }\ncharge = [{ charge = -3, radius = 0.3 }]";
    assert_eq!(leaving(&traced(in_space, &[]), DVec3::ZERO, 1.0), -48);
}

#[test]
fn lines_go_on_across_a_periodic_edge() {
    let toml = "grid = { size = [8, 6], cells = [113, 91], boundary = ['periodic', 'pec'] }
        charge = [{ charge = 1, center = [3.1, 0.3] }, { charge = -1, center = [-2.9, -0.5] }]";
    let segments = traced(toml, &[]);
    let exits: Vec<_> = segments.iter().filter(|[start, end]| start.x < 3.999 && end.x >= 3.999).collect();
    let entries: Vec<_> = segments.iter().filter(|[start, _]| start.x < -3.9).collect();
    assert!(exits.len() >= 5, "{}", exits.len());
    for [_, exit] in exits {
        assert!(entries.iter().any(|[entry, _]| (entry.y - exit.y).abs() < 0.005), "a line ends at {exit}");
    }
}

#[test]
fn a_symmetric_scene_has_symmetric_lines() {
    let toml = "grid = { size = [8, 6], cells = [112, 90] }
        charge = [{ charge = 1, center = [0, 0.5] }]
        object = [{ shape = 'box', center = [0, -3], size = [20, 4], voltage = 0 }]";
    let segments = traced(toml, &[]);
    let missed = |point: DVec3| segments.iter().map(|[start, _]| start.distance(point)).fold(f64::INFINITY, f64::min);
    let farthest = segments.iter().step_by(5).map(|[start, _]| missed(start.with_x(-start.x))).fold(0.0, f64::max);
    assert!(segments.len() > 500 && farthest < 0.05, "{farthest}");
}

#[test]
fn lines_move_as_little_as_the_field_does() {
    let before = traced(CHARGES, &[]);
    let after = traced(CHARGES, &["charge.2.center=[1.305, -0.4]"]);
    let moved = |point: DVec3| before.iter().map(|[start, _]| start.distance(point)).fold(f64::INFINITY, f64::min);
    let farthest = after.iter().step_by(7).map(|[start, _]| moved(*start)).fold(0.0, f64::max);
    assert!(farthest < 0.1, "{farthest}");
}

#[test]
fn closed_lines_cross_any_stretch_as_often_as_its_flux_says() {
    let wires = [(DVec3::new(-1.0, 0.3, 0.0), 3.0), (DVec3::new(1.4, -0.5, 0.0), -1.7)];
    let toml = "grid = { size = [8, 6], cells = [163, 127] }
        view.flux = 0.05
        object = [{ shape = 'ball', center = [-1, 0.3], radius = 0.2, current = 3 }, { shape = 'ball', center = [1.4, -0.5], radius = 0.2, current = -1.7 }]";
    let segments = traced(toml, &[]);
    let potential =
        |point: DVec3| wires.iter().map(|(at, current)| -current / TAU * at.distance(point).ln()).sum::<f64>();
    let mut random = fastrand::Rng::with_seed(3);
    let places = std::iter::repeat_with(|| DVec3::new(7.0 * random.f64() - 3.5, 5.0 * random.f64() - 2.5, 0.0));
    let places: Vec<DVec3> =
        places.filter(|place| wires.iter().all(|(at, _)| at.distance(*place) > 0.3)).take(60).collect();
    for [from, to] in places.array_windows() {
        let side = |point: DVec3, [a, b]: [DVec3; 2]| i32::from((b - a).cross(point - a).z < 0.0);
        let meets = |segment: &&[DVec3; 2]| side(*from, **segment) != side(*to, **segment);
        let crossings: i32 =
            segments.iter().filter(meets).map(|[a, b]| side(*b, [*from, *to]) - side(*a, [*from, *to])).sum();
        let flux = (potential(*to) - potential(*from)) / 0.05;
        assert!(
            (f64::from(crossings) - flux).abs() < 1.5,
            "{crossings} lines for a flux of {flux}, from {from} to {to}"
        );
    }
}
