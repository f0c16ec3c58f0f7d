//! Chooses which plane waves are fed in through the faces of a box.

use std::f64::consts::TAU;
use std::ops::Range;

use super::enclosure::{Enclosure, Strata, between_nodes, whole_box};
use super::material::Material;
use super::model::Model;
use super::object::Object;
use super::source::Kind;

/// Amid layers each colour needs its own currents, and in 3D more than these would outgrow the fields.
const MOST_COLORS_IN_SPACE: usize = 3;

/// For each plane wave that has a `size`, and for any other in a box that absorbs all round, if its sides are clear or
/// cut only flat layers.
pub fn enclosures(model: &Model) -> Vec<Enclosure> {
    let grid = &model.grid;
    let mut found = Vec::new();
    let mut end = 0;
    for waves in model.sources.chunk_by(|a, b| a.lamp == b.lamp) {
        let numbers = end..end + waves.len();
        end = numbers.end;
        let source = &waves[0];
        let (Kind::Wave(wave), true) = (&source.kind, source.is_plane_wave()) else { continue };
        let new = |numbers: Range<usize>, setting| {
            let first = &model.sources[numbers.start];
            // The time step suits the index at the highest frequencies, and the line would not be stable below it.
            let Material { epsilon, mu, .. } = model.material_at(source.center);
            let index = model.index_at(first, TAU * first.signal.frequency).re.max((epsilon * mu).sqrt());
            Enclosure::new(source, wave.direction, numbers, setting, index, grid)
        };
        let region = wave.enclosure.or_else(|| whole_box(model.interior(), model.layers, wave.direction, grid));
        let region = region.map(|region| between_nodes(region, grid));
        let is_clear = model.object_at(source.center).is_none_or(Object::is_plain_glass)
            && region.is_some_and(|region| model.is_clear_round(region, source.center));
        if let Some(region) = region.filter(|_| is_clear || wave.enclosure.is_some()) {
            found.push(Enclosure { is_clear, ..new(numbers, (None, region)) });
        } else if (grid.axes == 2 || waves.len() <= MOST_COLORS_IN_SPACE)
            && let Some((strata, region)) = Strata::find(model, source, wave.direction)
        {
            found.extend(numbers.map(|number| new(number..number + 1, (Some(strata.clone()), region))));
        }
    }
    found
}
