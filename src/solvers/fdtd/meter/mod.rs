//! Meters: each reading is a sum over a field that exists only for it, whose nodes are the points of a quadrature.

pub mod keys;

use std::f64::consts::{PI, TAU};

use glam::{DVec3, IVec4, UVec3, Vec4};

use super::sizes::Sizes;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Gpu};
use crate::ops::{Field, FieldKind, Lattice};
use crate::physics::maxwell::{Model, tiled};
use crate::scene::{Param, Table};
use crate::solvers::{Meter, MeterForm, Readout, Total, Units};
use crate::units::UnitSystem;
use keys::*;

/// Points to a cell, along a curve and along each way over a surface.
const DENSITY: [f64; 2] = [6.0, 3.0];

gpu_struct! {
    /// Places are in cells.
    #[derive(PartialEq)]
    pub struct Quadrature {
        /// A round meter's centre and its radius as a length; or a line's two ends.
        start: Vec4,
        end: Vec4,
        /// The first node of a box round it, and its axis.
        first: IVec4,
        count: u32,
        padding: u32,
        more_padding: glam::UVec2,
    }
}

impl Quadrature {
    pub fn buffer(&self, gpu: &Gpu) -> (&'static str, Buffer) {
        ("meter", gpu.upload("meter", &[*self]))
    }
}

struct Reader<'a> {
    table: &'a Table,
    model: &'a Model,
    units: &'a Units,
    system: &'a UnitSystem,
    name: &'a str,
}

pub fn read(table: &Table, model: &Model, units: &Units, system: &UnitSystem) -> Result<Meter> {
    let name = table.text(&NAME)?;
    let reader = Reader { table, model, units, system, name };
    let sizes = Sizes::of(model);
    let kind = table.word(&KIND)?;
    let (form, readouts) = match kind {
        Instrument::Voltmeter => reader.voltmeter(sizes)?,
        Instrument::TestCharge => reader.test_charge(sizes)?,
        _ => reader.round(kind, sizes)?,
    };
    let setting = format!("{kind:?} {form:?} {:?}", table.get(CHARGE.key));
    Ok(Meter { path: table.path.clone(), setting, form, readouts, is_plotted: table.flag(&PLOT) })
}

impl Reader<'_> {
    /// A point that has so much room round it.
    fn point(&self, param: &Param, room: DVec3) -> Result<DVec3> {
        let point = self.table.vector(param)?;
        match [-room, room].iter().all(|side| self.model.grid.contains(point + side)) {
            true => Ok(point),
            false => Err(self.table.error(param, "puts some of the meter outside the box")),
        }
    }

    fn quadrature(&self, [start, end]: [DVec3; 2], radius: f64, count: f64) -> Quadrature {
        let nodes = Lattice::on(&self.model.grid, [false; 3]);
        let [start, end] = [start, end].map(|point| nodes.locate(point).extend(radius).as_vec4());
        Quadrature { start, end, count: count.ceil().max(1.0) as u32, ..bytemuck::Zeroable::zeroed() }
    }

    /// `value` is a call to a function of `fdtd/meter.wgsl`.
    fn field(&self, value: &str, quadrature: Quadrature, counts: UVec3) -> Field {
        let shader =
            tiled::shader("fdtd/meter", self.model).structure::<Quadrature>().flag("POTENTIAL", self.model.is_static);
        let lattice = Lattice { axes: 3, counts, ..Lattice::list(0) };
        Field::new(self.name, "", FieldKind::Signed, lattice, shader).with_value(value).with_source(quadrature)
    }

    fn readout(&self, suffix: &str, [label, symbol, quantity]: [&'static str; 3], field: Field, size: f64) -> Readout {
        let total = Total::of(&format!("{}{suffix}", self.name), label, field, |all| all.sum.x);
        Readout { total, symbol, unit: self.units.of(quantity), resolution: 1e-3 * size }
    }

    fn round(&self, kind: Instrument, sizes: Sizes) -> Result<(MeterForm, Vec<Readout>)> {
        let grid = &self.model.grid;
        let radius = self.table.number(&RADIUS)?;
        let axis = self.table.word::<Normal>(&NORMAL).map_or(2, |normal| normal as usize);
        if grid.axes == 2 && axis != 2 {
            return Err(self.table.error(&NORMAL, "must be z in a plane"));
        }
        let is_loop = kind != Instrument::Gauss;
        let room = grid.per_axis(|own| if is_loop && own == axis { 0.0 } else { radius });
        let center = self.point(&CENTER, room)?;
        let [low, high] = self.model.interior();
        let slack = 1e-9 * radius;
        let is_in_layer = (center - room + slack).cmplt(low).any() || (center + room - slack).cmpgt(high).any();
        if is_in_layer && !self.model.is_static {
            return Err(self
                .table
                .error(&CENTER, "puts some of the meter in the absorbing layer, which is no real space"));
        }
        let cells = radius / grid.finest_spacing();
        let count =
            if is_loop || grid.axes == 2 { TAU * cells * DENSITY[0] } else { 4.0 * PI * (cells * DENSITY[1]).powi(2) };
        let mut quadrature = self.quadrature([center; 2], radius, count.max(64.0));
        let [first, last] = [-1.0, 1.0].map(|side| {
            let place = (center + side * room - grid.corner()) / grid.spacing() + grid.per_axis(|_| 1.5 * side);
            place.floor().clamp(DVec3::ZERO, (grid.nodes() - 1).as_dvec3()).as_uvec3()
        });
        quadrature.first = first.as_ivec3().extend(axis as i32);
        let around = |value| self.field(value, quadrature, UVec3::new(quadrature.count, 1, 1));
        let within = |value| self.field(value, quadrature, last - first + 1);
        let is_stepped = !self.model.is_static;
        let ([outer, inner], size) = match kind {
            Instrument::Gauss => (
                [
                    (["Flux of D", r"$\oint\mathbf{D}\cdot d\mathbf{A}$", "charge"], around("flux(node.x)")),
                    (["Charge inside", r"$Q_\text{inside}$", "charge"], within("charge_within(node)")),
                ],
                sizes.charge,
            ),
            Instrument::Ampere => {
                let enclosed = if is_stepped { r"$I + d\Phi_D/dt$" } else { r"$I_\text{inside}$" };
                (
                    [
                        (
                            ["Circulation of H", r"$\oint\mathbf{H}\cdot d\mathbf{l}$", "current"],
                            around("circulation(true, node.x)"),
                        ),
                        (["Current inside", enclosed, "current"], within("curl_within(true, node)")),
                    ],
                    sizes.current,
                )
            }
            _ => (
                [
                    (
                        ["Circulation of E", r"$\oint\mathbf{E}\cdot d\mathbf{l}$", "potential"],
                        around("circulation(false, node.x)"),
                    ),
                    (["Fall of the flux of B", r"$-d\Phi_B/dt$", "potential"], within("curl_within(false, node)")),
                ],
                sizes.voltage,
            ),
        };
        let form =
            if is_loop { MeterForm::Loop { center, radius, axis } } else { MeterForm::Surface { center, radius } };
        Ok((form, vec![self.readout("", outer.0, outer.1, size), self.readout("_inside", inner.0, inner.1, size)]))
    }

    fn voltmeter(&self, sizes: Sizes) -> Result<(MeterForm, Vec<Readout>)> {
        let ends = [self.point(&FROM, DVec3::ZERO)?, self.point(&TO, DVec3::ZERO)?];
        let count = DENSITY[0] * ends[0].distance(ends[1]) / self.model.grid.finest_spacing();
        let quadrature = self.quadrature(ends, 0.0, if self.model.is_static { 1.0 } else { count });
        let field = self.field("rise(node.x)", quadrature, UVec3::new(quadrature.count, 1, 1));
        Ok((MeterForm::Leads(ends), vec![self.readout("", ["Voltage", "$V$", "potential"], field, sizes.voltage)]))
    }

    fn test_charge(&self, sizes: Sizes) -> Result<(MeterForm, Vec<Readout>)> {
        let at = self.point(&CENTER, DVec3::ZERO)?;
        let charge = self.table.number(&CHARGE)?;
        let field = self.field("field_at_start()", self.quadrature([at; 2], 0.0, 1.0), UVec3::ONE);
        let usual = charge.abs() * sizes.electric;
        let unit = self.system.suited(self.units.of("force"), usual);
        let readout = |suffix: &str, label, symbol, part: fn(DVec3) -> f64| {
            let total = Total::of(&format!("{}{suffix}", self.name), label, field.clone(), move |all| {
                part(charge * all.sum.truncate())
            });
            Readout { total, symbol, unit, resolution: 1e-3 * usual }
        };
        let mut readouts = vec![
            readout("", "Force", "$F$", DVec3::length),
            readout("_x", "Force along x", "", |force| force.x),
            readout("_y", "Force along y", "", |force| force.y),
            readout("_z", "Force along z", "", |force| force.z),
        ];
        readouts.truncate(1 + self.model.grid.axes);
        Ok((MeterForm::Force { at, usual }, readouts))
    }
}
