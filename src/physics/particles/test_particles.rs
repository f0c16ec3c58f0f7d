//! Particles that feel the fields and deposit nothing.

use std::ops::Range;

use glam::IVec4;

use super::domain::{Domain, PARTICLE_GROUP, Population};
use super::position::Particle;
use super::store::Store;
use super::trails::{Chosen, Trails};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, spread};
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
    pub store: Store,
    /// For each, twice its reflections, plus 1 once it has been absorbed.
    pub fates: Buffer,
    /// From the fields before the last step, or else from the tape, in which they first claim their blocks.
    push: Kernel,
    claim: Option<Kernel>,
    follow: Kernel,
}

impl TestParticles {
    pub fn domain(model: &Model) -> Domain {
        Domain::new(&model.grid, true)
    }

    /// Push, claim and follow.
    pub fn shaders(model: &Model, uses_tape: bool) -> [Shader; 3] {
        let domain = Self::domain(model);
        let push = (domain.declare(tiled::shader("particles/push_test", model)).flag("TILED", true))
            .flag("PAST", uses_tape)
            .flag("OBJECTS", !model.objects.is_empty())
            .constant("ABSORB", Encounter::Absorb as u32)
            .constant("REFLECT", Encounter::Reflect as u32);
        let claim = domain.declare(tiled::vacuum_shader("particles/claim", model)).structure::<tiled::Claims>();
        [push, claim, Trails::shader(&domain).flag("TEST", true)]
    }

    pub fn upload(
        gpu: &Gpu,
        model: &Model,
        species: TestSpecies,
        particles: &[Particle],
        fates: &[u32],
    ) -> (Store, Buffer) {
        (Store::upload(gpu, species.population(model), particles, model.grid.axes), gpu.upload("fates", fates))
    }

    /// The particles may come from a model that has changed live.
    pub fn new(
        gpu: &Gpu,
        model: &Model,
        species: TestSpecies,
        (store, fates): (Store, Buffer),
        uses_tape: bool,
    ) -> Result<Self> {
        let [push, claim, follow] = Self::shaders(model, uses_tape);
        Ok(Self {
            store: store.described_by(gpu, species.population(model)),
            fates,
            push: gpu.kernel("Electrons", &push, "push")?,
            claim: uses_tape.then(|| gpu.kernel("Electrons", &claim, "claim")).transpose()?,
            follow: gpu.kernel("Electrons", &follow, "follow")?,
        })
    }

    pub fn bindings(&self) -> Bindings {
        self.store.bindings(&[("fates", &self.fates)])
    }

    /// Has the tape keep what they will feel in the next dispatch.
    pub fn claim(&self, encoder: &mut Encoder, fields: &tiled::Stepper, claims: tiled::Claims) {
        let Some(kernel) = &self.claim else { return };
        let invocations =
            u64::from(self.store.population.count) * claims.window.truncate().as_u64vec3().element_product();
        let groups = spread(invocations.div_ceil(PARTICLE_GROUP.into()));
        encoder.dispatch(kernel, &claims, &[self.bindings(), fields.readable()].concat(), groups);
    }

    /// Pushes them through the steps with these numbers. The `fields` have just been stepped up to `now`.
    pub fn push(&self, encoder: &mut Encoder, fields: &tiled::Stepper, steps: Range<u64>, now: u64) {
        let own = self.store.population;
        let population = Population {
            step: steps.start as u32,
            steps: (steps.end - steps.start) as u32,
            steps_back: (now - steps.start) as u32,
            // Half a kick at the start staggers the momenta. That step must be taken alone.
            kick: if steps.start == 0 { 0.5 * own.kick } else { own.kick },
            ..own
        };
        let felt = if self.claim.is_some() { fields.readable() } else { fields.before_last_step() };
        let buffers = [self.bindings(), felt].concat();
        encoder.dispatch_on(&self.push, bytemuck::bytes_of(&population), &buffers, &buffers, self.store.groups());
    }

    /// Adds the point with this `number` to the trail of every so-manyth.
    pub fn leave_trails(&self, encoder: &mut Encoder, trails: &Trails, stride: u32, number: u64) {
        trails.record(
            encoder,
            &self.follow,
            self.bindings(),
            self.store.population.count,
            Chosen::Every(stride),
            number,
        );
    }
}
