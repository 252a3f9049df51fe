//! Random numbers that are the same on every platform and in every release of our dependencies.

use std::cell::Cell;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The finalizer of SplitMix64: a bijection whose output looks independent of its input.
pub(crate) fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Maps 64 bits onto `[0, 1)`.
pub(crate) fn fraction(bits: u64) -> f64 {
    (bits >> 11) as i64 as f64 * (1.0 / (1u64 << 53) as f64)
}

/// Maps 64 bits onto `0..count`.
pub(crate) fn below(bits: u64, count: u64) -> u64 {
    ((u128::from(bits) * u128::from(count)) >> 64) as u64
}

/// The exponential variate, of mean 1, at this quantile.
pub(crate) fn exponential_at(quantile: f64) -> f64 {
    -libm::log(1.0 - quantile)
}

/// SplitMix64.
pub(crate) struct Random(Cell<u64>);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Cell::new(scramble(seed)))
    }

    /// An independent generator, so that one user's draws do not shift another's.
    pub fn fork(&self) -> Self {
        Self::new(self.bits())
    }

    pub fn bits(&self) -> u64 {
        self.0.set(self.0.get().wrapping_add(GOLDEN));
        scramble(self.0.get())
    }

    pub fn uniform(&self) -> f64 {
        fraction(self.bits())
    }

    pub fn below(&self, count: u64) -> u64 {
        below(self.bits(), count)
    }

    pub fn exponential(&self) -> f64 {
        exponential_at(self.uniform())
    }
}

/// The gaps between items that are each picked independently.
pub(crate) struct Gaps {
    random: Random,
    mean_of_exponential: f64,
    /// The chances of a gap under 1, under 2 and so on, which spare most draws a logarithm.
    shorter: [f64; 8],
}

impl Gaps {
    pub fn new(random: Random, picked_share: f64) -> Self {
        let log = libm::log1p(-picked_share);
        let shorter = std::array::from_fn(|gap| -libm::expm1((gap + 1) as f64 * log));
        Self { random, mean_of_exponential: -1.0 / log, shorter }
    }

    /// How many items are passed over before the next pick.
    pub fn next(&self) -> u64 {
        if self.mean_of_exponential == 0.0 {
            return 0;
        }
        let quantile = self.random.uniform();
        if quantile < self.shorter[self.shorter.len() - 1] {
            return self.shorter.iter().map(|&chance| u64::from(quantile >= chance)).sum();
        }
        (exponential_at(quantile) * self.mean_of_exponential) as u64
    }
}

/// Uniform numbers dealt from a shuffled deck: neighbours are as good as independent, but a whole
/// deck covers the unit cube evenly. Rates then settle in far fewer draws, and queues still form.
pub(crate) struct Deck {
    random: Random,
    cards: Box<[Cell<u16>]>,
    dealt: Cell<u64>,
}

impl Deck {
    /// Square roots of primes: no step is a rational multiple of another.
    const STEPS: [u64; 4] =
        [GOLDEN, 0x6a09_e667_f3bc_c909, 0xbb67_ae85_84ca_a73b, 0xa54f_f53a_5f1d_36f1];

    /// `size` is a power of two, and well above the number of draws that interact.
    pub fn new(random: Random, size: u16) -> Self {
        let dealt = Cell::new((random.bits() >> 8) & !(u64::from(size) - 1));
        Self { random, cards: (0..size).map(Cell::new).collect(), dealt }
    }

    #[inline]
    pub fn deal(&self) -> [f64; 4] {
        let (dealt, size) = (self.dealt.get(), self.cards.len() as u64);
        self.dealt.set(dealt + 1);
        let top = dealt & (size - 1);
        let drawn = top + self.random.below(size - top);
        self.cards[top as usize].swap(&self.cards[drawn as usize]);
        let index = dealt - top + u64::from(self.cards[top as usize].get());
        Self::STEPS.map(|step| fraction(index.wrapping_mul(step)))
    }
}

/// A random order of `0..count` that takes no memory: a Feistel network with cycle walking.
pub(crate) struct Shuffle {
    count: u64,
    half_bits: u32,
    key: u64,
}

impl Shuffle {
    pub fn new(count: u64, key: u64) -> Self {
        Self { count, half_bits: count.next_power_of_two().ilog2().div_ceil(2).max(1), key }
    }

    pub fn at(&self, mut index: u64) -> u64 {
        let mask = (1 << self.half_bits) - 1;
        loop {
            let (mut left, mut right) = (index >> self.half_bits, index & mask);
            for round in 0..4 {
                (left, right) = (right, left ^ scramble(self.key ^ (right << 2 | round)) & mask);
            }
            index = left << self.half_bits | right;
            if index < self.count {
                return index;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_visits_everything_once() {
        for count in (1..70).chain([1000, 4097]) {
            let shuffle = Shuffle::new(count, count);
            let mut order: Vec<u64> = (0..count).map(|index| shuffle.at(index)).collect();
            order.sort_unstable();
            assert!(order.into_iter().eq(0..count));
        }
    }

    #[test]
    fn a_deck_is_even_as_a_whole_and_binomial_in_a_hand() {
        let deck = Deck::new(Random::new(3), 1024);
        let hands: Vec<f64> =
            (0..4096).map(|_| (0..16).filter(|_| deck.deal()[0] < 0.25).count() as f64).collect();
        let mean = hands.iter().sum::<f64>() / 4096.0;
        let variance = hands.iter().map(|hand| (hand - mean).powi(2)).sum::<f64>() / 4096.0;
        assert!((mean - 4.0).abs() < 0.002, "{mean}");
        assert!((variance / 3.0 - 1.0).abs() < 0.1, "{variance}");
    }

    #[test]
    fn gaps_pick_the_share_asked_for() {
        for share in [0.01, 0.5, 0.99, 1.0] {
            let gaps = Gaps::new(Random::new(4), share);
            let passed: u64 = (0..100_000).map(|_| gaps.next() + 1).sum();
            assert!((1e5 / passed as f64 / share - 1.0).abs() < 0.01);
        }
    }
}
