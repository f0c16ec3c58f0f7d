//! `fieldscope render`.

use std::path::PathBuf;

use super::progress::Bar;
use super::source::{Edits, Source, refuse_existing};
use super::{interrupt, lecture, parsing, tell};
use crate::error::{Error, Result};
use crate::export::{
    ClipFormat, Exhibit, FigureFormat, Layout, LectureExport, MOST_SECONDS, Meter, PictureOptions, SIDES, Stepper,
    Still, Timetable, record_clip, refuse_unknown_plot,
};
use crate::figure::{Theme, Viewpoint};
use crate::files::Draft;
use crate::gpu::Gpu;
use crate::scene::lecture::{BUNDLE_EXTENSION, Lecture};
use crate::simulation::{Goal, Simulation};

/// The colour range grows at this many points of the run, as it would while someone watched.
const RANGE_UPDATES: u64 = 24;

/// A clip plays at the scene's own speed if that takes between these numbers of seconds.
const USUAL_SECONDS: [f64; 2] = [2.0, 20.0];

#[derive(clap::Args)]
pub struct Render {
    /// A gallery name, a scene file, a picture that Fieldscope drew, a snapshot, or a lecture
    scene: PathBuf,
    /// The figure or clip to write. A lecture gives a .pdf, an .mp4 or a .lecture. MP4 needs ffmpeg
    #[arg(long, value_name = "FILE.png|.pdf|.svg|.gif|.mp4")]
    out: PathBuf,
    /// Take this many more steps, instead of going to time.end; in a lecture, at most so many in each cue
    #[arg(long, value_name = "N", value_parser = parsing::steps::<0>, allow_negative_numbers = true)]
    steps: Option<u64>,
    /// In pixels [default: 1600x900; 2400x1350 for PDF and SVG, 1200x800 for a plot, 960x540 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// About how long a clip, or each run of a lecture, lasts [default: as in the window, within 2 to 20]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<f64>,
    /// The colours of the background and the text [default: dark; light for a handout]
    #[arg(long, value_parser = ["dark", "light"], ignore_case = true)]
    theme: Option<String>,
    /// Leave out the plots and the parameters
    #[arg(long)]
    no_plots: bool,
    /// Fill the frame with the picture alone: no title, axes or colour bar
    #[arg(long)]
    bare: bool,
    /// Draw one plot alone, named after its probe or its measure
    #[arg(long, value_name = "NAME", conflicts_with_all = ["no_plots", "bare"])]
    plot: Option<String>,
    /// Keep the editing marks: the probes, and the edge of the absorbing layer
    #[arg(long)]
    marks: bool,
    /// Replace an existing file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    edits: Edits,
}

#[derive(Clone, Copy)]
enum Product {
    Figure(FigureFormat),
    Clip(ClipFormat),
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|pixels| SIDES.contains(pixels));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| "expected WIDTHxHEIGHT, such as 1920x1080, each from 16 to 8192".to_owned())
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.1..=MOST_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("expected a number from 0.1 to {MOST_SECONDS}"))
}

impl Render {
    pub fn execute(self) -> Result<()> {
        if let Some(lecture) = lecture::open(&self.scene, &self.edits)? {
            return self.lecture(&lecture::validate(lecture)?);
        }
        let product = self.product()?;
        let clip = if let Product::Clip(format) = product { Some(format) } else { None };
        let source = Source::open(&self.scene, &self.edits)?.resolved()?;
        refuse_existing(&self.out, self.force)?;
        clip.map_or(Ok(()), ClipFormat::check)?;
        let as_it_stands = (clip.is_none() && source.is_snapshot() && source.setup.end.is_none()).then_some(0);
        let mut simulation = source.start(&Gpu::new()?.with_cache())?;
        let goal = simulation.goal(self.steps.or(as_it_stands))?;
        self.plot.iter().try_for_each(|name| refuse_unknown_plot(&mut simulation, name))?;
        // A folder that cannot be written is found now, not after the run.
        Draft::new(&self.out)?;

        let mut viewpoint = Viewpoint::default();
        viewpoint.hides_editing_marks = !self.marks;
        let options = PictureOptions {
            size: self.size.unwrap_or(match product {
                _ if self.plot.is_some() => [1200, 800],
                Product::Clip(ClipFormat::Gif) => [960, 540],
                // The field's image must stand up to print.
                Product::Figure(FigureFormat::Pdf | FigureFormat::Svg) => [2400, 1350],
                _ => [1600, 900],
            }),
            theme: self.theme(Theme::DARK),
            viewpoint,
            layout: match (self.bare, self.no_plots) {
                (true, _) => Layout::Bare,
                (_, true) => Layout::Axes,
                _ => Layout::Whole,
            },
        };
        interrupt::defer();
        let drawn = match product {
            Product::Clip(format) => self.clip(&mut simulation, goal, format, options),
            Product::Figure(format) => self.figure(&mut simulation, goal, format, options),
        };
        drawn.map_err(|error| self.explain(error))
    }

    fn explain(&self, error: Error) -> Error {
        match interrupt::was_pressed() {
            true => Error::failure(format!("stopped; {} was not written", self.out.display())),
            false => error,
        }
    }

    fn theme(&self, usual: Theme) -> Theme {
        self.theme
            .as_ref()
            .map_or(usual, |name| if name.eq_ignore_ascii_case("light") { Theme::LIGHT } else { Theme::DARK })
    }

    fn extension(&self) -> String {
        self.out.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    fn lecture(&self, lecture: &Lecture) -> Result<()> {
        let extension = self.extension();
        if !["pdf", "mp4", BUNDLE_EXTENSION].contains(&extension.as_str()) {
            return Err(
                Error::at("--out", "must end in .pdf, .mp4 or .lecture for a lecture").in_file(self.out.display())
            );
        }
        let strays = [
            ("--plot", self.plot.is_some()),
            ("--bare", self.bare),
            ("--no-plots", self.no_plots),
            ("--marks", self.marks),
        ];
        if let Some((flag, _)) = strays.into_iter().find(|(_, is_given)| *is_given) {
            return Err(Error::at(flag, "is for a scene, and this is a lecture"));
        }
        refuse_existing(&self.out, self.force)?;
        if extension == BUNDLE_EXTENSION {
            return lecture.save_bundle(&self.out).map(|()| tell(format!("Wrote {}", self.out.display())));
        }
        let is_video = extension == "mp4";
        is_video.then(|| ClipFormat::Mp4.check()).transpose()?;
        Draft::new(&self.out)?;
        let export = LectureExport {
            gpu: &Gpu::new()?.with_cache(),
            lecture,
            size: self.size.unwrap_or([1920, 1080]),
            theme: self.theme(if is_video { Theme::DARK } else { Theme::LIGHT }),
            most_steps: self.steps,
        };
        interrupt::defer();
        let bar = Bar::new(lecture.stem());
        let length = match is_video {
            true => export
                .video(&self.out, self.seconds, Meter::new(&bar))
                .and_then(|(draft, seconds)| draft.finish().map(|()| format!("{seconds:.0} s"))),
            false => export.handout(&self.out, Meter::new(&bar)).map(|()| format!("{} pages", lecture.cues.len())),
        };
        drop(bar);
        tell(format!("Wrote {}: {}", self.out.display(), length.map_err(|error| self.explain(error))?));
        Ok(())
    }

    /// What the file's extension asks for.
    fn product(&self) -> Result<Product> {
        let product = match self.extension().as_str() {
            "png" => Product::Figure(FigureFormat::Png),
            "pdf" => Product::Figure(FigureFormat::Pdf),
            "svg" => Product::Figure(FigureFormat::Svg),
            "gif" => Product::Clip(ClipFormat::Gif),
            "mp4" => Product::Clip(ClipFormat::Mp4),
            _ => {
                return Err(
                    Error::at("--out", "must end in .png, .pdf, .svg, .gif or .mp4").in_file(self.out.display())
                );
            }
        };
        match product {
            Product::Figure(_) if self.seconds.is_some() => {
                Err(Error::at("--seconds", "is for a clip: a .gif or an .mp4"))
            }
            Product::Clip(_) if self.plot.is_some() => {
                Err(Error::at("--plot", "is for a figure: a .png, a .pdf or an .svg"))
            }
            _ => Ok(product),
        }
    }

    fn figure(
        &self,
        simulation: &mut Simulation,
        goal: Goal,
        format: FigureFormat,
        options: PictureOptions,
    ) -> Result<()> {
        let bar = Bar::new(simulation.scene().stem());
        let mut stepper = Stepper::new(true);
        stepper.advance(simulation, goal.by_step(simulation.step()), Meter::new(&bar).part(0, 0, 1), |_| Ok(()))?;
        simulation.grow_ranges()?;
        for part in 0..RANGE_UPDATES {
            let next = simulation.part_way(goal, 1.0 / (RANGE_UPDATES - part) as f64);
            stepper.advance(simulation, next, Meter::new(&bar).part(part, part + 1, RANGE_UPDATES), |_| Ok(()))?;
            simulation.grow_ranges()?;
        }
        drop(bar);
        let still = Still::draw(&mut [Exhibit { name: "", simulation }], options, self.plot.as_deref(), format)?;
        refuse_existing(&self.out, self.force)?;
        still.save(&self.out)?;
        tell(format!("Wrote {}", self.out.display()));
        Ok(())
    }

    fn clip(&self, simulation: &mut Simulation, goal: Goal, format: ClipFormat, options: PictureOptions) -> Result<()> {
        let steps = simulation.steps_to(goal);
        if steps == 0 {
            return Err(Error::at("--steps", "a clip needs some, and this run has none left before time.end"));
        }
        let natural = steps as f64 * simulation.time_step() / simulation.setup().natural_speed;
        let seconds = self.seconds.unwrap_or(natural.clamp(USUAL_SECONDS[0], USUAL_SECONDS[1]));
        let timetable = Timetable { counts_steps: self.steps.is_some(), ..Timetable::new(steps, seconds) };
        let bar = Bar::new(simulation.scene().stem());
        let runs = &mut [Exhibit { name: "", simulation }];
        let (draft, frames) = record_clip(runs, &self.out, (format, timetable), options, Meter::new(&bar))?;
        drop(bar);
        refuse_existing(&self.out, self.force)?;
        draft.finish()?;
        let [frames_s, steps_s] = [frames == 1, timetable.stride == 1].map(|is_one| if is_one { "" } else { "s" });
        let stride = timetable.stride;
        tell(format!("Wrote {}: {frames} frame{frames_s}, {stride} step{steps_s} apart", self.out.display()));
        Ok(())
    }
}
