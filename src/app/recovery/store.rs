//! The folder in which one window keeps its session and its latest checkpoint.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

use crate::error::Result;
use crate::simulation::{Checkpoint, Fork, Rewind, Simulation};
use crate::snapshot::Snapshot;

const SESSION: &str = "session.json";
const LOCK: &str = "lock";
const RECENT: Duration = Duration::from_hours(12);
const MOST_WINDOWS: usize = 16;
const SHORTEST_INTERVAL: Duration = Duration::from_secs(2);
/// Large states are written less often, to spare the disk.
const BYTES_A_SECOND: f64 = 10e6;

#[derive(Default)]
pub struct Recovery {
    /// The folder, and the lock that keeps other windows out of it. `None` if nothing can be kept.
    slot: Option<(PathBuf, File)>,
    /// What the last window to use the folder left there.
    pub previous: Option<Value>,
    /// Whether that was today, more or less. No one wants last week's lecture back unasked.
    pub is_recent: bool,
    /// The file that holds a state of the present run, and which state that is.
    state: Option<(String, Option<Arc<Snapshot>>)>,
    next_state: Option<Instant>,
    written: Value,
    /// When the session was last looked at, by egui's clock.
    pub last_look: f64,
    writer: Option<JoinHandle<Result<()>>>,
}

impl Recovery {
    /// Takes the first folder under `root` that no open window holds.
    pub fn claim(root: &Path) -> Self {
        let lock = |number: usize| {
            let folder = root.join(format!("window-{number}"));
            let file = std::fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(LOCK))).ok()?;
            file.try_lock().is_ok().then_some((folder, file))
        };
        let slot = (1..=MOST_WINDOWS).find_map(lock);
        let age =
            slot.as_ref().and_then(|(folder, _)| folder.join(SESSION).metadata().ok()?.modified().ok()?.elapsed().ok());
        let previous = slot.as_ref().and_then(|(folder, _)| {
            let text = std::fs::read(folder.join(SESSION)).ok()?;
            // If coming back crashes too, the start after that is a clean one.
            std::fs::remove_file(folder.join(SESSION)).ok()?;
            serde_json::from_slice(&text).ok()
        });
        Self { slot, previous, is_recent: age.is_none_or(|age| age < RECENT), ..Self::default() }
    }

    /// The state that a session names.
    pub fn read_state(&self, session: &Value) -> Option<Snapshot> {
        Snapshot::open(self.slot.as_ref()?.0.join(session["state"].as_str()?)).ok()
    }

    /// The state of the original of a session's fork, which parted at `time`.
    pub fn read_original(&self, session: &Value, time: f64) -> Option<Snapshot> {
        Snapshot::open(self.slot.as_ref()?.0.join(original_name(session["state"].as_str()?, time))).ok()
    }

    /// The present run has resumed from the state that `session` names.
    pub fn keep_state_of(&mut self, session: &Value) {
        self.state = session["state"].as_str().map(|name| (name.to_owned(), None));
    }

    /// The saved state no longer belongs to the run on the stage.
    pub fn forget_state(&mut self) {
        (self.state, self.next_state) = (None, None);
    }

    /// Whether `checkpoint` has yet to be written.
    pub fn lacks(&self, checkpoint: &Checkpoint) -> bool {
        let saved = self.state.as_ref().and_then(|(_, snapshot)| snapshot.as_ref());
        self.slot.is_some() && !saved.is_some_and(|saved| Arc::ptr_eq(saved, &checkpoint.snapshot))
    }

    pub fn is_writing(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| !writer.is_finished())
    }

    /// Waits for the writing under way. After a failure nothing more is tried.
    pub fn finish(&mut self) -> Result<()> {
        let outcome = self.writer.take().and_then(|writer| writer.join().ok()).unwrap_or(Ok(()));
        self.slot.take_if(|_| outcome.is_err());
        outcome
    }

    /// Writes, on another thread, whatever has changed. A new state waits for its turn unless it is `urgent`.
    pub fn write(
        &mut self,
        mut session: Value,
        (run, rewind, fork): (&Simulation, &Rewind, Option<&Fork>),
        urgent: bool,
    ) {
        let Some((folder, _)) = &self.slot else { return };
        let (folder, is_due) = (folder.clone(), urgent || self.next_state.is_none_or(|next| Instant::now() >= next));
        let mut fresh = Vec::new();
        if let Some(checkpoint) = rewind.last_good().filter(|checkpoint| is_due && self.lacks(checkpoint)) {
            let name = format!("state-{}.npz", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros());
            fresh.push((name.clone(), rewind.keepsake(checkpoint, run)));
            fresh.extend(
                fork.and_then(|fork| Some((original_name(&name, fork.time), fork.keepsake(checkpoint.time())?))),
            );
            let bytes: u64 = fresh.iter().map(|(_, keepsake)| keepsake.bytes).sum();
            let interval = Duration::from_secs_f64(bytes as f64 / BYTES_A_SECOND).max(SHORTEST_INTERVAL);
            self.next_state = Some(Instant::now() + interval);
            self.state = Some((name, Some(Arc::clone(&checkpoint.snapshot))));
        }
        session["state"] = self.state.as_ref().map(|(name, _)| name.as_str()).into();
        if session == self.written {
            return;
        }
        self.written = session.clone();
        let previous_state = self.previous.as_ref().map_or(Value::Null, |previous| previous["state"].clone());
        self.writer = Some(std::thread::spawn(move || {
            fresh.iter().try_for_each(|(name, keepsake)| keepsake.save(&folder.join(name)))?;
            crate::files::write(&folder.join(SESSION), |file| write!(file, "{session}"))?;
            let kept = [Some(SESSION), Some(LOCK), session["state"].as_str(), previous_state.as_str()];
            let files = std::fs::read_dir(&folder).into_iter().flatten().flatten();
            // One that cannot be removed now is tried again at the next writing.
            files
                .filter(|file| !kept.iter().flatten().any(|name| file.file_name().to_string_lossy().ends_with(name)))
                .for_each(|file| _ = std::fs::remove_file(file.path()));
            Ok(())
        }));
    }
}

/// It ends with the name of the run's own state, and is kept as long as that.
fn original_name(state: &str, fork_time: f64) -> String {
    format!("original-from-{fork_time:.9e}-{state}")
}
