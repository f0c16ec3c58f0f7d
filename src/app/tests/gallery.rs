//! Browsing and searching the gallery, and the hints of a first start.

use super::*;

const SIZE: Vec2 = Vec2::new(1200.0, 800.0);

fn small() -> Opening {
    Opening::Run(Box::new(|gpu| Simulation::new(gpu, Scene::parse("rod.toml", SMALL)?)))
}

impl Window {
    fn open_gallery(&mut self) {
        self.press(Key::G);
        self.until(|harness| harness.query_by_label("Shelf: Optics").is_some());
        self.frames(3);
    }

    fn shows(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }
}

#[test]
fn a_shelf_shows_its_topics_in_teaching_order_and_a_search_looks_beyond_it() {
    for size in [SIZE, Vec2::new(700.0, 600.0)] {
        let mut window = Window::launch(small(), size, tempfile::tempdir().unwrap(), 0);
        window.open_gallery();
        window.click("Shelf: Optics");
        assert!(window.shows("Films and layers") && !window.shows("Landau damping"));
        let places = ["Snell and Brewster", "Prism", "A converging lens", "Double slit", "Photonic crystal"]
            .map(|title| window.harness.get_by_role_and_label(egui::Role::Button, title).rect());
        assert!(places.is_sorted_by_key(|place| (place.top(), place.left())));
        assert!(places.iter().all(|place| place.right() <= size.x));

        window.harness.get_by_role_and_label(egui::Role::TextInput, "Search").focus();
        window.frames(2);
        window.harness.event(egui::Event::Text("tunneling".to_owned()));
        window.frames(3);
        assert!(window.shows("Total reflection") && !window.shows("Prism"));
        window.press(Key::Enter);
        assert_eq!(window.simulation().scene().origin(), "tunnelling");
    }
}

#[test]
fn the_users_own_files_are_listed_as_they_are_at_each_opening() {
    let mut window = Window::launch(small(), SIZE, tempfile::tempdir().unwrap(), 0);
    window.open_gallery();
    window.click("Shelf: Yours");
    window.harness.get_by_label_contains("are listed here");
    window.press(Key::Escape);

    let folder = window.folder.path().to_owned();
    let write = |name: &str, text: &str| std::fs::write(folder.join(name), text).unwrap();
    let mine = format!("course = 'optics'\n{}", SMALL.replace("'A glass rod'", r"'A rod of $\lambda/2$'"));
    write("mine.toml", &mine);
    write("week 1.toml", "format = 1\ntitle = 'Week 1'\n[[cue]]\nscene = 'mine.toml'");
    write("broken.toml", "solver = 'fdtd");
    write("other.toml", "[package]");
    window.open_gallery();
    window.until(|harness| harness.query_by_label("Lecture: Week 1").is_some());
    assert!(window.shows("A rod of λ/2") && window.shows("broken.toml") && !window.shows("other"));
    window.click("Shelf: Optics");
    window.harness.get_by_label("A rod of λ/2").click_accesskit();
    window.until(|harness| harness.state().session.simulation().scene().origin().ends_with("mine.toml"));

    // It is now among the recent files too, and is still listed once.
    window.open_gallery();
    window.click("Shelf: Yours");
    window.click("broken.toml");
    window.harness.get_by_label_contains("line 1");
    window.harness.get_by_role_and_label(egui::Role::Button, "A rod of λ/2");
}

#[test]
fn hints_stay_until_dismissed_and_then_stay_away() {
    let start = |folder| Window::launch_untouched(launch::wgpu_setup(super::gpu_info()), small(), SIZE, folder, 0);
    let mut window = start(tempfile::tempdir().unwrap());
    window.press(Key::L);
    let mut window = start(window.close(true));
    window.frames(3);
    let hints = window.harness.get_by_label_contains("lists\u{a0}every\u{a0}key").rect();
    assert!(hints.bottom() < window.harness.get_by_label("Picture 1").rect().top());
    window.press(Key::P);
    assert!(!window.shows("Got it"));
    window.press(Key::P);
    window.frames(3);
    window.click("Got it");
    assert!(!window.shows("Got it"));
    let mut window = start(window.close(false));
    window.frames(3);
    assert!(!window.shows("Got it") && window.shows("Picture 1"));
}
