//! Colour and axis ranges that grow to hold the data and never shrink, so that a decaying wave is seen to decay.

use std::collections::HashMap;

use glam::DVec3;

use super::probe::Probe;
use crate::analysis::Sample;
use crate::ops::{FieldKind, Summary, Weight};
use crate::solvers::{Layer, Panel, Role, Space, Style, View};

/// A colour bar spans at most this many times the root mean square, so that a point source cannot wash out the rest.
const MOST_CONTRAST: f64 = 8.0;
/// An image under field lines has this much headroom, which keeps it darker than they are.
const UNDER_LINES: f64 = 1.5;
/// A zoomed graph spans at least this share of its whole range, so that rounding does not fill it.
const LEAST_ZOOMED: f64 = 1e-5;
/// A backdrop reaches between these multiples of its level line's height.
const HEADROOM: [f64; 2] = [1.5, 3.0];
/// A level line goes once all but this share of what it describes has left the box.
const LEAST_REMAINING: f64 = 1e-2;

/// Where the part of a graph that is on show starts and ends, as shares of the whole.
pub type Stretch = [f64; 2];

/// A view's name, and one of its panels.
type Key = (String, usize);

#[derive(Clone, Default)]
pub struct Ranges {
    whole: HashMap<(Key, Role), [f64; 2]>,
    /// Those of graphs over `stretch` alone. They start afresh when it moves.
    zoomed: HashMap<Key, [f64; 2]>,
    stretch: Option<Stretch>,
    levels: HashMap<Key, Level>,
    /// The most that has fallen on each screen, by its probe's name.
    screens: HashMap<String, f64>,
    /// Each bracket's mean and standard deviation.
    spreads: HashMap<Key, [f64; 2]>,
    /// Whether they are of a state that has been replaced. They stay on show until there are new ones.
    pub are_outdated: bool,
}

#[derive(Clone, Copy, Default)]
struct Level {
    height: Option<f64>,
    /// The most that there has been of what it is a mean over.
    most: f64,
}

fn key(view: &View, panel: usize) -> Key {
    (view.name.clone(), panel)
}

fn union(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl Ranges {
    pub fn get(&self, view: &View, panel: usize, role: Role) -> [f64; 2] {
        let scale = view.panels[panel].scale(role);
        let grown = self.whole.get(&(key(view, panel), role)).filter(|_| scale.grows);
        grown.map_or(scale.start, |grown| union(*grown, scale.start))
    }

    pub fn zoomed(&self, view: &View, panel: usize) -> Option<[f64; 2]> {
        self.zoomed.get(&key(view, panel)).copied().filter(|_| rescales(&view.panels[panel]))
    }

    pub fn level(&self, view: &View, panel: usize) -> Option<f64> {
        self.levels.get(&key(view, panel))?.height
    }

    pub fn spread(&self, view: &View, panel: usize) -> Option<[f64; 2]> {
        self.spreads.get(&key(view, panel)).copied().filter(|[_, deviation]| deviation.is_finite())
    }

    pub fn screen(&self, probe: &str) -> f64 {
        self.screens.get(probe).copied().unwrap_or(0.0)
    }

    /// Keeps a view's first ranges as if they had been reached, so that another run can cover them.
    pub fn hold_start(&mut self, view: &View) {
        for (index, panel) in view.panels.iter().enumerate() {
            if panel.values.grows {
                self.whole.insert((key(view, index), Role::Values), self.get(view, index, Role::Values));
            }
        }
    }

    /// Widens each range to hold the other's too.
    pub fn cover(&mut self, other: &Self) {
        for (key, &range) in &other.whole {
            let own = self.whole.entry(key.clone()).or_insert(range);
            *own = union(*own, range);
        }
        for (key, &range) in other.zoomed.iter().filter(|_| other.stretch == self.stretch) {
            let own = self.zoomed.entry(key.clone()).or_insert(range);
            *own = union(*own, range);
        }
        for (probe, &most) in &other.screens {
            self.screens.insert(probe.clone(), most.max(self.screen(probe)));
        }
    }

    /// `summaries` holds one for each layer of each panel, in order, taken with the [`weight`] for this `stretch`.
    pub fn grow(&mut self, view: &View, summaries: &[Summary], stretch: Option<Stretch>) {
        if self.are_outdated {
            *self = Self::default();
        }
        if std::mem::replace(&mut self.stretch, stretch) != stretch {
            self.zoomed.clear();
        }
        let panels = view.panels.iter().enumerate();
        let layers = panels.flat_map(|(index, panel)| panel.layers.iter().map(move |layer| (index, layer)));
        for ((index, layer), summary) in layers.zip(summaries) {
            let panel = &view.panels[index];
            let role = layer.style.role();
            let extent = match layer.style {
                Style::Level => {
                    self.levels.entry(key(view, index)).or_default().take(panel, summary);
                    None
                }
                Style::Spread => {
                    let means = summary.sum / summary.sum.x;
                    self.spreads.insert(key(view, index), [means.y, (means.z - means.y * means.y).sqrt()]);
                    None
                }
                Style::Backdrop if panel.chart.is_some() => None,
                Style::Backdrop => Some(landscape(summary, self.level(view, index))),
                Style::Crests | Style::Contours => None,
                // Between the mean and the root mean square, so that neither a weak field nor a strong spot decides.
                Style::FieldLines => {
                    let means = summary.sum / layer.field.lattice.len() as f64;
                    Some([0.0, (means.x * means.y.sqrt()).sqrt()])
                }
                Style::Charge => Some([0.0, 0.6 * summary.largest().x]),
                Style::Image if panel.layers.iter().any(|other| other.style == Style::FieldLines) => {
                    extent(panel, layer, summary).map(|ends| ends.map(|end| UNDER_LINES * end))
                }
                _ => extent(panel, layer, summary),
            };
            let Some(extent) = extent else { continue };
            let whole = self.get(view, index, role);
            let factor = panel.scale(role).unit.factor;
            if union(whole, extent) != whole {
                self.whole.insert((key(view, index), role), grown(whole, extent, factor));
            }
            if stretch.is_some() && role == Role::Values && rescales(panel) {
                let own = self.zoomed.entry(key(view, index)).or_insert(whole.map(|end| LEAST_ZOOMED * end));
                *own = grown(*own, extent, factor);
            }
        }
    }

    pub fn grow_screens(&mut self, probes: &[Probe], profiles: &[Vec<Sample>]) {
        for (probe, profile) in probes.iter().zip(profiles).filter(|(probe, _)| probe.is_screen) {
            self.screens.insert(probe.name.clone(), brightest(profile).max(self.screen(&probe.name)));
        }
    }
}

impl Level {
    fn take(&mut self, panel: &Panel, summary: &Summary) {
        let amount = summary.sum.x;
        self.most = self.most.max(amount);
        self.height = (amount > LEAST_REMAINING * self.most).then(|| summary.sum.dot(panel.level) / amount);
    }
}

pub fn brightest(profile: &[Sample]) -> f64 {
    profile.iter().map(|[_, value]| value.abs()).fold(0.0, f64::max)
}

/// Whether zooming fits a panel's values to what is on show.
pub fn rescales(panel: &Panel) -> bool {
    let mut own = panel.layers.iter().filter(|layer| layer.style.role() == Role::Values);
    panel.values.grows && own.all(|layer| matches!(layer.style, Style::Curve(_)))
}

/// How a layer is summed for [`Ranges::grow`].
pub fn weight(panel: &Panel, layer: &Layer, stretch: Option<Stretch>) -> Weight {
    match (layer.style, stretch) {
        (Style::Level | Style::Spread, _) => Weight::Plain,
        (Style::FieldLines, _) => Weight::Lengths,
        (Style::Curve(_), Some(stretch)) if rescales(panel) => {
            let lattice = &layer.field.lattice;
            let [left, right] = panel.x.range;
            let [from, to] = stretch.map(|share| lattice.locate(DVec3::X * (left + share * (right - left))).x);
            let [first, last] = [from.floor(), to.ceil()].map(|node| (node as u32).min(lattice.counts.x - 1));
            Weight::Within { first, count: last - first + 1 }
        }
        _ => Weight::Squares,
    }
}

/// A range widened to hold an extent, to numbers that are round when shown times `factor`. One about zero stays so.
fn grown([low, high]: [f64; 2], [least, most]: [f64; 2], factor: f64) -> [f64; 2] {
    let round_up = |value: f64| round_up(value * factor) / factor;
    let grown = [if least < low { -round_up(-least) } else { low }, if most > high { round_up(most) } else { high }];
    let reach = grown[1].max(-grown[0]);
    if low == -high { [-reach, reach] } else { grown }
}

/// The part of a potential that matters. A trap's far walls would flatten it, so it is scaled by its level line.
fn landscape(summary: &Summary, level: Option<f64>) -> [f64; 2] {
    let floor = 1.1 * summary.least.x.min(0.0);
    let peak = 1.1 * summary.most.x.max(0.0);
    let Some(level) = level else { return [floor, peak] };
    let [least, most] = HEADROOM.map(|times| floor + times * (level - floor).abs());
    [floor.min(1.2 * level), peak.max(least).min(most)]
}

fn extent(panel: &Panel, layer: &Layer, summary: &Summary) -> Option<[f64; 2]> {
    let typical = |squares: f64| (squares / layer.field.lattice.len() as f64).sqrt();
    let is_picture = matches!(panel.space, Space::Plane(_)) && panel.x.quantity == "length";
    let cap = if is_picture { MOST_CONTRAST * typical(summary.sum.x) } else { f64::INFINITY };
    match layer.field.kind {
        FieldKind::Signed => Some([summary.least.x.max(-cap), summary.most.x.min(cap)]),
        FieldKind::Magnitude | FieldKind::Color => Some([0.0, summary.most.x.min(cap)]),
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

/// The next round number up, or the one that rounding has just taken it past.
fn round_up(value: f64) -> f64 {
    if value <= 0.0 {
        return 0.0;
    }
    let value = value * (1.0 - 1e-6);
    let decade = 10f64.powf(value.log10().floor());
    [1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0].into_iter().find(|step| step * decade >= value).unwrap_or(10.0)
        * decade
}
