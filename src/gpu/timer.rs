//! GPU timestamps around compute passes, with wall time where the adapter has none.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use super::faults::lock;
use super::{Gpu, Readback, Stopwatch};

/// Passes timed in one batch. Later dispatches are counted, and charged the mean of the timed ones.
const MOST_PASSES: u32 = 128;

#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// Seconds on the GPU, or `None` if timestamps are missing, all zero or past belief.
    pub gpu: Option<f64>,
    /// Seconds from submission until the batch was seen to be done.
    pub wall: f64,
    /// Seconds that the CPU took to record it.
    pub encoding: f64,
    pub passes: Vec<PassTime>,
}

#[derive(Clone, Debug)]
pub struct PassTime {
    pub label: &'static str,
    pub seconds: f64,
}

struct Pass {
    /// `None` for a pass that mixes kernels.
    label: Option<&'static str>,
    dispatches: u32,
}

pub(super) struct Timer {
    queries: Option<wgpu::QuerySet>,
    each_kernel: bool,
    passes: Vec<Pass>,
    dispatches: Vec<(&'static str, u32)>,
}

impl Timer {
    pub fn off() -> Self {
        Self { queries: None, each_kernel: false, passes: Vec::new(), dispatches: Vec::new() }
    }

    pub fn new(gpu: &Gpu, each_kernel: bool) -> Self {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * MOST_PASSES };
        let supported = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        Self { queries: supported.then(|| gpu.device.create_query_set(&descriptor)), each_kernel, ..Self::off() }
    }

    pub fn wants_new_pass(&self, label: &'static str) -> bool {
        self.passes.last().and_then(|pass| pass.label).is_some_and(|current| current != label)
    }

    pub fn begin_pass(&mut self, label: &'static str) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let query_set = self.queries.as_ref()?;
        let index = self.passes.len() as u32;
        // The last pair of stamps spans all the remaining passes.
        let begins = index < MOST_PASSES;
        if begins {
            self.passes
                .push(Pass { label: (self.each_kernel && index + 1 < MOST_PASSES).then_some(label), dispatches: 0 });
        }
        Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: begins.then_some(2 * index),
            end_of_pass_write_index: Some(2 * index.min(MOST_PASSES - 1) + 1),
        })
    }

    pub fn count(&mut self, label: &'static str) {
        if let Some(pass) = self.passes.last_mut() {
            pass.dispatches += 1;
        }
        match self.dispatches.iter_mut().find(|(known, _)| *known == label) {
            Some((_, count)) => *count += 1,
            None => self.dispatches.push((label, 1)),
        }
    }

    pub fn finish(self, gpu: &Gpu, commands: &mut wgpu::CommandEncoder) -> Stamps {
        let stamps = Stamps { timer: self, readback: OnceLock::new(), gpu: gpu.clone() };
        // Metal may not have written the stamps until the whole submission is done.
        if gpu.shared.info.backend != wgpu::Backend::Metal {
            stamps.resolve_in(commands);
        }
        stamps
    }
}

impl Gpu {
    /// The seconds in one count of a timestamp.
    fn tick(&self) -> f64 {
        f64::from(self.queue.get_timestamp_period()) * 1e-9
    }

    /// Times every batch from now until [`Gpu::release_stopwatch`].
    pub(crate) fn start_stopwatch(&self) -> Option<Stopwatch> {
        lock(&self.shared.stopwatch).insert(Stopwatch::new(&self.device)?).clone().into()
    }

    pub(crate) fn release_stopwatch(&self) {
        *lock(&self.shared.stopwatch) = None;
    }

    /// Call it once all that was stamped has been submitted. `None` if nothing was.
    pub(crate) fn read_stopwatch(&self, stopwatch: Stopwatch) -> Option<Reading> {
        let count = stopwatch.used.load(Ordering::Relaxed);
        let mut commands = self.device.create_command_encoder(&Default::default());
        let stamps = (count > 0).then(|| resolve(self, &mut commands, &stopwatch.queries, count))?;
        self.queue.submit([commands.finish()]);
        Some(Reading(stamps))
    }
}

pub struct Reading(Readback);

impl Reading {
    /// The sum of a stopwatch's stretches, once it has come back.
    pub fn seconds(&self, gpu: &Gpu) -> Option<f64> {
        let stamps = self.0.is_ready().then(|| self.0.ready_data().unwrap_or_default())?;
        Some(durations(&stamps, gpu.tick()).iter().sum())
    }
}

/// Brings back the first `count` stamps.
fn resolve(gpu: &Gpu, commands: &mut wgpu::CommandEncoder, queries: &wgpu::QuerySet, count: u32) -> Readback {
    let (size, usage) = (8 * u64::from(count), wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
    let resolved =
        gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    commands.resolve_query_set(queries, 0..count, &resolved, 0);
    Readback::new(gpu, commands, size, |commands, staging| {
        commands.copy_buffer_to_buffer(&resolved, 0, staging, 0, size)
    })
}

/// The seconds between the stamps of each pair.
fn durations(stamps: &[u64], tick: f64) -> Vec<f64> {
    stamps.chunks_exact(2).map(|pair| pair[1].saturating_sub(pair[0]) as f64 * tick).collect()
}

pub(super) struct Stamps {
    timer: Timer,
    readback: OnceLock<Option<Readback>>,
    gpu: Gpu,
}

impl Stamps {
    fn resolve_in(&self, commands: &mut wgpu::CommandEncoder) {
        let count = 2 * self.timer.passes.len() as u32;
        let queries = self.timer.queries.as_ref().filter(|_| count > 0);
        _ = self.readback.set(queries.map(|queries| resolve(&self.gpu, commands, queries, count)));
    }

    /// Ask only once the batch is done. It sends for the stamps, if the batch has not brought them.
    pub fn is_ready(&self) -> bool {
        if self.readback.get().is_none() && self.timer.queries.is_some() {
            let mut commands = self.gpu.device.create_command_encoder(&Default::default());
            self.resolve_in(&mut commands);
            self.gpu.queue.submit([commands.finish()]);
        }
        self.readback().is_none_or(Readback::is_ready)
    }

    fn readback(&self) -> Option<&Readback> {
        self.readback.get()?.as_ref()
    }

    pub fn timing(&self, wall: f64, encoding: f64) -> Timing {
        let stamps = self.readback().and_then(|readback| readback.ready_data().ok()).unwrap_or_default();
        Timing { encoding, ..self.timer.interpret(&stamps, self.gpu.tick(), wall) }
    }
}

impl Timer {
    fn interpret(&self, stamps: &[u64], tick: f64, wall: f64) -> Timing {
        let mut durations = durations(stamps, tick);
        // A batch cannot take longer than it was seen to, though the two clocks may differ a little.
        if durations.iter().sum::<f64>() > 1.05 * wall + 1e-3 {
            durations.clear();
        }
        let total: f64 = durations.iter().sum();
        let kernel_time = |&(label, dispatches): &(&'static str, u32)| {
            let timed = self.passes.iter().zip(&durations).filter(|(pass, _)| pass.label == Some(label));
            let (count, seconds) = timed.fold((0, 0.0), |sum, (pass, time)| (sum.0 + pass.dispatches, sum.1 + time));
            PassTime { label, seconds: seconds * f64::from(dispatches) / f64::from(count.max(1)) }
        };
        let passes = self.dispatches.iter().map(kernel_time).collect();
        Timing { gpu: (total > 0.0).then_some(total), passes, wall, encoding: 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn untimed_dispatches_are_charged_the_mean_and_zero_stamps_count_as_none() {
        let passes = vec![Pass { label: Some("Push"), dispatches: 2 }];
        let timer = Timer { passes, dispatches: vec![("Push", 10)], ..Timer::off() };
        let timing = timer.interpret(&[100, 104], 0.5, 3.0);
        assert_eq!((timing.gpu, timing.passes[0].seconds), (Some(2.0), 10.0));
        assert_eq!(timer.interpret(&[0, 0], 0.5, 3.0).gpu, None);
        assert_eq!(timer.interpret(&[0, 104], 0.5, 3.0).gpu, None);
    }

    #[test]
    fn stamps_can_be_sent_for_after_their_batch() {
        let gpu = Gpu::new().unwrap();
        let mut timer = Timer::new(&gpu, false);
        let mut commands = gpu.device.create_command_encoder(&Default::default());
        commands
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes: timer.begin_pass("") });
        gpu.queue.submit([commands.finish()]);
        gpu.finish().unwrap();
        let stamps = Stamps { timer, readback: OnceLock::new(), gpu: gpu.clone() };
        stamps.is_ready();
        gpu.finish().unwrap();
        assert!(stamps.is_ready() && stamps.readback().unwrap().ready_data::<u64>().unwrap()[1] > 0);
    }
}
