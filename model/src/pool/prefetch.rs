//! Prefetch engines, which read pages ahead of a scan that knows what it will want.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::controller::Access;
use crate::counters::Count;
use crate::data_set::{DataSet, Run, blocks_in};
use crate::engine::{Signal, Time};
use crate::lru::Class;
use crate::machine::Machine;
use crate::thread::{Role, Thread};

/// What a scan reads, and how.
#[derive(Clone, Copy)]
pub(crate) struct Scan {
    pub access: Access,
    /// Processor time that the reader spends on each page.
    pub page_us: f64,
    /// Counts the pages done.
    pub progress: Count,
}

struct Shared<Pages> {
    scan: Scan,
    data: Rc<DataSet>,
    pages: RefCell<Pages>,
    quantity: u64,
    reader: RefCell<Thread>,
    reader_free_at: Cell<Time>,
    engines_done: Signal,
}

/// Pages that pass through the pool in the time of one event.
const PAGES_PER_STEP: u64 = 4;

/// The size of a sequential prefetch, which Db2 9 doubled.
pub(crate) fn sequential_kb(machine: &Machine) -> f64 {
    let db2 = &machine.constants.db2;
    if machine.params.db2_version < 9 { db2.list_prefetch_kb } else { db2.sequential_prefetch_kb }
}

/// Touches `pages` as prefetched, and appends those that the pool lacks to `runs`.
pub(crate) fn claim(
    machine: &Machine,
    data: &DataSet,
    pages: impl Iterator<Item = u64>,
    runs: &mut Vec<Run>,
) {
    let (mut claimed, mut missing) = (0, 0);
    for page in pages {
        claimed += 1;
        if !machine.pool.touch(data, page, Class::Sequential) {
            missing += 1;
            data.page(page).append_to(runs);
        }
    }
    machine.counters.add(Count::PoolMisses, f64::from(missing));
    machine.engine.charge(claimed / PAGES_PER_STEP);
}

/// As `claim`, for pages that are read this once and so need no looking up. Returns how many.
fn claim_once(
    machine: &Machine,
    data: &DataSet,
    pages: impl Iterator<Item = u64>,
    runs: &mut Vec<Run>,
) -> u64 {
    pages.for_each(|page| data.page(page).append_to(runs));
    let claimed = blocks_in(runs) / data.page_blocks;
    if claimed > 0 {
        machine.pool.pass(claimed * data.page_blocks);
    }
    machine.counters.add(Count::PoolMisses, claimed as f64);
    machine.engine.charge(claimed / PAGES_PER_STEP);
    claimed
}

impl Scan {
    pub fn new(machine: &Machine, access: Access) -> Self {
        let db2 = &machine.constants.db2;
        Self { access, page_us: db2.getpage_us + db2.scan_page_us, progress: Count::PagesDone }
    }

    /// Reads `pages`, of which none may come twice. Returns when the reader is through with them.
    pub async fn run(
        self,
        machine: Rc<Machine>,
        data: Rc<DataSet>,
        pages: impl Iterator<Item = u64> + 'static,
    ) {
        let (kb, engines) = match self.access {
            Access::Sequential => {
                (sequential_kb(&machine), if machine.params.db2_version < 10 { 1 } else { 2 })
            }
            _ => (machine.constants.db2.list_prefetch_kb, 2),
        };
        let shared = Rc::new(Shared {
            scan: self,
            quantity: machine.pool.prefetch_quantity(&data, kb),
            data,
            pages: RefCell::new(pages.fuse()),
            reader: RefCell::new(Thread::new(&machine, Role::Batch)),
            reader_free_at: Cell::default(),
            engines_done: Signal::after(engines),
        });
        for _ in 0..engines {
            machine.engine.spawn(prefetch(machine.clone(), shared.clone()));
        }
        shared.engines_done.wait(&machine.engine).await;
        let finishing = async { machine.engine.sleep_until(shared.reader_free_at.get()).await };
        Thread::new(&machine, Role::Batch).wait(Count::InProcessor, finishing).await;
    }
}

/// One engine. It starts its next I/O once the reader has turned to the pages of its last.
async fn prefetch<Pages: Iterator<Item = u64>>(machine: Rc<Machine>, shared: Rc<Shared<Pages>>) {
    let (engine, counters) = (&machine.engine, &machine.counters);
    let Shared { scan, data, reader_free_at, .. } = &*shared;
    let (mut thread, mut runs) = (Thread::new(&machine, Role::Prefetch), Vec::new());
    loop {
        runs.clear();
        let quantity = shared.quantity as usize;
        let pages = claim_once(
            &machine,
            data,
            shared.pages.borrow_mut().by_ref().take(quantity),
            &mut runs,
        ) as f64;
        if pages == 0.0 {
            return shared.engines_done.fire(engine);
        }
        counters.add(Count::PoolRequests, pages);
        thread.read(data, &runs, scan.access).await;
        let reader_is_free = async {
            while engine.now() < reader_free_at.get() {
                engine.sleep_until(reader_free_at.get()).await;
            }
        };
        thread.wait(Count::InProcessor, reader_is_free).await;
        let mut reader = shared.reader.borrow_mut();
        reader.work(pages * scan.page_us);
        reader_free_at.set(reader.dispatch());

        counters.add(Count::BytesAsked, pages * data.page_bytes());
        counters.add(scan.progress, pages);
    }
}
