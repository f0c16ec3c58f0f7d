//! The scene's curves from theory that lie over a panel.

use egui::Color32;
use glam::DVec3;

use super::Theme;
use crate::simulation::{Over, Setup, Theory};
use crate::solvers::{Panel, Space};

const GRAPH_POINTS: usize = 600;

/// Those that belong on one panel, each with its colour.
pub fn curves<'a>(setup: &'a Setup, panel: &Panel, theme: &Theme) -> Vec<(&'a Theory, Color32)> {
    // A graph of ψ is one of its density, and is labelled so.
    let shows = |name: &str| {
        panel.layers.iter().any(|layer| layer.field.name == name)
            || setup.plan.fields.iter().any(|field| field.name == name && field.label == panel.values.label)
    };
    let own = setup.theories.iter().filter(|theory| match (&theory.over, &panel.space) {
        _ if panel.chart.is_some() => false,
        (Over::Graph(name), Space::Graph) => panel.x.label == "x" && shows(name),
        (Over::Picture, Space::Plane(_) | Space::Solid(_)) => panel.shows_box(&setup.plan.grid),
        _ => false,
    });
    let palette = if panel.space == Space::Graph { [6, 5, 4] } else { [2, 3, 4] };
    let mut named = 0_usize;
    let curves = own.map(|theory| {
        named += usize::from(!theory.label.is_empty());
        (theory, theme.series(palette[named.saturating_sub(1) % 3]))
    });
    curves.collect()
}

/// The curve at the time `now`. `across` is the range of x that is on show.
pub fn points(theory: &Theory, across: [f64; 2], now: f64) -> Vec<DVec3> {
    if theory.over == Over::Picture {
        return theory.path(now);
    }
    let graph = theory.graph(across, GRAPH_POINTS, |x| (DVec3::X * x, now));
    graph.into_iter().map(|[x, y]| DVec3::new(x, y, 0.0)).collect()
}
