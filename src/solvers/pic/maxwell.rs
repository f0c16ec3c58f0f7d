//! The fields on the GPU: their buffers, and the kernels that turn tallies into sources and step Maxwell's equations.

use glam::{DVec3, DVec4, UVec2, Vec4};

use super::exterior::Exterior;
use super::layout::{CELL_GROUP, DEPOSIT_BITS, Mesh, Scale, Tiling};
use super::plasma::{Filter, Plasma};
use super::state::State;
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};

pub struct Maxwell {
    mesh: Mesh,
    groups: [u32; 3],
    smoothing: Filter,
    /// The present fields, and room for the next.
    pub grids: [Buffer; 2],
    /// The tallies that the next step fills, which are zero, and those that it clears.
    pub current_tallies: [Buffer; 2],
    pub charge_tallies: Buffer,
    /// The charge density, the miss in Gauss's law, and the squared plasma frequency.
    pub charges: Buffer,
    pub node_counts: Buffer,
    /// Current or charge on its way through the filter.
    densities: [Buffer; 2],
    pub scales: Buffer,
    /// As in `shaders/pic/flow.wgsl`.
    pub flows: Buffer,
    exterior: Exterior,
    exterior_waves: Buffer,

    advance: Kernel,
    collect_current: Option<Kernel>,
    filter: Option<Kernel>,
    /// Book the first column, shift, and book the last.
    shift: Vec<Kernel>,
    /// Compiled when the charge is first asked for.
    charge_kernels: Option<[Kernel; 2]>,
}

impl Maxwell {
    /// Advance, collect current, collect charge, smooth, Gauss, shift and rebook.
    pub fn shaders(plasma: &Plasma) -> [Shader; 7] {
        let tallying = |file, components| {
            plasma
                .shader(file)
                .flag("FAINT", plasma.has_slow_species())
                .constant("SPECIES", plasma.species.len())
                .constant("COMPONENTS", components)
        };
        [
            tallying("pic/maxwell", 3)
                .flag("NEIGHBOURS_ONLY", true)
                .flag("SMOOTHED", plasma.filter.passes > 0)
                .flag("FLOWS", has_flows(plasma))
                .constant("LASERS", plasma.lasers.len()),
            tallying("pic/collect", 3),
            tallying("pic/collect", 1).flag("CHARGE", true),
            plasma.shader("pic/smooth"),
            plasma.shader("pic/gauss").flag("FAINT", plasma.has_slow_species()),
            plasma.shader("pic/shift_fields"),
            plasma.shader("pic/rebook"),
        ]
    }

    pub fn new(gpu: &Gpu, plasma: &Plasma, state: &State, cells_moved: u64) -> Result<Self> {
        let ([advance, collect, _, smooth, _, shift, _], nodes) = (Self::shaders(plasma), plasma.nodes() as u64);
        let tally_bytes = 8 * nodes * u64::from(Tiling::of(&plasma.grid).copies) * plasma.species.len() as u64;
        let exterior = Exterior::new(plasma, cells_moved)?;
        let shifts = ["book_first_column", "shift", "book_last_column"].into_iter().filter(|_| plasma.motion.is_some());
        let is_smoothed = plasma.filter.passes > 0;
        let if_smoothed = |shader, entry| is_smoothed.then(|| gpu.kernel("Smoothing", shader, entry)).transpose();
        Ok(Self {
            mesh: mesh(plasma),
            groups: spread(nodes.div_ceil(CELL_GROUP.into())),
            smoothing: plasma.filter,
            grids: [(); 2].map(|()| gpu.upload("fields", &state.grid)),
            current_tallies: [true, !is_smoothed].map(|used| gpu.zeroed("current", u64::from(used) * 3 * tally_bytes)),
            charge_tallies: gpu.zeroed("charge tallies", tally_bytes),
            charges: gpu.zeroed("charge density", 16 * nodes),
            node_counts: gpu.upload("node counts", &[plasma.grid.nodes().truncate()]),
            densities: [true, is_smoothed].map(|used| gpu.zeroed("densities", u64::from(used) * 16 * nodes)),
            scales: scales(gpu, plasma),
            flows: gpu.upload("energy flows", &state.flows),
            exterior_waves: gpu.upload("exterior", &exterior.waves()),
            exterior,
            advance: gpu.kernel("Fields", &advance, "advance")?,
            collect_current: if_smoothed(&collect, "collect")?,
            filter: if_smoothed(&smooth, "filter_once")?,
            shift: shifts.map(|entry| gpu.kernel("Moving window", &shift, entry)).collect::<Result<_>>()?,
            charge_kernels: None,
        })
    }

    pub fn change(&mut self, encoder: &mut Encoder, plasma: &Plasma) -> Result<()> {
        let (gpu, [advance, collect, .., rebook]) = (&encoder.gpu().clone(), Self::shaders(plasma));
        self.advance = gpu.kernel("Fields", &advance, "advance")?;
        if let Some(kernel) = &mut self.collect_current {
            *kernel = gpu.kernel("Smoothing", &collect, "collect")?;
        }
        self.charge_kernels = None;
        let before = std::mem::replace(&mut self.mesh, mesh(plasma));
        if before.time_step != self.mesh.time_step {
            for (entry, mesh) in [("withdraw", &before), ("pay_in", &self.mesh)] {
                let kernel = gpu.kernel("Change of step", &rebook, entry)?;
                encoder.dispatch(&kernel, mesh, &[&self.grids[0], &self.flows], self.groups);
            }
        }
        self.scales = scales(gpu, plasma);
        Ok(())
    }

    /// Those of `shaders/pic/read_audit.wgsl`.
    pub fn audit_buffers(&self, gpu: &Gpu) -> Vec<Buffer> {
        vec![gpu.upload("mesh", &[self.mesh]), self.grids[0].clone(), self.flows.clone()]
    }

    /// One step, from the tallied current. `time` is that of the step's middle.
    pub fn advance(&mut self, encoder: &mut Encoder, plasma: &Plasma, time: f64, cells_moved: u64) {
        for (wave, laser) in self.mesh.waves.iter_mut().zip(&plasma.lasers) {
            let feed = laser.feed(plasma.spacing().x, plasma.time_step) as f32;
            *wave = feed * laser.wave(time, cells_moved as f64 * plasma.spacing().x);
        }
        let ([grid, next_grid], [tallies, idle_tallies]) = (&self.grids, &self.current_tallies);
        let outside =
            &[&self.flows, &self.exterior_waves][..usize::from(has_flows(plasma)) + usize::from(plasma.is_open())];
        if let Some(collect) = &self.collect_current {
            let current = self.collect(encoder, collect, tallies);
            encoder.dispatch(&self.advance, &self.mesh, &[&[current, grid, next_grid], outside].concat(), self.groups);
        } else {
            let buffers = [&[&self.scales, grid, next_grid, tallies, idle_tallies], outside].concat();
            encoder.dispatch(&self.advance, &self.mesh, &buffers, self.groups);
            self.current_tallies.reverse();
        }
        self.grids.reverse();
    }

    /// Clears the tallies, and returns their smoothed densities.
    fn collect(&self, encoder: &mut Encoder, kernel: &Kernel, tallies: &Buffer) -> &Buffer {
        let mut densities = self.densities.each_ref();
        encoder.dispatch(kernel, &self.mesh, &[&self.scales, tallies, densities[0]], self.groups);
        for (filter, side) in self.filter.iter().cycle().zip(self.smoothing.sides()) {
            encoder.dispatch(filter, &Mesh { filter_side: side as f32, ..self.mesh }, &densities, self.groups);
            densities.reverse();
        }
        densities[0]
    }

    /// Fills `charges` from the tallied charge. If the box has `just_moved`, it finds the fixed charge at the ends.
    pub fn balance(&mut self, encoder: &mut Encoder, plasma: &Plasma, just_moved: bool) -> Result<()> {
        if self.charge_kernels.is_none() {
            let [_, _, collect, _, gauss, ..] = Self::shaders(plasma);
            let kernel = |shader, entry| encoder.gpu().kernel("Charge density", shader, entry);
            self.charge_kernels = Some([kernel(&collect, "collect")?, kernel(&gauss, "balance")?]);
        }
        if let Some([collect, balance]) = &self.charge_kernels {
            let charge = self.collect(encoder, collect, &self.charge_tallies);
            let mesh =
                Mesh { unsettled: i32::from(just_moved) * (1 + self.smoothing.sides().count() as i32), ..self.mesh };
            encoder.dispatch(balance, &mesh, &[charge, &self.grids[0], &self.charges], self.groups);
        }
        Ok(())
    }

    /// Moves the box on by one cell.
    pub fn shift(&mut self, encoder: &mut Encoder, plasma: &Plasma) -> Result<()> {
        let [book_first, shift, book_last] = &self.shift[..] else { return Ok(()) };
        if self.exterior.shift(plasma)? {
            self.exterior_waves = encoder.gpu().upload("exterior", &self.exterior.waves());
        }
        let ahead = encoder.gpu().upload("fields ahead", &self.exterior.last_column(plasma)?);
        let ([old, fresh], rows) = (&self.grids, [plasma.grid.nodes().y.div_ceil(CELL_GROUP), 1, 1]);
        encoder.dispatch(book_first, &self.mesh, &[old, fresh, &ahead, &self.flows], rows);
        encoder.dispatch(shift, &self.mesh, &[old, fresh, &ahead, &self.flows], self.groups);
        encoder.dispatch(book_last, &self.mesh, &[fresh, old, &ahead, &self.flows], rows);
        self.grids.reverse();
        Ok(())
    }
}

/// Whether anything but the particles can do work on the fields.
fn has_flows(plasma: &Plasma) -> bool {
    plasma.is_open() || plasma.background_current != DVec3::ZERO
}

fn scales(gpu: &Gpu, plasma: &Plasma) -> Buffer {
    let scales = plasma.species.iter().map(|species| Scale {
        gains: Vec4::ONE,
        charge: (species.charge * species.weight) as f32,
        stiffness: (species.charge * species.charge * species.weight / species.mass) as f32,
        padding: UVec2::ZERO,
    });
    // A binding must hold one, even with no species.
    gpu.upload("species scales", &scales.chain([bytemuck::Zeroable::zeroed()]).collect::<Vec<_>>())
}

fn mesh(plasma: &Plasma) -> Mesh {
    let (charge_unit, across) = (plasma.fixed_point.charge_unit(), 0.5f64.powi(DEPOSIT_BITS as i32));
    let flux = charge_unit * plasma.spacing() / plasma.time_step;
    Mesh {
        waves: Default::default(),
        beams: std::array::from_fn(|n| plasma.lasers.get(n).map_or(Vec4::ZERO, |laser| laser.beam)),
        tally_units: DVec4::new(flux.x, if plasma.is_plane() { flux.y } else { across }, across, charge_unit).as_vec4(),
        background_current: plasma.background_current.as_vec3().extend(0.0),
        cells: plasma.grid.cells.truncate().as_ivec2(),
        spacing: plasma.spacing().as_vec2(),
        courant: (plasma.time_step / plasma.spacing()).as_vec2(),
        time_step: plasma.time_step as f32,
        unsettled: 0,
        zero: UVec2::ZERO,
        background_b: plasma.background_b.as_vec3().extend(0.0),
        filter_side: 0.0,
        charge_rounding: (16.0 * charge_unit * plasma.ion_charge_density()) as f32,
    }
}
