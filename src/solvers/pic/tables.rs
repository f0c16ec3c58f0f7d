//! What a run needs that is slow to make, at its start and for a live change.

use std::sync::Arc;

use super::read;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::physics::maxwell::Object;
use crate::physics::maxwell::nodal::{Drives, Medium, field_of_charge, magnetic_field};
use crate::physics::particles::{self, Inlet, Plasma, SpeciesState};
use crate::scene::Settings;

pub struct Tables {
    pub plasma: Plasma,
    pub inlets: Vec<Inlet>,
    pub drives: Drives,
    /// As `Felt` takes them.
    pub magnets: Option<[Buffer; 2]>,
    /// The species that have been added, and the field of their charge.
    pub added: Option<(Vec<SpeciesState>, Buffer)>,
}

/// What a live change starts from.
pub struct Earlier {
    pub plasma: Plasma,
    pub medium: Arc<Medium>,
    pub magnets: Option<[Buffer; 2]>,
}

impl Tables {
    /// `magnets` are those that are known to serve.
    pub fn new(gpu: &Gpu, plasma: Plasma, medium: &Medium, magnets: Option<[Buffer; 2]>) -> Result<Self> {
        let model = &plasma.maxwell;
        let solve = || -> Result<_> {
            let field = gpu.upload("magnets' field", &magnetic_field(gpu, model)?);
            Ok([field.clone(), gpu.zeroed("felt fields", field.size())])
        };
        Ok(Self {
            inlets: Inlet::all(&plasma, medium)?,
            drives: Drives::new(
                gpu,
                &crate::physics::maxwell::Model { time_step: plasma.first_step, ..model.clone() },
            )?,
            magnets: model.is_magnetostatic().then(|| magnets.map_or_else(solve, Ok)).transpose()?,
            added: None,
            plasma,
        })
    }

    pub fn for_change(gpu: &Gpu, settings: &Settings, earlier: &Earlier) -> Result<Self> {
        let old = &earlier.plasma;
        let mut plasma = Plasma { filter: old.filter, is_quadratic: old.is_quadratic, ..read::plasma(settings)? };
        read::note_slow_species(&mut plasma);
        for (species, running) in plasma.species.iter_mut().zip(&old.species) {
            species.flows_in = running.flows_in;
            species.weight = running.weight;
            species.quota_weight = running.quota_weight;
        }
        let strength = |own: &Object| (own.current, own.magnetization);
        let is_same = plasma.maxwell.objects.iter().map(strength).eq(old.maxwell.objects.iter().map(strength));
        let mut own = Self::new(gpu, plasma, &earlier.medium, earlier.magnets.clone().filter(|_| is_same))?;
        if own.plasma.species.len() > old.species.len() {
            let (states, charges) = particles::load(&own.plasma, &earlier.medium, old.species.len())?;
            let field = field_of_charge(gpu, &own.plasma.maxwell, &earlier.medium, charges, false)?;
            own.added = Some((states, gpu.upload("added field", &field)));
        }
        Ok(own)
    }
}
