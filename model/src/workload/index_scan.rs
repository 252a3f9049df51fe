//! A scan of an index whose leaves, after many splits, lie in no order.

use std::rc::Rc;

use super::{Course, Shape, Workload};
use crate::channel::Transfer;
use crate::controller::Access;
use crate::counters::Count;
use crate::data_set::DataSet;
use crate::lru::Class;
use crate::machine::Machine;
use crate::pool::prefetch::Scan;
use crate::random::Shuffle;
use crate::thread::{Role, Thread};

const STEPS_PER_LEAF: f64 = 4.0;

pub(super) const INDEX_SCAN: Workload = Workload {
    shape: |params| {
        let share = params.sampling_pct / 100.0;
        let steps = params.table_pages as f64 * share * STEPS_PER_LEAF;
        // Each stream needs enough I/Os for its first and last not to matter.
        let least_pages = params.streams as f64 * 8000.0 / share;
        let course = Course::Evolving { steps, least_pages };
        Shape { has_scattered_reads: true, ..Shape::of_table(params, course, Transfer::Read) }
    },
    start: |machine| {
        for data in machine.partitions() {
            let count = (data.pages as f64 * machine.params.sampling_pct / 100.0).round().max(1.0);
            let order = Shuffle::new(data.pages, machine.random.bits());
            let leaves = (0..count as u64).map(move |index| order.at(index));
            if machine.params.db2_version >= 10 {
                let scan = Scan::new(machine, Access::List { scattered: true });
                machine.start(scan.run(machine.clone(), data, leaves));
            } else {
                machine.start(follow_leaf_chain(machine.clone(), data, leaves));
            }
        }
    },
};

/// Before Db2 10, only a leaf tells where the next one is.
async fn follow_leaf_chain(
    machine: Rc<Machine>,
    data: Rc<DataSet>,
    leaves: impl Iterator<Item = u64>,
) {
    let (mut reader, db2) = (Thread::new(&machine, Role::Batch), &machine.constants.db2);
    for leaf in leaves {
        machine.counters.add(Count::PoolRequests, 1.0);
        machine.counters.add(Count::BytesAsked, data.page_bytes());
        if !machine.pool.touch(&data, leaf, Class::Random) {
            machine.counters.add(Count::PoolMisses, 1.0);
            reader.read_now(&data, data.page(leaf), Access::Page { scattered: true }).await;
        }
        reader.work(db2.getpage_us + db2.scan_page_us);
        reader.run().await;
    }
}
