use glam::{DVec3, IVec3, UVec3, Vec4};

use super::*;
use crate::gpu::{Encoder, Shader};
use crate::testing::gpu;

const COUNTS: UVec3 = UVec3::new(131, 77, 1);

fn read(value: impl Fn(DVec3) -> f64, reading: Reading) -> Vec<Vec4> {
    let spacing = DVec3::new(0.5, 0.25, 1.0);
    let lattice = Lattice { axes: 2, counts: COUNTS, origin: DVec3::ZERO, spacing, periodic: [true, false, true] };
    let values: Vec<f32> =
        (0..lattice.len() as usize).map(|n| value(lattice.position(lattice.node(n))) as f32).collect();
    let shader = Shader::new("common/math").code(
        "@group(2) @binding(0) var<storage, read> values: array<f32>;
        fn field_value(node: vec3i) -> vec4f { return vec4f(values[node.y * 131 + node.x], 0.0, 0.0, 0.0); }",
    );
    let field = Field::new("f", "f", FieldKind::Signed, lattice, shader);
    let (gpu, bytes) = (gpu(), 16 * reading.slots() as u64);
    let (buffers, results) = ([("values", gpu.upload("values", &values))], gpu.zeroed("results", bytes));
    let mut encoder = Encoder::new(&gpu);
    Reader::new(&gpu, "Probes").unwrap().encode(&mut encoder, (&field, &buffers), &reading, (&results).into()).unwrap();
    let readback = encoder.read(&results, bytes);
    encoder.submit();
    readback.take(&gpu).unwrap()
}

#[test]
fn a_line_interpolates_and_wraps() {
    let line = Reading::Line { from: DVec3::new(1.1, 2.3, 0.0), to: DVec3::new(65.25, 7.0, 0.0), count: 2 };
    let values = read(|p| p.x + 10.0 * p.y, line);
    assert!((values[0].x - 24.1).abs() < 1e-4);
    assert!((values[1].x - 102.5).abs() < 1e-3, "halfway between the last column and the first");
}

#[test]
fn a_summary_sums_and_finds_extremes() {
    let summary = Summary::from_slots(&read(|p| p.x - 1.0, Reading::Summary(Weight::Plain)));
    assert_eq!((summary.sum.x, summary.least.x, summary.most.x), (31.5 * 131.0 * 77.0, -1.0, 64.0));
}

#[test]
fn a_fourier_weight_picks_out_its_mode() {
    let wave = |p: DVec3| (std::f64::consts::TAU * (3.0 * p.x / 65.5 - 2.0 * p.y / 19.25) + 0.4).cos();
    for (mode, expected) in [(IVec3::new(3, -2, 0), 1.0), (IVec3::new(3, 2, 0), 0.0)] {
        let slots = read(wave, Reading::Summary(Weight::Fourier { mode, period: COUNTS.as_dvec3() }));
        assert!((2.0 * slots[0].length() / (131.0 * 77.0) - expected).abs() < 1e-4);
    }
}

#[test]
fn one_bad_value_is_noticed() {
    let slots = read(|p| if p.x == 7.0 && p.y == 3.0 { f64::NAN } else { 1.0 }, Reading::Summary(Weight::Squares));
    assert!(!Summary::from_slots(&slots).is_finite());
}
