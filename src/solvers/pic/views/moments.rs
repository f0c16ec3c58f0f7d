//! The potential, and each species' density, flow and temperature.

use super::{Pictures, QUIET_FIELD};
use crate::ops::Field;
use crate::physics::particles::Coordinate::*;
use crate::physics::particles::Species;
use crate::solvers::pic::means;
use crate::solvers::pic::outputs::{Moment, Projection};
use crate::solvers::{Layer, Panel, Scale, Style, View};

impl Pictures<'_> {
    pub(super) fn of_means(&self) -> Vec<View> {
        let plasma = self.plasma;
        let scale = |label: &str, top: f64, is_signed: bool| {
            let top = top.max(QUIET_FIELD.powi(2));
            Scale::growing(label, [if is_signed { -top } else { 0.0 }, top])
        };
        let top = |own: &Species, moment: Moment| match moment {
            // An emitter's particles thin out as they speed away.
            Moment::Density => {
                if own.is_empty {
                    0.02 * own.density
                } else {
                    1.3 * own.density
                }
            }
            Moment::Temperature => 1.3 * own.mass * own.thermal.length_squared() / 3.0,
            Moment::Flow(_) => own.velocity().length().max(0.5 * own.thermal.max_element()).min(1.0),
        };
        let voltages = plasma.maxwell.objects.iter().filter_map(|own| own.voltage.map(f64::abs));
        let heats = plasma.charged_species().map(|own| 0.3 * top(own, Moment::Temperature) / own.charge.abs());
        let potential = means::potential(plasma);
        let voltage = scale(&potential.label, voltages.chain(heats).fold(0.0, f64::max), true);
        if plasma.is_line() {
            let graph = |layers, values| self.along_line(layers, values);
            let of = |label: &str, moment: Moment, shown: &[usize]| {
                let curve = |index: usize| Layer {
                    field: Field { label: plasma.species[index].label.clone(), ..means::moment(plasma, index, moment) },
                    style: Style::Curve(index),
                };
                let highest = shown.iter().map(|&index| top(&plasma.species[index], moment)).fold(0.0, f64::max);
                graph(
                    shown.iter().copied().map(curve).collect(),
                    scale(label, highest, matches!(moment, Moment::Flow(_))),
                )
            };
            // Electrodes of one sign would leave half of the graph empty.
            let held = || plasma.maxwell.objects.iter().filter_map(|own| own.voltage);
            let ends = [held().fold(0.0, f64::min), held().fold(0.0, f64::max)];
            let margin = 0.1 * (ends[1] - ends[0]);
            let voltage = if margin > 0.0 {
                Scale::growing(&potential.label, [ends[0] - margin, ends[1] + margin])
            } else {
                voltage
            };
            let potential = graph(vec![Layer { field: potential, style: Style::Curve(plasma.species.len()) }], voltage);
            if self.chosen.species == 0 {
                return vec![View::new("potential", "Potential", [potential])];
            }
            let phase = Panel { weight: 1.5, ..self.points(Projection { across: X, up: Vx, ..self.chosen }) };
            let chosen: Vec<usize> = self.chosen.indices().collect();
            let all: Vec<usize> = (0..plasma.species.len()).collect();
            let fluid = [
                of("Density", Moment::Density, &chosen),
                of("Flow $v_x$", Moment::Flow(0), &chosen),
                of("Temperature", Moment::Temperature, &chosen),
            ];
            return vec![
                View::new("potential", "Potential", [phase, of("Density", Moment::Density, &all), potential]),
                View::new("moments", "Density, flow and temperature", fluid),
            ];
        }
        let mut panel = self.picture(potential, voltage);
        panel.colors = ["Low potential", "High potential"].map(str::to_owned);
        let mut views = vec![View::new("potential", "Potential", [panel])];
        for (index, species) in plasma.species.iter().enumerate().filter(|(_, own)| own.count.is_none()) {
            let [density, temperature] = [Moment::Density, Moment::Temperature].map(|moment| {
                let field = means::moment(plasma, index, moment);
                (scale(&field.label, top(species, moment), false), field)
            });
            let view = |(values, field): &(Scale, Field)| {
                View::new(&field.name, &field.label, [self.picture(field.clone(), values.clone())])
            };
            let flow = self
                .picture(density.1.clone(), density.0.clone())
                .with_arrows(means::flow(plasma, index), top(species, Moment::Flow(0)).max(QUIET_FIELD));
            views.extend([
                view(&density),
                View::new(&format!("flow_{}", species.name), &format!("Flow: {}", species.label), [flow]),
                view(&temperature),
            ]);
            views.extend((plasma.grid().axes == 3).then(|| self.volume(density.1, density.0)));
        }
        views
    }
}
