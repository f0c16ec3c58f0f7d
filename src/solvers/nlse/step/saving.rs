//! The state's buffers as a snapshot's arrays. Those of a second component end in `_2`.

use num_complex::Complex32;

use super::edges;
use super::state::State;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::solvers::Arrays;
use crate::solvers::arrays::field_shape;
use crate::solvers::nlse::layer;
use crate::solvers::nlse::model::{Model, SUFFIXES};

const SAVED_NORM: &str = "_state/held_norm";
const SAVED_START: &str = "_state/prepared_psi";

/// Turns buffers' words into arrays.
type Save = Box<dyn FnOnce(Vec<Vec<u32>>, &mut Arrays) + Send>;

/// One part of a snapshot.
pub struct Saving {
    pub buffers: Vec<Buffer>,
    pub save: Save,
}

pub fn capture(state: &State, model: &Model) -> Saving {
    let lattice = model.lattice.clone();
    let is_imaginary = model.is_imaginary;
    let is_stretched = model.layer.is_chosen.then_some(model.layer.is_stretched);
    let buffers = state
        .components
        .iter()
        .flat_map(|own| [&own.psi[0], &own.ratios, &own.held_norm].into_iter().chain(&own.prepared));
    let buffers: Vec<Buffer> = buffers.cloned().collect();
    let each = buffers.len() / state.components.len();
    let save = move |mut words: Vec<Vec<u32>>, arrays: &mut Arrays| {
        let wave = |words: &mut Vec<u32>| {
            let mut psi: Vec<Complex32> = bytemuck::cast_vec(std::mem::take(words));
            psi.truncate(lattice.len() as usize);
            psi
        };
        if let Some(is_stretched) = is_stretched {
            arrays.insert(layer::SAVED, &[], vec![u32::from(is_stretched)]);
        }
        for (own, suffix) in words.chunks_mut(each).zip(SUFFIXES) {
            arrays.insert_field(&format!("psi{suffix}"), &lattice, wave(&mut own[0]));
            edges::save(&lattice, suffix, bytemuck::cast_slice(&own[1]), arrays);
            if is_imaginary {
                arrays.insert(format!("{SAVED_NORM}{suffix}"), &[], vec![f32::from_bits(own[2][0])]);
            }
            if let Some(prepared) = own.get_mut(3) {
                arrays.insert(format!("{SAVED_START}{suffix}"), &field_shape(&lattice), wave(prepared));
            }
        }
    };
    Saving { buffers, save: Box::new(save) }
}

pub fn restore(gpu: &Gpu, model: &Model, links: &Buffer, arrays: &Arrays) -> Result<State> {
    let lattice = &model.lattice;
    let waves = model.components().map(|own| arrays.field(&own.named("psi"), lattice));
    let mut state = State::new(gpu, model, &waves.collect::<Result<Vec<&[Complex32]>>>()?, links)?;
    for (own, suffix) in state.components.iter_mut().zip(SUFFIXES) {
        gpu.write(&own.ratios, 0, &edges::restore(lattice, suffix, arrays)?);
        if model.is_imaginary {
            gpu.write(&own.held_norm, 0, arrays.get::<f32>(&format!("{SAVED_NORM}{suffix}"), &[])?);
        }
        if model.measurements().any(|measurement| measurement.resets) {
            own.prepared = Some(
                gpu.upload("prepared psi", arrays.field::<Complex32>(&format!("{SAVED_START}{suffix}"), lattice)?),
            );
        }
    }
    Ok(state)
}
