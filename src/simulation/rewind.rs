//! The checkpoints that a time line scrubs through, kept within a memory budget.

use std::time::{Duration, Instant};

use super::checkpoint::{Checkpoint, Pending, Record};
use super::{Change, Keepsake, Simulation};
use crate::error::Result;

const SHORTEST_INTERVAL: Duration = Duration::from_millis(400);
const LONGEST_INTERVAL: Duration = Duration::from_secs(5);
const RUNNING_OVER_RESTING: u32 = 20;
/// Checkpoints are spaced so that copying them takes no more than about this many bytes a second.
const BYTES_A_SECOND: f64 = 100e6;
const MOST_CHECKPOINTS: usize = 200;
/// A state whose largest value rose by more than this since the checkpoint before is already blowing up.
const CALM_GROWTH: f32 = 2.0;

pub struct Rewind {
    /// In bytes.
    pub budget: u64,
    /// In order of time.
    checkpoints: Vec<Checkpoint>,
    pending: Option<Pending>,
    /// The step and the number of changes at the latest request.
    requested: Option<(u64, usize)>,
    next: Instant,
    /// Since when the run has been coming to rest for a checkpoint, and how long that took last time.
    resting: Option<Instant>,
    rested: Duration,
    /// While the run stands in the past: all that it had recorded.
    future: Option<Record>,
}

impl Rewind {
    pub fn new(budget: u64) -> Self {
        Self {
            budget,
            checkpoints: Vec::new(),
            pending: None,
            requested: None,
            next: Instant::now(),
            resting: None,
            rested: Duration::ZERO,
            future: None,
        }
    }

    /// For a run that has started again.
    pub fn clear(&mut self) {
        *self = Self::new(self.budget);
    }

    /// Whether the budget has room for a few of this run's states. Its GPU memory bounds their size.
    pub fn can_hold(&self, simulation: &Simulation) -> bool {
        2 * self.checkpoints.last().map_or(simulation.memory(), |last| last.bytes) <= self.budget
    }

    fn is_due(&self, simulation: &Simulation) -> bool {
        let is_new = self.requested != Some((simulation.step(), simulation.journal.len()));
        let is_ready = simulation.preparation().is_none() && !simulation.has_blown_up && self.can_hold(simulation);
        is_new && is_ready && self.pending.is_none() && self.future.is_none() && Instant::now() >= self.next
    }

    /// Call once a frame. It never waits for the GPU.
    pub fn keep_up(&mut self, simulation: &mut Simulation) -> Result<()> {
        match self.pending.take().map(|pending| pending.advance(&simulation.gpu)) {
            Some((pending, true)) => self.add(pending.finish()?),
            Some((pending, false)) => self.pending = Some(pending),
            None if self.is_due(simulation) => match simulation.request_snapshot()? {
                Some(copy) => {
                    self.rested = self.resting.take().map(|since| since.elapsed()).unwrap_or_default();
                    self.requested = Some((simulation.step(), simulation.journal.len()));
                    self.pending = Some(simulation.checkpoint_from(copy));
                }
                None => _ = self.resting.get_or_insert_with(Instant::now),
            },
            None => {}
        }
        Ok(())
    }

    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    /// Waits for the checkpoint that is on its way.
    pub(super) fn settle(&mut self) -> Result<()> {
        self.pending.take().map_or(Ok(()), |pending| pending.finish().map(|checkpoint| self.add(checkpoint)))
    }

    pub(super) fn add(&mut self, checkpoint: Checkpoint) {
        let interval = SHORTEST_INTERVAL.max(Duration::from_secs_f64(checkpoint.bytes as f64 / BYTES_A_SECOND));
        self.next = Instant::now() + interval.max(RUNNING_OVER_RESTING * self.rested).min(LONGEST_INTERVAL);
        if !checkpoint.peak.is_finite() {
            return;
        }
        // Of two versions of one moment the later stays, unless only the earlier is stable.
        let is_same = |last: &mut Checkpoint| {
            last.time() == checkpoint.time() && last.context.is_unstable >= checkpoint.context.is_unstable
        };
        self.checkpoints.pop_if(is_same);
        self.checkpoints.push(checkpoint);
        while self.checkpoints.len() > MOST_CHECKPOINTS || self.bytes() > self.budget {
            let times: Vec<f64> = self.checkpoints.iter().map(Checkpoint::time).collect();
            self.checkpoints.remove(least_missed(&times));
        }
    }

    pub fn bytes(&self) -> u64 {
        self.checkpoints.iter().map(|checkpoint| checkpoint.bytes).sum()
    }

    pub fn checkpoints(&self) -> &[Checkpoint] {
        &self.checkpoints
    }

    /// The run's live changes, with those that lie ahead of a rewound one.
    pub fn journal<'a>(&'a self, simulation: &'a Simulation) -> &'a [Change] {
        self.future.as_ref().map_or(simulation.journal(), |future| &future.journal)
    }

    /// Goes to the last checkpoint at or before `time`, keeping the later ones.
    /// Returns how far the run may then be played to show what it showed before: to `time`, or to the next change.
    pub fn seek(&mut self, simulation: &mut Simulation, time: f64) -> Result<f64> {
        self.settle()?;
        let is_sound = simulation.preparation().is_none() && !simulation.has_blown_up;
        if self.future.is_none() && is_sound && self.can_hold(simulation) {
            self.add(simulation.checkpoint()?);
        }
        let index = self.checkpoints.partition_point(|checkpoint| checkpoint.time() <= time).saturating_sub(1);
        let Some((checkpoint, latest)) = self.checkpoints.get(index).zip(self.checkpoints.last()) else {
            return Ok(simulation.time());
        };
        let is_on_the_way = self.future.is_some()
            && simulation.journal.len() == checkpoint.context.changes
            && (checkpoint.time()..=time.max(checkpoint.time())).contains(&simulation.time());
        let future = self.future.get_or_insert_with(|| simulation.record());
        if !is_on_the_way {
            *simulation = simulation.restored(checkpoint, future)?;
        }
        let next_change = future.journal.get(checkpoint.context.changes).map_or(time, |change| change.time);
        Ok(time.min(next_change).min(latest.time()))
    }

    /// Call before a rewound run plays on or changes: from here it has a new future.
    pub fn branch(&mut self, simulation: &Simulation) {
        if self.future.take().is_some() {
            self.checkpoints.retain(|checkpoint| checkpoint.time() <= simulation.time());
            self.requested = None;
        }
    }

    /// Takes on the checkpoints of a fork that parted from this run at `time`, and now replaces it.
    pub fn follow(&mut self, mut fork: Self, time: f64) {
        fork.checkpoints.splice(..0, self.checkpoints.drain(..).filter(|checkpoint| checkpoint.time() < time));
        *self = fork;
    }

    /// The latest state that was stable and not yet growing wildly.
    pub fn last_good(&self) -> Option<&Checkpoint> {
        let stable = self.checkpoints.iter().rposition(|checkpoint| !checkpoint.context.is_unstable)?;
        let is_calm = |index: &usize| self.checkpoints[*index].peak <= CALM_GROWTH * self.checkpoints[index - 1].peak;
        // An unstable step explains a blow-up, so whatever grew before it grew honestly.
        let is_explained = stable + 1 < self.checkpoints.len();
        self.checkpoints.get(if is_explained { stable } else { (1..=stable).rfind(is_calm).unwrap_or(0) })
    }

    /// One of its checkpoints of `simulation`, with the samples up to there.
    pub fn keepsake(&self, checkpoint: &Checkpoint, simulation: &Simulation) -> Keepsake {
        Keepsake::new(checkpoint, self.future.as_ref().map_or(&simulation.history, |future| &future.history))
    }

    /// Goes back to [`Self::last_good`], and forgets what came after. Says whether there was such a state.
    pub fn recover(&mut self, simulation: &mut Simulation) -> Result<bool> {
        let Some(good) = self.last_good().cloned() else { return Ok(false) };
        *simulation = simulation.restored(&good, &simulation.record())?;
        self.checkpoints.retain(|checkpoint| checkpoint.time() <= good.time() && !checkpoint.context.is_unstable);
        (self.pending, self.future, self.requested) = (None, None, None);
        Ok(true)
    }
}

/// The checkpoint to drop: the one that leaves the smallest gap for its age. The first and last stay if any other can go.
fn least_missed(times: &[f64]) -> usize {
    let [first, .., last] = times else { return 0 };
    let loss = |index: usize| (times[index + 1] - times[index - 1]) / (last - times[index] + 0.2 * (last - first));
    (1..times.len() - 1).min_by(|a, b| loss(*a).total_cmp(&loss(*b))).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_whole_run_in_reach_and_the_recent_past_closest() {
        let mut times = Vec::new();
        for time in 0..1000 {
            times.push(f64::from(time));
            if times.len() > 20 {
                times.remove(least_missed(&times));
            }
        }
        let gaps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert_eq!((times[0], times[19]), (0.0, 999.0));
        assert!(gaps.iter().all(|gap| *gap < 200.0) && gaps[18] < 0.3 * gaps[0], "{gaps:?}");
    }
}
