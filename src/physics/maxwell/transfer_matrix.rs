//! A slanting plane wave of one frequency amid flat layers, with all that they reflect and transmit.
//!
//! Yee's equations for each polarisation are those of a transmission line along the layers' normal,
//! which the transfer-matrix method solves exactly.

use std::f64::consts::PI;

use glam::{DVec3, IVec3};
use num_complex::Complex64;

use super::conductors::Conductors;
use super::dispersion::{differenced, on_grid};
use super::enclosure::Strata;
use super::material::Mixture;
use super::media::Media;
use super::model::Model;
use super::source::Source;
use super::yee::Component;
use crate::error::Result;
use crate::scene::Cuboid;

/// In nepers: beyond this much absorption there is no wave.
const OPAQUE: f64 = 30.0;

/// The six components at one height, in the order of [`Component::index`]. Those that lie at other heights are zero.
pub type Fields = [Complex64; 6];

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// The incident wave up to the first surface, and all that lies beyond it.
    Onward,
    /// What comes back from that surface.
    Reflected,
}

/// The matter along the layers' normal, at every half cell in the order in which the wave meets it.
/// Tangential E and normal H lie at the even heights, and the rest at the odd ones.
pub struct Column<'a> {
    model: &'a Model,
    source: &'a Source,
    strata: &'a Strata,
    direction: DVec3,
    /// The source's complex E.
    polarization: [Complex64; 3],
    /// What E and H meet. The first conductor ends the list.
    matter: Vec<[Mixture; 2]>,
    ends_on_conductor: bool,
    /// The launching sheet's height.
    sheet: f64,
}

/// The two parts at each height, for one frequency.
pub struct Solution {
    pub wavenumber: f64,
    pub parts: Vec<[Fields; 2]>,
    /// For each height and part, how far the incident wave travels in the time that its first ray takes from the sheet.
    pub lags: Vec<[f64; 2]>,
}

impl<'a> Column<'a> {
    pub fn new(
        model: &'a Model,
        source: &'a Source,
        strata: &'a Strata,
        foot: IVec3,
        (direction, polarization): (DVec3, [Complex64; 3]),
    ) -> Result<Self> {
        let grid = &model.grid;
        let axis = strata.axis;
        let media = Media::new(model);
        let conductors = Conductors::new(&model.objects, grid, model.mode);
        let stacks = [media.stack(), conductors.stack()];
        let is_tangential = |own: &Component| !own.magnetic && own.axis != axis;
        let tangent = model.mode.components().find(is_tangential).map_or(2, |own| own.axis);
        let top = 2 * grid.cells[axis] as i32;
        let mut matter = Vec::new();
        let mut ends_on_conductor = model.layers[axis][usize::from(strata.way > 0.0)] == 0;
        let sheet = (source.center.dot(strata.normal()) + 0.5 * grid.size[axis]) / (0.5 * grid.spacing()[axis]);
        // What lies deeper in the absorbing layer sends nothing back.
        let last = top - 2 * (model.layers[axis][usize::from(strata.way > 0.0)] as i32 - 1).max(0);
        for height in 0..=last {
            let mut node = foot;
            node[axis] = if strata.way > 0.0 { height } else { top - height } / 2;
            let is_even = height % 2 == 0;
            let electric = Component::e(if is_even { tangent } else { axis });
            // What lies behind the sheet is the source's medium, even if something else comes into the absorbing layer.
            let center = if f64::from(height) < sheet { source.center } else { electric.position(grid, node) };
            let cell = grid.cell_around(center);
            let [of_media, of_conductors] =
                stacks.each_ref().map(|stack| stack.within(Cuboid { half: 4.0 * cell.half, ..cell }));
            let of_h = media.average(&of_media, cell, if is_even { axis } else { tangent })?;
            matter.push([media.average(&of_media, cell, electric.axis)?, of_h]);
            if is_even && f64::from(height) > sheet && conductors.holds(&of_conductors, electric, node) {
                ends_on_conductor = true;
                break;
            }
        }
        Ok(Self { model, source, strata, direction, polarization, matter, ends_on_conductor, sheet })
    }

    fn half_cell(&self) -> f64 {
        0.5 * self.model.grid.spacing()[self.strata.axis]
    }

    pub fn height_of(&self, point: DVec3) -> usize {
        let depth = point.dot(self.strata.normal()) + 0.5 * self.model.grid.size[self.strata.axis];
        (depth / self.half_cell()).round() as usize
    }

    /// `squares` holds εμ at each height.
    fn lags(&self, squares: &[Complex64], front: usize) -> Vec<[f64; 2]> {
        let cosine = self.direction[self.strata.axis].abs();
        let step = |height: usize| match height <= front {
            true => cosine,
            false => (squares[height] / squares[0] - 1.0 + cosine * cosine).sqrt().re,
        };
        let onward = (0..squares.len()).scan(-(self.sheet + 1.0) * cosine, |path, height| {
            *path += step(height);
            Some(*path * self.half_cell())
        });
        let onward: Vec<f64> = onward.collect();
        onward.iter().map(|own| [*own, 2.0 * onward[front] - own.min(onward[front])]).collect()
    }

    /// The last height that is of the source's medium.
    fn front(&self) -> usize {
        let is_like_first = |own: &&[Mixture; 2]| {
            let [own, first] = [own, &&self.matter[0]].map(|[e, h]| self.model.index_of(e, 1.0) * h.material.mu);
            (own - first).norm() < 1e-3 * first.norm()
        };
        let count = self.matter.iter().take_while(is_like_first).count();
        (count - 1).max(self.sheet.ceil() as usize).min(self.matter.len() - 1)
    }

    pub fn solve(&self, frequency: f64) -> Solution {
        let model = self.model;
        let tuned = Source { signal: self.source.signal.at_frequency(frequency, 0.0), ..self.source.clone() };
        let wavenumber = on_grid(&tuned, self.direction, model).0.re;
        let omega = 2.0 * (PI * frequency * model.time_step).sin() / model.time_step;
        let normal = self.strata.normal();
        let transverse = differenced(wavenumber * self.direction, model.grid.spacing()).reject_from(normal);
        let (p, slant) = (transverse.normalize(), transverse.length() / omega);
        let s = normal.cross(p);
        let constants = self
            .matter
            .iter()
            .map(|[e, h]| (model.index_of(e, omega).powi(2) / e.material.mu, Complex64::from(h.material.mu)));
        let constants: Vec<(Complex64, Complex64)> = constants.collect();

        let step = Complex64::I * omega * 2.0 * self.half_cell();
        let [of_s, of_p] = [true, false].map(|is_s| {
            let ladder = constants.iter().enumerate().map(|(height, &(epsilon, mu))| match (height % 2 == 0, is_s) {
                (true, true) => step * (epsilon - slant * slant / mu),
                (true, false) => step * epsilon,
                (false, true) => step * mu,
                (false, false) => step * (mu - slant * slant / epsilon),
            });
            transmission_line(&ladder.collect::<Vec<_>>(), self.ends_on_conductor, self.sheet)
        });
        let [in_s, in_p] = [s, p].map(|way| (0..3).map(|axis| self.polarization[axis] * way[axis]).sum::<Complex64>());
        let fields = |height: usize, s_wave: Complex64, p_wave: Complex64| -> Fields {
            let (epsilon, mu) = constants[height];
            let (s_wave, p_wave) = (in_s * s_wave, in_p * p_wave);
            std::array::from_fn(|index| {
                let axis = index % 3;
                match (index >= 3, height.is_multiple_of(2)) {
                    (false, true) => s_wave * s[axis] + p_wave * p[axis],
                    (false, false) => -p_wave * slant / epsilon * normal[axis],
                    (true, true) => s_wave * slant / mu * normal[axis],
                    (true, false) => p_wave * s[axis] - s_wave * p[axis],
                }
            })
        };
        let front = self.front();
        let parts = of_s.iter().zip(&of_p).enumerate().map(|(height, (s, p))| match height <= front {
            true => {
                [fields(height, s.incident, p.incident), fields(height, s.total - s.incident, p.total - p.incident)]
            }
            false => [fields(height, s.total, p.total), Fields::default()],
        });
        // A ray is not delayed in a metal, which it hardly enters.
        let squares = constants.iter().map(|(epsilon, mu)| Complex64::from((epsilon * mu).re));
        Solution { wavenumber, parts: parts.collect(), lags: self.lags(&squares.collect::<Vec<_>>(), front) }
    }
}

/// The voltage at an even height, or the current at an odd one.
#[derive(Clone, Copy, Default)]
struct Rung {
    total: Complex64,
    incident: Complex64,
}

/// Solves a `ladder` of shunt admittances and series impedances in turn, which is shorted at its end or goes on for ever.
/// The incident voltage is 1 at the height `sheet`. It is marched backward, the way in which the true solution grows.
fn transmission_line(ladder: &[Complex64], is_shorted: bool, sheet: f64) -> Vec<Rung> {
    // The phase that an outgoing wave gains over the cell that ends at an even height.
    let phase = |height: usize| {
        let phase = 2.0 * (0.5 * (-ladder[height] * ladder[height - 1]).sqrt()).asin();
        Complex64::new(phase.re.abs(), phase.im.abs())
    };
    let mut absorbed = 0.0;
    let opaque = (2..ladder.len()).step_by(2).find(|&height| {
        absorbed += phase(height).im;
        absorbed > OPAQUE
    });
    let last = opaque.unwrap_or(ladder.len() - 1);
    let mut total = vec![Complex64::ZERO; ladder.len()];
    if is_shorted || opaque.is_some() {
        total[last - 1] = Complex64::ONE;
    } else {
        total[last] = Complex64::ONE;
        total[last - 1] = (1.0 - (-Complex64::I * phase(last)).exp()) / ladder[last - 1];
    }
    for height in (1..last).rev() {
        total[height - 1] = total[height + 1] - ladder[height] * total[height];
    }

    let gain = (Complex64::I * phase(2)).exp();
    let admittance = 2.0 * Complex64::I * (0.5 * phase(2)).sin() / ladder[1];
    let voltage = |height: usize| (0.5 * Complex64::I * phase(2) * (height as f64 - sheet)).exp();
    let scale = voltage(0) * (gain - gain.inv()) / (total[2] - total[0] / gain);
    let rung = |(height, total): (usize, Complex64)| Rung {
        total: scale * total,
        incident: voltage(height) * if height % 2 == 0 { Complex64::ONE } else { admittance },
    };
    total.into_iter().enumerate().map(rung).collect()
}
