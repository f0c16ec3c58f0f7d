//! What the rest of the program sees of a monitor: its values, its lobe, and its outline on the picture.

use glam::{DVec3, UVec3};

use super::keys::{Plot, Reads};
use super::sums::{ANGLES, declare_lobe};
use super::{Monitor, is_steady};
use crate::gpu::Shader;
use crate::ops::{Field, FieldKind, Lattice};
use crate::physics::maxwell::Model;
use crate::solvers::{self, Across, Mark, Panel, Scale, Style, Unit, Units, View};

/// Along each side of the box, the points at which a lobe is drawn.
const LOBE_POINTS: u32 = 96;

/// The handle of a monitor's fields.
#[derive(Clone, Copy, PartialEq)]
pub struct Output {
    pub monitor: usize,
    pub is_lobe: bool,
}

pub fn declared(number: usize, monitor: &Monitor, model: &Model, units: &Units) -> solvers::Monitor {
    let cell = model.grid.finest_spacing();
    let area = cell.powi(model.grid.axes as i32 - 1);
    let is_steady = is_steady(model);
    // The sums hold half of each amplitude, and count only positive frequencies.
    let absolute = 2.0 * area * if is_steady { 1.0 } else { cell * cell };
    let length = units.of("length");
    let (family, factor, unit) = match (monitor.kind, is_steady) {
        (Reads::Flux, true) => ("Power", absolute, Unit::NONE),
        (Reads::Flux, false) => ("Energy spectrum", absolute, Unit::NONE),
        (Reads::Force, true) => ("Force", absolute, Unit::NONE),
        (Reads::Force, false) => ("Impulse spectrum", absolute, Unit::NONE),
        (Reads::Transmission | Reads::Reflection, _) => ("Share of the power", 1.0, Unit::NONE),
        (Reads::FarField, _) => ("Directivity", 1.0, Unit::NONE),
        (Reads::Scattering, _) if model.grid.axes == 2 || length == Unit::NONE => ("Cross-section", area, length),
        (Reads::Scattering, _) => {
            ("Cross-section", area, Unit::new(&format!("{}²", length.symbol), length.factor.powi(2)))
        }
    };
    let is_far = monitor.kind == Reads::FarField;
    let shader = Shader::new("maxwell/monitor/values");
    let field = Field::new(&monitor.name, &monitor.label, FieldKind::Signed, Lattice::list(monitor.outputs()), shader);
    solvers::Monitor {
        field: field.with_source(Output { monitor: number, is_lobe: false }),
        path: monitor.path.clone(),
        places: if is_far { (0..ANGLES).map(f64::from).collect() } else { monitor.frequencies.reported.clone() },
        across: match (is_far, monitor.plot) {
            (true, None) => Across::Polar,
            (true, _) => Across::Angle,
            (_, Some(Plot::Wavelength)) => Across::Wavelength,
            _ => Across::Frequency,
        },
        is_log: monitor.plot == Some(Plot::Log),
        is_hidden: monitor.plot == Some(Plot::Hidden),
        is_ratio: !matches!(monitor.kind, Reads::Flux | Reads::Force),
        is_lines: is_steady && !is_far,
        family,
        factor,
        unit,
    }
}

/// A view of each far field's lobe, with what `annotated` puts round it.
pub fn lobes(monitors: &[Monitor], model: &Model, annotated: impl Fn(Panel) -> Panel) -> Vec<View> {
    let view = |field: Field| {
        let [name, label] = [field.name.clone(), format!("{}, lobe", field.label)];
        let mut panel = annotated(Panel::solid(&model.grid, field, Style::Surface, Scale::fixed("", [0.0, 1.0])));
        panel.marks.retain(|mark| !matches!(mark, Mark::Monitor { .. }));
        View::new(&name, &label, [panel])
    };
    monitors.iter().enumerate().filter_map(|(number, own)| lobe(number, own, model)).map(view).collect()
}

/// In 3D, a field whose level surfaces have the shape of the far field.
fn lobe(number: usize, monitor: &Monitor, model: &Model) -> Option<Field> {
    let grid = &model.grid;
    let spacing = grid.size / f64::from(LOBE_POINTS - 1);
    let lattice =
        Lattice { axes: 3, counts: UVec3::splat(LOBE_POINTS), origin: grid.corner(), spacing, periodic: [false; 3] };
    let shader = declare_lobe(Shader::new("maxwell/monitor/lobe")).constant("LOBE_POINTS", LOBE_POINTS);
    let field = Field::new(&format!("{}_lobe", monitor.name), &monitor.label, FieldKind::Magnitude, lattice, shader);
    (monitor.kind == Reads::FarField && grid.axes == 3)
        .then(|| field.with_source(Output { monitor: number, is_lobe: true }))
}

/// The edges of its faces.
pub fn marks(monitor: &Monitor) -> Vec<Mark> {
    let edges = monitor.surface.faces().flat_map(|([low, high], axis, _)| {
        let sides = [1, 2].map(|turn| (high - low) * DVec3::AXES[(axis + turn) % 3]);
        let spans = sides.into_iter().filter(|side| *side != DVec3::ZERO);
        spans.flat_map(move |side| [[low, low + side], [high - side, high]])
    });
    let mut marks = Vec::new();
    for mark in edges.map(|[from, to]| Mark::Monitor { from, to }).filter(|_| monitor.plot != Some(Plot::Hidden)) {
        marks.extend((!marks.contains(&mark)).then_some(mark));
    }
    marks
}
