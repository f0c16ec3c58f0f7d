//! What a condensate asks of its grid: de Broglie wavelengths, packet widths, healing lengths and trap lengths.
//! These foresee what they can. The audit catches the rest as the state reaches the grid's scale.

mod cloud;
mod motion;
mod quantum;
mod trajectories;
mod trap;

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec3;

use super::eigen::limits::MOST_LEVELS;
use super::formula::min_max;
use super::model::{Model, Term};
use crate::error::Result;
use crate::physics::quadrature::{Sample, quantile, samples};
use crate::physics::sampling::even_point;
use crate::physics::wavenumber::wavenumber;
use crate::scene::Settings;
use crate::solvers::Need;
use crate::text::significant;
use cloud::Cloud;

/// Radians a cell at which a packet lags by a sixth or more, for CD2 and 2SHOC.
const WIDEST_TURN: [f64; 2] = [1.2, FRAC_PI_2];
/// Radians a cell at which it lags by a few parts in a thousand.
const GOOD_TURN: [f64; 2] = [0.15, 0.4];
/// Cells of this many healing lengths pin solitons and vortices to the nodes.
const WIDEST_HEALING: f64 = 2.0;
/// Cells of this many decay lengths make a sharp wall jump from node to node, and the second is what is chosen.
const MOVING_EDGE: [f64; 2] = [2.5, 0.8];
/// A thin barrier or well is given so many cells across, or else cells of this share of a/g, for its integral g.
/// Energy levels need the second share.
const CELLS_A_SHEET: f64 = 6.0;
const SHEET_SHARES: [f64; 2] = [0.15, 0.02];
/// Along a line, a plane and a space: no more than these are chosen for the sake of a thin or moving barrier, unless they must be.
const MOST_FOR_EDGES: [f64; 3] = [4096.0, 400.0, 100.0];
/// The magnetic field is looked at in so many places.
const ORBIT_SAMPLES: u32 = 64;

pub fn all(settings: &Settings) -> Result<Vec<Need>> {
    let model = Model::read(settings)?;
    let obstacles = motion::of_obstacles(settings, &model)?;
    let of_component = |own: &Model| {
        let potential = samples(&own.potential.formula, &own.grid);
        let cloud = Cloud::new(own, &potential);
        let scene = Survey { model: own, cloud, potential };
        [
            scene.waves(),
            scene.healing(),
            scene.forces(),
            scene.frame(),
            scene.quantum(),
            scene.motion(obstacles),
            scene.thin(),
        ]
    };
    let needs = model.components().flat_map(of_component).flatten();
    Ok(needs.filter(|need| need.good.min_element().is_finite()).collect())
}

/// A kick is not refused, since what it does depends on where the wave is by then.
pub fn kick_warning(model: &Model) -> Option<String> {
    let kicked = trajectories::kicked(model, &model.potential_moves().then(|| Cloud::new(model, &[]))?);
    let cells = (model.grid.size * kicked / GOOD_TURN[usize::from(model.fourth_order)]).ceil().as_uvec3();
    let turns = kicked * model.grid.spacing();
    (turns.max_element() > WIDEST_TURN[usize::from(model.fourth_order)]).then(|| {
        format!(
            "The moving potential can speed the wave up to a wavelength of {}, which is too short for the cells, so \
             the result may be that of a lattice. {:?} cells would carry it.",
            significant(TAU / kicked.max_element(), 3),
            &cells.max(model.grid.cells).to_array()[..model.grid.axes]
        )
    })
}

struct Survey<'a> {
    model: &'a Model,
    cloud: Cloud,
    potential: Vec<Sample>,
}

impl Survey<'_> {
    /// `what` begins a sentence that goes on with the wavelength.
    fn wave(&self, what: &str, wavenumber: DVec3) -> Need {
        let order = usize::from(self.model.fourth_order);
        let wavelength = significant(TAU / wavenumber.abs().max_element(), 3);
        Need {
            widest: WIDEST_TURN[order] / wavenumber.abs(),
            good: GOOD_TURN[order] / wavenumber.abs(),
            cause: format!("{what} a de Broglie wavelength of {wavelength}, which they would slow down or alias."),
        }
    }

    fn waves(&self) -> Vec<Need> {
        let model = self.model;
        let mut needs = Vec::new();
        // Relaxing takes away whatever is fine in the first guess.
        if !model.relaxes() {
            let need =
                self.wave(&format!("{} holds", model.initial.key), wavenumber(&model.initial.formula, &model.grid));
            // With a vector potential, much of its phase may be the gauge's.
            needs.push(if model.gauge.is_given() { need.advisory() } else { need });
        }
        for imprint in model.possible_imprints().filter(|imprint| imprint.height() > 0.0) {
            let what = format!("With its width and its speed, {} holds", imprint.key);
            needs.push(self.wave(&what, imprint.wavenumber(&model.grid)));
        }
        needs
    }

    /// The eigensolver has the last word on its levels, so these only choose the cells.
    fn quantum(&self) -> Vec<Need> {
        let model = self.model;
        let levels = model
            .levels
            .as_ref()
            .map(|levels| quantum::of_levels(model, &self.potential, levels.count.min(MOST_LEVELS)));
        let is_rough = || model.first_means(Term::Potential).is_ok_and(|means| !means.is_empty());
        let tallest = || model.walls.tallest().max(if is_rough() { self.potential_range() } else { 0.0 });
        let steps = model.levels.as_ref().map(|_| quantum::of_steps(model, tallest()));
        let places =
            || (0..ORBIT_SAMPLES).map(|index| model.grid.corner() * (1.0 - 2.0 * even_point(index, model.grid.axes)));
        let orbits = model.gauge.is_given().then(|| quantum::of_orbits(model, places()));
        let coupling = model.coupling.as_ref().map(|own| 0.5 * wavenumber(&own.formula, &model.grid));
        let wavenumbers = [levels, steps, orbits, coupling, Some(quantum::of_centers(model))].into_iter().flatten();
        wavenumbers.map(|own| self.wave("", own).advisory()).collect()
    }

    fn potential_range(&self) -> f64 {
        let [low, high] = min_max(self.potential.iter().map(|sample| sample.value.re));
        high - low
    }

    /// 1 along each axis on which the potential or the walls vary.
    fn uneven_axes(&self) -> DVec3 {
        let model = self.model;
        if model.walls.is_empty() { model.potential.used_axes(&model.grid) } else { model.grid.per_axis(|_| 1.0) }
    }

    fn healing(&self) -> Vec<Need> {
        let model = self.model;
        let interaction = model.s.abs() * self.cloud.peak_density;
        let length = (model.a / interaction).sqrt();
        // Attraction narrows what it gathers.
        let good = if model.s > 0.0 { 0.25 } else { 0.5 } * if model.fourth_order { 1.0 } else { 0.5 };
        let need = |length: f64, along: DVec3| Need {
            widest: WIDEST_HEALING * length / along,
            good: good * length / along,
            cause: format!(
                "The healing length is {}, and solitons and vortices that small would stick to the nodes.",
                significant(length, 3)
            ),
        };
        let carved = model.possible_imprints().filter(|imprint| !imprint.adds());
        let mut needs: Vec<_> =
            carved.map(|imprint| need(imprint.healing_length.unwrap_or(length), imprint.across(&model.grid))).collect();

        let lumps =
            model.possible_imprints().filter(|imprint| imprint.adds()).map(|imprint| imprint.across(&model.grid));
        let varying = lumps.fold(model.initial.used_axes(&model.grid).max(self.uneven_axes()), DVec3::max);
        // A repulsive cloud that only fills a smooth trap, or carries sound, has nothing as small as that length.
        let is_cut_into = self.cloud.has_holes || self.potential_range() > interaction || !model.walls.is_empty();
        let has_cores = model.s > 0.0 || (self.cloud.fills_box && is_cut_into && model.relaxation.is_none());
        let own = need(length, varying);
        needs.push(if has_cores { own } else { own.advisory() });
        needs
    }

    fn forces(&self) -> Vec<Need> {
        let model = self.model;
        let uneven = self.uneven_axes();
        // What is finer than a wave can probe acts only by its integral, which the cells keep.
        let probed = DVec3::splat((self.potential_range() / model.a).sqrt());
        // No grid resolves a singularity.
        let is_singular = model.potential.formula.bounds(model.grid.cuboid().inputs(0.0)).re.width().is_infinite();
        let probed = if is_singular { quantum::of_steps(model, self.potential_range()) } else { probed };
        let mut needs = vec![
            self.wave("", 0.5 * wavenumber(&model.potential.formula, &model.grid).min(probed)).advisory(),
            self.wave("", uneven * (model.walls.deepest() / model.a).sqrt()).advisory(),
            self.wave("", trajectories::kicked(model, &self.cloud)).advisory(),
        ];
        if model.settles() {
            let cause = "The ground state of the potential holds";
            needs.push(self.wave(cause, trap::wavenumber(model, &self.potential, self.cloud.peak_density)));
        }
        if !model.relaxes() {
            let fall = trajectories::fall(model, &self.cloud);
            needs.push(self.wave("", fall.at_most).advisory());
            // Walls, coupling, a magnetic field and damping may stop the fall, and a moving potential is not the one that was followed.
            let is_followed = model.walls.is_empty() && !model.is_spinor() && !model.gauge.is_given();
            if is_followed && model.damping == 0.0 && !model.potential_moves() {
                needs.push(self.wave("Pushed by the potential, the wave reaches", fall.by_the_end));
            }
        }
        needs
    }

    fn finest_for_edges(&self) -> DVec3 {
        self.model.grid.size / MOST_FOR_EDGES[self.model.grid.axes - 1]
    }

    /// `obstacles` is the wavenumber of what bounces off those.
    fn motion(&self, obstacles: DVec3) -> Vec<Need> {
        let model = self.model;
        let edge = motion::sharp_edge(model).map(|height| {
            let lengths = (model.a / height).sqrt() / model.potential.used_axes(&model.grid);
            let cause = format!(
                "The potential has a sharp edge {} high that moves, and would heat the wave as it jumped from node to \
                 node. A lower edge, or a smooth one, needs fewer cells.",
                significant(height, 3)
            );
            let widest = MOVING_EDGE[0] * lengths;
            Need { widest, good: (MOVING_EDGE[1] * lengths).max(self.finest_for_edges()).min(widest), cause }
        });
        let bounced = obstacles.max(motion::of_sweep(model, &self.cloud));
        // Nothing may be in its way, so this wave gets fewer cells than others.
        let bounce = self.wave("", 0.7 * bounced).advisory();
        edge.into_iter().chain([Need { good: bounce.good.max(self.finest_for_edges()), ..bounce }]).collect()
    }

    /// Barriers and wells that a wave can cross, and that act too strongly at a single node.
    fn thin(&self) -> Vec<Need> {
        let model = self.model;
        let share = SHEET_SHARES[usize::from(model.levels.is_some())] * model.grid.axes as f64;
        let need = |(width, across, height): (f64, DVec3, f64)| {
            let is_opaque = height > 0.0 && width * (height / model.a).sqrt() > 3.0;
            let spacing = (width / CELLS_A_SHEET).max(share * model.a / (height * width).abs());
            let good = (spacing / across.abs()).max(self.finest_for_edges());
            (!is_opaque).then(|| Need { widest: DVec3::INFINITY, good, cause: String::new() })
        };
        model.walls.sheets().chain(self.typed_sheet()).filter_map(need).collect()
    }

    /// On a line, the part of a sharp-edged formula that stands far out from the rest.
    fn typed_sheet(&self) -> Option<(f64, DVec3, f64)> {
        let model = self.model;
        let is_sharp = model.potential.formula.bounds(model.grid.cuboid().inputs(0.0)).variation.is_infinite();
        let values = || self.potential.iter().map(|sample| [sample.value.re, sample.volume]);
        let usual = (model.grid.axes == 1 && is_sharp).then(|| quantile(values().collect(), 0.5))?;
        let height = values().map(|[value, _]| value - usual).max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
        let width = values().filter(|[value, _]| (value - usual) / height > 0.5).map(|[_, volume]| volume).sum();
        (width > 0.0).then_some((width, DVec3::X, height))
    }

    /// What comes to rest in the frame, or bounces off something at rest in it, takes on the frame's velocity.
    fn frame(&self) -> Vec<Need> {
        let model = self.model;
        let carried = model.frame.truncate().abs() * if model.settles() { DVec3::ONE } else { self.uneven_axes() };
        let turning = if model.settles() { model.frame.w.abs() * self.cloud.radius } else { 0.0 };
        let at_rest = (carried + turning * DVec3::new(1.0, 1.0, 0.0)) / (2.0 * model.a);
        vec![
            self.wave("At the speed of the frame, the wave has", at_rest),
            self.wave("", at_rest + carried / (2.0 * model.a)).advisory(),
        ]
    }
}
