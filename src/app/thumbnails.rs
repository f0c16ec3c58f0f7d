//! Small pictures of cues. A scene's is drawn in the background from a short run of its own, one at a time.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use egui::{Align2, Color32, ColorImage, Context, FontId, Rect, TextureHandle, Ui, UiBuilder, pos2};

use super::gallery;
use crate::error::Result;
use crate::export::{Layout, Meter, Observer, Picture, PictureOptions, Stepper};
use crate::figure::{Theme, Viewpoint, slide};
use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::scene::lecture::{Cue, Subject};
use crate::session::{Job, Session};
use crate::simulation::{Framing, Goal, Simulation};

const SIZE: [u32; 2] = [320, 180];
/// The run is drawn as it stands after this long.
const LONGEST_RUN: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Thumbnails {
    /// By a checksum of all that they depend on. One that could not be drawn has no texture.
    drawn: HashMap<u32, Option<TextureHandle>>,
    /// The gallery's own, by name, which stand in meanwhile.
    built_in: HashMap<String, Option<TextureHandle>>,
    drawing: Option<(u32, Job<TextureHandle>)>,
}

struct Deadline(Instant);

impl Observer for Deadline {
    fn progress(&self, _: f64) {}

    fn warn(&self, _: String) {}

    fn wants_to_stop(&self) -> bool {
        Instant::now() > self.0
    }

    fn patience(&self) -> Duration {
        Duration::from_millis(8)
    }
}

fn draw(gpu: &Gpu, cue: &Cue, scene: Scene, has_stand_in: bool, context: &Context) -> Result<TextureHandle> {
    let mut run = Simulation::on_any_grid(gpu, scene)?;
    cue.view.iter().for_each(|view| run.show(&view.to_lowercase()));
    let stop = cue.stop.filter(|_| cue.question.is_none() && !cue.continues());
    let goal = Goal::time(stop.or(run.setup().end).unwrap_or(10.0 * run.setup().natural_speed));
    let deadline = Deadline(Instant::now() + LONGEST_RUN);
    let outcome = Stepper::new(false).advance(&mut run, goal, Meter::new(&deadline), |_| Ok(()));
    // A run that is cut short may show little, but more than no picture does.
    if has_stand_in {
        outcome?;
    }
    run.grow_ranges()?;
    let mut viewpoint = Viewpoint::default();
    viewpoint.frame(Framing::of(cue));
    let picture =
        Picture::draw(&mut run, PictureOptions { size: SIZE, theme: Theme::DARK, viewpoint, layout: Layout::Bare })?;
    Ok(context.load_texture(
        "cue",
        ColorImage::from_rgb(SIZE.map(|side| side as usize), &picture.rgb()?),
        Default::default(),
    ))
}

impl Thumbnails {
    /// Unless it `has_leisure`, a gallery scene's own picture will do, and takes nothing from the run on the stage.
    pub fn show(&mut self, ui: &mut Ui, rect: Rect, cue: &Cue, session: &Session, has_leisure: bool, theme: &Theme) {
        ui.painter().rect_filled(rect, 4.0, theme.backdrop);
        let texture = match &cue.subject {
            Subject::Slide(own) => {
                let inside = ui.new_child(UiBuilder::new().id_salt((rect.min.x as i32, "slide")).max_rect(rect));
                return slide::show(&inside, own, slide::frame(rect), false, theme);
            }
            Subject::Lab(_) => None,
            Subject::Scene { scene, .. } => self.of_scene(ui.ctx(), cue, scene, session, has_leisure),
        };
        match texture {
            Some(texture) => {
                _ = ui.painter().image(
                    texture.id(),
                    rect,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                )
            }
            None => {
                let text = if cue.scene().is_some() { "Scene" } else { "The lab" };
                ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(13.0), theme.muted);
            }
        }
    }

    fn of_scene(
        &mut self,
        context: &Context,
        cue: &Cue,
        scene: &Scene,
        session: &Session,
        has_leisure: bool,
    ) -> Option<TextureHandle> {
        if let Some((key, drawn)) = self.drawing.as_ref().and_then(|(key, job)| Some((*key, job.poll()?))) {
            self.drawn.insert(key, drawn.ok());
            self.drawing = None;
        }
        let load = || Some(context.load_texture("cue", gallery::thumbnail(scene.origin())?, Default::default()));
        let built_in = self.built_in.entry(scene.origin().to_owned()).or_insert_with(load).clone();
        let key = crc32fast::hash(format!("{scene} {:?} {:?} {:?}", cue.view, cue.stop, Framing::of(cue)).as_bytes());
        if self.drawing.is_none() && !self.drawn.contains_key(&key) && (has_leisure || built_in.is_none()) {
            let gpu = session.simulation().gpu().clone();
            let (cue, scene, context) = (cue.clone(), scene.clone(), context.clone());
            let has_stand_in = built_in.is_some();
            let job = Job::start(&*session.host, move |_| draw(&gpu, &cue, scene, has_stand_in, &context));
            self.drawing = Some((key, job));
        }
        self.drawn.get(&key).cloned().flatten().or(built_in)
    }
}
