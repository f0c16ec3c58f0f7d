//! Moves the fields between the GPU's padded layout and a snapshot's plain arrays.

use glam::UVec3;

use super::light::Light;
use crate::error::Result;
use crate::formula::COORDINATES;
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::ops::Lattice;
use crate::physics::maxwell::tiled::{Slab, Stepper, Storage};
use crate::physics::maxwell::{Component, Model};
use crate::solvers::{Arrays, Capture, Contents, Mesh, Particles, VectorField, shed};

/// One array of the state.
struct Part {
    name: String,
    magnetic: bool,
    slab: Slab,
    lattice: Lattice,
    /// The nodes that it keeps on each axis.
    nodes: [Vec<u32>; 3],
}

impl Part {
    fn shape(&self) -> Vec<usize> {
        self.nodes[..self.lattice.axes].iter().rev().map(Vec::len).collect()
    }

    fn indices<'a>(&'a self, storage: &'a Storage) -> impl Iterator<Item = usize> + 'a {
        let [xs, ys, zs] = &self.nodes;
        let rows = zs.iter().flat_map(move |&z| ys.iter().map(move |&y| (y, z)));
        rows.flat_map(move |(y, z)| xs.iter().map(move |&x| storage.index(&self.slab, UVec3::new(x, y, z))))
    }
}

/// The arrays of the run itself have no `prefix`.
fn parts(model: &Model, storage: &Storage, prefix: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    for component in model.mode.components() {
        let name = component.name();
        let lattice = component.lattice(&model.grid);
        let all: [Vec<u32>; 3] = lattice.counts.to_array().map(|count| (0..count).collect());
        let mut add = |name: String, slab, nodes| {
            let name = if prefix.is_empty() { name } else { prefix.to_owned() + name.trim_start_matches("_state/") };
            parts.push(Part { name, magnetic: component.magnetic, slab, lattice: lattice.clone(), nodes })
        };
        add(name.to_owned(), storage.field(component), all.clone());
        if model.features.plasma && !component.magnetic {
            add(format!("_state/plasma_{name}"), storage.plasma_current(component), all.clone());
        }
        for pole in (0..model.oscillators.len()).filter(|_| !component.magnetic) {
            add(format!("_state/pole_{pole}_{name}"), storage.pole(pole, false, component), all.clone());
            add(format!("_state/pole_{pole}_speed_{name}"), storage.pole(pole, true, component), all.clone());
        }
        for axis in (0..3).filter(|&axis| axis != component.axis && model.layers[axis] != [0, 0]) {
            let [low, high] = model.layers[axis];
            let mut nodes = all.clone();
            nodes[axis].retain(|&node| node < low || (high > 0 && node >= model.grid.cells[axis] - high));
            add(format!("_state/layer_{name}_{}", COORDINATES[axis]), storage.psi_of(component, axis), nodes);
        }
    }
    parts
}

pub fn contents(Light { model, bunches, metres, .. }: &Light) -> Contents {
    let mesh = |component: Component| Mesh {
        name: component.name(),
        component: Some((if component.magnetic { VectorField::H } else { VectorField::E }, component.axis)),
        lattice: component.lattice(&model.grid),
        lag: if component.magnetic && !model.is_static { 0.5 } else { 0.0 },
    };
    let nodes = Lattice::on(&model.grid, [false; 3]);
    let potential = model.is_static.then_some(Mesh { name: "potential", component: None, lattice: nodes, lag: 0.0 });
    let electrons = bunches.iter().map(|bunch| Particles {
        name: bunch.name.clone(),
        charge: -1.0,
        mass: 1.0,
        weight: None,
        starts_staggered: false,
    });
    Contents {
        metres: Some(metres.unwrap_or(1.0)),
        matter_waves: None,
        meshes: model.mode.components().map(mesh).chain(potential).collect(),
        particles: electrons.collect(),
    }
}

type Decoder = Box<dyn FnOnce(&mut [Vec<u32>], &mut Arrays) + Send>;

/// Gathers the buffers of a snapshot, each with what turns it into arrays.
#[derive(Default)]
pub struct Saving {
    /// Those that are on the CPU already.
    pub arrays: Arrays,
    buffers: Vec<Buffer>,
    /// Each with the number of buffers that it takes.
    decoders: Vec<(usize, Decoder)>,
}

impl Saving {
    pub fn add(&mut self, buffers: &[&Buffer], decode: impl FnOnce(&mut [Vec<u32>], &mut Arrays) + Send + 'static) {
        self.buffers.extend(buffers.iter().copied().cloned());
        self.decoders.push((buffers.len(), Box::new(decode)));
    }

    /// A buffer that is an array as it stands. [`restored`] undoes this.
    pub fn floats(&mut self, name: &str, buffer: &Buffer, shape: Vec<usize>) {
        let name = name.to_owned();
        self.add(&[buffer], move |words, arrays| {
            words[0].truncate(shape.iter().product());
            arrays.insert::<f32>(name, &shape, bytemuck::cast_vec(std::mem::take(&mut words[0])));
        });
    }

    /// E and H alone.
    pub fn components(&mut self, model: &Model, stepper: &Stepper) {
        let storage = stepper.scheme.storage.clone();
        let mut parts = parts(model, &storage, "");
        parts.retain(|part| !part.name.starts_with("_state/"));
        self.add(&stepper.fields.each_ref(), move |words, arrays| save(parts, &storage, words, arrays));
    }

    pub fn fields(&mut self, model: &Model, stepper: &Stepper, prefix: &str) {
        let storage = stepper.scheme.storage.clone();
        let parts = parts(model, &storage, prefix);
        self.add(&stepper.fields.each_ref(), move |words, arrays| save(parts, &storage, words, arrays));
        if !model.enclosures.is_empty() {
            let (name, shape) = saved_lines(stepper, prefix);
            self.floats(&name, &stepper.lines[0], shape);
        }
    }

    pub fn finish(self) -> Capture {
        let Self { mut arrays, buffers, decoders } = self;
        let decode = move |mut words: Vec<Vec<u32>>| {
            let mut rest = &mut words[..];
            for (count, decode) in decoders {
                decode(rest.split_off_mut(..count).unwrap_or_default(), &mut arrays);
            }
            Ok(arrays)
        };
        Capture { buffers, decode: Box::new(decode) }
    }
}

/// A buffer of floats, from a snapshot's array or else of zeros.
pub fn restored(gpu: &Gpu, name: &str, shape: &[usize], saved: Option<&Arrays>) -> Result<Buffer> {
    let label = name.trim_start_matches("_state/");
    Ok(match saved {
        Some(arrays) => gpu.upload(label, arrays.get::<f32>(name, shape)?),
        None => gpu.zeroed(label, 4 * shape.iter().product::<usize>() as u64),
    })
}

fn saved_lines(stepper: &Stepper, prefix: &str) -> (String, Vec<usize>) {
    let points = stepper.scheme.line_points().iter().sum::<u32>() as usize;
    (format!("{}incident", if prefix.is_empty() { "_state/" } else { prefix }), vec![points, 4])
}

/// `buffers` holds the words of E's buffer and of H's. They are used up from the end, to make room for the arrays.
fn save(mut parts: Vec<Part>, storage: &Storage, buffers: &mut [Vec<u32>], arrays: &mut Arrays) {
    parts.sort_by_key(|part| part.slab.offset);
    for part in parts.iter().rev() {
        let words = &mut buffers[usize::from(part.magnetic)];
        let [xs, ys, zs] = &part.nodes;
        let mut values = vec![0.0; xs.len() * ys.len() * zs.len()];
        for (number, row) in values.chunks_mut(xs.len().max(1)).enumerate().rev() {
            let index = |x| storage.index(&part.slab, UVec3::new(x, ys[number % ys.len()], zs[number / ys.len()]));
            row.iter_mut().zip(xs).for_each(|(value, &x)| *value = f32::from_bits(words[index(x)]));
            shed(words, index(xs[0]));
        }
        match part.name.starts_with("_state/") {
            true => arrays.insert(&part.name, &part.shape(), values),
            false => arrays.insert_field(&part.name, &part.lattice, values),
        }
    }
}

pub fn load(encoder: &mut Encoder, model: &Model, stepper: &Stepper, arrays: &Arrays, prefix: &str) -> Result<()> {
    // Without its line, as in format 1's first snapshots, an enclosed wave sets out again behind what is in the box.
    let (name, shape) = saved_lines(stepper, prefix);
    if arrays.0.contains_key(&name) {
        encoder.gpu().write(&stepper.lines[0], 0, arrays.get::<f32>(&name, &shape)?);
    }
    let parts = parts(model, &stepper.scheme.storage, prefix);
    for parts in parts.chunk_by(|a, b| a.magnetic == b.magnetic) {
        let mut floats = vec![0.0; stepper.scheme.storage.floats(parts[0].magnetic)];
        for part in parts {
            let values = arrays.get::<f32>(&part.name, &part.shape())?;
            part.indices(&stepper.scheme.storage).zip(values).for_each(|(index, value)| floats[index] = *value);
        }
        encoder.gpu().write(&stepper.fields[usize::from(parts[0].magnetic)], 0, &floats);
    }
    stepper.fill_margins(encoder);
    Ok(())
}
