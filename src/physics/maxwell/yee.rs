//! The six field components and their places on the Yee grid.

use glam::{DVec3, IVec3};

use crate::gpu::Shader;
use crate::ops::Lattice;
use crate::scene::{Choice, Grid, Word};

/// Tells a shader the grid's `AXES`, and which are `PERIODIC`.
pub fn declare_grid(shader: Shader, grid: &Grid) -> Shader {
    shader.constant("AXES", grid.axes).mask::<3>("PERIODIC", grid.periodic_axes().into())
}

/// The first three are in the order in which a node holds them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VectorField {
    E,
    B,
    J,
    H,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Component {
    pub magnetic: bool,
    pub axis: usize,
}

impl Word for Component {
    const CHOICES: &[Choice] =
        &[("ex", "$E_x$"), ("ey", "$E_y$"), ("ez", "$E_z$"), ("hx", "$H_x$"), ("hy", "$H_y$"), ("hz", "$H_z$")];
    const ALL: &[Self] = &[Self::e(0), Self::e(1), Self::e(2), Self::h(0), Self::h(1), Self::h(2)];

    fn word(self) -> &'static str {
        Self::CHOICES[self.index()].0
    }
}

impl Component {
    pub const fn e(axis: usize) -> Self {
        Self { magnetic: false, axis }
    }

    pub const fn h(axis: usize) -> Self {
        Self { magnetic: true, axis }
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied()
    }

    pub fn index(self) -> usize {
        self.axis + 3 * usize::from(self.magnetic)
    }

    pub fn name(self) -> &'static str {
        self.word()
    }

    pub fn label(self) -> &'static str {
        Self::CHOICES[self.index()].1
    }

    /// E lies on the cell's edges and H on its faces.
    pub fn staggered(self) -> [bool; 3] {
        [0, 1, 2].map(|axis| (axis == self.axis) != self.magnetic)
    }

    pub fn lattice(self, grid: &Grid) -> Lattice {
        Lattice::on(grid, self.staggered())
    }

    /// Where its value with this index sits. The index may lie outside the box.
    pub fn position(self, grid: &Grid, node: IVec3) -> DVec3 {
        grid.point_at(node.as_dvec3() + grid.per_axis(|axis| 0.5 * f64::from(self.staggered()[axis])))
    }

    /// Its rate of change in vacuum, ∂E/∂t = ∇×H or ∂H/∂t = −∇×E, as weights on its neighbours of the other field.
    pub fn curl(self, grid: &Grid, node: IVec3) -> impl Iterator<Item = (Component, IVec3, f64)> {
        let [next, last] = [1, 2].map(|turn| (self.axis + turn) % 3);
        let terms = [(next, last, 1.0), (last, next, -1.0)].into_iter().filter(|(along, ..)| *along < grid.axes);
        terms.flat_map(move |(along, axis, sign)| {
            let other = Component { magnetic: !self.magnetic, axis };
            let step = IVec3::AXES[along];
            let (ahead, sign) = if self.magnetic { (node + step, -sign) } else { (node, sign) };
            let weight = sign / grid.spacing()[along];
            [(other, ahead, weight), (other, ahead - step, -weight)]
        })
    }

    /// The index brought into a periodic box, or `None` on or beyond a wall, where the component is always zero.
    pub fn free_node(self, grid: &Grid, node: IVec3) -> Option<IVec3> {
        let mut free = node;
        for axis in 0..3 {
            let cells = grid.cells[axis] as i32;
            if grid.is_periodic(axis) {
                free[axis] = node[axis].rem_euclid(cells);
            } else if !(i32::from(!self.staggered()[axis])..cells).contains(&node[axis]) {
                return None;
            }
        }
        Some(free)
    }
}

/// Which components there are: in a plane, those with E across it or in it may stand alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Tm,
    Te,
    Full,
}

impl Mode {
    pub fn has(self, component: Component) -> bool {
        match self {
            Mode::Tm => (component.axis == 2) != component.magnetic,
            Mode::Te => (component.axis == 2) == component.magnetic,
            Mode::Full => true,
        }
    }

    pub fn components(self) -> impl Iterator<Item = Component> + Clone {
        Component::all().filter(move |component| self.has(*component))
    }

    /// The component that is shown and driven by default.
    pub fn main(self) -> Component {
        Component { magnetic: self == Mode::Te, axis: 2 }
    }

    pub fn count(self, magnetic: bool) -> usize {
        self.components().filter(|component| component.magnetic == magnetic).count()
    }

    /// A component's place among those of its field.
    pub fn plane(self, component: Component) -> usize {
        if self == Mode::Full { component.axis } else { component.axis % 2 }
    }

    /// Why a component cannot be used.
    pub fn lacks(self, component: Component) -> String {
        let (own, other) = if self == Mode::Tm { ("tm", "te") } else { ("te", "tm") };
        let names: Vec<_> = self.components().map(Component::name).collect();
        format!(
            "\"{}\" needs fdtd.polarization = \"{other}\" or \"both\"; \"{own}\" has {}",
            component.name(),
            names.join(", ")
        )
    }
}
