//! Spreads a quick click over two frames. egui's sliders miss a press and a release that arrive together, as a
//! touchpad's do, or any click's on a slow adapter.

use egui::{Context, Event};

#[derive(Default)]
pub struct QuickClicks {
    held_back: Vec<Event>,
}

impl QuickClicks {
    /// Keeps a release that follows a press for the next frame. What follows any release waits too, or a slider would
    /// go to where the pointer went after letting it go.
    pub fn spread(&mut self, context: &Context, events: &mut Vec<Event>) {
        events.splice(..0, self.held_back.drain(..));
        let is_button =
            |event: &Event, down: bool| matches!(event, Event::PointerButton { pressed, .. } if *pressed == down);
        let Some(release) = events.iter().position(|event| is_button(event, false)) else { return };
        let is_quick = events[..release].iter().any(|event| is_button(event, true));
        self.held_back = events.split_off(if is_quick { release } else { release + 1 });
        if !self.held_back.is_empty() {
            context.request_repaint();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_its_release_and_a_later_move_each_get_a_frame() {
        let pos = egui::Pos2::ZERO;
        let button = egui::PointerButton::Primary;
        let click = |pressed| Event::PointerButton { pos, button, pressed, modifiers: Default::default() };
        let events = [click(true), click(false), Event::PointerMoved(egui::pos2(90.0, 0.0))];
        let mut clicks = QuickClicks::default();
        let mut frames = [events.to_vec(), vec![], vec![]];
        frames.iter_mut().for_each(|events| clicks.spread(&Context::default(), events));
        assert_eq!(frames, events.map(|event| vec![event]));
    }
}
