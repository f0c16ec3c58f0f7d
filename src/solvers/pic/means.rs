//! Each species' density, flow and temperature on the nodes, and the potential, smoothed so that noise does not hide them.

use glam::{DVec4, IVec4, UVec3, Vec4};

use super::outputs::{Moment, Source};
use super::schema::pic;
use crate::error::Result;
use crate::formula::COORDINATES;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Limits, Shader, bindings};
use crate::ops::{Field, FieldKind, Lattice, Reader, Reading, Weight};
use crate::physics::maxwell::nodal::{Convolution, Stepper};
use crate::physics::maxwell::{Geometry, Model};
use crate::physics::particles::{Cells, Ensemble, Plasma, Species};
use crate::physics::poisson::ConjugateGradient;
use crate::scene::Settings;
use crate::solvers::{Arrays, Clock, Units};
use crate::units::{Dimension, UnitSystem};

type Words = Vec<u32>;

const LABEL: &str = "Moments";
/// Within the averaging time.
const SAMPLES: f64 = 16.0;
/// By default the blur takes in about this many particles, in at most so many passes.
const ENOUGH_PARTICLES: f64 = 400.0;
const MOST_PASSES: f64 = 4.0;
/// Enough for six digits on any grid. It idles once it has those.
const ITERATIONS: u32 = 20;
const SAVED_SAMPLES: &str = "_state/mean_samples";

gpu_struct! {
    struct Summing {
        cells: IVec4,
        /// Of the faces across each axis.
        areas: Vec4,
        groups: u32,
        weight: f32,
        /// That of this sample in the running mean.
        share: f32,
        padding: u32,
    }
}

/// How they are smoothed.
#[derive(Clone, Copy, PartialEq)]
pub struct Smoothing {
    passes: Option<usize>,
    time: Option<f64>,
}

impl Smoothing {
    pub fn read(settings: &Settings) -> Self {
        let table = settings.table(&pic::SECTION);
        Self {
            passes: table.number(&pic::BLUR).ok().map(|passes| passes as usize),
            time: table.number(&pic::AVERAGE).ok(),
        }
    }

    /// n passes take in √(2πn) cells along each axis.
    fn passes(self, plasma: &Plasma, species: &Species) -> usize {
        let each = f64::from(species.per_cell) * self.time.map_or(1.0, |_| SAMPLES / 2.0);
        let cells = (ENOUGH_PARTICLES / each).powf(1.0 / plasma.grid().axes as f64);
        self.passes.unwrap_or((cells * cells / std::f64::consts::TAU).round().min(MOST_PASSES) as usize)
    }
}

fn reading(plasma: &Plasma, name: &str, label: &str, kind: FieldKind, source: Source, value: &str) -> Field {
    let shader =
        Shader::new("pic/read_means").flag("POTENTIAL", source == Source::Potential).flag("REFERENCE", name.is_empty());
    Field::new(name, label, kind, Lattice::on(plasma.grid(), [false; 3]), shader).with_value(value).with_source(source)
}

pub fn potential(plasma: &Plasma) -> Field {
    reading(plasma, "potential", "Potential $\\phi$", FieldKind::Signed, Source::Potential, "potential_at(node)")
}

fn reference(plasma: &Plasma) -> Field {
    reading(plasma, "", "", FieldKind::Signed, Source::Potential, "reference_at(node)")
}

pub fn moment(plasma: &Plasma, index: usize, moment: Moment) -> Field {
    let Species { name, label, .. } = &plasma.species[index];
    let (stem, title, kind) = match moment {
        Moment::Density => ("density".to_owned(), "Density".to_owned(), FieldKind::Magnitude),
        Moment::Temperature => ("temperature".to_owned(), "Temperature".to_owned(), FieldKind::Magnitude),
        Moment::Flow(axis) => {
            (format!("flow_{}", COORDINATES[axis]), format!("Flow $v_{}$", COORDINATES[axis]), FieldKind::Signed)
        }
    };
    reading(
        plasma,
        &format!("{stem}_{name}"),
        &format!("{title}: {label}"),
        kind,
        Source::Moment(index, moment),
        "moment_at(node)",
    )
}

pub fn flow(plasma: &Plasma, index: usize) -> Field {
    let name = format!("flow_x_{}", plasma.species[index].name);
    reading(
        plasma,
        &name,
        "Flow",
        FieldKind::Vector,
        Source::Moment(index, Moment::Density),
        "vec4f(flow_at(node), 0.0)",
    )
}

/// It adds their units.
pub fn fields(plasma: &Plasma, system: &UnitSystem, units: &mut Units) -> Vec<Field> {
    let flows = (0..3).map(|axis| (Moment::Flow(axis), Dimension::SPEED));
    let kinds =
        [(Moment::Density, Dimension::DENSITY), (Moment::Temperature, Dimension::ENERGY)].into_iter().chain(flows);
    let each = itertools::iproduct!(0..plasma.species.len(), kinds).map(|(index, (kind, dimension))| {
        let field = moment(plasma, index, kind);
        units.add(&[&field.name], system.usual(dimension));
        field
    });
    [potential(plasma)].into_iter().chain(each).collect()
}

fn shader(plasma: &Plasma, task: &'static str) -> Shader {
    plasma.shader("pic/moments").structure::<Summing>().flag(task, true)
}

pub fn shaders(plasma: &Plasma, limits: &Limits) -> Vec<Shader> {
    let others = [Convolution::shader(plasma.grid()), Reading::Summary(Weight::Plain).shader(&reference(plasma))];
    Cells::shaders(plasma, limits)
        .into_iter()
        .chain(["PARTICLES", "FIELD", "FLUX"].map(|task| shader(plasma, task)))
        .chain(others)
        .collect()
}

struct OfSpecies {
    cells: Cells,
    convolution: Convolution,
    /// The result, while that is up to date.
    blurred: Option<Buffer>,
}

struct Potential {
    solver: ConjugateGradient,
    reader: Reader,
    sums: Buffer,
    is_fresh: bool,
}

/// All but the running means themselves is made when it is first needed.
pub struct Means {
    pub smoothing: Smoothing,
    /// For each species, and then for E.
    means: Vec<Option<Buffer>>,
    species: Vec<Option<OfSpecies>>,
    potential: Option<Potential>,
    /// Those that the running means hold.
    samples: u32,
}

/// What the means are taken of.
pub type Running<'a> = (&'a Plasma, &'a Ensemble, &'a Stepper);

fn floats(plasma: &Plasma, number: usize) -> usize {
    plasma.nodes() * if number < plasma.species.len() { 8 } else { 4 }
}

fn saved_name(number: usize) -> String {
    format!("_state/mean_{number}")
}

impl Means {
    pub fn new(gpu: &Gpu, plasma: &Plasma, smoothing: Smoothing, saved: Option<&Arrays>) -> Result<Self> {
        let count = plasma.species.len();
        let mut own = Self {
            smoothing,
            means: vec![None; count + 1],
            species: (0..count).map(|_| None).collect(),
            potential: None,
            samples: 0,
        };
        if let Some(arrays) = saved.filter(|arrays| smoothing.time.is_some() && arrays.0.contains_key(SAVED_SAMPLES)) {
            own.samples = arrays.get(SAVED_SAMPLES, &[])?[0];
            for (number, mean) in own.means.iter_mut().enumerate() {
                *mean = Some(gpu.upload(LABEL, arrays.finite(&saved_name(number), &[floats(plasma, number)])?));
            }
        }
        Ok(own)
    }

    /// The state has changed.
    pub fn expire(&mut self) {
        self.species.iter_mut().flatten().for_each(|own| own.blurred = None);
        self.potential.iter_mut().for_each(|own| own.is_fresh = false);
    }

    /// After the step from `clock`.
    pub fn sample(&mut self, encoder: &mut Encoder, running: Running<'_>, clock: Clock) -> Result<()> {
        let Some(time) = self.smoothing.time else { return Ok(()) };
        let due_after = |steps| (clock.time_after(steps) * SAMPLES / time + 1e-6).floor();
        if due_after(1.0) > due_after(0.0) {
            self.samples += 1;
            let share = f64::from(self.samples).recip().max(SAMPLES.recip()).max(clock.time_step / time).min(1.0);
            (0..self.means.len()).try_for_each(|number| self.blend(encoder, running, number, share).map(drop))?;
        }
        Ok(())
    }

    fn run(
        encoder: &mut Encoder,
        (plasma, _, fields): Running<'_>,
        task: &'static str,
        own: Summing,
        buffers: Bindings,
    ) -> Result<()> {
        let spacing = plasma.spacing();
        let areas = (spacing.element_product() / spacing).as_vec3().extend(0.0);
        let kernel = encoder.gpu().kernel(LABEL, &shader(plasma, task), "take")?;
        encoder.dispatch(&kernel, &Summing { cells: fields.mesh.cells, areas, ..own }, &buffers, fields.groups);
        Ok(())
    }

    fn blend(
        &mut self,
        encoder: &mut Encoder,
        running @ (plasma, particles, fields): Running<'_>,
        number: usize,
        share: f64,
    ) -> Result<Buffer> {
        let gpu = &encoder.gpu().clone();
        let means =
            self.means[number].get_or_insert_with(|| gpu.zeroed(LABEL, 4 * floats(plasma, number) as u64)).clone();
        let summing = Summing { share: share as f32, ..bytemuck::Zeroable::zeroed() };
        let Some(species) = plasma.species.get(number) else {
            return Self::run(encoder, running, "FIELD", summing, fields.bindings(&[("means", &means)]))
                .map(|()| means);
        };
        let cells = &self.of_species(gpu, plasma, number)?.cells;
        cells.sort(encoder, &particles.each[number], 0);
        let buffers = particles.each[number].bindings(&[
            ("ranked", &cells.ranked),
            ("bin_ends", cells.ends()),
            ("means", &means),
        ]);
        let summing = Summing { groups: cells.groups, weight: species.weight as f32, ..summing };
        Self::run(encoder, running, "PARTICLES", summing, buffers).map(|()| means)
    }

    fn of_species(&mut self, gpu: &Gpu, plasma: &Plasma, index: usize) -> Result<&mut OfSpecies> {
        match &mut self.species[index] {
            Some(own) => Ok(own),
            unmade => {
                let species = &plasma.species[index];
                let cells = Cells::new(
                    gpu,
                    plasma,
                    plasma.count(species),
                    species.count.unwrap_or(species.per_cell).min(plasma.count(species) / plasma.nodes() as u32),
                )?;
                Ok(unmade.insert(OfSpecies {
                    cells,
                    convolution: Convolution::new(gpu, plasma.grid(), 2)?,
                    blurred: None,
                }))
            }
        }
    }

    /// The running mean; or where there is none, the value now.
    fn latest(&mut self, encoder: &mut Encoder, running: Running<'_>, number: usize) -> Result<Buffer> {
        match self.means[number].clone().filter(|_| self.samples > 0) {
            Some(means) => Ok(means),
            None => self.blend(encoder, running, number, 1.0),
        }
    }

    pub fn moment(
        &mut self,
        encoder: &mut Encoder,
        running @ (plasma, ..): Running<'_>,
        index: usize,
        moment: Moment,
    ) -> Result<Bindings> {
        let gpu = &encoder.gpu().clone();
        let species = &plasma.species[index];
        let sides = std::iter::repeat_n(0.25, self.smoothing.passes(plasma, species));
        let means = match self.of_species(gpu, plasma, index)?.blurred.clone() {
            Some(means) => means,
            None => {
                let rough = self.latest(encoder, running, index)?;
                let own = self.of_species(gpu, plasma, index)?;
                own.blurred.insert(own.convolution.encode(encoder, plasma.grid(), &rough, sides)).clone()
            }
        };
        let (weights, mass) = match moment {
            Moment::Flow(axis) => (DVec4::AXES[axis], 0.0),
            Moment::Density => (DVec4::W, 0.0),
            Moment::Temperature => (DVec4::ZERO, species.mass),
        };
        // Where a blur leaves less than this of a particle, its flow and temperature fade out.
        let least = (0.02 * species.weight).max(1e-30);
        let picked = [weights, DVec4::new(mass, least, 0.0, 0.0)].map(|own| own.as_vec4());
        Ok(vec![("means", means), ("picked", gpu.upload(LABEL, &picked))])
    }

    /// It is known at an electrode's node, if one is given with its voltage. Otherwise its mean is zero over the first wall, or the box.
    pub fn potential(
        &mut self,
        encoder: &mut Encoder,
        running @ (plasma, ..): Running<'_>,
        known: Option<(UVec3, f64)>,
        node_counts: &Buffer,
    ) -> Result<Bindings> {
        let gpu = &encoder.gpu().clone();
        let is_fresh = self.potential.as_ref().is_some_and(|own| own.is_fresh);
        let field = if is_fresh { None } else { Some(self.latest(encoder, running, plasma.species.len())?) };
        let own = match &mut self.potential {
            Some(own) => own,
            unmade => unmade.insert(Potential::new(gpu, plasma)?),
        };
        let mut last = plasma.grid().nodes() - 1;
        (0..3).find(|&axis| !plasma.grid().is_periodic(axis)).into_iter().for_each(|axis| last[axis] = 0);
        let (block, level) = known.map_or(([UVec3::ZERO, last], 0.0), |(node, voltage)| ([node; 2], voltage));
        let block = gpu.upload(LABEL, &block.map(|node| node.as_vec3().extend(level as f32)));
        let [sources, solution] = own.solver.buffers();
        let buffers = bindings(&[
            ("solution", solution),
            ("reference", &block),
            ("reference_sums", &own.sums),
            ("node_counts", node_counts),
        ]);
        if let Some(field) = field {
            Self::run(
                encoder,
                running,
                "FLUX",
                bytemuck::Zeroable::zeroed(),
                bindings(&[("means", &field), ("sources", sources)]),
            )?;
            own.solver.encode(encoder, ITERATIONS);
            own.reader.encode(
                encoder,
                (&reference(plasma), &buffers),
                &Reading::Summary(Weight::Plain),
                (&own.sums).into(),
            )?;
            own.is_fresh = true;
        }
        Ok(buffers)
    }

    /// The buffers to capture, and what adds their words to a snapshot's arrays.
    pub fn capture(&self, plasma: &Plasma) -> (Vec<Buffer>, impl FnOnce(&[Words], &mut Arrays) + Send + use<>) {
        let samples = self.samples;
        let lengths: Vec<usize> = (0..self.means.len()).map(|number| floats(plasma, number)).collect();
        let buffers = self.means.iter().flatten().filter(|_| samples > 0).cloned().collect();
        (buffers, move |words: &[Words], arrays: &mut Arrays| {
            for (number, (words, length)) in words.iter().zip(lengths).enumerate() {
                arrays.insert::<f32>(saved_name(number), &[length], bytemuck::pod_collect_to_vec(&words[..length]));
                arrays.insert(SAVED_SAMPLES, &[], vec![samples]);
            }
        })
    }
}

impl Potential {
    fn new(gpu: &Gpu, plasma: &Plasma) -> Result<Self> {
        let mut network =
            Geometry::new(&Model { layers: [[0; 2]; 3], ..plasma.maxwell.clone() }).network(|_, _, _| 1.0);
        network.held.fill(false);
        Ok(Self {
            solver: ConjugateGradient::new(gpu, &network)?,
            reader: Reader::new(gpu, LABEL)?,
            sums: gpu.zeroed(LABEL, 16 * Reading::Summary(Weight::Plain).slots() as u64),
            is_fresh: false,
        })
    }
}
