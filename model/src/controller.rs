//! The storage controller: how it answers a read from its cache, and stages what is missing.

mod adaptive;
mod cache;
mod list;
mod prestage;
mod stage;
mod write;

use std::rc::Rc;

use crate::channel::{Program, Transfer};
use crate::constants;
use crate::counters::Count;
use crate::data_set::{DataSet, Run};
use crate::engine::{Server, Signal, Time};
use crate::lru::Class;
use crate::machine::Machine;
use crate::params::{GB, Params, Protocol};
use crate::rank::Ranks;
use crate::workload::{Course, Shape};
pub(crate) use adaptive::Revisits;
use cache::{Cache, Found, Reader};
pub(crate) use prestage::Stream;
use stage::Stage;
use write::WriteCache;
pub(crate) use write::Writing;

/// What kind of read an I/O is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// One page. It is `scattered` unless the reader is working its way up the data set.
    Page { scattered: bool },
    /// List prefetch.
    List { scattered: bool },
    /// Sequential prefetch, which the host declares as such.
    Sequential,
    /// A read of a steady random load, whose outcome the cache's steady state has decided.
    Steady { hit: bool },
}

impl Access {
    fn reader(self) -> Reader {
        match self {
            Self::Page { scattered: true }
            | Self::List { scattered: true }
            | Self::Steady { .. } => Reader::Scattered,
            _ => Reader::Ascending,
        }
    }
}

pub(crate) struct Controller {
    pub cache: Cache,
    /// What its ranks can use of the cache, whatever the scale.
    pub full_cache_bytes: f64,
    pub bus: Server,
    pub track_blocks: u64,
    pub write_cache: WriteCache,
    stages_records: bool,
    optimizes_lists: bool,
    miss: Time,
}

impl Controller {
    pub fn new(
        params: &Params,
        costs: &constants::Controller,
        ranks: &Ranks,
        scale: f64,
        shape: &Shape,
    ) -> Self {
        let track_blocks = costs.track_kb as u64 / 4;
        // A rank is cached by its own server alone.
        let reachable = if ranks.in_use == 1 { 0.5 } else { 1.0 };
        let is_steady = matches!(shape.course, Course::Endless { .. });
        let full_bytes = params.cache_gb * GB * reachable;
        let optimizes_lists = params.protocol == Protocol::Zhpf && params.list_prefetch_optimizer;
        Self {
            cache: Cache::new(
                full_bytes,
                costs.sequential_cache_pct / 100.0,
                scale,
                params.streams,
                shape,
            ),
            full_cache_bytes: full_bytes,
            bus: Server::default(),
            track_blocks,
            write_cache: WriteCache::new(params, ranks, scale, is_steady),
            stages_records: optimizes_lists || params.protocol == Protocol::Fcp,
            optimizes_lists,
            miss: Time::us(costs.miss_us),
        }
    }

    /// Whether a read of `run` would be a hit at this instant.
    pub fn holds(&self, data: &DataSet, run: Run, access: Access) -> bool {
        match access {
            Access::Steady { hit } => hit,
            _ => run
                .pieces(self.track_blocks)
                .all(|piece| matches!(self.cache.find(data, piece, access.reader()), Found::Held)),
        }
    }

    pub async fn read(
        &self,
        machine: &Rc<Machine>,
        program: &mut Program<'_>,
        data: &Rc<DataSet>,
        runs: &[Run],
        access: Access,
    ) {
        let is_hit = match access {
            Access::Steady { hit } => hit,
            _ => data.resident_share >= 1.0,
        };
        match access {
            _ if is_hit => {
                machine.counters.add(Count::CacheRequests, runs.len() as f64);
                program.transfer(data, runs, Transfer::Read);
            }
            Access::Steady { .. } => self.read_missing(machine, program, data, runs).await,
            Access::Sequential => list::read(machine, program, data, runs, access).await,
            Access::List { .. } if self.optimizes_lists => {
                list::read(machine, program, data, runs, access).await;
            }
            Access::List { .. } | Access::Page { .. } => {
                self.read_run_by_run(machine, program, data, runs, access.reader()).await;
            }
        }
    }

    async fn read_missing(
        &self,
        machine: &Machine,
        program: &mut Program<'_>,
        data: &DataSet,
        runs: &[Run],
    ) {
        machine.counters.add(Count::CacheRequests, runs.len() as f64);
        machine.counters.add(Count::CacheMisses, runs.len() as f64);
        for piece in runs.iter().flat_map(|run| run.pieces(self.track_blocks)) {
            let stage = Stage::for_miss(adaptive::widened(machine, data, piece, 0), false);
            program.await_disk(stage.read(machine, data)).await;
        }
        program.await_controller(self.miss);
        program.transfer(data, runs, Transfer::Read);
    }

    /// The controller sees one run at a time, and the I/O waits for each stage in turn.
    async fn read_run_by_run(
        &self,
        machine: &Rc<Machine>,
        program: &mut Program<'_>,
        data: &Rc<DataSet>,
        runs: &[Run],
        reader: Reader,
    ) {
        for &run in runs {
            program.catch_up().await;
            machine.counters.add(Count::CacheRequests, 1.0);
            prestage::observe_run(machine, data, run);
            for (index, piece) in run.pieces(self.track_blocks).enumerate() {
                match self.cache.find(data, piece, reader) {
                    Found::Held => continue,
                    Found::Arriving(arrival) => {
                        program.await_disk(arrived(machine, &arrival)).await
                    }
                    Found::Absent { visits } => {
                        // RMF judges a request by its first track.
                        machine.counters.add(Count::CacheMisses, f64::from(index == 0));
                        let (piece, arrival) =
                            (adaptive::widened(machine, data, piece, visits), Rc::default());
                        self.cache.expect(data, piece, Class::Random, &arrival);
                        let stage = Stage::for_miss(piece, reader == Reader::Scattered);
                        program.await_disk(stage.deliver(machine, data, &arrival)).await;
                    }
                }
                program.await_controller(self.miss);
            }
            program.transfer(data, &[run], Transfer::Read);
        }
    }

    fn whole_track(&self) -> u32 {
        (1 << self.track_blocks) - 1
    }
}

async fn arrived(machine: &Machine, arrival: &Signal) -> Time {
    arrival.wait(&machine.engine).await;
    machine.engine.now()
}
