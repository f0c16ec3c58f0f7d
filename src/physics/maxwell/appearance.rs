//! How objects are drawn, and met by test particles.

use glam::DVec3;

use super::object::Object;
use crate::scene::{Cuboid, Grid};

/// How the objects look at a point, as a `FieldKind::Matter` value: each from 0 to 1.
pub fn at(objects: &[&Object], grid: &Grid, point: DVec3) -> DVec3 {
    let cell = grid.finest_spacing();
    objects.iter().fold(DVec3::ZERO, |under, object| {
        // A conductor is drawn a little fat, so that one a single cell thick still shows.
        let distance = object.outline.distance(point) - if object.conductor { 0.2 * cell } else { 0.0 };
        let fill = match object.outline.has_distance() {
            true => (0.5 - 0.5 * distance / cell).clamp(0.0, 1.0),
            false => {
                let corners = Cuboid { center: point, half: 0.7 * grid.cell_around(point).half }.corners();
                let inside = corners.take(1 << grid.axes).filter(|corner| object.outline.distance(*corner) < 0.0);
                inside.count() as f64 / f64::from(1 << grid.axes)
            }
        };
        if fill == 0.0 { under } else { under.lerp(inside(object, point, under), fill) }
    })
}

/// A conductor keeps the look of what lies `under` it, for its rim.
pub fn inside(object: &Object, point: DVec3, under: DVec3) -> DVec3 {
    let material = object.material(point);
    let bound: f64 = object.poles.iter().map(|pole| pole.weight / pole.oscillator.resonance.powi(2).max(1e-30)).sum();
    let index = ((material.epsilon + bound) * material.mu).sqrt();
    let absorbs_along_axis = object.crystal.is_some_and(|crystal| crystal.conductivity.is_some());
    let is_dense =
        material.conductivity + material.plasma_frequency > 0.0 || absorbs_along_axis || object.magnetization.is_some();
    let strength = (2.0 * (1.0 - index.min(index.recip()))).max(if is_dense { 0.7 } else { 0.0 });
    if object.conductor || object.current.is_some() {
        under.with_y(1.0)
    } else {
        DVec3::new(object.side.into(), 0.0, strength.min(1.0))
    }
}
