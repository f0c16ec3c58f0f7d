//! What has happened in a session that each screen has to follow.

use crate::scene::lecture::{Cue, Lecture};
use crate::simulation::Framing;

pub enum Event {
    /// Another run has taken the stage.
    NewRun,
    Cue(Box<Cue>),
    CueAdded,
    /// A glide has moved the camera.
    Glided(Framing),
    /// Another lecture has been opened, for cues to be copied from.
    Lent(Box<Lecture>),
    /// The session has come back to one that was being projected.
    WasProjecting,
    Quit,
}
