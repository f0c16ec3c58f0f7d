//! A `[[probe]]`: which readings it takes of which fields, and how they become its value.

use glam::{DVec3, Vec3, Vec4, Vec4Swizzles};

use crate::analysis::{self, Sample, profile};
use crate::error::{Error, Result};
use crate::ops::{Field, FieldKind, Reading, Summary, Weight};
use crate::scene::common::probe::*;
use crate::scene::{Grid, Param, Table};
use crate::solvers::{Combine, Meter, Plan, Readout, Unit};
use crate::text::{listed, suggestion};

/// Of the range that a field is drawn with. Below it there is only rounding, or what the grid lets run ahead of a wave.
const DARKNESS: f64 = 1e-6;

#[derive(Clone)]
pub struct Probe {
    pub name: String,
    pub label: String,
    /// What kind of thing it reads. Probes of one family share a plot.
    pub family: String,
    /// Of its plot.
    pub unit: Unit,
    /// Of its samples. It differs where a position is taken from a line whose profile is plotted.
    pub sample_unit: Unit,
    pub plot: PlotKind,
    /// The time over which its plot is a running mean.
    pub average: Option<f64>,
    /// Whether it is drawn as a screen, with what falls on it.
    pub is_screen: bool,
    pub readings: Vec<(Field, Reading)>,
    quantity: String,
    form: Form,
    /// A line with nothing above this on it has no peak, centre or width.
    darkness: f64,
}

#[derive(Clone)]
enum Form {
    Point,
    Line(Take),
    /// With what each sample stands for: its share of the area, along the normal.
    Flux(DVec3),
    /// With the factor that turns the Fourier sum into an amplitude, and whether only its real part is wanted.
    Mode(f64, bool),
    Total(Combine),
}

/// A spreadsheet would run a heading that starts like a formula.
fn check_name(name: &str) -> Result<(), String> {
    match name.starts_with(|c: char| c.is_alphanumeric() || c == '_') && !["step", "time"].contains(&name) {
        true => Ok(()),
        false => Err(format!("\"{name}\" must start with a letter, and not be \"step\" or \"time\"")),
    }
}

/// A label such as "Temperature $T_x$: Ions" goes with those of other components and species.
fn family_of(label: &str) -> String {
    label.split_once(": ").map_or(label, |(kind, _)| kind.split(" $").next().unwrap_or(kind)).to_owned()
}

impl Probe {
    /// One of a meter's readings, whose name none of the `others` may have.
    pub fn of_readout(meter: &Meter, Readout { total, symbol, unit, .. }: &Readout, others: &[Self]) -> Result<Self> {
        let refuse = |cause: String| Error::at(format!("{}.{}", meter.path, NAME.key), cause);
        check_name(&total.name).map_err(refuse)?;
        if others.iter().any(|other| other.name == total.name) {
            return Err(refuse(format!("gives a reading the name \"{}\", which another probe has", total.name)));
        }
        Ok(Self {
            name: total.name.clone(),
            label: total.label.clone(),
            family: meter.readouts[0].total.label.clone(),
            unit: *unit,
            sample_unit: *unit,
            plot: if meter.is_plotted && !symbol.is_empty() { PlotKind::Linear } else { PlotKind::Hidden },
            average: None,
            is_screen: false,
            readings: total.fields.iter().map(|field| (field.clone(), Reading::Summary(Weight::Plain))).collect(),
            quantity: format!("{} {}", total.label, meter.setting),
            form: Form::Total(total.combine.clone()),
            darkness: 0.0,
        })
    }

    pub fn read(table: &Table, plan: &Plan) -> Result<Self> {
        let name = table.text(&NAME)?;
        check_name(name).map_err(|cause| table.error(&NAME, cause))?;
        let places: Vec<&Param> = [&AT, &MODE, &FROM].into_iter().filter(|place| table.has(place)).collect();
        if let Some(stray) = [&TO, &TAKE].into_iter().find(|param| table.is_written(param) && !table.has(&FROM)) {
            return Err(table.error(stray, "belongs to a line, which needs \"from\" and \"to\""));
        }
        if table.flag(&SIGNED) && !table.has(&MODE) {
            return Err(table.error(&SIGNED, "belongs to a Fourier mode, which needs \"mode\""));
        }
        let quantity = table.text(&QUANTITY)?;
        let field = plan.fields.iter().find(|field| field.name.eq_ignore_ascii_case(quantity));
        let total = plan.totals.iter().find(|total| total.name.eq_ignore_ascii_case(quantity));
        let refuse = |param: &Param, cause: String| Err(table.error(param, cause));
        let (label, readings, form) = match (field, total, &places[..]) {
            (_, Some(total), []) => {
                let readings = total.fields.iter().map(|field| (field.clone(), Reading::Summary(Weight::Plain)));
                Ok((total.label.clone(), readings.collect(), Form::Total(total.combine.clone())))
            }
            (Some(field), _, [_]) => {
                let (label, reading, form) = Self::of_field(table, field, &plan.grid)?;
                let is_largest = matches!(&form, Form::Line(Take::Largest));
                let readings = [Some(reading), nodes_along(reading, field).filter(|_| is_largest)];
                Ok((label, readings.into_iter().flatten().map(|reading| (field.clone(), reading)).collect(), form))
            }
            (Some(_), _, []) => {
                refuse(&AT, format!("missing; \"{quantity}\" needs \"at\", \"mode\", or \"from\" and \"to\""))
            }
            (Some(_), _, [first, second, ..]) => refuse(second, format!("cannot go with \"{}\"", first.key)),
            (None, Some(_), [place, ..]) => refuse(place, format!("\"{quantity}\" is a total over the whole box")),
            (None, None, _) => {
                let fields = plan.fields.iter().map(|field| field.name.as_str());
                let hint = suggestion(quantity, fields.chain(plan.totals.iter().map(|total| total.name.as_str())));
                refuse(&QUANTITY, format!("unknown quantity \"{quantity}\"{hint}"))
            }
        }?;
        let plot = table.word(&PLOT)?;
        let takes_place = matches!(&form, Form::Line(Take::Peak | Take::Trough | Take::Center | Take::Width));
        let (family, unit) = match (&form, field) {
            (Form::Total(_), _) if label.to_lowercase().contains("energy") => ("Energy".to_owned(), quantity),
            (Form::Total(_) | Form::Flux(_), _) | (_, None) => (family_of(&label), quantity),
            (Form::Mode(..), _) => ("Mode amplitude".to_owned(), quantity),
            _ if takes_place && plot != PlotKind::Profile => ("Position".to_owned(), "length"),
            (_, Some(field)) => (family_of(&field.label), quantity),
        };
        let unit = plan.units.of(&total.map_or(unit.to_lowercase(), |total| total.name.clone()));
        let sample_unit = match form {
            Form::Line(Take::Integral) => Unit::NONE,
            Form::Flux(_) => plan.units.of(&format!("{}_flux", quantity.to_lowercase())),
            _ if takes_place => plan.units.of("length"),
            _ => unit,
        };
        let unit = if plot == PlotKind::Profile { unit } else { sample_unit };
        if plot == PlotKind::Profile && !matches!(form, Form::Line(_)) {
            return Err(table.error(&PLOT, "\"profile\" needs a line: give \"from\" and \"to\""));
        }
        let panels = plan.views.iter().flat_map(|view| &view.panels);
        let showing = panels
            .filter(|panel| panel.layers.first().is_some_and(|layer| layer.field.name.eq_ignore_ascii_case(quantity)));
        let usual = showing.map(|panel| panel.values.start[1]).reduce(f64::min).unwrap_or(0.0);
        let is_screen = table.flag(&SCREEN);
        if is_screen && !(matches!(form, Form::Line(_)) && plan.grid.axes > 1) {
            return Err(table.error(&SCREEN, "needs a line across a plane or through space, which takes no flux"));
        }
        Ok(Self {
            darkness: DARKNESS * usual,
            average: table.number(&AVERAGE).ok(),
            is_screen,
            name: name.to_owned(),
            label: table.text(&LABEL).map_or(label, str::to_owned),
            family,
            unit,
            sample_unit,
            plot,
            readings,
            quantity: quantity.to_lowercase(),
            form,
        })
    }

    fn of_field(table: &Table, field: &Field, grid: &Grid) -> Result<(String, Reading, Form)> {
        let listed = |param| table.numbers(param).map(|numbers| listed(&numbers, 3));
        let point = |param| match table.vector(param)? {
            point if grid.contains(point) => Ok(point),
            _ => Err(table
                .error(param, format!("({}) lies outside the box, which is centred on the origin", listed(param)?))),
        };
        if table.has(&AT) {
            let reading = Reading::Line { from: point(&AT)?, to: point(&AT)?, count: 1 };
            return Ok((format!("{} at ({})", field.label, listed(&AT)?), reading, Form::Point));
        }
        if table.has(&MODE) {
            let mode = table.vector(&MODE)?;
            let period = grid.cells.as_dvec3();
            if (2.0 * mode.abs()).cmpgt(period).any() {
                return Err(table.error(&MODE, "is finer than the grid: a mode number is at most half the cells"));
            }
            // A real field shares each wave between a mode and its opposite, unless they are one and the same.
            let is_real = matches!(field.kind, FieldKind::Signed | FieldKind::Magnitude);
            let shared = is_real && (2.0 * mode / period).fract() != DVec3::ZERO;
            let form = Form::Mode(if shared { 2.0 } else { 1.0 } / period.element_product(), table.flag(&SIGNED));
            let reading = Reading::Summary(Weight::Fourier { mode: mode.as_ivec3(), period });
            return Ok((format!("{}, mode {}", field.label, listed(&MODE)?), reading, form));
        }
        let [from, to] = [point(&FROM)?, point(&TO)?];
        if from == to {
            return Err(table.error(&TO, "is the same point as \"from\""));
        }
        let take = table.word(&TAKE)?;
        if take == Take::Flux {
            return Self::of_flux(table, field, grid, [from, to]);
        }
        let count = (((to - from) / grid.spacing()).length().round() + 1.0).max(3.0) as u32;
        Ok((format!("{} along a line", field.label), Reading::Line { from, to, count }, Form::Line(take)))
    }

    fn of_flux(table: &Table, field: &Field, grid: &Grid, [from, to]: [DVec3; 2]) -> Result<(String, Reading, Form)> {
        if field.kind != FieldKind::Vector {
            return Err(table.error(&TAKE, format!("\"{}\" is not a vector, so it has no flux", field.name)));
        }
        let shared: Vec<_> = (0..3).filter(|&axis| from[axis] == to[axis]).collect();
        let (corner, sides, normal) = match (grid.axes, &shared[..]) {
            (1 | 2, _) => (from, [to - from, DVec3::ZERO], (to - from).cross(DVec3::Z)),
            (_, &[across]) => {
                let sides = [1, 2].map(|turn| (to - from).abs() * DVec3::AXES[(across + turn) % 3]);
                (from.min(to), sides, sides[0].cross(sides[1]))
            }
            _ => return Err(table.error(&TO, "must share exactly one coordinate with \"from\", to make a rectangle")),
        };
        let counts = sides.map(|side| (side / grid.spacing()).length().round().max(1.0) as u32);
        let form = Form::Flux(normal / (f64::from(counts[0]) * f64::from(counts[1])));
        Ok((format!("{} flux", field.label), Reading::Sheet { corner, sides, counts }, form))
    }

    pub fn is_against_time(&self) -> bool {
        matches!(self.plot, PlotKind::Linear | PlotKind::Log)
    }

    /// Whether it gives the same numbers as `other`.
    pub fn reads_as(&self, other: &Probe) -> bool {
        let same_form = match (&self.form, &other.form) {
            (Form::Line(own), Form::Line(others)) => own == others,
            (Form::Mode(_, own), Form::Mode(_, others)) => own == others,
            _ => true,
        };
        let readings = |probe: &Probe| probe.readings.iter().map(|(_, reading)| *reading).collect::<Vec<_>>();
        same_form && self.quantity == other.quantity && readings(self) == readings(other)
    }

    /// How many `vec4f` its readings fill.
    pub fn slots(&self) -> usize {
        self.readings.iter().map(|(_, reading)| reading.slots()).sum()
    }

    /// The ends of the line that it reads; the same twice for a point.
    pub fn place(&self) -> Option<[DVec3; 2]> {
        match self.readings.first()?.1 {
            Reading::Line { from, to, .. } => Some([from, to]),
            Reading::Sheet { corner, sides: [side, DVec3::ZERO], .. } => Some([corner, corner + side]),
            _ => None,
        }
    }

    /// The name of the coordinate along its line.
    pub fn coordinate(&self) -> &'static str {
        let direction = self.place().map(|[from, to]| (to - from).normalize_or_zero());
        let axis = DVec3::AXES.iter().position(|axis| direction.is_some_and(|own| own.abs_diff_eq(*axis, 1e-9)));
        axis.map_or("Position along the line", |axis| ["$x$", "$y$", "$z$"][axis])
    }

    pub fn value(&self, slots: &[Vec4]) -> f64 {
        match &self.form {
            Form::Point => self.scalar(slots[0]),
            Form::Flux(area) => slots.iter().map(|slot| slot.truncate().as_dvec3().dot(*area)).sum(),
            Form::Mode(factor, true) => factor * f64::from(slots[0].x),
            Form::Mode(factor, false) => factor * slots[0].as_dvec4().length(),
            Form::Total(combine) => combine(&slots.chunks(3).map(Summary::from_slots).collect::<Vec<_>>()),
            Form::Line(take) => {
                let line = self.profile(slots);
                let value = match take {
                    Take::Integral => Some(analysis::integral(&line)),
                    Take::Largest => slots.iter().map(|slot| self.scalar(*slot).abs()).max_by(f64::total_cmp),
                    Take::Peak | Take::Trough | Take::Center | Take::Width if self.is_dark(&line) => Some(f64::NAN),
                    Take::Peak => profile::peak(&line),
                    Take::Trough => profile::trough(&line),
                    Take::Center => profile::center(&line),
                    Take::Width => profile::width(&line),
                    Take::Mean | Take::Flux => analysis::mean(&line),
                };
                value.unwrap_or(0.0)
            }
        }
    }

    pub fn is_dark(&self, profile: &[Sample]) -> bool {
        profile.iter().all(|[_, value]| value.abs() <= self.darkness)
    }

    /// A line's values against the coordinate along it. Empty for other probes.
    pub fn profile(&self, slots: &[Vec4]) -> Vec<Sample> {
        let Some([from, to]) = self.place().filter(|_| matches!(self.form, Form::Line(_))) else { return Vec::new() };
        let slots = &slots[..self.readings[0].1.slots()];
        let start = from.dot((to - from).normalize());
        let stride = from.distance(to) / (slots.len() - 1) as f64;
        slots.iter().enumerate().map(|(n, slot)| [start + stride * n as f64, self.scalar(*slot)]).collect()
    }

    /// The colours along a screen that reads them.
    pub fn colors(&self, slots: &[Vec4]) -> Vec<Vec3> {
        let own = self.readings.first().filter(|(field, _)| self.is_screen && field.kind == FieldKind::Color);
        slots[..own.map_or(0, |(_, reading)| reading.slots())].iter().map(|slot| slot.yzw()).collect()
    }

    fn scalar(&self, slot: Vec4) -> f64 {
        scalar(self.readings[0].0.kind, slot)
    }
}

/// The field's own nodes along a line that follows an axis. Samples between them would miss the top of a sharp peak.
fn nodes_along(line: Reading, field: &Field) -> Option<Reading> {
    let Reading::Line { from, to, .. } = line else { return None };
    let axis = (0..3).find(|&axis| (to - from) * DVec3::AXES[axis] == to - from)?;
    let first = field.lattice.locate(from.min(to))[axis].ceil();
    let last = field.lattice.locate(from.max(to))[axis].floor();
    let places = [first, last].map(|node| field.lattice.origin + node * field.lattice.spacing);
    let [from, to] = places.map(|place| DVec3::select(DVec3::AXES[axis].cmpeq(DVec3::ONE), place, from));
    (first <= last).then(|| Reading::Line { from, to, count: (last - first) as u32 + 1 })
}

/// The one number that stands for a value of this kind.
pub fn scalar(kind: FieldKind, slot: Vec4) -> f64 {
    let value = slot.as_dvec4();
    match kind {
        FieldKind::Phase => value.y.atan2(value.x),
        FieldKind::Complex => value.x.hypot(value.y),
        FieldKind::Vector => value.truncate().length(),
        _ => value.x,
    }
}
