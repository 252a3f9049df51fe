//! The layers of one configuration, put together.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use crate::channel::Channels;
use crate::constants::Constants;
use crate::controller::Controller;
use crate::counters::{Count, Counters, Totals};
use crate::data_set::DataSet;
use crate::engine::Engine;
use crate::histogram::Histogram;
use crate::host::Host;
use crate::params::{CacheState, GB, Params};
use crate::pool::Pool;
use crate::random::{Random, scramble};
use crate::rank::Ranks;
use crate::workload::Shape;
use crate::zhyperlink::ZHyperLink;

pub(crate) struct Machine {
    pub params: Params,
    pub constants: Arc<Constants>,
    pub shape: Shape,
    /// A scaled-down run stands for this many times its data and memory. Otherwise 1.
    pub scale: f64,
    pub engine: Rc<Engine>,
    pub random: Random,
    pub counters: Counters,
    pub responses: RefCell<Histogram>,
    /// Set once an open load has filled every place in the system.
    pub overflowed: Cell<bool>,

    pub pool: Rc<Pool>,
    pub host: Host,
    pub zhyperlink: ZHyperLink,
    pub channels: Channels,
    pub controller: Controller,
    pub ranks: Rc<Ranks>,

    allocated: Cell<Allocated>,
    unfinished: Cell<usize>,
}

#[derive(Clone, Copy, Default)]
struct Allocated {
    data_sets: u64,
    tracks: u64,
    log_tracks: u64,
    volumes: usize,
}

/// Owns a machine, and ends its processes, which hold references to it, when dropped.
pub(crate) struct Running(pub Rc<Machine>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.engine.clear();
    }
}

impl Machine {
    pub fn build(params: Params, constants: Arc<Constants>, shape: Shape, scale: f64) -> Running {
        let random = Random::new(params.seed);
        let ranks = Ranks::new(&params, &constants, shape.data_bytes, &random.fork());
        Running(Rc::new(Self {
            pool: Rc::new(Pool::new(&params, params.buffer_pool_gb * GB, scale)),
            host: Host::new(&params, &constants),
            zhyperlink: ZHyperLink::new(&params, &constants.zhyperlink),
            channels: Channels::new(&params, &constants, ranks.in_use),
            controller: Controller::new(&params, &constants.controller, &ranks, scale, &shape),
            ranks: Rc::new(ranks),
            engine: Rc::default(),
            counters: Counters::new(),
            responses: RefCell::default(),
            overflowed: Cell::new(false),
            allocated: Cell::default(),
            unfinished: Cell::new(0),
            params,
            constants,
            shape,
            scale,
            random,
        }))
    }

    /// Starts a part of a finite workload. The run ends with the last of them.
    pub fn start(self: &Rc<Self>, part: impl Future<Output = ()> + 'static) {
        self.unfinished.set(self.unfinished.get() + 1);
        let machine = self.clone();
        self.engine.spawn(async move {
            part.await;
            if machine.unfinished.replace(machine.unfinished.get() - 1) == 1 {
                machine.controller.write_cache.return_lent_room(&machine.engine).await;
                machine.engine.halt();
            }
        });
    }

    /// The table, split into `streams` partitions.
    pub fn partitions(&self) -> Vec<Rc<DataSet>> {
        let Params { table_pages, page_kb, .. } = self.params;
        let streams = self.params.streams.min(table_pages);
        let cached_bytes = self.controller.full_cache_bytes / self.scale;
        let resident_share = match self.params.cache_state {
            CacheState::Resident => 1.0,
            CacheState::Warm if !self.shape.has_transactions => {
                cached_bytes / self.params.table_bytes()
            }
            CacheState::Warm | CacheState::Cold => 0.0,
        };
        let partition = |index| {
            let pages = table_pages / streams + u64::from(index < table_pages % streams);
            Rc::new(DataSet { resident_share, ..self.allocate(pages, page_kb / 4, 1, false) })
        };
        (0..streams).map(partition).collect()
    }

    /// A data set on the next free tracks, and on volumes of its own.
    pub fn allocate(
        &self,
        pages: u64,
        page_blocks: u64,
        volumes: usize,
        on_log_rank: bool,
    ) -> DataSet {
        let mut allocated = self.allocated.get();
        let tracks = (pages * page_blocks).div_ceil(self.controller.track_blocks);
        let stripe = self.ranks.tracks_per_stripe();
        let next = if on_log_rank { &mut allocated.log_tracks } else { &mut allocated.tracks };
        let first_track = *next;
        // An odd number of stripes each, so that equal data sets do not all start on one rank.
        *next += (((tracks as f64 * self.scale) as u64).div_ceil(stripe) | 1) * stripe;
        let first_volume = allocated.volumes;
        allocated.volumes += volumes * self.params.stripes;
        self.host.add_volumes(allocated.volumes);
        self.allocated.set(allocated);
        DataSet {
            key_base: self.fresh_key_base(),
            first_track,
            tracks,
            pages,
            page_blocks,
            first_volume,
            volumes,
            on_log_rank,
            resident_share: 0.0,
            stream: Default::default(),
            revisits: Default::default(),
            appended: Cell::default(),
        }
    }

    /// Other data in the same place: none of it is in the pool.
    pub fn replace(&self, data: &DataSet) -> Rc<DataSet> {
        let (key_base, stream, revisits) =
            (self.fresh_key_base(), Default::default(), Default::default());
        Rc::new(DataSet { key_base, stream, revisits, appended: Cell::default(), ..*data })
    }

    fn fresh_key_base(&self) -> u64 {
        let mut allocated = self.allocated.get();
        allocated.data_sets += 1;
        self.allocated.set(allocated);
        scramble(allocated.data_sets)
    }

    /// All counts as of this instant.
    pub fn totals(&self) -> Totals {
        let (counters, now) = (&self.counters, self.engine.now());
        counters.set(Count::Clock, now.seconds());
        counters.set(Count::CpuBusy, self.host.cpus.busy_s(now));
        counters.set(Count::ZiipBusy, self.host.ziips.busy_s(now));
        counters.set(Count::ChannelBusy, self.channels.processor_busy_s(now));
        counters.set(Count::LinkBusy, self.channels.link_busy_s(now));
        counters.set(Count::BusBusy, self.controller.bus.busy_s(now));
        counters.set(Count::AdapterBusy, self.ranks.adapter_busy_s(now));
        counters.set(Count::DriveBusy, self.ranks.drive_busy_s(now));
        counters.read()
    }
}
