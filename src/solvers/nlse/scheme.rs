//! The equation with its kernels and its eigenstates: all that a live change replaces.

use std::sync::Arc;

use num_complex::Complex64;

use super::classical::Terrain;
use super::eigen::Eigenstates;
use super::formula::stride_for;
use super::imprint::{Imprint, Pattern};
use super::model::Model;
use super::stability::rates::Rates;
use super::stability::steering::Steering;
use super::step::march::March;
use super::step::stages::Stages;
use super::step::state::State;
use super::step::tiles::Tiles;
use super::stretch;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::scene::Settings;
use crate::scene::common::grid::ARTEFACT;
use crate::solvers::{Arrays, Clock};
use crate::text::significant;

/// A live change checks the potential at about this many nodes at most, so that the picture does not pause.
const MOST_CHECKED_LIVE: usize = 1 << 17;

/// What a scheme goes on from.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Start,
    Snapshot(&'a Arrays),
    /// A run that is under way, with its eigenstates.
    Live(Option<&'a Arc<Eigenstates>>),
}

pub struct Scheme {
    pub model: Model,
    pub rates: Rates,
    pub planned_step: f64,
    pub stages: Stages,
    /// A faster kernel, if the equation allows one.
    tiles: Option<Tiles>,
    march: Option<March>,
    /// The gauge's, and then the weights of a stretched layer.
    pub links: Buffer,
    pub eigenstates: Option<Arc<Eigenstates>>,
    /// For the classical particle, if there is one.
    first_potential: Vec<f32>,
}

impl Scheme {
    pub fn new(gpu: &Gpu, settings: &Settings, origin: Origin) -> Result<Self> {
        let model = Model::read(settings)?;
        let mut rates = Rates::estimate(&model)?;
        let planned_step = model.given_step.unwrap_or_else(|| Steering { model: &model, rates: &rates }.first_step());
        // The plan lets an unstable step through only if it is meant.
        let must_be_stable = model.given_step.is_some() && rates.is_stable(planned_step);
        // Planning a large grid may miss a spike in the potential, so this looks again.
        let most_checked = if matches!(origin, Origin::Live(_)) { MOST_CHECKED_LIVE } else { usize::MAX };
        rates.allow_for(&model, stride_for(&model.lattice, most_checked), 0.0)?;
        if must_be_stable && !rates.is_stable(planned_step) {
            let limit = significant(rates.stability_limit(), 4);
            return Err(Error::at("time.step", format!("must be below {limit}, for the potential has a narrow peak")));
        }
        let accepts_artefacts = settings.grid().flag(&ARTEFACT);
        let eigenstates = model.levels.as_ref().map(|levels| match origin {
            Origin::Start => Eigenstates::find(gpu, &model, levels, None, accepts_artefacts),
            Origin::Snapshot(arrays) => Eigenstates::restore(gpu, &model, levels, arrays),
            Origin::Live(earlier) => Eigenstates::find(gpu, &model, levels, earlier, accepts_artefacts),
        });
        Ok(Self {
            eigenstates: eigenstates.transpose()?,
            stages: Stages::new(gpu, &model)?,
            tiles: Tiles::can_advance(&model).then(|| Tiles::new(gpu, &model)).transpose()?,
            march: March::can_advance(&model).then(|| March::new(gpu, &model)).transpose()?,
            links: gpu.upload("links", &[model.links()?, stretch::weights(&model)].concat()),
            first_potential: if model.has_particle { model.first_potential()? } else { Vec::new() },
            model,
            rates,
            planned_step,
        })
    }

    /// Takes up to so many `steps`, and returns how many.
    pub fn advance(&self, encoder: &mut Encoder, state: &mut State, clock: Clock, steps: u64) -> Result<u64> {
        if let Some(tiles) = &self.tiles {
            return tiles.runge_kutta_steps(encoder, state, clock, steps);
        } else if let Some(march) = &self.march {
            march.runge_kutta_step(encoder, state, clock.time_step);
        } else if self.model.is_imaginary {
            self.stages.imaginary_time_step(encoder, state, clock.time_step)?;
            state.components.iter_mut().try_for_each(|own| own.potential.step(encoder, clock).map(drop))?;
        } else {
            self.stages.runge_kutta_step(encoder, state, clock)?;
        }
        Ok(1)
    }

    /// Each component's values before any imprint.
    pub fn first_waves(&self) -> Result<Vec<Vec<Complex64>>> {
        let mut waves =
            match self.eigenstates.as_ref().zip(self.model.levels.as_ref()).filter(|_| self.model.is_mixed()) {
                Some((eigenstates, levels)) => Ok(eigenstates.mixed(&levels.mix)),
                None => self.model.components().map(|own| own.initial.wave_values(&own.lattice, 1)).collect(),
            }?;
        waves.iter_mut().for_each(|psi| stretch::carry(&self.model, psi));
        Ok(waves)
    }

    /// For each component, the pattern of those of its imprints that are `chosen`.
    pub fn patterns(&self, chosen: impl Fn(&Model) -> Vec<&Imprint>) -> Vec<Option<Pattern>> {
        let pattern = |own: &Model| {
            let imprints = Some(chosen(own)).filter(|imprints| !imprints.is_empty())?;
            let mut pattern = Pattern::new(&imprints, &own.grid, &own.gauge, self.rates.healing_length(own));
            stretch::carry(own, &mut pattern.addends);
            Some(pattern)
        };
        self.model.components().map(pattern).collect()
    }

    pub fn terrain(&self) -> Terrain<'_> {
        Terrain { model: &self.model, first: &self.first_potential }
    }
}
