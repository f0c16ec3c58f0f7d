//! The study's GPU method: an invocation a cell, in two passes.

use super::fields::{COURANT, Fields};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Shader};
use crate::lab::contestant::Contestant;
use crate::lab::stream::{Stream, read};

pub struct Plain {
    gpu: Gpu,
    cells: [u32; 2],
    /// Ex, Ey and Hz, with their lengths.
    fields: [(Buffer, usize); 3],
    passes: [Kernel; 2],
}

pub fn shader() -> Shader {
    Shader::new("lab/fdtd").constant("COURANT", COURANT)
}

impl Plain {
    pub(super) fn new(gpu: &Gpu, start: &Fields) -> Result<Self> {
        let kernel = |entry| gpu.kernel("Fields", &shader(), entry);
        Ok(Self {
            gpu: gpu.clone(),
            cells: start.cells.map(|count| count as u32),
            fields: [&start.ex, &start.ey, &start.hz].map(|values| (gpu.upload("field", values), values.len())),
            passes: [kernel("magnetic")?, kernel("electric")?],
        })
    }
}

impl Contestant for Plain {
    fn advance(&mut self, steps: u64) -> Result<()> {
        let buffers = [("ex", &self.fields[0].0), ("ey", &self.fields[1].0), ("hz", &self.fields[2].0)];
        Stream::run(&self.gpu, |stream| {
            for kernel in (0..steps).flat_map(|_| &self.passes) {
                stream.dispatch(kernel, &self.cells, &buffers, self.cells[0] * self.cells[1]);
            }
        })
    }

    fn answer(&mut self) -> Result<Vec<f32>> {
        let fields = self.fields.iter().map(|(buffer, length)| read(&self.gpu, buffer, *length));
        Ok(fields.collect::<Result<Vec<Vec<f32>>>>()?.concat())
    }
}
