import time

import pytest
from ci.fixtures.sweeps import NEAR_FREE
from hypothesis import given, settings
from hypothesis import strategies as st

from iosweep.cli.progress import Pace
from iosweep.sweep import batch
from iosweep.sweep.batch import Job
from iosweep.sweep.scheduler import Scheduler
from iosweep.sweep.workers import WorkerLostError, Workers
from iosweep_model import Point

JOB = Job.of(NEAR_FREE, ("seed",), ())


def schedule(count, workers=None, **options):
    """The batches of `count` points, and the most that were ever drawn and not yet returned."""
    batches, drawn, returned, most_out = [], 0, 0, 0

    def points():
        nonlocal drawn
        for index in range(count):
            drawn += 1
            yield index, {"seed": index}

    scheduler = Scheduler(workers or Workers(), JOB, **options)
    turns = scheduler.run(points(), lambda: count - returned)
    for _, landed in filter(None, turns):
        most_out = max(most_out, drawn - returned)
        returned += len(landed)
        batches.append(landed)
    return batches, most_out


def rows(batches):
    return sorted(row for b in batches for row in zip(*b.columns.values(), strict=True))


class InProcess(Workers):
    """Never starts Ray, however slow the machine is."""

    def use_ray(self):
        pass


class Losing(InProcess):
    """Loses the worker of each batch whose turn is in `losses`."""

    def __init__(self, room, losses):
        super().__init__()
        self._room, self._losses, self._turn = room, losses, 0

    def room(self):
        return self._room

    def outcome(self, future):
        self._turn += 1
        if self._turn in self._losses:
            raise WorkerLostError("its worker died")
        return super().outcome(future)


def test_sixteen_points_in_batches_of_five():
    batches, _ = schedule(16, InProcess(), largest_batch=5)
    assert [index for landed in batches for index in landed.indices] == list(range(16))
    assert max(map(len, batches)) <= 5


def test_results_do_not_depend_on_the_batch_size():
    results = [rows(schedule(40, InProcess(), largest_batch=size)[0]) for size in (1, 7, 40)]
    assert len(results[0]) == 40
    assert results[0] == results[1] == results[2]


def test_cheap_points_travel_in_large_batches_and_few_are_out_at_once():
    batches, most_out = schedule(2000, Losing(room=3, losses=()), largest_batch=50)
    assert len(batches) < 400
    assert most_out <= 3 * 50


def test_a_batch_that_runs_out_of_time_hands_back_the_rest(monkeypatch):
    monkeypatch.setattr(batch, "_TIME_LIMIT_S", -1)
    batches, _ = schedule(30, InProcess())
    assert [landed.indices for landed in batches] == [(index,) for index in range(30)]


def test_slow_points_travel_alone(monkeypatch):
    simulate = Point.simulate
    monkeypatch.setattr("iosweep.sweep.scheduler.BATCH_S", 0.01)
    monkeypatch.setattr(Point, "simulate", lambda point: time.sleep(0.01) or simulate(point))
    assert [len(landed) for landed in schedule(8, InProcess())[0]] == [1] * 8


@settings(max_examples=40)
@given(st.integers(0, 60), st.integers(1, 9), st.integers(1, 6), st.sets(st.integers(1, 25)))
def test_each_point_ends_exactly_once_whatever_is_lost(count, size, room, losses):
    batches, _ = schedule(count, Losing(room, losses), largest_batch=size)
    failed = [failure.index for landed in batches for failure in landed.failures]
    done = [index for landed in batches for index in landed.indices]
    assert sorted(done + failed) == list(range(count))
    assert len(failed) <= len(losses) // 3


@pytest.mark.parametrize(
    ("readings", "text"),
    [
        ([(0, 500)], "500 of 1,000"),
        ([(0, 500), (10, 600)], "600 of 1,000, 10.0 a second, 40.0 s left"),
        ([(0, 0), (1, 800), (50, 850), (90, 890)], "890 of 1,000, 1.00 a second, 110 s left"),
    ],
)
def test_progress_gives_the_recent_rate_and_the_time_left(readings, text):
    pace = Pace()
    assert [pace.describe("Simulating", count, 1000, at) for at, count in readings][-1] == text
