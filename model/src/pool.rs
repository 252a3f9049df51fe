//! The buffer pool.

pub(crate) mod che;
pub(crate) mod database;
pub(crate) mod deferred_write;
pub(crate) mod popularity;
pub(crate) mod prefetch;

use std::cell::{Cell, RefCell};

use crate::data_set::{BLOCK_BYTES, DataSet};
use crate::lru::{Class, Lru};
use crate::params::Params;

/// Prefetched pages that are waiting to be read do not shrink with a scaled-down pool.
const PREFETCH_WINDOW_BLOCKS: f64 = 64.0;

pub(crate) struct Pool {
    pages: RefCell<Lru<()>>,
    /// The pool's size in pages, whatever the scale.
    buffers: u64,
    prefetched_blocks: Cell<u64>,
}

impl Pool {
    pub fn new(params: &Params, bytes: f64, scale: f64) -> Self {
        let buffers = (bytes / params.page_bytes()).round().max(1.0);
        let blocks = buffers * params.page_bytes() / BLOCK_BYTES;
        let window = blocks.min(PREFETCH_WINDOW_BLOCKS);
        let capacity = (window + (blocks - window) / scale).round() as u64;
        Self {
            pages: RefCell::new(Lru::new(capacity, params.sequential_steal_pct / 100.0)),
            buffers: buffers as u64,
            prefetched_blocks: Cell::new(0),
        }
    }

    pub fn capacity_blocks(&self) -> f64 {
        self.pages.borrow().capacity() as f64
    }

    /// Keeps buffers for pages that never leave.
    pub fn set_aside(&self, blocks: f64) {
        self.pages.borrow_mut().set_aside(blocks as u64);
    }

    /// Gives the page a buffer, and says whether it had one.
    pub fn touch(&self, data: &DataSet, page: u64, class: Class) -> bool {
        let (was_held, _) =
            self.pages.borrow_mut().touch(data.key(page), class, data.page_blocks as u32);
        if !was_held && class == Class::Sequential {
            self.prefetched_blocks.set(self.prefetched_blocks.get() + data.page_blocks);
        }
        was_held
    }

    /// Gives buffers to prefetched pages that it lacks, and that nobody will ask for again.
    pub fn pass(&self, blocks: u64) {
        self.pages.borrow_mut().pass(blocks);
        self.prefetched_blocks.set(self.prefetched_blocks.get() + blocks);
    }

    /// Whether, at full size, so many prefetched pages stay while so many others are read.
    pub fn would_keep(&self, prefetched: f64, others: f64, sequential_pct: f64) -> bool {
        let buffers = self.buffers as f64;
        prefetched <= buffers * sequential_pct / 100.0 && prefetched + others <= buffers
    }

    /// The pages in one prefetch I/O of `kb`. A small pool allows fewer.
    pub fn prefetch_quantity(&self, data: &DataSet, kb: f64) -> u64 {
        let most_kb = match self.buffers * data.page_blocks {
            0..224 => 32.0,
            224..1000 => 64.0,
            1000..40_000 => 128.0,
            _ => kb,
        };
        ((kb.min(most_kb) * 1024.0 / data.page_bytes()) as u64).max(1)
    }
}
