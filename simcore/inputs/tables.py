"""Tables of costs, cards or places: their declaration, and checking a user's rows against it."""

import functools
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs import sheets
from evenhand.simcore.inputs.cells import Sheet
from evenhand.simcore.inputs.columns import Column
from evenhand.simcore.inputs.entries import entries_in
from evenhand.simcore.inputs.names import NameIndex, id_of, ids_for, signs_in
from evenhand.simcore.inputs.values import Range, Source, Value
from evenhand.simcore.wording import listing, unknown

MAX_NAME = 200
MAX_PROBLEMS = 30
NO_ROW = -1  # what compiled code sees of an empty cell


@dataclass(frozen=True)
class Row:
    """This is one row. `row["wood"]` is a cell, and `row.id` is made from the table's key columns."""

    id: str
    cells: Mapping[str, Value]
    place: str = field(compare=False)
    name: str = field(default="", compare=False)  # its key as typed
    _position: int = field(default=0, compare=False)  # among the rows as they were given, from 1

    def __getitem__(self, column: str) -> Any:
        return self.cells[column]

    def error(self, problem: str) -> BadInput:
        """Return an error, for `prepare` to raise, that names this row's file and number."""
        return BadInput(f"{self.place}{', ' if problem.startswith('column ') else ': '}{problem}")


class Rows(list[Row]):
    """These are a table's rows, sorted by key."""

    def __init__(self, rows: Iterable[Row], place: str, notes: Sequence[str] = ()) -> None:
        super().__init__(rows)
        self.place = place
        self._notes = notes

    def number_of(self, name: str) -> int:
        """Return the number of the row that has this name or id."""
        found = self._index.find(name)
        if found is None:
            names = [key if "." in key and own.isascii() else own for key, own in self._index.names.items()]
            raise BadInput(unknown("row", name, names))
        return list(self._index.names).index(found)

    def has(self, name: str) -> bool:
        return self._index.find(name) is not None

    @functools.cached_property
    def _index(self) -> NameIndex:
        return NameIndex({row.id: row.name or row.id for row in self})

    def error(self, problem: str) -> BadInput:
        """Return an error, for `prepare` to raise, that names this table's file."""
        return BadInput(f"{self.place}: {problem}")

    def refuse(self, errors: Iterable[Exception]) -> None:
        """Raise all these errors as one, if there are any."""
        _refuse([str(error) for error in errors])


Tables = Mapping[str, Rows]


@dataclass(frozen=True)
class RowRange(Range):
    """This takes a table's rows, by id, and other words. Until `among` gives it the rows, it takes any name."""

    table: str = ""
    ids: Mapping[str, str] = field(default_factory=dict)  # the rows' names

    def __str__(self) -> str:
        return listing([f"a row of {self.table}", *(word for word in self.words if word not in self.ids)], "or")

    def among(self, tables: Tables) -> "RowRange":
        rows = rows_in(tables, self.table, "table=")
        numbers = {row.id: number for number, row in enumerate(rows)}
        return replace(self, words={**numbers, **self.words}, ids={row.id: row.name or row.id for row in rows})

    def read(self, given: object) -> str:
        """Until the rows are known, an id is taken as it is, and so is a name whose signs may tell it from another."""
        name = str(given).strip()
        if not self.ids:
            return name if re.fullmatch(r"[a-z0-9_.-]+", name) or signs_in(name) else id_of(name)
        found = self._index.find(name)
        if found is None:
            raise BadInput(unknown(f"row of {self.table}", name, self._index.names.values()))
        return found

    @functools.cached_property
    def _index(self) -> NameIndex:
        return NameIndex({word: self.ids.get(word, word) for word in self.words})


def rows_in(tables: Tables, name: str, asker: str) -> Rows:
    if name not in tables:
        raise BadInput(f"{asker} names an {unknown('table', name, tables)}")
    return tables[name]


@dataclass(frozen=True)
class Table:
    """Users can replace a table. `key` names the column, or the columns, that tell rows apart.

    Rows reach `prepare` sorted by key, so their order in a file never matters. With an empty `key`, each row is
    one entry, whose id is its number. With `fixed_rows`, a user's table must have just the rows that the built-in
    one has. `printed` names the cells of a stand-in that the rulebook does give, as `ROW.COLUMN`, where `*` matches
    any text.
    """

    about: str
    # A file, relative to the one that declares the table, with any #SHEET; or CSV text of several lines.
    data: Path | str
    columns: Mapping[str, Column]
    key: str | Sequence[str]
    source: Source = "rulebook"
    fixed_rows: bool = False
    modes: Sequence[str] = ()
    printed: Sequence[str] = ()
    _sheet: str | None = None
    _written: Path | None = field(default=None, init=False, compare=False)  # its path, before links are followed

    def __post_init__(self) -> None:
        if "\n" not in str(self.data):
            declaring_file = sys._getframe(2).f_code.co_filename
            file, sheet = sheets.file_and_sheet(str(Path(declaring_file).parent / self.data))
            object.__setattr__(self, "data", Path(file).resolve())
            object.__setattr__(self, "_written", Path(file).absolute())
            object.__setattr__(self, "_sheet", sheet or self._sheet)
        if isinstance(self.key, str):
            object.__setattr__(self, "key", [self.key])
        if missing := [name for name in self.key if name not in self.columns]:
            raise ValueError(f"a table's key is a list of its columns, and it has no column {missing[0]!r}")
        for name in (name for column in self.columns.values() for name in column.same_total or ()):
            if name not in self.columns:
                raise ValueError(f"same_total names the column {name!r}, which the table lacks")

    def read(self, path: Path | Sheet | None = None, sheet: str | None = None) -> Rows:
        """Return the rows of a user's file or DataFrame, or the built-in ones."""
        data = path or self.data
        if isinstance(data, Path):
            readings = sheets.readings(data, sheet if path else self._sheet)
        elif isinstance(data, str):
            readings = sheets.text_readings(data.strip(), "the game's own table", [])
        else:
            readings = [data]
        found = entries_in(readings, self.columns, self.key)
        place = found.place
        entries = [
            (f"{place}, row {number}{self._key_note(entry) if isinstance(path, Sheet) else ''}", entry)
            for number, entry in found.rows.items()
        ]
        rows = Rows(self.checked(place, entries, found.problems), place, found.notes)
        if not rows:
            raise BadInput(f"{place}: no rows below the header.")
        if path and self.fixed_rows:
            have, need = ({row.id: row for row in table} for table in (rows, self.read()))
            extra = [f"{row.place}: {unknown('row', name, need)}" for name, row in have.items() if name not in need]
            lacking = [f"{place}: no row for {self._name(row)}." for name, row in need.items() if name not in have]
            _refuse(extra + lacking)
        return rows

    def with_row(self, rows: Rows, written: str, cells: Mapping[str, object], tables: Tables, place: str) -> Rows:
        """Return the rows with one more, whose key is written with dots between its parts.

        Where the key has several parts, the last is a name that is used elsewhere, as when a card joins another deck.
        The new row then starts from the cells of such a row. Any other part must be known too.
        """
        key = self.key_in([row.cells for row in rows])
        parts = written.split(".", len(key) - 1) if key else []
        if len(parts) != len(key) or not written:
            raise BadInput(
                f"a new row is written {'.'.join(['add:TABLE', *map(str.upper, key or ['number']), 'COLUMN'])}"
            )
        if not key and written != str(len(rows) + 1):
            raise BadInput(f"the next row of this table is number {len(rows) + 1}")
        own = dict(zip(key, parts))
        for heading in key[:-1]:
            own[heading] = self._known(heading, own[heading], rows, tables)
        alike = [row for row in rows if len(key) > 1 and id_of(str(row[key[-1]])) == id_of(parts[-1])]
        start = {**alike[0].cells, **own, key[-1]: alike[0][key[-1]]} if alike else dict(own)
        if key and self.columns[key[-1]].table:
            start[key[-1]] = self._known(key[-1], parts[-1], rows, tables)
        entry = {**start, **cells}
        if lacking := [name for name, column in self.columns.items() if name not in entry and column.blank is None]:
            names = dict.fromkeys(str(row[key[-1]]) for row in rows) if len(key) > 1 and not alike else {}
            hint = f" If that isn't meant to be new: {unknown(key[-1], parts[-1], names)}" if names else ""
            raise BadInput(f"a new row also needs {listing(lacking)}.{hint}")
        earlier = [(row.place, row.cells) for row in sorted(rows, key=lambda row: row._position)]
        return Rows(self.checked(rows.place, [*earlier, (place, entry)]), rows.place, rows._notes)

    def _known(self, heading: str, given: str, rows: Rows, tables: Tables) -> str:
        """Return a part of a key as it is spelt in this table, or in the one that its column names."""
        other = self.columns[heading].table
        names = [row.name or row.id for row in tables[other]] if other else [str(row[heading]) for row in rows]
        known = dict.fromkeys(filter(None, names))
        found = [name for name in known if name == given] or [name for name in known if id_of(name) == id_of(given)]
        if not found:
            raise BadInput(unknown(heading, given, known))
        return found[0]

    def checked(self, file: str, entries: Iterable[tuple[str, Mapping[str, Any]]], found: Sequence[str] = ()) -> Rows:
        """Return sorted rows from pairs of place and cells, or raise BadInput with every problem."""
        problems = list(found)
        entries = list(entries)
        key = self.key_in([entry for _, entry in entries])
        alike = dict[str, list[Row]]()
        for number, (place, entry) in enumerate(entries, 1):
            cells = {}
            for name, column in self.columns.items():
                try:
                    cells[name] = column.read(entry.get(name, ""))
                    if name in self.key and len(str(cells[name])) > MAX_NAME:
                        del cells[name]
                        raise BadInput(f"longer than the limit of {MAX_NAME} characters")
                except BadInput as error:
                    problems.append(f"{place}, column {name}: {str(error).rstrip('.')}.")
            if all(name in cells for name in self.key):
                parts = self._parts(cells, key) or [number]
                row = Row(".".join(map(_id_part, parts)), cells, place, " ".join(map(str, parts)), number)
                if "" in parts:
                    problems.append(f"{place}: {self._name(row) or 'its key'} needs a letter, a digit or a sign in it.")
                else:
                    alike.setdefault(row.id, []).append(row)
        rows: dict[str, Row] = {}
        for row in self._told_apart(alike, key):
            if (first := rows.setdefault(row.id, row)) is not row:
                problems.append(f"{row.place}: {self._name(row)} repeats {first.place.removeprefix(f'{file}, ')}.")
        _refuse(problems)
        return Rows(sorted(rows.values(), key=lambda row: self._order(row, key)), file)

    def _parts(self, cells: Mapping[str, Value], key: Sequence[str]) -> list[Value]:
        return [cells[name] for name in key if cells[name] != "" or not self.columns[name].optional]

    def _told_apart(self, alike: Mapping[str, Sequence[Row]], key: Sequence[str]) -> Iterator[Row]:
        """Rows whose plain ids are the same get a suffix in each part that differs."""
        taken = {plain: rows[0].name for plain, rows in alike.items()} if len(key) == 1 else {}
        for plain, rows in alike.items():
            if len(rows) == 1 and all(plain.split(".")):
                yield rows[0]
                continue
            # A suffix must not make the id of any of these other rows.
            near = [name for other, name in taken.items() if other.startswith(f"{plain}-") or (other and not plain)]
            parts = zip(*(self._parts(row.cells, key) for row in rows))
            ids = (ids_for([*map(str, own), *near]) if isinstance(own[0], str) else map(str, own) for own in parts)
            yield from (replace(row, id=".".join(own)) for row, own in zip(rows, zip(*ids)))

    def key_in(self, rows: Sequence[Mapping[str, Any]]) -> list[str]:
        """Return the columns that make these rows' ids."""

        def has_several(name: str) -> bool:
            return len({*ids_for([text for cells in rows if (text := str(cells.get(name, "")).strip())])}) > 1

        return [name for name in self.key if not self.columns[name].optional or has_several(name)]

    def _name(self, row: Row) -> str:
        return ", ".join(f"{name} {row[name]}" for name in self.key if row[name] != "")

    def _key_note(self, entry: Mapping[str, Any]) -> str:
        """A DataFrame shows no row numbers like a file's, so its rows are told by key too."""
        cells = {name: " ".join(str(entry.get(name, "")).split())[:MAX_NAME] for name in self.key}
        parts = [f"{name} {cell}" for name, cell in cells.items() if cell and cell.isprintable()]
        return f" ({', '.join(parts)})" if parts else ""

    def _order(self, row: Row, key: Sequence[str]) -> list[Any]:
        ranges = ((self.columns[name].range, row[name]) for name in key)
        return [
            *(values.number(cell) if values else id_of(cell) for values, cell in ranges),
            row.id.split(".") if key else [],
        ]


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


def _refuse(problems: Sequence[str]) -> None:
    if len(problems) > MAX_PROBLEMS:
        problems = [*problems[:MAX_PROBLEMS], f"... and {len(problems) - MAX_PROBLEMS:,} more problems."]
    if problems:
        raise BadInput("\n".join(problems))
