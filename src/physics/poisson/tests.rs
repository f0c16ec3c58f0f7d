use glam::{UVec3, Vec3};

use super::{ConjugateGradient, Network};
use crate::ops::Lattice;
use crate::testing::{gpu, relative_error};

/// Unit conductances, with the ends of each axis that is not periodic held.
fn uniform(counts: &[u32], periodic: [bool; 3]) -> Network {
    let axes = counts.len();
    let counts = UVec3::from_array([0, 1, 2].map(|axis| counts.get(axis).copied().unwrap_or(1)));
    let lattice = Lattice { axes, counts, periodic, ..Lattice::list(0) };
    let nodes = || (0..lattice.len() as usize).map(|index| lattice.node(index));
    let is_last = |node: UVec3, axis: usize| axis >= axes || !periodic[axis] && node[axis] + 1 == counts[axis];
    Network {
        widths: counts.to_array().map(|count| vec![1.0; count as usize]),
        links: nodes().map(|node| Vec3::from([0, 1, 2].map(|axis| f32::from(!is_last(node, axis))))).collect(),
        held: nodes()
            .map(|node| (0..axes).any(|axis| is_last(node, axis) || !periodic[axis] && node[axis] == 0))
            .collect(),
        floating: Vec::new(),
        lattice,
    }
}

#[test]
fn it_recovers_any_potential_from_its_charges() {
    let mut random = fastrand::Rng::with_seed(20);
    for counts in [&[1777][..], &[37, 23], &[2, 61], &[13, 9, 11], &[19, 1, 7]] {
        let mut network =
            uniform(counts, [0, 1, 2].map(|axis| counts.get(axis).is_none_or(|n| *n < 3) || random.bool()));
        network.links.iter_mut().for_each(|link| *link *= 10_f32.powf(2.0 * random.f32()));
        let free: Vec<u32> = (0..).zip(&network.held).filter(|(_, held)| !**held).map(|(node, _)| node).collect();
        network.floating = vec![free[3..9].to_vec(), free[free.len() - 20..].to_vec()];
        let mut exact: Vec<f64> = network.held.iter().map(|held| if *held { 0.0 } else { random.f64() }).collect();
        network.floating.iter().for_each(|own| own.iter().for_each(|&node| exact[node as usize] = own.len() as f64));
        let charges = network.outflow(|_, from, _, to, conductance| conductance * (exact[from] - exact[to]));
        let mut found = network.solve(&gpu(), &charges, 1e-10).unwrap();
        // With nothing held, any constant may be added.
        let shift = if network.held.contains(&true) { 0.0 } else { exact[0] - found[0] };
        found.iter_mut().for_each(|value| *value += shift);
        assert!(relative_error(&found, &exact) < 1e-7, "{counts:?}: {}", relative_error(&found, &exact));
    }
}

#[test]
fn the_iterations_hardly_grow_with_the_grid() {
    let iterations = |counts: &[u32]| {
        let network = uniform(counts, [false; 3]);
        let charges: Vec<f32> = network.held.iter().map(|held| f32::from(!held)).collect();
        ConjugateGradient::new(&gpu(), &network).unwrap().solve(&gpu(), &charges, 0.0).unwrap().iterations
    };
    let taken = [&[33, 30][..], &[401, 377], &[15, 13, 14], &[53, 50, 47]].map(iterations);
    println!("{taken:?}");
    assert!(taken.iter().all(|count| (3..=14).contains(count)), "{taken:?}");
}

#[test]
fn a_network_with_no_solution_is_said_not_to_converge() {
    let mut network = uniform(&[12, 12], [false; 3]);
    // A charged island.
    for node in 0..network.links.len() {
        let [x, y] = [node % 12, node / 12];
        network.links[node] *= Vec3::new(f32::from(x != 3 && x != 7), f32::from(y != 3 && y != 7), 0.0);
    }
    let error = network.solve(&gpu(), &[1.0; 144], 1e-3).unwrap_err();
    assert!(error.to_string().contains("did not converge"), "{error}");
}
