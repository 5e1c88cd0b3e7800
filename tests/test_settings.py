import re
import tomllib
from pathlib import Path

import pytest

from glassdesk.errors import GlassdeskError
from glassdesk.settings import load_settings

CONFIG = (Path(__file__).parents[1] / "config.toml").read_text()


def write(home, text, encoding="utf-8"):
    home.mkdir()
    (home / "config.toml").write_text(text, encoding)


def test_the_shipped_file_lists_every_setting_with_its_default_and_a_comment(monkeypatch):
    monkeypatch.delenv("GLASSDESK_TRAINING__CONTROLLER_UPDATES")
    assert tomllib.loads(CONFIG) == load_settings().model_dump()
    assert len(re.findall(r"^# .*\n\w+ = ", CONFIG, re.M)) == len(re.findall(r"^\w+ = ", CONFIG, re.M))


def test_flag_beats_environment_beats_file(home, monkeypatch):
    write(home, "[account]\ncash = 1\nfee_bp = 1\nfee_per_order = 1\n", "utf-8-sig")
    monkeypatch.setenv("GLASSDESK_ACCOUNT__CASH", "2")
    monkeypatch.setenv("GLASSDESK_ACCOUNT__FEE_BP", "2")
    account = load_settings().changed(account={"cash": 3, "fee_bp": None}).account
    assert (account.cash, account.fee_bp, account.fee_per_order) == (3, 2, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[account]\nfee_pb = 1", "Did you mean account.fee_bp"),
        ("[acount]\ncash = 1", "Did you mean account"),
        ("[account]\nfee_bp = -1", "a number, at least 0 and at most 1,000"),
        ("[account]\ncash = nan", "a number, at least 0 and at most 1,000,000,000,000"),
        ("[training]\neta = 'some'", "'auto'"),
        ("[account\n", "must be TOML"),
    ],
)
def test_mistakes_are_named(home, text, message):
    write(home, text)
    with pytest.raises(GlassdeskError, match=message):
        load_settings()


@pytest.mark.parametrize("variable", ["GLASSDESK_ACOUNT__FEE_BP", "GLASSDESK_FEE_BP", "GLASSDESK_ACCOUNT_FEE_BP"])
def test_a_misspelt_variable_gets_a_suggestion(monkeypatch, variable):
    monkeypatch.setenv(variable, "5")
    with pytest.raises(GlassdeskError, match="Did you mean GLASSDESK_ACCOUNT__FEE_BP"):
        load_settings()


def test_a_choice_may_have_any_letter_case_and_a_model_keeps_its_own(home):
    write(home, '[narrator]\nprovider = "OpenAI"\nmodel = "Big-One"\n')
    assert (load_settings().narrator.provider, load_settings().narrator.model) == ("openai", "Big-One")


def test_the_settings_in_use_name_their_source(home, monkeypatch, cli):
    write(home, "[account]\ncash = 1\nfee_bp = 1\n")
    monkeypatch.setenv("GLASSDESK_ACCOUNT__FEE_BP", "2")
    found = cli("settings", "--json").json["settings"]
    assert [found[f"account.{key}"]["from"] for key in ("cash", "fee_bp", "stop")] == ["file", "environment", "default"]
    assert found["account.fee_bp"]["value"] == 2
