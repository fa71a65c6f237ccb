"""A key that starts with add: adds a row."""

import pytest

from evenhand.experiments.options.options import read_options
from evenhand.experiments.options.resolving import resolve
from evenhand.simcore.errors import BadInput


def cards(*changes, variant="two-decks"):
    match = resolve(read_options("philadelphia", set=changes, variant=variant)).match
    return {row.id: row.cells for row in match.rulebook.tables["cards"]}


def lone_card():
    """Return the ids of a deck, and of a card that only the other deck has."""
    rows = [name.split(".") for name in cards() if "." in name]
    deck, card = next((deck, card) for deck, card in rows if sum(other == card for _, other in rows) == 1)
    return next(other for other, _ in rows if other != deck), card, deck


def test_a_card_joins_another_deck_with_its_own_cells_and_nothing_else_changes():
    deck, card, home = lone_card()
    before, after = cards(), cards(f"add:cards.{deck}.{card}.copies=2")
    added = after.pop(f"{deck}.{card}")
    assert after == before
    assert added == before[f"{home}.{card}"] | {"copies": 2, "faction": added["faction"]}


def test_a_new_row_takes_its_cells_from_all_the_changes_to_it():
    changes = "add:cards.Busker.type=citizen", "add:cards.Busker.copies=2", "cards.Busker.cost=3"
    busker = cards(*changes, variant=())["busker"]
    assert [busker[name] for name in ("name", "type", "copies", "cost")] == ["Busker", "citizen", 2, 3]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("cards.{deck}.{card}.copies=2", "unknown row"),
        ("add:cards.{deck}x.{card}.copies=2", "unknown faction .* Did you mean"),
        ("add:cards.{deck}.{card}x.copies=2", "also needs type.* Did you mean"),
        ("add:cards.{deck}.{card}.copise=2", "Did you mean copies"),
        ("add:crads.{deck}.{card}.copies=2", "Did you mean cards"),
        ("add:cards.{deck}.{card}.copies=many", "column copies"),
    ],
)
def test_a_mistyped_name_is_still_an_error(change, words):
    deck, card, _ = lone_card()
    with pytest.raises(BadInput, match=words):
        cards(change.format(deck=deck, card=card))
