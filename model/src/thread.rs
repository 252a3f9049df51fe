//! A unit of work in the host: it computes, starts I/O and waits, and is charged for each.

use std::rc::Rc;

use crate::controller::{Access, Writing};
use crate::counters::Count;
use crate::data_set::{DataSet, Run, blocks_in};
use crate::engine::Time;
use crate::io::{self, Operation};
use crate::machine::Machine;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// A transaction, or one of `random_io`'s requests.
    Client,
    /// A query or a utility.
    Batch,
    Prefetch,
    /// Writes the log or changed pages for the transactions.
    Writer,
}

pub(crate) struct Thread {
    pub machine: Rc<Machine>,
    role: Role,
    on_ziip: bool,
    slowness: f64,
    /// Its waits are those that a result's time by layer describes.
    is_timed: bool,
    /// Processor time that is due, and is taken in one burst before the next wait.
    due: Time,
}

impl Thread {
    pub fn new(machine: &Rc<Machine>, role: Role) -> Self {
        let host = &machine.host;
        let on_ziip = host.offloads && matches!(role, Role::Prefetch | Role::Writer);
        Self {
            machine: machine.clone(),
            role,
            on_ziip,
            slowness: if on_ziip { host.ziip_slowness } else { host.cpu_slowness },
            is_timed: role == Role::Client || !machine.shape.has_transactions,
            due: Time::ZERO,
        }
    }

    /// Instructions that take a full-speed z14 this long.
    pub fn work(&mut self, z14_us: f64) {
        self.due += Time::us(z14_us * self.slowness);
    }

    /// Processor time for an I/O: instructions, and a spin that no processor shortens.
    pub fn work_for_io(&mut self, z14_us: f64, spin: Time) {
        let time = Time::us(z14_us * self.slowness) + spin;
        self.machine.counters.add_time(Count::IoCpu, time);
        self.due += time;
    }

    /// Queues for a processor, and returns when the work that is due will be done.
    pub fn dispatch(&mut self) -> Time {
        let Machine { engine, host, counters, .. } = &*self.machine;
        let due = std::mem::take(&mut self.due);
        if matches!(self.role, Role::Client | Role::Writer) {
            let account = if self.on_ziip { Count::TransactionZiip } else { Count::TransactionCpu };
            counters.add_time(account, due);
        }
        (if self.on_ziip { &host.ziips } else { &host.cpus }).serve(engine.now(), due)
    }

    /// Does the work that is due.
    pub async fn run(&mut self) {
        if self.due > Time::ZERO {
            let done = self.dispatch();
            self.spend(Count::InProcessor, done - self.machine.engine.now());
            self.machine.engine.sleep_until(done).await;
        }
    }

    /// Waits for something that `layer` answers for.
    pub async fn wait(&mut self, layer: Count, until: impl Future<Output = ()>) {
        self.run().await;
        let since = self.machine.engine.now();
        until.await;
        self.spend(layer, self.machine.engine.now() - since);
    }

    pub async fn read(&mut self, data: &Rc<DataSet>, runs: &[Run], access: Access) {
        self.io(data, runs, Operation::Read(access)).await;
    }

    /// Reads pages that it cannot go on without: by zHyperLink, where that can serve them.
    pub async fn read_now(&mut self, data: &Rc<DataSet>, run: Run, access: Access) {
        self.machine.counters.add(Count::SyncReads, 1.0);
        if !self.try_zhyperlink_read(data, run, access) {
            self.read(data, &[run], access).await;
        }
    }

    pub async fn write(&mut self, data: &Rc<DataSet>, runs: &[Run], writing: Writing) {
        self.io(data, runs, Operation::Write(writing)).await;
    }

    async fn io(&mut self, data: &Rc<DataSet>, runs: &[Run], operation: Operation) {
        let host = &self.machine.host;
        let programs = io::program_count(&self.machine, data, runs) as f64;
        let start = programs * host.io_start_us + blocks_in(runs) as f64 * host.io_block_us;
        let refill = if self.role == Role::Client { host.refill_us } else { 0.0 };
        let end = programs * host.io_end_us + refill;
        self.work_for_io(start, Time::ZERO);
        self.run().await;
        let parts = io::perform(&self.machine, data, runs, operation).await;
        self.spend(Count::InVolume, parts.iosq);
        self.spend(Count::InChannel, parts.pend + parts.connect);
        self.spend(Count::InController, parts.in_controller);
        self.spend(Count::InDisk, parts.on_disk);
        self.work_for_io(end, Time::ZERO);
    }

    fn spend(&self, layer: Count, time: Time) {
        if self.is_timed {
            self.machine.counters.add_time(layer, time);
        }
    }
}
