//! Transactions, a list-prefetch query and RUNSTATS at once. A scan that ends starts again on pages
//! that are not in the pool, so each of the three is timed with the other two running.

use super::{Course, Shape, Workload, oltp, table_scans};
use crate::channel::Transfer;
use crate::counters::Count;

pub(super) const MIXED: Workload = Workload {
    shape: |params| {
        let sampled = table_scans::sampled_pages(params, params.sampling_pct / 100.0);
        let passes = vec![
            (Count::QueryPages, table_scans::skipping_pages(params)),
            (Count::RunstatsPages, sampled),
        ];
        Shape {
            course: Course::Endless { passes },
            transfer: Some(Transfer::Read),
            ..Shape::of_transactions(params.database_bytes() + 2.0 * params.table_bytes())
        }
    },
    start: |machine| {
        oltp::start(machine);
        for data in machine.partitions() {
            let own = machine.clone();
            machine.engine.spawn(async move {
                loop {
                    table_scans::skip(own.clone(), own.replace(&data), Count::QueryPages).await;
                }
            });
        }
        for data in machine.partitions() {
            let own = machine.clone();
            machine.engine.spawn(async move {
                loop {
                    table_scans::runstats(own.clone(), own.replace(&data), Count::RunstatsPages)
                        .await;
                }
            });
        }
    },
};
