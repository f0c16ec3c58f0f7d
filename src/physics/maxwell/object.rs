//! An `[[object]]`: a shape, and what it is made of.

use glam::DVec3;
use num_complex::Complex64;

use super::crystal::Crystal;
use super::keys::object::*;
use super::material::{MOST_SOFTENING, Material};
use super::named::Named;
use super::pole::Pole;
use crate::error::{Error, Result};
use crate::formula::{Formula, real};
use crate::physics::raster::{Extreme, Layer, extremes};
use crate::scene::common::NAME;
use crate::scene::shape::{Shape, keys};
use crate::scene::{Grid, Param, Table};
use crate::text::{listed, significant};

/// In cells: a conductor of no thickness is given this much, so that there is something to cross.
const THINNEST_CONDUCTOR: f64 = 1e-3;
const LARGEST_VALUE: f64 = 1e12;

/// What a named material depends on.
#[derive(Clone, Copy)]
pub struct Lighting {
    /// The unit of length, if the scene has a scale.
    pub metres: Option<f64>,
    /// The sources' middle angular frequency, if there are any.
    pub omega: Option<f64>,
}

#[derive(Clone)]
pub struct Object {
    pub path: String,
    pub name: Option<String>,
    pub shape: Shape,
    /// The same, but at least a cell thick, as it is drawn and as electrons meet it.
    pub outline: Shape,
    pub conductor: bool,
    pub voltage: Option<f64>,
    pub current: Option<f64>,
    pub magnetization: Option<DVec3>,
    properties: [Formula; 7],
    pub poles: Vec<Pole>,
    pub crystal: Option<Crystal>,
    pub named: Option<Named>,
    /// Bounds on its material, for the time step: the least ε, μ and kerr, and the largest ωp and chi2.
    pub stiffest: Material,
    /// Where its ε is highest, and where its μ is.
    pub densest_at: [DVec3; 2],
    /// The first number of its appearance. It differs from that of what lies beneath, which draws an outline between them.
    pub side: bool,
}

/// ε, or the square of the refractive index.
fn permittivity(table: &Table) -> Result<Formula> {
    let Ok(index) = table.formula(&INDEX) else { return table.formula(&EPSILON).cloned() };
    if let Some(rival) = [&EPSILON, &MU].into_iter().find(|param| table.is_written(param)) {
        return Err(table.error(&INDEX, format!("cannot go with \"{}\"; give \"epsilon\" in its place", rival.key)));
    }
    match index.constant().map(real) {
        Some(None) => Err(table.error(&INDEX, "must be real; for loss, give \"conductivity\"")),
        Some(Some(index)) if !(1e-3..=1e6).contains(&index) => {
            Err(table.error(&INDEX, format!("must be from 0.001 to 1e6, not {}", significant(index, 6))))
        }
        _ => Ok(index.squared()),
    }
}

fn named(table: &Table, lighting: Lighting) -> Result<Option<Named>> {
    let Ok(substance) = table.word(&MATERIAL) else { return Ok(None) };
    if let Some(rival) = [&INDEX, &EPSILON].into_iter().find(|param| table.is_written(param)) {
        return Err(table.error(&MATERIAL, format!("cannot go with \"{}\", since it has its own", rival.key)));
    }
    let unscaled = || table.error(&MATERIAL, "needs a scale: add [scale] with length = \"1 µm\", or the like");
    Ok(Some(Named { substance, micrometres: 1e6 * lighting.metres.ok_or_else(unscaled)? }))
}

/// `natural` is ε along the axis of a material that is a crystal by nature.
fn crystal(table: &Table, shape: &Shape, natural: Option<f64>) -> Result<Option<Crystal>> {
    let Some(own) = table.table(&CRYSTAL) else {
        return Ok(natural.map(|_| Crystal { axis: DVec3::Z, epsilon: natural, conductivity: None }));
    };
    let axis = own.vector(&crystal::AXIS)?.try_normalize();
    Ok(Some(Crystal {
        axis: shape.turned(axis.ok_or_else(|| own.error(&crystal::AXIS, "must not be zero"))?),
        epsilon: own.number(&crystal::EPSILON).ok().or(natural),
        conductivity: own.number(&crystal::CONDUCTIVITY).ok(),
    }))
}

fn magnetization(table: &Table, is_conductor: bool) -> Result<Option<DVec3>> {
    match table.numbers(&MAGNETIZATION).map(|parts| parts.len()) {
        Err(_) => Ok(None),
        Ok(_) if is_conductor => {
            Err(table.error(&MAGNETIZATION, "cannot go with a perfect conductor, which has no material"))
        }
        Ok(2 | 3) => table.vector(&MAGNETIZATION).map(Some),
        Ok(_) => Err(table.error(&MAGNETIZATION, "is a vector of two or three numbers, such as [1, 0]")),
    }
}

impl Object {
    pub fn read(table: &Table, grid: &Grid, earlier: &[Object], lighting: Lighting) -> Result<Self> {
        let mut of_matter = PROPERTIES.into_iter().chain([&INDEX, &MATERIAL, &POLES, &CRYSTAL]);
        let has_material = of_matter.any(|param| table.is_written(param));
        let metal_by_default = ["mirror", "parabola", "slits"].contains(&table.text(&keys::SHAPE)?) && !has_material;
        let conductor =
            if table.has(&CONDUCTOR) { table.flag(&CONDUCTOR) } else { metal_by_default || table.has(&VOLTAGE) };
        if table.has(&VOLTAGE) && !conductor {
            return Err(table.error(&VOLTAGE, "is for a conductor, and this object has conductor = false"));
        }
        let is_turned = table.number(&keys::ANGLE)? % 90.0 != 0.0;
        let shape = Shape::read(table, grid, if conductor { THINNEST_CONDUCTOR * grid.finest_spacing() } else { 0.0 })?;
        let outline = Shape::read(table, grid, if is_turned { grid.cell_diagonal() } else { grid.finest_spacing() })?;
        let named = named(table, lighting)?;
        let (background, mut poles) = named.map(Named::dispersion).unzip();
        for own in table.tables(&POLES) {
            poles.get_or_insert_default().push(Pole::read(own)?);
        }
        let birefringence = named.and_then(|named| named.birefringence(lighting.omega.unwrap_or(named.sodium_line())));
        let natural = background.zip(birefringence).map(|(across, excess)| across + excess);
        let epsilon = background.map_or_else(|| permittivity(table), |epsilon| Ok(epsilon.into()));
        let [_, b, c, d, e, f, g] = PROPERTIES.map(|param| table.formula(param).cloned());
        let mut object = Self {
            crystal: crystal(table, &shape, natural)?.filter(|_| !conductor),
            poles: poles.filter(|_| !conductor).unwrap_or_default(),
            named: named.filter(|_| !conductor),
            voltage: table.number(&VOLTAGE).ok(),
            current: table.number(&CURRENT).ok(),
            magnetization: magnetization(table, conductor)?.map(|own| shape.turned(own)),
            path: table.path.clone(),
            name: table.text(&NAME).ok().map(str::to_owned),
            densest_at: [shape.center; 2],
            shape,
            outline,
            conductor,
            properties: [epsilon?, b?, c?, d?, e?, f?, g?],
            stiffest: Material::VACUUM,
            side: false,
        };
        object.find_extremes(table, grid)?;

        let is_vacuum = object.plain_material() == Some(Material::VACUUM) && object.magnetization.is_none();
        // More of the same material merges with it.
        let beneath = object_at(earlier.iter(), object.shape.center, 0.0);
        object.side = !is_vacuum && beneath.is_none_or(|beneath| beneath.side == beneath.is_made_like(&object));
        Ok(object)
    }

    /// The matter that it has at a point, throughout the box.
    pub fn everywhere(&self, point: DVec3, grid: &Grid) -> Self {
        let shape = Shape::cuboid(DVec3::ZERO, 4.0 * grid.size, grid);
        let properties = self.properties.each_ref().map(|formula| formula.at(point, 0.0).re.into());
        Self { outline: shape.clone(), shape, properties, current: None, ..self.clone() }
    }

    fn is_made_like(&self, other: &Self) -> bool {
        self.properties == other.properties
            && self.poles == other.poles
            && self.crystal == other.crystal
            && self.magnetization == other.magnetization
    }

    /// Its material, if that is the same everywhere and along every axis, and has no poles.
    pub fn plain_material(&self) -> Option<Material> {
        (!self.is_graded() && self.poles.is_empty() && self.crystal.is_none()).then(|| self.material(DVec3::ZERO))
    }

    /// Whether it is plain, and neither absorbs nor disperses nor feels a wave's strength.
    pub fn is_plain_glass(&self) -> bool {
        let is_glass = |own: Material| own == Material { epsilon: own.epsilon, mu: own.mu, ..Material::VACUUM };
        !self.conductor && self.plain_material().is_some_and(is_glass)
    }

    /// Whether charge can move through it, however slowly.
    pub fn conducts(&self) -> bool {
        self.conductor
            || self.properties[2..4].iter().any(|formula| *formula != 0.0.into())
            || self.poles.iter().any(|pole| pole.oscillator.resonance == 0.0)
    }

    pub fn is_permeable(&self) -> bool {
        !self.conductor && self.properties[1] != 1.0.into()
    }

    pub fn is_dielectric(&self) -> bool {
        !self.conducts() && (self.properties[0] != 1.0.into() || !self.poles.is_empty())
    }

    pub fn is_nonlinear(&self) -> bool {
        !self.conductor && self.properties[5..].iter().any(|formula| *formula != 0.0.into())
    }

    pub fn couples_components(&self) -> bool {
        self.crystal.is_some() || self.is_nonlinear()
    }

    /// For a wave whose E lies along the unit vector `field`.
    pub fn index(&self, point: DVec3, omega: f64, field: DVec3) -> Complex64 {
        let across = self.material(point);
        let material = self.crystal.map_or(across, |crystal| crystal.along(across, field));
        material.index(omega, self.poles.iter().map(|pole| pole.susceptibility(omega)).sum())
    }

    /// The least ε that the fastest oscillation on the grid can meet in it, with steps of this length.
    pub fn softest_epsilon(&self, time_step: f64) -> f64 {
        let kept = if self.stiffest.softening(1.0) > 0.0 { 1.0 - MOST_SOFTENING } else { 1.0 };
        let epsilon = self.stiffest.epsilon.min(self.crystal.and_then(|own| own.epsilon).unwrap_or(f64::INFINITY));
        kept * epsilon - self.poles.iter().map(|pole| pole.stiffness(time_step)).sum::<f64>()
    }

    pub fn is_graded(&self) -> bool {
        self.properties.iter().any(|formula| formula.constant().is_none())
    }

    pub fn varies_along(&self, axis: usize) -> bool {
        self.properties.iter().any(|formula| formula.uses_input(axis))
    }

    pub fn layer(&self) -> Layer<'_> {
        Layer { shape: Some(&self.shape), formulas: self.properties.iter().collect() }
    }

    /// Checks each property's range over the object, and notes those ends that matter.
    fn find_extremes(&mut self, table: &Table, grid: &Grid) -> Result<()> {
        let mut stiffest = [1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        for (index, (formula, param)) in self.properties.iter().zip(PROPERTIES).enumerate() {
            if let Some(value) = formula.constant() {
                stiffest[index] = real(value).unwrap_or(f64::NAN);
                check_value(stiffest[index], param).map_err(|cause| table.error(param, cause))?;
                continue;
            }
            if [CONDUCTIVITY.key, COLLISION_RATE.key].contains(&param.key) {
                // Losses do not bear on the time step, and are checked cell by cell.
                continue;
            }
            let Some([least, most]) = extremes(formula, Some(&self.shape), grid) else { continue };
            for Extreme { value, at, .. } in [least, most] {
                let place = listed(&at.to_array()[..grid.axes], 4);
                check_value(value, param).map_err(|cause| table.error(param, format!("at ({place}), {cause}")))?;
            }
            let Extreme { value, bound, .. } = match param.key {
                key if key == CHI2.key && least.value.abs() > most.value.abs() => least,
                key if key == CHI2.key || key == PLASMA_FREQUENCY.key => most,
                _ => least,
            };
            // A bound that is far from anything found comes from the arithmetic, not from the material.
            stiffest[index] = if (0.02..0.5).contains(&(bound / value - 1.0).abs()) { bound } else { value };
            self.densest_at.get_mut(index).into_iter().for_each(|place| *place = most.at);
        }
        self.stiffest = Material::from_array(stiffest);
        Ok(())
    }

    pub fn material(&self, point: DVec3) -> Material {
        Material::from_array(self.properties.each_ref().map(|formula| formula.at(point, 0.0).re))
    }

    /// The material at a point, which must lie within the bounds that the time step allows for.
    pub fn checked_material(&self, point: DVec3, grid: &Grid) -> Result<Material> {
        let material = self.material(point);
        let stiffest = self.stiffest;
        let Material { epsilon, mu, conductivity, plasma_frequency, collision_rate, kerr, chi2 } = material;
        let values = [epsilon, mu, conductivity, plasma_frequency, collision_rate, kerr, chi2];
        let least =
            [0.97 * stiffest.epsilon.min(1.0), 0.97 * stiffest.mu.min(1.0), -1e-9, -1e-9, -1e-9, f64::MIN, f64::MIN];
        let mut most = [LARGEST_VALUE; 7];
        most[3] = 1.03 * stiffest.plasma_frequency + 1e-9;
        let Some(index) = (0..7).find(|&index| !(least[index]..=most[index]).contains(&values[index])) else {
            return Ok(material);
        };
        let cause = check_value(values[index], PROPERTIES[index]).err().unwrap_or_else(|| {
            format!("it comes to {}, in a peak too sharp to choose a time step for", significant(values[index], 4))
        });
        let place = listed(&point.to_array()[..grid.axes], 4);
        Err(Error::at(format!("{}.{}", self.path, PROPERTIES[index].key), format!("at ({place}), {cause}")))
    }
}

fn check_value(value: f64, param: &Param) -> Result<(), String> {
    let shown = if value < 0.0 { format!("-{}", significant(-value, 4)) } else { significant(value, 4) };
    match param.key {
        _ if value.is_nan() || value.abs() > LARGEST_VALUE => {
            Err("must be real, and at most 1e12; for loss, use conductivity".to_owned())
        }
        key if key == EPSILON.key && value < 1e-6 => {
            Err(format!("must be above 0, not {shown}; for a metal or plasma, use plasma_frequency"))
        }
        key if key == MU.key && value < 1e-6 => Err(format!("must be above 0, not {shown}")),
        key if key == KERR.key || key == CHI2.key => Ok(()),
        _ if value < -1e-9 => Err(format!("must be 0 or more, not {shown}")),
        _ => Ok(()),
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
