"""A new row never makes one card pass for another: in a comparison, for a saved player, or at the gate."""

from pathlib import Path

import pytest

import evenhand as api

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*now means")]

CARDS = "Name,Copies,Cost,Points\nJab+,8,1,6\nKick,8,1,1\nLunge,8,2,2\nParry,8,3,3\nSweep,8,4,4\nThrow,8,2,1\n"
JAB, FIRST, LAST = "Jab,8,1,0\n", "Aim,1,1,1\n", "Zap,1,1,1\n"


@pytest.fixture
def game(evenhand):
    Path("cards.csv").write_text(CARDS)
    assert evenhand("new", "game", "duel", "--table", "cards.csv").status == 0
    return "duel.py"


def with_row(row):
    Path("more.csv").write_text(CARDS + row)
    return "cards=more.csv"


def test_a_comparison_follows_a_card_whose_id_has_passed_to_a_new_one(game):
    (found,) = api.compare(game, with_row(JAB), games=400).to_dict()["candidates"]
    assert "item.kick.rate" in found["differences"]
    assert "item.jab.rate" not in found["differences"]
    (new,) = found["items"]
    assert (new["name"], new["before"]) == ("Jab", None)


def test_a_check_on_an_id_that_has_passed_to_another_card_is_refused(evenhand, game):
    Path("balance.toml").write_text(f'[[check]]\ngame = "{game}"\nmetric = "item.jab.rate"\ntolerance = 0.2\n')
    assert evenhand("check", "--update").status == 0
    Path("cards.csv").write_text(CARDS + JAB)
    ran = evenhand("check")
    assert ran.status == 2
    assert "the id jab now means Jab; at the baseline, Jab+" in " ".join(ran.err.split())
    assert evenhand("check", "--update").status == 0


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_saved_player_plays_on_only_if_it_still_knows_the_cards(evenhand, game, is_declared):
    if not is_declared:
        Path(game).write_text(Path(game).read_text().replace(', holds="cards"', ""))
    api.learn(game, start="random", effort=0.01, out="own.player")

    def played(row):
        return evenhand("simulate", game, "-s", "own.player", "--set", with_row(row), "-n", 10)

    assert played(LAST).status == 0
    assert "by the id jab, which now means Jab" in " ".join(played(JAB).err.split())
    renumbered = played(FIRST)
    assert renumbered.status == (0 if is_declared else 2), renumbered.err
    assert is_declared or "only by number" in " ".join(renumbered.err.split())
