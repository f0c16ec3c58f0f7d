//! Any plot as a table: those of the probes, and the graphs in the picture.

use std::path::Path;

use glam::{UVec3, Vec4};

use super::table::{self, number, text};
use crate::error::{Error, Result};
use crate::figure::plots::{self, Plot};
use crate::files::plain_name;
use crate::gpu::Encoder;
use crate::ops::{FieldKind, Reader, Reading};
use crate::simulation::{Measurement, Simulation};
use crate::solvers::{Layer, Panel, Style};
use crate::text::plain;

/// A graph is read in pieces of this many nodes, so that none outgrows a buffer.
const PIECE: u32 = 1 << 20;

pub enum Curves {
    /// As on screen, with its number among the probes' plots.
    Probes(Plot, usize),
    Graph(Box<Panel>),
}

/// Waits for the GPU, on any thread, and writes the table.
type Pending = Box<dyn FnOnce(&Path) -> Result<()> + Send>;

fn is_curve(layer: &&Layer) -> bool {
    matches!(layer.style, Style::Curve(_))
}

impl Curves {
    /// From the top of the window down.
    pub fn all(simulation: &Simulation, measurements: &[Measurement]) -> Vec<Self> {
        let graphs = simulation.view().panels.iter().filter(|panel| panel.layers.iter().any(|layer| is_curve(&layer)));
        let plots =
            plots::all(simulation, measurements).into_iter().enumerate().map(|(index, plot)| Self::Probes(plot, index));
        graphs.map(|panel| Self::Graph(Box::new(panel.clone()))).chain(plots).collect()
    }

    pub fn title(&self) -> String {
        let (up, across) = match self {
            Self::Probes(plot, _) => (&plot.title, &plot.x_label),
            Self::Graph(panel) => (&panel.values.label, &panel.x.label),
        };
        plain(&format!("{up} against {across}"))
    }

    /// For its file.
    pub fn name(&self) -> String {
        plain_name(&plain(match self {
            Self::Probes(plot, _) => &plot.name,
            Self::Graph(panel) => panel.layers.iter().find(is_curve).map_or("graph", |layer| &layer.field.label),
        }))
    }

    /// The table has a row for each point: across, up, and the curve's name.
    pub fn request(self, simulation: &mut Simulation) -> Result<Pending> {
        match self {
            Self::Probes(_, index) => of_plot(simulation, index),
            Self::Graph(panel) => of_graph(simulation, *panel),
        }
    }
}

fn heading(across: &str, up: &str) -> Vec<String> {
    vec![text(&plain(across)), text(&plain(up)), "curve".to_owned()]
}

fn row([across, up]: [f64; 2], label: &str) -> Vec<String> {
    vec![number(across), number(up), text(&plain(label))]
}

fn of_plot(simulation: &mut Simulation, index: usize) -> Result<Pending> {
    let measurements = simulation.measurements();
    let plot = plots::whole(simulation, &measurements, index).ok_or_else(|| Error::failure("there is no such plot"))?;
    if !plot.is_whole {
        simulation.history().require_whole()?;
    }
    Ok(Box::new(move |path| {
        let rows = plot.curves.iter().flat_map(|curve| curve.points.iter().map(|point| row(*point, &curve.label)));
        table::save(path, [heading(&plot.x_label, &plot.title)].into_iter().chain(rows))
    }))
}

fn of_graph(simulation: &mut Simulation, panel: Panel) -> Result<Pending> {
    let gpu = simulation.gpu().clone();
    let mut encoder = Encoder::new(&gpu);
    let mut reader = Reader::new(&gpu, "Export")?;
    let mut pieces = Vec::new();
    for Layer { field, .. } in panel.layers.iter().filter(is_curve) {
        let buffers = simulation.field_buffers(&mut encoder, field)?;
        for first in (0..field.lattice.counts.x).step_by(PIECE as usize) {
            let count = PIECE.min(field.lattice.counts.x - first);
            let [from, to] = [first, first + count - 1].map(|node| field.lattice.position(UVec3::X * node));
            let results = gpu.zeroed("curve", 16 * u64::from(count));
            reader.encode(&mut encoder, (field, &buffers), &Reading::Line { from, to, count }, (&results).into())?;
            pieces.push((field.clone(), first, encoder.read(&results, 16 * u64::from(count))));
        }
    }
    encoder.submit();
    Ok(Box::new(move |path| {
        let values = pieces.iter().map(|(.., readback)| readback.take::<Vec4>(&gpu)).collect::<Result<Vec<_>>>()?;
        let rows = pieces.iter().zip(values).flat_map(|((field, first, _), values)| {
            (*first..).zip(values).map(|(node, value)| {
                let height = match field.kind {
                    FieldKind::Complex => value.z,
                    FieldKind::Phase => value.y.atan2(value.x),
                    _ => value.x,
                };
                row([field.lattice.position(UVec3::X * node).x, height.into()], &field.label)
            })
        });
        table::save(path, [heading(&panel.x.label, &panel.values.label)].into_iter().chain(rows))
    }))
}
