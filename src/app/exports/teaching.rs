//! The choices for a lecture's export, and for an exercise.

use egui::{ComboBox, TextEdit, Ui};

use super::look::{choose, row};
use crate::app::style::{choice_text, named};
use crate::scene::Exercise;
use crate::session::Session;
use crate::simulation::Setup;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum LectureFormat {
    #[default]
    Handout,
    Video,
    Bundle,
}

#[derive(Default)]
pub struct LectureChoices {
    pub format: LectureFormat,
    pub is_dark: bool,
}

impl LectureChoices {
    /// Returns a note on the file.
    pub fn rows(&mut self, ui: &mut Ui, session: &Session) -> Result<String, &'static str> {
        session.presentation.as_ref().ok_or("No lecture is open.")?;
        use LectureFormat::*;
        choose(ui, "As", &mut self.format, &[(Handout, "Handout"), (Video, "Video"), (Bundle, "One file")]);
        if self.format != Bundle {
            choose(ui, "Colours", &mut self.is_dark, &[(true, "On dark"), (false, "On white")]);
        }
        Ok(match self.format {
            Handout => "A PDF with a page for each cue, as it stands after its last click.",
            Video => "An MP4 of 1920 × 1080 pixels, with time to read each cue. It needs ffmpeg.",
            Bundle => "It holds the lecture's scenes and pictures, and opens on any computer that has Fieldscope.",
        }
        .to_owned())
    }
}

pub fn exercise_rows(ui: &mut Ui, exercise: &mut Exercise, setup: &Setup) -> Result<String, &'static str> {
    if setup.settings.is_exercise() {
        return Err("This scene is an exercise already.");
    }
    let sliders = &setup.settings.sliders;
    let Exercise { free, unknown, task } = exercise;
    // They may have been chosen for another scene.
    unknown.take_if(|name| !setup.settings.scope.knows(name));
    free.retain(|name| unknown.as_ref() != Some(name) && sliders.iter().any(|slider| slider.name == *name));
    ui.label("Free sliders");
    ui.vertical(|ui| {
        for slider in sliders.iter().filter(|slider| unknown.as_ref() != Some(&slider.name)) {
            let place = free.iter().position(|name| *name == slider.name);
            let name = format!("Free: {}", slider.name);
            match (named(ui.checkbox(&mut place.is_some(), choice_text(ui, &slider.label)), &name).changed(), place) {
                (true, Some(place)) => _ = free.remove(place),
                (true, None) => free.push(slider.name.clone()),
                (false, _) => {}
            }
        }
    });
    ui.end_row();
    row(ui, "Unknown", |ui| {
        let list = ComboBox::from_id_salt("unknown").width(200.0).selected_text(unknown.as_deref().unwrap_or("None"));
        let list = list.show_ui(ui, |ui| {
            ui.selectable_value(unknown, None, "None");
            let is_given = |name: &&str| setup.scene.variables().iter().any(|(own, _)| own == name);
            for name in setup.settings.scope.constants().map(|(name, _)| name).filter(is_given) {
                ui.selectable_value(unknown, Some(name.to_owned()), name);
            }
        });
        named(list.response, "Unknown variable");
    });
    row(ui, "Task", |ui| _ = named(ui.add(TextEdit::multiline(task).desired_rows(3).desired_width(250.0)), "Task"));
    Ok("A scene file with no theory, in which the other sliders stay as they are now.".to_owned())
}
