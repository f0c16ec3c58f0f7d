//! Draws the plots in a row or a column, with the measured numbers.

use egui::{Align, Color32, FontId, Layout, Rect, RichText, ScrollArea, Sense, Shape, Stroke, Ui, pos2, vec2};
use egui_plot::{GridInput, GridMark, Line, LineStyle, PlotBounds, PlotPoint};
use itertools::Itertools;

use super::{Curve, Origin, Plot, Run, all, measures};
use crate::analysis::{self, Sample};
use crate::figure::axes::{round_values, typeset};
use crate::figure::{Theme, theme::semibold};

const MEASURES_WIDTH: f32 = 310.0;
const FIT_WIDTH: f32 = 6.0;
const GAP: f32 = 16.0;
/// Narrower plots than this cannot be read, so the last ones are left out.
const LEAST_WIDTH: f32 = 150.0;
const LEAST_HEIGHT: f32 = 125.0;
/// A log plot shows this many decades below its highest value, so that an exact zero cannot squash the rest.
const DECADES: f64 = 9.0;
/// Room above and below the samples, as a share of their range.
const MARGIN: f64 = 0.08;

/// With several runs, plots of the same thing lie over each other. Each comes with its run's number.
fn stacks(runs: &[Run<'_>]) -> Vec<Vec<(usize, Plot)>> {
    let mut stacks = Vec::<Vec<(usize, Plot)>>::new();
    for (number, run) in runs.iter().enumerate() {
        for plot in all(run.simulation, run.measurements) {
            let is_alike =
                |other: &Plot| (&other.name, &other.x_label, other.is_log) == (&plot.name, &plot.x_label, plot.is_log);
            match stacks.iter_mut().find(|stack| stack[0].0 != number && is_alike(&stack[0].1)) {
                Some(stack) => stack.push((number, plot)),
                None => stacks.push(vec![(number, plot)]),
            }
        }
    }
    stacks
}

/// Fills a tall `ui`: the measured numbers, and under them as many plots as can be read.
pub fn show_column(ui: &mut Ui, runs: &[Run<'_>], theme: &Theme) {
    if runs.iter().any(|run| !run.measurements.is_empty()) {
        ui.scope(|ui| measures::show(ui, runs, theme));
    }
    let room = ui.available_size();
    let mut stacks = stacks(runs);
    stacks.truncate((room.y / LEAST_HEIGHT) as usize);
    let height = (room.y / stacks.len() as f32).min(room.x) - ui.spacing().item_spacing.y;
    for stack in &stacks {
        ui.allocate_ui_with_layout(vec2(room.x, height), Layout::top_down(Align::Min), |ui| {
            ui.add_space(8.0);
            draw(ui, stack, runs, theme)
        });
    }
}

/// Fills a wide `ui`.
pub fn show(ui: &mut Ui, runs: &[Run<'_>], theme: &Theme) {
    let whole = ui.available_size();
    let mut stacks = stacks(runs);
    let has_measures = runs.iter().any(|run| !run.measurements.is_empty());
    let measures_width = if has_measures { MEASURES_WIDTH.min(0.55 * whole.x) } else { 0.0 };
    // Each run lengthens the legends.
    let room = (whole.x - measures_width) / (LEAST_WIDTH + GAP);
    stacks.truncate((room / runs.len() as f32).max(room.min(1.0)) as usize);
    let plot_width = (whole.x - measures_width) / stacks.len().max(1) as f32 - GAP;
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        for stack in &stacks {
            ui.allocate_ui_with_layout(vec2(plot_width, whole.y), Layout::top_down(Align::Min), |ui| {
                draw(ui, stack, runs, theme)
            });
        }
        ui.allocate_ui_with_layout(vec2(measures_width, whole.y), Layout::top_down(Align::Min), |ui| {
            ui.set_min_height(whole.y);
            if has_measures {
                ScrollArea::vertical().show(ui, |ui| measures::show(ui, runs, theme));
            }
        });
    });
}

/// How a curve is drawn and named.
#[derive(PartialEq)]
struct Pen {
    label: String,
    stroke: Stroke,
    is_dashed: bool,
}

impl Pen {
    fn new(curve: &Curve, plot: &Plot, number: usize, runs: &[Run<'_>], theme: &Theme) -> Self {
        let probes = plot.curves.iter().filter(|curve| curve.origin == Origin::Samples).count();
        let own = theme.series(curve.order * runs.len() + number);
        let is_alone = runs.len() == 1;
        let stroke = match curve.origin {
            Origin::Samples => Stroke::new(1.8, own),
            // A broad band beneath the samples, which a good fit would otherwise hide.
            Origin::Fit if is_alone && probes == 1 => Stroke::new(FIT_WIDTH, theme.series(1).gamma_multiply(0.6)),
            Origin::Fit => Stroke::new(FIT_WIDTH, own.gamma_multiply(0.35)),
            Origin::Theory if is_alone => Stroke::new(1.4, theme.theory(curve.order)),
            Origin::Theory => Stroke::new(1.4, theme.series(number).lerp_to_gamma(theme.text, 0.35)),
        };
        let label = match curve.origin {
            Origin::Samples if is_alone && probes == 1 => String::new(),
            Origin::Samples if probes == 1 => runs[number].label.to_owned(),
            Origin::Samples if !is_alone => format!("{}: {}", runs[number].label, curve.label),
            _ => curve.label.clone(),
        };
        Self { label, stroke, is_dashed: curve.origin == Origin::Theory }
    }
}

fn draw(ui: &mut Ui, stack: &[(usize, Plot)], runs: &[Run<'_>], theme: &Theme) {
    let first @ &Plot { is_log, .. } = &stack[0].1;
    let mut lines = Vec::new();
    for (number, plot) in stack {
        lines.extend(plot.curves.iter().map(|curve| {
            let height = |value: f64| if is_log { value.abs().log10() } else { value };
            let points = curve.points.iter().map(|&[x, y]| [x, height(y)]).filter(|[_, y]| y.is_finite());
            (curve.origin, Pen::new(curve, plot, *number, runs, theme), points.collect::<Vec<Sample>>())
        }));
    }
    let bounds = bounds(stack, &lines);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.style_mut().text_styles.insert(egui::TextStyle::Body, FontId::proportional(12.0));
    heading(ui, &first.title, lines.iter().map(|(_, pen, _)| pen), theme);
    // The highest number on the scale may stand half above the plot.
    ui.add_space(4.0);
    let plot = blank((&first.name, &first.x_label), &first.x_label, theme)
        .x_grid_spacer(|input| marks(input, 3.5, 0.0))
        .y_grid_spacer(move |input| marks(input, 1.2, f64::from(is_log)))
        .x_axis_formatter(|mark, _| typeset(mark.value, 7))
        .y_axis_min_width(38.0)
        .y_axis_formatter(move |mark, _| typeset(if is_log { 10f64.powf(mark.value) } else { mark.value }, 6))
        .label_formatter(|_| None)
        .show_crosshair(false)
        .sense(Sense::hover())
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_axis_zoom_drag(false)
        .min_size(vec2(20.0, 20.0));
    lines.sort_by_key(|(origin, ..)| *origin != Origin::Fit);
    let backdrop = ui.painter().add(Shape::Noop);
    let drawn = plot.show(ui, |plot| {
        plot.set_plot_bounds(bounds);
        // A dash is a shape, so a curve that leaves for infinity must be held back.
        let [low, high] = [bounds.min()[1] - bounds.height(), bounds.max()[1] + bounds.height()];
        for (_, pen, points) in lines {
            let points: Vec<Sample> = points.into_iter().map(|[x, y]| [x, y.clamp(low, high)]).collect();
            let style = if pen.is_dashed { LineStyle::Dashed { length: 5.0 } } else { LineStyle::Solid };
            plot.line(Line::new(pen.label, points).stroke(pen.stroke).style(style));
        }
    });
    let band = |window: &[f64; 2]| {
        let [left, right] = window.map(|time| drawn.transform.position_from_point(&PlotPoint::new(time, 0.0)).x);
        let rect = Rect::from_x_y_ranges(left..=right, drawn.transform.frame().y_range());
        Shape::rect_filled(rect, 0.0, theme.text.gamma_multiply(0.055))
    };
    ui.painter().set(backdrop, Shape::Vec(first.windows.iter().map(band).collect()));
}

/// Unless a plot gives its ranges, they hold the samples, and theory too if it is not far off.
fn bounds(stack: &[(usize, Plot)], lines: &[(Origin, Pen, Vec<Sample>)]) -> PlotBounds {
    let union = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let extent = |axis: usize, origin: Origin| {
        let points = lines.iter().filter(|line| line.0 == origin).flat_map(|(.., points)| points);
        analysis::extent(points.map(|point| point[axis]))
    };
    let given = |axis: usize| stack.iter().filter_map(|(_, plot)| plot.ranges[axis]).reduce(union);
    let across = given(0).or(extent(0, Origin::Samples)).filter(|[low, high]| low < high).unwrap_or([0.0, 1.0]);
    let up = given(1).unwrap_or_else(|| {
        let theory = extent(1, Origin::Theory);
        let is_log = stack[0].1.is_log;
        // Rounding noise ahead of a wave must not set the scale.
        let size = |[low, high]: [f64; 2]| high.max(-low);
        let noise = theory.filter(|_| !is_log).map_or(0.0, |theory| 1e-6 * size(theory));
        let [low, high] =
            match extent(1, Origin::Samples).filter(|own| size(*own) > noise).or(theory).unwrap_or_default() {
                // Two decades at least, so that there are two labels.
                [low, high] if is_log => [low.clamp(high - DECADES, high - 2.0), high],
                [0.0, 0.0] => [0.0, 1.0],
                own => union(own, [0.0; 2]),
            };
        let reach = if is_log { 1.0 } else { 1e3 * (high - low) };
        let theory = theory.map(|ends| ends.map(|end| end.clamp(low - reach, high + reach)));
        let [low, high] = union([low, high], theory.unwrap_or([low, high]));
        [low - MARGIN * (high - low), high + MARGIN * (high - low)]
    });
    PlotBounds::from_min_max([across[0], up[0]], [across[1], up[1]])
}

/// The title, then a sample of each pen with its name. They wrap if the plot is narrow.
fn heading<'a>(ui: &mut Ui, title: &str, pens: impl Iterator<Item = &'a Pen>, theme: &Theme) {
    const SAMPLE: f32 = 15.0;
    ui.spacing_mut().interact_size.y = 15.0;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(10.0, 0.0);
        ui.add(egui::Label::new(RichText::new(title).font(semibold(13.0)).color(theme.text)).truncate());
        for pen in pens.filter(|pen| !pen.label.is_empty()).unique_by(|pen| &pen.label) {
            let text = ui.painter().layout_no_wrap(pen.label.clone(), FontId::proportional(12.0), Color32::PLACEHOLDER);
            let (rect, response) = ui.allocate_exact_size(text.size() + vec2(SAMPLE + 4.0, 0.0), Sense::hover());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &pen.label));
            let ends = [rect.left_center(), pos2(rect.left() + SAMPLE, rect.center().y)];
            let dash = if pen.is_dashed { 6.0 } else { SAMPLE };
            let stroke = Stroke::new(pen.stroke.width.max(2.0), pen.stroke.color);
            ui.painter().extend(Shape::dashed_line(&ends, stroke, dash, 3.0));
            ui.painter().galley(rect.min + vec2(SAMPLE + 4.0, 0.0), text, theme.muted);
        }
    });
}

/// A plot in the theme's style, with its horizontal axis labelled.
pub fn blank<'a>(id: impl std::hash::Hash + std::fmt::Debug, x_label: &str, theme: &Theme) -> egui_plot::Plot<'a> {
    let plot = egui_plot::Plot::new(id).x_axis_label(x_label.to_owned());
    plot.show_background(false).grid_color(theme.rule).grid_spacing(18.0..=120.0)
}

/// Round values at least `gaps` of the grid's least spacing apart, and at least `finest`.
pub fn marks(input: GridInput, gaps: f64, finest: f64) -> Vec<GridMark> {
    let (step, values) = round_values(input.bounds.into(), (gaps * input.base_step_size).max(finest));
    // egui_plot fades the labels of marks that it takes to be close together.
    values.map(|value| GridMark { value, step_size: 4.0 * step }).collect()
}
