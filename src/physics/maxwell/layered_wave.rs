//! What flat layers do to a source's signal, as a few delayed copies of it at each height: a finite impulse response.
//!
//! Steady light needs one copy. A pulse gets as many as fit the transfer matrices across its band, by least squares.

use std::f64::consts::PI;

use glam::DVec3;
use itertools::iproduct;
use nalgebra::DMatrix;
use num_complex::Complex64;

use super::signal::Signal;
use super::transfer_matrix::{Column, Fields, Part, Solution};
use super::yee::Component;

/// A pulse is fitted out to where its amplitude is exp(−widths²) of its peak.
const WIDTHS: f64 = 2.2;
const FREQUENCIES: u32 = 49;
/// The delay from one copy to the next, as a share of the longest that the band allows.
const SPACING: f64 = 0.6;
/// It keeps the copies from growing large and cancelling.
const REGULARIZATION: f64 = 1e-6;
/// No more copies are added once the error is below this share of the incident wave.
const GOOD_FIT: f64 = 0.006;
/// Each copy has its own currents all round the box, so a plane can afford more than a space.
const COUNTS: [&[usize]; 2] = [&[1, 3, 5, 8, 12, 18], &[1, 3, 5]];

/// The source's signal, delayed by the time in which the incident wave travels `lag`, and times a field.
#[derive(Clone, Copy)]
struct Tap {
    lag: f64,
    fields: Fields,
}

pub struct LayeredWave<'a> {
    column: Column<'a>,
    /// At the source's own frequency.
    pub wavenumber: f64,
    /// For each height and part.
    taps: Vec<[Vec<Tap>; 2]>,
    /// The most by which they miss the true field within the band, as a share of the incident wave.
    pub error: f64,
}

/// The true fields at one frequency of the band.
struct Sample {
    solution: Solution,
    weight: f64,
    /// The factor by which the signal's second quadrature is too strong at this frequency.
    skew: f64,
}

impl<'a> LayeredWave<'a> {
    /// No lag is to be over `longest`.
    pub fn new(column: Column<'a>, signal: &Signal, axes: usize, longest: f64) -> Self {
        let carrier = column.solve(signal.frequency);
        let band = band(&column, signal);
        let single = |height: usize, part: usize| {
            let lag = carrier.lags[height][part].min(longest);
            let delay = Complex64::cis(-carrier.wavenumber * lag);
            vec![Tap { lag, fields: carrier.parts[height][part].map(|field| field * delay) }]
        };
        let mut taps: Vec<_> = (0..carrier.parts.len()).map(|height| [0, 1].map(|part| single(height, part))).collect();
        let counts = if signal.is_pulse() { COUNTS[axes - 2] } else { &[1] };
        let filters: Vec<Filter> = counts[1..].iter().map(|count| Filter::new(&band, *count)).collect();
        let mut error: f64 = 0.0;
        for (height, part) in iproduct!(0..taps.len(), 0..2) {
            let own = &mut taps[height][part];
            let miss = |taps: &[Tap]| misfit(taps, &band, height, part);
            let first_lag = own[0].lag;
            let mut least = miss(own);
            for filter in &filters {
                if least < GOOD_FIT {
                    break;
                }
                let fitted = filter.fit(&band, height, part, first_lag, longest);
                let missed = miss(&fitted);
                if missed < least {
                    *own = fitted;
                    least = missed;
                }
            }
            error = error.max(least);
        }
        Self { column, wavenumber: carrier.wavenumber, taps, error }
    }

    /// The most copies that a part has at any height.
    pub fn count(&self, part: Part) -> usize {
        self.taps.iter().map(|own| own[part as usize].len()).max().unwrap_or(0)
    }

    /// A component of the copy with this number as a multiple of the delayed signal, and its lag.
    pub fn at(&self, part: Part, number: usize, component: Component, point: DVec3) -> (Complex64, f64) {
        let tap = self.taps.get(self.column.height_of(point)).and_then(|own| own[part as usize].get(number));
        tap.map_or((Complex64::ZERO, 0.0), |tap| (tap.fields[component.index()], tap.lag))
    }
}

/// Steady light has none. A waveform's spectrum is not known, so its band is taken to be that of a short pulse.
fn band(column: &Column<'_>, signal: &Signal) -> Vec<Sample> {
    let middle = signal.frequency;
    let [_, top] = signal.band(1.0).unwrap_or([0.0, 1.2 * middle]);
    let sample = |index: u32| {
        let widths = WIDTHS * (2.0 * f64::from(index) / f64::from(FREQUENCIES - 1) - 1.0);
        let frequency = middle + widths * (top - middle);
        let skew = if signal.is_pulse() { 1.0 } else { frequency / middle };
        let weight = (-0.25 * widths * widths).exp();
        (0.15..1.9).contains(&(frequency / middle)).then(|| Sample { solution: column.solve(frequency), weight, skew })
    };
    (0..FREQUENCIES).filter(|_| !signal.is_steady()).filter_map(sample).collect()
}

/// The largest weighted error.
fn misfit(taps: &[Tap], band: &[Sample], height: usize, part: usize) -> f64 {
    let error = |Sample { solution, weight, skew }: &Sample| {
        let mut missed = solution.parts[height][part];
        for tap in taps {
            let delay = Complex64::cis(solution.wavenumber * tap.lag);
            let sent = tap.fields.map(|field| Complex64::new(field.re, skew * field.im) * delay);
            missed.iter_mut().zip(sent).for_each(|(missed, sent)| *missed -= sent);
        }
        weight * missed.iter().map(Complex64::norm_sqr).sum::<f64>().sqrt()
    };
    band.iter().map(error).fold(0.0, f64::max)
}

/// Evenly spaced delays, with the pseudo-inverse that turns a response across the band into their weights.
struct Filter {
    spacing: f64,
    inverse: DMatrix<Complex64>,
}

impl Filter {
    fn new(band: &[Sample], count: usize) -> Self {
        let wavenumber = |row: usize| band[row].solution.wavenumber;
        let spacing = SPACING * 2.0 * PI / (wavenumber(band.len() - 1) - wavenumber(0));
        let basis = DMatrix::from_fn(band.len(), count, |row, tap| {
            band[row].weight * Complex64::cis(wavenumber(row) * spacing * tap as f64)
        });
        let ridge = DMatrix::identity(count, count) * Complex64::from(REGULARIZATION * band.len() as f64);
        let inverse = (basis.adjoint() * &basis + ridge).lu().solve(&basis.adjoint());
        Self { spacing, inverse: inverse.unwrap_or_else(|| DMatrix::zeros(count, band.len())) }
    }

    /// The copies start a little before the first ray, which follows the edge of a surface only roughly.
    fn fit(&self, band: &[Sample], height: usize, part: usize, ray: f64, longest: f64) -> Vec<Tap> {
        let count = self.inverse.nrows();
        let span = self.spacing * (count - 1) as f64;
        let first = (ray - self.spacing * if count > 3 { 2.0 } else { 1.0 }).min(longest - span).max(ray.min(0.0));
        let advanced = |sample: &Sample| sample.weight * Complex64::cis(-sample.solution.wavenumber * first);
        let factors: Vec<Complex64> = band.iter().map(advanced).collect();
        let response =
            DMatrix::from_fn(band.len(), 6, |row, index| factors[row] * band[row].solution.parts[height][part][index]);
        let weights = &self.inverse * response;
        let tap = |number: usize| Tap {
            lag: first + self.spacing * number as f64,
            fields: std::array::from_fn(|index| weights[(number, index)]),
        };
        (0..count).map(tap).filter(|tap| tap.lag <= longest).collect()
    }
}
