//! Under the picture: the probes' plots, and each measured number beside its theory.

use egui::{Align, Layout, RichText, ScrollArea, Ui, vec2};
use egui_plot::{Corner, GridInput, GridMark, Legend, Line, Plot};

use super::style::caption;
use crate::analysis::{self, Sample};
use crate::figure::{Theme, round_values, theme::semibold};
use crate::simulation::{Measurement, Probe, Setup, Simulation};
use crate::solvers::Unit;
use crate::text::significant;

const MOST_POINTS: usize = 1500;
const MEASURES_WIDTH: f32 = 310.0;
/// A log plot shows this many decades below its highest value, so that an exact zero cannot squash the rest.
const DECADES: f64 = 9.0;

pub fn has_content(setup: &Setup) -> bool {
    !setup.measures.is_empty() || setup.probes.iter().any(|probe| probe.plot != "none")
}

pub fn show(ui: &mut Ui, simulation: &Simulation, measurements: &[Measurement], theme: &Theme) {
    let (setup, whole) = (simulation.setup(), ui.available_size());
    let groups = groups(&setup.probes);
    let measures_width = if measurements.is_empty() { 0.0 } else { MEASURES_WIDTH.min(0.55 * whole.x) };
    let plot_width = (whole.x - measures_width) / groups.len().max(1) as f32 - 16.0;
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 16.0;
        for group in groups.iter().filter(|_| plot_width > 60.0) {
            ui.allocate_ui_with_layout(vec2(plot_width, whole.y), Layout::top_down(Align::Min), |ui| {
                plot(ui, simulation, group, theme)
            });
        }
        ui.allocate_ui_with_layout(vec2(measures_width, whole.y), Layout::top_down(Align::Min), |ui| {
            ui.set_min_height(whole.y);
            ScrollArea::vertical().show(ui, |ui| measures(ui, measurements, theme));
        });
    });
}

/// Probes share a plot when they are plotted the same way and read the same kind of thing.
fn groups(probes: &[Probe]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, probe) in probes.iter().enumerate().filter(|(_, probe)| probe.plot != "none") {
        match groups
            .iter_mut()
            .find(|group| probes[group[0]].plot == probe.plot && probes[group[0]].family == probe.family)
        {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

fn plot(ui: &mut Ui, simulation: &Simulation, group: &[usize], theme: &Theme) {
    let (setup, history) = (simulation.setup(), simulation.history());
    let first = &setup.probes[group[0]];
    let is_log = first.plot == "log";
    // Past the scene's end the plot scrolls.
    let span = setup.end.filter(|end| *end > 0.0).unwrap_or(15.0 * setup.natural_speed);
    let start = (simulation.time() - span).max(history.times.first().copied().unwrap_or(0.0));
    let visible = history.times.partition_point(|&time| time < start);
    let time = setup.plan.units.of("time");
    let (across, x_unit) = match first.plot.as_str() {
        "profile" => (first.coordinate(), setup.plan.units.of("length")),
        "spectrum" => ("Frequency", Unit { symbol: "", factor: time.factor.recip() }),
        _ => ("t", time),
    };
    let samples = |index: usize| {
        let (times, values) = (&history.times[visible..], &history.columns[index][visible..]);
        let samples = match first.plot.as_str() {
            "profile" => history.profiles.get(index).cloned().unwrap_or_default(),
            "spectrum" => spectrum(times, values),
            _ => thin(times, values),
        };
        samples.into_iter().map(|[x, y]| [x * x_unit.factor, y * first.unit.factor]).collect()
    };
    let mut curves: Vec<Vec<Sample>> = group.iter().map(|&index| samples(index)).collect();
    curves.iter_mut().for_each(|curve| curve.retain(|[_, value]| value.abs() < 1e36));
    if is_log {
        curves.iter_mut().flatten().for_each(|[_, value]| *value = value.abs().log10());
        let highest = curves.iter().flatten().map(|[_, value]| *value).fold(f64::MIN, f64::max);
        curves.iter_mut().for_each(|curve| curve.retain(|[_, value]| *value > highest - DECADES));
    }

    ui.spacing_mut().item_spacing.y = 2.0;
    ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(12.0));
    let title = if group.len() == 1 { &first.label } else { &first.family };
    ui.add(egui::Label::new(RichText::new(first.unit.label(title)).font(semibold(13.0))).truncate());
    let mut plot = Plot::new((setup.scene.origin(), &first.name))
        .x_axis_label(if across == "Frequency" && !time.symbol.is_empty() {
            format!("{across} (1/{})", time.symbol)
        } else {
            x_unit.label(across)
        })
        .x_grid_spacer(|input| marks(input, 3.5, 0.0))
        .y_grid_spacer(move |input| marks(input, 1.2, f64::from(is_log)))
        .x_axis_formatter(|mark, _| significant(mark.value, 7))
        .y_axis_min_width(38.0)
        .y_axis_formatter(move |mark, _| significant(if is_log { 10f64.powf(mark.value) } else { mark.value }, 6))
        .label_formatter(|_| None)
        .show_background(false)
        .show_crosshair(false)
        .grid_color(theme.rule)
        .grid_spacing(18.0..=120.0)
        .set_margin_fraction(vec2(0.0, 0.08))
        .sense(egui::Sense::hover())
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_axis_zoom_drag(false)
        .min_size(vec2(20.0, 20.0));
    if across == "t" {
        plot = plot.include_x(start * time.factor).include_x((start + span) * time.factor);
    }
    let highest = curves.iter().flatten().map(|[_, value]| *value).max_by(f64::total_cmp).unwrap_or(0.0);
    plot = match (is_log, curves.iter().flatten().all(|[_, value]| *value == 0.0)) {
        // Two decades at least, so that there are two labels.
        (true, _) => plot.include_y(highest).include_y(highest - 2.0),
        (false, true) => plot.include_y(0.0).include_y(1.0),
        (false, false) => plot.include_y(0.0),
    };
    if group.len() > 1 {
        plot = plot.legend(Legend::default().position(Corner::RightBottom).background_alpha(0.85));
    }
    plot.show(ui, |plot| {
        for (order, (curve, &index)) in curves.into_iter().zip(group).enumerate() {
            plot.line(Line::new(&setup.probes[index].label, curve).color(theme.series(order)).width(1.8));
        }
    });
}

/// Round values at least `gaps` of the grid's least spacing apart, and at least `finest`.
fn marks(input: GridInput, gaps: f64, finest: f64) -> Vec<GridMark> {
    let (step, values) = round_values(input.bounds.into(), (gaps * input.base_step_size).max(finest));
    // egui_plot fades the labels of marks that it takes to be close together.
    values.map(|value| GridMark { value, step_size: 4.0 * step }).collect()
}

/// The part of the latest samples' spectrum that has anything in it.
fn spectrum(times: &[f64], values: &[f64]) -> Vec<Sample> {
    let latest = times.iter().zip(values).skip(times.len().saturating_sub(4 * MOST_POINTS));
    let lines =
        analysis::spectrum(&latest.map(|(&time, &value)| [time, value]).collect::<Vec<_>>()).unwrap_or_default();
    let strongest = lines.iter().map(|[_, amplitude]| *amplitude).fold(0.0, f64::max);
    let mut strong = (0..lines.len()).filter(|&line| lines[line][1] >= 0.02 * strongest);
    let (first, last) = (strong.next().unwrap_or(0), strong.next_back().unwrap_or(0));
    let (frequencies, amplitudes): (Vec<f64>, Vec<f64>) = lines
        .iter()
        .take(last + last / 4 + 1)
        .skip(first - first / 4)
        .map(|&line| line.into())
        .unzip::<f64, f64, _, _>();
    thin(&frequencies, &amplitudes)
}

/// Keeps each stretch's lowest and highest sample, so that a fast oscillation still shows its full swing.
fn thin(times: &[f64], values: &[f64]) -> Vec<Sample> {
    let stretch = times.len().div_ceil(MOST_POINTS / 2).max(1);
    let extremes = values.chunks(stretch).enumerate().flat_map(|(number, chunk)| {
        let order = |a: &usize, b: &usize| chunk[*a].total_cmp(&chunk[*b]);
        let (low, high) = ((0..chunk.len()).min_by(order).unwrap_or(0), (0..chunk.len()).max_by(order).unwrap_or(0));
        [low.min(high), low.max(high)].map(|offset| number * stretch + offset)
    });
    let mut samples: Vec<Sample> = extremes.map(|row| [times[row], values[row]]).collect();
    samples.dedup();
    samples
}

fn measures(ui: &mut Ui, measurements: &[Measurement], theme: &Theme) {
    ui.spacing_mut().item_spacing = vec2(4.0, 1.0);
    ui.spacing_mut().interact_size.y = 16.0;
    ui.columns(3, |columns| {
        ["Measured", "Theory", "Difference"].iter().zip(columns).for_each(|(text, ui)| caption(ui, text, theme))
    });
    for measurement in measurements {
        ui.add_space(6.0);
        ui.label(RichText::new(&measurement.name).size(13.0).weak());
        let difference = measurement.measured.map(|measured| match measurement.theory {
            theory if theory.abs() > 2.0 * measurement.allowed => {
                format!("{:+.2}%", 100.0 * (measured - theory) / theory.abs())
            }
            theory => significant(measured - theory, 2),
        });
        let verdict = match (measurement.agrees(), measurement.settled) {
            (true, _) => theme.good,
            (false, true) => theme.warning,
            (false, false) => theme.muted,
        };
        let number = |text: String| RichText::new(text.replace("-", "−")).font(semibold(17.0));
        ui.columns(3, |columns| {
            match measurement.measured {
                Some(measured) => columns[0].label(number(significant(measured, 4))),
                None => columns[0].label(number("…".to_owned()).weak()),
            };
            columns[1].label(number(significant(measurement.theory, 4)));
            columns[2].label(number(difference.unwrap_or_default()).color(verdict));
        });
    }
}
