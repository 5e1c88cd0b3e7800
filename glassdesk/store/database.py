"""Brief connections to the one DuckDB file.

DuckDB lets one process at a time write to a file, so nobody keeps it open: the app, an export and a
scheduled command take turns.
"""

import random
import re
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from duckdb import DuckDBPyConnection as Connection

from glassdesk.errors import GlassdeskError, TryLaterError
from glassdesk.store.files import whole_file

FORMAT_VERSION = 3
NOW = "make_timestamp(epoch_us(now()))"
"""SQL for the time in UTC."""

_REMEDIES = (
    ("no space|too large|quota", "the disk is full. What was stored before is safe. Free some space and try again."),
    (
        "permission|read-only|not a directory|file exists",
        "its folder cannot be written to. Fix the permissions, or point GLASSDESK_HOME at another folder.",
    ),
    ("version number|newer version", "it was written by a newer DuckDB. Upgrade to open it."),
)
_RESTORE = "it is damaged, and was left as it is. Put a backup in its place, or point GLASSDESK_HOME at another folder."

# One process cannot hold a read-only and a writable connection at once.
_TURN = threading.Lock()


class Database:
    """A store, created on first use."""

    def __init__(self, path: Path, patience: float = 30.0, is_foreign: bool = False) -> None:
        """A foreign file came from elsewhere, so no query in it may reach any other file."""
        self.path, self._patience, self._is_foreign = path, patience, is_foreign

    @contextmanager
    def reading(self, patience: float | None = None) -> Iterator[Connection]:
        if self.path.exists():
            with self._connected(True, patience) as connection:
                if self._version(connection) == FORMAT_VERSION:
                    yield connection
                    return
        with self.writing(patience) as connection:
            yield connection

    @contextmanager
    def writing(self, patience: float | None = None) -> Iterator[Connection]:
        """One transaction: all of it is stored, or none."""
        with self._connected(False, patience) as connection:
            if (version := self._version(connection)) < FORMAT_VERSION:
                self._upgrade(connection, version)
            connection.begin()
            yield connection
            connection.commit()

    def back_up(self, target: Path) -> None:
        with self.reading() as connection:
            _copy(connection, target)

    def _upgrade(self, connection: Connection, version: int) -> None:
        """A new store goes through every format, so that it cannot differ from one that was brought up to date."""
        if version and not self._is_foreign:
            _copy(connection, self.path.with_suffix(f".format-{version}.duckdb"))
        connection.begin()
        for step in range(version + 1, FORMAT_VERSION + 1):
            connection.execute(resources.files(__package__).joinpath(f"formats/{step}.sql").read_text("utf-8"))
        connection.execute("DELETE FROM format")
        connection.execute("INSERT INTO format VALUES (?)", [FORMAT_VERSION])
        connection.commit()

    def _version(self, connection: Connection) -> int:
        """0 for a file with no tables yet."""
        if not connection.execute("FROM duckdb_tables() WHERE table_name = 'format'").fetchall():
            if self._is_foreign or connection.execute("FROM duckdb_tables()").fetchall():
                raise GlassdeskError(f"{self.path} is a DuckDB file, but not one of Glassdesk's. It was left as it is.")
            return 0
        [(version,)] = connection.execute("SELECT version FROM format").fetchall()
        if version > FORMAT_VERSION:
            raise GlassdeskError(
                f"{self.path} was written by a newer Glassdesk (format {version}). Upgrade to open it."
            )
        return int(version)

    @contextmanager
    def _connected(self, read_only: bool, patience: float | None) -> Iterator[Connection]:
        try:
            with (
                _TURN,
                self._connect(read_only, self._patience if patience is None else patience) as connection,
            ):
                yield connection
        except (duckdb.BinderException, duckdb.ParserException, duckdb.ConstraintException):
            raise  # A fault in a query of ours, and not in the file.
        except (duckdb.Error, OSError) as error:
            remedy = next((text for signs, text in _REMEDIES if re.search(signs, str(error), re.I)), _RESTORE)
            raise GlassdeskError(f"Cannot use {self.path}: {remedy} ({str(error).splitlines()[0]})") from error

    def _connect(self, read_only: bool, patience: float) -> Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        config: dict[str, Any] = {"autoinstall_known_extensions": False, "enable_external_access": not self._is_foreign}
        deadline = time.monotonic() + patience
        while True:
            try:
                return duckdb.connect(self.path, read_only, config)
            except duckdb.IOException as error:
                if not any(sign in str(error) for sign in ("set lock", "another process")):
                    raise
                if time.monotonic() > deadline:
                    raise TryLaterError(
                        f"Another program has held {self.path} for {patience:g} s. "
                        "Close its DuckDB connection and try again."
                    ) from error
                time.sleep(random.uniform(0.005, 0.04))


def _copy(connection: Connection, target: Path) -> None:
    """Through DuckDB, since opening the file in any other way would release its lock."""
    [(name,)] = connection.execute("SELECT current_database()").fetchall()
    with whole_file(target) as partial:
        connection.execute(f"ATTACH {quoted(partial)} AS copy (READ_WRITE)")
        connection.execute('COPY FROM DATABASE "{}" TO copy'.format(name.replace('"', '""')))
        connection.execute("DETACH copy")


def quoted(path: Path) -> str:
    """For the statements that take no parameters."""
    return "'" + str(path).replace("'", "''") + "'"


def append(connection: Connection, table: str, columns: Mapping[str, Any], **constants: Any) -> None:
    """Add rows in bulk. A matrix becomes a list per row, and NaN in a plain column becomes NULL."""
    import pyarrow as pa  # Slow to import, and opening a session writes nothing in bulk.

    def arrow(column: Any) -> pa.Array:
        if isinstance(column, pa.Array):
            return column
        if column.ndim > 1:
            flat = pa.array(column.ravel())
            return pa.FixedSizeListArray.from_arrays(flat, int(np.prod(column.shape[1:])))
        return pa.array(column, from_pandas=True)

    connection.register("new_rows", pa.table({name: arrow(column) for name, column in columns.items()}))
    fixed = "".join(f"${name} AS {name}, " for name in constants)
    connection.execute(f"INSERT INTO {table} BY NAME SELECT {fixed}* FROM new_rows", constants)
    connection.unregister("new_rows")


def words(codes: np.ndarray, vocabulary: Sequence[str]) -> Any:
    """A text column for `append`, from positions in a vocabulary."""
    import pyarrow as pa

    return pa.DictionaryArray.from_arrays(codes.astype(np.int32), list(vocabulary))


def fetch_columns(connection: Connection, query: str, *parameters: Any) -> dict[str, Any]:
    """A query's result as plain arrays, with NaN for NULL numbers."""
    columns = connection.execute(query, parameters).fetchnumpy()
    return {name: np.ma.filled(column, np.nan) for name, column in columns.items()}
