//! Figures, clips, tables and sweeps, and what is left when writing goes wrong.
//! `tests/readers` opens the other formats with their own readers.

use super::*;

impl Folder {
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path().join(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The cells under the headings, with NaN for what is not a number.
    pub fn numbers(&self, name: &str) -> Vec<Vec<f64>> {
        let row = |line: &String| line.split(',').map(|cell| cell.parse().unwrap_or(f64::NAN)).collect();
        self.table(name)[1..].iter().map(row).collect()
    }
}

#[test]
fn a_picture_opens_as_the_scene_that_it_shows() {
    let folder = Folder::new();
    folder.succeed("render cavité.toml --set m=5 --steps 0 --size 64x48 --out é.PNG");
    assert_eq!(
        folder.succeed("describe é.PNG --set title=A"),
        folder.succeed("describe cavité.toml --set m=5 --set title=A")
    );
    let foreign = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/README.md");
    std::fs::copy(foreign, folder.0.path().join("text.png")).unwrap();
    assert!(folder.run("describe text.png").err.contains("cannot be read as a PNG"));
}

#[test]
fn a_gif_needs_nothing_installed_and_an_mp4_names_ffmpeg() {
    let folder = Folder::new();
    let render = |file: &str| {
        let mut command =
            folder.command(&format!("render cavité.toml --steps 30 --seconds 0.4 --size 96x64 --out {file}"));
        command.env("PATH", "");
        outcome(command)
    };
    assert!(render("clip.gif").err.contains("11 frames, 3 steps apart"));
    let decoder = gif::Decoder::new(std::io::Cursor::new(folder.read("clip.gif"))).unwrap();
    assert_eq!((decoder.width(), decoder.height(), decoder.into_iter().count()), (96, 64, 11));
    let Outcome { status, err, .. } = render("clip.mp4");
    assert!(status == 1 && err.contains("ffmpeg, which is not on the path") && err.contains("GIF"), "{err}");
    assert_eq!(folder.names(""), ["cavité.toml", "clip.gif"]);
}

#[test]
fn a_sweep_sets_measured_against_theory() {
    let folder = Folder::new();
    folder.succeed("run cavité.toml --out out --sweep m=1..3:3");
    assert_eq!(folder.names("out"), ["run_001", "run_002", "run_003", "sweep.csv", "sweep.png"]);
    assert_eq!(folder.table("out/sweep.csv")[0], "m,Frequency measured,Frequency theory");
    let rows = folder.numbers("out/sweep.csv");
    assert_eq!(rows.iter().map(|row| row[0]).collect::<Vec<_>>(), [1.0, 2.0, 3.0]);
    for row in rows {
        let exact = (row[0] / 40.0).hypot(1.0 / 30.0) / 2.0;
        assert!((row[1] / exact - 1.0).abs() < 0.01 && (row[2] - exact).abs() < 1e-12, "{row:?}");
    }
    assert!(folder.run("run cavité.toml --out out --sweep m=2").err.contains("--force"));
    let Outcome { status, err, .. } = folder.run("run cavité.toml --out x --sweep time.step=0.5,9");
    assert!(status == 2 && err.contains("with time.step = 9") && !folder.0.path().join("x").exists(), "{err}");
}

#[test]
fn plots_and_graphs_become_tables() {
    let folder = Folder::new();
    let line = "format = 1\nsolver = 'nlse'\ngrid = { size = [8], cells = [32] }\nnlse.initial = 'exp(-x^2/2 + i*x)'
        probe = [{ name = 'norm', label = '=Norm', quantity = 'norm' }]";
    std::fs::write(folder.0.path().join("line.toml"), line).unwrap();
    folder.succeed("run line.toml --out out --steps 0 --format CSV");
    let names = folder.names("out/plots");
    let density = folder.numbers(&format!("out/plots/{}", names[0]));
    assert!(density.len() >= 33 && density[..33].iter().all(|row| (row[1] - (-row[0] * row[0]).exp()).abs() < 1e-6));
    let norm = format!("out/plots/{}", names.last().unwrap());
    assert_eq!(folder.table(&norm)[0], "t,'=Norm,curve");
    assert!((folder.numbers(&norm)[0][1] - std::f64::consts::PI.sqrt()).abs() < 1e-5);
}

#[test]
fn every_file_of_a_series_is_guarded() {
    let folder = Folder::new();
    folder.succeed("run cavité.toml --out out --steps 5 --every 4 --format openpmd,vtk");
    let series = ["state_00000000.h5", "state_00000004.h5", "state_00000005.h5"];
    assert_eq!(folder.names("out"), [&["probes.csv", "state.npz", "state.pvd"][..], &series, &["vtk"]].concat());
    for name in ["probes.csv", "state.npz", "state.pvd"] {
        std::fs::remove_file(folder.0.path().join("out").join(name)).unwrap();
    }
    for format in ["openpmd", "vtk"] {
        assert_eq!(folder.run(&format!("run cavité.toml --out out --steps 1 --format {format}")).status, 2);
    }
    let forced = folder.run("run cavité.toml --out out --steps 4 --format openpmd --force");
    // Two of its own format, and all of the other.
    let left = format!("earlier run remain there: {} in all", 2 + folder.names("out/vtk").len());
    assert!(forced.status == 0 && forced.err.contains(&left), "{}", forced.err);
}

#[test]
fn a_write_that_fails_keeps_all_that_was_made() {
    let folder = Folder::new();
    std::fs::create_dir(folder.0.path().join("out")).unwrap();
    std::fs::write(folder.0.path().join("out/vtk"), "in the way").unwrap();
    folder.succeed("run cavité.toml --out first --steps 1");
    let Outcome { status, err, .. } = folder.run("run first/state.npz --out out --every 20 --format npz,vtk");
    assert!(status != 0 && err.contains("ez_00000020.vti: cannot be written"), "{err}");
    assert_eq!(folder.names("out"), ["probes.csv", "state_00000020.npz", "vtk"]);
    assert_eq!(folder.numbers("out/probes.csv").last().unwrap()[0], 20.0);
    folder.succeed("run out/state_00000020.npz --out rest --steps 1");
}

#[test]
fn a_plots_table_has_every_sample_of_the_whole_run() {
    let folder = Folder::new();
    folder.succeed("run cavité.toml --out out --steps 2000 --set time.sample_every=1 --format csv");
    folder.succeed("run out/state.npz --out out --steps 100 --format csv");
    let name = format!("out/plots/{}", folder.names("out/plots")[0]);
    let rows = folder.numbers(&name).into_iter().zip(folder.table(&name).into_iter().skip(1));
    let plotted: Vec<_> = rows.filter(|(_, line)| line.contains("E_z")).map(|(row, _)| [row[0], row[1]]).collect();
    let samples: Vec<_> = folder.numbers("out/probes.csv").iter().map(|row| [row[1], row[2]]).collect();
    assert!(samples.len() == 2101 && plotted == samples, "{} of {}", plotted.len(), samples.len());
}

#[test]
fn resuming_into_the_same_folder_carries_on_the_table_and_the_series() {
    let folder = Folder::new();
    let flags = "--every 6 --format npz,vtk";
    folder.succeed(&format!("run cavité.toml --out whole --steps 30 {flags}"));
    folder.succeed(&format!("run cavité.toml --out out --steps 6 {flags}"));
    folder.succeed(&format!("run out/state.npz --out out --steps 6 {flags}"));
    std::fs::copy(folder.0.path().join("out/state.npz"), folder.0.path().join("copy.npz")).unwrap();
    let Outcome { status, err, .. } = folder.run(&format!("run copy.npz --out out --steps 18 {flags} --force"));
    assert!(status == 0 && !err.contains("warning"), "{err}");
    let assert_whole = || {
        for name in ["probes.csv", "state.pvd", "vtk/ez.visit", "state.npz"] {
            assert!(folder.read(&format!("out/{name}")) == folder.read(&format!("whole/{name}")), "{name}");
        }
        assert_eq!(folder.names("out"), folder.names("whole"));
    };
    assert_whole();
    // Going back replaces what came after.
    let back = format!("run out/state_00000018.npz --out out --steps 12 {flags}");
    assert_eq!(folder.run(&back).status, 2);
    folder.succeed(&format!("{back} --force"));
    assert_whole();

    folder.succeed(
        "run out/state.npz --out out --steps 2 --set probe=[{name='energy',quantity='energy'}] --set measure=[]",
    );
    let (table, rows) = (folder.table("out/probes.csv"), folder.numbers("out/probes.csv"));
    assert_eq!(table[0], "step,time,\"left, low\",energy");
    assert!(
        rows.len() == 9 && rows[7][2].is_finite() && rows[7][3].is_nan() && rows[8][2].is_nan() && rows[8][3] > 0.0
    );
}

#[test]
fn a_name_too_long_for_a_file_is_refused_before_the_run() {
    let (folder, long) = (Folder::new(), "n".repeat(300));
    let electrons = format!("--set electrons.+={{name='{long}'}} --format vtk");
    for line in [
        format!("render cavité.toml --out {long}.png"),
        format!("render cavité.toml --out new/{long}.gif"),
        format!("run cavité.toml --out {long}"),
        format!("run cavité.toml --out out {electrons}"),
        format!("run cavité.toml --out out --sweep m=1,2 {electrons}"),
    ] {
        let Outcome { status, err, .. } = folder.run(&format!("{line} --steps 1e12"));
        assert!(status == 2 && err.contains("too long"), "{err}");
    }
    assert_eq!(folder.names(""), ["cavité.toml"]);
}

#[test]
fn a_sweep_says_what_a_plain_run_says_and_gives_no_number_for_an_unfinished_window() {
    let folder = Folder::new();
    let Outcome { status, err, .. } = folder.run("run cavité.toml --out short --sweep m=1,2 --steps 190");
    assert!(status == 0 && err.contains("with m = 2: \"Frequency\" has no number"), "{err}");
    assert!(folder.numbers("short/sweep.csv").iter().all(|row| row[1].is_nan() && row[2] > 0.0));

    let Outcome { status, err, .. } = folder.run("run cavité.toml --out edited --sweep grid.size=[40,30],[44,30]");
    assert!(status == 0 && err.matches("does not cover the edit to grid.size").count() == 1, "{err}");
    let theories: Vec<_> = folder.table("edited/sweep.csv").iter().map(|line| line.ends_with(',')).collect();
    assert_eq!(theories, [false, false, true]);

    let source = "--set source.+={kind='point',frequency=0.05}";
    let plain = folder.run(&format!("run cavité.toml --out x {source} --set source.1.frequency=0.45"));
    let swept = folder.run(&format!("run cavité.toml --out y {source} --sweep source.1.frequency=0.05,0.45"));
    let cause = plain.err.lines().next().unwrap().split_once("cavité.toml: ").unwrap().1;
    assert!(swept.status == plain.status && swept.err.contains(cause), "{}\n{}", plain.err, swept.err);
}

#[test]
fn each_monitor_is_written_as_a_table_and_resumes_to_the_same_one() {
    let folder = Folder::new();
    let scene = "format = 1
        solver = 'fdtd'
        grid = { size = [3, 3], cells = [45, 45], layer = 6 }
        source = [{ kind = 'point', duration = 0.6 }]
        monitor = [
            { name = 'all round', kind = 'far_field', size = 1.2 },
            { name = 'right', kind = 'transmission', center = [0.8, 0], size = [0, 1], frequencies = [0.5, 1.5], count = 11 },
        ]";
    std::fs::write(folder.0.path().join("lamp.toml"), scene).unwrap();
    folder.succeed("run lamp.toml --steps 200 --out whole");
    assert_eq!(folder.names("whole/monitors"), ["all-round.csv", "right.csv"]);
    assert_eq!(folder.table("whole/monitors/all-round.csv")[0], "angle,value");
    assert_eq!(folder.table("whole/monitors/right.csv")[0], "frequency,value");
    let [pattern, spectrum] = ["all-round", "right"].map(|name| folder.numbers(&format!("whole/monitors/{name}.csv")));
    assert!(pattern.len() == 360 && pattern[90][0] == 90.0 && pattern.iter().all(|row| (row[1] - 1.0).abs() < 0.03));
    assert!(spectrum.len() == 11 && spectrum[10][0] == 1.5 && spectrum.iter().all(|row| (row[1] - 1.0).abs() < 1e-5));

    folder.succeed("run lamp.toml --steps 77 --out parts");
    folder.succeed("run parts/state.npz --steps 123 --out parts");
    assert_eq!(folder.read("parts/monitors/all-round.csv"), folder.read("whole/monitors/all-round.csv"));
}
