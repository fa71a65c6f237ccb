"""A match's facts are what could explain a change in a check's result, in words that are the same in any folder."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from evenhand import __version__
from evenhand.experiments.check import data_files
from evenhand.simcore.inputs.names import id_of, signs_in
from evenhand.simcore.migrations import upgrade_facts
from evenhand.simcore.setups.match import Match

Facts = dict[str, str]

VERSION = "Evenhand's version"
CODE = "the code"
DATA_FILE = "the data file "


def facts_of(match: Match) -> Facts:
    setup = match.setup
    facts = {
        VERSION: __version__,
        CODE: match.code.fingerprint(setup.files, with_tables=False),
        "game": Path(setup.game).name,
        "strategies": " ".join(entrant.without_folders().spec for entrant in setup.strategies),
        **{f"the content of {Path(one.name).name}": one.data for one in setup.all_players if one.data},
        **{f"{DATA_FILE}{name}": checksum for name, checksum in data_files.checksums(match).items()},
        "factions": " ".join(setup.factions) or "dealt",
        **{name: str(getattr(setup, name)) for name in ("mode", "players", "seating", "max_rounds")},
        **{f"setting {name}": str(value) for name, value in setup.settings.items()},
    }
    for table in match.rulebook.tables:
        facts |= {f"table {table}, row {row}": text for row, text in _rows(match, table).items()}
    return facts


def changes_since(then: Mapping[str, str], match: Match) -> list[str]:
    now = facts_of(match)
    then, changes = upgrade_facts(then, now, match)
    for name in dict.fromkeys([*now, *then]):
        old, new = (facts.get(name, "nothing") for facts in (then, now))
        table = re.fullmatch(r"table (.*), row .*", name)
        if old == new:
            continue
        if name == CODE:
            changes.append("the code of the game or its strategies (any edit counts, even to a comment)")
        elif name.startswith(DATA_FILE):
            if name in then and name in now:
                changes.append(name)
        elif table and table[1] in match.game.tables and name in then and name in now:
            was, became = _differing(old, new, match.game.tables[table[1]].columns)
            changes.append(f"{name}: was {was}, is {became}")
        else:
            changes.append(f"{name}: was {old}, is {new}")
    return sorted(changes, key=lambda change: change.startswith((VERSION, CODE)))


def unrecorded(then: Mapping[str, str], match: Match) -> list[str]:
    """Return a possible change for each data file that is read now, and that a baseline says nothing of."""
    names = (f"{DATA_FILE}{name}" for name in data_files.checksums(match))
    return [f"perhaps {name}, which the baseline doesn't record" for name in names if name not in then]


def passed_ids(then: Mapping[str, str], match: Match) -> Iterator[tuple[str, str]]:
    """Yield each id that was a row's whose name has a sign, and is now another's, with that in words."""
    for table, rows in match.rulebook.tables.items():
        key = match.game.tables[table].key
        names = {row.id: row.name for row in rows}
        for row in (row for row in rows if len(key) == 1 and signs_in(row.name)):
            plain = id_of(row.name)
            was = then.get(f"table {table}, row {plain}", "")
            if plain != row.id and plain in names and f"{key[0]} {row.name}," in f"{was},":
                yield (
                    plain,
                    f"the id {plain} now means {names[plain]}; at the baseline, {row.name}, which is now {row.id}.",
                )


def _rows(match: Match, name: str) -> dict[str, str]:
    """Return the rows as text, without a key that the id spells or an empty optional column, which a game may gain."""
    table = match.game.tables[name]
    rows = match.rulebook.tables[name]
    unused = {name for name, column in table.columns.items() if column.optional and not any(row[name] for row in rows)}

    def is_shown(column: str, cell: object) -> bool:
        has_signs = isinstance(cell, str) and bool(signs_in(cell))
        return column not in unused and (column not in table.key or has_signs)

    return {row.id: ", ".join(f"{c} {cell}" for c, cell in row.cells.items() if is_shown(c, cell)) for row in rows}


def _differing(old: str, new: str, columns: Mapping[str, object]) -> tuple[str, str]:
    """Return only the cells that differ, as they were and as they are."""
    between = rf", (?=(?:{'|'.join(map(re.escape, columns))}) )"
    was, became = (re.split(between, text) for text in (old, new))
    gone, come = ([cell for cell in own if cell not in other] for own, other in ((was, became), (became, was)))
    return ", ".join(gone) or "without that", ", ".join(come) or "without that"
