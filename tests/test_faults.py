"""Bad luck with the machine costs time at most. The cache's own faults are in simcore/native/test_cache.py."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-P", "-c", "from evenhand import cli; cli.main()"]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if not path.name.startswith(".")}


def test_two_runs_that_start_at_once_on_an_empty_cache_both_succeed(tmp_path):
    line, environment = (
        [*COMMAND, "simulate", "pig", "-n", "1k", "--json"],
        os.environ | {"EVENHAND_CACHE": str(tmp_path)},
    )
    runs = [subprocess.Popen(line, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    one, other = (json.loads(run.communicate()[0])["estimates"] for run in runs)
    assert one == other
    assert [file.suffix for file in tmp_path.iterdir()] == [".bin"] * 2  # the machine code and its translations


def test_a_killed_run_leaves_the_earlier_result_whole(evenhand):
    evenhand("simulate", "pig", "-n", 100, "--rows", "--out", "run")
    before = contents("run")
    with subprocess.Popen([*COMMAND, "simulate", "pig", "-n", "1000M", "--rows", "--out", "run"]) as run:
        try:
            while not any(draft.stat().st_size for draft in Path("run").glob(".*.part")) and run.poll() is None:
                time.sleep(0.1)
            assert run.poll() is None
        finally:
            run.kill()
    assert contents("run") == before
    assert evenhand("report", "run").status == 0


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
@pytest.mark.parametrize("line", ["simulate pig -n 300k --rows --out run", "compare pig quick -n 100 --out run"])
def test_a_disk_that_fills_leaves_the_earlier_result_whole(evenhand, line):
    evenhand("simulate", "pig", "-n", 100, "--rows", "--out", "run")
    before = contents("run")
    limited = (
        "import resource; from evenhand import cli; resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)); cli.main()"
    )
    ran = subprocess.run([sys.executable, "-B", "-P", "-c", limited, *line.split()], capture_output=True, text=True)
    assert ran.returncode == 2
    assert "can't write it" in ran.stderr
    assert "Traceback" not in ran.stderr
    assert {path.name: path.read_bytes() for path in Path("run").iterdir()} == before
