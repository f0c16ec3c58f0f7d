//! Random scenes, each against the same physics put another way.

use glam::{DVec2, Vec2Swizzles};

use super::*;
use crate::testing::relative_error;

/// How a scene is put on the grid.
#[derive(Clone, Copy, Debug)]
struct Variant {
    shift: DVec2,
    mirrors: bool,
    swaps: bool,
    cells: DVec2,
    step: f64,
    scale: f64,
}

const PLAIN: Variant =
    Variant { shift: DVec2::ZERO, mirrors: false, swaps: false, cells: DVec2::new(92.0, 76.0), step: 0.02, scale: 1.0 };

/// A pulse among glass, a lossy film and perhaps metal, in a periodic box, as three probes see it.
fn signals(seed: u64, has_metal: bool, variant: Variant) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let Variant { shift, mirrors, swaps, cells, step, scale } = variant;
    let size = DVec2::new(4.0, 3.2);
    let turned = |vector: DVec2| (if swaps { vector.yx() } else { vector }).to_array();
    let mut place = || {
        let point = (DVec2::new(random.f64(), random.f64()) * size + shift).rem_euclid(size) - 0.5 * size;
        let angle = 180.0 * random.f64();
        let (point, angle) = if mirrors { (point.with_x(-point.x), 180.0 - angle) } else { (point, angle) };
        (turned(scale * point), if swaps { 90.0 - angle } else { angle })
    };
    let mut objects = vec![
        format!("shape = 'ball', radius = {}, epsilon = 2.5", 0.6 * scale),
        format!("shape = 'box', size = [{}, {}], conductivity = {}", 1.5 * scale, 1e-3 * scale, 400.0 / scale),
        format!("shape = 'lens', radius = {}, curvature = {}, mu = 1.7", 0.7 * scale, 0.6 / scale),
        format!(
            "shape = 'region', inside = 'abs(x) + 2*abs(y) < 0.6', scale = {scale}, plasma_frequency = {}",
            2.0 / scale
        ),
    ];
    objects.extend(
        has_metal.then(|| format!("shape = 'box', size = [{}, {}], conductor = true", 0.9 * scale, 0.01 * scale)),
    );
    let objects: Vec<_> = (objects.iter().map(|object| (object, place())))
        .map(|(object, (center, angle))| format!("{{ {object}, center = {center:?}, angle = {angle} }}"))
        .collect();
    let (polarization, field) = if seed.is_multiple_of(2) { ("tm", "ez") } else { ("te", "hz") };
    let probes =
        ["a", "b", "c"].map(|name| format!("{{ name = '{name}', quantity = '{field}', at = {:?} }}", place().0));
    let toml = format!(
        "solver = 'fdtd'
        grid = {{ size = {:?}, cells = {:?}, boundary = 'periodic' }}
        time = {{ step = {}, end = {}, sample_every = {} }}
        fdtd.polarization = '{polarization}'
        source = [{{ kind = 'point', center = {:?}, frequency = {}, duration = {}, amplitude = {scale} }}]
        object = [{}]
        probe = [{}]",
        turned(scale * size),
        turned(cells),
        step * scale,
        8.0 * scale,
        0.16 / step,
        place().0,
        0.4 / scale,
        0.9 * scale,
        objects.join(", "),
        probes.join(", ")
    );
    let simulation = run(&toml, &[]);
    ["a", "b", "c"].iter().flat_map(|probe| simulation.probe(probe).unwrap()).map(|[_, value]| value).collect()
}

fn assert_agree(has_metal: bool, variants: &[Variant], tolerance: f64) {
    for seed in 0..4 {
        let plain = signals(seed, has_metal, PLAIN);
        for variant in variants {
            let error = relative_error(&signals(seed, has_metal, *variant), &plain);
            println!("{seed} {variant:?}: {error:.1e}");
            assert!(error < tolerance, "seed {seed}, {variant:?}: {error}");
        }
    }
}

#[test]
fn mirroring_swapping_scaling_and_whole_cells_change_nothing() {
    let across_the_seam = DVec2::new(37.0 * 4.0 / 92.0, 41.0 * 3.2 / 76.0);
    let variants = [
        Variant { mirrors: true, ..PLAIN },
        Variant { swaps: true, ..PLAIN },
        Variant { scale: 1e-3, ..PLAIN },
        Variant { shift: across_the_seam, ..PLAIN },
    ];
    assert_agree(true, &variants, 1e-3);
}

#[test]
fn part_of_a_cell_oblong_cells_and_finer_steps_change_little() {
    let variants = [
        Variant { shift: DVec2::new(0.017, 0.029), ..PLAIN },
        Variant { cells: DVec2::new(131.0, 62.0), ..PLAIN },
        Variant { step: 0.01, ..PLAIN },
        Variant { cells: DVec2::new(161.0, 133.0), step: 0.01, ..PLAIN },
    ];
    assert_agree(false, &variants, 0.03);
}
