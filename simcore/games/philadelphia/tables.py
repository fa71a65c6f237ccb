"""Philadelphia's deck: checking the table, and reading it into the rules once a run."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from evenhand import Row, Rows, Table, Tables, choice, id_of, number, switch, text, unknown, words_of
from evenhand.simcore.games.philadelphia.components import (
    MAX_DECK,
    MAX_NEIGHBORHOODS,
    MAX_TYPES,
    BuildOn,
    Effect,
    Rules,
    Type,
)

TYPES, EFFECTS = words_of(Type), words_of(Effect)
MAX_NEEDS = 50
MAX_PLAYS = 4000  # that a hand may offer at once
_NEED = re.compile(r"(?:(\d{1,4})\s*(?:[x×*]\s+|[×*]|\s))?\s*(.+?)(?:\s+[x×*]\s*(\d{1,4}))?", re.I)

TABLES = {
    "cards": Table(
        "each player's deck; only the number of cards of each type is printed",
        Path(__file__).parent / "data" / "cards.csv",
        {
            "name": text(),
            "type": choice(TYPES),
            "copies": number(0, MAX_DECK),
            "cost": number(0, 100, blank=0, give_or_take=1),
            "resources": number(0, 100, blank=0),
            "component": text(blank=""),
            "needs": text(blank=""),
            "effect": choice(EFFECTS, blank="none"),
            "amount": number(0, 50, blank=0),
            "starts_in_play": switch(),
        },
        key=["name"],
        source="assumed",
    )
}


def prepare(rules: Rules, tables: Tables) -> None:
    rows = tables["cards"]
    types = component_types(rows)
    rows.refuse([*_deck_problems(rows, types), *(row.error(text) for row in rows for text in _problems(row, types))])
    rows.refuse(_play_problems(rules, rows, types))
    rules.cards, rules.component_types = len(rows), len(types)
    for index, (card, row) in enumerate(zip(rules.card, rows)):
        card.type, card.effect = Type(TYPES.index(row["type"])), Effect(EFFECTS.index(row["effect"]))
        card.cost, card.resources, card.amount = row["cost"], row["resources"], row["amount"]
        card.component = types.index(id_of(row["component"])) if row["component"] else 0
        needs = needs_of(row, types)
        for kind, name in enumerate(types):
            card.needs[kind] = needs[name]
        card.total_needs = needs.total()
        is_charter = row["starts_in_play"] == "yes"
        if is_charter:
            rules.charter = index
        for _ in range(row["copies"] - is_charter):
            rules.deck.add(index)
    rules.mean_cost = sum(rules.card[card].cost for card in rules.deck) / len(rules.deck)
    helpful = (row for row in rows if row["resources"] or row["component"] or row["effect"] == "extra-resources")
    rules.least_to_progress = min(row["cost"] for row in helpful)


def component_types(rows: Rows) -> list[str]:
    """In the order that numbers them."""
    return sorted({id_of(row["component"]) for row in rows if row["type"] == "component"} - {""})


def needs_of(row: Row, types: Sequence[str]) -> Counter[str]:
    """Read "2 building + school", "building, building, school" or "building x2; school"."""
    needs: Counter[str] = Counter()
    for part in filter(None, map(str.strip, re.split(r"[+,;]", row["needs"]))):
        found = _NEED.fullmatch(part)
        before, name, after = found.groups() if found and id_of(part) not in types else (None, part, None)
        name = id_of(name)
        plural_of = [kind for kind in types if name not in types and _is_plural(name, kind)]
        needs[plural_of[0] if plural_of else name] += int(before or 1) * int(after or 1)
    return needs


def _is_plural(word: str, singular: str) -> bool:
    return word in (f"{singular}s", f"{singular}es", f"{singular[:-1]}ies")


def _problems(row: Row, types: Sequence[str]) -> Iterator[str]:
    for column, owner in (("component", "component"), ("needs", "neighborhood")):
        if row["type"] == owner and not id_of(row[column]):
            yield f"column {column}: empty, but a {owner} must have it filled in."
        elif row["type"] != owner and row[column]:
            yield f"column {column}: only a {owner} has this, and the card's type is {row['type']}."
    if re.search(r"[+,;]", row["component"]):
        yield "column component: a component has just one type."
    for singular in (kind for kind in types if _is_plural(id_of(row["component"]), kind)):
        yield f"column component: other rows call this type {singular}. Write it one way."
    needs = needs_of(row, types)
    for name in needs if row["type"] == "neighborhood" else ():
        if name not in types:
            yield f"column needs: {unknown('type of component', name, types)}"
    if needs and not 1 <= needs.total() <= MAX_NEEDS:
        yield f"column needs: expected 1 to {MAX_NEEDS} components in all, not {needs.total()}."
    if (row["effect"] == "none") != (row["amount"] == 0):
        yield "column amount: " + ("there is no effect for it." if row["amount"] else "an effect needs 1 or more.")
    if row["type"] == "event" and row["resources"]:
        yield "column resources: an event doesn't stay on the table. Give it the effect extra-resources."
    if row["starts_in_play"] == "yes" and (row["type"] != "landmark" or row["copies"] == 0):
        yield "column starts_in_play: only a landmark with at least one copy can."


def _play_problems(rules: Rules, rows: Rows, types: Sequence[str]) -> Iterator[Exception]:
    """Of a deck whose rows are each sound."""
    dealt = [row for row in rows if row["copies"]]
    needs = [needs_of(row, types) for row in dealt if row["type"] == "neighborhood"]
    needed = [kind for kind in types if any(need[kind] for need in needs)]
    components = [row for row in dealt if row["type"] == "component"]
    stock = Counter(id_of(row["component"]) for row in components for _ in range(row["copies"]))
    for row in components:
        kind = id_of(row["component"])
        for near in difflib.get_close_matches(kind, needed, 1, 0.8) if kind not in needed else ():
            yield row.error(f"column component: no neighborhood needs {kind}. Did you mean {near}?")
    if not any(need <= stock for need in needs):
        yield rows.error("the deck has too few components to complete any of its neighborhoods.")
    sites = sum(row["copies"] for row in dealt if row["type"] == "neighborhood")
    if len(components) * sites * (rules.players if rules.build_on == BuildOn.ANY else 1) + len(dealt) > MAX_PLAYS:
        yield rows.error(f"its different components and neighborhoods could offer over {MAX_PLAYS:,} plays at once.")


def _deck_problems(rows: Rows, types: Sequence[str]) -> Iterator[Exception]:
    neighborhoods = sum(row["copies"] for row in rows if row["type"] == "neighborhood")
    if max(len(rows), sum(row["copies"] for row in rows)) > MAX_DECK:
        yield rows.error(f"more than the limit of {MAX_DECK} rows or cards.")
    if not 1 <= neighborhoods <= MAX_NEIGHBORHOODS:
        yield rows.error(f"a deck has 1 to {MAX_NEIGHBORHOODS} neighborhoods, not {neighborhoods}.")
    if len(types) > MAX_TYPES:
        yield rows.error(f"more than the limit of {MAX_TYPES} types of component.")
    for row in [row for row in rows if row["starts_in_play"] == "yes"][1:]:
        yield row.error("column starts_in_play: only one card can, and another row says so too.")
