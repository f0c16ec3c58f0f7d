//! An `[[electrons]]` entry: where its electrons start, and how they go into a snapshot.

use std::f64::consts::TAU;

use glam::{DVec3, IVec3, Vec3};

use super::schema::electrons::*;
use crate::error::{Error, Result};
use crate::physics::particles::{Domain, Particle, TestSpecies};
use crate::physics::sampling::even_point;
use crate::scene::{Grid, Table};
use crate::solvers::Arrays;

#[derive(Clone, PartialEq)]
pub struct Bunch {
    pub name: String,
    pub species: TestSpecies,
    center: DVec3,
    size: DVec3,
    momentum: DVec3,
    thermal: DVec3,
}

impl Bunch {
    pub fn read(table: &Table, grid: &Grid) -> Result<Self> {
        let name = table.text(&NAME)?;
        if !crate::formula::is_name(name) || name.starts_with('_') {
            return Err(table.error(&NAME, "names arrays in the snapshot, so it may hold only letters, digits and _"));
        }
        let center = table.vector(&CENTER)?;
        let size = table.vector(&SIZE)?;
        if !grid.contains(center.abs() + 0.5 * DVec3::select(grid.periodic_axes(), DVec3::ZERO, size)) {
            let param = if grid.contains(center) { &SIZE } else { &CENTER };
            return Err(table.error(param, "puts electrons outside the box"));
        }
        let species = TestSpecies {
            count: table.number(&COUNT)? as u32,
            charge_over_mass: -1.0,
            at_edges: table.word(&EDGES)?,
            at_objects: table.word(&OBJECTS)?,
        };
        let momentum = table.vector(&MOMENTUM)?;
        Ok(Self { name: name.to_owned(), species, center, size, momentum, thermal: table.vector(&THERMAL)? })
    }

    /// The kinetic energy of a fast one among them, at the start.
    pub fn starting_energy(&self) -> f64 {
        (self.momentum.length() + 3.0 * self.thermal.length()).hypot(1.0) - 1.0
    }

    /// Positions and momenta follow additive sequences, the momenta through the Box–Muller transform.
    pub fn electron(&self, Domain { grid, fixed_point, .. }: &Domain, id: u32) -> Particle {
        let point = self.center + (even_point(id, grid.axes) - 0.5) * self.size;
        let even = |primes: [f64; 3]| (0.5 + f64::from(id) * DVec3::from_array(primes.map(f64::sqrt))).fract();
        let radius = even([7.0, 11.0, 13.0]).map(|share| (-2.0 * (1.0 - share).ln()).sqrt());
        let normal = radius * even([17.0, 19.0, 23.0]).map(|turns| (TAU * (turns - 0.25)).cos());
        let position = fixed_point.position((point - grid.corner()) / grid.spacing());
        Particle { position, momentum: (self.momentum + self.thermal * normal).as_vec3() }
    }

    fn array(&self, part: &str) -> String {
        let folder = if ["position", "momentum", "id"].contains(&part) { "" } else { "_state/" };
        format!("{folder}{}_{part}", self.name)
    }

    /// The electrons, and their fates.
    pub fn restore(&self, domain: &Domain, arrays: &Arrays) -> Result<(Vec<Particle>, Vec<u32>)> {
        let count = self.species.count as usize;
        let cells = arrays.get(&self.array("cell"), &[count, 3])?.chunks(3).map(IVec3::from_slice);
        let offsets = arrays.get(&self.array("offset"), &[count, 3])?.chunks(3).map(Vec3::from_slice);
        let momenta = arrays.get(&self.array("momentum"), &[count, 3])?.chunks(3).map(Vec3::from_slice);
        let fates = arrays.get::<i32>(&self.array("fate"), &[count, 2])?.chunks(2);
        if !cells.clone().all(|cell| cell.as_uvec3().cmple(domain.grid.cells).all()) {
            return Err(Error::at(self.array("cell"), "puts electrons outside the box"));
        }
        let places = cells.zip(offsets).map(|(cell, offset)| cell.as_dvec3() + offset.as_dvec3());
        let electron = |(place, momentum)| Particle { position: domain.fixed_point.position(place), momentum };
        let fates = fates.map(|fate| (fate[1] as u32) << 1 | u32::from(fate[0] != 0));
        Ok((places.zip(momenta).map(electron).collect(), fates.collect()))
    }

    /// `words` holds the buffers of its particles, their other coordinates and their fates.
    pub fn save(&self, domain: &Domain, words: &[Vec<u32>], arrays: &mut Arrays) {
        let count = self.species.count as usize;
        let each = || (0..count).map(|slot| Particle::in_slot(slot, &words[0], &words[1], domain.grid.axes));
        let places = || each().flat_map(|electron| domain.fixed_point.place(electron.position).to_array());
        let positions = each().flat_map(|electron| domain.coordinates(electron.position));
        let fates = words[2][..count].iter().flat_map(|fate| [fate % 2, fate / 2]).map(|part| part as i32);
        arrays.insert(self.array("position"), &[count, domain.grid.axes], positions.collect());
        arrays.insert(self.array("momentum"), &[count, 3], each().flat_map(|e| e.momentum.to_array()).collect());
        arrays.insert(self.array("id"), &[count], (0..self.species.count).collect());
        arrays.insert(self.array("cell"), &[count, 3], places().map(|place| place as i32).collect());
        arrays.insert(self.array("offset"), &[count, 3], places().map(|place| place.fract() as f32).collect());
        arrays.insert(self.array("fate"), &[count, 2], fates.collect());
    }
}
