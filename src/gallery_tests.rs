//! What every gallery scene and workload must satisfy. A new one is tested without any new code.

use crate::export::{Layout, Picture, PictureOptions};
use crate::figure::Theme;
use crate::gpu::{Limits, Shader};
use crate::lab;
use crate::ops::{Reader, Reading, Weight};
use crate::render::Renderer;
use crate::scene::common::{NOTE, SECTIONS};
use crate::scene::reference::markdown;
use crate::scene::{Scene, gallery};
use crate::simulation::Setup;
use crate::simulation::{History, Pace, Simulation};
use crate::solvers::{Method, REGISTRY};
use crate::testing::{assert_measures, gpu};

/// Every shader that a run of this scene could compile.
pub fn shaders_of(setup: &Setup) -> Vec<Shader> {
    let plan = &setup.plan;
    let layers = || plan.views.iter().flat_map(|view| &view.panels).flat_map(|panel| &panel.layers);
    let formats = [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Bgra8UnormSrgb];
    let panels = plan.views.iter().flat_map(|view| &view.panels);
    let drawn = panels.flat_map(|panel| formats.into_iter().flat_map(|format| Renderer::shaders(panel, format)));
    let summed = plan
        .totals
        .iter()
        .chain(plan.audit.iter().flat_map(|audit| &audit.totals))
        .flat_map(|total| &total.fields)
        .chain(&plan.fields)
        .chain(plan.counter.iter().map(|counter| &counter.field))
        .chain(layers().map(|layer| &layer.field));
    let line = Reading::Line { from: Default::default(), to: Default::default(), count: 1 };
    let read = summed
        .map(|field| Reading::Summary(Weight::Plain).shader(field))
        .chain(plan.fields.iter().map(|field| line.shader(field)));
    plan.shaders.iter().cloned().chain(drawn).chain(read).chain([Reader::finishing_shader()]).collect()
}

#[test]
fn every_shader_is_valid_within_the_default_limits() {
    let workloads = lab::bench::names().into_iter().filter_map(|name| lab::bench::scene(name, true));
    let whole_workloads = lab::bench::names().into_iter().filter_map(|name| lab::bench::scene(name, false));
    let fracture = whole_workloads.filter(|scene| scene.as_ref().is_ok_and(|scene| scene.solver() == Ok("fracture")));
    let blanks = crate::scene::blank::all().into_iter().map(|(_, scene)| Ok(scene));
    let scenes = gallery::names().into_iter().map(Scene::open).chain(workloads).chain(fracture).chain(blanks);
    let setups = scenes.map(|scene| Setup::new(scene.unwrap(), &Limits::default()).unwrap());
    let shaders: std::collections::HashSet<Shader> = setups.flat_map(|setup| shaders_of(&setup)).collect();
    for shader in shaders {
        shader.validate().unwrap_or_else(|error| panic!("{error}"));
    }
}

/// Keys that change a solver's shaders, each with the values to try. A scene takes those that suit it.
const FEATURES: &[(&str, &[&str])] = &[
    (
        "grid.boundary",
        &["periodic", "pml", "pec", "open", "reflecting", "absorbing", "zero", "msd", "fixed", "[periodic, open]"],
    ),
    ("fdtd.polarization", &["te", "tm"]),
    ("object.+", &["{ shape = 'ball', plasma_frequency = 1 }", "{ shape = 'box', mu = 2, conductivity = 1 }"]),
    ("electrons.+", &["{}"]),
    ("pic.smoothing", &["1"]),
    ("pic.moving_window.speed", &["1"]),
    ("pic.background_b", &["[0, 0, 0.1]"]),
    ("laser.+", &["{ amplitude = 0.1, wavelength = 6 }"]),
    ("history.duration", &["9"]),
    ("nlse.scheme", &["cd2", "2shoc"]),
    ("nlse.damping", &["0", "0.01"]),
    ("nlse.rotation", &["0.1"]),
    ("nlse.frame_velocity", &["[0.1]", "[0.1, 0]", "[0.1, 0, 0]"]),
    ("nlse.relax.time", &["1"]),
    ("nlse.potential", &["0.01*x^2*sin(t)", "0.01*re(besseli(1, cos(x)) + asin(x) + tan(i*x) + x^0.5 + acosh(x))"]),
    ("fracture.precondition", &["false"]),
];

#[test]
fn shaders_are_valid_with_features_in_combination() {
    let mut random = fastrand::Rng::with_seed(14);
    let mut shaders = std::collections::HashSet::new();
    for (_, blank) in crate::scene::blank::all() {
        for _ in 0..4 {
            let mut setup = Setup::new(blank.clone(), &Limits::default()).unwrap();
            for (key, values) in FEATURES {
                let mut values = values.to_vec();
                random.shuffle(&mut values);
                let with = |value: &&str| {
                    let mut scene = setup.scene.clone();
                    scene.set(&format!("{key}={value}")).and_then(|()| Setup::new(scene, &Limits::default())).ok()
                };
                if let Some(changed) = values.iter().filter(|_| random.u8(..3) > 0).find_map(with) {
                    setup = changed;
                }
            }
            shaders.extend(shaders_of(&setup));
        }
    }
    for shader in shaders {
        shader.validate().unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn every_scene_explains_itself_and_has_a_measure() {
    for setup in Setup::gallery().unwrap() {
        let (name, settings) = (setup.scene.origin(), &setup.settings);
        assert!(settings.title().is_some() && settings.heading.has(&NOTE), "{name} needs a title and a note");
        assert!(!settings.sliders.is_empty() && !setup.measures.is_empty() && setup.end.is_some(), "{name}");
        for slider in &settings.sliders {
            for end in [slider.min, slider.max] {
                let mut scene = setup.scene.clone();
                scene.set(&format!("{}={end}", slider.name)).unwrap();
                let moved = Setup::new(scene, &Limits::default())
                    .and_then(Setup::resolved)
                    .unwrap_or_else(|error| panic!("{} = {end}: {error}", slider.name));
                let history = History::new(moved.probe_names());
                let last = moved.measures.iter().map(|measure| measure.span(&history, 0.0)[1]).fold(0.0, f64::max);
                assert!(
                    last < 1.000_001 * moved.end.unwrap(),
                    "{name}, {} = {end}: a window ends after the run",
                    slider.name
                );
            }
        }
    }
}

#[test]
fn every_scene_steps_and_draws_within_the_default_limits() {
    let folder = tempfile::tempdir().unwrap();
    for name in gallery::names() {
        let mut simulation = Simulation::new(&gpu(), Scene::open(name).unwrap()).unwrap();
        // A long preparation, such as relaxing a 3D cloud, is not waited for.
        simulation.scheduler.ask_for_step();
        for _ in 0..3 {
            simulation.tick(0.0, Pace::Paused).unwrap();
        }
        let options = PictureOptions {
            size: [200, 140],
            theme: Theme::DARK,
            viewpoint: Default::default(),
            layout: Layout::Bare,
        };
        Picture::draw(&mut simulation, options).unwrap().save(&folder.path().join("scene.png")).unwrap();
        simulation.tick(0.0, Pace::Paused).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

/// The whole gallery is `fieldscope check`, which takes a real GPU.
#[test]
fn the_quickest_scenes_agree_with_theory() {
    for name in ["cavity-modes", "coating", "two-stream", "dark-soliton"] {
        assert_measures(&mut Simulation::new(&gpu(), Scene::open(name).unwrap()).unwrap());
    }
}

#[test]
fn the_key_reference_is_current() {
    let solver = |method: &Method| {
        format!("\n## {}: `solver = \"{}\"`\n{}", method.subject, method.name, markdown(method.schema.sections))
    };
    let heading =
        "# Scene keys\n\nGenerated from the schema. [Scenes](scenes.md) explains the format.\n\n## Every solver\n";
    let expected = heading.to_owned() + &markdown(SECTIONS) + &REGISTRY.iter().map(solver).collect::<String>();
    assert_page_is("keys.md", &expected);
}

#[test]
fn the_gallery_page_is_current() {
    let mut page = "# The gallery\n\nGenerated from the scenes. `fieldscope NAME` opens one.\n".to_owned();
    for subject in Setup::gallery().unwrap().chunk_by(|a, b| a.method.name == b.method.name) {
        page += &format!(
            "\n## {}\n\n| Picture | Scene | Measured against theory |\n|---|---|---|\n",
            subject[0].method.subject
        );
        for setup in subject {
            let (name, title) = (setup.scene.origin(), setup.title());
            let measures: Vec<_> = setup.measures.iter().map(|measure| measure.name.replace('|', "\\|")).collect();
            let picture = format!("<img src=\"../assets/thumbnails/{name}.png\" width=\"200\" alt=\"\">");
            page += &format!("| {picture} | {title}<br>`{name}` | {} |\n", measures.join("; "));
        }
    }
    assert_page_is("gallery.md", &page);
}

fn assert_page_is(name: &str, expected: &str) {
    let path = std::path::Path::new("docs").join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, expected).unwrap();
    }
    let page = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(page == expected, "run: UPDATE_DOCS=1 cargo test --lib is_current");
}
