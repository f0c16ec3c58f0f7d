//! The running FDTD solver.

use super::averages::{Averaged, Averages};
use super::electrons::Electrons;
use super::fields::Stepped;
use super::light::Light;
use super::monitoring::{Monitors, Prepared};
use super::ray::{AlongRay, Ray};
use super::schema;
use super::state::{self, Saving};
use super::steady::{Charges, Readable, Static};
use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu};
use crate::ops::{Field, Reading};
use crate::physics::maxwell::Timing;
use crate::physics::maxwell::steady::{Addition, Electrodes, SteadyField, lead_in};
use crate::physics::maxwell::tiled::{self, Layout, Matter, Scheme, Stepper};
use crate::physics::particles::TestParticles;
use crate::scene::Settings;
use crate::solvers::fourier::{self, Output};
use crate::solvers::{Arrays, Capture, Clock, Mark, Request, Solver, Stride, Tables, Tabulate, unpack};

const SAVED_PHASES: &str = "_state/source_phase";
const SAVED_SUPPLY: &str = "_state/source_supply";
const SAVED_STARTS: &str = "_state/source_start";
const SAVED_PEAK: &str = "_state/source_peak";

pub struct Fdtd {
    light: Light,
    fields: Stepper,
    timing: Timing,
    /// ∫‖J‖dt over all sources so far, which bounds what they can have added to √(2 energy).
    supply: f64,
    /// The largest ‖J‖ of the enclosed waves of late. They go on driving their surfaces while they cross the box.
    enclosed_peak: f64,
    averages: Averages,
    monitors: Monitors,
    electrons: Electrons,
    charges: Charges,
    readable: Readable,
}

struct Tabulated {
    light: Light,
    scheme: Scheme,
    monitors: Prepared,
    readable: Readable,
    /// The steady field with which a run starts, and the steps before the start at which it stands.
    start: Option<(Addition, u32)>,
}

/// Finding the steady field waits for the GPU.
fn tabulate(gpu: &Gpu, settings: &Settings, time_step: f64, is_starting: bool) -> Result<Tabulated> {
    let mut light = Light::read(settings)?;
    light.model.time_step = time_step;
    let model = &light.model;
    let matter = Matter::new(model)?;
    let electrodes = Electrodes::new(&matter)?;
    let start = (is_starting && model.has_steady_field()).then(|| {
        let steps =
            Some(lead_in(model)? / time_step).filter(|steps| steps.is_finite()).map_or(0, |steps| steps.ceil() as u32);
        let field = SteadyField::solve(gpu, &matter, &electrodes, f64::from(steps) * time_step)?;
        Ok((Addition::new(gpu, &matter, &field)?, steps))
    });
    Ok(Tabulated {
        start: start.transpose()?,
        readable: Readable::new(gpu, &matter, &electrodes, None),
        scheme: Scheme::new(gpu, matter)?,
        monitors: Prepared::new(gpu, &light.monitors, model)?,
        light,
    })
}

impl Fdtd {
    pub fn build(
        encoder: &mut Encoder,
        settings: &Settings,
        clock: Clock,
        saved: Option<&Arrays>,
    ) -> Result<Box<dyn Solver>> {
        if settings.table(&schema::fdtd::SECTION).flag(&schema::fdtd::STATIC) {
            return Ok(Box::new(Static::solve(encoder.gpu(), settings)?));
        }
        let Tabulated { light, scheme, monitors: prepared, readable, start } =
            tabulate(encoder.gpu(), settings, clock.time_step, saved.is_none())?;
        let mut fields = Stepper::new(encoder, &light.model, scheme, None);
        let mut charges = Charges::new(encoder.gpu(), &light.model, saved)?;
        let monitors = match saved {
            Some(arrays) => state::load(encoder, &light.model, &fields, arrays, "")
                .and_then(|()| Monitors::resume(encoder, prepared, arrays)),
            None => {
                tiled::start(encoder, &light.model, &mut fields).and_then(|()| Monitors::new(encoder, prepared, None))
            }
        }?;
        if let Some((addition, lead)) = start {
            addition.apply(encoder, &fields);
            charges.lead_in(encoder, &light.model, &mut fields, lead)?;
        }
        let count = light.model.sources.len();
        let of_sources =
            |name| saved.map_or(Ok(vec![0.0; count]), |arrays| arrays.get(name, &[count]).map(<[f64]>::to_vec));
        let tally = |name| saved.and_then(|arrays| arrays.get(name, &[]).ok()).map_or(0.0, |tally| tally[0]);
        Ok(Box::new(Self {
            timing: Timing { phases: of_sources(SAVED_PHASES)?, starts: of_sources(SAVED_STARTS)? },
            supply: tally(SAVED_SUPPLY),
            enclosed_peak: tally(SAVED_PEAK),
            averages: Averages::new(encoder.gpu(), settings, &light, clock, saved)?,
            electrons: Electrons::new(encoder.gpu(), &light, None, saved)?,
            charges,
            readable,
            monitors,
            fields,
            light,
        }))
    }

    /// Faraday's and Ampère's laws with the currents of the sources and the charges, then the Lorentz force on the electrons.
    fn step(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64, is_taping: bool) -> Result<()> {
        let mut signals = Vec::new();
        for step in 0..steps {
            let [start, middle] = [0.0, 0.5].map(|part| clock.time_after(step as f64 + part));
            signals.extend(self.timing.signals(&self.light.model, start, middle)?);
        }
        let motions = self.charges.motions.next(&self.light.model, clock)?;
        self.electrons.claim(encoder, &self.light, &self.fields);
        self.fields.advance(encoder, steps as u32, &signals, is_taping || self.electrons.tape.is_some());
        self.supply += self.charges.move_to(encoder, &self.light.model, &self.fields, motions);
        self.electrons.push(encoder, &self.light, &self.fields, clock.step..clock.step + steps);
        self.monitors.step_reference(encoder, steps as u32, &signals);
        signals.chunks((signals.len() / steps as usize).max(1)).for_each(|signals| self.count_supply(signals, clock));
        Ok(())
    }

    /// For one step.
    fn count_supply(&mut self, signals: &[glam::Vec4], clock: Clock) {
        let model = &self.light.model;
        let mut norms = signals
            .iter()
            .zip(&self.fields.scheme.source_norms)
            .map(|(signal, norm)| f64::from(signal.length()) * norm);
        norms.by_ref().take(model.sources.len()).for_each(|norm| self.supply += norm * clock.time_step);
        let crossing = model.enclosures.iter().map(|own| own.index).fold(1.0, f64::max) * model.grid.size.length();
        self.enclosed_peak = (self.enclosed_peak * (-clock.time_step / crossing).exp()).max(norms.sum());
        self.supply += self.enclosed_peak * clock.time_step;
    }

    /// The most steps of one dispatch. Electrons need the fields of every step.
    fn most_steps(&self) -> u32 {
        let for_electrons = self.electrons.tape.as_ref().map_or(1, |tape| tape.steps);
        self.fields.scheme.most_steps().min(if self.light.bunches.is_empty() { u32::MAX } else { for_electrons })
    }

    /// Takes what one dispatch can of so many steps. The tape runs if a multiple of `sample_every` falls within them.
    fn advance(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64, sample_every: u64) -> Result<u64> {
        self.averages.catch_up(encoder, &self.light, &self.fields);
        let steps = steps.min(self.most_steps().into()).min(self.averages.most_steps(&self.light, clock.step));
        let steps = steps.min(self.monitors.most_steps(&self.light.monitors, clock.step));
        let steps = if self.charges.motions.are_still(&self.light.model) { steps } else { steps.min(1) };
        self.step(encoder, clock, steps, sample_every - clock.step % sample_every < steps)?;
        let clock = Clock { step: clock.step + steps, ..clock };
        self.monitors.sample(encoder, &self.light.monitors, &self.light.model, &self.fields, clock);
        self.averages.owe(clock);
        Ok(steps)
    }

    /// A monitor's spectrum is of one whole pulse through one arrangement. So after an edit, the box is cleared
    /// and the pulse is sent again.
    fn take(&mut self, encoder: &mut Encoder, clock: Clock, tabulated: Tabulated, is_edit: bool) -> Result<()> {
        let gpu = encoder.gpu().clone();
        let Tabulated { light, scheme, monitors: prepared, readable, .. } = tabulated;
        // Clearing the box would take a steady field with it.
        let is_lasting = fourier::is_steady(&light.model) || light.model.has_steady_field();
        let goes_on = !is_edit || light.monitors.is_empty() || is_lasting;
        let charges = self.charges.aimed(&gpu, &light.model, clock.time())?;
        self.averages.catch_up(encoder, &self.light, &self.fields);
        let mut monitors = gpu.guard(|| Monitors::new(encoder, prepared, Some(&self.monitors).filter(|_| goes_on)))?;
        let electrons = gpu.guard(|| Electrons::new(&gpu, &light, Some((&self.electrons, &self.light)), None))?;
        self.fields = gpu.guard(|| {
            let mut fields = Stepper::new(encoder, &light.model, scheme, Some(&self.fields).filter(|_| goes_on));
            if !goes_on {
                tiled::start(encoder, &light.model, &mut fields)?;
            }
            Ok(fields)
        })?;
        if !is_edit {
            monitors.carry_on(&self.monitors);
        }
        let count = light.model.sources.len();
        self.timing = match goes_on {
            true => self.timing.carried_over(&self.light.model.sources, &light.model.sources, clock.time()),
            false => Timing { phases: vec![0.0; count], starts: vec![clock.time(); count] },
        };
        let taped_before = std::mem::replace(&mut self.electrons, electrons).tape;
        self.averages.change(&gpu, &light, clock);
        self.monitors = monitors;
        self.charges = charges;
        self.readable = readable;
        self.light = light;
        if self.electrons.tape != taped_before || !goes_on {
            self.watch(&gpu, &[], 1);
        }
        Ok(())
    }
}

impl Solver for Fdtd {
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        self.advance(encoder, clock, steps, u64::MAX)
    }

    fn watch(&mut self, gpu: &Gpu, readings: &[(&Field, &Reading)], sample_every: u64) {
        let most_steps = u64::from(self.most_steps());
        // Otherwise, stopping for each sample costs little.
        let cuts_dispatches = !sample_every.is_multiple_of(most_steps) && sample_every < 4 * most_steps;
        let model = &self.light.model;
        let unwatched = self.electrons.tape.clone().unwrap_or(Layout { steps: self.most_steps(), ..Layout::default() });
        let is_of_light = |field: &Field| field.source::<Stepped>().is_ok() || field.source::<Averaged>().is_ok();
        let points = |(field, reading): &(&Field, &Reading)| reading.points().filter(|_| is_of_light(field));
        let points = readings.iter().map(points).collect::<Option<Vec<_>>>().filter(|_| cuts_dispatches);
        let watched =
            points.and_then(|each| unwatched.watching(model, &self.fields.scheme.storage, each.into_iter().flatten()));
        self.fields.lay_out_tape(gpu, model, watched.unwrap_or(unwatched));
    }

    fn stride(&mut self, encoder: &mut Encoder, clock: Clock, request: Request) -> Result<Stride> {
        let is_watching = !self.fields.tape.layout.watched.is_empty();
        let steps = if is_watching { request.steps.min(request.work) } else { request.steps_to_sample(clock) };
        let steps = self.advance(encoder, clock, steps, request.sample_every)?;
        Ok(Stride { steps, work: steps })
    }

    fn tabulator(&self) -> Tabulate {
        Box::new(|gpu, settings, time_step| Ok(Box::new(tabulate(gpu, settings, time_step, false)?)))
    }

    fn change(&mut self, encoder: &mut Encoder, _: &Settings, clock: Clock, tables: Tables) -> Result<()> {
        self.take(encoder, clock, unpack(tables)?, true)
    }

    fn set_time_step(&mut self, encoder: &mut Encoder, settings: &Settings, clock: Clock) -> Result<()> {
        self.take(encoder, clock, tabulate(encoder.gpu(), settings, clock.time_step, false)?, false)
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Bindings> {
        if field.source::<Stepped>().is_ok() {
            Ok(self.fields.readable())
        } else if Readable::serves(field) {
            self.readable.field_buffers(encoder, field, &self.light.model, &self.fields, &self.charges.motions.places())
        } else if field.source::<Averaged>().is_ok() {
            self.averages.field_buffers(encoder, &self.light, field, &self.fields)
        } else if let Ok(&output) = field.source::<Output>() {
            Ok(self.monitors.field_buffers(encoder, &self.light.monitors, output))
        } else if field.source::<AlongRay>().is_ok() {
            let ray = ("ray", encoder.gpu().upload("ray", &[Ray::new(&self.light)]));
            Ok(self.fields.readable().into_iter().chain([ray]).collect())
        } else {
            self.electrons.field_buffers(encoder, &self.light, field)
        }
    }

    fn start_compiling(&self, gpu: &Gpu, field: &Field) -> Result<()> {
        Readable::kernel(gpu, field)?;
        field.source::<Averaged>().map_or(Ok(()), |kind| kind.start_compiling(gpu, &self.light, field))
    }

    fn held_buffers(&self, field: &Field) -> Option<Bindings> {
        self.averages.held_buffers(*field.source().ok()?, &self.fields)
    }

    fn marks(&self) -> Vec<Mark> {
        crate::solvers::motions::marks(&self.light.model, &self.charges.motions.places())
    }

    fn tallies(&self) -> Vec<f64> {
        vec![self.supply]
    }

    fn capture(&mut self, encoder: &mut Encoder) -> Result<Capture> {
        self.averages.catch_up(encoder, &self.light, &self.fields);
        let Light { model, bunches, .. } = &self.light;
        let mut saving = Saving::default();
        saving.arrays.insert(SAVED_PHASES, &[model.sources.len()], self.timing.phases.clone());
        saving.arrays.insert(SAVED_STARTS, &[model.sources.len()], self.timing.starts.clone());
        saving.arrays.insert(SAVED_SUPPLY, &[], vec![self.supply]);
        saving.arrays.insert(SAVED_PEAK, &[], vec![self.enclosed_peak]);
        self.charges.motions.save(&mut saving.arrays);
        saving.fields(model, &self.fields, "");
        for (bunch, own) in bunches.iter().cloned().zip(&self.electrons.each) {
            let domain = TestParticles::domain(model);
            let buffers = [&own.store.particles, &own.store.transverse, &own.fates];
            saving.add(&buffers, move |words, arrays| bunch.save(&domain, words, arrays));
        }
        self.averages.save(&mut saving);
        self.monitors.save(&mut saving);
        Ok(saving.finish())
    }
}
