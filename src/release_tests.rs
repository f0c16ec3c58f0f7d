//! Files that the first release wrote or shipped still open whole, and give the same physics.
//! `tests/fixtures/README.md` says how each was made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::gpu::Limits;
use crate::scene::lecture::{Cue, Document, Lecture, Subject};
use crate::simulation::Setup;
use crate::testing::{gpu, numbers, relative_error, state};
use crate::{Scene, Simulation, Snapshot};

/// Surfaces, losses and open edges are now treated more exactly, which accounts for up to this share.
const TOLERANCE: f64 = 0.02;

fn fixture(name: &str) -> PathBuf {
    Path::new("tests/fixtures").join(name)
}

/// The earlier and the later snapshot of each run whose name starts with `subject`.
fn runs(subject: &str) -> BTreeMap<String, Vec<Snapshot>> {
    let mut runs: BTreeMap<String, Vec<Snapshot>> = BTreeMap::new();
    for entry in fixture("continued").read_dir().unwrap().map(Result::unwrap) {
        let file = entry.file_name().into_string().unwrap();
        if let Some((name, _step)) = file.rsplit_once('-').filter(|_| file.starts_with(subject)) {
            let snapshots = runs.entry(name.to_owned()).or_default();
            snapshots.push(Snapshot::open(entry.path()).unwrap());
            snapshots.sort_by_key(|snapshot| snapshot.clock.step);
        }
    }
    runs
}

/// Runs on to the snapshot's step, and gives the largest relative error there, with the array that has it.
fn error_on_reaching(mut simulation: Simulation, expected: &Snapshot) -> (f64, String) {
    simulation.advance(expected.clock.step - simulation.step()).unwrap();
    assert!((simulation.time() - expected.clock.time()).abs() < 1e-12);
    let found = state(&mut simulation);
    let renumbers_particles = expected.scene.to_string().contains("moving_window");
    // The electromagnetic field is compared as a whole, and so is the current.
    let mut groups: BTreeMap<&str, [Vec<f64>; 2]> = BTreeMap::new();
    for array in expected.arrays.0.keys().filter(|array| !array.starts_with("_state/")) {
        let group = match array.as_bytes() {
            [b'e' | b'b' | b'h', _] => "fields",
            [b'j', _] => "current",
            _ => array,
        };
        for (values, arrays) in groups.entry(group).or_default().iter_mut().zip([&found, &expected.arrays]) {
            values.extend(numbers(arrays, array));
            if renumbers_particles && group.starts_with("species") {
                values.sort_by(f64::total_cmp);
            }
        }
    }
    let errors = groups.iter().map(|(group, [found, expected])| match found {
        _ if found.len() != expected.len() => (f64::INFINITY, group.to_string()),
        _ if found == expected => (0.0, group.to_string()),
        _ => (relative_error(found, expected), group.to_string()),
    });
    errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

/// Each run must reach its later snapshot from the earlier one, and from step 0 unless it is named in `only_resumed`.
fn assert_runs_agree(subject: &str, count: usize, only_resumed: &[&str]) {
    let runs = runs(subject);
    assert_eq!(runs.len(), count);
    let mut errors = BTreeMap::new();
    for (name, snapshots) in runs {
        let [earlier, later] = &snapshots[..] else { panic!("{name} needs two snapshots") };
        let resumed = Simulation::resume(&gpu(), earlier).unwrap();
        let migrated = resumed.scene().clone();
        errors.insert(format!("{name}, resumed"), error_on_reaching(resumed, later));
        if !only_resumed.contains(&name.as_str()) {
            let mut scene = later.scene.clone();
            if name == "plasma-mirror" {
                // The changelog's step for a plasma that is to drain.
                scene.set("species.1.inflow=false").unwrap();
            }
            if name == "wave-space" {
                // It has the changelog's step for an absorbing potential.
                assert!(migrated.to_string().contains("layer_strength"));
                scene = migrated;
            }
            let fresh = Simulation::on_any_grid(&gpu(), scene).unwrap();
            errors.insert(format!("{name}, from step 0"), error_on_reaching(fresh, later));
        }
    }
    errors.iter().for_each(|(run, (error, array))| println!("{run}: {error:.1e} in {array}"));
    errors.retain(|_, (error, _)| error.is_nan() || *error >= TOLERANCE);
    assert!(errors.is_empty(), "{errors:?}");
}

#[test]
fn light_runs_as_it_did() {
    // Its objects and electrons were added while it ran.
    assert_runs_agree("light", 8, &["light-by-hand"]);
}

#[test]
fn plasma_runs_as_it_did() {
    // A focused laser now has its stated amplitude, and a quiet start deals out thermal momenta differently.
    assert_runs_agree("plasma", 9, &["plasma-wake", "plasma-window"]);
}

#[test]
fn condensates_run_as_they_did() {
    assert_runs_agree("wave", 6, &[]);
}

#[test]
fn fibres_break_as_they_did() {
    assert_runs_agree("fibres", 2, &[]);
}

#[test]
fn scene_files_and_figures_give_the_probes_that_they_did() {
    for name in ["by-hand.toml", "dark-soliton.toml", "figure.png"] {
        let path = fixture("scenes").join(name);
        let mut table = csv::Reader::from_path(path.with_extension("csv")).unwrap();
        let columns = table.headers().unwrap().clone();
        let rows: Vec<Vec<f64>> = table.deserialize().map(Result::unwrap).collect();
        let [steps, end, ..] = rows[rows.len() - 1][..] else { panic!("{name} has no step and time") };
        let mut scene = Scene::open(&path).unwrap();
        if name == "dark-soliton.toml" {
            // The default step now follows the state.
            scene.set(&format!("time.step={}", end / steps)).unwrap();
        }
        let mut simulation = Simulation::new(&gpu(), scene).unwrap();
        simulation.advance(steps as u64).unwrap();
        for (column, probe) in columns.iter().enumerate().skip(2) {
            let found: Vec<f64> = simulation.probe(probe).unwrap().iter().map(|[_, value]| *value).collect();
            let expected: Vec<f64> = rows.iter().map(|row| row[column]).collect();
            let error = relative_error(&found, &expected);
            println!("{name}, {probe}: {error:.1e}");
            assert!(error < TOLERANCE, "{name}, {probe}: {error}");
        }
    }
}

/// The gallery's copies of these have changed since, but a user may have saved the old ones.
#[test]
fn scenes_that_have_since_been_rewritten_open_with_their_theories() {
    for name in ["grid-heating", "laser-wakefield", "self-focusing"] {
        let path = fixture(&format!("scenes/{name}.toml"));
        let text = std::fs::read_to_string(&path).unwrap();
        let setup = Setup::new(Scene::open(&path).unwrap(), &Limits::default()).unwrap();
        assert_eq!(setup.scene.to_string(), text.replace('\r', ""));
        assert_eq!(setup.measures.len(), text.matches("[[measure]]").count());
        assert_eq!(setup.theories.len(), text.matches("[[theory]]").count());
    }
}

fn lecture(name: &str) -> Lecture {
    let Document::Lecture(lecture) = Document::open(&fixture("lectures").join(name)).unwrap() else { panic!("{name}") };
    for cue in &lecture.cues {
        Setup::of_cue(cue, |scene| Setup::new(scene, &Limits::default())).unwrap();
    }
    lecture
}

fn scene_of(cue: &Cue) -> &Scene {
    let Subject::Scene { scene, .. } = &cue.subject else { panic!("{cue:?}") };
    scene
}

#[test]
fn a_lecture_made_in_the_window_opens_whole() {
    let [first, second] = &lecture("my-lecture.toml").cues[..] else { panic!("it has two cues") };
    let by_hand = Scene::open(fixture("scenes/by-hand.toml")).unwrap().to_string();
    for cue in [first, second] {
        assert_eq!(scene_of(cue).to_string().trim(), by_hand.trim());
    }
    assert_eq!(first.caption, "Built by hand");
    assert_eq!(first.stop, Some(26.55));
    assert_eq!(second.view.as_deref(), Some("hx"));
    assert_eq!([second.zoom, second.speed], [1.25, 2.0]);
    assert!(second.question.as_ref().is_some_and(|asked| asked.text == "Which?" && asked.answer == "The bluer."));
    assert!(matches!(&second.subject, Subject::Scene { compare, .. } if compare[0].key == "colour"));
}

#[test]
fn a_shipped_lecture_with_an_added_cue_opens_whole() {
    let cues = lecture("condensates.toml").cues;
    assert_eq!(cues.len(), 11);
    let added = cues.iter().find(|cue| cue.caption == "From the gallery").unwrap();
    let setup = Setup::new(scene_of(added).clone(), &Limits::default()).unwrap();
    assert!(setup.settings.sliders.iter().any(|slider| slider.name == "E" && slider.value == 1.43));
}
