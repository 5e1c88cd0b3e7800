"""Training several agents at once, a process per core. The caller never imports torch, and its keys stay quick."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, redirect_stderr, suppress
from multiprocessing.connection import Connection, wait

from glassdesk.engine.agent import Agent
from glassdesk.engine.market import Market
from glassdesk.engine.training.job import Job
from glassdesk.errors import GlassdeskError
from glassdesk.records.progress import Progress, Report


def train_all(jobs: Sequence[Job], market: Market, report: Report, hurried: Callable[[], bool]) -> list[Agent]:
    """The agents, in the order of their jobs. An exception from `report` ends every worker."""
    latest = {job.card.name: Progress(job.card.name, 0, 1, "waiting") for job in jobs}
    for step in latest.values():
        report(step)
    agents: dict[str, Agent] = {}
    with ExitStack() as cleanup:
        pipes = [_start_worker(cleanup) for _ in range(min(len(jobs), _cores()))]
        queue = list(reversed(jobs))
        for pipe in pipes:
            pipe.send(market)
            pipe.send(queue.pop())
        while pipes:
            ready = wait(pipes, timeout=0.1)
            for pipe in [pipe for pipe in pipes if pipe in ready]:
                message = _receive(pipe)
                if isinstance(message, Progress):
                    latest[message.task] = message
                    report(message)
                    pipe.send(hurried())
                    continue
                agents[message.card.name] = message
                if queue:
                    pipe.send(queue.pop())
                else:
                    pipes.remove(pipe)
            if not ready and (busy := [step for step in latest.values() if step.done < step.total]):
                report(busy[0])  # Gives the caller a chance to cancel.
    return [agents[job.card.name] for job in jobs]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(cleanup: ExitStack) -> Connection:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    worker = context.Process(target=_work, args=(theirs,), daemon=True)
    with redirect_stderr(sys.__stderr__):  # Spawning needs a real file there, and the app has replaced it.
        worker.start()
    theirs.close()
    cleanup.callback(worker.join)
    cleanup.callback(worker.terminate)
    return ours


def _receive(pipe: Connection) -> Progress | Agent:
    try:
        message = pipe.recv()
    except (EOFError, ConnectionError):
        raise GlassdeskError("A training process ended early, perhaps for lack of memory. Try fewer agents.") from None
    if isinstance(message, Exception):
        raise message
    return message


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    hurried = False

    def report(step: Progress) -> None:
        nonlocal hurried
        pipe.send(step)
        hurried = pipe.recv()

    with suppress(EOFError, ConnectionError):  # The parent has gone.
        market, job = pipe.recv(), pipe.recv()
        report(Progress(job.card.name, 0, 1, "starting"))
        from glassdesk.engine.training.trainer import train

        while True:
            try:
                pipe.send(train(job, market, report, lambda: hurried))
            except GlassdeskError as error:
                pipe.send(GlassdeskError(str(error)))
            job = pipe.recv()
