//! Imprints: packets, solitons and vortices that are put on a state, at its start or while it runs.

mod pattern;

use std::f64::consts::{PI, SQRT_2};

use glam::DVec3;
use num_complex::Complex64;

use super::gauge::Gauge;
use super::schema::imprint::*;
use super::schema::{NLSE, second};
use crate::error::Result;
use crate::physics::profile::LARGEST_PSI;
use crate::scene::{Boundary, Edit, Grid, Settings, Table, Word};
use crate::solvers;
pub use pattern::Pattern;

/// 95% of a Gaussian or a sech of width w lies within this over w of its wave vector.
const SPECTRAL_WIDTH: f64 = 1.4;
/// Random vortices keep to this share of the box, clear of its edges.
const GAS_SPREAD: f64 = 0.85;

/// Below this share of its height, the phase of what is added does not matter.
const FAINTEST: f64 = 1e-8;

enum Form {
    /// Added to ψ: a Gaussian, or a sech across the direction.
    Lump {
        is_soliton: bool,
        width: DVec3,
        height: Complex64,
        wave_vector: DVec3,
    },
    DarkSoliton {
        mach: f64,
    },
    /// Straight lines along the direction, each with its offset and charge.
    Lines(Vec<(DVec3, i32)>),
    Ring {
        radius: f64,
    },
}

pub struct Imprint {
    /// Its entry in the scene, for messages.
    pub key: String,
    form: Form,
    pub center: DVec3,
    direction: DVec3,
    pub healing_length: Option<f64>,
}

pub struct Button {
    /// The edit that presses it once more.
    pub press: solvers::Button,
    pub presses: f64,
    pub imprint: Imprint,
}

/// What they do to one `component`, of which `a` and `s` are given.
pub fn read_all(
    settings: &Settings,
    grid: &Grid,
    component: usize,
    [a, s]: [f64; 2],
) -> Result<(Vec<Imprint>, Vec<Button>)> {
    // A bright soliton's height times its width.
    let balance = (s > 0.0).then(|| (2.0 * a / s).sqrt());
    let has_second = settings.table(&NLSE).has(&second::TABLE);
    let imprint = |table| Imprint::read(table, grid, balance)?.in_component(table, component, has_second);
    let button = |table| {
        let imprint = imprint(table)?;
        let presses = table.number(&PRESSES)?;
        let edits = vec![Edit::set(table.key(PRESSES.key), presses as i64 + 1)];
        Ok(Button { press: solvers::Button { label: table.text(&LABEL)?.to_owned(), edits }, presses, imprint })
    };
    Ok((
        settings.list(&IMPRINTS).iter().map(imprint).collect::<Result<_>>()?,
        settings.list(&BUTTONS).iter().map(button).collect::<Result<_>>()?,
    ))
}

impl Imprint {
    fn read(table: &Table, grid: &Grid, balance: Option<f64>) -> Result<Self> {
        use ImprintKind::*;
        let kind = table.word(&KIND)?;
        let axes_needed = match kind {
            Packet | BrightSoliton | DarkSoliton => 1,
            Vortex | VortexPair | VortexGas => 2,
            VortexRing => 3,
        };
        if grid.axes < axes_needed {
            return Err(table.error(&KIND, format!("\"{}\" needs a grid of {axes_needed} axes", kind.word())));
        }
        let given = table.vector(&DIRECTION).unwrap_or(DVec3::Z).try_normalize();
        let mut direction = given.ok_or_else(|| table.error(&DIRECTION, "must not be zero"))?;
        let form = match kind {
            Packet => Form::lump(table, grid, None)?,
            BrightSoliton => Form::lump(table, grid, Some((direction, balance)))?,
            DarkSoliton => Form::DarkSoliton { mach: table.number(&MACH)? },
            Vortex => {
                direction = if grid.axes == 2 { DVec3::Z } else { direction };
                Form::Lines(vec![(DVec3::ZERO, table.number(&CHARGE)? as i32)])
            }
            VortexPair => {
                // The lines lie as nearly along z as they can.
                let left = DVec3::Z.cross(direction).normalize_or(DVec3::Y);
                direction = direction.cross(left);
                let offset = left * table.number(&RADIUS)?;
                Form::Lines(vec![(offset, 1), (-offset, -1)])
            }
            VortexRing => Form::Ring { radius: table.number(&RADIUS)? },
            VortexGas => Form::gas(grid, table.number(&PAIRS)? as usize, table.number(&SEED)? as u64),
        };
        let healing_length = table.number(&HEALING_LENGTH).ok();
        Ok(Self { key: table.path.clone(), form, center: table.vector(&CENTER)?, direction, healing_length })
    }

    /// Its part in one component. What is carved out of the other adds nothing here.
    fn in_component(mut self, table: &Table, component: usize, has_second: bool) -> Result<Self> {
        let spin = table.vector(&SPIN).unwrap_or_default().map(f64::to_radians);
        let carved = table.number(&COMPONENT).map_or(0, |number| number as usize - 1);
        if !has_second && (spin.x != 0.0 || carved > 0) {
            return Err(table.error(if carved > 0 { &COMPONENT } else { &SPIN }, "needs [nlse.second]"));
        }
        // Exactly 0 at the poles, which a cosine of half the angle is not.
        let [up, down] = [1.0, -1.0].map(|pole| (0.5 + 0.5 * pole * spin.x.cos()).sqrt());
        let share = [up.into(), Complex64::from_polar(down.copysign(spin.x.sin() + 1e-9), spin.y)][component];
        match &mut self.form {
            Form::Lump { height, .. } => *height *= share,
            _ if carved == component => {}
            form => {
                *form = Form::Lump {
                    is_soliton: false,
                    width: DVec3::ONE,
                    height: Complex64::ZERO,
                    wave_vector: DVec3::ZERO,
                };
            }
        }
        Ok(self)
    }

    /// That at its centre, if it is added.
    pub fn wave_vector(&self) -> Option<DVec3> {
        if let Form::Lump { wave_vector, .. } = self.form { Some(wave_vector) } else { None }
    }

    /// What it adds, with the phase that carries it from its centre through a vector potential.
    pub fn covariant_addend(&self, grid: &Grid, gauge: &Gauge, point: DVec3) -> Complex64 {
        let addend = self.addend(grid, point);
        if addend.norm_sqr() <= (FAINTEST * self.height()).powi(2) {
            return addend;
        }
        addend * Complex64::cis(gauge.transport(self.center, point))
    }

    /// Whether it is added to ψ. The others multiply it.
    pub fn adds(&self) -> bool {
        matches!(self.form, Form::Lump { .. })
    }

    /// The net quanta of circulation that it gives, along their axis.
    pub fn winding(&self) -> DVec3 {
        let Form::Lines(lines) = &self.form else { return DVec3::ZERO };
        self.direction * lines.iter().map(|(_, charge)| f64::from(*charge)).sum::<f64>()
    }

    /// The largest |ψ| that it adds.
    pub fn height(&self) -> f64 {
        if let Form::Lump { height, .. } = self.form { height.norm() } else { 0.0 }
    }

    /// How much of its finest variation lies along each axis, from 0 to 1.
    pub fn across(&self, grid: &Grid) -> DVec3 {
        let across = match self.form {
            Form::Lump { is_soliton: true, .. } | Form::DarkSoliton { .. } => self.direction.abs(),
            Form::Lines(_) => (DVec3::ONE - self.direction * self.direction).abs().powf(0.5),
            Form::Lump { .. } | Form::Ring { .. } => DVec3::ONE,
        };
        grid.per_axis(|axis| across[axis])
    }

    pub fn has_vortices(&self) -> bool {
        matches!(self.form, Form::Lines(_) | Form::Ring { .. })
    }

    /// Whether it is a dark soliton whose plane runs out through one.
    pub fn cuts_an_absorbing_side(&self, grid: &Grid) -> bool {
        let cuts = |axis: usize| grid.edges[axis].contains(&Boundary::Absorbing) && self.direction[axis].abs() < 0.99;
        matches!(self.form, Form::DarkSoliton { .. }) && (0..grid.axes).any(cuts)
    }

    /// That which nearly all of what it adds stays under, along each axis.
    pub fn wavenumber(&self, grid: &Grid) -> DVec3 {
        let Form::Lump { width, wave_vector, .. } = self.form else { return DVec3::ZERO };
        let spread = SPECTRAL_WIDTH * self.across(grid) / width;
        (wave_vector * wave_vector + spread * spread).powf(0.5)
    }

    /// Places that stand for what it adds, each with its part of the norm: one spread out from the centre, every way.
    pub fn points(&self, grid: &Grid) -> Vec<(DVec3, f64)> {
        let Form::Lump { width, .. } = self.form else { return Vec::new() };
        let lengths = (PI.sqrt() * width / self.across(grid)).min(grid.size);
        let share = self.height().powi(2) * lengths.element_product() / (2 * grid.axes) as f64;
        let offsets = (0..grid.axes).map(|axis| 0.4 * lengths[axis] * DVec3::AXES[axis]);
        offsets.flat_map(|offset| [(self.center - offset, share), (self.center + offset, share)]).collect()
    }

    /// What it adds at a point. It goes on across periodic edges.
    pub fn addend(&self, grid: &Grid, point: DVec3) -> Complex64 {
        let Form::Lump { is_soliton, width, height, wave_vector } = self.form else { return Complex64::ZERO };
        let offset = grid.nearest_image(point - self.center, (0..grid.axes).filter(|&axis| grid.is_periodic(axis)));
        let envelope = match is_soliton {
            true => (offset / width).dot(self.direction).cosh().recip(),
            false => (-0.5 * (offset / width).length_squared()).exp(),
        };
        height * Complex64::from_polar(envelope, wave_vector.dot(offset))
    }

    /// What it multiplies ψ by at an offset from its centre, in a fluid of this healing length.
    fn factor(&self, offset: DVec3, healing_length: f64) -> Complex64 {
        let healing = self.healing_length.unwrap_or(healing_length);
        let along = offset.dot(self.direction);
        match &self.form {
            Form::Lump { .. } => Complex64::ONE,
            Form::DarkSoliton { mach } => {
                let depth = (1.0 - mach * mach).sqrt();
                Complex64::new(depth * (depth * along / (SQRT_2 * healing)).tanh(), *mach)
            }
            Form::Lines(lines) => {
                let (first, second) = self.direction.any_orthonormal_pair();
                let line = |&(from, charge): &(DVec3, i32)| {
                    let turn = core(Complex64::new((offset - from).dot(first), (offset - from).dot(second)) / healing);
                    (if charge < 0 { turn.conj() } else { turn }).powu(charge.unsigned_abs())
                };
                lines.iter().map(line).product()
            }
            Form::Ring { radius } => {
                let out = (offset - along * self.direction).length();
                let [near, far] =
                    [out - radius, out + radius].map(|across| core(Complex64::new(along, across) / healing));
                near * far.conj()
            }
        }
    }
}

impl Form {
    /// A soliton comes with its direction, and with the product of height and width at which it keeps its shape.
    fn lump(table: &Table, grid: &Grid, soliton: Option<(DVec3, Option<f64>)>) -> Result<Self> {
        let widths = table.numbers(&WIDTH)?;
        let width = DVec3::from_array([0, 1, 2].map(|axis| widths.get(axis).copied().unwrap_or(1.0)));
        let natural = match soliton {
            Some((direction, balance)) => balance.map_or(1.0, |balance| balance * (direction / width).length()),
            None => (PI.powf(0.5 * grid.axes as f64) * width.element_product()).sqrt().recip(),
        };
        let amplitude = table.number(&AMPLITUDE).unwrap_or(natural);
        if amplitude > LARGEST_PSI {
            return Err(table.error(&WIDTH, "makes it too tall for single precision; widen it, or give an amplitude"));
        }
        let height = Complex64::from_polar(amplitude, table.number(&PHASE)?.to_radians());
        Ok(Self::Lump { is_soliton: soliton.is_some(), width, height, wave_vector: table.vector(&WAVE_VECTOR)? })
    }

    /// One vortex somewhere in each of as many plots of the box, so that no two start on top of each other.
    fn gas(grid: &Grid, pairs: usize, mut seed: u64) -> Self {
        let mut random = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (seed >> 11) as f64 / (1u64 << 53) as f64
        };
        let columns = (2.0 * pairs as f64 * grid.size.x / grid.size.y).sqrt().ceil().clamp(1.0, 400.0) as usize;
        let rows = (2 * pairs).div_ceil(columns);
        let mut plots: Vec<_> = (0..columns * rows).map(|plot| (random(), plot)).collect();
        plots.sort_by(|a, b| a.0.total_cmp(&b.0));
        let vortex = |(n, &(_, plot)): (usize, &(f64, usize))| {
            let [x, y] = [(plot % columns, columns), (plot / columns, rows)]
                .map(|(place, count)| (place as f64 + 0.2 + 0.6 * random()) / count as f64 - 0.5);
            (GAS_SPREAD * grid.size * DVec3::new(x, y, 0.0), if n < pairs { 1 } else { -1 })
        };
        Self::Lines(plots[..2 * pairs].iter().enumerate().map(vortex).collect())
    }
}

/// A vortex at this offset in healing lengths. Its density is a Padé approximant of the true one, so it sheds little sound.
fn core(offset: Complex64) -> Complex64 {
    let squared = offset.norm_sqr();
    offset * ((0.3437 + 0.0286 * squared) / (1.0 + squared * (1.0 / 3.0 + 0.0286 * squared))).sqrt()
}
