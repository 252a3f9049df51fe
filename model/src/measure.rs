//! How much of a workload is simulated, and how the rest is inferred.

use std::rc::Rc;
use std::sync::Arc;

use crate::Error;
use crate::constants::Constants;
use crate::counters::{Count, Totals};
use crate::engine::{Pause, Time};
use crate::estimate::{Batches, Rate, half_width_pct};
use crate::machine::{Machine, Running};
use crate::params::Params;
use crate::random::scramble;
use crate::workload::{Course, Shape, Workload};

/// The effort allowed at a precision of 1 %. Finer ones get more, up to `MOST_EFFORT_STEPS`.
const EFFORT_STEPS: f64 = 2e6;
/// `mixed` is what large sweeps run, so it gives up some precision for speed, and says how much.
const MIXED_EFFORT_STEPS: f64 = 1.2e5;
const MOST_EFFORT_STEPS: f64 = 8e6;
/// The size of one scaled-down run.
const SCALED_STEPS: f64 = 1.5e5;
const LEAST_SCALED_RUNS: usize = 4;
/// Runs that scatter widely are too short for their starts and ends not to count, which also
/// biases them. They are repeated up to this many times as large.
const ENLARGEMENT: f64 = 4.0;
/// A point that needs more is refused: several minutes, or about 2 GB.
const MOST_STEPS: f64 = 4e9;
const MOST_ENTRIES: f64 = 6e7;
/// Between two looks for an interrupt: about a twentieth of a second.
const STEPS_PER_LOOK: u64 = 500_000;

/// The counts of a whole run, simulated or inferred.
pub(crate) struct Measured {
    pub machine: Running,
    pub totals: Totals,
    pub precision_pct: f64,
    pub is_saturated: bool,
}

pub(crate) struct Experiment<'a> {
    pub params: Params,
    pub constants: Arc<Constants>,
    pub workload: Workload,
    pub is_interrupted: &'a mut dyn FnMut() -> bool,
    pub steps_unlooked: u64,
}

impl Experiment<'_> {
    pub fn measure(mut self) -> Result<Measured, Error> {
        let shape = (self.workload.shape)(&self.params);
        match shape.course.clone() {
            Course::Uniform { pages } => self.stop_early(shape, pages),
            Course::Evolving { steps, least_pages } => self.scale_down(shape, steps, least_pages),
            Course::Endless { passes } => self.observe_steady_state(shape, &passes),
        }
    }

    fn stop_early(&mut self, shape: Shape, pages: f64) -> Result<Measured, Error> {
        let running = self.start(self.params.clone(), shape, 1.0);
        let machine = &running.0;
        let steps_each = 2000 * self.params.streams;
        if self.advance(machine, 4 * steps_each, Time::NEVER)? == Pause::Finished {
            return Ok(Measured::whole(running));
        }
        if self.params.precision_pct == 0.0 {
            check_size(machine, pages / machine.counters.get(Count::PagesDone))?;
            return self.finish(running);
        }
        let (start, mut batches) = (machine.totals(), Batches::new(machine.totals(), steps_each));
        loop {
            if self.advance(machine, batches.steps_each, Time::NEVER)? == Pause::Finished {
                return Ok(Measured::whole(running));
            }
            let now = machine.totals();
            batches.push(now);
            let precision_pct = batches.half_width_pct(&[(Count::PagesDone, Count::Clock)]);
            let period = now.since(&start);
            let left = (pages - now[Count::PagesDone]) / period[Count::PagesDone];
            // With less left than has been measured, finishing is cheap and exact.
            if left > 1.0 && self.is_known(machine, &batches, precision_pct, EFFORT_STEPS) {
                let totals = now.plus(left, &period);
                return Ok(Measured {
                    machine: running,
                    totals,
                    precision_pct,
                    is_saturated: false,
                });
            }
        }
    }

    /// Runs miniatures, with data, pool and caches shrunk alike.
    fn scale_down(
        &mut self,
        shape: Shape,
        steps: f64,
        least_pages: f64,
    ) -> Result<Measured, Error> {
        let pages = (self.params.table_pages as f64 * SCALED_STEPS / steps).max(least_pages);
        let measured = self.at_size(&shape, steps, pages)?;
        let steps_each = measured.machine.0.engine.steps() as f64;
        let affordable = MOST_EFFORT_STEPS / (LEAST_SCALED_RUNS as f64 * steps_each);
        if measured.precision_pct <= self.params.precision_pct || affordable < 2.0 {
            return Ok(measured);
        }
        self.at_size(&shape, steps, pages * ENLARGEMENT.min(affordable))
    }

    /// The mean of runs of so many pages; or the real thing, if that costs no more.
    fn at_size(&mut self, shape: &Shape, steps: f64, pages: f64) -> Result<Measured, Error> {
        let (table_pages, pages) = (self.params.table_pages as f64, pages.round());
        let scale = table_pages / pages;
        if self.params.precision_pct == 0.0 || scale <= LEAST_SCALED_RUNS as f64 {
            let running = self.start(self.params.clone(), shape.clone(), 1.0);
            let cached = running.0.pool.capacity_blocks().min(table_pages).min(steps);
            check_limits(steps, cached)?;
            return self.finish(running);
        }
        let mut runs = Vec::new();
        loop {
            let seed = self.params.seed ^ scramble(runs.len() as u64);
            let params = Params { table_pages: pages as u64, seed, ..self.params.clone() };
            let measured = self.finish(self.start(params, shape.clone(), scale))?;
            runs.push(measured.totals);
            let precision_pct = half_width_pct(&runs, (Count::BytesAsked, Count::Clock));
            let count = runs.len() as f64;
            let effort = measured.machine.0.engine.steps() as f64 * count;
            // With as many runs as make half of the real thing, a larger size is the better buy.
            let is_spent = effort >= self.effort(EFFORT_STEPS) || count >= scale / 2.0;
            let is_known = precision_pct <= self.params.precision_pct || is_spent;
            if runs.len() >= LEAST_SCALED_RUNS && is_known {
                let totals =
                    runs.iter().fold(Totals::ZERO, |sum, run| sum.plus(scale / count, run));
                return Ok(Measured { totals, precision_pct, ..measured });
            }
        }
    }

    fn observe_steady_state(
        &mut self,
        shape: Shape,
        passes: &[(Count, f64)],
    ) -> Result<Measured, Error> {
        let running = self.start(self.params.clone(), shape, 1.0);
        let machine = &running.0;
        let allowed = if passes.is_empty() { EFFORT_STEPS } else { MIXED_EFFORT_STEPS };
        let mut start = self.warm_up(machine, allowed)?;
        let mut batches = Batches::new(start, machine.engine.steps() / 4);
        let mut precision_pct = 0.0;
        // The period that the totals cover: the longest pass, at the pace measured.
        let duration_s = self.params.duration_s;
        let length = |period: &Totals| {
            let pass =
                |&(count, pages): &(Count, f64)| pages * period[Count::Clock] / period[count];
            passes.iter().map(pass).reduce(f64::max).unwrap_or(duration_s)
        };
        if self.params.precision_pct == 0.0 {
            self.simulate_whole_period(machine, &start, passes, length)?;
        } else {
            let mut had_overflowed = machine.overflowed.get();
            loop {
                self.advance(machine, batches.steps_each, Time::NEVER)?;
                batches.push(machine.totals());
                if machine.overflowed.get() && !std::mem::replace(&mut had_overflowed, true) {
                    // Capacity is what gets done once the queues have stopped growing.
                    start = self.warm_up(machine, allowed)?;
                    batches = Batches::new(start, batches.steps_each);
                    continue;
                }
                precision_pct = batches.half_width_pct(&self.rates(machine, passes));
                let period = machine.totals().since(&start);
                let has_all_rates = period[Count::Completions] > 0.0 && length(&period).is_finite();
                if has_all_rates && self.is_known(machine, &batches, precision_pct, allowed) {
                    break;
                }
                check_starvation(machine)?;
            }
        }
        let now = machine.totals();
        let period = now.since(&start);
        let totals = period.times(length(&period) / period[Count::Clock]);
        let is_saturated = self.params.arrival_per_s.is_some()
            && (machine.overflowed.get() || backlog_grows(&start, &now));
        Ok(Measured { machine: running, totals, precision_pct, is_saturated })
    }

    /// Lets queues and the write cache fill: every request in the system turns over a few times.
    fn warm_up(&mut self, machine: &Rc<Machine>, allowed: f64) -> Result<Totals, Error> {
        let least_steps = machine.engine.steps() + (allowed / 12.0).min(4e4) as u64;
        let before = machine.totals();
        loop {
            self.advance(machine, 2000, Time::NEVER)?;
            let now = machine.totals();
            let in_system = now[Count::Arrivals] - now[Count::Completions];
            let has_turned_over = now.since(&before)[Count::Completions] >= 3.0 * in_system;
            let has_run_long = machine.engine.steps() > least_steps + EFFORT_STEPS as u64;
            if machine.engine.steps() >= least_steps && (has_turned_over || has_run_long) {
                machine.responses.take();
                return Ok(now);
            }
        }
    }

    /// All of `duration_s`, or until each scan has been through its table once.
    fn simulate_whole_period(
        &mut self,
        machine: &Rc<Machine>,
        start: &Totals,
        passes: &[(Count, f64)],
        length: impl Fn(&Totals) -> f64,
    ) -> Result<(), Error> {
        let end = if passes.is_empty() {
            Time::s(start[Count::Clock] + self.params.duration_s)
        } else {
            Time::NEVER
        };
        while self.advance(machine, STEPS_PER_LOOK / 10, end)? == Pause::StepsTaken {
            let now = machine.totals();
            let period = now.since(start);
            if !length(&period).is_finite() || period[Count::Completions] == 0.0 {
                check_starvation(machine)?;
            } else if period[Count::Clock] >= length(&period) {
                break;
            } else {
                check_size(machine, (start[Count::Clock] + length(&period)) / now[Count::Clock])?;
            }
        }
        Ok(())
    }

    /// An open load's throughput is given, so its response time is what must be known.
    fn rates(&self, machine: &Machine, passes: &[(Count, f64)]) -> Vec<Rate> {
        let is_open = self.params.arrival_per_s.is_some() && !machine.overflowed.get();
        let main = if is_open {
            (Count::Response, Count::Completions)
        } else {
            (Count::Completions, Count::Clock)
        };
        passes.iter().map(|&(count, _)| (count, Count::Clock)).chain([main]).collect()
    }

    fn is_known(
        &self,
        machine: &Machine,
        batches: &Batches,
        precision_pct: f64,
        allowed: f64,
    ) -> bool {
        let is_spent = machine.engine.steps() as f64 >= self.effort(allowed);
        batches.are_enough() && (precision_pct <= self.params.precision_pct || is_spent)
    }

    fn effort(&self, at_one_percent: f64) -> f64 {
        (at_one_percent / (self.params.precision_pct * self.params.precision_pct))
            .clamp(MIXED_EFFORT_STEPS, MOST_EFFORT_STEPS)
    }

    fn start(&self, params: Params, shape: Shape, scale: f64) -> Running {
        let running = Machine::build(params, self.constants.clone(), shape, scale);
        (self.workload.start)(&running.0);
        running
    }

    fn finish(&mut self, running: Running) -> Result<Measured, Error> {
        self.advance(&running.0, u64::MAX, Time::NEVER)?;
        Ok(Measured::whole(running))
    }

    fn advance(&mut self, machine: &Machine, mut steps: u64, until: Time) -> Result<Pause, Error> {
        loop {
            let slice = steps.min(STEPS_PER_LOOK);
            let pause = machine.engine.run(slice, until);
            (steps, self.steps_unlooked) = (steps - slice, self.steps_unlooked + slice);
            if self.steps_unlooked >= STEPS_PER_LOOK {
                self.steps_unlooked = 0;
                if (self.is_interrupted)() {
                    return Err(Error::Interrupted);
                }
            }
            if steps == 0 || pause != Pause::StepsTaken {
                return Ok(pause);
            }
        }
    }
}

impl Measured {
    fn whole(running: Running) -> Self {
        Self {
            totals: running.0.totals(),
            machine: running,
            precision_pct: 0.0,
            is_saturated: false,
        }
    }
}

/// Whether more has piled up than the chance variation of the arrivals explains.
fn backlog_grows(start: &Totals, end: &Totals) -> bool {
    let period = end.since(start);
    period[Count::Arrivals] - period[Count::Completions]
        > 10.0 + 2.0 * period[Count::Arrivals].sqrt()
}

/// Refuses a run that, at `times` what has been simulated so far, would pass a limit.
fn check_size(machine: &Machine, times: f64) -> Result<(), Error> {
    let pool_entries = machine.pool.capacity_blocks() / (machine.params.page_kb / 4) as f64;
    let touched = machine.counters.get(Count::PoolMisses) * times;
    let tracks = machine.counters.get(Count::TracksStaged) * times;
    let entries =
        pool_entries.min(touched) + machine.controller.cache.capacity_blocks().min(tracks);
    check_limits(machine.engine.steps() as f64 * times, entries)
}

fn check_limits(steps: f64, entries: f64) -> Result<(), Error> {
    if steps > MOST_STEPS {
        Err(Error::TooLarge { needed: steps, limit: MOST_STEPS, what: "simulation steps" })
    } else if entries > MOST_ENTRIES {
        Err(Error::TooLarge {
            needed: entries,
            limit: MOST_ENTRIES,
            what: "pages and tracks in the simulated caches",
        })
    } else {
        Ok(())
    }
}

/// One part of `mixed` can be so much slower than another that it never gets anything done.
fn check_starvation(machine: &Machine) -> Result<(), Error> {
    if machine.engine.steps() as f64 > 1.5 * MOST_EFFORT_STEPS {
        Err(Error::Starved)
    } else {
        Ok(())
    }
}
