//! A small copy of the figure that the dialog would save.
//!
//! A page compiles pipelines and rasterises fonts, which takes longer than a frame. So it is drawn on the host's
//! thread from copies of the runs, and the frames only ask whether it is there yet.

use std::sync::{Arc, Weak};
use std::time::Duration;

use egui::{ColorImage, Context, Rect, Sense, Stroke, StrokeKind, TextureHandle, Ui, UiBuilder, WidgetInfo, vec2};

use super::runs::named_runs;
use crate::error::Result;
use crate::export::{Exhibit, Picture, PictureOptions, Still};
use crate::figure::Theme;
use crate::session::{Job, Session};
use crate::simulation::{Pending, Setup, Simulation};
use crate::snapshot::Snapshot;

const HEIGHT: f32 = 214.0;
/// About twice what it takes on screen, so that thin lines survive.
const LONGEST_SIDE: f32 = 760.0;
const BETWEEN_LOOKS: Duration = Duration::from_millis(30);

/// The figure's options, and the plot that it shows alone.
pub type Choices = (PictureOptions, Option<String>);
type Copies = Vec<(String, Simulation)>;

#[derive(Default)]
pub struct Preview {
    stage: Stage,
    /// What was last copied, and what was last drawn of it.
    moments: Vec<Moment>,
    choices: Option<Choices>,
    shown: Option<Result<TextureHandle>>,
}

#[derive(Default)]
enum Stage {
    #[default]
    Empty,
    /// A snapshot of each run, as far as they have been asked for.
    Copying(Vec<Pending<Snapshot>>),
    Drawing(Job<(Copies, Result<Picture>)>),
    Reading(Copies, Picture),
    /// With the copies, unless they could not be made.
    Done(Option<Copies>),
}

/// What tells whether a copy still looks like its run.
struct Moment {
    setup: Weak<Setup>,
    view: String,
    step: u64,
}

impl Moment {
    fn of(run: &Simulation) -> Self {
        Self { setup: Arc::downgrade(run.setup()), view: run.view().name.clone(), step: run.step() }
    }

    /// Copying a playing run over and over would slow it, so its steps count only once it is paused.
    fn is_like(&self, now: &Self, is_playing: bool) -> bool {
        self.setup.ptr_eq(&now.setup) && self.view == now.view && (is_playing || self.step == now.step)
    }
}

impl Preview {
    /// Call at every frame. With no `choices` the dialog is shut, and the copies are let go.
    pub fn keep_up(&mut self, context: &Context, session: &mut Session, choices: Option<Choices>) {
        let Some((mut options, plot)) = choices else { return *self = Self::default() };
        options.viewpoint = options.viewpoint.at_rest();
        let stage = std::mem::take(&mut self.stage);
        self.stage = self.advance(stage, context, session, (options, plot)).unwrap_or_else(|error| {
            self.shown = Some(Err(error));
            Stage::Done(None)
        });
        if !matches!(self.stage, Stage::Done(_)) {
            context.request_repaint_after(BETWEEN_LOOKS);
        }
    }

    fn advance(&mut self, stage: Stage, context: &Context, session: &mut Session, choices: Choices) -> Result<Stage> {
        let moments: Vec<_> = named_runs(session).iter().map(|(_, run)| Moment::of(run)).collect();
        let is_current = |is_playing| {
            self.moments.len() == moments.len()
                && self.moments.iter().zip(&moments).all(|(then, now)| then.is_like(now, is_playing))
        };
        Ok(match stage {
            Stage::Copying(snapshots) if is_current(true) => self.copy(snapshots, session, choices)?,
            Stage::Drawing(job) => match job.poll().transpose()? {
                Some((copies, Ok(picture))) => Stage::Reading(copies, picture),
                Some((copies, Err(error))) => {
                    self.shown = Some(Err(error));
                    Stage::Done(Some(copies))
                }
                None => Stage::Drawing(job),
            },
            Stage::Reading(copies, picture) if picture.is_ready() => {
                let image = ColorImage::from_rgb(picture.size().map(|side| side as usize), &picture.rgb()?);
                self.shown = Some(Ok(context.load_texture("preview", image, Default::default())));
                Stage::Done(Some(copies))
            }
            Stage::Reading(..) => stage,
            Stage::Done(copies) if is_current(session.is_playing()) => match copies {
                Some(copies) if self.choices.as_ref() != Some(&choices) => self.draw(session, choices, || Ok(copies)),
                copies => Stage::Done(copies),
            },
            Stage::Empty | Stage::Copying(_) | Stage::Done(_) => {
                self.moments = moments;
                Stage::Copying(Vec::new())
            }
        })
    }

    fn copy(
        &mut self,
        mut snapshots: Vec<Pending<Snapshot>>,
        session: &mut Session,
        choices: Choices,
    ) -> Result<Stage> {
        session.simulation().gpu().poll();
        let mut runs = named_runs(session);
        for (_, run) in &mut runs[snapshots.len()..] {
            let Some(snapshot) = run.request_snapshot()? else { return Ok(Stage::Copying(snapshots)) };
            snapshots.push(snapshot);
        }
        if !snapshots.iter().all(Pending::is_ready) {
            return Ok(Stage::Copying(snapshots));
        }
        let builds: Vec<_> =
            runs.into_iter().zip(snapshots).map(|((name, run), state)| (name, run.copier(state))).collect();
        Ok(self.draw(session, choices, || builds.into_iter().map(|(name, build)| Ok((name, build()?))).collect()))
    }

    fn draw(
        &mut self,
        session: &Session,
        choices: Choices,
        copy: impl FnOnce() -> Result<Copies> + Send + 'static,
    ) -> Stage {
        self.choices = Some(choices.clone());
        let (options, plot) = choices;
        Stage::Drawing(Job::start(&*session.host, move |_| {
            let mut copies = copy()?;
            let mut runs: Vec<_> = copies.iter_mut().map(|(name, simulation)| Exhibit { name, simulation }).collect();
            let picture = Still::preview(&mut runs, options, plot.as_deref(), LONGEST_SIDE);
            Ok((copies, picture))
        }))
    }

    /// It always takes the same room, so that the dialog's buttons stay where they are.
    pub fn show(&self, ui: &mut Ui, theme: &Theme) {
        let (room, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        let is_current = matches!(self.stage, Stage::Done(_));
        let text = match &self.shown {
            Some(Ok(texture)) => {
                let size = texture.resolution_vec2() * (room.size() / texture.resolution_vec2()).min_elem();
                let rect = Rect::from_center_size(room.center(), size);
                egui::Image::new(texture).paint_at(ui, rect);
                ui.painter().rect_stroke(rect, 0.0, Stroke::new(1.0, theme.rule), StrokeKind::Inside);
                let name = if is_current { "Preview" } else { "Preview, being redrawn" };
                return response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, name));
            }
            Some(Err(error)) => format!("There is no preview: {error}"),
            None => "Drawing the preview…".to_owned(),
        };
        ui.painter().rect_filled(room, 6.0, theme.raised);
        ui.new_child(UiBuilder::new().max_rect(room.shrink(12.0))).centered_and_justified(|ui| ui.weak(text));
    }
}
