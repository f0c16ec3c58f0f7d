//! What is drawn over a field of light: the objects, sources and monitors.

use super::electron_outputs as electrons;
use super::fields::derived;
use super::light::Light;
use crate::ops::FieldKind;
use crate::physics::maxwell::Component;
use crate::solvers::fourier;
use crate::solvers::{Panel, annotations};

/// A field's panel, with the objects and sources over it.
pub fn annotated(light @ Light { model, .. }: &Light, panel: Panel) -> Panel {
    let matter = || derived(model, "objects", "Objects", FieldKind::Matter, "appearance(node)");
    let shown = model.mode.components().find(|own| own.name() == panel.layers[0].field.name);
    let panel = match shown {
        Some(Component { magnetic, axis }) => panel.showing_component(if magnetic { "$H$" } else { "$E$" }, axis),
        None => panel,
    };
    let mut panel = panel.with_matter((!model.objects.is_empty()).then(matter));
    if !light.bunches.is_empty() {
        electrons::overlay(light, &mut panel);
    }
    panel.marks.extend(annotations::marks(model));
    panel.marks.extend(light.monitors.iter().flat_map(fourier::marks));
    panel
}
