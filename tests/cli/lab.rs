//! `fieldscope lab`.

use super::Folder;

#[test]
fn every_experiment_gives_checked_times_however_short_its_budget() {
    let folder = Folder::new();
    for (name, last) in
        [("fdtd", "GPU, tiled"), ("pic", "GPU, fused"), ("binning", "Counting sort"), ("nlse", "tiled f32")]
    {
        let table = folder.succeed(&format!("lab {name} --seconds 0.001"));
        assert!(table.contains(last) && table.contains("Answer off by"), "{table}");
        assert!(table.contains("Left out for lack of time"), "{table}");
    }
}

#[test]
fn the_table_and_the_chart_are_written_once() {
    let (folder, line) = (Folder::new(), "lab fracture --seconds 0.001 --out results");
    assert!(folder.succeed(line).contains("All on the GPU"));
    let rows = folder.table("results/fracture.csv");
    assert_eq!(rows[0], "chart,source,case,x,contestant,stage,value,unit,difference");
    let count = |source: &str| rows.iter().filter(|row| row.contains(source)).count();
    assert_eq!([count(",measured,"), count(",published,")], [5, 2]);
    assert!(folder.read("results/fracture.png").starts_with(b"\x89PNG"));

    let again = folder.run(line);
    assert!(again.status == 2 && again.err.contains("--force"), "{}", again.err);
    assert_eq!(folder.table("results/fracture.csv"), rows);
    folder.succeed(&format!("{line} --force"));
}

#[test]
fn bad_input_is_refused_before_anything_runs() {
    let folder = Folder::new();
    std::fs::write(folder.0.path().join("talk.toml"), "format = 1\n[[cue]]\nlab = 'bining'").unwrap();
    for (line, cause) in [
        ("lab fractur", "did you mean \"fracture\""),
        ("check talk.toml", "cue.1: unknown experiment \"bining\"; did you mean \"binning\""),
        ("lab fdtd --seconds -1", "--seconds"),
        ("lab fdtd --seconds NaN", "--seconds"),
        ("lab fdtd --out cavité.toml", "cannot be written"),
    ] {
        let outcome = folder.run(line);
        assert!(
            outcome.status == 2 && outcome.err.contains(cause) && outcome.out.is_empty(),
            "{line}: {}",
            outcome.err
        );
    }
}
