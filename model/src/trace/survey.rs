//! A first pass, which finds any bad line before time is spent on simulation, and the sizes of the
//! devices, which must be known to lay them out. It serves every point that replays the file.

use super::reader::Reader;
use super::{Extent, Trace};
use crate::Error;

/// Some hours of simulation.
const MOST_REFERENCES: u64 = 10_000_000_000;

pub struct Survey {
    pub(crate) trace: Trace,
    pub(crate) requests: u64,
    /// For each device, the request that reaches furthest.
    pub(crate) ends: Vec<Extent>,
    /// From the first request to the last, in the file's own unit, if it has times.
    pub(crate) span: Option<f64>,
    pub(crate) has_whole_times: bool,
    pub(crate) notes: Vec<String>,
    pub(crate) note_on_order: Option<String>,
}

impl Survey {
    pub fn of(trace: &Trace, is_interrupted: &mut dyn FnMut() -> bool) -> Result<Self, Error> {
        let mut reader = Reader::open(trace)?;
        let mut ends: Vec<Extent> = Vec::new();
        let (mut span, mut has_whole_times, mut references) = (0.0, true, 0);
        reader.for_each(is_interrupted, |request| {
            match ends.get_mut(request.device) {
                Some(end) if end.last >= request.extent.last => {}
                Some(end) => *end = request.extent,
                None => ends.push(request.extent),
            }
            span = request.time;
            has_whole_times &= span == span as u64 as f64;
            let pages = request.extent.pages(4);
            references += pages.end() - pages.start() + 1;
            if references > MOST_REFERENCES {
                return Err(trace.error(format!(
                    "it has more than {MOST_REFERENCES:e} references to 4 KB pages. Use a part of it."
                )));
            }
            Ok(0)
        })?;
        Ok(Self {
            trace: trace.clone(),
            requests: reader.requests,
            ends,
            span: reader.has_times().then_some(span),
            has_whole_times,
            notes: reader.notes(),
            note_on_order: reader.note_on_order(),
        })
    }
}
