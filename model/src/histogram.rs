use crate::engine::Time;

/// Response times, in buckets that are at most 1.6 % wide.
#[derive(Default)]
pub(crate) struct Histogram(Vec<u32>);

impl Histogram {
    /// A float's exponent and the first six bits of its fraction number its bucket.
    const SHIFT: u32 = 46;
    const FIRST: u64 = 1e-7_f64.to_bits() >> Self::SHIFT;

    pub fn add(&mut self, time: Time) {
        let bucket = (time.seconds().to_bits() >> Self::SHIFT).saturating_sub(Self::FIRST) as usize;
        if bucket >= self.0.len() {
            self.0.resize(bucket + 1, 0);
        }
        self.0[bucket] += 1;
    }

    pub fn quantile(&self, share: f64) -> Option<Time> {
        let edge = |bucket: usize| f64::from_bits((bucket as u64 + Self::FIRST) << Self::SHIFT);
        let mut left = share * self.0.iter().map(|&count| f64::from(count)).sum::<f64>();
        for (bucket, &count) in self.0.iter().enumerate() {
            let count = f64::from(count);
            if count > 0.0 && left <= count {
                return Some(Time::s(
                    edge(bucket) + (edge(bucket + 1) - edge(bucket)) * left / count,
                ));
            }
            left -= count;
        }
        None
    }
}

#[test]
fn the_tail_of_an_exponential_is_found() {
    let (random, mut histogram) = (crate::random::Random::new(1), Histogram::default());
    for _ in 0..500_000 {
        histogram.add(Time::ms(random.exponential()));
    }
    let found = histogram.quantile(0.99).unwrap() / Time::ms(libm::log(100.0));
    assert!((found - 1.0).abs() < 0.01, "{found}");
}
