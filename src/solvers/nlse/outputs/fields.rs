//! What probes and pictures can read of a condensate at each node.

use super::spin;
use crate::ops::{Field, FieldKind, Lattice};
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::source::Source;
use crate::solvers::nlse::step::equation;

/// The shaders say what the four numbers of each are.
#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    Density,
    Phase,
    Psi,
    RealPart,
    ImaginaryPart,
    Potential,
    /// The potential along x, through the middle of the box.
    Section,
    Current,
    Hollows,
    Outline,
    Walls,
    Error,
    ExactDensity,
    // These are for summing over the nodes.
    Norm,
    Energies,
    Moments,
    Momenta,
    Squares,
    MomentumSquares,
    Spread,
    Region(usize),
    Peaks,
    GridScale,
    Powers,
    VortexTally,
    VortexMoments,
    /// With the sign of their winding.
    VortexMarkers(i32),
}

impl Quantity {
    pub fn field(self, model: &Model) -> Field {
        use FieldKind::{Complex, Magnitude, Matter, Points, Signed, Vector};
        let component = model.component;
        let source = match self {
            Self::Hollows | Self::VortexTally | Self::VortexMoments | Self::VortexMarkers(_) => {
                Source::NormSums(component)
            }
            Self::Error | Self::ExactDensity => Source::Formula(component, None),
            Self::Region(number) => Source::Formula(component, Some(number)),
            Self::Powers => Source::Powers(component),
            _ => Source::State(component),
        };
        let field = |name: &str, label: &str, kind, shader| {
            Field::new(&model.named(name), &labelled(model, label), kind, model.lattice.clone(), shader)
                .with_source(source)
        };
        let at_node = |name: &str, label, kind, value| {
            let takes_differences = matches!(self, Self::Current | Self::Momenta | Self::MomentumSquares);
            let shader = equation::shader("nlse/point")
                .flag("GAUGE", takes_differences && model.has_links())
                .flag("SPINOR", self == Self::Peaks && model.is_spinor())
                .flag("SUMMED", matches!(source, Source::NormSums(_)))
                .flag("PAINTED", matches!(source, Source::Formula(..)))
                .flag("WALLS", matches!(self, Self::Walls | Self::Peaks));
            field(name, label, kind, shader).with_value(value)
        };
        let summed = |name: &str, shader| field(name, "Integrands", Signed, shader);
        let vortices = |flag| equation::shader("nlse/vortices").flag(flag, true);
        match self {
            Self::Density => at_node("density", "Density |ψ|²", Magnitude, "scalar(density_at(node))"),
            Self::Phase => at_node("phase", "Phase", FieldKind::Phase, "wave_at(node)"),
            Self::Psi => at_node("psi", "Wave function ψ", Complex, "wave_at(node)"),
            Self::RealPart => at_node("real", "Real part of ψ", Signed, "scalar(wave_at(node).x)"),
            Self::ImaginaryPart => at_node("imaginary", "Imaginary part of ψ", Signed, "scalar(wave_at(node).y)"),
            Self::Potential => at_node("potential", "Potential", Signed, "scalar(potential_at(node))"),
            Self::Section => {
                let lattice =
                    Lattice { axes: 1, counts: model.lattice.counts.with_y(1).with_z(1), ..model.lattice.clone() };
                Field { lattice, ..at_node("potential", "Potential", Signed, "section_at(node)") }
            }
            // On a line it has a sign, and elsewhere a direction.
            Self::Current => {
                at_node("current", "Current", if model.grid.axes == 1 { Signed } else { Vector }, "current_at(node)")
            }
            Self::Hollows => at_node("hollows", "Missing density", Magnitude, "hollow_at(node)"),
            Self::Outline => at_node("outline", "Obstacles", Matter, "outline_at(node)"),
            Self::Walls => at_node("walls", "Walls", Matter, "wall_at(node)"),
            Self::Error => at_node("error", "Error |ψ − exact|", Magnitude, "error_at(node)"),
            Self::ExactDensity => at_node("exact", "Exact density", Magnitude, "exact_density_at(node)"),
            Self::Moments => at_node("moments", "Integrands", Signed, "moments_at(node)"),
            Self::Momenta => at_node("momenta", "Integrands", Signed, "momenta_at(node)"),
            Self::Squares => at_node("squares", "Integrands", Signed, "squares_at(node)"),
            Self::MomentumSquares => at_node("momentum squares", "Integrands", Signed, "momentum_squares_at(node)"),
            Self::Spread => at_node("spread", "x", Signed, "spread_at(node)"),
            Self::Region(number) => at_node(&format!("region {number}"), "Integrands", Signed, "in_region_at(node)"),
            Self::Peaks => at_node("peaks", "Peaks", Signed, "peaks_at(node)"),
            Self::Norm => summed("integrands", equation::shader("nlse/integrands")),
            Self::Energies => {
                summed("integrands", equation::covariant_shader("nlse/integrands", model).flag("ENERGY", true))
            }
            Self::GridScale => summed("grid scale", equation::covariant_shader("nlse/grid_scale", model)),
            Self::Powers => summed("powers", equation::shader("nlse/powers")),
            Self::VortexTally => summed("vortices", vortices("TALLY")),
            Self::VortexMoments => summed("vortices", vortices("MOMENTS")),
            Self::VortexMarkers(sign) => {
                let label = if sign > 0 { "Anticlockwise vortex" } else { "Clockwise vortex" };
                field("vortices", label, Points, vortices("MARKERS").constant("MARKED_WINDING", sign))
            }
        }
    }
}

/// A label, marked if it is the second component's.
pub fn labelled(model: &Model, label: &str) -> String {
    if model.component == 0 { label.to_owned() } else { format!("{label}, second") }
}

pub fn probed(model: &Model) -> Vec<Field> {
    use Quantity::*;
    let of_component = |own: &Model| {
        let always = [Density, Phase, Psi, RealPart, ImaginaryPart, Potential, Current];
        always
            .into_iter()
            .chain(own.exact.is_some().then_some(Error))
            .map(|quantity| quantity.field(own))
            .collect::<Vec<_>>()
    };
    let mut fields: Vec<Field> = model.components().flat_map(of_component).collect();
    if model.is_spinor() {
        fields.push(spin::total_density(model));
        fields.extend((0..3).map(|axis| spin::density(model, axis)));
    }
    fields
}
