//! The fields on the GPU, and their step.

use bytemuck::Zeroable;
use glam::Vec4;

use super::scheme::{Scheme, field_buffers, stepping_buffers};
use super::shader::Stepping;
use super::tape::{Layout, Tape};
use crate::gpu::{self, Bindings, Buffer, Encoder, Gpu, bindings};
use crate::physics::maxwell::Model;

pub struct Stepper {
    pub scheme: Scheme,
    /// E's buffer and H's, and the pair that the next dispatch writes.
    pub fields: [Buffer; 2],
    pub(super) spare: [Buffer; 2],
    /// The state of the enclosures' lines, and where the next dispatch writes it.
    pub lines: [Buffer; 2],
    pub tape: Tape,
    /// The dispatches still to go through the fullest kernel. Only that one clears the currents of matter that has moved.
    thorough: u32,
}

impl Stepper {
    /// The fields start at zero, or go on from those of an `earlier` scheme on the same grid.
    pub fn new(encoder: &mut Encoder, model: &Model, scheme: Scheme, earlier: Option<&Self>) -> Self {
        let gpu = encoder.gpu().clone();
        let tape = earlier
            .map_or_else(|| Tape::new(&gpu, model, &scheme.storage, Layout::default()), |earlier| earlier.tape.clone());
        let has_currents = model.features.plasma || !model.oscillators.is_empty();
        let same = earlier.filter(|earlier| earlier.scheme.storage.floats(false) == scheme.storage.floats(false));
        let [fields, spare] = match same {
            Some(same) => [same.fields.clone(), same.spare.clone()],
            // Nothing steps a static scene.
            None if model.is_static => {
                [field_buffers(&gpu, &scheme.storage), [(); 2].map(|()| gpu.zeroed("fields", 0))]
            }
            None => [(); 2].map(|()| field_buffers(&gpu, &scheme.storage)),
        };
        let lines =
            [(); 2].map(|()| gpu.zeroed("incident waves", scheme.lines.as_ref().map_or(0, |lines| lines.bytes())));
        let thorough = if earlier.is_some() && has_currents { 2 } else { 0 };
        let stepper = Self { scheme, fields, spare, lines, tape, thorough };
        if let Some(earlier) = earlier {
            if same.is_none() {
                stepper.take_fields(encoder, earlier, model);
            }
            stepper.take_lines(encoder, earlier);
            stepper.settle(encoder);
            stepper.shift_magnets(encoder, &earlier.scheme, 1.0);
            stepper.shift_magnets(encoder, &stepper.scheme, -1.0);
        }
        stepper
    }

    /// A plasma or a pole has come or gone, and with it some of E's planes.
    fn take_fields(&self, encoder: &mut Encoder, earlier: &Self, model: &Model) {
        let [old, new] = [earlier, self].map(|own| &own.scheme.storage);
        let commands = encoder.commands();
        let bytes = |floats: usize| 4 * floats as u64;
        commands.copy_buffer_to_buffer(&earlier.fields[1], 0, &self.fields[1], 0, bytes(new.floats(true)));
        let shared = new.plane(old.pole_plane(0).min(new.pole_plane(0))).offset;
        commands.copy_buffer_to_buffer(&earlier.fields[0], 0, &self.fields[0], 0, bytes(shared));
        for (pole, oscillator) in model.oscillators.iter().enumerate() {
            let Some(before) = earlier.scheme.oscillators.iter().position(|own| own == oscillator) else { continue };
            let from = old.plane(old.pole_plane(before)).offset;
            let [to, end] = [pole, pole + 1].map(|pole| new.plane(new.pole_plane(pole)).offset);
            commands.copy_buffer_to_buffer(
                &earlier.fields[0],
                bytes(from),
                &self.fields[0],
                bytes(to),
                bytes(end - to),
            );
        }
    }

    fn take_lines(&self, encoder: &mut Encoder, earlier: &Self) {
        let [mut from, mut to] = [0, 0];
        for (&old, &new) in earlier.scheme.line_points().iter().zip(self.scheme.line_points()) {
            let [old, new] = [old, new].map(|points| u64::from(points) * size_of::<Vec4>() as u64);
            encoder.commands().copy_buffer_to_buffer(&earlier.lines[0], from, &self.lines[0], to, old.min(new));
            from += old;
            to += new;
        }
    }

    /// Polarises the matter that has just appeared in a field.
    pub(super) fn settle(&self, encoder: &mut Encoder) {
        let Some(kernel) = &self.scheme.settle else { return };
        let groups = gpu::spread((self.scheme.storage.plane(0).len() as u64).div_ceil(256));
        encoder.dispatch_on(kernel, &[0], &[("e", &self.fields[0])], &self.scheme.tables, groups);
        self.fill_margins(encoder);
    }

    fn shift_magnets(&self, encoder: &mut Encoder, scheme: &Scheme, factor: f32) {
        let Some(kernel) = &scheme.magnets else { return };
        let groups = gpu::spread((scheme.storage.plane(0).len() as u64).div_ceil(256));
        encoder.dispatch_on(kernel, bytemuck::bytes_of(&factor), &[("h", &self.fields[1])], &scheme.tables, groups);
        self.fill_margins(encoder);
    }

    pub fn lay_out_tape(&mut self, gpu: &Gpu, model: &Model, layout: Layout) {
        if layout != self.tape.layout {
            self.tape = Tape::new(gpu, model, &self.scheme.storage, layout);
        }
    }

    /// Leapfrogs H and then E through `steps` steps, with `signals` for each step and source.
    pub fn advance(&mut self, encoder: &mut Encoder, steps: u32, signals: &[Vec4], is_taping: bool) {
        let sources = signals.len() as u32 / steps;
        let mut stepping = Stepping { steps, sources, is_taping: is_taping.into(), ..Stepping::zeroed() };
        stepping.signals[..signals.len()].copy_from_slice(signals);
        if let Some(lines) = &self.scheme.lines {
            let tables = self.scheme.tables.iter().filter(|(name, _)| *name == "tables");
            tables.for_each(|(_, tables)| lines.advance(encoder, &stepping, &self.lines, tables));
            self.lines.swap(0, 1);
        }
        let buffers = stepping_buffers(&self.scheme.tables, &self.fields, &self.spare, &self.tape.buffer);
        self.scheme.passes.dispatch(encoder, &mut stepping, buffers, self.thorough > 0);
        self.thorough = self.thorough.saturating_sub(1);
        if let Some(constitutive) = &self.scheme.constitutive {
            constitutive.correct(encoder, &self.readable(), &self.spare[0]);
        }
        std::mem::swap(&mut self.fields, &mut self.spare);
        self.fill_margins(encoder);
    }

    pub fn fill_margins(&self, encoder: &mut Encoder) {
        self.scheme.fill_margins(encoder, &self.fields);
    }

    pub fn with_tables(&self, buffers: &[(&'static str, &Buffer)]) -> Bindings {
        [&self.scheme.tables[..], &bindings(buffers)].concat()
    }

    /// For `maxwell/tiled/read.wgsl`.
    pub fn readable(&self) -> Bindings {
        let own = [("stored_e", &self.fields[0]), ("stored_h", &self.fields[1]), ("tape", &self.tape.buffer)];
        let mut buffers = self.with_tables(&own);
        buffers.extend(self.scheme.constitutive.iter().map(|own| ("overdriven", own.overdriven.clone())));
        buffers
    }

    /// The fields as they stood before the last dispatch, and the H that it made.
    pub fn before_last_step(&self) -> Bindings {
        self.with_tables(&[("stored_e", &self.spare[0]), ("stored_h", &self.spare[1]), ("next_h", &self.fields[1])])
    }
}
