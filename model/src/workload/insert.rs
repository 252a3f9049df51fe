//! Inserts into one table, whose pages are all in the pool. A full leaf splits under its index's
//! latch; in data sharing the log is forced before the latch is released.

use std::cell::Cell;
use std::rc::Rc;

use super::{Shape, Workload, load_generator};
use crate::controller::Writing;
use crate::counters::Count;
use crate::engine::Slots;
use crate::log::Log;
use crate::machine::Machine;
use crate::pool::deferred_write::DeferredWrites;
use crate::random::Deck;

const TABLE_PAGES: u64 = 1 << 22;
/// A split logs the two leaves and their parent.
const SPLIT_UPDATES: f64 = 3.0;

pub(super) const INSERT: Workload =
    Workload { shape: |_| Shape::of_transactions(TABLE_PAGES as f64 * 4096.0), start };

fn start(machine: &Rc<Machine>) {
    let (params, db2) = (&machine.params, machine.constants.db2);
    let logs: Vec<Rc<Log>> = (0..params.data_sharing_members).map(|_| Log::new(machine)).collect();
    let latches: Vec<Slots> = (0..params.indexes).map(|_| Slots::new(1)).collect();
    let table =
        Rc::new(machine.allocate(TABLE_PAGES, 1, machine.constants.host.volumes as usize, false));
    let writes = DeferredWrites::new(machine, table.clone(), Writing::Appended);
    let deck = Deck::new(machine.random.fork(), 2048);
    let (rows, pages_per_row) = (db2.rows_per_commit as u64, 1.0 / params.rows_per_page as f64);
    let row_us = params.base_cpu_per_tx_ms * 1000.0 / rows as f64;
    // A leaf is half full after a split.
    let split_chance = 2.0 / db2.keys_per_leaf;
    let (member, filled) = (Cell::new(0), Cell::new(0.0));
    load_generator::offer(machine, async move |thread| {
        let log = &logs[member.replace((member.get() + 1) % logs.len())];
        let engine = thread.machine.engine.clone();
        engine.charge(rows * latches.len() as u64 / 8);
        for _ in 0..rows {
            thread.work(row_us);
            let mut new_pages = pages_per_row;
            for latch in &latches {
                if deck.deal()[0] < split_chance {
                    thread.wait(Count::InLog, latch.acquire(&engine)).await;
                    thread.work(db2.split_us);
                    thread.run().await;
                    if logs.len() > 1 {
                        log.force(thread, SPLIT_UPDATES).await;
                    }
                    latch.release(&engine);
                    new_pages += 1.0;
                }
            }
            let before = filled.replace(filled.get() + new_pages);
            for page in before as u64..(before + new_pages) as u64 {
                writes.add(thread, table.page(page % TABLE_PAGES)).await;
            }
        }
        log.force(thread, (rows * (1 + latches.len() as u64)) as f64).await;
    });
}
