//! The update coefficients of each block of cells, from the matter that it holds.

use glam::{DVec3, IVec3, UVec3};

use super::storage::Storage;
use crate::error::Result;
use crate::gpu::Shader;
use crate::ops::Lattice;
use crate::physics::maxwell::conductors::Conductors;
use crate::physics::maxwell::cut_cells::CutCells;
use crate::physics::maxwell::material::Mixture;
use crate::physics::maxwell::pole::relaxing;
use crate::physics::maxwell::{Component, Material, Media, Mode, Model, Object, appearance, pml};
use crate::physics::raster::Stack;
use crate::scene::Cuboid;

/// The first plane of each kind of coefficient in a block. There is one plane for each component, unless it says.
pub struct CoefficientPlanes {
    /// Taflove's Cb and Ca, in E ← Ca E + Cb dt (∇×H − J). Cb is zero in a conductor.
    pub(super) electric_gain: usize,
    pub(super) keep: usize,
    pub(super) plasma_drive: usize,
    plasma_keep: usize,
    pub(super) magnetic_gain: usize,
    pub(super) magnetization: usize,
    /// For each oscillator in turn.
    pub(super) pole_weight: usize,
    pole_keep: usize,
    /// Three planes each, at the nodes: see `crystal.rs`.
    coupling: usize,
    loss_coupling: usize,
    kerr: usize,
    chi2: usize,
    /// One plane.
    appearance: usize,
}

impl CoefficientPlanes {
    pub fn new(Model { mode, features, oscillators, .. }: &Model) -> Self {
        let electric = mode.count(false);
        let mut used = 0;
        let mut take = |is_present: bool, planes: usize| {
            let first = used;
            used += usize::from(is_present) * planes;
            first
        };
        Self {
            electric_gain: take(true, electric),
            keep: take(features.lossy, electric),
            plasma_drive: take(features.plasma, electric),
            plasma_keep: take(features.plasma, electric),
            magnetic_gain: take(features.magnetic, mode.count(true)),
            magnetization: take(features.magnetized, mode.count(true)),
            pole_weight: take(true, oscillators.len() * electric),
            pole_keep: take(!oscillators.is_empty(), electric),
            coupling: take(features.crystal, 3),
            loss_coupling: take(features.dichroic, 3),
            kerr: take(features.nonlinear, electric),
            chi2: take(features.nonlinear, electric),
            appearance: take(true, 1),
        }
    }

    pub fn declare(&self, shader: Shader) -> Shader {
        let planes = [
            ("ELECTRIC_GAIN", self.electric_gain),
            ("KEEP", self.keep),
            ("PLASMA_DRIVE", self.plasma_drive),
            ("PLASMA_KEEP", self.plasma_keep),
            ("MAGNETIC_GAIN", self.magnetic_gain),
            ("MAGNETIZATION", self.magnetization),
            ("POLE_WEIGHT", self.pole_weight),
            ("POLE_KEEP", self.pole_keep),
            ("COUPLING", self.coupling),
            ("LOSS_COUPLING", self.loss_coupling),
            ("KERR", self.kerr),
            ("CHI2", self.chi2),
            ("APPEARANCE", self.appearance),
        ];
        planes.into_iter().fold(shader, |shader, (name, plane)| shader.constant(name, plane))
    }
}

pub enum Filling {
    Vacuum,
    /// One object, the same throughout.
    Object(usize),
    Mixed(Vec<f32>),
}

/// Works out each block's coefficients.
pub struct Rasterizer<'a> {
    pub model: &'a Model,
    pub storage: &'a Storage,
    pub planes: CoefficientPlanes,
    pub media: &'a Media<'a>,
    pub conductors: &'a Conductors<'a>,
    pub cut_cells: CutCells,
    /// Of the media, of the conductors, and of every object as it is drawn.
    pub stacks: [Stack<'a>; 3],
}

fn cell_at(index: usize, counts: UVec3) -> IVec3 {
    Lattice { counts, ..Lattice::list(0) }.node(index).as_ivec3()
}

impl Rasterizer<'_> {
    pub fn first_node(&self, block: usize) -> IVec3 {
        cell_at(block, self.storage.blocks()) * self.storage.block_size().as_ivec3() - self.storage.margin.as_ivec3()
    }

    /// The node whose matter this one takes.
    fn source_node(&self, node: IVec3) -> IVec3 {
        let grid = &self.model.grid;
        // A margin cell must get the very bits of the cell that it mirrors.
        let mut node = IVec3::select(grid.periodic_axes(), node.rem_euclid(grid.cells.as_ivec3()), node);
        self.model.extrusion.into_iter().for_each(|(axis, section)| node[axis] = section);
        node
    }

    /// The block, and what reaches into it from beyond: a wire's links, and the blur of the drawn outline.
    fn region(&self, block: usize) -> Cuboid {
        let grid = &self.model.grid;
        let mut middle = self.first_node(block).as_dvec3() + 0.5 * (self.storage.block_size().as_dvec3() - 0.5);
        self.model.extrusion.into_iter().for_each(|(axis, section)| middle[axis] = section.into());
        let cell = grid.cell_around(grid.point_at(grid.per_axis(|axis| middle[axis])));
        Cuboid { half: 7.2 * cell.half, ..cell }
    }

    /// Whether a crystal or a nonlinear medium reaches the block.
    pub fn is_coupled(&self, block: usize) -> bool {
        self.media.objects(&self.stacks[0].within(self.region(block))).any(Object::couples_components)
    }

    pub fn filling(&self, block: usize) -> Result<Filling> {
        let region = self.region(block);
        let outlines = self.stacks[2].within(region);
        if outlines.layers().next().is_none() {
            return Ok(Filling::Vacuum);
        }
        let media = self.stacks[0].within(region);
        let last = self.first_node(block) + self.storage.block_size().as_ivec3();
        let fades = |node: IVec3| pml::crystal_fading(self.model, node.as_dvec3()) != DVec3::ONE;
        let is_fading = self.media.objects(&media).any(|object| object.crystal.is_some())
            && [self.first_node(block), last].into_iter().any(fades);
        match outlines.sole_layer().filter(|_| media.is_uniform() && !is_fading) {
            Some(object) => Ok(Filling::Object(object)),
            None => self.coefficients(block).map(Filling::Mixed),
        }
    }

    pub fn vacuum(&self) -> Vec<f32> {
        let mut floats = self.blank_block();
        let mixture = Mixture { material: Material::VACUUM, weights: Vec::new(), magnetization: 0.0 };
        for (place, component) in itertools::iproduct!(0..self.volume(), self.components()) {
            self.set_coefficients(&mut floats, place, component, &mixture, false, 1.0);
        }
        floats
    }

    pub fn coefficients(&self, block: usize) -> Result<Vec<f32>> {
        let Self { model, planes, .. } = self;
        let grid = &model.grid;
        let [media, conductors, outlines] = self.stacks.each_ref().map(|stack| stack.within(self.region(block)));
        let drawn: Vec<&Object> = outlines.layers().rev().map(|layer| &model.objects[layer]).collect();
        let mut floats = self.blank_block();
        for place in 0..self.volume() {
            let own = self.first_node(block) + cell_at(place, self.storage.block_size());
            let node = self.source_node(own);
            for component in self.components() {
                let cell = grid.cell_around(component.position(grid, node));
                let mut mixture = self.media.average(&media, cell, component.axis)?;
                self.cut_cells.correct(&mut mixture, component, node);
                let Material { epsilon, mu, .. } = &mut mixture.material;
                *(if component.magnetic { mu } else { epsilon }) *= self.conductors.factor(component, node);
                let is_held = !component.magnetic && self.conductors.holds(&conductors, component, node);
                let pole_keep = self.pole_keep(&media, cell, component, own);
                self.set_coefficients(&mut floats, place, component, &mixture, is_held, pole_keep);
            }
            let point = grid.point_at(node.as_dvec3());
            let mut set = |plane: usize, value: f64| floats[plane * self.volume() + place] = value as f32;
            if model.features.crystal {
                let fading = pml::crystal_fading(model, own.as_dvec3());
                let couplings = self.media.couplings(&media, grid.cell_around(point))?;
                let kinds = [planes.coupling, planes.loss_coupling].into_iter().zip(couplings);
                for (plane, coupling) in kinds.take(1 + usize::from(model.features.dichroic)) {
                    (0..3).for_each(|axis| set(plane + axis, (coupling * fading)[axis]));
                }
            }
            // As three bytes, which an f32 holds exactly.
            let look = (appearance::at(&drawn, grid, point) * 255.0).round();
            set(planes.appearance, look.dot(DVec3::new(1.0, 256.0, 65_536.0)));
        }
        Ok(floats)
    }

    /// Below 1 where a surface that can carry waves runs through the absorbing layer.
    fn pole_keep(&self, media: &Stack<'_>, cell: Cuboid, component: Component, node: IVec3) -> f64 {
        let model = self.model;
        if model.oscillators.is_empty() || model.mode == Mode::Tm {
            return 1.0;
        }
        let place = (component.position(&model.grid, node) - model.grid.corner()) / model.grid.spacing();
        let keep = pml::surface_damping(model, place);
        let is_at_surface = || media.within(Cuboid { half: 3.6 * cell.half, ..cell }).sole_layer().is_none();
        if keep < 1.0 && is_at_surface() { keep } else { 1.0 }
    }

    fn volume(&self) -> usize {
        self.storage.block_size().element_product() as usize
    }

    fn blank_block(&self) -> Vec<f32> {
        vec![0.0; (self.planes.appearance + 1) * self.volume()]
    }

    /// Those that have coefficients.
    fn components(&self) -> impl Iterator<Item = Component> + Clone {
        self.model.mode.components().filter(|component| self.model.features.magnetic || !component.magnetic)
    }

    fn set_coefficients(
        &self,
        floats: &mut [f32],
        place: usize,
        component: Component,
        mixture: &Mixture,
        is_held: bool,
        pole_keep: f64,
    ) {
        let Model { mode, features, time_step: dt, .. } = self.model;
        let planes = &self.planes;
        let mut set =
            |plane: usize, value: f64| floats[(plane + mode.plane(component)) * self.volume() + place] = value as f32;
        let Material { epsilon, mu, conductivity, plasma_frequency, collision_rate, kerr, chi2 } = mixture.material;
        if component.magnetic {
            if features.magnetized {
                set(planes.magnetization, mixture.magnetization);
            }
            return set(planes.magnetic_gain, mu.recip());
        }
        let open = f64::from(!is_held);
        let loss = if self.model.is_static { 0.0 } else { 0.5 * conductivity * dt };
        let epsilon = relaxing(epsilon, loss);
        set(planes.electric_gain, open / (epsilon + loss));
        if features.lossy {
            set(planes.keep, (epsilon - loss) / (epsilon + loss));
        }
        if features.plasma && plasma_frequency > 0.0 {
            let damping = 0.5 * collision_rate * dt;
            let inertia = relaxing(1.0, damping);
            set(planes.plasma_drive, open * (plasma_frequency * dt).powi(2) / (inertia + damping));
            set(planes.plasma_keep, open * (inertia - damping) / (inertia + damping));
        }
        for (pole, weight) in mixture.weights.iter().enumerate() {
            set(planes.pole_weight + pole * mode.count(false), open * weight);
            set(planes.pole_keep, pole_keep);
        }
        if features.nonlinear {
            set(planes.kerr, kerr);
            set(planes.chi2, chi2);
        }
    }
}
