//! Everything that is counted during a run. Each count only grows, so that any period is the
//! difference of two readings, and can be scaled to a longer one.

use std::cell::Cell;
use std::ops::Index;

use crate::engine::Time;

/// Times are in seconds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Count {
    Clock,
    PagesDone,
    QueryPages,
    RunstatsPages,
    BytesAsked,

    Arrivals,
    Completions,
    Response,
    TransactionCpu,
    TransactionZiip,
    IoCpu,
    SyncReads,
    LogWrites,
    ZHyperLinkIos,

    PoolRequests,
    PoolMisses,

    Programs,
    Ccws,
    Iosq,
    Pend,
    Disconnect,
    Connect,

    CacheRequests,
    CacheMisses,
    TracksStaged,
    TracksPrestaged,
    BytesStaged,
    StageTime,

    CpuBusy,
    ZiipBusy,
    ChannelBusy,
    LinkBusy,
    BusBusy,
    AdapterBusy,
    DriveBusy,

    InProcessor,
    InVolume,
    InChannel,
    InController,
    InDisk,
    InLog,
}

const COUNTS: usize = Count::InLog as usize + 1;

pub(crate) struct Counters([Cell<f64>; COUNTS]);

impl Counters {
    pub fn new() -> Self {
        Self([const { Cell::new(0.0) }; COUNTS])
    }

    pub fn add(&self, count: Count, amount: f64) {
        self.set(count, self.get(count) + amount);
    }

    pub fn add_time(&self, count: Count, span: Time) {
        self.add(count, span.seconds());
    }

    pub fn set(&self, count: Count, total: f64) {
        self.0[count as usize].set(total);
    }

    pub fn get(&self, count: Count) -> f64 {
        self.0[count as usize].get()
    }

    pub fn read(&self) -> Totals {
        Totals(std::array::from_fn(|index| self.0[index].get()))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Totals([f64; COUNTS]);

impl Totals {
    pub const ZERO: Self = Self([0.0; COUNTS]);

    /// These totals, and `times` the other's.
    pub fn plus(&self, times: f64, other: &Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + times * other.0[index]))
    }

    pub fn since(&self, earlier: &Self) -> Self {
        self.plus(-1.0, earlier)
    }

    pub fn times(&self, factor: f64) -> Self {
        Self::ZERO.plus(factor, self)
    }

    pub fn ratio(&self, count: Count, per: Count) -> Option<f64> {
        (self[per] > 0.0).then(|| self[count] / self[per])
    }
}

impl Index<Count> for Totals {
    type Output = f64;
    fn index(&self, count: Count) -> &f64 {
        &self.0[count as usize]
    }
}
