//! The fast kernels against the plain one, with every optional term.

use super::super::step::tiles::{Tiling, WITHOUT_TILES};
use super::scheme::{STEP, rough};
use crate::Simulation;
use crate::gpu::{FORCED_VARIANT, Gpu};
use crate::solvers::Arrays;
use crate::testing::{assert_repeatable, assert_same_state, numbers, relative_error, scene, state};

/// A rougher potential would have its cells averaged at every step.
const GENTLE: &str = "nlse.potential=sin(0.3*x + 0.3)";
const STIRRED: [&str; 5] = [
    STEP,
    GENTLE,
    "nlse.damping=0.03",
    "nlse.rotation=0.02",
    "obstacle=[{ center = ['3*t - 9', 'sin(t)'], radius = 1.1, height = '2 + t' }]",
];

fn after_steps(gpu: &Gpu, toml: &str, changes: &[&str]) -> Arrays {
    let mut simulation = Simulation::on_any_grid(gpu, scene(toml, changes)).unwrap();
    simulation.advance(70).unwrap();
    state(&mut simulation)
}

#[test]
fn tiles_agree_with_the_stages_under_every_term() {
    let on_a_line = [
        STEP,
        GENTLE,
        "nlse.damping=0.03",
        "nlse.frame_velocity=[0.4]",
        "obstacle=[{ center = ['3*t'], radius = 1.1 }]",
    ];
    let unstretched = [&STIRRED[..], &["nlse.layer_strength=2"]].concat();
    let cases: [(&[u32], &str, &str, &[&str]); 5] = [
        (&[43, 37], "'absorbing'", "2shoc", &unstretched),
        (&[103, 119], "['absorbing', 'msd']", "2shoc", &STIRRED),
        (&[51, 97], "'periodic'", "2shoc", &STIRRED),
        (&[43, 37], "['zero', 'absorbing']", "cd2", &STIRRED),
        (&[1100], "[['msd', 'absorbing']]", "2shoc", &on_a_line),
    ];
    for (cells, boundary, scheme, changes) in cases {
        let [tiled, staged] = [false, true].map(|is_staged| {
            WITHOUT_TILES.set(is_staged);
            numbers(&after_steps(&crate::testing::gpu(), &rough(cells, boundary, scheme), changes), "psi")
        });
        WITHOUT_TILES.set(false);
        let error = relative_error(&tiled, &staged);
        assert!(0.0 < error && error < 1e-5, "{cells:?}: {error}");
    }
}

#[test]
fn every_tiling_of_a_plane_gives_the_same_bits() {
    let gpu = Gpu::new().unwrap();
    let toml = rough(&[103, 119], "['zero', 'periodic']", "2shoc");
    let of_variant = |variant| {
        FORCED_VARIANT.set(Some(variant));
        let mut simulation = Simulation::on_any_grid(&gpu, scene(&toml, &[STEP, GENTLE])).unwrap();
        simulation.advance(9).unwrap();
        simulation
    };
    let mut first = of_variant(0);
    for variant in 1..Tiling::candidates(&super::model(&first), &gpu.limits()).len() {
        assert_same_state(&state(&mut of_variant(variant)), &state(&mut first));
    }
    FORCED_VARIANT.set(None);
}

/// A run that stops and resumes within a stretch paints as an unbroken one does, and neither loses the obstacle.
#[test]
fn a_moving_obstacle_is_painted_only_where_it_moves() {
    let toml = rough(&[150, 90], "'periodic'", "2shoc");
    assert_repeatable(&scene(&toml, &STIRRED), 37, 40);
    // A product is not split into terms, so this one is painted everywhere.
    let whole = "nlse.potential=(1 + 0*t)*sin(0.3*x + 0.3)";
    let [part, all] = [&STIRRED[..], &[&STIRRED[..], &[whole]].concat()]
        .map(|changes| numbers(&after_steps(&crate::testing::gpu(), &toml, changes), "psi"));
    assert!(relative_error(&part, &all) < 1e-6);
}
