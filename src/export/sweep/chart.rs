//! A sweep's plot: a panel for each measure, with the runs as dots on the curve from theory.

use egui::{FontId, Rect, RichText, TextStyle, Ui, UiBuilder, vec2};
use egui_plot::{Line, LineStyle, Points};

use super::values::{Outcome, Sweep, SweepOptions, spelt};
use crate::analysis::extent;
use crate::error::Result;
use crate::export::Picture;
use crate::figure::round_values;
use crate::figure::{Theme, theme::semibold};
use crate::formula::constant;
use crate::gpu::Gpu;
use crate::simulation::Setup;
use crate::text::{plain, significant};
use crate::units::Unit;

const SIZE: [u32; 2] = [1600, 900];
/// The table has the rest.
const MOST_PANELS: usize = 9;
const THEORY_POINTS: u32 = 60;

struct Panel {
    name: String,
    measured: Vec<[f64; 2]>,
    theory: Vec<[f64; 2]>,
    allowed: f64,
}

struct Across {
    label: String,
    /// For values that are not numbers, which stand at 0, 1, 2 and so on.
    words: Option<Vec<String>>,
}

pub fn draw(gpu: &Gpu, sweep: &Sweep, rows: &[Vec<Outcome>], options: &SweepOptions<'_>) -> Result<Picture> {
    let setup_with = |value: &toml_edit::Value| Setup::without_adapter(sweep.scene_with(options.scene, value)?);
    let setup = setup_with(&sweep.values[0])?;
    let words = sweep.values.iter().map(spelt).collect::<Vec<_>>();
    let slider_of = |setup: &Setup| setup.settings.sliders.iter().find(|slider| slider.name == sweep.key).cloned();
    let slider = slider_of(&setup);
    // A slider's values may have been given with units.
    let numbers: Option<Vec<f64>> = match slider {
        Some(_) => sweep.values.iter().map(|value| Some(slider_of(&setup_with(value).ok()?)?.value)).collect(),
        None => words.iter().map(|word| constant(word)).collect(),
    };
    let across_unit = slider.as_ref().map_or(Unit::NONE, |slider| slider.unit);
    let label = slider.map_or(sweep.key.clone(), |slider| plain(&slider.unit.label(&slider.label)));
    let across = Across { label, words: numbers.is_none().then_some(words) };

    // Theory costs no run, so it is worked out between the runs too, wherever the scene allows the value.
    let between = extent(numbers.iter().flatten().copied()).into_iter().flat_map(|ends| {
        (1..THEORY_POINTS).map(move |point| egui::lerp(ends[0]..=ends[1], f64::from(point) / f64::from(THEORY_POINTS)))
    });
    let between: Vec<(f64, Vec<f64>)> = between
        .filter_map(|place| Some((place, setup_with(&place.into()).ok()?.measures.iter().map(|m| m.theory).collect())))
        .collect();
    let places = numbers.unwrap_or_else(|| (0..rows.len()).map(|index| index as f64).collect());
    let panel = |index: usize| {
        let outcomes = || places.iter().zip(rows).filter_map(|(&place, row)| Some((place, row.get(index)?)));
        let finite = |[_, value]: &[f64; 2]| value.is_finite();
        let finer = between.iter().filter_map(|(place, theories)| Some([*place, *theories.get(index)?]));
        let mut theory: Vec<_> =
            outcomes().map(|(place, run)| [place, run.theory]).chain(finer).filter(finite).collect();
        theory.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let unit = setup.measures.get(index).map_or(Unit::NONE, |measure| measure.unit);
        let shown = |[place, value]: [f64; 2]| [place * across_unit.factor, value * unit.factor];
        Some(Panel {
            name: unit.label(&outcomes().next()?.1.name),
            measured: outcomes().map(|(place, run)| [place, run.measured]).filter(finite).map(shown).collect(),
            allowed: outcomes().map(|(_, run)| run.allowed * unit.factor).fold(0.0, f64::max),
            theory: theory.into_iter().map(shown).collect(),
        })
    };
    let panels: Vec<Panel> = (0..MOST_PANELS).map_while(panel).collect();
    Picture::of(gpu, SIZE, options.theme, |ui| page(ui, &plain(&setup.title()), &panels, &across, &options.theme))
}

fn page(ui: &mut Ui, title: &str, panels: &[Panel], across: &Across, theme: &Theme) {
    let (heading, body) = ui.max_rect().shrink2(vec2(22.0, 14.0)).split_top_bottom_at_y(54.0);
    ui.style_mut().text_styles.insert(TextStyle::Body, FontId::proportional(14.0));
    ui.scope_builder(UiBuilder::new().max_rect(heading), |ui| {
        let key = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 18.0;
            if panels.iter().any(|panel| !panel.theory.is_empty()) {
                ui.colored_label(theme.series(1), "– – Theory");
            }
            ui.colored_label(theme.series(0), if panels.is_empty() { "Nothing was measured" } else { "● Measured" });
        };
        let title = |ui: &mut Ui| ui.label(RichText::new(title).font(semibold(20.0)));
        egui::Sides::new().shrink_left().truncate().show(ui, title, key);
    });
    let columns = (panels.len() as f32).sqrt().ceil().max(1.0) as usize;
    let size = body.size() / vec2(columns as f32, panels.len().div_ceil(columns) as f32);
    for (index, panel) in panels.iter().enumerate() {
        let corner = body.min + size * vec2((index % columns) as f32, (index / columns) as f32);
        let room = UiBuilder::new().max_rect(Rect::from_min_size(corner, size).shrink2(vec2(8.0, 4.0)));
        ui.scope_builder(room, |ui| plot(ui, index, panel, across, theme));
    }
}

fn plot(ui: &mut Ui, index: usize, panel: &Panel, across: &Across, theme: &Theme) {
    ui.add(egui::Label::new(RichText::new(plain(&panel.name)).font(semibold(15.0))).truncate());
    let mut plot = blank(index, &across.label, theme)
        .x_grid_spacer(|input| marks(input, 5.0, f64::from(across.words.is_some())))
        .y_grid_spacer(|input| marks(input, 2.5, 0.0))
        .x_axis_formatter(|mark, _| match &across.words {
            Some(words) => words.get(mark.value as usize).cloned().unwrap_or_default(),
            None => significant(mark.value, 7),
        })
        .y_axis_formatter(|mark, _| significant(mark.value, 7))
        .y_axis_min_width(48.0)
        .set_margin_fraction(vec2(0.06, 0.08));
    // A level theory keeps its tolerance in view, or rounding would fill the panel.
    for [_, value] in &panel.theory {
        plot = plot.include_y(value - panel.allowed).include_y(value + panel.allowed);
    }
    plot.show(ui, |plot| {
        let theory = Line::new("Theory", panel.theory.clone()).color(theme.series(1)).width(2.0);
        plot.line(theory.style(LineStyle::Dashed { length: 8.0 }));
        plot.points(Points::new("Measured", panel.measured.clone()).color(theme.series(0)).radius(5.0));
    });
}

/// A plot in the theme's style, with its horizontal axis labelled.
fn blank<'a>(index: usize, x_label: &str, theme: &Theme) -> egui_plot::Plot<'a> {
    let plot = egui_plot::Plot::new(index).x_axis_label(x_label);
    plot.show_background(false).grid_color(theme.rule).grid_spacing(18.0..=120.0)
}

/// Round values at least `gaps` of the grid's least spacing apart, and at least `finest`.
fn marks(input: egui_plot::GridInput, gaps: f64, finest: f64) -> Vec<egui_plot::GridMark> {
    let (step, values) = round_values(input.bounds.into(), (gaps * input.base_step_size).max(finest));
    // egui_plot fades the labels of marks that it takes to be close together.
    values.map(|value| egui_plot::GridMark { value, step_size: 4.0 * step }).collect()
}
