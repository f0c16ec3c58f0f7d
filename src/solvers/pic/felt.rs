//! The fields as particles feel them: the stepped ones, with those of magnets and formulas, and through the filter.

use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::physics::maxwell::nodal::{Convolution, Stepper};
use crate::physics::particles::Plasma;

pub struct Felt {
    /// The magnets' field, and the stepped fields with it added.
    pub magnets: Option<[Buffer; 2]>,
    filter: Option<Convolution>,
    /// Books the work of an applied E.
    work: Option<Kernel>,
    /// What they are, while that is up to date.
    grid: Option<Buffer>,
    constants: Option<Buffer>,
}

impl Felt {
    pub fn shader(plasma: &Plasma) -> Option<Shader> {
        let external = plasma.external.as_ref().filter(|own| own.is_electric() && !plasma.is_frozen)?;
        Some(external.declare(plasma.shader("particles/external_work")))
    }

    pub fn new(gpu: &Gpu, plasma: &Plasma, magnets: Option<[Buffer; 2]>) -> Result<Self> {
        Ok(Self {
            magnets,
            filter: plasma.filter.is_mutual.then(|| Convolution::new(gpu, plasma.grid(), 3)).transpose()?,
            work: Self::shader(plasma).map(|shader| gpu.kernel("Applied fields", &shader, "book")).transpose()?,
            grid: None,
            constants: None,
        })
    }

    /// The buffers that `particles/gather.wgsl` and `particles/solids.wgsl` bind, for the fields at `time`.
    pub fn buffers(&mut self, encoder: &mut Encoder, plasma: &Plasma, fields: &Stepper, time: f64) -> Bindings {
        let grid = self.grid.get_or_insert_with(|| {
            self.magnets.iter().for_each(|[magnets, sum]| fields.superpose(encoder, magnets, sum));
            let whole = self.magnets.as_ref().map_or(&fields.grid, |[_, sum]| sum);
            self.filter
                .as_ref()
                .map_or(whole.clone(), |own| own.encode(encoder, plasma.grid(), whole, plasma.filter.sides()))
        });
        let mut buffers = bindings(&[("grid", grid), ("kinds", &fields.kinds)]);
        if let Some(external) = &plasma.external {
            let constants = self
                .constants
                .get_or_insert_with(|| external.constants(encoder.gpu(), time, travelled(plasma, fields)));
            buffers.push(("constants", constants.clone()));
        }
        buffers
    }

    /// After a step whose middle was at `time`.
    pub fn book_work(&self, encoder: &mut Encoder, plasma: &Plasma, fields: &Stepper, time: f64) {
        let Some((kernel, external)) = self.work.as_ref().zip(plasma.external.as_ref()) else { return };
        let steady = self.constants.clone().filter(|_| !external.varies_in_time());
        let constants = steady.unwrap_or_else(|| external.constants(encoder.gpu(), time, travelled(plasma, fields)));
        encoder.dispatch(kernel, &fields.mesh, &fields.bindings(&[("constants", &constants)]), fields.groups);
    }

    /// A step has been taken.
    pub fn expire(&mut self, plasma: &Plasma) {
        self.grid.take_if(|_| !plasma.is_frozen);
        self.constants
            .take_if(|_| plasma.window.is_some() || plasma.external.as_ref().is_some_and(|own| own.varies_in_time()));
    }
}

fn travelled(plasma: &Plasma, fields: &Stepper) -> f64 {
    fields.cells_moved() as f64 * plasma.spacing().x
}
