//! Reads whose every address the controller knows from the start: sequential prefetch, and lists
//! under List Prefetch Optimizer.
//!
//! A list's misses become one request for each cylinder, and go to the drives in batches. The
//! published cache reports show as much: by Little's law, only seven or eight of two lists' 64
//! stages are under way at a time, and an ascending list counts one miss for each cylinder.

use std::rc::Rc;

use super::cache::Found;
use super::stage::{Cause, Stage};
use super::{Access, adaptive, arrived, prestage};
use crate::channel::{Program, Transfer};
use crate::counters::Count;
use crate::data_set::{DataSet, Piece, Run};
use crate::engine::{Signal, Time};
use crate::lru::Class;
use crate::machine::Machine;

/// The transfer follows the list, and disconnects whenever it reaches a page that has not arrived.
pub(super) async fn read(
    machine: &Rc<Machine>,
    program: &mut Program<'_>,
    data: &Rc<DataSet>,
    runs: &[Run],
    access: Access,
) {
    program.catch_up().await;
    let (mut transferred, mut missed) = (0, Vec::new());
    let awaited = schedule(machine, data, runs, access);
    for (index, &(run, ref arrival)) in awaited.iter().enumerate() {
        if !arrival.has_fired() && run > transferred {
            program.transfer(data, &runs[transferred..run], Transfer::Read);
            transferred = run;
        }
        if !arrival.has_fired() {
            program.catch_up().await;
        }
        if !arrival.has_fired() {
            missed.push(run);
            // The controller reconnects once it has a few tracks' worth to send.
            let enough = machine.constants.controller.reconnect_tracks.round() as usize;
            for (_, arrival) in awaited[index..].iter().take(enough) {
                program.await_disk(arrived(machine, arrival)).await;
            }
            program.await_controller(machine.controller.miss);
        }
    }
    program.transfer(data, &runs[transferred..], Transfer::Read);
    missed.dedup();
    machine.counters.add(Count::CacheRequests, runs.len() as f64);
    // RMF counts a declared scan's wait for its prestage as a hit.
    if access != Access::Sequential {
        machine.counters.add(Count::CacheMisses, missed.len() as f64);
    }
}

/// What the runs ask of each track, with the first run that does.
fn by_track(runs: &[Run], track_blocks: u64) -> Vec<(usize, Piece)> {
    let mut tracks: Vec<(usize, Piece)> = Vec::with_capacity(runs.len() + 8);
    for (index, run) in runs.iter().enumerate() {
        for piece in run.pieces(track_blocks) {
            match tracks.last_mut() {
                Some((_, last)) if last.track == piece.track => last.blocks |= piece.blocks,
                _ => tracks.push((index, piece)),
            }
        }
    }
    tracks
}

/// Starts the stages that the runs need, and returns what each run must wait for.
fn schedule(
    machine: &Rc<Machine>,
    data: &Rc<DataSet>,
    runs: &[Run],
    access: Access,
) -> Vec<(usize, Rc<Signal>)> {
    let controller = &machine.controller;
    let tracks = by_track(runs, controller.track_blocks);
    let span = tracks[0].1.track..tracks[tracks.len() - 1].1.track + 1;
    let (cause, streams) = match access {
        Access::List { scattered: true } => (Cause::ScatteredMiss, false),
        Access::List { .. } => {
            (Cause::Miss, prestage::is_dense(machine, data, tracks.len(), &span))
        }
        _ => (Cause::Sequence, true),
    };
    if streams {
        prestage::stream_ahead(machine, data, span);
    }
    let cylinder =
        |piece: Piece| piece.track / machine.constants.controller.tracks_per_cylinder as u64;
    let (mut awaited, mut stages) = (Vec::new(), Vec::<(Stage, Rc<Signal>)>::new());
    for (run, piece) in tracks {
        match controller.cache.find(data, piece) {
            Found::Held => {}
            Found::Arriving(arrival) => awaited.push((run, arrival)),
            Found::Absent { visits } => {
                let arrival = match stages.last() {
                    Some((last, arrival)) if cylinder(last.first) == cylinder(piece) => {
                        arrival.add_party();
                        arrival.clone()
                    }
                    _ => Rc::default(),
                };
                let first = if streams {
                    Piece { blocks: controller.whole_track(), ..piece }
                } else {
                    adaptive::widened(machine, data, piece, visits)
                };
                let class = if streams { Class::Sequential } else { Class::Random };
                controller.cache.expect(data, first, class, &arrival);
                awaited.push((run, arrival.clone()));
                stages.push((Stage { first, tracks: 1, cause }, arrival));
            }
        }
    }
    if streams {
        stages
            .iter()
            .for_each(|(stage, arrival)| stage.start_after(Time::ZERO, machine, data, arrival));
    } else if !stages.is_empty() {
        machine.engine.spawn(stage_in_batches(machine.clone(), data.clone(), stages));
    }
    awaited
}

/// A batch is as many whole cylinders as fit, and one at least. It starts when the last has arrived.
async fn stage_in_batches(
    machine: Rc<Machine>,
    data: Rc<DataSet>,
    stages: Vec<(Stage, Rc<Signal>)>,
) {
    let most = machine.constants.controller.list_batch_requests.round() as usize;
    let interval = Time::us(machine.constants.controller.stage_start_us);
    let (mut first, mut end) = (0, 0);
    for cylinder in stages.chunk_by(|a, b| Rc::ptr_eq(&a.1, &b.1)) {
        if end - first + cylinder.len() > most {
            for (_, arrival) in &stages[first..end] {
                arrival.wait(&machine.engine).await;
            }

            first = end;
        }
        // Each cylinder's request starts its own stages, one after another.
        for (place, (stage, arrival)) in cylinder.iter().enumerate() {
            stage.start_after(interval * place as f64, &machine, &data, arrival);
        }
        end += cylinder.len();
    }
}
