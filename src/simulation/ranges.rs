//! Colour and axis ranges that grow to hold the data and never shrink, so that a decaying wave is seen to decay.

use std::collections::HashMap;

use crate::ops::{FieldKind, Summary};
use crate::solvers::{Layer, Panel, View};

/// A colour bar spans at most this many times the root mean square, so that a point source cannot wash out the rest.
const MOST_CONTRAST: f64 = 8.0;

#[derive(Default)]
pub struct Ranges(HashMap<(String, usize), [f64; 2]>);

impl Ranges {
    pub fn get(&self, view: &View, panel: usize) -> [f64; 2] {
        let scale = &view.panels[panel].values;
        match self.0.get(&(view.name.clone(), panel)).filter(|_| scale.grows) {
            Some(&[low, high]) => [low.min(scale.start[0]), high.max(scale.start[1])],
            None => scale.start,
        }
    }

    /// `summaries` holds the squares and extremes of each layer of each panel, in order.
    pub fn grow(&mut self, view: &View, summaries: &[Summary]) {
        let layers = view
            .panels
            .iter()
            .enumerate()
            .flat_map(|(index, panel)| panel.layers.iter().map(move |layer| (index, layer)));
        for ((index, layer), summary) in layers.zip(summaries) {
            let Some([least, most]) = extent(&view.panels[index], layer, summary) else { continue };
            let [low, high] = self.get(view, index);
            if least >= low && most <= high {
                continue;
            }
            let grown =
                [if least < low { -round_up(-least) } else { low }, if most > high { round_up(most) } else { high }];
            let reach = grown[1].max(-grown[0]);
            self.0.insert((view.name.clone(), index), if low == -high { [-reach, reach] } else { grown });
        }
    }
}

fn extent(panel: &Panel, layer: &Layer, summary: &Summary) -> Option<[f64; 2]> {
    let largest = summary.largest();
    let [least, most] = match layer.field.kind {
        FieldKind::Signed => [summary.least.x, summary.most.x],
        FieldKind::Magnitude => [0.0, summary.most.x],
        FieldKind::Complex => return Some([0.0, summary.most.z]),
        FieldKind::Points => [summary.least.y, summary.most.y],
        FieldKind::Phase | FieldKind::Matter => return None,
    };
    let typical = (summary.sum.x / layer.field.lattice.len() as f64).sqrt();
    let cap = if panel.y.is_some() { MOST_CONTRAST * typical } else { f64::INFINITY };
    largest.is_finite().then_some([least.max(-cap), most.min(cap)])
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
