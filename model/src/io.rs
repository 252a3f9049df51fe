//! One I/O, from the host's queue to its end, as one channel program or several.

use std::cell::Cell;
use std::rc::Rc;

use crate::channel::{Parts, Program};
use crate::controller::{Access, Writing};
use crate::counters::Count;
use crate::data_set::{DataSet, Run, blocks_in};
use crate::engine::Signal;
use crate::machine::Machine;
use crate::random::{below, scramble};

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Read(Access),
    Write(Writing),
}

/// How many channel programs `perform` will start.
pub(crate) fn program_count(machine: &Machine, data: &DataSet, runs: &[Run]) -> usize {
    let stripes = stripes_touched(machine, data, runs);
    stripes * runs.len().div_ceil(stripes).div_ceil(machine.channels.runs_per_program)
}

/// Stripes work in parallel, and the slowest one's times are returned.
pub(crate) async fn perform(
    machine: &Rc<Machine>,
    data: &Rc<DataSet>,
    runs: &[Run],
    operation: Operation,
) -> Parts {
    let stripes = stripes_touched(machine, data, runs);
    let place =
        below(scramble(runs[0].first), (data.volumes * machine.params.stripes) as u64) as usize;
    if stripes == 1 {
        return on_volume(machine, data, place, runs, operation).await;
    }
    let ended = Rc::new((Signal::after(stripes), Cell::new(Parts::default())));
    for (stripe, share) in split(data, runs, stripes).into_iter().enumerate() {
        let (own, data, ended) = (machine.clone(), data.clone(), ended.clone());
        let volume = place - place % machine.params.stripes + stripe;
        machine.engine.spawn(async move {
            ended.1.set(on_volume(&own, &data, volume, &share, operation).await);
            ended.0.fire(&own.engine);
        });
    }
    ended.0.wait(&machine.engine).await;
    ended.1.get()
}

fn stripes_touched(machine: &Machine, data: &DataSet, runs: &[Run]) -> usize {
    match machine.params.stripes {
        1 => 1,
        stripes => stripes.min((blocks_in(runs) / data.page_blocks).max(1) as usize),
    }
}

/// Equal shares of the pages. Each stripe's pages are adjacent on its own volume.
fn split(data: &DataSet, runs: &[Run], stripes: usize) -> Vec<Vec<Run>> {
    let pages = (blocks_in(runs) / data.page_blocks) as usize;
    let firsts =
        runs.iter().flat_map(|run| (run.first..run.end()).step_by(data.page_blocks as usize));
    let mut shares = vec![Vec::new(); stripes];
    for (index, first) in firsts.take(pages).enumerate() {
        Run { first, blocks: data.page_blocks }.append_to(&mut shares[index * stripes / pages]);
    }
    shares
}

/// A list with more addresses than the channel takes goes as several programs, one after another.
async fn on_volume(
    machine: &Rc<Machine>,
    data: &Rc<DataSet>,
    volume: usize,
    runs: &[Run],
    operation: Operation,
) -> Parts {
    let Machine { engine, host, controller, counters, .. } = &**machine;
    let volume = host.volume(data.first_volume + volume);
    let mut total = Parts::default();
    for runs in runs.chunks(machine.channels.runs_per_program) {
        let queued = engine.now();
        if let Some(helpers) = &host.helpers {
            helpers.acquire(engine).await;
        }
        volume.acquire(engine).await;
        let mut program = Program::start(machine, engine.now() - queued);
        match operation {
            Operation::Read(access) => {
                controller.read(machine, &mut program, data, runs, access).await
            }
            Operation::Write(writing) => {
                controller.write(machine, &mut program, data, runs, writing).await
            }
        }
        program.catch_up().await;
        if let Some(helpers) = &host.helpers {
            helpers.release(engine);
        }
        match (operation, host.idle_after_read) {
            (Operation::Read(_), Some(idle)) => {
                let (own, volume) = (engine.clone(), volume.clone());
                engine.spawn(async move {
                    own.sleep(idle).await;
                    volume.release(&own);
                });
            }
            _ => volume.release(engine),
        }
        let parts = program.parts;
        counters.add(Count::Programs, 1.0);
        counters.add(Count::Ccws, program.ccws as f64);
        counters.add_time(Count::Iosq, parts.iosq);
        counters.add_time(Count::Pend, parts.pend);
        counters.add_time(Count::Disconnect, parts.in_controller + parts.on_disk);
        counters.add_time(Count::Connect, parts.connect);
        total.add(parts);
    }
    total
}
