//! Each export takes what it needs of the run at once, and leaves the rest to its thread.

use std::path::{Path, PathBuf};

use super::jobs::Work;
use crate::app::App;
use crate::error::{Error, Result};
use crate::export::{
    ClipFormat, Curves, Exhibit, Format, Layout, Meter, Picture, PictureOptions, ProbeTable, Recording, Sweep,
    SweepOptions, record_clip,
};
use crate::files::{plain_name, unused};
use crate::simulation::Simulation;

const CAPTURE_SIZE: [u32; 2] = [1920, 1080];

/// `task` writes to the path that it is given.
fn work(path: PathBuf, is_long: bool, task: impl FnOnce(&Path, Meter<'_>) -> Result<()> + Send + 'static) -> Work {
    let own = path.clone();
    Work { path, is_long, task: Box::new(move |meter| task(&own, meter).map(|()| format!("Saved {}", own.display()))) }
}

impl Work {
    /// Says that there is a second file, with this extension.
    fn and(self, extension: &'static str) -> Self {
        Self { task: Box::new(move |meter| Ok(format!("{} and .{extension}", (self.task)(meter)?))), ..self }
    }
}

impl App {
    /// A path named after the scene and `detail`, with the first of `extensions`, that is free with each of them.
    fn free_path(&self, detail: &str, extensions: &[&str]) -> PathBuf {
        let stem = self.simulation.scene().stem().replace('.', "-");
        let name = format!("{}-{detail}", stem.split("-step-").next().unwrap_or_default());
        unused(&self.files.folder, &name, extensions).with_added_extension(extensions[0])
    }

    fn this_step(&self) -> String {
        format!("step-{}", self.simulation.step())
    }

    fn draw_stage(&mut self, options: PictureOptions) -> Result<Picture> {
        let Some(comparison) = &mut self.fork else { return Picture::draw(&mut self.simulation, options) };
        let [first, second] = comparison.names(self.simulation.setup());
        let original = Exhibit { name: &first, simulation: &mut comparison.fork.original };
        Picture::compare([original, Exhibit { name: &second, simulation: &mut self.simulation }], options)
    }

    /// A picture and a snapshot of this very step.
    pub(super) fn capture(&mut self) -> Result<Work> {
        let options =
            PictureOptions { size: CAPTURE_SIZE, theme: self.theme, viewpoint: self.viewpoint, layout: Layout::Whole };
        let (snapshot, picture) = (self.simulation.request_snapshot()?, self.draw_stage(options)?);
        let both = work(self.free_path(&self.this_step(), &["png", "npz"]), false, move |path, meter| {
            picture.save(path)?;
            crate::export::save_snapshot(&snapshot()?, &path.with_extension("npz"), meter)
        });
        Ok(both.and("npz"))
    }

    pub(super) fn figure_file(&mut self) -> Result<Work> {
        let picture = self.draw_stage(self.exports.choices.figure.options(self.viewpoint))?;
        Ok(work(self.free_path(&self.this_step(), &["png"]), false, move |path, meter| {
            meter.report(1, 2).and_then(|()| picture.save(path))
        }))
    }

    pub(super) fn clip_file(&mut self) -> Result<Work> {
        let clip = &self.exports.choices.clip;
        let (options, plan) =
            (clip.look.options(self.viewpoint), (clip.format, clip.timetable(self.simulation.setup())));
        let (start, detail): (Box<dyn FnOnce() -> Result<Simulation> + Send>, _) = if clip.is_from_start {
            let (gpu, scene) = (self.simulation.gpu().clone(), crate::export::scene_as_shown(&self.simulation)?);
            (Box::new(move || Simulation::new(&gpu, scene)), "clip".to_owned())
        } else {
            (Box::new(self.simulation.request_copy()?), format!("{}-clip", self.this_step()))
        };
        let extension = if clip.format == ClipFormat::Gif { "gif" } else { "mp4" };
        Ok(work(self.free_path(&detail, &[extension]), true, move |path, meter| {
            plan.0.check()?;
            record_clip(&mut start()?, path, plan, options, meter)?.0.finish()
        }))
    }

    pub(super) fn data_folder(&mut self) -> Result<Work> {
        let (data, snapshot) = (&self.exports.choices.data, self.simulation.request_snapshot()?);
        let chosen = [(Format::Npz, data.npz), (Format::Openpmd, data.openpmd), (Format::Vtk, data.vtk)];
        let recording = Recording {
            folder: self.free_path(&format!("{}-data", self.this_step()), &[""]),
            formats: chosen.into_iter().filter_map(|(format, is_chosen)| is_chosen.then_some(format)).collect(),
            every: data.is_series.then_some(data.every),
            replaces: false,
            is_resumable: false,
        };
        let (gpu, contents) = (self.simulation.gpu().clone(), self.simulation.setup().plan.contents.clone());
        let steps = data.steps_after(self.simulation.step());
        Ok(work(recording.folder.clone(), data.is_series, move |folder, meter| {
            let saved = match recording.every {
                Some(_) => {
                    let mut simulation = Simulation::resume(&gpu, &snapshot()?)?;
                    recording.run(&mut simulation, steps, meter)
                }
                None => recording.save_state(snapshot()?, &contents, meter),
            };
            // This takes the folder away only if nothing came of it.
            saved.inspect_err(|_| _ = std::fs::remove_dir(folder))
        }))
    }

    pub(super) fn sweep_files(&mut self) -> Result<Work> {
        let (choice, theme) = (&self.exports.choices.sweep, self.theme);
        let sweep = Sweep::over(&choice.name, choice.ends, choice.count)?;
        let (gpu, scene) = (self.simulation.gpu().clone(), self.simulation.scene().clone());
        let path = self.free_path(&format!("sweep-{}", plain_name(&choice.name)), &["csv", "png"]);
        let both = work(path, true, move |path, meter| {
            sweep.check(&scene, None)?;
            let options =
                SweepOptions { scene: &scene, steps: None, path: &path.with_extension(""), theme, recording: None };
            sweep.run(&gpu, &options, meter)
        });
        Ok(both.and("png"))
    }

    pub(super) fn plot_table(&mut self, index: usize) -> Result<Work> {
        let curves = Curves::all(&self.simulation, &self.measurements.1).into_iter().nth(index);
        let curves = curves.ok_or_else(|| Error::failure("That plot is no longer on show."))?;
        let path = self.free_path(&format!("{}-{}", self.this_step(), curves.name()), &["csv"]);
        let table = curves.request(&mut self.simulation)?;
        Ok(work(path, false, move |path, _| table()?.save(path)))
    }

    pub(super) fn samples_table(&self) -> Work {
        let history = self.simulation.history().clone();
        work(self.free_path(&format!("{}-probes", self.this_step()), &["csv"]), false, move |path, _| {
            let mut table = ProbeTable::create(path, &history.names)?;
            table.extend(&history).and_then(|()| table.finish(path))
        })
    }
}
