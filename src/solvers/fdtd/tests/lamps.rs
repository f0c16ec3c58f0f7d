//! Enclosed plane waves, guided modes, and light of several frequencies; and the views that tell them apart.

use std::f64::consts::TAU;

use glam::{DVec3, Vec4};

use super::{run, spectrum};
use crate::Simulation;
use crate::ops::Reading;
use crate::physics::bisection::bisect;
use crate::testing::{assert_close, assert_repeatable, largest, last, read, refusal, scene, start};

const OPEN: &str = "solver = 'fdtd'
    grid = { size = [7, 5], cells = [139, 91] }
    time = { end = 22, sample_every = 8 }
    source = [{ kind = 'plane_wave', center = [-2.4, -1.5], direction = [5, 3] }]";

pub fn along(simulation: &mut Simulation, field: &str, from: DVec3, to: DVec3, count: u32) -> Vec<Vec4> {
    let field = simulation.setup().plan.fields.iter().find(|own| own.name == field).unwrap().clone();
    read(simulation, &field, Reading::Line { from, to, count })
}

fn at(simulation: &mut Simulation, field: &str, x: f64) -> Vec4 {
    along(simulation, field, DVec3::X * x, DVec3::X * x, 1)[0]
}

#[test]
fn a_slanting_plane_wave_stays_plane_to_the_corners() {
    for changes in [&["fdtd.polarization=tm"][..], &["fdtd.polarization=te"], &["source.1.direction=[1, 0]"]] {
        let mut simulation = run(OPEN, &[changes, &["view.show=amplitude"]].concat());
        for [from, to] in [[[-2.2, 1.8], [2.8, -1.8]], [[2.8, 1.8], [-1.5, -1.0]]] {
            let [from, to] = [from, to].map(|[x, y]| DVec3::new(x, y, 0.0));
            along(&mut simulation, "amplitude", from, to, 60)
                .iter()
                .for_each(|value| assert_close(value.x.into(), 1.0, 0.012));
        }
    }
}

#[test]
fn a_short_pulse_leaks_next_to_nothing_from_its_box() {
    let pulse = "source=[{ kind = 'plane_wave', size = [4, 2.5], direction = [-2, 5], duration = 1, ellipticity = 0.6, polarization = [1, 0, 1] }]";
    let probes = "probe=[
        { name = 'inside', quantity = 'e', at = [-1.5, 1] },
        { name = 'outside', quantity = 'e', from = [-2.7, 1.6], to = [2.7, 1.6], take = 'largest' },
    ]";
    for medium in ["object=[]", "object=[{ shape = 'box', size = 99, epsilon = 1.3, mu = 1.2 }]"] {
        let simulation =
            run(OPEN, &["fdtd.polarization=both", pulse, probes, medium, "time.end=13", "time.sample_every=2"]);
        assert!(
            largest(&simulation, "inside") > 0.75 && largest(&simulation, "outside") < 2e-3,
            "{}",
            largest(&simulation, "outside")
        );
    }
    let cut = "object=[{ shape = 'ball', center = [2, 0], radius = 0.3, index = 2 }]";
    assert!(refusal(OPEN, &["fdtd.polarization=both", pulse, cut]).contains("cuts through an object"));
}

const GUIDE: &str = "solver = 'fdtd'
    grid = { size = [6, 4], cells = [150, 131] }
    time = { end = 26, sample_every = 8 }
    view.show = 'amplitude'
    object = [{ shape = 'box', center = [0, 0.11], size = [99, 0.9], index = 1.5 }]
    source = [{ kind = 'mode', center = [-2, 0], frequency = 0.8 }]
    monitor = [{ name = 'through', kind = 'transmission', center = [2, 0], size = [0, 3.3] }]";

#[test]
fn a_slabs_modes_travel_unchanged_at_their_own_speeds() {
    let k = TAU * 0.8;
    for (polarization, order) in [("tm", 0), ("tm", 1), ("te", 0)] {
        let mut simulation =
            run(GUIDE, &[&format!("fdtd.polarization={polarization}"), &format!("source.1.order={order}")]);
        let contrast = if polarization == "te" { 2.25 } else { 1.0 };
        let [index, _] = bisect([1.0, 1.5], 50, |index| {
            let [inside, outside] = [2.25 - index * index, index * index - 1.0].map(f64::sqrt);
            k * inside * 0.9 > 2.0 * (contrast * outside / inside).atan() + 0.5 * TAU * f64::from(order)
        });
        let line = along(&mut simulation, "phasor", DVec3::new(-1.8, 0.35, 0.0), DVec3::new(2.2, 0.35, 0.0), 101);
        let turns: f64 = line
            .windows(2)
            .map(|pair| f64::from(pair[0].truncate().truncate().angle_to(pair[1].truncate().truncate())))
            .sum();
        assert_close(turns / (4.0 * k) / index, 1.0, 0.006);
        line.iter().for_each(|value| assert_close((value.z / line[0].z).into(), 1.0, 0.02));
        assert!(
            along(&mut simulation, "amplitude", DVec3::new(-2.3, -1.5, 0.0), DVec3::new(-2.3, 1.5, 0.0), 40)
                .iter()
                .all(|behind| behind.x < 0.01)
        );
        assert_close(spectrum(&simulation, "through")[0][1], 1.0, 0.01);
    }
    assert!(refusal(GUIDE, &["source.1.order=2"]).contains("must be below 2"));
    assert!(refusal(GUIDE, &["object=[]"]).contains("nothing there guides"));
    assert!(refusal(GUIDE, &["source.1.direction=[1, 1]"]).contains("along an axis"));
}

#[test]
fn modes_in_space_go_one_way_with_the_polarisation_that_was_asked_for() {
    let rod = "solver = 'fdtd'
        grid = { size = [3, 3, 4], cells = [31, 31, 48], layer = 5 }
        time = { end = 20, sample_every = 8 }
        view.show = 'amplitude'
        object = [{ shape = 'box', size = [0.8, 0.8, 99], index = 1.7 }]
        source = [{ kind = 'mode', center = [0, 0, 1.1], direction = [0, 0, -1], polarization = [0, 1, 0], frequency = 0.7 }]";
    for changes in
        [&[][..], &["object=[]", "grid.boundary=['pec', 'pec', 'pml']", "source.1.frequency=0.3", "time.end=60"]]
    {
        let mut simulation = run(rod, changes);
        let ahead = along(&mut simulation, "phasor", DVec3::Z * 0.8, DVec3::Z * -1.4, 23);
        ahead.iter().for_each(|value| assert_close(value.z.sqrt().into(), ahead[0].z.sqrt().into(), 0.03));
        assert!(ahead[0].z > 0.6 && along(&mut simulation, "amplitude", DVec3::Z * 1.4, DVec3::Z * 1.4, 1)[0].x < 0.03);
    }
}

const BENCH: &str = "solver = 'fdtd'
    scale.length = '500 nm'
    grid = { size = [4, 0.2], cells = [120, 3], boundary = ['pml', 'periodic'] }
    time = { end = 70, sample_every = 16 }
    view.show = 'color'
    source = [{ kind = 'plane_wave', center = [-1.5, 0] }]
    probe = [{ name = 'intensity', quantity = 'intensity', at = [1, 0] }]";

#[test]
fn white_light_is_white_and_lines_have_their_colours() {
    let mut white = run(BENCH, &["source.1.spectrum=white"]);
    assert_close(last(&white, "intensity"), 0.5, 0.01);
    let tuned = run(BENCH, &["source.1.spectrum=white", "fdtd.frequency='560 THz'", "probe.1.quantity=amplitude"]);
    assert_close(
        last(&tuned, "intensity"),
        1.0 / 28.0 / (21..=38).map(|n| f64::from(n).powi(-2)).sum::<f64>().sqrt(),
        0.01,
    );
    white.set("monitor.+={ name = 'out', kind = 'flux', center = [1, 0], size = [0, 9] }").unwrap();
    white.advance((32.0 / white.time_step()) as u64).unwrap();
    // Each nanometre has the same power, and the lines are evenly spaced in frequency.
    let lines = spectrum(&white, "out");
    lines.iter().for_each(|[f, power]| assert_close(power * f * f / (lines[8][1] * lines[8][0].powi(2)), 1.0, 0.03));
    for _ in 0..3 {
        at(&mut white, "color", 1.0).to_array().into_iter().for_each(|channel| assert_close(channel.into(), 0.5, 0.02));
        white.advance(170).unwrap();
    }
    for (wavelength, channel) in [("650 nm", 1), ("530 nm", 2), ("450 nm", 3)] {
        let color = at(&mut run(BENCH, &[&format!("source.1.wavelength='{wavelength}'"), "time.end=40"]), "color", 1.0);
        assert!(
            color.x > 0.2 && (1..4).all(|other| other == channel || color[other] < 0.25 * color[channel]),
            "{color}"
        );
    }
    let lines = [
        "source.1.lines=['656 nm', '486 nm']",
        "monitor=[{ name = 'out', kind = 'flux', center = [1, 0], size = [0, 9] }]",
    ];
    for ([frequency, power], wavelength) in spectrum(&run(BENCH, &lines), "out").into_iter().zip([656.0, 486.0]) {
        assert_close(frequency, 500.0 / wavelength, 1e-9);
        assert_close(power, 0.5 * 0.2, 1e-3);
    }
    assert!(
        refusal(&BENCH.replace("scale.length = '500 nm'", ""), &["source.1.spectrum=white"]).contains("needs a scale")
    );
}

#[test]
fn incoherent_intensities_add_and_a_polariser_halves_unpolarised_light() {
    let second = "source.+={ kind = 'plane_wave', center = [-1.5, 0], amplitude = 0.5 }";
    assert_close(last(&run(BENCH, &[second, "time.end=20"]), "intensity"), 0.5 * 2.25, 0.01);
    assert_close(
        last(&run(BENCH, &[second, "source.2.incoherent=true", "time.end=100"]), "intensity"),
        0.5 * 1.25,
        0.01,
    );
    let sheet = "object=[{ shape = 'box', size = [1.6, 9], center = [-0.3, 0], crystal = { conductivity = 5, axis = [0, 1, 2] } }]";
    let unpolarized = run(BENCH, &["fdtd.polarization=both", "source.1.unpolarized=true", sheet, "time.end=100"]);
    assert_close(last(&unpolarized, "intensity"), 0.25, 0.005);
    assert!(refusal(BENCH, &["source.1.incoherent=true", "source.1.duration=2"]).contains("must be steady"));
}

#[test]
fn circularity_and_the_mean_flow_follow_the_source() {
    let mut simulation =
        run(BENCH, &["fdtd.polarization=both", "source.1.ellipticity=-0.5", "view.show=ellipses", "time.end=22"]);
    assert_close(at(&mut simulation, "circularity", 0.5).x.into(), -0.8, 0.01);
    assert_close(at(&mut simulation, "mean_poynting", 0.5).x.into(), 0.5, 0.01);
}

#[test]
fn every_average_resumes_to_the_bit() {
    let changes = [
        "source.1.spectrum=white",
        "probe.+={ name = 'phase', quantity = 'phase', at = [-1.4, 0] }",
        "time.sample_every=3",
    ];
    assert_repeatable(&scene(BENCH, &changes), 23, 41);
}

#[test]
fn every_view_of_light_draws_something() {
    let blank = |view: &str, simulation: &mut Simulation| {
        simulation.show(view);
        simulation.grow_ranges().unwrap();
        simulation.advance(150).unwrap();
        let pixels = crate::gallery_tests::pixels(simulation).unwrap();
        itertools::Itertools::counts(pixels.iter()).len() < 30
    };
    let mut plane = start(
        OPEN,
        &["scale.length='500 nm'", "fdtd.polarization=both", "source.1.ellipticity=1", "grid.cells=[70, 50]"],
    );
    for view in ["color", "amplitude", "phasor", "wavefronts", "flow_lines", "ellipses"] {
        assert!(!blank(view, &mut plane), "{view}");
    }
    let mut space = start(
        "solver = 'fdtd'
        grid = { size = [3, 3, 3], cells = [24, 24, 24], layer = 4 }
        source = [{ kind = 'point', frequency = 0.7 }]
        monitor = [{ name = 'far', kind = 'far_field', size = 1.5 }]",
        &[],
    );
    for view in ["ray", "far_lobe", "flow_lines", "ellipses"] {
        assert!(!blank(view, &mut space), "{view}");
    }
}
