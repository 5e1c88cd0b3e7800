"""Agents trained by the real FinRL and Stable-Baselines3, brought in from their zips."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import torch
from stable_baselines3 import A2C, DDPG, PPO, SAC, TD3
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from glassdesk.desk.sessions import open_session
from tests.finrl_reference import processed, trading_env
from tests.markets import random_prices

SETTINGS = {
    A2C: {"policy_kwargs": {"activation_fn": torch.nn.ELU, "net_arch": [32, 16, 8]}},
    PPO: {"n_steps": 64, "batch_size": 32},
    **{kind: {"buffer_size": 100, "learning_starts": 60, "batch_size": 8} for kind in (DDPG, TD3, SAC)},
}


@pytest.fixture(scope="module")
def frame():
    frame = processed(random_prices(200, 3, tickers=("AAA", "BBB", "CCC")))
    # A file's own values need not be what its prices would give.
    return frame.assign(cci_30=frame["cci_30"] + 7, vix=20 + 60 * frame["date"].str.endswith("-20"))


@pytest.fixture
def imported(cli, frame, tmp_path):
    frame.to_csv(tmp_path / "processed.csv", index=False)
    assert cli("data", "import", tmp_path / "processed.csv", "--name", "theirs").status == 0
    return lambda *options: cli(
        "agents", "import", tmp_path / "agent.zip", "--data", "theirs", "--name", "mine", *options
    )


def trained(kind, frame, folder, normalised=False, cash=50_000):
    """Saves the model, and returns it with its own run in FinRL's environment."""
    env = trading_env(frame, cash=cash, turbulence_threshold=70, risk_indicator_col="vix")
    vector = VecNormalize(DummyVecEnv([lambda: env]), clip_obs=5) if normalised else DummyVecEnv([lambda: env])
    model = kind("MlpPolicy", vector, seed=0, device="cpu", **SETTINGS[kind])
    model.set_logger(Logger(None, []))
    model.learn(64)
    if normalised and kind in (A2C, PPO):
        model.policy.action_net.weight.data *= 50  # Or every order would round to nothing.
    model.save(folder / "agent.zip")
    if normalised:
        vector.training = False
        np.savez(folder / "stats.npz", mean=vector.obs_rms.mean, var=vector.obs_rms.var, clip_obs=5)
    observation, actions = vector.reset(), []
    for _ in range(frame["date"].nunique() - 1):
        actions.append(model.predict(observation, deterministic=True)[0])
        observation, *_ = vector.step(actions[-1])
    env.save_action_memory().to_csv(folder / "actions.csv")
    return env, np.vstack(actions)


ACCOUNT = "--cash", 50_000, "--stop", 70, "--stop-on", "vix"


@pytest.mark.parametrize("kind", SETTINGS, ids=lambda kind: kind.__name__)
@pytest.mark.parametrize("normalised", [False, True])
def test_it_trades_share_for_share_as_it_did_in_finrl(cli, workspace, frame, imported, tmp_path, kind, normalised):
    env, actions = trained(kind, frame, tmp_path, normalised)
    scaling = ["--normalize", tmp_path / "stats.npz"] if normalised else ["--no-normalize"]
    result = imported(*ACCOUNT, *scaling, "--check-actions", tmp_path / "actions.csv", "--json").json
    assert result["agents"][0]["algorithm"] == kind.__name__.lower()
    assert "match the recorded run on all 199 days" in result["notes"][-1]
    scores = cli(
        "backtest", "--data", "theirs", "--agents", "mine", "--from", "2010-01-04", "--cash", 50_000, "--json"
    ).json
    assert scores["metrics"]["mine"]["final_value"] == pytest.approx(env.asset_memory[-1], abs=0.005)
    assert "training period is unknown" in scores["metrics"]["mine"]["verdict"]
    session = open_session(workspace, "theirs-1")[0]
    calm = np.flatnonzero(frame.groupby("date")["vix"].first().to_numpy()[:-1] < 70)
    assert (
        np.array([session.estimates("mine", day) for day in calm]).tolist()
        == (actions[calm] * 100).astype(int).tolist()
    )
    assert (actions * 100).astype(int).any()


def test_the_first_difference_is_named_and_nothing_is_stored(cli, frame, imported, tmp_path):
    _, actions = trained(PPO, frame, tmp_path)
    table = pd.read_csv(tmp_path / "actions.csv")
    table.loc[[30, 50], "BBB"] += 1
    table.to_csv(tmp_path / "actions.csv", index=False)
    outcome = imported(*ACCOUNT, "--check-actions", tmp_path / "actions.csv")
    assert outcome.status == 1 and f"First difference: BBB on {table['date'][30]}" in outcome.err
    assert cli("agents", "list", "--json").json == {"agents": []}
    table[["AAA", "BBB", "CCC"]] = actions
    table.to_csv(tmp_path / "actions.csv", index=False, sep=";")
    assert "The actions match" in imported(*ACCOUNT, "--check-actions", tmp_path / "actions.csv").out


def test_a_frozen_agent_is_spotted_and_its_words_say_so(cli, frame, imported, tmp_path):
    model = TD3("MlpPolicy", trading_env(frame), **SETTINGS[TD3])
    model.actor.mu[-2].weight.data.zero_()
    model.actor.mu[-2].bias.data[:] = torch.tensor([9, -9, 9])
    model.save(tmp_path / "agent.zip")
    assert "assumed: the FinRL defaults" in imported("--no-normalize", "--trained-until", "2010-07-30").out
    scores = cli("backtest", "--data", "theirs", "--agents", "mine", "--cash", 9000, "--json").json
    assert scores["from"] == "2010-08-02"
    found = {finding["kind"] for finding in scores["metrics"]["mine"]["health"]}
    assert found == {"frozen", "saturated", "ignores_inputs", "unfilled"}
    words = cli("explain", "theirs-1", "--agent", "mine", "--date", "2010-09-01", "--ticker", "AAA", "--json").json[
        "narratives"
    ]
    assert "stuck" in words["novice"] and "frozen" in words["expert"] and "mainly" not in words["novice"]


def test_training_may_have_ended_after_the_data_does(cli, frame, imported, tmp_path):
    trained(A2C, frame, tmp_path)
    assert imported("--trained-until", "2024-01-01").status == 0
    scores = cli("backtest", "--data", "theirs", "--agents", "mine", "--from", "2010-01-04", "--json").json
    assert scores["metrics"]["mine"]["in_sample_days"] == 200


def test_doubts_are_explained(frame, imported, tmp_path):
    trained(PPO, frame, tmp_path, normalised=True)
    assert "was trained behind VecNormalize" in imported().err
    (tmp_path / "stats.json").write_text(json.dumps({"mean": [0] * 5, "var": [1] * 5}))
    assert "statistics for 5 inputs" in imported("--normalize", tmp_path / "stats.json").err
    trained(TD3, frame, tmp_path)
    assert "cannot show whether" in imported().err
    outcome = imported("--no-normalize", "--tickers", "AAA,BBB", "--indicators", "macd")
    assert outcome.status == 2
    assert "31 inputs mean 3 tickers with 8 indicators each, but there are 2 tickers with 1 indicator" in outcome.err
    assert "Cannot compute" in imported("--no-normalize", "--indicators", "a,b,c,d,e,f,g,h").err


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_zip_cannot_run_code(imported, tmp_path):
    weights = io.BytesIO()
    torch.save({"action_net.weight": Trap(tmp_path / "sprung")}, weights)
    with zipfile.ZipFile(tmp_path / "agent.zip", "w") as archive:
        archive.writestr("data", "{}")
        archive.writestr("policy.pth", weights.getvalue())
    assert "not a zip of plain weights" in imported().err
    assert not (tmp_path / "sprung").exists()
