"""The peer for key latency: six bordered panes whose text changes on a key, and nothing else."""

from textual.app import App, ComposeResult
from textual.widgets import Static


class Bare(App[None]):
    CSS = "Screen { layout: grid; grid-size: 2 3; } Static { border: round white; height: 100%; }"
    day = 0

    def compose(self) -> ComposeResult:
        return (Static("ready") for _ in range(6))

    def key_right(self) -> None:
        self.day += 1
        for pane in self.query(Static):
            pane.update("\n".join(f"row {row} of day {self.day}" for row in range(8)))


if __name__ == "__main__":
    Bare().run()
