//! Scans that go up a table: every page, every n-th page, or a random sample.

use std::rc::Rc;

use super::{Course, Shape, Workload};
use crate::channel::Transfer;
use crate::controller::Access;
use crate::counters::Count;
use crate::data_set::DataSet;
use crate::machine::Machine;
use crate::params::Params;
use crate::pool::prefetch::Scan;
use crate::random::Gaps;

pub(super) const ASCENDING_LIST: Access = Access::List { scattered: false };

pub(super) const TABLE_SCAN: Workload = Workload {
    shape: |params| shape(params, params.table_pages as f64),
    start: |machine| {
        for data in machine.partitions() {
            let pages = 0..data.pages;
            machine.start(Scan::new(machine, Access::Sequential).run(machine.clone(), data, pages));
        }
    },
};

pub(super) const SKIP_SEQUENTIAL: Workload = Workload {
    shape: |params| shape(params, skipping_pages(params)),
    start: |machine| {
        for data in machine.partitions() {
            machine.start(skip(machine.clone(), data, Count::PagesDone));
        }
    },
};

pub(super) const TABLE_SAMPLING: Workload = Workload {
    shape: |params| shape(params, sampled_pages(params, params.sampling_pct / 100.0)),
    start: |machine| {
        for data in machine.partitions() {
            machine.start(runstats(machine.clone(), data, Count::PagesDone));
        }
    },
};

pub(super) fn shape(params: &Params, pages: f64) -> Shape {
    Shape::of_table(params, Course::Uniform { pages }, Transfer::Read)
}

pub(super) fn skipping_pages(params: &Params) -> f64 {
    let streams = params.streams.min(params.table_pages);
    (streams * (params.table_pages / streams).div_ceil(params.skip_distance)) as f64
}

pub(super) fn sampled_pages(params: &Params, share: f64) -> f64 {
    (params.table_pages as f64 * share).max(params.streams.min(params.table_pages) as f64)
}

pub(super) async fn skip(machine: Rc<Machine>, data: Rc<DataSet>, progress: Count) {
    let pages = (0..data.pages).step_by(machine.params.skip_distance as usize);
    Scan { progress, ..Scan::new(&machine, ASCENDING_LIST) }.run(machine, data, pages).await;
}

pub(super) async fn runstats(machine: Rc<Machine>, data: Rc<DataSet>, progress: Count) {
    let share = machine.params.sampling_pct / 100.0;
    let access = if share < 1.0 { ASCENDING_LIST } else { Access::Sequential };
    let pages = sample(&machine, &data, share);
    Scan { progress, ..Scan::new(&machine, access) }.run(machine, data, pages).await;
}

/// Each page with the chance `share`, and one page at least.
pub(super) fn sample(
    machine: &Machine,
    data: &DataSet,
    share: f64,
) -> impl Iterator<Item = u64> + use<> {
    let (gaps, pages) = (Gaps::new(machine.random.fork(), share), data.pages);
    let first = gaps.next().min(pages - 1);
    std::iter::successors(Some(first), move |page| {
        Some(gaps.next().saturating_add(page + 1)).filter(|&next| next < pages)
    })
}
