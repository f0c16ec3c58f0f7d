//! A host with its files in memory, whose jobs run only when a test lets them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use crate::error::{Error, Result};
use crate::scene::Scene;
use crate::scene::lecture::{Document, Lecture};
use crate::session::{Host, Stamp, Storage, Work};
use crate::snapshot::Snapshot;
use crate::solvers::Arrays;

#[derive(Clone)]
enum Contents {
    Bytes(Vec<u8>),
    State(Box<Snapshot>),
}

/// Clones share the files. Nothing can be written under `/read-only`.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<BTreeMap<PathBuf, (Contents, SystemTime)>>>);

impl Memory {
    fn get(&self, path: &Path) -> Option<Contents> {
        self.0.lock().unwrap().get(path).map(|(contents, _)| contents.clone())
    }

    fn put(&self, path: &Path, contents: Contents) -> Result<()> {
        if path.starts_with("/read-only") || self.0.lock().unwrap().remove(Path::new("/fail-once")).is_some() {
            return Err(Error::input("the folder is read-only").in_file(path.display()));
        }
        self.0.lock().unwrap().insert(path.to_owned(), (contents, SystemTime::now()));
        Ok(())
    }
}

impl Storage for Memory {
    fn open_document(&self, name: &Path) -> Result<Document> {
        let origin = name.to_str().unwrap();
        match self.read(name) {
            Some(text) if text.contains("[[cue]]") => Lecture::parse(origin, &text).map(Document::Lecture),
            Some(text) => Scene::parse(origin, &text).map(Document::Scene),
            None if Document::built_in_names().contains(&origin) => Document::open(name),
            None => Err(Error::input("cannot be read").in_file(origin)),
        }
    }

    fn open_snapshot(&self, path: &Path) -> Result<Snapshot> {
        match self.get(path) {
            Some(Contents::State(snapshot)) => Ok(*snapshot),
            _ => Err(Error::input("is no snapshot").in_file(path.display())),
        }
    }

    fn save_snapshot(&self, path: &Path, snapshot: &Snapshot, more: &Arrays) -> Result<()> {
        let mut whole = snapshot.clone();
        whole.arrays.0.extend(more.0.clone());
        self.put(path, Contents::State(Box::new(whole)))
    }

    fn read(&self, path: &Path) -> Option<String> {
        if let Contents::Bytes(bytes) = self.get(path)? { String::from_utf8(bytes).ok() } else { None }
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.put(path, Contents::Bytes(bytes.to_owned()))
    }

    fn remove(&self, path: &Path) -> bool {
        self.0.lock().unwrap().remove(path).is_some()
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        let length = self.read(path).map_or(1, |text| text.len() as u64);
        self.0.lock().unwrap().get(path).map(|(_, time)| (*time, length))
    }

    fn list(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let files: Vec<_> =
            self.0.lock().unwrap().keys().filter(|path| path.parent() == Some(folder)).cloned().collect();
        (!files.is_empty()).then_some(files)
    }
}

pub struct TestHost {
    pub files: Memory,
    pub jobs: Mutex<Vec<Work>>,
}

impl TestHost {
    /// Runs the jobs that are waiting, and those that they start.
    pub fn run_jobs(&self) {
        let jobs = std::mem::take(&mut *self.jobs.lock().unwrap());
        if !jobs.is_empty() {
            jobs.into_iter().for_each(|work| work(&self.files));
            self.run_jobs();
        }
    }
}

impl Host for TestHost {
    fn spawn(&self, work: Work) {
        self.jobs.lock().unwrap().push(work);
    }
}

/// The next test to borrow the device must not find a kernel that never compiles.
impl Drop for TestHost {
    fn drop(&mut self) {
        self.run_jobs();
    }
}
