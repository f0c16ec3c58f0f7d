//! Any plot as a table: those of the probes, and the graphs in the picture.

use glam::{UVec3, Vec4};

use super::table::{Table, number, text};
use crate::error::Result;
use crate::figure::plots::{self, Plot};
use crate::files::plain_name;
use crate::gpu::Encoder;
use crate::ops::{FieldKind, Reader, Reading};
use crate::simulation::{Measurement, Simulation};
use crate::solvers::{Layer, Panel, Style};

/// A longer curve is sampled evenly. A spreadsheet would not take more rows.
const MOST_POINTS: u32 = 1 << 20;

pub enum Curves {
    Probes(Plot),
    Graph(Panel),
}

/// Waits for the GPU, on any thread.
type Pending = Box<dyn FnOnce() -> Result<Table> + Send>;

fn is_curve(layer: &&Layer) -> bool {
    matches!(layer.style, Style::Curve(_))
}

impl Curves {
    /// From the top of the window down.
    pub fn all(simulation: &Simulation, measurements: &[Measurement]) -> Vec<Self> {
        let graphs = simulation.view().panels.iter().filter(|panel| panel.layers.iter().any(|layer| is_curve(&layer)));
        let plots = plots::all(simulation, measurements).into_iter().map(Self::Probes);
        graphs.cloned().map(Self::Graph).chain(plots).collect()
    }

    pub fn title(&self) -> String {
        let (up, across) = match self {
            Self::Probes(plot) => (&plot.title, &plot.x_label),
            Self::Graph(panel) => (&panel.values.label, &panel.x.label),
        };
        format!("{up} against {across}")
    }

    /// For its file.
    pub fn name(&self) -> String {
        plain_name(match self {
            Self::Probes(plot) => &plot.name,
            Self::Graph(panel) => panel.layers.iter().find(is_curve).map_or("graph", |layer| &layer.field.label),
        })
    }

    /// The table has a row for each point: across, up, and the curve's name.
    pub fn request(self, simulation: &mut Simulation) -> Result<Pending> {
        let heading = |across: &str, up: &str| vec![text(across), text(up), "curve".to_owned()];
        let row = |[across, up]: [f64; 2], label: &str| vec![number(across), number(up), text(label)];
        let panel = match self {
            Self::Graph(panel) => panel,
            Self::Probes(plot) => {
                let rows =
                    plot.curves.iter().flat_map(|curve| curve.points.iter().map(|point| row(*point, &curve.label)));
                let table = Table([heading(&plot.x_label, &plot.title)].into_iter().chain(rows).collect());
                return Ok(Box::new(|| Ok(table)));
            }
        };
        let gpu = simulation.gpu().clone();
        let (mut encoder, mut reader, mut curves) = (Encoder::new(&gpu), Reader::new(&gpu, "Export")?, Vec::new());
        for Layer { field, .. } in panel.layers.iter().filter(is_curve) {
            let count = field.lattice.counts.x.min(MOST_POINTS);
            let (from, to) = (field.lattice.origin, field.lattice.position(field.lattice.counts - UVec3::ONE));
            let (buffers, bytes) = (simulation.field_buffers(&mut encoder, field)?, 16 * u64::from(count));
            let results = gpu.zeroed("curve", bytes);
            reader.encode(&mut encoder, (field, &buffers), &Reading::Line { from, to, count }, (&results, 0))?;
            let spacing = (to.x - from.x) / f64::from(count.max(2) - 1);
            curves.push((field.label.clone(), field.kind, [from.x, spacing], encoder.read(&results, bytes)));
        }
        encoder.submit();
        Ok(Box::new(move || {
            let mut rows = vec![heading(&panel.x.label, &panel.values.label)];
            for (label, kind, [first, spacing], readback) in curves {
                let height = |value: Vec4| match kind {
                    FieldKind::Complex => value.z,
                    FieldKind::Phase => value.y.atan2(value.x),
                    _ => value.x,
                };
                let point = |(node, value): (u32, Vec4)| [first + f64::from(node) * spacing, height(value).into()];
                rows.extend((0..).zip(readback.take(&gpu)?).map(|sample| row(point(sample), &label)));
            }
            Ok(Table(rows))
        }))
    }
}
