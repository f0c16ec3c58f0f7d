//! RK4's stability limit, from how fast the scene alone says that ψ can turn.
//! The running state has the last word, in `steering.rs`.

use std::f64::consts::SQRT_2;

use crate::error::Result;
use crate::solvers::nlse::formula::{min_max, stride_for};
use crate::solvers::nlse::model::{Model, Term};

/// Planning looks at about this many nodes at most, to stay quick under a slider.
pub const MOST_SAMPLES: usize = 1 << 15;
/// How far RK4's region of stability reaches in every direction that loses amplitude.
const LOSSY_REACH: f64 = 2.6;
/// Attraction beats dispersion once s n width² / a passes this: in a plane, the norm of the Townes soliton; in space,
/// the value for a Gaussian.
const COLLAPSE: [f64; 3] = [f64::INFINITY, 11.7, 17.8];

/// What a state asks of the time step.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Demand {
    /// ⟨ω⁶⟩^(1/6), from the kinetic, the potential and the interaction energy and the frame together.
    pub frequency: f64,
    /// How many times faster RK4 drains the energy than the norm.
    pub energy_bias: f64,
    pub peak_density: f64,
    /// The largest |potential|.
    pub peak_potential: f64,
}

#[derive(Clone)]
pub struct Rates {
    /// The largest rate besides the potential's and the interaction's: the finest ripple's, with the frame and layer.
    pub grid_rate: f64,
    /// A step is stable while the fastest rate times its length stays under this.
    pub reach: f64,
    /// At t = 0.
    pub potential_range: [f64; 2],
    /// The mean of |potential| over the initial density.
    felt_potential: f64,
    /// At t = 0; after relaxing, an estimate.
    pub peak_density: f64,
    pub norm: f64,
    /// |s| times the highest density to be expected.
    interaction: f64,
    pub collapses: bool,
}

impl Rates {
    /// From all nodes of a small grid, and an even spread of those of a large one.
    pub fn estimate(model: &Model) -> Result<Self> {
        let first = Self::of_component(model, model.is_mixed())?;
        let Some(second) = &model.second else { return Ok(first) };
        let second = Self::of_component(second, model.is_mixed())?;
        let mixing = mixing(model, stride_for(&model.lattice, MOST_SAMPLES), 0.0)?;
        let [low, high] = min_max([first.potential_range, second.potential_range].concat());
        let peak_density = first.peak_density + second.peak_density;
        Ok(Self {
            grid_rate: first.grid_rate.max(second.grid_rate),
            reach: first.reach,
            potential_range: [low - mixing, high + mixing],
            felt_potential: first.felt_potential.max(second.felt_potential) + mixing,
            peak_density,
            norm: first.norm + second.norm,
            interaction: first.interaction.max(second.interaction).max(model.nonlinearity() * peak_density),
            collapses: first.collapses || second.collapses,
        })
    }

    /// A state that `is_mixed` from levels is not known yet, and is taken to fill the box evenly.
    fn of_component(model: &Model, is_mixed: bool) -> Result<Self> {
        let lattice = &model.lattice;
        let axes = lattice.axes;
        let stride = stride_for(lattice, MOST_SAMPLES);
        let mut initial = model.initial.wave_values(lattice, stride)?;
        if is_mixed {
            initial.fill(model.grid.size.element_product().sqrt().recip().into());
        }
        for imprint in model.imprints.iter().filter(|imprint| imprint.adds()) {
            for (n, value) in initial.iter_mut().enumerate() {
                *value += imprint.addend(&model.grid, lattice.position(lattice.node(n * stride)));
            }
        }
        let potential = &model.values(Term::Potential, stride, 0.0)?;
        let densities = || initial.iter().map(|value| value.norm_sqr());
        let total = densities().sum::<f64>().max(f64::MIN_POSITIVE);
        let felt: f64 = densities().zip(potential).map(|(density, &value)| density * f64::from(value.abs())).sum();
        let volume = model.lattice.len() as f64 * model.lattice.cell_volume();
        let initial_norm = (total / initial.len() as f64 * volume).max(f64::MIN_POSITIVE);
        let norm = model.relaxation.and_then(|relaxation| relaxation.norm).unwrap_or(initial_norm);
        let mut peak_density = densities().fold(0.0, f64::max) / initial_norm * norm;

        let attraction = model.s.max(0.0) * norm / model.a;
        let collapses = attraction * (peak_density / norm).powf(1.0 - 2.0 / axes as f64) > COLLAPSE[axes - 1];
        if model.relaxes() {
            // Attraction gathers the whole norm into one bright soliton or, in a collapse, onto one node.
            let on_one_node = norm / model.lattice.cell_volume();
            let gathered = match axes {
                1 => on_one_node.min(attraction * norm / 8.0),
                _ if collapses => on_one_node,
                _ => 0.0,
            };
            peak_density = peak_density.max(gathered);
        }
        let potential_range = potential_range(model, potential);
        let added = model.buttons.iter().map(|button| button.imprint.height().powi(2));
        let mut interaction = model.s.abs() * added.fold(peak_density.max(model.layer.density), f64::max);
        if model.damping > 0.0 {
            // Damping fills a well until the repulsion makes up its depth.
            interaction = interaction.max(-potential_range[0] * f64::from(model.s < 0.0));
        }

        let reach = match (model.is_imaginary, model.is_lossless()) {
            (true, _) => 2.0,
            (_, true) => 2.0 * SQRT_2,
            _ => LOSSY_REACH / model.damping.hypot(1.0),
        };
        let grid_rate = model.finest_rate() + model.carried_rate() + model.layer.strength;
        let felt_potential = felt / total;
        Ok(Self { grid_rate, reach, potential_range, felt_potential, peak_density, norm, interaction, collapses })
    }

    /// Takes in the potentials and the coupling at a time, at every `stride`-th node.
    pub fn allow_for(&mut self, model: &Model, stride: usize, time: f64) -> Result<()> {
        let mixing = mixing(model, stride, time)?;
        for own in model.components() {
            let [low, high] = potential_range(own, &own.values(Term::Potential, stride, time)?);
            self.potential_range = min_max([self.potential_range, [low - mixing, high + mixing]].concat());
        }
        Ok(())
    }

    fn fastest(&self) -> f64 {
        self.grid_rate + self.interaction + self.peak_potential()
    }

    fn peak_potential(&self) -> f64 {
        self.potential_range[1].max(-self.potential_range[0])
    }

    /// The analogue of a CFL condition: dt ≤ 2√2 / (aΛ + max|potential| + |s| max|ψ|²), where nothing is lost.
    pub fn stability_limit(&self) -> f64 {
        self.reach / self.fastest()
    }

    pub fn is_stable(&self, time_step: f64) -> bool {
        time_step <= self.stability_limit() * (1.0 + 1e-9)
    }

    /// What the first state, and any that a button adds, are likely to ask of the time step.
    pub fn demand(&self, model: &Model) -> Demand {
        let kinetic = model.components().flat_map(|own| {
            own.possible_imprints().map(|imprint| own.a * imprint.wavenumber(&own.grid).length_squared())
        });
        let nonlinearity = model.nonlinearity();
        Demand {
            frequency: kinetic.fold(0.0, f64::max).min(self.grid_rate) + self.felt_potential + self.interaction,
            energy_bias: 0.0,
            peak_density: if nonlinearity == 0.0 { self.peak_density } else { self.interaction / nonlinearity },
            peak_potential: self.peak_potential(),
        }
    }

    pub fn relaxation_step(&self) -> f64 {
        Self::euler_step(self.fastest(), self.interaction)
    }

    /// Half of Euler's limit, so that the finest ripples die fastest. A ripple feels three times the interaction.
    pub fn euler_step(fastest: f64, interaction: f64) -> f64 {
        (fastest + 2.0 * interaction).recip()
    }

    /// With no interaction to set one, a cell.
    pub fn healing_length(&self, model: &Model) -> f64 {
        let length = (model.a / (model.s.abs() * self.peak_density)).sqrt();
        if length.is_normal() { length } else { model.grid.finest_spacing() }
    }
}

/// The most that the coupling adds to a rate.
fn mixing(model: &Model, stride: usize, time: f64) -> Result<f64> {
    let values = if model.is_spinor() { model.values(Term::Coupling, stride, time)? } else { Vec::new() };
    Ok(values.into_iter().map(|value| 0.5 * f64::from(value.abs())).fold(0.0, f64::max))
}

/// The range of these values of the formula, with room for the walls on top.
fn potential_range(model: &Model, values: &[f32]) -> [f64; 2] {
    let [least, most] = model.walls.range();
    let [low, high] = min_max(values.iter().map(|&value| value.into()));
    [low + least, high + most]
}
