"""From a designer's own sheet to a game, with names in any script."""

import json
import re
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import evenhand as api
from evenhand.reports.charts import fonts
from tests.sheets import FORMS, Percent, as_text

DECK = [
    ["My deck, third draft"],
    ["#", "Card name", "Qty", "Mana cost", "Power", "Type", "Rare?", "Odds", "Rules text", "class"],
    [1, "Jab", 4, 1, 1, "Attack", "", Percent(0.5), "Hit.", "a"],
    [2, "Jab+", 2, 2, 3, "Attack", "x", Percent(0.25), "Hit harder, " * 30, "b"],
    [3, "Лучник", 3, "X", 2, "Ally", "", Percent(1), "", "c"],
    [4, "弓手", 3, "-", 1, "ally", "x", Percent(0.1), "Shoot.", "d"],
    ["", "Total", 12],
]
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("own sheet")]  # so that its game is compiled once


@pytest.fixture
def game(evenhand):
    Path("cards.csv").write_bytes(as_text(DECK))
    assert evenhand("new", "game", "duel", "--table", "cards.csv").status == 0
    return "duel.py"


@pytest.mark.parametrize("form", FORMS)
def test_the_columns_are_worked_out(evenhand, form):
    Path(f"cards.{form}").write_bytes(FORMS[form](DECK))
    ran = evenhand("new", "game", "games/duel", "--table", f"cards.{form}")
    assert "name: Card name; its count: Qty; its cost: Mana cost; its points: Power." in ran.err
    described = evenhand("describe", "games/duel.py", "--json")
    table = described.json["tables"]["cards"]
    assert "row 7 (Total): skipped" in described.err
    assert list(table["rows"]["jab-plus"].values())[1:6] == ["Jab+", 2, 2, 3, "Attack"]
    assert [row["Mana cost"] for row in table["rows"].values()] == [1, 2, "X", 0]
    assert 'once the rules use it: choice(["Ally", "Attack"])' in Path("games/duel.py").read_text(encoding="utf-8")


def test_a_new_row_is_never_refused_over_a_column_that_the_rules_do_not_use(evenhand, game):
    added = ["five", "Ogre", 1, 4, 4, "Monster", "maybe", "often", "", ""]
    Path("cards.csv").write_bytes(as_text([*DECK[:-1], added]))
    assert "ogre" in evenhand("describe", game, "--json").json["tables"]["cards"]["rows"]


def test_the_name_is_the_column_that_tells_the_cards_apart_in_any_language(evenhand):
    Path("cards.csv").write_text("Tipo,Texto,Nombre,Coste\nA,Roba una.,Lobo,1\nA,Roba dos.,Oso,2\nB,Gana.,Mula,3")
    assert "name: Nombre;" in evenhand("new", "game", "duel", "--table", "cards.csv").err


@pytest.mark.parametrize(
    ("sheet", "cards"),
    [
        ("name,cost\nA,1\nB,2\nA,1", 3),
        ("suit;rank\nred;1\nred;2\nblue;1", 3),
        ("name\nA\nB", 2),
        ("Karte,Anzahl,Kosten\nA,2,X\nB,,？\nC,１,２\nD,1,1", 5),
        ("a,b\n1,2.5\n-3,4", 2),
    ],
)
def test_other_sheets_give_games_that_play(evenhand, sheet, cards):
    Path("cards.csv").write_text(sheet)
    evenhand("new", "game", "duel", "--table", "cards.csv")
    assert evenhand("simulate", "duel.py", "--debug", "-n", 5, "--json").json["finished"] == 5
    told = evenhand("replay", "duel.py", "--set", "income=100", "-s", "random:always=play").out
    assert told.count("Seat 1 plays") == cards


def test_the_game_passes_verify_and_each_command_shows_names_as_typed(evenhand, game):
    assert evenhand("verify", game, "-n", 20, "-p", 2).status == 0
    for command in (
        ["items", game, "-s", "greedy", "-n", 200],
        ["compare", game, "cards.弓手.power=9", "-n", 200],
        ["tournament", game, "--restrict", "-n", 100],
        ["simulate", game, "-s", "greedy:never=弓手", "-s", "greedy", "-n", 10],
    ):
        ran = evenhand(*command, "--out", "run")
        assert "弓手" in ran.out, ran
        assert evenhand("report", "run").status == 0
        page = re.sub(r'base64,[^"]*', "", Path("report.html").read_text(encoding="utf-8"))
        assert not re.search("u5f13|u43b", ran.out + page), command
    assert "弓手 (u5f13u624b)" in evenhand("describe", game).out


def test_a_sign_picks_its_own_card_everywhere(evenhand, game):
    Path("mine.playbook").write_text('never "Jab+"\notherwise greedy')
    for never in ("greedy:never=Jab+", "greedy:never=jab-plus", "mine.playbook"):
        found = evenhand("simulate", game, "-s", never, "-n", 20, "--debug", "--json").json["estimates"]
        assert found["item.jab-plus.rate"]["value"] == 0 < found["item.jab.rate"]["value"]
    setup = evenhand("simulate", game, "--set", "cards.Jab+.MANA COST=7", "-n", 1, "--debug", "--json").json["setup"]
    assert [row["Mana cost"] for row in setup["tables"]["cards"]][:2] == [1, 7]
    assert "unknown row 'Лучник+'" in evenhand("simulate", game, "--set", "cards.Лучник+.Power=7").err


def test_an_id_that_passes_to_another_card_gets_a_note_and_in_python_a_warning(evenhand, game):
    Path("both.csv").write_bytes(as_text(DECK[:-1]))
    Path("cards.csv").write_bytes(as_text([*DECK[:2], *DECK[3:-1]]))
    with pytest.warns(UserWarning, match=r"the id jab now means Jab, and no longer Jab\+"):
        api.simulate(game, set="cards=both.csv", games=1, debug=True)


def test_a_missing_font_gets_a_note(evenhand, game, monkeypatch):
    monkeypatch.setattr(fonts, "_installed", list)
    assert "No installed font has 弓手" in evenhand("items", game, "-s", "greedy", "-n", 200, "--out", "run").err


def test_a_control_character_in_a_title_or_a_name_breaks_no_file(evenhand, game):
    odd = r"\x00\x1b\x7f\ud800"
    source = Path(game).read_text(encoding="utf-8").replace('"Duel"', f'"Du{odd}el"').replace('"the deck"', f'"a{odd}"')
    Path(game).write_text(
        source.replace('[row["Card name"] for', f'[row["Card name"] + "{odd[:-6]}" for'), encoding="utf-8"
    )
    Path("balance.toml").write_text(f'[[check]]\nname = "a\\u0000b"\ngame = "{game}"\nmetric = "unfinished"\nmax = 0.5')
    assert evenhand("export", game, "out").status == 0
    assert evenhand("check", "--junit", "junit.xml", "--markdown", "summary.md").status == 0
    assert (
        evenhand("items", game, "-s", "greedy", "-n", 200, "--out", "run").status
        == evenhand("report", "run").status
        == 0
    )
    assert tomllib.loads(Path("out/variant.toml").read_text(encoding="utf-8"))["rounds"] == 8
    assert ElementTree.parse("junit.xml").find(".//testcase").get("name") == r"a\x00b"
    assert len(set(pd.read_csv("run/items.csv").name)) == len(json.loads(Path("run/result.json").read_text())["items"])
    for file in ("report.html", "summary.md", "run/items.csv"):
        assert not re.search(rb"[\x00\x1b\x7f]", Path(file).read_bytes()), file


@pytest.mark.parametrize(
    ("file", "content", "limit"),
    [
        ("a.toml", ".".join("a" * 40_000) + " = 1", "32 parts"),
        ("a.toml", "[" + " . ".join(['"a b"'] * 40_000) + "]", "32 parts"),
        ("a.toml", "target = " + "9" * 10_000, "20 digits"),
        ("a.toml", "target = 0x" + "f" * 10_000, "20 digits"),
        ("a.toml", "target = " + "[" * 5000 + "]" * 5000, "deeper than the limit of 32"),
        ("result.json", "[" * 100_000, "deeper than the limit of 32"),
        ("result.json", '{"schema": ' + "1" * 10_000 + "}", "20 digits"),
        ("result.json", "[" + "0," * 6_000_000 + "0]", "5,000,000 values"),
    ],
    ids=range(8),
)
def test_a_wild_file_is_refused_with_the_limit(evenhand, file, content, limit):
    Path(file).write_text(content)
    ran = evenhand("report", ".") if file == "result.json" else evenhand("simulate", "pig", "--variant", file)
    assert (ran.status, limit in ran.err, len(ran.err) < 200) == (2, True, True)


def test_a_huge_result_or_number_is_refused_unread(evenhand):
    with Path("result.json").open("wb") as file:
        file.truncate(165_000_000)
    assert "limit of 100 MB" in evenhand("report", ".").err
    assert "at most 20 digits" in evenhand("simulate", "pig", "--set", "target=" + "9" * 10_000).err
    for options in ({"set": {"target": 10**10_000}}, {"seed": 10**10_000}, {"games": 10**10_000}):
        with pytest.raises(api.BadInput, match="digits"):
            api.simulate("pig", **options)
