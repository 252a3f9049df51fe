//! The workloads. To add one, write its module, list it in `named`, and declare it in
//! `iosweep_model/workloads.py`.

mod index_scan;
mod insert;
mod load_generator;
mod log_write;
mod mixed;
mod oltp;
mod order_entry;
mod random_io;
mod range_scan;
pub(crate) mod replay;
mod table_scans;
mod utilities;

use std::rc::Rc;

use crate::channel::Transfer;
use crate::counters::Count;
use crate::machine::Machine;
use crate::params::Params;

pub(crate) struct Workload {
    pub shape: fn(&Params) -> Shape,
    /// Allocates its data sets and starts its processes.
    pub start: fn(&Rc<Machine>),
}

/// What must be known of a workload before it runs.
#[derive(Clone)]
pub(crate) struct Shape {
    pub course: Course,
    pub data_bytes: f64,
    pub has_transactions: bool,
    /// Enough to take much of its time, and anywhere in its data.
    pub has_scattered_reads: bool,
    /// How it moves whole tracks of its table.
    pub transfer: Option<Transfer>,
}

/// How a workload goes on over time, which decides how effort can be saved on it.
#[derive(Clone)]
pub(crate) enum Course {
    /// At one pace until this many pages are done, so a part of it tells the rest.
    Uniform { pages: f64 },
    /// Caches fill as it goes, so it must be run to its end, if need be scaled down.
    Evolving { steps: f64, least_pages: f64 },
    /// In a steady state. Scans that go over and over have a count, and the pages of one pass.
    Endless { passes: Vec<(Count, f64)> },
}

impl Shape {
    fn of_table(params: &Params, course: Course, transfer: Transfer) -> Self {
        Self {
            course,
            data_bytes: params.table_bytes(),
            has_transactions: false,
            has_scattered_reads: false,
            transfer: Some(transfer),
        }
    }

    fn of_transactions(data_bytes: f64) -> Self {
        let course = Course::Endless { passes: Vec::new() };
        Self {
            course,
            data_bytes,
            has_transactions: true,
            has_scattered_reads: true,
            transfer: None,
        }
    }
}

pub(crate) fn named(name: &str) -> Option<Workload> {
    Some(match name {
        "mixed" => mixed::MIXED,
        "skip_sequential" => table_scans::SKIP_SEQUENTIAL,
        "table_sampling" => table_scans::TABLE_SAMPLING,
        "table_scan" => table_scans::TABLE_SCAN,
        "index_scan" => index_scan::INDEX_SCAN,
        "range_scan" => range_scan::RANGE_SCAN,
        "log_write" => log_write::LOG_WRITE,
        "load" => utilities::LOAD,
        "reorg" => utilities::REORG,
        "copy" => utilities::COPY,
        "recover" => utilities::RECOVER,
        "oltp" => oltp::OLTP,
        "insert" => insert::INSERT,
        "order_entry" => order_entry::ORDER_ENTRY,
        "random_io" => random_io::RANDOM_IO,
        _ => return None,
    })
}
