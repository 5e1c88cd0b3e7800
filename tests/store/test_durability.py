import gzip
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from glassdesk.desk.explaining import Explainer
from glassdesk.desk.sessions import open_session
from glassdesk.errors import GlassdeskError
from glassdesk.records.explanation import Question
from glassdesk.store.database import FORMAT_VERSION

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and resource limits")

NOTE = """
import os, resource, sys
from glassdesk.cli.main import main
import glassdesk.desk.marking, glassdesk.desk.sessions, pandas, pyarrow
{}
sys.argv = "glassdesk note made-1 --agent ppo --date 2011-09-01".split() + ["x" * 5000]
main()
"""


def note_in_a_process(hardship):
    """Without writing bytecode, which a limit on file sizes would cut short for every later import."""
    return subprocess.run([sys.executable, "-B", "-c", NOTE.format(hardship)], capture_output=True, text=True)


def test_a_hundred_kills_lose_nothing(made):
    command = [sys.executable, "-m", "tests.store.kill_loop", "100"]
    outcome = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert outcome.returncode == 0, outcome.stderr
    assert int(outcome.stdout) > 5


def test_a_full_disk_is_named_and_loses_nothing(made, cli):
    outcome = note_in_a_process("resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))")
    assert outcome.returncode == 2 and "the disk is full" in outcome.stderr and "Traceback" not in outcome.stderr
    assert not open_session(made, "made-1")[0].marks and cli("verify", "made-1").status == 0


def test_a_read_only_folder_is_named_and_can_still_be_read(made, home):
    before = made.database.path.read_bytes()
    made.database.path.chmod(0o444)
    home.chmod(0o555)
    # Permissions do not bind root, so the process first becomes someone else.
    leave_root = "os.chdir(os.environ['GLASSDESK_HOME']); os.environ['GLASSDESK_HOME'] = '.'; os.setuid(65534)"
    outcome = note_in_a_process(leave_root * (os.geteuid() == 0))
    home.chmod(0o755)
    assert outcome.returncode == 2 and "cannot be written to" in outcome.stderr, outcome.stderr
    assert made.database.path.read_bytes() == before


def test_damage_inside_the_file_is_named(made, cli):
    content = bytearray(made.database.path.read_bytes())
    content[20_000::4096] = bytes(len(content[20_000::4096]) * [0x55])
    made.database.path.write_bytes(content)
    outcome = cli("backtest", "--data", "made", "--agents", "ppo")
    assert outcome.status == 2 and "it is damaged" in outcome.err and made.database.path.read_bytes() == content


def test_someone_elses_duckdb_file_is_left_alone(workspace, home):
    home.mkdir()
    with duckdb.connect(workspace.database.path) as connection:
        connection.execute("CREATE TABLE theirs (x INTEGER)")
    with pytest.raises(GlassdeskError, match="not one of Glassdesk's"), workspace.database.writing():
        pass


def test_a_backup_is_a_whole_store(made, cli, home):
    copy = Path(cli("backup", "--json").json["backup"])
    assert "exists" in cli("backup", copy).err and "the store itself" in cli("backup", made.database.path).err
    copy.replace(made.database.path)
    assert cli("verify", "made-1").status == cli("backtest", "--data", "made", "--agents", "ppo").status == 0
    assert cli("data", "show", "demo").status == 0


def test_a_format_1_store_opens_whole_after_a_backup(workspace, home, cli, monkeypatch):
    home.mkdir()
    fixture = Path(__file__).parent / "fixtures" / "format-1.duckdb.gz"
    workspace.database.path.write_bytes(gzip.decompress(fixture.read_bytes()))
    session, place = open_session(workspace, "small-1")
    assert (place.day, place.seen, len(session.dates)) == (5, 5, 48)
    assert session.tracks["small-ppo"].value[-1] == 1062049.7545269143 and cli("verify", "small-1").status == 0
    for path, version in ((workspace.database.path, FORMAT_VERSION), (home / "glassdesk.format-1.duckdb", 1)):
        with duckdb.connect(path, read_only=True) as connection:
            assert connection.execute("SELECT version, (SELECT count(*) FROM decisions) FROM format").fetchone() == (
                version,
                144,
            )
    explainer = Explainer(workspace, session)
    assert explainer.explain(Question("small-ppo", 5, method="conditional")).attribution.bars
    monkeypatch.setattr("glassdesk.explain.attribution.attribute", None)
    stored = explainer.explain(Question("small-ppo", 5, "T001"))
    assert stored.attribution.bars[0].value == -3.083374942851889 and "30.6% of its money" in stored.narrative.novice
