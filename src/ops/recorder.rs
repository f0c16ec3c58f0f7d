//! A space-time diagram: a 1D field, recorded at fixed steps into a ring of rows that is itself a 2D field.

use glam::{DVec3, UVec3};

use super::{Field, FieldKind, Lattice};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Binding, Bindings, Buffer, Encoder, Gpu, Kernel, Shader};

/// A longer field is averaged down to fit.
const MOST_COLUMNS: u32 = 2048;

gpu_struct! {
    struct Entry {
        // Where the newest row is.
        row: u32,
        rows: u32,
        columns: u32,
        // The numbers kept of each value.
        parts: u32,
        nodes: u32,
        nodes_each: u32,
    }
}

/// What to record. It is known when a run is planned.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    pub source: Field,
    pub rows: u32,
    /// A row is due at each multiple of this many steps.
    pub every: u64,
    /// The time between rows.
    pub interval: f64,
}

impl Recording {
    /// `rows` rows that cover at least `duration`, a whole number of steps apart.
    pub fn new(source: Field, rows: u32, duration: f64, time_step: f64) -> Self {
        let every = (duration / (f64::from(rows) * time_step) - 1e-9).ceil().clamp(1.0, 1e12);
        Self { source, rows, every: every as u64, interval: every * time_step }
    }

    /// The diagram. Its y is the time from now: 0 in the last row, and negative below. Rows not yet taken are zero.
    pub fn field(&self, name: &str) -> Field {
        let entry = self.entry();
        let source = &self.source.lattice;
        let spacing = source.spacing.x * f64::from(entry.nodes_each);
        let lattice = Lattice {
            axes: 2,
            counts: UVec3::new(entry.columns, self.rows, 1),
            origin: DVec3::new(source.origin.x + 0.5 * (spacing - source.spacing.x), self.times()[0], 0.0),
            spacing: DVec3::new(spacing, self.interval, 1.0),
            periodic: [source.periodic[0], false, false],
        };
        let shader = Shader::new("ops/recorded").structure::<Entry>();
        Field { name: name.to_owned(), lattice, shader, ..self.source.clone() }
    }

    /// The range of the diagram's y.
    pub fn times(&self) -> [f64; 2] {
        [-f64::from(self.rows - 1) * self.interval, 0.0]
    }

    pub fn shader(&self) -> Shader {
        self.source.read_by(Shader::new("ops/record").structure::<Entry>())
    }

    /// For a shader that reads the ring by itself.
    pub fn declared_in(&self, shader: Shader) -> Shader {
        shader.structure::<Entry>()
    }

    /// The shape of the saved rows: rows, columns, and the numbers kept of each value.
    pub fn shape(&self) -> [usize; 3] {
        let entry = self.entry();
        [entry.rows, entry.columns, entry.parts].map(|count| count as usize)
    }

    /// That of a ring whose rows are in order.
    fn entry(&self) -> Entry {
        let nodes = self.source.lattice.counts.x;
        let nodes_each = nodes.div_ceil(MOST_COLUMNS);
        let parts = if matches!(self.source.kind, FieldKind::Signed | FieldKind::Magnitude) { 1 } else { 3 };
        Entry { row: self.rows - 1, rows: self.rows, columns: nodes.div_ceil(nodes_each), parts, nodes, nodes_each }
    }
}

pub struct Recorder {
    pub recording: Recording,
    entry: Entry,
    ring: Buffer,
    latest: Buffer,
    kernel: Kernel,
}

impl Recorder {
    /// An empty ring, or one of the `saved` rows, which have the shape of [`Recording::shape`].
    pub fn new(gpu: &Gpu, recording: Recording, saved: Option<&[f32]>) -> Result<Self> {
        let entry = recording.entry();
        let ring = gpu.zeroed("space-time rows", 4 * recording.shape().iter().product::<usize>() as u64);
        saved.into_iter().for_each(|rows| gpu.write(&ring, 0, rows));
        let kernel = gpu.kernel("Space-time diagram", &recording.shader(), "record")?;
        Ok(Self { recording, entry, ring, latest: gpu.upload("newest row", &[entry]), kernel })
    }

    /// Adds a row, from the source field's buffers.
    pub fn record(&mut self, encoder: &mut Encoder, source: &[impl Binding]) {
        self.entry.row = (self.entry.row + 1) % self.entry.rows;
        let groups = [self.entry.columns.div_ceil(64), 1, 1];
        encoder.dispatch_on(&self.kernel, bytemuck::bytes_of(&self.entry), &self.buffers(), source, groups);
    }

    /// The buffers of [`Recording::field`].
    pub fn buffers(&self) -> Bindings {
        vec![("ring", self.ring.clone()), ("latest", self.latest.clone())]
    }

    /// The buffer to capture, and what turns its words into the rows to save, oldest first.
    pub fn capture(&self) -> (Buffer, impl FnOnce(&[u32]) -> Vec<f32> + Send + use<>) {
        let [rows, columns, parts] = self.recording.shape();
        let oldest = self.entry.row as usize + 1;
        let in_order = move |words: &[u32]| {
            let mut values: Vec<f32> = bytemuck::pod_collect_to_vec(&words[..rows * columns * parts]);
            values.rotate_left(oldest * columns * parts);
            values
        };
        (self.ring.clone(), in_order)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec4;

    use super::*;
    use crate::ops::{Reader, Reading};
    use crate::testing::gpu;

    #[test]
    fn the_newest_rows_are_kept_in_order_across_a_save() {
        let shader = Shader::new("common/math").code(
            "@group(2) @binding(0) var<storage, read> now: f32;
            fn field_value(node: vec3i) -> vec4f { return vec4f(f32(node.x) + 1000.0 * now); }",
        );
        let gpu = gpu();
        for (nodes, kind) in [(37, FieldKind::Signed), (5000, FieldKind::Complex)] {
            let lattice = Lattice::list(nodes);
            let source = Field::new("f", "f", kind, lattice, shader.clone());
            let recording = Recording::new(source, 5, 4.6, 0.5);
            assert_eq!((recording.every, recording.times()), (2, [-4.0, 0.0]));
            let run = |saved: Option<&[f32]>, times: std::ops::Range<u8>| {
                let mut recorder = Recorder::new(&gpu, recording.clone(), saved).unwrap();
                let mut encoder = Encoder::new(&gpu);
                let results = gpu.zeroed("results", 80);
                times.for_each(|now| recorder.record(&mut encoder, &[("now", gpu.upload("now", &[f32::from(now)]))]));
                let line = Reading::Line { from: DVec3::new(20.0, -4.0, 0.0), to: DVec3::X * 20.0, count: 5 };
                let mut reader = Reader::new(&gpu, "Probes").unwrap();
                let field = recording.field("diagram");
                reader.encode(&mut encoder, (&field, &recorder.buffers()), &line, (&results).into()).unwrap();
                let (ring, in_order) = recorder.capture();
                let column = encoder.read(&results, 80);
                let words = encoder.read(&ring, ring.size());
                encoder.submit();
                let column = column.take::<Vec4>(&gpu).unwrap().iter().map(|value| value.x.round()).collect::<Vec<_>>();
                (column, in_order(&words.take(&gpu).unwrap()))
            };
            let (column, saved) = run(None, 0..3);
            assert_eq!(column, [0.0, 0.0, 20.0, 1020.0, 2020.0]);
            let resumed = run(Some(&saved), 3..7);
            assert_eq!(resumed.0, [2020.0, 3020.0, 4020.0, 5020.0, 6020.0]);
            assert!(resumed == run(None, 0..7));
        }
    }
}
