//! Spreads a quick click over two frames. egui's sliders miss a press and a release that arrive together, as a
//! touchpad's do, or any click's on a slow adapter.

use egui::{Context, Event};

#[derive(Default)]
pub struct QuickClicks {
    held_back: Vec<Event>,
}

impl QuickClicks {
    /// Keeps a release that follows a press, and all after it, for the next frame.
    pub fn spread(&mut self, context: &Context, events: &mut Vec<Event>) {
        events.splice(..0, self.held_back.drain(..));
        let is_button =
            |event: &Event, down: bool| matches!(event, Event::PointerButton { pressed, .. } if *pressed == down);
        let press = events.iter().position(|event| is_button(event, true)).unwrap_or(events.len());
        if let Some(release) = (press..events.len()).find(|&index| is_button(&events[index], false)) {
            self.held_back = events.split_off(release);
            context.request_repaint();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_waits_a_frame_and_nothing_is_lost() {
        let (pos, button, modifiers) = (egui::Pos2::ZERO, egui::PointerButton::Primary, Default::default());
        let [down, up] = [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        let (mut clicks, context) = (QuickClicks::default(), Context::default());
        let mut frames = [vec![down.clone(), up.clone(), Event::PointerGone], vec![]];
        frames.iter_mut().for_each(|events| clicks.spread(&context, events));
        assert_eq!(frames, [vec![down], vec![up, Event::PointerGone]]);
    }
}
