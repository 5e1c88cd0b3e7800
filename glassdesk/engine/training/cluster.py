"""Training on a Ray cluster, whose machines must have Glassdesk installed."""

import logging
import os
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from glassdesk.engine.agent import Agent
from glassdesk.engine.training.crew import Task
from glassdesk.engine.training.job import Job
from glassdesk.errors import GlassdeskError, TryLaterError
from glassdesk.records.progress import Progress, Report


class Cluster(ExitStack):
    """Used like a `Crew`."""

    def __init__(self, address: str, report: Report) -> None:
        super().__init__()
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        try:
            import ray
        except ImportError:
            raise GlassdeskError("--ray needs Ray. Install Glassdesk with its extra: pip install '.[ray]'.") from None
        host, _, port = address.rpartition(":")
        if not (host and port.isdigit() and int(port) < 2**16) or "/" in host:
            raise GlassdeskError(f"{address!r} is not a Ray address. Give the head's host and port, like HOST:6379.")
        try:
            socket.create_connection((host, int(port)), timeout=5).close()  # Ray itself would retry for minutes.
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except OSError as error:
            raise TryLaterError(f"No Ray cluster answers at {address}: {error}. Start one with `ray start`.") from error
        except ray.exceptions.RayError as error:
            raise GlassdeskError(f"The Ray cluster at {address} refused the connection: {error}") from error
        self.callback(ray.shutdown)
        self._ray, self._report, self._train = ray, report, ray.remote(_train)

    def train(self, tasks: Sequence[Task]) -> list[Agent]:
        markets = {key: self._ray.put(market) for key, market in {id(t.market): t.market for t in tasks}.items()}
        running = {self._train.remote(task.job, markets[id(task.market)]): task.job.card.name for task in tasks}
        waiting = list(running)
        while waiting:
            [done], waiting = self._ray.wait(waiting)
            self._report(Progress(running[done], 1, 1))
        try:
            return list(self._ray.get(list(running)))
        except self._ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise GlassdeskError(f"Training failed on the cluster: {cause}. Does it have this Glassdesk?") from error


def _train(job: Job, market: Any) -> Agent:
    from glassdesk.engine.training.trainer import train

    return train(job, market)
