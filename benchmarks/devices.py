"""The same jobs on the processor and on a GPU, and which of them `auto` picks."""

import time
from dataclasses import replace

import numpy as np
import torch

from benchmarks.common import show
from glassdesk.engine.devices import present_devices
from glassdesk.engine.market import build_market
from glassdesk.engine.training.job import Job
from glassdesk.engine.training.trainer import train
from glassdesk.explain.attribution import STATES
from tests.markets import card_for, random_prices

STEPS, DAYS = 100_000, 1500


def run() -> None:
    if (devices := present_devices()) == ["cpu"]:
        print("torch finds no GPU.")
        return
    print(torch.cuda.get_device_name() if "cuda" in devices else "mps", "with torch", torch.__version__)
    for tickers in (30, 500):
        market = build_market(random_prices(DAYS, tickers, seed=5))
        for algorithm in ("ppo", "td3"):
            job = Job(card_for(market, algorithm, 1200), STEPS, controller_updates=40)
            for device in (*devices, "auto"):
                train(replace(job, steps=2000, device=device), market)  # Starts the device and compiles the simulator.
                agent = train(replace(job, device=device), market)
                show(f"{tickers} tickers, train {algorithm}, {device}", f"{agent.card.seconds:.1f} s")
        for device in (*devices, "auto"):
            network = (placed := agent.placed(device, STATES)).proposer.networks[0]
            inputs = np.zeros((STATES * tickers, network.layers[0][0].shape[1]), np.float32)
            seconds = []
            for _ in range(21):
                started = time.perf_counter()
                network(inputs)
                seconds.append(time.perf_counter() - started)
            figure = f"{1000 * np.median(seconds):.1f} ms on {placed.device}"
            show(f"{tickers} tickers, the network over one explanation's states, {device}", figure)


if __name__ == "__main__":
    run()
