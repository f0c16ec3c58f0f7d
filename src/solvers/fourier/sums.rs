//! One monitor's Fourier sums on the GPU, and the kernels that turn them into its values.
//!
//! Steady light is weighted by s⁸(t − s)², which forgets the start and ends smoothly. Three running means in a row do that.
//! Light that beats is instead averaged over one whole beat after another, which parts its lines exactly.

use std::f64::consts::TAU;

use bytemuck::Zeroable;
use glam::{DVec2, UVec2, Vec2, Vec4};

use super::definition::{Gauge, Monitor};
use super::frequencies::{is_steady, repeat};
use super::keys::Reads;
use super::surface::{Element, cross_at};
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::physics::maxwell::spectrum::beat_rates;
use crate::physics::maxwell::{Model, nodal, tiled};
use crate::solvers::Clock;
use crate::text::prefixed;

/// The frequencies that one dispatch sums, and that one invocation does.
const PHASES: usize = 512;
const PHASES_EACH: u32 = 8;
/// The power of time by which steady light is weighted.
const FORGETTING: f64 = 8.0;
/// A far field's cut has one angle a degree. Its lobe has this many round the z axis, and along it.
pub const ANGLES: u32 = 360;
pub const LOBE: UVec2 = UVec2::new(96, 49);

gpu_struct! {
    struct Sample {
        elements: u32,
        /// The frequencies in hand.
        first: u32,
        count: u32,
        /// 2 if the components normal to the surface are summed too.
        parts: u32,
        /// 3 for steady light, 2 for a pulse that repeats, and otherwise 1.
        stages: u32,
        is_fourth_order: u32,
        /// sum ← keep sum + gain value; and the rates at which the later stages follow.
        keep: f32,
        gain: f32,
        rates: Vec2,
        padding: UVec2,
        /// exp(iωt) for E, and for H.
        phases: [Vec4; PHASES],
    }
}

gpu_struct! {
    struct Evaluation {
        /// For a force, its direction; for a far field, the direction at 90°.
        direction: Vec4,
        /// The cell's sides and the time step, in finest cells.
        cell: Vec4,
        /// The surface's elements, and the reference run's, which has the gauge's after them.
        elements: u32,
        reference_elements: u32,
        parts: u32,
        stages: u32,
        kind: u32,
        frequencies: u32,
        is_lobe: u32,
        /// The share of the normal components that each pair stands for.
        share: f32,
        /// Of the medium.
        epsilon: f32,
        mu: f32,
        padding: UVec2,
    }
}

fn summing_shader(model: &Model) -> Shader {
    let file = "maxwell/monitor/sum";
    let shader = match model.has_particles {
        true => nodal::Rows::of(model)
            .declare(nodal::declare(Shader::new(file), &model.grid))
            .flag("NODAL", true)
            .flag("OBJECTS", model.features.magnetic),
        false => tiled::vacuum_shader(file, model),
    };
    shader.structure::<Sample>().structure::<Element>().constant("PHASES_EACH", PHASES_EACH)
}

fn evaluating_shader(model: &Model) -> Shader {
    let shader = Shader::new("maxwell/monitor/evaluate").structure::<Evaluation>().structure::<Element>();
    let kinds = [("TRANSMISSION", Reads::Transmission), ("FLUX", Reads::Flux), ("FORCE", Reads::Force)];
    let shader = kinds.into_iter().fold(shader, |shader, (name, kind)| shader.constant(name, kind as u32));
    declare_lobe(shader).constant("AXES", model.grid.axes).constant("ANGLES", ANGLES)
}

pub fn declare_lobe(shader: Shader) -> Shader {
    shader.constant("LOBE", format!("vec2u({}, {})", LOBE.x, LOBE.y))
}

pub fn shaders(model: &Model, monitors: &[Monitor]) -> Vec<Shader> {
    monitors.iter().take(1).flat_map(|_| [summing_shader(model), evaluating_shader(model)]).collect()
}

impl Monitor {
    pub fn outputs(&self) -> u32 {
        if self.kind == Reads::FarField { ANGLES } else { self.frequencies.reported.len() as u32 }
    }

    /// The `vec4f` that an element has at each frequency: the parts, and the stages of each.
    fn layout(&self, model: &Model) -> [u32; 2] {
        [
            1 + u32::from(self.kind == Reads::Force),
            if is_steady(model) { 3 } else { 1 + u32::from(repeat(model).is_some()) },
        ]
    }

    pub fn check_fits(&self, model: &Model, limit: u64) -> Result<()> {
        let gauged = if let Gauge::Through(gauge) = &self.gauge { gauge.most_elements(model) } else { 6.0 };
        let each = 16 * self.layout(model).iter().product::<u32>() as usize * self.frequencies.summed.len();
        let bytes = (self.surface.most_elements(model) + gauged) * each.max(size_of::<Element>()) as f64;
        if bytes <= limit as f64 {
            return Ok(());
        }
        let [bytes, limit] = [bytes, limit as f64].map(|bytes| prefixed(bytes, "B"));
        let cause = format!(
            "its sums need {bytes}, and this adapter allows {limit}; take fewer frequencies, or make it smaller"
        );
        Err(Error::at(format!("{}.count", self.path), cause))
    }
}

/// `keep`, `gain` and the later stages' rates, for the sample with this `number` from 1.
fn weights(model: &Model, between: f64, number: u64) -> [f64; 4] {
    if !is_steady(model) {
        let pulse = |number: u64| repeat(model).map_or(0.0, |repeat| (number as f64 * between / repeat).floor());
        let is_shown = pulse(number) == 0.0 || pulse(number + 1) > pulse(number);
        return [
            f64::from(pulse(number) == pulse(number - 1)),
            between / model.grid.finest_spacing(),
            is_shown.into(),
            0.0,
        ];
    }
    let [first, second, third] = match model.beat.map(|beat| beat_rates(beat / between, number - 1)) {
        Some([mean, shown]) => [mean, shown, 1.0],
        None => [0.0, 1.0, 2.0].map(|stage| (FORGETTING + stage + 1.0) / (number as f64 + FORGETTING + stage)),
    };
    [1.0 - first, first, second, third]
}

pub struct Sums {
    /// Of the run itself, and of the reference run, each with its number of floats.
    pub buffers: [(Buffer, usize); 2],
    results: Buffer,
    lobe: Buffer,
    elements: Buffer,
    bins: Buffer,
    /// Each summed frequency's ω, in finest cells.
    omegas: Buffer,
    evaluation: Evaluation,
    summing: Kernel,
    evaluating: Kernel,
    peak: Option<Kernel>,
}

impl Sums {
    pub fn new(gpu: &Gpu, monitor: &Monitor, model: &Model) -> Result<Self> {
        let grid = &model.grid;
        let mut elements = monitor.surface.elements(model);
        let own = elements.len();
        match &monitor.gauge {
            Gauge::Same => {}
            Gauge::Through(gauge) => elements.extend(gauge.elements(model)),
            Gauge::At(point) => elements.extend(cross_at(*point, model)),
        }
        let counts = [own, if monitor.has_reference { elements.len() } else { 0 }];
        let [parts, stages] = monitor.layout(model);
        let summed = &monitor.frequencies.summed;
        let floats = counts.map(|count| 4 * count * (parts * stages) as usize * summed.len());
        let medium = model.material_at(monitor.surface.region.low());
        let omegas: Vec<f32> =
            summed.iter().map(|frequency| (TAU * frequency * grid.finest_spacing()) as f32).collect();
        let is_far = monitor.kind == Reads::FarField;
        let has_lobe = is_far && grid.axes == 3;
        let kernel = |entry| gpu.kernel("Monitors", &evaluating_shader(model), entry);
        Ok(Self {
            buffers: floats.map(|floats| (gpu.zeroed("monitor's sums", 4 * floats as u64), floats)),
            results: gpu.zeroed("monitor's values", 16 * u64::from(monitor.outputs())),
            lobe: gpu.zeroed("lobe", 16 * u64::from(has_lobe) * u64::from(LOBE.element_product() + 1)),
            elements: gpu.upload("monitor's surface", &elements),
            bins: gpu.upload("monitor's bins", &monitor.frequencies.bins),
            omegas: gpu.upload("monitor's frequencies", &omegas),
            evaluation: Evaluation {
                direction: monitor.direction.extend(0.0).as_vec4(),
                cell: (grid.spacing().extend(model.time_step) / grid.finest_spacing()).as_vec4(),
                elements: counts[0] as u32,
                reference_elements: counts[1] as u32,
                kind: monitor.kind as u32,
                frequencies: summed.len() as u32,
                share: if model.mode.count(false) == 3 { 0.5 } else { 1.0 },
                epsilon: medium.epsilon as f32,
                mu: medium.mu as f32,
                parts,
                stages,
                ..Evaluation::zeroed()
            },
            summing: gpu.kernel("Monitors", &summing_shader(model), "add_sample")?,
            evaluating: kernel(if is_far { "far_field" } else { "spectrum" })?,
            peak: has_lobe.then(|| kernel("lobe_peak")).transpose()?,
        })
    }

    /// Adds the fields of the run, and of any reference run, as the sample with this `number` from 1.
    pub fn add(
        &self,
        encoder: &mut Encoder,
        monitor: &Monitor,
        model: &Model,
        runs: &[Bindings],
        clock: Clock,
        number: u64,
    ) {
        let Evaluation { parts, stages, .. } = self.evaluation;
        let between = monitor.interval() as f64 * clock.time_step;
        let [keep, gain, second, third] = weights(model, between, number);
        let mut sample = Sample {
            // The plain mean of H conserves the flux exactly. The others need H itself.
            is_fourth_order: matches!(monitor.kind, Reads::Force | Reads::FarField).into(),
            keep: keep as f32,
            gain: gain as f32,
            rates: DVec2::new(second, third).as_vec2(),
            parts,
            stages,
            ..Sample::zeroed()
        };
        for (chunk, frequencies) in monitor.frequencies.summed.chunks(PHASES).enumerate() {
            sample.first = (chunk * PHASES) as u32;
            sample.count = frequencies.len() as u32;
            for (phases, frequency) in sample.phases.iter_mut().zip(frequencies) {
                let at = |lag: f64| DVec2::from_angle(TAU * (frequency * clock.time_after(-lag)).fract()).as_vec2();
                // Amid particles, H is the mean of those half a step before and after E.
                let mean = (0.5 * TAU * frequency * clock.time_step).cos() as f32;
                *phases = (at(0.0), if model.has_particles { at(0.0) / mean } else { at(0.5) }).into();
            }
            let used = std::mem::offset_of!(Sample, phases) + size_of::<Vec4>() * frequencies.len();
            let counts = [self.evaluation.elements, self.evaluation.reference_elements];
            for ((run, (sums, _)), elements) in runs.iter().zip(&self.buffers).zip(counts) {
                sample.elements = elements;
                let groups =
                    gpu::spread((u64::from(elements) * u64::from(sample.count.div_ceil(PHASES_EACH))).div_ceil(64));
                let own = [("elements", &self.elements), ("sums", sums)];
                encoder.dispatch_on(&self.summing, &bytemuck::bytes_of(&sample)[..used], &own, run, groups);
            }
        }
    }

    /// Works out its values, or else its lobe.
    pub fn field_buffers(&self, encoder: &mut Encoder, monitor: &Monitor, is_lobe: bool) -> Bindings {
        let results = if is_lobe { &self.lobe } else { &self.results };
        let buffers = [
            ("elements", &self.elements),
            ("sums", &self.buffers[0].0),
            ("reference_sums", &self.buffers[1].0),
            ("bins", &self.bins),
            ("omegas", &self.omegas),
            ("results", results),
        ];
        let evaluation = Evaluation { is_lobe: is_lobe.into(), ..self.evaluation };
        let outputs = if is_lobe { LOBE.element_product() } else { monitor.outputs() };
        encoder.dispatch(&self.evaluating, &evaluation, &buffers, [outputs, 1, 1]);
        self.peak.iter().filter(|_| is_lobe).for_each(|peak| encoder.dispatch(peak, &evaluation, &buffers, [1; 3]));
        bindings(&[("values", results), ("middle", &encoder.gpu().upload("lobe's place", &[monitor.lobe_place]))])
    }
}
