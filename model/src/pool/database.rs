//! Tables that transactions use at random, through buffer pools that are already warm.
//!
//! A pool starts empty in memory, but stands for one in its steady state: a page that the run has
//! not touched yet is in it with the chance that Che's approximation gives. That chance runs out
//! over the pool's horizon, by when the run itself has filled it. From there on it is a plain LRU.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::Pool;
use super::che::{self, Group, Misses};
use super::deferred_write::DeferredWrites;
use super::popularity::Popularity;
use crate::controller::{Access, Writing};
use crate::counters::Count;
use crate::data_set::{BLOCK_BYTES, DataSet, Run};
use crate::engine::Time;
use crate::lru::Class;
use crate::machine::Machine;
use crate::params::{CacheState, GB};
use crate::random::{Deck, below, scramble};
use crate::thread::Thread;

/// A table or one level of an index, as the transactions use it.
pub(crate) struct Usage {
    pub pages: u64,
    pub page_blocks: u64,
    /// The pages lie scattered among this many.
    pub among_pages: u64,
    pub skew: f64,
    pub getpages_per_tx: f64,
    pub updates_per_tx: f64,
    /// Which of the database's pools it goes through.
    pub pool: usize,
}

/// The steady state of one band of pages.
#[derive(Clone, Copy, Default)]
struct Chances {
    rate: f64,
    /// So popular that it keeps its buffer for good, and need not go through the LRU.
    never_leaves: bool,
    in_page_cache: f64,
    in_controller: f64,
    /// That an update finds the page unchanged, and so leads to a write.
    is_clean: f64,
}

struct Table {
    usage: Usage,
    data: Rc<DataSet>,
    popularity: Popularity,
    chances: RefCell<Vec<Chances>>,
    deck: Deck,
    writes: DeferredWrites,
}

pub(crate) struct Database {
    machine: Rc<Machine>,
    /// Each with its horizon.
    pools: Vec<(Rc<Pool>, Cell<f64>)>,
    tables: Vec<Table>,
    read_ahead_pages: f64,
    transactions: Cell<u64>,
}

/// What a getpage leaves to be done.
pub(crate) struct Fault {
    table: usize,
    page: u64,
    band: usize,
    /// Decides whether a cache holds a page that the pool lacks.
    miss: Option<f64>,
    needs_write: bool,
}

impl Table {
    /// Of the bands, by how often each page is referenced in `per_tx` references.
    fn groups(&self, per_tx: f64) -> impl Iterator<Item = Group> {
        self.popularity.bands.iter().map(move |band| Group {
            blocks: (band.pages * self.usage.page_blocks) as f64,
            rate: per_tx * band.share / band.pages as f64,
        })
    }

    fn address(&self, page: u64) -> Run {
        self.data.page(below(scramble(self.data.key(page)), self.data.pages))
    }
}

impl Database {
    pub fn new(
        machine: &Rc<Machine>,
        pools: Vec<Rc<Pool>>,
        usages: Vec<Usage>,
        read_ahead_pages: f64,
    ) -> Self {
        let volumes = machine.constants.host.volumes as usize;
        let table = |usage: Usage| {
            let data =
                Rc::new(machine.allocate(usage.among_pages, usage.page_blocks, volumes, false));
            Table {
                popularity: Popularity::zipf(usage.pages, usage.skew),
                chances: RefCell::default(),
                deck: Deck::new(machine.random.fork(), 2048),
                writes: DeferredWrites::new(machine, data.clone(), Writing::Scattered),
                data,
                usage,
            }
        };
        let database = Self {
            machine: machine.clone(),
            pools: pools.into_iter().map(|pool| (pool, Cell::new(0.0))).collect(),
            tables: usages.into_iter().map(table).collect(),
            read_ahead_pages,
            transactions: Cell::new(0),
        };
        database.settle();
        database
    }

    /// Moves the pools' clock on. How much prefetch competes for them is known only from the run,
    /// so the steady state is worked out again as the run grows.
    pub fn begin_transaction(&self) {
        let count = self.transactions.get() + 1;
        self.transactions.set(count);
        let has_prefetch = || self.pools.iter().any(|(pool, _)| pool.prefetched_blocks.get() > 0);
        if count >= 32 && count.is_power_of_two() && count.ilog2() % 2 == 1 && has_prefetch() {
            self.settle();
        }
    }

    /// Asks the pool for one of a table's pages. A hit needs no waiting, and returns nothing.
    pub fn getpage(&self, index: usize, updates: bool) -> Option<Fault> {
        let table = &self.tables[index];
        let [quantile, warmth, luck, cleanness] = table.deck.deal();
        let band = table.popularity.band_at(quantile);
        let chances = &table.chances.borrow()[band];
        let needs_write = updates && cleanness < chances.is_clean;
        self.machine.counters.add(Count::PoolRequests, 1.0);
        if chances.never_leaves && !needs_write {
            return None;
        }
        let (pool, horizon) = &self.pools[table.usage.pool];
        let page = table.popularity.page_in(band, &self.machine.random);
        let warm_for = horizon.get() - self.transactions.get() as f64;
        let is_hit = chances.never_leaves
            || pool.touch(&table.data, page, Class::Random)
            || warmth < che::seen_within(chances.rate, warm_for);
        self.machine.engine.charge(1);
        (needs_write || !is_hit).then(|| Fault {
            table: index,
            page,
            band,
            miss: (!is_hit).then_some(luck),
            needs_write,
        })
    }

    /// In the steady state, each page that is newly changed pushes one like it out to be written.
    pub async fn resolve(&self, thread: &mut Thread, fault: Fault) {
        let table = &self.tables[fault.table];
        let address = table.address(fault.page);
        if let Some(luck) = fault.miss {
            let chances = table.chances.borrow()[fault.band];
            self.read(thread, table, address, chances, luck).await;
        }
        if fault.needs_write {
            table.writes.add(thread, address).await;
        }
    }

    async fn read(
        &self,
        thread: &mut Thread,
        table: &Table,
        mut run: Run,
        chances: Chances,
        luck: f64,
    ) {
        let Machine { params, constants, counters, random, .. } = &*self.machine;
        // Popular rows lie scattered, so the neighbours that read-ahead brings are not asked for.
        let neighbours = (self.read_ahead_pages + random.uniform()) as u64;
        for _ in 0..neighbours {
            let unwanted = table.usage.pages + random.below(1 << 40);
            self.pools[table.usage.pool].0.touch(&table.data, unwanted, Class::Sequential);
            run.blocks += table.data.page_blocks;
        }
        counters.add(Count::PoolMisses, 1.0 + neighbours as f64);
        if luck < chances.in_page_cache {
            let copy_us =
                constants.linux.file_system_us + constants.linux.copy_page_us * run.blocks as f64;
            return thread.work_for_io(copy_us, Time::ZERO);
        }
        let in_file_system = params.is_linux() && params.io_mode.uses_file_system();
        if in_file_system && random.uniform() * 100.0 < constants.linux.metadata_read_pct {
            let block_map = Run { blocks: 1, ..table.address(random.bits()) };
            thread.read(&table.data, &[block_map], Access::Steady { hit: false }).await;
        }
        let hit =
            luck < chances.in_page_cache + (1.0 - chances.in_page_cache) * chances.in_controller;
        thread.read_now(&table.data, run, Access::Steady { hit }).await;
    }

    fn settle(&self) {
        let dirty_horizons: Vec<f64> =
            (0..self.pools.len()).map(|pool| self.settle_pool(pool)).collect();
        let misses_of = |table: &Table| {
            let horizon = self.pools[table.usage.pool].1.get();
            table
                .groups(table.usage.getpages_per_tx)
                .map(|group| Misses::of(group, horizon))
                .collect::<Vec<_>>()
        };
        let misses: Vec<Misses> = self.tables.iter().flat_map(misses_of).collect();
        let (page_cache, controller) = self.second_horizons(&misses);
        let (params, mut misses) = (&self.machine.params, misses.into_iter());
        for table in &self.tables {
            let bands = table
                .groups(table.usage.getpages_per_tx)
                .zip(table.groups(table.usage.updates_per_tx));
            let chances = bands.zip(&mut misses).map(|((reads, updates), misses)| {
                let in_page_cache = misses.hit_chance(page_cache);
                let in_either = misses.hit_chance(controller).max(in_page_cache);
                Chances {
                    rate: reads.rate,
                    never_leaves: reads.never_leaves(self.pools[table.usage.pool].1.get()),
                    in_page_cache,
                    in_controller: params.controller_hit_chance(
                        (in_either - in_page_cache) / (1.0 - in_page_cache).max(1e-12),
                    ),
                    is_clean: 1.0
                        - che::seen_within(updates.rate, dirty_horizons[table.usage.pool]),
                }
            });
            table.chances.replace(chances.collect());
        }
    }

    /// Sets the pool's horizon, and returns how long a changed page stays before it is written:
    /// until changed pages pass their threshold, a checkpoint comes, or its buffer is stolen.
    fn settle_pool(&self, index: usize) -> f64 {
        let Machine { params, constants, .. } = &*self.machine;
        let (pool, horizon) = &self.pools[index];
        let tables = || self.tables.iter().filter(|table| table.usage.pool == index);
        let reads: Vec<Group> =
            tables().flat_map(|table| table.groups(table.usage.getpages_per_tx)).collect();
        let updates: Vec<Group> =
            tables().flat_map(|table| table.groups(table.usage.updates_per_tx)).collect();
        let capacity = pool.capacity_blocks();
        let prefetch_rate =
            pool.prefetched_blocks.get() as f64 / self.transactions.get().max(1) as f64;
        let most_prefetched = capacity * params.sequential_steal_pct / 100.0;
        horizon.set(che::horizon(capacity, |span| {
            che::blocks_seen(&reads, span) + most_prefetched.min(prefetch_rate * span)
        }));
        let kept = reads.iter().filter(|group| group.never_leaves(horizon.get()));
        pool.set_aside(kept.map(|group| group.blocks).sum());
        let threshold = che::horizon(capacity * params.changed_pages_pct / 100.0, |span| {
            che::blocks_seen(&updates, span)
        });
        let updates_per_tx: f64 = self.tables.iter().map(|table| table.usage.updates_per_tx).sum();
        threshold.min(horizon.get()).min(constants.db2.checkpoint_updates / updates_per_tx)
    }

    /// Of Linux's page cache, which has the memory that the pool leaves, and of the controller's.
    fn second_horizons(&self, misses: &[Misses]) -> (f64, f64) {
        let Machine { params, constants, controller, .. } = &*self.machine;
        let read_with = 1.0 + self.read_ahead_pages;
        let mut page_cache = 0.0;
        if params.is_linux() && params.io_mode.uses_page_cache() {
            let memory_gb = params
                .memory_gb
                .unwrap_or(params.buffer_pool_gb * 100.0 / constants.linux.pool_memory_pct);
            let spare_gb =
                memory_gb * (1.0 - constants.linux.free_memory_pct / 100.0) - params.buffer_pool_gb;
            page_cache = che::second_horizon(spare_gb * GB / BLOCK_BYTES / read_with, misses);
        }
        if params.cache_state != CacheState::Warm {
            return (page_cache, 0.0);
        }
        let has_scans = self.machine.counters.get(Count::BytesAsked) > 0.0;
        let blocks = if has_scans {
            controller.cache.random_blocks()
        } else {
            controller.cache.capacity_blocks()
        };
        (page_cache, che::second_horizon(blocks / read_with, misses))
    }
}
