//! Cuts a box along the shapes' surfaces. Flat ones are exact; near a curved one the box is halved until it is flat.
//!
//! The box is split into simplices, and those along each plane in turn, which gives every piece's volume and centroid.

use glam::{BVec3, DVec3};

use super::stack::{Patch, Piece, Stack};
use crate::scene::Cuboid;

/// A surface counts as flat once it bows by less than this share of its shape's fineness.
const FLAT: f64 = 0.02;
/// Enough halvings to reach a speck a millionth of a cell wide.
const DEEPEST: u32 = 24;
/// A box with more planes than this is halved too, unless they all meet.
const FEW_PLANES: usize = 8;
const DEEPEST_FOR_PLANES: u32 = 10;

/// `offset + slope · u`, where u runs from −1 to 1 across the box. It is scaled to vary by 1 each way.
#[derive(Clone, Copy)]
pub struct Plane {
    offset: f64,
    slope: DVec3,
}

impl Plane {
    /// The nearest plane to a surface, if that may pass through the box; and how far it bows along each axis.
    pub fn fit(surface: &dyn Fn(DVec3) -> f64, part: Cuboid) -> Option<(Self, DVec3)> {
        let middle = surface(part.center);
        let [mut slope, mut bow] = [DVec3::ZERO; 2];
        for axis in (0..3).filter(|&axis| part.half[axis] > 0.0) {
            let [behind, ahead] = [-1.0, 1.0].map(|side| surface(part.center + side * part.half * DVec3::AXES[axis]));
            slope[axis] = 0.5 * (ahead - behind);
            bow[axis] = 0.5 * (ahead + behind) - middle;
        }
        let span = slope.abs().element_sum();
        if middle.abs() >= (span + 2.0 * bow.abs().element_sum()) * (1.0 - 1e-11) {
            return None;
        }
        // With the surface's mean over the box, as much is cut off on either side.
        let span = span.max(1e-9 * bow.abs().element_sum());
        let plane = Self { offset: (middle + bow.element_sum() / 3.0) / span, slope: slope / span };
        Some((plane, bow.abs() / span / plane.gradient(part).length().max(1e-9 / part.half.length())))
    }

    pub fn gradient(&self, part: Cuboid) -> DVec3 {
        DVec3::select(part.extends(), self.slope / part.half, DVec3::ZERO)
    }

    fn is_same(&self, other: &Self) -> bool {
        let gap = |sign: f64| (self.offset - sign * other.offset).abs() + (self.slope - sign * other.slope).length();
        gap(1.0).min(gap(-1.0)) < 1e-11
    }
}

/// What lies on the same side of every plane.
struct Polytope {
    sides: u64,
    share: f64,
    moment: DVec3,
}

pub struct Dissection<'a, 'b> {
    pub stack: &'b Stack<'a>,
    /// Where a formula jumps, if that is as good as flat.
    pub switch: Option<&'b dyn Fn(DVec3) -> f64>,
    pub visit: &'b mut dyn FnMut(Piece),
    /// The squared parts of the normals between layers, weighted by how much they part.
    pub across: DVec3,
}

impl<'a> Dissection<'a, '_> {
    /// Formulas are taken at `sample` if there is one, and else in the middle of each piece.
    pub fn cut(&mut self, patches: &[Patch<'a>], part: Cuboid, share: f64, sample: Option<DVec3>, depth: u32) {
        let mut planes = Vec::<Plane>::new();
        let mut curved = BVec3::FALSE;
        planes.extend(self.switch.and_then(|switch| Plane::fit(switch, part)).map(|(plane, _)| plane));
        let room_for_planes = if depth < DEEPEST_FOR_PLANES { FEW_PLANES + 1 } else { u64::BITS as usize };
        for instance in patches.iter().filter(|patch| patch.is_cut).filter_map(|patch| patch.instance) {
            let tolerance = FLAT * instance.fineness(self.stack.grid.finest_spacing());
            instance.surfaces(part, &mut |surface| {
                let Some((plane, bow)) = Plane::fit(surface, part) else { return };
                if bow.element_sum() > tolerance {
                    curved |= bow.cmpge(DVec3::splat(0.3 * bow.max_element()));
                }
                if planes.len() < room_for_planes && !planes.iter().any(|known| known.is_same(&plane)) {
                    planes.push(plane);
                }
            });
        }
        let is_crowded = planes.len() > FEW_PLANES && depth < DEEPEST_FOR_PLANES;
        let tilt = planes.iter().map(|plane| plane.slope.abs()).sum::<DVec3>();
        let halved = if is_crowded { curved | tilt.cmpge(DVec3::splat(0.5 * tilt.max_element())) } else { curved };
        if halved.any() && depth < DEEPEST {
            let own_share = share / f64::from(1 << halved.bitmask().count_ones());
            for half in part.halves(halved & part.extends()) {
                let mut showing = Vec::new();
                self.stack.keep_showing(patches.iter().copied(), half, &mut showing);
                self.cut(&showing, half, own_share, sample, depth + 1);
            }
        } else if planes.is_empty() {
            self.assign(patches, part.center, sample, share);
        } else {
            self.cut_along(&planes, patches, part, share, sample);
        }
    }

    fn cut_along(&mut self, planes: &[Plane], patches: &[Patch<'a>], part: Cuboid, share: f64, sample: Option<DVec3>) {
        let mut polytopes = Vec::new();
        let axes: Vec<usize> = (0..3).filter(|&axis| planes.iter().any(|plane| plane.slope[axis] != 0.0)).collect();
        let corner: DVec3 = axes.iter().map(|&axis| -DVec3::AXES[axis]).sum();
        kuhn_simplices(&axes, [corner; 4], 1, 1.0, &mut |simplex, share| {
            split(planes, 0, (simplex, axes.len() + 1), share, 0, &mut polytopes);
        });
        let centroid = |each: &Polytope| part.center + part.half * each.moment / each.share;
        let owners: Vec<_> =
            polytopes.iter().map(|each| self.assign(patches, centroid(each), sample, share * each.share)).collect();
        for (first, second) in (0..polytopes.len()).flat_map(|first| (0..first).map(move |second| (first, second))) {
            let between = polytopes[first].sides ^ polytopes[second].sides;
            let [one, other] = [first, second].map(|each| owners[each].map(|patch| &patch.entry.layer.formulas));
            if between.count_ones() == 1 && one != other {
                let normal = planes[between.trailing_zeros() as usize].gradient(part).normalize_or_zero();
                self.across += share * polytopes[first].share.min(polytopes[second].share) * normal * normal;
            }
        }
    }

    /// Gives a piece to the topmost patch that holds its centroid, and returns that.
    fn assign(
        &mut self,
        patches: &[Patch<'a>],
        centroid: DVec3,
        sample: Option<DVec3>,
        share: f64,
    ) -> Option<Patch<'a>> {
        let mut left = share;
        let mut top = None::<Patch<'a>>;
        for patch in patches {
            let instance = patch.instance.filter(|_| patch.is_cut);
            let holds = |point: DVec3| instance.is_none_or(|instance| instance.contains(point, self.stack.slack()));
            let is_by_formula = instance.is_some_and(|instance| !instance.shape.has_distance());
            let is_own_copy = top.is_some_and(|top| top.entry.index == patch.entry.index);
            if is_own_copy || !holds(sample.filter(|_| is_by_formula).unwrap_or(centroid)) {
                continue;
            }
            // A formula need not hold outside its shape.
            let point = sample.filter(|sample| is_by_formula || holds(*sample)).unwrap_or(centroid) - patch.shift();
            (self.visit)(Piece { layer: Some(patch.entry.index), share: left * patch.opacity(), point });
            top = Some(*patch);
            if patch.opacity() == 1.0 {
                return top;
            }
            left *= 1.0 - patch.opacity();
        }
        (self.visit)(Piece { layer: None, share: left, point: centroid });
        top
    }
}

/// Kuhn's triangulation: one simplex for each order in which a path from corner to corner can take the axes.
fn kuhn_simplices(axes: &[usize], path: [DVec3; 4], length: usize, share: f64, visit: &mut dyn FnMut([DVec3; 4], f64)) {
    if length > axes.len() {
        return visit(path, share);
    }
    for &axis in axes.iter().filter(|&&axis| path[length - 1][axis] < 0.0) {
        let mut longer = path;
        longer[length] = path[length - 1] + 2.0 * DVec3::AXES[axis];
        kuhn_simplices(axes, longer, length + 1, share / (axes.len() + 1 - length) as f64, visit);
    }
}

/// Splits a simplex, given with its number of corners, along the planes from `next` on.
fn split(
    planes: &[Plane],
    next: usize,
    simplex: ([DVec3; 4], usize),
    share: f64,
    sides: u64,
    polytopes: &mut Vec<Polytope>,
) {
    const ON_PLANE: f64 = 1e-13;
    let (corners, count) = simplex;
    let Some(plane) = planes.get(next) else {
        let moment = share * corners[..count].iter().sum::<DVec3>() / count as f64;
        return match polytopes.iter_mut().find(|each| each.sides == sides) {
            Some(each) => {
                each.share += share;
                each.moment += moment;
            }
            None => polytopes.extend((share > 0.0).then_some(Polytope { sides, share, moment })),
        };
    };
    let heights = corners.map(|corner| plane.offset + plane.slope.dot(corner));
    let above = (0..count).find(|&corner| heights[corner] > ON_PLANE);
    let below = (0..count).find(|&corner| heights[corner] < -ON_PLANE);
    let Some((above, below)) = above.zip(below) else {
        return split(planes, next + 1, simplex, share, sides | u64::from(above.is_some()) << next, polytopes);
    };
    let along = heights[above] / (heights[above] - heights[below]);
    for (replaced, part) in [(below, along), (above, 1.0 - along)] {
        let mut smaller = corners;
        smaller[replaced] = corners[above].lerp(corners[below], along);
        split(planes, next, (smaller, count), share * part, sides, polytopes);
    }
}
