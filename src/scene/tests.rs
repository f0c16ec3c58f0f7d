//! Reading and editing scenes, through a small schema of the tests' own.

use super::common::{NAME, grid};
use super::*;

const EDGES: Param = grid::boundary(&[("pec", "Wall"), ("periodic", "Periodic")], "'pec'");
const RADIUS: Param = Param::number("radius", "Radius", "How big.").positive().default("1").live();
const START: Param = Param::formula("start", "Start", "At first.");
const GRID: Section = Section::table("grid", "Grid", &[grid::SIZE, grid::CELLS, EDGES]);
const THINGS: Section = Section::list("thing", "Thing", 3, &[NAME, RADIUS, START]);
const SCHEMA: Schema = Schema { axes: (1, 2), sections: &[GRID, THINGS], scaling: super::Scaling::None };

const TEXT: &str = r#"format = 1
solver = "any"

[variables]
twice = "2*gap"  # defined before what it needs
gap = { value = 3, min = 1, max = 5, label = "Gap" }
r = "hypot(x, y)"

[grid]
size = [4, "twice"]
cells = [40, 60.0]  # keep me
boundary = ["periodic", ["pec", "pec"]]

[[thing]]
name = "lens"
radius = "gap/2"

[[thing]]
start = "exp(-r^2)"
"#;

fn read(text: &str, assignments: &[&str]) -> Result<Settings> {
    let mut scene = Scene::parse("s.toml", text)?;
    assignments.iter().try_for_each(|assignment| scene.set(assignment))?;
    scene.solver()?;
    Settings::read(&scene, &SCHEMA)
}

fn radius(assignments: &[&str]) -> f64 {
    read(TEXT, assignments).unwrap().list(&THINGS)[0].number(&RADIUS).unwrap()
}

#[test]
fn variables_defaults_and_edges_are_worked_out() {
    let settings = read(TEXT, &[]).unwrap();
    let grid = Grid::read(settings.table(&GRID), &EDGES).unwrap();
    assert_eq!((grid.size.y, grid.nodes().to_array()), (6.0, [40, 61, 1]));
    assert_eq!(settings.list(&THINGS)[1].number(&RADIUS), Ok(1.0));
    assert_eq!(settings.list(&THINGS)[1].formula(&START).unwrap().at(glam::DVec3::Y, 0.0).re, (-1f64).exp());
    assert_eq!((settings.sliders.len(), settings.sliders[0].value), (1, 3.0));
}

#[test]
fn set_reaches_variables_keys_and_entries() {
    assert_eq!(radius(&[]), 1.5);
    assert_eq!(radius(&["gap=4"]), 2.0);
    assert_eq!(radius(&["thing.lens.radius=sqrt(twice + 3)"]), 3.0);
    assert_eq!(radius(&["Thing.1.Radius = 7"]), 7.0);
    let settings = read(TEXT, &["grid.size=[2*pi, min(gap, 2)]", "time.end=9", "title=Two words"]).unwrap();
    assert_eq!(settings.table(&GRID).numbers(&grid::SIZE).unwrap(), [std::f64::consts::TAU, 2.0]);
    assert_eq!(settings.title(), Some("Two words"));
}

#[test]
fn saving_keeps_comments_and_sliders() {
    let mut scene = Scene::parse("s.toml", TEXT).unwrap();
    assert_eq!(scene.to_string(), TEXT);
    scene.set("gap=4.5").unwrap();
    scene.set("grid.cells=[8, 9]").unwrap();
    assert_eq!(scene.to_string(), TEXT.replace("value = 3", "value = 4.5").replace("[40, 60.0]", "[8, 9]"));
}

#[test]
fn a_change_has_the_strongest_effect_of_what_it_touches() {
    let effect = |assignment: &str| read(TEXT, &[]).unwrap().effect_of_becoming(&read(TEXT, &[assignment]).unwrap());
    assert_eq!(effect("thing.lens.radius=1.5"), None);
    assert_eq!(effect("time.end=2"), Some((Effect::Display, "time.end".into())));
    assert_eq!(effect("thing.lens.radius=2"), Some((Effect::Live, "thing.lens.radius".into())));
    assert_eq!(effect("gap=2"), Some((Effect::Restart, "grid.size".into())));
    assert_eq!(effect("r=x"), Some((Effect::Restart, "thing.2.start".into())));
}

#[test]
fn files_as_people_save_them_read_alike() {
    let shouted =
        TEXT.replace("[grid]", "[Grid]").replace("boundary", "BOUNDARY").replace("\"periodic\"", "\"Periodic\"");
    for text in [format!("\u{feff}{TEXT}"), TEXT.replace('\n', "\r\n"), shouted, TEXT.replace("r^2", "r**2")] {
        assert_eq!(read(&text, &[]).unwrap().effect_of_becoming(&read(TEXT, &[]).unwrap()), None);
    }
}

#[test]
fn mistakes_name_the_key_and_the_cause() {
    for (assignment, expected) in [
        ("thing.lens.raduis=2", "thing.lens.raduis: unknown key \"raduis\"; did you mean \"radius\"?"),
        ("thing.lens.radius=0", "thing.lens.radius: must be above 0, not 0"),
        ("thing.lens.radius=Gap", "thing.lens.radius: unknown name \"Gap\"; did you mean \"gap\"?"),
        ("thing.lens.radius=r", "cannot depend on \"x\""),
        ("thing.lens.radius=nan", "not a finite real number"),
        ("thing.lense.radius=1", "no thing is called \"lense\"; did you mean \"lens\"?"),
        ("thing.2.start=z", "thing.2.start: cannot depend on \"z\""),
        ("thing.2.name=lens", "two entries are called \"lens\""),
        ("gapp=1", "no variable \"gapp\"; did you mean \"gap\"?"),
        ("gap=2*gap", "variables.gap: is defined in terms of itself"),
        ("gap=twice", "defined by each other"),
        ("grid.cells=[4,4,4]", "grid.cells: this solver takes a list of 1 to 2"),
        ("grid.cells=[4,4.5]", "grid.cells: must be a whole number"),
        ("grid.size=[1]", "grid.size: expected a list of 2"),
        ("grid.size=[1,5, 2]", "decimals take a point: write [1.5, 2]"),
        ("grid.boundary=periodc", "did you mean \"periodic\"?"),
        ("format=2", "format: 2 is newer"),
        ("gap", "expected KEY=VALUE"),
    ] {
        let message = read(TEXT, &[assignment]).unwrap_err().to_string();
        assert!(message.contains(expected), "{assignment}: {message}");
    }
    for (typed, advice) in [
        ("radius = 1,5", "write 1.5"),
        ("radius = 2*gap", "write \"2*gap\""),
        ("radius = “2”", "straight"),
        ("radius = { a = 0,5, b = 2 }", "write { a = 0.5, b = 2 }"),
        ("radius =\u{a0}2", "no-break space"),
        ("radius = 2\rstart = 1", "line ends"),
        ("```toml", "backticks"),
        ("radius = True", "write true"),
        ("radius = [−1, 0]", "\"−\" is not the keyboard's minus sign: write -1"),
        ("radius = { a = [0, 1e–3] }", "minus sign: write 1e-3"),
        ("radius = −2", "minus sign: write -2"),
        ("radius = [8, .2]", "a digit on each side of its point, and no leading zeros: write 0.2"),
        ("radius = [8., 2]", "write 8.0"),
        ("radius = -.5", "write -0.5"),
        ("radius = [08, 2]", "no leading zeros: write 8.0"),
        ("radius = 10%", "0.1 for 10%"),
        ("radius = [1, 2*pi]", "write \"2*pi\""),
        ("radius = [pml, 'pec']", "write \"pml\""),
        ("radius = [1 2]", "square brackets and commas"),
        ("radius = [1; 2]", "square brackets and commas"),
        ("radius = (1, 2)", "write [1, 2]"),
    ] {
        let message = read(&TEXT.replace("radius = \"gap/2\"", typed), &[]).unwrap_err().to_string();
        assert!(message.starts_with("s.toml: line 16: ") && message.contains(advice), "{message}");
    }
}

#[test]
fn no_damage_to_a_file_or_a_flag_panics() {
    let mut random = fastrand::Rng::with_seed(2);
    let scraps =
        ["[", "]", "=", ".", "\"", "{", "}", ",", "-1", "1e999", "\n", "thing", "variables", "grid", "é", "0", "1", ""];
    let mut accepted = 0;
    for _ in 0..4000 {
        let (mut text, at) = (TEXT.to_owned(), random.usize(..TEXT.len() - 4));
        text.replace_range(at..at + random.usize(..4), scraps[random.usize(..scraps.len())]);
        accepted += usize::from(read(&text, &[]).is_ok());
        let flag: String = (0..random.usize(..7)).map(|_| scraps[random.usize(..scraps.len())]).collect();
        let _ = read(TEXT, &[&format!("{flag}=[1]")]);
    }
    assert!((100..3900).contains(&accepted));
}

#[test]
fn a_scene_from_a_figure_is_saved_with_the_file_that_the_figure_carried() {
    use crate::export::{Layout, Picture, PictureOptions};
    use crate::testing::{assert_same_state, gpu, state};

    let folder = tempfile::tempdir().unwrap();
    let run = |path: &Path| {
        let mut simulation = crate::Simulation::new(&gpu(), Scene::open(path).unwrap()).unwrap();
        simulation.advance(5).map(|()| simulation).unwrap()
    };
    // Its thresholds are in a file beside it, which is not in the new folder.
    let mut original = run(Path::new("tests/fixtures/scenes/figure.png"));
    let theme = crate::figure::Theme::DARK;
    let options = PictureOptions { size: [64, 64], theme, viewpoint: Default::default(), layout: Layout::Bare };
    let [figure, saved] = ["figure.png", "saved.toml"].map(|name| folder.path().join(name));
    Picture::draw(&mut original, options).unwrap().save(&figure).unwrap();
    for (path, bytes) in Scene::open(&figure).unwrap().to_files(&saved) {
        assert_eq!(path.parent(), Some(folder.path()));
        std::fs::write(path, bytes).unwrap();
    }
    assert_same_state(&state(&mut run(&saved)), &state(&mut original));
}
