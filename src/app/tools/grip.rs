//! How dragging a handle becomes edits. A formula stays, with an offset added to it.

use glam::{DQuat, DVec3};
use toml_edit::Value as Toml;

use crate::app::entries::{leaves, round_step, snapped};
use crate::formula::Quantity;
use crate::scene::{Arity, Edit, Effect, Slot, Table};
use crate::session::tidy;
use crate::text::significant;

/// Angles snap to this many degrees, or with Shift to the second.
const DEGREES: [f64; 2] = [0.5, 15.0];

/// One number of a key, and how much it changes for each unit that the pointer moves.
#[derive(Clone, Copy)]
pub struct Lever {
    pub key: &'static str,
    pub part: usize,
    pub gradient: DVec3,
}

#[derive(Clone)]
pub enum Grip {
    Slide(Vec<Lever>),
    /// An angle in degrees about this axis.
    Turn(&'static str, DVec3),
    /// A direction.
    Aim(&'static str),
}

/// A drag so far, with its ends counted from the entry's origin.
pub struct Pull {
    pub from: DVec3,
    pub to: DVec3,
    /// Finer changes of length than this are rounded away.
    pub grain: f64,
    pub is_coarse: bool,
}

impl Grip {
    /// Lets a slide move more numbers.
    pub fn add(&mut self, more: impl IntoIterator<Item = Lever>) {
        if let Grip::Slide(levers) = self {
            levers.extend(more);
        }
    }

    fn keys(&self) -> Vec<&'static str> {
        let mut keys = match self {
            Grip::Slide(levers) => levers.iter().map(|lever| lever.key).collect(),
            Grip::Turn(key, _) | Grip::Aim(key) => vec![*key],
        };
        keys.dedup();
        keys
    }

    pub fn restarts(&self, table: &Table) -> bool {
        table.slots.iter().any(|slot| slot.param.effect == Effect::Restart && self.keys().contains(&slot.param.key))
    }

    /// From the entry as it was when the drag began, at that time.
    pub fn edits(&self, table: &Table, time: f64, pull: &Pull) -> Vec<Edit> {
        let edit = |key: &'static str| {
            let slot = table.slots.iter().find(|slot| slot.param.key == key)?;
            let old = table.numbers_at(key, time)?;
            let changes: Vec<_> = (0..old.len()).map(|part| self.change(key, part, &old, pull)).collect();
            Some(Edit::set(table.key(key), rewritten(slot, &old, &changes)))
        };
        self.keys().into_iter().filter_map(edit).collect()
    }

    /// The change to one number, and the step to round it to.
    fn change(&self, key: &str, part: usize, old: &[f64], pull: &Pull) -> (f64, f64) {
        let degrees = DEGREES[usize::from(pull.is_coarse)];
        let swept = |axis: DVec3| {
            let [from, to] = [pull.from, pull.to].map(|end| end.reject_from(axis));
            from.cross(to).dot(axis).atan2(from.dot(to))
        };
        match self {
            Grip::Slide(levers) => {
                let lever = levers.iter().find(|lever| (lever.key, lever.part) == (key, part));
                let gradient = lever.map_or(DVec3::ZERO, |lever| lever.gradient);
                (gradient.dot(pull.to - pull.from), round_step(pull.grain * gradient.length()))
            }
            Grip::Turn(_, axis) => (swept(*axis).to_degrees(), degrees),
            Grip::Aim(_) => {
                let Some(axis) = pull.from.cross(pull.to).try_normalize() else { return (0.0, 1.0) };
                let before = vector(old);
                // It snaps to whole steps from the nearest axis of the plane.
                let start = before.reject_from(axis);
                let reference = DVec3::AXES[(axis.abs().max_position() + 1) % 3];
                let offset = reference.cross(start).dot(axis).atan2(reference.dot(start));
                let angle = snapped(offset + swept(axis), degrees.to_radians()) - offset;
                ((DQuat::from_axis_angle(axis, angle) * before - before)[part], round_step(1e-4 * before.length()))
            }
        }
    }
}

pub fn vector(numbers: &[f64]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0)))
}

/// The key's value as it is written, with each number changed.
fn rewritten(slot: &Slot, old: &[f64], changes: &[(f64, f64)]) -> Toml {
    let param = slot.param;
    let written = slot.written.as_ref().map_or(Vec::new(), leaves);
    let part = |(n, (&old, &(change, step))): (usize, (&f64, &(f64, f64)))| {
        // A length stops short of vanishing.
        let least = if param.min >= 0.0 { old.min(param.min + step) } else { param.min };
        let limited = |value: f64| value.clamp(least, param.max);
        match written.get(n).or(written.first()).and_then(|leaf| leaf.as_str()) {
            Some(formula) => moved(formula, old, limited(old + snapped(change, step))),
            None if change.abs() < 0.5 * step => tidy(old),
            None => tidy(limited(snapped(old + change, step))),
        }
    };
    let mut parts: Vec<Toml> = old.iter().zip(changes).enumerate().map(part).collect();
    match param.arity {
        Arity::One => parts.remove(0),
        Arity::Pairs => parts.chunks(2).map(|pair| pair.iter().cloned().collect::<Toml>()).collect(),
        _ => parts.into_iter().collect(),
    }
}

/// A quantity keeps its unit, unless it was 0, which tells nothing of the unit's size.
fn moved(formula: &str, old: f64, new: f64) -> Toml {
    match Quantity::parse(formula).filter(|_| new != old) {
        Some(_) if old == 0.0 => tidy(new),
        Some(Quantity { number, symbol, .. }) => format!("{} {symbol}", significant(number * new / old, 6)).into(),
        None => offset(formula, new - old).into(),
    }
}

/// The formula plus a number. An offset that it already ends with takes that in, so the text does not grow.
fn offset(formula: &str, change: f64) -> String {
    if change == 0.0 {
        return formula.to_owned();
    }
    let formula = formula.trim();
    let mut depth = 0;
    let compares = formula.chars().any(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && "<>".contains(c)
    });
    let ending = |(sign, factor): (&str, f64)| {
        let (rest, number) = formula.rsplit_once(sign)?;
        let number = number.parse::<f64>().ok().filter(|_| number.starts_with(|c: char| c.is_ascii_digit()))?;
        rest.ends_with(|c: char| c.is_alphanumeric() || ")_.".contains(c)).then(|| (rest.to_owned(), factor * number))
    };
    let (rest, earlier) = match compares {
        true => (format!("({formula})"), 0.0),
        false => [(" + ", 1.0), (" - ", -1.0)].into_iter().find_map(ending).unwrap_or((formula.to_owned(), 0.0)),
    };
    match earlier + change {
        total if total.abs() < 1e-9 * change.abs() => rest,
        total => format!("{rest} {} {}", if total < 0.0 { '-' } else { '+' }, tidy(total.abs())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::{Formula, Scope};

    #[test]
    fn offsets_add_up_and_do_not_pile_up() {
        let mut scope = Scope::default();
        let mut random = fastrand::Rng::with_seed(1);
        scope.define("a", 1.5.into());
        let value = |text: &str| Formula::parse(text, &scope).unwrap().constant().unwrap().re;
        for start in ["a", "-a^2", "2*(a - 1)", "3 - a/2 - 0.25", "a < 1 + 2", "a * - 3", "1e-3", "min(a, 2 + 1)"] {
            let mut text = start.to_owned();
            let mut expected = value(start);
            for _ in 0..50 {
                let change = f64::from(random.i32(-300..300)) / 100.0;
                text = offset(&text, change);
                expected += change;
                assert!((value(&text) - expected).abs() < 1e-9 && text.len() <= start.len() + 11, "{text}");
            }
        }
        assert_eq!(offset(&offset("wall", 0.3), -0.3), "wall");
        assert_eq!(moved("600 nm", 1.2, 1.5).as_str(), Some("750 nm"));
    }
}
