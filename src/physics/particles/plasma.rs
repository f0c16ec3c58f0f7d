//! A plasma: the model of its fields, and its species.

use std::sync::Arc;

use glam::DVec3;

use super::collision::Collision;
use super::density::Density;
use super::domain::Domain;
use super::emitter::Emitter;
use super::external::External;
use super::filter::Filter;
use super::species::Species;
use super::tiling;
use crate::gpu::Shader;
use crate::physics::maxwell::{Kind, Model};
use crate::physics::profile::vector;
use crate::scene::{Boundary, Grid};

/// A species with this share of the squared plasma frequency sets lengths that the grid must resolve.
const MAJOR_SHARE: f64 = 0.2;
/// About how much of the box an emitter fills, at its own density.
const EMITTED_SHARE: f64 = 0.03;

#[derive(Clone)]
pub struct Plasma {
    pub maxwell: Model,
    pub domain: Domain,
    pub species: Vec<Species>,
    pub emitters: Vec<Emitter>,
    pub collisions: Vec<Collision>,
    pub external: Option<Arc<External>>,
    /// Whether particles have a quadratic shape, and not a linear one.
    pub is_quadratic: bool,
    /// Whether nothing can change the fields on the grid, which are then not stepped.
    pub is_frozen: bool,
    pub seed: u64,
    pub filter: Filter,
    pub window: Option<MovingWindow>,
    /// The time step with which the run began.
    pub first_step: f64,
    pub is_step_given: bool,
    /// About the largest initial |E| and |B|, B with its background.
    pub initial_peaks: [f64; 2],
}

/// How the box moves along x.
#[derive(Clone, Copy)]
pub struct MovingWindow {
    pub speed: f64,
    pub start: f64,
}

impl MovingWindow {
    pub fn cells_moved(self, grid: &Grid, time: f64) -> u64 {
        (self.speed * (time - self.start) / grid.spacing().x) as u64
    }
}

impl Plasma {
    pub fn grid(&self) -> &Grid {
        &self.maxwell.grid
    }

    pub fn with_time_step(mut self, time_step: f64) -> Self {
        self.maxwell.time_step = time_step;
        self
    }

    pub fn stability_limit(&self) -> f64 {
        if self.is_frozen { f64::INFINITY } else { self.maxwell.stability_limit(self.plasma_frequency()) }
    }

    /// |E| and |B| by the initial formulas, B with its background. Bad values are reported when the fields are loaded.
    pub fn initial_sizes(&self, point: DVec3) -> [f64; 2] {
        let at = |n: usize| self.maxwell.initial[n].as_ref().and_then(|profile| profile.at(point).ok()).unwrap_or(0.0);
        [DVec3::from([0, 1, 2].map(at)).length(), (DVec3::from([3, 4, 5].map(at)) + self.maxwell.background_b).length()]
    }

    /// The current density that the scene describes.
    pub fn initial_current(&self, point: DVec3) -> DVec3 {
        let currents = self.species.iter().filter(|own| !own.is_test && !own.is_empty).map(|species| {
            let density = species.profile.as_ref().map_or(species.density, |density| density.at(point).unwrap_or(0.0));
            let u = species.momentum + vector(&species.kick, point).unwrap_or_default();
            species.charge * density * u / u.length().hypot(1.0)
        });
        self.maxwell.background_current + currents.sum::<DVec3>()
    }

    pub fn shader(&self, file: &'static str) -> Shader {
        tiling::shader(file, &self.domain)
    }

    pub fn is_line(&self) -> bool {
        self.grid().axes == 1
    }

    /// For a shader in which particles feel the fields.
    pub fn feeling(&self, file: &'static str) -> Shader {
        let shader = self.shader(file).flag("QUADRATIC", self.is_quadratic);
        self.external.iter().fold(shader, |shader, external| external.declare(shader))
    }

    /// Whether particles may enter or leave.
    pub fn has_traffic(&self) -> bool {
        self.grid().has_edge(Boundary::Open) || self.has_solids() || self.maxwell.absorbs() || !self.emitters.is_empty()
    }

    pub fn has_solids(&self) -> bool {
        !self.maxwell.objects.is_empty()
    }

    /// Whether particles feel more than the stepped fields and the uniform background.
    pub fn has_applied_fields(&self) -> bool {
        self.external.is_some() || self.maxwell.is_magnetostatic()
    }

    pub fn has_slow_species(&self) -> bool {
        self.species.iter().any(|species| species.is_slow)
    }

    pub fn nodes(&self) -> usize {
        self.grid().nodes().element_product() as usize
    }

    pub fn spacing(&self) -> DVec3 {
        self.grid().spacing()
    }

    /// The coordinates of a place given in cells from the box's low corner.
    pub fn coordinates(&self, place: DVec3) -> DVec3 {
        self.grid().point_at(place)
    }

    /// The rows of cells, which run along x.
    pub fn rows(&self) -> u32 {
        self.grid().cells.y * self.grid().cells.z
    }

    /// Each column of cells has its own ids. Where particles enter there are spare columns, which a moving box takes in turn.
    pub fn columns_with_ids(&self, species: &Species) -> u64 {
        let columns = self.grid().cells.x;
        let has_spares = self.window.is_some() || species.is_fed;
        if has_spares { (species.room * f64::from(columns)) as u64 + 16 } else { columns.into() }
    }

    pub fn cells_with_ids(&self, species: &Species) -> u64 {
        self.columns_with_ids(species) * u64::from(self.rows())
    }

    /// A species' slots, of which some may be empty.
    pub fn count(&self, species: &Species) -> u32 {
        species.count.unwrap_or_else(|| self.cells_with_ids(species) as u32 * species.per_cell)
    }

    /// About the share of those that hold a particle.
    pub fn occupancy(&self, species: &Species) -> f64 {
        let cells = f64::from(self.grid().cells.element_product());
        let filled = match &species.profile {
            _ if species.count.is_some() => return 1.0,
            _ if species.is_empty => EMITTED_SHARE * cells,
            Some(density) if !species.is_fed && self.window.is_none() => density.total() / species.density,
            _ => cells,
        };
        filled / self.cells_with_ids(species) as f64
    }

    /// The id of the particle that starts in each slot.
    pub fn ids_in_slots(&self, species: &Species) -> impl Fn(u32) -> u32 + Sync + use<> {
        let dealt = species.count.is_none().then(|| (self.cells_with_ids(species) as u32, species.per_cell));
        move |slot| dealt.map_or(slot, |(cells, per_cell)| tiling::id_in_slot(slot, cells, per_cell))
    }

    /// How many cells the box has moved by this time.
    pub fn cells_moved(&self, time: f64) -> u64 {
        self.window.map_or(0, |window| window.cells_moved(self.grid(), time))
    }

    /// Of all species together, each where it is densest.
    pub fn plasma_frequency(&self) -> f64 {
        self.species.iter().map(Species::plasma_frequency_squared).sum::<f64>().abs().sqrt()
    }

    /// The same, if each density that varies comes to its `peak`.
    pub fn plasma_frequency_with(&self, peak: impl Fn(&Density) -> f64) -> f64 {
        let square = |own: &Species| own.plasma_frequency_squared_at(own.profile.as_deref().map_or(own.density, &peak));
        self.species.iter().map(square).sum::<f64>().abs().sqrt()
    }

    /// Those that have particles, and a charge.
    pub fn charged_species(&self) -> impl Iterator<Item = &Species> {
        self.species.iter().filter(|species| species.plasma_frequency_squared() > 0.0)
    }

    /// The highest of any laser or source, or 0.
    pub fn laser_frequency(&self) -> f64 {
        let sources = self.maxwell.source_frequencies().map(|frequency| std::f64::consts::TAU * frequency);
        self.maxwell.lasers.iter().map(|laser| laser.frequency()).chain(sources).fold(0.0, f64::max)
    }

    /// The fastest, in the initial and the background field.
    pub fn gyrofrequency(&self) -> f64 {
        self.charge_over_mass() * self.initial_peaks[1]
    }

    /// The largest of any species that has particles.
    pub fn charge_over_mass(&self) -> f64 {
        let present = self.species.iter().filter(|species| species.density > 0.0);
        present.map(Species::charge_over_mass).fold(0.0, f64::max)
    }

    /// The field of all the lasers and launched waves at their peaks.
    pub fn laser_field(&self) -> f64 {
        let waves =
            self.maxwell.sources.iter().filter(|own| matches!(own.kind, Kind::Wave(_))).map(|own| own.amplitude.abs());
        self.maxwell.lasers.iter().map(|laser| laser.amplitude * laser.frequency()).chain(waves).sum::<f64>().abs()
    }

    pub fn is_major(&self, species: &Species) -> bool {
        let own = species.plasma_frequency_squared();
        let densest = self.species.iter().map(Species::plasma_frequency_squared).fold(0.0, f64::max);
        own > 0.0 && own >= MAJOR_SHARE * densest
    }

    /// In a plane or in space, the axis along which the strongest fast species chiefly drifts.
    pub fn fast_drift_axis(&self) -> Option<usize> {
        let fast = self.species.iter().filter(|species| !self.is_line() && species.is_fast(self.grid()));
        let strongest = fast.max_by(|a, b| a.plasma_frequency_squared().total_cmp(&b.plasma_frequency_squared()))?;
        Some(self.grid().per_axis(|axis| strongest.momentum[axis]).abs().max_position())
    }

    /// The factor by which the species' drifts lower the plasma frequency.
    pub fn drift_slowing(&self) -> f64 {
        let squares = self.species.iter().map(|species| species.plasma_frequency_squared() / species.drift_gamma());
        squares.sum::<f64>().sqrt() / self.plasma_frequency()
    }

    /// The density of all the positive charge, background included; 1 in a vacuum.
    pub fn ion_charge_density(&self) -> f64 {
        let of_sign = |sign: f64| self.charged_species().map(|s| (sign * s.charge).max(0.0) * s.density).sum::<f64>();
        Some(of_sign(1.0).max(of_sign(-1.0))).filter(|density| *density > 0.0).unwrap_or(1.0)
    }
}
