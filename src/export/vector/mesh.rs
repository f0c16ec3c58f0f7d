//! The meshes that have a vector form: those of flat colours, and colour bars.

use egui::epaint::{Vertex, WHITE_UV};
use egui::{Color32, Mesh, Stroke, TextureId};
use itertools::Itertools;

use super::drawing::{Element, Gradient, Path, polyline};

pub fn convert(mesh: &Mesh) -> Option<Vec<Element>> {
    let is_plain = |vertex: &Vertex| vertex.uv == WHITE_UV && vertex.pos.is_finite();
    if mesh.texture_id != TextureId::default() || !mesh.vertices.iter().all(is_plain) {
        return None;
    }
    flat(mesh).or_else(|| Some(vec![Element::Gradient(gradient(mesh, 0).or_else(|| gradient(mesh, 1))?)]))
}

/// Triangles of one colour share a path, or a viewer would show seams between them.
fn flat(mesh: &Mesh) -> Option<Vec<Element>> {
    let mut paths: Vec<Path> = Vec::new();
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let vertices = triangle.map(|index| mesh.vertices[index as usize]);
        let fill = vertices.iter().map(|vertex| vertex.color).all_equal_value().ok()?;
        let mut corners = vertices.map(|vertex| vertex.pos);
        // Wound the same way, those that overlap add up and do not cancel.
        if (corners[1] - corners[0]).rot90().dot(corners[2] - corners[0]) < 0.0 {
            corners.reverse();
        }
        match paths.last_mut() {
            Some(last) if last.fill == fill => last.segments.extend(polyline(&corners, true)),
            _ => paths.push(Path { segments: polyline(&corners, true), fill, stroke: Stroke::NONE }),
        }
    }
    Some(paths.into_iter().filter(|path| path.fill != Color32::TRANSPARENT).map(Element::Path).collect())
}

/// If the mesh is an unbroken strip along `axis`, of rungs that each have one colour.
fn gradient(mesh: &Mesh, axis: usize) -> Option<Gradient> {
    let rect = mesh.calc_bounds();
    let across = 1 - axis;
    let (rungs, []) = mesh.vertices.as_chunks::<2>() else { return None };
    let is_rung = |[a, b]: &[Vertex; 2]| {
        let spans_the_rect = (a.pos[across] - b.pos[across]).abs() == rect.size()[across];
        a.color == b.color && a.pos[axis] == b.pos[axis] && spans_the_rect
    };
    if !rect.is_positive() || !rungs.iter().all(is_rung) || mesh.indices.len() != 6 * (rungs.len() - 1) {
        return None;
    }
    let share = |vertex: &Vertex| (vertex.pos[axis] - rect.min[axis]) / rect.size()[axis];
    let stops = rungs.iter().map(|[vertex, _]| (share(vertex), vertex.color));
    let mut end = rect.min;
    end[axis] = rect.max[axis];
    Some(Gradient { rect, ends: [rect.min, end], stops: stops.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect() })
}
