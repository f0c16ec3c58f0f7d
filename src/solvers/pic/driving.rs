//! Where the lasers, sources and charges stand in their courses, and which nodes emitters and sources have charged.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::gpu::Encoder;
use crate::ops::Lattice;
use crate::physics::maxwell::nodal::{Drives, Stepper};
use crate::physics::maxwell::{Model, Timing};
use crate::physics::particles::Inlet;
use crate::solvers::arrays::damaged;
use crate::solvers::motions::Motions;
use crate::solvers::{Arrays, Clock};

/// Of lasers, and of sources. Each holds the phases, and then the starts.
const SAVED_TIMINGS: [&str; 2] = ["_state/laser_timing", "_state/source_timing"];
const SAVED_NODES: &str = "_state/emitting_nodes";

#[derive(Clone)]
pub struct Driving {
    pub lasers: Timing,
    pub sources: Timing,
    pub charges: Motions,
    pub emitting: BTreeSet<u32>,
}

impl Driving {
    pub fn new(model: &Model, saved: Option<&Arrays>) -> Result<Self> {
        let holding = |name: &str| saved.filter(|arrays| arrays.0.contains_key(name));
        let timing = |name: &str, count: usize| -> Result<Timing> {
            let Some(arrays) = holding(name) else { return Ok(Timing::from_start(count)) };
            let (phases, starts) = arrays.get::<f64>(name, &[2, count])?.split_at(count);
            Ok(Timing { phases: phases.to_vec(), starts: starts.to_vec() })
        };
        let nodes =
            holding(SAVED_NODES).map(|arrays| arrays.get::<u32>(SAVED_NODES, &[arrays.rows(SAVED_NODES).unwrap_or(0)]));
        let emitting: BTreeSet<u32> = nodes.transpose()?.into_iter().flatten().copied().collect();
        if emitting.last().is_some_and(|&node| u64::from(node) >= model.grid.nodes().as_u64vec3().element_product()) {
            return Err(damaged(SAVED_NODES, "names a node outside the box"));
        }
        Ok(Self {
            lasers: timing(SAVED_TIMINGS[0], model.lasers.len())?,
            sources: timing(SAVED_TIMINGS[1], model.sources.len())?,
            charges: Motions::new(model, saved)?,
            emitting,
        })
    }

    /// For the model that takes the place of the `old` one at `time`.
    pub fn carried_over(&self, old: &Model, model: &Model, time: f64) -> Result<Self> {
        Ok(Self {
            lasers: self.lasers.carried_over_lasers(&old.lasers, &model.lasers, time),
            sources: self.sources.carried_over(&old.sources, &model.sources, time),
            charges: self.charges.aimed(model, time)?,
            emitting: self.emitting.clone(),
        })
    }

    pub fn note_emitters(&mut self, nodes: &Lattice, inlets: &[Inlet]) {
        let gates = inlets.iter().filter(|own| own.emitter.is_some()).flat_map(|own| &own.gates);
        self.emitting.extend(gates.map(|gate| nodes.index(gate.node.truncate().as_uvec3()) as u32));
    }

    /// Adds the currents of the sources and the charges, for the step from `clock`.
    pub fn drive(
        &mut self,
        encoder: &mut Encoder,
        model: &Model,
        (drives, fields): (&Drives, &Stepper),
        clock: Clock,
    ) -> Result<()> {
        if model.sources.is_empty() && self.charges.are_still(model) {
            return Ok(());
        }
        let next = self.charges.next(model, clock)?;
        let buffers = fields.bindings(&[]);
        drives.add_sources(encoder, model, &self.sources, clock.time(), &buffers)?;
        for ((charge, from), to) in model.charges.iter().zip(&self.charges.0).zip(&next.0) {
            drives.add_charge(encoder, model, charge, [from.place, to.place], &buffers);
        }
        self.charges = next;
        Ok(())
    }

    pub fn save(&self, arrays: &mut Arrays) {
        for (name, Timing { phases, starts }) in SAVED_TIMINGS.into_iter().zip([&self.lasers, &self.sources]) {
            if !phases.is_empty() {
                arrays.insert(name, &[2, phases.len()], [&phases[..], starts].concat());
            }
        }
        if !self.emitting.is_empty() {
            arrays.insert(SAVED_NODES, &[self.emitting.len()], self.emitting.iter().copied().collect());
        }
        self.charges.save(arrays);
    }
}
