//! The bunches of test electrons on the GPU, with their trails and their spectrum.

use std::ops::Range;

use rayon::prelude::*;

use super::bunch::Bunch;
use super::electron_outputs::{Source, TRAIL_LENGTH, energy_points, spectrum_bins, trail_count, trail_stride};
use super::light::Light;
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Encoder, Gpu, Shader};
use crate::ops::Field;
use crate::physics::maxwell::tiled::{Layout, Stepper, Storage};
use crate::physics::particles::{Histograms, Particle, Tally, TestParticles, Trails};
use crate::solvers::Arrays;

pub fn shaders(light: &Light) -> Vec<Shader> {
    let own = [false, true].into_iter().flat_map(|uses_tape| TestParticles::shaders(&light.model, uses_tape));
    own.chain([Histograms::shader(&energy_points(light))]).filter(|_| !light.bunches.is_empty()).collect()
}

pub fn check_fits(light: &Light, limit: u64) -> Result<()> {
    let most = limit / size_of::<Particle>() as u64;
    let cause = || format!("{} are too many for this adapter; {most} would fit", light.electron_count());
    if u64::from(light.electron_count()) <= most { Ok(()) } else { Err(Error::at("electrons", cause())) }
}

#[derive(Default)]
pub struct Electrons {
    pub each: Vec<TestParticles>,
    /// What they need of the tape. If it would be too large, they take one step at a time.
    pub tape: Option<Layout>,
    trails: Vec<Trails>,
    /// The number of the trails' newest point.
    newest: u64,
    spectrum: Histograms,
}

impl Electrons {
    /// A bunch that an `earlier` scene had too flies on. Any other is taken from the `saved` arrays, or launched.
    pub fn new(gpu: &Gpu, light: &Light, earlier: Option<(&Self, &Light)>, saved: Option<&Arrays>) -> Result<Self> {
        let domain = TestParticles::domain(&light.model);
        let tape =
            Layout::for_particles(&light.model, &Storage::new(&light.model, &light.model.grid), light.electron_count());
        let launch = |bunch: &Bunch| -> Result<_> {
            let ids = (0..bunch.species.count).into_par_iter();
            let (electrons, fates) = match saved {
                Some(arrays) => bunch.restore(&domain, arrays)?,
                None => ids.map(|id| (bunch.electron(&domain, id), 0)).unzip(),
            };
            Ok(TestParticles::upload(gpu, &light.model, bunch.species, &electrons, &fates))
        };
        let particles = |bunch: &Bunch| {
            let same =
                earlier.and_then(|(old, before)| old.each.get(before.bunches.iter().position(|was| was == bunch)?));
            let buffers = same.map_or_else(|| launch(bunch), |same| Ok((same.store.clone(), same.fates.clone())))?;
            TestParticles::new(gpu, &light.model, bunch.species, buffers, tape.is_some())
        };
        let each = light.bunches.iter().map(particles).collect::<Result<_>>()?;
        if let Some((old, _)) = earlier.filter(|(_, before)| before.bunches == light.bunches) {
            return Ok(Self { each, tape, trails: old.trails.clone(), newest: old.newest, ..Self::default() });
        }
        let trails = light.bunches.iter().map(|bunch| Trails::new(gpu, trail_count(light, bunch), TRAIL_LENGTH));
        Ok(Self { each, tape, trails: trails.collect(), ..Self::default() })
    }

    /// Before the fields are stepped.
    pub fn claim(&self, encoder: &mut Encoder, light: &Light, fields: &Stepper) {
        let mut earlier = 0;
        for particles in self.each.iter().filter(|_| self.tape.is_some()) {
            particles.claim(encoder, fields, fields.tape.claims(&light.model, earlier));
            earlier += particles.store.population.count;
        }
    }

    /// Pushes them through the steps with these numbers, which the `fields` have just taken.
    pub fn push(&mut self, encoder: &mut Encoder, light: &Light, fields: &Stepper, steps: Range<u64>) {
        // A dozen points to a period shows the quiver.
        let fastest = light.model.source_frequencies().fold(1.0 / light.model.grid.size.x, f64::max);
        let interval = ((12.0 * fastest * light.model.time_step).recip() as u64).max(1);
        for (particles, trails) in self.each.iter().zip(&self.trails) {
            let mut first = steps.start;
            while first < steps.end {
                let last = first.next_multiple_of(interval).min(steps.end - 1);
                particles.push(encoder, fields, first..last + 1, steps.end);
                if last.is_multiple_of(interval) {
                    self.newest = last / interval;
                    particles.leave_trails(encoder, trails, trail_stride(light), self.newest);
                }
                first = last + 1;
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
