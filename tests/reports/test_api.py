import importlib.metadata
import inspect
import json
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure

import evenhand as api
from tests.table import SHOWDOWN

pytestmark = pytest.mark.slow

CALLS = {
    "simulate pig -s hold -s random": lambda **more: api.simulate("pig", strategy=["hold", "random"], **more),
    "compare pig quick target=80": lambda **more: api.compare("pig", "quick", "target=80", **more),
    "sweep pig target=20,30 --set head_start=2": lambda **more: api.sweep(
        "pig", {"target": [20, 30]}, set={"head_start": 2}, **more
    ),
    "tournament manresa --factions": lambda **more: api.tournament("manresa", factions=True, **more),
    "robustness pig --vary target=50..150 --worlds 4": lambda **more: api.robustness(
        "pig", vary="target=50..150", worlds=4, **more
    ),
}


def untimed(document):
    if isinstance(document, dict):
        return {key: untimed(part) for key, part in document.items() if key not in ("timing", "written")}
    return list(map(untimed, document)) if isinstance(document, list) else document


@pytest.mark.parametrize("line", CALLS)
def test_a_function_gives_what_its_command_gives_as_tables_figures_and_a_saved_run(evenhand, line):
    result = CALLS[line](games=400, seed=3, out="run")
    assert untimed(result.to_dict()) == untimed(evenhand(*line.split(), "-n", 400, "--seed", 3, "--json").json)
    assert api.load("run").to_dict() == result.to_dict()
    for name, table in result.tables.items():
        assert pd.read_csv(f"run/{name}.csv").shape == table.shape
    figures = api.plot(result)
    assert figures
    assert all(isinstance(figure, Figure) and figure.axes[0].has_data() for figure in figures.values())
    assert "<table" in result._repr_html_()
    assert result.findings[0] in repr(result)


def test_a_notebook_shows_names_as_text():
    shown = api.simulate(SHOWDOWN, games=100)._repr_html_()
    assert "&lt;b&gt;Showdown" in shown
    assert "<script>" not in shown


def test_a_report_shows_its_verdicts_and_stand_ins_in_the_terminal_at_a_prompt_and_in_a_notebook(evenhand):
    report = api.report("manresa", mode="family", quick=True)
    printed = evenhand("report", "manresa", "--mode", "family", "--quick").out
    for shown in (printed, repr(report), report._repr_html_()):
        assert "the army class wins" in " ".join(shown.split())
        assert "Assumed, so this is no finding about the published game: costs" in shown


def test_a_page_says_how_far_to_trust_its_players():
    api.simulate("pig", games=4, strategy="search:budget=10", set={"target": 10}).report()
    assert "Search is not best play" in Path("report.html").read_text(encoding="utf-8")


def test_a_function_prints_nothing(capsys):
    api.simulate("pig", games=101, strategy=["hold", "random"])
    assert capsys.readouterr() == ("", "")


def test_a_misspelt_option_and_bad_input_name_their_cause():
    with pytest.raises(TypeError, match="Did you mean players"):
        api.simulate("pig", player=3)
    with pytest.raises(TypeError, match="fixed_seats: expected True or False"):
        api.simulate("pig", fixed_seats="no")
    with pytest.raises(TypeError, match="the same option"):
        api.simulate("pig", strategy="hold", strategies=["random"])
    with pytest.raises(api.BadInput, match="Did you mean target"):
        api.simulate("pig", set={"targt": 3})


def test_an_error_names_an_option_as_its_user_wrote_it(evenhand):
    with pytest.raises(api.BadInput, match=r"^max_rounds: expected 1 to"):
        api.simulate("pig", max_rounds=0)
    assert "--max-rounds: expected 1 to" in evenhand("simulate", "pig", "--max-rounds", 0).err
    Path("balance.toml").write_text('[[check]]\ngame = "pig"\nmetric = "seat_gap"\nmax = 0.5\nstrategies = "hodl"')
    assert "check 1: strategies hodl: unknown strategy" in evenhand("check").err


@pytest.mark.parametrize(
    "name", ["simulate", "compare", "sweep", "tournament", "tune", "robustness", "report", "replay", "check"]
)
def test_help_lists_every_option_of_the_command(evenhand, name):
    parameters = inspect.signature(getattr(api, name)).parameters
    flags = set(re.findall(r"^  (?:-\w, )?--([a-z-]+)", evenhand(name, "--help").out, re.M)) - {"help", "json"}
    flags -= {"metric"} if name == "simulate" else set()  # it only prints, and a result has every metric
    assert len(flags) > 5
    assert {flag.replace("-", "_") for flag in flags} <= parameters.keys()
    assert inspect.Parameter.VAR_KEYWORD not in [parameter.kind for parameter in parameters.values()]


def test_the_version_is_the_installed_one():
    assert api.__version__ == importlib.metadata.version("evenhand")


def costs():
    return pd.DataFrame(api.describe("manresa")["tables"]["costs"]["rows"].values())


def test_a_dataframe_is_a_table_like_the_file_that_it_would_write(tmp_path):
    frame = costs()
    frame.loc[0, "wood"] = 4
    frame.to_csv(tmp_path / "costs.csv", index=False)
    forms = [tmp_path / "costs.csv", frame, frame.set_index(["class", "stage"]), frame.astype({"wood": float})[::-1]]
    first, *others = (api.simulate("manresa", set={"costs": form}, games=200).to_dict() for form in forms)
    assert first["setup"]["tables"]["costs"]
    assert all(untimed(other) == untimed(first) for other in others)


def test_dataframes_are_compared_and_swept_under_names_of_their_own():
    frames = [costs().assign(wood=wood) for wood in (1, 2)]
    compared = api.compare("manresa", [{"costs": frame} for frame in frames], games=50).to_dict()
    swept = api.sweep("manresa", {"costs": frames}, games=50).to_dict()
    assert [cell["estimates"] for cell in swept["cells"]] == [c["result"]["estimates"] for c in compared["candidates"]]
    assert swept["cells"][0]["estimates"] != swept["cells"][1]["estimates"]


def test_a_gap_in_a_dataframe_is_an_empty_cell():
    frame = costs().astype({"wood": float})
    frame.loc[1, "wood"] = None
    with pytest.raises(
        api.BadInput, match=r"the DataFrame for costs, row 3 \(class \w+, stage \d\), column wood: empty"
    ):
        api.simulate("manresa", set={"costs": frame})


def test_rows_need_no_folder_and_are_saved_and_loaded_with_the_result(evenhand):
    result = api.simulate("pig", games=500, rows=True)
    assert list(Path().iterdir()) == []
    assert result.rows.win_1.mean() == result.to_dict()["estimates"]["seat.1.win_rate"]["value"]
    result.save("kept")
    pd.testing.assert_frame_equal(api.load("kept").rows, result.rows)
    pd.testing.assert_frame_equal(api.simulate("pig", games=500, rows=True, out="run").rows, result.rows)


def test_rows_that_were_never_kept_or_were_replaced_are_not_made_up(evenhand):
    with pytest.raises(AttributeError, match="rows=True"):
        len(api.simulate("pig", games=10).rows)
    earlier = api.simulate("pig", games=10, rows=True, out="run")
    api.simulate("pig", games=20, rows=True, out="run")
    with pytest.raises(AttributeError, match="was replaced"):
        len(earlier.rows)


def test_describe_replay_and_check_give_what_their_commands_give(evenhand):
    assert api.describe("manresa", mode="family") == evenhand("describe", "manresa", "--mode", "family", "--json").json
    told = evenhand("replay", "pig", "--index", 3, "-p", 3, "--json").json["lines"]
    assert api.replay("pig", index=3, players=3) == told
    Path("balance.toml").write_text('[[check]]\ngame = "pig"\nmetric = "seat.1.win_rate"\nmax = 0.4')
    found = api.check(markdown="summary.md")
    assert (found.status, bool(found), list(found.table.status)) == ("fail", False, ["fail"])
    assert found.to_dict() == json.loads(evenhand("check", "--json").out)
    assert "fail" in Path("summary.md").read_text(encoding="utf-8")


def test_report_writes_the_commands_page_and_saves_its_main_run(evenhand, monkeypatch):
    monkeypatch.setattr("evenhand.experiments.report.budget.MOVE_BUDGET", 300_000)
    result = api.report("pig", players=2, out="api.html")
    evenhand("report", "pig", "-p", 2)
    assert Path("api.html").read_bytes() == Path("report.html").read_bytes()
    assert "skill" in api.plot(result)
    result.save("run")
    main_run = result.to_dict()
    topics = ["seats", "strategies", "length", "suspense", "skill"]
    assert [verdict["topic"] for verdict in main_run.pop("verdicts")] == topics
    assert main_run.pop("challenger_gain") and main_run.pop("settled") is not None and not main_run.pop("playtests")
    assert api.load("run").to_dict() == main_run


def test_a_dict_of_dicts_is_one_change_of_that_name():
    both = {"target": 30, "head_start": 2}
    found = api.compare("pig", {"short": both}, both, games=50).to_dict()
    assert [one["name"] for one in found["candidates"]] == ["short", "target=30", "head_start=2"]
    assert found["candidates"][0]["result"]["setup"]["settings"].items() >= both.items()
    assert '"target=30 + head_start=2"' in found["command"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([{"a": {}}], "a: expected at least one"),
        ([{"a": {"target": "far"}}], "^a: target: expected"),
        ([{"baseline": {"target": 30}}], "another name"),
        ([{"a": {"target": 30}}, {"a": {"target": 40}}], "its own name"),
    ],
)
def test_a_named_change_is_checked(changes, message):
    with pytest.raises(api.BadInput, match=message):
        api.compare("pig", *changes)


def test_a_sweep_shows_the_labels_of_its_values(evenhand):
    frames = {"low": costs().assign(wood=1), "high": costs().assign(wood=2)}
    labelled = api.sweep("manresa", {"costs": frames}, games=50, out="run")
    plain = api.sweep("manresa", {"costs": list(frames.values())}, games=50)
    assert list(labelled.table.costs.unique()) == ["low", "high"]
    assert labelled.table.value.equals(plain.table.value)
    assert "DataFrame" not in repr(labelled)


def test_an_error_says_which_frame_it_is_about():
    good, bad = costs(), costs().assign(wood=-1)
    with pytest.raises(api.BadInput, match=r"^the DataFrame 'high' for costs, row 2 \(class"):
        api.sweep("manresa", {"costs": {"low": good, "high": bad}})
    with pytest.raises(api.BadInput, match=r"^DataFrame 2 of 2 for costs"):
        api.sweep("manresa", {"costs": [good, bad]})
    with pytest.raises(api.BadInput, match=r"^dear: the DataFrame for costs"):
        api.compare("manresa", {"dear": {"costs": bad}})


def test_a_frame_without_its_table_and_a_table_without_a_frame_say_what_to_give():
    with pytest.raises(TypeError, match='"cards": frame'):
        api.compare("manresa", costs())
    with pytest.raises(TypeError, match='"cards": frame'):
        api.simulate("manresa", set=costs())
    with pytest.raises(api.BadInput, match="or a DataFrame, not list"):
        api.simulate("manresa", set={"costs": [1, 2]})


@pytest.mark.filterwarnings("error")
def test_infinity_in_a_frame_gives_no_warning():
    api.simulate("manresa", set={"costs": costs().assign(z=float("inf"))}, games=10)


def test_a_tables_key_can_be_one_name():
    table = api.Table("Cards", "name\nWitch\nMoat", {"name": api.text()}, key="name")
    assert [row.id for row in table.read()] == ["moat", "witch"]


def test_rows_without_a_folder_are_pickled_with_the_result(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = api.simulate("pig", games=50, rows=True)
    assert list(tmp_path.iterdir()) == []
    findings = result.findings
    copy = pickle.loads(pickle.dumps(result))
    assert (len(copy.rows), copy.findings) == (50, findings)


def test_the_reference_gives_the_real_signatures():
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8").split("## A game")[0]
    written = dict(reversed(re.findall(r"(?:^\| |, )`(\w+)(\(.*?\))`", page, re.M)))
    assert len(written) >= 13
    for name, text in written.items():
        documented = inspect.signature(eval(f"lambda {text[1:-1]}: None")).parameters
        real = list(inspect.signature(getattr(api, name)).parameters.values())[: len(documented)]
        assert list(documented.values()) == [one.replace(annotation=one.empty) for one in real], name


def test_assert_balanced_takes_a_file_or_a_game_by_name(evenhand):
    Path("mine.toml").write_text('[[check]]\ngame = "pig"\nmetric = "length.mean"\nmax = 50')
    api.assert_balanced(file="mine.toml")
    api.assert_balanced(game="pig", metric="length.mean", max=50)
    with pytest.raises(TypeError, match="one balance file or one game"):
        api.assert_balanced("mine.toml", game="pig")
    with pytest.raises(TypeError, match="max_games"):
        api.assert_balanced("pig", metric="length.mean", max=50, games=100)


def test_a_switch_takes_0_and_1_but_no_text():
    for function, name in (api.check, "update"), (api.simulate, "rows"), (api.tournament, "restrict"):
        with pytest.raises(TypeError, match=f"{name}: expected True or False"):
            function("pig", **{name: "no"})
    assert len(api.simulate("pig", games=10, rows=1).rows) == 10
    assert not hasattr(api.simulate("pig", games=10, rows=0), "rows")


def test_help_explains_what_only_python_takes():
    for line in "progress: Show", "backend: .*threads, processes or dask", "set: .*a dict":
        assert re.search(line, api.simulate.__doc__)
    assert "backend" not in api.replay.__doc__


@pytest.mark.parametrize("backend", ["processes", "dask"])
def test_workers_ignore_a_users_random_py_and_leave_the_environment_alone(backend, tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('the wrong random.py')")
    program = f"""
import os, evenhand
evenhand.simulate("pig", games=10)
before = dict(os.environ)
evenhand.simulate("pig", games=10, backend="{backend}", jobs=1)
assert os.environ == before, os.environ.items() ^ before.items()
"""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    # Python hands its own -P on to Dask's workers, so the folder is left out as the installed command leaves it out.
    command = [sys.executable, "-c", "import sys; del sys.path[0]" + program]
    ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=100)
    assert ran.returncode == 0, ran.stderr
    assert "random.py" not in ran.stderr


SMALL_FIELDS = """
from evenhand import BaseRules, Game, Int8, Mind, setting, strategy

class Rules(BaseRules):
    x: Int8 = setting(5, "about")

class Small(Mind):
    y: Int8 = setting(5, "about")

def setup(state, rules):
    pass

def legal(state, rules, moves):
    moves.add(0)

def apply(state, rules, move):
    state.win(0)

@strategy
def small(state, rules, mind: Small, moves):
    return moves[0]

GAME = Game(rules=Rules, setup=setup, legal=legal, apply=apply)
"""


@pytest.mark.parametrize(
    ("options", "field"),
    [("--set x=300", "Rules.x"), ("-s small:y=300", "Small.y"), ("--set strategy.small.y=300", "Small.y")],
)
def test_a_setting_that_does_not_fit_its_field_is_bad_input(evenhand, options, field):
    Path("small.py").write_text(SMALL_FIELDS)
    ran = evenhand("simulate", "small.py", *options.split())
    assert ran.status == 2
    assert f"300 doesn't fit {field}" in ran.err
