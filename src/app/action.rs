//! What a key or the toolbar can ask of a screen.

use super::exports::Request;
use crate::session::Command;

#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Stage,
    Gallery,
    Lab,
}

#[derive(Clone)]
pub enum Action {
    /// Passed on to the session.
    Send(Command),
    Zoom(f64),
    ZoomToFit,
    AskToOpen,
    AskToSave,
    Export(Request),
    ComposeCue,
    TogglePage(Page),
    ToggleTiming,
    ToggleKeys,
    ToggleTheme,
    ToggleFullScreen,
    ToggleProjector,
    TogglePictureOnly,
    ToggleTools,
    TurnBoard,
    Dismiss,
}
