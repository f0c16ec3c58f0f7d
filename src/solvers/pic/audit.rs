//! How a plasma checks itself: Gauss's law, the balance of energy, and the marks of numerical instabilities.

use std::sync::Arc;

use super::outputs::{Source, charge_density, of_particles};
use super::time_step::{Peaks, steer};
use super::warnings::{CHOOSE_STEP, WIDEST_CELL};
use crate::gpu::Shader;
use crate::ops::{Field, FieldKind, Lattice, Summary};
use crate::physics::particles::keys::ROOM;
use crate::physics::particles::{FARTHEST_MOVE, Plasma, TRAFFIC_BINS};
use crate::scene::Edit;
use crate::solvers::{Audit, Books, Button, Evidence, Ledger, Schedule, Total, Warning};
use crate::text::significant;

/// With a given time step. A reading costs about as much as five steps.
const STEPS_BETWEEN_READINGS: u64 = 1024;
/// The energy that may appear or vanish, as a share of the most kinetic energy that the plasma has had.
const ENERGY_BOUND: f64 = 0.15;
const DRIFT_ENERGY_BOUND: f64 = 0.02;
/// Rounding may add this share of the whole energy, and the next for each step.
const ROUNDING: f64 = 1e-5;
const ROUNDING_A_STEP: f64 = 3e-8;
/// The miss in Gauss's law, as a share of the highest charge density.
const GAUSS_BOUND: f64 = 0.01;
/// The energy of magnetic ripples a few cells long, as a share of the kinetic energy of a fast drift.
const RIPPLE_BOUND: f64 = 0.005;
/// A step that turns anything by more than this is blamed for an error in the energy.
const HASTY: f64 = 0.5;

/// What one reading finds. Energies are sums over cells, without the cell's volume.
struct Reading {
    /// The field energy that the scheme conserves.
    field: f64,
    electric: f64,
    magnetic: f64,
    ripples: f64,
    peaks: Peaks,
    /// What the fields have gained from outside and from the background current, and the sum of its terms' sizes.
    inflow: f64,
    throughput: f64,
    highest_charge: f64,
    gauss_miss: f64,
    species: Vec<SpeciesReading>,
}

struct SpeciesReading {
    kinetic: f64,
    left: f64,
    entered: f64,
    turned_away: f64,
}

pub fn audit(plasma: &Plasma) -> Audit {
    let checked = Arc::new(plasma.clone());
    let steered = Arc::clone(&checked);
    Audit {
        totals: totals(plasma),
        check: Arc::new(move |evidence, ledger| check(&checked, evidence, ledger)),
        schedule: match plasma.is_step_given {
            true => Schedule::Every(STEPS_BETWEEN_READINGS),
            false => Schedule::Steered(Arc::new(move |ledger, clock| steer(&steered, ledger, clock))),
        },
    }
}

/// Whether the fields are read where the particles are, since the grid does not hold all of them or any will do.
fn reads_peaks(plasma: &Plasma) -> bool {
    plasma.is_frozen || plasma.has_applied_fields()
}

/// In the order in which [`Reading::new`] takes them.
fn totals(plasma: &Plasma) -> Vec<Total> {
    let nodes = Lattice::on(plasma.grid(), [false; 3]);
    let of_fields = |is_energy| {
        let shader = plasma.shader("pic/read_audit").flag("ENERGY", is_energy);
        Source::Audit.field("", FieldKind::Signed, nodes.clone(), shader)
    };
    let mut totals = Vec::new();
    let mut add = |field: Field, numbers: &[fn(&Summary) -> f64]| {
        totals.extend(numbers.iter().map(|&number| Total::of("", "", field.clone(), number)));
    };
    add(of_fields(true), &[|all| all.sum.x, |all| all.sum.y, |all| all.sum.z, |all| all.sum.w]);
    add(of_fields(false), &[|all| all.most.x, |all| all.most.y, |all| all.sum.z, |all| all.sum.w]);
    add(charge_density(plasma), &[|all| all.largest().x, |all| all.largest().y, |all| all.largest().z.sqrt()]);
    for (index, species) in plasma.species.iter().enumerate() {
        // A list has one row, so one shader serves every species.
        let shader = Shader::new("particles/read_table").constant("COLUMNS", 0);
        let energies =
            Source::Energies(index).field("", FieldKind::Signed, Lattice::list(plasma.count(species)), shader);
        add(energies, &[|all| all.sum.x]);
        if reads_peaks(plasma) {
            add(of_particles(plasma, index, "PEAKS"), &[|all| all.most.x, |all| all.most.y, |all| all.most.z]);
        }
        if plasma.has_traffic() {
            let shader = plasma.shader("pic/read_traffic");
            let traffic = Source::Species(index).field("", FieldKind::Signed, Lattice::list(TRAFFIC_BINS), shader);
            add(traffic, &[|all| all.sum.x, |all| all.sum.y, |all| all.sum.z]);
        }
    }
    totals
}

impl Reading {
    fn new(plasma: &Plasma, values: &[f64]) -> Self {
        let mut values = values.iter().copied();
        let mut next = || values.next().unwrap_or(0.0);
        let [field, electric, magnetic, ripples] = [(); 4].map(|()| next());
        let [highest_e, highest_b, inflow, throughput] = [(); 4].map(|()| next());
        let [highest_charge, gauss_miss, plasma_frequency] = [(); 3].map(|()| next());
        let on_grid = Peaks { plasma_frequency, electric: highest_e, magnetic: highest_b, speed: 0.0 };
        let mut peaks = if plasma.is_frozen { Peaks::default() } else { on_grid };
        let species = plasma.species.iter().map(|species| {
            // Test particles take their energy from nothing.
            let mass = if species.is_test { 0.0 } else { species.mass };
            let kinetic = mass * next();
            let [electric, magnetic, speed] = [(); 3].map(|()| if reads_peaks(plasma) { next() } else { 0.0 });
            peaks = peaks.max(Peaks {
                plasma_frequency: 0.0,
                electric,
                magnetic,
                speed: speed * f64::from(plasma.is_frozen),
            });
            let [left, entered, turned_away] = [(); 3].map(|()| if plasma.has_traffic() { next() } else { 0.0 });
            SpeciesReading { kinetic, left: mass * left, entered: mass * entered, turned_away }
        });
        let species = species.collect();
        Self { field, electric, magnetic, ripples, peaks, inflow, throughput, highest_charge, gauss_miss, species }
    }

    fn sum(&self, of: fn(&SpeciesReading) -> f64) -> f64 {
        self.species.iter().map(of).sum()
    }
}

fn check(plasma: &Plasma, evidence: &Evidence, ledger: &mut Ledger) -> Option<Warning> {
    let reading = Reading::new(plasma, &evidence.values);
    reading.peaks.record(plasma, ledger);
    ledger.insert("time".to_owned(), evidence.clock.time());
    let mut books = Books { ledger, is_first: evidence.is_first };
    if plasma.is_frozen {
        return crowding(plasma, &reading).or(leaping(plasma, &reading, evidence));
    }
    // Each is run, to keep its books.
    crowding(plasma, &reading)
        .or(gauss(plasma, &reading, &mut books))
        .or(cherenkov(plasma, &reading, &mut books))
        .or(energy(plasma, &reading, evidence, &mut books))
}

fn crowding(plasma: &Plasma, reading: &Reading) -> Option<Warning> {
    let (species, _) = plasma.species.iter().zip(&reading.species).find(|(_, own)| own.turned_away > 0.0)?;
    let cause = if plasma.window.is_some() { "keep up with the moving window" } else { "have come in and stayed" };
    let text = format!(
        "So many particles of {} {cause} that there are no slots for new ones. Raise {}.room.",
        species.name, species.path
    );
    let edits = vec![Edit::set(format!("{}.{}", species.path, ROOM.key), 2.0 * species.room)];
    Some(Warning { text, remedy: Some(Button { label: "Make more room".to_owned(), edits }) })
}

/// With frozen fields, nothing else bounds a step that the scene gives.
fn leaping(plasma: &Plasma, reading: &Reading, evidence: &Evidence) -> Option<Warning> {
    let grid = plasma.grid();
    let reach = (0..grid.axes).map(|axis| f64::from(grid.cells[axis].min(FARTHEST_MOVE)) * grid.spacing()[axis]);
    let way = reading.peaks.speed * evidence.clock.time_step;
    let text = format!(
        "The time step is too long: a particle goes {} in one, which is too far to follow.",
        significant(way, 3)
    );
    let is_too_far = plasma.is_step_given && way > 0.5 * reach.fold(f64::INFINITY, f64::min);
    is_too_far.then(|| Warning { text, remedy: Some(Button::freeing_step(CHOOSE_STEP)) })
}

fn gauss(plasma: &Plasma, reading: &Reading, books: &mut Books) -> Option<Warning> {
    // ∇·E is itself rounded, by a small part of E over a cell.
    let of_field = 0.01 * reading.peaks.electric / plasma.grid().finest_spacing();
    let scale = books.most("charge", plasma.ion_charge_density().max(reading.highest_charge).max(of_field));
    (reading.gauss_miss > GAUSS_BOUND * scale).then(|| {
        Warning::from(format!(
            "Gauss's law misses by {}% of the highest charge density, so the field no longer belongs to the charge.",
            significant(100.0 * reading.gauss_miss / scale, 2)
        ))
    })
}

/// It feeds on the drift and nearly conserves energy, so it is known by the ripples that it makes.
fn cherenkov(plasma: &Plasma, reading: &Reading, books: &mut Books) -> Option<Warning> {
    plasma.fast_drift_axis()?;
    let kinetic = books.most("drift", reading.sum(|own| own.kinetic));
    let ripples = books.gain("ripples", reading.ripples);
    // A physical instability fills long waves, and light that the grid resolves has under 3% in ripples.
    let is_rough = ripples > 0.05 * books.gain("magnetic", reading.magnetic);
    let share = significant(100.0 * ripples / kinetic, 2);
    (ripples > RIPPLE_BOUND * kinetic && is_rough)
        .then(|| radiation(plasma, &format!("have taken {share}% of its energy")))
}

fn radiation(plasma: &Plasma, finding: &str) -> Warning {
    let text = format!(
        "Numerical Cherenkov radiation: the plasma outruns the grid's short light waves, which {finding}. \
         Leave time.step and pic.smoothing to be chosen, and use finer, square cells."
    );
    let remedy = if plasma.is_step_given || !plasma.filter.is_compensated {
        let edits = ["time.step", "pic.smoothing"].map(Edit::remove).into();
        Button { label: "Choose them for me".to_owned(), edits }
    } else {
        let finest = plasma.grid().finest_spacing();
        let spacing = if plasma.grid().widest_spacing() > 1.2 * finest { finest } else { 0.5 * finest };
        Button::refining(plasma.grid(), |axis| (plasma.grid().size[axis] / spacing).round() as u32)
    };
    Warning { text, remedy: Some(remedy) }
}

fn energy(plasma: &Plasma, reading: &Reading, evidence: &Evidence, books: &mut Books) -> Option<Warning> {
    let kinetic = reading.sum(|own| own.kinetic);
    let supplied = reading.inflow + reading.sum(|own| own.entered - own.left);
    let error = books.gain("balance", reading.field + kinetic - supplied);
    // Those that have left took their share of the error with them.
    let departed = books.gain("left", reading.sum(|own| own.left));
    let scale = books.most("kinetic", kinetic + departed);
    let steps = books.gain("step", evidence.clock.step as f64);
    let whole = books.most("energy", reading.electric + reading.magnetic + kinetic);
    let mut slack = (ROUNDING + ROUNDING_A_STEP * steps) * whole + ROUNDING * reading.throughput;
    let share = significant(100.0 * error.abs() / scale, 2);
    // Under the filter it grows in longer waves, which make few ripples but lose energy.
    if plasma.filter.is_compensated && error < -(DRIFT_ENERGY_BOUND * scale + slack) {
        return Some(radiation(plasma, &format!("have made {share}% of its energy vanish")));
    }
    if plasma.filter.passes > 0 && !plasma.filter.is_mutual {
        // Particles feel short waves in full but feed them only in part, so a filter miscounts what these hold.
        let swing = books.most("field", reading.field) + books.most("dip", -reading.field);
        slack += 0.5 * swing.min(scale);
    }
    let gains: Vec<f64> = (reading.species.iter().enumerate())
        .map(|(index, own)| books.gain(&format!("species_{index}"), own.kinetic + own.left - own.entered))
        .collect();
    if error.abs() > ENERGY_BOUND * scale + slack {
        let turn = reading.peaks.plasma_frequency.max(plasma.charge_over_mass() * reading.peaks.magnetic);
        let change = if error > 0.0 { "appeared from nowhere" } else { "vanished" };
        let finding = format!("energy equal to {share}% of the particles' has {change}");
        return Some(if plasma.is_step_given && turn * evidence.clock.time_step > HASTY {
            let text = format!("The time step is too long for this plasma: {finding}.");
            Warning { text, remedy: Some(Button::freeing_step(CHOOSE_STEP)) }
        } else if error > 0.0 {
            heating(plasma, &finding)
        } else {
            let text = format!(
                "The plasma's waves are too short for the grid: {finding}. Use more cells, or more particles a cell."
            );
            Warning { text, remedy: Some(finer_grid(plasma)) }
        });
    }
    // Beside a hot species the whole energy hides the heating of a cold one. A wave would hold as much in its field.
    let mut species = plasma.species.iter().zip(&reading.species).zip(gains);
    let ((heated, _), _) = species.find(|&((species, own), gain)| {
        let is_cold = plasma.is_major(species)
            && WIDEST_CELL * species.debye_length(species.density) < plasma.grid().widest_spacing();
        let is_heated = gain > (0.5 * own.kinetic).max(4.0 * reading.electric).max(0.005 * scale);
        is_cold && is_heated && error > 0.7 * gain + slack
    })?;
    Some(heating(plasma, &format!("{} has more than doubled its energy, which came from nowhere", heated.name)))
}

fn heating(plasma: &Plasma, finding: &str) -> Warning {
    let can_smooth = !plasma.has_solids() && plasma.emitters.is_empty();
    let smoothing = if can_smooth { ", pic.smoothing" } else { "" };
    let text = format!(
        "Grid heating: {finding}. Cells wider than the Debye length warm a plasma, and so does the noise of too few \
         particles. Use more cells, more particles a cell{smoothing} or a warmer plasma."
    );
    Warning { text, remedy: Some(finer_grid(plasma)) }
}

fn finer_grid(plasma: &Plasma) -> Button {
    Button::refining(plasma.grid(), |axis| 2 * plasma.grid().cells[axis])
}
