//! Lectures on a clicker.

use super::*;
use crate::scene::lecture::Lecture;
use crate::simulation::Setup;

pub(super) const SOLITON: &str = "format = 1
    solver = 'nlse'
    grid = { size = [16], cells = [81] }
    nlse = { s = 1, initial = '1/cosh(x)' }";

pub fn talk() -> String {
    format!(
        "format = 1
        [[cue]]
        scene_text = '''{SMALL}'''
        caption = 'A pulse meets a rod'
        stop = 0.5
        question = 'Will it slow down?'
        answer = 'It will.'
        [[cue]]
        set.n = 2.5
        view = 'intensity'
        title = 'Denser glass'
        stop = 0.25
        [[cue]]
        scene_text = '''{SOLITON}'''
        compare = {{ nlse.s = 0 }}
        question = 'Which one spreads?'"
    )
}

#[test]
fn a_clicker_moves_through_questions_stops_and_solvers() {
    let mut rig = Rig::open(rod());
    rig.open_file("/talk.toml", &talk());
    rig.settle();
    let time_step = rig.simulation().setup().plan.time_step;
    assert!((0.5..0.5 + time_step).contains(&rig.simulation().time()) && rig.is_asking());

    rig.obey(Command::Forward);
    assert!(!rig.is_asking());
    rig.until(|session| session.simulation().time() > 0.7);
    rig.pause();
    let before = rig.simulation().time();
    rig.obey(Command::Forward);
    rig.settle();
    assert!((0.25..0.25 + time_step).contains(&(rig.simulation().time() - before + 1e-9)));
    assert!(rig.text().contains("2.5") && rig.simulation().view().name == "intensity");

    rig.obey(Command::Forward);
    assert_eq!((rig.settle(), rig.simulation().setup().method.name), (0, "nlse"));
    assert!(rig.text().contains("s = 0") && rig.original().scene().to_string().contains("s = 1"));
    (0..2).for_each(|_| rig.obey(Command::Forward));
    assert_eq!(rig.notice(), "That was the last cue.");
    rig.obey(Command::PreviousCue);
    assert!(rig.on_stage().unwrap().index == 1 && rig.fork.is_none() && rig.text().contains("2.5"));
}

#[test]
fn a_cue_that_carries_on_and_compares_parts_at_one_step() {
    let mut rig = Rig::open(rod());
    rig.open_file("/talk.toml", &format!("format = 1\n[[cue]]\nscene_text = '''{SMALL}'''\n[[cue]]\ncompare.n = 2"));
    rig.play_past(5);
    rig.obey(Command::Forward);
    let parted = rig.fork.as_ref().unwrap().time;
    assert!(parted > 0.0 && rig.simulation().journal()[0].time == parted && rig.playback.is_playing);
}

#[test]
fn a_faulty_cue_is_named_and_the_clicker_gets_past_it() {
    let mut rig = Rig::open(rod());
    rig.open_file("/talk.toml", &talk().replace("set.n = 2.5", "set.grid.cells = [90000, 60000]"));
    rig.until_told("Cue 2");
    rig.notices.latest = None;
    (0..2).for_each(|_| rig.obey(Command::Forward));
    assert!(rig.notice().contains("Cue 2") && rig.notice().contains("would fit"), "{}", rig.notice());
    assert_eq!(rig.simulation().setup().plan.grid.cells.x, 90);
    rig.obey(Command::Forward);
    assert_eq!(rig.on_stage().unwrap().cue().question.as_ref().unwrap().text, "Which one spreads?");
}

#[test]
fn cues_are_added_from_the_running_scene() {
    let mut rig = Rig::open(Scene::open("dark-soliton").unwrap());
    for (caption, change) in [("A darker dip", "depth=0.6"), ("A longer run", "time.end=99")] {
        rig.send(edit(change));
        let draft = CueDraft { caption: caption.to_owned(), ..Default::default() };
        rig.obey(Command::AddCue(Box::new(draft)));
        assert_eq!(rig.caption(), caption);
    }
    let saved = rig.host.files.read("/documents/my-lecture.toml".as_ref()).unwrap();
    assert!(saved.contains("scene = \"dark-soliton\"\nset = { depth = "), "{saved}");
    let running = rig.text();
    rig.obey(Command::PreviousCue);
    assert_eq!(rig.text(), running.replace("end = 99", "end = 8"));
    rig.obey(Command::Forward);
    assert_eq!(rig.text(), running);
}

#[test]
fn every_built_in_cue_fits_the_default_limits() {
    let lectures = Lecture::built_in().unwrap();
    assert!(
        ["light", "plasma", "condensates", "fracture"]
            .iter()
            .all(|name| lectures.iter().any(|each| each.origin() == *name))
    );
    for (lecture, cue) in lectures.iter().flat_map(|lecture| lecture.cues.iter().map(move |cue| (lecture, cue))) {
        let setups = Setup::of_cue(cue, |scene| Setup::new(scene, &Default::default()));
        setups.unwrap_or_else(|error| panic!("{}: {error}", lecture.origin()));
        assert!(!cue.caption.is_empty() || cue.question.is_some());
    }
}
