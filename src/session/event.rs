//! What has happened in a session that each screen has to follow.

use crate::scene::lecture::Cue;

pub enum Event {
    /// Another run has taken the stage.
    NewRun,
    Cue(Box<Cue>),
    CueAdded,
    /// The session has come back to one that was being projected.
    WasProjecting,
    Quit,
}
