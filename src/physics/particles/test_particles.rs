//! Particles that feel the fields and deposit nothing.

use glam::IVec4;

use super::domain::{Domain, Population};
use super::position::Particle;
use super::store::Store;
use super::trails::{Chosen, Trails};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader};
use crate::physics::maxwell::{Model, tiled};
use crate::scene::words;

words! {
    /// What an edge or an object does to a particle.
    pub enum Encounter {
        Absorb = "absorb" => "Absorbed",
        Reflect = "reflect" => "Reflected",
        Pass = "pass" => "Pass through",
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct TestSpecies {
    pub count: u32,
    pub charge_over_mass: f64,
    pub at_edges: Encounter,
    pub at_objects: Encounter,
}

impl TestSpecies {
    fn population(self, model: &Model) -> Population {
        Population {
            absorbs: [IVec4::splat((self.at_edges == Encounter::Absorb).into()); 2],
            at_objects: self.at_objects as u32,
            ..TestParticles::domain(model).population(model, self.count, self.charge_over_mass)
        }
    }
}

#[derive(Clone)]
pub struct TestParticles {
    species: TestSpecies,
    pub store: Store,
    /// For each, twice its reflections, plus 1 once it has been absorbed.
    pub fates: Buffer,
    push: Kernel,
    follow: Kernel,
}

impl TestParticles {
    pub fn domain(model: &Model) -> Domain {
        Domain::new(&model.grid, true)
    }

    /// Push and follow.
    pub fn shaders(model: &Model) -> [Shader; 2] {
        let domain = Self::domain(model);
        let push = (domain.declare(tiled::shader("particles/push_test", model)).flag("TILED", true))
            .flag("OBJECTS", !model.objects.is_empty())
            .constant("ABSORB", Encounter::Absorb as u32)
            .constant("REFLECT", Encounter::Reflect as u32);
        [push, Trails::shader(&domain).flag("TEST", true)]
    }

    pub fn new(gpu: &Gpu, model: &Model, species: TestSpecies, particles: &[Particle], fates: &[u32]) -> Result<Self> {
        let [push, follow] = Self::shaders(model);
        Ok(Self {
            species,
            store: Store::upload(gpu, species.population(model), particles, model.grid.axes),
            fates: gpu.upload("fates", fates),
            push: gpu.kernel("Electrons", &push, "push")?,
            follow: gpu.kernel("Electrons", &follow, "follow")?,
        })
    }

    /// The same particles, in a model that has changed live.
    pub fn carried_over(&self, gpu: &Gpu, model: &Model) -> Result<Self> {
        let push = gpu.kernel("Electrons", &Self::shaders(model)[0], "push")?;
        Ok(Self { store: self.store.described_by(gpu, self.species.population(model)), push, ..self.clone() })
    }

    pub fn bindings(&self) -> Bindings {
        self.store.bindings(&[("fates", &self.fates)])
    }

    /// Pushes them through the step with this number, which the `fields` have just taken.
    pub fn push(&self, encoder: &mut Encoder, fields: &tiled::Stepper, step: u64) {
        let mut population = self.store.population.at_step(step);
        // Half a kick at the start staggers the momenta.
        population.kick *= if step == 0 { 0.5 } else { 1.0 };
        let buffers = [self.bindings(), fields.before_last_step()].concat();
        encoder.dispatch_on(&self.push, bytemuck::bytes_of(&population), &buffers, &buffers, self.store.groups());
    }

    /// Adds the point with this `number` to the trail of every so-manyth.
    pub fn leave_trails(&self, encoder: &mut Encoder, trails: &Trails, stride: u32, number: u64) {
        trails.record(encoder, &self.follow, self.bindings(), self.species.count, Chosen::Every(stride), number);
    }
}
