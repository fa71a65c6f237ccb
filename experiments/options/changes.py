"""Reading `--variant` and `--set` into a game's settings and tables."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs import sheets
from evenhand.simcore.inputs.tables import Rows
from evenhand.simcore.inputs.values import Value, id_of
from evenhand.simcore.kit.game import Game
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.wording import unknown

VARIANT_SCHEMA = 1
_TOML_HINTS = {
    "Invalid value": " Put a word or a path in quotes.",
    "Cannot overwrite": " Give each key once; beside its table's file, a cell's whole key goes in quotes.",
    "Unescaped": " Write a path with / between its parts.",
}


@dataclass(frozen=True)
class Change:
    key: str
    value: object
    origin: str  # how an error names it
    folder: Path = Path()  # what a path in it is relative to
    typed: bool = False  # given with --set, not found in a variant


@dataclass
class Components:
    """Every setting and table, once the changes are made."""

    settings: dict[str, Value]
    tables: dict[str, Rows]
    parameters: list[Change] = field(default_factory=list)  # of strategies
    typed: set[str] = field(default_factory=set)


def read_changes(game: Game, variants: Sequence[str], assignments: Sequence[str], last: Sequence[str]) -> list[Change]:
    """In the order to make them: each variant's, those of --set, then an experiment's own, which are of either kind.

    Within a variant or --set, cells follow whole tables.
    """
    sources = [
        *(_variant(game, name, "--variant ") for name in variants),
        [_assignment(text, "--set ") for text in assignments],
        *([_assignment(text, "")] if is_assignment(text) else _variant(game, text, "") for text in last),
    ]
    return [change for source in sources for change in sorted(source, key=lambda change: "." in change.key)]


def is_assignment(text: str) -> bool:
    return "=" in text and not text.lower().endswith((".toml", ".py"))


def _assignment(text: str, option: str) -> Change:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise BadInput(f"{option}{text}: expected KEY=VALUE.")
    return Change(key, value, f"{option}{key}", typed=True)


def apply_changes(code: GameCode, changes: Sequence[Change]) -> Components:
    game = code.game
    components = Components({name: setting.default for name, setting in game.settings.items()}, dict(code.tables))
    for change in changes:
        name, *cell = change.key.split(".")
        if name == "strategy":
            components.parameters.append(change)
        elif name in game.tables and not cell:
            components.tables[name] = _table(game, name, change)
        else:
            try:
                _assign(game, components, name, cell, change)
            except BadInput as error:
                raise BadInput(f"{change.origin}: {str(error).rstrip('.')}.") from None
    return components


def _table(game: Game, name: str, change: Change) -> Rows:
    if not isinstance(change.value, str) or not change.value:
        raise BadInput(f"{change.origin}: expected the path of a CSV, TSV or .xlsx file.")
    book = re.fullmatch(r"(.+\.xls[xm])#(.*)", change.value, re.I)
    file, sheet = book.groups() if book else (change.value, None)
    if not change.typed:
        file = file.replace("\\", "/")  # a variant written on Windows
    return game.tables[name].read(change.folder / Path(file).expanduser(), sheet)


def _assign(game: Game, components: Components, name: str, cell: Sequence[str], change: Change) -> None:
    if name in game.settings and not cell:
        components.settings[name] = game.settings[name].range.read(change.value)
        if change.typed:
            components.typed.add(name)
        return
    if name in ("mode", "players", "seed"):
        raise BadInput(f"that is no setting: give it as --{name}")
    if name not in game.tables:
        raise BadInput(unknown("setting or table", change.key, [*game.settings, *game.tables]))
    table, rows = game.tables[name], {row.id: row for row in components.tables[name]}
    *keys, column = cell
    if len(keys) != len(table.key):
        raise BadInput(f"a cell is written {'.'.join([name, *(key.upper() for key in table.key), 'COLUMN'])}")
    row_id = ".".join(key if re.fullmatch(r"-\d+", key) else id_of(key) for key in keys)
    if row_id not in rows:
        raise BadInput(unknown("row", row_id, rows))
    changeable = [other for other in table.columns if other not in table.key]
    if column not in changeable:
        raise BadInput(unknown("column", column, changeable))
    cells = {**rows[row_id].cells, column: table.columns[column].read(change.value)}
    rows[row_id] = replace(rows[row_id], cells=cells, place=change.origin)
    components.tables[name] = Rows(rows.values(), components.tables[name].place)


def _variant(game: Game, name: str, option: str) -> list[Change]:
    if name in game.variants:
        return [Change(key, value, f"{option}{name}: {key}") for key, value in game.variants[name].changes.items()]
    if not name.lower().endswith(".toml"):
        others = [] if option else ["a game file", "KEY=VALUE"]
        raise BadInput(
            f"{option.strip() or name}: {unknown('variant', name, [*game.variants, 'a .toml file', *others])}"
        )
    path = Path(name).expanduser()
    content = read_toml(path)
    schema = content.pop("schema", VARIANT_SCHEMA)
    if str(schema) != str(VARIANT_SCHEMA):
        raise BadInput(f"{path}: variant format {schema!r} is not one that this Evenhand reads ({VARIANT_SCHEMA}).")
    return [Change(key, value, f"{path}: {key}", path.parent) for key, value in flattened(content)]


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(re.sub(r"\xa0(?=\s*=)|(?<==)\xa0", " ", sheets.decode(sheets.read_bytes(path), path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = next((hint for words, hint in _TOML_HINTS.items() if words in str(error)), "")
        raise BadInput(f"{path}: not valid TOML: {error}.{hint}") from None


def flattened(content: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `costs.army.1.wood = 2` as nested tables; this gives the dotted keys back."""
    for key, value in content.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
