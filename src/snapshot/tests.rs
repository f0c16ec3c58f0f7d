//! Snapshots from other times: older releases, newer ones, and damaged disks.

use super::*;
use crate::Simulation;
use crate::testing::{assert_same_state, gpu, numbers, relative_error, state};

fn fixture(solver: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{solver}.npz"))
}

/// Another adapter wrote the fixtures, so they agree to rounding and not to the bit.
#[test]
fn the_first_release_s_snapshots_still_resume() {
    for method in crate::solvers::REGISTRY {
        let mut snapshot = Snapshot::open(fixture(method.name)).unwrap();
        if method.name == "nlse" {
            // The default step follows the state, and so is not the one that the fixture took.
            Simulation::resume(&gpu(), &snapshot).unwrap().advance(10).unwrap();
            snapshot.scene.set(&format!("time.step={}", snapshot.clock.time_step)).unwrap();
        }
        let mut resumed = Simulation::resume(&gpu(), &snapshot).unwrap();
        let mut unbroken = Simulation::on_any_grid(&gpu(), snapshot.scene).unwrap();
        assert_eq!(resumed.step(), 12);
        resumed.advance(10).and_then(|()| unbroken.advance(22)).unwrap();
        let (found, expected) = (state(&mut resumed), state(&mut unbroken));
        for name in expected.0.keys().filter(|name| !name.starts_with("_state/")) {
            let (found, expected) = (numbers(&found, name), numbers(&expected, name));
            assert!(found == expected || relative_error(&found, &expected) < 1e-3, "{}: {name}", method.name);
        }
    }
}

#[test]
fn a_snapshot_from_before_the_audit_resumes_on_a_coarse_grid_and_says_so() {
    let mut snapshot = Snapshot::open(fixture("fdtd")).unwrap();
    snapshot.scene.set("source.1.frequency=3").unwrap();
    assert!(Simulation::new(&gpu(), snapshot.scene.clone()).is_err_and(|error| error.is_bad_input()));
    let mut resumed = Simulation::resume(&gpu(), &snapshot).unwrap();
    resumed.advance(10).unwrap();
    assert!(resumed.setup().shows_artefact && resumed.step() == 22);
}

#[test]
fn live_edits_and_painted_regions_survive_a_snapshot() {
    let folder = tempfile::tempdir().unwrap();
    let stroke =
        |list: &str, keys: &str| format!("{list}.+={{ shape = 'stroke', points = [[0, 0], [1, 0.3]], {keys} }}");
    for (solver, edits) in [
        ("fdtd", ["source.1.frequency=1.7".to_owned(), stroke("object", "radius = 0.15, epsilon = 0.3")]),
        ("pic", ["pic.background_b=[0, 0, 3]".to_owned(), "time.step=0.01".to_owned()]),
        ("nlse", ["nlse.s=-1.6".to_owned(), stroke("wall", "radius = 0.5, height = 4")]),
        (
            "fracture",
            [stroke("patch", "toughness = 0"), stroke("patch", "center = [-4, -5], radius = 3, toughness = 3")],
        ),
    ] {
        let mut unbroken = Simulation::resume(&gpu(), &Snapshot::open(fixture(solver)).unwrap()).unwrap();
        for edit in edits {
            unbroken.edit(&[crate::scene::Edit::parse(&edit).unwrap()]).and_then(|()| unbroken.advance(3)).unwrap();
        }
        assert_eq!(unbroken.step(), 18, "{solver} started again");
        let path = folder.path().join("edited.npz");
        unbroken.snapshot().unwrap().save(&path).unwrap();
        let mut resumed = Simulation::resume(&gpu(), &Snapshot::open(&path).unwrap()).unwrap();
        resumed.advance(7).and_then(|()| unbroken.advance(7)).unwrap();
        assert_same_state(&state(&mut resumed), &state(&mut unbroken));
        assert_eq!(resumed.time(), unbroken.time());
    }
}

#[test]
fn a_newer_format_and_an_array_larger_than_its_file_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("other.npz");
    let mut newer = Arrays::default();
    newer.insert("format", &[], vec![FORMAT + 1]);
    files::write(&path, |file| npz::write(file, &[], &[&newer])).unwrap();
    assert!(Snapshot::open(&path).unwrap_err().to_string().contains("2 is newer than 1; update Fieldscope"));

    let mut bytes = std::fs::read(fixture("fracture")).unwrap();
    let (honest, boastful) = (b"(16, 16, ), }       ", b"(99999999999, 9), } ");
    let at = bytes.windows(honest.len()).position(|window| window == honest).unwrap();
    bytes[at..][..boastful.len()].copy_from_slice(boastful);
    std::fs::write(&path, bytes).unwrap();
    assert!(Snapshot::open(&path).unwrap_err().to_string().contains("claims to be larger than the file"));
}

#[test]
fn no_damage_to_a_snapshot_panics_or_goes_unnoticed() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(4));
    let (path, whole) = (folder.path().join("damaged.npz"), std::fs::read(fixture("nlse")).unwrap());
    let original = Snapshot::open(fixture("nlse")).unwrap();
    for _ in 0..400 {
        let (mut bytes, at) = (whole.clone(), random.usize(..whole.len()));
        std::fs::write(&path, &bytes[..at]).unwrap();
        assert!(Snapshot::open(&path).unwrap_err().is_bad_input());
        bytes[at] ^= 1 << random.u8(..8);
        std::fs::write(&path, bytes).unwrap();
        // The archive has bytes that mean nothing, and an array that loses its name is missed on resuming.
        if let Ok(read) = Snapshot::open(&path) {
            assert_eq!((read.clock, read.scene.to_string()), (original.clock, original.scene.to_string()));
            assert!(
                read.arrays.0.iter().all(|(name, array)| original.arrays.0.get(name).is_none_or(|own| own == array))
            );
        }
    }
}
