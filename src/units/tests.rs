use super::*;

fn assert_near(value: f64, expected: f64) {
    assert!((value / expected - 1.0).abs() < 1e-3, "{value} is not {expected}");
}

#[test]
fn units_are_read_in_their_usual_spellings() {
    for (spellings, size, dimension) in [
        (&["um", "µm", "μm", "micron"][..], 1e-6, Dimension::LENGTH),
        (&["cm^-3", "cm⁻³", "/cm^3", "1/cm³", "cm^(-3)"], 1e6, Dimension::DENSITY),
        (&["J s", "J·s", "kg m^2/s"], 1.0, Dimension::ACTION),
        (&["W/cm^2"], 1e4, Dimension::INTENSITY),
        (&["mT"], 1e-3, Dimension::MAGNETIC_FIELD),
        (&["MeV/c"], 5.344e-22, Dimension::MOMENTUM),
    ] {
        for spelling in spellings {
            let unit = Si::parse(spelling).unwrap_or_else(|| panic!("{spelling}"));
            assert_eq!(unit.dimension, dimension, "{spelling}");
            assert_near(unit.size, size);
        }
    }
    assert!(["", "nmm", "m^", "m^12", "ghz", "m/", "cm-3"].iter().all(|text| Si::parse(text).is_none()));
    assert_eq!(unknown_unit("ghz"), "unknown unit \"ghz\"; did you mean \"GHz\"?");
}

/// The expected values are those of the NRL Plasma Formulary's formulas, and of ħ²/2m = 38.1 meV nm².
#[test]
fn the_solvers_units_have_their_textbook_sizes() {
    let plasma = UnitSystem::plasma(1e24);
    for (symbol, size) in [("µm", 5.314), ("rad/fs", 0.05641), ("GV/m", 96.16), ("T", 320.8), ("cm^-3", 1e18)] {
        assert_near(plasma.unit(symbol).unwrap().factor, size);
    }
    let light = UnitSystem::electromagnetic(1e-6);
    assert_near(light.unit("W/cm^2").unwrap().factor, 5.11e11f64.powi(2) / 376.73 / 1e4);
    assert_near(light.unit("S/m").unwrap().factor, 1e6 / 376.73);
    assert_eq!(light.hertz().show(1.0, 4), "299.8 THz");

    let electron = UnitSystem::quantum(1e-9, Some(constants::ELECTRON_MASS));
    assert_eq!(electron.usual(Dimension::ENERGY).show(0.5, 3), "38.1 meV");
    assert_eq!(electron.usual(Dimension::WAVE_NUMBER).show(2.0, 3), "2 nm⁻¹");
    let rubidium = UnitSystem::quantum(1e-6, Some(86.909 * constants::ATOMIC_MASS));
    assert_eq!(rubidium.usual(Dimension::ENERGY).show(1.0, 3), "5.58 nK");
    assert_eq!(rubidium.usual(Dimension::TIME).show(1.0, 3), "1.37 ms");
}

#[test]
fn a_unit_changes_its_prefix_only_when_the_number_would_read_badly() {
    let light = UnitSystem::electromagnetic(1e-6);
    let shown = |symbol, value| light.suited(light.unit(symbol).unwrap(), value).show(value, 4);
    assert_eq!([shown("nm", 1.064), shown("m", 0.633), shown("um", 2e4)], ["1064 nm", "633 nm", "20 mm"]);
}
