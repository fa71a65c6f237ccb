import csv
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.experiments.export import table_text
from evenhand.experiments.options.options import read_options
from evenhand.experiments.options.resolving import resolve
from evenhand.simcore.kit import Table, number, text
from evenhand.simcore.setups.loading import built_in_games


@pytest.mark.parametrize("game", built_in_games())
def test_an_unedited_export_is_the_built_in_game_with_the_same_assumptions(evenhand, game):
    assert evenhand("export", game, "box").status == 0
    own, exported = (resolve(read_options(game, variants=variants)) for variants in ([], ["box/variant.toml"]))
    assert (exported.match.setup, exported.legend, exported.notes) == (own.match.setup, own.legend, own.notes)
    assert bytes(exported.match.rulebook.rules) == bytes(own.match.rulebook.rules)
    listed = tomllib.loads(Path("box/variant.toml").read_text(encoding="utf-8"))
    assert set(listed) == {"schema", *own.match.game.settings, *own.match.game.tables}


def test_an_edited_deck_is_played_and_stays_assumed_while_a_stand_in_row_is_left(evenhand):
    evenhand("export", "philadelphia", "box")
    with Path("box/cards.csv").open("a", encoding="utf-8") as file:
        file.write("Busker,citizen,4,0,1,,,,,\n")
    result = evenhand("simulate", "philadelphia", "--variant", "box/variant.toml", "-n", 200, "--json").json
    assert result["estimates"]["item.busker.rate"]["low"] > 0.5
    assert result["assumptions"] == ["cards"]


def test_files_are_not_replaced_without_force(evenhand):
    Path("costs.csv").write_text("mine")
    ran = evenhand("export", "manresa", ".")
    assert (ran.status, Path("costs.csv").read_text(), Path("variant.toml").exists()) == (2, "mine", False)
    assert "costs.csv" in ran.err and "--force" in ran.err
    assert evenhand("export", "manresa", ".", "--force").status == 0


@given(st.text("=+-@'\",; a", max_size=5))
def test_a_name_never_runs_as_a_formula_and_reads_back_unchanged(tmp_path_factory, start):
    name, path = " ".join(f"{start}x".split()), tmp_path_factory.getbasetemp() / "names.csv"
    table = Table("", path, {"name": text(), "change": number(-5, 5)}, ["name"])
    path.write_text(table_text(table, table.checked("", [("row 2", {"name": name, "change": -1})])), encoding="utf-8")
    with path.open(encoding="utf-8-sig") as file:
        _, (written, change) = csv.reader(file)
    assert (written[0] not in "=+-@", change) == (True, "-1")
    assert table.read()[0]["name"] == name
