import pytest

from evenhand.experiments.options.options import read_options
from evenhand.experiments.verify import verify
from evenhand.simcore.games.dynasty.components import Trait
from evenhand.simcore.games.dynasty.state import Move
from tests.simcore.games.dynasty.dynasty_table import Dynasty
from tests.table import play

SCRIPTS = ["closer", "greedy-prestige", "explorer", "big-family", "builder", "trader"]


@pytest.mark.parametrize("mode", ["short", "long"])
@pytest.mark.parametrize("script", SCRIPTS)
def test_each_beats_random_in_eight_games_of_ten(mode, script):
    assert play("dynasty", script, "random", mode=mode, games=200).estimates[f"strategy.{script}.win_rate"].low > 0.8


@pytest.mark.parametrize("mode", ["short", "long"])
@pytest.mark.parametrize("players", range(2, 6))
def test_99_in_100_games_finish_with_the_default_strategy(mode, players):
    assert play("dynasty", mode=mode, players=players, games=1000).estimates["unfinished"].high < 0.01


def test_each_style_shows_in_its_metrics():
    found = play("dynasty", *SCRIPTS[1:], mode="long", games=2000).estimates

    def leads(script, metric, *others):
        own = found[f"strategy.{script}.{metric}"]
        return all(own.low > found[f"strategy.{other}.{metric}"].high for other in others)

    assert leads("big-family", "family_size", "builder", "trader", "explorer")
    assert leads("explorer", "exploring_prestige", "builder", "trader", "big-family")
    assert leads("trader", "trader_prestige", "builder", "explorer", "big-family")
    assert leads("builder", "item_prestige", "greedy-prestige", "explorer")


def test_a_table_that_never_buys_is_capped_unless_a_variant_ends_the_game():
    miser = "closer:never=buy-item"
    assert play("dynasty", miser, players=2, games=20).capped == 20
    ended = play("dynasty", miser, players=2, games=20, variants=["thirty-rounds"])
    assert (ended.length_histogram, ended.estimates["ending.round-limit"].value) == ({30: 20}, 1)


@pytest.mark.parametrize(
    ("script", "lead", "buys"), [("closer", 0, True), ("closer", 50, False), ("builder", 50, True)]
)
def test_only_the_closer_leaves_a_last_item_that_would_lose(script, lead, buys):
    table = Dynasty()
    table.state.buyer[table.state.items.draw()] = 1
    table.give(gold=9)
    table.give(1, prestige=lead)
    while (choice := table.choice_of(script))[0] not in (Move.BUY_ITEM, Move.END_TURN):
        table.play(*choice)
    assert (choice[0] == Move.BUY_ITEM) == buys


def test_greedy_prestige_explores_where_the_closer_has_a_baby():
    table = Dynasty(Trait.FERTILE, Trait.EXPLORER)
    assert (table.choice_of("greedy-prestige")[0], table.choice_of("closer")[0]) == (Move.EXPLORE, Move.BABY)


def test_the_largest_families_pass_every_check():
    changes = ["cards_per_trait=15", "suitor_gold=0", "deadly_generations=20", "long_items=5", "deal_size=20"]
    line_up = ["big-family:never=buy-item", "trader:never=buy-item"]
    found = verify(read_options("dynasty", mode="long", players=2, strategies=line_up, set=changes, max_rounds=16), 4)
    assert found.passed, found
