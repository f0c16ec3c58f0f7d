use super::*;

fn lecture(cues: &str) -> Result<Lecture> {
    Lecture::parse("talk.toml", &format!("format = 1\n{cues}"))
}

fn scene_of(cue: &Cue) -> String {
    let Subject::Scene { scene, .. } = &cue.subject else { panic!("{cue:?}") };
    scene.to_string()
}

#[test]
fn settings_add_up_over_cues_that_carry_on() {
    let cues = "[[cue]]\nscene = 'double-slit'\nset = { gap = 4.25, time.end = 77 }\n[[cue]]\nset.wavelength = 1.125";
    let second = scene_of(&lecture(cues).unwrap().cues[1]);
    assert!(["value = 4.25", "end = 77", "value = 1.125"].iter().all(|part| second.contains(part)), "{second}");
}

#[test]
fn a_lecture_as_people_type_it_reads_like_a_clean_one() {
    let text =
        "\u{feff}Format = 1.0\r\n[[Cue]]\r\nScene = 'Double-Slit'\r\nSTOP = '2*π'\r\nCaption = '''Two\r\nlines'''\r\n";
    let cue = &Lecture::parse("talk.toml", text).unwrap().cues[0];
    assert_eq!((cue.stop, cue.caption.as_str()), (Some(std::f64::consts::TAU), "Two\nlines"));
}

#[test]
fn a_scene_file_is_found_beside_the_lecture() {
    let folder = tempfile::Builder::new().prefix("cours d'été ").tempdir().unwrap();
    std::fs::write(folder.path().join("my scene.toml"), "format = 1\nsolver = 'nlse'").unwrap();
    std::fs::write(folder.path().join("talk.toml"), "format = 1\ncue = [{ scene = 'my scene.toml' }]").unwrap();
    let Document::Lecture(lecture) = Document::open(&folder.path().join("talk.toml")).unwrap() else { panic!() };
    assert!(scene_of(&lecture.cues[0]).contains("nlse") && lecture.title == "talk");
}

#[test]
fn mistakes_are_refused_with_their_cue_and_key() {
    for (cues, parts) in [
        ("cue = []", ["cue", "[[cue]]"]),
        ("[[cue]]\ncaption = 'a'", ["cue.1.scene", "missing"]),
        ("[[cue]]\nscene = 'duble-slit'", ["cue.1.scene", "did you mean \"double-slit\""]),
        ("[[cue]]\nscene = 'lens'\n[[cue]]\ncapton = 'a'", ["cue.2.capton", "did you mean \"caption\""]),
        ("[[cue]]\nscene = 'lens'\nset.gap = 2", ["cue.1.set", "no variable \"gap\""]),
        ("[[cue]]\nscene = 'lens'\nstop = -1", ["cue.1.stop", "0 or more"]),
        ("[[cue]]\nscene = 'lens'\nanswer = 'a'", ["cue.1.answer", "needs a question"]),
        ("[[cue]]\nscene = 'lens'\nlab = 'pic'", ["cue.1.scene", "only one"]),
        (&"[[cue]]\nscene = 'lens'\n".repeat(501), ["cue", "500 is the most"]),
    ] {
        let error = lecture(cues).unwrap_err();
        assert!(error.is_bad_input() && parts.iter().all(|part| error.to_string().contains(part)), "{error}");
    }
    assert!(Lecture::parse("talk.toml", "format = 2\ncue = []").unwrap_err().to_string().contains("update Fieldscope"));
}

#[test]
fn a_new_cue_follows_those_that_carry_on_and_keeps_the_comments() {
    let before =
        lecture("# Mine\n[[cue]]\nscene = 'lens'\n[[cue]]\nview = 'hx'\n[[cue]]\nscene = 'prism' # Last").unwrap();
    let mut scene = Scene::open("dipole").unwrap();
    scene.set("time.end=3").unwrap();
    let caption = "Quotes ''' and \"\"\" and \\ stay text";
    let cue = NewCue {
        scene: &scene,
        sliders: &[],
        compare: &[],
        view: "hz",
        zoom: 2.0,
        focus: DVec2::new(0.25, 0.5),
        speed: 0.5,
        stop: Some(1.5),
        caption,
        question: "",
        answer: "",
    };
    let (after, index) = before.with(&cue, 0, Path::new("talk.toml")).unwrap();
    let added = &after.cues[index];
    assert_eq!((index, after.cues.len(), scene_of(added)), (2, 4, scene.to_string()));
    assert_eq!((added.caption.as_str(), added.stop, added.focus.x, added.speed), (caption, Some(1.5), 0.25, 0.5));
    assert!(after.to_string().contains("# Mine") && after.to_string().trim_end().ends_with("# Last"));
}
