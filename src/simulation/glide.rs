//! A cue's glide: where the sliders and the camera are on their way.

use glam::DVec2;

use super::setup::Setup;
use crate::error::{Error, Result};
use crate::scene::lecture::Cue;
use crate::scene::{Edit, Effect, Slider};

/// How the picture is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// Degrees from the scene's own angles.
    pub turn: DVec2,
    pub zoom: f64,
    pub focus: DVec2,
}

impl Default for Framing {
    fn default() -> Self {
        Self { turn: DVec2::ZERO, zoom: 1.0, focus: DVec2::splat(0.5) }
    }
}

impl Framing {
    pub fn of(cue: &Cue) -> Self {
        Self { turn: DVec2::ZERO, zoom: cue.zoom, focus: cue.focus }
    }
}

pub struct Gliding {
    /// Each as it starts, with the value that it ends at.
    sliders: Vec<(Slider, f64)>,
    framings: [Framing; 2],
    pub seconds: f64,
}

impl Gliding {
    /// `from` is the cue's own setup. Refuses what cannot move while the run goes on.
    pub fn plan(cue: &Cue, from: &Setup) -> Result<Option<Self>> {
        let Some(glide) = &cue.glide else { return Ok(None) };
        let is_slider =
            |key: &str| from.settings.sliders.iter().any(|slider| slider.name == key.trim_start_matches("variables."));
        if let Some(edit) =
            glide.settings.iter().find(|edit| !is_slider(&edit.key) && !edit.key.eq_ignore_ascii_case("view.camera"))
        {
            let cause =
                format!("\"{}\" cannot glide: only sliders, view.camera, view.zoom and view.focus can", edit.key);
            return Err(Error::at("glide", cause));
        }
        let to = from.draft(&glide.settings)?;
        if let Some((Effect::Restart, key)) = from.settings.effect_of_becoming(&to.settings) {
            return Err(Error::at("glide", format!("it would change {key}, which starts the run again")));
        }
        let pairs =
            from.settings.sliders.iter().zip(&to.settings.sliders).filter(|(start, end)| start.value != end.value);
        let start = Framing::of(cue);
        let end = Framing {
            turn: to.look.camera - from.look.camera,
            zoom: glide.zoom.unwrap_or(start.zoom),
            focus: glide.focus.unwrap_or(start.focus),
        };
        let sliders = pairs.map(|(start, end)| (start.clone(), end.value)).collect();
        Ok(Some(Self { sliders, framings: [start, end], seconds: glide.seconds }))
    }

    /// The sliders move evenly along their rails, so that a class can read them off.
    pub fn edits(&self, share: f64) -> Vec<Edit> {
        let edit = |(slider, end): &(Slider, f64)| {
            let value = match slider.is_log && slider.value * end > 0.0 {
                _ if share >= 1.0 => *end,
                true => slider.notched(slider.value * (end / slider.value).powf(share)),
                false => slider.notched(slider.value + share * (end - slider.value)),
            };
            slider.set_to(slider.written(value))
        };
        self.sliders.iter().map(edit).collect()
    }

    /// The camera starts and stops gently. `None` if it stays where it is.
    pub fn framing(&self, share: f64) -> Option<Framing> {
        let [start, end] = self.framings;
        let eased = share * share * (3.0 - 2.0 * share);
        (start != end).then(|| Framing {
            turn: eased * end.turn,
            zoom: start.zoom * (end.zoom / start.zoom).powf(eased),
            focus: start.focus.lerp(end.focus, eased),
        })
    }
}
