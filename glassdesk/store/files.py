"""Files that appear whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from glassdesk.errors import GlassdeskError


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if nothing fails."""
    try:
        with TemporaryDirectory(prefix=".glassdesk-", dir=path.parent) as folder:
            yield (partial := Path(folder, "partial.duckdb"))
            partial.replace(path)
    except OSError as error:
        raise GlassdeskError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from error
