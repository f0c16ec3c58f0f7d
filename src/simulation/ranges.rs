//! Colour and axis ranges that grow to hold the data and never shrink, so that a decaying wave is seen to decay.

use std::collections::HashMap;

use crate::ops::{FieldKind, Summary};
use crate::solvers::{Layer, Panel, Role, Space, View};

/// A colour bar spans at most this many times the root mean square, so that a point source cannot wash out the rest.
const MOST_CONTRAST: f64 = 8.0;

#[derive(Clone, Default)]
pub struct Ranges(HashMap<(String, usize, Role), [f64; 2]>);

impl Ranges {
    pub fn get(&self, view: &View, panel: usize, role: Role) -> [f64; 2] {
        let scale = view.panels[panel].scale(role);
        match self.0.get(&(view.name.clone(), panel, role)).filter(|_| scale.grows) {
            Some(&[low, high]) => [low.min(scale.start[0]), high.max(scale.start[1])],
            None => scale.start,
        }
    }

    /// Widens each range to hold the other's too.
    pub fn cover(&mut self, other: &Self) {
        for (key, &[low, high]) in &other.0 {
            let own = self.0.entry(key.clone()).or_insert([low, high]);
            *own = [own[0].min(low), own[1].max(high)];
        }
    }

    /// `summaries` holds the squares and extremes of each layer of each panel, in order.
    pub fn grow(&mut self, view: &View, summaries: &[Summary]) {
        let panels = view.panels.iter().enumerate();
        let layers = panels.flat_map(|(index, panel)| panel.layers.iter().map(move |layer| (index, layer)));
        for ((index, layer), summary) in layers.zip(summaries) {
            let Some([least, most]) = extent(&view.panels[index], layer, summary) else { continue };
            let [low, high] = self.get(view, index, layer.style.role());
            if least >= low && most <= high {
                continue;
            }
            let grown =
                [if least < low { -round_up(-least) } else { low }, if most > high { round_up(most) } else { high }];
            let reach = grown[1].max(-grown[0]);
            let range = if low == -high { [-reach, reach] } else { grown };
            self.0.insert((view.name.clone(), index, layer.style.role()), range);
        }
    }
}

fn extent(panel: &Panel, layer: &Layer, summary: &Summary) -> Option<[f64; 2]> {
    let typical = |squares: f64| (squares / layer.field.lattice.len() as f64).sqrt();
    let cap =
        if matches!(panel.space, Space::Plane(_)) { MOST_CONTRAST * typical(summary.sum.x) } else { f64::INFINITY };
    match layer.field.kind {
        FieldKind::Signed => Some([summary.least.x.max(-cap), summary.most.x.min(cap)]),
        FieldKind::Magnitude => Some([0.0, summary.most.x.min(cap)]),
        FieldKind::Complex => Some([0.0, summary.most.z]),
        FieldKind::Points if layer.style.role() == Role::Particles => Some([0.0, summary.most.w]),
        FieldKind::Points if panel.space == Space::Graph => Some([summary.least.y, summary.most.y]),
        FieldKind::Vector => {
            let longest = summary.largest().truncate().max_element();
            Some([0.0, longest.min(0.25 * MOST_CONTRAST * typical(summary.sum.truncate().element_sum()))])
        }
        _ => None,
    }
}

/// The next round number up.
fn round_up(value: f64) -> f64 {
    if value <= 0.0 {
        return 0.0;
    }
    let decade = 10f64.powf(value.log10().floor());
    [1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0].into_iter().find(|step| step * decade >= value).unwrap_or(10.0)
        * decade
}
