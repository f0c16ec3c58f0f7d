//! Playing, rewinding, forking, undoing, and coming back from a blow-up.

use super::*;
use crate::solvers::Role;

const SLIDER: &str = "variables.knob = { value = 1, min = 1, max = 2, label = 'Knob' }\n";

/// One small scene of each solver, with a slider and a probe.
pub fn each_solver() -> [String; 4] {
    [
        "solver = 'fdtd'
        grid = { size = [6, 4], cells = [45, 30], boundary = 'pec' }
        time = { end = 30, sample_every = 7 }
        fdtd.initial.ez = 'cos(4*x) * exp(-x^2 - y^2)'
        object = [{ shape = 'ball', center = [1, 0], radius = 0.7, epsilon = 'knob' }]
        probe = [{ name = 'total', quantity = 'energy' }]",
        "solver = 'pic'
        grid = { size = [3.3], cells = [33] }
        time.end = 30
        species = [{ per_cell = 16, thermal = 0.1, density = 'knob' }]
        probe = [{ name = 'total', quantity = 'energy' }]",
        "solver = 'nlse'
        grid = { size = [16], cells = [81] }
        time.end = 4
        nlse = { s = '-knob', initial = 'exp(-x^2 + i*x)' }
        probe = [{ name = 'total', quantity = 'energy' }]",
        "solver = 'fracture'
        grid.cells = [32, 32]
        time.end = 600
        fracture.softness = 'knob'
        probe = [{ name = 'total', quantity = 'stress' }]",
    ]
    .map(|text| format!("{SLIDER}{text}"))
}

impl Rig {
    /// Plays slowly until there are a few checkpoints, and pauses.
    pub(super) fn gather_checkpoints(&mut self) -> u64 {
        self.send(Command::Notch(-3));
        self.until(|session| session.run.rewind.checkpoints.len() >= 3 && session.simulation().step() > 12);
        self.send(Command::Notch(0));
        self.pause()
    }

    pub(super) fn original(&mut self) -> &mut Simulation {
        &mut self.fork.as_mut().unwrap().original.simulation
    }
}

pub(super) fn assert_unbroken(simulation: &mut Simulation, text: &str) {
    let mut unbroken = start(text, &[]);
    unbroken.advance(simulation.step()).unwrap();
    assert_same_state(&state(simulation), &state(&mut unbroken));
    let mut samples = simulation.probe("total").unwrap();
    samples.pop_if(|_| simulation.history().provisional.is_some());
    assert_eq!(Some(samples), unbroken.probe("total"));
}

#[test]
fn the_time_line_scrubs_back_and_forth_to_the_very_states_that_were() {
    for text in each_solver() {
        let mut rig = Rig::open(scene(&text, &[]));
        let tip = rig.gather_checkpoints();
        let time = rig.simulation().time();
        rig.send(Command::Seek(0.5 * time));
        let step = rig.settle();
        assert!(step.abs_diff(tip / 2) <= 2, "{step} of {tip}");
        assert_unbroken(&mut rig.run.simulation, &text);
        rig.send(Command::Seek(2.0 * time));
        assert_eq!(rig.settle(), tip);
        rig.send(Command::Back);
        assert!(rig.settle() < tip);
        rig.send(Command::PlayOrPause);
        rig.play_past(tip + 3);
        rig.pause();
        assert_unbroken(&mut rig.run.simulation, &text);
    }
}

#[test]
fn checkpoints_keep_within_the_budget_and_still_reach_the_start() {
    let mut rig = Rig::open(scene(&each_solver()[0], &[]));
    rig.until(|session| !session.run.rewind.checkpoints.is_empty());
    let first = rig.run.rewind.checkpoints[0].clone();
    rig.run.rewind.budget = 3 * first.bytes;
    let mut seen = std::collections::BTreeSet::new();
    while seen.len() < 5 {
        rig.frame();
        let rewind = &rig.run.rewind;
        seen.insert(rewind.checkpoints.last().unwrap().snapshot.clock.step);
        assert!(rewind.bytes() <= 3 * first.bytes && rewind.checkpoints[0].time() == first.time());
    }
}

#[test]
fn a_fork_runs_in_step_with_its_original_which_goes_on_unchanged() {
    for text in each_solver() {
        let mut rig = Rig::open(scene(&text, &[]));
        rig.play_past(5);
        let parted = rig.pause();
        rig.send(Command::ToggleFork);
        rig.obey(edit("knob=1.5"));
        assert_eq!(rig.fork.as_ref().unwrap().names(rig.simulation().setup()), ["Knob = 1", "Knob = 1.5"]);
        rig.obey(Command::PlayOrPause);
        rig.play_past(parted + 20);
        rig.pause();
        let (time, range) = (rig.simulation().time(), rig.simulation().range(0, Role::Values));
        let original = rig.original();
        assert!((0.0..original.setup().plan.time_step).contains(&(original.time() - time + 1e-9)), "{text}");
        assert_eq!(original.range(0, Role::Values), range);
        assert_unbroken(original, &text);
        assert!(rig.original().probe("total") != rig.simulation().probe("total"));
        rig.obey(Command::KeepOriginal);
        assert_unbroken(&mut rig.run.simulation, &text);
    }
}

#[test]
fn both_runs_of_a_fork_rewind_restart_and_gain_a_probe_together() {
    let text = &each_solver()[0];
    let mut rig = Rig::open(scene(text, &[]));
    rig.play_past(5);
    rig.send(Command::ToggleFork);
    rig.obey(edit("knob=1.5"));
    rig.play_past(rig.step() + 20);
    let tip = rig.pause();
    rig.send(Command::Seek(rig.simulation().time() - 8.0 * rig.simulation().time_step()));
    let step = rig.settle();
    assert!(step < tip && rig.original().step() == step);
    assert_unbroken(rig.original(), text);
    rig.obey(edit("probe.+={ name = 'middle', quantity = 'ez', at = [0, 0] }"));
    assert!(rig.original().probe("middle").is_some());
    rig.send(edit("grid.cells=[48, 32]"));
    assert_eq!([rig.settle(), rig.original().step()], [0, 0]);
    assert_eq!(rig.original().setup().plan.grid.cells.x, 45);
}

#[test]
fn a_whole_drag_is_one_undo_and_can_be_redone() {
    let mut rig = Rig::open(scene(&each_solver()[0], &[]));
    let step = rig.gather_checkpoints();
    let before = rig.text();
    for knob in [1.5, 1.6, 1.7] {
        rig.send(edit(&format!("knob={knob}")));
        while rig.has_commands() {
            rig.host.run_jobs();
            rig.carry_out();
        }
    }
    rig.end_gesture();
    let after = rig.text();
    assert!(rig.simulation().journal().len() > 2);
    rig.send(Command::Undo);
    assert_eq!((rig.settle(), rig.text()), (step, before));
    rig.obey(Command::Redo);
    assert_eq!(rig.text(), after);
}

#[test]
fn a_drag_that_goes_on_after_an_undo_can_be_undone_again() {
    let mut rig = Rig::open(rod());
    [edit("n=2"), Command::Undo, edit("n=3")].into_iter().for_each(|command| rig.send(command));
    rig.obey(Command::Undo);
    assert_eq!(rig.text(), rod().to_string());
}

#[test]
fn a_step_past_the_limit_ends_in_an_offer_of_the_last_good_state() {
    for text in &each_solver()[..3] {
        let mut rig = Rig::open(scene(text, &[]));
        rig.gather_checkpoints();
        let limit = rig.simulation().setup().plan.stability_limit.unwrap();
        rig.send(edit("time.unstable=true"));
        rig.send(edit(&format!("time.step={}", 1.24 * limit)));
        rig.send(Command::PlayOrPause);
        rig.send(Command::Faster(6));
        rig.until_told("The time step is 124% of the stability");
        assert!(!rig.playback.is_playing);
        rig.settle();
        rig.choose("Go back to the last good state");
        assert!(rig.settle() > 0 && !rig.simulation().setup().plan.is_unstable());
        assert_unbroken(&mut rig.run.simulation, text);
    }
}

#[test]
fn a_slow_adapter_is_offered_a_coarser_grid() {
    // No adapter can keep up with this speed.
    let mut rig = Rig::open(scene(&each_solver()[0], &["time.speed=1e9"]));
    rig.until(|session| session.coarser.warning.is_some());
    let remedy = rig.coarser.warning.clone().unwrap().remedy.unwrap();
    assert_eq!(remedy.label, "Use a coarser grid");
    rig.obey(Command::Edit(remedy.edits));
    // Half the cells would be too few for the wave.
    assert_eq!(rig.simulation().setup().plan.grid.cells.truncate().to_array(), [29, 19]);
}

#[test]
fn forked_bundles_come_to_rest_at_the_same_break_though_one_is_much_slower() {
    let mut rig = Rig::open(scene(&each_solver()[3], &["knob=0.01"]));
    rig.pause();
    rig.run.simulation.advance(4).unwrap();
    rig.send(Command::ToggleFork);
    rig.send(edit("knob=50"));
    rig.obey(Command::Faster(6));
    for _ in 0..6 {
        let from = rig.step();
        rig.obey(Command::PlayOrPause);
        rig.until(|session| session.simulation().step() >= from + 8 || session.simulation().is_finished());
        assert_eq!(rig.pause(), rig.original().step());
    }
}
