//! Nothing holds up a frame.

use super::time_travel::assert_unbroken;
use super::*;

impl Rig {
    /// Sends a command with the host's jobs held back, and requires that frames go on and that it is not carried out.
    fn hold(&mut self, command: Command) {
        if !self.holds_jobs {
            self.release();
        }
        let compiled = gpu().compiling();
        self.holds_jobs = true;
        self.send(command);
        self.frames(30);
        assert!(self.has_commands() && self.is_busy() && self.is_kept_waiting());
        assert_eq!(gpu().compiling(), compiled, "a frame waited for a kernel");
    }

    fn release(&mut self) {
        self.holds_jobs = false;
        self.until(|session| !session.has_commands());
    }

    fn changes(&self) -> Vec<&str> {
        self.simulation().journal().iter().map(|change| change.what.as_str()).collect()
    }
}

#[test]
fn the_old_run_plays_on_while_a_scene_an_edit_a_fork_or_a_restart_is_made_ready() {
    for text in each_solver() {
        let mut rig = Rig::open(scene(&text, &["time.speed=5"]));
        rig.play_past(5);
        let commands = [edit("knob=1.5"), Command::ToggleFork, Command::Restart, Command::Start(Box::new(rod()))];
        for (number, command) in commands.into_iter().enumerate() {
            let before = rig.text();
            rig.hold(command);
            rig.play_past(rig.step() + 3);
            assert_eq!((rig.text(), rig.fork.is_some()), (before, number > 1));
            let step = rig.step();
            rig.release();
            // A plasma's density cannot change live.
            let starts_again = number > 1 || number == 0 && text.contains("density = 'knob'");
            assert_eq!((rig.step() < step, rig.fork.is_some()), (starts_again, number == 1 || number == 2), "{text}");
            rig.play_past(5);
        }
        assert_eq!(rig.text(), rod().to_string());
    }
}

#[test]
fn a_rewind_keeps_the_old_picture_until_it_is_ready_and_goes_where_the_drag_ended() {
    let text = &each_solver()[0];
    let mut rig = Rig::open(scene(text, &[]));
    let tip = rig.gather_checkpoints();
    let time = rig.simulation().time();
    rig.hold(Command::Seek(0.9 * time));
    [0.1, 0.2, 0.5].into_iter().for_each(|share| rig.hold(Command::Seek(share * time)));
    assert_eq!(rig.step(), tip);
    rig.release();
    assert!(rig.settle().abs_diff(tip / 2) <= 2);
    assert_unbroken(&mut rig.run.simulation, text);
}

#[test]
fn waiting_edits_are_coalesced_kept_in_order_and_shown_by_the_controls() {
    let mut rig = Rig::open(rod());
    let shown = |rig: &Rig| rig.setup().settings.sliders[0].value;
    for n in [1.6, 1.7, 1.8, 1.9] {
        rig.hold(edit(&format!("n={n}")));
        assert_eq!(shown(&rig), n);
    }
    let ball = "object.+={ shape = 'ball', radius = 0.2, epsilon = 2 }";
    ["object.rod.radius=0.5", ball, ball, "n=2"].into_iter().for_each(|change| rig.send(edit(change)));
    assert_eq!(rig.text(), rod().to_string());
    rig.holds_jobs = false;
    while rig.has_commands() {
        assert_eq!(shown(&rig), 2.0, "the slider jumped back");
        rig.frame();
    }
    let keys: Vec<_> = rig.changes().into_iter().map(|change| change.split(['=', ' ']).next().unwrap()).collect();
    assert_eq!(keys, ["n", "n", "object.rod.radius", "object.+", "object.+", "n"]);
    assert!(rig.changes()[1].ends_with("1.9") && shown(&rig) == 2.0);
}

#[test]
fn a_refused_edit_leaves_the_run_as_it_was_and_takes_no_other_with_it() {
    let mut rig = Rig::open(rod());
    rig.play_past(5);
    rig.pause();
    let before = state(&mut rig.run.simulation);
    rig.obey(edit("object.rod.epsilon=-1"));
    assert!(
        rig.notice().contains("use plasma_frequency") && rig.text() == rod().to_string() && rig.undo.earlier.is_empty()
    );
    assert_eq!(rig.setup().scene.to_string(), rod().to_string());
    assert_same_state(&state(&mut rig.run.simulation), &before);

    rig.hold(edit("n=2"));
    ["object.rod.radius=0.5", "object.rod.epsilon=-1", "n=2.5"].into_iter().for_each(|change| rig.send(edit(change)));
    rig.release();
    assert!(rig.changes().len() == 3 && rig.text().contains("'n^2'") && rig.text().contains("radius = 0.5"));
}

#[test]
fn an_edit_to_the_old_picture_does_not_reach_the_scene_that_replaces_it() {
    let mut rig = Rig::open(rod());
    rig.hold(Command::Start(Box::new(scene(&each_solver()[0], &[]))));
    rig.send(edit("time.end=77"));
    rig.release();
    assert_eq!(rig.simulation().setup().end, Some(30.0));
}

#[test]
fn a_new_view_does_not_wait_for_its_kernels() {
    let mut rig = Rig::open(scene(&each_solver()[0], &[]));
    rig.play_past(5);
    let compiled = gpu().compiling();
    for _ in 0..rig.simulation().setup().plan.views.len() {
        rig.obey(Command::NextView);
        rig.play_past(rig.step() + 3);
    }
    assert_eq!(gpu().compiling(), compiled);
}
