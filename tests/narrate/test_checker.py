"""The replies are model-labelled, and were written without sight of the checker. The tickers are made up."""

import gzip
import json
from pathlib import Path

import pytest

from glassdesk.narrate.models.checker import Brief, find_fault
from glassdesk.store.cards import from_json


def fixture(name):
    return gzip.decompress((Path(__file__).parent / "fixtures" / f"{name}.gz").read_bytes()).decode()


def share_rejected(name):
    briefs = from_json(list[Brief], fixture("briefs.json"))
    replies = [json.loads(line) for line in fixture(f"{name}.jsonl").splitlines()]
    return sum(bool(find_fault(briefs[reply["brief"]], reply["reply"])) for reply in replies) / len(replies)


@pytest.mark.parametrize("name", ["faults-1", "faults-2", "faults-3"])
def test_planted_faults_are_caught(name):
    assert share_rejected(name) >= 0.99


@pytest.mark.parametrize("name", ["faithful-1", "faithful-2", "faithful-3"])
def test_faithful_replies_pass(name):
    assert share_rejected(name) <= 0.05
