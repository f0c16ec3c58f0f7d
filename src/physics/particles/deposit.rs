//! What particles have deposited, as whole-number tallies, and the kernels that turn those into J and ρ.

use glam::{DVec4, UVec2, Vec4};

use super::plasma::Plasma;
use super::position::DEPOSIT_BITS;
use super::tiling::{self, Scale};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::physics::maxwell::nodal::{self, Mesh};

pub struct Deposit {
    /// The tallies that the next step fills, which are zero, and those that it clears.
    pub current_tallies: [Buffer; 2],
    pub charge_tallies: Buffer,
    /// The charge density, the miss in Gauss's law, and the squared plasma frequency.
    pub charges: Buffer,
    /// Current or charge on its way through the filter.
    densities: [Buffer; 2],
    pub scales: Buffer,
    /// Collect the current, and filter it; none if the fields read the tallies.
    smoothing: Option<[Kernel; 2]>,
    /// Collect the charge, and balance it. They are compiled when it is first asked for.
    charge_kernels: Option<[Kernel; 2]>,
}

impl Deposit {
    /// The current as the fields' kernel takes it; then collect current, collect charge, smooth and Gauss.
    pub fn shaders(plasma: &Plasma) -> [Shader; 5] {
        let shader = |file| plasma.shader(file).flag("FAINT", plasma.has_slow_species());
        let tallying =
            |file, parts| shader(file).constant("SPECIES", plasma.species.len()).constant("COMPONENTS", parts);
        [
            tallying("particles/current", 3).flag("COLLECTED", is_collected(plasma)),
            tallying("particles/collect", 3),
            tallying("particles/collect", 1).flag("CHARGE", true),
            plasma.shader("particles/smooth"),
            shader("particles/gauss"),
        ]
    }

    pub fn new(gpu: &Gpu, plasma: &Plasma) -> Result<Self> {
        let nodes = plasma.nodes() as u64;
        let tally_bytes = 8 * nodes * u64::from(tiling::copies(plasma.grid())) * plasma.species.len() as u64;
        let is_smoothed = plasma.filter.passes > 0;
        Ok(Self {
            current_tallies: [true, !is_smoothed].map(|used| gpu.zeroed("current", u64::from(used) * 3 * tally_bytes)),
            charge_tallies: gpu.zeroed("charge tallies", tally_bytes),
            charges: gpu.zeroed("charge density", 16 * nodes),
            densities: [true, is_smoothed].map(|used| gpu.zeroed("densities", u64::from(used) * 16 * nodes)),
            scales: scales(gpu, plasma),
            smoothing: smoothing(gpu, plasma)?,
            charge_kernels: None,
        })
    }

    pub fn change(&mut self, gpu: &Gpu, plasma: &Plasma) -> Result<()> {
        self.smoothing = smoothing(gpu, plasma)?;
        self.charge_kernels = None;
        self.scales = scales(gpu, plasma);
        Ok(())
    }

    /// What one count of a tally stands for: in Jx, Jy, Jz and ρ.
    pub fn units(plasma: &Plasma) -> Vec4 {
        let charge = plasma.domain.fixed_point.charge_unit();
        let along = charge * plasma.spacing() / plasma.maxwell.time_step;
        let across = 0.5f64.powi(DEPOSIT_BITS as i32);
        let unit = |axis: usize| if axis < plasma.grid().axes { along[axis] } else { across };
        DVec4::new(unit(0), unit(1), unit(2), charge).as_vec4()
    }

    /// Takes the step's current, smoothed if there is a filter, for `particles/current.wgsl`.
    pub fn take_current(&mut self, encoder: &mut Encoder, plasma: &Plasma, fields: &nodal::Stepper) -> Bindings {
        let [tallies, idle] = &self.current_tallies;
        if let Some([collect, _]) = &self.smoothing {
            return bindings(&[("densities", self.collect(encoder, plasma, fields, collect, tallies))]);
        }
        let current = bindings(&[("scales", &self.scales), ("tallies", tallies), ("idle_tallies", idle)]);
        self.current_tallies.reverse();
        current
    }

    /// Clears the tallies, and returns their smoothed densities.
    fn collect(
        &self,
        encoder: &mut Encoder,
        plasma: &Plasma,
        fields: &nodal::Stepper,
        kernel: &Kernel,
        tallies: &Buffer,
    ) -> &Buffer {
        let mesh = Mesh { tally_units: Self::units(plasma), ..fields.mesh };
        let [mut densities, mut spare] = self.densities.each_ref();
        let buffers = [("scales", &self.scales), ("tallies", tallies), ("densities", densities)];
        encoder.dispatch(kernel, &mesh, &buffers, fields.groups);
        for ([_, filter], side) in self.smoothing.iter().cycle().zip(plasma.filter.sides()) {
            let buffers = [("rough", densities), ("smoothed", spare)];
            encoder.dispatch(filter, &Mesh { filter_side: side as f32, ..mesh }, &buffers, fields.groups);
            std::mem::swap(&mut densities, &mut spare);
        }
        densities
    }

    /// Fills `charges` from the tallied charge, and checks Gauss's law, ∇·E = ρ.
    /// If the box has `just_moved`, it finds the fixed charge at the ends.
    pub fn balance(
        &mut self,
        encoder: &mut Encoder,
        plasma: &Plasma,
        fields: &nodal::Stepper,
        just_moved: bool,
    ) -> Result<()> {
        if self.charge_kernels.is_none() {
            let [_, _, collect, _, gauss] = Self::shaders(plasma);
            let kernel = |shader, entry| encoder.gpu().kernel("Charge density", shader, entry);
            self.charge_kernels = Some([kernel(&collect, "collect")?, kernel(&gauss, "balance")?]);
        }
        if let Some([collect, balance]) = &self.charge_kernels {
            let charge = self.collect(encoder, plasma, fields, collect, &self.charge_tallies);
            let mesh = Mesh {
                unsettled: i32::from(just_moved)
                    * (1 + i32::from(plasma.is_quadratic) + plasma.filter.sides().count() as i32),
                charge_rounding: (16.0 * plasma.domain.fixed_point.charge_unit() * plasma.ion_charge_density()) as f32,
                ..fields.mesh
            };
            let buffers = fields.bindings(&[("densities", charge), ("charges", &self.charges)]);
            encoder.dispatch(balance, &mesh, &buffers, fields.groups);
        }
        Ok(())
    }
}

/// Whether the current is a buffer of its own. The staged step has no bindings to spare for the tallies.
fn is_collected(plasma: &Plasma) -> bool {
    plasma.filter.passes > 0 || nodal::Stages::are_needed(&plasma.maxwell)
}

fn smoothing(gpu: &Gpu, plasma: &Plasma) -> Result<Option<[Kernel; 2]>> {
    let [_, collect, _, smooth, _] = Deposit::shaders(plasma);
    let kernels =
        || Ok([gpu.kernel("Smoothing", &collect, "collect")?, gpu.kernel("Smoothing", &smooth, "filter_once")?]);
    is_collected(plasma).then(kernels).transpose()
}

fn scales(gpu: &Gpu, plasma: &Plasma) -> Buffer {
    let scales = plasma.species.iter().map(|species| Scale {
        gains: Vec4::ONE,
        charge: (species.charge * species.weight) as f32,
        stiffness: (species.charge * species.charge * species.weight / species.mass) as f32,
        padding: UVec2::ZERO,
    });
    gpu.upload("species scales", &scales.collect::<Vec<_>>())
}
