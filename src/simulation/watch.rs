//! Notices a total that grows faster than physics allows, long before it overflows.

use crate::solvers::{Ceiling, Total};
use crate::text::significant;

/// Below this share of its highest value, a total is rounding noise and may wander.
const NOISE: f64 = 1e-8;

#[derive(Default)]
pub struct Watch {
    highest: f64,
    /// The lowest value since the total settled, with the growth that is allowed taken out.
    lowest: Option<f64>,
    /// What the alarm advised, once it has been raised.
    pub advice: Option<&'static str>,
    pub alarm: Option<String>,
}

impl Watch {
    /// `elapsed` counts from the start, or from the last change to the physics.
    pub fn observe(&mut self, total: &Total, elapsed: f64, value: f64) {
        let Some(Ceiling { settles, power, factor, advice }) = total.ceiling else { return };
        self.highest = self.highest.max(value);
        if elapsed <= settles {
            return;
        }
        let scaled = value.max(NOISE * self.highest) / (elapsed / settles).powi(power);
        let lowest = *self.lowest.insert(self.lowest.map_or(scaled, |lowest| lowest.min(scaled)));
        if lowest > 0.0 && scaled > factor * lowest && self.advice.replace(advice).is_none() {
            let growth = significant(scaled / lowest, 2);
            self.alarm =
                Some(format!("{} has grown {growth} times more than the sources can explain. {advice}", total.label));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alarms(power: i32, signal: fn(f64) -> f64) -> bool {
        let ceiling = Some(Ceiling { settles: 10.0, power, factor: 4.0, advice: "" });
        let (total, mut watch) =
            (Total { ceiling, ..Total::new("energy", "Energy", Vec::new(), |_| 0.0) }, Watch::default());
        (0..300).map(f64::from).for_each(|time| watch.observe(&total, time, signal(time)));
        watch.alarm.is_some()
    }

    #[test]
    fn regrowth_is_told_from_decay_noise_and_resonance() {
        assert!(alarms(0, |t| (-0.1 * t).exp() + 1e-12 * (0.05 * t).exp()));
        assert!(!alarms(0, |t| (-t).exp() + 1e-12 * t));
        assert!(!alarms(2, |t| t * t));
        assert!(alarms(2, |t| (0.05 * t).exp()));
    }
}
