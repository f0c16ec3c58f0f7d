//! Runs that are stopped, killed, or started beside another.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::*;

const ENDLESS: &str = "run cavité.toml --out out --steps 1000000000 --every 100000";

/// A program under way, which does not outlive its test.
struct Running(Child);

impl Running {
    /// Returns once a file whose name starts so has appeared in `watched`.
    fn until(mut command: Command, folder: &Folder, watched: &str, awaited: &str) -> Self {
        let (running, started) = (Self(command.stderr(Stdio::piped()).spawn().unwrap()), Instant::now());
        while !folder.0.path().join(watched).exists()
            || !folder.names(watched).iter().any(|name| name.starts_with(awaited))
        {
            assert!(started.elapsed() < Duration::from_secs(120));
            std::thread::sleep(Duration::from_millis(10));
        }
        running
    }

    fn send(&self, signal: &str) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -{signal} {}", self.0.id())]).status().unwrap().success()
        );
    }

    fn stop(mut self, signal: &str) -> (Option<i32>, String) {
        self.send(signal);
        let started = Instant::now();
        while self.0.try_wait().unwrap().is_none() {
            assert!(started.elapsed() < Duration::from_secs(60), "it goes on");
            std::thread::sleep(Duration::from_millis(10));
        }
        (self.0.wait().unwrap().code(), std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_signal_leaves_the_samples_and_a_snapshot_that_resumes() {
    for signal in ["INT", "TERM", "HUP"] {
        let folder = Folder::new();
        let mut command = folder.command(ENDLESS);
        // SAFETY: `signal` may be called between fork and exec. The tests themselves may be running under `nohup`.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            })
        };
        let (status, err) = Running::until(command, &folder, "out", "state_").stop(signal);
        assert!(status == Some(1) && err.contains("fieldscope run \"out/state.npz\" --out \"out\""), "{err}");
        assert_eq!(folder.names("out"), ["probes.csv", "state.npz", "state_00000000.npz"]);
        folder.succeed("run out/state.npz --out rest --steps 0");
        let step = folder.numbers("rest/probes.csv")[0][0];
        folder.succeed("run out/state.npz --out out --steps 9");
        folder.succeed(&format!("run cavité.toml --out whole --steps {}", step + 9.0));
        for name in ["state.npz", "probes.csv"] {
            assert!(folder.read(&format!("out/{name}")) == folder.read(&format!("whole/{name}")), "{name}");
        }
    }
}

#[test]
fn a_run_under_nohup_outlives_its_terminal_and_keeps_others_out_of_its_folder() {
    let folder = Folder::new();
    let mut command = Command::new("nohup");
    command
        .current_dir(folder.0.path())
        .arg(env!("CARGO_BIN_EXE_fieldscope"))
        .args(ENDLESS.split(' '))
        .stdout(Stdio::null());
    let mut first = Running::until(command, &folder, "out", "state_");
    first.send("HUP");
    for line in ["run cavité.toml --out out --force", "run cavité.toml --out ./out/ --sweep m=1,2"] {
        let Outcome { status, err, .. } = folder.run(line);
        assert!(status == 2 && err.contains("another run is writing to this folder"), "{err}");
    }
    // This looks for abandoned drafts, and must leave the run's own.
    folder.succeed("render cavité.toml --steps 0 --size 32x32 --out out/a.png");
    assert!(first.0.try_wait().unwrap().is_none());
    assert_eq!(first.stop("TERM").0, Some(1));
    assert!(folder.table("out/probes.csv").len() > 1);
}

#[test]
fn after_a_kill_the_next_run_takes_up_the_draft_and_clears_it_away() {
    let (folder, flags) = (Folder::new(), "--every 10 --format npz,vtk");
    let command = folder.command(&format!("run cavité.toml --out out --steps 1e9 {flags}"));
    Running::until(command, &folder, "out", "state_00000030").stop("KILL");
    assert!(folder.names("out")[0].starts_with(".draft"));
    folder.succeed(&format!("run out/state_00000020.npz --out out --steps 20 {flags} --force"));
    folder.succeed(&format!("run cavité.toml --out whole --steps 40 {flags}"));
    for name in ["probes.csv", "state.pvd"] {
        assert!(folder.read(&format!("out/{name}")) == folder.read(&format!("whole/{name}")), "{name}");
    }
    assert!(["out", "out/vtk"].iter().all(|inner| !folder.names(inner)[0].starts_with('.')));
}

#[test]
fn ctrl_c_leaves_no_part_of_a_clip() {
    let folder = Folder::new();
    let command = folder.command("render cavité.toml --out out/a.gif --steps 1000000000");
    let running = Running::until(command, &folder, "out", ".draft");
    let (status, err) = running.stop("INT");
    assert!(status == Some(1) && err.contains("was not written") && folder.names("out").is_empty(), "{err}");
}

#[test]
fn ctrl_c_stops_a_relaxation_that_would_never_end() {
    let folder = Folder::new();
    let scene = "format = 1\nsolver = 'nlse'\ngrid = { size = [8], cells = [32] }\ntime.end = 1
        nlse = { initial = 'exp(-x^2)', potential = 'x^2', relax = { time = 1e9 } }
        probe = [{ name = 'norm', quantity = 'norm' }]
        measure = [{ name = 'Norm', probe = 'norm', fit = 'drift', theory = 0 }]";
    std::fs::write(folder.0.path().join("relax.toml"), scene).unwrap();
    for (line, watched, awaited) in [
        ("run relax.toml --out a", "a", ".draft"),
        ("run relax.toml --out b --sweep nlse.s=0,1", "b/run_001", ".draft"),
        ("render relax.toml --out c/clip.gif", "c", ".draft"),
        ("render relax.toml --out d/figure.png", "d", ""),
        ("check relax.toml", "", "relax"),
    ] {
        std::fs::create_dir_all(folder.0.path().join("d/any")).unwrap();
        let running = Running::until(folder.command(line), &folder, watched, awaited);
        std::thread::sleep(Duration::from_millis(700));
        let (status, err) = running.stop("INT");
        assert!(matches!(status, Some(1 | 130)), "{line}: {err}");
    }
    assert!(!folder.0.path().join("a").exists() && folder.names("c").is_empty());
}
