//! KEMPO1's stages on the GPU, a kernel each, with three ways of finding the current.

use super::cpu;
use super::plasma::{COURANT, GUIDE_FIELD, KICK, Line, Plasma, SUBDOMAIN, TIME_STEP, change};
use super::stages::*;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Shader};
use crate::lab::contestant::{Contestant, Stages, timed};
use crate::lab::stream::{GROUP, Stream, read};
use crate::ops::Binner;

/// Currents are summed as integers, in units of one over this.
const SCALE: f32 = 262_144.0;
const STEPS_BETWEEN_REGROUPINGS: u64 = 48;
/// A step's kernels, with their entry points.
const STEP: [(&str, &str); 6] = [
    (VELCTY, "velcty"),
    (POSITN, "positn"),
    (CURRNT, "currnt"),
    (BFIELD, "bfield"),
    (EFIELD, "efield"),
    (BFIELD, "bfield"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Deposit {
    /// The hybrid: the particles are copied to the CPU at every step, and the current is copied back.
    OnCpu,
    Global,
    /// In workgroup memory, over subdomains that overlap so that regrouping is seldom needed.
    Tiles,
}

pub struct Staged {
    gpu: Gpu,
    deposit: Deposit,
    line: Line,
    start: Vec<f32>,
    steps: u64,
    particles: Buffer,
    fields: Buffer,
    currents: Buffer,
    kernels: Vec<(&'static str, Kernel)>,
    /// For tiles: the sort, `line` as it reads it, and where it puts the particles.
    regrouping: Option<(Binner, Buffer, Buffer)>,
}

/// The stages', and what the sort needs to regroup.
pub fn shaders(tiles: bool) -> [Shader; 2] {
    let shader = |file| Shader::new(file).structure::<Line>().constant("SUBDOMAIN", SUBDOMAIN);
    let numbers = [
        ("COURANT", COURANT),
        ("TIME_STEP", TIME_STEP),
        ("KICK", KICK),
        ("GUIDE_FIELD", GUIDE_FIELD),
        ("SCALE", SCALE),
    ];
    let stages = numbers.into_iter().fold(shader("lab/pic"), |shader, (name, value)| shader.constant(name, value));
    [stages.flag("TILES", tiles), shader("lab/regroup")]
}

impl Staged {
    pub fn new(gpu: &Gpu, plasma: &Plasma, deposit: Deposit) -> Result<Self> {
        let line = plasma.line;
        let particles = gpu.upload("particles", &plasma.particles);
        let kernel = |(stage, entry)| {
            let [shader, _] = shaders(stage == CURRNT && deposit == Deposit::Tiles);
            Ok((stage, gpu.kernel(stage, &shader, entry)?))
        };
        let regrouping = || -> Result<_> {
            let binner = Binner::new(gpu, REGROUPING, &shaders(true)[1], line.cells / SUBDOMAIN)?;
            Ok((binner, gpu.upload("line", &[line]), gpu.zeroed("regrouped particles", particles.size())))
        };
        Ok(Self {
            gpu: gpu.clone(),
            deposit,
            line,
            start: plasma.fields.clone(),
            steps: 0,
            fields: gpu.upload("fields", &plasma.fields),
            currents: gpu.zeroed("currents", 12 * u64::from(line.cells)),
            kernels: STEP.into_iter().map(kernel).collect::<Result<_>>()?,
            regrouping: (deposit == Deposit::Tiles).then(regrouping).transpose()?,
            particles,
        })
    }

    fn record(&self, stream: &mut Stream, kernels: &[(&str, Kernel)]) {
        let buffers = [("particles", &self.particles), ("fields", &self.fields), ("currents", &self.currents)];
        for (stage, kernel) in kernels {
            let invocations = match *stage {
                BFIELD | EFIELD => self.line.cells,
                CURRNT if self.deposit == Deposit::Tiles => self.line.count.div_ceil(self.line.run) * GROUP,
                _ => self.line.count,
            };
            stream.dispatch(kernel, &self.line, &buffers, invocations);
        }
    }

    fn regroup(&mut self, stream: &mut Stream) {
        if let Some((binner, line, spare)) = &mut self.regrouping {
            let buffers = [("line", &*line), ("particles", &self.particles), ("regrouped", &*spare)];
            binner.encode(stream.encoder(self.line.count), self.line.count, &buffers);
            std::mem::swap(&mut self.particles, spare);
        }
    }

    fn deposit_on_cpu(&self) -> Result<Stages> {
        let mut copied = Ok(Vec::new());
        let mut currents = Vec::new();
        let down = timed(COPYING, || copied = read(&self.gpu, &self.particles, 4 * self.line.count as usize));
        let mut particles = copied?;
        let summing = timed(CURRNT, || currents = cpu::currnt(&self.line, &mut particles));
        let up = timed(COPYING, || {
            let planes = (0..3).flat_map(|axis| currents.iter().map(move |sums| (sums[axis] * SCALE).round() as i32));
            self.gpu.write(&self.currents, 0, &planes.collect::<Vec<_>>());
            drop(particles);
        });
        Ok(vec![down, summing, up])
    }
}

impl Contestant for Staged {
    fn advance(&mut self, steps: u64) -> Result<()> {
        let gpu = self.gpu.clone();
        if self.deposit == Deposit::OnCpu {
            return (0..steps).try_for_each(|_| {
                Stream::run(&gpu, |stream| self.record(stream, &self.kernels[..2]))?;
                self.deposit_on_cpu()?;
                Stream::run(&gpu, |stream| self.record(stream, &self.kernels[3..]))
            });
        }
        Stream::run(&gpu, |stream| {
            for _ in 0..steps {
                self.record(stream, &self.kernels);
                // The first comes early, so that the check covers it.
                if self.steps.is_multiple_of(STEPS_BETWEEN_REGROUPINGS) {
                    self.regroup(stream);
                }
                self.steps += 1;
            }
        })
    }

    fn stages(&mut self) -> Result<Stages> {
        let gpu = self.gpu.clone();
        let mut stages = Vec::new();
        for kernel in self.kernels.chunks(1) {
            match kernel[0].0 {
                CURRNT if self.deposit == Deposit::OnCpu => stages.extend(self.deposit_on_cpu()?),
                stage => stages.push((stage, Stream::time(&gpu, |stream| self.record(stream, kernel))?)),
            }
        }
        if self.regrouping.is_some() {
            let seconds = Stream::time(&gpu, |stream| self.regroup(stream))?;
            stages.push((REGROUPING, seconds / STEPS_BETWEEN_REGROUPINGS as f64));
        }
        Ok(stages)
    }

    fn answer(&mut self) -> Result<Vec<f32>> {
        Ok(change(&read(&self.gpu, &self.fields, self.start.len())?, &self.start))
    }
}
