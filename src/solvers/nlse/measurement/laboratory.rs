//! A run's instruments on the GPU: when each acts, and what is saved of it.

use super::collapse::Collapse;
use super::outputs;
use super::tally::{Tally, WORDS};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Shader, bindings};
use crate::ops::Field;
use crate::solvers::arrays::damaged;
use crate::solvers::nlse::instrument::{Form, Instrument, Measurement};
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::step::saving::Saving;
use crate::solvers::nlse::step::state::State;
use crate::solvers::{Arrays, Clock};

/// Detectors look once in so many steps, in which a resolved wave moves a few cells at most.
const DETECTOR_STEPS: u64 = 8;

pub struct Station {
    instrument: Instrument,
    pub weights: Field,
    tally: Tally,
    geometry: Buffer,
    collapse: Option<Collapse>,
}

/// What has to be done, to the station with this number.
#[derive(Clone, Copy)]
pub enum Event {
    Draw(usize),
    Reset,
}

#[derive(Default)]
pub struct Laboratory {
    pub stations: Vec<Station>,
}

pub fn shaders(model: &Model) -> Vec<Shader> {
    let drawing = model.instruments.iter().map(|own| Tally::shader(&outputs::weights(model, own).0));
    let measurements = model.instruments.iter().filter_map(Instrument::measurement);
    drawing.chain(measurements.map(|own| Collapse::shader(model, own.observable))).collect()
}

fn saved_name(instrument: &Instrument) -> String {
    format!("_state/tally_{}", instrument.name)
}

impl Laboratory {
    /// Instruments that have not changed go on with the counts of the `earlier` ones.
    pub fn new(gpu: &Gpu, model: &Model, earlier: &Self) -> Result<Self> {
        let station = |instrument: &Instrument| {
            let (weights, outcomes) = outputs::weights(model, instrument);
            let kept = earlier.stations.iter().find(|own| own.instrument.counts_as(instrument));
            // Two instruments with one seed must not find the same.
            let seed = crc32fast::hash(&[instrument.name.as_bytes(), &instrument.seed.to_le_bytes()].concat());
            let histogram = (instrument.bins, instrument.range);
            Ok(Station {
                tally: Tally::new(
                    gpu,
                    (&weights, &outcomes),
                    histogram,
                    seed,
                    kept.map(|own| own.tally.buffer.clone()),
                )?,
                geometry: gpu.upload("geometry", &[outputs::geometry(model, instrument)]),
                collapse: instrument.measurement().map(|own| Collapse::new(gpu, model, own)).transpose()?,
                instrument: instrument.clone(),
                weights,
            })
        };
        Ok(Self { stations: model.instruments.iter().map(station).collect::<Result<_>>()? })
    }

    fn measurements(&self) -> impl Iterator<Item = (usize, &Measurement)> {
        self.stations.iter().enumerate().filter_map(|(number, own)| Some((number, own.instrument.measurement()?)))
    }

    pub fn resets(&self) -> bool {
        self.measurements().any(|(_, own)| own.resets)
    }

    /// How many steps may be taken at once without passing an event.
    pub fn steps_to_event(&self, clock: Clock) -> u64 {
        let times = self.measurements().flat_map(|(_, own)| own.timetables()).map(|own| own.next_after(clock.time()));
        let steps = ((times.fold(f64::INFINITY, f64::min) - clock.time()) / clock.time_step).ceil().max(1.0) as u64;
        let has_detector = self.measurements().count() < self.stations.len();
        if has_detector { steps.min(DETECTOR_STEPS - clock.step % DETECTOR_STEPS) } else { steps }
    }

    /// What falls due after one clock, up to the other.
    pub fn events(&self, before: Clock, after: Clock) -> Vec<Event> {
        let detectors = (0..self.stations.len()).filter(|&number| self.stations[number].collapse.is_none());
        let mut events: Vec<_> =
            detectors.filter(|_| after.step.is_multiple_of(DETECTOR_STEPS)).map(Event::Draw).collect();
        let resets = self.measurements().map(|(_, own)| own.timetables()[1]);
        let reset = resets.filter_map(|own| own.last_within(before.time(), after.time())).max_by(f64::total_cmp);
        let draws = |from: f64, to: f64| {
            self.measurements().flat_map(move |(number, own)| {
                let [draws, _] = own.timetables();
                (draws.due_by(from)..draws.due_by(to)).map(move |_| Event::Draw(number))
            })
        };
        let middle = reset.unwrap_or(after.time()).min(after.time());
        events
            .extend(draws(before.time(), middle).chain(reset.map(|_| Event::Reset)).chain(draws(middle, after.time())));
        events
    }

    /// What the buttons ask for that have been pressed since the `earlier` settings.
    pub fn presses(&self, earlier: &Self) -> Vec<Event> {
        let is_pressed = |&(number, own): &(usize, &Measurement)| {
            let name = &self.stations[number].instrument.name;
            let before = earlier.stations.iter().find(|station| station.instrument.name == *name);
            before
                .and_then(|station| station.instrument.measurement())
                .is_some_and(|before| own.presses > before.presses)
        };
        let events = |(number, own): (usize, &Measurement)| {
            own.resets.then_some(Event::Reset).into_iter().chain([Event::Draw(number)])
        };
        self.measurements().filter(is_pressed).flat_map(events).collect()
    }

    pub fn capture(&self, axes: usize) -> Saving {
        let instruments: Vec<_> = self.stations.iter().map(|own| own.instrument.clone()).collect();
        let save = move |words: Vec<Vec<u32>>, arrays: &mut Arrays| {
            for (instrument, words) in instruments.iter().zip(&words) {
                let outcomes = Tally::outcomes(words);
                let parts = instrument.measurement().filter(|own| own.resolution == 0.0).map_or(axes, |_| 1);
                let values = outcomes.iter().flat_map(|outcome| outcome.to_array().into_iter().take(parts));
                arrays.insert(format!("outcomes_{}", instrument.name), &[outcomes.len(), parts], values.collect());
                arrays.insert(saved_name(instrument), &[Tally::used(words).len()], Tally::used(words).to_vec());
            }
        };
        Saving { buffers: self.stations.iter().map(|own| own.tally.buffer.clone()).collect(), save: Box::new(save) }
    }

    pub fn restore(&self, gpu: &Gpu, arrays: &Arrays) -> Result<()> {
        for Station { instrument, tally, .. } in &self.stations {
            let name = saved_name(instrument);
            let words = arrays.get::<u32>(&name, &[arrays.rows(&name).unwrap_or(0)])?;
            if words.len() > WORDS {
                return Err(damaged(name, "is too long"));
            }
            gpu.write(&tally.buffer, 0, words);
        }
        Ok(())
    }
}

impl Station {
    /// Those of its histograms and dots.
    pub fn buffers(&self) -> Bindings {
        bindings(&[("tally", &self.tally.buffer), ("geometry", &self.geometry)])
    }

    /// Draws from its weights, whose buffers are given, and collapses the state if it is a measurement.
    pub fn act(&self, encoder: &mut Encoder, state: &mut State, weights: Bindings, time_step: f64) -> Result<()> {
        let interval = DETECTOR_STEPS as f64 * time_step;
        let due = match self.instrument.form {
            Form::Screen(screen) => [0.0, screen.particles * interval],
            Form::Density(rate) => [rate * interval, 0.0],
            Form::Measurement(_) => [1.0, 0.0],
        };
        let buffers = [weights, self.buffers()].concat();
        self.tally.draw(encoder, &buffers, due);
        self.collapse.as_ref().map_or(Ok(()), |collapse| collapse.encode(encoder, state, &buffers))
    }
}
