//! zHyperLink: the processor spins until the I/O is done, in place of suspending the thread.

use std::rc::Rc;

use crate::constants;
use crate::controller::{Access, Writing};
use crate::counters::Count;
use crate::data_set::{BLOCK_BYTES, DataSet, Run};
use crate::engine::Time;
use crate::params::{self, Params, Replication};
use crate::thread::Thread;

pub(crate) struct ZHyperLink {
    reads: bool,
    pub writes: bool,
    /// What was asked for and is not eligible.
    pub notes: Vec<String>,
}

impl ZHyperLink {
    pub fn new(params: &Params, link: &constants::ZHyperLink) -> Self {
        use params::ZHyperLink::{Both, Read, Write};
        let mut notes = Vec::new();
        let mut eligible = |what: &str, obstacle: Option<String>| {
            let note = obstacle.map(|why| format!("zHyperLink {what} were not used: {why}."));
            notes.extend(note.clone());
            note.is_none()
        };
        Self {
            reads: matches!(params.zhyperlink, Read | Both)
                && eligible("reads", read_obstacle(params, link)),
            writes: matches!(params.zhyperlink, Write | Both)
                && eligible("writes", write_obstacle(params, link)),
            notes,
        }
    }
}

fn common_obstacle(params: &Params, link: &constants::ZHyperLink) -> Option<String> {
    if params.distance_m > link.reach_m {
        Some(format!("the storage is more than {} m away", link.reach_m))
    } else if params.db2_version < 12 {
        Some("they need Db2 12".into())
    } else {
        None
    }
}

fn read_obstacle(params: &Params, link: &constants::ZHyperLink) -> Option<String> {
    if params.page_kb as f64 > link.read_kb {
        return Some(format!("they serve pages of {} KB at most", link.read_kb));
    }
    common_obstacle(params, link)
}

fn write_obstacle(params: &Params, link: &constants::ZHyperLink) -> Option<String> {
    match params.replication {
        Replication::GlobalMirror if link.global_mirror == 0.0 => {
            Some("this system cannot combine them with asynchronous replication".into())
        }
        Replication::MetroMirror if params.mirror_distance_m > link.reach_m => {
            Some(format!("the mirror is more than {} m away", link.reach_m))
        }
        _ => common_obstacle(params, link),
    }
}

impl Thread {
    /// False where the read must go by channel: a cache miss, which has cost a short spin by then.
    pub fn try_zhyperlink_read(&mut self, data: &DataSet, run: Run, access: Access) -> bool {
        let (machine, bytes) = (&*self.machine, run.blocks as f64 * BLOCK_BYTES);
        let link = &machine.constants.zhyperlink;
        if !machine.zhyperlink.reads || bytes > link.read_kb * 1024.0 {
            return false;
        }
        let is_hit = machine.controller.holds(data, run, access);
        let mut spin = Time::us(link.miss_us);
        if is_hit {
            spin = Time::us(link.read_us) + Time::to_move(bytes, link.link_mb_s);
            machine.counters.add(Count::CacheRequests, 1.0);
            machine.counters.add(Count::ZHyperLinkIos, 1.0);
        }
        self.work_for_io(link.path_us, spin + Time::round_trip(machine.params.distance_m));
        is_hit
    }

    /// Writes to the log, a few tracks at a time. A Metro Mirror's copies are written in parallel.
    pub async fn write_by_zhyperlink(&mut self, log: &Rc<DataSet>, run: Run) {
        let machine = self.machine.clone();
        let (params, link) = (&machine.params, &machine.constants.zhyperlink);
        let is_mirrored = params.replication == Replication::MetroMirror;
        let metres =
            params.distance_m.max(if is_mirrored { params.mirror_distance_m } else { 0.0 });
        let writes =
            run.blocks.div_ceil(link.write_tracks as u64 * machine.controller.track_blocks) as f64;
        let spin = (Time::us(link.write_us) + Time::round_trip(metres)) * writes
            + Time::to_move(run.blocks as f64 * BLOCK_BYTES, link.link_mb_s);
        machine.counters.add(Count::ZHyperLinkIos, writes);
        machine.counters.add(Count::LogWrites, writes - 1.0);
        self.work_for_io(link.path_us * writes, spin);
        let runs = [run];
        self.wait(Count::InDisk, machine.controller.accept(&machine, log, &runs, Writing::Log))
            .await;
    }
}
