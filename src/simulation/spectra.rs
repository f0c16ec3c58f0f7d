//! The latest values of the monitors and the meters, which are read whenever the picture is surveyed.

use glam::Vec4;

use crate::analysis::Sample;
use crate::error::{Error, Result};
use crate::files::plain_name;
use crate::solvers::Monitor;

use super::probe::Probe;

#[derive(Clone, Default)]
pub struct Spectra {
    /// When they were read.
    pub time: f64,
    curves: Vec<(String, Vec<Sample>)>,
    readouts: Vec<(String, f64)>,
}

impl Spectra {
    /// `slots` holds each monitor's reading in turn, and then those of the meters' `probes`.
    pub fn new(monitors: &[Monitor], probes: &[Probe], time: f64, mut slots: &[Vec4]) -> Self {
        let curve = |monitor: &Monitor| {
            let own = slots.split_off(..monitor.places.len()).unwrap_or_default();
            (monitor.name().to_owned(), monitor.values(own))
        };
        let curves = monitors.iter().map(curve).collect();
        let readout =
            |probe: &Probe| (probe.name.clone(), probe.value(slots.split_off(..probe.slots()).unwrap_or_default()));
        Self { time, curves, readouts: probes.iter().map(readout).collect() }
    }

    pub fn readout(&self, name: &str) -> Option<f64> {
        self.readouts.iter().find(|(known, value)| known == name && value.is_finite()).map(|(_, value)| *value)
    }

    /// Against frequency or angle. It is empty until the monitor has been read, and NaN where it has no value.
    pub fn of(&self, name: &str) -> &[Sample] {
        self.curves.iter().find(|(known, _)| known == name).map_or(&[], |(_, curve)| curve)
    }
}

/// Measures call a monitor by its name, and so does its file.
pub fn check_names(monitors: &[Monitor], probes: &[Probe]) -> Result<()> {
    let file_of = |name: &str| plain_name(name).to_lowercase();
    for (index, monitor) in monitors.iter().enumerate() {
        let name = monitor.name();
        let cause = if !name.starts_with(char::is_alphanumeric) {
            "must start with a letter"
        } else if probes.iter().any(|probe| probe.name == name) {
            "is a probe's name too"
        } else if monitors[..index].iter().any(|other| file_of(other.name()) == file_of(name)) {
            "is so like another monitor's that they would share a file"
        } else {
            continue;
        };
        return Err(Error::at(format!("{}.name", monitor.path), format!("\"{name}\" {cause}")));
    }
    Ok(())
}
