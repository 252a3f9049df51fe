"""Stores batches so that each point has one outcome, however often it is sent."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, count, pairwise, repeat
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, literal, select, union_all

from iosweep.store.batch import Batch
from iosweep.store.database import Database
from iosweep.store.records import Progress
from iosweep.store.sql import upsert
from iosweep.store.tables import failures, result_id, results, settings, skips

_WIDEST_GAP = 2000  # reading this many indices costs about as much as another query

_KNOWN = union_all(
    *(
        select(table.c.point, literal(table is failures)).where(
            table.c.sweep_id == bindparam("sweep"),
            table.c.point.between(bindparam("first"), bindparam("last")),
        )
        for table in (results, skips, failures)
    )
)


class Outcomes:
    """One transaction's additions to a sweep, whose row the caller has locked."""

    def __init__(self, database: Database, connection: Connection, sweep_id: int) -> None:
        self._load = database.backend.load
        self._connection = connection
        self._sweep_id = sweep_id
        self._settled: set[int] = set()  # have a result, or were skipped
        self._failed: set[int] = set()

    def store(self, batches: Sequence[Batch], before: Progress) -> Progress:
        skipped = {index: reason for batch in batches for index, reason in batch.skips.items()}
        failed = {failure.index: failure for batch in batches for failure in batch.failures}
        sent = {*skipped, *failed}.union(*(batch.indices for batch in batches))
        self._read_known(sent)

        fresh = [each for each in map(self._unsettled, batches) if each.done]
        if fresh:
            self._store_settings(fresh)
            self._store_results(fresh, before.done)
        new_skips = [
            {"point": index, "reason": skipped[index]} for index in skipped.keys() - self._settled
        ]
        new_failures = [
            {"point": index, "error": failed[index].error, "params": failed[index].params}
            for index in failed.keys() - self._settled - skipped.keys()
        ]
        replaced = [{"point": index} for index in sent & self._failed]
        this_failure = delete(failures).filter_by(sweep_id=self._sweep_id, point=bindparam("point"))
        for statement, rows in (
            (this_failure, replaced),
            (insert(failures).values(sweep_id=self._sweep_id), new_failures),
            (insert(skips).values(sweep_id=self._sweep_id), new_skips),
        ):
            if rows:
                self._connection.execute(statement, rows)
        return replace(
            before,
            done=before.done + sum(batch.done for batch in fresh),
            cached=before.cached + sum(sum(batch.columns["cached"]) for batch in fresh),
            failed=before.failed + len(new_failures) - len(replaced),
            skipped=before.skipped + len(new_skips),
        )

    def _read_known(self, indices: Iterable[int]) -> None:
        for first, last in _spans(sorted(indices)):
            span = {"sweep": self._sweep_id, "first": first, "last": last}
            for index, has_failed in self._connection.execute(_KNOWN, span):
                (self._failed if has_failed else self._settled).add(index)

    def _unsettled(self, batch: Batch) -> Batch:
        """The batch without the results that are there already. The rest now count as settled."""
        is_new = []
        for index in batch.indices:
            is_new.append(index not in self._settled)
            self._settled.add(index)
        if all(is_new):
            return batch
        columns = {name: tuple(compress(values, is_new)) for name, values in batch.columns.items()}
        return replace(batch, columns=columns)

    def _store_settings(self, batches: Sequence[Batch]) -> None:
        distinct = {key: values for batch in batches for key, values in batch.settings.items()}
        unset = dict.fromkeys(chain.from_iterable(distinct.values()))
        rows = [
            {"sweep_id": self._sweep_id, "id": key, **unset, **values}
            for key, values in distinct.items()
        ]
        self._connection.execute(upsert(self._connection, settings).on_conflict_do_nothing(), rows)

    def _store_results(self, batches: Sequence[Batch], first_arrival: int) -> None:
        names = list(dict.fromkeys(name for batch in batches for name in batch.columns))
        ids = count(result_id(self._sweep_id, first_arrival))

        def rows(batch: Batch) -> Iterator[tuple[Any, ...]]:
            columns = (batch.columns.get(name) or repeat(None) for name in names)
            # `ids` comes last, so that none is drawn once the batch has run out.
            return zip(*columns, repeat(self._sweep_id), ids, strict=False)

        every_row = chain.from_iterable(map(rows, batches))
        self._load(self._connection, results, [*names, "sweep_id", "id"], every_row)


def _spans(indices: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each cluster of sorted indices."""
    if not indices:
        return
    first = indices[0]
    for previous, index in pairwise(indices):
        if index - previous > _WIDEST_GAP:
            yield first, previous
            first = index
    yield first, indices[-1]
