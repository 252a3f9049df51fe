"""The baselines that a store holds."""

from collections.abc import Iterable, Sequence

from iosweep.analysis.regression.baseline import Baseline
from iosweep.store import Store
from iosweep.store.nights import Nights
from iosweep_model import InputError


def stored_baselines(store: Store, names: Iterable[str]) -> dict[str, Baseline]:
    """The current one of each spec that has any."""
    documents = {name: Nights(store).baseline(name) for name in names}
    return {name: Baseline.from_json(found) for name, found in documents.items() if found}


def baselines_to_export(store: Store, names: Sequence[str]) -> list[Baseline]:
    """Those of these specs, or with none named, of all."""
    baselines = stored_baselines(store, names or Nights(store).baseline_names())
    lacking = [name for name in names if name not in baselines]
    if lacking or not baselines:
        whose = f" for {', '.join(lacking)}" if lacking else ""
        raise InputError(
            f"There is no baseline{whose} in {store.location}. "
            "`iosweep regress --accept` makes one."
        )
    return list(baselines.values())
