//! One iteration of an openPMD 1.1 series, in HDF5. The numbers are the solver's own; attributes turn them into SI.

use std::io::{self, Write};

use bytemuck::Pod;
use hdf5_pure::{AttrValue, DatasetBuilder, Datatype, FileBuilder, GroupBuilder};

use crate::formula::COORDINATES;
use crate::snapshot::Snapshot;
use crate::solvers::{Array, Arrays, Clock, Contents, Data, Mesh, Particles, VectorField, shed};
use crate::units::Dimension;
use crate::units::constants::{ELECTRON_MASS, ELEMENTARY_CHARGE, LIGHT_SPEED, VACUUM_PERMITTIVITY};

type Attributes = Vec<(&'static str, AttrValue)>;

/// The size of a unit in SI, and its powers of length, mass, time and current.
#[derive(Clone, Copy)]
struct Si(f64, [f64; 4]);

impl Si {
    const NONE: Self = Self(1.0, [0.0; 4]);

    fn new(size: f64, dimension: Dimension) -> Self {
        Self(size, dimension.0.map(f64::from))
    }

    /// |ψ|² is a density in as many dimensions as the grid has.
    fn wave_function(metres: f64, axes: usize) -> Self {
        let power = -0.5 * axes as f64;
        Self(metres.powf(power), [power, 0.0, 0.0, 0.0])
    }

    fn field(field: VectorField, metres: f64) -> Self {
        let electric = ELECTRON_MASS * LIGHT_SPEED * LIGHT_SPEED / (ELEMENTARY_CHARGE * metres);
        match field {
            VectorField::E => Self::new(electric, Dimension::ELECTRIC_FIELD),
            VectorField::B => Self::new(electric / LIGHT_SPEED, Dimension::MAGNETIC_FIELD),
            VectorField::H => Self::new(electric * VACUUM_PERMITTIVITY * LIGHT_SPEED, Dimension::FIELD_STRENGTH),
            VectorField::J => {
                Self::new(electric * VACUUM_PERMITTIVITY * LIGHT_SPEED / metres, Dimension::CURRENT_DENSITY)
            }
        }
    }

    /// What every record states. `offset` is its time less the iteration's.
    fn record(self, offset: f64) -> Attributes {
        let powers = self.1.into_iter().chain([0.0; 3]).collect();
        vec![("unitDimension", AttrValue::F64Array(powers)), ("timeOffset", AttrValue::F64(offset))]
    }

    fn component(self) -> Attributes {
        vec![("unitSI", AttrValue::F64(self.0))]
    }
}

/// Uses the snapshot up, since the HDF5 builder wants its own copy of every array. `pattern` names the series' files.
pub fn write(file: impl Write, snapshot: Snapshot, contents: &Contents, pattern: &str) -> io::Result<()> {
    let Snapshot { mut arrays, clock, .. } = snapshot;
    let mut root = FileBuilder::new();
    let mut texts = vec![
        ("openPMD", "1.1.0"),
        ("basePath", "/data/%T/"),
        ("meshesPath", "meshes/"),
        ("iterationEncoding", "fileBased"),
        ("iterationFormat", pattern),
        ("software", "Fieldscope"),
        ("softwareVersion", env!("CARGO_PKG_VERSION")),
    ];
    texts.extend((!contents.particles.is_empty()).then_some(("particlesPath", "particles/")));
    texts.into_iter().for_each(|(name, value)| root.set_attr(name, text(value)));
    root.set_attr("openPMDextension", AttrValue::U32(0));

    let mut data = root.create_group("data");
    let seconds = contents.matter_waves.and_then(|units| units.size_of(Dimension::TIME));
    let seconds = seconds.or(contents.metres.map(|metres| metres / LIGHT_SPEED)).unwrap_or(1.0);
    let times = [("time", clock.time()), ("dt", clock.time_step), ("timeUnitSI", seconds)];
    let times = times.map(|(name, value)| (name, AttrValue::F64(value))).into();
    group(&mut data, &clock.step.to_string(), times, |iteration| {
        group(iteration, "meshes", Vec::new(), |meshes| write_meshes(meshes, &mut arrays, contents, clock))?;
        if contents.particles.is_empty() {
            return Ok(());
        }
        group(iteration, "particles", Vec::new(), |all| {
            contents.particles.iter().try_for_each(|particles| {
                group(all, &particles.name, Vec::new(), |species| {
                    write_species(species, &mut arrays, particles, contents.metres.unwrap_or(1.0), clock)
                })
            })
        })
    })?;
    root.add_group(data.finish());
    root.finish_to(file).map_err(|error| match error {
        hdf5_pure::Error::Io(error) => error,
        other => io::Error::other(other),
    })
}

fn write_meshes(parent: &mut GroupBuilder, arrays: &mut Arrays, contents: &Contents, clock: Clock) -> io::Result<()> {
    let vector = |mesh: &Mesh| mesh.component.map(|(field, _)| field);
    // The components of a vector share a corner, from which each is staggered by its `position`.
    let corner = contents.meshes.iter().fold(glam::DVec3::INFINITY, |corner, mesh| corner.min(mesh.lattice.origin));
    for meshes in contents.meshes.chunk_by(|a, b| vector(a).is_some() && vector(a) == vector(b)) {
        let first = &meshes[0];
        let axes = first.lattice.axes;
        let slowest_first = |values: glam::DVec3| AttrValue::F64Array((0..axes).rev().map(|n| values[n]).collect());
        let wave_metres = contents.matter_waves.and_then(|units| units.size_of(Dimension::LENGTH));
        let unit = match (vector(first).zip(contents.metres), wave_metres) {
            (Some((field, metres)), _) => Si::field(field, metres),
            (_, Some(metres)) => Si::wave_function(metres, axes),
            _ if first.name == "potential" => {
                Si::new(ELECTRON_MASS * LIGHT_SPEED * LIGHT_SPEED / ELEMENTARY_CHARGE, Dimension::VOLTAGE)
            }
            _ => Si::NONE,
        };
        let mut record = unit.record(-first.lag * clock.time_step);
        record.extend([
            ("geometry", text("cartesian")),
            ("dataOrder", text("C")),
            ("axisLabels", AttrValue::AsciiStringArray((0..axes).rev().map(|n| COORDINATES[n].to_owned()).collect())),
            ("gridSpacing", slowest_first(first.lattice.spacing)),
            ("gridGlobalOffset", slowest_first(corner)),
            ("gridUnitSI", AttrValue::F64(contents.metres.or(wave_metres).unwrap_or(1.0))),
        ]);
        let component = |mesh: &Mesh| {
            let staggering = (2.0 * (mesh.lattice.origin - corner) / mesh.lattice.spacing).round() / 2.0;
            [unit.component(), vec![("position", slowest_first(staggering))]].concat()
        };
        let Some(field) = vector(first) else {
            let parts = columns(take(arrays, first.name)?, false);
            let suffixes: &[&str] = if parts.len() == 2 { &["_real", "_imag"] } else { &[""] };
            for (suffix, part) in suffixes.iter().zip(parts) {
                let attributes = [record.clone(), component(first)].concat();
                part.store(parent.create_dataset(&format!("{}{suffix}", first.name)), attributes);
            }
            continue;
        };
        group(parent, &format!("{field:?}"), record, |components| {
            for mesh in meshes {
                let name = COORDINATES[mesh.component.map_or(0, |(_, axis)| axis)];
                let parts = columns(take(arrays, mesh.name)?, false);
                parts.into_iter().for_each(|part| part.store(components.create_dataset(name), component(mesh)));
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn write_species(
    species: &mut GroupBuilder,
    arrays: &mut Arrays,
    particles: &Particles,
    metres: f64,
    clock: Clock,
) -> io::Result<()> {
    // A resumed run keeps the weight that it began with.
    let saved_weight = arrays.get::<f64>(&format!("_state/{}_weight", particles.name), &[2]).ok().map(|pair| pair[1]);
    let mut array = |part: &str| take(arrays, &format!("{}_{part}", particles.name));
    let (positions, momenta, mut ids) = (array("position")?, array("momentum")?, array("id")?);
    let (count, axes) = (positions.shape[0] as u64, positions.shape[1]);
    let length = Si::new(metres, Dimension::LENGTH);
    // Quantities are those of one real particle, which the weighting multiplies if they add up.
    let record = |unit: Si, offset: f64, adds_up: bool| {
        let power = ("weightingPower", AttrValue::F64(f64::from(u8::from(adds_up))));
        [unit.record(offset), vec![("macroWeighted", AttrValue::U32(0)), power]].concat()
    };
    let constant = |unit: Si, value: f64| {
        let own = vec![("value", AttrValue::F64(value)), ("shape", AttrValue::U64Array(vec![count]))];
        [unit.component(), own].concat()
    };

    let lag = if clock.step > 0 || particles.starts_staggered { 0.5 * clock.time_step } else { 0.0 };
    let momentum = Si::new(particles.mass * ELECTRON_MASS * LIGHT_SPEED, Dimension::MOMENTUM);
    for (name, array, unit, attributes) in [
        ("position", positions, length, record(length, 0.0, false)),
        ("momentum", momenta, momentum, record(momentum, -lag, true)),
    ] {
        group(species, name, attributes, |components| {
            let parts = COORDINATES.iter().zip(columns(array, true));
            parts.for_each(|(axis, part)| part.store(components.create_dataset(axis), unit.component()));
            Ok(())
        })?;
    }
    group(species, "positionOffset", record(length, 0.0, false), |components| {
        COORDINATES[..axes].iter().try_for_each(|axis| group(components, axis, constant(length, 0.0), |_| Ok(())))
    })?;
    if let Data::U32(narrow) = &ids.data {
        // The standard asks for 64 bits; the top one stays clear, so signed and unsigned read alike.
        ids.data = Data::I64(narrow.iter().map(|&id| id.into()).collect());
    }
    for mut part in columns(ids, false) {
        part.datatype = hdf5_pure::make_u64_type();
        part.store(species.create_dataset("id"), [record(Si::NONE, 0.0, false), Si::NONE.component()].concat());
    }

    // Electrons in a unit volume, at the density whose plasma frequency is c over the unit of length.
    let electrons = VACUUM_PERMITTIVITY * ELECTRON_MASS * (LIGHT_SPEED / ELEMENTARY_CHARGE).powi(2) * metres;
    let mut weighting = Si::NONE.record(0.0);
    weighting.extend([("macroWeighted", AttrValue::U32(1)), ("weightingPower", AttrValue::F64(1.0))]);
    let (charge, mass) = (Si::new(ELEMENTARY_CHARGE, Dimension::CHARGE), Si::new(ELECTRON_MASS, Dimension::MASS));
    for (name, attributes, unit, value) in [
        ("charge", record(charge, 0.0, true), charge, particles.charge),
        ("mass", record(mass, 0.0, true), mass, particles.mass),
        ("weighting", weighting, Si::NONE, saved_weight.or(particles.weight).map_or(1.0, |weight| weight * electrons)),
    ] {
        group(species, name, [attributes, constant(unit, value)].concat(), |_| Ok(()))?;
    }
    Ok(())
}

fn text(value: &str) -> AttrValue {
    AttrValue::AsciiString(value.to_owned())
}

fn group(
    parent: &mut GroupBuilder,
    name: &str,
    attributes: Attributes,
    fill: impl FnOnce(&mut GroupBuilder) -> io::Result<()>,
) -> io::Result<()> {
    let mut child = parent.create_group(name);
    attributes.into_iter().for_each(|(name, value)| child.set_attr(name, value));
    fill(&mut child).map(|()| parent.add_group(child.finish()))
}

fn take(arrays: &mut Arrays, name: &str) -> io::Result<Array> {
    arrays.0.remove(name).ok_or_else(|| io::Error::other(format!("the state has no array \"{name}\"")))
}

/// The values of one dataset.
struct Column {
    datatype: Datatype,
    shape: Vec<u64>,
    bytes: Vec<u8>,
}

impl Column {
    fn store(self, dataset: &mut DatasetBuilder, attributes: Attributes) {
        dataset.with_raw_data(self.datatype, self.bytes, self.shape.iter().product()).with_shape(&self.shape);
        attributes.into_iter().for_each(|(name, value)| _ = dataset.set_attr(name, value));
    }
}

/// An array as it is, or its real and imaginary parts, or with `by_last_index` one column for each value of that.
fn columns(Array { mut shape, data }: Array, by_last_index: bool) -> Vec<Column> {
    let count = if by_last_index { shape.pop().unwrap_or(1) } else { 1 };
    let (datatype, parts) = match data {
        Data::F32(values) => (hdf5_pure::make_f32_type(), deinterleave(values, count)),
        Data::F64(values) => (hdf5_pure::make_f64_type(), deinterleave(values, count)),
        Data::C32(values) => (hdf5_pure::make_f32_type(), deinterleave::<f32>(bytemuck::cast_vec(values), 2)),
        Data::I32(values) => (hdf5_pure::make_i32_type(), deinterleave(values, count)),
        Data::I64(values) => (hdf5_pure::make_i64_type(), deinterleave(values, count)),
        Data::U32(values) => (hdf5_pure::make_u32_type(), deinterleave(values, count)),
    };
    let shape: Vec<u64> = shape.into_iter().map(|length| length as u64).collect();
    parts.into_iter().map(|bytes| Column { datatype: datatype.clone(), shape: shape.clone(), bytes }).collect()
}

/// Splits interleaved values into `count` lists of bytes. It works from the end, freeing as it goes, so nothing is held twice.
fn deinterleave<T: Pod>(mut values: Vec<T>, count: usize) -> Vec<Vec<u8>> {
    const ROWS_AT_ONCE: usize = 1 << 16;
    let rows = values.len() / count;
    let size = size_of::<T>();
    let mut lists: Vec<Vec<u8>> = (0..count).map(|_| vec![0; rows * size]).collect();
    for first in (0..rows).step_by(ROWS_AT_ONCE).rev() {
        for (index, list) in lists.iter_mut().enumerate() {
            for (place, row) in list[first * size..].chunks_mut(size).zip(values[first * count..].chunks(count)) {
                place.copy_from_slice(bytemuck::bytes_of(&row[index]));
            }
        }
        shed(&mut values, first * count);
    }
    lists
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_arrays_are_split_in_order() {
        let lists = super::deinterleave((0..450_000).collect::<Vec<u32>>(), 3);
        for (index, list) in (0..).zip(lists) {
            assert!(bytemuck::pod_collect_to_vec::<u8, u32>(&list).into_iter().eq((index..450_000).step_by(3)));
        }
    }
}
