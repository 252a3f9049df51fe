//! Data sets, and the addresses of their pages.

use std::cell::Cell;

use crate::controller::{Revisits, Stream};

/// Addresses count blocks of 4 KB, since every page size is a multiple of that.
pub(crate) const BLOCK_BYTES: f64 = 4096.0;

/// Adjacent blocks of one data set.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub first: u64,
    pub blocks: u64,
}

/// The part of a run that lies on one track: a bit for each of the track's blocks.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub track: u64,
    pub blocks: u32,
}

impl Run {
    pub fn end(self) -> u64 {
        self.first + self.blocks
    }

    pub fn pieces(self, track_blocks: u64) -> impl Iterator<Item = Piece> {
        let (mut track, mut skip, mut left) =
            (self.first / track_blocks, self.first % track_blocks, self.blocks);
        std::iter::from_fn(move || {
            let count = left.min(track_blocks - skip);
            let piece = Piece { track, blocks: ((1 << count) - 1) << skip };
            (track, skip, left) = (track + 1, 0, left - count);
            (count > 0).then_some(piece)
        })
    }

    /// Appends this run to a list, joined to the last one if it follows on.
    pub fn append_to(self, runs: &mut Vec<Run>) {
        match runs.last_mut() {
            Some(last) if last.end() == self.first => last.blocks += self.blocks,
            _ => runs.push(self),
        }
    }
}

pub(crate) fn blocks_in(runs: &[Run]) -> u64 {
    runs.iter().map(|run| run.blocks).sum()
}

pub(crate) struct DataSet {
    /// Sets its pages and tracks apart from other data sets' in the pool and the cache.
    pub key_base: u64,
    /// Where it starts on the ranks.
    pub first_track: u64,
    pub tracks: u64,
    pub pages: u64,
    pub page_blocks: u64,
    pub first_volume: usize,
    /// Its pages are spread over this many volumes, each of which may be striped.
    pub volumes: usize,
    pub on_log_rank: bool,
    /// The share of its tracks that is in the controller's cache at the start.
    pub resident_share: f64,
    pub stream: Stream,
    pub revisits: Revisits,
    /// Blocks written in sequence so far.
    pub appended: Cell<u64>,
}

impl DataSet {
    pub fn page(&self, page: u64) -> Run {
        Run { first: page * self.page_blocks, blocks: self.page_blocks }
    }

    pub fn page_bytes(&self) -> f64 {
        self.page_blocks as f64 * BLOCK_BYTES
    }

    pub fn key(&self, page_or_track: u64) -> u64 {
        self.key_base.wrapping_add(page_or_track)
    }

    /// A record is a page, or half of a 32 KB one.
    pub fn records(&self, blocks: u64) -> u64 {
        blocks.div_ceil(self.page_blocks.min(4))
    }
}
