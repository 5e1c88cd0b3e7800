"""Choosing where torch runs."""

import time
from collections.abc import Callable

from glassdesk.errors import GlassdeskError


def present_devices() -> list[str]:
    import torch

    return ["cpu", *["cuda"] * torch.cuda.is_available(), *["mps"] * torch.backends.mps.is_available()]


def pick_device(setting: str, trial: Callable[[str], object]) -> str:
    """With `auto`, the device that runs a sample of the job fastest. A trial must wait for its result."""
    present = ["cpu"] if setting == "cpu" else present_devices()
    if setting != "auto":
        if setting not in present:
            raise GlassdeskError(f"torch finds no {setting} device. Set hardware.device to auto or cpu.")
        return setting
    if len(present) == 1:
        return present[0]

    def seconds(device: str) -> float:
        trial(device)  # The first use pays for starting the device.
        started = time.perf_counter()
        trial(device)
        return time.perf_counter() - started

    # A near tie goes to the CPU, so that timing noise seldom changes what a seed gives.
    return min(present, key=lambda device: seconds(device) * (1 if device == "cpu" else 1.5))
