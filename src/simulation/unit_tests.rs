//! Scenes in real units, and their theories written out.

use super::Setup;
use crate::testing::{assert_close, assert_measures, refusal, scene, start, state};
use crate::text::plain;

const GLASS: &str = r"solver = 'fdtd'
    scale.length = '0.5 µm'
    variables.wavelength = { value = '625 nm', min = '400 nm', max = '800 nm', label = 'Wavelength $\lambda$' }
    variables.c = '1 c'
    grid = { size = ['4 um', '0.25 µm'], cells = [240, 3], boundary = ['pml', 'periodic'] }
    time.end = '50 fs'
    object = [{ shape = 'box', center = ['1500 nm', 0], size = '2 µm', index = 1.5 }]
    source = [{ kind = 'plane_wave', center = [-2, 0], wavelength = 'wavelength', amplitude = 3 }]
    probe = [{ name = 'inside', quantity = 'ez', at = ['1 µm', 0] }]
    measure = [{ name = 'Pitch', probe = 'inside', fit = 'frequency', window = ['25 fs', '50 fs'], theory = 'c/wavelength' }]";

fn setup(toml: &str, assignments: &[&str]) -> Setup {
    Setup::without_adapter(scene(toml, assignments)).unwrap()
}

/// Its first measure's formula and numbers, in their forms without fractions.
fn working(setup: &Setup) -> Vec<String> {
    setup.measures[0].working.iter().map(|[_, flat]| plain(flat).replace(char::is_whitespace, "")).collect()
}

#[test]
fn a_scene_in_units_runs_as_its_twin_in_bare_numbers() {
    let bare = [
        "scale={}",
        "variables={wavelength=1.25, c=1}",
        "grid.size=[8, 0.5]",
        "time.end=30",
        "measure=[]",
        "probe=[]",
        "object=[{shape='box', center=[3, 0], size=4, epsilon=2.25}]",
        "source=[{kind='plane_wave', center=[-2, 0], frequency=0.8, amplitude=3}]",
    ];
    let [with_units, without] = [&["measure=[]", "probe=[]"][..], &bare].map(|assignments| {
        let mut simulation = start(GLASS, assignments);
        simulation.advance(300).unwrap();
        crate::testing::numbers(&state(&mut simulation), "ez")
    });
    assert!(without.iter().any(|value| *value > 2.0));
    assert!(crate::testing::relative_error(&with_units, &without) < 1e-6);
}

#[test]
fn a_measure_reads_in_its_unit_and_light_relative_to_its_source() {
    let mut simulation = start(GLASS, &[]);
    assert_measures(&mut simulation);
    let measurement = &simulation.measurements()[0];
    assert_eq!(measurement.unit.show(measurement.theory, 4), "479.7 THz");
    assert_eq!(simulation.setup().probes[0].unit.show(3.0, 3), "1 E₀");
    assert_eq!(simulation.setup().settings.sliders[0].shown(), "625 nm");
}

#[test]
fn a_theory_is_written_out_with_units_only_where_it_holds_in_them() {
    assert_eq!(working(&setup(GLASS, &[])), ["c/λ", "=c/(625nm)"]);
    let angled = GLASS.replace("variables.c =", "variables.theta = '30*pi/180'\nvariables.c =");
    assert!(working(&setup(&angled, &["measure.1.theory=cos(theta)"]))[1].starts_with("=cos(30°)"));
    assert_eq!(working(&setup(GLASS, &["measure.1.theory=1/wavelength"])), ["1/λ", "=1/1.25inthesolver'sunits"]);
    let angle = [
        "variables.theta={value=30, min=0, max=90, unit='°'}",
        "measure.1.result=2*value",
        "measure.1.unit=°",
        "measure.1.theory=asin(sin(theta*pi/180)/2)*180/pi",
    ];
    assert_eq!(working(&setup(GLASS, &angle)), ["arcsin(sin(θ)/2)", "=arcsin(sin(30°)/2)"]);
}

#[test]
fn a_wrong_dimension_is_refused_by_name() {
    for (assignment, cause) in [
        ("wavelength=2 fs", "is a time, but this takes a length"),
        ("time.end=3 eV", "is an energy, but this takes a time"),
        ("object.1.index=1.5 nm", "is a length, but this takes a plain number"),
        ("object.1.size=wavelength + 1 fs", "a length cannot be added to or compared with a time"),
        ("measure.1.theory=wavelength", "is a length, but the fit gives a frequency"),
        ("time.end=50 FS", "did you mean \"fs\""),
        ("scale={}", "needs a scale"),
    ] {
        let message = refusal(GLASS, &[assignment]);
        assert!(message.contains(cause), "{assignment}: {message}");
    }
}

/// 28 GHz a tesla, 511 keV, and ħω = 1 eV in the well ½mω²x².
#[test]
fn plasma_and_matter_waves_take_their_textbook_quantities() {
    let plasma = "solver = 'pic'
        scale.density = '1e12 cm^-3'
        grid = { size = ['2 cm'], cells = [64] }
        pic.background_b = [0, 0, '0.1 T']
        variables.gyration = '2*pi*2.7992 GHz'
        species = [{ name = 'electrons', per_cell = 4, temperature = '5.11 keV' }]";
    let settings = setup(plasma, &[]).settings;
    let value = |key: &str| settings.find(key).unwrap().1.value.clone().unwrap();
    let crate::scene::Value::List(field) = value("pic.background_b") else { panic!() };
    assert_close(field[2].number().unwrap(), settings.scope.constants().next().unwrap().1, 1e-5);
    assert_close(value("species.electrons.temperature").number().unwrap(), 0.01, 1e-6);

    let well = "solver = 'nlse'
        scale = { length = '1 nm', mass = 'electron' }
        variables = { omega = '1 eV/(1 hbar)', m = '1 m_e' }
        grid = { size = ['4 nm'], cells = [81] }
        time.end = '9 fs'
        nlse = { a = 0.5, s = 0, potential = 'm*omega^2*x^2/2', initial = 'exp(-m*omega*(x - 0.3 nm)^2/2)' }
        probe = [{ name = 'place', quantity = 'center_x' }]
        measure = [{ name = 'Period', probe = 'place', fit = 'frequency', result = '1/value', theory = '4.1357 fs', tolerance = 0.002 }]";
    assert_measures(&mut start(well, &[]));
}

#[test]
fn nothing_is_measured_on_a_dark_screen() {
    let screen = "probe=[{name='inside', quantity='intensity', from=[1, 0], to=[3, 0], take='peak'}]";
    let mut simulation = start(GLASS, &[screen, "measure=[{name='Place', probe='inside', fit='mean', theory=2}]"]);
    let steps = (1.0 / simulation.time_step()) as u64;
    simulation.advance(2 * steps).unwrap();
    assert!(simulation.measurements()[0].measured.is_none());
    simulation.advance(8 * steps).unwrap();
    assert!(simulation.measurements()[0].measured.is_some_and(|place| (1.0..=3.0).contains(&place)));
}

/// `FUZZ_ROUNDS` asks for more than a quick run's.
#[test]
fn scrambled_quantities_and_formulas_are_read_or_refused_by_name() {
    let pieces = "1 0 2.5 1e308 1e-320 . , e E - − + * × / ÷ ^ ² ⁻³ ⁻ ( ) ^( ^-9999999999 % ° deg nm µm m s fs kg K V T eV Hz \
        c eps0 hbar k da pi i x t n wavelength sin( sqrt( if( hypot( besseli( mie_sphere( < = | ! $ \\ é 漢 \u{a0} \u{202f} _ inf nan";
    let pieces: Vec<&str> = pieces.split(' ').chain([" "; 12]).chain(["1"; 6]).collect();
    let keys = ["variables.extra", "time.end", "scale.length", "measure.1.theory", "source.1.amplitude"];
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let glass = scene(&GLASS.replace("variables.c =", "variables.extra = 1\nvariables.c ="), &[]);
    let mut random = fastrand::Rng::with_seed(24);
    let mut accepted = 0;
    for round in 0..rounds {
        let text: String = (0..random.usize(1..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let mut changed = glass.clone();
        let edit = crate::scene::Edit::set(keys[round % keys.len()], text.as_str());
        match changed.apply(&edit).and_then(|()| Setup::without_adapter(changed)) {
            Ok(setup) => accepted += usize::from(setup.plan.time_step.is_normal()),
            Err(error) => assert!(error.to_string().split(": ").count() > 2, "{text:?}: {error}"),
        }
    }
    assert!(accepted > rounds / 50, "{accepted}");
}
