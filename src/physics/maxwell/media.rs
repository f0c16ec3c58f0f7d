//! The material that each field component sees over its cell.

use glam::DVec3;

use super::material::{Material, Object};
use super::model::Model;
use crate::error::Result;
use crate::physics::raster::{Layer, Stack};
use crate::scene::{Cuboid, Grid};

/// The objects that have a material, which perfect conductors do not.
pub struct Media<'a> {
    objects: Vec<&'a Object>,
    layers: Vec<Layer<'a>>,
    grid: &'a Grid,
    /// The angular frequency at which skin depths are taken.
    omega: f64,
}

impl<'a> Media<'a> {
    pub fn new(model: &'a Model) -> Self {
        let objects: Vec<_> = model.objects.iter().filter(|object| !object.conductor).collect();
        let layers = objects.iter().map(|object| object.layer()).collect();
        Self { objects, layers, grid: &model.grid, omega: model.typical_omega() }
    }

    pub fn stack(&self) -> Stack<'_> {
        Stack::new(self.grid, &self.layers, 0.0)
    }

    /// The material throughout a stack's region, if it is the same everywhere.
    pub fn uniform(&self, stack: &Stack<'_>) -> Option<Material> {
        let material = |layer: usize| self.with_skin_effect(self.objects[layer].material(DVec3::ZERO));
        stack.is_uniform().then(|| stack.sole_layer().map_or(Material::VACUUM, material))
    }

    /// Subpixel smoothing: a component along `axis` sees the mean of ε along an interface, and of 1/ε across it.
    pub fn average(&self, stack: &Stack<'_>, cell: Cuboid, axis: usize) -> Result<Material> {
        if let Some(material) = self.uniform(stack) {
            return Ok(material);
        }
        // What averages linearly: ε, 1/ε, μ, 1/μ, σ, ωp², νωp² and 1.
        let mut sums = [0.0; 8];
        let mut checked = Ok(());
        let across = stack.dissect(cell, |piece| {
            let own = piece.layer.map(|layer| self.objects[layer].checked_material(piece.point, self.grid));
            let Material { epsilon, mu, conductivity, plasma_frequency, collision_rate } = match own {
                Some(Err(error)) => return checked = Err(error),
                Some(Ok(material)) => self.with_skin_effect(material),
                None => Material::VACUUM,
            };
            let density = plasma_frequency * plasma_frequency;
            let parts =
                [epsilon, epsilon.recip(), mu, mu.recip(), conductivity, density, collision_rate * density, 1.0];
            sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += piece.share * part);
        })[axis];
        let means = sums.map(|sum| sum / sums[7]);
        let effective = |mean: f64, mean_inverse: f64| (across * mean_inverse + (1.0 - across) / mean).recip();
        checked.map(|()| Material {
            epsilon: effective(means[0], means[1]),
            mu: effective(means[2], means[3]),
            conductivity: means[4],
            plasma_frequency: means[5].sqrt(),
            collision_rate: if means[5] > 0.0 { means[6] / means[5] } else { 0.0 },
        })
    }

    /// H enters a good conductor only to its skin depth δ. Where that is within half a cell, μ is thinned to match.
    fn with_skin_effect(&self, material: Material) -> Material {
        let Material { epsilon, mu, conductivity, .. } = material;
        if mu <= 1.0 || conductivity < self.omega * epsilon {
            return material;
        }
        let skin_depth = (2.0 / (self.omega * mu * conductivity)).sqrt();
        let cells = skin_depth / self.grid.finest_spacing();
        Material { mu: if cells < 0.5 { 1.0 + (mu - 1.0) * cells } else { mu }, ..material }
    }
}
