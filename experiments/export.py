"""A game's tables and settings as files to edit, which read back as they were written."""

import csv
import io
import json
import textwrap
from collections.abc import Mapping
from pathlib import Path

from experiments.changes import VARIANT_SCHEMA
from experiments.options import cast_of
from simcore.files import write_new
from simcore.game import Game
from simcore.settings import Setting
from simcore.sheets import escaped
from simcore.tables import Rows, Table

VARIANT_FILE = "variant.toml"
_SOURCES = {
    "rulebook": "From the rulebook: any other value is a house rule",
    "reading": "Our reading of an unclear rule",
    "assumed": "A stand-in: what you leave unchanged stays listed as assumed",
}


def export(name: str, folder: Path, force: bool = False) -> list[Path]:
    """Write each table as CSV, and a variant file that names them all. Returns the files."""
    game = cast_of(name).game
    files: dict[Path, bytes | str] = {
        folder / f"{key}.csv": table_text(table, table.read()) for key, table in game.tables.items()
    }
    files[folder / VARIANT_FILE] = _variant_text(game)
    write_new(files, force)
    return list(files)


def table_text(table: Table, rows: Rows) -> str:
    """In the order of the file that they came from. The byte order mark tells Excel that this is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(table.columns)
    for row in sorted(rows, key=lambda row: int(row.place.rsplit(" ", 1)[-1])):
        cells = ((row[name], column.blank) for name, column in table.columns.items())
        writer.writerow("" if cell == blank and isinstance(cell, str) else escaped(cell) for cell, blank in cells)
    return "\ufeff" + text.getvalue()


def toml_lines(values: Mapping[str, object]) -> list[str]:
    """JSON writes numbers and strings as TOML does."""
    keys = (key if key.isidentifier() and key.isascii() else json.dumps(key, ensure_ascii=False) for key in values)
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in zip(keys, values.values())]


def comment(text: str) -> list[str]:
    return textwrap.wrap(" ".join(text.split()), 100, initial_indent="# ", subsequent_indent="# ")


def _variant_text(game: Game) -> str:
    lines = comment(f"{game.title}: every table and setting. Edit these files, then add --variant and this file's path")
    lines += comment("to any command. Paths here are relative to this file. A line that you delete keeps its default.")
    lines += toml_lines({"schema": VARIANT_SCHEMA})
    for key, table in game.tables.items():
        lines += ["", *comment(_about(table)), *toml_lines({key: f"{key}.csv"})]
        for name, column in table.columns.items():
            lines += [f"#   {name}: {column.range or 'text'}{', or empty' * (column.blank is not None)}"]
    for key, setting in game.settings.items():
        lines += ["", *comment(f"{_about(setting)} Takes {setting.range}."), *toml_lines({key: setting.default})]
    return "\n".join(lines) + "\n"


def _about(part: Table | Setting) -> str:
    modes = f" (in {' and '.join(part.modes)} only)" if part.modes else ""
    return f"{part.about[:1].upper()}{part.about[1:]}{modes}. {_SOURCES[part.source]}."
