//! Rows fetched in the order of the clustering index. Those that are not on their home page lie
//! anywhere in the table. The index itself is taken to be organized, and its reads are left out.

use std::ops::Range;
use std::rc::Rc;

use super::table_scans::{self, ASCENDING_LIST};
use super::{Course, Shape, Workload};
use crate::channel::Transfer;
use crate::controller::Access;
use crate::counters::Count;
use crate::data_set::DataSet;
use crate::engine::Signal;
use crate::lru::Class;
use crate::machine::Machine;
use crate::params::{AccessPath, Params};
use crate::pool::prefetch::{self, Scan};
use crate::random::{Gaps, Random};
use crate::thread::{Role, Thread};

/// Rows between two visits to the processor's queue, where no I/O intervenes.
const ROWS_PER_BURST: u64 = 256;
/// Below this, their reads take no longer than the prefetch of the table.
const FEW_DISPLACED_PER_PAGE: f64 = 0.02;

pub(super) const RANGE_SCAN: Workload = Workload {
    shape: |params| match params.access_path {
        AccessPath::ListPrefetch => {
            table_scans::shape(params, table_scans::sampled_pages(params, pages_with_rows(params)))
        }
        AccessPath::Index => {
            let rows = qualifying_per_page(params);
            let displaced = displaced_per_page(params);
            let steps = params.table_pages as f64
                * (pages_with_rows(params) + rows / 8.0 + 4.0 * displaced);
            let least_pages = params.streams as f64
                * (5000.0 / pages_with_rows(params)).max(80_000.0 / (1.0 + displaced));
            let course = Course::Evolving { steps, least_pages };
            let has_scattered_reads = displaced > FEW_DISPLACED_PER_PAGE;
            Shape { has_scattered_reads, ..Shape::of_table(params, course, Transfer::Read) }
        }
    },
    start: |machine| {
        for data in machine.partitions() {
            match machine.params.access_path {
                AccessPath::ListPrefetch => machine.start(by_sorted_list(machine.clone(), data)),
                AccessPath::Index => machine.start(in_index_order(machine.clone(), data)),
            }
        }
    },
};

/// The share of the pages that hold a qualifying row.
fn pages_with_rows(params: &Params) -> f64 {
    -libm::expm1(params.rows_per_page as f64 * libm::log1p(-params.qualifying_pct / 100.0))
}

fn qualifying_per_page(params: &Params) -> f64 {
    params.rows_per_page as f64 * params.qualifying_pct / 100.0
}

/// The qualifying rows of one page that lie elsewhere.
fn displaced_per_page(params: &Params) -> f64 {
    qualifying_per_page(params) * (1.0 - params.cluster_ratio_pct / 100.0)
}

async fn by_sorted_list(machine: Rc<Machine>, data: Rc<DataSet>) {
    let (params, db2) = (&machine.params, &machine.constants.db2);
    let share = pages_with_rows(params);
    let rows = qualifying_per_page(params) / share;
    let page_us = db2.getpage_us + rows * (db2.row_us + db2.sort_row_us);
    let pages = table_scans::sample(&machine, &data, share);
    Scan { page_us, ..Scan::new(&machine, ASCENDING_LIST) }.run(machine, data, pages).await;
}

/// Db2's sequential detection: most of the last eight accesses were a short way ahead.
#[derive(Default)]
struct Detector {
    recent: u8,
    last_page: u64,
}

impl Detector {
    fn observe(&mut self, page: u64, quantity: u64) {
        let is_near = page.wrapping_sub(self.last_page) <= quantity / 2;
        self.recent = self.recent << 1 | u8::from(is_near);
        self.last_page = page;
    }

    fn is_sequential(&self) -> bool {
        self.recent.count_ones() > 4
    }
}

/// Dynamic prefetch: one I/O in flight, for the pages just beyond those that are being read.
#[derive(Default)]
struct Window {
    arrived: Range<u64>,
    in_flight: Range<u64>,
    arrival: Option<Rc<Signal>>,
}

impl Window {
    async fn advance(
        &mut self,
        machine: &Rc<Machine>,
        data: &Rc<DataSet>,
        page: u64,
        quantity: u64,
    ) {
        while self.in_flight.start <= page && self.in_flight.end < data.pages {
            self.arrive(machine).await;
            let start = self.in_flight.end.max(page);
            let next = start..(start + quantity).min(data.pages);
            self.arrived = std::mem::replace(&mut self.in_flight, next);
            let mut runs = Vec::new();
            prefetch::claim(machine, data, self.in_flight.clone(), &mut runs);
            if runs.is_empty() {
                continue;
            }
            let (mut engine, data) = (Thread::new(machine, Role::Prefetch), data.clone());
            let arrival = Rc::clone(self.arrival.insert(Rc::default()));
            machine.engine.spawn(async move {
                engine.read(&data, &runs, Access::Sequential).await;
                engine.run().await;
                arrival.fire(&engine.machine.engine);
            });
        }
    }

    fn covers(&self, page: u64) -> bool {
        self.arrived.contains(&page) || self.in_flight.contains(&page)
    }

    async fn arrive(&mut self, machine: &Machine) {
        if let Some(arrival) = self.arrival.take() {
            arrival.wait(&machine.engine).await;
        }
    }
}

/// The page of each qualifying row, in key order, and whether that is the row's home page.
fn rows(params: &Params, pages: u64, random: Random) -> impl Iterator<Item = (u64, bool)> + use<> {
    let gaps = Gaps::new(random.fork(), params.qualifying_pct / 100.0);
    let (per_page, clustered) = (params.rows_per_page, params.cluster_ratio_pct / 100.0);
    let first = gaps.next().min(pages * per_page - 1);
    std::iter::successors(Some(first), move |row| Some(gaps.next().saturating_add(row + 1)))
        .take_while(move |&row| row < pages * per_page)
        .map(move |row| {
            if random.uniform() < clustered {
                (row / per_page, true)
            } else {
                (random.below(pages), false)
            }
        })
}

async fn in_index_order(machine: Rc<Machine>, data: Rc<DataSet>) {
    let Machine { params, constants, counters, pool, engine, .. } = &*machine;
    let (mut reader, db2) = (Thread::new(&machine, Role::Batch), &constants.db2);
    let quantity = pool.prefetch_quantity(&data, db2.list_prefetch_kb);
    // A scaled-down pool may be too small for the pages in flight, where the real one is not.
    let ahead = (2 * quantity * params.streams) as f64;
    let keeps_window = machine.scale > 1.0
        && pool.would_keep(ahead, ahead * displaced_per_page(params), params.sequential_steal_pct);
    let (mut detector, mut window, mut current) = (Detector::default(), Window::default(), None);
    for (index, (page, is_home)) in (1u64..).zip(rows(params, data.pages, machine.random.fork())) {
        let turns_page = current.replace(page) != Some(page);
        // Db2 10 counts rows, so that a page of clustered rows outweighs one displaced row.
        if turns_page || params.db2_version >= 10 {
            detector.observe(page, quantity);
        }
        if is_home && detector.is_sequential() && page >= window.in_flight.start {
            reader.run().await;
            window.advance(&machine, &data, page, quantity).await;
        }
        if turns_page {
            counters.add(Count::PoolRequests, 1.0);
            counters.add(Count::BytesAsked, data.page_bytes());
            reader.work(db2.getpage_us);
            if window.in_flight.contains(&page) {
                window.arrive(&machine).await;
            }
            let was_held = pool.touch(&data, page, Class::Random);
            if !(was_held || keeps_window && window.covers(page)) {
                counters.add(Count::PoolMisses, 1.0);
                reader.read_now(&data, data.page(page), Access::Page { scattered: !is_home }).await;
            }
        }
        reader.work(db2.row_us);
        if index.is_multiple_of(ROWS_PER_BURST) {
            engine.charge(ROWS_PER_BURST / 8);
            reader.run().await;
        }
    }
    reader.run().await;
}
