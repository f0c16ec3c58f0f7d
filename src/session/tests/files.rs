//! Files that change, work that is left unsaved, and preferences.

use super::lectures::SOLITON;
use super::*;

#[test]
fn an_open_file_reloads_when_edited_and_a_bad_edit_loses_nothing() {
    let mut rig = Rig::open(rod());
    rig.open_file("/my rod.toml", SMALL);
    rig.play_past(5);
    let step = rig.pause();
    rig.write("/my rod.toml", &SMALL.replace("radius = 0.7", "radius = 0,75"));
    rig.until_told("my rod.toml: line");
    rig.write("/my rod.toml", &SMALL.replace("radius = 0.7", "radius = 0.875"));
    rig.until_told("Reloaded");
    assert!(rig.text().contains("0.875") && rig.step() == step);

    rig.open_file("/talk.toml", &talk());
    rig.write("/talk.toml", &talk().replace("meets a rod", "meets some glass"));
    rig.until(|session| session.on_stage().unwrap().cue().caption == "A pulse meets some glass");
}

#[test]
fn a_saved_scene_is_not_reloaded_or_kept_and_a_failed_save_says_so() {
    let mut rig = Rig::open(rod());
    rig.open_file("/mine.toml", SMALL);
    rig.obey(edit("object.rod.radius=0.5"));
    rig.obey(Command::SaveScene("/read-only/mine.toml".into()));
    assert!(rig.notice().contains("read-only") && rig.unsaved.has_work);
    rig.obey(Command::SaveScene(rig.own_file().unwrap().to_owned()));
    rig.frames(70);
    assert_eq!(rig.notice(), "Saved the scene as /mine.toml");
    assert_eq!(rig.host.files.read("/mine.toml".as_ref()), Some(rig.text()));
    assert!(rig.close(true).list("/own/unsaved".as_ref()).is_none());
}

#[test]
fn a_scene_from_a_figure_takes_its_data_along_when_it_is_saved_or_put_by() {
    use crate::export::{Layout, Picture, PictureOptions};

    let folder = tempfile::tempdir().unwrap();
    let figure = folder.path().join("figure.png");
    let mut drawn = Simulation::new(&gpu(), Scene::open("tests/fixtures/scenes/figure.png").unwrap()).unwrap();
    drawn.advance(1).unwrap();
    let theme = crate::figure::Theme::DARK;
    let options = PictureOptions { size: [64, 64], theme, viewpoint: Default::default(), layout: Layout::Bare };
    Picture::draw(&mut drawn, options).unwrap().save(&figure).unwrap();

    let mut rig = Rig::open(Scene::open(&figure).unwrap());
    rig.obey(Command::SaveScene("/elsewhere/mine.toml".into()));
    rig.obey(edit("title='Mine'"));
    let files = rig.close(true);
    for folder in ["/elsewhere", "/own/unsaved"] {
        let paths = files.list(folder.as_ref()).unwrap();
        let find = |extension| paths.iter().find(|path| path.extension().unwrap() == extension).unwrap();
        assert!(files.read(find("toml")).unwrap().contains(find("npy").file_name().unwrap().to_str().unwrap()));
    }
}

#[test]
fn an_edit_sent_just_before_quitting_is_kept() {
    let rig = Rig::open(rod());
    rig.send(edit("object.rod.radius=0.5625"));
    let mut rig = Rig::with_files(rod(), rig.close(true));
    rig.obey(Command::Open(rig.unsaved.files[0].clone()));
    assert!(rig.text().contains("0.5625") && rig.preferences.recent.is_empty());
}

#[test]
fn preferences_outlast_the_session() {
    let mut rig = Rig::open(rod());
    rig.open_file("/stick/soliton.toml", SOLITON);
    rig.send(Command::PreferDark(false));
    rig.send(Command::PreferFolder("/stick".into()));
    let rig = Rig::with_files(rod(), rig.close(true));
    assert!(!rig.preferences.is_dark && rig.preferences.folder() == "/stick");
    assert_eq!(rig.preferences.recent, [std::path::absolute("/stick/soliton.toml").unwrap()]);
}
