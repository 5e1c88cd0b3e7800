"""Training agents side by side, a process per core. The caller never imports torch, so its keys stay quick."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, redirect_stderr, suppress
from dataclasses import dataclass
from importlib import import_module
from multiprocessing.connection import Connection, wait
from typing import Any

from glassdesk.engine.agent import Agent
from glassdesk.engine.market import Market
from glassdesk.engine.training.job import Job, Watcher
from glassdesk.errors import GlassdeskError
from glassdesk.records.agent import JOINT_ALGORITHMS
from glassdesk.records.goal import Scenarios
from glassdesk.records.progress import Progress, Report


@dataclass(frozen=True)
class Task:
    job: Job
    market: Market | Scenarios
    draft: Agent | None = None


class Crew(ExitStack):
    """Workers start when they are first needed, and end with the `with` block."""

    def __init__(
        self,
        report: Report,
        hurried: Callable[[], bool] = lambda: False,
        keep: Callable[[Job, Agent], object] = lambda job, draft: None,
    ) -> None:
        """`keep` is given each draft, and each finished agent unless it was hurried."""
        super().__init__()
        self._report, self._hurried, self._keep = report, hurried, keep
        self._idle: list[Connection] = []
        self._cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    def train(self, tasks: Sequence[Task]) -> list[Agent]:
        """The agents, in the order of their tasks."""
        latest = {task.job.card.name: Progress(task.job.card.name, 0, 1, "waiting") for task in tasks}
        for step in latest.values():
            self._report(step)
        self._idle += [self._start_worker() for _ in range(min(len(tasks), self._cores) - len(self._idle))]
        # The slowest start first, so that no core is left alone with one at the end.
        queue, agents = sorted(tasks, key=lambda task: task.job.card.algorithm not in JOINT_ALGORITHMS)[::-1], {}
        busy: dict[Any, Job] = {}
        while queue or busy:
            while queue and self._idle:
                pipe, task = self._idle.pop(), queue.pop()
                pipe.send(task)
                busy[pipe] = task.job
            ready: list[Any] = wait(list(busy), timeout=0.1)
            for pipe in ready:
                kind, message = _receive(pipe)
                if kind == "progress":
                    latest[message.task] = message
                    self._report(message)
                    pipe.send(self._hurried())
                elif not self._hurried():
                    self._keep(busy[pipe], message)
                if kind == "agent":
                    agents[busy.pop(pipe).card.name] = message
                    self._idle.append(pipe)
            if not ready and (step := latest[next(iter(busy.values())).card.name]).done < step.total:
                self._report(step)  # Gives the caller a chance to cancel.
        return [agents[task.job.card.name] for task in tasks]

    def _start_worker(self) -> Connection:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        worker = context.Process(target=_work, args=(theirs,), daemon=True)
        with redirect_stderr(sys.__stderr__):  # Spawning needs a real file there, and the app has replaced it.
            worker.start()
        theirs.close()
        self.callback(worker.join)
        self.callback(worker.terminate)
        return ours


def _receive(pipe: Connection) -> tuple[str, Any]:
    try:
        kind, message = pipe.recv()
    except (EOFError, ConnectionError):
        raise GlassdeskError("A training process ended early, perhaps for lack of memory. Try again.") from None
    if kind == "error":
        raise GlassdeskError(message)
    return kind, message


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    hurried = False

    def report(step: Progress) -> None:
        nonlocal hurried
        pipe.send(("progress", step))
        hurried = pipe.recv()

    with suppress(EOFError, ConnectionError):  # The parent has gone.
        while True:
            task = pipe.recv()
            report(Progress(task.job.card.name, 0, 1, "resuming" if task.draft else "starting"))
            trainer = import_module(f"glassdesk.engine.{'goal' if task.job.card.goal else 'training'}.trainer")
            watcher = Watcher(report, lambda: hurried, lambda draft: pipe.send(("draft", draft)))
            try:
                pipe.send(("agent", trainer.train(task.job, task.market, watcher, task.draft)))
            except GlassdeskError as error:
                pipe.send(("error", str(error)))
