//! What a key or the toolbar can ask of a screen.

use super::exports::Request;
use super::pointing::Aid;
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
    AskForPicture,
    AskToBorrow,
    ComposeCue,
    ToggleEditor,
    TogglePage(Page),
    ToggleTiming,
    ToggleKeys,
    ToggleTheme,
    ToggleFullScreen,
    ToggleProjector,
    /// Does nothing if a class is being shown the stage already.
    Present,
    ToggleAudience,
    Point(Aid),
    KeepInk,
    EraseInk,
    ToggleBlank,
    TogglePictureOnly,
    ToggleTools,
    TurnBoard,
    Dismiss,
}
