//! Uniaxial matter, which has one ε and σ along its axis and another across it.
//!
//! On the grid the inverse of ε is G^½ R G^½. G is diagonal, and belongs to the edges; R is a correlation matrix, and
//! belongs to the nodes. That is symmetric and positive whatever the surfaces do, and so the scheme is stable: see Werner,
//! Bauer and Cary (2013). σ is split in the same way.

use glam::{DMat3, DVec3};

use super::material::Material;

/// The most that σ dt/ε may differ along a slanting axis and across it.
const MOST_DICHROISM: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crystal {
    /// A unit vector.
    pub axis: DVec3,
    /// Along the axis. Either is as across it if `None`.
    pub epsilon: Option<f64>,
    pub conductivity: Option<f64>,
}

impl Crystal {
    /// The tensors ε and σ, given the material across the axis.
    pub fn tensors(&self, across: &Material) -> [DMat3; 2] {
        let projector = DMat3::from_cols(self.axis * self.axis.x, self.axis * self.axis.y, self.axis * self.axis.z);
        [(across.epsilon, self.epsilon), (across.conductivity, self.conductivity)]
            .map(|(across, along)| DMat3::IDENTITY * across + projector * (along.unwrap_or(across) - across))
    }

    /// The material that a field along a unit vector meets.
    pub fn along(&self, across: Material, field: DVec3) -> Material {
        let [epsilon, conductivity] = self.tensors(&across);
        let epsilon = field.dot(epsilon.inverse() * field).recip();
        Material { epsilon, conductivity: field.dot(conductivity * field), ..across }
    }

    /// Whether it turns a field in the xy plane into one along z.
    pub fn mixes_polarizations(&self) -> bool {
        self.axis.z.abs() > 1e-9 && self.axis.truncate().length() > 1e-9
    }

    /// The longest time step for which its loss, which is coupled explicitly, is stable and true.
    pub fn longest_step(&self, across: &Material) -> f64 {
        let is_slanting = self.axis.abs().max_element() < 1.0 - 1e-12;
        let dichroism = self.conductivity.filter(|_| is_slanting).map_or(0.0, |along| along - across.conductivity);
        MOST_DICHROISM * across.epsilon.min(self.epsilon.unwrap_or(f64::INFINITY)) / dichroism.abs()
    }

    /// A bound on the eigenvalues of R, by Gershgorin's theorem.
    pub fn stiffening(&self, across: &Material) -> f64 {
        let coupling = correlations(self.tensors(across)[0].inverse()).abs();
        let of_loss = if self.longest_step(across).is_finite() { 0.5 * MOST_DICHROISM } else { 0.0 };
        1.0 + coupling.element_sum() - coupling.min_element() + of_loss
    }
}

/// The entries yz, zx and xy of a symmetric tensor, each over the geometric mean of its two diagonal entries.
pub fn correlations(tensor: DMat3) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| {
        let [a, b] = [1, 2].map(|turn| (axis + turn) % 3);
        let mean = (tensor.col(a)[a] * tensor.col(b)[b]).sqrt();
        if mean > 0.0 { tensor.col(a)[b] / mean } else { 0.0 }
    }))
}
