"""Deletes the sweeps of old nights. Their verdicts and trends stay, and so does every baseline."""

import logging
from collections.abc import Iterable

from iosweep.errors import ServiceError
from iosweep.store import Store, SweepNotFoundError
from iosweep.store.lifecycle import refuse_if_running
from iosweep.store.nights import Nights
from iosweep.tracking import delete_experiment

_logger = logging.getLogger(__name__)


def prune(store: Store, names: Iterable[str], keep: int) -> None:
    """Keeps each spec's last `keep` nights. What cannot go tonight is tried again next time."""
    nights = Nights(store)
    try:
        for name in names:
            for uuid in nights.expired(name, keep):
                _delete(store, uuid)
                nights.forget_sweep(uuid)
    except ServiceError as error:
        _logger.warning("Old nights were not pruned. %s", error)


def _delete(store: Store, uuid: str) -> None:
    try:
        sweep = store.find(uuid)
    except SweepNotFoundError:
        return
    refuse_if_running(sweep)
    delete_experiment(store, sweep)
    store.delete(sweep)
    _logger.info("Pruned %s.", sweep.label)
