//! Energy levels: the rungs of a ladder with their states and shares, their bands, and the names on a sheet of states.

use egui::{Align2, Color32, Painter, Pos2, Rangef, Rect, Shape, Stroke, pos2, vec2};
use glam::{DVec2, DVec3};
use itertools::Itertools;

use super::axes::{LABEL_FONT, TICK_FONT};
use super::typeset::Block;
use super::{Placement, Theme};
use crate::simulation::Simulation;
use crate::solvers::{Bands, Chart, Ladder, Panel, Role, SHARES};

/// The running state rises to this share of the panel's height.
const RIDER: f64 = 0.2;
/// In points: rungs this close stand side by side, and a click this close picks one.
const CROWDED: f32 = 3.0;
const REACH: f32 = 16.0;
const NAME_HEIGHT: f32 = 18.0;
/// An outline rises at most this share of the panel's height.
const TALLEST_OUTLINE: f32 = 0.075;
/// The bar of a level that is the whole state, as a share of the panel's width; and the least share that has a bar.
const LONGEST_BAR: f32 = 0.13;
const LEAST_SHARE: f64 = 0.005;

/// A rung's place on the screen.
struct Placed {
    across: Rangef,
    y: f32,
    /// The height that its outline may take.
    room: f32,
    /// The levels that stand at this height, and its own.
    crowd: std::ops::Range<usize>,
    level: usize,
}

fn placed(ladder: &Ladder, placement: &Placement) -> Vec<Placed> {
    let rect = placement.rect;
    let heights = ladder.rungs.iter().map(|rung| placement.screen(DVec3::Y * rung.energy).y).collect_vec();
    let mut all = Vec::new();
    for crowd in heights.chunk_by(|low, high| low - high < CROWDED) {
        let levels = all.len()..all.len() + crowd.len();
        let below = levels.start.checked_sub(1).map(|other| heights[other] - crowd[0]);
        let above = heights.get(levels.end).map(|other| crowd[crowd.len() - 1] - other);
        let (least, most) = below.into_iter().chain(above).minmax().into_option().unwrap_or((rect.height(), 0.0));
        // The two rungs of a close pair overlap, rather than lie flat.
        let room = least.max(0.5 * most);
        let ends = ladder.rungs[levels.clone()].iter().flat_map(|rung| rung.span);
        let (left, right) = ends.map(|x| placement.screen(DVec3::X * x).x).minmax().into_option().unwrap_or_default();
        let width = (right - left) / crowd.len() as f32;
        for (number, level) in levels.clone().enumerate() {
            let across = Rangef::new(left + number as f32 * width, left + (number + 1) as f32 * width);
            all.push(Placed { across, y: heights[level], room, crowd: levels.clone(), level });
        }
    }
    all
}

fn share(simulation: &Simulation, level: usize) -> f64 {
    simulation.history().spectra.of(SHARES).get(level).map_or(0.0, |[_, share]| *share)
}

pub fn is_one_level(simulation: &Simulation) -> bool {
    let levels = simulation.ladder().map_or(0, |ladder| ladder.rungs.len());
    (0..levels).any(|level| share(simulation, level) > 1.0 - LEAST_SHARE)
}

fn share_color(theme: &Theme) -> Color32 {
    theme.series(2)
}

/// The range that lifts a curve of this `range` onto the level line.
pub fn riding(simulation: &Simulation, panel: usize, range: [f64; 2]) -> [f64; 2] {
    let [low, high] = simulation.range(panel, Role::Backdrop);
    let foot =
        simulation.level(panel).map_or(0.0, |level| ((level - low) / (high - low)).clamp(0.0, 1.0 - 0.5 * RIDER));
    [-foot, 1.0 - foot].map(|end| end * range[1] / RIDER.min(1.0 - foot))
}

/// What lies under a ladder's or a band diagram's layers.
pub fn draw(painter: &Painter, simulation: &Simulation, placement: &Placement, theme: &Theme) {
    let Some(ladder) = simulation.ladder() else { return };
    let bands = ladder.bands.as_ref();
    if simulation.view().panels[placement.index].chart == Some(Chart::Bands) {
        return bands.into_iter().for_each(|bands| draw_bands(painter, bands, &ladder, placement, theme));
    }
    for (level, curve) in bands.iter().flat_map(|bands| &bands.curves).enumerate() {
        let (top, bottom) =
            curve.iter().map(|point| placement.screen(point.extend(0.0)).y).minmax().into_option().unwrap_or_default();
        painter.rect_filled(
            Rect::from_x_y_ranges(placement.rect.x_range(), top..=bottom),
            0.0,
            band_color(level, theme).gamma_multiply(0.16),
        );
    }
    for (rung, own) in ladder.rungs.iter().zip(placed(&ladder, placement)) {
        let is_loaded = share(simulation, own.level) >= LEAST_SHARE;
        let color = if is_loaded { share_color(theme) } else { theme.series(0) };
        if rung.outlines.is_empty() {
            let gap = if own.crowd.len() > 1 { (0.1 * own.across.span()).min(5.0) } else { 0.0 };
            painter.hline(own.across.shrink(gap), own.y, Stroke::new(3.0, color));
            continue;
        }
        let [left, right] = rung.span.map(|x| placement.screen(DVec3::X * x).x);
        painter.hline(left..=right, own.y, Stroke::new(1.0, color.gamma_multiply(0.55)));
        let height = (0.46 * own.room).min(TALLEST_OUTLINE * placement.rect.height());
        for (component, outline) in rung.outlines.iter().enumerate() {
            let point = |point: &DVec2| pos2(placement.screen(point.extend(0.0)).x, own.y - height * point.y as f32);
            let is_other = component + own.level - own.crowd.start > 0;
            let color = if is_other && !is_loaded { theme.series(3) } else { color };
            painter.add(Shape::line(outline.iter().map(point).collect(), Stroke::new(2.0, color)));
        }
    }
}

fn band_color(level: usize, theme: &Theme) -> Color32 {
    theme.series([0, 3][level % 2])
}

fn draw_bands(painter: &Painter, bands: &Bands, ladder: &Ladder, placement: &Placement, theme: &Theme) {
    let rect = placement.rect;
    let x_of = |place: f64| placement.screen(DVec3::X * place).x;
    for &(name, place) in &bands.corners {
        painter.vline(x_of(place), rect.y_range(), Stroke::new(1.0, theme.rule));
        let foot = pos2(x_of(place).max(rect.left() + 9.0).min(rect.right() - 9.0), rect.bottom() - 3.0);
        Block::line(painter.ctx(), name, LABEL_FONT, theme.text).paint(painter, foot, Align2::CENTER_BOTTOM);
    }
    for (level, (curve, rung)) in bands.curves.iter().zip(&ladder.rungs).enumerate() {
        let points = curve.iter().map(|point| placement.screen(point.extend(0.0))).collect();
        painter.add(Shape::line(points, Stroke::new(2.6, band_color(level, theme))));
        if let Some(place) = bands.chosen {
            let at = placement.screen(DVec3::new(place, rung.energy, 0.0));
            painter.circle(at, 5.0, band_color(level, theme), Stroke::new(1.5, theme.text));
        }
    }
}

/// What lies over a chart: the levels' numbers, and their shares of the running state.
pub fn label(painter: &Painter, simulation: &Simulation, placement: &Placement, theme: &Theme) {
    let panel = &simulation.view().panels[placement.index];
    let Some((ladder, chart)) = simulation.ladder().zip(panel.chart) else { return };
    let rect = placement.rect;
    let text =
        |words: &str, color, at, align| Block::line(painter.ctx(), words, TICK_FONT, color).paint(painter, at, align);
    if let Chart::Sheet { columns, rows } = chart {
        let unit = simulation.setup().plan.units.of("energy");
        for (level, rung) in ladder.rungs.iter().enumerate() {
            let tile = tile(panel, placement, [columns, rows], level);
            let is_loaded = share(simulation, level) >= LEAST_SHARE;
            let stroke = if is_loaded { Stroke::new(3.0, share_color(theme)) } else { Stroke::new(1.0, theme.rule) };
            painter.rect_stroke(tile, 0.0, stroke, egui::StrokeKind::Inside);
            let words = if tile.width() > 110.0 {
                format!("{}: {}", level + 1, unit.typeset(rung.energy, 3))
            } else {
                (level + 1).to_string()
            };
            text(&words, Color32::GRAY, tile.left_top() + vec2(5.0, 3.0), Align2::LEFT_TOP);
        }
    }
    let rungs =
        placed(&ladder, placement).into_iter().filter(|own| chart == Chart::Ladder && rect.y_range().contains(own.y));
    let rungs = rungs.collect_vec();
    let plated = |words: &str, at: Pos2, align: Align2| {
        let block = Block::line(painter.ctx(), words, TICK_FONT, theme.text);
        let plate = align.anchor_size(at, block.size + vec2(8.0, 0.0));
        let plate =
            plate.translate(vec2(0.0, (rect.top() - plate.top()).max(0.0) + (rect.bottom() - plate.bottom()).min(0.0)));
        painter.rect_filled(plate, 4.0, theme.backdrop.gamma_multiply(0.85));
        block.paint(painter, plate.center(), Align2::CENTER_CENTER);
    };
    let mut rest = &rungs[..];
    let mut last_bar = f32::INFINITY;
    while let Some(lowest) = rest.first() {
        // Rungs that are too close for a name each share one, and a bar.
        let (group, higher) = rest.split_at(rest.partition_point(|own| lowest.y - own.y < NAME_HEIGHT).max(1));
        rest = higher;
        let [first, last] = [lowest.level + 1, group[group.len() - 1].level + 1];
        let name = if first == last { ordinal(first) } else { format!("{}–{}", ordinal(first), ordinal(last)) };
        plated(&name, pos2(rect.left() + 3.0, lowest.y), Align2::LEFT_CENTER);
        let whole: f64 = group.iter().map(|own| share(simulation, own.level)).sum();
        if whole >= LEAST_SHARE {
            let y = group.iter().map(|own| own.y * (share(simulation, own.level) / whole) as f32).sum::<f32>();
            let left = rect.right() - LONGEST_BAR * rect.width() * whole as f32;
            let bar = Rect::from_x_y_ranges(left..=rect.right(), y - 5.0..=y + 5.0);
            painter.rect_filled(bar, 0.0, share_color(theme));
            last_bar = y.min(last_bar - NAME_HEIGHT);
            plated(&format!("{:.0}%", 100.0 * whole), pos2(left - 2.0, last_bar), Align2::RIGHT_CENTER);
        }
    }
}

/// Levels are named so because textbooks count some from 0 and some from 1.
fn ordinal(number: usize) -> String {
    let ending = ["th", "st", "nd", "rd"].get(number % 10).filter(|_| number / 10 % 10 != 1);
    format!("{number}{}", ending.unwrap_or(&"th"))
}

fn tile(panel: &Panel, placement: &Placement, [columns, rows]: [u32; 2], level: usize) -> Rect {
    let height = if let crate::solvers::Space::Plane(y) = &panel.space { y.range[1] } else { 0.0 };
    let size = DVec2::new(panel.x.range[1], height) / DVec2::new(columns.into(), rows.into());
    let corner = DVec2::new((level as u32 % columns).into(), (rows - 1 - level as u32 / columns).into());
    let [low, high] = [corner, corner + 1.0].map(|own| placement.screen((own * size).extend(0.0)));
    Rect::from_two_pos(low, high)
}

/// The level, counted from 0, that a click at this position means.
pub fn level_at(simulation: &Simulation, placement: &Placement, position: Pos2) -> Option<usize> {
    let panel = &simulation.view().panels[placement.index];
    let ladder = simulation.ladder()?;
    match panel.chart? {
        Chart::Sheet { columns, rows } => {
            (0..ladder.rungs.len()).find(|&level| tile(panel, placement, [columns, rows], level).contains(position))
        }
        Chart::Ladder => {
            // Height decides, and the place across only among rungs that stand side by side.
            let away =
                |own: &Placed| (own.y - position.y).abs() + 2.0 * CROWDED * f32::from(!own.across.contains(position.x));
            let near = placed(&ladder, placement).into_iter().filter(|own| (own.y - position.y).abs() < REACH);
            near.min_by(|a, b| away(a).total_cmp(&away(b))).map(|own| own.level)
        }
        _ => None,
    }
}

pub fn legend(simulation: &Simulation, panel: &Panel, theme: &Theme) -> Vec<(String, Color32)> {
    let has_level = panel.level != glam::DVec4::ZERO;
    let entries = [("Levels", theme.series(0)), ("In the state", share_color(theme))];
    let entries = entries.into_iter().chain(has_level.then_some(("Mean energy", theme.warning)));
    let is_shown = panel.chart == Some(Chart::Ladder) && simulation.ladder().is_some();
    entries.filter(|_| is_shown).map(|(label, color)| (label.to_owned(), color)).collect()
}
