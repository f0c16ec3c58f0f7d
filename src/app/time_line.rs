//! The time line: how far the run has come, where it was changed, and a handle to wind it back.

use egui::{Align, Key, Layout, Rect, RichText, Sense, Stroke, Ui, lerp, pos2, remap_clamp, vec2};

use crate::figure::Theme;
use crate::session::{Command, Run, Session};
use crate::text::prefixed;

const HANDLE_RADIUS: f32 = 6.5;

pub fn show(ui: &mut Ui, session: &Session, theme: &Theme) {
    let Run { simulation, rewind, .. } = &session.run;
    let setup = simulation.setup();
    let time = simulation.time();
    let unit = setup.plan.units.of("time");
    let end = setup.end.filter(|end| *end > 0.0).unwrap_or(15.0 * setup.natural_speed);
    let decimals = (2.0 - (end * unit.factor).log10().floor()).clamp(0.0, 12.0) as usize;
    // A resumed run prepares too, but in no time.
    let preparation = simulation.preparation().filter(|_| simulation.step() == 0);
    let text = match preparation {
        Some(_) => "Preparing…".to_owned(),
        None if session.is_kept_waiting() => "Preparing…".to_owned(),
        None if setup.plan.is_static => "Static".to_owned(),
        None => format!("t = {:.decimals$} {}", time * unit.factor, unit.symbol),
    };
    ui.allocate_ui_with_layout(vec2(88.0, 24.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(88.0);
        ui.label(RichText::new(text).size(15.0)).on_hover_text(format!("Step {}", simulation.step()));
    });

    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(0.0), 24.0), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::slider(true, time, "Time line"));
    let latest = rewind.checkpoints.last().map_or(time, |checkpoint| checkpoint.time().max(time));
    // Past the scene's end it rescales.
    let span = end.max(latest);
    let rail = Rect::from_center_size(rect.center(), vec2((rect.width() - 2.0 * HANDLE_RADIUS).max(1.0), 4.0));
    let painter = ui.painter();
    let place = |time: f64| lerp(rail.x_range(), (time / span).min(1.0) as f32);
    let shown = preparation.map_or(time, |done| f64::from(done) * span);
    painter.rect_filled(rail, 2.0, theme.raised);
    painter.rect_filled(rail.with_max_x(place(latest)), 2.0, theme.accent.gamma_multiply(0.35));
    painter.rect_filled(rail.with_max_x(place(shown)), 2.0, theme.accent);
    let mut ticks: Vec<f32> = rewind.journal(simulation).iter().map(|change| place(change.time).round()).collect();
    ticks.dedup();
    let others = [session.fork.as_ref().map(|fork| fork.time), session.playback.stop];
    let others = others.into_iter().flatten().map(|time| (place(time), theme.text));
    for (x, color) in ticks.into_iter().map(|x| (x, theme.warning)).chain(others) {
        painter.vline(x, rail.y_range().expand(3.0), Stroke::new(1.5, color));
    }
    if session.earliest_time().is_some() {
        let rim = Stroke::new(if response.has_focus() { 2.0 } else { 0.0 }, theme.accent);
        painter.circle(pos2(place(time), rail.center().y), HANDLE_RADIUS, theme.text, rim);
    }

    let is_moved = response.clicked() || response.drag_started() || response.drag_delta().x != 0.0;
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_moved) {
        session.send(Command::Seek(span * f64::from(remap_clamp(pointer.x, rail.x_range(), 0.0..=1.0))));
    }
    session.send_if(response.has_focus() && ui.input(|input| input.key_pressed(Key::ArrowLeft)), Command::Back);
    response.on_hover_ui(|ui| _ = ui.label(rewind_summary(&session.run)));
}

fn rewind_summary(Run { simulation, rewind, .. }: &Run) -> String {
    let budget = prefixed(rewind.budget as f64, "B");
    if !rewind.can_hold(simulation) {
        return format!("This scene is too large to rewind in {budget}. Raise rewind_megabytes in the preferences.");
    }
    let bytes = prefixed(rewind.bytes() as f64, "B");
    format!("Drag to rewind (←). {} checkpoints take {bytes} of {budget}.", rewind.checkpoints.len())
}
