//! Gates: curves, each standing for a strip of surface, along which field lines are sown in step with the flux.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::{DVec3, IVec3, UVec3, Vec2, Vec4, Vec4Swizzles};
use itertools::Itertools;

use super::Lattice;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Gpu};
use crate::scene::Cuboid;

/// In space, lines are sown in so many half planes round an axis.
const MERIDIANS: u32 = 8;
const SAMPLES_A_TURN: u32 = 192;
/// In a plane, the longer side of the box is cut so many times.
const CUTS: f64 = 28.0;
const MOST_SAMPLES_A_SIDE: f64 = 768.0;

gpu_struct! {
    pub struct Gate {
        /// Added to its samples' places. A line belongs to the charge within if it ends no farther than `w` from its seed.
        shift: Vec4,
        first: u32,
        count: u32,
        /// The plane that it lies in. The axis is −1 for a gate round a charge.
        axis: i32,
        plane: i32,
    }
}

gpu_struct! {
    pub struct GateSample {
        /// With a `w` of 0 it adds to the flux, but sows nothing.
        place: Vec4,
        /// Its flux, times `w`, adds to the value that the gate's sum starts from.
        area: Vec4,
        /// From one of its ends to the other.
        span: Vec4,
    }
}

fn sample(place: DVec3, area: DVec3, span: DVec3) -> GateSample {
    GateSample {
        place: place.extend(1.0).as_vec4(),
        area: area.extend(0.0).as_vec4(),
        span: span.extend(0.0).as_vec4(),
    }
}

/// The same flux, times a weight, with no seeds.
fn barren(own: GateSample, weight: f64) -> GateSample {
    GateSample { place: own.place.with_w(0.0), area: own.area * weight as f32, ..own }
}

/// A closed curve in a plane counts its flux from the mean over the angle round its middle, and not from where it
/// starts. So a scene that is symmetric about an axis has symmetric lines.
fn anchored(mut samples: Vec<GateSample>) -> Vec<GateSample> {
    let middle = samples.iter().map(|own| own.place).sum::<Vec4>() / samples.len() as f32;
    let mut last = Vec2::X;
    let mut angle = 0.0;
    for own in &mut samples {
        let bearing = (own.place - middle).xy();
        angle += last.perp_dot(bearing).atan2(last.dot(bearing));
        last = bearing;
        own.area.w = angle / TAU as f32 - 0.5;
    }
    samples
}

#[derive(Clone, Copy)]
enum Kind {
    Round { reach: f64 },
    Cut { axis: usize, plane: i32 },
}

#[derive(Default)]
pub struct Gates {
    gates: Vec<Gate>,
    samples: Vec<GateSample>,
}

/// Gates on the GPU.
pub struct Uploaded {
    gates: Vec<Gate>,
    samples: Buffer,
}

impl Uploaded {
    /// `shift` moves each gate, given its number.
    pub fn buffers(&self, gpu: &Gpu, shift: impl Fn(usize) -> DVec3) -> Bindings {
        let moved =
            |(number, gate): (usize, &Gate)| Gate { shift: shift(number).as_vec3().extend(gate.shift.w), ..*gate };
        let gates = self.gates.iter().enumerate().map(moved).collect_vec();
        vec![("gates", gpu.upload("gates", &gates)), ("gate_samples", self.samples.clone())]
    }
}

impl Gates {
    pub fn len(&self) -> usize {
        self.gates.len()
    }

    pub fn upload(self, gpu: &Gpu) -> Uploaded {
        Uploaded { samples: gpu.upload("gates", &self.samples), gates: self.gates }
    }

    fn add(&mut self, kind: Kind, samples: impl IntoIterator<Item = GateSample>) {
        let first = self.samples.len() as u32;
        self.samples.extend(samples);
        let (axis, plane, reach) = match kind {
            Kind::Round { reach } => (-1, 0, reach as f32),
            Kind::Cut { axis, plane } => (axis as i32, plane, 0.0),
        };
        self.gates.push(Gate { shift: reach * Vec4::W, first, count: self.samples.len() as u32 - first, axis, plane });
    }

    /// A circle round the origin; or in space, meridians about a `pole`.
    pub fn add_ball(&mut self, axes: usize, radius: f64, pole: DVec3) {
        let turn = TAU / f64::from(SAMPLES_A_TURN);
        let arc = |side: DVec3, count: u32| {
            (0..count).map(move |number| {
                let (sine, cosine) = ((f64::from(number) + 0.5) * turn).sin_cos();
                let outward = cosine * pole + sine * side;
                let width = if axes == 3 { radius * sine * TAU / f64::from(MERIDIANS) } else { 1.0 };
                sample(radius * outward, radius * turn * width * outward, radius * turn * (cosine * side - sine * pole))
            })
        };
        let kind = Kind::Round { reach: 2.0 * radius };
        match axes {
            3 => spokes(pole).for_each(|side| self.add(kind, arc(side, SAMPLES_A_TURN / 2))),
            _ => self.add(kind, anchored(arc(DVec3::Z.cross(pole), SAMPLES_A_TURN).collect())),
        }
    }

    /// Gates that face away from these nodes, a node and a half from them.
    pub fn add_around(&mut self, lattice: &Lattice, nodes: &[bool]) {
        let grown = (0..lattice.axes).fold(nodes.to_vec(), |mask, axis| {
            let mut grown = mask.clone();
            for node in mask.iter().positions(|is_in| *is_in).map(|index| lattice.node(index).as_ivec3()) {
                let neighbours =
                    [-1, 1].into_iter().filter_map(|side| lattice.wrapped(node + side * IVec3::AXES[axis]));
                neighbours.for_each(|other| grown[lattice.index(other)] = true);
            }
            grown
        });
        let is_in = |node: IVec3| lattice.wrapped(node).is_some_and(|node| grown[lattice.index(node)]);
        let inside = grown.iter().positions(|is_in| *is_in).map(|index| lattice.node(index).as_ivec3());
        let outward = (0..lattice.axes).flat_map(|axis| [IVec3::AXES[axis], -IVec3::AXES[axis]]);
        let faces = inside.cartesian_product(outward).filter(|(node, outward)| !is_in(node + outward));
        let of_face = |(node, outward): (IVec3, IVec3)| {
            let outward = outward.as_dvec3();
            let place = lattice.origin + (node.as_dvec3() + 0.5 * outward) * lattice.spacing;
            let along = if lattice.axes == 2 { DVec3::Z.cross(outward) * lattice.spacing } else { DVec3::ZERO };
            sample(place, outward * lattice.cell_volume() / lattice.spacing, along)
        };
        // Lines may meet a magnet at a shallow angle.
        let kind = Kind::Round {
            reach: 12.0 * lattice.spacing.to_array()[..lattice.axes].iter().copied().fold(0.0, f64::max),
        };
        if lattice.axes == 3 {
            return self.add(kind, faces.sorted_by_key(|(node, _)| morton(node.as_uvec3())).map(of_face));
        }
        for outline in outlines(faces) {
            let mut samples = outline.into_iter().map(of_face).collect_vec();
            // It starts in the middle of a long side, or at the left of something round.
            let middle = samples.iter().map(|own| own.place).sum::<Vec4>() / samples.len() as f32;
            let cost = |own: &GateSample| own.place.distance(middle) + 0.3 * own.place.x;
            let start = samples.iter().position_min_by(|a, b| cost(a).total_cmp(&cost(b)));
            samples.rotate_left(start.unwrap_or(0));
            self.add(kind, anchored(samples));
        }
    }

    /// For the lines that meet no charge. Returns also the place of plane 0 on each axis, and the gap between planes.
    pub fn cuts(lattice: &Lattice, bounds: Cuboid, focus: DVec3, radiates: bool) -> (Self, DVec3, f64) {
        let mut cuts = Self::default();
        let size = 2.0 * bounds.half;
        let stride = lattice.spacing.max(DVec3::splat(size.max_element() / MOST_SAMPLES_A_SIDE));
        // Just inside, whatever the rounding.
        let [low, high] = [-1.0, 1.0].map(|side| bounds.center + side * (1.0 - 1e-4) * bounds.half);
        let focus = focus.clamp(low, high);
        let line = |from: DVec3, to: DVec3| {
            let count = ((to - from) / stride).length().ceil().max(1.0);
            (0..count as u32)
                .map(move |number| ((f64::from(number) + 0.5) / count, (to - from) / count))
                .map(move |(share, span)| (share, from.lerp(to, share), span))
        };
        if lattice.axes == 3 {
            for (axis, side) in (0..3).flat_map(|axis| spokes(DVec3::AXES[axis]).map(move |side| (axis, side))) {
                let room = DVec3::select(side.cmplt(DVec3::ZERO), focus - low, high - focus) / side.abs();
                let reach = room.to_array().into_iter().filter(|room| room.is_finite()).fold(size.length(), f64::min);
                let area =
                    |place: DVec3, span: DVec3| place.distance(focus) * span.length() * TAU / f64::from(MERIDIANS);
                let spoke = line(focus, focus + reach * side)
                    .map(|(share, place, span)| (share, sample(place, area(place, span) * DVec3::AXES[axis], span)))
                    .collect_vec();
                // Where the focus radiates, the flux counts from its mean over the outer part, in a Hann window.
                let beyond = |share: f64| ((1.0 - share) / 0.8).min(1.0);
                let mean =
                    spoke.iter().map(|&(share, own)| barren(own, (TAU * beyond(share)).sin() / TAU - beyond(share)));
                cuts.add(
                    Kind::Cut { axis, plane: 0 },
                    mean.filter(|_| radiates).chain(spoke.iter().map(|(_, own)| *own)),
                );
            }
            return (cuts, focus, 4.0 * size.length());
        }
        // Along each cut the sum is the flux function, less its mean over the box's left and right sides.
        let path = |from: DVec3, to: DVec3| {
            line(from, to).map(|(share, place, span)| (share, sample(place, span.cross(DVec3::Z), span)))
        };
        let corner = low.with_x(high.x);
        let sides = path(low, high.with_x(low.x))
            .chain(path(corner, high))
            .map(|(share, own)| barren(own, 0.5 * (share - 1.0)));
        let mean = sides.chain(path(low, corner).map(|(_, own)| barren(own, -0.5))).collect_vec();
        // They pass either side of the focus, since the flux function jumps at a source.
        let gap = size.max_element() / CUTS;
        let first = focus + 0.5 * gap;
        for (axis, plane) in (0..2).cartesian_product(-(CUTS as i32) - 1..=CUTS as i32) {
            let mut start = low;
            start[axis] = first[axis] + f64::from(plane) * gap;
            if (low[axis]..high[axis]).contains(&start[axis]) {
                let end = start + (high - low) * DVec3::AXES[1 - axis];
                let approach = path(low, start).map(|(_, own)| barren(own, 1.0));
                cuts.add(
                    Kind::Cut { axis, plane },
                    mean.iter().copied().chain(approach).chain(path(start, end).map(|(_, own)| own)),
                );
            }
        }
        (cuts, first, gap)
    }
}

/// Unit vectors round a pole, none of them in a plane of the axes, nor edge-on to the usual camera.
fn spokes(pole: DVec3) -> impl Iterator<Item = DVec3> {
    let (first, second) = pole.any_orthonormal_pair();
    let angles = (0..MERIDIANS).map(|number| (f64::from(number) + 0.06) * TAU / f64::from(MERIDIANS));
    angles.map(move |angle| angle.cos() * first + angle.sin() * second)
}

/// The place along the Z-order curve, on which neighbours stay together.
fn morton(node: UVec3) -> u64 {
    (0..63).map(|bit| u64::from(node[bit % 3] >> (bit / 3) & 1) << bit).sum()
}

/// The sides of cells, each as its node and its outward step, joined into outlines that run anticlockwise.
fn outlines(faces: impl Iterator<Item = (IVec3, IVec3)>) -> Vec<Vec<(IVec3, IVec3)>> {
    let end =
        |(node, outward): (IVec3, IVec3), side: i32| (2 * node + outward + side * IVec3::Z.cross(outward)).to_array();
    let mut by_start: BTreeMap<[i32; 3], Vec<(IVec3, IVec3)>> = BTreeMap::new();
    faces.for_each(|face| by_start.entry(end(face, -1)).or_default().push(face));
    let starts = by_start.keys().copied().collect_vec();
    let walk = |mut at: [i32; 3]| {
        let next = || by_start.get_mut(&at)?.pop().inspect(|face| at = end(*face, 1));
        Some(std::iter::from_fn(next).collect_vec()).filter(|outline| !outline.is_empty())
    };
    starts.into_iter().filter_map(walk).collect()
}
