//! The active log: one write at a time, which carries every commit queued behind the last.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::controller::Writing;
use crate::counters::Count;
use crate::data_set::{BLOCK_BYTES, DataSet, Run};
use crate::engine::Signal;
use crate::machine::Machine;
use crate::thread::{Role, Thread};

/// 4 GB, the largest log data set before Db2 12.
const LOG_PAGES: u64 = 1 << 20;

pub(crate) struct Log {
    data: Rc<DataSet>,
    unwritten_bytes: Cell<f64>,
    next_write: RefCell<Rc<Signal>>,
    next_block: Cell<u64>,
    is_writing: Cell<bool>,
}

impl Log {
    pub fn new(machine: &Machine) -> Rc<Self> {
        Rc::new(Self {
            data: Rc::new(machine.allocate(LOG_PAGES, 1, 1, machine.params.separate_log)),
            unwritten_bytes: Cell::new(0.0),
            next_write: RefCell::default(),
            next_block: Cell::new(0),
            is_writing: Cell::new(false),
        })
    }

    /// Logs the changes to `updates` pages, and waits until they are on the storage.
    pub async fn force(self: &Rc<Self>, thread: &mut Thread, updates: f64) {
        let machine = thread.machine.clone();
        let forced = async {
            let bytes = updates * machine.constants.db2.log_bytes_per_update;
            self.unwritten_bytes.set(self.unwritten_bytes.get() + bytes);
            if !self.is_writing.replace(true) {
                machine.engine.spawn(self.clone().write_out(Thread::new(&machine, Role::Writer)));
            }
            let written = self.next_write.borrow().clone();
            written.wait(&machine.engine).await;
        };
        thread.wait(Count::InLog, forced).await;
    }

    async fn write_out(self: Rc<Self>, mut writer: Thread) {
        while self.unwritten_bytes.get() > 0.0 {
            let blocks = (self.unwritten_bytes.take() / BLOCK_BYTES).ceil() as u64;
            let written = self.next_write.take();
            let first = self.next_block.replace((self.next_block.get() + blocks) % LOG_PAGES);
            write(&mut writer, &self.data, Run { first, blocks }).await;
            written.fire(&writer.machine.engine);
        }
        self.is_writing.set(false);
    }
}

/// The most blocks in one write to the log.
pub(crate) fn write_blocks(machine: &Machine) -> u64 {
    machine.constants.db2.log_write_kb as u64 / 4
}

pub(crate) async fn write(writer: &mut Thread, log: &Rc<DataSet>, run: Run) {
    let most = write_blocks(&writer.machine);
    for first in (run.first..run.end()).step_by(most as usize) {
        let part = Run { first, blocks: most.min(run.end() - first) };
        writer.machine.counters.add(Count::LogWrites, 1.0);
        if writer.machine.zhyperlink.writes {
            writer.write_by_zhyperlink(log, part).await;
        } else {
            writer.write(log, &[part], Writing::Log).await;
        }
        writer.run().await;
    }
}
