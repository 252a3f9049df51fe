//! Which blocks of which tracks the controller holds, or has asked the drives for.

use std::cell::RefCell;
use std::rc::Rc;

use crate::data_set::{BLOCK_BYTES, DataSet, Piece};
use crate::engine::Signal;
use crate::lru::{Class, Lru};
use crate::random::{fraction, scramble};

/// A scaled-down cache still has room for the stages that are in flight.
const LEAST_BLOCKS: u64 = 2048;

#[derive(Default)]
struct Track {
    blocks: u16,
    /// Those of `blocks` that the latest stage brings.
    arriving: u16,
    visits: u8,
    arrival: Option<Rc<Signal>>,
}

pub(crate) enum Found {
    Held,
    Arriving(Rc<Signal>),
    /// With the number of times that other parts of the track were staged.
    Absent {
        visits: u8,
    },
}

pub(crate) struct Cache(RefCell<Lru<Track>>);

impl Cache {
    pub fn new(bytes: f64, sequential_share: f64) -> Self {
        let blocks = ((bytes / BLOCK_BYTES) as u64).max(LEAST_BLOCKS);
        Self(RefCell::new(Lru::new(blocks, sequential_share)))
    }

    pub fn capacity_blocks(&self) -> f64 {
        self.0.borrow().capacity() as f64
    }

    /// What scans leave to random reads, however long they run.
    pub fn random_blocks(&self) -> f64 {
        self.capacity_blocks() - self.0.borrow().sequential_capacity() as f64
    }

    pub fn find(&self, data: &DataSet, piece: Piece) -> Found {
        let key = data.key(piece.track);
        if data.resident_share > 0.0 && fraction(scramble(key)) < data.resident_share {
            return Found::Held;
        }
        let mut tracks = self.0.borrow_mut();
        let Some(track) = tracks.peek(key) else { return Found::Absent { visits: 0 } };
        if u32::from(track.blocks) & piece.blocks != piece.blocks {
            return Found::Absent { visits: track.visits };
        }
        track.arrival.take_if(|arrival| arrival.has_fired());
        let found = match &track.arrival {
            Some(arrival) if u32::from(track.arriving) & piece.blocks != 0 => {
                Found::Arriving(arrival.clone())
            }
            _ => Found::Held,
        };
        let size = track.blocks.count_ones();
        tracks.touch(key, Class::Sequential, size);
        found
    }

    /// Records that `piece` is being staged, and will be there when `arrival` fires.
    pub fn expect(&self, data: &DataSet, piece: Piece, class: Class, arrival: &Rc<Signal>) {
        let (key, mut tracks) = (data.key(piece.track), self.0.borrow_mut());
        let held = tracks.peek(key).map_or(0, |track| track.blocks);
        let blocks = held | piece.blocks as u16;
        let (_, track) = tracks.touch(key, class, blocks.count_ones());
        let visits = track.visits.saturating_add(1);
        *track = Track { blocks, arriving: blocks & !held, visits, arrival: Some(arrival.clone()) };
    }
}
