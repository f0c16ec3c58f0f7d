//! A plasma's pictures.

use std::f64::consts::PI;

use super::outputs::{Projection, fields, histogram, particle_field, vector_in_plane};
use super::schema::GridField::{self, *};
use super::schema::{self, curve, phase_space};
use super::tags::Tags;
use super::{curves, history, noise};
use crate::error::Result;
use crate::ops::{Field, FieldKind, Recording};
use crate::physics::particles::Coordinate::{self, *};
use crate::physics::particles::{Plasma, Species};
use crate::scene::common::claim;
use crate::scene::{Param, Settings, Word};
use crate::solvers::{Axis, Layer, Mark, Panel, Scale, Space, Style, VectorField, View};
use crate::text::suggestion;

/// The half-height of a panel of fields, until they outgrow it.
const QUIET_FIELD: f64 = 1e-3;
/// A picture of a field spans at least this many times its thermal noise, which then barely shows.
const ABOVE_NOISE: f64 = 20.0;

fn is_spatial(coordinate: Coordinate) -> bool {
    matches!(coordinate, X | Y)
}

/// The axis of a momentum or a velocity; x for a place.
fn component_of(coordinate: Coordinate) -> usize {
    (coordinate as usize).saturating_sub(Px as usize) % 3
}

fn signed(label: &str) -> Scale {
    Scale::growing(label, [-QUIET_FIELD, QUIET_FIELD])
}

pub fn views(settings: &Settings, plasma: &Plasma) -> Result<Vec<View>> {
    let pictures = Pictures::read(settings, plasma)?;
    let particles = if pictures.chosen.species == 0 { Vec::new() } else { pictures.of_particles() };
    let mut views = match plasma.is_plane() {
        true => [pictures.of_plane(), particles].concat(),
        false => [particles, pictures.of_line()].concat(),
    };
    if let Some(recording) = history::recording(settings, plasma) {
        views.extend(pictures.of_history(settings, &recording)?);
    }
    Ok(views)
}

struct Pictures<'a> {
    plasma: &'a Plasma,
    fields: Vec<Field>,
    chosen: Projection,
    momenta: Option<[f64; 2]>,
}

impl<'a> Pictures<'a> {
    fn read(settings: &Settings, plasma: &'a Plasma) -> Result<Self> {
        let table = settings.table(&phase_space::SECTION);
        let coordinate = |param: &Param| match table.word(param)? {
            Y if !plasma.is_plane() => Err(table.error(param, "\"y\" needs a grid with two axes")),
            coordinate => Ok(coordinate),
        };
        let names = || plasma.species.iter().map(|species| species.name.as_str());
        let mut species = 0;
        for name in table.texts(&phase_space::SPECIES).unwrap_or_else(|_| names().collect()) {
            let cause = || format!("unknown species \"{name}\"{}", suggestion(name, names()));
            let index = names().position(|known| known == name);
            species |= 1 << index.ok_or_else(|| table.error(&phase_space::SPECIES, cause()))?;
        }
        let chosen =
            Projection { across: coordinate(&phase_space::ACROSS)?, up: coordinate(&phase_space::UP)?, species };
        Ok(Self { plasma, fields: fields(plasma), chosen, momenta: table.interval(&phase_space::RANGE)? })
    }

    fn graph(&self, label: &str, shown: &[GridField]) -> Panel {
        // The first colours belong to the species.
        let styles = (self.plasma.species.len()..).map(Style::Curve);
        let layers =
            shown.iter().zip(styles).map(|(&of, style)| Layer { field: self.fields[of as usize].clone(), style });
        Panel { x: self.axis(X), ..Panel::graph(self.plasma.grid(), layers.collect(), signed(label)) }
    }

    fn image(&self, of: GridField) -> Panel {
        let field = &self.fields[of as usize];
        let least = QUIET_FIELD.max(ABOVE_NOISE * noise::thermal(self.plasma, of));
        let values = Scale::growing(&field.label, [-least, least]);
        let mut panel = Panel { x: self.axis(X), ..Panel::image(self.plasma.grid(), field.clone(), values) };
        // A moving window soon leaves the wall behind.
        for laser in self.plasma.maxwell.lasers.iter().filter(|_| self.plasma.window.is_none()) {
            let [at, direction] = laser.entrance(self.plasma.grid());
            panel.marks.push(Mark::Heading { at, direction });
        }
        match of {
            Rho => Panel { colors: ["Negative charge", "Positive charge"].map(str::to_owned), ..panel },
            _ => panel.showing_component(["$E$", "$B$", "Current"][of as usize / 3], of as usize % 3),
        }
    }

    fn of_line(&self) -> Vec<View> {
        let fields = [self.graph("Electric field", &[Ex, Ey, Ez]), self.graph("Magnetic field", &[By, Bz])];
        let sources = [self.graph("Charge density", &[Rho]), self.graph("Current density", &[Jx, Jy, Jz])];
        vec![View::new("fields", "Fields", fields), View::new("sources", "Charge and current", sources)]
    }

    fn of_plane(&self) -> Vec<View> {
        let image_view = |&of: &GridField| {
            let mut panel = self.image(of);
            if of == Jz {
                panel = panel
                    .with_arrows(vector_in_plane(self.plasma, VectorField::B, "Magnetic field"), 10.0 * QUIET_FIELD);
            }
            View::new(of.word(), &self.fields[of as usize].label, [panel])
        };
        let wake = self.plasma.maxwell.lasers.first().map(|laser| {
            // Stretched, since two planes to scale would leave most of the screen empty.
            let panel = |of, weight| Panel { weight, space: Space::Map(self.axis(Y)), ..self.image(of) };
            View::new(
                "laser",
                "Charge and laser",
                [panel(Rho, 2.0), panel(GridField::ALL[laser.component().axis], 1.0)],
            )
        });
        let lined = [
            ("e_lines", "Electric field lines", VectorField::E, Rho),
            ("b_lines", "Magnetic field lines", VectorField::B, Jz),
            ("j_lines", "Lines of current", VectorField::J, Bz),
        ];
        let lined = lined.map(|(name, label, vector, under)| {
            let lines = vector_in_plane(self.plasma, vector, label);
            View::new(name, label, [self.image(under).with_field_lines(lines, 10.0 * QUIET_FIELD, Default::default())])
        });
        wake.into_iter().chain(GridField::ALL.iter().map(image_view)).chain(lined).collect()
    }

    fn axis(&self, coordinate: Coordinate) -> Axis {
        if is_spatial(coordinate) {
            let axis = Axis::of(self.plasma.grid(), coordinate as usize);
            let moves = coordinate == X && self.plasma.window.is_some();
            return if moves { Axis { label: "$x$ in the moving window".to_owned(), ..axis } } else { axis };
        }
        let component = component_of(coordinate);
        let reach = |species: &Species| 1.5 * species.momentum[component].abs() + 4.5 * species.thermal[component];
        let reach = self.chosen.indices().map(|index| reach(&self.plasma.species[index])).fold(QUIET_FIELD, f64::max);
        let range = self.momenta.unwrap_or([-reach, reach]);
        let range = if matches!(coordinate, Px | Py | Pz) { range } else { range.map(|u| u / u.hypot(1.0)) };
        Axis::new(Coordinate::CHOICES[coordinate as usize].1, range)
    }

    fn points(&self, shown: Projection) -> Panel {
        let layer = |index| Layer {
            field: particle_field(self.plasma, index, FieldKind::Points, shown.shader(self.plasma)),
            style: Style::Points(index),
        };
        let layers = shown.indices().map(layer).chain(Tags::layers(self.plasma, shown)).collect();
        let up = self.axis(shown.up);
        let values =
            Scale { grows: self.momenta.is_none(), quantity: Some(up.quantity), ..Scale::fixed(&up.label, up.range) };
        let space = if is_spatial(shown.across) && is_spatial(shown.up) { Space::Plane(up) } else { Space::Graph };
        Panel { weight: 3.0, x: self.axis(shown.across), space, ..Panel::graph(self.plasma.grid(), layers, values) }
    }

    fn density(&self, shown: Projection) -> Panel {
        let [across, up] = [shown.across, shown.up].map(|coordinate| self.axis(coordinate));
        let field = histogram(self.plasma, shown, "Density in phase space", &[across.range, up.range]);
        let values = Scale::growing(&field.label, [0.0, 1e-9]);
        let mut panel = Panel { weight: 3.0, ..Panel::map(across, up, field, values) };
        panel.layers.extend(Tags::layers(self.plasma, shown));
        panel
    }

    /// f(v), of the component that the phase space has upward.
    fn distribution(&self) -> Panel {
        let velocity = [Vx, Vy, Vz][component_of(self.chosen.up)];
        let x = self.axis(velocity);
        let curve = |species, label: &str, colour| Layer {
            field: histogram(self.plasma, Projection { across: velocity, up: velocity, species }, label, &[x.range]),
            style: Style::Curve(colour),
        };
        let mut layers: Vec<_> =
            self.chosen.indices().map(|index| curve(1 << index, &self.plasma.species[index].label, index)).collect();
        if layers.len() > 1 {
            let mut sum = curve(self.chosen.species, "Together", self.plasma.species.len());
            // A signed curve is not filled, and so hides none of the others.
            sum.field.kind = FieldKind::Signed;
            layers.push(sum);
        }
        Panel { weight: 2.0, x, ..Panel::graph(self.plasma.grid(), layers, Scale::growing("$f(v)$", [0.0, 1e-9])) }
    }

    fn of_particles(&self) -> Vec<View> {
        let chosen = self.chosen;
        let is_plane = self.plasma.is_plane();
        let over = |panel: Panel, label: &str, names: &[GridField]| {
            let fields = (!is_plane && panel.x == self.axis(X)).then(|| self.graph(label, names));
            [panel].into_iter().chain(fields)
        };
        let against_x = |up| self.points(Projection { across: X, up, ..chosen });
        let mut views = vec![
            View::new("phase", "Phase space", over(self.points(chosen), "Electric field", &[Ex])),
            View::new("phase_density", "Phase-space density", over(self.density(chosen), "Electric field", &[Ex])),
            View::new("distribution", "Velocity distribution", [self.points(chosen), self.distribution()]),
        ];
        if is_plane {
            views.push(View::new("particles", "Particles", [against_x(Y)]));
        } else {
            views.push(View::new("phase_y", "Motion along y", over(against_x(Py), "$E$ and $cB$", &[Ey, Bz])));
            views.push(View::new("phase_z", "Motion along z", over(against_x(Pz), "$E$ and $cB$", &[Ez, By])));
        }
        views
    }

    fn of_history(&self, settings: &Settings, recording: &Recording) -> Result<[View; 2]> {
        use schema::history::{DURATION, FIELD, FREQUENCY, SECTION, WAVE_NUMBERS};
        let table = settings.table(&SECTION);
        let diagram = history::diagram(recording);
        let past = Axis::new("Time from now", [-table.number(&DURATION)?, 0.0]).measuring("time");
        let values = Scale { quantity: Some(table.word::<GridField>(&FIELD)?.word()), ..signed(&diagram.label) };

        let spectrum = history::spectrum(recording);
        let finest = -spectrum.lattice.origin.x;
        let fastest = PI / recording.interval;
        let natural = 3.0 * self.plasma.plasma_frequency().max(self.plasma.gyrofrequency());
        let highest = table.number(&FREQUENCY).unwrap_or(if natural > 0.0 { natural } else { fastest }).min(fastest);
        let k = table.interval(&WAVE_NUMBERS)?.unwrap_or([-0.5 * finest, 0.5 * finest]);
        if k[0] >= finest || k[1] <= -finest {
            return Err(table.error(&WAVE_NUMBERS, "are all finer than the grid"));
        }
        let is_longitudinal = matches!(table.word(&FIELD)?, Ex | Jx | Rho);
        let clear =
            if is_longitudinal { finest } else { history::unaliased_wavenumber(recording, self.plasma, highest) };
        let clear = clear.min(finest);
        let clear = if k[0] < clear && k[1] > -clear { clear } else { finest };
        let ranges = [k.map(|k| k.clamp(-clear, clear)), [0.0, highest]];
        let curves = settings.list(&curve::SECTION).iter().filter(|table| claim::withdrawn_by(table).is_none());
        let marks = curves.map(|table| curves::trace(table, &settings.scope, ranges)).collect::<Result<_>>()?;
        let power = Scale { quantity: Some("power"), ..Scale::fixed(&spectrum.label, [-50.0, 0.0]) };
        let waves = Panel::map(
            Axis::new("Wave number $k$", ranges[0]).measuring("wave_number"),
            Axis::new(r"Angular frequency $\omega$", ranges[1]).measuring("angular_frequency"),
            spectrum,
            power,
        );
        Ok([
            View::new("space_time", "Space-time diagram", [Panel::map(self.axis(X), past, diagram, values)]),
            View::new("spectrum", "ω–k spectrum", [Panel { marks, ..waves }]),
        ])
    }
}
