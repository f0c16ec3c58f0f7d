//! The integral over the grid is held to each shape's and formula's own, on oblong cells and at random places.

use std::f64::consts::PI;

use super::*;
use crate::formula::Scope;
use crate::scene::Settings;
use crate::scene::common::grid::boundary;
use crate::scene::shape::Shape;
use crate::solvers::find;
use crate::testing::{assert_close, scene};

const PLANE: &str = "size = [4, 3], cells = [23, 31], boundary = 'periodic'";
const SPACE: &str = "size = [4, 3, 3.5], cells = [13, 11, 9], boundary = 'periodic'";

fn read(grid: &str, objects: &[String]) -> (Grid, Vec<Shape>) {
    let text = format!("solver = 'fdtd'\ngrid = {{ {grid} }}\nobject = [{{ {} }}]", objects.join(" }, { "));
    let settings = Settings::read(&scene(&text, &[]), &find("fdtd").unwrap().schema).unwrap();
    let grid = Grid::read(settings.grid(), &boundary(&[], "")).unwrap();
    let tables = &settings.sections.iter().find(|(section, _)| section.key == "object").unwrap().1;
    let shapes = tables.iter().map(|table| Shape::read(table, &grid, 0.0).unwrap()).collect();
    (grid, shapes)
}

fn fills(grid: &Grid, shapes: &[Shape]) -> Vec<[f64; 1]> {
    let layers: Vec<_> = shapes.iter().map(|shape| Layer { shape: Some(shape), formulas: Vec::new() }).collect();
    Stack::new(grid, &layers, 0.0).means(&Lattice::on(grid, [false; 3]), |layer, _| [f64::from(layer.is_some())])
}

fn integral(grid: &Grid, means: &[[f64; 1]]) -> f64 {
    means.iter().map(|[mean]| mean).sum::<f64>() * grid.spacing().element_product()
}

#[test]
fn a_shape_keeps_its_volume_at_any_thickness_place_and_angle() {
    let mut random = fastrand::Rng::with_seed(3);
    let lens_cap = 4.0 * 0.5f64.asin() - 3f64.sqrt();
    #[rustfmt::skip]
    let cases = [
        (PLANE, "shape = 'box', size = [1e-6, 2]", 2e-6, 1e-6),
        (PLANE, "shape = 'box', size = [1e-3, 1e-4]", 1e-7, 1e-6),
        (PLANE, "shape = 'box', size = [1e-4, 11]", 11e-4, 1e-3),
        (PLANE, "shape = 'ball', radius = 1", PI, 1e-3),
        (PLANE, "shape = 'ball', radius = 1e-4", PI * 1e-8, 1e-2),
        (PLANE, "shape = 'polygon', points = [[3, 0], [3.5, 0], [3.5, 0.01]], count = [3, 2], pitch = 0.7", 0.015, 1e-6),
        (PLANE, "shape = 'parabola', thickness = 1e-5", 2.080_458e-5, 1e-2),
        (PLANE, "shape = 'lens', curvature = 0.5", 2.0 * lens_cap, 3e-3),
        (PLANE, "shape = 'stroke', points = [[0, 0], [1, 0], [1, 1]], radius = 1e-3", 4e-3, 3e-3),
        (PLANE, "shape = 'stroke', points = [[0, 0], [0.4, 0], [1, 0]], radius = 0.5", 1.0 + PI / 4.0, 3e-3),
        (PLANE, "shape = 'region', inside = '(abs(x) < 1e-4)*(abs(y) < 1)'", 4e-4, 1e-2),
        (PLANE, "shape = 'region', inside = 'hypot(x - 3, y) < 1e-3', count = [2, 1], pitch = 0.3", 2e-6 * PI, 2e-2),
        (SPACE, "shape = 'box', size = [1e-5, 2, 1]", 2e-5, 1e-6),
        (SPACE, "shape = 'ball', radius = 1", 4.0 * PI / 3.0, 3e-3),
        (SPACE, "shape = 'ball', radius = 0.01", 4e-6 * PI / 3.0, 2e-2),
        (SPACE, "shape = 'cylinder', radius = 1e-4, length = 2", 2e-8 * PI, 2e-2),
        (SPACE, "shape = 'region', inside = '(abs(z) < 1e-3)*(hypot(x, y) < 1)'", 2e-3 * PI, 2e-2),
    ];
    for (grid, shape, volume, tolerance) in cases {
        for _ in 0..2 {
            let axes = if grid == PLANE { 2 } else { 3 };
            let center: Vec<f64> = (0..axes).map(|_| 4.0 * random.f64() - 2.0).collect();
            let axis = if axes == 3 { [random.f64(), random.f64(), 0.3] } else { [0.0, 0.0, 1.0] };
            let object = format!("{shape}, center = {center:?}, angle = {}, axis = {axis:?}", 360.0 * random.f64());
            let (grid, shapes) = read(grid, std::slice::from_ref(&object));
            let error = integral(&grid, &fills(&grid, &shapes)) / volume - 1.0;
            assert!(error.abs() < tolerance, "{object}: off by {error}");
        }
    }
}

#[test]
fn shapes_that_touch_leave_no_seam() {
    let block = |side: f64| {
        let center = [0.013 + side * 5.0 * 0.6, side * 5.0 * 0.8];
        format!("shape = 'box', size = [10, 20], center = {center:?}, angle = 'atan2(4, 3)*180/pi'")
    };
    let (grid, shapes) = read("size = [4, 3], cells = [23, 31], boundary = 'pec'", &[block(-1.0), block(1.0)]);
    fills(&grid, &shapes).iter().for_each(|[fill]| assert_close(*fill, 1.0, 1e-9));
}

#[test]
fn an_endless_shape_takes_one_period() {
    let wall = "shape = 'slits', thickness = 0.01, slits = 2, slit_width = 0.5, slit_spacing = 1, center = [2, 1.2]";
    for (shape, area) in [(wall, 0.02), ("shape = 'region', inside = 'x > 0.5'", 4.5)] {
        let (grid, shapes) = read(PLANE, &[shape.to_owned()]);
        assert_close(integral(&grid, &fills(&grid, &shapes)), area, 1e-3 * area);
    }
}

#[test]
fn a_formula_keeps_its_integral_and_shows_its_extremes() {
    let (grid, _) = read(PLANE, &["shape = 'ball'".to_owned()]);
    let cases = [
        ("20*(abs(x - 0.6543) < 1e-5)", 1.2e-3, 20.0),
        ("(abs(y - 0.3*x - 0.1) < 1e-4)", 8e-4, 1.0),
        ("3*(hypot(x - 0.1, y) < 1.2)", 4.32 * PI, 3.0),
        ("exp(-((x - 0.31)/1e-3)^2)", 3e-3 * PI.sqrt(), 1.0),
        ("exp(-((x - 0.31)/0.12)^2)", 0.36 * PI.sqrt(), 1.0),
        ("5*exp(-((x - 1)^2 + (y + 0.2)^2)/1e-4)", 5e-4 * PI, 5.0),
        ("max(0, 1 - abs(y - 0.4)/1e-3)", 4e-3, 1.0),
        ("if(mod(x, 0.05) < 0.01, 2, 0)", 4.8, 2.0),
        ("1e-6/(1e-6 + (x - 0.2)^2)", 3e-3 * PI, 1.0),
    ];
    for (text, expected, highest) in cases {
        let formula = Formula::parse(text, &Scope::spacetime()).unwrap();
        let layers = [Layer { shape: None, formulas: vec![&formula] }];
        let stack = Stack::new(&grid, &layers, 0.0);
        let means = stack.means(&Lattice::on(&grid, [false; 3]), |_, point| [formula.at(point, 0.0).re]);
        let error = integral(&grid, &means) / expected - 1.0;
        assert!(error.abs() < 3e-3, "{text}: off by {error}");
        assert_close(extremes(&formula, None, &grid).unwrap()[1].value, highest, 0.011 * highest);
    }
}
