//! The drives, spinning or solid-state, behind one operation.

mod hdd;
pub(crate) mod seek;
mod ssd;

use crate::constants::Constants;
use crate::engine::{Engine, Time};
use crate::random::Random;

/// One read or write of adjacent bytes.
#[derive(Clone, Copy)]
pub(crate) struct Command {
    pub offset: f64,
    pub bytes: f64,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Read,
    /// If the drive must position for it, it reads on into its buffer afterwards.
    ReadAhead,
    /// The drive keeps reading ahead of it, even if it comes from the buffer.
    Stream,
    Write,
}

pub(crate) enum Drives {
    Hdd(hdd::Hdds),
    Ssd(ssd::Ssds),
}

impl Drives {
    /// `rpm` is 0 for solid-state drives.
    pub fn new(constants: &Constants, rpm: u32, count: usize, random: &Random) -> Self {
        match rpm {
            0 => Self::Ssd(ssd::Ssds::new(constants.ssd, count)),
            _ => Self::Hdd(hdd::Hdds::new(&constants.hdd(rpm), rpm, count, random)),
        }
    }

    pub fn capacity_bytes(constants: &Constants, rpm: u32) -> f64 {
        1e9 * if rpm == 0 { constants.ssd.capacity_gb } else { constants.hdd(rpm).capacity_gb }
    }

    /// Queues the command, and returns when it is done.
    pub async fn access(&self, engine: &Engine, drive: usize, command: Command) {
        match self {
            Self::Hdd(drives) => drives.access(engine, drive, command).await,
            Self::Ssd(drives) => {
                engine.sleep_until(drives.book(engine.now(), drive, command)).await
            }
        }
    }

    /// Commands that the drive holds, for choosing between mirrors. Flash gains nothing by it.
    pub fn backlog(&self, drive: usize) -> usize {
        match self {
            Self::Hdd(drives) => drives.backlog(drive),
            Self::Ssd(_) => 0,
        }
    }

    pub fn busy_s(&self, drive: usize, now: Time) -> f64 {
        match self {
            Self::Hdd(drives) => drives.busy_s(drive, now),
            Self::Ssd(drives) => drives.busy_s(drive, now),
        }
    }
}
