"""A program in a real pseudo-terminal, timed by the bytes that it paints."""

import os
import pty
import select
import subprocess
import termios
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

QUIET_SECONDS = 0.15
RIGHT, LEFT = b"\x1b[C", b"\x1b[D"


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._started = descriptor, time.perf_counter()

    def until(self, text: str, patience: float = 300) -> float:
        """Seconds from the launch until the text is painted."""
        painted = b""
        while text.encode() not in painted:
            if time.perf_counter() - self._started > patience:
                raise TimeoutError(f"{text!r} was never painted")
            painted = painted[-200:] + self._read(1)
        return time.perf_counter() - self._started

    def reach(self, key: str, text: str) -> float:
        """Seconds from a key until the text is painted."""
        self.settle()
        self._started = time.perf_counter()
        os.write(self._descriptor, key.encode())
        return self.until(text)

    def press(self, key: bytes) -> float:
        """Seconds from a key to the last byte that it causes, late bars and words included."""
        pressed = time.perf_counter()
        os.write(self._descriptor, key)
        if not self._read(5):
            raise TimeoutError("The key painted nothing")
        return self.settle() - pressed

    def settle(self) -> float:
        """The time of the last byte before a silence."""
        last = time.perf_counter()
        while self._read(QUIET_SECONDS):
            last = time.perf_counter()
        return last

    def _read(self, patience: float) -> bytes:
        return os.read(self._descriptor, 1 << 16) if select.select([self._descriptor], [], [], patience)[0] else b""


@contextmanager
def launched(command: Sequence[str], columns: int = 120, rows: int = 36) -> Iterator[Terminal]:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (rows, columns))
    environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "COLUMNS": "", "LINES": ""}
    terminal = Terminal(ours)
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as child:
        os.close(theirs)
        try:
            yield terminal
            os.write(ours, b"\x11")  # Ctrl+Q
            with suppress(OSError):  # Raised once the program has gone.
                while child.poll() is None:
                    terminal.settle()
            child.wait(10)
        finally:
            child.kill()
            os.close(ours)
