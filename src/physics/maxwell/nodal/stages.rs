//! The step in three passes, which serves matter, sources and absorbing layers.

use glam::Vec4;

use super::cell::{Mesh, declare, node_groups};
use super::medium::Rows;
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader};
use crate::physics::maxwell::{Model, pml};

pub struct Stages {
    kernels: [Kernel; 3],
    settle: Option<Kernel>,
    tables: Buffer,
}

impl Stages {
    /// Whether anything but the particles, the walls and a uniform current acts on the fields.
    pub fn are_needed(model: &Model) -> bool {
        !model.is_empty() || !model.charges.is_empty() || model.absorbs()
    }

    pub fn is_driven(model: &Model) -> bool {
        !model.sources.is_empty() || !model.charges.is_empty()
    }

    pub fn shader(model: &Model) -> Shader {
        Self::declared("maxwell/nodal/stages", model)
    }

    pub fn settling_shader(model: &Model) -> Option<Shader> {
        model.absorbs().then(|| Self::declared("maxwell/nodal/settle", model))
    }

    fn declared(file: &'static str, model: &Model) -> Shader {
        let rows = Rows::of(model);
        (rows.declare(declare(Shader::new(file), &model.grid)))
            .flag("OBJECTS", !model.objects.is_empty())
            .flag("DRIVEN", Self::is_driven(model))
            .flag("MEMORY", rows.memory > 0)
            .flag("LAYERS", model.absorbs())
            .flag("DRUDE", model.features.plasma)
            .flag("LORENTZ", !model.oscillators.is_empty())
            .constant("POLES", model.oscillators.len())
    }

    /// `shader` is [`Self::shader`], joined to a current.
    pub fn new(gpu: &Gpu, model: &Model, shader: &Shader) -> Result<Self> {
        let [begin, step, finish] = ["begin_b", "step_e", "finish_b"].map(|entry| gpu.kernel("Fields", shader, entry));
        let oscillators =
            model.oscillators.iter().map(|own| Vec4::new(own.resonance.powi(2) as f32, own.damping as f32, 0.0, 0.0));
        let layer = |axis: usize, node: u32| {
            let [[a, b], [c, d]] = [0.0, 0.5].map(|half| pml::coefficients(model, axis, f64::from(node) + half));
            Vec4::new(a, b, c, d)
        };
        let layers = (0..3).flat_map(|axis| (0..model.grid.nodes()[axis]).map(move |node| layer(axis, node)));
        Ok(Self {
            kernels: [begin?, step?, finish?],
            settle: Self::settling_shader(model).map(|own| gpu.kernel("Fields", &own, "settle")).transpose()?,
            tables: gpu.upload("absorbing layers", &oscillators.chain(layers).collect::<Vec<_>>()),
        })
    }

    pub fn advance(&self, encoder: &mut Encoder, model: &Model, mesh: &Mesh, buffers: Bindings) {
        self.run(encoder, &self.kernels, model, mesh, buffers);
    }

    /// Brings the absorbing layers to rest in the electric field that there is.
    pub fn settle(&self, encoder: &mut Encoder, model: &Model, mesh: &Mesh, buffers: Bindings) {
        self.run(encoder, self.settle.as_slice(), model, mesh, buffers);
    }

    fn run(&self, encoder: &mut Encoder, kernels: &[Kernel], model: &Model, mesh: &Mesh, mut buffers: Bindings) {
        buffers.push(("tables", self.tables.clone()));
        kernels.iter().for_each(|kernel| encoder.dispatch(kernel, mesh, &buffers, node_groups(&model.grid)));
    }
}
