"""Philadelphia's decks: the table, and reading it into the rules once a run."""

from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

from evenhand import Row, Rows, Table, Tables, choice, effects, id_of, ids_for, number, switch, text, words_of
from evenhand.simcore.games.philadelphia import problems
from evenhand.simcore.games.philadelphia.components import (
    MAX_DECK,
    Card,
    Count,
    Deck,
    Effect,
    Lasting,
    Rules,
    Trigger,
    Type,
)
from evenhand.simcore.games.philadelphia.needs import component_types, needs_of

TYPES = words_of(Type)
Action = IntEnum("Action", {effect.name: effect.value for effect in Effect if effect})  # type: ignore[misc]
EFFECTS = effects(
    Action,
    lasting=Lasting,
    triggers=Trigger,
    counts=Count,
    kinds=Type,
    take_kind=[Lasting.COST, Lasting.PROTECTION, Trigger.PLAYED, Trigger.REMOVED],
    optional=True,
)

TABLES = {
    "cards": Table(
        "each player's deck; only the number of cards of each type is printed",
        Path(__file__).parent / "data" / "cards.csv",
        {
            "name": text(),
            "type": choice(TYPES),
            "copies": number(0, MAX_DECK, same_total=["faction"]),
            "cost": number(0, 100, blank=0, give_or_take=1),
            "resources": number(0, 100, blank=0),
            "component": text(blank=""),
            "needs": text(blank=""),
            "effect": choice(words_of(Effect), blank="none"),
            "amount": number(0, 50, blank=0),
            "starts_in_play": switch(),
            "more_effects": EFFECTS,
            "faction": text(optional=True),
        },
        key=["faction", "name"],
        source="assumed",
    )
}


def prepare(rules: Rules, tables: Tables) -> None:
    rows = tables["cards"]
    types = component_types(rows)
    decks = _decks_in(rows)
    errors = [*problems.of_table(rows, types, decks), *(error for deck in decks for error in problems.of_deck(deck))]
    rows.refuse([*errors, *(row.error(text) for row in rows for text in problems.of_row(row, types))])
    rules.cards = len(rows)
    rules.component_types = len(types)
    rules.decks = len(decks)
    for card, row in zip(rules.card, rows):
        _read_card(card, row, types)
    errors = [row.error(text) for card, row in zip(rules.card, rows) for text in problems.of_effects(card)]
    rows.refuse([*errors, *(error for deck in decks for error in problems.in_play(rules, deck, types))])
    for deck, own in zip(rules.deck_of, decks):
        _read_deck(deck, own, rows)
    dealt = [rules.card[card] for deck in rules.deck_of for card in deck.cards]
    cards = list(rules.card)[: len(rows)]
    rules.mean_cost = sum(card.cost for card in dealt) / len(dealt)
    rules.has_standing = any(card.stands for card in cards)
    rules.least_to_progress = min(card.cost for card in cards if _is_helpful(card))


def faction_names(rules: Rules, tables: Tables) -> list[str]:
    return list(_factions_in(tables["cards"]).values())


def _factions_in(rows: Rows) -> dict[str, str]:
    """Return the factions' names by id. One deck alone is no faction."""
    names = {key: row["faction"] for row, key in zip(rows, _faction_ids(rows)) if key}
    return dict(sorted(names.items())) if len(names) > 1 else {}


def _faction_ids(rows: Rows) -> list[str]:
    """Return the faction id of each row, which is empty for a row that names no faction."""
    names = [row["faction"] for row in rows]
    return [key if name.strip("-–—") else "" for name, key in zip(names, ids_for(names))]


def _decks_in(rows: Rows) -> list[Rows]:
    """Return each deck's rows. A card with no faction is in every deck."""
    return [
        Rows((row for row, own in zip(rows, _faction_ids(rows)) if own in ("", key)), f"{rows.place}, faction {name}")
        for key, name in _factions_in(rows).items()
    ] or [rows]


def _read_card(card: Card, row: Row, types: Sequence[str]) -> None:
    card.type = Type(TYPES.index(row["type"]))
    card.cost = row["cost"]
    card.resources = row["resources"]
    card.component = types.index(id_of(row["component"])) if id_of(row["component"]) else 0
    needs = needs_of(row, types)
    for kind, name in enumerate(types):
        card.needs[kind] = needs[name]
    card.total_needs = needs.total()
    first = f"{row['effect']} {row['amount']}; " if row["amount"] else ""
    try:
        card.effects.read(EFFECTS, first + row["more_effects"])
    except ValueError as error:
        raise row.error(f"column more_effects: {error}, with the one in the column effect.") from None
    card.stands = card.effects.has_standing()
    actions = [(Effect(effect.action), effect.amount) for effect in card.effects if effect.is_immediate()]
    card.effect, card.amount = actions[0] if actions else (Effect.NONE, 0)
    card.actions = sum({1 << action for action, _ in actions})


def _read_deck(deck: Deck, own: Rows, rows: Rows) -> None:
    for row in own:
        is_charter = row["starts_in_play"] == "yes"
        if is_charter:
            deck.charter = rows.index(row)
        for _ in range(row["copies"] - is_charter):
            deck.cards.add(rows.index(row))


def _is_helpful(card: Card) -> bool:
    pays_once = card.actions >> Effect.EXTRA_RESOURCES & 1 == 1
    return card.resources > 0 or card.type == Type.COMPONENT or card.stands or pays_once
