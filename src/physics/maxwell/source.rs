//! A `[[source]]`: its kind and its geometry.

use glam::DVec3;

use super::beam::GaussianBeam;
use super::keys::source::*;
use super::signal::Signal;
use super::yee::{Component, Mode};
use crate::error::Result;
use crate::formula::Formula;
use crate::scene::{Cuboid, Grid, Table};

/// A line may wind round a periodic box for this many cells.
const LONGEST_LINE: f64 = 1e5;

#[derive(Clone)]
pub enum Kind {
    /// A current along a segment, which for a point has no extent.
    Current {
        extent: DVec3,
        magnetic: bool,
    },
    Wave(Wave),
}

#[derive(Clone)]
pub struct Wave {
    pub direction: DVec3,
    pub ellipticity: f64,
    pub beam: Option<GaussianBeam>,
    pub guide: Option<Guide>,
    /// The box that a plane wave is to be held in, if the scene gives one.
    pub enclosure: Option<Cuboid>,
}

/// Which mode of which waveguide a source launches.
#[derive(Clone)]
pub struct Guide {
    pub axis: usize,
    /// The sides of the window round the source's centre in which the mode is found.
    pub window: DVec3,
    pub order: usize,
}

/// One frequency of one source.
#[derive(Clone)]
pub struct Source {
    pub path: String,
    /// Waves that differ only in frequency and amplitude share this number.
    pub lamp: usize,
    pub kind: Kind,
    /// For a plane wave in a box of its own, where it first meets that.
    pub center: DVec3,
    /// The unit direction of the current, or of the wave's E.
    pub polarization: DVec3,
    pub amplitude: f64,
    pub profile: Formula,
    pub signal: Signal,
}

impl Source {
    pub fn read(table: &Table, grid: &Grid, mode: Mode) -> Result<Self> {
        let mut center = table.vector(&CENTER)?;
        if !grid.contains(center) {
            return Err(table.error(&CENTER, "lies outside the box, which is centred on the origin"));
        }
        let named = table.word::<Component>(&COMPONENT).ok();
        if let Some(absent) = named.filter(|component| !mode.has(*component)) {
            return Err(table.error(&COMPONENT, mode.lacks(absent)));
        }
        let (magnetic, along) = match (named, table.vector(&POLARIZATION).ok()) {
            (Some(_), Some(_)) => return Err(table.error(&POLARIZATION, "cannot go with \"component\"")),
            (_, Some(vector)) => (false, vector.normalize_or_zero()),
            _ => (named.unwrap_or(mode.main()).magnetic, DVec3::AXES[named.unwrap_or(mode.main()).axis]),
        };
        let mut driven = (0..3).filter(|&axis| along[axis] != 0.0).map(|axis| Component { magnetic, axis });
        if let Some(absent) = driven.find(|component| !mode.has(*component)) {
            return Err(table.error(&POLARIZATION, mode.lacks(absent)));
        }
        let (kind, polarization) = match table.word(&KIND)? {
            Form::Point => (Kind::Current { extent: DVec3::ZERO, magnetic }, along),
            Form::Line => {
                let mut extent = table.vector(&SIZE).unwrap_or(DVec3::Y * grid.size);
                let axis = extent.abs().max_position();
                if grid.is_periodic(axis) && extent.abs().element_sum() == extent[axis].abs() {
                    // Beyond one period it would lie on itself.
                    extent[axis] = extent[axis].clamp(-grid.size[axis], grid.size[axis]);
                }
                let longest = LONGEST_LINE.max(4.0 * grid.cells.as_dvec3().length());
                if extent == DVec3::ZERO || (extent / grid.spacing()).length() > longest {
                    return Err(table.error(&SIZE, format!("must not be zero, nor over {longest:.0} cells long")));
                }
                (Kind::Current { extent, magnetic }, along)
            }
            Form::PlaneWave | Form::GaussianBeam | Form::Guided => {
                let wave = Wave::read(table, grid, mode)?;
                let ways = DVec3::select(wave.direction.cmpeq(DVec3::ZERO), DVec3::ZERO, wave.direction.signum());
                center -= wave.enclosure.map_or(DVec3::ZERO, |own| ways * own.half);
                let electric = if magnetic { along.cross(wave.direction) } else { along.reject_from(wave.direction) };
                let is_unchosen = named.is_none() && !table.has(&POLARIZATION);
                let electric =
                    electric.try_normalize().filter(|_| electric.length() > 1e-9).or(is_unchosen.then_some(DVec3::X));
                (Kind::Wave(wave), electric.unwrap_or_default())
            }
        };
        if polarization == DVec3::ZERO {
            let param = if named.is_some() { &COMPONENT } else { &POLARIZATION };
            return Err(table.error(param, "must not be zero, nor lie along the wave's direction"));
        }
        Ok(Self {
            path: table.path.clone(),
            lamp: 0,
            kind,
            center,
            polarization,
            amplitude: table.number(&AMPLITUDE)?,
            profile: table.formula(&PROFILE)?.clone(),
            signal: Signal::read(table, grid)?,
        })
    }

    /// With neither a waist nor a profile.
    pub fn is_plane_wave(&self) -> bool {
        matches!(self.kind, Kind::Wave(Wave { beam: None, guide: None, .. })) && self.profile.constant().is_some()
    }
}

impl Wave {
    fn read(table: &Table, grid: &Grid, mode: Mode) -> Result<Self> {
        let direction =
            table.vector(&DIRECTION)?.try_normalize().ok_or_else(|| table.error(&DIRECTION, "must not be zero"))?;
        let ellipticity = table.number(&ELLIPTICITY).unwrap_or(0.0);
        if ellipticity != 0.0 && mode != Mode::Full {
            return Err(table.error(&ELLIPTICITY, "needs a 3D grid, or fdtd.polarization = \"both\""));
        }
        let beam = table.number(&WAIST).and_then(|waist| Ok(GaussianBeam { waist, focus: table.number(&FOCUS)? }));
        let mut wave = Self { direction, ellipticity, beam: beam.ok(), guide: None, enclosure: None };
        let size = table.vector(&SIZE).ok().map(DVec3::abs);
        if let Ok(order) = table.number(&ORDER) {
            let axis = direction.abs().max_position();
            if direction[axis].abs() < 1.0 - 1e-9 {
                return Err(table.error(&DIRECTION, "must lie along an axis, for a guide's mode"));
            }
            wave.guide = Some(Guide { axis, window: size.unwrap_or(2.0 * grid.size), order: order as usize });
        } else if let Some(size) = size {
            let region = Cuboid { center: table.vector(&CENTER)?, half: 0.5 * size };
            let fits = |axis: usize| match grid.fills_period(region, axis) {
                true => direction[axis] == 0.0,
                false => size[axis] > 0.0 && region.center[axis].abs() + region.half[axis] < 0.5 * grid.size[axis],
            };
            if !(0..grid.axes).all(fits) || table.formula(&PROFILE)?.constant().is_none() {
                let cause = "must make a box that lies within the grid, for a wave with no profile. \
                             It may fill a periodic axis along which the wave does not travel";
                return Err(table.error(&SIZE, cause));
            }
            wave.enclosure = Some(region);
        }
        Ok(wave)
    }

    /// The normal of the launching sheet. It has no part along a periodic axis if that can be helped, so that the sheet joins up.
    pub fn sheet_normal(&self, grid: &Grid) -> DVec3 {
        let open = DVec3::select(grid.periodic_axes(), DVec3::ZERO, self.direction);
        let steepest = DVec3::AXES[self.direction.abs().max_position()];
        (if open.length() > 1e-9 { open } else { steepest * self.direction }).normalize()
    }

    /// The periodic axes that the sheet runs along.
    pub fn seams(&self, grid: &Grid) -> impl Iterator<Item = usize> {
        let normal = self.sheet_normal(grid);
        (0..grid.axes).filter(move |&axis| grid.is_periodic(axis) && normal[axis] == 0.0)
    }
}
