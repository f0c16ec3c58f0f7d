//! Ties a new annotation to where it was put: to its panel, to its height on a graph, and to the thing under it.

use glam::DVec3;
use toml_edit::{InlineTable, Value as Toml};

use super::sheet::Sheet;
use crate::app::entries::{coordinates, snapped};
use crate::scene::annotation::{AT, FOLLOWS, FROM, HEIGHT, PANEL, TO, VIEW};
use crate::session::tidy;

/// `screen_y` holds where the pointer was pressed and let go. A label stands at the second.
pub fn set_heights(entry: &mut InlineTable, screen_y: [f32; 2], sheet: &Sheet) {
    let share = |y: f32| snapped(((sheet.rect().bottom() - y) / sheet.rect().height()).clamp(0.0, 1.0).into(), 0.01);
    let [first, second] = screen_y.map(share);
    let is_level = entry.contains_key(AT.key) || (first - second).abs() < 0.025;
    entry.insert(HEIGHT.key, if is_level { tidy(second) } else { Toml::from_iter([first, second].map(tidy)) });
}

pub fn set_panel(entry: &mut InlineTable, view: &str, index: usize) {
    entry.insert(VIEW.key, view.into());
    entry.insert(PANEL.key, (index as i64 + 1).into());
}

/// Makes it follow an entry, and stay where it is.
pub fn follow(entry: &mut InlineTable, path: &str, centre: DVec3, sheet: &Sheet) {
    for key in [AT.key, FROM.key, TO.key] {
        let Some(list) = entry.get(key).and_then(Toml::as_array) else { continue };
        let number = |toml: &Toml| toml.as_float().or(toml.as_integer().map(|whole| whole as f64));
        let point = DVec3::from_array([0, 1, 2].map(|axis| list.get(axis).and_then(number).unwrap_or(0.0)));
        entry.insert(key, coordinates(point - centre, sheet.grid.axes, sheet.grain()));
    }
    entry.insert(FOLLOWS.key, path.into());
}
