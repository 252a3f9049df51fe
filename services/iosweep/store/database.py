"""Connections and transactions, whose failures become clear errors."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from sqlalchemy import URL, Connection, exc

from iosweep.errors import ServiceError
from iosweep.store.errors import StoreUnavailableError
from iosweep.store.sqlite import Sqlite
from iosweep.store.urls import shown

if TYPE_CHECKING:
    from iosweep.store.postgresql import Postgresql


class Database:
    """Connects on first use, and again after a connection is lost. Threads may share it."""

    def __init__(self, url: URL, *, read_only: bool = False) -> None:
        self.url = url
        self.location = shown(url)
        self.backend: Sqlite | Postgresql
        if url.get_backend_name() == "sqlite":
            self.backend = Sqlite(url, read_only=read_only)
        else:
            from iosweep.store import postgresql

            self.backend = postgresql.Postgresql(url, read_only=read_only)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            connection = self.backend.engine.connect()
        except Exception as error:
            raise self._explained(error) or error from None
        try:
            yield connection
        except (Exception, KeyboardInterrupt) as error:
            explained = self._explained(error)
            if explained or isinstance(error, KeyboardInterrupt):
                connection.invalidate()  # it may be broken, or half-way through a statement
            if explained:
                raise explained from None
            raise
        finally:
            with suppress(exc.DBAPIError):  # a connection lost by now has nothing to roll back
                connection.close()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """For several reads that must agree with each other."""
        with self.reading() as connection:
            self.backend.begin_snapshot(connection)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, committed unless the block raises."""
        with self.reading() as connection:
            self.backend.begin_writing(connection)
            yield connection
            connection.commit()

    def close(self) -> None:
        self.backend.engine.dispose()

    def _explained(self, error: BaseException) -> ServiceError | None:
        if isinstance(error, exc.TimeoutError):
            return StoreUnavailableError(f"Every connection to the store {self.location} is busy.")
        cause = error.orig if isinstance(error, exc.DBAPIError) and error.orig else error
        return self.backend.explain(cause, self.location)
