//! Objects, what they are made of, and the average material that one field component sees.

use glam::DVec3;

use super::schema::object::*;
use crate::error::Result;
use crate::formula::{Formula, real};
use crate::ops::Lattice;
use crate::scene::shape::{Shape, keys::SHAPE};
use crate::scene::{Grid, Table};
use crate::text::{listed, significant};

/// A graded material is checked at about this many points.
const CHECKED_POINTS: f64 = 20_000.0;
/// Where one plane cannot stand for the surfaces in a cell, each axis is cut into this many parts.
const SUBDIVISIONS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub epsilon: f64,
    pub mu: f64,
    pub conductivity: f64,
    pub plasma_frequency: f64,
    pub collision_rate: f64,
}

impl Material {
    pub const VACUUM: Self = Self::from_array([1.0, 1.0, 0.0, 0.0, 0.0]);

    const fn from_array([epsilon, mu, conductivity, plasma_frequency, collision_rate]: [f64; 5]) -> Self {
        Self { epsilon, mu, conductivity, plasma_frequency, collision_rate }
    }

    /// Whichever of each property asks for the shorter time step.
    pub fn stiffest(self, other: Self) -> Self {
        let plasma_frequency = self.plasma_frequency.max(other.plasma_frequency);
        Self { epsilon: self.epsilon.min(other.epsilon), mu: self.mu.min(other.mu), plasma_frequency, ..self }
    }

    pub fn index(&self) -> f64 {
        (self.epsilon * self.mu).sqrt()
    }
}

pub struct Object {
    pub path: String,
    pub shape: Shape,
    pub conductor: bool,
    properties: [Formula; 5],
    /// Bounds on its material that the time step allows for.
    pub stiffest: Material,
    pub highest_index: f64,
    /// The first number of its look. It differs from that of what lies beneath, which draws an outline between them.
    side: bool,
}

impl Object {
    pub fn read(table: &Table, grid: &Grid, earlier: &[Object]) -> Result<Self> {
        let has_material = PROPERTIES.iter().any(|param| table.is_written(param));
        let metal_by_default = ["mirror", "parabola", "slits"].contains(&table.text(&SHAPE)?) && !has_material;
        let conductor = if table.has(&CONDUCTOR) { table.flag(&CONDUCTOR) } else { metal_by_default };
        let turned = table.number(&crate::scene::shape::keys::ANGLE)? % 90.0 != 0.0;
        let thinnest = if !conductor {
            0.0
        } else if turned {
            grid.cell_diagonal()
        } else {
            grid.finest_spacing()
        };
        let [a, b, c, d, e] = PROPERTIES.map(|param| table.formula(param).cloned());
        let (shape, properties) = (Shape::read(table, grid, thinnest)?, [a?, b?, c?, d?, e?]);
        let mut object = Self {
            path: table.path.clone(),
            shape,
            conductor,
            properties,
            stiffest: Material::VACUUM,
            highest_index: 1.0,
            side: false,
        };

        let graded = object.is_graded();
        for point in if graded { object.points_inside(grid) } else { vec![DVec3::ZERO] } {
            let material = object.checked(table, point, graded.then_some(grid.axes))?;
            object.stiffest = object.stiffest.stiffest(material);
            object.highest_index = object.highest_index.max(material.index());
        }
        let is_vacuum = !graded && object.material(DVec3::ZERO) == Material::VACUUM;
        // More of the same material merges with it.
        let beneath = object_at(earlier.iter(), object.shape.center, 0.0);
        object.side =
            !is_vacuum && beneath.is_none_or(|beneath| beneath.side == (beneath.properties == object.properties));
        if graded {
            // Room for what lies between the points that were checked.
            let lowered = |value: f64| if value < 1.0 { 0.9 * value } else { value };
            let Material { epsilon, mu, plasma_frequency, .. } = &mut object.stiffest;
            (*epsilon, *mu, *plasma_frequency) = (lowered(*epsilon), lowered(*mu), 1.1 * *plasma_frequency);
        }
        Ok(object)
    }

    pub fn is_graded(&self) -> bool {
        self.properties.iter().any(|formula| formula.constant().is_none())
    }

    /// Points of the grid inside the object, thinned out so that a small object still gets its share.
    fn points_inside(&self, grid: &Grid) -> Vec<DVec3> {
        let (mut low, mut high) = (grid.corner(), -grid.corner());
        let per_axis = CHECKED_POINTS.powf(1.0 / grid.axes as f64);
        let mut found = Vec::new();
        for _ in 0..2 {
            let spacing = ((high - low) / per_axis).max(0.5 * grid.spacing());
            let counts = ((high - low) / spacing + 1.0 + 1e-9).as_uvec3();
            let lattice = Lattice { origin: low, spacing, counts, ..Lattice::on(grid, [false; 3]) };
            let points = (0..lattice.len() as usize).map(|index| lattice.position(lattice.node(index)));
            let near = points
                .map(|point| (point, self.shape.distance(point)))
                .filter(|(_, distance)| *distance < spacing.length());
            let near: Vec<_> = near.collect();
            found.extend(near.iter().filter(|(_, distance)| *distance <= 0.0).map(|(point, _)| *point));
            let Some(&(first, _)) = near.first() else { break };
            let (least, most) =
                near.iter().fold((first, first), |(least, most), (point, _)| (least.min(*point), most.max(*point)));
            (low, high) = ((least - spacing).max(low), (most + spacing).min(high));
        }
        found
    }

    /// The material at a point, which a refusal names if `axes` is given.
    fn checked(&self, table: &Table, point: DVec3, axes: Option<usize>) -> Result<Material> {
        let mut values = [0.0; 5];
        for (index, (formula, param)) in self.properties.iter().zip(PROPERTIES).enumerate() {
            let refuse = |cause: String| {
                let place = axes.map(|axes| format!("at ({}), ", listed(&point.to_array()[..axes], 4)));
                table.error(param, place.unwrap_or_default() + &cause)
            };
            let value = real(formula.at(point, 0.0)).filter(|value| value.abs() <= 1e12);
            let value =
                value.ok_or_else(|| refuse("must be real, and at most 1e12; for loss, use conductivity".to_owned()))?;
            let shown = significant(value, 4);
            values[index] = match index {
                0 if value < 1e-6 => {
                    Err(refuse(format!("must be above 0, not {shown}; for a metal or plasma, use plasma_frequency")))
                }
                1 if value < 1e-6 => Err(refuse(format!("must be above 0, not {shown}"))),
                _ if value < 0.0 => Err(refuse(format!("must be 0 or more, not {shown}"))),
                _ => Ok(value),
            }?;
        }
        Ok(Material::from_array(values))
    }

    /// Kept within the bounds that the time step allows for.
    pub fn material(&self, point: DVec3) -> Material {
        let [epsilon, mu, conductivity, plasma_frequency, collision_rate] =
            self.properties.each_ref().map(|formula| formula.at(point, 0.0).re);
        let within = |value: f64, least: f64, most: f64| value.max(least).min(most);
        Material {
            epsilon: within(epsilon, self.stiffest.epsilon, 1e12),
            mu: within(mu, self.stiffest.mu, 1e12),
            conductivity: within(conductivity, 0.0, 1e12),
            plasma_frequency: within(plasma_frequency, 0.0, self.stiffest.plasma_frequency),
            collision_rate: within(collision_rate, 0.0, 1e12),
        }
    }
}

/// The topmost object at a point. A conductor owns its surface, to within `slack`; any other object does not.
pub fn object_at<'a>(
    objects: impl DoubleEndedIterator<Item = &'a Object>,
    point: DVec3,
    slack: f64,
) -> Option<&'a Object> {
    objects.rev().find(|object| object.shape.distance(point) < if object.conductor { slack } else { -slack })
}

/// Quantities that average linearly: ε, 1/ε, μ, 1/μ, σ, ωp² and νωp².
type Blend = [f64; 7];

fn blend_of(material: Material) -> Blend {
    let Material { epsilon, mu, conductivity, plasma_frequency, collision_rate } = material;
    let density = plasma_frequency * plasma_frequency;
    [epsilon, epsilon.recip(), mu, mu.recip(), conductivity, density, collision_rate * density]
}

/// The material that a component along `axis` sees over the cell around `point`: the mean of ε along an interface,
/// and of 1/ε across it. Conductors take no part.
pub fn average(objects: &[&Object], grid: &Grid, point: DVec3, axis: usize) -> Material {
    let (cell, reach) = (grid.spacing(), 0.5 * grid.cell_diagonal());
    let mut cutting = objects.iter().filter(|object| {
        !object.conductor && (!object.shape.has_distance() || object.shape.distance(point).abs() < reach)
    });
    let is_intricate = cutting.next().is_some_and(|_| true);
    let parts = if is_intricate { SUBDIVISIONS } else { 1 };
    let count = parts.pow(grid.axes as u32);

    let (mut total, mut normal, mut moment) = ([0.0; 7], None, DVec3::ZERO);
    for index in 0..count {
        let along = |axis: usize| {
            if axis < grid.axes {
                ((index / parts.pow(axis as u32) % parts) as f64 + 0.5) / parts as f64 - 0.5
            } else {
                0.0
            }
        };
        let offset = DVec3::from_array([0, 1, 2].map(along));
        let (place, mut blend) = (point + offset * cell, blend_of(Material::VACUUM));
        for object in objects.iter().filter(|object| !object.conductor) {
            let distance = object.shape.distance(place);
            let fill = if distance.abs() * (parts as f64) < reach {
                let outward = *normal.insert(surface_normal(&object.shape, grid, place));
                (0.5 - distance * parts as f64 / outward.abs().dot(cell)).clamp(0.0, 1.0)
            } else {
                f64::from(distance < 0.0)
            };
            if fill > 0.0 {
                blend
                    .iter_mut()
                    .zip(blend_of(object.material(place)))
                    .for_each(|(mixed, own)| *mixed += fill * (own - *mixed));
            }
        }
        total.iter_mut().zip(blend).for_each(|(sum, part)| *sum += part / count as f64);
        moment += (blend[0] + blend[2]) * offset / cell;
    }
    let across = normal.unwrap_or(moment.normalize_or_zero())[axis].powi(2);
    let effective = |mean: f64, mean_inverse: f64| (across * mean_inverse + (1.0 - across) / mean).recip();
    Material {
        epsilon: effective(total[0], total[1]),
        mu: effective(total[2], total[3]),
        conductivity: total[4],
        plasma_frequency: total[5].sqrt(),
        collision_rate: if total[5] > 0.0 { total[6] / total[5] } else { 0.0 },
    }
}

fn surface_normal(shape: &Shape, grid: &Grid, point: DVec3) -> DVec3 {
    let (nudge, here) = (1e-4 * grid.finest_spacing(), shape.distance(point));
    let slope =
        |axis: usize| if axis < grid.axes { shape.distance(point + nudge * DVec3::AXES[axis]) - here } else { 0.0 };
    DVec3::from_array([0, 1, 2].map(slope)).normalize_or(DVec3::X)
}

/// How the objects look at a point, as a `FieldKind::Matter` value: each from 0 to 1.
pub fn look(objects: &[&Object], grid: &Grid, point: DVec3) -> DVec3 {
    let cell = grid.finest_spacing();
    objects.iter().fold(DVec3::ZERO, |under, object| {
        // A conductor is drawn a little fat, so that one a single cell thick still shows.
        let distance = object.shape.distance(point) - if object.conductor { 0.2 * cell } else { 0.0 };
        let fill = match object.shape.has_distance() {
            true => (0.5 - 0.5 * distance / cell).clamp(0.0, 1.0),
            false => {
                let corner = |bits: usize| {
                    DVec3::from_array(
                        [0, 1, 2].map(|axis| if axis < grid.axes { (bits >> axis & 1) as f64 - 0.5 } else { 0.0 }),
                    )
                };
                let inside = (0..1 << grid.axes)
                    .filter(|&bits| object.shape.distance(point + 0.7 * corner(bits) * grid.spacing()) < 0.0);
                inside.count() as f64 / f64::from(1 << grid.axes)
            }
        };
        if fill == 0.0 {
            return under;
        }
        let material = object.material(point);
        let is_dense = material.conductivity + material.plasma_frequency > 0.0;
        let strength =
            (2.0 * (1.0 - material.index().min(material.index().recip()))).max(if is_dense { 0.7 } else { 0.0 });
        let own =
            if object.conductor { under.with_y(1.0) } else { DVec3::new(object.side.into(), 0.0, strength.min(1.0)) };
        under.lerp(own, fill)
    })
}
