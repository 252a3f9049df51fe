"""What the store can refuse, or fail at."""

from iosweep.errors import ServiceError
from iosweep_model import InputError


class SweepNotFoundError(InputError):
    """No sweep has that UUID, label or name."""


class StoreUnavailableError(ServiceError):
    """The database is out of reach or locked. Any write may be repeated safely."""


class StoreFullError(ServiceError):
    """The database cannot grow. What was committed before is intact."""


class SweepBusyError(ServiceError):
    """A live driver holds the sweep."""


class LeaseLostError(ServiceError):
    """The sweep was taken over, cancelled or deleted while this driver was silent."""
