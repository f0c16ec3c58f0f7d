//! A measure's theory written out: the formula that is evaluated, and then the same with its numbers.

use toml_edit::Value as Toml;

use crate::formula::{self, Formula, Printer, Quantity, Scope, Tex, before_degrees, real};
use crate::scene::{Scene, Settings};
use crate::text::{Segment, segments};
use crate::units::{Si, Unit, UnitSystem};

/// Up to two lines of text with `$TeX$`, each with fractions and roots and then without. A bare number or name has none.
/// `unit` is the one that the result is shown in.
pub fn lines(theory: &str, unit: Unit, scene: &Scene, settings: &Settings) -> Vec<[String; 2]> {
    let variables = scene.variables();
    let part = |name: &str, key: &str| {
        let (_, definition) = variables.iter().find(|(own, _)| *own == name)?;
        let whole = (key == "value").then_some(definition);
        definition.as_inline_table().map_or(whole, |table| table.get(key)).and_then(Toml::as_str)
    };
    let symbol = |name: &str| {
        let mut in_label = segments(part(name, "label").unwrap_or_default()).into_iter().rev();
        let given =
            in_label.find_map(|segment| if let Segment::Math(tex, _) = segment { Some(Tex::given(tex)) } else { None });
        given.unwrap_or_else(|| Tex::symbol(name))
    };

    // A theory that only names a variable is that variable's formula.
    let theory = before_degrees(theory).filter(|_| unit.symbol == "°").unwrap_or(theory.trim());
    let definition = part(theory, "value").filter(|definition| !Formula::names_in(definition).is_empty());
    let subject = definition.map(|_| symbol(theory).text).filter(|symbol| !symbol.starts_with(r"{\text"));
    let text = definition.unwrap_or(theory);
    let text = before_degrees(text).filter(|_| unit.symbol == "°").unwrap_or(text);
    if text.parse::<f64>().is_ok() || Quantity::parse(text).is_some() || formula::is_name(text) {
        return Vec::new();
    }

    let has_units = holds_in_si(text, unit, settings);
    let value = |name: &str| {
        let Some((_, value)) = settings.scope.constants().find(|(own, _)| *own == name) else { return symbol(name) };
        match settings.unit_of(name) {
            _ if part(name, "value").is_some_and(formula::is_from_degrees) => Tex::quantity(value.to_degrees(), 4, "°"),
            // A constant of nature, such as c = 1 c.
            unit if has_units
                && [name, "ħ", "mₑ", "qₑ"].contains(&unit.symbol)
                && (value * unit.factor - 1.0).abs() < 1e-9 =>
            {
                symbol(name)
            }
            unit if has_units || !unit.is_real() => Tex::quantity(value * unit.factor, 4, unit.symbol),
            _ => Tex::quantity(value, 4, ""),
        }
    };
    let is_in_degrees = &|name: &str| settings.unit_of(name).symbol == "°";
    let line = |lead: &str, name: &dyn Fn(&str) -> Tex, remark: &str| {
        let [built, flat] = [false, true].map(|is_flat| Printer { name, is_in_degrees, is_flat }.print(text));
        Some([format!("$${lead}{}$${remark}", built?), format!("${lead}{}${remark}", flat?)])
    };
    let formula = line(&subject.map_or(String::new(), |subject| subject + " = "), &symbol, "");
    let has_numbers = Formula::names_in(text).iter().any(|name| value(name).text != symbol(name).text);
    let remark = if has_units { "" } else { " in the solver's units" };
    formula.into_iter().chain(line("{}= ", &value, remark).filter(|_| has_numbers)).collect()
}

/// Whether the formula gives its result in `unit` when each variable is put in with the unit that it is shown in.
/// It does not if it leaves out a constant that is 1 in the solver, such as c or ħ.
fn holds_in_si(text: &str, unit: Unit, settings: &Settings) -> bool {
    let in_si = |value: f64, unit: Unit| Si::parse(unit.symbol).map_or(value, |si| value * unit.factor * si.size);
    let mut scope = settings.scope.clone();
    scope.units = UnitSystem::SI;
    for (name, value) in settings.scope.constants() {
        scope.define(name, in_si(value, settings.unit_of(name)).into());
    }
    let evaluate = |scope: &Scope| real(Formula::parse(text, scope).ok()?.constant()?);
    let results = evaluate(&settings.scope).map(|own| in_si(own, unit)).zip(evaluate(&scope));
    results.is_some_and(|(own, si)| (own - si).abs() <= 1e-6 * own.abs())
}
