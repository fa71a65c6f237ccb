"""Which row of a table an item is, what it costs there, and which items are its peers."""

from dataclasses import dataclass

from evenhand.experiments.options.spelling import bad
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.names import id_of, legible, named
from evenhand.simcore.inputs.tables import Row
from evenhand.simcore.setups.match import Match
from evenhand.simcore.wording import unknown

COST_HEADINGS = ("cost", "price")


def rows_of(match: Match, table: str) -> dict[str, Row]:
    """Return each item's row: the one that has its id, or else the only one that has its name in a cell."""
    rows = match.rulebook.tables[table]
    found = {}
    by_id = {id_of(row.id): row for row in rows}
    by_text: dict[object, list[Row]] = {}
    for row in rows:
        for cell in {row[name] for name in (*match.game.tables[table].key, "name") if name in row.cells}:
            by_text.setdefault(cell, []).append(row)
    for item, name in match.rulebook.items.items():
        if item in by_id or len(by_text.get(name, ())) == 1:
            found[item] = by_id.get(item) or by_text[name][0]
    return found


def priceable(match: Match) -> list[str]:
    """Return each TABLE.COLUMN that holds a number for some item."""
    return [
        f"{name}.{heading}"
        for name, table in match.game.tables.items()
        if match.setup.mode in (table.modes or match.game.modes) and rows_of(match, name)
        for heading, column in table.columns.items()
        if column.range and column.range.low is not None and heading not in table.key
    ]


def price_column(match: Match, given: str) -> str:
    known = priceable(match)
    if (found := named(given, {key: key for key in known})) is None:
        raise bad("price", unknown("column of numbers for items", given, known))
    return found


@dataclass(frozen=True)
class Catalogue:
    """This is what the game says of its items, by their ids."""

    cost_columns: list[str]
    costs: dict[str, float]
    groups: dict[str, str]  # its value of `item_group`, or else its table. An item with no row has none
    staples: set[str]


def catalogue_of(match: Match) -> Catalogue:
    game = match.game
    rows = {
        name: rows_of(match, name)
        for name, table in game.tables.items()
        if match.setup.mode in (table.modes or game.modes)
    }
    columns = game.cost_columns or _usual_cost_columns(match)
    costs: dict[str, float] = {}
    for table, _, column in (key.partition(".") for key in columns):
        for item, row in rows.get(table, {}).items():
            if not isinstance(row[column], str):  # a word in place of a number is no cost
                costs[item] = costs.get(item, 0) + row[column]
    with_costs = {key.partition(".")[0] for key in columns}
    groups = {item: table for table in sorted(rows, key=with_costs.__contains__) for item in rows[table]}
    table, _, column = (game.item_group or "").partition(".")
    groups |= {item: _group_name(column, row[column]) for item, row in rows.get(table, {}).items()}
    return Catalogue(columns, costs, groups, _staples(match))


def cost_column_of(match: Match, item: str) -> str:
    """Return the TABLE.COLUMN that holds most of an item's cost."""
    parts = {}
    for key in catalogue_of(match).cost_columns:
        table, _, column = key.partition(".")
        row = rows_of(match, table).get(item) if table in match.rulebook.tables else None
        if row and not isinstance(row[column], str):
            parts[key] = row[column]
    return max(parts, key=parts.__getitem__)


def _group_name(column: str, value: object) -> str:
    return value if isinstance(value, str) and value else f"{column} {value}".strip()


def _usual_cost_columns(match: Match) -> list[str]:
    """Return the first column of each table that is called cost or price."""
    keys = [key for key in priceable(match) if key.partition(".")[2].lower() in COST_HEADINGS]
    return sorted({key.partition(".")[0]: key for key in reversed(keys)}.values())


def _staples(match: Match) -> set[str]:
    """Return the staples' ids. One may be missing only where a run has changed the tables."""
    items = match.rulebook.items
    found = {name: named(name, items) for name in match.game.staples}
    for name, item in found.items():
        if item is None and items and not match.setup.tables:
            raise BadInput(f"{match.setup.game}: staples: {unknown('item', name, legible(items))}")
    return set(filter(None, found.values()))
