//! Ctrl-C, and the signals to terminate and of a closed terminal, which act as it does.
//!
//! It ends the program, leaving no half-written file, unless a command has offered to stop in good order.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::files;

const SIGINT: i32 = 2;
/// Programs such as `timeout` deliver one interrupt twice.
const SAME_PRESS: Duration = Duration::from_millis(500);

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static PRESSED: OnceLock<Instant> = OnceLock::new();

pub fn install() {
    // Without a handler Ctrl-C still ends the program, only less tidily.
    let _ = ctrlc::set_handler(|| receive(SIGINT));
    #[cfg(unix)]
    if let Ok(mut signals) =
        signal_hook::iterator::Signals::new([libc::SIGTERM, libc::SIGHUP].into_iter().filter(is_heeded))
    {
        std::thread::spawn(move || signals.forever().for_each(receive));
    }
}

/// `nohup` starts a program with the hang-up ignored, and so it must stay.
#[cfg(unix)]
fn is_heeded(signal: &i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only writes the present one there.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(*signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction != libc::SIG_IGN
    }
}

fn receive(signal: i32) {
    let is_first = PRESSED.set(Instant::now()).is_ok();
    if !IS_DEFERRED.load(Ordering::Relaxed) || PRESSED.get().is_some_and(|first| first.elapsed() > SAME_PRESS) {
        // What a shell reports for a program that the signal ended.
        files::abandon_drafts_and_exit(128 + signal);
    } else if is_first {
        super::tell("\nStopping. Press Ctrl-C again to quit without saving.");
    }
}

/// From now on the first Ctrl-C is left to the command, which must watch [`was_pressed`].
pub fn defer() {
    IS_DEFERRED.store(true, Ordering::Relaxed);
}

pub fn was_pressed() -> bool {
    PRESSED.get().is_some()
}
