//! The material that each field component sees over its cell.

use glam::{DMat3, DVec3, DVec4};

use super::crystal::correlations;
use super::material::{Material, Mixture};
use super::model::Model;
use super::object::Object;
use super::yee::Component;
use crate::error::Result;
use crate::physics::raster::{Layer, Stack};
use crate::scene::{Cuboid, Grid};

/// The objects that have a material, which perfect conductors do not. In a static scene those count too, since a link
/// that is cut short by one must take its ε from the part that is left.
pub struct Media<'a> {
    objects: Vec<&'a Object>,
    layers: Vec<Layer<'a>>,
    model: &'a Model,
    grid: &'a Grid,
    /// The angular frequency at which skin depths are taken.
    omega: f64,
}

/// The ε or μ of one component's cell, taken in several ways.
#[derive(Clone, Copy)]
pub struct Link {
    /// As [`Media::average`] gives it.
    pub average: f64,
    pub mean: f64,
    /// The harmonic mean along the component, through the middle of the cell.
    pub on_line: f64,
    /// The least and the most in the cell.
    pub range: [f64; 2],
    /// See [`Media::magnetization_slope`].
    pub magnetization_slope: f64,
}

impl<'a> Media<'a> {
    pub fn new(model: &'a Model) -> Self {
        let objects: Vec<_> = model.objects.iter().filter(|object| !object.conductor || model.is_static).collect();
        let layers = objects.iter().map(|object| object.layer()).collect();
        Self { objects, layers, model, grid: &model.grid, omega: model.typical_omega() }
    }

    pub fn stack(&self) -> Stack<'_> {
        Stack::new(self.grid, &self.layers, 0.0)
    }

    /// The objects that may show in a stack's region.
    pub fn objects(&self, stack: &Stack<'_>) -> impl Iterator<Item = &'a Object> {
        stack.layers().map(|layer| self.objects[layer])
    }

    /// Visits the pieces of a cell, each with its object and its share.
    /// It returns the squared parts of the normal to the surfaces in the cell, and the sum of the shares.
    fn dissect(
        &self,
        stack: &Stack<'_>,
        cell: Cuboid,
        mut visit: impl FnMut(Option<&Object>, Material, f64),
    ) -> Result<(DVec3, f64)> {
        if stack.is_uniform() {
            let object = stack.sole_layer().map(|layer| self.objects[layer]);
            let material = object.map_or(Material::VACUUM, |object| object.material(DVec3::ZERO));
            visit(object, self.with_skin_effect(material), 1.0);
            return Ok((DVec3::ZERO, 1.0));
        }
        let mut whole = 0.0;
        let mut checked = Ok(());
        let across = stack.dissect(cell, |piece| {
            let object = piece.layer.map(|layer| self.objects[layer]);
            match object.map_or(Ok(Material::VACUUM), |object| object.checked_material(piece.point, self.grid)) {
                Ok(material) => visit(object, self.with_skin_effect(material), piece.share),
                Err(error) => checked = Err(error),
            }
            whole += piece.share;
        });
        checked.map(|()| (across, whole))
    }

    /// Subpixel smoothing: a component along `axis` sees the mean of ε along an interface, and of 1/ε across it.
    pub fn average(&self, stack: &Stack<'_>, cell: Cuboid, axis: usize) -> Result<Mixture> {
        let oscillators = &self.model.oscillators;
        // What averages linearly. The last two are ε and 1/ε with the poles that follow the light.
        let mut sums = [0.0; 11];
        let mut weights = vec![0.0; oscillators.len()];
        let mut anisotropy = DMat3::ZERO;
        let mut magnetization = 0.0;
        let mut conducting = 0.0;
        let (across, whole) = self.dissect(stack, cell, |object, mut material, share| {
            if let Some(crystal) = object.and_then(|object| object.crystal) {
                let [tensor, _] = crystal.tensors(&material);
                material = crystal.along(material, DVec3::AXES[axis]);
                anisotropy += (tensor - DMat3::IDENTITY * material.epsilon) * share;
            }
            magnetization += share * object.and_then(|object| object.magnetization).map_or(0.0, |own| own[axis]);
            if self.model.is_static && object.is_some_and(Object::conducts) {
                conducting += share;
                sums[2] += share * material.mu;
                sums[3] += share / material.mu;
                return;
            }
            let mut total = material.epsilon;
            for pole in object.iter().flat_map(|object| &object.poles) {
                weights[self.model.slot_of(pole)] += share * pole.weight;
                total += if self.model.follows_light(&pole.oscillator) { pole.susceptibility(0.0).re } else { 0.0 };
            }
            let Material { epsilon, mu, conductivity, plasma_frequency, collision_rate, kerr, chi2 } = material;
            let density = plasma_frequency * plasma_frequency;
            #[rustfmt::skip]
            let parts = [
                epsilon, epsilon.recip(), mu, mu.recip(), conductivity, density, collision_rate * density, kerr, chi2,
                total, total.recip(),
            ];
            sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += share * part);
        })?;
        let mut means = sums.map(|sum| sum / whole);
        let insulating = whole - conducting;
        for of_epsilon in [0, 1, 9, 10] {
            means[of_epsilon] = if insulating > 1e-9 { sums[of_epsilon] / insulating } else { 1.0 };
        }
        let effective = |mean: f64, inverse: f64| {
            if !self.model.has_steady_field() {
                return (across[axis] * inverse + (1.0 - across[axis]) / mean).recip();
            }
            // Steady flux runs along iron or water, and fills it to the brim. So as the contrast grows, a slanting
            // surface tends to the plain mean, as in a finite-volume method, and a thin shell does not leak.
            let series = across[axis].powf(1.0 + 4.0 * (1.0 - (mean * inverse).recip()).max(0.0));
            series / inverse + (1.0 - series) * mean
        };
        // The poles that follow the light are smoothed with ε, of which they are a part.
        let followed = means[9] - means[0];
        let smoothed = effective(means[9], means[10]) - effective(means[0], means[1]);
        for (weight, oscillator) in weights.iter_mut().zip(oscillators) {
            let is_smoothed = self.model.follows_light(oscillator) && followed > 1e-9;
            *weight *= if is_smoothed { smoothed / followed } else { 1.0 } / insulating.max(1e-9);
        }
        let along = match anisotropy == DMat3::ZERO {
            true => means[0],
            false => (DMat3::IDENTITY * means[0] + anisotropy / whole).inverse().col(axis)[axis].recip(),
        };
        let material = Material {
            epsilon: effective(along, means[1]),
            mu: effective(means[2], means[3]),
            conductivity: means[4],
            plasma_frequency: means[5].sqrt(),
            collision_rate: if means[5] > 0.0 { means[6] / means[5] } else { 0.0 },
            kerr: means[7],
            chi2: means[8],
        };
        let shift = material.mu - means[2];
        let slope = if shift == 0.0 { 0.0 } else { self.magnetization_slope(stack, cell, axis)? };
        Ok(Mixture { material, weights, magnetization: magnetization / whole + slope * shift })
    }

    /// How M goes with μ from piece to piece of a cell. Whatever average μ takes, M must take the same, or a permeable
    /// magnet's poles would lie outside it.
    fn magnetization_slope(&self, stack: &Stack<'_>, cell: Cuboid, axis: usize) -> Result<f64> {
        if !self.model.features.magnetized {
            return Ok(0.0);
        }
        let mut sums = DVec4::ZERO;
        let (_, whole) = self.dissect(stack, cell, |object, Material { mu, .. }, share| {
            let own = object.and_then(|object| object.magnetization).map_or(0.0, |own| own[axis]);
            sums += share * DVec4::new(mu, mu * mu, own, own * mu);
        })?;
        let [mu, square, magnetization, product] = (sums / whole).to_array();
        let variance = square - mu * mu;
        Ok(if variance > 1e-12 * square { (product - magnetization * mu) / variance } else { 0.0 })
    }

    pub fn link(&self, stack: &Stack<'_>, cell: Cuboid, Component { magnetic, axis }: Component) -> Result<Link> {
        let of = |material: Material| if magnetic { material.mu } else { material.epsilon };
        let average = of(self.average(stack, cell, axis)?.material);
        let mut range = [average; 2];
        let mut means = |region: Cuboid| -> Result<[f64; 2]> {
            let mut sums = DVec3::ZERO;
            self.dissect(stack, region, |object, material, share| {
                if share > 0.0 && (magnetic || !(self.model.is_static && object.is_some_and(Object::conducts))) {
                    let value = of(material);
                    sums += share * DVec3::new(1.0, value, value.recip());
                    range = [range[0].min(value), range[1].max(value)];
                }
            })?;
            Ok(if sums.x > 1e-9 { [sums.y / sums.x, sums.x / sums.z] } else { [average; 2] })
        };
        let [mean, _] = means(cell)?;
        let [_, on_line] = means(Cuboid { half: cell.half * DVec3::AXES[axis], ..cell })?;
        let magnetization_slope = if magnetic { self.magnetization_slope(stack, cell, axis)? } else { 0.0 };
        Ok(Link { average, mean, on_line, range, magnetization_slope })
    }

    /// The correlations of the inverse of ε + σ dt/2 over a node's cell, and those of σ.
    pub fn couplings(&self, stack: &Stack<'_>, cell: Cuboid) -> Result<[DVec3; 2]> {
        let mut sums = [DMat3::ZERO; 2];
        self.dissect(stack, cell, |object, material, share| {
            let isotropic = [material.epsilon, material.conductivity].map(|value| DMat3::IDENTITY * value);
            let tensors = object.and_then(|object| object.crystal).map_or(isotropic, |own| own.tensors(&material));
            sums = [0, 1].map(|which| sums[which] + tensors[which] * share);
        })?;
        let [epsilon, conductivity] = sums;
        Ok([(epsilon + conductivity * (0.5 * self.model.time_step)).inverse(), conductivity].map(correlations))
    }

    /// H enters a good conductor only to its skin depth δ. Where that is within half a cell, μ is thinned to match.
    fn with_skin_effect(&self, material: Material) -> Material {
        let Material { epsilon, mu, conductivity, .. } = material;
        if self.model.is_static || mu <= 1.0 || conductivity < self.omega * epsilon {
            return material;
        }
        let skin_depth = (2.0 / (self.omega * mu * conductivity)).sqrt();
        let cells = skin_depth / self.grid.finest_spacing();
        Material { mu: if cells < 0.5 { 1.0 + (mu - 1.0) * cells } else { mu }, ..material }
    }
}
