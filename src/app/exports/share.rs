//! The dialog for sharing: a link and its QR code, for the scene as it stands, an exercise made of it, or the lecture.

use std::sync::{Arc, Weak};

use egui::{Button, Color32, ColorImage, Context, Grid, RichText, Sense, TextEdit, TextureHandle, TextureOptions, Ui};
use qrcodegen::{QrCode, QrCodeEcc};

use super::dialog::Request;
use super::look::{choose, row};
use super::teaching::exercise_rows;
use crate::app::style::named;
use crate::error::{Error, Result};
use crate::export::Shared;
use crate::figure::Theme;
use crate::platform::IS_BROWSER;
use crate::scene::link::{Link, site_address};
use crate::scene::{Edit, Exercise};
use crate::session::{Command, Job, Session, tidy};
use crate::simulation::{Framing, Setup};

const WIDTH: f32 = 380.0;
/// The clear border that a QR code needs, in modules.
const QUIET_ZONE: i32 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Subject {
    #[default]
    Scene,
    Exercise,
    Lecture,
}

#[derive(Default)]
pub struct Share {
    pub is_open: bool,
    subject: Subject,
    exercise: Exercise,
    /// While it is being typed.
    site: Option<String>,
    /// What the link was last made of: the setup, and all else as text.
    source: (Weak<Setup>, String),
    pub making: Option<Job<Shared>>,
    made: Option<Result<Shared>>,
    /// With the address that it holds. There is none if that is too long.
    code: Option<(String, Option<TextureHandle>)>,
    is_enlarged: bool,
}

fn qr_code(address: &str) -> Option<ColorImage> {
    let code = QrCode::encode_text(address, QrCodeEcc::Low).ok()?;
    let span = -QUIET_ZONE..code.size() + QUIET_ZONE;
    let shade = |(y, x)| if code.get_module(x, y) { Color32::BLACK } else { Color32::WHITE };
    Some(ColorImage::new([span.len(); 2], itertools::iproduct!(span.clone(), span.clone()).map(shade).collect()))
}

/// A whole number of pixels to each module, within `side` points.
fn draw_code(ui: &mut Ui, code: &TextureHandle, side: f32) -> egui::Response {
    let modules = code.resolution()[0] as f32;
    let side = modules * (side * ui.pixels_per_point() / modules).floor().max(1.0) / ui.pixels_per_point();
    named(ui.add(egui::Image::new((code.id(), egui::Vec2::splat(side))).sense(Sense::click())), "QR code")
}

#[cfg(target_arch = "wasm32")]
fn site_of(_: &Session) -> String {
    crate::platform::page::address()
}

#[cfg(not(target_arch = "wasm32"))]
fn site_of(session: &Session) -> String {
    session.preferences.site().to_owned()
}

impl Share {
    pub fn shared(&self) -> Result<Shared> {
        self.made.clone().unwrap_or_else(|| Err(Error::failure("The link is still being made.")))
    }

    /// Makes the link again whenever what it is of has changed.
    fn keep_up(&mut self, session: &Session, framing: Framing) {
        self.made = Job::take(&mut self.making).or(self.made.take());
        let run = session.simulation();
        let setup = Arc::clone(run.setup());
        let lecture =
            session.presentation.as_ref().map(|now| &now.lecture).filter(|_| self.subject == Subject::Lecture);
        let view = Some(run.view().name.clone()).filter(|name| *name != setup.plan.views[setup.opening_view].name);
        let camera = Some((setup.look.camera + framing.turn).round()).filter(|_| framing.turn != glam::DVec2::ZERO);
        let exercise = Some(self.exercise.clone()).filter(|_| self.subject == Subject::Exercise);
        let rest = format!("{view:?} {camera:?} {exercise:?} {:?}", lecture.map(ToString::to_string));
        if self.making.is_some() || self.source.0.ptr_eq(&Arc::downgrade(&setup)) && self.source.1 == rest {
            return;
        }
        self.source = (Arc::downgrade(&setup), rest);
        let lecture = lecture.cloned();
        let link = move || -> Result<Link> {
            if let Some(lecture) = lecture {
                return lecture.to_link();
            }
            let mut scene = exercise.map_or_else(|| Ok(setup.scene.clone()), |exercise| setup.exercise(&exercise))?;
            if let Some(camera) = camera {
                scene.apply(&Edit::set("view.camera", toml_edit::Value::from_iter(camera.to_array().map(tidy))))?;
            }
            scene.to_link(view.as_deref())
        };
        self.making = Some(Job::start(&*session.host, move |_| Shared::new(&link()?)));
    }

    pub fn show(&mut self, context: &Context, session: &Session, framing: Framing, theme: &Theme) -> Option<Request> {
        if !self.is_open {
            self.is_enlarged = false;
            return None;
        }
        if self.subject == Subject::Lecture && session.presentation.is_none()
            || self.subject == Subject::Exercise && session.simulation().setup().settings.is_exercise()
        {
            self.subject = Subject::Scene;
        }
        // The run behind a slide is not what the class is looking at.
        if session.slide().is_some() {
            self.subject = Subject::Lecture;
        }
        self.keep_up(session, framing);
        let room = context.content_rect();
        let mut is_open = true;
        let window = egui::Window::new("Share").open(&mut is_open).collapsible(false).resizable(false);
        let shown = window.default_pos([62.0, 64.0]).show(context, |ui| {
            ui.set_width(WIDTH.min(room.width() - 30.0));
            let scrolled = egui::ScrollArea::vertical().min_scrolled_height(room.height() - 175.0);
            let scrolled = scrolled.max_height(room.height() - 175.0).show(ui, |ui| {
                Grid::new("share").num_columns(2).spacing([14.0, 8.0]).show(ui, |ui| self.rows(ui, session));
                ui.add_space(6.0);
                self.outcome(ui, session, theme)
            });
            // Outside what scrolls, so that they always show.
            self.buttons(ui, scrolled.inner?)
        });
        self.is_open = is_open;
        if let Some((_, Some(code))) = self.code.as_ref().filter(|_| self.is_enlarged) {
            let modal = egui::Modal::new(egui::Id::unique("large code"));
            let large = modal.show(context, |ui| draw_code(ui, code, 0.9 * room.size().min_elem()).clicked());
            self.is_enlarged = !large.inner && !large.should_close();
        }
        shown?.inner?
    }

    fn rows(&mut self, ui: &mut Ui, session: &Session) {
        let setup = session.simulation().setup();
        let mut subjects = vec![(Subject::Scene, "This scene")];
        subjects.extend((!setup.settings.is_exercise()).then_some((Subject::Exercise, "An exercise")));
        subjects.extend(session.presentation.is_some().then_some((Subject::Lecture, "The lecture")));
        subjects.retain(|(subject, _)| session.slide().is_none() || *subject == Subject::Lecture);
        choose(ui, "Share", &mut self.subject, &subjects);
        if !IS_BROWSER {
            row(ui, "Site", |ui| {
                let site = self.site.get_or_insert_with(|| site_of(session));
                let field = named(ui.add(TextEdit::singleline(site).desired_width(f32::INFINITY)), "Site's address");
                let field = field.on_hover_text("Where the browser's build of Fieldscope is served");
                session.send_if(field.changed(), Command::PreferSite(site.trim().to_owned()));
            });
        }
        if self.subject == Subject::Exercise {
            _ = exercise_rows(ui, &mut self.exercise, setup);
        }
    }

    /// Shows the link, or why there is none, and returns it.
    fn outcome(&mut self, ui: &mut Ui, session: &Session, theme: &Theme) -> Option<Result<String>> {
        let site = site_address(&self.site.clone().unwrap_or_else(|| site_of(session)));
        let fragment = self.made.as_ref()?.as_ref().map(|shared| shared.fragment.clone()).map_err(Clone::clone);
        let address = fragment.and_then(|fragment| Ok(site? + &fragment));
        match &address {
            Ok(address) => self.link(ui, address, session.fork.is_some(), theme),
            Err(error) => _ = ui.colored_label(theme.warning, error.to_string()),
        }
        Some(address)
    }

    fn buttons(&self, ui: &mut Ui, address: Result<String>) -> Option<Request> {
        let can_export = matches!(self.made, Some(Ok(_)));
        ui.separator();
        ui.horizontal(|ui| {
            let copy = ui.add_enabled(address.is_ok(), Button::new("Copy the link").selected(true));
            address.into_iter().filter(|_| copy.clicked()).for_each(|address| ui.copy_text(address));
            let page = ui.add_enabled(can_export, Button::new("Export as a web page"));
            page.on_hover_text("A folder for any static host, or for an iframe").clicked().then_some(Request::WebPage)
        })
        .inner
    }

    fn link(&mut self, ui: &mut Ui, address: &str, is_forked: bool, theme: &Theme) {
        self.code.take_if(|(own, _)| own != address);
        let load = |image| ui.ctx().load_texture("QR code", image, TextureOptions::NEAREST);
        let (_, code) = self.code.get_or_insert_with(|| (address.to_owned(), qr_code(address).map(load)));
        match code {
            Some(code) => {
                let side = (ui.ctx().content_rect().height() - 380.0).clamp(130.0, 280.0);
                let drawn = ui.vertical_centered(|ui| draw_code(ui, code, side)).inner;
                self.is_enlarged |= drawn.on_hover_text("Click to fill the window").clicked();
            }
            None => _ = ui.weak("This link is too long for a QR code. Copy it, or export a web page."),
        }
        let start: String = address.chars().take(200).collect();
        ui.add(egui::Label::new(RichText::new(start).color(theme.accent)).truncate());
        if ["://localhost", "://127.0.0.1"].iter().any(|host| address.contains(host)) {
            ui.colored_label(
                theme.warning,
                "This address works only on this computer. Put the site on a server for a class.",
            );
        }
        ui.weak(match self.subject {
            Subject::Lecture => "The link holds the lecture, with its speaker's notes. No server keeps it.",
            _ if is_forked => "The link holds the changed run's settings, and opens it at time 0. No server keeps it.",
            _ => "The link holds the scene's settings, and opens it at time 0. No server keeps it.",
        });
    }
}
