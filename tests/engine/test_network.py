import entmax
import numpy as np
import pytest
import torch

from glassdesk.engine.network import allocate, sparsemax, to_weights
from glassdesk.engine.perceptron import Perceptron
from glassdesk.engine.training.policies import Narrow
from glassdesk.records.agent import Shaping

rng = np.random.default_rng(0)
shapings = pytest.mark.parametrize("shaping", [Shaping(), Shaping("softmax", 3)])


@pytest.mark.parametrize("scale", [0.01, 1, 30])
def test_sparsemax_matches_entmax_on_both_kinds_of_array(scale):
    scores = scale * rng.standard_normal((50, 9))
    expected = entmax.sparsemax(torch.from_numpy(scores), dim=-1).numpy()
    np.testing.assert_allclose(sparsemax(scores), expected, atol=1e-12)
    np.testing.assert_allclose(sparsemax(torch.from_numpy(scores)), expected, atol=1e-12)


@shapings
def test_exposure_runs_from_all_cash_to_fully_invested(shaping):
    action = np.array([[0, 0, 0, 0, exposure] for exposure in (-0.9, -0.4, 0, 1)])
    np.testing.assert_allclose(allocate(action, np.ones((4, 4)), shaping), np.outer([0, 0.5, 1, 1], [0.25] * 4))


@shapings
def test_masked_tickers_get_nothing_and_change_nothing(shaping):
    action, available = rng.uniform(-1, 1, (20, 6)), np.tile([1.0, 0, 1, 1, 0], (20, 1))
    weights = allocate(action, available, shaping)
    assert not weights[:, [1, 4]].any()
    np.testing.assert_allclose(weights[:, [0, 2, 3]], allocate(action[:, [0, 2, 3, 5]], np.ones((20, 3)), shaping))
    assert not allocate(action, 0 * available, shaping).any()


def test_softmax_with_a_temperature_matches_torch():
    scores = rng.standard_normal((5, 9))
    np.testing.assert_allclose(to_weights(scores, Shaping("softmax", 0.3)), torch.tensor(scores / 0.3).softmax(-1))


def test_numpy_runs_the_network_that_torch_trained():
    network, inputs = Narrow(5, 7, 4, 2), rng.standard_normal((3, 6, 5)).astype(np.float32)
    tensors = {f"net.{name}": tensor.numpy() for name, tensor in network.state_dict().items()}
    plain = torch.nn.Sequential(network[0], torch.nn.ReLU(), network[1], torch.nn.ReLU(), network[2])
    expected = plain(torch.from_numpy(inputs)).detach()
    np.testing.assert_allclose(Perceptron.read(tensors, "net")(inputs), expected, atol=1e-6)
    np.testing.assert_allclose(network(torch.from_numpy(inputs)).detach(), expected, atol=1e-6)
