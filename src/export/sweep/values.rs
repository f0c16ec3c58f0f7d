//! The key that a sweep changes, and the values that it takes.

use std::path::Path;

use toml_edit::Value as Toml;

use crate::error::{Error, Result};
use crate::export::Recording;
use crate::figure::Theme;
use crate::formula::constant;
use crate::scene::{Edit, Scene};
use crate::text::significant;

pub const MOST_VALUES: usize = 200;
pub const USUAL_COUNT: usize = 9;

pub struct Sweep {
    pub(super) key: String,
    pub(super) values: Vec<Toml>,
}

/// How each value is run, and where the results go.
pub struct SweepOptions<'a> {
    pub scene: &'a Scene,
    /// In place of running to the scene's end.
    pub steps: Option<u64>,
    /// The table's and the plot's, less the extension.
    pub path: &'a Path,
    pub theme: Theme,
    /// If given, each run is recorded so, in a folder of its own within that one.
    pub recording: Option<&'a Recording>,
}

/// One measure in one run. What is not known is NaN.
#[derive(Clone)]
pub struct Outcome {
    pub name: String,
    pub measured: f64,
    pub theory: f64,
    pub allowed: f64,
}

impl Sweep {
    /// Reads `KEY=A,B,C` or `KEY=FROM..TO:COUNT`.
    pub fn parse(assignment: &str) -> Result<Self> {
        let refuse = |cause: &str| {
            Error::at("--sweep", format!("{cause}: write a list, gap=2,3,4, or a range and a count, gap=2..4:9"))
        };
        let (key, values) = assignment.split_once('=').unwrap_or_default();
        let (key, values) = (key.trim(), values.trim());
        if key.is_empty() || values.is_empty() {
            return Err(refuse("expected a key and its values"));
        }
        let (range, count) =
            values.split_once(':').map_or((values, Ok(USUAL_COUNT)), |(range, count)| (range, count.trim().parse()));
        // As a formula, 2-6 would be one run at −4.
        let is_dashed = values
            .rsplit_once(['-', '–'])
            .is_some_and(|ends| <[_; 2]>::from(ends).iter().all(|end| end.trim().parse::<f64>().is_ok()));
        match (range.split_once("..").and_then(|(from, to)| constant(from).zip(constant(to))), count) {
            (Some((from, to)), Ok(count)) => return Self::over(key, [from, to], count),
            _ if is_dashed || !values.contains(['/', '\\', '"']) && (values.contains(':') || values.contains("..")) => {
                return Err(refuse(&format!("\"{values}\" is not a range")));
            }
            _ => {}
        }
        let list = Edit::typed(&format!("[{values}]"));
        let values: Vec<Toml> =
            list.as_array().into_iter().flatten().map(|value| value.clone().decorated("", "")).collect();
        if values.len() > MOST_VALUES {
            return Err(Error::at("--sweep", format!("has {} values, and {MOST_VALUES} is the most", values.len())));
        }
        Ok(Self { key: key.to_owned(), values })
    }

    /// Evenly spaced values, both ends included.
    pub fn over(key: &str, [from, to]: [f64; 2], count: usize) -> Result<Self> {
        if !(2..=MOST_VALUES).contains(&count) {
            return Err(Error::at("--sweep", format!("a range takes 2 to {MOST_VALUES} values, not {count}")));
        }
        let value = |index: usize| {
            let last = count - 1;
            let exact = (from * (last - index) as f64 + to * index as f64) / last as f64;
            // So that 0.3 is not 0.30000000000000004, nor 0 a speck beside it.
            let is_speck = (1..last).contains(&index) && exact.abs() < 1e-14 * (to - from).abs();
            if is_speck { 0.0 } else { significant(exact, 12).parse().unwrap_or(exact) }.into()
        };
        Ok(Self { key: key.to_owned(), values: (0..count).map(value).collect() })
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn scene_with(&self, scene: &Scene, value: &Toml) -> Result<Scene> {
        let mut scene = scene.clone();
        scene.apply(&Edit::set(&self.key, value.clone())).map(|()| scene)
    }
}

/// A value as it would be typed.
pub fn spelt(value: &Toml) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
