//! A plasma on the GPU: the order of a step, and where each picture's buffers come from.

use glam::DVec2;

use super::histogram::Histograms;
use super::history::{self, History};
use super::maxwell::Maxwell;
use super::outputs::Source;
use super::plasma::Plasma;
use super::state::{self, State};
use super::swarm::Swarms;
use super::tags::Tags;
use super::{faint, loading};
use crate::error::Result;
use crate::gpu::{Buffer, Encoder};
use crate::ops::Field;
use crate::scene::Settings;
use crate::solvers::{Arrays, Capture, Clock, Solver};

const MOST_STEPS_AT_ONCE: u64 = 32;

pub struct Pic {
    plasma: Plasma,
    swarms: Swarms,
    maxwell: Maxwell,
    cells_moved: u64,
    charges_are_fresh: bool,
    histograms: Histograms,
    history: Option<History>,
    tags: Tags,
}

impl Pic {
    pub fn new(encoder: &mut Encoder, settings: &Settings, clock: Clock, saved: Option<&Arrays>) -> Result<Self> {
        let gpu = encoder.gpu().clone();
        let mut plasma = Plasma { time_step: clock.time_step, ..Plasma::read(settings)? };
        let state = match saved {
            Some(arrays) => {
                state::recall_choices(&mut plasma, arrays).and_then(|()| State::restore(&plasma, arrays))?
            }
            None => {
                check_focus(&plasma)?;
                faint::check_waves(&plasma)?;
                history::check(settings, &plasma)?;
                loading::load(&plasma)?
            }
        };
        let cells_moved = plasma.cells_moved(clock.time());
        let history = history::recording(settings, &plasma).map(|recording| History::new(&gpu, recording, saved));
        Ok(Self {
            maxwell: Maxwell::new(&gpu, &plasma, &state, cells_moved)?,
            swarms: Swarms::new(encoder, &plasma, state.species)?,
            cells_moved,
            charges_are_fresh: false,
            histograms: Histograms::default(),
            history: history.transpose()?,
            tags: Tags::new(&gpu),
            plasma,
        })
    }

    /// The step from `clock`.
    fn step(&mut self, encoder: &mut Encoder, clock: Clock) -> Result<()> {
        self.swarms.push(encoder, &self.plasma, &self.maxwell, clock.step);
        self.maxwell.advance(encoder, &self.plasma, clock.time_after(0.5), self.cells_moved);
        self.charges_are_fresh = false;
        while self.cells_moved < self.plasma.cells_moved(clock.time_after(1.0)) {
            self.cells_moved += 1;
            self.swarms.shift(encoder, &self.plasma, self.cells_moved)?;
            self.maxwell.shift(encoder, &self.plasma)?;
            self.refresh_charges(encoder, true)?;
        }
        Ok(())
    }

    fn refresh_charges(&mut self, encoder: &mut Encoder, just_moved: bool) -> Result<()> {
        if just_moved || !self.charges_are_fresh {
            self.swarms.weigh(encoder, &self.maxwell.grids[0], &self.maxwell.charge_tallies);
            self.maxwell.balance(encoder, &self.plasma, just_moved)?;
            self.charges_are_fresh = true;
        }
        Ok(())
    }

    /// Goes on with other live values, or another time step.
    fn adopt(&mut self, encoder: &mut Encoder, plasma: Plasma) -> Result<()> {
        self.maxwell.change(encoder, &plasma)?;
        if plasma.time_step != self.plasma.time_step {
            self.swarms.restagger(encoder, &self.plasma, &self.maxwell.grids[0], plasma.time_step)?;
            self.histograms.expire();
        }
        self.swarms.change(encoder.gpu(), &plasma)?;
        self.charges_are_fresh = false;
        self.plasma = plasma;
        Ok(())
    }

    /// After the step from `clock`.
    fn record(&mut self, encoder: &mut Encoder, clock: Clock) -> Result<()> {
        if let Some(source) = self.history.as_ref().and_then(|history| history.due(clock)).map(Source::of) {
            let buffers = self.grid_buffers(encoder, source)?;
            self.history.iter_mut().for_each(|history| history.record(encoder, &buffers));
        }
        Ok(())
    }

    fn grid_buffers(&mut self, encoder: &mut Encoder, source: Source) -> Result<Vec<Buffer>> {
        let values = match source {
            Source::Charge => self.refresh_charges(encoder, false).map(|()| &self.maxwell.charges)?,
            _ => &self.maxwell.grids[0],
        };
        Ok(vec![self.maxwell.node_counts.clone(), values.clone()])
    }
}

fn check_focus(plasma: &Plasma) -> Result<()> {
    plasma.lasers.iter().try_for_each(|laser| laser.check_focus(&plasma.grid))
}

impl Solver for Pic {
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        let (steps, between_binnings) = (steps.min(MOST_STEPS_AT_ONCE), Swarms::binning_interval(&self.plasma));
        self.histograms.expire();
        for step in clock.step + 1..=clock.step + steps {
            let before = Clock { step: step - 1, ..clock };
            self.step(encoder, before)?;
            if step.is_multiple_of(between_binnings) {
                self.swarms.bin(encoder);
            }
            self.record(encoder, before)?;
            self.tags.extend_trails(encoder, &self.plasma, &self.swarms, step);
        }
        Ok(steps)
    }

    fn change(&mut self, encoder: &mut Encoder, settings: &Settings, clock: Clock) -> Result<()> {
        let mut plasma = Plasma { time_step: clock.time_step, filter: self.plasma.filter, ..Plasma::read(settings)? };
        for (species, running) in plasma.species.iter_mut().zip(&self.plasma.species) {
            species.weight = running.weight;
            species.quota_weight = running.quota_weight;
        }
        // A snapshot's beam may be too tight already, and that must not block other changes.
        if check_focus(&self.plasma).is_ok() {
            check_focus(&plasma)?;
        }
        let recording = history::recording(settings, &plasma);
        if recording.as_ref() != self.history.as_ref().map(History::recording) {
            history::check(settings, &plasma)?;
            self.history = recording.map(|recording| History::new(encoder.gpu(), recording, None)).transpose()?;
        }
        self.adopt(encoder, plasma)
    }

    fn set_time_step(&mut self, encoder: &mut Encoder, _: &Settings, clock: Clock) -> Result<()> {
        self.adopt(encoder, Plasma { time_step: clock.time_step, ..self.plasma.clone() })
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<crate::gpu::Bindings> {
        #[allow(clippy::redundant_closure_call)]
        (|| -> Result<Vec<Buffer>> {
            let (plasma, swarms, grid) = (&self.plasma, &self.swarms, &self.maxwell.grids[0]);
            match (Source::of(field), &mut self.history) {
                (Source::Species(index), _) => Ok(swarms.each[index].field_buffers(grid)),
                (Source::Audit, _) => Ok(self.maxwell.audit_buffers(encoder.gpu())),
                (Source::Energies(index), _) => Ok(vec![swarms.energies(encoder, index, grid)]),
                (Source::Traffic(index), _) => {
                    Ok(vec![swarms.each[index].description.clone(), swarms.each[index].traffic.clone()])
                }
                (Source::Histogram(shown), _) => self.histograms.buffers(encoder, (plasma, swarms, grid), field, shown),
                (Source::Tags(_), _) => Ok(self.tags.marker_buffers(encoder, swarms, grid)),
                (Source::Trails, _) => Ok(self.tags.trail_buffers(swarms, grid)),
                (Source::History, Some(history)) => Ok(history.diagram_buffers()),
                (Source::Spectrum, Some(history)) => history.spectrum_buffers(encoder),
                (source, _) => self.grid_buffers(encoder, source),
            }
        })()
        .map(crate::gpu::by_position)
    }

    fn pick(&mut self, encoder: &mut Encoder, field: &Field, centre: DVec2, radius: DVec2) -> Result<()> {
        let Source::Tags(shown) = Source::of(field) else { return Ok(()) };
        self.tags.pick(encoder, (&self.plasma, &self.swarms, &self.maxwell.grids[0]), shown, centre, radius)
    }

    fn capture(&mut self, _: &mut Encoder) -> Result<Capture> {
        let (ring, save_history) = self.history.as_ref().map(History::capture).unzip();
        let particles = self.swarms.each.iter().flat_map(|swarm| swarm.current.iter().chain([&swarm.traffic]));
        let buffers =
            [&self.maxwell.grids[0], &self.maxwell.flows].into_iter().chain(particles).cloned().chain(ring).collect();
        let plasma = self.plasma.clone();
        let progress: Vec<_> = self.swarms.each.iter().map(|swarm| swarm.progress.clone()).collect();
        let decode = move |mut buffers: Vec<Vec<u32>>| {
            let mut arrays = state::decode(&plasma, &progress, &mut buffers)?;
            if let Some((save, words)) = save_history.zip(buffers.last()) {
                save(words, &mut arrays);
            }
            Ok(arrays)
        };
        Ok(Capture { buffers, decode: Box::new(decode) })
    }
}
