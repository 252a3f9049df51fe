//! Zipf popularity over any number of pages, in a few dozen bands of equally popular ones.

use crate::random::Random;

/// Each band is this much wider than the last.
const GROWTH: f64 = 1.3;
const GUIDE_ENTRIES: usize = 256;

pub(crate) struct Band {
    first_page: u64,
    pub pages: u64,
    /// The chance that a reference goes to this band, and to one before it.
    pub share: f64,
    share_before: f64,
}

/// Page 0 is the most popular.
pub(crate) struct Popularity {
    pub bands: Vec<Band>,
    /// The first band that each slice of the quantiles can fall in.
    guide: Vec<u8>,
}

impl Popularity {
    pub fn zipf(pages: u64, skew: f64) -> Self {
        // The sum of k^-skew over a band, as the integral between its half-way points.
        let integral = |to: u64| {
            let log = libm::log(to as f64 + 0.5);
            if skew == 1.0 { log } else { libm::expm1((1.0 - skew) * log) / (1.0 - skew) }
        };
        let (start, total) = (integral(0), integral(pages) - integral(0));
        let (mut bands, mut first_page, mut share_before) = (Vec::new(), 0, 0.0);
        while first_page < pages {
            let end = ((first_page as f64 * GROWTH) as u64).clamp(first_page + 1, pages);
            let share = ((integral(end) - start) / total - share_before).max(f64::MIN_POSITIVE);
            let count = end - first_page;
            bands.push(Band { first_page, pages: count, share, share_before });
            (first_page, share_before) = (end, share_before + share);
        }
        let first_band = |slice| {
            let quantile = slice as f64 / GUIDE_ENTRIES as f64;
            bands.partition_point(|band| band.share_before <= quantile) as u8 - 1
        };
        Self { guide: (0..GUIDE_ENTRIES).map(first_band).collect(), bands }
    }

    /// The band at a quantile of the references.
    pub fn band_at(&self, quantile: f64) -> usize {
        let mut index = usize::from(self.guide[(quantile * GUIDE_ENTRIES as f64) as usize]);
        while self.bands.get(index + 1).is_some_and(|next| next.share_before <= quantile) {
            index += 1;
        }
        index
    }

    /// Drawn afresh, never from a deck: that would revisit each page at even intervals.
    pub fn page_in(&self, band: usize, random: &Random) -> u64 {
        self.bands[band].first_page + random.below(self.bands[band].pages)
    }
}
