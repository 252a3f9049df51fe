//! The active log, written as fast as it will go.

use super::Workload;
use super::utilities::{parts, writing_shape};
use crate::channel::Transfer;
use crate::counters::Count;
use crate::log;
use crate::thread::{Role, Thread};

pub(super) const LOG_WRITE: Workload = Workload {
    shape: |params| writing_shape(params, 1.0, Transfer::Update),
    start: |machine| {
        for data in machine.partitions() {
            let mut writer = Thread::new(machine, Role::Writer);
            let runs = parts(&data, log::write_blocks(machine) as f64 * 4.0);
            machine.start(async move {
                for run in runs {
                    log::write(&mut writer, &data, run).await;
                    writer
                        .machine
                        .counters
                        .add(Count::BytesAsked, run.blocks as f64 * data.page_bytes());
                }
            });
        }
    },
};
