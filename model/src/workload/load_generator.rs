//! Closed and open load.

use std::rc::Rc;

use crate::counters::Count;
use crate::engine::{Slots, Time};
use crate::machine::Machine;
use crate::random::{Deck, exponential_at};
use crate::thread::{Role, Thread};

/// An open load with this many requests in the system is saturated, and its arrivals are held back.
const MOST_IN_SYSTEM: usize = 4096;

/// Runs `request` over and over: on `threads` threads, or once for each of `arrival_per_s`.
pub(super) fn offer(machine: &Rc<Machine>, request: impl AsyncFn(&mut Thread) + 'static) {
    let request = Rc::new(request);
    let Some(rate) = machine.params.arrival_per_s else {
        for _ in 0..machine.params.threads {
            let (mut thread, request) = (Thread::new(machine, Role::Client), request.clone());
            machine.engine.spawn(async move {
                loop {
                    serve(&mut thread, &*request).await;
                }
            });
        }
        return;
    };
    let (own, places) = (machine.clone(), Rc::new(Slots::new(MOST_IN_SYSTEM)));
    let deck = Deck::new(machine.random.fork(), 4096);
    machine.engine.spawn(async move {
        loop {
            own.engine.sleep(Time::s(exponential_at(deck.deal()[0]) / rate)).await;
            own.overflowed.set(own.overflowed.get() || places.is_full());
            places.acquire(&own.engine).await;
            let (mut thread, request, places) =
                (Thread::new(&own, Role::Client), request.clone(), places.clone());
            own.engine.spawn(async move {
                serve(&mut thread, &*request).await;
                places.release(&thread.machine.engine);
            });
        }
    });
}

async fn serve(thread: &mut Thread, request: &impl AsyncFn(&mut Thread)) {
    let arrived = thread.machine.engine.now();
    thread.machine.counters.add(Count::Arrivals, 1.0);
    request(thread).await;
    thread.run().await;
    let Machine { engine, counters, responses, .. } = &*thread.machine;
    counters.add(Count::Completions, 1.0);
    counters.add_time(Count::Response, engine.now() - arrived);
    responses.borrow_mut().add(engine.now() - arrived);
}
