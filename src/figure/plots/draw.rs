//! Draws a plot, or a fork's two over each other.

use egui::{Context, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, remap, vec2};
use itertools::Itertools;

use super::polar::Polar;
use super::{Curve, Origin, Plot, Run};
use crate::analysis::{self, Sample};
use crate::figure::axes::{self, ROW, Ruler, TICK_FONT};
use crate::figure::flow::{Flow, Part};
use crate::figure::typeset::Block;
use crate::figure::{Theme, theme::semibold};
use crate::text::plain;
use crate::units::Unit;

/// The least height of the curves' own area: 200 pixels on a projector of 1920×1080.
const LEAST_HEIGHT: f32 = 100.0;
/// A label shares the row of the numbers only if it leaves them this much of the width.
const LEAST_FOR_NUMBERS: f32 = 150.0;
const FIT_WIDTH: f32 = 6.0;
const UNDER_HEADING: f32 = 3.0;
/// A log plot shows this many decades below its highest value, so that an exact zero cannot squash the rest.
const DECADES: f64 = 9.0;
/// Room above and below the samples, as a share of their range.
const MARGIN: f64 = 0.08;

/// How a curve is drawn and named.
struct Pen {
    label: String,
    stroke: Stroke,
    origin: Origin,
}

impl Pen {
    fn new(curve: &Curve, plot: &Plot, number: usize, runs: &[Run<'_>], theme: &Theme) -> Self {
        let probes = plot.curves.iter().filter(|curve| curve.origin == Origin::Samples).count();
        let own = theme.series(curve.order * runs.len() + number);
        let is_alone = runs.len() == 1;
        let stroke = match curve.origin {
            // Where a fork's two agree, the first still shows round the second.
            Origin::Samples if !is_alone && number == 0 => Stroke::new(3.6, own),
            Origin::Samples => Stroke::new(1.8, own),
            // A broad band beneath the samples, which a good fit would otherwise hide.
            Origin::Fit if is_alone && probes == 1 => Stroke::new(FIT_WIDTH, theme.series(1).gamma_multiply(0.6)),
            Origin::Fit => Stroke::new(FIT_WIDTH, own.gamma_multiply(0.35)),
            Origin::Theory if is_alone => Stroke::new(1.4, theme.theory(curve.order)),
            Origin::Theory => Stroke::new(1.4, theme.series(number).lerp_to_gamma(theme.text, 0.35)),
        };
        let label = match curve.origin {
            // The names over a fork's pictures are in its curves' colours.
            Origin::Samples if probes == 1 => String::new(),
            Origin::Samples if number > 0 => format!("{}, changed", curve.label),
            _ => curve.label.clone(),
        };
        Self { label, stroke, origin: curve.origin }
    }
}

/// A plot that is ready to be drawn at one width.
pub struct Chart {
    pub title: String,
    lines: Vec<(Pen, Vec<Sample>)>,
    /// The stretches of time that measures fit.
    windows: Vec<[f64; 2]>,
    bounds: [[f64; 2]; 2],
    rulers: [Ruler; 2],
    is_polar: bool,
    is_dotted: bool,
    is_filled: bool,
    heading: Flow,
    heading_height: f32,
    /// The room under it for the horizontal axis.
    depth: f32,
}

impl Chart {
    /// `stack` holds each run's plot of one thing, with the run's number.
    pub fn new(context: &Context, stack: &[(usize, Plot)], runs: &[Run<'_>], width: f32, theme: &Theme) -> Self {
        let first @ &Plot { is_log, is_polar, is_dotted, .. } = &stack[0].1;
        let mut lines = Vec::new();
        for (number, plot) in stack {
            lines.extend(plot.curves.iter().map(|curve| {
                let height = |value: f64| if is_log { value.abs().log10() } else { value };
                let points = curve.points.iter().map(|&[x, y]| [x, height(y)]).filter(|[_, y]| y.is_finite());
                (Pen::new(curve, plot, *number, runs, theme), points.collect::<Vec<Sample>>())
            }));
        }
        let mut bounds = bounds(stack, &lines);
        if is_polar {
            bounds[1][0] = 0.0;
            let measured = lines.iter_mut().filter(|(pen, _)| pen.origin == Origin::Samples);
            measured.for_each(|(_, points)| points.extend(points.first().copied()));
        }
        let mut across = Ruler::new(&first.x_label, bounds[0], Unit::NONE);
        across.is_whole = first.is_discrete;
        let up = if is_log {
            Ruler::logarithmic(&first.title, bounds[1])
        } else {
            Ruler::new(&first.title, bounds[1], Unit::NONE)
        };

        let mut heading = Flow::default();
        heading.push([Part::Text(Block::new(context, &up.label, semibold(13.0), theme.text, width))]);
        let entry = |label: &str, stroke: Stroke, is_dashed| {
            let name = Block::new(context, label, TICK_FONT, theme.muted, width - 20.0);
            [Part::Pen(Stroke::new(stroke.width.max(2.0), stroke.color), is_dashed), Part::Text(name)]
        };
        let named = lines.iter().map(|(pen, _)| pen).filter(|pen| !pen.label.is_empty()).unique_by(|pen| &pen.label);
        let named = named.collect_vec();
        named.iter().for_each(|pen| heading.push(entry(&pen.label, pen.stroke, pen.origin == Origin::Theory)));
        // There is room for the fit and its theory from the start, so that nothing jumps when they come.
        let mut fullest = heading.clone();
        for (label, origin) in [("Fit", Origin::Fit), ("Theory", Origin::Theory)] {
            if first.is_fitted && named.iter().all(|pen| pen.origin != origin) {
                fullest.push(entry(label, Stroke::NONE, false));
            }
        }
        lines.sort_by_key(|(pen, _)| pen.origin != Origin::Fit);
        let label_width = across.label_block(context, theme).size.x;
        let is_label_short = label_width < (0.36 * width).min(width - LEAST_FOR_NUMBERS);
        let label_rows = (label_width / (width - axes::BESIDE + axes::OVERHANG).max(1.0)).ceil().clamp(1.0, 3.0);
        Self {
            title: first.title.clone(),
            lines,
            windows: first.windows.clone(),
            bounds,
            rulers: [across, up],
            is_polar,
            is_dotted,
            is_filled: first.is_filled,
            heading,
            heading_height: fullest.size(width).y + UNDER_HEADING,
            depth: if is_label_short { ROW } else { (1.0 + label_rows) * ROW },
        }
    }

    pub fn least_height(&self) -> f32 {
        self.heading_height + LEAST_HEIGHT * if self.is_polar { 1.5 } else { 1.0 } + self.depth
    }

    /// With the horizontal axis's label in a row of its own, as in print.
    pub fn roomy(self) -> Self {
        Self { depth: self.depth.max(2.0 * ROW), ..self }
    }

    pub fn show(&self, ui: &Ui, rect: Rect, theme: &Theme) {
        let painter = ui.painter();
        let [across, up] = &self.rulers;
        self.heading.show(ui, rect.min, rect.width());
        let heights = rect.top() + self.heading_height..=rect.bottom() - self.depth;
        let ticks = up.ticks(heights.end() - heights.start(), 48.0).into_iter();
        let widest =
            ticks.map(|(_, text)| painter.layout_no_wrap(text, TICK_FONT, theme.muted).size().x).fold(18.0, f32::max);
        let right = rect.right() - if self.depth > ROW { axes::OVERHANG } else { 1.0 };
        let frame = Rect::from_x_y_ranges(rect.left() + widest + 7.0..=right, heights);
        if !frame.is_positive() {
            return;
        }
        let response = ui.interact(frame, ui.scope_id().with(("plot", &self.title, &across.label)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, format!("Plot: {}", plain(&self.title))));

        if self.is_polar {
            let polar = Polar::new(rect.with_min_y(frame.top()), self.bounds[1][1]);
            polar.draw(painter, up, theme);
            return self.draw_lines(painter, |point| polar.screen(*point));
        }
        let share = |axis: usize, value: f64| remap(value, self.bounds[axis][0]..=self.bounds[axis][1], 0.0..=1.0);
        // A dash is a shape, so a curve that leaves for infinity must be held back.
        let screen = |&[x, y]: &Sample| {
            frame.lerp_inside(vec2(share(0, x).clamp(-1.0, 2.0) as f32, 1.0 - share(1, y).clamp(-1.0, 2.0) as f32))
        };
        let inside = painter.with_clip_rect(frame.expand(1.0));
        for window in &self.windows {
            let [left, right] = window.map(|time| screen(&[time, 0.0]).x);
            let band = Rect::from_min_max(pos2(left, frame.top()), pos2(right, frame.bottom()));
            inside.rect_filled(band, 0.0, theme.text.gamma_multiply(0.055));
        }
        up.draw_grid(painter, frame, theme);
        axes::outline(painter, frame, theme);
        up.draw_beside(painter, frame, false, theme);
        across.draw_below(painter, frame, self.depth, theme);
        self.draw_lines(&inside, screen);
    }

    fn draw_lines(&self, inside: &egui::Painter, screen: impl Fn(&Sample) -> Pos2) {
        for (pen, points) in &self.lines {
            let bars =
                points.array_windows().filter(|[left, right]| left[1] == right[1] && pen.origin == Origin::Samples);
            for [left, right] in bars.filter(|_| self.is_filled) {
                let bar = Rect::from_two_pos(screen(left), screen(&[right[0], 0.0]));
                inside.rect_filled(bar, 0.0, pen.stroke.color.gamma_multiply(0.4));
            }
            // Points that all but coincide would make spikes at the joins, and break up the dashes.
            let nearest = if pen.origin == Origin::Theory { 1.5 } else { 0.3 };
            let merge_if_close =
                |last: Pos2, next: Pos2| if last.distance(next) < nearest { Ok(last) } else { Err((last, next)) };
            let points: Vec<Pos2> = points.iter().map(&screen).coalesce(merge_if_close).collect();
            match pen.origin {
                _ if points.len() < 2 => {}
                Origin::Theory => inside.extend(Shape::dashed_line(&points, pen.stroke, 5.0, 3.0)),
                Origin::Samples if self.is_dotted => {
                    inside.extend(points.iter().map(|point| Shape::circle_filled(*point, 3.2, pen.stroke.color)));
                    inside.add(Shape::line(points, Stroke::new(1.0, pen.stroke.color.gamma_multiply(0.35))));
                }
                _ => _ = inside.add(Shape::line(points, pen.stroke)),
            }
        }
    }
}

/// Unless a plot gives its ranges, they hold the samples, and theory too if it is not far off.
fn bounds(stack: &[(usize, Plot)], lines: &[(Pen, Vec<Sample>)]) -> [[f64; 2]; 2] {
    let union = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let extent = |axis: usize, origin: Origin| {
        let points = lines.iter().filter(|(pen, _)| pen.origin == origin).flat_map(|(_, points)| points);
        analysis::extent(points.map(|point| point[axis]))
    };
    let given = |axis: usize| stack.iter().filter_map(|(_, plot)| plot.ranges[axis]).reduce(union);
    let across = given(0).or(extent(0, Origin::Samples)).filter(|[low, high]| low < high).unwrap_or([0.0, 1.0]);
    let own = extent(1, Origin::Samples);
    let up = given(1).map(|given| union(given, own.unwrap_or(given))).unwrap_or_else(|| {
        let theory = extent(1, Origin::Theory);
        let is_log = stack[0].1.is_log;
        // The faint forerunner of a wave must not set the scale. The median ignores a theory's poles.
        let of_theory = lines.iter().filter(|(pen, _)| pen.origin == Origin::Theory).flat_map(|(_, points)| points);
        let mut heights: Vec<f64> = of_theory.map(|point| point[1].abs()).filter(|height| height.is_finite()).collect();
        heights.sort_unstable_by(f64::total_cmp);
        let median = heights.get(heights.len() / 2).copied().unwrap_or(0.0);
        let size = |[low, high]: [f64; 2]| high.max(-low);
        let noise = theory.filter(|_| !is_log).map_or(0.0, |theory| (1e-6 * size(theory)).max(1e-2 * median));
        let [low, high] = match own.filter(|own| size(*own) > noise).or(theory).unwrap_or_default() {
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
    [across, up]
}
