"""Running trained networks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from glassdesk.records.arrays import Floats


@dataclass(frozen=True)
class Perceptron:
    """A multi-layer perceptron, as torch's (outputs, inputs) weights and their biases."""

    layers: tuple[tuple[Floats, Floats], ...]
    device: str | None = None
    """Where torch runs it. None runs it with ReLU on NumPy, which spares importing torch."""
    activation: str = "ReLU"

    @classmethod
    def read(cls, tensors: Mapping[str, Floats], prefix: str, *how: Any) -> "Perceptron":
        return cls(numbered_layers(tensors, prefix), *how)

    @property
    def size(self) -> int:
        return sum(weight.size for weight, _ in self.layers)

    def __call__(self, inputs: Any) -> Any:
        """A tensor gives a tensor, with its gradient, and an array an array."""
        if not isinstance(inputs, np.ndarray):
            return self.on_torch(inputs).to(inputs.device)
        return self._on_numpy(inputs) if self.device is None else self.on_torch(inputs).numpy(force=True)

    def on_torch(self, inputs: Any) -> Any:
        """Step for step what Stable-Baselines3 does, so that on the CPU the results are equal to the last bit."""
        import torch

        inputs = torch.as_tensor(inputs, device=self.device)
        return self.after_first_layer(torch.nn.functional.linear(inputs, *self._tensors[0]))

    def after_first_layer(self, values: Any) -> Any:
        import torch

        for weight, bias in self._tensors[1:]:
            values = torch.nn.functional.linear(self._activate(values), weight, bias)
        return values

    def _on_numpy(self, inputs: Floats) -> Floats:
        # With the long axis last, narrow layers run several times faster.
        values = inputs.reshape(-1, inputs.shape[-1]).T
        for position, (weight, bias) in enumerate(self.layers):
            if position:
                np.maximum(values, 0, out=values)
            values = weight @ values
            values += bias[:, None]
        return values.T.reshape(*inputs.shape[:-1], -1)

    @cached_property
    def _tensors(self) -> list[list[Any]]:
        import torch

        return [[torch.tensor(part, device=self.device) for part in layer] for layer in self.layers]

    @cached_property
    def _activate(self) -> Any:
        import torch

        return getattr(torch.nn, self.activation)()


def numbered_layers(tensors: Mapping[str, Floats], prefix: str) -> tuple[tuple[Floats, Floats], ...]:
    """The linear layers of a `Sequential`, from a state dictionary."""
    names = [name for name in tensors if name.startswith(f"{prefix}.") and name.endswith(".weight")]
    positions = sorted(int(place) for name in names if (place := name[len(prefix) + 1 : -len(".weight")]).isdigit())
    return tuple((tensors[f"{prefix}.{p}.weight"], tensors[f"{prefix}.{p}.bias"]) for p in positions)
