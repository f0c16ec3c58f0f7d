//! The fields and totals that steady sources bring, and the forms in which vectors are given to field lines.

use glam::UVec4;

use crate::gpu::Shader;
use crate::ops::{Field, FieldKind, Lattice};
use crate::physics::maxwell::{Mode, Model, Object, tiled};
use crate::solvers::Total;

/// What a field reads besides the stepped fields.
#[derive(Clone, PartialEq)]
pub enum Source {
    /// Whatever of the conductors' nodes, the potential and the energies it declares.
    Solution,
    /// The conductors whose bits are set, counted from 1.
    Conductors([UVec4; 3]),
    /// The gates round the charges and conductors, or round the magnets.
    ElectricLines,
    MagneticLines,
    /// This field, worked out once a picture. It would cost too much at every pixel.
    Baked(Box<Field>),
}

/// `value` is an expression over the functions of `fdtd/steady.wgsl`, of which `flag` lets in some more.
fn field(model: &Model, [name, label]: [&str; 2], kind: FieldKind, flag: &'static str, value: &str) -> Field {
    let shader = tiled::shader("fdtd/steady", model).flag(flag, true);
    Field::new(name, label, kind, Lattice::on(&model.grid, [false; 3]), shader)
        .with_value(value)
        .with_source(Source::Solution)
}

pub fn potential(model: &Model) -> Field {
    field(model, ["potential", "Potential"], FieldKind::Signed, "POTENTIAL", "vec4f(potential_at(node), 0.0, 0.0, 0.0)")
}

/// Those that probes may read.
pub fn probed(model: &Model) -> Vec<Field> {
    let plain = |names, kind, value| field(model, names, kind, "", value);
    let [has_e, has_h] = [Mode::Tm, Mode::Te].map(|lacking| model.mode != lacking && model.has_steady_field());
    let each = [
        model.is_static.then(|| potential(model)),
        has_e.then(|| plain(["d", "$D$"], FieldKind::Vector, "vec4f(displacement_at_node(node), 0.0)")),
        has_h.then(|| plain(["h", "$H$"], FieldKind::Vector, "vec4f(magnetic_at_node(node), 0.0)")),
        has_e.then(|| {
            plain(["charge_density", "Charge density"], FieldKind::Signed, "vec4f(whole_charge(node), 0.0, 0.0, 0.0)")
        }),
    ];
    each.into_iter().flatten().collect()
}

/// Where there are dielectrics the lines are those of D, since those of E would end on the bound charge.
pub fn electric_lines(model: &Model) -> Field {
    if !model.is_electrostatic() {
        return field(model, ["e", "Lines of $E$"], FieldKind::Vector, "", "vec4f(electric_at_node(node), 0.0)");
    }
    let names =
        if model.objects.iter().any(Object::is_dielectric) { ["d", "Lines of $D$"] } else { ["e", "Lines of $E$"] };
    let value = "vec4f(displacement_at_node(node), f32(owner(node) != 0u))";
    field(model, names, FieldKind::Vector, "OWNERS", value).with_source(Source::ElectricLines)
}

pub fn induction_lines(model: &Model) -> Field {
    field(model, ["b", "Lines of $B$"], FieldKind::Vector, "", "vec4f(induction_at_node(node), 0.0)")
}

/// They end on the magnets' poles.
pub fn magnetic_lines(model: &Model) -> Field {
    let value = "vec4f(magnetic_at_node(node), f32(is_magnetized(node)))";
    field(model, ["h", "Lines of $H$"], FieldKind::Vector, "", value).with_source(Source::MagneticLines)
}

fn baked(inner: Field) -> Field {
    Field { shader: Shader::new("fdtd/baked"), ..inner.clone() }.with_source(Source::Baked(Box::new(inner)))
}

/// `None` for a field that is not baked.
pub fn baking_shader(field: &Field) -> Option<Shader> {
    let Ok(Source::Baked(inner)) = field.source() else { return None };
    Some(inner.read_by(Shader::new("fdtd/bake")))
}

/// The length of a vector.
pub fn size(model: &Model, names: [&str; 2], vector: &str) -> Field {
    baked(field(model, names, FieldKind::Magnitude, "", &format!("vec4f(length({vector}(node)), 0.0, 0.0, 0.0)")))
}

pub fn surface_charge(model: &Model) -> Field {
    let value = "vec4f(blurred_surface_charge(node), 0.0, 0.0, 0.0)";
    baked(field(model, ["surface_charge", "Surface charge"], FieldKind::Signed, "OWNERS", value))
}

/// Each with its number, counted from 1, and the name of its total.
pub fn named_conductors(model: &Model) -> impl Iterator<Item = (usize, String)> {
    let conductors = (1..).zip(&model.objects).filter(|(_, object)| object.conducts() && model.has_steady_field());
    conductors.filter_map(|(number, object)| Some((number, format!("charge_{}", object.name.as_ref()?))))
}

fn charge_on(model: &Model, numbers: impl IntoIterator<Item = usize>) -> Field {
    let mut bits = [UVec4::ZERO; 3];
    numbers.into_iter().for_each(|number| bits[number / 128][number / 32 % 4] |= 1 << (number % 32));
    field(model, ["charge", "Charge"], FieldKind::Signed, "CHOSEN", "vec4f(chosen_charge(node), 0.0, 0.0, 0.0)")
        .with_source(Source::Conductors(bits))
}

pub fn totals(model: &Model) -> Vec<Total> {
    let volume = model.grid.spacing().element_product();
    let of_conductor = |(number, name): (usize, String)| {
        let label = format!("Charge on {}", name.trim_start_matches("charge_"));
        Total::of(&name, &label, charge_on(model, [number]), move |all| all.sum.x * volume)
    };
    let mut totals: Vec<Total> = named_conductors(model).map(of_conductor).collect();
    let voltages = || model.objects.iter().filter_map(|object| object.voltage);
    // Between the conductors at the two extremes; or if all have one voltage, between them and the ground.
    if let Some(highest) = voltages().reduce(f64::max) {
        let lowest = voltages().filter(|voltage| *voltage < highest).reduce(f64::min).unwrap_or(0.0);
        let numbers = (1..).zip(&model.objects).filter(|(_, object)| object.voltage == Some(highest));
        let field = charge_on(model, numbers.map(|(number, _)| number));
        totals.push(Total::of("capacitance", "Capacitance", field, move |all| all.sum.x * volume / (highest - lowest)));
    }
    totals
}

/// A static scene's, which its solve has added up.
pub fn energies() -> Vec<Total> {
    let field = Field::new("energy", "Energy", FieldKind::Signed, Lattice::list(1), Shader::new("fdtd/energies"));
    let field = field.with_source(Source::Solution);
    vec![
        Total::of("energy", "Energy", field.clone(), |all| all.sum.x + all.sum.y),
        Total::of("electric_energy", "Electric energy", field.clone(), |all| all.sum.x),
        Total::of("magnetic_energy", "Magnetic energy", field, |all| all.sum.y),
    ]
}
