//! Write engines, which take changed pages to the storage in batches, behind the transactions.

use std::cell::RefCell;
use std::rc::Rc;

use crate::controller::Writing;
use crate::counters::Count;
use crate::data_set::{DataSet, Run, blocks_in};
use crate::engine::Slots;
use crate::machine::Machine;
use crate::thread::{Role, Thread};

/// Once this many pages are being written, transactions wait for the engines.
const BACKLOG_PAGES: f64 = 256.0;

pub(crate) struct DeferredWrites {
    data: Rc<DataSet>,
    writing: Writing,
    batch: RefCell<Vec<Run>>,
    batch_blocks: u64,
    engines: Rc<Slots>,
}

impl DeferredWrites {
    pub fn new(machine: &Machine, data: Rc<DataSet>, writing: Writing) -> Self {
        let pages = machine.constants.db2.deferred_write_pages;
        Self {
            batch_blocks: pages as u64 * data.page_blocks,
            data,
            writing,
            batch: RefCell::default(),
            engines: Rc::new(Slots::new((BACKLOG_PAGES / pages).ceil() as usize)),
        }
    }

    pub async fn add(&self, thread: &mut Thread, page: Run) {
        page.append_to(&mut self.batch.borrow_mut());
        if blocks_in(&self.batch.borrow()) < self.batch_blocks {
            return;
        }
        let (runs, machine) = (self.batch.take(), thread.machine.clone());
        if self.engines.is_full() {
            thread.wait(Count::InDisk, self.engines.acquire(&machine.engine)).await;
        } else {
            self.engines.acquire(&machine.engine).await;
        }
        let (data, engines, writing) = (self.data.clone(), self.engines.clone(), self.writing);
        let mut writer = Thread::new(&machine, Role::Writer);
        machine.engine.spawn(async move {
            writer.write(&data, &runs, writing).await;
            writer.dispatch();
            engines.release(&writer.machine.engine);
        });
    }
}
