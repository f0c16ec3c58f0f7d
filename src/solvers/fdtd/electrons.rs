//! The bunches of test electrons on the GPU, with their trails and their spectrum.

use rayon::prelude::*;

use super::bunch::Bunch;
use super::electron_outputs::{Source, TRAIL_LENGTH, energy_points, spectrum_bins, trail_count, trail_stride};
use super::light::Light;
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Encoder, Gpu, Shader};
use crate::ops::Field;
use crate::physics::maxwell::tiled::Stepper;
use crate::physics::particles::{Histograms, Particle, Tally, TestParticles, Trails};
use crate::solvers::Arrays;

pub fn shaders(light: &Light) -> Vec<Shader> {
    let all = TestParticles::shaders(&light.model).into_iter().chain([Histograms::shader(&energy_points(light))]);
    all.filter(|_| !light.bunches.is_empty()).collect()
}

pub fn check_fits(light: &Light, limit: u64) -> Result<()> {
    let most = limit / size_of::<Particle>() as u64;
    let cause = || format!("{} are too many for this adapter; {most} would fit", light.electron_count());
    if u64::from(light.electron_count()) <= most { Ok(()) } else { Err(Error::at("electrons", cause())) }
}

#[derive(Default)]
pub struct Electrons {
    pub each: Vec<TestParticles>,
    trails: Vec<Trails>,
    /// The number of the trails' newest point.
    newest: u64,
    spectrum: Histograms,
}

impl Electrons {
    /// A bunch that an `earlier` scene had too flies on. Any other is taken from the `saved` arrays, or launched.
    pub fn new(gpu: &Gpu, light: &Light, earlier: Option<(&Self, &Light)>, saved: Option<&Arrays>) -> Result<Self> {
        let domain = TestParticles::domain(&light.model);
        let particles = |bunch: &Bunch| {
            let same =
                earlier.and_then(|(old, before)| old.each.get(before.bunches.iter().position(|was| was == bunch)?));
            let ids = (0..bunch.species.count).into_par_iter();
            let (electrons, fates) = match (same, saved) {
                (Some(same), _) => return same.carried_over(gpu, &light.model),
                (_, Some(arrays)) => bunch.restore(&domain, arrays)?,
                _ => ids.map(|id| (bunch.electron(&domain, id), 0)).unzip(),
            };
            TestParticles::new(gpu, &light.model, bunch.species, &electrons, &fates)
        };
        let each = light.bunches.iter().map(particles).collect::<Result<_>>()?;
        if let Some((old, _)) = earlier.filter(|(_, before)| before.bunches == light.bunches) {
            return Ok(Self { each, trails: old.trails.clone(), newest: old.newest, ..Self::default() });
        }
        let trails = light.bunches.iter().map(|bunch| Trails::new(gpu, trail_count(light, bunch), TRAIL_LENGTH));
        Ok(Self { each, trails: trails.collect(), ..Self::default() })
    }

    /// Pushes them through the step with this number, which the `fields` have just taken.
    pub fn push(&mut self, encoder: &mut Encoder, light: &Light, fields: &Stepper, step: u64) {
        // A dozen points to a period shows the quiver.
        let fastest = light.model.source_frequencies().fold(1.0 / light.model.grid.size.x, f64::max);
        let interval = ((12.0 * fastest * light.model.time_step).recip() as u64).max(1);
        for (particles, trails) in self.each.iter().zip(&self.trails) {
            particles.push(encoder, fields, step);
            if step.is_multiple_of(interval) {
                self.newest = step / interval;
                particles.leave_trails(encoder, trails, trail_stride(light), self.newest);
            }
        }
        self.spectrum.expire();
    }

    pub fn field_buffers(&mut self, encoder: &mut Encoder, light: &Light, field: &Field) -> Result<Bindings> {
        match *field.source()? {
            Source::Bunch(index) => Ok(self.each[index].bindings()),
            Source::Trails(index) => {
                let newest = encoder.gpu().upload("newest point", &[(self.newest % u64::from(TRAIL_LENGTH)) as u32]);
                Ok([self.trails[index].bindings(&self.each[index].store), vec![("newest", newest)]].concat())
            }
            Source::Spectrum => {
                let tally = |own: &TestParticles| Tally {
                    buffers: own.bindings(),
                    count: own.store.population.count,
                    weight: 1.0,
                };
                let tallies: Vec<_> = self.each.iter().map(tally).collect();
                let field = Field { lattice: spectrum_bins(light, 1.0), ..field.clone() };
                self.spectrum.count(encoder, &field, &energy_points(light), &tallies)
            }
        }
    }
}
