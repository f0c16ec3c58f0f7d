//! The electrostatic field of a charge among the objects, and the fields by which electrodes are held at their voltages.

use glam::{DVec3, UVec3};
use itertools::Itertools;

use super::medium::Medium;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::physics::maxwell::steady::{Conductor, join};
use crate::physics::maxwell::{Geometry, Model};
use crate::physics::poisson::Network;
use crate::scene::Boundary;

/// Below the rounding of the fields.
const GAUSS_TOLERANCE: f64 = 1e-9;
/// Each takes a solve at the start, and a pass over the grid in every step.
pub const MOST_ELECTRODES: usize = 32;

pub struct Electrostatics {
    geometry: Geometry,
    network: Network,
    /// Those that are held at a voltage.
    electrodes: Vec<Conductor>,
    /// For each, the number of the object that gives it its voltage.
    givers: Vec<usize>,
    /// The far wall, where that is not joined to the near one.
    far_wall: Vec<u32>,
    /// If a single axis has ends and there are no electrodes: that axis, and which of its ends are open.
    open_ends: Option<(usize, [bool; 2])>,
    /// Whether its mean charge has nowhere to send its flux.
    pub is_closed: bool,
}

/// Orthonormal fields that have charge only on the electrodes and the walls.
#[derive(Default)]
pub struct Modes {
    pub fields: Vec<Vec<DVec3>>,
    /// For each, how much of it a unit voltage of each of these objects makes.
    shares: Vec<Vec<(usize, f64)>>,
    /// A node of an electrode, and its object.
    pub reference: Option<(UVec3, usize)>,
}

impl Modes {
    /// How much of each the model's voltages ask for.
    pub fn targets(&self, model: &Model) -> Vec<f64> {
        let part = |&(object, share): &(usize, f64)| share * model.objects[object].voltage.unwrap_or(0.0);
        self.shares.iter().map(|shares| shares.iter().map(part).sum()).collect()
    }
}

impl Electrostatics {
    /// The walls are grounded. An absorbing layer stands for open space; but with electrodes, it is the ground.
    pub fn new(model: &Model, medium: &Medium) -> Result<Self> {
        let geometry = Geometry::new(model);
        let lattice = &geometry.lattice;
        let mut network = geometry.network(|_, index, axis| medium.permittivity(index, axis));
        let [low, high] = model.interior_nodes();
        let is_past = |node: UVec3, end: usize| {
            (0..3).any(|axis| !lattice.periodic[axis] && [node[axis] <= low[axis], node[axis] >= high[axis]][end])
        };
        if model.has_voltages() {
            network.held = geometry.map(|node, _, _, _| is_past(node, 0) || is_past(node, 1));
        }
        let metal = geometry.map(|_, index, _, _| medium.owners[index] * u32::from(medium.is_metal(model, index)));
        let mut electrodes = Vec::new();
        let mut givers = Vec::new();
        let grounded = network.held.clone();
        for conductor in join(&metal, &geometry, model)? {
            let objects = conductor.nodes.iter().map(|&node| metal[node as usize] as usize - 1);
            let giver = objects.dedup().find(|&object| model.objects[object].voltage.is_some());
            if giver.is_none() && !conductor.nodes.iter().any(|&node| grounded[node as usize]) {
                network.floating.push(conductor.nodes);
                continue;
            }
            conductor.nodes.iter().for_each(|&node| network.held[node as usize] = true);
            if let Some(giver) = giver {
                check_insulated(model, medium, &geometry, &conductor, giver)?;
                givers.push(giver);
                electrodes.push(conductor);
            }
        }
        if electrodes.len() > MOST_ELECTRODES {
            let cause = format!("a plasma holds at most {MOST_ELECTRODES} separate conductors at a voltage; join some");
            return Err(Error::at(format!("{}.voltage", model.objects[givers[MOST_ELECTRODES]].path), cause));
        }
        let has_two_walls = lattice.periodic.iter().filter(|is_periodic| !**is_periodic).count() == 1;
        let is_far = |&index: &u32| is_past(lattice.node(index as usize), 1) && metal[index as usize] == 0;
        let far_wall =
            (0..lattice.len() as u32).filter(|_| has_two_walls && !electrodes.is_empty()).filter(is_far).collect();
        let ended = (0..3).find(|&axis| has_two_walls && electrodes.is_empty() && !lattice.periodic[axis]);
        let open_ends = ended.map(|axis| (axis, model.grid.edges[axis].map(|edge| edge == Boundary::Open)));
        let open_ends = open_ends.filter(|(_, ends)| ends.contains(&true));
        let is_closed = !network.held.contains(&true);
        Ok(Self { is_closed, geometry, network, electrodes, givers, far_wall, open_ends })
    }

    /// The field of this charge density, with the electrodes at their voltages or else grounded.
    pub fn field(&self, gpu: &Gpu, density: &[f64], with_voltages: bool) -> Result<Vec<DVec3>> {
        let volume = self.geometry.lattice.cell_volume();
        let held =
            self.electrodes.iter().filter(|_| with_voltages).map(|own| (&own.nodes[..], own.voltage.unwrap_or(0.0)));
        let field = self.solve(gpu, density.iter().map(|density| density * volume).collect(), held)?;
        match self.open_ends {
            Some((axis, ends)) => self.opened(gpu, field, axis, ends),
            None => Ok(field),
        }
    }

    /// No wire joins an open end to the other one. So the flux of the charge leaves equally through two open ends, and
    /// goes wholly to a conductor that faces one.
    fn opened(&self, gpu: &Gpu, field: Vec<DVec3>, axis: usize, is_open: [bool; 2]) -> Result<Vec<DVec3>> {
        let lattice = &self.geometry.lattice;
        let plane = |at: u32| (0..lattice.len() as u32).filter(move |&index| lattice.node(index as usize)[axis] == at);
        let last = lattice.counts[axis] - 1;
        let far_wall: Vec<u32> = plane(last).collect();
        let across = self.solve(gpu, vec![0.0; field.len()], [(&far_wall[..], 1.0)].into_iter())?;
        let at_open_ends = |field: &[DVec3]| {
            let links = [0, last - 1].into_iter().zip(is_open).filter(|(_, is_open)| *is_open);
            links.flat_map(|(at, _)| plane(at)).map(|index| field[index as usize][axis]).sum::<f64>()
        };
        let voltage = -at_open_ends(&field) / at_open_ends(&across);
        let voltage = if voltage.is_finite() { voltage } else { 0.0 };
        Ok(field.into_iter().zip(across).map(|(own, across)| own + voltage * across).collect())
    }

    fn solve<'a>(
        &self,
        gpu: &Gpu,
        mut charges: Vec<f64>,
        held: impl Iterator<Item = (&'a [u32], f64)>,
    ) -> Result<Vec<DVec3>> {
        let mut potential = vec![0.0; charges.len()];
        for (nodes, voltage) in held {
            nodes.iter().for_each(|&node| potential[node as usize] = voltage);
        }
        let outflow =
            self.network.outflow(|_, from, _, to, conductance| conductance * (potential[from] - potential[to]));
        charges.iter_mut().zip(outflow).for_each(|(charge, outflow)| *charge -= outflow);
        let solution = self.network.solve(gpu, &charges, GAUSS_TOLERANCE)?;
        potential.iter_mut().zip(solution).for_each(|(sum, part)| *sum += part);
        let geometry = &self.geometry;
        Ok(geometry.map(|node, index, _, ahead| {
            let fall = |axis: usize| {
                if geometry.has_link(node, axis) { potential[index] - potential[ahead[axis]] } else { 0.0 }
            };
            DVec3::from([0, 1, 2].map(fall)) / geometry.length(node)
        }))
    }

    /// Ramo's weighting fields, each that of one electrode at 1 with the rest grounded, after Gram and Schmidt.
    pub fn modes(&self, gpu: &Gpu, medium: &Medium) -> Result<Modes> {
        let weight = |index: usize| DVec3::from([0, 1, 2].map(|axis| medium.permittivity(index, axis)));
        let dot = |a: &[DVec3], b: &[DVec3]| {
            a.iter().zip(b).enumerate().map(|(index, (a, b))| a.dot(*b * weight(index))).sum::<f64>()
        };
        let reference = self.electrodes.first().map(|own| (medium.lattice.node(own.nodes[0] as usize), self.givers[0]));
        let mut modes = Modes { reference, ..Modes::default() };
        let electrodes = self.electrodes.iter().zip(&self.givers).map(|(own, giver)| (&own.nodes, Some(*giver)));
        for (nodes, giver) in electrodes.chain([(&self.far_wall, None)]).filter(|(nodes, _)| !nodes.is_empty()) {
            let mut field = self.solve(gpu, vec![0.0; medium.owners.len()], [(&nodes[..], 1.0)].into_iter())?;
            // A unit fall across the box has at least this much.
            let least = dot(&field, &field)
                .max(medium.lattice.spacing.max_element().powi(-2) / f64::from(medium.lattice.counts.max_element()));
            for (mode, shares) in modes.fields.iter().zip(&mut modes.shares) {
                let share = dot(&field, mode);
                field.iter_mut().zip(mode).for_each(|(own, mode)| *own -= share * *mode);
                shares.extend(giver.map(|giver| (giver, share)));
            }
            // Raising them all together may make no field.
            let square = dot(&field, &field);
            if square > 1e-10 * least {
                modes.shares.push(giver.map(|giver| (giver, square.sqrt())).into_iter().collect());
                modes.fields.push(field.into_iter().map(|own| own / square.sqrt()).collect());
            }
        }
        Ok(modes)
    }
}

/// An electrode may take the place of a whole wall, but not touch a part of one that conducts.
fn check_insulated(model: &Model, medium: &Medium, geometry: &Geometry, own: &Conductor, giver: usize) -> Result<()> {
    let is_wall = |index: usize| {
        geometry.walls(medium.lattice.node(index)).any(|(axis, end)| model.grid.edges[axis][end] != Boundary::Open)
    };
    let on_walls = own.nodes.iter().map(|&node| node as usize).filter(|&index| is_wall(index));
    let mut beside = on_walls
        .cartesian_product(0..3)
        .flat_map(|(index, axis)| [-1, 1].map(|way| medium.neighbour(index, axis, way)));
    let is_shorted = beside.any(|other| other.is_some_and(|other| is_wall(other) && !medium.is_metal(model, other)));
    if is_shorted && own.voltage != Some(0.0) {
        let cause = "this conductor touches the grounded wall, or comes within a cell of it; move them apart";
        return Err(Error::at(format!("{}.voltage", model.objects[giver].path), cause));
    }
    Ok(())
}
