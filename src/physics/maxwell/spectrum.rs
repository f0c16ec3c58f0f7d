//! Turns the scene's sources into waves of one frequency each: spectral lines, white light and incoherent light.
//!
//! Sources are made mutually incoherent by detuning them slightly, as independent lasers are. Their cross terms then
//! cancel exactly over one beat period.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::keys::source::*;
use super::source::{Kind, Source};
use super::yee::Mode;
use crate::error::{Error, Result};
use crate::scene::{Grid, Table};

/// White light is a comb of these harmonics of a wave of this length, in metres: 18 lines from 714 to 395 nm.
pub const WHITE_HARMONICS: RangeInclusive<u32> = 21..=38;
pub const WHITE_PERIOD: f64 = 15e-6;
/// The most waves in all. The kernels take a signal for each.
const MOST_WAVES: usize = 192;
/// Mutually incoherent sources spread over one part in this many of their frequency.
const SPREAD: f64 = 24.0;
/// With white light, each incoherent source lengthens the record from which colour is found.
const MOST_INCOHERENT_WITH_WHITE: usize = 4;

#[derive(Default)]
pub struct Emission {
    pub sources: Vec<Source>,
    /// The time after which the beats of white or incoherent light repeat.
    pub beat: Option<f64>,
    pub is_white: bool,
}

/// The waves of one source that keep step with each other.
struct Lamp {
    waves: Vec<Source>,
    is_incoherent: bool,
}

pub fn read(tables: &[Table], grid: &Grid, mode: Mode, metres: Option<f64>) -> Result<Emission> {
    let mut lamps = Vec::new();
    for table in tables {
        lamps.extend(lamps_of(table, &Source::read(table, grid, mode)?, mode, metres)?);
    }
    let count: usize = lamps.iter().map(|lamp| lamp.waves.len()).sum();
    if count > MOST_WAVES {
        let white = WHITE_HARMONICS.count();
        let cause =
            format!("send {count} spectral lines in all, and {MOST_WAVES} is the most; white light has {white}");
        return Err(Error::at("source", cause));
    }
    let is_white = tables.iter().any(|table| table.word(&SPECTRUM) == Ok(Spectrum::White));
    let has_coherent = lamps.iter().any(|lamp| !lamp.is_incoherent);
    let slots = lamps.iter().filter(|lamp| lamp.is_incoherent).count() + usize::from(has_coherent);
    if is_white && slots > MOST_INCOHERENT_WITH_WHITE {
        let cause = format!(
            "with white light, at most {MOST_INCOHERENT_WITH_WHITE} may be mutually incoherent; an unpolarised one counts twice"
        );
        return Err(Error::at("source", cause));
    }
    let incoherent = lamps.iter().filter(|lamp| lamp.is_incoherent).flat_map(|lamp| &lamp.waves);
    let slowest = incoherent.map(|wave| wave.signal.frequency).reduce(f64::min).filter(|_| slots > 1);
    let period = metres.filter(|_| is_white).map(|metres| WHITE_PERIOD / metres).or(slowest.map(|own| SPREAD / own));
    let beat = period.map(|period| period * slots as f64);

    // Detunings go 0, 1, −1, 2, −2 and so on, in units of the beat frequency.
    let detunings =
        (usize::from(has_coherent)..).map(|slot| slot.div_ceil(2) as f64 * if slot % 2 == 1 { 1.0 } else { -1.0 });
    for (lamp, detuning) in lamps.iter_mut().filter(|lamp| lamp.is_incoherent).zip(detunings) {
        lamp.waves.iter_mut().for_each(|wave| wave.signal.frequency += beat.map_or(0.0, |beat| detuning / beat));
    }
    let numbered = |(lamp, own): (usize, Lamp)| own.waves.into_iter().map(move |wave| Source { lamp, ..wave });
    Ok(Emission { sources: lamps.into_iter().enumerate().flat_map(numbered).collect(), beat, is_white })
}

fn lamps_of(table: &Table, source: &Source, mode: Mode, metres: Option<f64>) -> Result<Vec<Lamp>> {
    let is_unpolarized = table.flag(&UNPOLARIZED);
    let is_incoherent = is_unpolarized || table.flag(&INCOHERENT);
    if let Some(brief) = [&DURATION, &WAVEFORM].into_iter().find(|param| is_incoherent && table.has(param)) {
        return Err(table.error(brief, "cannot go with incoherent or unpolarised light, which must be steady"));
    }
    let mut lamps = vec![Lamp { waves: lines_of(table, source, metres)?, is_incoherent }];
    if let (true, Kind::Wave(wave)) = (is_unpolarized, &source.kind) {
        if mode != Mode::Full {
            return Err(table.error(&UNPOLARIZED, "needs fdtd.polarization = \"both\""));
        }
        lamps[0].waves.iter_mut().for_each(|own| own.amplitude *= std::f64::consts::FRAC_1_SQRT_2);
        let polarization: DVec3 = wave.direction.cross(source.polarization);
        let crossed = lamps[0].waves.iter().map(|own| Source { polarization, ..own.clone() });
        lamps.push(Lamp { waves: crossed.collect(), is_incoherent });
    }
    Ok(lamps)
}

fn lines_of(table: &Table, source: &Source, metres: Option<f64>) -> Result<Vec<Source>> {
    let line = |frequency: f64, share: f64, phase: f64| Source {
        amplitude: share * source.amplitude,
        signal: source.signal.at_frequency(frequency, phase),
        ..source.clone()
    };
    let is_white = table.word(&SPECTRUM) == Ok(Spectrum::White);
    let (own, rivals): (_, &[_]) = match (is_white, table.has(&LINES)) {
        (true, _) => (&SPECTRUM, &[&FREQUENCY, &WAVELENGTH, &LINES, &WAVEFORM, &DURATION]),
        (_, true) => (&LINES, &[&FREQUENCY, &WAVELENGTH, &WAVEFORM]),
        _ => return Ok(vec![source.clone()]),
    };
    if let Some(rival) = rivals.iter().find(|param| table.is_written(param)) {
        return Err(table.error(own, format!("cannot go with \"{}\"", rival.key)));
    }
    if !is_white {
        let wavelengths = table.numbers(&LINES)?;
        if !(1..=MOST_WAVES).contains(&wavelengths.len()) {
            return Err(table.error(&LINES, format!("must hold from 1 to {MOST_WAVES} wavelengths")));
        }
        return Ok(wavelengths.iter().map(|wavelength| line(wavelength.recip(), 1.0, 0.0)).collect());
    }
    let unscaled =
        || table.error(&SPECTRUM, "white light needs a scale: add [scale] with length = \"1 µm\", or the like");
    let spacing = metres.ok_or_else(unscaled)? / WHITE_PERIOD;
    // Equal power in each nanometre, with phases that keep the lines from adding up to a flash.
    let norm = WHITE_HARMONICS.map(|harmonic| f64::from(harmonic).powi(-2)).sum::<f64>().sqrt();
    let harmonics = WHITE_HARMONICS.map(f64::from);
    Ok(harmonics.map(|n| line(n * spacing, (n * norm).recip(), (0.190_983 * n * n).fract())).collect())
}

/// For a mean over one beat of so many `samples` after another: the share by which the running mean moves toward a
/// sample that comes after so many `earlier` ones, and whether it is then shown. It is until one beat is whole.
pub fn beat_rates(samples: f64, earlier: u64) -> [f64; 2] {
    let each = (samples.round() as u64).max(1);
    let is_shown = earlier < each || (earlier + 1).is_multiple_of(each);
    [1.0 / (earlier % each + 1) as f64, is_shown.into()]
}
