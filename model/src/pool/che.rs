//! The steady state of LRU caches under independent references, by Che's approximation.
//!
//! An LRU cache holds exactly what was referenced within its *horizon*, the time in which as much
//! is referenced as fits. In a large cache the horizon is as good as constant, so one equation
//! gives the state that millions of warm-up reads would. Time is counted in transactions.

/// Pages that are each referenced at the same rate.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub blocks: f64,
    pub rate: f64,
}

/// With this many references expected, there is none in two cases out of a billion.
const CERTAIN: f64 = 20.0;

impl Group {
    pub fn never_leaves(self, horizon: f64) -> bool {
        self.rate * horizon > CERTAIN
    }
}

/// The chance of at least one reference within `span`.
pub(crate) fn seen_within(rate: f64, span: f64) -> f64 {
    match rate * span {
        expected if expected > CERTAIN => 1.0,
        expected if expected > 0.0 => -libm::expm1(-expected),
        _ => 0.0,
    }
}

/// The horizon at which `held`, which grows with it, reaches `capacity`. Infinite if all fits.
pub(crate) fn horizon(capacity: f64, held: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (1e-6, 1e24);
    if held(high) <= capacity {
        return f64::INFINITY;
    }
    for _ in 0..18 {
        let middle = f64::sqrt(low * high);
        *(if held(middle) < capacity { &mut low } else { &mut high }) = middle;
    }
    f64::sqrt(low * high)
}

/// The blocks referenced within `span`.
pub(crate) fn blocks_seen(groups: &[Group], span: f64) -> f64 {
    groups.iter().map(|group| group.blocks * seen_within(group.rate, span)).sum()
}

/// A page as a second cache sees it: only when the first one has missed.
///
/// Two misses are at least the first cache's horizon apart. The rest of the interval is taken to
/// be exponential, with the mean that gives the right miss rate.
#[derive(Clone, Copy)]
pub(crate) struct Misses {
    blocks: f64,
    rate: f64,
    least_interval: f64,
}

impl Misses {
    pub fn of(group: Group, first_horizon: f64) -> Self {
        let rate = group.rate * (1.0 - seen_within(group.rate, first_horizon));
        Self { blocks: group.blocks, rate, least_interval: first_horizon }
    }

    /// The chance that such a miss hits a second cache with this horizon.
    pub fn hit_chance(self, horizon: f64) -> f64 {
        if self.rate == 0.0 {
            return 0.0;
        }
        seen_within(
            self.rate / (1.0 - self.rate * self.least_interval),
            horizon - self.least_interval,
        )
    }

    fn blocks_held(self, horizon: f64) -> f64 {
        if self.rate == 0.0 {
            return 0.0;
        }
        let in_both = self.rate * self.least_interval.min(horizon);
        self.blocks * (in_both + (1.0 - in_both) * self.hit_chance(horizon))
    }
}

pub(crate) fn second_horizon(capacity: f64, misses: &[Misses]) -> f64 {
    horizon(capacity, |span| misses.iter().map(|misses| misses.blocks_held(span)).sum())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lru::{Class, Lru};
    use crate::pool::popularity::Popularity;
    use crate::random::Random;

    #[test]
    fn two_levels_match_full_size_caches_after_a_long_warm_up() {
        const PAGES: u64 = 100_000;
        const REFERENCES: u32 = 1_000_000;
        for (skew, first_size, second_size) in [
            (0.0, 20_000, 50_000),
            (0.6, 2_000, 30_000),
            (0.9, 10_000, 40_000),
            (0.9, 30_000, 10_000),
            (1.2, 500, 8_000),
        ] {
            let (popularity, random) = (Popularity::zipf(PAGES, skew), Random::new(7));
            let mut caches = [first_size, second_size].map(|size| Lru::<()>::new(size, 1.0));
            let mut misses = [0.0; 2];
            for reference in 0..2 * REFERENCES {
                let page = popularity.page_in(popularity.band_at(random.uniform()), &random);
                for (cache, missed) in caches.iter_mut().zip(&mut misses) {
                    if cache.touch(page, Class::Random, 1).0 {
                        break;
                    }
                    *missed += f64::from(reference >= REFERENCES) / f64::from(REFERENCES);
                }
            }

            let group = |band: &crate::pool::popularity::Band| Group {
                blocks: band.pages as f64,
                rate: band.share / band.pages as f64,
            };
            let groups: Vec<Group> = popularity.bands.iter().map(group).collect();
            let first = horizon(first_size as f64, |span| blocks_seen(&groups, span));
            let streams: Vec<Misses> =
                groups.iter().map(|&group| Misses::of(group, first)).collect();
            let second = second_horizon(second_size as f64, &streams);
            let first_misses: f64 = streams.iter().map(|s| s.blocks * s.rate).sum();
            let second_misses: f64 =
                streams.iter().map(|s| s.blocks * s.rate * (1.0 - s.hit_chance(second))).sum();
            assert!(
                (first_misses / misses[0] - 1.0).abs() < 0.01,
                "{skew}: {first_misses} {misses:?}"
            );
            assert!(
                (second_misses / misses[1] - 1.0).abs() < 0.03,
                "{skew}: {second_misses} {misses:?}"
            );
        }
    }
}
