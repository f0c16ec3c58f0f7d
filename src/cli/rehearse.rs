//! `fieldscope rehearse`.

use std::path::PathBuf;

use serde_json::json;

use super::print;
use super::source::{Edits, Source, or_gallery};
use crate::app::rehearsal::{FRAME, Performance, Rehearsal};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::text::prefixed;

#[derive(clap::Args)]
pub struct Rehearse {
    /// Scenes, by name or path; the whole gallery if there are none
    scenes: Vec<PathBuf>,
    /// How long to play each, unless it ends sooner
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(0..=3600))]
    seconds: u32,
    /// How many times to go through them
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    laps: u32,
    /// Print one JSON line a scene, in seconds and bytes
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    edits: Edits,
}

impl Rehearse {
    pub fn execute(self) -> Result<()> {
        let open = |name: &PathBuf| Ok(Source::open(name, &self.edits)?.setup.scene);
        let scenes = or_gallery(self.scenes).iter().map(open).collect::<Result<Vec<_>>>()?;
        let gpu = Gpu::new()?.with_cache();
        eprintln!("Playing at 1920×1080 on {}", gpu.description());
        let mut rehearsal = Rehearsal::new(&gpu)?;
        let mut failures = 0;
        if !self.json {
            print(format!("{:26}{}", "Scene", HEADINGS.map(|heading| format!("{heading:>12}")).concat()))?;
        }
        for lap in 1..=self.laps {
            for scene in &scenes {
                let name = scene.stem();
                let played = rehearsal.play(scene.clone(), self.seconds.into());
                failures += usize::from(played.is_err());
                print(if self.json { json_line(&name, lap, played) } else { text_line(&name, played) })?;
            }
        }
        match failures {
            0 => Ok(()),
            _ => Err(Error::failure(format!("{failures} of {} would not play", scenes.len() * self.laps as usize))),
        }
    }
}

const HEADINGS: [&str; 11] = [
    "First frame",
    "First step",
    "Usual frame",
    "Slowest",
    "Late frames",
    "Speed",
    "Host memory",
    "GPU memory",
    "Live edit",
    "Shown after",
    "Compiled",
];

/// The median frame and the slowest, and the share that missed 60 Hz.
fn summary(frames: &[f64]) -> [f64; 3] {
    let late = frames.iter().filter(|&&seconds| seconds > FRAME).count();
    [frames[frames.len() / 2], frames[frames.len() - 1], late as f64 / frames.len() as f64]
}

fn json_line(name: &str, lap: u32, played: Result<Performance>) -> String {
    let line = match played {
        Ok(Performance { first_frame, first_step, frames, speed, host_memory, gpu_memory, solver_memory, drags }) => {
            let [median, slowest, late] = summary(&frames);
            json!({
                "scene": name, "lap": lap, "first_frame": first_frame, "first_step": first_step, "frames": frames.len(),
                "median_frame": median, "slowest_frame": slowest, "late": late, "speed": speed,
                "host_memory": host_memory, "gpu_memory": gpu_memory, "solver_memory": solver_memory,
                "live_edits": drags.live_edits, "slowest_edit": drags.cost, "edit_frames": drags.frames,
                "edit_compilations": drags.compilations,
            })
        }
        Err(error) => json!({"scene": name, "lap": lap, "error": error.to_string()}),
    };
    line.to_string()
}

fn text_line(name: &str, played: Result<Performance>) -> String {
    let played = match played {
        Ok(played) => played,
        Err(error) => return format!("{name:26}{error}"),
    };
    let [median, slowest, late] = summary(&played.frames);
    let times = [played.first_frame, played.first_step, median, slowest].map(|seconds| prefixed(seconds, "s"));
    let shares = [late, played.speed].map(|share| format!("{:.0}%", 100.0 * share));
    let sizes = [played.host_memory, played.gpu_memory]
        .map(|bytes| bytes.map_or("unknown".to_owned(), |bytes| prefixed(bytes as f64, "B")));
    let drags = &played.drags;
    let edits = [prefixed(drags.cost, "s"), format!("{} fr", drags.frames), drags.compilations.to_string()];
    let edits = edits.map(|cell| if drags.live_edits > 0 { cell } else { "none".to_owned() });
    let cells: String =
        times.iter().chain(&shares).chain(&sizes).chain(&edits).map(|cell| format!("{cell:>12}")).collect();
    format!("{name:26}{cells}")
}
