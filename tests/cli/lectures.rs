//! Lectures and exercises.

use super::*;

const TALK: &str = "format = 1
[[cue]]
scene = 'cavité.toml'
compare.m = 3
[[cue]]
set.time.speed = 1e12
";

#[test]
fn check_says_whether_each_cue_fits_and_how_fast_it_runs() {
    let folder = Folder::new();
    let write = |text: &str| std::fs::write(folder.0.path().join("talk.toml"), text).unwrap();
    write(TALK);
    let rows: Vec<Value> = serde_json::from_str(&folder.succeed("check talk.toml --json")).unwrap();
    let number = |cue: usize, key: &str| rows[cue][key].as_f64().unwrap();
    assert!(number(0, "speed") > 1.0 && number(1, "speed") < 1e-3, "{rows:?}");
    assert_eq!(number(0, "memory"), 2.0 * number(1, "memory"));
    assert!(rows[1]["advice"].as_str().unwrap().contains("grid.cells = [20, 15]"));

    write(&format!("{TALK}[[cue]]\nset = {{ grid.cells = [20000, 20000], time.step = 1e-3 }}"));
    let Outcome { status, out, .. } = folder.run("check talk.toml");
    let verdicts: Vec<&str> = out.lines().map(|line| &line[..4]).collect();
    assert_eq!((status, verdicts), (1, vec!["fits", "slow", "FAIL"]), "{out}");

    write(&format!("{TALK}view = 'intensty'"));
    let Outcome { status, err, .. } = folder.run("check talk.toml");
    assert!(status == 2 && err.contains("cue.2: view") && err.contains("did you mean \"intensity\""), "{err}");
}

#[test]
fn a_lecture_travels_as_one_file_and_a_scene_as_an_exercise() {
    let folder = Folder::new();
    std::fs::write(folder.0.path().join("talk.toml"), TALK).unwrap();
    folder.succeed("render talk.toml --out talk.lecture");
    folder.succeed("exercise cavité.toml --out homework.toml --unknown m --set m=3");
    std::fs::remove_file(folder.0.path().join("cavité.toml")).unwrap();
    assert_eq!(folder.succeed("check talk.lecture").lines().count(), 2);
    let rows: Vec<Value> = serde_json::from_str(&folder.succeed("check homework.toml --json")).unwrap();
    let frequency = (3.0f64 / 40.0).hypot(1.0 / 30.0) / 2.0;
    assert!(rows[0]["theory"].is_null() && (rows[0]["measured"].as_f64().unwrap() / frequency - 1.0).abs() < 0.01);
    for (line, cause) in [
        ("render talk.lecture --out talk.png", "must end in .pdf, .mp4 or .lecture"),
        ("render talk.lecture --out talk.lecture", "--force"),
        ("exercise lens --out a.toml --free focal_lenth", "did you mean \"focal_length\""),
        ("exercise lens --out a.toml --free n --unknown n", "cannot be free"),
    ] {
        let Outcome { status, err, .. } = folder.run(line);
        assert!(status == 2 && err.contains(cause), "{line}: {err}");
    }
}
