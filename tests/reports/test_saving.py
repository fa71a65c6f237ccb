"""No run replaces or removes a file unless we wrote it, nobody has edited it, and the run doesn't read it."""

import codecs
import json
import shutil
import stat
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest

import evenhand as api
from evenhand.experiments.session.session import Session
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import write_together
from tests.table import FORMATS

pytestmark = pytest.mark.slow

SIMULATE = ["simulate", "pig", "--out", "run", "-n"]
TUNE = ["tune", "pig", "--vary", "head_start=5,6", "--target", "seat_gap=min", "-n", 200]
SHORTEN = ["tune", "pig", "--vary", "target=20,30", "-n", 200, "--target"]
MARKET = Path(__file__).parents[1] / "games" / "market.py"
CARDS = "name,cost,points\nAnt,1,1\nBee,1,9\nCow,3,3\nDog,4,4\n"


def held(folder="."):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def edit(path, more=b"\n"):
    Path(path).write_bytes(Path(path).read_bytes() + more)
    return Path(path).read_bytes()


def said(ran):
    assert ran.status == 0, ran.err
    return " ".join(ran.err.split())


class TestRuns:
    @pytest.mark.parametrize("name", ["estimates.csv", "rows.parquet", "result.json"])
    def test_an_edited_file_stays_and_reruns_take_one_other_name(self, evenhand, name):
        evenhand(*SIMULATE, 10, "--rows")
        mine = edit(f"run/{name}")
        assert name.replace(".", "-2.") in said(evenhand(*SIMULATE, 20, "--rows"))
        names = set(held("run"))
        with pytest.warns(UserWarning, match="left as"):
            result = api.simulate("pig", games=30, rows=True, out="run")
        assert (set(held("run")), held("run")[name]) == (names, mine)
        assert len(result.rows) == len(api.load("run").rows) == api.load("run").to_dict()["games"] == 30
        evenhand("report", "run")
        result.report("direct.html")
        assert held()["report.html"] == held()["direct.html"]

    def test_a_run_removes_only_what_the_last_one_listed_and_is_unedited(self, evenhand):
        evenhand("compare", "pig", "target=50", "-n", 20, "--out", "run")
        assert any(name.endswith(".png") for name in held("run"))
        edit("run/sides.csv")
        shutil.copy("run/differences.csv", "run/cells.csv")
        shutil.copy("run/result.json", "run/result-2.json")
        assert "sides.csv is left as it was" in said(evenhand(*SIMULATE, 10))
        kept = {"sides.csv", "cells.csv", "result-2.json"}
        assert set(held("run")) == {"result.json", "estimates.csv", "lengths.csv", *kept}
        assert api.load("run").to_dict()["kind"] == "simulate"

    def test_a_report_says_when_it_reads_a_later_result(self, evenhand):
        evenhand(*SIMULATE, 10)
        edit("run/result.json")
        evenhand(*SIMULATE, 20)
        assert "result-2.json, the latest run" in said(evenhand("report", "run"))
        assert "latest" not in said(evenhand("report", "run/result.json"))

    def test_rows_that_stayed_are_not_taken_for_the_next_runs(self, evenhand):
        evenhand(*SIMULATE, 10, "--rows")
        edit("run/rows.parquet")
        evenhand(*SIMULATE, 20)
        assert "rows.parquet" in held("run") and not hasattr(api.load("run"), "rows")

    def test_a_result_of_the_users_own_stays_until_they_remove_it(self, evenhand):
        Path("run").mkdir()
        Path("run/result.json").write_text('{\n  "schema": "mine"}')
        evenhand(*SIMULATE, 10)
        assert Path("run/result.json").read_text() == '{\n  "schema": "mine"}'
        assert api.load("run").to_dict()["games"] == 10
        Path("run/result.json").unlink()
        evenhand(*SIMULATE, 20)
        assert set(held("run")) == {"result.json", "estimates.csv", "lengths.csv"}

    def test_a_folder_without_checksums_stays_whole(self, evenhand):
        shutil.copytree(FORMATS / "simulate", "run")
        evenhand(*SIMULATE, 10)
        assert held(FORMATS / "simulate").items() < held("run").items()
        assert api.load("run").to_dict()["games"] == 10
        assert api.load("run/result.json").rows.equals(api.load(FORMATS / "simulate").rows)

    def test_other_line_endings_are_no_edit_and_permissions_are_kept(self, evenhand):
        evenhand(*TUNE, "--out", "run")
        evenhand("report", "run", "--out", "run/page.html")
        for name, content in held("run").items():
            if not name.endswith(".png"):
                Path("run", name).write_bytes(content.replace(b"\n", b"\r\n"))
            Path("run", name).chmod(0o640)
        names = set(held("run"))
        evenhand(*TUNE, "--out", "run")
        evenhand("report", "run", "--out", "run/page.html")
        assert set(held("run")) == names and b"\r\n" not in held("run")["tuned.toml"]
        assert {stat.S_IMODE(path.stat().st_mode) for path in Path("run").iterdir()} == {0o640}

    def test_while_a_file_is_held_open_reruns_go_to_one_other_folder(self, evenhand, monkeypatch):
        replace = Path.replace

        def refusing(source, target):
            if target.parent.name == "run":
                raise PermissionError(13, "Permission denied")
            return replace(source, target)

        for folder in ("run", "run-2"):
            evenhand("simulate", "pig", "-n", 10, "--out", folder)
        monkeypatch.setattr(Path, "replace", refusing)
        assert [evenhand(*SIMULATE, games).status for games in (20, 30)] == [2, 2]
        games = {run.name: api.load(run).to_dict()["games"] for run in Path().iterdir()}
        assert games == {"run": 10, "run-2": 10, "run-3": 30}

    def test_a_damaged_checkpoint_is_not_used_and_only_checkpoints_are_cleared(self, evenhand, monkeypatch):
        line, cell = ["sweep", "pig", "target=20,30", "-n", 20, "--out", "run", "--json"], Session.cell

        def interrupted(*given):
            cell(*given)
            raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(Session, "cell", interrupted)
            evenhand(*line)
        (kept,) = Path("run/.cells").iterdir()
        kept.write_bytes(kept.read_bytes().replace(b'"games":20', b'"games":7'))
        Path("run/.cells", "0" * 32 + ".json").write_text("{}")
        assert [one["games"] for one in evenhand(*line).json["cells"]] == [20, 20]
        assert list(held("run/.cells")) == ["0" * 32 + ".json"]


class TestVariants:
    @pytest.mark.parametrize("spelling", ["run/tuned.toml", "run/../run/tuned.toml", "link.toml"])
    def test_one_that_the_run_reads_stays(self, evenhand, spelling):
        evenhand(*TUNE, "--out", "run")
        Path("link.toml").symlink_to("run/tuned.toml")
        before = held("run")["tuned.toml"]
        assert "tuned.toml is left as it was, as this run reads it" in said(
            evenhand(*SIMULATE, 10, "--variant", spelling)
        )
        assert held("run")["tuned.toml"] == before

    def test_no_later_run_removes_one_or_its_sheets(self, evenhand):
        Path("cards.csv").write_text(CARDS)
        price = ["--set", "cards=cards.csv", "--price", "cards.cost", "--only", "Bee", "-n", 300]
        evenhand("items", MARKET, "-s", "random", *price, "--out", "run")
        before = {name: held("run")[name] for name in ("priced.toml", "priced-cards.csv")}
        evenhand(*TUNE, "--out", "run")
        before["tuned.toml"] = held("run")["tuned.toml"]
        assert "suggestion stays: run/tuned.toml" in said(evenhand(*SIMULATE, 10)).replace("\\", "/")
        evenhand(*SIMULATE, 20)
        evenhand(*SHORTEN, "length.mean<=50", "--out", "run")  # which needs no change
        assert before.items() < held("run").items()

    @pytest.mark.parametrize("out", [[], ["--out", "."]])
    def test_one_that_misses_its_targets_replaces_only_another_that_did(self, evenhand, out):
        for limit in (0.5, 5):
            evenhand(*SHORTEN, f"length.mean<={limit}", *out)
        met = held()["tuned.toml"]
        assert b"It meets the targets" in met
        for _ in range(2):
            assert "the new variant misses its targets" in said(evenhand(*SHORTEN, "length.mean<=0.5", *out))
        assert (held()["tuned.toml"], b"does not meet" in held()["tuned-2.toml"]) == (met, True)
        assert "tuned-3.toml" not in held()

    @pytest.mark.parametrize("slip", [b"\n", b"no longer JSON"])
    @pytest.mark.parametrize("out", [[], ["--out", "."]])
    def test_one_that_a_kept_result_lists_stays(self, evenhand, slip, out):
        evenhand(*TUNE, "--out", ".")
        edit("result.json", slip)
        before = held()
        assert all("tuned-2.toml" in said(evenhand(*SHORTEN, "length.mean<=5", *out)) for _ in range(2))
        assert before.items() < held().items() and "tuned-3.toml" not in held()

    @pytest.mark.parametrize("out", [[], ["--out", "run"]])
    def test_a_tune_names_the_one_that_it_wrote_or_left(self, evenhand, out):
        path = Path(*out[1:], "tuned.toml")
        assert "tuned.toml" not in said(evenhand(*SHORTEN, "length.mean<=50", *out))
        assert str(path) in said(evenhand(*SHORTEN, "length.mean<=5", *out))
        before = path.read_bytes()
        assert f"{path} is still an earlier one's" in said(evenhand(*SHORTEN, "length.mean<=50", *out))
        assert path.read_bytes() == before

    def test_a_lone_one_is_replaced_until_it_is_edited(self, evenhand):
        assert all(said(evenhand(*TUNE)).endswith("Wrote tuned.toml") for _ in range(2))
        mine = edit("tuned.toml", b"target = 50\n")
        assert all("Wrote tuned-2.toml" in said(evenhand(*TUNE)) for _ in range(2))
        assert (set(held()), held()["tuned.toml"]) == ({"tuned.toml", "tuned-2.toml"}, mine)

    @pytest.mark.parametrize("folder", [".", "run"])
    def test_sheets_stay_with_whatever_needs_them(self, evenhand, folder):
        def priced(sheet="cards.csv"):
            options = ["--set", f"cards={sheet}", "--price", "cards.cost", "--only", "Bee", "-n", 300, "--json"]
            found = evenhand("items", MARKET, "-s", "random", *options, *(["--out", folder] * (folder != "."))).json
            variant = found["written"]["priced.toml"]["name"]
            assert list(found["files"]) == ["priced-cards.csv", "priced.toml"]
            sheet = tomllib.loads(Path(folder, variant).read_text(encoding="utf-8"))["cards"]
            assert Path(folder, sheet).read_text(encoding="utf-8") == found["files"]["priced-cards.csv"]
            return variant, sheet

        Path(folder).mkdir(exist_ok=True)
        Path("cards.csv").write_text(CARDS)
        Path(folder, "priced-cards.csv").write_text(CARDS)
        assert priced() == priced() == ("priced.toml", "priced-cards-2.csv")
        shutil.copy(Path(folder, "priced.toml"), Path(folder, "copy.toml"))
        assert priced() == ("priced.toml", "priced-cards-3.csv")
        mine = edit(Path(folder, "priced-cards-3.csv"))
        assert priced() == priced() == ("priced-2.toml", "priced-cards-4.csv")
        after = held(folder)
        assert (after["priced-cards.csv"], after["priced-cards-3.csv"]) == (CARDS.encode(), mine)
        assert {"priced.toml", "priced-cards-2.csv"} <= set(after)


def test_a_page_replaces_only_an_unedited_page(evenhand):
    evenhand(*SIMULATE, 10)
    assert all(said(evenhand("report", "run")) == "Wrote report.html" for _ in range(2))
    evenhand("report", "run", "--out", "report-2.html")
    edit("report.html")
    before = held() | held("run")
    assert all("Wrote report-3.html" in said(evenhand("report", "run")) for _ in range(2))
    assert "this run reads it" in said(evenhand("report", "run", "--out", "run/result.json"))
    assert before.items() < (held() | held("run")).items()


class TestVerdicts:
    @pytest.fixture
    def check(self, evenhand):
        def run(limit, *options):
            Path("balance.toml").write_text(f'[[check]]\ngame = "pig"\nmetric = "seat.1.win_rate"\nmax = {limit}')
            return evenhand("check", *options)

        return run

    def test_junit_is_this_runs_or_the_run_fails(self, check):
        Path("out.xml").touch()
        assert [check(limit, "--junit", "out.xml").status for limit in (0.9, 0.1)] == [0, 1]
        assert ElementTree.parse("out.xml").getroot().get("failures") == "1"
        mine = edit("out.xml")
        ran = check(0.9, "--junit", "out.xml")
        assert (ran.status, "left as it was" in ran.err, held()["out.xml"]) == (2, True, mine)

    @pytest.mark.parametrize(
        ("mark", "encoding"),
        [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "cp1252")],
    )
    def test_markdown_keeps_all_but_our_own_section(self, check, mark, encoding):
        before, after = mark + "## Balance checks\r\nCafé\r\n".encode(encoding), "Après\r\n".encode(encoding)
        Path("notes.md").write_bytes(before)
        Path("notes.md").chmod(0o600)
        Path("link.md").symlink_to("notes.md")
        check(0.9, "--markdown", "link.md")
        edit("notes.md", after)
        check(0.8, "--markdown", "link.md")
        content = held()["notes.md"]
        assert content.startswith(before) and content.endswith(after)
        text = content.decode(encoding)
        assert ("at most 90%" in text, text.count("at most 80%"), text.count("\n")) == (False, 1, text.count("\r\n"))
        assert Path("link.md").is_symlink() and stat.S_IMODE(Path("notes.md").stat().st_mode) == 0o600

    def test_an_edited_section_stays_with_a_warning(self, check):
        assert "left as" not in said(check(0.9, "--markdown", "out.md"))
        mine = held()["out.md"].replace(b"at most 90%", b"at most 90% (agreed with Ann)")
        Path("out.md").write_bytes(mine)
        assert all("left as they were" in said(check(limit, "--markdown", "out.md")) for limit in (0.8, 0.7))
        assert held()["out.md"].startswith(mine) and held()["out.md"].count(b"## Balance checks") == 2

    @pytest.mark.parametrize(("limit", "more"), [('"<high>"', []), (0.9, ["--jobs", 0]), (0.9, ["--against", "x"])])
    def test_an_error_takes_the_place_of_an_earlier_pass(self, check, limit, more):
        files = ["--junit", "out.xml", "--markdown", "out.md"]
        Path("out.md").write_text("Mine\n")
        check(0.9, *files)
        passed = held()
        ran = check(limit, *files, *more)
        (error,) = ElementTree.parse("out.xml").iter("error")
        assert (ran.status, error.text.removeprefix("Nothing was judged: ") in ran.err) == (2, True)
        text = held()["out.md"].decode()
        assert (text[:4], "Nothing was judged" in text, "1 passed" in text, "<high>" in text) == (
            "Mine",
            True,
            False,
            False,
        )
        check(0.9, *files)
        assert held() == passed

    @pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
    def test_a_run_that_is_stopped_or_crashes_leaves_no_pass(self, check, monkeypatch, error):
        def stop(*given, **more):
            raise error

        check(0.9, "--junit", "out.xml")
        Path("rules.md").write_text("Mine")
        monkeypatch.setattr(Session, "trial", stop)
        check(0.9, "--junit", "out.xml", "--markdown", "rules.md")
        assert (ElementTree.parse("out.xml").getroot().get("errors"), held()["rules.md"]) == ("1", b"Mine")

    def test_the_balance_file_is_no_place_for_them(self, check):
        assert [check(0.9, option, "./balance.toml").status for option in ("--junit", "--markdown")] == [2, 2]
        assert held()["balance.toml"].endswith(b"max = 0.9")


@pytest.mark.parametrize("step", ["os.fsync", "pathlib.Path.replace"])
def test_a_failed_write_leaves_no_folders(tmp_path, monkeypatch, step):
    def full(*given):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(step, full)
    with pytest.raises(BadInput, match="No space"):
        write_together({tmp_path / "a" / "b" / "one.csv": "1", tmp_path / "a" / "two.csv": "2"})
    with pytest.raises(BadInput, match="No space"):
        api.simulate("pig", games=10, rows=True, out=tmp_path / "runs" / "first")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("names", [["one.csv"], ["one.csv", "two.csv"]])
@pytest.mark.parametrize("is_after", [False, True])
def test_ctrl_c_at_the_last_rename_leaves_every_file_as_it_was(tmp_path, monkeypatch, names, is_after):
    replace, calls = Path.replace, []

    def interrupted(source, target):
        calls.append(target)
        if is_after or len(calls) != len(names):
            replace(source, target)
        if len(calls) == len(names):
            raise KeyboardInterrupt

    for name in names:
        (tmp_path / name).write_text("old")
    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_together({tmp_path / name: "new" for name in names})
    assert held(tmp_path) == dict.fromkeys(names, b"old")


@pytest.mark.parametrize(
    ("run", "keys", "command"),
    [
        ("items", ["items"], "report"),
        ("compare", ["candidates"], "report"),
        ("sweep", ["cells"], "report"),
        ("sweep", ["keys"], "report"),
        ("tune", ["finalists"], "report"),
        ("tournament", ["matrix"], "report"),
        ("simulate", ["setup", "tables", "costs"], "report"),
        ("simulate", ["setup", "strategies"], "report"),
        ("simulate", ["setup", "strategies"], "replay"),
    ],
)
def test_a_hollow_result_is_refused_by_name(evenhand, run, keys, command):
    part = content = json.loads((FORMATS / run / "result.json").read_text(encoding="utf-8"))
    for key in keys[:-1]:
        part = part[key]
    part[keys[-1]].clear()
    Path("result.json").write_text(json.dumps(content))
    ran = evenhand(command, "./result.json")
    assert (ran.status, "result.json: " in ran.err, list(held())) == (2, True, ["result.json"]), ran.err
