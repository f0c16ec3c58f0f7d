//! The rate at which the Poisson solver finds a field from nothing, in open space round an electrode and a dielectric.

use glam::{DVec3, UVec3};

use super::{Outcome, time_runs};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::ops::Lattice;
use crate::physics::poisson::{ConjugateGradient, Network};

/// Each workload, with its axes, and its nodes along each in full and when quick.
pub const WORKLOADS: [(&str, usize, [u32; 2]); 2] = [("poisson2d", 2, [1025, 65]), ("poisson3d", 3, [129, 33])];
/// So many cells at each edge grow by this factor from one to the next, as those of an absorbing layer do.
const LAYER: f64 = 10.0;
const GROWTH: f64 = 2.6;

fn network(axes: usize, side: u32) -> Network {
    let counts = UVec3::new(side, side, if axes == 3 { side } else { 1 });
    let lattice = Lattice { axes, counts, ..Lattice::list(0) };
    let middle = 0.5 * (counts - 1).as_dvec3();
    let sizes = |place: DVec3| ((place - middle).abs() - middle + LAYER).map(|depth| GROWTH.powf(depth.max(0.0)));
    let is_within = |node: UVec3, center: f64, radius: f64| {
        (node.as_dvec3() - middle).distance(center * middle.x * DVec3::X) < radius * middle.x
    };
    let used = DVec3::new(1.0, 1.0, f64::from(axes == 3));
    let widths = |node: UVec3| sizes(node.as_dvec3()) * used + (1.0 - used);
    let links = Network::map_nodes(&lattice, |node, _, _, _| {
        let epsilon = if is_within(node, 0.25, 0.15) { 10.0 } else { 1.0 };
        let conductance = epsilon * widths(node).element_product() / (widths(node) * sizes(node.as_dvec3() + 0.5));
        DVec3::select((node + 1).cmplt(counts), conductance, DVec3::ZERO).as_vec3()
    });
    let is_on_wall = |node: UVec3| (0..axes).any(|axis| node[axis] == 0 || node[axis] == side - 1);
    Network {
        widths: [0, 1, 2].map(|axis| (0..counts[axis]).map(|node| widths(UVec3::splat(node))[axis]).collect()),
        held: Network::map_nodes(&lattice, |node, _, _, _| is_on_wall(node) || is_within(node, -0.2, 0.12)),
        floating: Vec::new(),
        links,
        lattice,
    }
}

pub fn run(gpu: &Gpu, axes: usize, side: u32) -> Result<Outcome> {
    const SOLVES: u64 = 4;
    let gpu = &gpu.with_own_account();
    let network = network(axes, side);
    // The electrode is at unit voltage.
    let is_inward = |node: UVec3| (0..axes).all(|axis| (1..side - 1).contains(&node[axis]));
    let raised = |index: usize| f64::from(network.held[index] && is_inward(network.lattice.node(index)));
    let outflow = |u: &(dyn Fn(usize) -> f64 + Sync)| {
        network.outflow(|_, from, _, to, conductance| conductance * (u(from) - u(to)))
    };
    let free =
        |values: Vec<f64>| values.into_iter().zip(&network.held).map(|(value, held)| if *held { 0.0 } else { value });
    let charges: Vec<f32> = free(outflow(&raised)).map(|charge| -charge as f32).collect();
    let solver = gpu.guard(|| ConjugateGradient::new(gpu, &network))?;
    let iterations = solver.solve(gpu, &charges, 0.0)?.iterations;
    let rates = time_runs(gpu, || {
        (0..SOLVES).try_for_each(|_| solver.solve(gpu, &charges, 0.0).map(drop)).map(|()| SOLVES as f64)
    })?;
    let solution = solver.solution(gpu)?;
    // Gauss's law: all the flux that leaves the electrode reaches the walls.
    let flows = outflow(&|index| raised(index) + f64::from(solution[index]));
    let leaving: f64 = (0..flows.len()).map(|index| raised(index) * flows[index]).sum();
    let lost: f64 = free(flows).sum();
    if !(leaving > 0.0 && lost.abs() < 1e-3 * leaving) {
        return Err(Error::failure("the result is wrong: the electrode's flux does not reach the walls"));
    }
    Ok(Outcome {
        rates,
        unit: "solves/s".to_owned(),
        steps: iterations.into(),
        memory: gpu.memory(),
        passes: Vec::new(),
    })
}
