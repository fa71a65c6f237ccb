"""What the tests of every release share. Nothing here is ever edited: a later release adds its own."""

import json
import sys
from dataclasses import dataclass
from importlib.metadata import entry_points

import pytest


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
def command(capsys, monkeypatch, tmp_path):
    """Run the installed `evenhand` command's entry point in this process, in an empty folder."""
    main = entry_points(group="console_scripts")["evenhand"].load()
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["evenhand", *map(str, arguments)])
        try:
            status = main()
        except SystemExit as stop:
            status = stop.code
        return Ran(status or 0, *capsys.readouterr())

    return run
