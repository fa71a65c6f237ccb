"""A real scheduler and worker processes, on loopback."""

import contextlib
import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from collections import Counter
from pathlib import Path

import pytest

import evenhand as api
from evenhand.experiments.options.assignments import Change
from evenhand.experiments.options.options import read_options
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.progress import Watcher
from evenhand.experiments.session.session import Session
from evenhand.experiments.simulate import simulate
from evenhand.simcore.errors import BadInput, PlayError
from evenhand.simcore.running.cluster import Feeder
from evenhand.simcore.running.workers import Workers
from evenhand.simcore.store import Store
from tests.payout import write, write_game
from tests.table import EXAMPLES, FLAWED

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]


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


@pytest.mark.parametrize(
    "table", ['"linked.csv"', '"folder/prizes.csv"', '"folder/../deep/prizes.csv"', 'r"{store}/deep/prizes.csv"']
)
def test_tables_and_helpers_behind_links_reach_the_workers(cluster, tmp_path, table):
    store, home = tmp_path / "store", tmp_path / "home"
    write(store / "deep" / "prizes.csv", "name,worth\ngold,40\n")
    write(store / "other.py", "EXTRA = 2")
    top = f"""from helper import EXTRA
TABLE = Table("prizes", {table.format(store=store)}, {{"name": text(), "worth": number(0, 99)}}, "name")"""
    game = write_game(home, top, 'rules.prepared = tables["prizes"][0]["worth"]', "EXTRA")
    game.write_text(game.read_text().replace("Game(", 'Game(tables={"prizes": TABLE}, '))
    (home / "linked.csv").symlink_to(store / "deep" / "prizes.csv")
    (home / "folder").symlink_to(store / "deep")
    (home / "helper.py").symlink_to(store / "other.py")
    (tmp_path / "shortcut").symlink_to(home)
    options = read_options(tmp_path / "shortcut" / "game.py")
    with Workers(scheduler=cluster[0]) as workers:
        session = Session(workers)
        trial = session.trial(session.resolve(options))
        shutil.rmtree(tmp_path)
        assert trial.play_to(10).sample().estimate("metric.payout").value == 42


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


@pytest.mark.parametrize(
    ("file", "line", "said"),
    [("__init__.py", '__version__ = "9.9"', r"9\.9"), ("simcore/games/pig/__init__.py", "# edited", r".* \(code ")],
)
def test_a_worker_with_another_version_or_edited_rules_is_refused_by_name(cluster, tmp_path, file, line, said):
    for folder in ("simcore", "strategies"):
        shutil.copytree(EXAMPLES.parent / folder, tmp_path / "evenhand" / folder)
    shutil.copy(EXAMPLES.parent / "__init__.py", tmp_path / "evenhand")
    with (tmp_path / "evenhand" / file).open("a") as source:
        source.write(line)
    with cluster[1]("odd", PYTHONPATH=str(tmp_path)), pytest.raises(BadInput, match=f"worker odd .* Evenhand {said}"):
        api.simulate("pig", games=10, scheduler=cluster[0])


OTHER_PYTHON = """
import os, platform
import cloudpickle.cloudpickle, distributed.versions

usual = distributed.versions.get_system_info
distributed.versions.get_system_info = lambda: usual() | {"python": "3.99.0.final.0"}
platform.python_version_tuple = lambda: ("3", "99", "0")
cloudpickle.cloudpickle._make_function = lambda *bytecode: os._exit(11)
"""


def test_a_worker_on_another_python_is_refused_before_it_is_sent_bytecode_even_if_it_joins_late(cluster, tmp_path):
    address, worker = cluster
    write(tmp_path / "sitecustomize.py", OTHER_PYTHON)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    with Workers(scheduler=address) as early:
        assert early.client.status == "running"
        with worker("newer", PYTHONPATH=path) as process:
            with pytest.raises(BadInput, match=r"the worker newer at .* has Python 3\.99, and this is Python 3\."):
                api.simulate("pig", games=10, scheduler=address)
            with pytest.raises(BadInput, match=r"a worker on .* has Python 3\.99, and this is Python 3\."):
                simulate(read_options("pig"), Effort(10**8), Session(early))
            assert process.poll() is None


def test_one_thread_is_used_and_so_is_a_worker_that_joins_late(cluster):
    address, worker = cluster

    def slowly(first, count):
        time.sleep(0.05)
        return os.getpid()

    with Workers(scheduler=address) as workers:
        outcomes = Feeder(workers.client).outcomes(slowly, zip(range(100_000), range(100_000)))
        first = next(outcomes)
        assert first != os.getpid()
        with worker("late") as late:
            shares = Counter(itertools.islice(itertools.dropwhile(first.__eq__, outcomes), 60))
        assert shares[late.pid] >= 15


def test_learning_items_and_playbooks_give_the_local_results(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("evenhand.experiments.session.learners.UserCache", lambda: Store(tmp_path / uuid.uuid4().hex))
    (tmp_path / "mine.playbook").write_text("hold if at_risk >= 12\notherwise hold")
    book = tmp_path / "mine.playbook"
    for run in (
        lambda **where: api.simulate("pig", strategies=[book, "learned:effort=0.02"], games=600, **where),
        lambda **where: api.items("manresa", strategy="needs", games=300, **where),
        lambda **where: api.metagame("pig", effort=0.01, **where),
    ):
        assert without_timing(run(scheduler=cluster[0])) == without_timing(run())
    for name, where in (("there", {"scheduler": cluster[0]}), ("here", {})):
        api.learn("pig", effort=0.02, against=book, out=tmp_path / f"{name}.player", **where)
    assert (tmp_path / "there.player").read_text() == (tmp_path / "here.player").read_text()


@contextlib.contextmanager
def own_cluster(**settings):
    import dask
    from distributed import LocalCluster

    with (
        dask.config.set(settings),
        LocalCluster(n_workers=0, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as started,
    ):
        yield started


def test_an_adaptive_cluster_starts_from_no_workers():
    with own_cluster() as started:
        started.adapt(minimum=0, maximum=1, interval="100ms", wait_count=600)
        result = api.simulate("pig", games=1000, scheduler=started.scheduler_address)
    assert without_timing(result) == without_timing(api.simulate("pig", games=1000))


def test_a_chunk_that_dask_gives_up_on_is_an_error(evenhand):
    dies = "\nimport os, sys\nif 'distributed.nanny' in sys.modules and os.getpid() != {}:\n    os._exit(9)\n"
    Path("dies.py").write_text(FLAWED.read_text() + dies.format(os.getpid()))
    with own_cluster(**{"distributed.scheduler.allowed-failures": 0}) as started:
        started.scale(1)
        ran = evenhand("simulate", "dies.py", "-n", 10, "--scheduler", started.scheduler_address)
    assert (ran.status, "Dask gave up on them" in ran.err) == (4, True)


def test_a_lost_scheduler_is_an_error(tmp_path):
    with running("dask_scheduler", "--port", "0", "--scheduler-file", "s.json", folder=tmp_path) as scheduler:
        while not (tmp_path / "s.json").exists() or not (tmp_path / "s.json").read_text().endswith("}"):
            time.sleep(0.1)
        address = json.loads((tmp_path / "s.json").read_text())["address"]

        class Killer(Watcher):
            def progress(self, played, expected):
                if played:
                    scheduler.kill()

        with (
            running("dask_worker", address, "--no-nanny", "--nthreads", "1", folder=tmp_path),
            pytest.raises(PlayError, match="its scheduler is gone"),
            Workers(scheduler=address) as workers,
        ):
            simulate(read_options("pig"), Effort(10**10), Session(workers, Killer()))


def test_an_unreachable_scheduler_gives_a_clear_error(evenhand, monkeypatch):
    monkeypatch.setattr("evenhand.simcore.running.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ran = evenhand(
            "simulate", "pig", "--backend", "dask", "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        )
    assert (ran.status, len(ran.err.splitlines())) == (2, 1)
    assert "no Dask scheduler answers at tcp://127.0.0.1" in ran.err


def test_with_no_address_a_local_cluster_is_started_even_by_a_script_with_no_guard(tmp_path):
    script = "import evenhand\nprint(evenhand.simulate('pig', games='9k', backend='dask', jobs=1).findings)"
    (tmp_path / "script.py").write_text(script)
    local = api.simulate("pig", games="9k").findings
    ran = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (ran.stdout, ran.stderr) == (f"{local}\n", "")
