//! The scene's curves from theory that lie over a panel.

use egui::{Color32, Painter, Pos2, vec2};
use glam::DVec3;

use super::{Theme, marks};
use crate::simulation::{Over, Simulation, Theory};
use crate::solvers::{Panel, Space};

const GRAPH_POINTS: usize = 600;

/// Those that belong on one panel, each with its colour.
pub struct Overlay<'a> {
    simulation: &'a Simulation,
    curves: Vec<(&'a Theory, Color32)>,
}

impl<'a> Overlay<'a> {
    pub fn of(simulation: &'a Simulation, panel: &Panel, theme: &Theme) -> Self {
        let setup = simulation.setup();
        // A graph of ψ is one of its density, and is labelled so.
        let shows = |name: &str| {
            panel.layers.iter().any(|layer| layer.field.name == name)
                || setup.plan.fields.iter().any(|field| field.name == name && field.label == panel.values.label)
        };
        let own = setup.theories.iter().filter(|theory| match (&theory.over, &panel.space) {
            (Over::Graph(name), Space::Graph) => panel.x.label == "x" && shows(name),
            (Over::Picture, Space::Plane(_) | Space::Solid(_)) => true,
            _ => false,
        });
        let mut named = 0_usize;
        let curves = own.map(|theory| {
            named += usize::from(!theory.label.is_empty());
            let rank = named.saturating_sub(1);
            (theory, theme.series(if theory.over == Over::Picture { [2, 3, 4] } else { [6, 5, 4] }[rank % 3]))
        });
        Self { simulation, curves: curves.collect() }
    }

    pub fn legend(&self) -> impl Iterator<Item = (String, Color32)> {
        let named = self.curves.iter().filter(|(theory, _)| !theory.label.is_empty());
        named.map(|(theory, color)| (theory.label.clone(), *color))
    }

    /// `across` is the range of x that is on show.
    pub fn draw(&self, painter: &Painter, across: [f64; 2], screen: impl Fn(DVec3) -> Pos2) {
        let now = self.simulation.time();
        for &(theory, color) in &self.curves {
            let points: Vec<Pos2> = match theory.over {
                Over::Picture => theory.path(now).into_iter().map(&screen).collect(),
                _ => {
                    let graph = theory.graph(across, GRAPH_POINTS, |x| (DVec3::X * x, now));
                    graph.into_iter().map(|[x, y]| screen(DVec3::new(x, y, 0.0))).collect()
                }
            };
            match points[..] {
                [point] if point.is_finite() => {
                    for arm in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)] {
                        let ends = [point + 5.0 * arm, point + 13.0 * arm];
                        painter.line_segment(ends, (4.0, marks::SHADOW));
                        painter.line_segment(ends, (2.0, color));
                    }
                }
                _ => marks::draw_curve(painter, &points, color),
            }
        }
    }
}
