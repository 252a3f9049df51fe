//! Transactions that a user describes by their getpages, processor time, updates and skew.

use std::rc::Rc;

use super::{Shape, Workload, load_generator};
use crate::log::Log;
use crate::machine::Machine;
use crate::params::GB;
use crate::pool::database::{Database, Usage};
use crate::random::Deck;

pub(super) const OLTP: Workload =
    Workload { shape: |params| Shape::of_transactions(params.database_bytes()), start };

/// Getpages of the most popular pages in the time of one event.
pub(super) const GETPAGES_PER_STEP: u64 = 6;

pub(super) fn start(machine: &Rc<Machine>) {
    let params = &machine.params;
    let (mean, update_share) = (params.getpages_per_tx, params.update_pct / 100.0);
    let pages = |bytes: f64| ((bytes / params.page_bytes()).round() as u64).max(1);
    let usage = Usage {
        pages: pages(params.active_gb * GB),
        page_blocks: params.page_kb / 4,
        among_pages: pages(params.database_bytes()),
        skew: params.access_skew,
        getpages_per_tx: mean,
        updates_per_tx: mean * update_share,
        pool: 0,
    };
    let database = Database::new(machine, vec![machine.pool.clone()], vec![usage], 0.0);
    let log = Log::new(machine);
    let (sizes, random) = (Deck::new(machine.random.fork(), 128), machine.random.fork());
    let getpage_us = params.base_cpu_per_tx_ms * 1000.0 / mean;
    let spread = (mean / 2.0).min(mean - 1.0);
    load_generator::offer(machine, async move |thread| {
        // Sizes vary evenly, by half either way, and are rounded at random to keep their mean.
        let [size, rounding, ..] = sizes.deal();
        let getpages = (mean + spread * (2.0 * size - 1.0) + rounding) as u64;
        let mut updates = 0.0;
        database.begin_transaction();
        thread.machine.engine.charge(getpages / GETPAGES_PER_STEP);
        for _ in 0..getpages {
            let is_update = random.uniform() < update_share;
            updates += f64::from(is_update);
            thread.work(getpage_us);
            if let Some(fault) = database.getpage(0, is_update) {
                database.resolve(thread, fault).await;
            }
        }
        if updates > 0.0 {
            log.force(thread, updates).await;
        }
    });
}
