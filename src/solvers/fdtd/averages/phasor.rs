//! The steady field at one frequency, E = Re(Ê exp(−iωt)), found as a lock-in amplifier does; and all that follows from it.

use std::f64::consts::TAU;

use glam::{DVec2, UVec3, Vec2};

use super::average::{Average, Averaged, Filters};
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::ops::{Field, FieldKind, Lattice, Streamlines};
use crate::physics::maxwell::{Mode, Model, tiled};
use crate::solvers::fdtd::light::Light;
use crate::solvers::fdtd::ray::{self, Ray};
use crate::solvers::fdtd::state::{self, Saving};
use crate::solvers::{Arrays, Clock};
use crate::text::prefixed;

pub const NAMES: &[&str] = &["amplitude", "phas", "circularity", "mean_poynting", "wavefronts", FLOW, ELLIPSES];
pub const FLOW: &str = "flow_lines";
pub const ELLIPSES: &str = "ellipses";
pub const SAVED: &str = "_state/phasor";
const ELLIPSE_POINTS: u32 = 33;

gpu_struct! {
    struct Demodulation {
        /// 2 exp(iωt).
        carrier: Vec2,
        rates: Vec2,
    }
}

fn demodulating_shader(model: &Model) -> Shader {
    tiled::vacuum_shader("fdtd/demodulate", model).structure::<Demodulation>()
}

pub fn shaders(light: &Light) -> Vec<Shader> {
    vec![demodulating_shader(&light.model), Streamlines::shader(&mean_poynting(&light.model))]
}

fn kernel(gpu: &Gpu, model: &Model) -> Result<Kernel> {
    gpu.kernel("Amplitude and phase", &demodulating_shader(model), "demodulate")
}

pub fn start_compiling(gpu: &Gpu, model: &Model, field: &Field) -> Result<()> {
    if field.name == FLOW {
        Streamlines::kernel(gpu, &mean_poynting(model))?;
    }
    kernel(gpu, model).map(drop)
}

fn field(model: &Model, name: &str, label: &str, kind: FieldKind, value: &str) -> Field {
    let shader = tiled::shader("fdtd/phasor", model).structure::<Ray>();
    Field::new(name, label, kind, Lattice::on(&model.grid, [false; 3]), shader)
        .with_value(value)
        .with_source(Averaged::Phasor)
}

fn mean_poynting(model: &Model) -> Field {
    field(model, "mean_poynting", "Mean Poynting", FieldKind::Vector, "vec4f(mean_poynting(node), 0.0)")
}

/// The amplitude, the phasor and the phase come first.
pub fn fields(model: &Model) -> Vec<Field> {
    let mut fields = vec![
        field(model, "amplitude", "Amplitude", FieldKind::Magnitude, "vec4f(amplitude(node), 0.0, 0.0, 0.0)"),
        field(model, "phasor", "Squared amplitude", FieldKind::Complex, "with_square(main_phasor(node))"),
        field(model, "phase", "Phase", FieldKind::Phase, "with_square(main_phasor(node))"),
        mean_poynting(model),
    ];
    let circularity =
        field(model, "circularity", "Circularity", FieldKind::Signed, "vec4f(circularity(node), 0.0, 0.0, 0.0)");
    fields.extend((model.mode == Mode::Full).then_some(circularity));
    fields
}

pub fn flow_lines(model: &Model) -> Field {
    Streamlines::field(FLOW, "Energy flow", ray::seeds(model).len()).with_source(Averaged::Phasor)
}

/// A row of points round each ellipse.
pub fn ellipses(model: &Model) -> Field {
    let counts = UVec3::new(ELLIPSE_POINTS, ray::sites(model).len() as u32, 1);
    let shader = tiled::shader("fdtd/ellipses", model).structure::<Ray>().constant("ELLIPSE_POINTS", ELLIPSE_POINTS);
    let lattice = Lattice { axes: 2, counts, ..Lattice::list(0) };
    Field::new(ELLIPSES, "Path of $E$", FieldKind::Points, lattice, shader).with_source(Averaged::Phasor)
}

pub struct Phasor {
    /// For each component of E and each node, the two filters' complex values.
    buffer: Buffer,
    shape: Vec<usize>,
    kernel: Kernel,
    filters: Filters,
    /// What the fields read besides.
    places: Bindings,
    lines: Option<Streamlines>,
    are_lines_stale: bool,
}

fn places(gpu: &Gpu, light: &Light) -> Bindings {
    vec![("ray", gpu.upload("ray", &[Ray::new(light)])), ("sites", gpu.upload("ellipses", &ray::sites(&light.model)))]
}

impl Phasor {
    pub fn new(gpu: &Gpu, light @ Light { model, .. }: &Light, clock: Clock, saved: Option<&Arrays>) -> Result<Self> {
        let nodes = (0..model.grid.axes).rev().map(|axis| model.grid.nodes()[axis] as usize);
        let shape: Vec<_> = [model.mode.count(false)].into_iter().chain(nodes).chain([4]).collect();
        let sizes = [4 * shape.iter().product::<usize>() as u64, gpu::largest_binding(&gpu.limits())];
        if sizes[0] > sizes[1] {
            let [bytes, limit] = sizes.map(|bytes| prefixed(bytes as f64, "B"));
            let cause =
                format!("the amplitude and phase need {bytes}, and this adapter allows {limit}; use fewer cells");
            return Err(Error::at("grid.cells", cause));
        }
        Ok(Self {
            buffer: state::restored(gpu, SAVED, &shape, saved)?,
            kernel: kernel(gpu, model)?,
            filters: Filters::new(SAVED, light, clock, saved),
            places: places(gpu, light),
            lines: None,
            are_lines_stale: true,
            shape,
        })
    }
}

impl Average for Phasor {
    fn sample(&mut self, encoder: &mut Encoder, light: &Light, fields: &tiled::Stepper, clock: Clock) {
        let demodulation = Demodulation {
            carrier: (2.0 * DVec2::from_angle(TAU * (light.phasor_frequency() * clock.time()).fract())).as_vec2(),
            rates: self.filters.rates(light, clock, self.interval(light)),
        };
        let groups = gpu::spread(light.model.grid.nodes().as_u64vec3().element_product().div_ceil(256));
        encoder.dispatch_on(
            &self.kernel,
            bytemuck::bytes_of(&demodulation),
            &self.buffers(),
            &fields.readable(),
            groups,
        );
        self.are_lines_stale = true;
    }

    fn change(&mut self, gpu: &Gpu, light: &Light, clock: Clock) -> bool {
        self.filters.restart(light, clock);
        self.places = places(gpu, light);
        self.lines = None;
        self.are_lines_stale = true;
        true
    }

    fn buffers(&self) -> Bindings {
        let lines = self.lines.iter().flat_map(Streamlines::buffers);
        bindings(&[("phasors", &self.buffer)]).into_iter().chain(self.places.clone()).chain(lines).collect()
    }

    fn refresh(
        &mut self,
        encoder: &mut Encoder,
        Light { model, .. }: &Light,
        field: &Field,
        fields: &tiled::Stepper,
    ) -> Result<()> {
        if field.name != FLOW || !self.are_lines_stale {
            return Ok(());
        }
        let buffers = [self.buffers(), fields.readable()].concat();
        let lines = match &mut self.lines {
            Some(lines) => lines,
            unmade => unmade.insert(Streamlines::new(
                encoder.gpu(),
                &mean_poynting(model),
                &ray::seeds(model),
                model.interior(),
            )?),
        };
        lines.trace(encoder, &buffers);
        self.are_lines_stale = false;
        Ok(())
    }

    fn save(&self, saving: &mut Saving) {
        saving.floats(SAVED, &self.buffer, self.shape.clone());
        self.filters.save(saving);
    }
}
