"""Reading what Stable-Baselines3 saves, without unpickling any of it."""

import io
import json
import pickle
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from glassdesk.engine.perceptron import numbered_layers
from glassdesk.engine.proposers import input_scaling
from glassdesk.errors import GlassdeskError
from glassdesk.records.arrays import Floats

MOST_BYTES = 2**30
ACTIVATIONS = ("Tanh", "ReLU", "LeakyReLU", "ELU", "SELU", "GELU", "SiLU", "Mish", "Sigmoid", "Softplus", "ReLU6")

# Where each family keeps its actor: a Sequential of hidden layers, then the layer that gives the mean action.
_ACTORS = (("mlp_extractor.policy_net", "action_net"), ("actor.latent_pi", "actor.mu"), ("actor.mu", ""))


@dataclass(frozen=True)
class SavedModel:
    algorithm: str
    actor: dict[str, Floats]
    activation: str
    squashing: str
    inputs: int
    outputs: int
    steps: int
    normalised: bool | None
    """Whether it was trained behind `VecNormalize`. None where the file cannot tell."""


def flat_actor(policy: Mapping[str, Floats]) -> dict[str, Floats]:
    """The layers from observation to mean action, from an `MlpPolicy`'s state dictionary."""
    for hidden, last in _ACTORS:
        if f"{last or hidden + '.0'}.weight" in policy:
            layers = [*numbered_layers(policy, hidden)]
            layers += [(policy[f"{last}.weight"], policy[f"{last}.bias"])] if last else []
            return {
                f"actor.{position}.{part}": values
                for position, layer in enumerate(layers)
                for part, values in zip(("weight", "bias"), layer, strict=True)
            }
    return {}


def read_model(path: Path) -> SavedModel:
    data, policy = _contents(path)
    options = data.get("policy_kwargs", {})
    algorithm, actor = _algorithm(data, policy), flat_actor(policy)
    on_policy = algorithm in ("a2c", "ppo")
    activation = re.findall(r"\w+", options.get("activation_fn") or ("Tanh" if on_policy else "ReLU"))[-1]
    bounds = {side: set(re.findall(r"-?\d[\d.]*|inf", str(data["action_space"].get(side)))) for side in ("low", "high")}
    unsupported = {
        "is not an MlpPolicy of A2C, PPO, DDPG, TD3 or SAC": not actor or any("lstm" in name for name in policy),
        "has a feature extractor of its own": "features_extractor_class" in options
        or any("features_extractor" in name or "shared_net" in name for name in policy),
        f"uses the activation {activation}": activation not in ACTIVATIONS,
        "squashes or clips its state-dependent exploration": data.get("use_sde")
        and (not on_policy or options.get("squash_output")),
        "has actions that do not run from −1 to 1, as FinRL's share orders do": bounds
        != {"low": {"-1."}, "high": {"1."}},
        "has weights that are not finite float32 numbers": not all(
            values.dtype == np.float32 and np.isfinite(values).all() for values in actor.values()
        ),
    }
    for reason, applies in unsupported.items():
        if applies:
            raise GlassdeskError(f"{path} {reason}, so it cannot be imported.")
    layers = numbered_layers(actor, "actor")
    # Off-policy algorithms fill this field in any case, and an agent that never learned has seen nothing.
    tells = on_policy and data.get("_last_obs") is not None
    normalised = data.get("_last_original_obs") is not None if tells else None
    sizes = layers[0][0].shape[1], layers[-1][0].shape[0], int(data.get("num_timesteps", 0))
    return SavedModel(algorithm, actor, activation, "clip" if on_policy else "tanh", *sizes, normalised)


def _contents(path: Path) -> tuple[dict[str, Any], dict[str, Floats]]:
    import torch

    try:
        with zipfile.ZipFile(path) as archive:
            if any(archive.getinfo(name).file_size > MOST_BYTES for name in ("data", "policy.pth")):
                raise GlassdeskError(f"{path} holds more than 1 GB, which no FinRL agent does.")
            data = json.loads(archive.read("data"))
            policy = torch.load(io.BytesIO(archive.read("policy.pth")), "cpu", weights_only=True)
        return {"action_space": {}} | data, {name: tensor.numpy() for name, tensor in policy.items()}
    except OSError as error:
        raise GlassdeskError(f"Cannot read {path}: {error.strerror}.") from error
    except (
        zipfile.BadZipFile,
        pickle.UnpicklingError,
        KeyError,
        ValueError,
        TypeError,
        RuntimeError,
        AttributeError,
        EOFError,
    ) as error:
        raise GlassdeskError(f"{path} is not a zip of plain weights from Stable-Baselines3's model.save.") from error


def _algorithm(data: Mapping[str, Any], policy: Mapping[str, Floats]) -> str:
    if "action_net.weight" in policy:
        return "ppo" if "n_epochs" in data else "a2c"
    if "target_entropy" in data:
        return "sac"
    return "td3" if any(name.startswith("critic.qf1") for name in policy) else "ddpg"


def read_statistics(path: Path, inputs: int) -> dict[str, Floats]:
    """`VecNormalize`'s observation statistics, from JSON or NPZ."""
    try:
        saved = np.load(path) if zipfile.is_zipfile(path) else json.loads(path.read_text("utf-8-sig"))
        mean, variance = (np.asarray(saved[name], float).reshape(-1) for name in ("mean", "var"))
        epsilon, limit = float(saved.get("epsilon", 1e-8)), float(saved.get("clip_obs", 10))
    except OSError as error:
        raise GlassdeskError(f"Cannot read {path}: {error.strerror}.") from error
    except (KeyError, ValueError, TypeError) as error:
        raise GlassdeskError(
            f"{path} is not JSON or NPZ with a mean and a var. A pickle is never opened: "
            "save the statistics as docs/importing-agents.md shows."
        ) from error
    if not (len(mean) == len(variance) == inputs and np.isfinite(mean).all() and (variance + epsilon > 0).all()):
        raise GlassdeskError(f"{path} has statistics for {len(mean)} inputs. The agent needs valid ones for {inputs}.")
    return input_scaling(mean, np.sqrt(variance + epsilon), limit)
