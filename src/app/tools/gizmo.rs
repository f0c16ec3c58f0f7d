//! An entry as it stands on the picture: its place, its outline and its knobs, all from its section's handles.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use glam::{DQuat, DVec2, DVec3};

use super::grip::{Grip, Lever, vector};
use super::outline::{self, circle};
use super::sheet::Sheet;
use crate::app::entries;
use crate::figure::SHADOW;
use crate::scene::shape::{Shape, segment_distance};
use crate::scene::{Handle, Section, Settings, Table};

/// How near the pointer must come, in points.
const REACH: f32 = 10.0;
/// The lengths of the stalk that turns an entry, of a long arrow, and of an arrow that stands for zero.
const STALK: f64 = 58.0;
const LONG_ARROW: f64 = 90.0;
const STUB: f64 = 20.0;
/// A longer stroke is moved as a whole.
const MOST_CORNER_KNOBS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Tip {
    Square,
    Round,
    Arrow,
}

pub struct Knob {
    pub label: String,
    pub at: DVec3,
    pub tip: Tip,
    pub grip: Grip,
}

pub struct Gizmo<'a> {
    pub table: &'a Table,
    pub origin: DVec3,
    /// Moves the whole entry.
    pub body: Grip,
    pub knobs: Vec<Knob>,
    /// Where its text is on the screen. It may be picked up by that.
    pub caption: Option<Rect>,
    /// The point from which its coordinates count.
    datum: DVec3,
    sheet: &'a Sheet,
    settings: &'a Settings,
    turn: DQuat,
    shape: Option<Shape>,
    /// On a line: whether it has a height of its own, and so is no upright rule.
    is_raised: bool,
    /// Lines that show its extent, and by which it may be picked up.
    guides: Vec<Vec<DVec3>>,
    /// A line's two ends, or a filled box's corners.
    extent: Vec<DVec3>,
}

impl<'a> Gizmo<'a> {
    /// `None` for an entry that has no place.
    pub fn new(section: &Section, table: &'a Table, sheet: &'a Sheet, settings: &'a Settings) -> Option<Self> {
        let mut gizmo = Self {
            table,
            origin: DVec3::NAN,
            body: Grip::Slide(Vec::new()),
            knobs: Vec::new(),
            caption: None,
            datum: settings.origin_of(table, sheet.time).ok()?,
            sheet,
            settings,
            turn: DQuat::IDENTITY,
            shape: None,
            is_raised: false,
            guides: Vec::new(),
            extent: Vec::new(),
        };
        for handle in section.handles {
            gizmo.add(handle);
        }
        gizmo.origin.is_finite().then_some(gizmo)
    }

    fn value(&self, key: &str) -> Option<DVec3> {
        self.table.numbers_at(key, self.sheet.time).map(|numbers| vector(&numbers))
    }

    /// Levers that move a key's numbers with the pointer, along the axes of `frame`.
    fn levers(&self, key: &'static str, frame: DQuat, factor: f64) -> Vec<Lever> {
        let lever = |part| Lever { key, part, gradient: factor * (frame * DVec3::AXES[part]) };
        (0..self.sheet.grid.axes).map(lever).collect()
    }

    fn knob(&mut self, key: &str, own: DVec3, tip: Tip, grip: Grip) {
        let label = self.table.slots.iter().find(|slot| slot.param.key == key).map_or("", |slot| slot.param.label);
        self.knobs.push(Knob { label: label.to_owned(), at: self.origin + self.turn * own, tip, grip });
    }

    fn guide(&mut self, own: impl IntoIterator<Item = DVec3>) {
        self.guides.push(own.into_iter().map(|point| self.origin + self.turn * point).collect());
    }

    /// A knob at `start` plus the key's value times `along`, which changes its first so many numbers.
    fn length(&mut self, key: &'static str, start: DVec3, along: DVec3, parts: usize) -> Option<f64> {
        // A line has only x to offer.
        let along = if self.sheet.grid.axes == 1 && along.x == 0.0 { DVec3::X * along.element_sum() } else { along };
        let value = self.value(key)?.x;
        let gradient = self.turn * along / along.length_squared();
        let levers = (0..parts).map(|part| Lever { key, part, gradient }).collect();
        if gradient.is_finite() {
            self.knob(key, start + value * along, Tip::Square, Grip::Slide(levers));
        }
        Some(value)
    }

    /// Does nothing if the entry lacks the handle's keys.
    fn add(&mut self, handle: &Handle) -> Option<()> {
        let axes = self.sheet.grid.axes;
        let grain = self.sheet.grain();
        let world = DQuat::IDENTITY;
        match *handle {
            Handle::Place(key) => {
                self.origin = self.datum + self.value(key)?;
                self.body = Grip::Slide(self.levers(key, world, 1.0));
            }
            Handle::Ends(first, second) => {
                let ends = [self.value(first)?, self.value(second)?].map(|end| self.datum + end);
                self.origin = ends[0].midpoint(ends[1]);
                self.body = Grip::Slide([first, second].map(|key| self.levers(key, world, 1.0)).concat());
                for (key, end) in [first, second].into_iter().zip(ends) {
                    self.knob(key, end - self.origin, Tip::Square, Grip::Slide(self.levers(key, world, 1.0)));
                }
                self.guides.push(ends.into());
                self.extent = ends.into();
            }
            Handle::Height(key) if axes == 1 => self.raise(key)?,
            Handle::Turn(key, axis) if axes > 1 => {
                let axis = self.value(axis)?.try_normalize()?;
                self.turn = DQuat::from_axis_angle(axis, self.value(key)?.x.to_radians());
                let stalk = DVec3::X.reject_from(axis).normalize_or(DVec3::Y) * STALK * grain;
                self.knob(key, stalk, Tip::Round, Grip::Turn(key, axis));
            }
            Handle::Heading(key) if axes > 1 => {
                let heading = self.value(key)?.try_normalize()?;
                self.turn =
                    DQuat::from_rotation_z(heading.y.atan2(heading.x)) * DQuat::from_rotation_y(-heading.z.asin());
                self.knob(key, DVec3::X * STALK * grain, Tip::Arrow, Grip::Aim(key));
            }
            Handle::Front if axes == 2 => {
                self.guide([-1.0, 1.0].map(|side| side * self.sheet.grid.size.length() * DVec3::Y))
            }
            Handle::Outline => self.shape = Shape::read(self.table, &self.sheet.grid, 0.0).ok(),
            Handle::Length(key, along) => drop(self.length(key, DVec3::ZERO, along, 1)?),
            Handle::Beyond(key, first, along) => drop(self.length(key, self.value(first)?.x * along, along, 1)?),
            Handle::Bulge(key, radius) => {
                self.length(key, DVec3::ZERO, DVec3::NEG_X * 0.5 * self.value(radius)?.x.powi(2), 2)?;
            }
            Handle::Ball(key) => {
                let radius = self.length(key, DVec3::ZERO, DVec3::Y, 1)?;
                [2, 0, 1].into_iter().take([0, 1, 3][axes - 1]).for_each(|across| self.guide(circle(radius, across)));
            }
            Handle::Ring(key) => match self.length(key, DVec3::ZERO, DVec3::Y, 1)? {
                radius if axes == 3 => self.guide(circle(radius, 0)),
                radius => self.guide([-radius, radius].map(|y| y * DVec3::Y)),
            },
            Handle::Sides(key, share) => self.sides(key, share)?,
            Handle::Span(key) => {
                let half = 0.5 * self.value(key)?;
                self.knob(key, half, Tip::Square, Grip::Slide(self.levers(key, self.turn, 2.0)));
                self.guide([-half, half]);
            }
            Handle::Corners(key) => self.corners(key)?,
            Handle::Arrow(key, long) => {
                let per_length = entries::evaluate(long, self.settings, &self.sheet.grid).ok()? / (LONG_ARROW * grain);
                let arrow = vector(&self.table.numbers_at(key, self.sheet.time)?[..axes]) / per_length;
                let tip = self.turn.inverse() * (arrow + STUB * grain * arrow.normalize_or(DVec3::X));
                self.knob(key, tip, Tip::Arrow, Grip::Slide(self.levers(key, world, per_length)));
            }
            Handle::When(key, words, inner) if words.contains(&self.table.get(key)?.text()?) => self.add(inner)?,
            Handle::InSpace(inner) if axes == 3 => self.add(inner)?,
            _ => {}
        }
        Some(())
    }

    /// Lifts the place, or the two ends, off the rail on which a line's handles lie, and lets them move up and down.
    fn raise(&mut self, key: &'static str) -> Option<()> {
        let shares = self.value(key)?;
        let [bottom, top] = [0.0, 1.0].map(|share| self.sheet.height(share));
        let lever = |part| Lever { key, part, gradient: DVec3::Y / (top - bottom) };
        self.body.add([lever(0), lever(1)]);
        self.origin.y = self.sheet.height(shares.x);
        for (part, knob) in self.knobs.iter_mut().enumerate() {
            knob.at.y = self.sheet.height(shares[part]);
            knob.grip.add([lever(part)]);
            self.extent[part] = knob.at;
        }
        if let [from, to] = self.extent[..] {
            self.origin = from.midpoint(to);
            self.guides = vec![vec![from, to]];
        }
        self.is_raised = true;
        Some(())
    }

    fn sides(&mut self, key: &'static str, share: f64) -> Option<()> {
        let half = share * self.value(key)?;
        // Clear of the centre, so that an entry of no size can still be moved.
        let corner = if half == DVec3::ZERO { DVec3::new(1.0, 1.0, 0.0) * STUB * self.sheet.grain() } else { half };
        self.knob(key, corner, Tip::Square, Grip::Slide(self.levers(key, self.turn, share.recip())));
        if self.shape.is_some() {
            return None;
        }
        self.extent = vec![self.origin - half, self.origin + half];
        for start in crate::scene::Cuboid::centred(half).corners() {
            for axis in (0..3).filter(|&axis| start[axis] < 0.0) {
                self.guide([start, start + 2.0 * half * DVec3::AXES[axis]]);
            }
        }
        Some(())
    }

    fn corners(&mut self, key: &'static str) -> Option<()> {
        let points =
            self.table.numbers_at(key, self.sheet.time).filter(|points| points.len() <= 2 * MOST_CORNER_KNOBS)?;
        for (number, pair) in points.chunks(2).enumerate() {
            let levers = self.levers(key, self.turn, 1.0).into_iter().take(2);
            let levers = levers.map(|lever| Lever { part: 2 * number + lever.part, ..lever });
            self.knob(key, vector(pair), Tip::Square, Grip::Slide(levers.collect()));
            self.knobs.last_mut()?.label += &format!(" {}", number + 1);
        }
        Some(())
    }

    /// The points that must stay in the box while this knob, or else the whole entry, is dragged.
    pub fn anchors(&self, knob: Option<&Knob>) -> Vec<DVec3> {
        match knob {
            Some(knob) => self.extent.iter().copied().filter(|end| end.abs_diff_eq(knob.at, 1e-9)).collect(),
            None => self.extent.iter().copied().chain([self.origin]).collect(),
        }
    }

    /// A knob that is out of sight waits at the panel's edge.
    pub fn position(&self, knob: &Knob) -> Pos2 {
        self.sheet.rect().shrink(6.0).clamp(self.sheet.screen(knob.at))
    }

    pub fn knob_at(&self, position: Pos2) -> Option<&Knob> {
        let distance = |knob: &Knob| self.position(knob).distance(position);
        self.knobs.iter().filter(|knob| distance(knob) < REACH).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Whether the pointer is on its centre or one of its lines.
    pub fn is_touched(&self, position: Pos2) -> bool {
        let wide = |at: Pos2| DVec2::new(at.x.into(), at.y.into());
        let is_on = |ends: [Pos2; 2]| segment_distance(ends.map(wide), wide(position)) < 0.7 * f64::from(REACH);
        let centre = self.sheet.screen(self.origin);
        let off_centre = if self.is_upright() { (centre.x - position.x).abs() } else { centre.distance(position) };
        off_centre < REACH || self.guide_lines().any(is_on) || self.caption.is_some_and(|rect| rect.contains(position))
    }

    /// The length of its lines on screen, if the pointer is on its diamond.
    pub fn size_if_marked_at(&self, position: Pos2) -> Option<u32> {
        let is_on = self.has_marker() && self.sheet.screen(self.origin).distance(position) < REACH;
        is_on.then(|| self.guide_lines().map(|[from, to]| from.distance(to)).sum::<f32>() as u32)
    }

    fn has_marker(&self) -> bool {
        self.shape.is_none() && self.caption.is_none()
    }

    fn is_upright(&self) -> bool {
        self.sheet.grid.axes == 1 && !self.is_raised
    }

    fn guide_lines(&self) -> impl Iterator<Item = [Pos2; 2]> {
        self.guides.iter().flat_map(|guide| guide.array_windows()).map(|ends| ends.map(|end| self.sheet.screen(end)))
    }

    pub fn covers(&self, point: DVec3) -> bool {
        self.shape.as_ref().is_some_and(|shape| shape.distance(point) < 0.4 * f64::from(REACH) * self.sheet.grain())
    }

    /// A small diamond, for an entry that may have nothing else to show.
    pub fn draw_marker(&self, painter: &Painter, color: Color32) {
        let centre = self.sheet.screen(self.origin);
        if self.has_marker() {
            let corners = [vec2(0.0, -5.0), vec2(5.0, 0.0), vec2(0.0, 5.0), vec2(-5.0, 0.0)].map(|arm| centre + arm);
            painter.add(egui::Shape::convex_polygon(corners.into(), color, Stroke::new(1.0, SHADOW)));
        }
    }

    pub fn draw_outline(&self, painter: &Painter, color: Color32) {
        let mut lines = self.shape.as_ref().map_or(Vec::new(), |shape| outline::trace(shape, self.sheet));
        lines.extend(self.guide_lines());
        if let Some(rect) = self.caption {
            painter.rect_stroke(rect, 5.0, Stroke::new(1.7, color), egui::StrokeKind::Outside);
        }
        if self.is_upright() && self.shape.is_none() {
            lines.push(outline::upright(self.sheet, self.origin));
        }
        draw_lines(painter, &lines, color);
        self.draw_marker(painter, color);
    }

    pub fn draw_knobs(&self, painter: &Painter, color: Color32, hot: Option<Pos2>) {
        let hot = hot.and_then(|position| self.knob_at(position));
        let centre = self.sheet.screen(self.origin);
        for knob in &self.knobs {
            let at = self.position(knob);
            let size = if hot.is_some_and(|hot| std::ptr::eq(hot, knob)) { 6.5 } else { 4.8 };
            if knob.tip != Tip::Square {
                draw_lines(painter, &[[centre, at]], color);
            }
            let ahead = (at - centre).normalized() * size;
            let polygon = |sides: u8, radius: f32| {
                let corner = |n| at + radius * Vec2::angled((f32::from(n) + 0.5) * TAU / f32::from(sides));
                (0..sides).map(corner).collect()
            };
            let across = 1.3 * ahead.rot90();
            let corners = match knob.tip {
                Tip::Square => polygon(4, 1.27 * size),
                Tip::Round => polygon(16, 1.15 * size),
                Tip::Arrow => vec![at + 1.7 * ahead, at - ahead - across, at - ahead + across],
            };
            painter.add(egui::Shape::convex_polygon(corners, Color32::WHITE, Stroke::new(1.5, color)));
        }
    }
}

pub fn draw_lines(painter: &Painter, lines: &[[Pos2; 2]], color: Color32) {
    for stroke in [Stroke::new(3.4, SHADOW), Stroke::new(1.7, color)] {
        painter.extend(lines.iter().map(|ends| egui::Shape::line_segment(*ends, stroke)));
    }
}
