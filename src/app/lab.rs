//! The Lab page: one experiment at a time, its charts filling in as it runs.

use std::collections::HashMap;

use egui::{Align, Button, Frame, Label, Layout, Margin, ProgressBar, RichText, ScrollArea, Ui};

use crate::error::Result;
use crate::figure::Theme;
use crate::files;
use crate::lab::{EXPERIMENTS, Experiment, Report, Running, USUAL_SECONDS, show_charts};
use crate::session::{Job, Session};

/// Frames are few while an experiment runs, since they take from what it measures.
const BETWEEN_FRAMES: f32 = 0.2;

pub struct LabPage {
    experiment: &'static Experiment,
    pub seconds: f64,
    /// The latest of each experiment that has been run.
    reports: HashMap<&'static str, Report>,
    running: Option<(&'static Experiment, Running)>,
    /// Whether the experiment on show is to start, as soon as any other has stopped.
    is_due: bool,
    /// Whether a lecture turned to it. The cue's own words then take the place of the page's.
    is_cued: bool,
    saving: Option<Job<String>>,
}

impl Default for LabPage {
    fn default() -> Self {
        Self {
            experiment: &EXPERIMENTS[0],
            seconds: USUAL_SECONDS,
            reports: HashMap::new(),
            running: None,
            is_due: false,
            is_cued: false,
            saving: None,
        }
    }
}

impl LabPage {
    /// Turns to the experiment of that name, and runs it unless it has run to its end before.
    pub fn choose(&mut self, name: &str) -> Result<()> {
        self.experiment = Experiment::find(name)?;
        self.is_cued = true;
        if !self.is_running() && self.report().is_none_or(|report| report.progress < 1.0) {
            self.run_or_cancel();
        }
        Ok(())
    }

    /// Of the experiment on show.
    pub fn report(&self) -> Option<&Report> {
        self.reports.get(self.experiment.name)
    }

    /// Whether the experiment on show is under way.
    pub fn is_running(&self) -> bool {
        let is_on_show = |experiment: &Experiment| experiment.name == self.experiment.name;
        self.is_due
            || self.running.as_ref().is_some_and(|(which, running)| is_on_show(which) && !running.is_cancelled())
    }

    pub fn is_busy(&self) -> bool {
        self.is_due || self.running.is_some() || self.saving.is_some()
    }

    pub fn run_or_cancel(&mut self) {
        let starts = !self.is_running();
        self.cancel();
        self.is_due = starts;
    }

    /// A scene is on the stage, and would take from what an experiment measures.
    pub fn leave(&mut self) {
        self.cancel();
        self.is_cued = false;
    }

    /// It does not wait. What has been measured is kept.
    fn cancel(&mut self) {
        self.is_due = false;
        self.running.iter().for_each(|(_, running)| running.cancel());
    }

    fn keep_up(&mut self, session: &mut Session) {
        if let Some((experiment, running)) = self.running.take_if(|(_, running)| running.is_finished()) {
            self.reports.insert(experiment.name, running.finish());
        }
        if self.running.is_none() && std::mem::take(&mut self.is_due) {
            self.running = Some((self.experiment, Running::start(self.experiment, self.seconds)));
        }
        self.reports.extend(self.running.as_ref().map(|(experiment, running)| (experiment.name, running.report())));
        Job::take(&mut self.saving).into_iter().for_each(|saved| session.notices.tell(saved));
    }

    fn save(&mut self, session: &Session, theme: Theme) -> Result<()> {
        let Some(report) = self.report().cloned() else { return Ok(()) };
        let picture = report.picture(self.experiment, session.simulation().gpu(), theme)?;
        let stem =
            files::unused(session.preferences.folder(), &format!("lab-{}", self.experiment.name), &["csv", "png"]);
        self.saving = Some(Job::start(&*session.host, move |_| {
            report.save_csv(&stem.with_extension("csv"))?;
            picture.save(&stem.with_extension("png"))?;
            Ok(format!("Saved {} as .csv and .png", stem.display()))
        }));
        Ok(())
    }

    fn tabs(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            for experiment in &EXPERIMENTS {
                let (subject, _) = experiment.title.split_once(':').unwrap_or_default();
                let tab = Button::new(subject).selected(experiment.name == self.experiment.name);
                if ui.add(tab).on_hover_text(experiment.title).clicked() {
                    self.experiment = experiment;
                    self.is_due = false;
                }
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui, session: &mut Session, theme: &Theme) {
        let is_running = self.is_running();
        let row = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
            let button = Button::new(if is_running { "Cancel" } else { "Run" }).selected(!is_running);
            let button = ui.add(button.min_size(egui::vec2(76.0, 0.0))).on_hover_text("Takes about a minute (Space)");
            if button.clicked() {
                self.run_or_cancel();
            }
            let can_save = self.report().is_some() && !self.is_busy();
            if ui.add_enabled(can_save, Button::new("Save table and chart")).clicked() {
                session.report(self.save(session, *theme));
            }
            let status = match self.report() {
                Some(report) if is_running => {
                    ui.visuals_mut().extreme_bg_color = theme.raised;
                    let bar = ProgressBar::new(report.progress).desired_width(140.0).desired_height(8.0);
                    super::style::named(ui.add(bar.fill(theme.accent)), "Progress");
                    report.activity.clone()
                }
                Some(report) if !report.machine.is_empty() => format!("Measured on {}", report.machine),
                _ => "Run it to set this machine beside the study.".to_owned(),
            };
            ui.add(Label::new(RichText::new(status).weak()).truncate());
        });
    }

    /// With no controls, for the class's own window.
    pub fn show_results(&self, ui: &mut Ui, theme: &Theme) {
        let blank = self.experiment.blank_report();
        Frame::new()
            .inner_margin(Margin::symmetric(14, 10))
            .show(ui, |ui| show_charts(ui, self.report().unwrap_or(&blank), theme));
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, theme: &Theme) {
        self.keep_up(session);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(Margin::symmetric(14, 10)).show(ui, |ui| {
                let is_in_lecture = self.is_cued && session.presentation.is_some();
                if !is_in_lecture {
                    self.tabs(ui);
                    ui.label(self.experiment.summary);
                }
                self.controls(ui, session, theme);
                let blank = self.experiment.blank_report();
                let report = self.report().unwrap_or(&blank);
                let published = format!("Published: {}. {}", self.experiment.study, report.notes.join(" "));
                let published = Label::new(RichText::new(published).small().weak());
                ui.add(if is_in_lecture { published.truncate() } else { published.wrap() });
                report.failures.iter().for_each(|failure| _ = ui.colored_label(theme.bad, failure));
                show_charts(ui, report, theme);
            });
        });
        if self.is_busy() {
            ui.ctx().request_repaint_after_secs(BETWEEN_FRAMES);
        }
    }
}
