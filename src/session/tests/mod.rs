//! The session, driven by its commands with no window.

mod authoring;
mod background;
mod faults;
mod files;
mod host;
mod lectures;
mod recovery;
mod time_travel;

use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use super::*;
use crate::scene::lecture::Lecture;
use crate::scene::{Edit, Scene};
use crate::testing::{assert_same_state, gpu, scene, start, state};
use host::{Memory, TestHost};
pub use lectures::talk;
pub use time_travel::each_solver;

pub const SMALL: &str = "format = 1
    solver = 'fdtd'
    title = 'A glass rod'
    variables.n = { value = 1.5, min = 1, max = 3, label = 'Refractive index' }
    grid = { size = [6, 4], cells = [90, 60] }
    time = { end = 10, sample_every = 4 }
    fdtd.initial.ez = 'cos(4*x) * exp(-x^2 - y^2)'
    object = [{ name = 'rod', shape = 'ball', center = [1, 0], radius = 0.7, epsilon = 'n^2' }]
    probe = [{ name = 'energy', quantity = 'energy' }]
    measure = [{ name = 'Energy at first', probe = 'energy', fit = 'max', theory = 0.45, tolerance = 0.5 }]";

fn rod() -> Scene {
    Scene::parse("rod.toml", SMALL).unwrap()
}

fn edit(assignment: &str) -> Command {
    Command::Edit(vec![Edit::parse(assignment).unwrap()])
}

/// A session, and the frames that a front end would give it.
struct Rig {
    session: Session,
    host: Arc<TestHost>,
    holds_jobs: bool,
}

impl Deref for Rig {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}

impl Rig {
    fn open(scene: Scene) -> Self {
        Self::with_files(scene, Memory::default())
    }

    fn with_files(scene: Scene, files: Memory) -> Self {
        let folders = Folders { documents: "/documents".into(), config: "/own".into(), cache: "/own".into() };
        let run = Simulation::new(&gpu(), scene).unwrap();
        let host = Arc::new(TestHost { files, jobs: Default::default() });
        let session = Session::new(host.clone(), &host.files, folders, Some("/own/window-1".into()), run);
        Self { session, host, holds_jobs: false }
    }

    /// Ends it as the user would, or else as a crash would, and gives back its files.
    fn close(mut self, has_quit: bool) -> Memory {
        if has_quit {
            self.session.close(true);
            self.until(|session| !session.has_commands());
        }
        self.host.run_jobs();
        self.host.files.clone()
    }

    fn frame(&mut self) {
        if !self.holds_jobs {
            self.host.run_jobs();
        }
        let time = self.session.frame.time + 1.0 / 60.0;
        self.tick(Frame { time, shows_run: true, ..Frame::default() });
        self.end_gesture();
        std::thread::sleep(Duration::from_millis(1));
    }

    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.frame());
    }

    #[track_caller]
    fn until(&mut self, done: impl Fn(&Session) -> bool) {
        let started = Instant::now();
        while !done(self) {
            assert!(started.elapsed() < Duration::from_secs(300), "it never happened; it says “{}”", self.notice());
            self.frame();
        }
    }

    #[track_caller]
    fn play_past(&mut self, step: u64) {
        self.until(|session| session.simulation().step() > step);
    }

    #[track_caller]
    fn obey(&mut self, command: Command) {
        self.send(command);
        self.until(|session| !session.has_commands());
    }

    /// Waits until it is paused and at rest, and returns the step.
    #[track_caller]
    fn settle(&mut self) -> u64 {
        self.frame();
        self.until(|session| !session.playback.is_playing && !session.is_busy());
        self.step()
    }

    fn pause(&mut self) -> u64 {
        assert!(self.playback.is_playing);
        self.send(Command::PlayOrPause);
        self.settle()
    }

    fn step(&self) -> u64 {
        self.simulation().step()
    }

    fn text(&self) -> String {
        self.simulation().scene().to_string()
    }

    fn notice(&self) -> &str {
        self.notices.latest.as_ref().map_or("", |notice| &notice.text)
    }

    #[track_caller]
    fn until_told(&mut self, words: &str) {
        self.until(|session| session.notices.latest.as_ref().is_some_and(|notice| notice.text.contains(words)));
    }

    /// Takes the offer of the latest notice that has this label.
    #[track_caller]
    fn choose(&mut self, label: &str) {
        let offers = self.notices.latest.take().expect("nothing is said").offers;
        self.obey(offers.into_iter().find(|(own, _)| own == label).expect("there is no such offer").1);
    }

    /// Writes a file, as an editor would.
    fn write(&self, path: &str, text: &str) {
        self.host.files.write(path.as_ref(), text.as_bytes()).unwrap();
    }

    fn open_file(&mut self, path: &str, text: &str) {
        self.write(path, text);
        self.obey(Command::Open(path.into()));
    }

    fn caption(&self) -> &str {
        &self.on_stage().unwrap().cue().caption
    }
}

#[test]
fn a_one_off_event_holds_or_loops_at_its_end() {
    let open =
        |at_end: &str| Rig::open(scene(&SMALL.replace("format = 1", ""), &["time.end=1", "time.speed=20", at_end]));
    let mut held = open("time.at_end=hold");
    let last = held.settle();
    assert!((0.0..held.simulation().time_step()).contains(&(held.simulation().time() - 1.0 + 1e-9)));
    held.obey(Command::PlayOrPause);
    assert!(held.playback.is_playing && held.step() < last);
    assert_eq!(held.settle(), last);

    let mut looped = open("time.at_end=loop");
    looped.until(|session| session.simulation().step() == last);
    looped.until(|session| session.simulation().step() != last);
    assert!(looped.playback.is_playing && looped.step() < last);

    open("time.at_end=continue").play_past(last);
}

pub fn two_cues() -> Box<Lecture> {
    let text = format!(
        "format = 1
        [[cue]]
        scene_text = '''{SMALL}'''
        caption = 'First'
        [[cue]]
        scene_text = '''{SMALL}'''
        set.n = 2
        caption = 'Second'"
    );
    Box::new(Lecture::parse("talk.toml", &text).unwrap())
}
