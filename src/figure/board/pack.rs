//! Puts cards into lanes, first fit, and on further pages when the lanes are full.

/// Between cards.
pub const GAP: f32 = 7.0;

#[derive(Clone, Copy)]
pub struct Size {
    pub height: f32,
    /// Whether it is to be on every page.
    pub is_pinned: bool,
    /// Whether it takes an empty lane if there is one, since it grows to fill it.
    pub spreads: bool,
    /// An earlier card, which it may not come on a page before.
    pub follows: Option<usize>,
}

/// The indices of the cards in each lane.
pub type Page = Vec<Vec<usize>>;

/// Every card is on some page. With several pages, the first lane of each leaves `pager` free.
pub fn pack(cards: &[Size], lanes: usize, height: f32, pager: f32) -> Vec<Page> {
    let room = vec![height + GAP; lanes];
    let mut with_pager = room.clone();
    with_pager[0] -= pager + GAP;
    let single = paginate(cards, &room, false).filter(|pages| pages.len() == 1);
    let pinned = || paginate(cards, &with_pager, true);
    single.or_else(pinned).or_else(|| paginate(cards, &with_pager, false)).unwrap_or_default()
}

/// `None` if the pinned cards leave no room for another. With none pinned, a card that is too tall has a page to itself.
fn paginate(cards: &[Size], room: &[f32], pins: bool) -> Option<Vec<Page>> {
    let place = |page: &mut Page, index: usize| {
        let fits = |lane: &usize| {
            page[*lane].iter().chain([&index]).map(|&card| cards[card].height + GAP).sum::<f32>() <= room[*lane]
        };
        let empty = (0..room.len()).filter(fits).find(|&lane| cards[index].spreads && page[lane].is_empty());
        let lane = empty.or_else(|| (0..room.len()).find(fits));
        lane.inspect(|&lane| page[lane].push(index)).is_some()
    };
    let (pinned, mut waiting): (Vec<usize>, Vec<usize>) =
        (0..cards.len()).partition(|&index| pins && cards[index].is_pinned);
    let mut start = vec![Vec::new(); room.len()];
    pinned.iter().all(|&index| place(&mut start, index)).then_some(())?;
    let mut pages = Vec::new();
    while pages.is_empty() || !waiting.is_empty() {
        let mut page = start.clone();
        let before = waiting.len();
        let mut left = Vec::new();
        for index in waiting {
            let is_early = cards[index].follows.is_some_and(|first| left.contains(&first));
            left.extend((is_early || !place(&mut page, index)).then_some(index));
        }
        waiting = left;
        if waiting.len() == before && before > 0 {
            pinned.is_empty().then_some(())?;
            page[room.len() - 1].push(waiting.remove(0));
        }
        pages.push(page);
    }
    Some(pages)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_card_is_lost_and_no_lane_overflows() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let card = |index: usize| Size {
                height: 10.0 + 200.0 * random.f32(),
                is_pinned: random.u8(..4) == 0,
                spreads: random.bool(),
                follows: index.checked_sub(random.usize(1..9)),
            };
            let cards: Vec<Size> = (0..9).map(card).collect();
            let cards = &cards[..random.usize(..10)];
            let height = 60.0 + 500.0 * random.f32();
            let pages = pack(cards, random.usize(1..5), height, 20.0);
            for (index, card) in cards.iter().enumerate() {
                let count = pages.iter().flatten().flatten().filter(|placed| **placed == index).count();
                assert!(count == 1 || card.is_pinned && count == pages.len());
            }
            for (number, lane) in pages.iter().flat_map(|page| page.iter().enumerate()) {
                let pager = if pages.len() > 1 && number == 0 { 20.0 + GAP } else { 0.0 };
                let filled = lane.iter().map(|&index| cards[index].height + GAP).sum::<f32>() - GAP + pager;
                assert!(filled <= height + 1e-3 || lane.len() == 1);
            }
        }
    }
}
