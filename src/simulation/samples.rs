//! What a front end may do with a run's samples.

use super::{History, Measurement, Simulation};
use crate::text::significant;

impl Simulation {
    /// The measures of a run that goes no further. One whose window it has not finished has no number.
    pub(crate) fn final_measurements(&mut self) -> Vec<Measurement> {
        let mut measurements = self.measurements();
        for measurement in measurements.iter_mut().filter(|measurement| self.why_unfinished(measurement).is_some()) {
            measurement.measured = None;
            measurement.fit = None;
        }
        measurements
    }

    /// Says so, if the run has yet to reach the end of a measure's window.
    pub(crate) fn why_unfinished(&self, Measurement { name, ends, .. }: &Measurement) -> Option<String> {
        let [now, end] = [self.time(), *ends].map(|time| significant(time, 6));
        (ends.is_finite() && !self.has_reached(*ends))
            .then(|| format!("\"{name}\" has no number: the run ended at t = {now}, and its window ends at {end}"))
    }

    /// Keeps an endless run from filling the memory, by letting go of old samples that no measure needs.
    pub(crate) fn trim_history(&mut self) {
        if self.history.is_full() {
            let needed: Vec<_> =
                self.setup.measures.iter().map(|measure| measure.span(&self.history, self.epoch)).collect();
            self.history.forget_older_half(&needed);
        }
    }

    /// Gives a run that has just resumed the samples from before its snapshot.
    pub(crate) fn recall(&mut self, earlier: &History) {
        let step = self.step();
        // The sample of this step is taken afresh, and stays only if it is due.
        self.history.adopt(earlier, step);
        self.history.provisional = Some(step).filter(|step| !step.is_multiple_of(self.setup.sample_every));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_close, last, start};

    const RAMP: &str = "solver = 'nlse'
        grid = { size = [8], cells = [16] }
        time = { step = 0.01, end = 1 }
        nlse.initial = 'exp(-x^2/2)'
        probe = [{ name = 'norm', quantity = 'norm' }]
        measure = [{ name = 'Middle', probe = 't + 0*norm', fit = 'mean', window = [0.1, 0.3], theory = 0.2 }]";

    #[test]
    fn a_window_that_is_not_finished_gives_no_final_number() {
        let mut simulation = start(RAMP, &["time.sample_every=4"]);
        simulation.advance(29).unwrap();
        assert!(
            simulation.measurements()[0].measured.is_some() && simulation.final_measurements()[0].measured.is_none()
        );
        simulation.advance(1).unwrap();
        assert!(simulation.final_measurements()[0].agrees());
    }

    #[test]
    fn a_measure_sees_its_whole_window_however_many_samples_there_are() {
        let probes: Vec<_> = (0..64).map(|n| format!("{{ name = 'p{n}', quantity = 'norm' }}")).collect();
        let probes = format!("probe=[{}]", probes.join(", "));
        let measure =
            "measure=[{ name = 'Middle', probe = 't + 0*p0', fit = 'mean', window = [0, 1400], theory = 700 }]";
        let mut simulation = start(RAMP, &[&probes, measure]);
        for step in 0..400_000 {
            simulation.history.push(step, 0.01 * step as f64, [1.0; 64]);
            simulation.trim_history();
        }
        assert!(simulation.history.times.len() < 360_000 && simulation.history.require_whole().is_err());
        assert_close(simulation.measurements()[0].measured.unwrap(), 700.0, 1e-6);
        simulation.set("measure.1.window=[0, 3000]").unwrap();
        assert_eq!(simulation.measurements()[0].measured, None);
    }

    #[test]
    fn a_long_line_is_read_at_every_node() {
        let packet = "solver = 'nlse'
            grid = { size = [1000], cells = [20000] }
            nlse.initial = 'exp(-((x - 431.5)/0.15)^2/2)'
            probe = [
                { name = 'largest', quantity = 'density', from = [-500], to = [500], take = 'largest' },
                { name = 'between', quantity = 'density', from = [499.975], to = [-499.975], take = 'largest' },
                { name = 'integral', quantity = 'density', from = [-500], to = [500], take = 'integral' },
                { name = 'peak', quantity = 'density', from = [-500], to = [500], take = 'peak' },
            ]";
        // The second grid's row of readings outgrows the usual buffer.
        for cells in ["grid.cells=[20000]", "grid.cells=[100000]"] {
            let mut simulation = start(packet, &[cells]);
            simulation.advance(0).unwrap();
            assert_close(last(&simulation, "largest"), 1.0, 1e-3);
            assert_close(last(&simulation, "between"), 1.0, 1e-3);
            assert_close(last(&simulation, "integral"), 0.15 * std::f64::consts::PI.sqrt(), 1e-3);
            assert_close(last(&simulation, "peak"), 431.5, 1e-3);
        }
    }

    #[test]
    fn a_wide_sheet_is_read_in_every_cell() {
        let ridge = "solver = 'fdtd'
            grid = { size = [400, 4, 4], cells = [400, 4, 4], boundary = 'periodic', artefact = true }
            fdtd.initial = { ex = 'exp(-(x - 3)^2/2)', hy = 'exp(-(x - 3)^2/2)' }
            probe = [
                { name = 'all', quantity = 'poynting', from = [-200, -2, 0], to = [200, 2, 0], take = 'flux' },
                { name = 'near', quantity = 'poynting', from = [-10, -2, 0], to = [16, 2, 0], take = 'flux' },
            ]";
        let mut simulation = start(ridge, &[]);
        simulation.advance(0).unwrap();
        assert!(last(&simulation, "near") > 4.0);
        assert_close(last(&simulation, "all"), last(&simulation, "near"), 1e-3);
    }
}
