from pathlib import Path
from typing import Self, final

from typing_extensions import Buffer

__all__ = ["MODEL_VERSION", "Curve", "Simulator", "Survey", "Trace", "lru_misses", "seek_ms"]

MODEL_VERSION: str

@final
class Simulator:
    def __new__(cls, constants_json: str) -> Self: ...
    def simulate(
        self, params_json: str, trace: Survey | None
    ) -> tuple[dict[str, float | int | str], dict[str, float], list[str], tuple[str, float, bool]]:
        """As `Result` has them. ValueError past a limit; RuntimeError for a fault."""

@final
class Trace:
    """A file whose format is known. A bad file raises ValueError, here or in a method."""

    def __new__(cls, path: Path, name: str, format: str, columns: str) -> Self: ...
    @property
    def format(self) -> str: ...
    def survey(self) -> Survey: ...
    def curve(self, page_kb: int, warmup: int) -> Curve: ...

@final
class Survey:
    """A trace that has been read through, and can be replayed."""

    def notes(self, params_json: str) -> list[str]: ...

@final
class Curve:
    @property
    def requests(self) -> int: ...
    @property
    def references(self) -> int: ...
    @property
    def distinct_pages(self) -> int: ...
    @property
    def notes(self) -> list[str]: ...
    def misses(self, pool_pages: int) -> int: ...

def lru_misses(pages: Buffer, capacity: int) -> int:
    """Misses of the pool's LRU, from cold, on an array of unsigned 64-bit page numbers."""

def seek_ms(
    distance: float, cylinders: float, track_ms: float, mean_ms: float, full_ms: float
) -> float:
    """A drive's seek time over `distance` cylinders."""
