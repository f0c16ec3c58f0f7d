//! Meters on the picture, each with its readings.

use std::f64::consts::TAU;

use egui::{Color32, Painter, Pos2, Stroke, Vec2};
use glam::DVec3;
use itertools::Itertools;

use super::Theme;
use super::annotations::Caption;
use super::ink::Ink;
use crate::simulation::Simulation;
use crate::solvers::{Meter, MeterForm, Readout};

/// In points, for a force of the usual size. It grows as the square root of the force, to three times this.
const USUAL_ARROW: f32 = 60.0;

pub fn draw(painter: &Painter, simulation: &Simulation, screen: impl Fn(DVec3) -> Pos2, theme: &Theme) {
    let plan = &simulation.setup().plan;
    let ink = Ink { painter, color: Theme::DARK.series(2), casing: Color32::from_black_alpha(170), width: 2.6 };
    let circle = |center: DVec3, radius: f64, axis: usize| {
        let [first, second] = [1, 2].map(|turn| radius * DVec3::AXES[(axis + turn) % 3]);
        let angles = (0..=96).map(|step| f64::from(step) / 96.0 * TAU);
        angles.map(|angle| screen(center + angle.cos() * first + angle.sin() * second)).collect_vec()
    };
    let highest = |points: &[Pos2]| points.iter().copied().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default();
    for meter in &plan.meters {
        let values =
            meter.readouts.iter().map(|own| simulation.history().spectra.readout(&own.total.name)).collect_vec();
        let (anchor, away) = match meter.form {
            MeterForm::Surface { center, radius } => {
                let circles = [2, 0, 1]
                    .into_iter()
                    .take(2 * plan.grid.axes - 3)
                    .map(|axis| circle(center, radius, axis))
                    .collect_vec();
                circles.iter().for_each(|points| ink.line(points));
                (highest(&circles.concat()), Vec2::UP)
            }
            MeterForm::Loop { center, radius, axis } => {
                let points = circle(center, radius, axis);
                ink.line(&points);
                for pair in [&points[..2], &points[48..50]] {
                    ink.head(pair[1], (pair[1] - pair[0]).normalized());
                }
                (highest(&points), Vec2::UP)
            }
            MeterForm::Leads(ends) => {
                let [from, to] = ends.map(&screen);
                ink.line(&[from, to]);
                painter.circle(from, 6.0, Color32::BLACK, Stroke::new(1.8, Color32::WHITE));
                painter.circle(to, 6.0, Color32::from_rgb(226, 52, 52), Stroke::new(1.8, Color32::WHITE));
                let across = (to - from).normalized().rot90();
                (from.lerp(to, 0.5), if across.x - across.y > 0.0 { across } else { -across })
            }
            MeterForm::Force { at, usual } => {
                let force = DVec3::from([1, 2, 3].map(|part| values.get(part).copied().flatten().unwrap_or(0.0)));
                let along = screen(at + 0.05 * plan.grid.size.min_element() * force.normalize_or_zero()) - screen(at);
                let length = USUAL_ARROW * ((force.length() / usual).sqrt() as f32).min(3.0);
                ink.arrow([screen(at), screen(at) + length * along.normalized()], false);
                painter.circle(screen(at), 5.5, ink.color, Stroke::new(1.5, ink.casing));
                (
                    screen(at) - 6.0 * along.normalized(),
                    if along.length() > 0.0 { -along.normalized() } else { Vec2::UP },
                )
            }
        };
        Caption::new(painter.ctx(), &wording(meter, &values), anchor, away, painter.clip_rect(), theme)
            .paint(painter, theme);
    }
}

fn wording(meter: &Meter, values: &[Option<f64>]) -> String {
    let line = |(Readout { symbol, unit, resolution, .. }, value): (&Readout, &Option<f64>)| {
        let step = 10_f64.powf((resolution * unit.factor).log10().ceil()) / unit.factor;
        let shown = value.map_or("…".to_owned(), |value| unit.typeset((value / step).round() * step + 0.0, 3));
        format!("{symbol} = {shown}")
    };
    meter.readouts.iter().zip(values).filter(|(own, _)| !own.symbol.is_empty()).map(line).join("\n")
}
