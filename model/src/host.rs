//! The host's processors and volumes, and what an I/O costs it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::constants::Constants;
use crate::engine::{Servers, Slots, Time};
use crate::params::{IoMode, IoScheduler, Params};

/// Processor time is declared in microseconds on one full-speed z14 engine.
pub(crate) struct Host {
    pub cpus: Servers,
    pub ziips: Servers,
    pub cpu_slowness: f64,
    pub ziip_slowness: f64,
    /// Prefetch and write engines run on a zIIP.
    pub offloads: bool,

    pub io_start_us: f64,
    pub io_end_us: f64,
    pub io_block_us: f64,
    /// To bring a transaction's working set back into the processor's caches after a wait.
    pub refill_us: f64,

    volumes: RefCell<Vec<Rc<Slots>>>,
    ios_per_volume: usize,
    /// Linux's anticipatory scheduler keeps the volume idle for this long after a read.
    pub idle_after_read: Option<Time>,
    /// Without asynchronous I/O, Linux databases hand each I/O to one of these processes.
    pub helpers: Option<Slots>,
}

impl IoMode {
    pub fn uses_page_cache(self) -> bool {
        matches!(self, Self::Buffered | Self::Async)
    }

    pub fn uses_file_system(self) -> bool {
        !matches!(self, Self::Raw | Self::RawAsync)
    }

    fn blocks(self) -> bool {
        matches!(self, Self::Buffered | Self::Direct | Self::Raw)
    }
}

impl Host {
    pub fn new(params: &Params, constants: &Constants) -> Self {
        let (costs, linux) = (&constants.host, &constants.linux);
        // Engines that share caches and locks each do a little less.
        let sharing = libm::pow(params.cpus as f64, costs.multiprocessor_exponent);
        let refill_factor =
            if params.background_work { costs.background_refill_factor } else { 1.0 };
        let mut host = Self {
            cpus: Servers::new(params.cpus),
            ziips: Servers::new(params.ziips),
            cpu_slowness: sharing / params.processor_speed,
            ziip_slowness: sharing / params.processor_speed.max(costs.ziip_least_speed),
            offloads: params.ziips > 0 && params.db2_version >= 10 && !params.is_linux(),
            io_start_us: costs.io_start_us,
            io_end_us: costs.io_end_us,
            io_block_us: costs.io_page_us + if params.page_fix { 0.0 } else { costs.page_fix_us },
            refill_us: costs.cache_refill_us * refill_factor,
            volumes: RefCell::default(),
            ios_per_volume: params.aliases + 1,
            idle_after_read: None,
            helpers: None,
        };
        if params.is_linux() {
            host.io_start_us += match params.io_scheduler {
                IoScheduler::Noop => 0.0,
                IoScheduler::Deadline | IoScheduler::Anticipatory => linux.deadline_us,
                IoScheduler::Cfq => linux.cfq_us,
            };
            if params.io_scheduler == IoScheduler::Anticipatory {
                host.ios_per_volume = 1;
                host.idle_after_read = Some(Time::ms(linux.anticipation_ms));
            }
            if params.io_mode.uses_file_system() {
                host.io_start_us += linux.file_system_us;
            }
            if params.io_mode.uses_page_cache() {
                host.io_block_us += linux.copy_page_us;
            }
            if params.io_mode.blocks() {
                host.io_start_us += linux.helper_us;
                host.helpers = Some(Slots::new(linux.helpers as usize));
            }
        }
        host
    }

    pub fn add_volumes(&self, total: usize) {
        self.volumes.borrow_mut().resize_with(total, || Rc::new(Slots::new(self.ios_per_volume)));
    }

    /// The volume's own address and its aliases.
    pub fn volume(&self, index: usize) -> Rc<Slots> {
        self.volumes.borrow()[index].clone()
    }
}
