//! Building and changing scenes with the pointer.

mod light;
mod others;
mod panel;
mod quantum;
mod steady;

use egui::{Key, Pos2, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use super::Window;
use crate::scene::{Scene, Value};
use crate::testing::{numbers, state};

impl Window {
    /// A scene, less its `format` line, paused at step 0.
    pub(super) fn at_rest(toml: &str) -> Self {
        Self::paused(crate::testing::scene(toml, &[]))
    }

    fn paused(scene: Scene) -> Self {
        let mut window = Self::open(scene, vec2(1100.0, 900.0));
        window.pause();
        window.click("Restart");
        window.advance(0);
        window
    }

    pub(super) fn advance(&mut self, steps: u64) {
        self.simulation().advance(steps).unwrap();
        self.frames(2);
    }

    /// Where a point of a line or a plane is on the screen.
    fn at(&mut self, [x, y]: [f64; 2]) -> Pos2 {
        let size = self.simulation().setup().plan.grid.size;
        self.harness
            .get_by_label("Picture 1")
            .rect()
            .lerp_inside(vec2((0.5 + x / size.x) as f32, (0.5 - y / size.y) as f32))
    }

    fn handle(&self, name: &str) -> Pos2 {
        self.harness.get_all_by_label(&format!("{name} handle")).next().unwrap().rect().center()
    }

    /// Presses at the first position, moves through the others, and lets go.
    pub(super) fn trace(&mut self, path: &[Pos2]) {
        self.harness.hover_at(path[0]);
        self.harness.drag_at(path[0]);
        path[1..].iter().for_each(|position| self.harness.hover_at(*position));
        self.harness.drop_at(path[path.len() - 1]);
        self.frames(4);
        // Half a second passes, so that the next press makes no double click.
        let now = self.harness.ctx.input(|input| input.time);
        self.harness.input_mut().time = Some(now + 0.5);
        self.harness.step();
        self.harness.input_mut().time = None;
    }

    fn drag(&mut self, path: &[[f64; 2]]) {
        let path: Vec<Pos2> = path.iter().map(|point| self.at(*point)).collect();
        self.trace(&path);
    }

    /// Drags a handle by so much, in the scene's coordinates.
    fn pull(&mut self, name: &str, by: [f64; 2]) {
        let (from, by): (Pos2, Vec2) = (self.handle(name), self.at(by) - self.at([0.0; 2]));
        self.trace(&[from, from + 0.5 * by, from + by]);
    }

    fn add(&mut self, tool: &str, place: [f64; 2]) {
        self.click(tool);
        self.drag(&[place]);
    }

    fn values(&mut self, key: &str) -> Vec<f64> {
        let number = |value: &Value| match value {
            Value::Formula(formula) => formula.constant().unwrap().re,
            _ => value.number().unwrap(),
        };
        match self.simulation().setup().settings.find(key).unwrap_or_else(|| panic!("no {key}")).1.value.as_ref() {
            Some(Value::List(list)) => list.iter().map(number).collect(),
            value => value.into_iter().map(number).collect(),
        }
    }

    #[track_caller]
    fn assert_holds(&mut self, key: &str, expected: &[f64], tolerance: f64) {
        let found = self.values(key);
        let is_close =
            found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
        assert!(is_close, "{key} is {found:?}, not {expected:?}");
    }

    fn file(&mut self) -> String {
        self.simulation().scene().to_string()
    }

    fn array(&mut self, name: &str) -> Vec<f64> {
        numbers(&state(self.simulation()), name)
    }

    /// The number after `name = ` on a card over the picture.
    fn reading(&mut self, name: &str) -> f64 {
        let start = format!("{name} = ");
        self.until(|harness| harness.query_by_label_contains(&start).is_some());
        let node = self.harness.get_by_label_contains(&start).accesskit_node();
        let text = node.value().or(node.label()).unwrap().replace('−', "-");
        text.split(&start).nth(1).unwrap().split([' ', '°']).next().unwrap().parse().unwrap()
    }

    fn hover(&mut self, position: Pos2) {
        self.harness.remove_cursor();
        self.frames(2);
        self.harness.hover_at(position);
        self.frames(2);
    }

    fn delete(&mut self) {
        self.press(Key::Delete);
    }
}
