"""The store that the environment names, as the command line finds it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from iosweep.store import Store, open_store


@contextmanager
def named_store() -> Iterator[Store]:
    """A cluster's with `IOSWEEP_NAMESPACE`, and then its MLflow is used too."""
    with ExitStack() as stack:
        if namespace := os.environ.get("IOSWEEP_NAMESPACE"):
            from iosweep.cluster.access import services_of
            from iosweep.cluster.kubeconfig import open_namespace
            from iosweep.cluster.release import find_release

            stack.enter_context(services_of(find_release(open_namespace(namespace, None))))
        yield stack.enter_context(open_store())
