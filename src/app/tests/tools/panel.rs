use super::*;
use crate::scene::{Edit, blank};
use crate::session::Command;
use crate::testing::assert_close;

impl Window {
    fn choose(&mut self, path: &[&str]) {
        for label in path {
            self.harness.get_all_by_label_contains(label).last().unwrap().click_accesskit();
            self.frames(12);
        }
    }
}

#[test]
fn a_demonstration_is_built_from_a_blank_scene_without_typing_toml() {
    let (_, mut scene) = blank::all().into_iter().find(|(title, _)| title == "Light in a plane").unwrap();
    ["grid.size=[8, 6]", "grid.cells=[96, 72]", "time.end=16"].iter().for_each(|change| scene.set(change).unwrap());
    let mut window = Window::paused(scene);
    window.add("Plane wave", [-2.5, 0.0]);
    window.harness.get_by_label("Wavelength").click_secondary();
    window.frames(3);
    window.click("Make a slider");
    window.harness.get_by_role_and_label(egui::Role::Slider, "Wavelength of wave");
    window.add("Probe at a point", [0.0, 0.0]);
    window.press(Key::Escape);

    window.choose(&["All settings", "Title and note"]);
    window.type_into("Title", "Counting crests");
    window.choose(&["Title and note", "Slider: wavelength"]);
    window.type_into("Value", "625 nm");
    window.choose(&["Slider: wavelength", "Add…", "Measure"]);
    window.harness.get_by_role_and_label(egui::Role::ComboBox, "Fit").click_accesskit();
    window.frames(3);
    window.harness.get_by_role_and_label(egui::Role::Button, "Frequency").click_accesskit();
    window.frames(3);
    window.choose(&["More"]);
    window.type_into("Window", "13.4, 26.6");
    window.harness.get_all_by_label("Theory").next().unwrap().scroll_to_me();
    window.frames(30);
    window.harness.get_all_by_label("Theory").next().unwrap().click_secondary();
    window.frames(3);
    window.click("Type a formula");
    window.type_into("Theory", "1/wavelength");

    let saved = Scene::parse("saved.toml", &window.file()).unwrap();
    let mut reopened = crate::Simulation::new(&window.simulation().gpu().clone(), saved).unwrap();
    crate::testing::assert_measures(&mut reopened);
    assert_eq!(reopened.setup().title(), "Counting crests");
    assert_close(reopened.measurements()[0].theory, 0.8, 1e-12);

    window.choose(&["Delete", "Slider: wavelength", "Remove"]);
    window.harness.get_by_label_contains("unknown name \"wavelength\"");
    window.choose(&["Slider: wavelength", "Source: wave", "Remove", "Slider: wavelength", "Remove"]);
    assert!(!window.file().contains("wavelength") && !window.file().contains("measure"), "{}", window.file());
}

#[test]
fn the_palette_folds_away_while_projecting() {
    let mut window = Window::small();
    window.harness.state_mut().screen.projector.is_on = true;
    window.frames(4);
    assert!(window.harness.query_by_label("Lens").is_none());
    window.click("Show the tools");
    window.add("Lens", [-1.0, 0.0]);
    window.assert_holds("object.lens.center", &[-1.0, 0.0], 0.02);
}

#[test]
fn work_that_is_left_unsaved_can_be_had_back() {
    let mut window = Window::small();
    window.pause();
    let kept = window.folder.path().join(".own/unsaved");
    let leave = |window: &mut Window| {
        window.obey(crate::session::Command::Start(Box::new(
            Scene::parse("rod.toml", crate::app::tests::SMALL).unwrap(),
        )));
        window.frames(2);
        window.pause();
    };
    window.harness.get_by_role_and_label(egui::Role::Slider, "Refractive index").click();
    window.frames(3);
    leave(&mut window);
    assert!(!kept.exists(), "a slider's move was taken for work");

    window.add("Lens", [-1.0, 0.0]);
    let built = window.file();
    leave(&mut window);
    window.harness.get_by_label_contains("are kept under File");
    assert_ne!(window.file(), built);
    window.choose(&["Dismiss", "File", "Left unsaved", "A-glass-rod"]);
    assert_eq!(window.file(), built);

    window.add("Prism", [-2.0, -1.0]);
    let (built, _folder) = (window.file(), window.close(true));
    assert_eq!(std::fs::read_to_string(kept.join("A-glass-rod-2.toml")).unwrap(), built);
}

#[test]
fn a_row_takes_a_plain_number_in_the_unit_that_it_shows() {
    let mut window = Window::at_rest(
        "solver = 'nlse'
        scale = { length = '1 µm', mass = 'rb87' }
        variables.gap = { value = '2 µm', min = '100 nm', max = '10 µm', log = true, label = 'Gap $d$' }
        grid = { size = [16], cells = [81] }
        nlse = { a = 0.5, potential = 'x^2/gap^2', initial = 'exp(-x^2)' }",
    );
    window.harness.get_by_role_and_label(egui::Role::Slider, "Gap d").click();
    window.frames(4);
    assert_close(window.simulation().setup().settings.sliders[0].value, 1.0, 0.05);
    window.choose(&["All settings", "Condensate"]);
    window.type_into("Relax first", "10");
    assert!(window.file().contains("time = \"10 ms\""), "{}", window.file());
}

#[test]
fn an_annotation_is_placed_by_hand_and_follows_its_object() {
    let mut window = Window::at_rest(&crate::session::tests::SMALL.replace("format = 1", ""));
    window.add("Label", [1.0, 0.3]);
    window.type_into("Text", "Rod of index $n$");
    window.press(Key::Escape);
    let place = |window: &mut Window| {
        let shapes = &window.harness.output().shapes;
        let is_label = |text: &egui::epaint::TextShape| text.galley.text() == "Rod";
        shapes.iter().find_map(|clipped| match &clipped.shape {
            egui::Shape::Text(text) if is_label(text) => Some(text.pos),
            _ => None,
        })
    };
    let before = place(&mut window).unwrap();
    window.edit("object.rod.center=[-1, -1]");
    let moved = window.at([-1.0, -1.0]) - window.at([1.0, 0.0]);
    assert!((place(&mut window).unwrap() - before - moved).length() < 2.0);
    window.obey(Command::Edit(vec![Edit::remove("object.rod")]));
    assert!(place(&mut window).is_none() && !window.file().contains("annotation"));
}

#[test]
fn an_optical_bench_is_built_with_its_tools_and_given_a_material_and_a_pole() {
    let (_, mut scene) = blank::all().into_iter().find(|(title, _)| title == "Light in a plane").unwrap();
    ["grid.size=[12, 8]", "grid.cells=[168, 112]"].iter().for_each(|change| scene.set(change).unwrap());
    let mut window = Window::paused(scene);
    window.add("White lamp", [-4.5, 0.0]);
    window.add("Spectrometer", [-3.5, 0.0]);
    window.add("Polariser", [-1.0, 0.0]);
    assert!(window.file().contains("polarization = \"both\""));
    window.add("Glass block", [3.0, 0.0]);
    window.choose(&["More"]);
    window.harness.get_by_role_and_label(egui::Role::ComboBox, "Material").click_accesskit();
    window.frames(3);
    window.harness.get_by_role_and_label(egui::Role::Button, "Water").click_accesskit();
    window.frames(6);
    assert!(window.file().contains("material = \"water\"") && !window.file().contains("index"));
    window.choose(&["Lorentz poles", "Add one"]);
    assert!(window.file().contains("strength = 1"));

    window.advance(100);
    let lines = window.simulation().monitor("spectrum").unwrap();
    assert!(lines.len() == 18 && lines.iter().all(|[_, power]| *power > 0.0));
    window.harness.get_by_label("Plot: Power");
}
