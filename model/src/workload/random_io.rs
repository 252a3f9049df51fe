//! Uniformly random reads and writes of one volume, with no buffer pool.

use std::rc::Rc;

use super::{Shape, Workload, load_generator};
use crate::controller::{Access, Writing};
use crate::counters::Count;
use crate::data_set::BLOCK_BYTES;
use crate::params::GB;
use crate::random::Deck;

pub(super) const RANDOM_IO: Workload = Workload {
    shape: |params| Shape {
        has_transactions: false,
        ..Shape::of_transactions(params.database_bytes())
    },
    start: |machine| {
        let params = &machine.params;
        let pages = ((params.database_bytes() / params.page_bytes()) as u64).max(1);
        let data = Rc::new(machine.allocate(pages, params.page_kb / 4, 1, false));
        let cached =
            machine.controller.cache.capacity_blocks() * BLOCK_BYTES / (params.active_gb * GB);
        let (read_share, hit_share) =
            (params.read_pct / 100.0, params.controller_hit_chance(cached));
        let (deck, random) = (Deck::new(machine.random.fork(), 2048), machine.random.fork());
        load_generator::offer(machine, async move |thread| {
            let ([kind, luck, ..], page) = (deck.deal(), [data.page(random.below(pages))]);
            if kind < read_share {
                thread.read(&data, &page, Access::Steady { hit: luck < hit_share }).await;
            } else {
                thread.write(&data, &page, Writing::Scattered).await;
            }
            thread.machine.counters.add(Count::BytesAsked, data.page_bytes());
        });
    },
};
