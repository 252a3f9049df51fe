//! Confidence intervals, by the method of batch means.

use crate::counters::{Count, Totals};

/// A rate, as one count per another.
pub(crate) type Rate = (Count, Count);

/// Half the 95 % confidence interval of `rate`, in per cent, from two or more equal periods.
pub(crate) fn half_width_pct(periods: &[Totals], (count, per): Rate) -> f64 {
    let total = |of: Count| periods.iter().map(|period| period[of]).sum::<f64>();
    let (n, sum) = (periods.len() as f64, total(count));
    if periods.len() < 2 || sum <= 0.0 || total(per) <= 0.0 {
        return 100.0;
    }
    let rate = sum / total(per);
    let squares: f64 = periods
        .iter()
        .map(|period| (period[count] - rate * period[per]) / sum)
        .map(|error| error * error)
        .sum();
    // Student's t, within 3 % from three degrees of freedom on.
    let t = 1.96 + 2.4 / (n - 1.0) + 3.8 / ((n - 1.0) * (n - 1.0));
    (100.0 * t * (squares * n / (n - 1.0)).sqrt()).min(100.0)
}

/// Readings at even steps of effort. Pairs of periods merge as the run grows, so that each stays
/// long against the correlation between neighbours.
pub(crate) struct Batches {
    readings: Vec<Totals>,
    pub steps_each: u64,
}

impl Batches {
    pub const LEAST: usize = 16;

    pub fn new(start: Totals, steps_each: u64) -> Self {
        Self { readings: vec![start], steps_each }
    }

    pub fn push(&mut self, reading: Totals) {
        self.readings.push(reading);
        if self.readings.len() > 2 * Self::LEAST {
            self.readings = self.readings.iter().step_by(2).copied().collect();
            self.steps_each *= 2;
        }
    }

    pub fn are_enough(&self) -> bool {
        self.readings.len() > Self::LEAST
    }

    /// The widest interval among `rates`.
    pub fn half_width_pct(&self, rates: &[Rate]) -> f64 {
        let periods: Vec<Totals> =
            self.readings.windows(2).map(|pair| pair[1].since(&pair[0])).collect();
        rates.iter().map(|&rate| half_width_pct(&periods, rate)).fold(0.0, f64::max)
    }
}
