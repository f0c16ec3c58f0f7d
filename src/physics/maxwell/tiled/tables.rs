//! What the kernels look up: the PML's profiles, the materials' update coefficients and the sources' currents.
//!
//! Each block of cells points to its coefficients, which all blocks of one plain material share, and to a list of
//! currents, each of one source on one component.

use std::collections::BTreeMap;

use glam::{IVec3, UVec2, UVec3};
use rayon::prelude::*;

use super::coefficients::{CoefficientPlanes, Filling, Rasterizer};
use super::incident::quads_of;
use super::storage::{BLOCK, Storage};
use crate::error::Result;
use crate::physics::maxwell::conductors::Conductors;
use crate::physics::maxwell::currents::{self, Drive};
use crate::physics::maxwell::cut_cells::CutCells;
use crate::physics::maxwell::{Component, Media, Model, Object, pml, steady_currents};
use crate::physics::raster::{Layer, Stack};

pub struct Tables {
    pub floats: Vec<f32>,
    /// For each block, the quads at which its coefficients and its currents start; 0 for no currents.
    pub blocks: Vec<UVec2>,
    /// The entry of a block with nothing in it.
    pub empty: UVec2,
    /// The first node of each block that a crystal or a nonlinear medium reaches.
    pub coupled: Vec<IVec3>,
    /// For each enclosure, the quad from which its line leaves its values.
    pub lines: Vec<u32>,
    /// For each signal, √∫|J|² of the currents that it drives.
    pub source_norms: Vec<f64>,
}

/// One entry of a block's list of currents.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Current {
    block: usize,
    signal: usize,
    component: Component,
    /// The quad of the line's values that it reads, or 0 if it reads the signal.
    line: u32,
    /// A cell at a corner reads a line at several places, each in an entry of its own.
    turn: usize,
}

impl Tables {
    pub fn new<'a>(model: &'a Model, storage: &Storage) -> Result<Self> {
        let media = Media::new(model);
        let conductors = Conductors::new(if model.is_static { &[] } else { &model.objects }, &model.grid, model.mode);
        let outline = |object: &'a Object| Layer { shape: Some(&object.outline), ..object.layer() };
        let outlines: Vec<_> = model.objects.iter().map(outline).collect();
        let stacks = [media.stack(), conductors.stack(), Stack::new(&model.grid, &outlines, 0.0)];
        let planes = CoefficientPlanes::new(model);
        let cut_cells = CutCells::new(model, &media)?;
        let rasterizer =
            Rasterizer { model, storage, planes, media: &media, conductors: &conductors, cut_cells, stacks };
        let count = storage.blocks().as_usizevec3().element_product();
        let coupled =
            (0..count).into_par_iter().filter(|&block| model.features.is_coupled() && rasterizer.is_coupled(block));
        let mut tables = Self {
            floats: pml_profiles(model, storage),
            coupled: coupled.map(|block| rasterizer.first_node(block)).collect(),
            blocks: Vec::new(),
            empty: UVec2::ZERO,
            lines: Vec::new(),
            source_norms: Vec::new(),
        };
        for enclosure in &model.enclosures {
            let start = tables.append(&vec![0.0; 16 * quads_of(enclosure.points) as usize]);
            tables.lines.push(start);
        }
        tables.empty.x = tables.append(&rasterizer.vacuum());

        let fillings: Vec<Filling> =
            (0..count).into_par_iter().map(|index| rasterizer.filling(index)).collect::<Result<_>>()?;
        let mut shared = vec![None; model.objects.len()];
        for (block, filling) in fillings.into_iter().enumerate() {
            let start = match filling {
                Filling::Vacuum => tables.empty.x,
                Filling::Object(object) => match shared[object] {
                    Some(start) => start,
                    None => *shared[object].insert(tables.append(&rasterizer.coefficients(block)?)),
                },
                Filling::Mixed(floats) => tables.append(&floats),
            };
            tables.blocks.push(UVec2::new(start, 0));
        }
        if !model.is_static {
            tables.add_currents(model, storage)?;
        }
        Ok(tables)
    }

    fn append(&mut self, floats: &[f32]) -> u32 {
        self.floats.extend_from_slice(floats);
        ((self.floats.len() - floats.len()) / 4) as u32
    }

    /// Each current is a quad of (signal, component, whether more follow, line), and then two numbers for each cell:
    /// the weights of the signal's two quadratures, or else the weight of the line's field and the place at which it is read.
    fn add_currents(&mut self, model: &Model, storage: &Storage) -> Result<()> {
        let shape = storage.block_size();
        let volume = shape.element_product() as usize;
        let flat = |at: UVec3, size: UVec3| ((at.z * size.y + at.y) * size.x + at.x) as usize;
        let is_enclosed = |number: &usize| model.enclosures.iter().any(|own| own.sources.contains(number));
        let sources =
            model.sources.iter().enumerate().map(|(number, source)| (!is_enclosed(&number)).then_some((source, None)));
        let enclosed = model.enclosures.iter().map(|own| Some((&model.sources[own.sources.start], Some(own))));
        let mut lists: BTreeMap<Current, Vec<f32>> = BTreeMap::new();
        let of_sources = sources.chain(enclosed).map(|driven| {
            driven.map_or(Ok(Vec::new()), |(source, enclosure)| currents::drives(source, enclosure, model))
        });
        let steady = model.has_steady_drive().then(|| steady_currents::drives(model));
        for (signal, drives) in of_sources.chain(steady).enumerate() {
            let drives = drives?;
            self.source_norms.push(currents::norm(&drives, &model.grid));
            for Drive { component, node, rate, place } in drives {
                let weights = [rate.re, -rate.im].map(|part| (model.time_step * part) as f32);
                for cell in stored_copies(model, storage, node) {
                    let within = flat(cell % shape, shape);
                    let key = |line, turn| Current {
                        block: flat(cell / shape, storage.blocks()),
                        signal,
                        component,
                        line,
                        turn,
                    };
                    let Some(place) = place else {
                        let list = lists.entry(key(0, 0)).or_insert_with(|| vec![0.0; 2 * volume]);
                        list[within] += weights[0];
                        list[volume + within] += weights[1];
                        continue;
                    };
                    let number = signal - model.sources.len();
                    let quads = quads_of(model.enclosures[number].points);
                    for (quadrature, weight) in (0..).zip(weights).filter(|(_, weight)| *weight != 0.0) {
                        // H is driven by the line's E, which comes first.
                        let line = self.lines[number] + (2 * u32::from(!component.magnetic) + quadrature) * quads;
                        let is_free =
                            |turn: &usize| lists.get(&key(line, *turn)).is_none_or(|list| list[within] == 0.0);
                        let turn = (0..).find(is_free).unwrap_or_default();
                        let list = lists.entry(key(line, turn)).or_insert_with(|| vec![0.0; 2 * volume]);
                        list[within] = weight;
                        list[volume + within] = place as f32;
                    }
                }
            }
        }
        let mut lists = lists.into_iter().peekable();
        while let Some((Current { block, signal, component, line, .. }, weights)) = lists.next() {
            let more = lists.peek().is_some_and(|(next, _)| next.block == block);
            let start = self.append(&[signal as f32, component.index() as f32, f32::from(more), line as f32]);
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
