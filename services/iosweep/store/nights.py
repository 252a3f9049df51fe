"""Nightly runs: their reports, their sweeps, their leases and the accepted baselines."""

import json
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Row, Select, delete, select, update

from iosweep.errors import ServiceError
from iosweep.store import drivers
from iosweep.store.records import LEASE_S, Sweep
from iosweep.store.sql import now, upsert
from iosweep.store.store import Store
from iosweep.store.tables import baselines, night_leases, night_sweeps, nights

Document = Mapping[str, Any]


class OverlapError(ServiceError):
    """Another night is at work on one of the specs."""


class Nights:
    """A night goes by its UUID, and a spec by its name. Any write may be repeated."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._database = store.database

    def claim(self, night: str, names: Iterable[str]) -> None:
        """Takes or renews the lease on all of these specs, or on none."""
        of = night_leases.c
        mine = {"night": night, "driver": drivers.this_process(), "expires_at": now(LEASE_S)}
        with self._database.writing() as connection:
            for name in sorted(names):  # in one order, so that two nights cannot deadlock
                # An update that changes nothing still locks the holder's row, and returns it.
                lock = (
                    upsert(connection, night_leases)
                    .values(name=name, **mine)
                    .on_conflict_do_update(index_elements=["name"], set_={"night": of.night})
                    .returning(of.night, of.driver, of.expires_at < now())
                )
                holder, driver, has_expired = connection.execute(lock).one()
                if holder != night and not has_expired and not drivers.has_died(driver):
                    raise OverlapError(
                        f"Another nightly run is checking {name} ({drivers.describe(driver)}), "
                        "so this one steps aside."
                    )
                connection.execute(update(night_leases).filter_by(name=name).values(mine))

    def release(self, night: str) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(night_leases).filter_by(night=night))

    def running(self) -> set[str]:
        of = night_leases.c
        held = self._fetch(select(of.night, of.driver).where(of.expires_at >= now()))
        return {night for night, driver in held if not drivers.has_died(driver)}

    def begin(self, night: str, report: Document) -> None:
        """`report` stands if the night never finishes."""
        with self._database.writing() as connection:
            new = upsert(connection, nights).values(uuid=night, started_at=now(), report=report)
            connection.execute(new.on_conflict_do_nothing())

    def add_sweep(self, night: str, sweep: Sweep) -> None:
        row = {"night": night, "name": sweep.name, "sweep_uuid": sweep.uuid}
        with self._database.writing() as connection:
            connection.execute(upsert(connection, night_sweeps).on_conflict_do_nothing(), row)

    def finish(self, night: str, report: Document, changed_points: Mapping[str, Document]) -> None:
        with self._database.writing() as connection:
            connection.execute(update(nights).filter_by(uuid=night).values(report=report))
            for name, points in changed_points.items():
                own = update(night_sweeps).filter_by(night=night, name=name)
                connection.execute(own.values(changed_points=_packed(points)))

    def reports(self, limit: int) -> list[Any]:
        """Newest first."""
        query = select(nights.c.report).order_by(nights.c.started_at.desc()).limit(limit)
        return [report for (report,) in self._fetch(query)]

    def changed_points(self, night: str, name: str) -> Any:
        """None once the sweep has been pruned."""
        query = select(night_sweeps.c.changed_points).filter_by(night=night, name=name)
        return self._unpacked(query)

    def accept(self, documents: Iterable[tuple[Sweep, Document]]) -> None:
        with self._database.writing() as connection:
            for sweep, document in documents:
                new = upsert(connection, baselines).values(
                    sweep_uuid=sweep.uuid,
                    name=sweep.name,
                    accepted_at=now(),
                    content=_packed(document),
                )
                connection.execute(new.on_conflict_do_nothing())

    def baseline(self, name: str) -> Any:
        """The one that was accepted last, or None."""
        query = select(baselines.c.content).filter_by(name=name)
        return self._unpacked(query.order_by(baselines.c.accepted_at.desc()).limit(1))

    def baseline_names(self) -> list[str]:
        return sorted(name for (name,) in self._fetch(select(baselines.c.name).distinct()))

    def expired(self, name: str, keep: int) -> list[str]:
        """The UUIDs of a spec's sweeps before its last `keep` nights, but for any baseline's."""
        of = night_sweeps.c
        query = (
            select(of.sweep_uuid, of.sweep_uuid.in_(select(baselines.c.sweep_uuid)))
            .join(nights, nights.c.uuid == of.night)
            .where(of.name == name)
            .order_by(nights.c.started_at.desc())
        )
        return [uuid for uuid, is_baseline in self._fetch(query)[keep:] if not is_baseline]

    def forget_sweep(self, uuid: str) -> None:
        """Its night's report stays."""
        with self._database.writing() as connection:
            connection.execute(delete(night_sweeps).filter_by(sweep_uuid=uuid))

    def copy_to(self, target: Store) -> None:
        """Adds what the other store lacks. A night that is running is left for next time."""
        if self._store.schema.revision is None:
            return
        running = self.running()
        for table, night in ((nights, "uuid"), (night_sweeps, "night"), (baselines, "")):
            rows = select(table).execution_options(yield_per=1)
            with self._database.reading() as reading, target.database.writing() as writing:
                for row in reading.execute(rows).mappings():
                    if row.get(night) not in running:
                        writing.execute(upsert(writing, table).on_conflict_do_nothing(), dict(row))

    def _unpacked(self, query: Select[Any]) -> Any:
        for (content,) in self._fetch(query):
            return content and json.loads(zlib.decompress(content))
        return None

    def _fetch(self, query: Select[*tuple[Any, ...]]) -> list[Row[*tuple[Any, ...]]]:
        if self._store.schema.revision is None:
            return []
        with self._database.reading() as connection:
            return list(connection.execute(query))


def _packed(document: Document) -> bytes:
    return zlib.compress(json.dumps(document, separators=(",", ":")).encode())
