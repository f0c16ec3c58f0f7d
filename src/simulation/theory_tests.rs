//! A theory follows an edit, or withdraws.

use super::Setup;
use crate::formula::Formula;
use crate::scene::common::{claim, measure, probe};
use crate::scene::{Edit, Effect, Scene, Table};
use crate::testing::assert_close;

fn edited(scene: &Scene, assignments: &[&str]) -> Setup {
    let mut scene = scene.clone();
    assignments.iter().for_each(|assignment| scene.set(assignment).unwrap());
    Setup::without_adapter(scene).unwrap_or_else(|error| panic!("{assignments:?}: {error}"))
}

fn slits(assignments: &[&str]) -> Setup {
    edited(&Scene::open("double-slit").unwrap(), assignments)
}

fn cause(setup: &Setup) -> Option<&str> {
    assert_eq!(setup.measures[0].theory.is_nan(), setup.measures[0].withdrawn_by.is_some());
    setup.measures[0].withdrawn_by.as_deref()
}

const DRAG: &str = "object.wall.center=['wall + 6', 0]";

#[test]
fn a_theory_need_not_be_real_where_it_does_not_hold() {
    let toml = "solver = 'nlse'
        variables = { g = -1 }
        grid = { size = [8], cells = [32] }
        nlse.initial = 'exp(-x^2)'
        probe = [{ name = 'norm', quantity = 'norm' }]
        measure = [{ name = 'Rate', probe = 'norm', fit = 'last', theory = 'sqrt(g)', when = 'g > 0' }]";
    let read = |changes: &[&str]| super::Setup::without_adapter(crate::testing::scene(toml, changes));
    assert!(read(&[]).is_ok());
    assert!(read(&["measure.1.when=1"]).is_err() && read(&["measure.1.theory=sqrt(gg)"]).is_err());
}

#[test]
fn theory_follows_its_variables_and_outlasts_changes_to_resolution_and_looks() {
    assert_close(slits(&["wall=-4"]).measures[0].theory, 2.61, 0.005);
    for assignment in [
        "wall=-4",
        "width=1",
        "grid.cells=[800, 500]",
        "grid.layer=14",
        "grid.boundary=[PML, pml]",
        "time.step=0.01",
        "time.end=80",
        "view.boost=0",
        "title=Mine",
        "object.wall.name=plate",
        "object.wall.thickness='1/5'",
        "source.light.amplitude=1",
        "probe.first_dark.plot=linear",
        "probe.first_dark.label=Dark",
        "probe.fringes.from=[3, -9]",
        "probe.+={ name = 'more', quantity = 'energy' }",
        "measure.1.tolerance=0.1",
    ] {
        let setup = slits(&[assignment]);
        assert_eq!((cause(&setup), setup.theories.len()), (None, 3), "{assignment}");
        assert!(!setup.scene.to_string().contains("withdrawn"));
    }
}

#[test]
fn any_other_edit_to_the_physics_withdraws_measures_and_curves() {
    for (assignment, expected) in [
        (DRAG, "object.wall.center"),
        ("object.wall.center=[-10, 0]", "object.wall.center"),
        ("object.wall.slits=3", "object.wall.slits"),
        ("object.+={ name = 'rod', shape = 'ball', epsilon = 4 }", "object.rod"),
        ("object=[]", "object.wall"),
        ("source.light.frequency=1.2", "source.light.frequency"),
        ("grid.boundary=[pml, periodic]", "grid.boundary"),
        ("fdtd.initial.ez=exp(-x^2 - y^2)", "fdtd.initial"),
    ] {
        let setup = slits(&[assignment]);
        assert_eq!((cause(&setup), setup.theories.len()), (Some(expected), 0), "{assignment}");
    }
    let moved = slits(&["probe.first_dark.from=[8, 0]"]);
    assert_eq!((cause(&moved), moved.theories.len()), (Some("probe.first_dark.from"), 3));
}

#[test]
fn a_withdrawal_is_saved_and_lasts_until_the_scene_is_back_or_the_theory_is_written_anew() {
    let saved = Scene::parse("saved.toml", &slits(&[DRAG]).scene.to_string()).unwrap();
    assert!(cause(&edited(&saved, &[])).is_some() && cause(&edited(&saved, &["gap=4"])).is_some());
    let back = edited(&saved, &["object.wall.center=['wall', 0]"]);
    assert_eq!((cause(&back), back.theories.len()), (None, 3));
    let both = edited(&saved, &["object.wall.slits=3"]).scene;
    assert!(cause(&edited(&both, &["object.wall.center=['wall', 0]"])).is_some());

    for own in [edited(&saved, &["measure.1.theory=2.61"]), slits(&["measure.1.theory=2.61", DRAG])] {
        assert_eq!((own.measures[0].theory, own.theories.len()), (2.61, 0));
    }
    assert_eq!(cause(&slits(&["measure.1.universal=true", DRAG])), None);
    let mut vouched = saved.clone();
    vouched.apply(&Edit::remove("measure.1.withdrawn")).unwrap();
    assert_eq!(cause(&edited(&vouched, &[])), None);
}

#[test]
fn a_constant_that_the_theory_does_not_use_is_a_premise_unless_the_scene_has_no_sliders() {
    let scene = |period: &str| {
        let text = format!(
            "format = 1\nsolver = 'nlse'
            variables = {{ period = {period}, k = '2*pi/period', n = 64 }}
            grid = {{ size = [8], cells = ['n'], boundary = 'periodic' }}
            nlse.initial = 'exp(i*k*x)'
            probe = [{{ name = 'norm', quantity = 'norm' }}]
            measure = [{{ name = 'Norm', probe = 'norm', fit = 'mean', theory = '2*period' }}]"
        );
        Scene::parse("own.toml", &text).unwrap()
    };
    let with_slider = scene("{ value = 4, min = 2, max = 8 }");
    assert_eq!(cause(&edited(&with_slider, &["k=pi"])), Some("variables.k"));
    assert_eq!(cause(&edited(&with_slider, &["period=8", "n=128"])), None);
    assert_eq!(cause(&edited(&scene("4"), &["k=pi"])), None);
}

#[test]
fn every_gallery_scene_keeps_its_theory_under_its_sliders_and_loses_it_with_any_entry() {
    let mut removals = 0;
    for setup in Setup::gallery().unwrap() {
        let name = setup.scene.origin();
        let moves: Vec<_> =
            setup.settings.sliders.iter().take(1).map(|own| format!("{}={}", own.name, own.min)).collect();
        let moved = edited(&setup.scene, &moves.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(!moved.scene.to_string().contains("withdrawn"), "{name}");
        let lists = setup.method.schema.sections.iter().filter(|section| section.most.is_some());
        // A monitor is a premise only of the measures that read it.
        let lists = lists.filter(|section| section.key != "monitor");
        for section in lists.filter(|section| section.params.iter().any(|param| param.effect != Effect::Display)) {
            let Some(last) = setup.settings.list(section).last() else { continue };
            let mut scene = setup.scene.clone();
            scene.apply(&Edit::remove(&last.path)).unwrap();
            let Ok(less) = Setup::without_adapter(scene) else { continue };
            let tables = less.settings.list(&measure::SECTION).iter();
            // The levels are the same whichever state is loaded.
            let is_level = |name: &String| {
                let mut probes = less.settings.list(&probe::SECTION).iter();
                let read = probes.find(|own| own.text(&probe::NAME) == Ok(name));
                let quantity = read.and_then(|own| own.text(&probe::QUANTITY).ok()).unwrap_or_default();
                quantity.starts_with("level_") || quantity == "bound_states"
            };
            let reads_level =
                |table: &Table| Formula::names_in(table.text(&measure::PROBE).unwrap()).iter().all(is_level);
            let is_state = ["level", "imprint"].contains(&section.key);
            let holds = |table: &Table| table.flag(&claim::UNIVERSAL) || (is_state && reads_level(table));
            let mut particular = less.measures.iter().zip(tables).filter(|(_, table)| !holds(table));
            assert!(particular.all(|(measure, _)| measure.theory.is_nan()) && less.theories.is_empty(), "{name}");
            removals += 1;
        }
    }
    assert!(removals > 30, "{removals}");
}
