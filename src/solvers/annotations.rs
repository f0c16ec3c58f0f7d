//! The marks of a model's sources, currents, magnets and absorbing layers.

use glam::DVec3;
use itertools::Itertools;

use super::view::{Glyph, Mark};
use crate::physics::maxwell::{self, Kind, Model, Object};

/// No more copies of a wire than this are marked.
const MOST_MARKED: usize = 64;

pub fn marks(model: &Model) -> Vec<Mark> {
    let [low, high] = model.interior();
    let sources = model.sources.chunk_by(|a, b| a.path == b.path).flat_map(|waves| source_marks(model, &waves[0]));
    let objects = model.objects.iter().flat_map(|object| object_marks(model, object));
    sources
        .chain(objects)
        .chain((model.grid.axes == 2 && model.absorbs()).then_some(Mark::Interior { low, high }))
        .collect()
}

/// The line along which it lies, if it has one, and its arrow.
fn source_marks(model: &Model, source: &maxwell::Source) -> Vec<Mark> {
    let at = source.center;
    let (half, arrow) = match &source.kind {
        Kind::Current { extent, .. } => (0.5 * *extent, Mark::Current { at, direction: source.polarization }),
        Kind::Wave(maxwell::Wave { enclosure: Some(region), direction, .. }) => {
            let corners: Vec<DVec3> = region.corners().take(1 << model.grid.axes).collect();
            let edges = corners.iter().array_combinations().filter(|[a, b]| a.cmpne(**b).bitmask().count_ones() == 1);
            let edges = edges.map(|[&from, &to]| Mark::Source { from, to }).filter(|_| model.grid.axes == 2);
            return edges.chain([Mark::Heading { at, direction: *direction }]).collect();
        }
        Kind::Wave(wave) => {
            let k = std::f64::consts::TAU * source.signal.frequency;
            let reach = wave.beam.map(|beam| beam.radius_at_launch(k));
            let window = wave.guide.as_ref().map(|guide| guide.window.reject_from(wave.direction).length() / 3.0);
            let reach = reach.or(window).unwrap_or(model.grid.size.length());
            let half = 1.5 * reach * DVec3::Z.cross(model.sheet_normal(source, wave)).normalize_or(DVec3::Y);
            (if model.grid.axes == 2 { half } else { DVec3::ZERO }, Mark::Heading { at, direction: wave.direction })
        }
    };
    let line = (half != DVec3::ZERO).then_some(Mark::Source { from: at - half, to: at + half });
    line.into_iter().chain([arrow]).collect()
}

/// The way that its current runs, and its poles.
fn object_marks(model: &Model, object: &Object) -> Vec<Mark> {
    let shape = &object.shape;
    let mut marks = Vec::new();
    for copy in shape.copies(model.grid.cuboid()).take(MOST_MARKED) {
        if let Some(toward) = object.magnetization.and_then(|own| model.grid.per_axis(|axis| own[axis]).try_normalize())
        {
            let pole = |text, side: f64| Mark::Name {
                text,
                at: copy.place(DVec3::ZERO) + 0.7 * side * shape.reach(side * toward) * toward,
            };
            marks.extend([pole("N", 1.0), pole("S", -1.0)]);
        }
        let Some(current) = object.current.filter(|current| *current != 0.0) else { continue };
        let sides = match shape.coil() {
            Some(coil) => [1.0, -1.0].map(|side| (side * coil.radius * DVec3::Y, side, coil.half_thickness)).into(),
            None => vec![(DVec3::ZERO, 1.0, 0.4 * shape.narrowest().0)],
        };
        for (own, side, radius) in sides {
            let direction = current.signum() * side * shape.turned(DVec3::Z);
            let at = copy.place(own);
            let glyph = if direction.z > 0.0 { Glyph::Out } else { Glyph::In };
            marks.push(if model.grid.axes == 2 {
                Mark::Sign { at, radius, glyph }
            } else {
                Mark::Heading { at, direction }
            });
        }
    }
    marks
}
