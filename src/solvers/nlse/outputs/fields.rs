//! What probes and pictures can read of a condensate at each node.

use crate::ops::{Field, FieldKind};
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::step::equation;

/// What the solver has to bring up to date before a field is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    State,
    NormSums,
    /// The weights of the region with this number, or else the exact solution.
    Formula(Option<usize>),
    Powers,
    Spectrum,
    Diagram,
}

/// The shaders say what the four numbers of each are.
#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    Density,
    Phase,
    Psi,
    RealPart,
    ImaginaryPart,
    Potential,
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
        let source = match self {
            Self::Hollows | Self::VortexTally | Self::VortexMoments | Self::VortexMarkers(_) => Source::NormSums,
            Self::Error | Self::ExactDensity => Source::Formula(None),
            Self::Region(number) => Source::Formula(Some(number)),
            Self::Powers => Source::Powers,
            _ => Source::State,
        };
        let field = |name: &str, label, kind, shader| {
            Field::new(name, label, kind, model.lattice.clone(), shader).with_source(source)
        };
        let at_node = |name: &str, label, kind, value| {
            let shader = equation::shader("nlse/point")
                .flag("SUMMED", source == Source::NormSums)
                .flag("PAINTED", matches!(source, Source::Formula(_)))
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
            Self::Region(number) => at_node(&format!("region {number}"), "Integrands", Signed, "in_region_at(node)"),
            Self::Peaks => at_node("peaks", "Peaks", Signed, "peaks_at(node)"),
            Self::Norm | Self::Energies => {
                summed("integrands", equation::shader("nlse/integrands").flag("ENERGY", self == Self::Energies))
            }
            Self::GridScale => summed("grid scale", equation::shader("nlse/grid_scale")),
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

pub fn probed(model: &Model) -> Vec<Field> {
    use Quantity::*;
    let always = [Density, Phase, Psi, RealPart, ImaginaryPart, Potential, Current];
    always.into_iter().chain(model.exact.is_some().then_some(Error)).map(|quantity| quantity.field(model)).collect()
}
