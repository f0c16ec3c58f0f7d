//! True colour: the spectrum of E at each point, weighted as an eye weights it.
//!
//! Every few nodes keep their latest samples in a ring that spans one period of white light. Its Fourier transform
//! then parts that light's lines exactly.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec3, IVec4, UVec3, Vec4};

use super::average::{Average, Averaged};
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::ops::{Field, FieldKind, Lattice};
use crate::physics::maxwell::spectrum::{WHITE_HARMONICS, WHITE_PERIOD};
use crate::physics::maxwell::{Model, tiled};
use crate::solvers::fdtd::light::Light;
use crate::solvers::fdtd::state::{self, Saving};
use crate::solvers::{Arrays, Clock};

pub const NAME: &str = "color";
pub const SAVED: &str = "_state/color";
/// The spectrum is found at this many harmonics of white light's period, from this one on: 750 to 385 nm.
const BINS: u32 = 20;
const FIRST_BIN: f64 = 20.0;
/// The most that the rings take. Nodes are left out until they fit.
const MOST_BYTES: f64 = 48.0 * 1024.0 * 1024.0;
/// A wavelength of violet light has at least this many of the nodes that are kept, if there is room.
const NODES_A_WAVELENGTH: f64 = 5.0;
/// In wavelengths of red light. A scene with finer cells than these is about something else.
const FINEST_CELL: f64 = 1e-3;
/// From CIE XYZ to linear sRGB.
const TO_RGB: DMat3 =
    DMat3::from_cols_array(&[3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570]);

gpu_struct! {
    struct Ring {
        /// The nodes that are kept on each axis, and the cells between them.
        counts: IVec4,
        strides: IVec4,
        samples: i32,
        newest: i32,
        /// Incoherent white light needs a longer ring, with so many times the bins.
        passes: i32,
        padding: i32,
    }
}

/// How a scene's colour is recorded.
#[derive(Clone, PartialEq)]
struct Recording {
    strides: UVec3,
    lattice: Lattice,
    interval: u64,
    /// The ring's length in samples, which need not be whole.
    length: f64,
    passes: u32,
    /// The power of the sine that tapers the ring's ends, or 0 for white light, which repeats with the ring.
    taper: i32,
}

impl Recording {
    /// `None` unless the cells suit visible light.
    fn new(Light { model, metres, .. }: &Light) -> Option<Self> {
        let period = WHITE_PERIOD / (*metres)?;
        let [red, violet] = [FIRST_BIN, FIRST_BIN + f64::from(BINS)].map(|harmonic| harmonic / period);
        let harmonics = if model.features.nonlinear { 3.0 } else { 1.0 };
        let tops = model
            .sources
            .iter()
            .map(|source| source.signal.band(2.5).map_or(4.0 * source.signal.frequency, |[_, top]| top));
        let highest = tops.fold(violet / harmonics, f64::max) * harmonics;
        let steps = (1.0 / (1.1 * (violet + highest) * model.time_step)).max(1.0);
        if !(FINEST_CELL..0.25).contains(&(red * model.grid.finest_spacing())) {
            return None;
        }
        // Unseen light may be far brighter than what is seen, and needs a smoother window than Hann's.
        let has_infrared = model.source_frequencies().any(|frequency| frequency < red);
        let taper = if model.is_white { 0 } else { 2 + 2 * i32::from(has_infrared) };
        let passes = model.beat.filter(|_| model.is_white).map_or(1.0, |beat| (beat / period).round());
        let length = passes * period / (steps.floor() * model.time_step);
        let most_nodes = MOST_BYTES / (4.0 * (length + 1.0) * model.mode.count(false) as f64);
        let whole = Lattice::on(&model.grid, [false; 3]);
        let gaps = std::iter::successors(Some(1.0 / (NODES_A_WAVELENGTH * violet)), |gap| Some(1.05 * gap));
        let mut strides = gaps.map(|gap| (gap / whole.spacing).as_uvec3().clamp(UVec3::ONE, whole.counts));
        let counts = |strides: UVec3| (whole.counts + strides - 1) / strides;
        let strides = strides.find(|strides| counts(*strides).as_dvec3().element_product() <= most_nodes.max(1.0))?;
        let lattice = Lattice {
            counts: counts(strides),
            spacing: whole.spacing * strides.as_dvec3(),
            periodic: [false; 3],
            ..whole
        };
        Some(Self { strides, lattice, interval: steps as u64, length, passes: passes as u32, taper })
    }

    fn samples(&self) -> usize {
        self.length.ceil() as usize
    }

    /// For each pass: each bin's colour, and then for each age of sample, each bin's cosine and each bin's sine.
    fn weights(&self) -> Vec<f32> {
        let window = |age: f64| (self.length - age).min(1.0) * (PI * age / self.length).sin().powi(self.taper);
        let ages = || (0..self.samples()).map(|age| age as f64);
        let norm = (2.0 / (self.length * ages().map(|age| window(age).powi(2)).sum::<f64>())).sqrt();
        let lines = || WHITE_HARMONICS.map(f64::from);
        let white = lines().map(|line| seen(line) / (line * line)).sum::<DVec3>()
            / lines().map(|line| line.powi(-2)).sum::<f64>();
        let passes = f64::from(self.passes);
        let of_pass = |pass: u32| {
            let bins = move || (0..BINS).map(move |bin| FIRST_BIN * passes + f64::from(pass * BINS + bin));
            let colors = bins().flat_map(move |bin| (seen(bin / passes) / white).extend(0.0).to_array());
            let waves = ages().flat_map(move |age| {
                [0.0, 0.5 * PI].into_iter().flat_map(move |lag| {
                    bins().map(move |bin| norm * window(age) * (TAU * bin * age / self.length - lag).cos())
                })
            });
            colors.chain(waves)
        };
        (0..self.passes).flat_map(of_pass).map(|weight| weight as f32).collect()
    }
}

/// The linear sRGB of unit power at a harmonic of white light's period. The CIE 1931 observer is in the fit by
/// Gaussian lobes of Wyman, Sloan and Shirley (2013).
fn seen(harmonic: f64) -> DVec3 {
    let nanometres = 1e9 * WHITE_PERIOD / harmonic;
    let lobe = |peak: f64, below: f64, above: f64| {
        (-0.5 * ((nanometres - peak) * if nanometres < peak { below } else { above }).powi(2)).exp()
    };
    let x =
        1.056 * lobe(599.8, 0.0264, 0.0323) + 0.362 * lobe(442.0, 0.0624, 0.0374) - 0.065 * lobe(501.1, 0.0490, 0.0382);
    let y = 0.821 * lobe(568.8, 0.0213, 0.0247) + 0.286 * lobe(530.9, 0.0613, 0.0322);
    let z = 1.217 * lobe(437.0, 0.0845, 0.0278) + 0.681 * lobe(459.0, 0.0385, 0.0725);
    TO_RGB * DVec3::new(x, y, z)
}

fn shader(file: &'static str, model: &Model) -> Shader {
    tiled::vacuum_shader(file, model).structure::<Ring>().constant("BIN_QUADS", BINS / 4)
}

pub fn shaders(light: &Light) -> Vec<Shader> {
    let files = ["fdtd/color/record", "fdtd/color/paint"].into_iter().filter(|_| Recording::new(light).is_some());
    files.map(|file| shader(file, &light.model)).collect()
}

pub fn kernels(gpu: &Gpu, model: &Model) -> Result<[Kernel; 2]> {
    let kernel = |file, entry| gpu.kernel("Colour", &shader(file, model), entry);
    Ok([kernel("fdtd/color/record", "record")?, kernel("fdtd/color/paint", "paint")?])
}

/// The one that probes read works each value out. The one that is drawn reads a picture that is made once a frame.
pub fn fields(light: &Light) -> Option<[Field; 2]> {
    let lattice = Recording::new(light)?.lattice;
    let field = |shader| {
        Field::new(NAME, "True colour", FieldKind::Color, lattice.clone(), shader).with_source(Averaged::Color)
    };
    let probed = field(shader("fdtd/color/spectrum", &light.model)).with_value("color_at(ring_index(node))");
    Some([probed, field(shader("fdtd/color/picture", &light.model))])
}

pub struct Color {
    recording: Recording,
    /// For each sample, component of E and node.
    samples: Buffer,
    shape: Vec<usize>,
    ring: Ring,
    latest: Buffer,
    weights: Buffer,
    picture: Buffer,
    is_stale: bool,
    drawn: Option<Field>,
    kernels: [Kernel; 2],
}

const SAVED_NEWEST: &str = "_state/color_newest";

impl Color {
    pub fn new(gpu: &Gpu, light @ Light { model, .. }: &Light, saved: Option<&Arrays>) -> Result<Self> {
        let recording = Recording::new(light).ok_or_else(|| Error::failure("these cells carry no visible light"))?;
        let nodes = recording.lattice.len();
        let shape = vec![recording.samples(), model.mode.count(false), nodes as usize];
        let newest = saved.map_or(Ok(&[0][..]), |arrays| arrays.get::<u32>(SAVED_NEWEST, &[]))?[0];
        let ring = Ring {
            counts: recording.lattice.counts.as_ivec3().extend(nodes as i32),
            strides: recording.strides.as_ivec3().extend(0),
            samples: recording.samples() as i32,
            newest: (newest as usize % recording.samples()) as i32,
            passes: recording.passes as i32,
            padding: 0,
        };
        Ok(Self {
            samples: state::restored(gpu, SAVED, &shape, saved)?,
            latest: gpu.upload("newest sample", &[ring]),
            weights: gpu.upload("colours", &recording.weights()),
            picture: gpu.zeroed("picture in colour", nodes * size_of::<Vec4>() as u64),
            kernels: kernels(gpu, model)?,
            drawn: fields(light).map(|[_, drawn]| drawn),
            is_stale: true,
            recording,
            shape,
            ring,
        })
    }

    fn groups(&self) -> [u32; 3] {
        gpu::spread(self.recording.lattice.len().div_ceil(64))
    }
}

impl Average for Color {
    fn interval(&self, _: &Light) -> u64 {
        self.recording.interval
    }

    fn sample(&mut self, encoder: &mut Encoder, _: &Light, fields: &tiled::Stepper, _: Clock) {
        self.ring.newest = (self.ring.newest + 1) % self.ring.samples;
        encoder.dispatch_on(
            &self.kernels[0],
            bytemuck::bytes_of(&self.ring),
            &self.buffers(),
            &fields.readable(),
            self.groups(),
        );
        self.is_stale = true;
    }

    fn change(&mut self, _: &Gpu, light: &Light, _: Clock) -> bool {
        Recording::new(light).as_ref() == Some(&self.recording)
    }

    fn buffers(&self) -> Bindings {
        bindings(&[
            ("samples", &self.samples),
            ("latest", &self.latest),
            ("weights", &self.weights),
            ("picture", &self.picture),
        ])
    }

    fn refresh(&mut self, encoder: &mut Encoder, _: &Light, field: &Field, fields: &tiled::Stepper) -> Result<()> {
        if self.drawn.as_ref().is_some_and(|drawn| drawn.shader == field.shader) && std::mem::take(&mut self.is_stale) {
            let buffers = [self.buffers(), fields.readable()].concat();
            encoder.dispatch_on(&self.kernels[1], &[0], &buffers, &buffers, self.groups());
        }
        Ok(())
    }

    fn save(&self, saving: &mut Saving) {
        saving.floats(SAVED, &self.samples, self.shape.clone());
        saving.arrays.insert(SAVED_NEWEST, &[], vec![self.ring.newest as u32]);
    }
}
