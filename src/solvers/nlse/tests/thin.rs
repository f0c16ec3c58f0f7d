//! Barriers and regions that are thinner than a cell, or end within one.

use super::*;
use crate::ops::{Reading, Weight};
use crate::testing::{assert_close, read, start};

#[test]
fn the_integral_of_a_thin_barrier_is_kept_wherever_it_lies() {
    // In a box of side 8 that ψ = 1 fills, the potential energy is ∫V.
    let cases = [
        (1, "potential = '500*(abs(x - 0.13) < 0.001)'", 1.0),
        (1, "potential = '500*(abs(x) < 0.001)'", 1.0),
        (1, "potential = '50*(abs(x - 3.9) < 0.01)'", 1.0),
        (1, "potential = 'exp(-((x - 0.2)/0.01)^2)/0.01/sqrt(pi)'", 1.0),
        (1, "potential = 'exp(-((x - 0.05)/0.25)^2)/0.25/sqrt(pi)'", 1.0),
        (1, "potential = '0.01*sech((x - 0.1)/0.15)^2'", 0.003),
        (1, "potential = '0.01/((x - 0.1)^2 + 0.0001)/pi'", 1.0),
        (1, "potential = '0.5e-4*((x + 1.3)^2 + 1e-4)^-1.5'", 1.0),
        (2, "potential = '1e-3/((x - 0.2)^2 + (y + 0.1)^2 + 1e-3)^2/pi'", 1.0),
        (2, "potential = '10*(abs(y - 0.3*x - 0.1) < 0.01)'", 1.6),
        (3, "potential = '10*(abs(z - 0.3*x + 0.2*y) < 0.01)'", 12.8),
        (2, "[[obstacle]]\ncenter = [3.97, 0.2]\nradius = 0.05\nheight = 100", 0.25 * std::f64::consts::PI),
        (1, "[[wall]]\nshape = 'box'\ncenter = [0.21]\nsize = [0.01]\nheight = 100", 1.0),
        (2, "[[wall]]\nshape = 'box'\ncenter = [4, 0.2]\nsize = [3, 0.02]\nangle = 25\nheight = 10", 0.6),
        (
            3,
            "[[wall]]\nshape = 'ball'\ncenter = [0.2, 4, -0.1]\nradius = 0.1\nheight = 300",
            0.4 * std::f64::consts::PI,
        ),
    ];
    for (axes, barrier, integral) in cases {
        let mut simulation = start(&boxed(axes, "8", 16, "periodic", &format!("initial = 1\n{barrier}")), &[]);
        let found = total(&mut simulation, "potential_energy");
        assert!((found / integral - 1.0).abs() < 0.015, "{barrier}: {found}");
    }
}

#[test]
fn a_thin_barrier_lets_through_what_a_delta_function_does() {
    let packet = "initial = 'exp(-(x + 14)^2/32 + 2*i*x)/(16*pi)^0.25'\n";
    let region = "\n[[region]]\nname = 'beyond'\ninside = 'x > 0.4*t'";
    // T = 1/(1 + (g/k)²), with k taken in the barrier's frame.
    let cases = [
        ("potential = '1000*(abs(x - 0.03) < 0.001)'", 0.5),
        ("[[wall]]\nshape = 'box'\ncenter = [0.07]\nsize = [0.02]\nheight = 100", 0.5),
        ("potential = '100*(abs(x - 0.4*t) < 0.01)'", 0.39),
    ];
    for (barrier, expected) in cases {
        let toml = boxed(1, "100", 1400, "zero", &format!("{packet}{barrier}{region}"));
        let mut simulation = start(&toml, &["time.end=18"]);
        simulation.run_to_end().unwrap();
        let through = total(&mut simulation, "beyond");
        println!("{barrier}: {through} in {} steps", simulation.step());
        assert_close(through, expected, 0.03);
    }
}

#[test]
fn a_moving_sheet_or_disc_keeps_its_integral() {
    let cases = [
        (2, "5*(abs(y - 0.3*x - 2*t) < 0.01)", 0.8),
        (2, "0.2*(hypot(x - 2*t, y) < 1.3)", 0.338 * std::f64::consts::PI),
        (3, "5*(abs(z - 0.3*x + 0.2*y - 2*t) < 0.01)", 6.4),
    ];
    for (axes, potential, integral) in cases {
        let toml = boxed(axes, "8", 32, "periodic", &format!("initial = 1\npotential = '{potential}'"));
        let mut simulation = start(&toml, &["time.step=0.01"]);
        simulation.advance(2).unwrap();
        let field = super::super::outputs::fields::Quantity::Potential.field(&model(&simulation));
        let sum = read(&mut simulation, &field, Reading::Summary(Weight::Plain))[0].x;
        assert_close(f64::from(sum) * field.lattice.cell_volume(), integral, 0.01 * integral);
    }
}

#[test]
fn a_region_counts_the_part_of_each_cell_that_it_covers() {
    for (inside, area) in
        [("abs(x - 0.2) < 0.01", 0.16), ("x > 0", 32.0), ("hypot(x - 0.3, y) < 1", std::f64::consts::PI)]
    {
        let toml =
            boxed(2, "8", 16, "periodic", &format!("initial = 1\n[[region]]\nname = 'part'\ninside = '{inside}'"));
        assert_close(total(&mut start(&toml, &[]), "part"), area, 3e-3 * area);
    }
}
