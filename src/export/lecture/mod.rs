//! A lecture as a handout and as a video.

mod performance;

use std::path::Path;

use egui::epaint::ClippedShape;
use egui::{Align2, FontId, Rect, Ui, vec2};

use super::clip::{FRAMES_A_SECOND, VideoEncoder};
use super::meter::Meter;
use super::page::{Exhibit, Layout, Page, PictureOptions, equation_and_parameters};
use super::vector::{self, VectorPicture};
use crate::error::Result;
use crate::figure::typeset::Block;
use crate::figure::words::{has_words, words};
use crate::figure::{Theme, Viewpoint, slide, strokes, theme::semibold};
use crate::files::{Draft, write_error};
use crate::gpu::Gpu;
use crate::scene::lecture::{Lecture, Slide, Subject};
use crate::text::plain;
use performance::{Moment, Performance, Stretch};

/// On the way to a handout's page the colour range grows, and a glide moves, at so many moments.
const MOMENTS_TO_A_PAGE: u64 = 24;
/// In a video a run plays at its cue's speed if that takes at most so many seconds.
const LONGEST_PLAY: f64 = 20.0;

pub struct LectureExport<'a> {
    pub gpu: &'a Gpu,
    pub lecture: &'a Lecture,
    pub size: [u32; 2],
    pub theme: Theme,
    /// Cuts each cue's run short.
    pub most_steps: Option<u64>,
}

impl LectureExport<'_> {
    fn page(&self) -> Result<Page> {
        let Self { size, theme, .. } = *self;
        let mut viewpoint = Viewpoint::default();
        viewpoint.hides_editing_marks = true;
        Page::new(self.gpu, PictureOptions { size, theme, viewpoint, layout: Layout::Whole })
    }

    fn perform(
        &self,
        moments: &dyn Fn(&Stretch) -> u64,
        meter: Meter<'_>,
        see: impl FnMut(Moment<'_>) -> Result<()>,
    ) -> Result<()> {
        Performance { gpu: self.gpu, lecture: self.lecture, most_steps: self.most_steps, moments }.give(meter, see)
    }

    /// A PDF with a page for each cue, as it stands after its last click.
    pub fn handout(&self, path: &Path, meter: Meter<'_>) -> Result<()> {
        let mut page = self.page()?;
        let mut pages = Vec::new();
        self.perform(&|_| MOMENTS_TO_A_PAGE, meter, |moment| {
            if moment.ends_stretch && moment.stretch.clicks == moment.cue.clicks() {
                let shapes = self.compose(&mut page, moment)?;
                pages.push(VectorPicture::trace(&mut page.offscreen, shapes, plain(&self.lecture.title))?);
            }
            Ok(())
        })?;
        vector::save_pdf(pages, path)
    }

    /// An MP4, yet to be put in place, and its length in seconds. Each run plays for `seconds`, if those are given.
    pub fn video(&self, path: &Path, seconds: Option<f64>, meter: Meter<'_>) -> Result<(Draft, f64)> {
        let frames_in = |seconds: f64| (seconds * f64::from(FRAMES_A_SECOND)).round() as u64;
        let playing = |stretch: &Stretch| frames_in(seconds.unwrap_or(stretch.playing.min(LONGEST_PLAY)));
        let mut page = self.page()?;
        let draft = Draft::new(path)?;
        let mut video = VideoEncoder::ffmpeg(draft.temporary_path(), self.size)?;
        let mut frames = 0;
        self.perform(&playing, meter, |moment| {
            let Moment { stretch, ends_stretch, .. } = moment;
            let played = if stretch.playing > 0.0 { playing(&stretch) } else { 0 };
            // The last picture stays for a second, or until the words have been read.
            let rest = frames_in(stretch.reading).saturating_sub(played).max(frames_in(1.0));
            let shapes = self.compose(&mut page, moment)?;
            let pixels = page.offscreen.rasterize(shapes)?.rgb()?;
            for _ in 0..=if ends_stretch { rest } else { 0 } {
                video.add(&pixels).map_err(|error| write_error(path, error))?;
                frames += 1;
            }
            Ok(())
        })?;
        video.finish().map_err(|error| write_error(path, error))?;
        Ok((draft, f64::from(frames) / f64::from(FRAMES_A_SECOND)))
    }

    fn compose(
        &self,
        page: &mut Page,
        Moment { index, cue, stretch, runs, framing, .. }: Moment<'_>,
    ) -> Result<Vec<ClippedShape>> {
        let theme = &self.theme;
        let is_asking = stretch.clicks < cue.question_clicks();
        let scenes_title = runs.last().map(|run| run.setup().title());
        let title = cue.title.clone().or(scenes_title).unwrap_or_else(|| self.lecture.title.clone());
        let place = format!("{} / {}", index + 1, self.lecture.cues.len());
        let heading = |ui: &Ui| {
            let mut room = ui.max_rect().shrink2(vec2(16.0, 12.0));
            let place = Block::line(ui.ctx(), &place, FontId::proportional(14.0), theme.muted);
            place.paint(ui.painter(), room.right_top() + vec2(0.0, 6.0), Align2::RIGHT_TOP);
            let title = Block::new(ui.ctx(), &title, semibold(24.0), theme.text, room.width() - 80.0);
            room.min.y = title.paint(ui.painter(), room.min, Align2::LEFT_TOP).bottom() + 4.0;
            if has_words(cue) {
                let words = words(ui.ctx(), cue, stretch.clicks, room.width(), theme);
                words.show(ui, room.min, room.width());
                room.min.y += words.size(room.width()).y + 6.0;
            }
            room
        };
        let still = |page: &mut Page, own: &Slide| {
            page.offscreen.compose(|ui| {
                let frame = slide::frame(heading(ui));
                slide::show(ui, own, frame, true, theme);
                strokes::draw(ui.painter(), &cue.ink, &[frame]);
                Ok(())
            })
        };
        match &cue.subject {
            Subject::Slide(own) => still(page, own),
            Subject::Lab(name) => {
                let text = format!(
                    "This experiment measures the machine that it runs on.\n\nTo run it on yours: fieldscope lab {name}"
                );
                still(page, &Slide { text, picture: None })
            }
            Subject::Scene { .. } => {
                let names = runs[0].setup().names_beside(runs[runs.len() - 1].setup());
                let mut exhibits: Vec<_> =
                    names.iter().zip(runs).map(|(name, simulation)| Exhibit { name, simulation }).collect();
                page.options.viewpoint.frame(framing);
                page.options.viewpoint.hides_theory = is_asking;
                let heading = |ui: &Ui, runs: &[Exhibit<'_>]| -> Rect {
                    equation_and_parameters(ui, heading(ui), runs, !is_asking, theme)
                };
                page.compose_under(&mut exhibits, &heading, &cue.ink)
            }
        }
    }
}
