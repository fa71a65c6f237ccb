"""Tables of costs, cards or places: their declaration, and checking a user's rows against it."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs import sheets
from evenhand.simcore.inputs.values import YES_NO, Range, Source, Value, id_of
from evenhand.simcore.wording import listing, unknown

MAX_TEXT = 200
MAX_PROBLEMS = 30
NO_ROW = -1  # what compiled code sees of an empty cell


@dataclass(frozen=True)
class Column:
    range: Range | None  # None for free text
    blank: Value | None  # what an empty cell means, if it is allowed
    plausible: tuple[float, float] | None = None
    give_or_take: float | None = None
    table: str | None = None  # whose rows its text names
    same_total: Sequence[str] | None = None  # its total is known, among the rows that agree in these columns
    optional: bool = False  # whether a file may lack it

    def __str__(self) -> str:
        return str(RowRange(table=self.table) if self.table else self.range or "text")

    @property
    def is_free_text(self) -> bool:
        return not self.range and not self.table

    def read(self, cell: object) -> Value:
        if isinstance(cell, sheets.Unreadable):
            raise BadInput(cell)
        words = unicodedata.normalize("NFC", " ".join(str(cell).split()))
        if not words:
            if self.blank is None:
                raise BadInput(f"empty, expected {self.range or 'some text'}")
            return self.blank
        if self.range:
            return self.range.read(cell)
        if len(words) > MAX_TEXT:
            raise BadInput(f"longer than the limit of {MAX_TEXT} characters")
        if any(unicodedata.category(letter) == "Cc" for letter in words):
            raise BadInput(f"{words!r} holds a control character")
        return words


def number(
    low: float,
    high: float,
    *,
    blank: float | None = None,
    plausible: tuple[float, float] | None = None,
    give_or_take: float | None = None,
    same_total: bool | Sequence[str] = False,
) -> Column:
    """A column of numbers: whole ones, unless `low` is a float.

    For stand-ins, each true value lies in the range `plausible`, or within `give_or_take` of the one given.
    `same_total` says that the column's total is no guess, as with a deck of a printed size. With a list of columns,
    neither is the total of the rows that agree in those.
    """
    if same_total and isinstance(low, float):
        raise ValueError("same_total is for a column of whole numbers")
    groups: Sequence[str] | None = None
    if same_total:
        groups = [] if isinstance(same_total, bool) else [same_total] if isinstance(same_total, str) else same_total
    return Column(Range(low, high, whole=not isinstance(low, float)), blank, plausible, give_or_take, None, groups)


def choice(options: Iterable[str], *, blank: str | None = None) -> Column:
    """A column of words from a list."""
    return Column(Range(words={word: index for index, word in enumerate(options)}), blank)


def switch() -> Column:
    """A column of "yes" or "no". It also takes true, false, on, off, 1, 0 and x, and an empty cell is "no"."""
    return Column(Range(words=YES_NO), "no")


def text(*, blank: str | None = None, table: str | None = None, optional: bool = False) -> Column:
    """A column of names or other free text. With `table`, each cell must name a row of that table.

    A file may lack an `optional` column, or leave it empty. In a key, it counts only where it holds several names.
    """
    return Column(None, "" if optional and blank is None else blank, table=table, optional=optional)


@dataclass(frozen=True)
class Row:
    """One row. `row["wood"]` is a cell, and `row.id` is made from the table's key columns."""

    id: str
    cells: Mapping[str, Value]
    place: str = field(compare=False)

    def __getitem__(self, column: str) -> Any:
        return self.cells[column]

    def error(self, problem: str) -> BadInput:
        """An error, for `prepare` to raise, that names this row's file and number."""
        return BadInput(f"{self.place}{', ' if problem.startswith('column ') else ': '}{problem}")


class Rows(list[Row]):
    """A table's rows, sorted by key."""

    def __init__(self, rows: Iterable[Row], place: str) -> None:
        super().__init__(rows)
        self.place = place

    def error(self, problem: str) -> BadInput:
        """An error, for `prepare` to raise, that names this table's file."""
        return BadInput(f"{self.place}: {problem}")

    def refuse(self, errors: Iterable[Exception]) -> None:
        """Raise all these errors as one, if there are any."""
        _refuse([str(error) for error in errors])


Tables = Mapping[str, Rows]


@dataclass(frozen=True)
class RowRange(Range):
    """The rows of a table, by id, and any other words. Until `among` gives it the rows, it takes any name."""

    table: str = ""
    ids: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return listing([f"a row of {self.table}", *(word for word in self.words if word not in self.ids)], "or")

    def among(self, tables: Tables) -> "RowRange":
        numbers = {row.id: number for number, row in enumerate(rows_in(tables, self.table, "table="))}
        return replace(self, words={**numbers, **self.words}, ids=frozenset(numbers))

    def read(self, given: object) -> str:
        """An id is taken as it is, since that of a key with several columns has dots, which `id_of` would replace."""
        name = str(given).strip()
        if not self.ids:
            return name if re.fullmatch(r"[a-z0-9_.-]+", name) else id_of(name)
        for known in (name, name.lower(), id_of(name)):
            if known in self.words:
                return known
        raise BadInput(unknown(f"row of {self.table}", name, self.words))


def rows_in(tables: Tables, name: str, asker: str) -> Rows:
    if name not in tables:
        raise BadInput(f"{asker} names an {unknown('table', name, tables)}")
    return tables[name]


@dataclass(frozen=True)
class Table:
    """A table that users can replace. `key` names the column, or the columns, that tell rows apart.

    Rows reach `prepare` sorted by key, so their order in a file never matters. With `fixed_rows`, a
    user's table must have just the rows that the built-in one has. `printed` names the cells of a stand-in
    that the rulebook does give, as `ROW.COLUMN`, where `*` matches any text.
    """

    about: str
    data: Path | str  # a file, relative to the one that declares the table; or CSV text of several lines
    columns: Mapping[str, Column]
    key: str | Sequence[str]
    source: Source = "rulebook"
    fixed_rows: bool = False
    modes: Sequence[str] = ()
    printed: Sequence[str] = ()

    def __post_init__(self) -> None:
        if "\n" not in str(self.data):
            declaring_file = sys._getframe(2).f_code.co_filename
            object.__setattr__(self, "data", Path(declaring_file).parent.joinpath(self.data).resolve())
        if isinstance(self.key, str):
            object.__setattr__(self, "key", [self.key])
        if missing := [name for name in self.key if name not in self.columns]:
            raise ValueError(f"a table's key is a list of its columns, and it has no column {missing[0]!r}")
        for name in (name for column in self.columns.values() for name in column.same_total or ()):
            if name not in self.columns:
                raise ValueError(f"same_total names the column {name!r}, which the table lacks")

    def read(self, path: Path | sheets.Sheet | None = None, sheet: str | None = None) -> Rows:
        """The rows of a user's file or DataFrame, or the built-in ones."""
        place, grid, header = self._find_header(path or self.data, sheet)
        names = [_column_name(cell) for cell in grid[header][1]]
        problems = [
            f"{place}, row {grid[header][0]}: "
            + (f"column {name} appears twice." if name in names else _missing(name, names, self.columns))
            for name, column in self.columns.items()
            if names.count(name) > 1 or (name not in names and not column.optional)
        ]
        _refuse(problems)
        entries = []
        for line, cells in grid[header + 1 :]:
            entry = {name: sheets.unescaped(cell) for name, cell in zip(names, cells) if name in self.columns}
            if len(cells) == 1 and isinstance(cells[0], sheets.Unreadable):
                problems.append(f"{place}, row {line}: {cells[0]}.")
            elif "#" not in place and any(str(cell).strip() for cell in cells[len(names) :]):
                problems.append(
                    f"{place}, row {line}: more cells than the header has. Quote a cell that holds the "
                    "separator, or give the extra column a heading."
                )
            elif any(str(cell).strip() for cell in entry.values()):
                key = self._key_note(entry) if isinstance(path, sheets.Sheet) else ""
                entries.append((f"{place}, row {line}{key}", entry))
        rows = self.checked(place, entries, problems)
        if not rows:
            raise BadInput(f"{place}: no rows below the header.")
        if path and self.fixed_rows:
            have, need = ({row.id: row for row in table} for table in (rows, self.read()))
            extra = [f"{row.place}: {unknown('row', name, need)}" for name, row in have.items() if name not in need]
            lacking = [f"{place}: no row for {self._name(row)}." for name, row in need.items() if name not in have]
            _refuse(extra + lacking)
        return rows

    def checked(self, file: str, entries: Iterable[tuple[str, Mapping[str, Any]]], found: Sequence[str] = ()) -> Rows:
        """Validated and sorted rows from pairs of place and cells, or BadInput with every problem."""
        problems = list(found)
        rows: dict[str, Row] = {}
        entries = list(entries)
        key = self.key_in([entry for _, entry in entries])
        for place, entry in entries:
            cells = {}
            for name, column in self.columns.items():
                try:
                    cells[name] = column.read(entry.get(name, ""))
                except BadInput as error:
                    problems.append(f"{place}, column {name}: {str(error).rstrip('.')}.")
            if all(name in cells for name in self.key):
                parts = [_id_part(cells[name]) for name in key if cells[name] != "" or not self.columns[name].optional]
                row = Row(".".join(parts) if self.key else str(len(rows) + 1), cells, place)
                if not all(parts):
                    problems.append(f"{place}: {self._name(row)} needs a letter or a digit in it.")
                elif (first := rows.setdefault(row.id, row)) is not row:
                    problems.append(f"{place}: {self._name(row)} repeats {first.place.removeprefix(f'{file}, ')}.")
        _refuse(problems)
        return Rows(sorted(rows.values(), key=lambda row: self._order(row, key)), file)

    def key_in(self, rows: Sequence[Mapping[str, Any]]) -> list[str]:
        """The columns that make these rows' ids."""

        def has_several(name: str) -> bool:
            return len({id_of(str(cells.get(name, ""))) for cells in rows} - {""}) > 1

        return [name for name in self.key if not self.columns[name].optional or has_several(name)]

    def _name(self, row: Row) -> str:
        return ", ".join(f"{name} {row[name]}" for name in self.key if row[name] != "")

    def _key_note(self, entry: Mapping[str, Any]) -> str:
        """A DataFrame shows no row numbers like a file's, so its rows are told by key too."""
        cells = {name: " ".join(str(entry.get(name, "")).split())[:MAX_TEXT] for name in self.key}
        parts = [f"{name} {cell}" for name, cell in cells.items() if cell and cell.isprintable()]
        return f" ({', '.join(parts)})" if parts else ""

    def _order(self, row: Row, key: Sequence[str]) -> list[Any]:
        ranges = ((self.columns[name].range, row[name]) for name in key)
        return [values.number(cell) if values else id_of(cell) for values, cell in ranges]

    def _find_header(self, data: Path | str | sheets.Sheet, sheet: str | None) -> tuple[str, sheets.Grid, int]:
        """The reading of the file, and the first row in it, that has most of our columns."""
        path: Path | str
        if isinstance(data, Path):
            path, readings = data, sheets.readings(data, sheet)
        elif isinstance(data, str):
            path = Path("the game's own table")
            readings = sheets.text_readings(data.strip(), path)
        else:
            path, readings = data.place, {"": data.grid}
        found = {}
        needed = [name for name, column in self.columns.items() if not column.optional] or list(self.columns)
        for reading, grid in readings.items():
            scores = [len(set(needed).intersection(map(_column_name, cells))) for _, cells in grid[:100]]
            if any(scores):
                found[reading] = max(scores), grid, scores.index(max(scores))
        if not found:
            raise BadInput(f"{path}: no header row. Expected the columns {listing(needed)}.")
        best = max(found, key=lambda reading: found[reading][0])
        if not best.startswith("#"):
            return str(path), *found[best][1:]
        fitting = [f"{path}{reading}" for reading in found if found[reading][0] == len(needed)]
        if len(fitting) > 1:
            raise BadInput(f"{path}: several sheets have these columns. Give {listing(fitting, 'or')}.")
        return f"{path}{best}", *found[best][1:]


def check_references(declared: Mapping[str, Table], tables: Tables) -> None:
    """Refuse every cell of a `text(table=...)` column that names no row of that table."""
    problems = []
    for name, table in declared.items():
        for heading, column in table.columns.items():
            if column.table:
                rows_in(tables, column.table, f"{tables[name].place}: column {heading}")
                allowed = RowRange(table=column.table).among(tables)
                for row in (row for row in tables[name] if row[heading]):
                    try:
                        allowed.read(row[heading])
                    except BadInput as error:
                        problems.append(f"{row.place}, column {heading}: {error}")
    _refuse(problems)


def _id_part(cell: Value) -> str:
    return id_of(cell) if isinstance(cell, str) else str(cell)


def _column_name(cell: object) -> str:
    return id_of(str(cell)[:MAX_TEXT]).replace("-", "_")


def _missing(name: str, names: Sequence[str], known: Iterable[str]) -> str:
    others = [other for other in names if other and other not in known]
    return f"no column {name}." + (f" The unused headings are {listing(others[:8])}." if others else "")


def _refuse(problems: Sequence[str]) -> None:
    if len(problems) > MAX_PROBLEMS:
        problems = [*problems[:MAX_PROBLEMS], f"... and {len(problems) - MAX_PROBLEMS:,} more problems."]
    if problems:
        raise BadInput("\n".join(problems))
