"""A real scheduler and worker processes, on loopback."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import evenhand as api
from evenhand.experiments.options.assignments import Change
from evenhand.experiments.options.options import read_options
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.progress import Watcher
from evenhand.experiments.session.session import Session
from evenhand.experiments.simulate import simulate
from evenhand.simcore.errors import BadInput
from evenhand.simcore.running.workers import Workers
from tests.table import EXAMPLES

pytestmark = pytest.mark.xdist_group("cluster")


@contextlib.contextmanager
def running(module, *arguments, folder, **environment):
    line = [sys.executable, "-m", f"distributed.cli.{module}", "--host", "127.0.0.1", "--no-dashboard", *arguments]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        [*line, "--dashboard-address", "127.0.0.1:0"], cwd=folder, env=os.environ | environment, **quiet
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, and a way to add a worker for a while. One is there from the start."""
    from distributed import Client

    folder = tmp_path_factory.mktemp("cluster")
    with (
        running("dask_scheduler", "--port", "0", "--scheduler-file", "scheduler.json", folder=folder),
        Client(scheduler_file=folder / "scheduler.json", set_as_default=False) as client,
    ):
        address = client.scheduler.address

        @contextlib.contextmanager
        def worker(name, **environment):
            def wait(present):
                for _ in range(600):
                    if (name in [one["name"] for one in client.scheduler_info()["workers"].values()]) == present:
                        return
                    time.sleep(0.1)
                raise TimeoutError(name)

            with running(
                "dask_worker",
                address,
                "--no-nanny",
                "--nthreads",
                "1",
                "--name",
                name,
                folder=folder,
                **environment,
            ) as process:
                wait(True)
                yield process
            wait(False)

        with worker("steady"):
            yield address, worker


def without_timing(result):
    return json.loads(json.dumps(result.to_dict()), object_hook=lambda part: {**part, "timing": None})


def test_results_equal_the_local_ones_exactly(cluster):
    for run in (
        lambda **where: api.simulate("pig", strategies=["hold", "random"], games=50_000, **where),
        lambda **where: api.compare("pig", "quick", games=20_000, **where),
        lambda **where: api.sweep("pig", "players=2,3", games=2000, **where),
    ):
        assert without_timing(run(backend="dask", scheduler=cluster[0])) == without_timing(run())


def test_a_users_files_reach_the_workers_without_a_shared_disk(cluster, tmp_path):
    for file in EXAMPLES.glob("night_market.*"):
        shutil.copy(file, tmp_path)
    (tmp_path / "deck.csv").write_text(
        (tmp_path / "night_market.csv").read_text().replace("Saffron,2,8", "Saffron,5,9")
    )
    (tmp_path / "picking.py").write_text("def last(moves):\n    return moves[len(moves) - 1]\n")
    (tmp_path / "mine.py").write_text(
        "from evenhand import strategy\nfrom picking import last\n"
        "@strategy\ndef mine(state, rules, mind, moves):\n    return last(moves)\n"
    )
    options = read_options(str(tmp_path / "night_market.py"), strategies=[f"{tmp_path / 'mine.py'}:mine", "thrifty"])
    session, effort = Session(), Effort(4000)
    resolved = session.resolve(options.changed(Change("cards", str(tmp_path / "deck.csv"))))
    session.resolve = lambda options: resolved
    local = simulate(options, effort, session)
    shutil.rmtree(tmp_path)
    with Workers(scheduler=cluster[0]) as session.workers:
        assert simulate(options, effort, session).estimates == local.estimates


def test_a_worker_killed_mid_run_changes_nothing(cluster):
    address, worker = cluster
    options, effort = read_options("pig"), Effort(6_000_000)
    with worker("doomed") as process, Workers(scheduler=address) as workers:

        class Killer(Watcher):
            killed_at = None

            def progress(self, played, expected):
                if played > 500_000 and self.killed_at is None:
                    self.killed_at = played
                    process.kill()

        result = simulate(options, effort, Session(workers, killer := Killer()))
    assert killer.killed_at < effort.games
    assert result.estimates == simulate(options, effort, Session()).estimates


def test_a_worker_with_another_version_is_refused_by_name(cluster, tmp_path):
    (tmp_path / "evenhand-9.9.dist-info").mkdir()
    (tmp_path / "evenhand-9.9.dist-info" / "METADATA").write_text(
        "Metadata-Version: 2.1\nName: evenhand\nVersion: 9.9\n"
    )
    with cluster[1]("newer", PYTHONPATH=str(tmp_path)), pytest.raises(BadInput, match=r"worker newer .* Evenhand 9\.9"):
        api.simulate("pig", games=10, scheduler=cluster[0])


def test_an_unreachable_scheduler_gives_a_clear_error(evenhand, monkeypatch):
    monkeypatch.setattr("evenhand.simcore.running.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ran = evenhand(
            "simulate", "pig", "--backend", "dask", "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        )
    assert (ran.status, len(ran.err.splitlines())) == (2, 1)
    assert "no Dask scheduler answers at tcp://127.0.0.1" in ran.err


def test_with_no_address_a_local_cluster_is_started(tmp_path):
    line = [
        Path(sys.executable).with_name("evenhand"),
        "simulate",
        "pig",
        "-n",
        "9k",
        "--json",
        "--backend",
        "dask",
        "-j",
        "1",
    ]
    local = api.simulate("pig", games="9k").to_dict()
    ran = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (json.loads(ran.stdout)["estimates"], ran.stderr) == (local["estimates"], "")
