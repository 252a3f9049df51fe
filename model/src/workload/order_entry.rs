//! A wholesale supplier's five transactions, over stock, orders, small reference tables, and a
//! customer table with very large rows that is reached through an index with long keys.

use std::rc::Rc;

use super::oltp::GETPAGES_PER_STEP;
use super::{Shape, Workload, load_generator};
use crate::data_set::BLOCK_BYTES;
use crate::log::Log;
use crate::machine::Machine;
use crate::params::GB;
use crate::pool::Pool;
use crate::pool::database::{Database, Usage};
use crate::random::Deck;

pub(super) const ORDER_ENTRY: Workload =
    Workload { shape: |params| Shape::of_transactions(params.database_bytes()), start };

const REFERENCE: usize = 0;
const STOCK: usize = 1;
const ORDERS: usize = 2;
const CUSTOMERS: usize = 3;

/// The rows that a transaction reads and changes in each table.
type Rows = [(u32, u32); 4];

/// Each transaction, with its share of the mix.
const MIX: [(f64, Rows); 5] = [
    (0.45, [(12, 1), (10, 10), (3, 3), (1, 0)]),  // new order
    (0.43, [(2, 2), (0, 0), (1, 1), (1, 1)]),     // payment
    (0.04, [(0, 0), (0, 0), (3, 0), (1, 0)]),     // order status
    (0.04, [(0, 0), (0, 0), (20, 20), (10, 10)]), // delivery
    (0.04, [(1, 0), (200, 0), (20, 0), (0, 0)]),  // stock status
];
/// Of the active data outside the customer table.
const SIZE_SHARES: [f64; 3] = [0.002, 0.7, 0.298];
/// Nearly all work on orders goes to the latest ones.
const ORDERS_SKEW: f64 = 1.3;
/// How full an index page is after random inserts.
const INDEX_FILL: f64 = 0.7;

/// The four tables, and then the customer index from its leaves up.
fn usages(machine: &Machine) -> Vec<Usage> {
    let (params, sizes) = (&machine.params, &machine.constants.order_entry);
    let per_tx = |of: &dyn Fn(&Rows) -> u32| {
        MIX.iter().map(|(share, rows)| share * f64::from(of(rows))).sum::<f64>()
    };
    let usage = |pages: f64, page_blocks, skew, getpages_per_tx, updates_per_tx, is_large: bool| {
        let pages = (pages.ceil() as u64).max(1);
        let pool = usize::from(is_large && params.separate_pools);
        Usage {
            pages,
            page_blocks,
            among_pages: pages,
            skew,
            getpages_per_tx,
            updates_per_tx,
            pool,
        }
    };
    let table = |index: usize, bytes: f64, blocks: u64, skew| {
        let (reads, updates) = (per_tx(&|rows| rows[index].0), per_tx(&|rows| rows[index].1));
        usage(
            bytes / (blocks as f64 * BLOCK_BYTES),
            blocks,
            skew,
            reads,
            updates,
            index == CUSTOMERS,
        )
    };
    let (blocks, large_bytes) =
        (params.page_kb / 4, params.active_gb * GB * sizes.large_table_pct / 100.0);
    let other_bytes = |index: usize| (params.active_gb * GB - large_bytes) * SIZE_SHARES[index];
    let mut usages = vec![
        table(REFERENCE, other_bytes(REFERENCE), blocks, sizes.skew),
        table(STOCK, other_bytes(STOCK), blocks, sizes.skew),
        table(ORDERS, other_bytes(ORDERS), blocks, ORDERS_SKEW),
        table(
            CUSTOMERS,
            large_bytes,
            blocks.max(sizes.large_row_pages as u64),
            sizes.large_table_skew,
        ),
    ];

    // The whole database sets the index's height. Its active part sets how many pages are used.
    let fan_out =
        (params.index_page_kb as f64 * 1024.0 * INDEX_FILL / sizes.large_key_bytes).max(2.0);
    let (lookups, mut active) = (usages[CUSTOMERS].getpages_per_tx, usages[CUSTOMERS].pages as f64);
    let mut all = active * params.database_bytes() / (params.active_gb * GB);
    let mut per_lookup = 1.0 + (sizes.keys_per_lookup - 1.0) / fan_out;
    while all > 1.0 {
        (active, all) = (active / fan_out, all / fan_out);
        usages.push(usage(
            active,
            params.index_page_kb / 4,
            sizes.large_table_skew,
            lookups * per_lookup,
            0.0,
            true,
        ));
        per_lookup = 1.0;
    }
    usages
}

/// The customers' own pool is small, unless the other tables leave it more.
fn pools(machine: &Machine, usages: &[Usage]) -> Vec<Rc<Pool>> {
    let params = &machine.params;
    if !params.separate_pools {
        return vec![machine.pool.clone()];
    }
    let bytes = params.buffer_pool_gb * GB;
    let others = usages.iter().filter(|usage| usage.pool == 0);
    let needed =
        others.map(|usage| (usage.pages + 8) * usage.page_blocks).sum::<u64>() as f64 * BLOCK_BYTES;
    let main = needed.min(bytes * (1.0 - machine.constants.order_entry.large_pool_pct / 100.0));
    [main, bytes - main].map(|bytes| Rc::new(Pool::new(params, bytes, 1.0))).into()
}

fn start(machine: &Rc<Machine>) {
    let (params, usages) = (&machine.params, usages(machine));
    let lookups = usages[CUSTOMERS].getpages_per_tx;
    let index: Vec<f64> =
        usages[CUSTOMERS + 1..].iter().map(|level| level.getpages_per_tx / lookups).collect();
    let rows_per_tx: f64 = usages[..=CUSTOMERS].iter().map(|table| table.getpages_per_tx).sum();
    let (row_us, getpage_us) =
        (params.base_cpu_per_tx_ms * 1000.0 / rows_per_tx, machine.constants.db2.getpage_us);
    let read_ahead =
        if params.read_ahead { machine.constants.order_entry.read_ahead_pages } else { 0.0 };
    let database = Database::new(machine, pools(machine, &usages), usages, read_ahead);
    let (log, kinds, random) =
        (Log::new(machine), Deck::new(machine.random.fork(), 128), machine.random.fork());
    load_generator::offer(machine, async move |thread| {
        let mut left = kinds.deal()[0];
        let chosen = MIX.iter().find(|(share, _)| {
            left -= share;
            left < 0.0
        });
        let (_, rows) = chosen.unwrap_or(&MIX[0]);
        database.begin_transaction();
        for (table, &(reads, updates)) in rows.iter().enumerate() {
            thread.machine.engine.charge(u64::from(reads) / GETPAGES_PER_STEP);
            for row in 0..reads {
                let levels = if table == CUSTOMERS { &index[..] } else { &[] };
                for (level, pages) in levels.iter().enumerate().rev() {
                    for _ in 0..(pages + random.uniform()) as u32 {
                        thread.work(getpage_us);
                        if let Some(fault) = database.getpage(CUSTOMERS + 1 + level, false) {
                            database.resolve(thread, fault).await;
                        }
                    }
                }
                thread.work(row_us);
                if let Some(fault) = database.getpage(table, row < updates) {
                    database.resolve(thread, fault).await;
                }
            }
        }
        let updates: u32 = rows.iter().map(|&(_, updates)| updates).sum();
        if updates > 0 {
            log.force(thread, f64::from(updates)).await;
        }
    });
}
