//! What the steady start of a stepped run rests on, and the buttons that release a static scene and hold it again.

use glam::DVec3;
use itertools::Itertools;

use super::super::schema::fdtd;
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::physics::maxwell::keys::object;
use crate::physics::maxwell::{Charge, Model, Object};
use crate::scene::common::{measure, probe, theory, view};
use crate::scene::{Edit, Settings, Table};
use crate::solvers::{Button, Footing};

/// The views that only a static scene has.
const STATIC_VIEWS: [&str; 1] = ["potential"];

/// No current can make charge, move a conductor with the charge on it, or keep ∇·B at zero as iron moves. So those
/// start the run again. Currents and magnets change live, and so does a charge whose path is only shifted.
pub fn footing(settings: &Settings, model: &Model) -> Footing {
    let mut numbers = vec![f64::from(model.mode as u8), model.has_steady_field().into()];
    if model.is_static || !model.has_steady_field() {
        return Footing { tables: Vec::new(), numbers };
    }
    let bends = |own: &Object| {
        model.is_electrostatic() && (own.conducts() || own.is_dielectric())
            || model.is_magnetostatic() && own.is_permeable()
    };
    // Any later object may cut a hole in one that bends the field.
    let first = model.objects.iter().position(bends).unwrap_or(model.objects.len());
    let cuts = |own: &Object| own.current.is_none() && own.magnetization.is_none();
    let tables = settings.list(&object::SECTION).iter().zip(&model.objects).skip(first);
    numbers.extend([model.applied_e, model.applied_b].iter().flat_map(DVec3::to_array));
    numbers.extend(model.charges.iter().flat_map(|charge| outline(charge, model)));
    Footing {
        tables: tables.filter(|(_, own)| bends(own) || cuts(own)).map(|(table, _)| table.clone()).collect(),
        numbers,
    }
}

/// Its charge, its radius, and the shape of its path to a thousandth of a cell.
fn outline(charge: &Charge, model: &Model) -> Vec<f64> {
    let start = charge.place(0.0).unwrap_or_default();
    let times = (1..64).map(|number| f64::from(number).powf(1.7) * 0.004 * model.grid.size.length());
    let moves = times.flat_map(|time| {
        (1e3 * (charge.place(time).unwrap_or(start) - start) / model.grid.spacing()).round().to_array()
    });
    moves.chain([charge.amount, charge.radius]).collect()
}

/// Refuses a probe of the potential in a scene that is stepped.
pub fn buttons(settings: &Settings, model: &Model) -> Result<Vec<Button>> {
    let probes = settings.list(&probe::SECTION).iter().rev();
    let gone = probes
        .filter(|table| table.text(&probe::QUANTITY).is_ok_and(|name| name.eq_ignore_ascii_case("potential")))
        .collect_vec();
    let own = settings.table(&fdtd::SECTION);
    let key = own.key(fdtd::STATIC.key);
    if !model.is_static {
        if let Some(table) = gone.first() {
            let cause = "a changing field has no potential; set fdtd.static = true, or use a voltmeter";
            return Err(Error::at(table.key(probe::QUANTITY.key), cause));
        }
        let hold = Button { label: "Hold still".to_owned(), edits: vec![Edit::set(key, true)] };
        return Ok(own.is_written(&fdtd::STATIC).then_some(hold).into_iter().collect());
    }
    // Whatever reads the potential goes with it.
    let is_gone = |name: &str| gone.iter().any(|table| table.text(&probe::NAME) == Ok(name));
    let reads_one = |table: &&Table| {
        let mut texts = [&measure::PROBE, &measure::RELATIVE_TO].into_iter().filter_map(|param| table.text(param).ok());
        texts.any(|text| is_gone(text) || Formula::names_in(text).iter().any(|name| is_gone(name)))
    };
    let readers = [&measure::SECTION, &theory::SECTION]
        .into_iter()
        .flat_map(|list| settings.list(list).iter().rev())
        .filter(reads_one);
    let mut edits = readers.chain(gone.iter().copied()).map(|table| Edit::remove(&table.path)).collect_vec();
    let shown = settings.table(&view::SECTION);
    let is_static_view = shown.text(&view::SHOW).is_ok_and(|name| STATIC_VIEWS.contains(&name));
    edits.extend(is_static_view.then(|| Edit::remove(shown.key(view::SHOW.key))));
    // Its range was that of the potential, or of a field's size.
    edits.extend(shown.is_written(&view::RANGE).then(|| Edit::remove(shown.key(view::RANGE.key))));
    edits.push(Edit::set(key, false));
    Ok(vec![Button { label: "Release the field".to_owned(), edits }])
}
