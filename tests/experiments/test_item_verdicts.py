"""Must-haves, cards that are too good for their cost, and fair costs, where each has an exact answer."""

import functools
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evenhand as api
from evenhand.experiments.items.items import items as appraise
from evenhand.experiments.items.peers import Point, standings
from evenhand.experiments.options.options import read_options
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.simcore.errors import BadInput
from evenhand.simcore.running.workers import Workers

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("allotment")]

ALLOTMENT = Path(__file__).parents[1] / "games" / "allotment.py"
DICE = functools.reduce(np.convolve, [np.full(6, 1 / 6)] * 12)  # the difference of two seats' six dice, from -30


def wins(lead):
    return DICE[np.arange(-30, 31) + lead > 0].sum() + DICE[np.arange(-30, 31) + lead == 0].sum() / 2


def card(name, cost, points, income=0, stock=6, kind="crop"):
    return {"name": name, "cost": cost, "points": points, "income": income, "stock": stock, "kind": kind}


PLAIN = [card(name, cost, cost + 2) for cost, name in enumerate(["Beans", "Kale", "Leeks", "Onions", "Peas"], 1)]
VINE = card("Vine", 14, 0, income=5)  # It yields 11, 6 and 1 in the first rounds, so 13 more than plain cards.


def rate(cards, purse=0, **options):
    options = {"strategy": "gardener", "games": 4000, "jobs": 1} | options
    result = api.items(ALLOTMENT, set={"cards": pd.DataFrame(cards), "purse": purse}, **options)
    found = result.to_dict()
    return {one["id"]: one for one in found["items"]}, found.get("prices"), " ".join(result.findings)


def flags(items):
    kept = {name: [one for one in item["verdicts"] if one != "never used"] for name, item in items.items()}
    return {name: verdicts for name, verdicts in kept.items() if verdicts}


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def test_a_forced_opening_is_a_must_have_though_it_is_bad_at_most_moments():
    items, _, said = rate([*PLAIN, VINE])
    assert flags(items) == {"vine": ["must-have", "too strong"]}
    assert covers(items["vine"]["without"], 0.5 - wins(-13)) and items["vine"]["worth"]["high"] < 0
    assert said.startswith("Vine is too strong for its cost")


def test_a_forced_opening_is_made_dearer_until_it_yields_what_plain_cards_do():
    _, (price,), said = rate([*PLAIN, VINE], price="cards.cost", games=1500)
    assert price["suggested"] == 23 and abs(price["fair"]["value"] - 23) < 0.5  # 5 * 5 - 23 = 2
    edges = {cost: max(0, 23 - cost) + max(0, 18 - cost) for cost in range(14, 24)}
    first = min(cost for cost, edge in edges.items() if wins(-edge) > 0.25)
    assert price["optional_at"] in (first - 1, first) and "stops being a must-have" in said


def test_a_pile_that_is_taken_every_round_counts_for_all_its_copies():
    items, _, _ = rate([*PLAIN, card("Melons", 3, 8, stock=4)])
    assert flags(items) == {"melons": ["must-have", "too strong"]}
    assert covers(items["melons"]["without"], 0.5 - wins(-4 * 3))


def test_a_staple_is_never_a_must_have():
    items, _, _ = rate([*PLAIN, card("Well", 3, 8, stock=4)])
    assert flags(items) == {"well": ["too strong"]} and items["well"]["without"]["low"] > 0.25


SMALL = [card(f"Pot {cost}", cost, cost, stock=1) for cost in (1, 2, 3, 4)]


@pytest.mark.parametrize("points", [12, 9])
def test_a_dear_card_that_is_fair_for_its_cost_is_a_note_and_keeps_its_price(points):
    cards = [*SMALL, card("Glasshouse", 12, points, stock=1)]
    items, (price,), said = rate(cards, purse=22, only=["glasshouse"], price="cards.cost")
    assert flags(items) == {"glasshouse": ["must-have"]} and covers(items["glasshouse"]["without"], 0.5 - wins(-points))
    assert price["suggested"] == 12 and "a must-have, but fair for its cost" in said


def test_a_cheap_card_made_cheaper_is_named_and_the_dear_ones_are_not():
    pots = [card(f"Pot {cost}", cost, cost, stock=1) for cost in (1, 2, 3, 4, 5)]
    items, _, _ = rate([*pots, card("Bargain", 1, 4, stock=1)], purse=16)
    assert [name for name, item in items.items() if "too strong" in item["verdicts"]] == ["bargain"]
    assert covers(items["pot-5"]["without"], 0.5 - wins(-5))


def test_an_item_is_held_against_its_own_group_alone():
    tools = [card(f"Tool {number}", 1, 6, stock=1, kind="tool") for number in range(2)]
    items, _, _ = rate([*PLAIN, *tools])
    assert not flags(items) and items["tool-0"]["gain"]["low"] > 0.15


def test_two_camps_are_said_to_be_so_and_neither_is_blamed():
    good = [card(f"Herb {number}", 2, 7, stock=1) for number in range(4)]
    items, _, said = rate([*PLAIN, *good])
    assert not flags(items) and "fall into two camps" in said
    assert {name for name, item in items.items() if item["camp"] == "stronger"} == {f"herb-{n}" for n in range(4)}


def test_by_default_a_league_finds_the_cards_that_pay_only_in_a_set():
    parts = [card(name, 1, 0, stock=1, kind="set") for name in ("Hive", "Smoker", "Veil")]
    scripted, _, _ = rate([*PLAIN, *parts])
    assert all("never used" in scripted[name]["verdicts"] for name in ("hive", "smoker", "veil"))
    losses = []
    for seed in (0, 1):
        items, _, said = rate([*PLAIN, *parts], strategy=None, only=["hive"], jobs=2, seed=seed)
        assert "must-have" in items["hive"]["verdicts"] and "even after practice" in said
        losses.append(items["hive"]["without"]["low"])
    # The verdict must hold on both, but one short league may not play the set well enough to show the whole loss.
    assert max(losses) > 0.5 - wins(-21) - 0.05


def test_with_all_cards_equal_hardly_any_run_flags_one():
    session, runs = Session(Workers(1)), 60
    options = read_options(ALLOTMENT, strategy="gardener:mistakes=0.3")
    found = (appraise(replace(options, seed=seed), Effort(500), session) for seed in range(runs))
    assert sum(any(one.is_flagged for one in run.items) for run in found) <= 0.05 * runs


def test_too_few_cases_tell_nothing():
    many = [card(f"Seed {number}", 1, 3 + 9 * (number == 7), stock=1) for number in range(40)]
    items, _, said = rate(many, strategy="random", games=20)
    assert not flags(items) and "Can't tell whether any item is too strong" in said


def test_a_comparison_leads_with_the_changed_card_and_what_replaces_it():
    cards = pd.DataFrame([PLAIN[0], card("Kale", 2, 3), VINE])
    result = api.compare(ALLOTMENT, "cards.vine.cost=30", set={"cards": cards}, games=1000)
    (candidate,) = result.to_dict()["candidates"]
    (vine,), (beans,) = candidate["items"], candidate["substitutes"]
    assert [vine[side]["copies"]["value"] for side in ("before", "after")] == [2, 0]
    assert [beans[side]["copies"]["value"] for side in ("before", "after")] == [4, 6]
    assert "Vine" in result.findings[0] and "In its place, players take more of Beans" in " ".join(result.findings[:2])


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ('item_group="cards.knd"', "Did you mean cards.kind"),
        ('item_cost="cards.cost + cards.name"', "item_cost: .*column of numbers"),
        ('staples=["Wel"]', "staples: .*Did you mean"),
        ('staples="Well"', "staples lists names"),
    ],
)
def test_a_mistyped_declaration_is_refused(wrong, words, tmp_path):
    source = ALLOTMENT.read_text().replace('    item_group="cards.kind",\n    staples=["Well"],', f"    {wrong},")
    (tmp_path / "wrong.py").write_text(source)
    with pytest.raises(BadInput, match=words):
        api.items(tmp_path / "wrong.py", strategy="gardener", games=10)


@given(st.lists(st.integers(1, 20), min_size=4, max_size=40, unique=True), st.floats(0, 0.03), st.floats(0, 0.1))
def test_items_on_one_line_of_gain_against_cost_all_meet_their_peers(costs, slope, level):
    points = [Point(str(cost), cost, level + slope * cost, 0.01) for cost in costs]
    for point, standing in zip(points, map(standings(points, 0.02).get, map(str, costs))):
        assert standing.peers.low - 1e-9 <= point.gain <= standing.peers.high + 1e-9
        assert standing.camp is None and math.isfinite(standing.bar)


def test_a_cheap_item_that_gains_what_the_best_dear_ones_do_stands_out_of_a_wide_scatter():
    gains = {1: [0.05, 0.06], 2: [0.04, 0.08, 0.1, 0.14, 0.2], 3: [0, 0.06, 0.1, 0.17, 0.22], 4: [0, 0.07, 0.09, 0.13]}
    points = [Point(f"{cost} {gain}", cost, gain, 0.01) for cost, own in gains.items() for gain in own]
    points.append(Point("bargain", 1, 0.22, 0.01))
    found = standings(points, 0.02)
    assert [one.id for one in points if one.gain - 0.01 > found[one.id].peers.high + found[one.id].bar] == ["bargain"]


def test_a_fair_cost_that_is_the_games_own_undoes_the_variant_that_changed_it(evenhand):
    Path("cheap.toml").write_text("cards.peas.cost = 2")
    evenhand("items", ALLOTMENT, "--variant", "cheap.toml", "-s", "gardener", "-n", 1000, "--price", "cards.cost")
    again = evenhand("simulate", ALLOTMENT, "--variant", "cheap.toml", "--variant", "priced.toml", "-n", 10, "--json")
    assert "cards" not in again.json["setup"]["tables"]
