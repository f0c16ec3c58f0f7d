//! A plasma on the GPU: the order of a step, and where each picture's buffers come from.

use glam::DVec2;

use super::history::{self, History};
use super::outputs::{self, Source};
use super::state::{self, State};
use super::tags::Tags;
use super::{faint, read};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, bindings};
use crate::ops::Field;
use crate::physics::maxwell::nodal::{Exterior, Stepper};
use crate::physics::particles::{Deposit, Ensemble, Histograms, Plasma};
use crate::scene::Settings;
use crate::solvers::{Arrays, Capture, Clock, Solver, Tables, Tabulate, unpack};

const MOST_STEPS_AT_ONCE: u64 = 32;

pub struct Pic {
    plasma: Plasma,
    particles: Ensemble,
    deposit: Deposit,
    fields: Stepper,
    node_counts: Buffer,
    charges_are_fresh: bool,
    histograms: Histograms,
    history: Option<History>,
    tags: Tags,
}

impl Pic {
    pub fn build(
        encoder: &mut Encoder,
        settings: &Settings,
        clock: Clock,
        saved: Option<&Arrays>,
    ) -> Result<Box<dyn Solver>> {
        let gpu = encoder.gpu().clone();
        let mut plasma = read::plasma(settings)?.with_time_step(clock.time_step);
        let state = match saved {
            Some(arrays) => {
                state::recall_choices(&mut plasma, arrays).and_then(|()| State::restore(&plasma, arrays))?
            }
            None => {
                check_focus(&plasma)?;
                faint::check_waves(&plasma)?;
                history::check(settings, &plasma)?;
                State::load(encoder.gpu(), &plasma)?
            }
        };
        let moved = plasma.window.map(|_| plasma.cells_moved(clock.time()));
        let exterior = Exterior::new(&plasma.maxwell, moved, &|point| plasma.initial_current(point))?;
        let [current, ..] = Deposit::shaders(&plasma);
        let history = history::recording(settings, &plasma).map(|recording| History::new(&gpu, recording, saved));
        Ok(Box::new(Self {
            fields: Stepper::new(&gpu, &plasma.maxwell, &current, exterior, &state.grid, &state.flows)?,
            deposit: Deposit::new(&gpu, &plasma)?,
            particles: Ensemble::new(encoder, &plasma, state.species)?,
            node_counts: gpu.upload("node counts", &[plasma.grid().nodes().truncate()]),
            charges_are_fresh: false,
            histograms: Histograms::default(),
            history: history.transpose()?,
            tags: Tags::new(&gpu),
            plasma,
        }))
    }

    /// The particle-in-cell cycle, from `clock`: gather, push and deposit; filter; then Maxwell's equations.
    fn step(&mut self, encoder: &mut Encoder, clock: Clock) {
        let plasma = &self.plasma;
        self.particles.push(encoder, plasma, &self.fields.grid, &self.deposit, clock.step);
        let current = self.deposit.take_current(encoder, plasma, &self.fields);
        self.fields.advance(encoder, &plasma.maxwell, clock.time_after(0.5), Deposit::units(plasma), current);
        self.charges_are_fresh = false;
    }

    fn move_window(&mut self, encoder: &mut Encoder, time: f64) -> Result<()> {
        for moved in self.fields.cells_moved() + 1..=self.plasma.cells_moved(time) {
            self.particles.shift(encoder, &self.plasma, moved)?;
            self.fields.shift(encoder, &self.plasma.maxwell)?;
            self.refresh_charges(encoder, true)?;
        }
        Ok(())
    }

    fn refresh_charges(&mut self, encoder: &mut Encoder, just_moved: bool) -> Result<()> {
        if just_moved || !self.charges_are_fresh {
            self.particles.weigh(encoder, &self.fields.grid, &self.deposit);
            self.deposit.balance(encoder, &self.plasma, &self.fields, just_moved)?;
            self.charges_are_fresh = true;
        }
        Ok(())
    }

    /// Goes on with other live values, or another time step.
    fn adopt(&mut self, encoder: &mut Encoder, plasma: Plasma) -> Result<()> {
        self.fields.change(encoder, &plasma.maxwell, &Deposit::shaders(&plasma)[0])?;
        self.deposit.change(encoder.gpu(), &plasma)?;
        if plasma.maxwell.time_step != self.plasma.maxwell.time_step {
            self.particles.restagger(encoder, &self.plasma, &self.fields.grid, plasma.maxwell.time_step);
            self.histograms.expire();
        }
        self.particles.change(encoder.gpu(), &plasma)?;
        self.charges_are_fresh = false;
        self.plasma = plasma;
        Ok(())
    }

    /// After the step from `clock`.
    fn record(&mut self, encoder: &mut Encoder, clock: Clock) -> Result<()> {
        if let Some(field) = self.history.as_ref().and_then(|history| history.due(clock)) {
            let buffers = self.grid_buffers(encoder, *field.source()?)?;
            self.history.iter_mut().for_each(|history| history.record(encoder, &buffers));
        }
        Ok(())
    }

    fn grid_buffers(&mut self, encoder: &mut Encoder, source: Source) -> Result<Bindings> {
        if source == Source::Charge {
            self.refresh_charges(encoder, false)?;
        }
        Ok(self.fields.bindings(&[("node_counts", &self.node_counts), ("charges", &self.deposit.charges)]))
    }
}

fn check_focus(plasma: &Plasma) -> Result<()> {
    plasma.maxwell.lasers.iter().try_for_each(|laser| laser.check_focus(plasma.grid()))
}

impl Solver for Pic {
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        let steps = steps.min(MOST_STEPS_AT_ONCE);
        let between_binnings = Ensemble::binning_interval(&self.plasma);
        self.histograms.expire();
        for step in clock.step + 1..=clock.step + steps {
            let before = Clock { step: step - 1, ..clock };
            self.step(encoder, before);
            self.move_window(encoder, before.time_after(1.0))?;
            if step.is_multiple_of(between_binnings) {
                self.particles.bin(encoder);
            }
            self.record(encoder, before)?;
            self.tags.extend_trails(encoder, &self.plasma, &self.particles, step);
        }
        Ok(steps)
    }

    fn tabulator(&self) -> Tabulate {
        Box::new(|_, settings, _| Ok(Box::new(read::plasma(settings)?)))
    }

    fn change(&mut self, encoder: &mut Encoder, settings: &Settings, clock: Clock, tables: Tables) -> Result<()> {
        let mut plasma = Plasma { filter: self.plasma.filter, ..unpack(tables)? }.with_time_step(clock.time_step);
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
        self.adopt(encoder, self.plasma.clone().with_time_step(clock.time_step))
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Bindings> {
        let Self { plasma, particles, fields, .. } = self;
        match (*field.source()?, &mut self.history) {
            (Source::Species(index), _) => Ok(particles.each[index].bindings(&[("grid", &fields.grid)])),
            (Source::Audit, _) => Ok(fields.bindings(&[("mesh", &encoder.gpu().upload("mesh", &[fields.mesh]))])),
            (Source::Energies(index), _) => {
                Ok(bindings(&[("table", particles.energies(encoder, index, &fields.grid))]))
            }
            (Source::Histogram(shown), _) => {
                let tallies = outputs::tallies(plasma, particles, shown, &field.lattice);
                self.histograms.count(encoder, field, &shown.shader(plasma), &tallies)
            }
            (Source::Tags(_), _) => Ok(self.tags.markers(encoder, particles)),
            (Source::Trails, _) => Ok(self.tags.trails.bindings(&particles.each[0].store)),
            (Source::History, Some(history)) => Ok(history.diagram_buffers()),
            (Source::Spectrum, Some(history)) => history.spectrum_buffers(encoder),
            (source, _) => self.grid_buffers(encoder, source),
        }
    }

    fn pick(&mut self, encoder: &mut Encoder, field: &Field, centre: DVec2, radius: DVec2) -> Result<()> {
        let Source::Tags(shown) = *field.source()? else { return Ok(()) };
        self.tags.pick(encoder, &self.plasma, &self.particles, shown, centre, radius)
    }

    fn capture(&mut self, _: &mut Encoder) -> Result<Capture> {
        let (ring, save_history) = self.history.as_ref().map(History::capture).unzip();
        let species = self.particles.each.iter();
        let particles = species.flat_map(|own| [&own.store.particles, &own.store.transverse, &own.ids, &own.traffic]);
        let buffers =
            [&self.fields.grid, &self.fields.flows].into_iter().chain(particles).cloned().chain(ring).collect();
        let plasma = self.plasma.clone();
        let progress: Vec<_> = self.particles.each.iter().map(|own| own.progress.clone()).collect();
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
