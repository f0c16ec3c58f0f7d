//! The SI scale. The length of one unit fixes all the others: time by c, and fields by the electron's mc²/e.

use crate::physics::maxwell::Component;
use crate::physics::units::{ELECTRON_ENERGY, LIGHT_SPEED, VACUUM_IMPEDANCE};
use crate::solvers::{Unit, Units};

/// The largest of `symbols`, each a thousandth of the one before, in which `value` is about 1 or more.
fn prefixed(value: f64, symbols: &[&'static str]) -> Unit {
    let rank = ((-(1.001 * value).log10() / 3.0).ceil().max(0.0) as usize).min(symbols.len() - 1);
    Unit { symbol: symbols[rank], factor: value * 1000f64.powi(rank as i32) }
}

/// `metres` is the unit of length, if the scene has one.
pub fn units(metres: Option<f64>) -> Units {
    let mut named = Vec::new();
    let mut add = |names: &[&str], unit: Unit| named.extend(names.iter().map(|name| ((*name).to_owned(), unit)));
    let energies = ["electron", "electron_energy", "electron_max_energy"];
    let Some(metres) = metres else {
        add(&energies, Unit { symbol: "mc²", factor: 1.0 });
        return Units(named);
    };
    let field = ELECTRON_ENERGY / metres;
    let flux = field * field / VACUUM_IMPEDANCE;
    add(&["length", "electron_x", "electron_y", "electron_z"], prefixed(metres, &["m", "mm", "µm", "nm", "pm"]));
    add(&["time"], prefixed(metres / LIGHT_SPEED, &["s", "ms", "µs", "ns", "ps", "fs", "as"]));
    add(&energies, Unit { symbol: "keV", factor: ELECTRON_ENERGY / 1000.0 });
    add(&["intensity"], Unit { symbol: "W/cm²", factor: flux / 1e4 });
    add(&["energy_density"], Unit { symbol: "J/m³", factor: flux / LIGHT_SPEED });
    for component in Component::all() {
        let (symbol, factor) = if component.magnetic { ("A/m", field / VACUUM_IMPEDANCE) } else { ("V/m", field) };
        add(&[component.name()], Unit { symbol, factor });
    }
    Units(named)
}
