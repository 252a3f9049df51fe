"""Makes PostgreSQL end the transaction of a client that has vanished, as with its node.

Left to itself it takes two hours, and whoever resumes the sweep waits for the locks meanwhile.
"""

from iosweep.store.records import LEASE_S

_PROBES = 3


def end_if_silent() -> str:
    """The statement for the start of a transaction. Unlike a time-out, it also acts inside COPY."""
    step_s = int(LEASE_S / (_PROBES + 1))
    settings = {
        "tcp_keepalives_idle": step_s,
        "tcp_keepalives_interval": step_s,
        "tcp_keepalives_count": _PROBES,
        "tcp_user_timeout": int(LEASE_S * 1000),  # no probe is sent while a reply is on its way
    }
    return "; ".join(f"SET LOCAL {name} = {value}" for name, value in settings.items())
