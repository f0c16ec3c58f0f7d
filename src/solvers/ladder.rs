//! Energy levels that a solver has found, for a figure to draw. A plan cannot know them.

use glam::DVec2;

use crate::scene::{Edit, Settings};

/// The monitor that holds each level's share of the running state.
pub const SHARES: &str = "shares";

pub struct Ladder {
    /// From the lowest up.
    pub rungs: Vec<Rung>,
    /// The energies to show.
    pub range: [f64; 2],
    pub bands: Option<Bands>,
    /// The edits that make a rung the state, or with `true`, add it to the state or take it out.
    pub loading: fn(&Settings, usize, bool) -> Vec<Edit>,
}

pub struct Rung {
    pub energy: f64,
    /// How far the state reaches along x.
    pub span: [f64; 2],
    /// On a line, the real part of each component against x, with a peak of 1.
    pub outlines: Vec<Vec<DVec2>>,
}

pub struct Bands {
    /// Energy against the place along a path through the zone.
    pub curves: Vec<Vec<DVec2>>,
    /// The path's corners, with their names.
    pub corners: Vec<(&'static str, f64)>,
    /// The place of the rungs' own wave vector, if it is on the path.
    pub chosen: Option<f64>,
}
