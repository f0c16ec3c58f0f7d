//! Seeded property tests over the gallery, through the solvers' real schemas.

use super::{Edit, Scene, Settings, Slot, Value, gallery};
use crate::error::Result;
use crate::simulation::Setup;
use crate::solvers;

fn settings(scene: &Scene) -> Result<Settings> {
    Settings::read(scene, &solvers::find(scene.solver()?)?.schema)
}

/// An edit such as the window makes: a slider moved, a number changed or cleared, a title typed or an entry added.
fn random_edit(random: &mut fastrand::Rng, settings: &Settings) -> Option<Edit> {
    let tables = settings.sections.iter().flat_map(|(_, tables)| tables);
    let slots: Vec<(String, &Slot)> =
        tables.flat_map(|table| table.slots.iter().map(|slot| (table.key(slot.param.key), slot))).collect();
    let (key, slot) = random.choice(&slots)?;
    Some(match (random.u8(..6), &slot.value) {
        (0, _) => {
            let slider = random.choice(&settings.sliders)?;
            Edit::set(&slider.name, slider.min + random.f64() * (slider.max - slider.min))
        }
        (1, _) => {
            let awkward = ['"', '\'', '\\', '\n', '\r', '\t', '#', ']', 'é', '\0', '\u{7f}', '\u{feff}', ' '];
            Edit::set("title", (0..8).filter_map(|_| random.choice(awkward)).collect::<String>())
        }
        (2, _) => Edit::remove(key),
        (3, _) => {
            let (section, entries) = random.choice(&settings.sections)?;
            let slots = random.choice(entries)?.slots.iter();
            let mut entry: toml_edit::InlineTable =
                slots.filter_map(|slot| Some((slot.param.key, slot.written.clone()?))).collect();
            entry.insert("name", format!("copy{}", random.u32(..)).into());
            section.most.map(|_| Edit::append(section.key, entry))?
        }
        (_, Some(Value::Number(number))) => Edit::set(key, number * 10f64.powf(-9.0 * random.f64().powi(4))),
        (_, Some(Value::Flag(flag))) => Edit::set(key, !flag),
        _ => return None,
    })
}

#[test]
fn saving_then_loading_changes_nothing() {
    let (folder, mut random, mut made) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(5), 0);
    for name in gallery::names() {
        let mut scene = Scene::open(name).unwrap();
        for _ in 0..16 {
            let (mut edited, edit) = (scene.clone(), random_edit(&mut random, &settings(&scene).unwrap()));
            if edit.is_some_and(|edit| edited.apply(&edit).is_ok()) && settings(&edited).is_ok() {
                (scene, made) = (edited, made + 1);
            }
        }
        let path = folder.path().join("a scène.toml");
        std::fs::write(&path, scene.to_string()).unwrap();
        let loaded = Scene::open(&path).unwrap_or_else(|error| panic!("{error}\n{scene}"));
        let (before, after) = (settings(&scene).unwrap(), settings(&loaded).unwrap());
        assert_eq!(loaded.to_string(), scene.to_string());
        assert_eq!(before.effect_of_becoming(&after), None, "{scene}");
        assert_eq!((before.title(), &before.sliders), (after.title(), &after.sliders));
    }
    assert!(made > 5 * gallery::names().len(), "only {made} edits were made");
}

#[test]
fn no_value_in_any_scene_panics() {
    let values = [
        "0",
        "-1",
        "1",
        "1e-300",
        "1e18",
        "4294967296",
        "nan",
        "inf",
        "''",
        "'1/0'",
        "'i'",
        "'x'",
        "'t'",
        "true",
        "[]",
        "[0, 0]",
        "[1e9, 1e-9]",
        "[[]]",
        "{}",
        "1979-05-27",
        "'periodic'",
        "'é'",
        "[1, 1, 1]",
    ];
    let (mut random, mut accepted, mut tried) = (fastrand::Rng::with_seed(6), 0, 0);
    for name in gallery::names() {
        let lines: Vec<&str> = gallery::text(name).unwrap().lines().collect();
        for _ in 0..24 {
            let (mut lines, at) = (lines.clone(), random.usize(..lines.len()));
            let Some((key, _)) = lines[at].split_once(" = ") else { continue };
            let changed = format!("{key} = {}", values[random.usize(..values.len())]);
            lines[at] = &changed;
            let read = || Scene::parse(name, &lines.join("\n")).and_then(Setup::without_adapter).is_ok();
            accepted += usize::from(std::panic::catch_unwind(read).unwrap_or_else(|_| panic!("{name}: {changed}")));
            tried += 1;
        }
    }
    assert!(accepted > tried / 20 && accepted < tried / 2, "{accepted} of {tried}");
}
