//! Seeded random clicks, drags and keys, for every solver. `FIELDSCOPE_SEED` picks another sequence.

use egui::{Modifiers, Pos2, Rect};

use super::*;
use crate::testing::{assert_same_state, scene, state};

const COMMANDS: usize = 70;
const KEYS: [Key; 11] = [
    Key::Space,
    Key::Space,
    Key::Period,
    Key::Comma,
    Key::F,
    Key::R,
    Key::Delete,
    Key::Plus,
    Key::Num0,
    Key::P,
    Key::Escape,
];

impl Window {
    fn sweep_pointer(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        self.harness.hover_at(from.lerp(to, 0.5));
        self.harness.hover_at(to);
        self.harness.drop_at(to);
    }

    fn act_at_random(&mut self, random: &mut fastrand::Rng) {
        let screen = self.harness.ctx.content_rect();
        let area = |label: &str| self.harness.query_all_by_label(label).last().map_or(screen, |node| node.rect());
        let (picture, knob, time_line) = (area("Picture 1"), area("Knob"), area("Time line"));
        let palette = Rect::from_x_y_ranges(10.0..=80.0, 60.0..=460.0);
        let (choice, key) = (random.u32(..12), KEYS[random.usize(..KEYS.len())]);
        let mut within = |rect: Rect| rect.lerp_inside(Vec2::new(random.f32(), random.f32()));
        let mut click = |rect: Rect| [within(rect); 2];
        let [from, to] = match choice {
            0..=2 => return self.harness.key_press(key),
            3 => return self.harness.key_press_modifiers(Modifiers::COMMAND, Key::Z),
            4 => return self.harness.key_press_modifiers(Modifiers::COMMAND, Key::Y),
            5 | 6 => click(palette),
            7 => click(picture),
            8 => click(knob),
            9 => [within(time_line), within(time_line)],
            _ => [within(picture), within(picture.expand(40.0))],
        };
        self.sweep_pointer(from, to);
    }
}

#[test]
fn no_sequence_of_commands_breaks_a_run() {
    let seed = std::env::var("FIELDSCOPE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    for text in each_solver() {
        let mut window = Window::open(scene(&text, &[]), Vec2::new(1100.0, 800.0));
        for _ in 0..COMMANDS {
            window.act_at_random(&mut random);
            window.frames(3);
            if let Some(notice) = window.harness.query_by_label_contains("GPU error") {
                panic!("{notice:?}\n{}", window.harness.state().session.run.simulation.scene());
            }
        }
        window.harness.render().unwrap();

        // Whatever it has become can be saved, and goes on from there as the run itself does.
        let (run, path) =
            (&mut window.harness.state_mut().session.run.simulation, window.folder.path().join("state.npz"));
        run.snapshot().unwrap().save(&path).unwrap();
        let mut resumed = Simulation::resume(run.gpu(), &crate::Snapshot::open(&path).unwrap()).unwrap();
        [&mut resumed, &mut *run].into_iter().for_each(|each| each.advance(5).unwrap());
        assert_same_state(&state(&mut resumed), &state(run));
    }
}
