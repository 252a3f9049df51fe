//! How processes wait for each other.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::{Engine, ProcessId};

/// A number of places, handed out in order of arrival and held for as long as a process likes.
pub(crate) struct Slots {
    free: Cell<usize>,
    waiting: RefCell<VecDeque<ProcessId>>,
}

impl Slots {
    pub fn new(count: usize) -> Self {
        Self { free: Cell::new(count), waiting: RefCell::default() }
    }

    pub fn is_full(&self) -> bool {
        self.free.get() == 0
    }

    pub async fn acquire(&self, engine: &Engine) {
        if self.is_full() {
            self.waiting.borrow_mut().push_back(engine.current());
            engine.suspend().await;
        } else {
            self.free.set(self.free.get() - 1);
        }
    }

    pub fn release(&self, engine: &Engine) {
        match self.waiting.borrow_mut().pop_front() {
            Some(next) => engine.wake(next),
            None => self.free.set(self.free.get() + 1),
        }
    }
}

/// Something that happens once.
#[derive(Default)]
pub(crate) struct Signal {
    fired: Cell<bool>,
    waiting: RefCell<Vec<ProcessId>>,
}

impl Signal {
    pub fn has_fired(&self) -> bool {
        self.fired.get()
    }

    pub fn fire(&self, engine: &Engine) {
        self.fired.set(true);
        for process in self.waiting.take() {
            engine.wake(process);
        }
    }

    pub async fn wait(&self, engine: &Engine) {
        if !self.has_fired() {
            self.waiting.borrow_mut().push(engine.current());
            engine.suspend().await;
        }
    }
}
