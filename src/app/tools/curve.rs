//! A potential that is drawn over a graph, on the scale of the one that stands behind it.

use egui::{Pos2, lerp, remap};
use glam::DVec2;
use toml_edit::{InlineTable, Value as Toml};

use super::stroke::simplified;
use crate::app::entries::{leaves, round_step, snapped};
use crate::figure::Placement;
use crate::scene::Tool;
use crate::scene::shape::keys::{CENTER, POINTS};
use crate::session::tidy;
use crate::simulation::Simulation;
use crate::solvers::Role;

/// How far the stored curve may stray from the pointer's, in points.
const TOLERANCE: f64 = 1.2;

pub struct Curve {
    placement: Placement,
    /// The potential at the panel's foot and at its top. It holds still while the pen is down.
    range: [f64; 2],
    start: Pos2,
    last: Pos2,
    /// From left to right.
    points: Vec<Pos2>,
}

impl Curve {
    pub fn is_drawn_by(tool: &Tool) -> bool {
        tool.paints && tool.entry.contains(POINTS.key)
    }

    /// Where no potential shows yet, the panel reaches up to the height of the tool's `entry`.
    pub fn begin(simulation: &Simulation, placement: Placement, entry: &InlineTable, start: Pos2) -> Self {
        let number = |value: &&Toml| value.as_float().or(value.as_integer().map(|whole| whole as f64));
        let top = entry.get(POINTS.key).and_then(|points| leaves(points).last().and_then(number)).unwrap_or(1.0);
        let has_backdrop = simulation.view().panels[placement.index].backdrop.is_some();
        let range = if has_backdrop { simulation.range(placement.index, Role::Backdrop) } else { [0.0, top] };
        Self { placement, range, start, last: start, points: vec![start] }
    }

    /// Goes on to the pointer, over whatever it has drawn there before; or with `is_straight`, in one line from the start.
    pub fn extend(&mut self, position: Pos2, is_straight: bool) {
        let position = self.placement.rect.clamp(position);
        let from = if is_straight { self.start } else { self.last };
        let covered = from.x.min(position.x)..=from.x.max(position.x);
        self.points.retain(|point| !is_straight && (!covered.contains(&point.x) || *point == from));
        let ends = if position.x < from.x { [position, from] } else { [from, position] };
        let place = self.points.partition_point(|point| point.x < ends[0].x);
        self.points.splice(place..self.points.partition_point(|point| point.x <= ends[1].x), ends);
        self.last = position;
    }

    pub fn lines(&self) -> Vec<[Pos2; 2]> {
        self.points.array_windows().copied().collect()
    }

    /// The entry with its points, unless the pen has hardly moved. `grain` is the length of one point of the screen.
    pub fn finished(&self, mut entry: InlineTable, grain: f64) -> Option<InlineTable> {
        let rect = self.placement.rect;
        let [left, right] = [self.points.first()?.x, self.points.last()?.x];
        let points: Vec<DVec2> = self.points.iter().map(|point| DVec2::new(point.x.into(), point.y.into())).collect();
        let place = |x: f64| snapped(self.placement.sight(Pos2::new(x as f32, rect.top()))[0].x, round_step(grain));
        let center = place(0.5 * f64::from(left + right));
        let [low, high] = self.range;
        let pair = |point: DVec2| -> Toml {
            let height = lerp(low..=high, remap(point.y, rect.bottom().into()..=rect.top().into(), 0.0..=1.0));
            let step = round_step((high - low) / f64::from(rect.height()));
            [place(point.x) - center, snapped(height, step)].into_iter().map(tidy).collect()
        };
        entry.insert(CENTER.key, [tidy(center)].into_iter().collect());
        entry.insert(POINTS.key, simplified(&points, TOLERANCE).into_iter().map(pair).collect());
        (right - left > 3.0).then_some(entry)
    }
}
