"""Worth, prices, pairs and openings, against a game that is small enough to solve by enumeration."""

import itertools
import math
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pandas as pd
import pytest

import evenhand as api
from evenhand.experiments.items.items import items as appraise
from evenhand.experiments.options.options import read_options
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.simcore.errors import BadInput, PlayError
from evenhand.simcore.running.workers import Workers

pytestmark = pytest.mark.slow

MARKET = Path(__file__).parents[1] / "games" / "market.py"
NET = {"axe": 0, "bow": 0, "cart": 5, "drum": -3, "flag": 0, "gong": 0}
POOR = {f"cards.{card}.cost": 9 for card in NET}


def items(**options):
    return api.items(MARKET, **{"strategy": "random", "jobs": 1} | options).to_dict()


def many_runs(count, games, **asked):
    session, options = Session(Workers(1)), read_options(MARKET, strategy="random")
    runs = (appraise(replace(options, seed=10 * seed), Effort(games), session, **asked) for seed in range(count))
    return [run.model_dump() for run in runs]


def by_id(found):
    return {item["id"]: item for item in found["items"]}


def covers(estimate, truth, stretch=1):
    return abs(estimate["value"] - truth) <= stretch * (estimate["high"] - estimate["low"]) / 2


def wins(lead):
    """The share of the win, for a player who is so far ahead before the dice."""
    return fmean((a + lead > b) + (a + lead == b) / 2 for a, b in itertools.product(range(12), repeat=2))


def others(*owned):
    """None is a pass."""
    return [None, *(card for card in NET if card not in owned)]


def against_random(*cards):
    score = sum(NET.get(card, 0) for card in cards)
    return fmean(fmean(wins(score - NET.get(one, 0) - NET.get(two, 0)) for two in others(one)) for one in others())


def true_worth(card):
    """For random players: over its offer in round 1, and that in round 2 unless it was bought."""
    taking = fmean(against_random(card, two) for two in others(card))
    without = fmean(fmean(against_random(one, two) for two in others(one, card)) for one in others(card))
    late = [
        against_random(one, card) - fmean(against_random(one, two) for two in others(one, card)) for one in others(card)
    ]
    return (len(others()) * (taking - without) + sum(late)) / (len(others()) + len(late))


def test_worth_and_the_rates_match_the_truth():
    found = by_id(items(games=40_000))
    for card in NET:
        assert covers(found[card]["worth"], true_worth(card)), card
        assert found[card]["offered"]["value"] == 1
        assert covers(found[card]["taken"], taken := 1 / 7 + 1 / 49 + 5 / 42, 2)
        assert covers(found[card]["first_round"], 2 - 1 / 7 / taken, 2)
    assert {name: item["verdicts"] for name, item in found.items() if item["verdicts"]} == {
        "cart": ["too strong"],
        "drum": ["never worth taking"],
    }


def true_loss(card):
    """For random players: what one loses who never buys the card."""
    return 0.5 - fmean(fmean(against_random(one, two) for two in others(one, card)) for one in others(card))


def test_a_player_who_does_without_a_card_chooses_among_the_others_as_it_always_would():
    found = by_id(items(games=20_000))
    for card in NET:
        assert covers(found[card]["without"], true_loss(card)), card


def test_the_intervals_of_all_items_cover_the_truth_at_once():
    truths, runs = {card: true_worth(card) for card in NET}, 60
    found = map(by_id, many_runs(runs, 400))
    misses = sum(not all(covers(run[card]["worth"], truths[card]) for card in NET) for run in found)
    assert misses <= 0.05 * runs + 2.5 * math.sqrt(0.05 * 0.95 * runs)


def test_a_card_that_only_the_leader_gets_has_a_high_win_rate_and_no_worth():
    crown = by_id(items(games=2000))["crown"]
    assert crown["win_rate"]["low"] > 0.9
    assert crown["worth"]["low"] < crown["worth"]["value"] == 0 < crown["worth"]["high"] < 0.01
    forced = by_id(items(games=200, set={"must_crown": "on"}))["crown"]
    assert (forced["worth"], forced["verdicts"]) == (None, ["never optional"])


def test_the_real_games_are_those_that_simulate_plays():
    options = {"games": 500, "strategy": ["random:never=bow", "idle:mistakes=0.5"]}
    usual = api.simulate(MARKET, **options).to_dict()["estimates"]
    for name, item in by_id(items(**options)).items():
        assert (item["had"], item["win_rate"]) == (usual[f"item.{name}.rate"], usual[f"item.{name}.win_rate"])


def test_an_item_that_the_script_never_takes_is_rated_too():
    result = api.items(MARKET, strategy="idle", games=4000)
    cart = by_id(result.to_dict())["cart"]
    assert covers(cart["worth"], wins(5) - 0.5) and cart["verdicts"] == ["too strong", "never used"]
    assert "Taking Cart would pay" in " ".join(result.findings)


def test_what_can_be_bought_again_and_again_is_barred_for_a_round_only():
    """The players buy a Cart each round, so one copy is worth what a lead of one Cart is."""
    cart = by_id(items(games=4000, strategy="carter", set={"rounds": 4, "stock": 9}))["cart"]
    assert cart["is_repeatable"] and covers(cart["worth"], 0.5 - wins(-5))


@pytest.mark.parametrize(("column", "fair"), [("cost", 6), ("points", 1)])
def test_a_planted_wrong_price_is_recovered(column, fair, evenhand):
    options = [MARKET, "-s", "random", "--set", "cards.drum.cost=1", "-n", 3000]
    (price,) = evenhand("items", *options, "--price", f"cards.{column}", "--json").json["prices"]
    assert (price["item"], price["suggested"]) == ("cart", fair)
    assert fair - 1 < price["fair"]["low"] < fair < price["fair"]["high"] < fair + 1
    assert (
        "No item is clearly too strong"
        in evenhand("items", MARKET, "-s", "random", "--variant", "priced.toml", "-n", 3000).out
    )


def test_a_cost_that_nobody_can_pay_is_not_called_fair():
    settings = {"purse": 5, "cards.cart.points": 12, "cards.drum.cost": 1}
    result = api.items(MARKET, strategy="random", only="cart", price="cards.cost", games=2000, set=settings)
    (price,) = result.to_dict()["prices"]
    assert (price["fair"], price["suggested"]) == ({"value": None, "low": 5, "high": None}, 5)
    assert "At 6, hardly anyone can take it." in result.findings[-1]


def test_a_card_that_no_cost_can_save_is_said_to_be_so():
    result = api.items(
        MARKET,
        strategy="idle",
        only="drum",
        price="cards.cost",
        games=1000,
        set={f"cards.{card}.points": 9 for card in NET if card != "drum"},
    )
    (price,) = result.to_dict()["prices"]
    assert (price["fair"], price["suggested"]) == ({"value": None, "low": None, "high": 0}, 0)
    assert "No cost brings Drum level with its peers: the nearest is 0." in result.findings[-1]


@pytest.mark.parametrize("debug", [False, True])
def test_with_no_has_item_a_player_has_what_they_took(debug):
    """Of the three cards that pay, a gardener plants one copy of the two best, and then the third. None takes Beans."""
    cells = {"onions.points": 20, "onions.stock": 1, "kale.points": 15, "kale.stock": 1, "leeks.points": 9}
    given = {f"cards.{key}": value for key, value in cells.items()}
    result = api.simulate(MARKET.with_name("allotment.py"), set=given, games=40, rows=True, debug=debug)
    rates = {name: one["value"] for name, one in result.to_dict()["estimates"].items()}
    assert [rates[f"item.{card}.rate"] for card in ("onions", "kale", "leeks", "beans")] == [1, 1, 1, 0]
    assert rates["item.kale.win_rate"] == 0.5
    for column in ("items_1", "items_2"):
        assert {tuple(one) for one in result.rows[column]} == {("onions", "kale", "leeks")}
    assert {tuple(one) for one in result.rows["item_rounds_2"]} == {(1, 2, 3)}


def test_what_was_taken_in_one_game_is_forgotten_in_the_next():
    games = 4000
    result = api.simulate(MARKET.with_name("allotment.py"), strategy="random", games=games).to_dict()
    exact = 1 - (6 / 7) ** 6  # six turns, each among six cards and a rest
    assert abs(result["estimates"]["item.peas.rate"]["value"] - exact) < 4 * math.sqrt(0.25 / (2 * games))


@pytest.mark.parametrize("strategy", ["random", "idle"])
def test_a_planted_pair_is_found_among_many(strategy):
    cards = pd.DataFrame({"name": list("ABCDEFGHIJKL"), "cost": 2, "points": [2, 2, 3, 1] * 3})
    pairs = items(games=6000, pairs=True, strategy=strategy, set={"cards": cards, "together": 6})["pairs"]
    assert [pair["items"] for pair in pairs if pair["is_confirmed"]] == [["a", "b"]]
    assert strategy == "random" or covers(pairs[0]["extra"], wins(6) - 0.5)


def test_with_none_planted_hardly_any_run_reports_a_pair():
    runs = 40
    found = (run["pairs"] for run in many_runs(runs, 4000, with_pairs=True))
    assert sum(any(pair["is_confirmed"] for pair in pairs) for pairs in found) <= 0.05 * runs


def test_each_first_choice_is_rated_against_the_mean_of_all():
    found = {one["name"]: one for one in items(games=4000, openings=True, strategy="idle")["openings"]}
    found = {name.removeprefix("plays "): one for name, one in found.items()}
    truths = {"pass": 0.5} | {f"buy({number})".replace("(0)", ""): wins(net) for number, net in enumerate(NET.values())}
    assert found.keys() == truths.keys() and found["pass"]["taken"]["value"] == 1
    for name, truth in truths.items():
        assert covers(found[name]["result"], truth, 2) and covers(found[name]["worth"], truth - fmean(truths.values()))


def test_the_answer_is_the_same_on_any_workers_and_in_plain_python():
    options = {"games": 40, "only": ["Cart", "drum"]}
    usual = items(**options)["items"]
    assert [item["id"] for item in usual] == ["cart", "drum"]
    assert items(**options, jobs=2, backend="processes")["items"] == usual
    plain = by_id(items(**options, debug=True))
    assert [plain[item["id"]]["win_rate"] for item in usual] == [item["win_rate"] for item in usual]


def test_a_saved_run_opens_whole(tmp_path):
    result = api.items(MARKET, strategy="idle", games=500, price="cards.cost", pairs=True, openings=True, out=tmp_path)
    assert api.load(tmp_path).to_dict() == result.to_dict()
    assert list(result.tables) == ["items", "prices", "pairs", "openings"]
    assert (tmp_path / "priced.toml").exists() and (tmp_path / "figure-worth-against-cost.png").exists()


def test_a_rule_that_fails_only_in_a_branch_is_explained():
    with pytest.raises(PlayError, match=r"or a branch of it, round 1: .*market.py.*the till is broken"):
        items(games=10, strategy="idle", set={"breaks": "on"})


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        (MARKET, {"only": "crat"}, "Did you mean cart"),
        (MARKET, {"price": "cost"}, "Did you mean cards.cost"),
        ("pig", {}, "declares no items"),
    ],
)
def test_bad_input_is_refused_with_its_cause(game, options, words):
    with pytest.raises(BadInput, match=words):
        api.items(game, **options)


def test_compare_lists_the_rows_that_differ_and_what_became_of_their_items(evenhand):
    Path("new.csv").write_text("name,cost,points\nAxe,2,2\nBow,3,3\nCart,6,6\nFlag,1,1\nGong,5,5\nHarp,0,5")
    line = ["compare", MARKET, "cards=new.csv", "-s", "idle:mistakes=0.2", "-n", 4000]
    (found,) = evenhand(*line, "--json").json["candidates"]
    assert [(edit["key"], edit["before"], edit["after"]) for edit in found["edits"]] == [
        ("cards.cart.cost", 1, 6),
        ("cards.drum", {"name": "Drum", "cost": 4, "points": 1}, None),
        ("cards.harp", None, {"name": "Harp", "cost": 0, "points": 5}),
    ]
    cart, drum, harp = found["items"]
    assert cart["before"]["worth"]["low"] > 0.2 > cart["after"]["worth"]["high"]
    assert (drum["after"], harp["before"]) == (None, None) and harp["after"]["worth"]["low"] > 0.2
    assert "Harp, which is new, is taken" in " ".join(evenhand(*line).out.split())


@pytest.mark.parametrize(
    ("change", "words"), [("cards.cart.cost=9", "never use Cart"), ("together=5", "just the same")]
)
def test_compare_says_when_the_players_never_use_what_changed(change, words):
    (finding,) = api.compare(MARKET, change, strategy="idle", games=500).findings
    assert words in finding and "-s learned" in finding and "clearly moves" not in finding


def test_item_rates_are_given_by_strategy_and_rows_say_when_each_item_came():
    result = api.simulate(MARKET, strategy=["carter", "idle"], games=20, rows=True, set={"must_crown": "on"})
    estimates, rows = result.to_dict()["estimates"], result.rows
    assert [estimates[f"item.cart.{label}.rate"]["value"] for label in ("carter", "idle")] == [1, 0]
    assert estimates["item.cart.carter.win_rate"] == estimates["item.cart.win_rate"]
    for row in rows.itertuples():
        has_cart, leads = row.strategy_1 == "carter", row.win_1 > 0
        expected = [("cart", 1)] * has_cart + [("crown", 3)] * leads
        assert list(zip(row.items_1, row.item_rounds_1)) == expected


def test_restrict_tells_what_was_never_optional_from_what_was_never_used(evenhand):
    said = evenhand("tournament", MARKET, "--restrict", "-s", "idle", "--set", "must_crown=on", "-n", 400).out
    assert "Never optional, and so not rated: crown." in said and "No result changed without: pass, buy." in said
    result = api.tournament(MARKET, restrict=True, strategy="idle", set=POOR, games=400)
    assert result.table.forbidden[0] == "pass" and result.table.low[0] > 0.3
    assert "pass" not in " ".join(result.findings)
