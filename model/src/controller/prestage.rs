//! Staging ahead of a reader that the controller takes to be sequential.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::cache::{Found, Reader};
use super::stage::{Cause, Stage};
use crate::data_set::{DataSet, Piece, Run};
use crate::engine::{Signal, Time};
use crate::lru::Class;
use crate::machine::Machine;

/// What the controller remembers of the reads of one data set.
#[derive(Default)]
pub(crate) struct Stream {
    /// The tracks that reads have gone through without a gap or a step back.
    streak: Cell<(u64, u64)>,
    /// A moving average of the share of their span's tracks that recent lists asked for.
    density: Cell<f64>,
    /// Tracks by which its groups have grown.
    growth: Cell<u64>,
    next: Cell<u64>,
    goal: Cell<u64>,
    is_staging: Cell<bool>,
}

/// Seeing one run at a time, the controller stages further ahead the longer the streak is.
/// Two I/Os in flight interleave their runs, which keeps the streaks of a sampled table short.
pub(super) fn observe_run(machine: &Rc<Machine>, data: &Rc<DataSet>, run: Run) {
    let track_blocks = machine.controller.track_blocks;
    let (first, last) = (run.first / track_blocks, (run.end() - 1) / track_blocks);
    let (since, previous) = data.stream.streak.get();
    let since = if first == previous || first == previous + 1 { since } else { first };
    data.stream.streak.set((since, last));
    // Rounded at random, so that the response to the threshold is gradual.
    let limits = &machine.constants.controller;
    let excess =
        ((last + 1 - since) as f64 - limits.detect_tracks).min(limits.detected_ahead_tracks);
    let ahead = (excess + machine.random.uniform()) as u64;
    if ahead > 0 {
        stage_ahead(machine, data, last + 1..last + 1 + ahead);
    }
}

/// Whether lists have been asking for nearly every track in their span.
pub(super) fn is_dense(
    machine: &Machine,
    data: &DataSet,
    tracks: usize,
    span: &Range<u64>,
) -> bool {
    let density = &data.stream.density;
    let share = tracks as f64 / span.end.saturating_sub(span.start).max(1) as f64;
    density.set(density.get() + (share - density.get()) / 4.0);
    density.get() * 100.0 >= machine.constants.controller.dense_list_pct
}

/// Beyond the tracks being read: one group that the reader will work through, and one on its way.
pub(super) fn stream_ahead(machine: &Rc<Machine>, data: &Rc<DataSet>, reading: Range<u64>) {
    stage_ahead(machine, data, reading.end..reading.end + 2 * group(machine, data));
}

fn group(machine: &Machine, data: &DataSet) -> u64 {
    machine.constants.controller.prestage_tracks as u64 + data.stream.growth.get()
}

/// Groups grow while they spend more time waiting for the drives than moving, and shrink otherwise.
fn adapt(machine: &Machine, data: &DataSet, tracks: u64, took: Time) {
    let (constants, growth) = (&machine.constants, &data.stream.growth);
    let moving =
        Time::to_move(tracks as f64 * machine.ranks.track_bytes(), constants.rank.adapter_mb_s);
    let most = constants.controller.prestage_growth_tracks as u64;
    growth.set(if took > moving * 2.0 {
        most.min(growth.get() + tracks / 2)
    } else {
        growth.get() * 7 / 8
    });
}

fn stage_ahead(machine: &Rc<Machine>, data: &Rc<DataSet>, tracks: Range<u64>) {
    let stream = &data.stream;
    let has_jumped_back = stream.next.get()
        > tracks.end
            + 4 * (machine.constants.controller.prestage_growth_tracks as u64
                + group(machine, data));
    if has_jumped_back || stream.next.get() < tracks.start {
        stream.next.set(tracks.start);
    }
    let goal = tracks.end.next_multiple_of(machine.ranks.tracks_per_strip).min(data.tracks);
    stream.goal.set(if has_jumped_back { goal } else { goal.max(stream.goal.get()) });
    if stream.next.get() < stream.goal.get() && !stream.is_staging.replace(true) {
        machine.engine.spawn(stage_groups(machine.clone(), data.clone()));
    }
}

/// A group's strips are read in parallel, and the next group starts when all have arrived.
async fn stage_groups(machine: Rc<Machine>, data: Rc<DataSet>) {
    let (stream, strip) = (&data.stream, machine.ranks.tracks_per_strip);
    let mut arrivals = Vec::new();
    while stream.next.get() < stream.goal.get() {
        let (first, started) = (stream.next.get(), machine.engine.now());
        let mut track = first;
        let end = stream.goal.get().min((track + group(&machine, &data)).next_multiple_of(strip));
        stream.next.set(end);
        while track < end {
            let strip_end = end.min((track + 1).next_multiple_of(strip));
            arrivals.extend(stage_strip(&machine, &data, track..strip_end));
            track = strip_end;
        }
        for arrival in arrivals.drain(..) {
            arrival.wait(&machine.engine).await;
        }
        adapt(&machine, &data, end - first, machine.engine.now() - started);
    }
    stream.is_staging.set(false);
}

fn stage_strip(
    machine: &Rc<Machine>,
    data: &Rc<DataSet>,
    tracks: Range<u64>,
) -> Option<Rc<Signal>> {
    let controller = &machine.controller;
    let whole = |track| Piece { track, blocks: controller.whole_track() };
    let is_absent = |&track: &u64| {
        matches!(controller.cache.find(data, whole(track), Reader::Ascending), Found::Absent { .. })
    };
    let first = tracks.clone().find(is_absent)?;
    let end = (first + 1..tracks.end).rfind(is_absent).unwrap_or(first) + 1;
    let arrival = Rc::default();
    for track in first..end {
        controller.cache.expect(data, whole(track), Class::Sequential, &arrival);
    }
    Stage { first: whole(first), tracks: end - first, cause: Cause::Sequence }
        .start(machine, data, &arrival);
    Some(arrival)
}
