use glam::DVec2;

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
fn a_new_cue_keeps_the_comments() {
    let before =
        lecture("# Mine\n[[cue]]\nscene = 'lens'\n[[cue]]\nview = 'hx'\n[[cue]]\nscene = 'prism' # Last").unwrap();
    let mut scene = Scene::open("dipole").unwrap();
    scene.set("time.end=3").unwrap();
    let caption = "Quotes ''' and \"\"\" and \\ stay text";
    let cue = Shot {
        scene: &scene,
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
    let (after, index) =
        before.changed(&Change::Insert(2, vec![cue.passage().unwrap()]), Path::new("talk.toml")).unwrap();
    let index = index.unwrap();
    let added = &after.cues[index];
    assert_eq!((index, after.cues.len(), scene_of(added)), (2, 4, scene.to_string()));
    assert_eq!((added.caption.as_str(), added.stop, added.focus.x, added.speed), (caption, Some(1.5), 0.25, 0.5));
    assert!(after.to_string().contains("# Mine") && after.to_string().trim_end().ends_with("# Last"));
}

const RICH: &str = "# Week 3
title = 'Waves'   # for the gallery
[[cue]]   # opening
scene = 'double-slit'
caption = 'one'   # say this slowly
glide = { gap = 5 }
[cue.set]
wavelength = 1.25
# Carries on
[[cue]]
caption = 'two'
reveal = ['measure.First dark fringe', 'theory.1']
[[cue]]
text = 'A slide'
caption = 'three'
[[cue]]
set.width = 1
caption = 'four'
[[cue]]
lab = 'fdtd'
caption = 'five'
[[cue]]
scene = 'prism'
caption = 'six'
";

#[test]
fn a_cue_carries_on_past_a_slide_from_where_a_glide_ended() {
    let cues = lecture(RICH).unwrap().cues;
    assert!(
        !scene_of(&cues[0]).contains("value = 5,") && scene_of(&cues[3]).contains("value = 5,") && cues[3].continues()
    );
    assert_eq!(cues[1].reveals[1].entries, ["theory.1", "theory.2"]);
    assert_eq!(cues[1].veiled(cues[1].scene().unwrap()).unwrap().to_string().matches("hidden = true").count(), 3);
    assert!(!scene_of(&cues[3]).contains("hidden"));
}

#[test]
fn however_cues_are_rearranged_each_keeps_its_scene_and_its_comments() {
    let first = lecture(RICH).unwrap();
    let scenes = |cue: &Cue| cue.scene().map(Scene::to_string);
    let mut random = fastrand::Rng::with_seed(18);
    for _ in 0..30 {
        let mut now = first.clone();
        let mut expected: Vec<usize> = (0..first.cues.len()).collect();
        let mut has_first = true;
        for _ in 0..5 {
            let [a, b] = [0, 1].map(|_| random.usize(..expected.len()));
            let change = match random.u8(..4) {
                0 => {
                    let moved = expected.remove(a);
                    expected.insert(b, moved);
                    Change::Move { from: a, to: b }
                }
                1 => {
                    expected.insert(a + 1, expected[a]);
                    Change::Duplicate(a)
                }
                2 => {
                    expected.insert(a, expected[b]);
                    Change::Insert(a, vec![now.passage(b).unwrap()])
                }
                _ => {
                    has_first &= expected.remove(a) != 0;
                    Change::Delete(a)
                }
            };
            now = now.changed(&change, Path::new("talk.toml")).unwrap().0;
            let text = now.to_string();
            assert_eq!(now.cues.len(), expected.len());
            for (cue, was) in now.cues.iter().zip(expected.iter().map(|index| &first.cues[*index])) {
                assert_eq!(
                    (&cue.caption, scenes(cue), cue.reveals.len()),
                    (&was.caption, scenes(was), was.reveals.len()),
                    "{text}"
                );
            }
            assert!(text.contains("# for the gallery") && (!has_first || text.contains("# say this slowly")), "{text}");
        }
    }
}

#[test]
fn a_change_of_words_leaves_all_else_as_it_was_typed() {
    let before = lecture(&RICH.replace("caption = 'one'", "Caption = 'one'")).unwrap();
    let change = Change::Set(0, vec![("caption", Some("un \"$\\pi$\"".into()))]);
    let (after, _) = before.changed(&change, Path::new("talk.toml")).unwrap();
    assert_eq!(after.to_string(), before.to_string().replace("'one'", r#"'un "$\pi$"'"#));
}

#[test]
fn one_file_holds_the_scenes_and_the_pictures() {
    let [home, away] = [0, 1].map(|_| tempfile::tempdir().unwrap());
    let write = |name: &str, bytes: &[u8]| std::fs::write(home.path().join(name), bytes).unwrap();
    write("my photo.PNG", include_bytes!("../../../assets/thumbnails/lens.png"));
    write("strengths.npy", b"numbers");
    write("crack.toml", b"format = 1\nsolver = 'fracture'\n[fracture]\nthresholds = 'strengths.npy'");
    write(
        "talk.toml",
        b"format = 1\n[[cue]]\npicture = 'my photo.PNG'\n[[cue]]\nscene = 'crack.toml'\n[[cue]]\ncaption = 'More'",
    );
    let open = |path: &Path| {
        Document::open(path).map(|document| if let Document::Lecture(own) = document { own } else { panic!() })
    };
    let path = away.path().join("talk.lecture");
    open(&home.path().join("talk.toml")).unwrap().save_bundle(&path).unwrap();
    drop(home);

    let bundle = open(&path).unwrap();
    let Subject::Slide(Slide { picture: Some(picture), .. }) = &bundle.cues[0].subject else { panic!() };
    assert_eq!(picture.decode(100).unwrap().dimensions(), (100, 60));
    let files = bundle.cues[2].scene().unwrap().to_files(Path::new("scene.toml"));
    assert!(bundle.cues[2].continues() && files[0].1 == b"numbers");

    let whole = std::fs::read(&path).unwrap();
    std::fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    assert!(open(&path).unwrap_err().to_string().contains("is not a whole lecture file"));
}

#[test]
fn slides_glides_and_questions_are_refused_with_their_cause() {
    for (keys, cause) in [
        ("scene = 'lens'\ntext = 'a'", "cannot go with text"),
        ("picture = 'Cargo.toml'", "neither a PNG nor a JPEG"),
        ("picture = 'gone.png'", "gone.png"),
        ("text = 'a'\nglide.n = 2", "needs a scene"),
        ("scene = 'lens'\nchoices = ['a']", "needs a question"),
        ("scene = 'lens'\nquestion = 'a'\nchoices = ['b']\ncorrect = 2", "there are 1"),
        ("scene = 'lens'\nreveal = 'theory.Focus of the ray'", "did you mean \"theory.Focus of the rays\""),
        ("scene = 'lens'\nglide.gap = 2", "no variable \"gap\""),
        ("scene = 'lens'\nglide.view.zoom = 0.5", "glide.view.zoom"),
        ("scene = 'lens'\nink = [{ points = [[1]] }]", "points are shares"),
    ] {
        let error = lecture(&format!("[[cue]]\n{keys}")).unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_right_choice_is_named_by_its_letter_or_its_number() {
    let correct = |written: &str| {
        let cue = format!("[[cue]]\ntext = ''\nquestion = 'a'\nchoices = ['b', 'c']\ncorrect = {written}");
        lecture(&cue).ok().and_then(|lecture| lecture.cues[0].question.as_ref()?.correct)
    };
    assert_eq!(["2", "2.0", "'B'", "'b'"].map(correct), [Some(1); 4]);
    assert_eq!(["0", "1.5", "3", "'C'", "'both'", "true"].map(correct), [None; 6]);
}
