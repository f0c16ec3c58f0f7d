//! A plasma's pictures.

use std::f64::consts::PI;

use glam::DVec2;

use super::outputs::{Moment, Projection, fields, histogram, objects, particle_field, whole_field};
use super::schema::GridField::{self, *};
use super::schema::{self, curve, phase_space};
use super::tags::Tags;
use super::{curves, history, means, noise, orbits};
use crate::error::Result;
use crate::ops::{Field, FieldKind, Recording};
use crate::physics::particles::Coordinate::{self, *};
use crate::physics::particles::{Plasma, Species};
use crate::scene::common::claim;
use crate::scene::{Param, Settings, Word};
use crate::solvers::fourier::{self, Monitor};
use crate::solvers::{Axis, Layer, Mark, Panel, Scale, Seeding, Space, Style, VectorField, View, annotations};

/// The half-height of a panel of fields, until they outgrow it.
const QUIET_FIELD: f64 = 1e-3;
/// A picture of a field spans at least this many times its thermal noise, which then barely shows.
const ABOVE_NOISE: f64 = 20.0;
/// So many particles are drawn as markers.
const FEW: u32 = 64;

fn is_spatial(coordinate: Coordinate) -> bool {
    matches!(coordinate, X | Y | Z)
}

/// Whether both are places, momenta or velocities, and so are drawn to one scale.
fn is_alike(first: Coordinate, second: Coordinate) -> bool {
    first as usize / 3 == second as usize / 3
}

/// The axis of a momentum or a velocity; x for a place.
fn component_of(coordinate: Coordinate) -> usize {
    (coordinate as usize).saturating_sub(Px as usize) % 3
}

fn signed(label: &str) -> Scale {
    Scale::growing(label, [-QUIET_FIELD, QUIET_FIELD])
}

fn has_b_in_plane(plasma: &Plasma) -> bool {
    let is_applied = plasma.external.as_ref().is_some_and(|own| own.parts[3..5].iter().any(Option::is_some));
    let model = &plasma.maxwell;
    is_applied || !plasma.is_frozen || model.is_magnetostatic() || model.background_b.truncate() != DVec2::ZERO
}

pub fn views(settings: &Settings, plasma: &Plasma, monitors: &[Monitor]) -> Result<Vec<View>> {
    let pictures = Pictures::read(settings, plasma, monitors)?;
    let particles = if pictures.chosen.species == 0 { Vec::new() } else { pictures.of_particles() };
    let mut views = match plasma.is_line() {
        true => [particles, pictures.of_line(), pictures.of_means()].concat(),
        false => [pictures.of_orbits(), pictures.of_fields(), particles, pictures.of_means()].concat(),
    };
    views.extend(fourier::lobes(monitors, &plasma.maxwell, |panel| pictures.annotated(panel)));
    if let Some(recording) = history::recording(settings, plasma) {
        views.extend(pictures.of_history(settings, &recording)?);
    }
    Ok(views)
}

struct Pictures<'a> {
    plasma: &'a Plasma,
    monitors: &'a [Monitor],
    fields: Vec<Field>,
    chosen: Projection,
    momenta: Option<[f64; 2]>,
}

impl<'a> Pictures<'a> {
    fn read(settings: &Settings, plasma: &'a Plasma, monitors: &'a [Monitor]) -> Result<Self> {
        let table = settings.table(&phase_space::SECTION);
        let coordinate = |param: &Param| match table.word(param)? {
            Y if plasma.is_line() => Err(table.error(param, "\"y\" needs a grid with two axes")),
            Z if plasma.grid().axes < 3 => Err(table.error(param, "\"z\" needs a grid with three axes")),
            coordinate => Ok(coordinate),
        };
        let names = || plasma.species.iter().map(|species| species.name.as_str());
        let mut species = 0;
        for name in table.texts(&phase_space::SPECIES).unwrap_or_else(|_| names().collect()) {
            species |= 1 << Species::find(&plasma.species, table, &phase_space::SPECIES, name)?;
        }
        let chosen =
            Projection { across: coordinate(&phase_space::ACROSS)?, up: coordinate(&phase_space::UP)?, species };
        Ok(Self { plasma, monitors, fields: fields(plasma), chosen, momenta: table.interval(&phase_space::RANGE)? })
    }

    fn graph(&self, label: &str, shown: &[GridField]) -> Panel {
        // The first colours belong to the species.
        let styles = (self.plasma.species.len()..).map(Style::Curve);
        let layers =
            shown.iter().zip(styles).map(|(&of, style)| Layer { field: self.fields[of as usize].clone(), style });
        self.along_line(layers.collect(), signed(label))
    }

    fn along_line(&self, layers: Vec<Layer>, values: Scale) -> Panel {
        self.over_objects(Panel { x: self.axis(X), ..Panel::graph(self.plasma.grid(), layers, values) })
    }

    /// On a line, objects stand behind the curves as bars.
    fn over_objects(&self, mut panel: Panel) -> Panel {
        if let Some(field) = objects(self.plasma) {
            panel.backdrop = Some(Scale::fixed("", [0.02, 0.98]));
            panel.layers.push(Layer { field, style: Style::Backdrop });
        }
        panel
    }

    /// With the objects, the sources and the lasers over it.
    fn annotated(&self, mut panel: Panel) -> Panel {
        let model = &self.plasma.maxwell;
        let style = if model.grid.axes == 3 { Style::Surface } else { Style::Image };
        panel.layers.extend(objects(self.plasma).map(|field| Layer { field, style }));
        panel.marks.extend(annotations::marks(model));
        panel.marks.extend(self.monitors.iter().flat_map(fourier::marks));
        // A moving window soon leaves the wall behind.
        for laser in model.lasers.iter().filter(|_| self.plasma.window.is_none()) {
            let [at, direction] = laser.entrance(&model.grid);
            panel.marks.push(Mark::Heading { at, direction });
        }
        Panel { x: self.axis(X), ..panel }
    }

    fn picture(&self, field: Field, values: Scale) -> Panel {
        self.annotated(Panel::image(self.plasma.grid(), field, values))
    }

    fn volume(&self, field: Field, values: Scale) -> View {
        let [name, label] = [format!("{}_volume", field.name), format!("{}, volume", field.label)];
        View::new(&name, &label, [self.annotated(Panel::solid(self.plasma.grid(), field, Style::Volume, values))])
    }

    /// The potential, and each species' density, flow and temperature.
    fn of_means(&self) -> Vec<View> {
        let plasma = self.plasma;
        let scale = |label: &str, top: f64, is_signed: bool| {
            let top = top.max(QUIET_FIELD.powi(2));
            Scale::growing(label, [if is_signed { -top } else { 0.0 }, top])
        };
        let top = |own: &Species, moment: Moment| match moment {
            // An emitter's particles thin out as they speed away.
            Moment::Density => {
                if own.is_empty {
                    0.02 * own.density
                } else {
                    1.3 * own.density
                }
            }
            Moment::Temperature => 1.3 * own.mass * own.thermal.length_squared() / 3.0,
            Moment::Flow(_) => own.velocity().length().max(0.5 * own.thermal.max_element()).min(1.0),
        };
        let voltages = plasma.maxwell.objects.iter().filter_map(|own| own.voltage.map(f64::abs));
        let heats = plasma.charged_species().map(|own| 0.3 * top(own, Moment::Temperature) / own.charge.abs());
        let potential = means::potential(plasma);
        let voltage = scale(&potential.label, voltages.chain(heats).fold(0.0, f64::max), true);
        if plasma.is_line() {
            let graph = |layers, values| self.along_line(layers, values);
            let of = |label: &str, moment: Moment, shown: &[usize]| {
                let curve = |index: usize| Layer {
                    field: Field { label: plasma.species[index].label.clone(), ..means::moment(plasma, index, moment) },
                    style: Style::Curve(index),
                };
                let highest = shown.iter().map(|&index| top(&plasma.species[index], moment)).fold(0.0, f64::max);
                graph(
                    shown.iter().copied().map(curve).collect(),
                    scale(label, highest, matches!(moment, Moment::Flow(_))),
                )
            };
            // Electrodes of one sign would leave half of the graph empty.
            let held = || plasma.maxwell.objects.iter().filter_map(|own| own.voltage);
            let ends = [held().fold(0.0, f64::min), held().fold(0.0, f64::max)];
            let margin = 0.1 * (ends[1] - ends[0]);
            let voltage = if margin > 0.0 {
                Scale::growing(&potential.label, [ends[0] - margin, ends[1] + margin])
            } else {
                voltage
            };
            let potential = graph(vec![Layer { field: potential, style: Style::Curve(plasma.species.len()) }], voltage);
            if self.chosen.species == 0 {
                return vec![View::new("potential", "Potential", [potential])];
            }
            let phase = Panel { weight: 1.5, ..self.points(Projection { across: X, up: Vx, ..self.chosen }) };
            let chosen: Vec<usize> = self.chosen.indices().collect();
            let all: Vec<usize> = (0..plasma.species.len()).collect();
            let fluid = [
                of("Density", Moment::Density, &chosen),
                of("Flow $v_x$", Moment::Flow(0), &chosen),
                of("Temperature", Moment::Temperature, &chosen),
            ];
            return vec![
                View::new("potential", "Potential", [phase, of("Density", Moment::Density, &all), potential]),
                View::new("moments", "Density, flow and temperature", fluid),
            ];
        }
        let mut panel = self.picture(potential, voltage);
        panel.colors = ["Low potential", "High potential"].map(str::to_owned);
        let mut views = vec![View::new("potential", "Potential", [panel])];
        for (index, species) in plasma.species.iter().enumerate().filter(|(_, own)| own.count.is_none()) {
            let [density, temperature] = [Moment::Density, Moment::Temperature].map(|moment| {
                let field = means::moment(plasma, index, moment);
                (scale(&field.label, top(species, moment), false), field)
            });
            let view = |(values, field): &(Scale, Field)| {
                View::new(&field.name, &field.label, [self.picture(field.clone(), values.clone())])
            };
            let flow = self
                .picture(density.1.clone(), density.0.clone())
                .with_arrows(means::flow(plasma, index), top(species, Moment::Flow(0)).max(QUIET_FIELD));
            views.extend([
                view(&density),
                View::new(&format!("flow_{}", species.name), &format!("Flow: {}", species.label), [flow]),
                view(&temperature),
            ]);
            views.extend((plasma.grid().axes == 3).then(|| self.volume(density.1, density.0)));
        }
        views
    }

    /// The particles where they are. Few are drawn large.
    fn in_place(&self, indices: impl Iterator<Item = usize>) -> Vec<Layer> {
        let shader = self.plasma.domain.places();
        let layer = |index: usize| Layer {
            field: particle_field(self.plasma, index, FieldKind::Points, shader.clone()),
            style: if self.plasma.count(&self.plasma.species[index]) <= FEW {
                Style::Dots(index)
            } else {
                Style::Points(index)
            },
        };
        indices.map(layer).collect()
    }

    /// Layers in a box that has no field in it.
    fn bare(&self, layers: Vec<Layer>) -> Panel {
        let [x, y, z] = [X, Y, Z].map(|coordinate| self.axis(coordinate));
        let values = Scale { quantity: Some("length"), ..Scale::fixed(&y.label, y.range) };
        let space = if self.plasma.grid().axes == 3 { Space::Solid([y, z]) } else { Space::Plane(y) };
        self.annotated(Panel::new(x, space, layers, values))
    }

    /// Test particles with their trails, alone and in each field.
    fn of_orbits(&self) -> Vec<View> {
        let plasma = self.plasma;
        let tests = || (0..plasma.species.len()).filter(|&index| plasma.species[index].is_test);
        if tests().next().is_none() {
            return Vec::new();
        }
        let trailing = || tests().filter(|&index| plasma.species[index].trails > 0).enumerate();
        let [trails, centers]: [Vec<Layer>; 2] = [0, 1].map(|kind| {
            trailing().map(|(number, index)| orbits::layers(plasma, index, number == 0)[kind].clone()).collect()
        });
        let (dots, crowds): (Vec<_>, _) =
            self.in_place(tests()).into_iter().partition(|own| matches!(own.style, Style::Dots(_)));
        let orbits = [&crowds[..], &trails, &dots].concat();
        let guided = [crowds, trails, centers, dots].concat();
        let seeding = Seeding { is_faint: true, ..self.seeding() };
        let within = |vector, label: &str, peak: f64| {
            let least = if peak > 0.0 { peak } else { QUIET_FIELD.powi(3) };
            let lines = whole_field(plasma, vector, label, false);
            if plasma.grid().axes == 3 {
                return self.bare(orbits.clone()).with_field_lines(lines, least, seeding);
            }
            let strength = whole_field(plasma, vector, label, true);
            let mut panel = self.picture(strength, Scale::growing(label, [0.0, least]));
            if vector == VectorField::E || has_b_in_plane(plasma) {
                panel = panel.with_field_lines(lines, least, seeding);
            }
            panel.layers.extend_from_slice(if vector == VectorField::B { &guided } else { &orbits });
            panel
        };
        vec![
            View::new("orbits", "Orbits", [self.bare(orbits.clone())]),
            View::new("guiding_centers", "Orbits and guiding centres", [self.bare(guided.clone())]),
            View::new(
                "orbits_b",
                "Orbits in the magnetic field",
                [within(VectorField::B, "Magnetic field", plasma.initial_peaks[1])],
            ),
            View::new(
                "orbits_e",
                "Orbits in the electric field",
                [within(VectorField::E, "Electric field", plasma.initial_peaks[0])],
            ),
        ]
    }

    /// Lines of B are sown round the coils and magnets.
    fn seeding(&self) -> Seeding {
        Seeding { focus: self.plasma.maxwell.middle_of_magnets(), ..Seeding::default() }
    }

    fn image(&self, of: GridField) -> Panel {
        let field = &self.fields[of as usize];
        let least = QUIET_FIELD.max(ABOVE_NOISE * noise::thermal(self.plasma, of));
        let values = Scale::growing(&field.label, [-least, least]);
        let panel = self.picture(field.clone(), values);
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

    fn of_fields(&self) -> Vec<View> {
        let image_view = |&of: &GridField| {
            let mut panel = self.image(of);
            if of == Jz && self.plasma.grid().axes == 2 {
                panel = panel
                    .with_arrows(whole_field(self.plasma, VectorField::B, "Magnetic field", false), 10.0 * QUIET_FIELD);
            }
            View::new(of.word(), &self.fields[of as usize].label, [panel])
        };
        let wake = self.plasma.maxwell.lasers.first().map(|laser| {
            if self.plasma.grid().axes == 3 {
                let panels = [Rho, GridField::ALL[laser.component().axis]].map(|of| self.image(of));
                return View::across("laser", "Charge and laser", panels);
            }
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
            let lines = whole_field(self.plasma, vector, label, false);
            let mut panel = if self.plasma.grid().axes == 3 { self.bare(Vec::new()) } else { self.image(under) };
            panel = panel.with_field_lines(lines, 10.0 * QUIET_FIELD, self.seeding());
            View::new(name, label, [panel])
        });
        let volumes = [Rho, Ex, Jx, Jz].into_iter().filter(|_| self.plasma.grid().axes == 3);
        let volumes = volumes.map(|of| self.volume(self.fields[of as usize].clone(), self.image(of).values));
        wake.into_iter().chain(GridField::ALL.iter().map(image_view)).chain(volumes).chain(lined).collect()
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
        let space = if is_alike(shown.across, shown.up) { Space::Plane(up) } else { Space::Graph };
        let panel = Panel {
            weight: 3.0,
            x: self.axis(shown.across),
            space,
            ..Panel::graph(self.plasma.grid(), layers, values)
        };
        if self.plasma.is_line() && shown.across == X { self.over_objects(panel) } else { panel }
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
        let axes = self.plasma.grid().axes;
        let over = |panel: Panel, label: &str, names: &[GridField]| {
            let fields = (axes == 1 && panel.x == self.axis(X)).then(|| self.graph(label, names));
            [panel].into_iter().chain(fields)
        };
        let against_x = |up| self.points(Projection { across: X, up, ..chosen });
        let mut views = vec![
            View::new("phase", "Phase space", over(self.points(chosen), "Electric field", &[Ex])),
            View::new("phase_density", "Phase-space density", over(self.density(chosen), "Electric field", &[Ex])),
            View::new("distribution", "Velocity distribution", [self.points(chosen), self.distribution()]),
        ];
        if axes == 3 {
            views.push(View::new("particles", "Particles", [self.bare(self.in_place(chosen.indices()))]));
        } else if axes == 2 {
            views.push(View::new("particles", "Particles", [self.annotated(against_x(Y))]));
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
