"""A game's tables and settings as files to edit, which read back as they were written."""

import csv
import io
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.experiments.options.changes import VARIANT_SCHEMA
from evenhand.experiments.options.resolving import code_of
from evenhand.simcore.files import write_new
from evenhand.simcore.inputs.cells import escaped
from evenhand.simcore.inputs.tables import Rows, Table
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.settings import Setting
from evenhand.simcore.setups.match import Match
from evenhand.simcore.wording import printable

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

VARIANT_FILE = "variant.toml"
_SOURCES = {
    "rulebook": "From the rulebook: any other value is a house rule",
    "reading": "Our reading of an unclear rule",
    "assumed": "A stand-in: what you leave unchanged stays listed as assumed",
}


def export(name: str, folder: Path, force: bool = False) -> list[Path]:
    """Write each table as CSV, a variant file that names them all, and the variants' own tables. Return the files."""
    code = code_of(name)
    game = code.game
    files: dict[Path, bytes | str] = {
        folder / f"{key}.csv": table_text(table, code.tables[key]) for key, table in game.tables.items()
    }
    for variant_name, variant in game.variants.items():
        for key, path in variant.files.items():
            files[folder / f"{variant_name}-{key}.csv"] = table_text(game.tables[key], game.tables[key].read(path))
    files[folder / VARIANT_FILE] = _variant_text(game)
    write_new(files, force)
    return list(files)


def variant_files(file: str, heading: str, match: Match, more: Mapping[str, object]) -> dict[str, str]:
    """Return, by file name, a variant that gives this match's rules, and any table that has other rows.

    It also names the values in `more`, even where they are the game's own, so that it can be laid over another variant.
    """
    game = match.game
    files = {}
    cells: dict[str, object] = {}
    values = {key: value for key, value in match.setup.settings.items() if value != game.settings[key].default}
    for name in match.setup.tables:
        rows = match.rulebook.tables[name]
        own = match.code.tables[name]
        if [row.id for row in rows] == [row.id for row in own]:
            pairs = ((row, column) for row, old in zip(rows, own) for column in row.cells if row[column] != old[column])
            cells |= {f"{name}.{row.id}.{col}": row[col] for row, col in pairs if col not in game.tables[name].key}
        else:
            values[name] = table_file = f"{Path(file).stem}-{name}.csv"
            files[table_file] = table_text(game.tables[name], rows)
    document = _variant_document(heading)
    document.update({**values, **cells, **more})
    return files | {file: document.as_string()}


def table_text(table: Table, rows: Rows) -> str:
    """Return the table as CSV, with its rows in their original order. The byte order mark tells Excel it is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(escaped, table.columns))
    for row in sorted(rows, key=lambda row: row._position):
        cells = ((row[name], column.blank) for name, column in table.columns.items())
        writer.writerow("" if cell == blank and isinstance(cell, str) else escaped(cell) for cell, blank in cells)
    return "\ufeff" + text.getvalue()


def _variant_document(heading: str) -> "TOMLDocument":
    import tomlkit

    document = tomlkit.document()
    _add_comment(document, heading)
    document["schema"] = VARIANT_SCHEMA
    return document


def _add_comment(document: "TOMLDocument", text: str) -> None:
    import tomlkit

    for line in textwrap.wrap(printable(" ".join(text.split())), 98):
        document.add(tomlkit.comment(line))


def _variant_text(game: Game) -> str:
    import tomlkit

    document = _variant_document(
        f"{game.title}: every table and setting. Edit these files, then add --variant and this file's path to any "
        "command. Paths here are relative to this file. A line that you delete keeps its default."
    )
    for key, table in game.tables.items():
        document.add(tomlkit.nl())
        _add_comment(document, _about(table))
        document[key] = f"{key}.csv"
        for name, column in table.columns.items():
            takes = str(column) if column.blank is None else f"{column}, or empty"
            document.add(tomlkit.comment(printable(f"  {name}: {takes}").replace("\n", " ")))
    for key, setting in game.settings.items():
        document.add(tomlkit.nl())
        _add_comment(document, f"{_about(setting)} Takes {setting.range}.")
        document[key] = setting.default
    return document.as_string()


def _about(part: Table | Setting) -> str:
    modes = f" (in {' and '.join(part.modes)} only)" if part.modes else ""
    return f"{part.about[:1].upper()}{part.about[1:]}{modes}. {_SOURCES[part.source]}."
