//! The totals that are means over one species' particles: its drift, its orbits and its temperature.

use super::outputs::{Source, of_particles};
use crate::formula::COORDINATES;
use crate::ops::{Field, Summary};
use crate::physics::particles::Plasma;
use crate::solvers::{Total, Units};
use crate::units::{Dimension, UnitSystem};

/// What `pic/read_moments.wgsl` sums.
#[derive(Clone, Copy)]
enum Average {
    /// With the count.
    Position,
    /// With the gyroradius.
    GuidingCenter,
    /// With u⊥²/2B.
    Velocity,
    Momentum,
    Pressure,
    /// With the count of those that stay clear of the edges.
    Drift,
}

type Value = Box<dyn Fn(&[Summary]) -> f64 + Send + Sync>;

/// It adds their units.
pub fn totals(plasma: &Plasma, system: &UnitSystem, units: &mut Units) -> Vec<Total> {
    use Average::*;
    let mut totals = Vec::new();
    for (index, species) in plasma.species.iter().enumerate() {
        let field = |average: Average| -> Field {
            of_particles(plasma, index, "ORBIT").with_source(Source::Average(index, average as u32))
        };
        let mut add = |name: String, label: String, dimension, averages: &[Average], value: Value| {
            let name = format!("{name}_{}", species.name);
            units.add(&[&name], system.usual(dimension));
            totals.push(Total::new(
                &name,
                &format!("{label}: {}", species.label),
                averages.iter().copied().map(field).collect(),
                value,
            ));
        };
        // The first of the sums has the count. With no particles there is no mean.
        let mean = |sums: &[Summary], number: usize| sums[number].sum / sums[0].sum.w;
        let mass = species.mass;
        let heat = move |sums: &[Summary]| mass * (mean(sums, 1) - mean(sums, 2) * mean(sums, 3)).truncate();
        let of_heat = [Position, Pressure, Momentum, Velocity];
        for (axis, x) in COORDINATES.iter().enumerate().take(3) {
            let along = |number: usize| Box::new(move |sums: &[Summary]| mean(sums, number)[axis]);
            if axis < plasma.grid().axes {
                add(format!("center_{x}"), format!("Position ${x}$"), Dimension::LENGTH, &[Position], along(0));
                add(
                    format!("guiding_{x}"),
                    format!("Guiding centre ${x}$"),
                    Dimension::LENGTH,
                    &[Position, GuidingCenter],
                    along(1),
                );
            }
            add(
                format!("velocity_{x}"),
                format!("Velocity $v_{x}$"),
                Dimension::SPEED,
                &[Position, Velocity],
                along(1),
            );
            add(format!("drift_{x}"), format!("Drift $v_{x}$"), Dimension::SPEED, &[Drift], along(0));
            add(
                format!("temperature_{x}"),
                format!("Temperature $T_{x}$"),
                Dimension::ENERGY,
                &of_heat,
                Box::new(move |sums| heat(sums)[axis]),
            );
        }
        let own = |text: &str| text.to_owned();
        add(
            own("mean_temperature"),
            own("Temperature"),
            Dimension::ENERGY,
            &of_heat,
            Box::new(move |sums| heat(sums).element_sum() / 3.0),
        );
        add(
            own("gyroradius"),
            own("Gyroradius"),
            Dimension::LENGTH,
            &[Position, GuidingCenter],
            Box::new(move |sums| mean(sums, 1).w),
        );
        add(
            own("magnetic_moment"),
            own("Magnetic moment"),
            Dimension::NONE,
            &[Position, Velocity],
            Box::new(move |sums| mass * mean(sums, 1).w),
        );
        add(own("particles"), own("Particles"), Dimension::NONE, &[Position], Box::new(|sums| sums[0].sum.w));
    }
    totals
}
