//! Lets particles in through the inlets, on the GPU.

use super::deposit::Deposit;
use super::domain::PARTICLE_GROUP;
use super::ensemble::Ensemble;
use super::inlet::{Gate, Inlet};
use super::plasma::Plasma;
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, spread};
use crate::physics::sampling::{GOLDEN_SECTION, seed_for};

gpu_struct! {
    struct Feeding {
        count: u32,
        gates: u32,
        seed: u32,
        /// Between the ids that a newcomer tries, in units of `count`.
        stride: u32,
        /// Whether the momenta are turned to each gate's heading.
        turns: u32,
        /// Whether a newcomer's charge starts on the gate's own node, and not anywhere on the wall.
        is_pinned: u32,
        /// 1 if it must clear a solid.
        clearance: i32,
        /// 0 for a test species.
        deposits: i32,
        /// Whether its charge is brought from the wall behind.
        is_wired: u32,
    }
}

#[derive(Default)]
pub struct Feeder {
    kernel: Option<Kernel>,
    /// Each with its gates and its momenta.
    inlets: Vec<(Inlet, [Buffer; 2])>,
}

impl Feeder {
    pub fn shader(plasma: &Plasma) -> Shader {
        plasma
            .shader("particles/feed")
            .structure::<Feeding>()
            .structure::<Gate>()
            .flag("QUADRATIC", plasma.is_quadratic)
    }

    pub fn new(gpu: &Gpu, plasma: &Plasma, inlets: Vec<Inlet>) -> Result<Self> {
        let upload = |inlet: Inlet| {
            let buffers = [gpu.upload("gates", &inlet.gates), gpu.upload("momenta", &inlet.momenta)];
            (inlet, buffers)
        };
        let kernel = (!inlets.is_empty()).then(|| gpu.kernel("Inflow", &Self::shader(plasma), "feed")).transpose()?;
        Ok(Self { kernel, inlets: inlets.into_iter().map(upload).collect() })
    }

    /// For the step with this number, whose middle is at `time`. It comes after the push, and adds to its current.
    pub fn feed(
        &self,
        encoder: &mut Encoder,
        plasma: &Plasma,
        (particles, deposit, felt): (&Ensemble, &Deposit, &Bindings),
        step: u64,
        time: f64,
    ) -> Result<()> {
        let Some(kernel) = &self.kernel else { return Ok(()) };
        for (number, (inlet, [gates, momenta])) in (0..).zip(&self.inlets) {
            let species = &plasma.species[inlet.species];
            let emitter = inlet.emitter.map(|index| &plasma.emitters[index]);
            let density = emitter.map_or(Ok(1.0), |own| own.density_at(time))?;
            if density == 0.0 {
                continue;
            }
            // The golden section spreads the fractions of a particle evenly over the steps.
            let dither =
                f64::from((step as u32).wrapping_add(number << 16).wrapping_mul(GOLDEN_SECTION)) / 2_f64.powi(32);
            let count = (inlet.rate * density * plasma.maxwell.time_step / species.weight + dither) as u32;
            let own = &particles.each[inlet.species];
            let length = own.store.population.count / count.max(1);
            if length == 0 {
                return Err(Error::at(
                    &species.path,
                    "is fed more particles in a step than it has slots; raise its \"room\"",
                ));
            }
            let feeding = Feeding {
                count,
                gates: inlet.gates.len() as u32,
                seed: seed_for(plasma.seed, number.into(), step),
                stride: ((0.382 * f64::from(length)) as u32..)
                    .find(|&own| num_integer::gcd(own, length) == 1)
                    .unwrap_or(1),
                turns: emitter.is_some().into(),
                is_pinned: emitter.is_some().into(),
                clearance: inlet.is_on_solid.into(),
                is_wired: emitter.is_some_and(|own| own.object.is_none() && !species.is_test).into(),
                deposits: (!species.is_test).into(),
            };
            let buffers =
                own.feeling(felt, &[("gates", gates), ("momenta", momenta), ("tallies", &deposit.current_tallies[0])]);
            encoder.dispatch(kernel, &feeding, &buffers, spread(count.div_ceil(PARTICLE_GROUP).into()));
        }
        Ok(())
    }
}
