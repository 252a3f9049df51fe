import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from ci.fixtures import made_up
from sqlalchemy import select, update

from iosweep.store import LeaseLostError, StoreUnavailableError, SweepBusyError, open_store
from iosweep.store.sql import now
from iosweep.store.tables import sweeps

_DEADLINE_S = 120


@pytest.fixture
def store(shared_store):
    return shared_store


@pytest.fixture
def sweep(store):
    return made_up.queued(store, made_up.seeds(10))


def alter(store, sweep, **values):
    with store.database.writing() as connection:
        connection.execute(update(sweeps).filter_by(id=sweep.id).values(values))


def test_a_lease_that_is_not_renewed_ends_within_half_a_minute(store, sweep):
    store.acquire(sweep)
    is_short = select(sweeps.c.lease_expires_at <= now(30)).filter_by(id=sweep.id)
    with store.database.reading() as connection:
        assert connection.scalar(is_short)


def test_a_driver_that_renews_its_lease_cannot_be_displaced(store, sweep):
    writer = store.acquire(sweep)
    with pytest.raises(SweepBusyError, match=f"pid {os.getpid()} on"):
        store.acquire(sweep, wait=False)

    with ThreadPoolExecutor() as pool:
        rival = pool.submit(store.acquire, sweep)
        while not rival.done():
            writer.heartbeat()
            threading.Event().wait(0.05)
    assert isinstance(rival.exception(), SweepBusyError)


def test_of_several_drivers_at_once_one_wins(store, sweep):
    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(store.acquire, sweep, wait=False) for _ in range(4)]
    assert sum(isinstance(each.exception(), SweepBusyError) for each in tries) == 3


def test_a_dead_driver_on_this_host_is_replaced_at_once(store, sweep):
    code = (
        "import os, sys; from iosweep.store import open_store; store = open_store();"
        "store.acquire(store.find(sys.argv[1])); os.kill(os.getpid(), 9)"
    )
    with subprocess.Popen([sys.executable, "-c", code, sweep.uuid]) as driver:
        os.waitid(os.P_PID, driver.pid, os.WEXITED | os.WNOWAIT)
        alter(store, sweep, lease_expires_at=now(3600))
        assert store.refresh(sweep).state == "stale"  # even before its parent has noticed
    assert store.refresh(sweep).state == "stale"
    assert store.acquire(sweep, wait=False).sweep.state == "running"


def test_a_silent_driver_elsewhere_is_waited_out_and_then_fenced_off(store, sweep):
    frozen = store.acquire(sweep)
    frozen.write(made_up.batch(sweep, [0]))
    alter(store, sweep, driver={"host": "far", "pid": 2**22 + 1, "pid_space": "far"})
    assert store.refresh(sweep).state == "running"

    alter(store, sweep, lease_expires_at=now(0.3))
    successor = store.acquire(sweep)
    successor.write(made_up.batch(sweep, [1]))

    for act in (frozen.heartbeat, lambda: frozen.write(made_up.batch(sweep, [1, 2]))):
        with pytest.raises(LeaseLostError):
            act()
    with pytest.raises(LeaseLostError):
        frozen.release("done")
    assert list(store.missing(sweep)) == [range(2, 10)]


def test_an_expired_lease_that_nobody_took_still_serves(store, sweep):
    writer = store.acquire(sweep)
    alter(store, sweep, lease_expires_at=now(-1))
    assert store.refresh(sweep).state == "stale"
    assert writer.write(made_up.batch(sweep, [0])).done == 1
    assert store.refresh(sweep).state == "running"


def test_release_is_repeatable_and_ends_all_writing(store, sweep):
    writer = store.acquire(sweep)
    writer.release("interrupted", "Ctrl-C")
    ended = writer.release("interrupted", "Ctrl-C")
    assert (ended.state, ended.message) == ("interrupted", "Ctrl-C")
    with pytest.raises(LeaseLostError):
        writer.heartbeat()


def test_cancelling_asks_a_live_driver_and_stops_a_stale_one(store, sweep):
    writer = store.acquire(sweep)
    assert store.request_cancel(sweep).state == "running"
    assert writer.heartbeat().cancel_requested

    alter(store, sweep, lease_expires_at=now(-1))
    assert store.request_cancel(sweep).state == "cancelled"
    with pytest.raises(LeaseLostError):
        writer.heartbeat()

    assert store.requeue(sweep).state == "queued"
    assert store.abandon(sweep, "no such image").state == "failed"
    resumed = store.acquire(sweep)
    assert (resumed.heartbeat().cancel_requested, resumed.sweep.message) == (False, None)
    resumed.release("done")
    assert store.request_cancel(sweep).state == store.abandon(sweep, "late").state == "done"


def test_a_driver_frozen_in_the_middle_of_a_copy_is_evicted(postgres_url, monkeypatch):
    copying, thaw = threading.Event(), threading.Event()
    with open_store(postgres_url) as own, open_store(postgres_url) as other:
        sweep = made_up.queued(own, made_up.seeds(10))
        frozen = own.acquire(sweep)
        alter(own, sweep, lease_expires_at=now(-1))
        load = own.database.backend.load

        def freezing(rows):
            yield next(rows)
            copying.set()
            thaw.wait(_DEADLINE_S)
            yield from rows

        monkeypatch.setattr(
            own.database.backend, "load", lambda *given: load(*given[:3], freezing(given[3]))
        )
        with ThreadPoolExecutor() as pool:
            write = pool.submit(frozen.write, made_up.batch(sweep, range(10)))
            try:
                assert copying.wait(_DEADLINE_S)
                assert other.acquire(sweep).write(made_up.batch(sweep, range(5))).done == 5
            finally:
                thaw.set()

        assert isinstance(write.exception(), StoreUnavailableError)
        with pytest.raises(LeaseLostError):
            frozen.heartbeat()
        assert list(own.missing(sweep)) == [range(5, 10)]
