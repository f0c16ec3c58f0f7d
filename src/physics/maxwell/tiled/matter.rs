//! The materials at zero frequency, read back out of the tables, so that a steady field meets just what stepping does.

use glam::UVec3;

use super::coefficients::CoefficientPlanes;
use super::storage::{BLOCK, Storage};
use super::tables::Tables;
use crate::error::Result;
use crate::physics::maxwell::{Component, Model};

pub struct Matter<'a> {
    pub model: &'a Model,
    pub storage: Storage,
    pub(super) tables: Tables,
    planes: CoefficientPlanes,
    /// The cells in a block.
    volume: usize,
}

impl<'a> Matter<'a> {
    pub fn new(model: &'a Model) -> Result<Self> {
        let storage = Storage::new(model, &model.grid);
        let volume = storage.block_size().element_product() as usize;
        Ok(Self {
            tables: Tables::new(model, &storage)?,
            planes: CoefficientPlanes::new(model),
            model,
            storage,
            volume,
        })
    }

    /// `None` if the polarisation lacks the component.
    fn coefficient(&self, first_plane: usize, component: Component, node: UVec3) -> Option<f64> {
        let cell = node + self.storage.margin;
        let within = cell % BLOCK;
        let plane = first_plane + self.model.mode.plane(component);
        let start = 4 * self.tables.blocks[self.storage.block_of(cell)].x as usize + plane * self.volume;
        let place = ((within.z * BLOCK + within.y) * BLOCK + within.x) as usize;
        self.model.mode.has(component).then(|| self.tables.floats[start + place].into())
    }

    pub fn pole_weight(&self, pole: usize, node: UVec3, axis: usize) -> f64 {
        let first = self.planes.pole_weight + pole * self.model.mode.count(false);
        self.coefficient(first, Component::e(axis), node).unwrap_or(0.0)
    }

    /// Of the edge that leads from a node along an axis.
    pub fn permittivity(&self, node: UVec3, axis: usize) -> f64 {
        let gain = self.coefficient(self.planes.electric_gain, Component::e(axis), node).filter(|gain| *gain > 0.0);
        let bound = self.model.oscillators.iter().enumerate().filter(|(_, own)| own.resonance > 0.0);
        gain.map_or(1.0, f64::recip)
            + bound.map(|(pole, own)| self.pole_weight(pole, node, axis) / own.resonance.powi(2)).sum::<f64>()
    }

    /// Whether stepping would leave no steady E on that edge.
    pub fn conducts(&self, node: UVec3, axis: usize) -> bool {
        let Model { features, oscillators, .. } = self.model;
        let of = |plane: usize| self.coefficient(plane, Component::e(axis), node);
        of(self.planes.electric_gain) == Some(0.0)
            || features.lossy && of(self.planes.keep).is_some_and(|keep| keep < 1.0)
            || features.plasma && of(self.planes.plasma_drive).is_some_and(|drive| drive > 0.0)
            || (0..oscillators.len())
                .any(|pole| oscillators[pole].resonance == 0.0 && self.pole_weight(pole, node, axis) > 0.0)
    }

    pub fn permeability(&self, node: UVec3, axis: usize) -> f64 {
        let gain =
            self.model.features.magnetic.then(|| self.coefficient(self.planes.magnetic_gain, Component::h(axis), node));
        gain.flatten().map_or(1.0, f64::recip)
    }

    pub fn magnetization(&self, node: UVec3, axis: usize) -> f64 {
        let own = self
            .model
            .features
            .magnetized
            .then(|| self.coefficient(self.planes.magnetization, Component::h(axis), node));
        own.flatten().unwrap_or(0.0)
    }
}
