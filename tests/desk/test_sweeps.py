import json
import os
import secrets
import socket
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from glassdesk.desk.agents import load_agent
from glassdesk.desk.sweeps import Sweep, sweep
from glassdesk.desk.training import Course, train
from glassdesk.errors import CancelledError
from tests.conftest import BRIEF_TRAINING
from tests.markets import awkward_prices, store_prices

COURSE = Course("made", ["a2c"], steps=3000)


def test_interrupted_training_carries_on_to_the_same_agent(made):
    made = replace(made, settings=made.settings.changed(training=BRIEF_TRAINING))
    course, notes = Course("made", ["td3"], name="again"), []

    def interrupt(step):
        if step.task == "again-td3" and step.done > 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        train(made, course, interrupt)
    [card] = train(made, course, lambda step: notes.append((step.note, step.done) * (step.task == "again-td3")))
    progress = [done for note, done in filter(None, notes) if note not in ("waiting", "resuming")]
    assert ("resuming", 0) in notes and min(progress) > 0.4
    whole = load_agent(made, replace(card, name="made-td3"))
    for name, values in load_agent(made, card).tensors.items():
        np.testing.assert_array_equal(values, whole.tensors[name], name)
    with made.database.reading() as connection:
        assert connection.execute("SELECT count(*) FROM drafts").fetchone() == (0,)


def test_each_window_chooses_on_its_own_validation_days(made):
    plan = Sweep(COURSE, seeds=2, trials=2, guided=True, windows=2)
    (early, late), [card] = sweep(made, plan)
    assert early.test_to < late.test_from and card.split.last == early.test_to
    for outcome in (early, late):
        assert outcome.chosen == np.argmax([np.mean(trial.validation) for trial in outcome.trials])
        assert len(set(outcome.test_sharpe)) == 2 and outcome.trials[0].settings["gamma"] == 0.9

    prices = awkward_prices()
    prices.close[400:] = prices.open[400:] = prices.close[400:] * np.linspace(1, 3, 100)[:, None] ** np.arange(6)
    store_prices(made, "made", prices)
    (other,), _ = sweep(made, replace(plan, windows=1))
    assert (other.trials, other.chosen) == (early.trials, early.chosen) and other.test_sharpe != early.test_sharpe


def test_a_ray_cluster_gives_what_local_cores_do(made, cli, monkeypatch, tmp_path):
    pytest.importorskip("ray")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    arguments = "sweep", "--data", "made", "--agents", "a2c", "--steps", 3000, "--seeds", 2, "--json"
    assert cli(*arguments, "--ray", f"127.0.0.1:{port}").status == 3
    # With this setting Ray keeps to loopback, and does not look for the machine's outside address.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    # Even with usage reporting off, a head reports that fact, unless it has nowhere to report to. It also asks the
    # cloud providers' metadata addresses, unless it finds this file.
    monkeypatch.setenv("RAY_USAGE_STATS_REPORT_URL", "")
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    environment = os.environ | {"PYTHONUNBUFFERED": "1", "HOME": str(tmp_path)}
    head = [sys.executable, "-m", "ray.scripts.scripts", "start", "--head", "--block", "--disable-usage-stats"]
    head += ["--node-ip-address=127.0.0.1", f"--port={port}", "--num-cpus=1", "--include-dashboard=false"]
    head += ["--object-store-memory=200000000"]
    with subprocess.Popen(head, stdout=subprocess.PIPE, text=True, env=environment) as cluster:
        try:
            assert any("runtime started" in line for line in cluster.stdout)
            command = [sys.executable, "-m", "glassdesk", *map(str, arguments), "--ray", f"127.0.0.1:{port}"]
            remote = subprocess.run(command, capture_output=True, text=True, timeout=240, check=True)
        finally:
            cluster.terminate()
    assert json.loads(remote.stdout)["outcomes"] == cli(*arguments).json["outcomes"]
