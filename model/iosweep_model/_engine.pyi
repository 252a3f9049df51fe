from typing import Self, final

from typing_extensions import Buffer

__all__ = ["MODEL_VERSION", "Simulator", "lru_misses", "seek_ms"]

MODEL_VERSION: str

@final
class Simulator:
    def __new__(cls, constants_json: str) -> Self: ...
    def simulate(
        self, params_json: str
    ) -> tuple[dict[str, float | int | str], dict[str, float], list[str]]:
        """Metrics, time by layer and notes. ValueError past a limit; RuntimeError for a fault."""

def lru_misses(pages: Buffer, capacity: int) -> int:
    """Misses of the pool's LRU, from cold, on an array of unsigned 64-bit page numbers."""

def seek_ms(
    distance: float, cylinders: float, track_ms: float, mean_ms: float, full_ms: float
) -> float:
    """A drive's seek time over `distance` cylinders."""
