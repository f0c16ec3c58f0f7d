//! Shares a page between the picture and the board, to suit the picture's shape.

use egui::{Rect, Vec2, vec2};
use itertools::iproduct;

use super::key::KeyPart;
use super::layout::{Blueprint, Place, Trim};

/// The room for a name above each of a fork's pictures.
pub const HEADING_HEIGHT: f32 = 26.0;
/// On a projector the picture spans this much of the screen's width or height, if it can.
pub const LEAST_SPAN: f32 = 0.8;
const GAP: f32 = 6.0;
/// The board's size is tried in steps of this.
const STEP: f32 = 8.0;

pub struct Wishes {
    /// One, or a fork's two.
    pub pictures: usize,
    pub has_board: bool,
    /// The size of the whole screen, if this is for a projector.
    pub screen: Option<Vec2>,
}

pub struct Arrangement {
    /// For each picture, the row for its name and its place.
    pub pictures: Vec<(Rect, Place)>,
    /// What each picture covers. Ink is kept as shares of that.
    pub frames: Vec<Rect>,
    /// `Rect::NOTHING` if there is none.
    pub board: Rect,
    /// The larger of the shares of the screen's width and height that the pictures span.
    pub span: f32,
    merit: f32,
}

/// Tries the board beside and below the picture at every size, and takes the best.
pub fn arrange(blueprint: &Blueprint, whole: Rect, wishes: &Wishes) -> Arrangement {
    let trims = if wishes.screen.is_some() { [Trim::Tight, Trim::Bare] } else { [Trim::Full, Trim::Bare] };
    let stackings = &[false, true][..wishes.pictures.min(2)];
    let tried = iproduct!(divisions(whole, wishes), trims, stackings).map(|([rest, board], trim, &is_stacked)| {
        let pictures = places(rest, wishes.pictures, is_stacked, trim);
        let (frames, areas): (Vec<Rect>, Vec<f32>) = pictures.iter().map(|(_, place)| blueprint.extent(*place)).unzip();
        let extent = frames.iter().copied().fold(Rect::NOTHING, Rect::union);
        let area = 1.0 + areas.iter().sum::<f32>();
        let span = (extent.size() / wishes.screen.unwrap_or(whole.size())).max_elem().max(0.0);
        // With logarithms, a gain of 2% to the board is worth a loss of 1% to the picture.
        let mut merit = area.ln() + if board.is_positive() { 0.5 * board.area().ln() } else { 0.0 };
        if trim != Trim::Bare {
            merit += if wishes.screen.is_some() { 0.15 } else { 0.55 };
        }
        if wishes.screen.is_some() && span < LEAST_SPAN {
            merit -= 5.0 + 5.0 * (LEAST_SPAN - span);
        }
        Arrangement { pictures, frames, board, span, merit }
    });
    let fallback = || Arrangement {
        pictures: places(whole, wishes.pictures, false, Trim::Bare),
        frames: Vec::new(),
        board: Rect::NOTHING,
        span: 0.0,
        merit: 0.0,
    };
    let mut best =
        tried.reduce(|best, next| if next.merit > best.merit { next } else { best }).unwrap_or_else(fallback);
    for (name, place) in best.pictures.iter_mut().filter(|(name, _)| name.is_positive()) {
        *name = name.translate(vec2(0.0, blueprint.slack(*place)));
    }
    best
}

/// Each way to cut `whole` into room for the pictures, and the board.
fn divisions(whole: Rect, wishes: &Wishes) -> Vec<[Rect; 2]> {
    if !wishes.has_board {
        return vec![[whole, Rect::NOTHING]];
    }
    let least = if wishes.screen.is_some() { vec2(176.0, 172.0) } else { vec2(270.0, 196.0) };
    let most = (0.5 * whole.size()).min(vec2(620.0, 330.0));
    let sizes =
        |least: f32, most: f32| (0..).map(move |n| least + STEP * n as f32).take_while(move |size| *size <= most);
    let beside = |width: f32| [whole.with_max_x(whole.right() - width - GAP), whole.with_min_x(whole.right() - width)];
    let below =
        |height: f32| [whole.with_max_y(whole.bottom() - height - GAP), whole.with_min_y(whole.bottom() - height)];
    let divisions: Vec<_> = sizes(least.x, most.x).map(beside).chain(sizes(least.y, most.y).map(below)).collect();
    // A page too small for any of those gives the board half.
    let half = if whole.height() > 0.7 * whole.width() { below(most.y) } else { beside(most.x) };
    if divisions.is_empty() { vec![half] } else { divisions }
}

/// A fork's two pictures come out the same size.
fn places(room: Rect, count: usize, is_stacked: bool, trim: Trim) -> Vec<(Rect, Place)> {
    if count < 2 {
        return vec![(Rect::NOTHING, Place { area: room, trim, key: KeyPart::Whole })];
    }
    let halves = match is_stacked {
        true => [room.with_max_y(room.center().y - 0.5 * GAP), room.with_min_y(room.center().y + 0.5 * GAP)],
        false => [room.with_max_x(room.center().x - 0.5 * GAP), room.with_min_x(room.center().x + 0.5 * GAP)],
    };
    let place = |(half, key): (Rect, KeyPart)| {
        let (heading, area) = half.split_top_bottom_at_y(half.top() + HEADING_HEIGHT);
        (heading, Place { area, trim, key })
    };
    halves.into_iter().zip([KeyPart::Bars, KeyPart::Legend]).map(place).collect()
}
