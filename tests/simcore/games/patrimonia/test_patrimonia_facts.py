"""What follows from the printed rules, and the rules that the stand-in data keep."""

import collections
import itertools
import math
from fractions import Fraction

import pytest

from evenhand.simcore.games.patrimonia import GAME
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.moves import unpack
from evenhand.simcore.records.primitives import listener
from evenhand.simcore.records.record import copy_of
from tests.simcore.games.patrimonia.patrimonia_table import (
    START,
)
from tests.table import Table

PRINTED = {  # from 10 points down to 1
    "religion": "Nieuwe Kerk, Westertoren, Amstelkerk, Oude Kerk, Portugese Synagoge, Posthoornkerk, De Duif, "
    "Mozes en Aäronkerk, Noorderkerk, Ons' Lieve Heer op Solder",
    "industry": "Westergasfabriek, Pakhuis de Zwijger, Eye, Nemo, Beurs van Berlage, Felix Meritis, Hortus Botanicus, "
    "Hollandsche Manege, Korenmetershuisje, De Waag",
    "culture": "Rijksmuseum, Hermitage, Concertgebouw, Stedelijk Museum, Van Gogh Museum, Koninklijk Theater Carré, "
    "Tropenmuseum, Anne Frank Huis, Hollandsche Schouwburg, Rembrandthuis",
    "public": "Stopera, The Grand, Paleis op de Dam, Centraal Station, Amstelhotel, Paradiso, Begijnhof, De Munt, "
    "Haarlemmerpoort, Blauwe Theehuis",
    "water": "Het Scheepvaartmuseum, Amstelsluizen, Jordaan, Grachtenhuis, Artis, Schreierstoren, Marinekazerne, "
    "Werf 't Kromhout, NACO-huisje, Magere Brug",
}


def rows(name):
    return GAME.tables[name].read()


def assert_mean(total, count, mean, variance):
    """Within four standard errors."""
    assert abs(total / count - mean) <= 4 * math.sqrt(variance / count)


def assert_share(hits, count, chance):
    assert_mean(hits, count, chance, chance * (1 - chance))


def test_the_fifty_monuments_are_as_printed_and_total_275_points():
    printed = [
        (name, category, 10 - rank)
        for category, names in PRINTED.items()
        for rank, name in enumerate(names.split(", "))
    ]
    found = [(row["name"], row["category"], row["points"]) for row in rows("monuments")]
    assert sorted(found) == sorted(printed)
    assert (len(found), sum(points for _, _, points in found)) == (50, 275)


def test_an_opening_pair_shares_a_category_9_times_in_49_and_holds_a_ten_with_chance_0_1918():
    table = Table("patrimonia", players=6)
    blank, cards = table.state, list(table.rules.monument)[:50]

    def counts(pairs):
        return (
            sum(one.category == other.category for one, other in pairs),
            sum(10 in (one.points, other.points) for one, other in pairs),
        )

    assert counts(list(itertools.combinations(cards, 2))) == (1225 * Fraction(9, 49), round(1225 * 0.1918))
    dealt = []
    for seed in range(150):
        table.state = copy_of(blank)
        for stream in table.state.shuffles:
            stream._seed(seed, 0)
        dealt += [[cards[card] for card in hand] for hand in table.start().state.hand]
    for hits, chance in zip(counts(dealt), (9 / 49, 0.1918)):
        assert_share(hits, len(dealt), chance)


def test_a_turn_has_1_2_rolls_ends_on_2_to_6_alike_and_draws_luck_one_time_in_five():
    table = Table("patrimonia", settings={"haggling": "off", "blockers": 0, "starting_blockers": 0})
    state, rolls, told = table.state, collections.defaultdict(list), []

    def below(faces):
        face = Stream.below(state.die, faces)
        rolls[sum(state.turns)].append(face + 1)
        return face

    vars(state.die)["below"] = below
    token = listener.set(told.append)
    table.start()
    while len(rolls) < 2000:
        table.play(*unpack(list(table.moves)[-1]))
    listener.reset(token)
    last_rolls = collections.Counter(pips[-1] for pips in rolls.values())
    assert sorted(last_rolls) == [2, 3, 4, 5, 6]
    for count in last_rolls.values():
        assert_share(count, len(rolls), 1 / 5)
    assert_mean(sum(map(len, rolls.values())), len(rolls), 1.2, variance=(1 / 6) / (5 / 6) ** 2)
    assert sum(line.startswith("Luck") for line in told) == last_rolls[3]


def test_stand_in_costs_rise_with_points_by_one_formula():
    for row in rows("monuments"):
        points = row["points"]
        costs = (1 + math.ceil(points / 2), 1 + points // 2, (points + 3) // 6)
        assert (row["foundations"], row["materials"], row["permits"]) == costs, row["name"]


@pytest.mark.parametrize("name", ["foundations", "materials"])
def test_there_are_twenty_foundation_cards_and_twenty_material_cards(name):
    assert sum(row["copies"] for row in rows(name)) == 20


@pytest.mark.parametrize(("marks", "cards"), [(["yes", "no"], 40), (["yes"], 32)], ids=["all", "quick"])
def test_half_of_the_luck_cards_are_good(marks, cards):
    deck = [row for row in rows("luck") for _ in range(row["copies"]) if row["quick"] in marks]
    good = [row for row in deck if row["effect"] in ("gain", "extra-steps") or row["place"] in ("Stopera", START)]
    assert (len(deck), len(good)) == (cards, cards / 2)


def test_the_stand_in_board_has_every_monument_two_m_and_the_depot_at_the_bottom_left():
    board = rows("board")
    kinds = collections.Counter(row["kind"] for row in board)
    assert [kinds[kind] for kind in ("monument", "m", "depot", "police")] == [50, 2, 1, 1]
    places = {row["name"]: row for row in board}
    assert min(board, key=lambda row: row["x"] + row["y"]) is places["Depot"]
    assert places["Eye"]["y"] > places["Rijksmuseum"]["y"], "north is up"
    assert places["Artis"]["x"] > places["Jordaan"]["x"], "east is to the right"
