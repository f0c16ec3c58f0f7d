//! The fields on the GPU: their buffers, and the kernels that turn tallies into sources and step Maxwell's equations.

use glam::{DVec4, UVec2, Vec4};

use super::layout::{CELL_GROUP, Cell, DEPOSIT_BITS, Mesh, Tiling};
use super::plasma::Plasma;
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};

pub struct Maxwell {
    mesh: Mesh,
    groups: [u32; 3],
    smoothing: u32,
    /// The present fields, and room for the next.
    pub grids: [Buffer; 2],
    /// The tallies that the next step fills, which are zero, and those that it clears.
    pub current_tallies: [Buffer; 2],
    pub charge_tallies: Buffer,
    /// The charge density, and the miss in Gauss's law.
    pub charges: Buffer,
    pub node_counts: Buffer,
    /// Current or charge on its way through the filter.
    densities: [Buffer; 2],
    weights: Buffer,

    advance: Kernel,
    collect_current: Option<Kernel>,
    filter: Option<Kernel>,
    shift: Option<Kernel>,
    /// Compiled when the charge is first asked for.
    charge_kernels: Option<[Kernel; 2]>,
}

impl Maxwell {
    /// Advance, collect current, collect charge, smooth, Gauss and shift.
    pub fn shaders(plasma: &Plasma) -> [Shader; 6] {
        let tallying = |file, components| {
            plasma.shader(file).constant("SPECIES", plasma.species.len()).constant("COMPONENTS", components)
        };
        [
            tallying("pic/maxwell", 3)
                .flag("NEIGHBOURS_ONLY", true)
                .flag("SMOOTHED", plasma.smoothing > 0)
                .constant("LASERS", plasma.lasers.len()),
            tallying("pic/collect", 3),
            tallying("pic/collect", 1).flag("CHARGE", true),
            plasma.shader("pic/smooth"),
            plasma.shader("pic/gauss"),
            plasma.shader("pic/shift_fields"),
        ]
    }

    pub fn new(gpu: &Gpu, plasma: &Plasma, grid: &[Cell]) -> Result<Self> {
        let ([advance, collect, _, smooth, _, shift], nodes) = (Self::shaders(plasma), plasma.nodes() as u64);
        let tally_bytes = 8 * nodes * u64::from(Tiling::of(&plasma.grid).copies) * plasma.species.len() as u64;
        let weights: Vec<f32> = plasma.species.iter().map(|s| (s.charge * s.weight()) as f32).collect();
        let is_smoothed = plasma.smoothing > 0;
        let if_smoothed = |shader, entry| is_smoothed.then(|| gpu.kernel("Smoothing", shader, entry)).transpose();
        Ok(Self {
            mesh: mesh(plasma),
            groups: spread(nodes.div_ceil(CELL_GROUP.into())),
            smoothing: plasma.smoothing,
            grids: [(); 2].map(|()| gpu.upload("fields", grid)),
            current_tallies: [true, !is_smoothed].map(|used| gpu.zeroed("current", u64::from(used) * 3 * tally_bytes)),
            charge_tallies: gpu.zeroed("charge tallies", tally_bytes),
            charges: gpu.zeroed("charge density", 8 * nodes),
            node_counts: gpu.upload("node counts", &[plasma.grid.nodes().truncate()]),
            densities: [true, is_smoothed].map(|used| gpu.zeroed("densities", u64::from(used) * 16 * nodes)),
            weights: gpu.upload("species weights", &weights),
            advance: gpu.kernel("Fields", &advance, "advance")?,
            collect_current: if_smoothed(&collect, "collect")?,
            filter: if_smoothed(&smooth, "filter_once")?,
            shift: plasma.motion.map(|_| gpu.kernel("Moving window", &shift, "shift")).transpose()?,
            charge_kernels: None,
        })
    }

    pub fn change(&mut self, plasma: &Plasma) {
        self.mesh = mesh(plasma);
    }

    /// One step, from the tallied current. `time` is that of the step's middle.
    pub fn advance(&mut self, encoder: &mut Encoder, plasma: &Plasma, time: f64, cells_moved: u64) {
        for (wave, laser) in self.mesh.waves.iter_mut().zip(&plasma.lasers) {
            *wave = laser.wave(time, cells_moved as f64 * plasma.spacing().x);
        }
        let ([grid, next_grid], [tallies, idle_tallies]) = (&self.grids, &self.current_tallies);
        if let Some(collect) = &self.collect_current {
            let current = self.collect(encoder, collect, tallies);
            encoder.dispatch(&self.advance, &self.mesh, &[current, grid, next_grid], self.groups);
        } else {
            let buffers = [&self.weights, grid, next_grid, tallies, idle_tallies];
            encoder.dispatch(&self.advance, &self.mesh, &buffers, self.groups);
            self.current_tallies.reverse();
        }
        self.grids.reverse();
    }

    /// Clears the tallies, and returns their smoothed densities.
    fn collect(&self, encoder: &mut Encoder, kernel: &Kernel, tallies: &Buffer) -> &Buffer {
        let mut densities = self.densities.each_ref();
        encoder.dispatch(kernel, &self.mesh, &[&self.weights, tallies, densities[0]], self.groups);
        for filter in self.filter.iter().cycle().take(self.smoothing as usize) {
            encoder.dispatch(filter, &self.mesh, &densities, self.groups);
            densities.reverse();
        }
        densities[0]
    }

    /// Fills `charges` from the tallied charge. If the box has `just_moved`, it finds the fixed charge at the ends.
    pub fn balance(&mut self, encoder: &mut Encoder, plasma: &Plasma, just_moved: bool) -> Result<()> {
        if self.charge_kernels.is_none() {
            let [_, _, collect, _, gauss, _] = Self::shaders(plasma);
            let kernel = |shader, entry| encoder.gpu().kernel("Charge density", shader, entry);
            self.charge_kernels = Some([kernel(&collect, "collect")?, kernel(&gauss, "balance")?]);
        }
        if let Some([collect, balance]) = &self.charge_kernels {
            let charge = self.collect(encoder, collect, &self.charge_tallies);
            let mesh = Mesh { unsettled: i32::from(just_moved) * (1 + self.smoothing as i32), ..self.mesh };
            encoder.dispatch(balance, &mesh, &[charge, &self.grids[0], &self.charges], self.groups);
        }
        Ok(())
    }

    /// Moves the box on by one cell.
    pub fn shift(&mut self, encoder: &mut Encoder) {
        if let Some(shift) = &self.shift {
            encoder.dispatch(shift, &self.mesh, &self.grids.each_ref(), self.groups);
            self.grids.reverse();
        }
    }

    pub fn memory(&self) -> u64 {
        let pairs = [&self.grids, &self.current_tallies, &self.densities].into_iter().flatten();
        pairs.chain([&self.charge_tallies, &self.charges]).map(Buffer::size).sum()
    }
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
        padding: UVec2::ZERO,
    }
}
