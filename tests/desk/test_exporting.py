import csv
import getpass
import json
import re
import shutil

import duckdb
import pytest
from bs4 import BeautifulSoup
from pyarrow import parquet

from glassdesk.desk import marking
from glassdesk.explain.audit import sampled

NOTES = "=SUM(A1)", "<script>alert(1)</script> ![x](http://127.0.0.1/x.png) | **bold**"


@pytest.fixture
def export(made, session, cli, tmp_path):
    for note in NOTES:
        marking.add_note(made, session, "made-td3", 2, note)
    marking.set_flag(made, session, "made-td3", 2, True)

    def run(ending, *options):
        path = tmp_path / f"out{len(list(tmp_path.iterdir()))}.{ending}"
        outcome = cli("export", "made-1", "--out", path, *options)
        assert outcome.status == 0, outcome.err
        return path

    return run


def test_the_three_tables_hold_the_same_decisions(export, session):
    options = "--agents", "td3", "--to", session.date_of(4), "--notes"
    lines = [json.loads(line) for line in export("jsonl", *options).read_text().splitlines()]
    rows = parquet.read_table(export("parquet", *options)).to_pylist(maps_as_pydicts="strict")
    assert json.loads(json.dumps([r | {"provenance": json.loads(r["provenance"])} for r in rows], default=str)) == lines
    cells = list(csv.DictReader(export("csv", *options).read_text().splitlines(keepends=True)))
    assert [float(row["value"]) for row in cells] == [line["value"] for line in lines] and len(lines) == 5
    assert lines[2]["notes"] == list(NOTES) and cells[2]["notes"].startswith("'=SUM")
    origin = lines[0]["provenance"]
    assert len(origin["data_sha256"]) == len(origin["agents"]["made-td3"]["weights_sha256"]) == 64
    assert origin["terms"]["fee_bp"] == 10 and "torch" in origin["versions"]


@pytest.mark.parametrize("ending", ["jsonl", "csv", "md", "html"])
def test_notes_go_in_only_when_asked_and_nothing_names_the_machine(export, ending, home):
    without, with_notes = (export(ending, "--flagged", "--no-audit", *extra).read_text() for extra in ([], ["--notes"]))
    assert "SUM(A1)" in with_notes and "SUM(A1)" not in without and "sha256" in without
    assert str(home.parent) not in without and not re.search(rf"\b{getpass.getuser()}\b|https?:", without)


def test_a_report_is_whole_and_notes_stay_text(export, session, monkeypatch):
    monkeypatch.setattr(sampled, "SAMPLED_DAYS", 2)
    options = "--agents", "td3", "--to", session.date_of(4), "--notes"
    page = BeautifulSoup(export("html", *options).read_text(), "html.parser")
    assert not page.select("script, img, iframe, [src], a:not([href^='#'])") and NOTES[1] in page.text
    headings = [heading.text for heading in page.select("h2")]
    assert headings == ["Review", "Scores", "Decisions", "Audit of TD3", "How it was made"]
    decision = next(part for part in page.select("section") if "flagged" in part.text)
    assert len(decision.select(".bars")) == 2 and "Novice:" in decision.text and "Expert:" in decision.text
    text = export("md", *options).read_text()
    assert "## Audit of TD3" in text and not re.search(r"<script|[^\\]\[x|http://|[^\\]\*\*bold", text)


def test_a_session_file_opens_and_verifies_elsewhere(export, cli, home, tmp_path):
    path = export("duckdb")
    assert "whole session" in cli("export", "made-1", "--out", tmp_path / "part.duckdb", "--flagged").err
    shutil.rmtree(home)
    before = path.read_bytes()
    assert cli("verify", path, "--json").json["ok"] and path.read_bytes() == before and b"SUM(A1)" not in before
    assert cli("review", path, "--json").json["marked"][0]["kind"] == "flagged"
    home.mkdir(exist_ok=True)
    shutil.copy(path, home / "glassdesk.duckdb")
    assert cli("data", "list").status == 0 and cli("verify", "made-1").status == 0


def test_the_views_answer_plain_sql(export, session):
    export("jsonl", "--flagged")
    track, day = session.tracks["made-td3"], f"date = '{session.date_of(2)}'"
    with duckdb.connect(export("duckdb"), read_only=True) as connection:

        def one(query):
            return connection.execute(query).fetchone()[0]

        assert one("SELECT profit FROM decision_log WHERE flagged") == track.value[2] - track.value[1]
        weight = one(f"SELECT weight FROM positions WHERE agent = 'made-td3' AND ticker = 'T001' AND {day}")
        assert weight == session.held("made-td3", 2)[1]
        rsi = one(f"SELECT value FROM features WHERE ticker = 'T002' AND feature = 'rsi' AND {day}")
        assert rsi == session.features.ticker["rsi"][2, 2]
        total = one("SELECT sum(value) + any_value(base_value) FROM bars WHERE ticker IS NULL")
        assert total == pytest.approx(track.preference[2])
