//! Writes end once they are in the non-volatile cache, and are destaged from there. When it is
//! full, they wait.

use std::rc::Rc;

use super::Controller;
use crate::channel::{Program, Transfer};
use crate::data_set::{BLOCK_BYTES, DataSet, Run, blocks_in};
use crate::engine::{Engine, Slots, Time};
use crate::machine::Machine;
use crate::params::{GB, Params, Replication};
use crate::rank::Ranks;

/// Under a steady load the write cache sits at its destage threshold, and only the room above that
/// takes up a burst. This many writes for each rank are enough to keep its drives busy.
const STEADY_ROOM_PER_RANK: usize = 64;
/// The share of the write cache that is held back from destage.
const DESTAGE_THRESHOLD: f64 = 0.5;
/// Even data that all fits in the write cache is destaged now and then.
const MOST_REWRITTEN: f64 = 0.95;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writing {
    /// Changed pages, anywhere.
    Scattered,
    /// The next pages of a data set that was formatted before.
    Appended,
    /// The next pages of a new data set.
    Formatted,
    /// Appended, though it loses its sequence if it shares ranks with transactions' data.
    Log,
}

pub(crate) struct WriteCache {
    /// Each server's room, in destaged units: stripes, or under a steady load any write.
    servers: [Slots; 2],
    /// Room that a scaled-down cache has beyond its share, since the destages in flight, which the
    /// drives reorder, do not shrink with it.
    lent: usize,
}

impl WriteCache {
    pub fn new(params: &Params, ranks: &Ranks, scale: f64, is_steady: bool) -> Self {
        let (bytes, ranks_each) = (params.nvs_gb * GB / 2.0, ranks.in_use.div_ceil(2));
        let (room, least) = if is_steady {
            (((bytes / params.page_bytes()) as usize).min(STEADY_ROOM_PER_RANK * ranks_each), 0)
        } else {
            let stripes =
                (bytes / (ranks.tracks_per_stripe() as f64 * ranks.track_bytes())).round();
            let in_flight = (stripes as usize).min(ranks.destages_each * ranks_each);
            ((stripes / scale).round() as usize, in_flight)
        };
        let servers = [(); 2].map(|()| Slots::new(room.max(least).max(1)));
        Self { servers, lent: least.saturating_sub(room) }
    }

    /// Waits until no more is left to destage than its own room holds.
    pub async fn return_lent_room(&self, engine: &Engine) {
        for server in &self.servers {
            for _ in 0..self.lent {
                server.acquire(engine).await;
            }
        }
    }
}

impl Controller {
    pub async fn write(
        &self,
        machine: &Rc<Machine>,
        program: &mut Program<'_>,
        data: &Rc<DataSet>,
        runs: &[Run],
        writing: Writing,
    ) {
        let (params, costs) = (&machine.params, &machine.constants.controller);
        let accepted = async {
            self.accept(machine, data, runs, writing).await;
            machine.engine.now()
        };
        program.await_disk(accepted).await;
        let transfer =
            if writing == Writing::Formatted { Transfer::Format } else { Transfer::Update };
        program.transfer(data, runs, transfer);
        program.stay_connected(Time::us(costs.write_us));
        if params.replication == Replication::MetroMirror {
            let sending = Time::to_move(blocks_in(runs) as f64 * BLOCK_BYTES, costs.port_mb_s);
            program.await_controller(
                Time::us(costs.mirror_us) + Time::round_trip(params.mirror_distance_m) + sending,
            );
        }
    }

    /// Takes room in the write cache, and starts the destage that will free it.
    pub async fn accept(
        &self,
        machine: &Rc<Machine>,
        data: &Rc<DataSet>,
        runs: &[Run],
        writing: Writing,
    ) {
        let is_mixed_log =
            writing == Writing::Log && machine.shape.has_transactions && !data.on_log_rank;
        if writing == Writing::Scattered || is_mixed_log {
            // A page that is written again while it is still in the write cache is destaged once.
            let rewritten = if is_mixed_log {
                0.0
            } else {
                (DESTAGE_THRESHOLD * machine.params.nvs_gb / machine.params.active_gb)
                    .min(MOST_REWRITTEN)
            };
            for &run in runs {
                if machine.random.uniform() >= rewritten {
                    self.destage_run(machine, data, run).await;
                }
            }
        } else {
            self.destage_full_stripes(machine, data, blocks_in(runs)).await;
        }
    }

    async fn destage_run(&self, machine: &Rc<Machine>, data: &DataSet, run: Run) {
        let block_bytes = machine.ranks.track_bytes() / self.track_blocks as f64;
        let place = (machine
            .ranks
            .place(data.first_track + run.first / self.track_blocks, data.on_log_rank))
        .plus((run.first % self.track_blocks) as f64 * block_bytes);
        self.write_cache.servers[place.server()].acquire(&machine.engine).await;
        let own = machine.clone();
        machine.engine.spawn(async move {
            own.ranks.write(&own.engine, place, run.blocks as f64 * block_bytes).await;
            own.controller.write_cache.servers[place.server()].release(&own.engine);
        });
    }

    async fn destage_full_stripes(&self, machine: &Rc<Machine>, data: &DataSet, blocks: u64) {
        let stripe_blocks = machine.ranks.tracks_per_stripe() * self.track_blocks;
        let before = data.appended.replace(data.appended.get() + blocks);
        for stripe in before / stripe_blocks..(before + blocks) / stripe_blocks {
            let track = data.first_track + stripe * machine.ranks.tracks_per_stripe();
            let place = machine.ranks.place(track, data.on_log_rank);
            self.write_cache.servers[place.server()].acquire(&machine.engine).await;
            let own = machine.clone();
            machine.engine.spawn(async move {
                own.ranks.write_stripe(&own.engine, place).await;
                own.controller.write_cache.servers[place.server()].release(&own.engine);
            });
        }
    }
}
