//! A plasma on the GPU: the order of a step, and where each picture's buffers come from.

use std::sync::Arc;

use glam::DVec2;

use super::driving::Driving;
use super::felt::Felt;
use super::history::{self, History};
use super::means::{Means, Smoothing};
use super::monitoring::Monitors;
use super::orbits::Orbits;
use super::outputs::{self, Source};
use super::state::{self, State};
use super::tables::{self, Earlier};
use super::tags::Tags;
use super::{faint, gates, read};
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Buffer, Encoder, bindings};
use crate::ops::Field;
use crate::physics::maxwell::nodal::{Battery, Drives, Electrostatics, Exterior, Medium, Stepper};
use crate::physics::particles::{Collider, Deposit, Ensemble, Feeder, Histograms, Inlet, Plasma, SpeciesState};
use crate::scene::Settings;
use crate::solvers::fourier::Output;
use crate::solvers::{Arrays, Capture, Clock, Mark, Solver, Tables, Tabulate, motions, unpack};

const MOST_STEPS_AT_ONCE: u64 = 32;

pub struct Pic {
    plasma: Plasma,
    /// Of the present state.
    time: f64,
    medium: Arc<Medium>,
    particles: Ensemble,
    feeder: Feeder,
    collider: Collider,
    deposit: Deposit,
    fields: Stepper,
    felt: Felt,
    drives: Drives,
    driving: Driving,
    battery: Option<Battery>,
    node_counts: Buffer,
    gates: Bindings,
    charges_are_fresh: bool,
    histograms: Histograms,
    means: Means,
    monitors: Monitors,
    history: Option<History>,
    tags: Tags,
    orbits: Orbits,
}

impl Pic {
    pub fn build(
        encoder: &mut Encoder,
        settings: &Settings,
        clock: Clock,
        saved: Option<&Arrays>,
    ) -> Result<Box<dyn Solver>> {
        let gpu = &encoder.gpu().clone();
        let mut plasma = read::plasma(settings)?.with_time_step(clock.time_step);
        let medium = Medium::new(&plasma.maxwell)?;
        let state = match saved {
            Some(arrays) => {
                state::recall_choices(&mut plasma, arrays)?;
                read::note_slow_species(&mut plasma);
                State::restore(&plasma, arrays)?
            }
            None => {
                check_focus(&plasma)?;
                faint::check_waves(&plasma)?;
                history::check(settings, &plasma)?;
                State::load(gpu, &plasma, &medium)?
            }
        };
        let tables::Tables { plasma, inlets, drives, magnets, .. } = tables::Tables::new(gpu, plasma, &medium, None)?;
        let model = &plasma.maxwell;
        let moved = plasma.window.map(|_| plasma.cells_moved(clock.time()));
        let exterior = Exterior::new(model, moved, &|point| plasma.initial_current(point))?;
        let [current, ..] = Deposit::shaders(&plasma);
        let fields = Stepper::new(gpu, (model, &medium), &current, exterior, &state.grid, &state.flows)?;
        match state.memory {
            Some(memory) => gpu.write(&fields.memory, 0, &memory),
            None => fields.settle(encoder, model),
        }
        let battery = || Battery::new(gpu, model, Electrostatics::new(model, &medium)?.modes(gpu, &medium)?.into());
        let history = history::recording(settings, &plasma).map(|recording| History::new(gpu, recording, saved));
        let mut own = Self {
            time: clock.time(),
            particles: Ensemble::new(encoder, &plasma, state.species)?,
            feeder: Feeder::default(),
            collider: Collider::new(gpu, &plasma)?,
            deposit: Deposit::new(gpu, &plasma)?,
            fields,
            felt: Felt::new(gpu, &plasma, magnets)?,
            drives,
            driving: Driving::new(model, saved)?,
            battery: model.has_voltages().then(battery).transpose()?,
            node_counts: gpu.upload("node counts", &[plasma.grid().nodes().extend(0)]),
            gates: gates::round_charges(gpu, &plasma, &medium)?,
            charges_are_fresh: false,
            histograms: Histograms::default(),
            means: Means::new(gpu, &plasma, Smoothing::read(settings), saved)?,
            monitors: Monitors::new(encoder, settings, &plasma, saved)?,
            history: history.transpose()?,
            tags: Tags::new(gpu),
            orbits: Orbits::default(),
            medium: medium.into(),
            plasma,
        };
        own.orbits.change(gpu, &own.plasma, Orbits::duration(settings, &own.plasma))?;
        own.open_inlets(encoder, inlets)?;
        own.stagger_test_species(encoder, if saved.is_some() { usize::MAX } else { 0 });
        Ok(Box::new(own))
    }

    fn felt(&mut self, encoder: &mut Encoder) -> Bindings {
        self.felt.buffers(encoder, &self.plasma, &self.fields, self.time)
    }

    fn open_inlets(&mut self, encoder: &mut Encoder, inlets: Vec<Inlet>) -> Result<()> {
        self.driving.note_emitters(&self.medium.lattice, &inlets);
        self.driving.emitting.extend(&self.drives.ends);
        if !self.driving.emitting.is_empty() {
            let kinds = self.medium.kinds_after(self.driving.emitting.iter().copied());
            self.fields.kinds = encoder.gpu().upload("kinds of node", &kinds);
        }
        self.feeder = Feeder::new(encoder.gpu(), &self.plasma, inlets)?;
        Ok(())
    }

    /// Those from the `first` on have just been loaded. A lone orbit would show that its momentum was meant for now.
    fn stagger_test_species(&mut self, encoder: &mut Encoder, first: usize) {
        let felt = self.felt(encoder);
        for (index, _) in self.plasma.species.iter().enumerate().skip(first).filter(|(_, own)| own.is_test) {
            self.particles.restagger(encoder, index, &felt, -1.0);
        }
    }

    /// The particle-in-cell cycle, from `clock`: gather, push and deposit; filter; then Maxwell's equations.
    fn step(&mut self, encoder: &mut Encoder, clock: Clock) -> Result<()> {
        let felt = self.felt(encoder);
        let plasma = &self.plasma;
        let middle = clock.time_after(0.5);
        self.driving.drive(encoder, &plasma.maxwell, (&self.drives, &self.fields), clock)?;
        self.particles.push(encoder, plasma, &felt, &self.deposit, clock.step);
        self.feeder.feed(encoder, plasma, (&self.particles, &self.deposit, &felt), clock.step, middle)?;
        self.collider.collide(encoder, plasma, &self.particles, clock.step);
        if !plasma.is_frozen {
            let current = self.deposit.take_current(encoder, plasma, &self.fields);
            self.fields.advance(
                encoder,
                &plasma.maxwell,
                (&self.driving.lasers, middle),
                Deposit::units(plasma),
                current,
            );
            self.battery.iter_mut().try_for_each(|battery| battery.hold(encoder, &self.fields))?;
            self.felt.book_work(encoder, plasma, &self.fields, middle);
            self.charges_are_fresh = false;
        }
        self.time = clock.time_after(1.0);
        self.felt.expire(plasma);
        Ok(())
    }

    fn move_window(&mut self, encoder: &mut Encoder) -> Result<()> {
        for moved in self.fields.cells_moved() + 1..=self.plasma.cells_moved(self.time) {
            self.particles.shift(encoder, &self.plasma, moved)?;
            self.fields.shift(encoder, &self.plasma.maxwell)?;
            self.refresh_charges(encoder, true)?;
        }
        Ok(())
    }

    fn refresh_charges(&mut self, encoder: &mut Encoder, just_moved: bool) -> Result<()> {
        if just_moved || !self.charges_are_fresh {
            self.particles.weigh(encoder, &self.plasma, &self.deposit);
            self.deposit.balance(encoder, &self.plasma, &self.fields, just_moved)?;
            self.charges_are_fresh = true;
        }
        Ok(())
    }

    /// Goes on with other live values or another time step, and with any species that have been `added`.
    fn adopt(&mut self, encoder: &mut Encoder, plasma: Plasma, added: Vec<SpeciesState>) -> Result<()> {
        let share = 1.0 - plasma.maxwell.time_step / self.plasma.maxwell.time_step;
        if share != 0.0 {
            let felt = self.felt(encoder);
            (0..self.plasma.species.len()).for_each(|index| self.particles.restagger(encoder, index, &felt, share));
        }
        self.fields.change(encoder, &plasma.maxwell, &Deposit::shaders(&plasma)[0])?;
        match added.is_empty() {
            true => self.deposit.change(encoder.gpu(), &plasma)?,
            false => self.deposit = Deposit::new(encoder.gpu(), &plasma)?,
        }
        self.particles.change(encoder, &plasma, added)?;
        self.histograms.expire();
        self.means.expire();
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
        if self.orbits.is_due(clock) {
            let felt = self.felt(encoder);
            self.orbits.record(encoder, &self.plasma, &self.particles, &felt, self.time);
        }
        self.monitors.sample(encoder, (&self.plasma.maxwell, &self.fields), &self.driving, clock)?;
        self.tags.extend_trails(encoder, &self.plasma, &self.particles, clock.step + 1);
        self.means.sample(encoder, (&self.plasma, &self.particles, &self.fields), clock)
    }

    fn grid_buffers(&mut self, encoder: &mut Encoder, source: Source) -> Result<Bindings> {
        if source == Source::Charge {
            self.refresh_charges(encoder, false)?;
        }
        Ok(self.fields.bindings(&[("node_counts", &self.node_counts), ("charges", &self.deposit.charges)]))
    }

    /// Those of a source that reads the fields as they are felt.
    fn felt_buffers(&mut self, encoder: &mut Encoder, source: Source) -> Bindings {
        let felt = self.felt(encoder);
        match source {
            Source::Species(index) => self.particles.each[index].feeling(&felt, &[]),
            Source::Average(index, wanted) => {
                self.particles.each[index].feeling(&felt, &[("wanted", &encoder.gpu().upload("average", &[wanted]))])
            }
            Source::Energies(index) => bindings(&[("table", self.particles.energies(encoder, index, &felt))]),
            _ => {
                let mesh = encoder.gpu().upload("mesh", &[self.fields.mesh]);
                [felt, bindings(&[("mesh", &mesh), ("node_counts", &self.node_counts)])].concat()
            }
        }
    }
}

fn check_focus(plasma: &Plasma) -> Result<()> {
    plasma.maxwell.lasers.iter().try_for_each(|laser| laser.check_focus(plasma.grid()))
}

impl Solver for Pic {
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        let steps = steps.min(MOST_STEPS_AT_ONCE);
        let between_binnings = Ensemble::binning_interval(&self.plasma, &encoder.gpu().limits());
        self.histograms.expire();
        self.means.expire();
        for step in clock.step + 1..=clock.step + steps {
            let before = Clock { step: step - 1, ..clock };
            self.step(encoder, before)?;
            self.move_window(encoder)?;
            if step.is_multiple_of(between_binnings) {
                self.particles.bin(encoder, &self.plasma);
            }
            self.record(encoder, before)?;
        }
        Ok(steps)
    }

    fn tabulator(&self) -> Tabulate {
        let earlier = Earlier {
            plasma: self.plasma.clone(),
            medium: Arc::clone(&self.medium),
            magnets: self.felt.magnets.clone(),
        };
        Box::new(move |gpu, settings, _| Ok(Box::new(tables::Tables::for_change(gpu, settings, &earlier)?)))
    }

    fn change(&mut self, encoder: &mut Encoder, settings: &Settings, clock: Clock, tables: Tables) -> Result<()> {
        let gpu = &encoder.gpu().clone();
        let tables::Tables { plasma, inlets, drives, magnets, added } = unpack(tables)?;
        let plasma = plasma.with_time_step(clock.time_step);
        let (added, field) = added.unzip();
        let added = added.unwrap_or_default();
        let known = self.plasma.species.len();
        if known + added.len() != plasma.species.len() {
            return Err(Error::failure("the species changed while new ones were being loaded; add them again"));
        }
        // A snapshot's beam may be too tight already, and that must not block other changes.
        if check_focus(&self.plasma).is_ok() {
            check_focus(&plasma)?;
        }
        let driving = self.driving.carried_over(&self.plasma.maxwell, &plasma.maxwell, clock.time())?;
        let felt = Felt::new(gpu, &plasma, magnets)?;
        let mut monitors = Monitors::new(encoder, settings, &plasma, None)?;
        monitors.take_over(&self.monitors, &plasma.maxwell);
        let recording = history::recording(settings, &plasma);
        if recording.as_ref() != self.history.as_ref().map(History::recording) {
            history::check(settings, &plasma)?;
            self.history = recording.map(|recording| History::new(gpu, recording, None)).transpose()?;
        }
        if !added.is_empty() || Smoothing::read(settings) != self.means.smoothing {
            self.means = Means::new(gpu, &plasma, Smoothing::read(settings), None)?;
        }
        self.orbits.change(gpu, &plasma, Orbits::duration(settings, &plasma))?;
        self.collider = Collider::new(gpu, &plasma)?;
        self.adopt(encoder, plasma, added)?;
        (self.felt, self.drives, self.driving, self.monitors) = (felt, drives, driving, monitors);
        self.open_inlets(encoder, inlets)?;
        if let Some(field) = field {
            self.fields.add(encoder, &self.plasma.maxwell, &field);
        }
        if let Some(battery) = &mut self.battery {
            battery.set_voltages(gpu, &self.plasma.maxwell);
            battery.hold(encoder, &self.fields)?;
        }
        self.stagger_test_species(encoder, known);
        Ok(())
    }

    fn set_time_step(&mut self, encoder: &mut Encoder, _: &Settings, clock: Clock) -> Result<()> {
        self.adopt(encoder, self.plasma.clone().with_time_step(clock.time_step), Vec::new())
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Bindings> {
        if let Ok(&output) = field.source::<Output>() {
            return Ok(self.monitors.field_buffers(encoder, output));
        }
        let Self { plasma, particles, fields, node_counts, .. } = self;
        match (*field.source()?, &mut self.history) {
            (source @ (Source::Species(_) | Source::Average(..) | Source::Energies(_) | Source::Felt), _) => {
                Ok(self.felt_buffers(encoder, source))
            }
            (Source::ElectricLines, _) => Ok([self.felt_buffers(encoder, Source::Felt), self.gates.clone()].concat()),
            (Source::Audit, _) => Ok(fields.bindings(&[("mesh", &encoder.gpu().upload("mesh", &[fields.mesh]))])),
            (Source::Histogram(shown), _) => {
                let tallies = outputs::tallies(plasma, particles, shown, &field.lattice);
                self.histograms.count(encoder, field, &shown.shader(plasma), &tallies)
            }
            (Source::Moment(index, moment), _) => {
                let means = self.means.moment(encoder, (plasma, particles, fields), index, moment)?;
                Ok([means, bindings(&[("node_counts", node_counts)])].concat())
            }
            (Source::Potential, _) => {
                let reference = self.battery.as_ref().and_then(|battery| battery.modes.reference);
                let known = reference.and_then(|(node, object)| Some((node, plasma.maxwell.objects[object].voltage?)));
                self.means.potential(encoder, (plasma, particles, fields), known, node_counts)
            }
            (Source::Orbits(index), _) => Ok(self.orbits.buffers(encoder.gpu(), plasma, index)),
            (Source::Tags(_), _) => Ok(self.tags.markers(encoder, particles)),
            (Source::Trails, _) => Ok(self.tags.trails.bindings(&particles.each[0].store)),
            (Source::History, Some(history)) => Ok(history.diagram_buffers()),
            (Source::Spectrum, Some(history)) => history.spectrum_buffers(encoder),
            (source, _) => self.grid_buffers(encoder, source),
        }
    }

    fn marks(&self) -> Vec<Mark> {
        motions::marks(&self.plasma.maxwell, &self.driving.charges.places())
    }

    fn pick(&mut self, encoder: &mut Encoder, field: &Field, centre: DVec2, radius: DVec2) -> Result<()> {
        let Source::Tags(shown) = *field.source()? else { return Ok(()) };
        self.tags.pick(encoder, &self.plasma, &self.particles, shown, centre, radius)
    }

    fn capture(&mut self, _: &mut Encoder) -> Result<Capture> {
        let (ring, save_history) = self.history.as_ref().map(History::capture).unzip();
        let (means, save_means) = self.means.capture(&self.plasma);
        let species = self.particles.each.iter();
        let particles = species.flat_map(|own| [&own.store.particles, &own.store.transverse, &own.ids, &own.traffic]);
        let fields = [&self.fields.grid, &self.fields.flows, &self.fields.memory];
        let mut buffers: Vec<Buffer> = fields.into_iter().chain(particles).cloned().collect();
        let of_means = buffers.len()..buffers.len() + means.len();
        let (sums, save_monitors) = self.monitors.capture();
        let of_monitors = of_means.end..of_means.end + sums.len();
        buffers.extend(means.into_iter().chain(sums).chain(ring));
        let plasma = self.plasma.clone();
        let driving = self.driving.clone();
        let progress: Vec<_> = self.particles.each.iter().map(|own| own.progress.clone()).collect();
        let decode = move |mut buffers: Vec<Vec<u32>>| {
            let mut arrays = state::decode(&plasma, &progress, &mut buffers)?;
            driving.save(&mut arrays);
            save_means(&buffers[of_means], &mut arrays);
            save_monitors(&buffers[of_monitors], &mut arrays);
            if let Some((save, words)) = save_history.zip(buffers.last()) {
                save(words, &mut arrays);
            }
            Ok(arrays)
        };
        Ok(Capture { buffers, decode: Box::new(decode) })
    }
}
