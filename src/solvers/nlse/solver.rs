//! A condensate on the GPU.

use num_complex::{Complex32, Complex64};

use super::edges::{Ratios, single};
use super::model::{Model, error};
use super::rates::{self, Rates};
use super::stepper::{Motion, Stepper};
use super::{fields, keys};
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::ops::{Field, Reader, Reading, Weight};
use crate::scene::Settings;
use crate::solvers::{Arrays, Capture, Clock, Solver};
use crate::text::significant;

/// One piece of relaxation updates about this many nodes, in at most so many steps.
const RELAXATION_NODES: u64 = 1 << 23;
const RELAXATION_STEPS: u64 = 256;

struct Condensate {
    model: Model,
    stepper: Stepper,
    /// The present state, then the one being written.
    psi: [Buffer; 2],
    potential: Buffer,
    potential_range: [f64; 2],
    medium: Buffer,
    ratios: Ratios,
    ratio_buffer: Buffer,
    reader: Reader,
    norm_field: Field,
    norm_sums: Buffer,
    relaxing: Option<Relaxing>,
}

/// Relaxation under way.
#[derive(Clone, Copy)]
struct Relaxing {
    time: f64,
    left: f64,
    step: f64,
    /// What the sum of |ψ|² over the nodes is held at.
    norm_sum: f64,
}

pub fn build(
    encoder: &mut Encoder,
    settings: &Settings,
    clock: Clock,
    saved: Option<&Arrays>,
) -> Result<Box<dyn Solver>> {
    let (gpu, model) = (encoder.gpu(), Model::read(settings)?);
    let potential = model.potential_values(1)?;
    let potential_range = rates::range(&potential);
    let rates = checked_rates(&model, potential_range, clock)?;
    let (psi, ratios, relaxing) = match saved {
        Some(arrays) => (arrays.field("psi", &model.lattice)?.to_vec(), Ratios::restore(&model.lattice, arrays)?, None),
        None => {
            let mut psi = model.initial_values(1)?;
            let ratios = Ratios::impose(&model, &mut psi);
            let relaxing = start_relaxing(&model, &rates, &mut psi)?;
            (psi.into_iter().map(single).collect::<Vec<_>>(), ratios, relaxing)
        }
    };
    Ok(Box::new(Condensate {
        stepper: Stepper::new(gpu, &model, Motion::RealTime)?,
        psi: [gpu.upload("psi", &psi), gpu.zeroed("psi", size_of_val(&psi[..]) as u64)],
        potential: gpu.upload("potential", &potential),
        potential_range,
        medium: gpu.upload("medium", &[model.medium()]),
        ratio_buffer: gpu.upload("edge ratios", &ratios.0),
        ratios,
        reader: Reader::new(gpu, "Norm")?,
        norm_field: fields::integrands(&model, false),
        norm_sums: gpu.zeroed("norm sums", 48),
        relaxing,
        model,
    }))
}

/// Planning a large grid may miss a spike in the potential; here every node is known.
fn checked_rates(model: &Model, potential_range: [f64; 2], clock: Clock) -> Result<Rates> {
    let rates = Rates::estimate(model)?.with_potential_range(potential_range);
    if clock.time_step > rates.stability_limit() * (1.0 + 1e-9) {
        let limit = significant(rates.stability_limit(), 4);
        return Err(Error::at("time.step", format!("must be below {limit}, for the potential has a narrow peak")));
    }
    Ok(rates)
}

/// Scales `psi` to the norm at once, in f64, so that its own scale cannot matter.
fn start_relaxing(model: &Model, rates: &Rates, psi: &mut [Complex64]) -> Result<Option<Relaxing>> {
    let Some(relaxation) = model.relaxation else { return Ok(None) };
    let sum: f64 = psi.iter().enumerate().map(|(n, value)| value.norm_sqr() * model.share(model.lattice.node(n))).sum();
    let norm_sum = relaxation.norm.map_or(sum, |norm| norm / model.lattice.cell_volume());
    if !(sum.is_normal() && (norm_sum as f32).is_normal()) {
        return Err(error(&keys::INITIAL, "is zero everywhere inside the box, so there is nothing to relax"));
    }
    let scale = norm_sum.sqrt() / sum.sqrt();
    psi.iter_mut().for_each(|value| *value *= scale);
    Ok(Some(Relaxing { time: relaxation.time, left: relaxation.time, step: rates.relaxation_step(), norm_sum }))
}

impl Condensate {
    fn state_buffers(&self) -> Vec<Buffer> {
        vec![self.medium.clone(), self.psi[0].clone(), self.potential.clone()]
    }

    fn sum_norm(&mut self, encoder: &mut Encoder) -> Result<()> {
        let buffers = self.state_buffers();
        self.reader.encode(
            encoder,
            (&self.norm_field, &buffers),
            &Reading::Summary(Weight::Plain),
            (&self.norm_sums, 0),
        )
    }

    fn replace_potential(&mut self, gpu: &Gpu, model: &Model, clock: Clock) -> Result<Rates> {
        if model.potential == self.model.potential {
            return checked_rates(model, self.potential_range, clock);
        }
        let potential = model.potential_values(1)?;
        let rates = checked_rates(model, rates::range(&potential), clock)?;
        gpu.write(&self.potential, 0, &potential);
        self.potential_range = rates.potential_range;
        Ok(rates)
    }
}

impl Solver for Condensate {
    fn prepare(&mut self, encoder: &mut Encoder) -> Result<Option<f32>> {
        let Some(mut relaxing) = self.relaxing else { return Ok(None) };
        let stepper =
            Stepper::new(encoder.gpu(), &self.model, Motion::ImaginaryTime)?.holding_norm_sum(relaxing.norm_sum);
        for _ in 0..(RELAXATION_NODES / self.model.lattice.len()).clamp(1, RELAXATION_STEPS) {
            // A step restores the norm before it moves, so a last one of no length leaves the norm exact.
            let step = relaxing.step.min(relaxing.left);
            self.sum_norm(encoder)?;
            let buffers = [&self.psi[0], &self.psi[1], &self.potential, &self.ratio_buffer, &self.norm_sums];
            stepper.encode(encoder, &buffers, step, 1);
            self.psi.swap(0, 1);
            relaxing.left -= step;
            self.relaxing = (step > 0.0).then_some(relaxing);
            if self.relaxing.is_none() {
                break;
            }
        }
        Ok(Some((1.0 - relaxing.left / relaxing.time) as f32))
    }

    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        let buffers = [&self.psi[0], &self.psi[1], &self.potential, &self.ratio_buffer];
        let taken = self.stepper.encode(encoder, &buffers, clock.time_step, steps);
        self.psi.swap(0, 1);
        Ok(taken)
    }

    fn change(&mut self, encoder: &mut Encoder, settings: &Settings, clock: Clock) -> Result<()> {
        let (gpu, model) = (encoder.gpu(), Model::read(settings)?);
        let stepper = Stepper::new(gpu, &model, Motion::RealTime)?;
        let rates = self.replace_potential(gpu, &model, clock)?;
        gpu.write(&self.medium, 0, &[model.medium()]);
        if let Some(relaxing) = &mut self.relaxing {
            relaxing.step = rates.relaxation_step();
        }
        (self.model, self.stepper) = (model, stepper);
        Ok(())
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Vec<Buffer>> {
        let mut buffers = self.state_buffers();
        if field.name == fields::VORTICES {
            self.sum_norm(encoder)?;
            buffers.push(self.norm_sums.clone());
        }
        Ok(buffers)
    }

    fn capture(&mut self, _encoder: &mut Encoder) -> Result<Capture> {
        let (lattice, ratios) = (self.model.lattice.clone(), self.ratios.clone());
        let decode = move |words: Vec<Vec<u32>>| {
            let mut arrays = Arrays::default();
            let psi: &[Complex32] = bytemuck::cast_slice(&words[0][..2 * lattice.len() as usize]);
            arrays.insert_field("psi", &lattice, psi.to_vec());
            ratios.save(&lattice, &mut arrays);
            Ok(arrays)
        };
        Ok(Capture { buffers: vec![self.psi[0].clone()], decode: Box::new(decode) })
    }

    fn memory(&self) -> u64 {
        self.psi.iter().chain([&self.potential, &self.ratio_buffer]).map(Buffer::size).sum()
    }
}
