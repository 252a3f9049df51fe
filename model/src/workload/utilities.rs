//! LOAD, COPY, RECOVER and REORG. Each is made of passes, in which reading, processing and
//! format-writing overlap, with one I/O in flight on either side.

use std::rc::Rc;

use super::{Course, Shape, Workload};
use crate::channel::Transfer;
use crate::controller::{Access, Writing};
use crate::counters::Count;
use crate::data_set::{DataSet, Run};
use crate::engine::Slots;
use crate::machine::Machine;
use crate::params::Params;
use crate::pool::prefetch::sequential_kb;
use crate::thread::{Role, Thread};

/// Utilities read twice as much at a time as a query does.
const PREFETCH_FACTOR: f64 = 2.0;
/// Pages that one side of a pass may be ahead of the next.
const BUFFER_PAGES: usize = 512;

pub(super) const LOAD: Workload = Workload {
    shape: |params| writing_shape(params, 1.0, Transfer::Format),
    start: |machine| {
        let db2 = &machine.constants.db2;
        let page_us = machine.params.rows_per_page as f64 * db2.load_row_us;
        for table in machine.partitions() {
            let pass = Pass { from: None, to: Some((table.clone(), db2.load_write_kb)), page_us };
            start(machine, &table, vec![pass]);
        }
    },
};

pub(super) const COPY: Workload = Workload {
    shape: |params| writing_shape(params, 2.0, Transfer::Read),
    start: |machine| copy_partitions(machine, machine.constants.db2.copy_write_kb),
};

pub(super) const RECOVER: Workload = Workload {
    shape: |params| writing_shape(params, 2.0, Transfer::Format),
    start: |machine| copy_partitions(machine, machine.constants.db2.recover_write_kb),
};

/// The sorts are taken to fit in memory.
pub(super) const REORG: Workload = Workload {
    shape: |params| writing_shape(params, 2.0, Transfer::Format),
    start: |machine| {
        let (params, db2) = (&machine.params, &machine.constants.db2);
        let rows = params.rows_per_page as f64;
        for table in machine.partitions() {
            let new = |pages, page_blocks| {
                Some((Rc::new(machine.allocate(pages, page_blocks, 1, false)), db2.load_write_kb))
            };
            let unload = Pass {
                from: Some(table.clone()),
                to: None,
                page_us: rows * (db2.row_us + db2.sort_row_us),
            };
            let reload = Pass {
                from: None,
                to: new(table.pages, table.page_blocks),
                page_us: rows * db2.load_row_us,
            };
            let leaves = (table.pages as f64 * rows / db2.keys_per_leaf).ceil() as u64;
            let build = |_| Pass {
                from: None,
                to: new(leaves, 1),
                page_us: db2.keys_per_leaf * db2.sort_row_us,
            };
            start(
                machine,
                &table,
                [unload, reload].into_iter().chain((0..params.indexes).map(build)).collect(),
            );
        }
    },
};

/// Writes are fast until the write cache is full, so the pace changes.
pub(super) fn writing_shape(params: &Params, copies: f64, transfer: Transfer) -> Shape {
    let blocks = params.page_kb as f64 / 4.0;
    // Enough stripes for each rank and stream that those in flight at the end do not matter.
    let stripes = 100.0 * (params.ranks as f64).max(params.streams as f64);
    let least_pages = stripes * params.drives_per_rank as f64 * 48.0 / blocks;
    let course =
        Course::Evolving { steps: params.table_pages as f64 * blocks * copies / 4.0, least_pages };
    Shape { data_bytes: copies * params.table_bytes(), ..Shape::of_table(params, course, transfer) }
}

/// A data set from end to end, in runs of about `kb`.
pub(super) fn parts(data: &DataSet, kb: f64) -> impl Iterator<Item = Run> + use<> {
    let size = ((kb * 1024.0 / data.page_bytes()).round() as u64).max(1) * data.page_blocks;
    let end = data.pages * data.page_blocks;
    (0..end).step_by(size as usize).map(move |first| Run { first, blocks: size.min(end - first) })
}

struct Pass {
    from: Option<Rc<DataSet>>,
    /// With the size of a write, in KB.
    to: Option<(Rc<DataSet>, f64)>,
    page_us: f64,
}

fn copy_partitions(machine: &Rc<Machine>, write_kb: f64) {
    for source in machine.partitions() {
        let target = Rc::new(machine.allocate(source.pages, source.page_blocks, 1, false));
        let page_us = machine.constants.db2.utility_page_us;
        start(
            machine,
            &source,
            vec![Pass { from: Some(source.clone()), to: Some((target, write_kb)), page_us }],
        );
    }
}

fn start(machine: &Rc<Machine>, table: &DataSet, passes: Vec<Pass>) {
    let (own, bytes) = (machine.clone(), table.pages as f64 * table.page_bytes());
    machine.start(async move {
        for pass in passes {
            pass.run(&own).await;
        }
        own.counters.add(Count::BytesAsked, bytes);
    });
}

/// Buffers between two stages of a pass.
struct Buffers {
    empty: Slots,
    filled: Slots,
}

impl Buffers {
    fn new(pages: usize) -> Rc<Self> {
        Rc::new(Self { empty: Slots::new(pages), filled: Slots::new(0) })
    }
}

async fn take(machine: &Machine, slots: &Slots, count: u64) {
    for _ in 0..count {
        slots.acquire(&machine.engine).await;
    }
}

fn give(machine: &Machine, slots: &Slots, count: u64) {
    (0..count).for_each(|_| slots.release(&machine.engine));
}

impl Pass {
    async fn run(self, machine: &Rc<Machine>) {
        let data = (self.from.as_ref().or(self.to.as_ref().map(|(data, _)| data)))
            .expect("an input or an output")
            .clone();
        let input = self.from.map(|data| start_reading(machine, data));
        let output = self.to.map(|(data, kb)| start_writing(machine, data, kb));
        let mut thread = Thread::new(machine, Role::Batch);
        for run in parts(&data, 128.0) {
            let pages = run.blocks / data.page_blocks;
            if let Some(input) = &input {
                take(machine, &input.filled, pages).await;
            }
            if let Some(output) = &output {
                take(machine, &output.empty, pages).await;
            }
            thread.work(pages as f64 * self.page_us);
            thread.run().await;
            input.iter().for_each(|input| give(machine, &input.empty, pages));
            output.iter().for_each(|output| give(machine, &output.filled, pages));
        }
        if let Some(output) = output {
            take(machine, &output.empty, BUFFER_PAGES as u64).await;
        }
    }
}

fn start_reading(machine: &Rc<Machine>, data: Rc<DataSet>) -> Rc<Buffers> {
    let (buffers, own) = (Buffers::new(BUFFER_PAGES), machine.clone());
    let (shared, mut engine) = (buffers.clone(), Thread::new(machine, Role::Prefetch));
    machine.engine.spawn(async move {
        for run in parts(&data, (PREFETCH_FACTOR * sequential_kb(&own)).min(1024.0)) {
            take(&own, &shared.empty, run.blocks / data.page_blocks).await;
            engine.read(&data, &[run], Access::Sequential).await;
            engine.run().await;
            give(&own, &shared.filled, run.blocks / data.page_blocks);
        }
    });
    buffers
}

fn start_writing(machine: &Rc<Machine>, data: Rc<DataSet>, kb: f64) -> Rc<Buffers> {
    let (buffers, own) = (Buffers::new(BUFFER_PAGES), machine.clone());
    let (shared, mut engine) = (buffers.clone(), Thread::new(machine, Role::Writer));
    machine.engine.spawn(async move {
        for run in parts(&data, kb.min(1024.0)) {
            take(&own, &shared.filled, run.blocks / data.page_blocks).await;
            engine.write(&data, &[run], Writing::Formatted).await;
            engine.run().await;
            give(&own, &shared.empty, run.blocks / data.page_blocks);
        }
    });
    buffers
}
