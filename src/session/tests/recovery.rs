//! Crashes and quitting.

use super::*;

fn lecture() -> Command {
    Command::Present(two_cues())
}

impl Rig {
    /// As a front end starts: on the lecture, or with nothing asked for.
    fn launch(files: Memory, has_lecture: bool, relaunches: u32) -> Self {
        let mut rig = Self::with_files(scene(&each_solver()[0], &[]), files);
        if has_lecture {
            rig.obey(lecture());
        }
        rig.greet(relaunches, !has_lecture);
        rig.until(|session| !session.has_commands());
        rig
    }

    /// The step of the last good checkpoint, once that is past `step`.
    fn checkpoint_past(&mut self, step: u64) -> u64 {
        let latest = |session: &Session| session.run.rewind.last_good().map_or(0, |good| good.snapshot.clock.step);
        self.until(|session| latest(session) > step);
        latest(self)
    }

    fn pause_until_all_is_kept(&mut self) {
        self.pause();
        self.until(|session| session.recovery.lacking(&session.run).is_none());
        self.frames(60);
    }
}

#[test]
fn after_a_crash_it_comes_back_unasked_or_offers_to() {
    let mut rig = Rig::launch(Memory::default(), true, 0);
    rig.obey(Command::Forward);
    rig.checkpoint_past(20);
    rig.pause_until_all_is_kept();

    let mut rig = Rig::launch(rig.close(false), false, 0);
    let step = rig.step();
    assert!(rig.caption() == "Second" && step > 20);
    rig.frames(60);

    let mut rig = Rig::launch(rig.close(false), true, 0);
    assert_eq!(rig.caption(), "First");
    rig.choose("Go back there");
    assert_eq!((rig.caption(), rig.step()), ("Second", step));
}

#[test]
fn one_failed_writing_does_not_end_recovery() {
    let mut rig = Rig::launch(Memory::default(), true, 0);
    rig.obey(Command::Forward);
    rig.write("/fail-once", "");
    rig.until_told("Nothing is being kept against a crash for now");
    rig.checkpoint_past(20);
    rig.pause_until_all_is_kept();
    let rig = Rig::launch(rig.close(false), false, 0);
    assert!(rig.caption() == "Second" && rig.step() > 20);
}

#[test]
fn a_plain_start_after_quitting_offers_to_carry_on() {
    let mut rig = Rig::open(rod());
    let step = rig.checkpoint_past(20);
    let mut rig = Rig::launch(rig.close(true), false, 0);
    rig.choose("Carry on there");
    assert!(rig.step() >= step && rig.simulation().scene().origin().ends_with("rod.toml"));
}

#[test]
fn a_damaged_checkpoint_still_gives_the_scene_and_the_cue() {
    let mut rig = Rig::launch(Memory::default(), true, 0);
    rig.obey(Command::Forward);
    rig.checkpoint_past(20);
    let files = rig.close(true);
    let mut states = files.list("/own/window-1".as_ref()).unwrap();
    states.retain(|path| path.extension().is_some_and(|extension| extension == "npz"));
    assert_eq!(states.len(), 1);
    files.write(&states[0], b"PK").unwrap();
    assert_eq!(Rig::launch(files, false, 1).caption(), "Second");
}

#[test]
fn after_a_crash_a_fork_comes_back_and_both_runs_have_their_plots() {
    let samples = |rig: &Rig| rig.runs().map(|run| run.simulation.probe("energy").unwrap()).collect::<Vec<_>>();
    let mut rig = Rig::open(rod());
    let parted = rig.checkpoint_past(20);
    rig.send(Command::ToggleFork);
    rig.obey(edit("n=2"));
    let changed = rig.step();
    rig.checkpoint_past(changed + 20);
    rig.pause_until_all_is_kept();
    let before = samples(&rig);

    let mut rig = Rig::launch(rig.close(false), false, 0);
    rig.settle();
    let after = samples(&rig);
    assert!(rig.step() > changed && changed >= parted && after[0] != after[1]);
    for (before, after) in before.iter().zip(&after) {
        // The last sample may be one taken off schedule.
        let rows = after.len() - 1;
        assert!(rows > 2 && after[..rows] == before[..rows] && after[rows][0] > 0.99 * rig.simulation().time());
    }
}
