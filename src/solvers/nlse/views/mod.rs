//! The pictures of a condensate.

pub mod helix;
mod levels;
mod spin;

use std::f64::consts::PI;

use glam::DVec4;

use super::measurement::outputs::dots;
use super::model::Model;
use super::outputs::fields::Quantity;
use super::source::Source;
use super::stability::rates::Rates;
use super::{diagnostics, spectrum};
use crate::gpu::Limits;
use crate::ops::{Field, Recording};
use crate::solvers::{Axis, Layer, Mark, Panel, Scale, Space, Style, View};

/// Errors below this share of the peak |ψ| are rounding.
const SMALLEST_ERROR: f64 = 1e-5;

pub fn all(model: &Model, rates: &Rates, time_step: f64, limits: &Limits) -> Vec<View> {
    let peak = if rates.peak_density > 0.0 { rates.peak_density } else { 1.0 };
    let pictures = Pictures { model, rates, peak };
    let [diagram, trail] = diagnostics::recordings(model, time_step);
    let mut views = pictures.of_spinor(trail.as_ref());
    let state = views.first().map_or_else(|| pictures.usual(), |pair| pair.panels[0].clone());
    views.splice(..0, pictures.of_levels(state));
    views.extend(match model.grid.axes {
        1 => pictures.of_line(diagram),
        2 => pictures.of_plane(),
        _ => pictures.of_space(),
    });
    if spectrum::fits(model, limits) {
        views.extend(pictures.momentum());
    }
    views.extend(pictures.detections());
    views.extend(model.exact.is_some().then(|| pictures.error()));
    views
}

#[derive(Clone, Copy)]
struct Pictures<'a> {
    model: &'a Model,
    rates: &'a Rates,
    peak: f64,
}

impl Pictures<'_> {
    fn density_scale(&self) -> Scale {
        Scale { quantity: Some("density"), ..Scale::growing("Density |ψ|²", [0.0, 1.15 * self.peak]) }
    }

    /// A current too weak to be more than noise: that of a phase that turns a radian across the box.
    fn faint_current(&self) -> f64 {
        2.0 * self.model.a * self.peak / self.model.grid.size.x
    }

    /// Curves on a line, an image of a plane, or slices through space.
    fn panel(&self, shown: Vec<Field>, values: Scale) -> Panel {
        let model = self.model;
        if model.grid.axes == 1 {
            let curves = shown.into_iter().enumerate().map(|(n, field)| Layer { field, style: Style::Curve(n) });
            return Panel::graph(&model.grid, curves.collect(), values);
        }
        let mut panel = Panel::image(&model.grid, shown[0].clone(), values);
        if model.grid.axes == 2 {
            let [low, high] = model.interior();
            panel.marks.extend((model.layer.absorbs()).then_some(Mark::Interior { low, high }));
        }
        self.with_obstacles(panel)
    }

    fn with_dots(&self, mut panel: Panel) -> Panel {
        panel.layers.extend(dots(self.model));
        panel
    }

    /// The density with its phase, in the way that suits the grid.
    fn usual(&self) -> Panel {
        if self.model.grid.axes == 3 {
            self.solid(Quantity::Psi, Style::Surface, self.density_scale())
        } else {
            self.over_potential(self.both())
        }
    }

    fn solid(&self, shown: Quantity, style: Style, values: Scale) -> Panel {
        self.with_obstacles(Panel::solid(&self.model.grid, shown.field(self.model), style, values))
    }

    fn with_obstacles(&self, panel: Panel) -> Panel {
        let model = self.model;
        let walls = model.walls.has_shapes().then(|| Quantity::Walls.field(model));
        self.with_dots(panel.with_matter(model.outline.map(|_| Quantity::Outline.field(model))).with_matter(walls))
    }

    fn both(&self) -> Panel {
        self.of_density(Quantity::Psi)
    }

    fn density(&self) -> Panel {
        self.of_density(Quantity::Density)
    }

    fn of_density(&self, shown: Quantity) -> Panel {
        let panel = self.panel(vec![shown.field(self.model)], self.density_scale());
        if self.model.grid.axes == 1 { self.with_dots(panel) } else { panel }
    }

    fn phase(&self) -> Panel {
        self.panel(vec![Quantity::Phase.field(self.model)], Scale::fixed("Phase", [-PI, PI]))
    }

    fn flow(&self) -> View {
        let current = Quantity::Current.field(self.model);
        View::new("flow", "Flow", [self.density().with_arrows(current, self.faint_current())])
    }

    fn flow_lines(&self) -> View {
        let current = Quantity::Current.field(self.model);
        let panel = self.density().with_field_lines(current, self.faint_current(), Default::default());
        View::new("flow_lines", "Flow lines", [panel])
    }

    /// Adds a line at the energy of a particle: the wave's energy over its norm.
    fn with_level(&self, mut panel: Panel) -> Panel {
        let model = self.model;
        // A moving frame has an energy of its own, and two components have no one potential to hold it against.
        if model.frame == DVec4::ZERO && !model.is_spinor() {
            panel.level = DVec4::new(0.0, -0.5 * model.s, 1.0, 1.0);
            panel.layers.push(Layer { field: Quantity::Energies.field(model), style: Style::Level });
        }
        panel
    }

    /// Puts the potential behind a graph, with that line.
    fn over_potential(&self, panel: Panel) -> Panel {
        let model = self.model;
        if model.grid.axes > 1
            || (model.components().all(|own| own.potential.formula.constant().is_some()) && model.walls.is_empty())
        {
            return panel;
        }
        let mut panel = self.with_level(panel);
        panel.layers.push(Layer { field: Quantity::Potential.field(model), style: Style::Backdrop });
        let second = model.second.as_deref().filter(|second| second.potential.formula != model.potential.formula);
        panel.layers.extend(second.map(|own| Layer { field: Quantity::Potential.field(own), style: Style::Backdrop }));
        // That of the longest wave that the box holds.
        let least = model.a * (PI / model.grid.size.x).powi(2);
        panel.backdrop = Some(Scale { quantity: Some("potential"), ..Scale::growing("Potential $V$", [0.0, least]) });
        panel
    }

    fn of_line(&self, recording: Option<Recording>) -> Vec<View> {
        let model = self.model;
        let over_potential = |name, label, panel| View::new(name, label, [self.over_potential(panel)]);
        let signed = |label, reach: f64| Scale::growing(label, [-reach, reach]);
        let parts = vec![Quantity::RealPart.field(model), Quantity::ImaginaryPart.field(model)];
        let parts = self.panel(parts, signed("ψ", 1.15 * self.peak.sqrt()));
        let current = self.panel(vec![Quantity::Current.field(model)], signed("Current", self.faint_current()));
        let diagram = recording.map(|recording| {
            let time = Axis::new("Time from now", recording.times()).measuring("time");
            let rows = recording.field("spacetime").with_source(Source::Diagram);
            Panel { weight: 1.6, ..Panel::map(Axis::of(&model.grid, 0), time, rows, self.density_scale()) }
        });
        let mut views = vec![
            over_potential("both", "Density and phase", self.both()),
            over_potential("density", "Density", self.density()),
            over_potential("phase", "Phase", self.phase()),
            over_potential("parts", "Real and imaginary parts", parts),
            helix::view(model),
            View::new("flow", "Flow", [self.over_potential(self.density()), current]),
        ];
        views.extend(
            diagram.map(|diagram| {
                View::new("spacetime", "Space-time diagram", [self.over_potential(self.both()), diagram])
            }),
        );
        views
    }

    fn of_plane(&self) -> Vec<View> {
        // A wide range keeps the fluid dark enough for the markers to stand out.
        let mut marked = Panel { values: Scale::growing("Density |ψ|²", [0.0, 3.0 * self.peak]), ..self.density() };
        let markers =
            |sign, color| Layer { field: Quantity::VortexMarkers(sign).field(self.model), style: Style::Dots(color) };
        marked.layers.extend([markers(1, 1), markers(-1, 0)]);
        vec![
            View::new("both", "Density and phase", [self.both()]),
            View::new("density", "Density", [self.density()]),
            View::new("phase", "Phase", [self.phase()]),
            View::new("vortices", "Vortices", [marked]),
            self.flow(),
            self.flow_lines(),
        ]
    }

    fn of_space(&self) -> Vec<View> {
        let solid = |shown, style, values| [self.solid(shown, style, values)];
        let missing = Scale::fixed("Missing density", [0.0, self.peak]);
        let surface = solid(Quantity::Psi, Style::Surface, self.density_scale());
        vec![
            View::new("surface", "Surface, coloured by phase", surface),
            View::new("volume", "Density as a glow", solid(Quantity::Density, Style::Volume, self.density_scale())),
            View::new("hollows", "Hollows as a glow", solid(Quantity::Hollows, Style::Volume, missing)),
            View::new("both", "Slices of density and phase", [self.both()]),
            View::new("density", "Slices of density", [self.density()]),
            View::new("phase", "Slices of phase", [self.phase()]),
            self.flow(),
            self.flow_lines(),
        ]
    }

    /// A wavenumber well past those of the packets, if nothing can change them; and otherwise infinite.
    fn fastest_free_wave(&self) -> f64 {
        let model = self.model;
        let is_free = model.is_level() && model.walls.is_empty() && model.nonlinearity() == 0.0 && !model.has_links();
        let is_of_packets = model.initial.is_zero() && !model.is_mixed() && model.measurements().next().is_none();
        let fastest = model.possible_imprints().map(|own| own.wavenumber(&model.grid).length()).fold(0.0, f64::max);
        if is_free && is_of_packets && fastest > 0.0 { 2.5 * fastest } else { f64::INFINITY }
    }

    /// Up to waves of six cells; finer ones are not resolved.
    fn momentum(&self) -> Vec<View> {
        let field = spectrum::field(self.model, false);
        let axes = field.lattice.axes;
        let reach = |axis: usize| (PI / (3.0 * self.model.lattice.spacing[axis])).min(self.fastest_free_wave());
        let axis = |axis: usize, label: &str| Axis::new(label, [-reach(axis), reach(axis)]).measuring("wave_number");
        let even = self.rates.norm / (0..axes).map(|axis| 2.0 * reach(axis)).product::<f64>();
        let values = Scale::growing(&field.label, [0.0, even.max(1e-30)]);
        let waves = match axes {
            1 => Panel { x: axis(0, "Wave number"), ..self.panel(vec![field], values) },
            _ => Panel::map(axis(0, "Wave number along x"), axis(1, "Wave number along y"), field, values),
        };
        let alone = (axes == 1).then(|| self.usual()).into_iter().chain([waves.clone()]);
        let mut pair = [self.usual(), waves];
        if let Space::Map(y) = pair[1].space.clone() {
            pair[1].space = Space::Plane(y);
        }
        // The canonical momentum's spread depends on the gauge, and means nothing.
        if self.model.grid.axes < 3 && !self.model.has_links() {
            let spreads = [Quantity::Spread.field(self.model), spectrum::field(self.model, true)];
            pair.iter_mut()
                .zip(spreads)
                .for_each(|(panel, field)| panel.layers.push(Layer { field, style: Style::Spread }));
        }
        vec![
            View::new("momentum", "Momentum distribution", alone),
            View::across("uncertainty", "Position beside momentum", pair),
        ]
    }

    /// The dots with no wave behind them.
    fn detections(&self) -> Option<View> {
        let layers = Some(dots(self.model)).filter(|layers| !layers.is_empty())?;
        let values = if self.model.grid.axes == 1 { self.density_scale() } else { Scale::fixed("", [0.0, 1.0]) };
        Some(View::new("detections", "Detections alone", [Panel { layers, values, ..self.density() }]))
    }

    fn error(&self) -> View {
        let model = self.model;
        let error = Quantity::Error.field(model);
        let values = Scale::growing(&error.label, [0.0, SMALLEST_ERROR * self.peak.sqrt()]);
        let compared = (model.grid.axes == 1).then(|| {
            self.panel(vec![Quantity::Psi.field(model), Quantity::ExactDensity.field(model)], self.density_scale())
        });
        View::new("error", "Error", compared.into_iter().chain([self.panel(vec![error], values)]))
    }
}
