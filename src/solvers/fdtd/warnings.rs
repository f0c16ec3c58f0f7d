//! What will run, but not as its author expects.

use itertools::Itertools;

use super::light::Light;
use crate::ops::Lattice;
use crate::physics::maxwell::{Charge, Mode, Model, Object, steady};
use crate::scene::Boundary;
use crate::solvers::warning::called;

/// A side of the box is searched for surfaces at about this many points, however fine the grid.
const POINTS_A_SIDE: usize = 4096;

pub fn warnings(Light { model, monitors, .. }: &Light) -> Vec<String> {
    let of_monitors = monitors.iter().filter_map(|own| own.warning());
    let mut warnings: Vec<String> = of_monitors.collect();
    warnings.extend(of_steady_field(model));
    for source in &model.sources {
        let name = called(&source.path);
        if model.is_in_layer(source.center) {
            warnings.push(format!("{name} lies in the absorbing layer, which swallows its wave. Move it inward."));
        }
        if model.object_at(source.center).is_some_and(|object| object.conductor) {
            warnings.push(format!("{name} has its centre inside a conductor, where there is no field. Move it out."));
        }
    }
    for object in &model.objects {
        let name = called(&object.path);
        if model.has_copy_in_layer(object) {
            warnings.push(format!(
                "{name} reaches into the absorbing layer, which then reflects, and may even amplify. Move it inward."
            ));
        } else if guides_plasmons_into_layer(model, object) {
            warnings.push(format!(
                "{name} is a plasma whose surface runs through the absorbing layer, which may amplify the waves on it. \
                 If the run stops, make the axis along it periodic."
            ));
        }
    }
    warnings
}

fn of_steady_field(model: &Model) -> Vec<String> {
    let mut warnings = Vec::new();
    if model.is_static && !(model.sources.is_empty() && model.initial_formulas().count() == 0) {
        warnings.push("The scene is static, so its sources and starting fields wait until it is released.".to_owned());
    }
    let has_one_voltage = model.objects.iter().filter_map(|object| object.voltage).all_equal_value().is_ok();
    let is_alone = model.charges.is_empty() && !model.is_applied[0] && !model.grid.has_edge(Boundary::Pec);
    if has_one_voltage && is_alone && model.grid.periodic_axes().any() {
        warnings.push(
            "In an open plane, one voltage alone makes no field. Add a conductor at another, or a charge.".to_owned(),
        );
    }
    let is_far = |charge: &&Charge| !charge.has_path() && charge.place(0.0).is_ok_and(|place| model.is_in_layer(place));
    for charge in model.charges.iter().filter(is_far) {
        let name = called(&charge.path);
        warnings.push(format!(
            "{name} lies in the absorbing layer, which stands for all the space far away. Move it inward."
        ));
    }
    let lacks_wake = model.is_static || steady::lead_in(model).is_ok_and(f64::is_infinite);
    for charge in model.charges.iter().filter(|charge| lacks_wake && steady::outruns_light(model, charge) == Ok(true)) {
        warnings.push(format!(
            "{} outruns light in its medium, but its wake cannot be found in a static or periodic scene, or if it is very slow. \
             It starts with the field of a charge at rest.",
            called(&charge.path)
        ));
    }
    warnings
}

/// Surface waves need an E across the surface, which TM lacks.
fn guides_plasmons_into_layer(model: &Model, object: &Object) -> bool {
    if model.mode == Mode::Tm || object.stiffest.plasma_frequency == 0.0 {
        return false;
    }
    let crosses = |(axis, end): (usize, usize)| {
        let mut side = Lattice::on(&model.grid, [false; 3]);
        side.counts[axis] = 1;
        let count = side.len() as usize;
        let mut covered = (0..count).step_by(count.div_ceil(POINTS_A_SIDE)).map(|index| {
            let mut point = side.position(side.node(index));
            point[axis] = model.interior()[end][axis];
            object.shape.distance(point) < 0.0 && object.material(point).plasma_frequency > 0.0
        });
        let first = covered.next();
        covered.any(|is_covered| Some(is_covered) != first)
    };
    model.lined_sides().any(crosses)
}
