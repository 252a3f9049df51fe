//! A stage: one read from a drive into the cache.

use std::rc::Rc;

use crate::counters::Count;
use crate::data_set::{DataSet, Piece};
use crate::engine::{Signal, Time};
use crate::machine::Machine;
use crate::rank::Place;

/// Part of a track, or whole tracks within one strip.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    first: Piece,
    tracks: u64,
    scattered: bool,
}

impl Stage {
    pub fn of(piece: Piece, scattered: bool) -> Self {
        Self { first: piece, tracks: 1, scattered }
    }

    pub fn of_tracks(first: Piece, tracks: u64) -> Self {
        Self { first, tracks, scattered: false }
    }

    /// Returns when the data will be in the cache.
    pub async fn read(self, machine: &Machine, data: &DataSet) -> Time {
        let Machine { engine, ranks, counters, controller, .. } = machine;
        let block_bytes = ranks.track_bytes() / controller.track_blocks as f64;
        let bytes = f64::from(self.first.blocks.count_ones()) * self.tracks as f64 * block_bytes;
        let place = self
            .place(machine, data)
            .plus(f64::from(self.first.blocks.trailing_zeros()) * block_bytes);
        let asked = engine.now();
        let done = ranks.read(engine, place, bytes).await;
        counters.add(Count::TracksStaged, self.tracks as f64);
        counters.add(Count::BytesStaged, bytes);
        counters.add_time(Count::StageTime, (done - asked) * self.tracks as f64);
        done
    }

    /// Reads, and tells whoever waits for the data.
    pub async fn deliver(self, machine: &Machine, data: &DataSet, arrival: &Signal) -> Time {
        let done = self.read(machine, data).await;
        machine.engine.sleep_until(done).await;
        arrival.fire(&machine.engine);
        done
    }

    /// Delivers in the background. A rank takes only so many of the lists' stages at once.
    pub fn start_for_list(
        self,
        machine: &Rc<Machine>,
        data: &Rc<DataSet>,
        arrival: &Rc<Signal>,
        is_sequential: bool,
    ) {
        let (own, data, arrival) = (machine.clone(), data.clone(), arrival.clone());
        machine.engine.spawn(async move {
            let slots = own.ranks.list_stages(self.place(&own, &data));
            slots.acquire(&own.engine).await;
            self.deliver(&own, &data, &arrival).await;
            slots.release(&own.engine);
            own.counters.add(Count::TracksPrestaged, f64::from(is_sequential));
        });
    }

    /// In a scaled-down run, scattered reads range over the full-size data set, and so seek as far.
    fn place(self, machine: &Machine, data: &DataSet) -> Place {
        let mut track = self.first.track;
        if self.scattered {
            track = (track as f64 * machine.scale) as u64;
        }
        machine.ranks.place(data.first_track + track, data.on_log_rank)
    }
}
