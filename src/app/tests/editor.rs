//! A lecture written with the pointer and the keys alone.

use egui::{Role, vec2};

use super::*;
use crate::scene::lecture::{Document, Subject};

impl Window {
    fn write_in(&mut self, label: &str, text: &str) {
        let is_box = |role| matches!(role, Role::TextInput | Role::MultilineTextInput);
        self.harness.get_by(|node| is_box(node.role()) && node.label().as_deref() == Some(label)).focus();
        self.frames(3);
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.frames(3);
    }

    fn pick(&mut self, labels: &[&str]) {
        for label in labels {
            self.harness.get_all_by_label(label).last().unwrap().click_accesskit();
            self.frames(4);
        }
    }
}

#[test]
fn a_lecture_is_written_rearranged_and_opened_again() {
    let mut window = Window::open(Scene::parse("rod.toml", SMALL).unwrap(), vec2(1500.0, 1000.0));
    window.pause();
    window.press(Key::E);
    window.pick(&["Add a cue", "What is on screen"]);
    window.write_in("Name of the lecture", "Week 1");
    window.write_in("Caption", "The wavelength is ");
    window.pick(&["Symbols", "λ"]);
    window.write_in("Speaker's notes", "Go slowly");
    window.pick(&["Add a question", "Add a choice", "Add a choice", "B is right"]);
    for (name, text) in [("Question", "Slower?"), ("Choice A", "No"), ("Choice B", "Yes"), ("Answer", "By $n$.")] {
        window.write_in(name, text);
    }
    window.pick(&["Measure: Energy at first", "Add a cue", "Text, equations or a picture"]);
    window.write_in("Text", "$$v = c/n$$");
    window.drop_file("photo.png", include_bytes!("../../../assets/thumbnails/lens.png"));
    window.until(|harness| harness.query_all_by_label("The slide's picture").count() == 2);
    window.pick(&["Duplicate", "Delete the cue", "Undo in the lecture"]);

    let [first, last] = ["Cue 1  ", "Cue 3  "].map(|name| window.harness.get_by_label_contains(name).rect());
    window.trace(&[first.center(), last.center(), last.right_center()]);
    let Ok(Document::Lecture(lecture)) = Document::open(&window.folder.path().join("my-lecture.toml")) else {
        panic!()
    };
    let [slide, _, cue] = &lecture.cues[..] else { panic!("{lecture}") };
    let question = cue.question.as_ref().unwrap();
    assert_eq!([&lecture.title, &cue.caption, &cue.notes], ["Week 1", r"The wavelength is $\lambda$", "Go slowly"]);
    assert_eq!((question.choices.join(" "), question.correct, cue.clicks()), ("No Yes".to_owned(), Some(1), 3));
    assert!(matches!(&slide.subject, Subject::Slide(own) if own.text == "$$v = c/n$$" && own.picture.is_some()));
}
