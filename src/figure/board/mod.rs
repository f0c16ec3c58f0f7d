//! The board beside or under the picture: plots, measures and, on a projector, the controls.
//! What cannot be shown large enough to read goes on a further page, and the board says so.

mod measure;
mod pack;

use egui::{Align2, Button, Context, FontId, Id, Rect, ScrollArea, Ui, UiBuilder, vec2};
use itertools::Itertools;

use super::Theme;
use super::flow::Flow;
use super::plots::{self, Chart, Run};
use super::typeset::Block;
use crate::text::plain;
use measure::{Sheet, Writer};
use pack::{GAP, Page, Size, pack};

const PADDING: egui::Vec2 = vec2(8.0, 6.0);
const BETWEEN_LANES: f32 = 16.0;
/// A lane with no plot is no wider than this.
const WIDEST_TEXT: f32 = 480.0;
/// What a plot must gain in height to be worth a wider lane.
const GROWTH: f32 = 30.0;
const PAGER_HEIGHT: f32 = 20.0;
/// Until a control has been drawn once.
const USUAL_CONTROL_HEIGHT: f32 = 40.0;

pub struct Board<'a> {
    pub runs: &'a [Run<'a>],
    pub theme: Theme,
    /// As text with its dollars, unless it is shown elsewhere.
    pub equation: Option<String>,
    /// Whether measures, fits and curves from theory are left off, as while a class is to predict them.
    pub hides_theory: bool,
    /// Whether lanes may be narrow, as on a projector.
    pub is_tight: bool,
}

/// Rows that the caller draws, each into a `Ui` of its own.
pub struct Controls<'a> {
    pub count: usize,
    pub draw: &'a mut dyn FnMut(&mut Ui, usize),
}

/// In the order in which cards stand in a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Kind {
    Control,
    Equation,
    Plot,
    Measure,
    Formula,
}

enum Content {
    Control(usize),
    Chart(Box<Chart>),
    Text(Flow),
}

struct Card {
    kind: Kind,
    name: String,
    height: f32,
    content: Content,
}

/// The cards as they are measured for lanes of one width, and where they go.
struct Lanes {
    width: f32,
    cards: Vec<Card>,
    pages: Vec<Page>,
    /// The height that is left if all stand in one lane.
    spare: f32,
}

impl Lanes {
    /// Whether one lane would leave its plots room to grow.
    fn is_roomy(&self) -> bool {
        self.spare >= GROWTH * self.cards.iter().filter(|card| card.kind == Kind::Plot).count() as f32
    }
}

impl Board<'_> {
    /// With no `page` to turn, as in a file, it shows the first and names what is left out.
    pub fn show(&self, ui: &mut Ui, area: Rect, controls: Controls<'_>, page: Option<&mut usize>) {
        let inner = area.shrink2(PADDING);
        if !inner.is_positive() {
            return;
        }
        let stacks = plots::stacks(self.runs, self.hides_theory);
        let measures = self.runs.iter().map(|run| run.measurements.len()).max().filter(|_| !self.hides_theory);
        let groups = stacks.len() + usize::from(controls.count > 0) + measures.unwrap_or(0);
        let narrowest = if self.is_tight { 205.0 } else { 250.0 };
        let most = (((inner.width() + BETWEEN_LANES) / (narrowest + BETWEEN_LANES)) as usize).clamp(1, groups.max(1));
        let in_lanes = |lanes: usize| self.lay_out(ui, inner.size(), lanes, &stacks, controls.count);
        // Where one wide lane holds it all, two narrow ones would leave the lower half of a tall board empty.
        let may_be_one = most == 2 && inner.height() > 0.75 * inner.width();
        let single = may_be_one.then(|| in_lanes(1)).filter(Lanes::is_roomy);
        let Lanes { width, cards, pages, .. } = single.unwrap_or_else(|| in_lanes(most));
        let number = page.as_deref().map_or(0, |page| page % pages.len());
        let has_pager = pages.len() > 1;

        let used = pages[number]
            .iter()
            .enumerate()
            .filter(|(lane, cards)| !cards.is_empty() || has_pager && *lane == 0)
            .collect_vec();
        let has_plot = |lane: &[usize]| lane.iter().any(|&index| cards[index].kind == Kind::Plot);
        let spare = inner.width() + BETWEEN_LANES - used.len() as f32 * (width + BETWEEN_LANES);
        let extra = spare / used.iter().filter(|(_, lane)| has_plot(lane)).count().max(1) as f32;
        // The first lane is on the right, so that plots lie nearest to the picture's left edge.
        let mut right = inner.right();
        for (lane, indices) in used {
            let left = right - width - if has_plot(indices) { extra } else { 0.0 };
            let mut room = Rect::from_x_y_ranges(left..=right, inner.y_range());
            right = left - BETWEEN_LANES;
            if has_pager && lane == 0 {
                room.max.y -= PAGER_HEIGHT + GAP;
            }
            let own = indices.iter().map(|&index| &cards[index]).sorted_by_key(|card| card.kind).collect_vec();
            self.show_lane(ui, room, width, &own, controls.draw);
        }
        if has_pager {
            let is_elsewhere = |index: &usize| !pages[number].iter().flatten().contains(index);
            let elsewhere = (0..cards.len()).filter(is_elsewhere).map(|index| &cards[index]).collect_vec();
            let row = Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(width, PAGER_HEIGHT), inner);
            self.show_pager(ui, row, &elsewhere, page);
        }
    }

    fn lay_out(&self, ui: &Ui, room: egui::Vec2, lanes: usize, stacks: &[plots::Stack], controls: usize) -> Lanes {
        let width = ((room.x + BETWEEN_LANES) / lanes as f32 - BETWEEN_LANES).floor();
        let width = if lanes > 1 { width.min(WIDEST_TEXT) } else { width };
        let control = |index: usize| {
            let height = ui.data(|data| data.get_temp(height_id(ui, index, width))).unwrap_or(USUAL_CONTROL_HEIGHT);
            Card { kind: Kind::Control, name: String::new(), height, content: Content::Control(index) }
        };
        let mut cards = (0..controls).map(control).collect_vec();
        let stacked = |cards: &[Card]| cards.iter().map(|card| card.height + GAP).sum::<f32>();
        // A column keeps room for its controls.
        let taken = if lanes == 1 { stacked(&cards) + PAGER_HEIGHT + GAP } else { 0.0 };
        cards.extend(self.cards(ui.ctx(), stacks, vec2(width, room.y - taken)));
        let measure_of = |card: &Card| cards.iter().position(|own| own.kind == Kind::Measure && own.name == card.name);
        let size = |card: &Card| Size {
            height: card.height,
            is_pinned: card.kind == Kind::Control,
            spreads: card.kind == Kind::Plot,
            follows: measure_of(card).filter(|_| card.kind == Kind::Formula),
        };
        let pages = pack(&cards.iter().map(size).collect_vec(), lanes, room.y, PAGER_HEIGHT);
        Lanes { spare: room.y - stacked(&cards), width, cards, pages }
    }

    /// All but the controls, the most wanted first. None is larger than `room` if it can be helped.
    fn cards(&self, context: &Context, stacks: &[plots::Stack], room: egui::Vec2) -> Vec<Card> {
        let hides_theory = self.runs.iter().any(|run| run.simulation.setup().settings.is_exercise());
        let writer = Writer { context, width: room.x, theme: &self.theme, hides_theory };
        let text = |kind, name: &str, parts: &[&Flow]| {
            let mut flow = Flow::default();
            parts.iter().for_each(|part| flow.append(part));
            Card { kind, name: name.to_owned(), height: flow.size(room.x).y, content: Content::Text(flow) }
        };
        let charts = stacks.iter().map(|stack| {
            let chart = Chart::new(context, stack, self.runs, room.x, &self.theme);
            Card {
                kind: Kind::Plot,
                name: chart.title.clone(),
                height: chart.least_height(),
                content: Content::Chart(Box::new(chart)),
            }
        });
        let charts = charts.collect_vec();
        let equation = self.equation.iter().filter(|_| !self.hides_theory);
        let equation = equation.map(|equation| {
            text(Kind::Equation, "Equation", &[&writer.formula(std::slice::from_ref(equation), self.theme.text)])
        });
        let equation = equation.collect_vec();

        // In a column, the first measure's numbers matter more than its formula, and go on one page with the first plot.
        let is_column = room.y > room.x;
        let above: f32 = charts.iter().take(1).chain(&equation).map(|card| card.height + GAP).sum();
        let tallest = if is_column && self.is_tight { room.y - above } else { room.y };
        let mut measures = Vec::new();
        let mut formulas = Vec::new();
        for Sheet { name, heading, working, readings } in writer.sheets(if self.hides_theory { &[] } else { self.runs })
        {
            let whole =
                text(Kind::Measure, &name, &[&heading].into_iter().chain(&working).chain([&readings]).collect_vec());
            if whole.height <= tallest || working.is_empty() {
                measures.push(whole);
                continue;
            }
            measures.push(text(Kind::Measure, &name, &[&heading, &readings]));
            let together = text(Kind::Formula, &name, &[&heading].into_iter().chain(&working).collect_vec());
            match together.height <= room.y {
                true => formulas.push(together),
                false => formulas.extend(working.iter().map(|line| text(Kind::Formula, &name, &[&heading, line]))),
            }
        }
        equation.into_iter().chain(charts.into_iter().interleave(measures)).chain(formulas).collect()
    }

    /// Plots share the lane's spare height. `width` is the one that the cards were measured at.
    fn show_lane(&self, ui: &mut Ui, room: Rect, width: f32, cards: &[&Card], draw: &mut dyn FnMut(&mut Ui, usize)) {
        let spare = room.height() + GAP - cards.iter().map(|card| card.height + GAP).sum::<f32>();
        let plots = cards.iter().filter(|card| card.kind == Kind::Plot).count();
        let mut top = room.top();
        for card in cards {
            let mut height = card.height;
            if card.kind == Kind::Plot {
                height = (height + spare / plots as f32).min(height.max(1.05 * room.width()));
            }
            let rect = Rect::from_x_y_ranges(room.x_range(), top..=(top + height).min(room.bottom()));
            top += height + GAP;
            let salt = if let Content::Control(index) = card.content {
                Id::unique(index)
            } else {
                Id::unique((card.kind, &card.name, top as u32))
            };
            let mut inside = ui.new_child(UiBuilder::new().id_salt(("card", salt)).max_rect(rect));
            match &card.content {
                Content::Control(index) => {
                    inside.set_max_width(width);
                    draw(&mut inside, *index);
                    let id = height_id(ui, *index, width);
                    let height = inside.min_rect().height();
                    ui.data_mut(|data| data.insert_temp(id, height));
                    if (height - card.height).abs() > 0.5 {
                        ui.ctx().request_repaint();
                    }
                }
                Content::Chart(chart) => chart.show(&inside, rect, &self.theme),
                Content::Text(flow) if spare >= 0.0 => flow.show(&inside, rect.min, width),
                Content::Text(flow) => {
                    ScrollArea::vertical().min_scrolled_height(0.0).show(&mut inside, |ui| {
                        let (_, whole) = ui.allocate_space(vec2(width, card.height));
                        flow.show(ui, whole.min, width);
                    });
                }
            }
        }
    }

    fn show_pager(&self, ui: &mut Ui, row: Rect, elsewhere: &[&Card], page: Option<&mut usize>) {
        const FONT: FontId = FontId::proportional(12.0);
        let kinds = elsewhere.iter().map(|card| card.kind).sorted().dedup_with_count().map(|(count, kind)| {
            let noun = ["control", "equation", "plot", "measure", "formula"][kind as usize];
            format!("{count} {noun}{}", if count > 1 { "s" } else { "" })
        });
        let lead = if page.is_some() { "More" } else { "No room for" };
        let mut text = format!("{lead}: {}", kinds.format(", "));
        if Block::line(ui.ctx(), &text, FONT, self.theme.muted).size.x > row.width() - 8.0 {
            text = format!("{lead}: {} others", elsewhere.len());
        }
        let Some(page) = page else {
            Block::line(ui.ctx(), &text, FONT, self.theme.muted).show(ui, row.right_center(), Align2::RIGHT_CENTER);
            return;
        };
        let mut inside = ui.new_child(UiBuilder::new().id_salt("pager").max_rect(row));
        inside.spacing_mut().button_padding = vec2(2.0, 0.0);
        inside.spacing_mut().interact_size.y = PAGER_HEIGHT;
        let button = inside.add_sized(row.size(), Button::new(egui::RichText::new(text).font(FONT)));
        let names = elsewhere.iter().map(|card| plain(&card.name)).filter(|name| !name.is_empty()).unique();
        let tip = names.chain(["Click, or press M.".to_owned()]).join("\n");
        *page += usize::from(button.on_hover_text(tip).clicked());
    }
}

/// A control's height is known only once it has been drawn, so it is remembered for the next frame.
fn height_id(ui: &Ui, index: usize, width: f32) -> Id {
    ui.scope_id().with(("control height", index, width as u32))
}
