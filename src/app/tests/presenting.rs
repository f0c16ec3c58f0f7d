//! Clickers, the class's own window, and pointing.

use egui::{Modifiers, vec2};

use super::*;
use crate::app::monitors::Monitors;

impl Window {
    fn with_talk() -> Self {
        let mut window = Self::open(Scene::parse("rod.toml", SMALL).unwrap(), vec2(1280.0, 800.0));
        let slides = "[[cue]]\ntext = 'Second'\n[[cue]]\ntext = 'Third'";
        window.drop_file(
            "talk.toml",
            &format!("format = 1\n[[cue]]\nscene_text = '''{SMALL}'''\nstop = 0.2\nnotes = 'Speak up'\n{slides}"),
        );
        window
    }

    fn cue(&self) -> usize {
        self.harness.state().session.on_stage().unwrap().index
    }

    fn plug_in(&mut self, count: usize) {
        self.harness.state_mut().screen.audience.monitors = Monitors { count, own: 0 };
        self.frames(4);
    }

    fn is_black(&mut self) -> bool {
        self.harness.render().unwrap().pixels().all(|pixel| pixel.0 == [0, 0, 0, 255])
    }
}

#[test]
fn every_clicker_moves_through_the_cues_and_blanks_the_screen() {
    let mut window = Window::with_talk();
    window.press(Key::ArrowRight);
    assert_eq!(window.cue(), 0);
    for (forward, back, blank) in [
        (Key::ArrowRight, Key::ArrowLeft, Key::B),
        (Key::PageDown, Key::PageUp, Key::Period),
        (Key::ArrowDown, Key::ArrowUp, Key::B),
    ] {
        [Key::F5, Key::F5].into_iter().for_each(|key| window.press(key));
        // A slider that has the keyboard must not take the clicker's keys.
        window.harness.get_by_role_and_label(egui::Role::Slider, "Refractive index").focus();
        [forward, forward, back].into_iter().for_each(|key| window.press(key));
        assert_eq!(window.cue(), 1);
        window.press(blank);
        assert!(window.is_black());
        window.press(forward);
        assert!(window.cue() == 1 && !window.is_black());
        window.press(back);
        window.harness.key_press_modifiers(Modifiers::SHIFT, Key::ArrowRight);
        window.frames(3);
        assert!(window.cue() == 0 && window.harness.state().screen.projector.is_on);
        window.press(Key::Escape);
        assert!(!window.harness.state().screen.projector.is_on);
    }
}

#[test]
fn the_class_has_its_own_window_and_the_lecture_outlasts_the_projector() {
    const WINDOW: &str = "Fieldscope: what the class sees";
    let mut window = Window::with_talk();
    window.plug_in(2);
    window.press(Key::F5);
    window.frames(4);
    for label in [WINDOW, "Speak up", "2  Second", "All settings"] {
        assert!(window.harness.query_all_by_label(label).count() > 0, "{label}");
    }
    window.plug_in(1);
    assert!(window.harness.query_by_label(WINDOW).is_none());
    window.harness.get_by_label_contains("The projector is unplugged");
    window.press(Key::ArrowRight);
    window.plug_in(2);
    assert!(window.cue() == 1 && window.harness.query_all_by_label(WINDOW).count() > 0);
    window.press(Key::B);
    assert!(!window.is_black() && window.harness.query_by_label("The class sees a blank screen.").is_some());
    [Key::Escape; 2].into_iter().for_each(|key| window.press(key));
    assert!(
        window.harness.query_by_label("Speak up").is_none()
            && window.harness.state().session.notices.error_on_show().is_none()
    );
}

#[test]
fn ink_is_kept_with_its_cue_and_moves_nothing_in_the_scene() {
    let mut window = Window::with_talk();
    window.until(|harness| !harness.state().session.is_playing());
    let is_green = |pixel: &&[u8; 4]| **pixel == [60, 230, 110, 255];
    let before = window.simulation().scene().to_string();
    let rect = window.harness.get_by_label("Picture 1").rect();
    window.press(Key::I);
    window.trace(&[0.667, 0.75, 0.9].map(|x| rect.lerp_inside(vec2(x, 0.5))));
    assert!(window.picture().iter().filter(is_green).count() > 50 && window.simulation().scene().to_string() == before);
    window.press(Key::K);
    assert!(std::fs::read_to_string(window.folder.path().join("talk.toml")).unwrap().contains("[0.9, 0.5]"));
    [Key::PageDown, Key::PageUp].into_iter().for_each(|key| window.press(key));
    assert!(window.picture().iter().filter(is_green).count() > 50);
    window.press(Key::X);
    assert_eq!(window.picture().iter().filter(is_green).count(), 0);
}

#[test]
fn the_magnifier_enlarges_about_the_pointer() {
    let mut window = Window::at_rest(
        "solver = 'fdtd'\ngrid = { size = [6, 4], cells = [90, 60] }\nfdtd.initial.ez = 'x - 1'\nview.range = [-1, 1]",
    );
    let rect = window.harness.get_by_label("Picture 1").rect();
    let spot = rect.lerp_inside(vec2(4.0 / 6.0, 0.5));
    let color = |window: &mut Window, by: f32| {
        window.harness.render().unwrap().get_pixel((spot.x + by) as u32, spot.y as u32 - 30).0
    };
    let expected = [-20.0, 20.0].map(|by| color(&mut window, by));
    window.press(Key::Z);
    window.harness.hover_at(spot);
    window.frames(3);
    let found = [-50.0, 50.0].map(|by| color(&mut window, by));
    assert!(
        expected[0] != expected[1]
            && found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| a.abs_diff(*b) < 10),
        "{found:?}, not {expected:?}"
    );
}

#[test]
fn the_magnifier_may_wander_off_the_picture() {
    for name in ["double-slit", "dipole-3d"] {
        let mut window = Window::open(Scene::open(name).unwrap(), vec2(1280.0, 800.0));
        window.pause();
        window.press(Key::Z);
        let rect = window.harness.get_by_label("Picture 1").rect();
        for share in [-0.2, -0.1, -0.05, 0.0, 1.0, 1.05, 1.1, 1.2] {
            for spot in [vec2(share, 0.5), vec2(0.5, share)] {
                window.harness.hover_at(rect.lerp_inside(spot));
                window.harness.step();
            }
        }
        assert!(window.harness.state().session.notices.error_on_show().is_none());
    }
}
