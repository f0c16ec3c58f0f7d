//! A panel that shows the box itself, as a surface to work on: a line, a plane, or the slices of a solid.

use egui::{Pos2, Rect, pos2, vec2};
use glam::DVec3;

use crate::figure::Placement;
use crate::render::Projection;
use crate::scene::Grid;
use crate::simulation::Simulation;
use crate::solvers::{Space, Style};

/// On a line, handles sit this far down the panel.
const RAIL: f32 = 0.16;

pub struct Sheet {
    placement: Placement,
    pub grid: Grid,
    /// The run's time, for entries that move.
    pub time: f64,
    /// The axis that each workable plane crosses, and where.
    planes: Vec<(usize, f64)>,
}

/// A point of the box, and the axis across the plane that it was picked on.
#[derive(Clone, Copy)]
pub struct Spot {
    pub point: DVec3,
    pub across: usize,
}

impl Sheet {
    pub fn of(simulation: &Simulation, placement: Placement) -> Option<Self> {
        let panel = &simulation.view().panels[placement.index];
        let grid = simulation.setup().plan.grid.clone();
        let slices = simulation.setup().look.slices;
        let planes = match (&panel.space, grid.axes) {
            (Space::Graph | Space::Map(_), 1) | (Space::Plane(_), 2) if panel.x.label == "x" => vec![(2, 0.0)],
            (Space::Solid(_), 3) => {
                let shown = (0..3).filter(|&axis| slices[axis].abs() <= 0.5 * grid.size[axis]);
                let mut shown: Vec<_> = shown.map(|axis| (axis, slices[axis])).collect();
                // Planes that cannot be seen would hide each other, so only the one that faces the camera is kept.
                let sight = placement.sight(placement.rect.center())[1].abs();
                shown.sort_by(|a, b| sight[b.0].total_cmp(&sight[a.0]));
                shown.truncate(if panel.layers.iter().any(|layer| layer.style == Style::Slices) { 3 } else { 1 });
                if shown.is_empty() { vec![(2, 0.0)] } else { shown }
            }
            _ => return None,
        };
        Some(Self { placement, grid, time: simulation.time(), planes })
    }

    pub fn rect(&self) -> Rect {
        self.placement.rect
    }

    /// The edges of its planes, in 3D.
    pub fn borders(&self) -> Vec<[Pos2; 2]> {
        let border = |&(across, place): &(usize, f64)| {
            let [u, v] = [1, 2].map(|turn| self.grid.corner() * DVec3::AXES[(across + turn) % 3]);
            let corners = [u + v, u - v, -u - v, v - u].map(|corner| self.screen(corner + place * DVec3::AXES[across]));
            (0..4).map(move |side| [corners[side], corners[(side + 1) % 4]])
        };
        self.planes.iter().filter(|_| self.grid.axes == 3).flat_map(border).collect()
    }

    pub fn screen(&self, point: DVec3) -> Pos2 {
        let position = self.placement.screen(point);
        if self.grid.axes > 1 {
            return position;
        }
        pos2(position.x, self.rect().top() + RAIL * self.rect().height() - (point.y / self.grain()) as f32)
    }

    /// On a line, y counts up from the rail, on the scale of x. This is the y at a share of the way up the panel.
    pub fn height(&self, share: f64) -> f64 {
        (share - 1.0 + f64::from(RAIL)) * f64::from(self.rect().height()) * self.grain()
    }

    pub fn line_of_sight(&self, position: Pos2) -> DVec3 {
        self.placement.sight(position)[1]
    }

    /// Where the line of sight meets a plane, unless it runs nearly along it.
    pub fn meet(&self, position: Pos2, through: DVec3, normal: DVec3) -> Option<DVec3> {
        let [from, along] = self.placement.sight(position);
        let point = from + along * (through - from).dot(normal) / along.dot(normal);
        (along.dot(normal).abs() > 0.03).then_some(if self.grid.axes == 1 { point * DVec3::X } else { point })
    }

    /// The nearest point of the box at this position on any of the planes.
    pub fn spot(&self, position: Pos2) -> Option<Spot> {
        let eye = self.placement.sight(position)[0];
        let spots = self.planes.iter().filter_map(|&(across, place)| {
            let mut point = self.meet(position, DVec3::AXES[across] * place, DVec3::AXES[across])?;
            point[across] = place;
            self.grid.contains(point).then_some(Spot { point, across })
        });
        spots.min_by(|a, b| a.point.distance(eye).total_cmp(&b.point.distance(eye)))
    }

    /// Where the pointer is now, on the plane of an earlier spot and within the box.
    pub fn follow(&self, position: Pos2, Spot { point, across }: Spot) -> Option<DVec3> {
        Some(self.within(self.meet(position, point, DVec3::AXES[across])?))
    }

    pub fn within(&self, point: DVec3) -> DVec3 {
        point.clamp(self.grid.corner(), -self.grid.corner())
    }

    /// The normal of whichever plane is seen most squarely at this position.
    pub fn squarest(&self, position: Pos2) -> DVec3 {
        let sight = self.line_of_sight(position).abs();
        let normals = self.planes.iter().map(|(axis, _)| *axis);
        DVec3::AXES[normals.max_by(|&a, &b| sight[a].total_cmp(&sight[b])).unwrap_or(2)]
    }

    /// The length that one point of the screen stands for.
    pub fn grain(&self) -> f64 {
        let centre = self.rect().center();
        let facing = |position| self.meet(position, DVec3::ZERO, self.line_of_sight(centre)).unwrap_or_default();
        facing(centre + vec2(100.0, 0.0)).distance(facing(centre)) / 100.0
    }

    /// The corners of the part of the box that is on show.
    pub fn window(&self) -> [DVec3; 2] {
        match self.placement.projection {
            Projection::Flat(corners) => corners.map(|corner| self.within(corner.extend(0.0))),
            Projection::Solid(_) => [self.grid.corner(), -self.grid.corner()],
        }
    }
}
