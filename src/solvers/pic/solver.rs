//! A plasma on the GPU: the order of a step, and where each picture's buffers come from.

use glam::DVec2;

use super::histogram::Histograms;
use super::history::{self, History};
use super::loading;
use super::maxwell::Maxwell;
use super::outputs::Source;
use super::plasma::Plasma;
use super::state::{self, State};
use super::swarm::Swarms;
use super::tags::Tags;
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
        let (gpu, plasma) = (encoder.gpu().clone(), Plasma::read(settings)?);
        let state = saved.map_or_else(|| loading::load(&plasma), |arrays| State::restore(&plasma, arrays))?;
        let history = history::recording(settings, &plasma).map(|recording| History::new(&gpu, recording, saved));
        Ok(Self {
            maxwell: Maxwell::new(&gpu, &plasma, &state.grid)?,
            swarms: Swarms::new(encoder, &plasma, state.particles)?,
            cells_moved: plasma.cells_moved(clock.time()),
            charges_are_fresh: false,
            histograms: Histograms::default(),
            history: history.transpose()?,
            tags: Tags::new(&gpu),
            plasma,
        })
    }

    /// The step from `clock`.
    fn step(&mut self, encoder: &mut Encoder, clock: Clock) -> Result<()> {
        self.swarms.push(encoder, &self.maxwell.grids[0], &self.maxwell.current_tallies[0]);
        self.maxwell.advance(encoder, &self.plasma, clock.time_after(0.5), self.cells_moved);
        self.charges_are_fresh = false;
        while self.cells_moved < self.plasma.cells_moved(clock.time_after(1.0)) {
            self.cells_moved += 1;
            self.swarms.shift(encoder, &self.plasma, self.cells_moved)?;
            self.maxwell.shift(encoder);
            self.refresh_charges(encoder, true)?;
        }
        Ok(())
    }

    fn refresh_charges(&mut self, encoder: &mut Encoder, just_moved: bool) -> Result<()> {
        if just_moved || !self.charges_are_fresh {
            self.swarms.weigh(encoder, &self.plasma, &self.maxwell.grids[0], &self.maxwell.charge_tallies)?;
            self.maxwell.balance(encoder, &self.plasma, just_moved)?;
            self.charges_are_fresh = true;
        }
        Ok(())
    }

    fn record(&mut self, encoder: &mut Encoder, step: u64) -> Result<()> {
        if let Some(source) = self.history.as_ref().and_then(|history| history.due(step)).map(Source::of) {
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

impl Solver for Pic {
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        let (steps, between_binnings) = (steps.min(MOST_STEPS_AT_ONCE), Swarms::binning_interval(&self.plasma));
        self.histograms.expire();
        for step in clock.step + 1..=clock.step + steps {
            self.step(encoder, Clock { step: step - 1, ..clock })?;
            if step.is_multiple_of(between_binnings) {
                self.swarms.bin(encoder);
            }
            self.record(encoder, step)?;
            self.tags.extend_trails(encoder, &self.plasma, &self.swarms, step);
        }
        Ok(steps)
    }

    fn change(&mut self, encoder: &mut Encoder, settings: &Settings, _: Clock) -> Result<()> {
        let plasma = Plasma::read(settings)?;
        let recording = history::recording(settings, &plasma);
        if recording.as_ref() != self.history.as_ref().map(History::recording) {
            self.history = recording.map(|recording| History::new(encoder.gpu(), recording, None)).transpose()?;
        }
        self.swarms.change(encoder.gpu(), &plasma);
        self.maxwell.change(&plasma);
        self.plasma = plasma;
        Ok(())
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Vec<Buffer>> {
        let (plasma, swarms, grid) = (&self.plasma, &self.swarms, &self.maxwell.grids[0]);
        match (Source::of(field), &mut self.history) {
            (Source::Species(index), _) => Ok(swarms.each[index].field_buffers(grid)),
            (Source::Histogram(shown), _) => self.histograms.buffers(encoder, (plasma, swarms, grid), field, shown),
            (Source::Tags(_), _) => Ok(self.tags.marker_buffers(encoder, swarms, grid)),
            (Source::Trails, _) => Ok(self.tags.trail_buffers(swarms, grid)),
            (Source::History, Some(history)) => Ok(history.diagram_buffers()),
            (Source::Spectrum, Some(history)) => history.spectrum_buffers(encoder),
            (source, _) => self.grid_buffers(encoder, source),
        }
    }

    fn pick(&mut self, encoder: &mut Encoder, field: &Field, centre: DVec2, radius: DVec2) -> Result<()> {
        let Source::Tags(shown) = Source::of(field) else { return Ok(()) };
        self.tags.pick(encoder, (&self.plasma, &self.swarms, &self.maxwell.grids[0]), shown, centre, radius)
    }

    fn capture(&mut self, _: &mut Encoder) -> Result<Capture> {
        let (ring, save_history) = self.history.as_ref().map(History::capture).unzip();
        let particles = self.swarms.each.iter().flat_map(|swarm| &swarm.current);
        let buffers = [&self.maxwell.grids[0]].into_iter().chain(particles).cloned().chain(ring).collect();
        let plasma = self.plasma.clone();
        let decode = move |mut buffers: Vec<Vec<u32>>| {
            let mut arrays = state::decode(&plasma, &mut buffers)?;
            if let Some((save, words)) = save_history.zip(buffers.last()) {
                save(words, &mut arrays);
            }
            Ok(arrays)
        };
        Ok(Capture { buffers, decode: Box::new(decode) })
    }

    fn memory(&self) -> u64 {
        self.swarms.memory() + self.maxwell.memory() + self.history.as_ref().map_or(0, History::memory)
    }
}
