"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from glassdesk.desk.workspace import Workspace
from glassdesk.settings import load_settings

GLASSDESK = [sys.executable, "-m", "glassdesk"]
VENDOR_DATA = Path(__file__).parents[2] / "shared" / "data"
PAPER_TRAINING_END = date(2020, 6, 30)


@contextmanager
def empty_home() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GLASSDESK_HOME"] = folder
        yield Workspace.open(load_settings())


def add_dow(workspace: Workspace) -> None:
    """Data set `dow`: the real Dow 30 where its file is at hand, and otherwise 30 made-up tickers."""
    from glassdesk.desk.importing import import_files
    from tests.markets import random_prices, store_prices

    if VENDOR_DATA.is_dir():
        import_files(workspace, [VENDOR_DATA / "dow30.csv.gz", VENDOR_DATA / "dji.csv"], "dow")
    else:
        print("No Dow prices at hand: using 30 made-up tickers.")
        store_prices(workspace, "dow", random_prices(3700, 30))


def measure(*arguments: object) -> tuple[float, float]:
    """The seconds and peak megabytes of one glassdesk command."""
    started = time.perf_counter()
    with subprocess.Popen(
        [*GLASSDESK, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as child:
        messages = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(messages.decode())
    return time.perf_counter() - started, usage.ru_maxrss / 1024 ** (2 if sys.platform == "darwin" else 1)


def show(what: str, figure: str) -> None:
    print(f"{what:64}{figure}", flush=True)
