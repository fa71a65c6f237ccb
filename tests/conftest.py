import io
import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from evenhand import cli

# Kept between runs, so that only changed code is compiled again, and apart from the user's own cache.
os.environ.setdefault("EVENHAND_CACHE", str(Path(__file__).parents[1] / ".pytest_cache" / "compiled"))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-replays", action="store_true", help="store the replays again after a change of rules")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests of a game that is slow to compile go to one worker, so that it is compiled once."""
    for item in items:
        for game in (game for game in ("patrimonia", "dynasty", "philadelphia") if game in item.nodeid):
            item.add_marker(pytest.mark.xdist_group(game))


@pytest.fixture(autouse=True)
def no_heartbeat(monkeypatch):
    """What a command says must not depend on how busy the machine is."""
    monkeypatch.setattr("evenhand.reports.output.console.QUIET_SECONDS", 3600)


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def evenhand(capsys, monkeypatch, tmp_path):
    """Run a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setattr("sys.stdin", io.StringIO())

    def run(*arguments):
        capsys.readouterr()
        status = cli.run([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run
