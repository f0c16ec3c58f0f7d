//! A handle in the hand.

use egui::Pos2;
use glam::DVec3;

use super::gizmo::{Gizmo, Knob};
use super::grip::{Grip, Lever, Pull};
use super::sheet::Sheet;
use crate::scene::{Edit, Table};

/// In points. A smaller move along an axis counts as none, so that a click moves nothing and a level drag stays level.
const SLACK: f64 = 3.5;

pub struct Drag {
    grip: Grip,
    /// The entry and the time when it was picked up.
    table: Table,
    time: f64,
    origin: DVec3,
    /// The point that is held, and the normal of the plane in which it moves.
    held: DVec3,
    normal: DVec3,
    /// The box round the points that must stay within the grid.
    bounds: Option<[DVec3; 2]>,
    pressed: Pos2,
    /// What it comes to so far.
    pub edits: Vec<Edit>,
}

impl Drag {
    pub fn begin(gizmo: &Gizmo<'_>, knob: Option<&Knob>, pressed: Pos2, sheet: &Sheet) -> Self {
        let (grip, held) = knob.map_or((&gizmo.body, gizmo.origin), |knob| (&knob.grip, knob.at));
        let on_slice = sheet.spot(pressed).filter(|spot| knob.is_none() && gizmo.covers(spot.point));
        let is_along_a_line = |levers: &[Lever]| levers.iter().all(|lever| lever.gradient == levers[0].gradient);
        let normal = match grip {
            Grip::Turn(_, axis) => *axis,
            Grip::Slide(levers) if knob.is_some() && is_along_a_line(levers) => sheet.line_of_sight(pressed),
            _ => on_slice.map_or(sheet.squarest(pressed), |spot| DVec3::AXES[spot.across]),
        };
        let bounds =
            gizmo.anchors(knob).into_iter().map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let grip = grip.clone();
        let table = gizmo.table.clone();
        Self { grip, table, time: sheet.time, origin: gizmo.origin, held, normal, bounds, pressed, edits: Vec::new() }
    }

    /// A change that restarts the run waits until the handle is let go.
    pub fn waits(&self) -> bool {
        self.grip.restarts(&self.table)
    }

    /// Returns whether that changed anything. With `is_coarse` it keeps to one axis, or to round angles.
    pub fn follow(&mut self, position: Pos2, is_coarse: bool, sheet: &Sheet) -> bool {
        let is_a_click = self.edits.is_empty() && f64::from(position.distance(self.pressed)) < SLACK;
        let ends = [self.pressed, position].map(|end| sheet.meet(end, self.held, self.normal).filter(|_| !is_a_click));
        let [Some(from), Some(to)] = ends else { return false };
        let grain = sheet.grain();
        let is_line = sheet.grid.axes == 1;
        let rise = if is_line { f64::from(self.pressed.y - position.y) * grain } else { 0.0 };
        let mut shift = to - from + rise * DVec3::Y;
        if matches!(self.grip, Grip::Slide(_)) {
            let least = if is_coarse { shift.abs().max_element() } else { SLACK * grain };
            shift = DVec3::select(shift.abs().cmplt(DVec3::splat(least)), DVec3::ZERO, shift);
        }
        if let Some([low, high]) = self.bounds {
            let inner = sheet.grid.corner() + grain;
            let kept = shift.clamp((inner - low).min(DVec3::ZERO), (-inner - high).max(DVec3::ZERO));
            shift = if is_line { kept.with_y(shift.y) } else { kept };
        }
        let pull = Pull { from: from - self.origin, to: from + shift - self.origin, grain, is_coarse };
        let before = std::mem::replace(&mut self.edits, self.grip.edits(&self.table, self.time, &pull));
        !before.iter().map(Edit::to_string).eq(self.edits.iter().map(Edit::to_string))
    }
}
