"""The app in a real terminal: the first run, reopening, and a key."""

import os
import sys
import tempfile

import numpy as np

from benchmarks.common import GLASSDESK, empty_home, show
from benchmarks.terminal import RIGHT, Terminal, launched

KEYS = 150
FIRST_DECISION = "of its money"


def _keys(terminal: Terminal) -> str:
    terminal.settle()
    median, slow = 1000 * np.percentile([terminal.press(RIGHT) for _ in range(KEYS)], [50, 95])
    return f"{slow:.1f} ms (median {median:.1f})"


def run() -> None:
    with empty_home(), tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache  # As after an install, nothing is compiled yet.
        with launched(GLASSDESK) as terminal:
            show("First run, launch to first explained decision", f"{terminal.until(FIRST_DECISION):.1f} s")
        frames, words = [], []
        for _ in range(7):
            with launched(GLASSDESK) as terminal:
                frames.append(terminal.until("2020-07-01"))
                words.append(terminal.until(FIRST_DECISION))
        show("Reopening, to the first frame (median of 7)", f"{np.median(frames):.2f} s")
        show("Reopening, to bars and words", f"{np.median(words):.2f} s")
        for size in ((80, 24), (120, 36), (200, 60)):
            for name, command, sign in (
                ("Glassdesk", GLASSDESK, "Agents"),
                ("bare Textual", [sys.executable, "-m", "benchmarks.bare_app"], "ready"),
            ):
                with launched(command, *size) as terminal:
                    terminal.until(sign)
                    show(f"Key to painted day, 95th percentile, {size[0]}×{size[1]}, {name}", _keys(terminal))


if __name__ == "__main__":
    run()
