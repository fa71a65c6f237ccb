"""The built-in deck and its odds, and decks that a designer types."""

import re
from collections import Counter
from math import ceil, comb, sqrt

import pytest

from evenhand.simcore.errors import BadInput
from evenhand.simcore.games.philadelphia.state import Move
from tests.simcore.games.philadelphia.philadelphia_table import DECK, Box, card

PRICES = {"none": 0, "draw": 1, "extra-resources": 0.5, "search": 2, "recover": 2, "discard": 1, "protect": 3}
PRICES |= {"remove-component": 3, "remove-citizen": 2, "remove-neighborhood": 6}
LASTING_PRICES = {"income": 2, "cost": 2, "turn-draw": 4, "protection": 2}
TIMES = {"": 1, "turn starts": 4, "citizen played": 2, "neighborhood played": 2, "this removed": 0.5}
NONE_AMONG = {("neighborhood", 7): 0.1394, ("neighborhood", 8): 0.1022, ("component", 8): 0.0241}
NONE_AMONG |= {("landmark", 8): 0.5014}
BOTH_AMONG_EIGHT = 0.8741  # a neighborhood and a component


def types_of(table, *piles):
    return Counter(table.rows[index]["type"] for pile in piles for index in pile)


@pytest.mark.parametrize("faction", ["", "Founders", "Guilds"])
def test_each_built_in_deck_has_the_printed_number_of_each_type(faction):
    rows = [row for row in Box(variants=["two-decks"] if faction else []).rows if row["faction"] in ("", faction)]
    counts = Counter(row["type"] for row in rows for _ in range(row["copies"]))
    assert counts == {"landmark": 5, "neighborhood": 12, "component": 18, "citizen": 10, "event": 8}


@pytest.mark.parametrize("seat", range(4))
def test_everyone_draws_from_fifty_two_cards_that_give_the_known_odds(seat):
    table = Box(players=4).start()
    counts = types_of(table, table.state.player[seat].deck, table.state.player[seat].hand)

    def without(seen, *kinds):
        return comb(52 - sum(counts[kind] for kind in kinds), seen) / comb(52, seen)

    assert counts.total() == 52
    assert {(kind, seen): round(without(seen, kind), 4) for kind, seen in NONE_AMONG} == NONE_AMONG
    both = 1 - without(8, "neighborhood") - without(8, "component") + without(8, "neighborhood", "component")
    assert round(both, 4) == BOTH_AMONG_EIGHT


def test_real_deals_meet_those_odds_within_four_standard_errors():
    table, deals, found = Box(seed=1), 1000, Counter()
    players = table.state.player
    for _ in range(deals):
        players[0].hand.clear()
        players[1].hand.clear()
        table.start()
        hands = {8: types_of(table, players[0].hand), 7: types_of(table, players[1].hand)}
        found.update((kind, seen) for kind, seen in NONE_AMONG if not hands[seen][kind])
        found["both"] += bool(hands[8]["neighborhood"] and hands[8]["component"])
    for fact, chance in (NONE_AMONG | {"both": BOTH_AMONG_EIGHT}).items():
        assert abs(found[fact] / deals - chance) <= 4 * sqrt(chance * (1 - chance) / deals), fact


def price_of(effect, card_type):
    words, _, condition = effect.partition(" if ")
    trigger, _, words = words.rpartition(":")
    name, amount = re.fullmatch(r"(.+?) ?[+-]?(\d*)", words.strip().removeprefix("anyone ")).groups()
    price = (
        (PRICES | LASTING_PRICES)[name.split()[-1]] * int(amount or 1) * TIMES[trigger.strip().removeprefix("when ")]
    )
    return price / (2 if condition else 1) / (2 if card_type == "landmark" and "anyone" in effect else 1)


@pytest.mark.parametrize("variants", [[], ["two-decks"]])
def test_every_stand_in_card_costs_what_the_formula_says(variants):
    for row in Box(variants=variants).rows:
        needs = sum(int(count or 1) for count in re.findall(r"(\d*) ?[a-z]+", row["needs"]))
        base = {"component": 2, "neighborhood": 5 - needs}.get(row["type"], 0)
        resources = row["resources"] * (1 if row["type"] == "landmark" else 2)
        more = sum(price_of(effect, row["type"]) for effect in row["more_effects"].split(";") if effect)
        assert row["cost"] == base + resources + PRICES[row["effect"]] * row["amount"] + ceil(more), row["name"]


def test_a_small_deck_with_its_own_components_and_no_charter_plays_to_a_win():
    deck = [
        card("Docks", "neighborhood", 1, needs="2 pier + Café"),
        card("Jetty", "component", 2, component="Pier"),
        card("Diner", "component", 1, component="café"),
        card("Spare", "citizen", 0),
    ]
    table = Box(deck, hand_size=0, draws=0).start()
    assert (table.sizes("deck"), table.state.budget) == ([4, 4], 0)
    table.develop("Docks", "Jetty", "Diner", "Jetty")
    table.done(2)
    assert table.winners == [0]


def test_without_a_charter_the_first_landmark_replaces_nothing():
    table = Box(DECK[1:], hand_size=0, draws=0).start()
    table.put("Bell")
    table.play(Move.END_TURN)
    assert (table.sizes("discards"), table.state.budget) == ([0, 0], 5)


@pytest.mark.parametrize(
    ("needs", "kind"),
    [
        ("2 house + school", "house"),
        ("house, house, school", "house"),
        ("house x2; school", "house"),
        ("1 School+2 Houses", "house"),
        ("2x house + school", "house"),
        ("2 × house, school,", "house"),
        ("2*house + school + 0 shop", "house"),
        ("school + house * 2", "house"),
        ("2 libraries + school", "library"),
        ("2 fire stations + school", "Fire Station"),
        ("2 x-ray + school", "x-ray"),
        ("24 hour shop + 24 hour shop + school", "24 hour shop"),
    ],
)
def test_needs_can_be_written_in_several_ways(needs, kind):
    more = [card("Ward", "neighborhood", needs=needs), card("Part", "component", component=kind)]
    table = Box([*DECK, *more], hand_size=0, draws=0, win_at_once="on").start()
    table.develop("Ward", "Part", "School", "Part")
    assert table.winners == [0]


def refusal(deck):
    with pytest.raises(BadInput) as refused:
        Box(deck)
    return str(refused.value)


@pytest.mark.parametrize(
    ("kind", "cells", "problem"),
    [
        ("wizard", {}, "type"),
        ("citizen", {"copies": -1}, "copies"),
        ("citizen", {"cost": 1.5}, "cost"),
        ("citizen", {"effect": "drow", "amount": 1}, "effect.*Did you mean draw"),
        ("citizen", {"effect": "draw"}, "amount"),
        ("citizen", {"amount": 2}, "amount"),
        ("citizen", {"needs": "house"}, "needs"),
        ("citizen", {"component": "house"}, "component"),
        ("citizen", {"starts_in_play": "yes"}, "starts_in_play"),
        ("landmark", {"starts_in_play": "yes"}, "starts_in_play: only one"),
        ("event", {"more_effects": "income +1"}, "more_effects: an event doesn't stay"),
        ("citizen", {"more_effects": "landmark protection"}, "more_effects: protection is for"),
        ("citizen", {"more_effects": "when event removed: draw"}, "more_effects: an event is never"),
        ("citizen", {"more_effects": "when rival this removed: draw"}, "more_effects: this-removed"),
        ("citizen", {"more_effects": "incom +1"}, "more_effects.*Did you mean income"),
        ("citizen", {"effect": "draw", "amount": 1, "more_effects": "draw;" * 6}, "more_effects.*at most 6"),
        ("event", {"resources": 1}, "resources.*extra-resources"),
        ("component", {}, "component: empty"),
        ("neighborhood", {}, "needs: empty"),
        ("neighborhood", {"needs": "2 shcool"}, "needs.*Did you mean school"),
        ("neighborhood", {"needs": "house school"}, "needs"),
        ("neighborhood", {"needs": "-1 house + 2 school"}, "needs"),
        ("neighborhood", {"needs": "0 house"}, "needs.*not 0"),
        ("neighborhood", {"needs": "300 house"}, "needs.*not 300"),
    ],
)
def test_a_bad_card_is_refused_by_its_row_and_column(kind, cells, problem):
    assert re.search(f"deck.csv, row {len(DECK) + 2}, column {problem}", refusal([*DECK, card("Odd", kind, **cells)]))


def test_all_the_problems_of_a_deck_are_told_at_once():
    message = refusal([card("A", "component"), card("B", "event", resources=1, amount=1)])
    assert re.findall(r"row (\d), column (\w+)", message) == [("2", "component"), ("3", "amount"), ("3", "resources")]
    assert "neighborhoods, not 0" in message


@pytest.mark.parametrize(
    ("more", "limit"),
    [
        ([card("Crowd", "citizen", 251 - sum(row["copies"] for row in DECK))], "250 rows or cards"),
        ([card(f"Ghost {n}", "citizen", 0) for n in range(251 - len(DECK))], "250 rows or cards"),
        ([card("Sprawl", "neighborhood", 53, needs="house")], "60 neighborhoods, not 61"),
        ([card(f"Part {n}", "component", component=f"kind{n}") for n in range(10)], "12 types"),
    ],
)
def test_a_deck_just_past_a_limit_is_refused_with_the_limit(more, limit):
    assert limit in refusal([*DECK, *more])
