//! A recorded trace, replayed from its first request to its last.
//!
//! Each request takes its pages through the pool as it is issued, and so in the order of the file:
//! the misses are those of a plain LRU, whatever the hardware.

mod arrivals;
mod device;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::{Course, Shape};
use crate::Error;
use crate::constants::Constants;
use crate::counters::{Count, Totals};
use crate::data_set::Run;
use crate::engine::{Pause, Slots, Time};
use crate::lru::Class;
use crate::machine::Machine;
use crate::measure::Measured;
use crate::params::{GB, Params};
use crate::report::Report;
use crate::thread::{Role, Thread};
use crate::trace::Request;
use crate::trace::first_touches::FirstTouches;
use crate::trace::survey::Survey;
use arrivals::{Arrivals, Pace};
use device::Device;

/// With this many requests in the system, later ones wait outside it. That wait counts too.
const MOST_IN_SYSTEM: usize = 4096;
/// A saturated replay ends later than its last arrival by more than this share of its length.
const SATURATED_LAG: f64 = 0.05;
/// In the pool and the controller's cache together: up to 15 GB of memory.
const MOST_PAGES_HELD: f64 = 2e8;
const STEPS_PER_LOOK: u64 = 100_000;

struct Replay {
    machine: Rc<Machine>,
    devices: Vec<Device>,
    arrivals: RefCell<Arrivals>,
    issued: Cell<u64>,
    in_system: Cell<usize>,
    /// When the latest request was due, and how many it found in the system.
    latest: Cell<(Time, usize)>,
    first_touches: RefCell<FirstTouches>,
    /// The counts and the first touches of the warm-up.
    warmup: Cell<(Totals, u64)>,
    failure: Cell<Option<Error>>,
}

/// A request that has been through the pool.
struct Issued {
    request: Request,
    pages: u64,
    /// The pages that it lacks, or writes.
    runs: Vec<Run>,
    is_sequential: bool,
    is_counted: bool,
}

pub(crate) fn replay(
    mut params: Params,
    constants: Arc<Constants>,
    survey: &Survey,
    is_interrupted: &mut dyn FnMut() -> bool,
) -> Result<Report, Error> {
    survey.trace.check_warmup(params.trace_warmup, survey.requests)?;
    let (pace, notes) = (Pace::of(&params, survey, &mut Vec::new()), notes(&params, survey));
    let pages: f64 = device::sizes(&params, survey).map(|pages| pages as f64).sum();
    let data_bytes = pages * params.page_bytes();
    params.active_gb = data_bytes / GB;
    let course = Course::Uniform { pages };
    let shape = Shape { course, ..Shape::of_transactions(data_bytes) };
    let running = Machine::build(params, constants, shape, 1.0);
    let replay = Replay::start(&running.0, survey, pace)?;
    while running.0.engine.run(STEPS_PER_LOOK, Time::NEVER) != Pause::Finished {
        if is_interrupted() {
            return Err(Error::Interrupted);
        }
        if replay.pages_held() > MOST_PAGES_HELD {
            return Err(survey.trace.error(format!(
                "the pool and the controller's cache would hold more than {MOST_PAGES_HELD:e} of \
                 its pages. Lower buffer_pool_gb or cache_gb, or use a part of it."
            )));
        }
    }
    if let Some(failure) = replay.failure.take() {
        return Err(failure);
    }
    let totals = running.0.totals().since(&replay.warmup.get().0);
    let is_saturated = pace != Pace::Closed && replay.has_fallen_behind();
    let mut report =
        Report::of(&Measured { machine: running, totals, precision_pct: 0.0, is_saturated });
    report.notes.extend(notes);
    replay.put_first_touches(&mut report, totals[Count::PoolMisses]);
    Ok(report)
}

/// What is assumed of the file, or passed over in it.
pub(crate) fn notes(params: &Params, survey: &Survey) -> Vec<String> {
    let mut notes = survey.notes.clone();
    Pace::of(params, survey, &mut notes);
    notes
}

impl Replay {
    fn start(machine: &Rc<Machine>, survey: &Survey, pace: Pace) -> Result<Rc<Self>, Error> {
        let replay = Rc::new(Self {
            machine: machine.clone(),
            devices: Device::all(machine, survey),
            arrivals: RefCell::new(Arrivals::new(machine, survey, pace)?),
            issued: Cell::new(0),
            in_system: Cell::new(0),
            latest: Cell::default(),
            first_touches: RefCell::default(),
            warmup: Cell::new((Totals::ZERO, 0)),
            failure: Cell::new(None),
        });
        if pace == Pace::Closed {
            (0..machine.params.threads).for_each(|_| machine.start(replay.clone().work_through()));
        } else {
            machine.start(replay.clone().follow_arrivals());
        }
        Ok(replay)
    }

    async fn work_through(self: Rc<Self>) {
        let mut thread = Thread::new(&self.machine, Role::Client);
        while let Some((request, _)) = self.next() {
            self.serve(&mut thread, self.issue(request), self.machine.engine.now()).await;
        }
    }

    async fn follow_arrivals(self: Rc<Self>) {
        let (engine, places) = (&self.machine.engine, Rc::new(Slots::new(MOST_IN_SYSTEM)));
        while let Some((request, due)) = self.next() {
            engine.sleep_until(due).await;
            self.latest.set((due, self.in_system.get()));
            places.acquire(engine).await;
            let (own, places, issued) = (self.clone(), places.clone(), self.issue(request));
            self.machine.start(async move {
                own.serve(&mut Thread::new(&own.machine, Role::Client), issued, due).await;
                places.release(&own.machine.engine);
            });
        }
    }

    fn next(&self) -> Option<(Request, Time)> {
        self.arrivals.borrow_mut().next().unwrap_or_else(|failure| {
            self.failure.set(Some(failure));
            self.machine.engine.halt();
            None
        })
    }

    fn issue(&self, request: Request) -> Issued {
        let Machine { params, pool, counters, engine, .. } = &*self.machine;
        let mut first_touches = self.first_touches.borrow_mut();
        let index = self.issued.replace(self.issued.get() + 1);
        if index == params.trace_warmup {
            self.warmup.set((self.machine.totals(), first_touches.count));
        }
        let (device, range) = (&self.devices[request.device], request.extent.pages(params.page_kb));
        let (mut runs, mut pages, mut misses) = (Vec::new(), 0, 0);
        for page in range.clone() {
            let is_hit = pool.touch(&device.data, page, Class::Random);
            if !is_hit {
                first_touches.touch(request.key(page));
            }
            if !is_hit || request.is_write {
                device.append(page, &mut runs);
            }
            (pages, misses) = (pages + 1, misses + u64::from(!is_hit));
        }
        counters.add(Count::PoolRequests, pages as f64);
        counters.add(Count::PoolMisses, misses as f64);
        counters.add(Count::BytesAsked, pages as f64 * params.page_bytes());
        engine.charge(pages);
        self.in_system.set(self.in_system.get() + 1);
        let is_sequential = device.follows_on(range, request.is_write);
        Issued { request, pages, runs, is_sequential, is_counted: index >= params.trace_warmup }
    }

    async fn serve(&self, thread: &mut Thread, issued: Issued, arrived: Time) {
        let Machine { engine, counters, responses, constants, .. } = &*self.machine;
        let device = &self.devices[issued.request.device];
        thread.work(issued.pages as f64 * constants.db2.getpage_us);
        if issued.request.is_write {
            device.write(thread, &issued.runs, issued.is_sequential).await;
        } else {
            device.read(thread, &issued.runs, issued.is_sequential).await;
        }
        thread.run().await;
        self.in_system.set(self.in_system.get() - 1);
        if issued.is_counted {
            counters.add(Count::Completions, 1.0);
            counters.add_time(Count::Response, engine.now() - arrived);
            responses.borrow_mut().add(engine.now() - arrived);
        }
    }

    fn pages_held(&self) -> f64 {
        let Machine { params, pool, controller, .. } = &*self.machine;
        let blocks = pool.capacity_blocks() + controller.cache.capacity_blocks();
        (blocks / (params.page_kb / 4) as f64).min(self.first_touches.borrow().count as f64)
    }

    /// A burst that is worked off is not saturation, and nor are a short trace's last few I/Os.
    fn has_fallen_behind(&self) -> bool {
        let (due, backlog) = self.latest.get();
        let by_chance = 10.0 + 2.0 * (self.issued.get() as f64).sqrt();
        backlog as f64 >= by_chance.min(MOST_IN_SYSTEM as f64 / 2.0)
            && self.machine.engine.now() - due > due * SATURATED_LAG
    }

    fn put_first_touches(&self, report: &mut Report, misses: f64) {
        let first_touches = self.first_touches.borrow();
        let count = ((first_touches.count - self.warmup.get().1) as f64).min(misses);
        let after = report.metrics.iter().position(|&(name, _)| name == "pool_misses");
        report.metrics.insert(after.map_or(0, |at| at + 1), ("pool_first_touch_misses", count));
        if !first_touches.is_exact() {
            report.notes.push(
                "The trace has so many pages that pool_first_touch_misses was estimated from a \
                 sample, to within about 1 %. pool_misses is exact."
                    .into(),
            );
        } else if count == misses && misses > 0.0 {
            let note = "Every miss is a page's first touch, so a larger pool cannot help.";
            report.notes.push(note.into());
        }
    }
}
