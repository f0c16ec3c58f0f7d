//! Rough treatment and bad input.

use super::*;
use crate::testing::{assert_close, assert_same_state, refusal, start};

#[test]
fn the_time_step_follows_a_hundredfold_change() {
    for change in ["nlse.s=-1000", "nlse.potential='50*x^2'", "nlse.a=50"] {
        let mut simulation = start(GROUND_STATE, &["nlse.relax.time=1", "time.sample_every=100"]);
        simulation.advance(100).unwrap();
        let before = simulation.setup().plan.time_step;
        simulation.set(change).unwrap();
        assert!(simulation.setup().plan.time_step < 0.2 * before, "{change}");
        simulation.advance(1500).unwrap();
        assert_close(last(&simulation, "norm"), 1.0, 0.01);
    }
}

#[test]
fn the_time_step_allows_for_what_relaxing_gathers() {
    let dense = ["nlse.relax.norm=1000", "nlse.relax.time=0.1"];
    let attractive = ["nlse.s=20", "nlse.potential=0", "nlse.initial='exp(-x^2/9)'", "nlse.relax.time=1"];
    for (changes, norm) in [(&dense[..], 1000.0), (&attractive, 1.0)] {
        let mut simulation = start(GROUND_STATE, &[changes, &["time.sample_every=500"]].concat());
        simulation.advance(500).unwrap();
        assert_close(last(&simulation, "norm"), norm, 1e-3 * norm);
    }
}

#[test]
fn a_vortex_driven_into_an_msd_edge_leaves_the_field_finite() {
    // One node more than whole tiles, on both axes.
    let changes = ["grid.size=[33, 27]", "grid.cells=[66, 54]", "R=2.5", "X=6"];
    let mut simulation = start(VORTEX_PAIR, &changes);
    simulation.advance(1600).unwrap();
    assert_eq!(state(&mut simulation).0["psi"].shape, [55, 67]);
    let peak = peak_density(&mut simulation);
    println!("density after the vortices met the edge: {peak}");
    assert!(peak < 10.0);
    assert!(simulation.probe("vortices").unwrap().iter().any(|&[_, count]| count != 2.0), "they never arrived");
}

#[test]
fn a_ring_driven_into_an_msd_face_leaves_the_field_finite() {
    // One inner node more than whole workgroups, on every axis.
    let ring = "[[imprint]]\nkind = 'vortex_ring'\nradius = 3.5\ncenter = [6, 0, 0]";
    let toml = boxed(3, "1", 2, "msd", "initial = 1\na = 1\ns = -1") + ring;
    let mut simulation = start(&toml, &["grid.size=[25, 14, 14]", "grid.cells=[34, 18, 18]", "time.end=25"]);
    simulation.run_to_end().unwrap();
    assert_eq!(state(&mut simulation).0["psi"].shape, [19, 19, 35]);
    assert!(peak_density(&mut simulation) < 10.0);
}

#[test]
fn an_msd_edge_beside_a_zero_is_held_at_zero() {
    let mut simulation = start(VORTEX_PAIR, &["grid.size=[10, 10]", "grid.cells=[20, 20]", "R=4.5"]);
    simulation.advance(100).unwrap();
    assert_eq!(psi(&mut simulation)[10], Complex64::ZERO);
    assert!(peak_density(&mut simulation) < 10.0);
}

#[test]
fn bad_input_names_its_key_and_place() {
    let cases: [(&[&str], &[&str]); 16] = [
        (&["nlse.potential='1/x'"], &["nlse.potential", "finite", "x = 0"]),
        (&["nlse.potential='sqrt(x)'"], &["nlse.potential", "not real", "x = -8"]),
        (&["nlse.initial='sin(x)/x'"], &["nlse.initial", "finite", "x = 0"]),
        (&["nlse.initial='exp(x^2)'"], &["nlse.initial", "too large"]),
        (&["nlse.initial=0"], &["nlse.initial", "nothing to relax"]),
        (&["nlse.potential='sqrt(5 - t)'"], &["nlse.potential", "not real", "t = 5"]),
        (&["nlse.exact='1/x'"], &["nlse.exact", "finite"]),
        (&["nlse.rotation=1"], &["nlse.rotation", "periodic"]),
        (&["nlse.damping=-1"], &["nlse.damping"]),
        (&["grid.boundary='absorbing'", "nlse.layer_thickness=8"], &["nlse.layer_thickness", "half the box"]),
        (&["region.left.name='norm'"], &["region.norm.name", "already"]),
        (&["grid.size=[9, 9, 9]", "grid.cells=[512, 512, 512]"], &["grid.cells", "would fit"]),
        (&["nlse.a=0"], &["nlse.a"]),
        (&["time.step=0.1"], &["time.step", "stability limit"]),
        (&["grid.cells=[1]"], &["grid.cells", "2 or more"]),
        (&["grid.size=[9, 9]", "grid.cells=[90000, 90000]"], &["grid.cells", "would fit"]),
    ];
    for (changes, words) in cases {
        let message = refusal(&format!("region = [{{ name = 'left', inside = 'x < 0' }}]{GROUND_STATE}"), changes);
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_refused_change_leaves_the_run_as_it_was() {
    // Planning looks at every fourth node of this grid, and x = 1 is not one of them.
    let toml = "solver = 'nlse'
        grid = { size = [100000], cells = [100000], boundary = 'periodic' }
        time = { step = 0.1 }
        nlse = { s = -1, initial = 'exp(i*sin(x))' }";
    let mut refused = start(toml, &[]);
    let mut untouched = start(toml, &[]);
    for (potential, key) in [("1/(x - 1)", "nlse.potential"), ("1e4*(abs(x - 1) < 0.1)", "time.step")] {
        let message = refused.set(&format!("nlse.potential='{potential}'")).unwrap_err().to_string();
        assert!(message.contains(key), "{message}");
    }
    [&mut refused, &mut untouched].into_iter().for_each(|simulation| simulation.advance(3).unwrap());
    assert_same_state(&state(&mut refused), &state(&mut untouched));
}

#[test]
fn doubtful_scenes_get_a_warning() {
    let warnings = |changes: &[&str]| {
        start(VORTEX_PAIR, changes)
            .setup()
            .plan
            .warnings
            .iter()
            .map(|warning| warning.text.as_str())
            .collect::<String>()
    };
    assert_eq!(warnings(&[]), "");
    assert!(warnings(&["nlse.s=6"]).contains("healing length"));
    assert!(warnings(&["nlse.s=1"]).contains("collapse"));
    assert!(warnings(&["nlse.s=0", "nlse.potential=-1", "nlse.damping=0.1"]).contains("Damping feeds"));
    assert!(warnings(&["nlse.rotation=0.01", "grid.boundary='periodic'"]).contains("turning frame"));
}
