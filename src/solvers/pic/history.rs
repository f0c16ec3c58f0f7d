//! One field's recent past, as a space-time diagram and as its spectrum over wave number and frequency.

use std::f64::consts::TAU;

use glam::{DVec3, UVec2};

use super::outputs::{Source, fields};
use super::schema::GridField;
use super::schema::history::{DURATION, FIELD, SECTION};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader};
use crate::ops::{Fft, Field, FieldKind, GpuLattice, Lattice, Recorder, Recording};
use crate::physics::maxwell::nodal::CELL_GROUP;
use crate::physics::particles::Plasma;
use crate::scene::Settings;
use crate::solvers::{Arrays, Clock};
use crate::text::significant;

const FEWEST_ROWS: u32 = 1024;
const MOST_ROWS: u32 = 4096;
const SAVED_ROWS: &str = "_state/history";
const SAVED_COUNT: &str = "_state/history_filled";
const LABEL: &str = "Spectrum";

gpu_struct! {
    struct Spectral {
        lattice: GpuLattice,
        size: UVec2,
        filled: u32,
        padding: u32,
    }
}

/// What the scene asks to have recorded, if anything.
pub fn recording(settings: &Settings, plasma: &Plasma) -> Option<Recording> {
    let table = settings.table(&SECTION);
    let duration = table.number(&DURATION).ok()?;
    let mut source = fields(plasma).swap_remove(table.word::<GridField>(&FIELD).ok()? as usize);
    source.lattice.axes = 1;
    source.lattice.counts = source.lattice.counts.with_y(1).with_z(1);
    source.shader = source.shader.flag("MEAN_ACROSS", !plasma.is_line());
    let with_rows = |rows| Recording::new(source.clone(), rows, duration, plasma.first_step);
    let mut choices = [FEWEST_ROWS, MOST_ROWS / 2].into_iter().map(with_rows);
    Some(choices.find(|recording| is_dense_enough(recording, plasma)).unwrap_or_else(|| with_rows(MOST_ROWS)))
}

/// The rows of a plasma's fastest ringing, or of its lasers, must be at most this far apart: a third of a period.
fn longest_interval(plasma: &Plasma) -> f64 {
    let upper_hybrid = plasma.plasma_frequency().hypot(plasma.gyrofrequency());
    TAU / 3.0 / upper_hybrid.max(plasma.laser_frequency())
}

fn is_dense_enough(recording: &Recording, plasma: &Plasma) -> bool {
    recording.every == 1 || recording.interval <= longest_interval(plasma)
}

/// Refuses a record whose rows are so far apart that waves would show at false frequencies.
pub fn check(settings: &Settings, plasma: &Plasma) -> Result<()> {
    if recording(settings, plasma).is_none_or(|recording| is_dense_enough(&recording, plasma)) {
        return Ok(());
    }
    let interval = (longest_interval(plasma) / plasma.first_step).floor().max(1.0) * plasma.first_step;
    let longest = significant(0.99 * f64::from(MOST_ROWS) * interval, 3);
    let cause =
        format!("spreads {MOST_ROWS} rows so thinly that waves would show at false frequencies; {longest} will do");
    Err(settings.table(&SECTION).error(&DURATION, cause))
}

/// Light of a higher wave number than this rings so fast that its alias would show below the frequency `highest`.
pub fn unaliased_wavenumber(recording: &Recording, plasma: &Plasma, highest: f64) -> f64 {
    let fastest = if recording.every == 1 { f64::INFINITY } else { TAU / recording.interval - highest };
    (fastest * fastest - plasma.plasma_frequency().powi(2)).abs().sqrt()
}

pub fn diagram(recording: &Recording) -> Field {
    recording.field("history").with_source(Source::History)
}

/// The power in decibels below the strongest wave, over k of both signs and positive ω.
pub fn spectrum(recording: &Recording) -> Field {
    let rows = diagram(recording).lattice;
    let counts = transform_size(&rows) / UVec2::new(1, 2);
    let spacing = (TAU / (rows.counts.as_dvec3() * rows.spacing)).with_z(1.0);
    let origin = DVec3::NEG_X * f64::from(counts.x / 2) * spacing;
    let lattice = Lattice { axes: 2, counts: counts.extend(1), origin, spacing, periodic: [false; 3] };
    Source::Spectrum.table("Power (dB)", FieldKind::Magnitude, lattice)
}

fn transform_size(rows: &Lattice) -> UVec2 {
    UVec2::new(rows.counts.x.next_power_of_two().max(2), rows.counts.y)
}

fn spectrum_shader(recording: &Recording) -> Shader {
    diagram(recording).read_by(Shader::new("pic/spectrum").structure::<Spectral>().constant("CELL_GROUP", CELL_GROUP))
}

pub fn shaders(recording: &Recording) -> Vec<Shader> {
    [[recording.shader(), spectrum_shader(recording)], Fft::shaders()].concat()
}

pub struct History {
    recorder: Recorder,
    /// The rows taken so far, up to all of them.
    filled: u32,
    /// Made when the spectrum is first shown.
    analyser: Option<Analyser>,
}

struct Analyser {
    fft: Fft,
    /// The transform, its highest power, and the picture.
    buffers: [Buffer; 3],
    kernels: [Kernel; 3],
    is_fresh: bool,
}

impl History {
    pub fn new(gpu: &Gpu, recording: Recording, saved: Option<&Arrays>) -> Result<Self> {
        // The first release always kept the fewest rows. Where more are needed, the record starts again.
        let had_fewer = |arrays: &Arrays| arrays.rows(SAVED_ROWS) == Some(FEWEST_ROWS as usize);
        let saved = saved.filter(|arrays| recording.rows <= FEWEST_ROWS || !had_fewer(arrays));
        let rows = saved.map(|arrays| arrays.finite(SAVED_ROWS, &recording.shape())).transpose()?;
        let filled = saved.map_or(Ok(&[0][..]), |arrays| arrays.get::<u32>(SAVED_COUNT, &[]))?[0].min(recording.rows);
        Ok(Self { recorder: Recorder::new(gpu, recording, rows)?, filled, analyser: None })
    }

    pub fn recording(&self) -> &Recording {
        &self.recorder.recording
    }

    /// The field to record, if a row falls at the end of the step from `clock`.
    pub fn due(&self, clock: Clock) -> Option<&Field> {
        let rows_after = |steps| (clock.time_after(steps) / self.recording().interval + 1e-6).floor();
        (rows_after(1.0) > rows_after(0.0)).then_some(&self.recording().source)
    }

    pub fn record(&mut self, encoder: &mut Encoder, source: &Bindings) {
        self.recorder.record(encoder, source);
        self.filled = self.recording().rows.min(self.filled + 1);
        self.analyser.iter_mut().for_each(|analyser| analyser.is_fresh = false);
    }

    pub fn diagram_buffers(&self) -> Bindings {
        self.recorder.buffers()
    }

    pub fn spectrum_buffers(&mut self, encoder: &mut Encoder) -> Result<Bindings> {
        let recording = &self.recorder.recording;
        let lattice = diagram(recording).lattice;
        let size = transform_size(&lattice);
        let analyser = match &mut self.analyser {
            Some(analyser) => analyser,
            empty => empty.insert(Analyser::new(encoder.gpu(), recording, size)?),
        };
        let [taper, find_highest, compare] = &analyser.kernels;
        let [waves, highest, decibels] = &analyser.buffers;
        let own = [("waves", waves), ("highest", highest), ("decibels", decibels)];
        if !std::mem::replace(&mut analyser.is_fresh, true) {
            let spectral = Spectral { lattice: lattice.for_gpu(), size, filled: self.filled, padding: 0 };
            let rows = self.recorder.buffers();
            let spectral = bytemuck::bytes_of(&spectral);
            let across = size.x.div_ceil(CELL_GROUP);
            encoder.dispatch_on(taper, spectral, &own, &rows, [across, size.y, 1]);
            // Opposite signs for x and t put a wave that travels toward +x at positive k.
            analyser.fft.encode(encoder, waves, 0, false)?;
            analyser.fft.encode(encoder, waves, 1, true)?;
            encoder.dispatch_on(find_highest, spectral, &own, &rows, [size.y / 2 / CELL_GROUP, 1, 1]);
            encoder.dispatch_on(compare, spectral, &own, &rows, [across, size.y / 2, 1]);
        }
        Ok(vec![("table", decibels.clone())])
    }

    /// The buffer to capture, and what adds its words to a snapshot's arrays.
    pub fn capture(&self) -> (Buffer, impl FnOnce(&[u32], &mut Arrays) + Send + use<>) {
        let (ring, in_order) = self.recorder.capture();
        let shape = self.recording().shape();
        let filled = self.filled;
        (ring, move |words: &[u32], arrays: &mut Arrays| {
            arrays.insert(SAVED_ROWS, &shape, in_order(words));
            arrays.insert(SAVED_COUNT, &[], vec![filled]);
        })
    }
}

impl Analyser {
    fn new(gpu: &Gpu, recording: &Recording, size: UVec2) -> Result<Self> {
        let points = u64::from(size.element_product());
        let kernel = |entry| gpu.kernel(LABEL, &spectrum_shader(recording), entry);
        Ok(Self {
            fft: Fft::new(gpu, LABEL, size.extend(1))?,
            buffers: [8 * points, 4, 2 * points].map(|bytes| gpu.zeroed("spectrum", bytes)),
            kernels: [kernel("taper")?, kernel("find_highest")?, kernel("compare")?],
            is_fresh: false,
        })
    }
}
