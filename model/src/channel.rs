//! Channels, and the programs that run on them.
//!
//! A transfer needs the channel's processor, its link and the controller's bus at once, and ends
//! when the slowest of them has served it. None of them is held during a cache miss.

use std::cell::Cell;

use crate::constants::{self, Constants};
use crate::data_set::{BLOCK_BYTES, DataSet, Run, blocks_in};
use crate::engine::{Server, Time};
use crate::machine::Machine;
use crate::params::{DiskLayout, Params, Protocol};

#[derive(Clone, Default)]
struct Path {
    processor: Server,
    /// Toward the host, and toward the storage.
    links: [Server; 2],
}

pub(crate) struct Channels {
    paths: Vec<Path>,
    next: Cell<usize>,
    kind: constants::Channel,
    /// The rate of data on the link, after framing.
    payload_mb_s: f64,
    pub runs_per_program: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Transfer {
    Read,
    Update,
    /// Writes new records, each with its count field.
    Format,
}

impl Channels {
    pub fn new(params: &Params, constants: &Constants, ranks_in_use: usize) -> Self {
        let (kind, controller) = (constants.channels[&params.channel_type], &constants.controller);
        // Linux reaches a disk by one path, so consecutive disks crowd paths as they do ranks.
        let is_crowded = params.is_linux() && params.disk_layout == DiskLayout::Consecutive;
        let paths = if is_crowded { params.channels.min(ranks_in_use) } else { params.channels };
        let is_limited = params.protocol == Protocol::Zhpf && kind.zhpf_addresses > 0.0;
        Self {
            paths: vec![Path::default(); paths],
            next: Cell::new(0),
            payload_mb_s: kind.link_mb_s.min(controller.port_mb_s)
                / (1.0 + controller.frame_overhead_pct / 100.0),
            runs_per_program: if is_limited { kind.zhpf_addresses as usize } else { usize::MAX },
            kind,
        }
    }

    pub fn processor_busy_s(&self, now: Time) -> f64 {
        self.mean(|path| path.processor.busy_s(now))
    }

    /// In the busier direction.
    pub fn link_busy_s(&self, now: Time) -> f64 {
        self.mean(|path| path.links[0].busy_s(now)).max(self.mean(|path| path.links[1].busy_s(now)))
    }

    fn mean(&self, of: impl Fn(&Path) -> f64) -> f64 {
        self.paths.iter().map(of).sum::<f64>() / self.paths.len() as f64
    }
}

/// The FICON commands that move `records` lying on `tracks`.
///
/// Without MIDAW, every area of memory takes a data-chained command: the page, an extended-format
/// suffix, and a format write's count field. With it, one command gathers a track or a new record.
pub(crate) fn data_ccws(params: &Params, records: u64, tracks: u64, transfer: Transfer) -> u64 {
    let formats = transfer == Transfer::Format;
    match (params.midaw, formats) {
        (true, false) => tracks,
        (true, true) => records,
        (false, _) => records * (1 + u64::from(params.extended_format) + u64::from(formats)),
    }
}

/// A response time as RMF divides it, with disconnect time divided again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Parts {
    pub iosq: Time,
    pub pend: Time,
    pub connect: Time,
    pub in_controller: Time,
    pub on_disk: Time,
}

impl Parts {
    pub fn add(&mut self, other: Self) {
        self.iosq += other.iosq;
        self.pend += other.pend;
        self.connect += other.connect;
        self.in_controller += other.in_controller;
        self.on_disk += other.on_disk;
    }
}

/// One channel program under way.
pub(crate) struct Program<'a> {
    machine: &'a Machine,
    path: &'a Path,
    /// Time that has been accounted for and not yet waited out, so that a hit takes one event.
    ahead: Time,
    pub parts: Parts,
    pub ccws: u64,
}

impl<'a> Program<'a> {
    pub fn start(machine: &'a Machine, iosq: Time) -> Self {
        let (channels, controller) = (&machine.channels, &machine.constants.controller);
        let index = channels.next.get();
        channels.next.set(if index + 1 == channels.paths.len() { 0 } else { index + 1 });
        let (start_us, command_us) = match machine.params.protocol {
            Protocol::Ficon => (channels.kind.ficon_start_us, controller.ficon_command_us),
            Protocol::Zhpf | Protocol::Fcp => {
                (channels.kind.zhpf_start_us, controller.zhpf_command_us)
            }
        };
        let (path, now) = (&channels.paths[index], machine.engine.now());
        let started = path.processor.serve(now, Time::us(start_us)) - now;
        let pend = started + Time::round_trip(machine.params.distance_m) + Time::us(command_us);
        Self {
            machine,
            path,
            ahead: pend,
            parts: Parts { iosq, pend, ..Parts::default() },
            ccws: 0,
        }
    }

    /// Locates each run, and moves its data.
    pub fn transfer(&mut self, data: &DataSet, runs: &[Run], transfer: Transfer) {
        let Machine { params, channels, controller, constants, engine, .. } = self.machine;
        let costs = &constants.controller;
        let (blocks, locates) = (blocks_in(runs), runs.len() as u64);
        let (bytes, records) = (blocks as f64 * BLOCK_BYTES, data.records(blocks));
        let format_us = if transfer == Transfer::Format { costs.format_record_us } else { 0.0 };
        let mut on_link = Time::to_move(bytes, channels.payload_mb_s);
        let mut moving = on_link + Time::us(records as f64 * (costs.record_us + format_us));
        let (mut locate_us, mut ccws) = (costs.address_us, 0);
        if params.protocol == Protocol::Ficon {
            let tracks =
                runs.iter().map(|run| run.pieces(controller.track_blocks).count() as u64).sum();
            let data_ccws = data_ccws(params, records, tracks, transfer);
            // The port works on the next command while the last one's data moves.
            moving = moving.max(Time::us(data_ccws as f64 * costs.ccw_us));
            if !params.midaw {
                // A data chain cannot be interleaved with other I/Os' frames.
                on_link = moving;
            }
            (locate_us, ccws) = (costs.locate_us, locates + data_ccws);
        }
        let on_processor = Time::us(ccws as f64 * channels.kind.ccw_us)
            + Time::to_move(bytes, channels.kind.dma_mb_s);
        let on_bus =
            Time::us(ccws as f64 * costs.bus_ccw_us) + Time::to_move(bytes, costs.bus_mb_s);
        let now = engine.now();
        let served = (self.path.processor.serve(now, on_processor))
            .max(self.path.links[usize::from(transfer != Transfer::Read)].serve(now, on_link))
            .max(controller.bus.serve(now, on_bus));
        self.ccws += ccws;
        self.stay_connected((served - now).max(Time::us(locates as f64 * locate_us) + moving));
    }

    pub fn stay_connected(&mut self, time: Time) {
        self.parts.connect += time;
        self.ahead += time;
    }

    /// Disconnects while the controller works.
    pub fn await_controller(&mut self, time: Time) {
        self.parts.in_controller += time;
        self.ahead += time;
    }

    /// Disconnects while drives work. They are done at the time that `work` returns.
    pub async fn await_disk(&mut self, work: impl Future<Output = Time>) {
        self.catch_up().await;
        let since = self.machine.engine.now();
        let done = work.await;
        self.parts.on_disk += done - since;
        self.ahead = done.since(self.machine.engine.now());
    }

    /// Lets the clock reach the point that the program has been accounted to.
    pub async fn catch_up(&mut self) {
        if self.ahead > Time::ZERO {
            self.machine.engine.sleep(std::mem::take(&mut self.ahead)).await;
        }
    }
}
