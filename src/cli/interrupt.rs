//! Ctrl-C. It ends the program, leaving no half-written file, unless a command has offered to stop in good order.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::files;

/// What a shell reports for a program that Ctrl-C ended.
const STATUS: i32 = 130;
/// Programs such as `timeout` deliver one interrupt twice.
const SAME_PRESS: Duration = Duration::from_millis(500);

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static PRESSED: OnceLock<Instant> = OnceLock::new();

pub fn install() {
    // Without a handler Ctrl-C still ends the program, only less tidily.
    let _ = ctrlc::set_handler(|| {
        let is_first = PRESSED.set(Instant::now()).is_ok();
        if !IS_DEFERRED.load(Ordering::Relaxed) || PRESSED.get().is_some_and(|first| first.elapsed() > SAME_PRESS) {
            files::abandon_drafts_and_exit(STATUS);
        } else if is_first {
            super::tell("\nStopping. Press Ctrl-C again to quit without saving.");
        }
    });
}

/// From now on the first Ctrl-C is left to the command, which must watch [`was_pressed`].
pub fn defer() {
    IS_DEFERRED.store(true, Ordering::Relaxed);
}

pub fn was_pressed() -> bool {
    PRESSED.get().is_some()
}
