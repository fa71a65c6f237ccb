import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from evenhand import cli
from tests.table import FLAWED, SHOWDOWN, play

pytestmark = pytest.mark.slow

# A test run that was started in the background ignores Ctrl-C, and its children would too.
LISTEN = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
COMMAND = [sys.executable, "-P", "-c", f"{LISTEN}; from evenhand import cli; cli.main()"]


def test_games_lists_modes_and_player_counts(evenhand):
    assert "2 to 4 (default 4)  family, complete (default)" in evenhand("games").out
    assert {"game": "pig", "players": [2, 3, 4, 5, 6]}.items() <= evenhand("games", "--json").json["games"][-1].items()


def test_describe_gives_each_settings_default_range_and_source(evenhand):
    out = evenhand("describe", "manresa").out
    for words in (
        "placement_order=snake",
        "snake, pairs or alternate",
        "assumed",
        "needs (default)",
        "claim-privilege",
    ):
        assert words in out
    assert evenhand("describe", "pig", "--json").json["strategies"]["hold"]["parameters"]["at"]["default"] == 20


def test_json_has_the_contracts_fields_and_is_all_that_is_printed(evenhand):
    ran = evenhand("simulate", "manresa", "-n", "1001", "-s", "needs", "-s", "random", "--mode", "family", "--json")
    result = ran.json
    assert {
        "schema": 1,
        "games": 1002,
        "finished": 1002,
        "stalled": 0,
        "capped": 0,
        "partial": False,
    }.items() <= result.items()
    assert {"game": "manresa", "mode": "family", "players": 2, "seed": 0}.items() <= result["setup"].items()
    names = "seat.2.win_rate strategy.needs.win_rate faction.army.win_rate seat_gap faction_gap length.p95 no_winner"
    assert {*names.split(), "metric.cards_lost", "strategy.random.cards_lost"} <= result["estimates"].keys()
    assert sum(result["length_histogram"].values()) == 1002
    assert result["timing"]["games_per_second"] > 0
    assert "Rounded 1,001 up to 1,002" in ran.err


def test_all_but_timing_is_the_same_for_the_same_seed(evenhand):
    def run(*options):
        return evenhand("simulate", "pig", "-n", "5k", "--json", *options).json | {"timing": None}

    assert run("-j", "1") == run("-j", "3")
    assert run()["estimates"] != run("--seed", "1")["estimates"]


def test_the_screen_has_findings_intervals_a_histogram_and_assumptions(evenhand):
    out = evenhand("simulate", "manresa", "-n", "4k", "-s", "needs", "-s", "safe", "-s", "gambler", "-s", "random").out
    for words in ("The needs strategy wins", "95% interval", "█", "Every game finished", "Assumed", "costs"):
        assert words in out
    assert len(out.splitlines()) <= 40
    assert "\x1b" not in out


def test_users_text_stays_text_in_the_terminal(evenhand):
    assert "<b>Showdown</b> [red]" in evenhand("simulate", SHOWDOWN, "-n", "10").out
    assert "\x1b" not in evenhand("simulate", "pig", "-s", "\x1b[2J").err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulate manressa", "Did you mean manresa?"),
        ("simulate missing.py", "missing.py: can't read it"),
        ("simulate", "Missing argument"),
        ("simulate pig --gmaes 5", "--games"),
        ("simulate manresa --mode famly", "--mode: unknown mode 'famly'. Did you mean family?"),
        ("simulate manresa -p 5", "--players: Manresa 1724 takes 2, 3 or 4 players, not 5"),
        ("simulate pig -p two", "expected a whole number"),
        ("simulate pig -p 2 -s hold -s hold -s hold", "3 strategies for 2 players"),
        ("simulate manresa" + " -s safe" * 5, "5 strategies mean 5 players"),
        ("simulate pig -s hodl", "Did you mean hold?"),
        ("simulate pig -s hold:att=5", "Did you mean at?"),
        ("simulate pig -s hold:at=-1", "at: expected a whole number from 0 to 10,000, not -1"),
        ("simulate pig -s hold:at", "expected key=value"),
        ("simulate pig -s hold:never=rol", "Did you mean roll?"),
        ("simulate pig -s hold:never=roll,always=roll", "both always and never"),
        ("simulate pig -s A!=hold", "a label has only"),
        ("simulate pig -s a=hold -s a=random", "two different strategies"),
        ("simulate pig --set targt=5", "Did you mean target?"),
        ("simulate pig --set target=0", "--set target: expected a whole number from 1 to 10,000, not 0"),
        ("simulate pig --set target", "expected KEY=VALUE"),
        ("simulate manresa --set workers=5", "from 1 to 4"),
        ("simulate manresa --set wood_misfortunes=6", "less than die_faces"),
        ("simulate manresa --set costs.farmer.2.wood=3", "Did you mean farmers.2?"),
        ("simulate manresa --set costs.farmers.2.wood=-3", "not -3"),
        ("simulate manresa --set costs.farmers.wood=3", "costs.CLASS.STAGE.COLUMN"),
        ("simulate manresa --set costs=none.csv", "none.csv: can't read it"),
        ("simulate manresa --set banner=holed.csv", "holed.csv, row 3, column cards: empty"),
        ("simulate manresa --faction armee", "Did you mean army?"),
        ("simulate manresa --faction army --faction army", "only one player"),
        ("simulate pig --faction army", "Pig has no factions"),
        ("simulate pig --variant fast", "unknown variant"),
        ("simulate pig --variant broken.toml", "broken.toml: not valid TOML"),
        ("simulate pig --variant newer.toml", "variant format 2"),
        ("simulate pig -n 0", "--games"),
        ("simulate pig --seed -1", "--seed"),
        ("simulate pig --max-rounds 0", "--max-rounds"),
        ("simulate pig -j 0", "--jobs"),
        ("simulate pig --backend thread", "Did you mean threads?"),
        ("simulate pig --out holed.csv/run", "--out"),
        ("report pig --out .", "--out"),
        ("report .", "result.json: can't read it"),
        ("report . -n 5", "--games"),
        ("verify pig -p 9", "--players"),
    ],
)
def test_bad_input_exits_2_with_its_cause_before_any_game(evenhand, monkeypatch, line, words):
    files = {"holed.csv": "resource,cards\nstone,1\nsalt,\n", "broken.toml": "target =", "newer.toml": "schema = 2"}
    for name, content in files.items():
        Path(name).write_text(content)
    monkeypatch.setattr("evenhand.simcore.running.engine.Engine.__init__", None)
    ran = evenhand(*line.split())
    assert (ran.status, ran.out) == (2, "")
    assert words in ran.err
    assert len(ran.err.splitlines()) <= 2
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_an_error_while_playing_exits_4(evenhand):
    ran = evenhand("simulate", FLAWED, "--set", "flaw=past_the_end", "--seed", 7)
    assert ran.status == 4
    assert "game index 0 of seed 7" in ran.err


def test_out_saves_the_result_and_its_tables_and_replaces_only_its_own(evenhand):
    for games in (100, 200):
        printed = evenhand("simulate", "pig", "-n", games, "--out", "runs/a", "--json").json
    assert json.loads(Path("runs/a/result.json").read_text()) == printed
    table = pd.read_csv("runs/a/estimates.csv", index_col="metric")
    assert dict(table.loc["seat.1.win_rate"][:3]) == pytest.approx(printed["estimates"]["seat.1.win_rate"])
    assert pd.read_csv("runs/a/lengths.csv").games.sum() == 200
    Path("runs/a/lengths.csv").write_text("my own notes")
    assert "The new one is lengths-2.csv" in evenhand("simulate", "pig", "--out", "runs/a").err
    assert Path("runs/a/lengths.csv").read_text() == "my own notes"


def test_a_full_disk_leaves_the_earlier_result_whole(evenhand, monkeypatch):
    evenhand("simulate", "pig", "-n", 100, "--out", "run")
    before = {path.name: path.read_bytes() for path in Path("run").iterdir()}
    calls = []

    def fsync(file):
        calls.append(file)
        if len(calls) == 3:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    ran = evenhand("simulate", "pig", "-n", 200, "--out", "run")
    assert ran.status == 2
    assert "No space left" in ran.err
    assert "200 games" in ran.out
    assert {path.name: path.read_bytes() for path in Path("run").iterdir()} == before


def interrupted(folder, *arguments, cue="Rounded"):
    """Press Ctrl-C a little after the games begin, which a line on standard error and a pause make sure of."""
    line = [*COMMAND, *map(str, arguments), "-n", "999999999999"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, cwd=folder, start_new_session=True, **pipes) as process:
        try:
            assert cue in process.stderr.readline()
            time.sleep(9 if "processes" in arguments else 2)
            os.killpg(process.pid, signal.SIGINT)
            out, err = process.communicate(timeout=20)
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in err
    return out


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
class TestCtrlC:
    @pytest.mark.parametrize("options", [["-j", 1], ["--backend", "processes"]])
    def test_the_games_so_far_are_given_and_saved_as_partial(self, tmp_path, options):
        play("pig", games=1)
        out = interrupted(tmp_path, "simulate", "pig", "-s", "hold", "-s", "random", "--json", "--out", "run", *options)
        result = json.loads(out)
        assert result["partial"]
        assert result["games"] == result["finished"] > 0
        assert sorted(path.name for path in (tmp_path / "run").iterdir()) == [
            "estimates.csv",
            "lengths.csv",
            "result.json",
        ]
        assert json.loads((tmp_path / "run" / "result.json").read_text()) == result

    def test_a_complete_result_is_not_replaced(self, tmp_path, evenhand):
        evenhand("simulate", "pig", "-n", 10, "--out", "run")
        assert "PARTIAL" in interrupted(tmp_path, "simulate", "pig", "-s", "hold", "-s", "random", "--out", "run")
        assert json.loads(Path("run/result.json").read_text())["games"] == 10

    @pytest.mark.parametrize("command", ["report", "simulate"])
    def test_a_game_stuck_inside_a_move_still_stops_and_nothing_is_written(self, command, tmp_path, tmp_path_factory):
        game = tmp_path_factory.mktemp("game") / "patient.py"
        unforeseeable = "sum(state.die.roll() for _ in range(40)) < 240"  # or the compiler skips to the limit
        text = FLAWED.read_text().replace("state.die.roll() < 7", unforeseeable)
        game.write_text(text + "MAX_LOOP_TURNS = 10**18\nimport sys; print('Loaded', file=sys.stderr, flush=True)\n")
        play(game, games=1)
        out = interrupted(tmp_path, command, game, "-s", "lowest", "--set", "flaw=endless_apply", cue="Loaded")
        assert out == ""
        assert not list(tmp_path.iterdir())


def test_help_loads_no_heavy_library():
    check = "import sys; from evenhand import cli; cli.run(['simulate', '--help']); assert 'numpy' not in sys.modules"
    assert (
        "--strategy" in subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True).stdout
    )


def test_a_users_own_modules_and_ours_never_meet(tmp_path):
    for name in ("simcore", "strategies", "experiments", "reports", "cli"):
        (tmp_path / f"{name}.py").write_text("MINE = 1")
    script = "import evenhand; evenhand.simulate('pig', games=1); import reports, cli; print(reports.MINE + cli.MINE)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "2\n"


def test_the_help_lists_every_command_once_under_a_question(evenhand):
    listed = re.findall(r"^  ([a-z]+)  ", evenhand("--help").out, re.M)
    assert sorted(listed) == sorted(one.callback.__name__ for one in cli.app.registered_commands)
