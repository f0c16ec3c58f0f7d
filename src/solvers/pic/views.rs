//! A plasma's pictures.

use std::f64::consts::PI;

use super::outputs::{Shown, fields, magnetic_field_in_plane, particle_field};
use super::plasma::Plasma;
use super::schema::phase_space::{self, COORDINATES};
use super::schema::{self, curve};
use super::species::Species;
use super::tags::Tags;
use super::{curves, histogram, history};
use crate::error::Result;
use crate::ops::{Field, FieldKind, Recording};
use crate::scene::common::claim;
use crate::scene::{Param, Settings};
use crate::solvers::{Axis, Layer, Panel, Scale, Space, Style, View};
use crate::text::suggestion;

/// The half-height of a panel of fields, until they outgrow it.
const QUIET_FIELD: f64 = 1e-3;
/// Where the momenta, and the velocities, start among the coordinates.
const MOMENTA: usize = 2;
const VELOCITIES: usize = 5;

fn view(name: &str, label: &str, panels: Vec<Panel>) -> View {
    View { name: name.to_owned(), label: label.to_owned(), panels }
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
    chosen: Shown,
    momenta: Option<[f64; 2]>,
}

impl<'a> Pictures<'a> {
    fn read(settings: &Settings, plasma: &'a Plasma) -> Result<Self> {
        let table = settings.table(&phase_space::SECTION);
        let coordinate = |param: &Param| match table.text(param)? {
            "y" if !plasma.is_plane() => Err(table.error(param, "\"y\" needs a grid with two axes")),
            word => Ok(COORDINATES.iter().position(|(known, _)| *known == word).unwrap_or(0)),
        };
        let names = || plasma.species.iter().map(|species| species.name.as_str());
        let mut species = 0;
        for name in table.texts(&phase_space::SPECIES).unwrap_or_else(|_| names().collect()) {
            let unknown = || {
                table.error(&phase_space::SPECIES, format!("unknown species \"{name}\"{}", suggestion(name, names())))
            };
            species |= 1 << names().position(|known| known == name).ok_or_else(unknown)?;
        }
        let chosen = Shown { across: coordinate(&phase_space::ACROSS)?, up: coordinate(&phase_space::UP)?, species };
        Ok(Self { plasma, fields: fields(plasma), chosen, momenta: table.interval(&phase_space::RANGE)? })
    }

    fn named(&self, names: &[&str]) -> impl Iterator<Item = Field> {
        self.fields.iter().filter(move |field| names.contains(&field.name.as_str())).cloned()
    }

    fn graph(&self, label: &str, names: &[&str]) -> Panel {
        // The first colours belong to the species.
        let styles = (self.plasma.species.len()..).map(Style::Curve);
        let layers = self.named(names).zip(styles).map(|(field, style)| Layer { field, style }).collect();
        Panel { x: self.axis(0), ..Panel::graph(&self.plasma.grid, layers, signed(label)) }
    }

    fn image(&self, field: Field) -> Panel {
        let values = signed(&field.label);
        Panel { x: self.axis(0), ..Panel::image(&self.plasma.grid, field, values) }
    }

    fn of_line(&self) -> Vec<View> {
        let (electric, magnetic) =
            (self.graph("Electric field", &["ex", "ey", "ez"]), self.graph("Magnetic field", &["by", "bz"]));
        let (charge, current) =
            (self.graph("Charge density", &["rho"]), self.graph("Current density", &["jx", "jy", "jz"]));
        vec![
            view("fields", "Fields", vec![electric, magnetic]),
            view("sources", "Charge and current", vec![charge, current]),
        ]
    }

    fn of_plane(&self) -> Vec<View> {
        let image_view = |field: &Field| {
            let mut panel = self.image(field.clone());
            if field.name == "jz" {
                panel = panel.with_arrows(magnetic_field_in_plane(self.plasma), 10.0 * QUIET_FIELD);
            }
            view(&field.name, &field.label, vec![panel])
        };
        let wake = self.plasma.lasers.first().map(|laser| {
            // Stretched, since two planes to scale would leave most of the screen empty.
            let panel = |(field, weight)| Panel { weight, space: Space::Map(self.axis(1)), ..self.image(field) };
            let names = ["rho", laser.component()];
            let fields = names.chunks(1).flat_map(|name| self.named(name));
            view("laser", "Charge and laser", fields.zip([2.0, 1.0]).map(panel).collect())
        });
        wake.into_iter().chain(self.fields.iter().map(image_view)).collect()
    }

    fn axis(&self, coordinate: usize) -> Axis {
        if coordinate < MOMENTA {
            let axis = Axis::of(&self.plasma.grid, coordinate);
            let moves = coordinate == 0 && self.plasma.motion.is_some();
            return if moves { Axis { label: "x in the moving window".to_owned(), ..axis } } else { axis };
        }
        let component = (coordinate - MOMENTA) % 3;
        let reach = |species: &Species| 1.5 * species.momentum[component].abs() + 4.5 * species.thermal[component];
        let reach = self.chosen.indices().map(|index| reach(&self.plasma.species[index])).fold(QUIET_FIELD, f64::max);
        let range = self.momenta.unwrap_or([-reach, reach]);
        let range = if coordinate < VELOCITIES { range } else { range.map(|u| u / u.hypot(1.0)) };
        Axis { label: COORDINATES[coordinate].1.to_owned(), range }
    }

    fn points(&self, shown: Shown) -> Panel {
        let layer = |index| Layer {
            field: particle_field(self.plasma, index, FieldKind::Points, shown.shader(self.plasma)),
            style: Style::Points(index),
        };
        let layers = shown.indices().map(layer).chain(Tags::layers(self.plasma, shown)).collect();
        let up = self.axis(shown.up);
        let values = Scale { label: up.label.clone(), start: up.range, grows: self.momenta.is_none() };
        let space = if shown.across < MOMENTA && shown.up < MOMENTA { Space::Plane(up) } else { Space::Graph };
        Panel { weight: 3.0, x: self.axis(shown.across), space, ..Panel::graph(&self.plasma.grid, layers, values) }
    }

    fn density(&self, shown: Shown) -> Panel {
        let (across, up) = (self.axis(shown.across), self.axis(shown.up));
        let field = histogram::field(self.plasma, shown, "Density in phase space", &[across.range, up.range]);
        let values = Scale::growing(&field.label, [0.0, 1e-9]);
        let mut panel = Panel { weight: 3.0, ..Panel::map(across, up, field, values) };
        panel.layers.extend(Tags::layers(self.plasma, shown));
        panel
    }

    /// f(v), of the component that the phase space has upward.
    fn distribution(&self) -> Panel {
        let velocity = VELOCITIES + self.chosen.up.saturating_sub(MOMENTA) % 3;
        let x = self.axis(velocity);
        let curve = |species, label: &str, colour| Layer {
            field: histogram::field(self.plasma, Shown { across: velocity, up: velocity, species }, label, &[x.range]),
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
        Panel { weight: 2.0, x, ..Panel::graph(&self.plasma.grid, layers, Scale::growing("f(v)", [0.0, 1e-9])) }
    }

    fn of_particles(&self) -> Vec<View> {
        let (chosen, is_plane) = (self.chosen, self.plasma.is_plane());
        let over = |panel: Panel, label: &str, names: &[&str]| {
            let fields = (!is_plane && panel.x == self.axis(0)).then(|| self.graph(label, names));
            [panel].into_iter().chain(fields).collect()
        };
        let against_x = |up| self.points(Shown { across: 0, up, ..chosen });
        let mut views = vec![
            view("phase", "Phase space", over(self.points(chosen), "Electric field", &["ex"])),
            view("phase_density", "Phase-space density", over(self.density(chosen), "Electric field", &["ex"])),
            view("distribution", "Velocity distribution", vec![self.points(chosen), self.distribution()]),
        ];
        if is_plane {
            views.push(view("particles", "Particles", vec![against_x(1)]));
        } else {
            views.push(view("phase_y", "Motion along y", over(against_x(MOMENTA + 1), "Fields", &["ey", "bz"])));
            views.push(view("phase_z", "Motion along z", over(against_x(MOMENTA + 2), "Fields", &["ez", "by"])));
        }
        views
    }

    fn of_history(&self, settings: &Settings, recording: &Recording) -> Result<[View; 2]> {
        use schema::history::{DURATION, FREQUENCY, SECTION, WAVE_NUMBERS};
        let (table, diagram, spectrum) =
            (settings.table(&SECTION), history::diagram(recording), history::spectrum(recording));
        let axis = |label: &str, range| Axis { label: label.to_owned(), range };
        let (past, values) = (axis("Time from now", [-table.number(&DURATION)?, 0.0]), signed(&diagram.label));

        let (finest, fastest) = (-spectrum.lattice.origin.x, PI / recording.interval);
        let natural = 3.0 * self.plasma.plasma_frequency().max(self.plasma.gyrofrequency());
        let highest = table.number(&FREQUENCY).unwrap_or(if natural > 0.0 { natural } else { fastest }).min(fastest);
        let k = table.interval(&WAVE_NUMBERS)?.unwrap_or([-0.5 * finest, 0.5 * finest]);
        if k[0] >= finest || k[1] <= -finest {
            return Err(table.error(&WAVE_NUMBERS, "are all finer than the grid"));
        }
        let clear = finest.min(history::unaliased_wavenumber(recording, self.plasma, highest));
        let clear = if k[0] < clear && k[1] > -clear { clear } else { finest };
        let ranges = [k.map(|k| k.clamp(-clear, clear)), [0.0, highest]];
        let curves = settings
            .list(&curve::SECTION)
            .iter()
            .filter(|table| claim::withdrawn_by(table).is_none())
            .map(|table| curves::trace(table, &settings.scope, ranges));
        let power = Scale::fixed(&spectrum.label, [-50.0, 0.0]);
        let waves =
            Panel::map(axis("Wave number k", ranges[0]), axis("Angular frequency ω", ranges[1]), spectrum, power);
        Ok([
            view("space_time", "Space-time diagram", vec![Panel::map(self.axis(0), past, diagram, values)]),
            view("spectrum", "ω–k spectrum", vec![Panel { marks: curves.collect::<Result<_>>()?, ..waves }]),
        ])
    }
}
