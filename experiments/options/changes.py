"""Reading variants and changes into a game's settings and tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from evenhand.experiments.options.assignments import Change
from evenhand.experiments.options.spelling import spelt
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.cells import Sheet
from evenhand.simcore.inputs.documents import flattened, read_toml
from evenhand.simcore.inputs.names import named, passed_on
from evenhand.simcore.inputs.sheets import file_and_sheet
from evenhand.simcore.inputs.tables import Rows
from evenhand.simcore.inputs.values import Value
from evenhand.simcore.kit.game import Game
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.wording import counted, unknown

VARIANT_SCHEMA = 1
ADD = "add:"  # before the key of a cell whose row may be new
MOST_NOTES = 8  # on one table


@dataclass
class Components:
    """This holds every setting and table, once the changes are made."""

    settings: dict[str, Value]
    tables: dict[str, Rows]
    parameters: list[Change] = field(default_factory=list)  # of strategies
    supplied: set[str] = field(default_factory=set)  # settings that were given by themselves


def in_order(
    game: Game, variants: Sequence[str], assignments: Sequence[Change], last: Sequence[Change | str]
) -> list[Change]:
    """List each variant's changes, then those that were set, then an experiment's own changes and variants.

    Within a variant, and among those that were set, cells follow whole tables.
    """
    groups = [_variant(game, name, spelt("variant")) for name in variants]
    groups.append([replace(change, origin=f"{spelt('set')} {change.key}") for change in assignments])
    for change in last:
        groups.append(_variant(game, change, "") if isinstance(change, str) else [replace(change, origin=change.key)])
    return [change for group in groups for change in sorted(group, key=lambda change: "." in change.key)]


def apply_changes(code: GameCode, changes: Sequence[Change]) -> Components:
    game = code.game
    components = Components({name: setting.default for name, setting in game.settings.items()}, dict(code.tables))
    naming_rows = {}  # these wait until the tables are as they will be played
    for place, change in enumerate(changes):
        name, *cell = change.key.split(".")
        if change.key.startswith(ADD):
            _add_row(game, components, change, changes[place + 1 :])
        elif name == "strategy":
            components.parameters.append(change)
        elif name in game.tables and not cell:
            components.tables[name] = _table(game, name, change)
        elif change.key in game.settings and game.settings[name].table:
            naming_rows[name] = change
        else:
            _apply(game, components, change)
    for change in naming_rows.values():
        _apply(game, components, change)
    return components


def _add_row(game: Game, components: Components, change: Change, later: Sequence[Change]) -> None:
    """Set a cell, in a new row if there is none. That row takes its other cells from the `later` changes to it."""
    path, _, heading = change.key.removeprefix(ADD).rpartition(".")
    name, _, written = path.partition(".")
    try:
        if name not in game.tables:
            raise BadInput(unknown("table", name, game.tables))
        table, rows = game.tables[name], components.tables[name]
        if table.fixed_rows:
            raise BadInput(f"the table {name} has fixed rows, and takes no others")
        if not rows.has(written):
            keys = ((one.key.removeprefix(ADD).rpartition("."), one.value) for one in [change, *later])
            columns = {column: column for column in table.columns if column not in table.key}
            given = {named(last, columns): value for (first, _, last), value in keys if first == path}
            if None in given and named(heading, columns) is None:
                raise BadInput(unknown("column", heading, columns))
            cells = {column: value for column, value in given.items() if column}
            components.tables[name] = table.with_row(rows, written, cells, components.tables, change.origin)
    except BadInput as error:
        text = str(error).rstrip(".")
        raise BadInput(f"{text}." if text.startswith(change.origin) else f"{change.origin}: {text}.") from None
    _apply(game, components, replace(change, key=change.key.removeprefix(ADD)))


def _apply(game: Game, components: Components, change: Change) -> None:
    try:
        _assign(game, components, change)
    except BadInput as error:
        raise BadInput(f"{change.origin}: {str(error).rstrip('.')}.") from None


def _table(game: Game, name: str, change: Change) -> Rows:
    if isinstance(change.value, Sheet):
        return game.tables[name].read(replace(change.value, place=f"{change.value.place} for {name}"))
    if change.is_direct and not isinstance(change.value, str):
        kind = type(change.value).__name__
        raise BadInput(
            f"{change.origin}: expected the path of a CSV, TSV, .xlsx or .ods file, or a DataFrame, not {kind}."
        )
    if not isinstance(change.value, str) or not change.value:
        raise BadInput(f"{change.origin}: expected the path of a CSV, TSV, .xlsx or .ods file.")
    file, sheet = file_and_sheet(change.value)
    if not change.is_direct:
        file = file.replace("\\", "/")  # a variant written on Windows
    return game.tables[name].read(change.folder / Path(file).expanduser(), sheet)


def _assign(game: Game, components: Components, change: Change) -> None:
    name, *cell = change.key.split(".")
    if name in game.settings and not cell:
        components.settings[name] = game.settings[name].range_in(components.tables).read(change.value)
        if change.is_direct:
            components.supplied.add(name)
        return
    if name in ("mode", "players", "seed"):
        raise BadInput(f"that is no setting: give it as {spelt(name)}")
    if name not in game.tables:
        raise BadInput(unknown("setting or table", change.key, [*game.settings, *game.tables]))
    table = game.tables[name]
    rows = components.tables[name]
    *keys, heading = cell
    if len(keys) < max(1, len(table.key_in([]))):
        parts = table.key_in([row.cells for row in rows]) or ["number"]
        raise BadInput(f"a cell is written {'.'.join([name, *map(str.upper, parts), 'COLUMN'])}")
    number = rows.number_of(".".join(keys))
    changeable = {other: other for other in table.columns if other not in table.key}
    if (column := named(heading, changeable)) is None:
        raise BadInput(unknown("column", heading, changeable))
    cells = {**rows[number].cells, column: table.columns[column].read(change.value)}
    changed = [*rows[:number], replace(rows[number], cells=cells, place=change.origin), *rows[number + 1 :]]
    components.tables[name] = Rows(changed, rows.place, rows._notes)


def notes_on_tables(code: GameCode, components: Components) -> list[str]:
    """List what was skipped or guessed, and each id that now means another row than in the game's own table."""
    notes: list[str] = []
    for name, rows in components.tables.items():
        own = {row.id: row.name for row in code.tables[name]}
        notes += rows._notes[:MOST_NOTES]
        if len(rows._notes) > MOST_NOTES:
            notes.append(f"{rows.place}: and {counted(len(rows._notes) - MOST_NOTES, 'more note')} like those.")
        passed = passed_on(own, {row.id: row.name for row in rows})
        for row in (row for row in rows if row.id in passed):
            notes.append(f"{row.place}: the id {row.id} now means {row.name}, and no longer {own[row.id]}.")
    return notes


def _variant(game: Game, name: str, option: str) -> list[Change]:
    if name in game.variants:
        place = f"{option} {name}".strip()
        changes = game.variants[name].changes
        given = {key: str(value) if isinstance(value, Path) else value for key, value in changes.items()}
        return [Change(key, value, f"{place}: {key}", is_direct=False) for key, value in given.items()]
    if not name.lower().endswith(".toml"):
        others = [] if option else ["a game file", "KEY=VALUE"]
        raise BadInput(f"{option or name}: {unknown('variant', name, [*game.variants, 'a .toml file', *others])}")
    path = Path(name).expanduser()
    content = read_toml(path)
    schema = content.pop("schema", VARIANT_SCHEMA)
    if str(schema) != str(VARIANT_SCHEMA):
        raise BadInput(f"{path}: variant format {schema!r} is not one that this Evenhand reads ({VARIANT_SCHEMA}).")
    return [Change(key, value, f"{path}: {key}", path.parent, is_direct=False) for key, value in flattened(content)]
