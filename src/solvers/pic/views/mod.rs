//! A plasma's pictures.

mod diagrams;
mod moments;
mod phase;
mod places;

use super::outputs::{Projection, fields, objects, whole_field};
use super::schema::GridField::{self, *};
use super::schema::phase_space;
use super::{history, noise};
use crate::error::Result;
use crate::ops::Field;
use crate::physics::particles::Coordinate::{self, *};
use crate::physics::particles::{Plasma, Species};
use crate::scene::{Param, Settings, Word};
use crate::solvers::fourier::{self, Monitor};
use crate::solvers::{Axis, Layer, Mark, Panel, Scale, Seeding, Space, Style, VectorField, View, annotations};

/// The half-height of a panel of fields, until they outgrow it.
const QUIET_FIELD: f64 = 1e-3;
/// A picture of a field spans at least this many times its thermal noise, which then barely shows.
const ABOVE_NOISE: f64 = 20.0;

fn is_spatial(coordinate: Coordinate) -> bool {
    matches!(coordinate, X | Y | Z)
}

/// The axis of a momentum or a velocity; x for a place.
fn component_of(coordinate: Coordinate) -> usize {
    (coordinate as usize).saturating_sub(Px as usize) % 3
}

fn signed(label: &str) -> Scale {
    Scale::growing(label, [-QUIET_FIELD, QUIET_FIELD])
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

    /// With any test particles, which no field would show.
    fn picture(&self, field: Field, values: Scale) -> Panel {
        let mut panel = self.annotated(Panel::image(self.plasma.grid(), field, values));
        panel.layers.extend(self.orbits(false));
        panel
    }

    fn volume(&self, field: Field, values: Scale) -> View {
        let [name, label] = [format!("{}_volume", field.name), format!("{}, volume", field.label)];
        View::new(&name, &label, [self.annotated(Panel::solid(self.plasma.grid(), field, Style::Volume, values))])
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
}
