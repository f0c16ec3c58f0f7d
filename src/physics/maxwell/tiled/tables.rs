//! What the kernels look up: the PML's profiles, the materials' update coefficients and the sources' currents.
//!
//! Each block of cells points to its coefficients, which all blocks of one plain material share, and to a list of
//! currents, each of one source on one component.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3, UVec2, UVec3};
use rayon::prelude::*;

use super::storage::{BLOCK, Storage};
use crate::error::Result;
use crate::gpu::Shader;
use crate::ops::Lattice;
use crate::physics::maxwell::conductors::Conductors;
use crate::physics::maxwell::material::Material;
use crate::physics::maxwell::{Component, Media, Model, Object, appearance, currents, pml};
use crate::physics::raster::{Layer, Stack};
use crate::scene::Cuboid;

/// The first plane of each kind of coefficient in a block. There is one plane for each component.
pub struct CoefficientPlanes {
    /// Taflove's Cb and Ca, in E ← Ca E + Cb dt (∇×H − J). Cb is zero in a conductor.
    electric_gain: usize,
    keep: usize,
    plasma_drive: usize,
    plasma_keep: usize,
    magnetic_gain: usize,
    appearance: usize,
}

impl CoefficientPlanes {
    pub fn new(model: &Model) -> Self {
        let planes = |present: bool, magnetic: bool| usize::from(present) * model.mode.count(magnetic);
        let keep = planes(true, false);
        let plasma_drive = keep + planes(model.features.lossy, false);
        let plasma_keep = plasma_drive + planes(model.features.plasma, false);
        let magnetic_gain = plasma_keep + planes(model.features.plasma, false);
        let appearance = magnetic_gain + planes(model.features.magnetic, true);
        Self { electric_gain: 0, keep, plasma_drive, plasma_keep, magnetic_gain, appearance }
    }

    pub fn declare(&self, shader: Shader) -> Shader {
        let planes = [
            ("ELECTRIC_GAIN", self.electric_gain),
            ("KEEP", self.keep),
            ("PLASMA_DRIVE", self.plasma_drive),
            ("PLASMA_KEEP", self.plasma_keep),
            ("MAGNETIC_GAIN", self.magnetic_gain),
            ("APPEARANCE", self.appearance),
        ];
        planes.into_iter().fold(shader, |shader, (name, plane)| shader.constant(name, plane))
    }
}

pub struct Tables {
    pub floats: Vec<f32>,
    /// For each block, the quads at which its coefficients and its currents start; 0 for no currents.
    pub blocks: Vec<UVec2>,
    /// The entry of a block with nothing in it.
    pub empty: UVec2,
    /// For each source, √∫|J|² of its currents.
    pub source_norms: Vec<f64>,
}

enum Filling {
    Vacuum,
    /// One plain object, with the material that it leaves there.
    Object(usize, Material),
    Mixed(Vec<f32>),
}

impl Tables {
    pub fn new<'a>(model: &'a Model, storage: &Storage) -> Result<Self> {
        let media = Media::new(model);
        let conductors = Conductors::new(&model.objects, &model.grid, model.mode);
        let outline = |object: &'a Object| Layer { shape: Some(&object.outline), ..object.layer() };
        let outlines: Vec<_> = model.objects.iter().map(outline).collect();
        let stacks = [media.stack(), conductors.stack(), Stack::new(&model.grid, &outlines, 0.0)];
        let rasterizer = Rasterizer {
            model,
            storage,
            planes: CoefficientPlanes::new(model),
            media: &media,
            conductors: &conductors,
            stacks,
        };
        let floats = pml_profiles(model, storage);
        let mut tables = Self { floats, blocks: Vec::new(), empty: UVec2::ZERO, source_norms: Vec::new() };
        tables.empty.x = tables.append(&rasterizer.uniform_block(None, Material::VACUUM));

        let count = storage.blocks().as_usizevec3().element_product();
        let fillings: Vec<Filling> =
            (0..count).into_par_iter().map(|index| rasterizer.filling(index)).collect::<Result<_>>()?;
        let mut shared = vec![None; model.objects.len()];
        for filling in fillings {
            let start = match filling {
                Filling::Vacuum => tables.empty.x,
                Filling::Object(object, material) => *shared[object].get_or_insert_with(|| {
                    tables.append(&rasterizer.uniform_block(Some(&model.objects[object]), material))
                }),
                Filling::Mixed(floats) => tables.append(&floats),
            };
            tables.blocks.push(UVec2::new(start, 0));
        }
        tables.add_currents(model, storage)?;
        Ok(tables)
    }

    fn append(&mut self, floats: &[f32]) -> u32 {
        self.floats.extend_from_slice(floats);
        ((self.floats.len() - floats.len()) / 4) as u32
    }

    /// Each current is a quad of (source, component, whether more follow), then the weights of the signal's two quadratures.
    fn add_currents(&mut self, model: &Model, storage: &Storage) -> Result<()> {
        let shape = storage.block_size();
        let volume = shape.element_product() as usize;
        let flat = |at: UVec3, size: UVec3| ((at.z * size.y + at.y) * size.x + at.x) as usize;
        let mut lists: BTreeMap<(usize, usize, Component), Vec<f32>> = BTreeMap::new();
        for (number, source) in model.sources.iter().enumerate() {
            let drives = currents::drives(source, model)?;
            self.source_norms.push(currents::norm(&drives, &model.grid));
            for drive in drives {
                for cell in stored_copies(model, storage, drive.node) {
                    let weights = lists
                        .entry((flat(cell / shape, storage.blocks()), number, drive.component))
                        .or_insert_with(|| vec![0.0; 2 * volume]);
                    weights[flat(cell % shape, shape)] += (model.time_step * drive.rate.re) as f32;
                    weights[volume + flat(cell % shape, shape)] -= (model.time_step * drive.rate.im) as f32;
                }
            }
        }
        let mut lists = lists.into_iter().peekable();
        while let Some(((block, source, component), weights)) = lists.next() {
            let more = lists.peek().is_some_and(|((next, ..), _)| *next == block);
            let start = self.append(&[source as f32, component.index() as f32, f32::from(more), 0.0]);
            self.append(&weights);
            if self.blocks[block].y == 0 {
                self.blocks[block].y = start;
            }
        }
        Ok(())
    }
}

/// A node's own cell, and its images in the margins of periodic axes.
fn stored_copies(model: &Model, storage: &Storage, node: IVec3) -> impl Iterator<Item = UVec3> {
    let [xs, ys, zs] = [0, 1, 2].map(|axis| {
        let cell = node[axis] as u32 + storage.margin[axis];
        let period = model.grid.cells[axis];
        let copies = if model.grid.is_periodic(axis) {
            cell % period..period + 2 * storage.margin[axis]
        } else {
            cell..cell + 1
        };
        copies.step_by(period as usize)
    });
    zs.flat_map(move |z| ys.clone().map(move |y| (y, z)))
        .flat_map(move |(y, z)| xs.clone().map(move |x| UVec3::new(x, y, z)))
}

/// For every four cells of each axis: the PML's b and a at the nodes, and then between them.
fn pml_profiles(model: &Model, storage: &Storage) -> Vec<f32> {
    let quads = (0..3).flat_map(|axis| (0..storage.size[axis]).step_by(BLOCK as usize).map(move |first| (axis, first)));
    let quad = |(axis, first): (usize, u32)| {
        let start = f64::from(first) - f64::from(storage.margin[axis]);
        let lanes =
            |stagger: f64| [0.0, 1.0, 2.0, 3.0].map(|lane| pml::coefficients(model, axis, start + lane + stagger));
        [0.0, 0.5].map(lanes).map(|lanes| [0, 1].map(|which| lanes.map(|pair| pair[which])))
    };
    quads.flat_map(quad).flatten().flatten().collect()
}

/// Exponential time differencing: with this in place of `inertia`, the centred scheme decays by exp(−2 loss / inertia)
/// a step, and so does not ring however strong the loss.
fn relaxing(inertia: f64, loss: f64) -> f64 {
    if loss > 0.0 { loss / (loss / inertia).tanh() } else { inertia }
}

/// Works out each block's coefficients.
struct Rasterizer<'a> {
    model: &'a Model,
    storage: &'a Storage,
    planes: CoefficientPlanes,
    media: &'a Media<'a>,
    conductors: &'a Conductors<'a>,
    /// Of the media, of the conductors, and of every object as it is drawn.
    stacks: [Stack<'a>; 3],
}

fn cell_at(index: usize, counts: UVec3) -> IVec3 {
    Lattice { counts, ..Lattice::list(0) }.node(index).as_ivec3()
}

impl Rasterizer<'_> {
    fn first_node(&self, block: usize) -> IVec3 {
        cell_at(block, self.storage.blocks()) * self.storage.block_size().as_ivec3() - self.storage.margin.as_ivec3()
    }

    fn filling(&self, block: usize) -> Result<Filling> {
        let grid = &self.model.grid;
        let first = self.first_node(block);
        let middle = first.as_dvec3() + 0.5 * (self.storage.block_size().as_dvec3() - 0.5);
        let cell =
            grid.cell_around(grid.corner() + middle * grid.spacing() * DVec3::new(1.0, 1.0, f64::from(grid.axes == 3)));
        // Half the block, and what reaches into it from beyond: a wire's links, and the blur of the drawn outline.
        let region = Cuboid { half: 7.2 * cell.half, ..cell };
        let outlines = self.stacks[2].within(region);
        if outlines.layers().next().is_none() {
            return Ok(Filling::Vacuum);
        }
        let [media, conductors] = [0, 1].map(|stack| self.stacks[stack].within(region));
        if let Some((object, material)) = outlines.sole_layer().zip(self.media.uniform(&media)) {
            return Ok(Filling::Object(object, material));
        }
        let drawn: Vec<&Object> = outlines.layers().rev().map(|layer| &self.model.objects[layer]).collect();
        let mut floats = self.blank_block();
        for place in 0..self.volume() {
            let node = first + cell_at(place, self.storage.block_size());
            // A margin cell must get the very bits of the cell that it mirrors.
            let node = IVec3::select(grid.periodic_axes(), node.rem_euclid(grid.cells.as_ivec3()), node);
            for component in self.components() {
                let mut material =
                    self.media.average(&media, grid.cell_around(component.position(grid, node)), component.axis)?;
                *(if component.magnetic { &mut material.mu } else { &mut material.epsilon }) *=
                    self.conductors.factor(component, node);
                let is_held = !component.magnetic && self.conductors.holds(&conductors, component, node);
                self.set_coefficients(&mut floats, place, component, material, is_held);
            }
            let point = grid.corner() + node.as_dvec3() * grid.spacing();
            self.set_appearance(&mut floats, place, appearance::at(&drawn, grid, point));
        }
        Ok(Filling::Mixed(floats))
    }

    fn uniform_block(&self, object: Option<&Object>, material: Material) -> Vec<f32> {
        let mut floats = self.blank_block();
        let is_held = object.is_some_and(|object| object.conductor);
        for place in 0..self.volume() {
            self.components()
                .for_each(|component| self.set_coefficients(&mut floats, place, component, material, is_held));
            self.set_appearance(
                &mut floats,
                place,
                object.map_or(DVec3::ZERO, |object| appearance::inside(object, DVec3::ZERO, DVec3::ZERO)),
            );
        }
        floats
    }

    fn volume(&self) -> usize {
        self.storage.block_size().element_product() as usize
    }

    fn blank_block(&self) -> Vec<f32> {
        vec![0.0; (self.planes.appearance + 1) * self.volume()]
    }

    /// Those that have coefficients.
    fn components(&self) -> impl Iterator<Item = Component> {
        self.model.mode.components().filter(|component| self.model.features.magnetic || !component.magnetic)
    }

    fn set_coefficients(
        &self,
        floats: &mut [f32],
        place: usize,
        component: Component,
        material: Material,
        is_held: bool,
    ) {
        let Model { mode, features, time_step: dt, .. } = self.model;
        let planes = &self.planes;
        let mut set =
            |plane: usize, value: f64| floats[(plane + mode.plane(component)) * self.volume() + place] = value as f32;
        let Material { epsilon, mu, conductivity, plasma_frequency, collision_rate } = material;
        if component.magnetic {
            return set(planes.magnetic_gain, mu.recip());
        }
        let open = f64::from(!is_held);
        let loss = 0.5 * conductivity * dt;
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
    }

    /// As three bytes, which an f32 holds exactly.
    fn set_appearance(&self, floats: &mut [f32], place: usize, appearance: DVec3) {
        floats[self.planes.appearance * self.volume() + place] =
            (appearance * 255.0).round().dot(DVec3::new(1.0, 256.0, 65_536.0)) as f32;
    }
}
