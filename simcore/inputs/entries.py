"""Finding a table in a sheet: its header, and which of the rows below are entries."""

import contextlib
import difflib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.cells import Sheet, Spill, Unreadable, unescaped
from evenhand.simcore.inputs.columns import Column
from evenhand.simcore.inputs.names import id_of, named
from evenhand.simcore.inputs.values import THOUSANDS, unclear
from evenhand.simcore.wording import listing, shortened

HEADER_ROWS = 100  # the first that hold anything
COPIES = "copies"
COUNTS = (
    *(COPIES, "count", "qty", "quantity", "anzahl", "menge", "aantal", "cantidad", "copias", "quantité"),
    *("qté", "exemplaires", "quantità", "quantidade", "количество", "枚数", "数量"),
)
TO_SKIP = "If it is no entry, put # and a space before it."
TOTALS = ("total", "totals", "subtotal", "grand-total")
SUMS = (*TOTALS, *map(id_of, ["sum", "summe", "gesamt", "totaal", "totale", "suma", "итого", "всего", "合計", "合计"]))
MEANS = ("average", "averages", "avg", "mean", "median")

_COMMENT = re.compile(r"(#+|//)(\s.*)?|##.*", re.S)
_DECORATED = re.compile(r"[-=*_~–—#]{2,}.*|[-=*–—] .* [-=*–—]|\[.*\]|#\D.*|.*:", re.S)
_DECIMAL = re.compile(r"[+-]?[0-9]*([.,])[0-9]+")

Entry = dict[str, Any]  # cells by column


@dataclass
class Entries:
    place: str
    rows: dict[int, Entry] = field(default_factory=dict)  # by number
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def entries_in(readings: Sequence[Sheet], columns: Mapping[str, Column], key: Sequence[str]) -> Entries:
    """Return the rows of the reading that has most of the columns. A header that lacks one gives no rows."""
    sheet, header = _find_header(readings, columns)
    (line, headings) = sheet.grid[header]
    body = sheet.grid[header + 1 :]
    names = headings_in(headings, columns)
    found = Entries(sheet.place, notes=list(sheet.notes))
    unused = [str(cell).strip() for cell, name in zip(headings, names) if name is None and str(cell).strip()]
    reader = _Reader(sheet, columns, key, names, found)
    for number, cells in body:
        reader.take(number, cells)
    reader.drop_totals()
    reader.settle_decimal_marks()
    has_counts = any(set(id_of(heading).replace("_", "-").split("-")) & {*map(id_of, COUNTS)} for heading in unused)
    counted = COPIES in columns and COPIES not in names and bool(key) and not has_counts and reader.count_copies()
    wrong = []
    for name, column in columns.items():
        if names.count(name) > 1:
            wrong.append(f"column {name} appears twice.")
        elif name not in names and not column.optional and not (counted and name == COPIES):
            wrong.append(f"no column {name}." + (f" The unused headings are {listing(unused[:8])}." if unused else ""))
        elif name not in names and (near := difflib.get_close_matches(name, map(str.lower, unused), 1, 0.8)):
            found.notes.append(f"{sheet.place}: the column {near[0]} is not used. Did you mean {name}?")
    if wrong:
        return Entries(sheet.place, problems=[f"{sheet.place}, row {line}: {text}" for text in wrong])
    return found


def headings_in(cells: Sequence[Any], columns: Mapping[str, Column]) -> list[str | None]:
    """Return each cell's column. A heading may have more signs than its column, unless another has just those."""
    texts = [shortened(str(unescaped(cell)), 200) for cell in cells]
    by_id = {_loosely(name): name for name in columns}
    exact = [named(text, {name: name for name in columns}) for text in texts]
    loose = (by_id.get(_loosely(text)) if _loosely(text) else None for text in texts)
    return [name or (other if other not in exact else None) for name, other in zip(exact, loose)]


def is_comment(text: str) -> bool:
    return bool(_COMMENT.fullmatch(text))


def _loosely(name: str) -> str:
    return id_of(name).replace("-", "_")


def _find_header(readings: Sequence[Sheet], columns: Mapping[str, Column]) -> tuple[Sheet, int]:
    needed = {name for name, column in columns.items() if not column.optional} or {*columns}
    found = []
    for sheet in readings:
        scores = []
        for _, cells in sheet.grid[:HEADER_ROWS]:
            scores.append(len(needed.intersection(headings_in(cells[:1000], columns))))
            if scores[-1] == len(needed):
                break
        if any(scores):
            found.append((max(scores), sheet, scores.index(max(scores))))
    if not found:
        file = readings[0].book or readings[0].place
        expected = [name for name in columns if name in needed]
        raise BadInput(f"{file}: no header row. Expected the columns {listing(expected)}.")
    fitting = [sheet.place for score, sheet, _ in found if score == len(needed) and not sheet.separator]
    if len(fitting) > 1:
        raise BadInput(f"{readings[0].book}: several sheets have these columns. Give {listing(fitting, 'or')}.")
    return max(found, key=lambda one: one[0])[1:]


@dataclass
class _Reader:
    sheet: Sheet
    columns: Mapping[str, Column]
    key: Sequence[str]
    names: Sequence[str | None]  # the column of each cell of a row
    found: Entries

    def take(self, number: int, cells: list[Any]) -> None:
        entry = self._entry(cells)
        filled = [cell for cell in cells if _is_filled(cell)]
        first = str(filled[0]).strip() if isinstance(filled[0], str) else ""
        place = f"{self.sheet.place}, row {number}"
        if len(cells) == 1 and isinstance(cells[0], Unreadable) and self.sheet.separator:
            self.found.problems.append(f"{place}: {cells[0]}.")
        elif _is_filled(cells[0]) and is_comment(first) and not (first == "#" and self._is_sound(entry)):
            self._skip(number, first, "a comment")
        elif self._swallows_rows(cells):
            self.found.problems.append(
                f"{place}: a quotation mark joins this row to those below it. Take it out, or type it twice inside "
                "quotation marks."
            )
        elif self.sheet.separator and any(map(_is_filled, cells[len(self.names) :])):
            self.found.problems.append(
                f"{place}: more cells than the header has. Quote a cell that holds the separator, or give the extra "
                "column a heading."
            )
        elif len(filled) == 1 and self._is_section(first, cells):
            self._skip(number, first, "a heading")
        elif len(self.columns) > 1 and headings_in(cells, self.columns)[: len(self.names)] == self.names:
            self._skip(number, first, "the header again")
        elif any(map(_is_filled, entry.values())):
            self.found.rows[number] = entry

    def drop_totals(self) -> None:
        """A row is a total if it is so named, and its numbers add up those above, since the start or the last one."""
        rows = self.found.rows
        every, latest, largest = (defaultdict[str, float](float) for _ in range(3))
        sizes = sorted(sum(map(_is_filled, entry.values())) for entry in rows.values())
        for index, (number, entry) in enumerate(list(rows.items())):
            numbers = self._numbers(entry)
            words = [str(cell) for column, cell in entry.items() if column not in numbers and _is_filled(cell)]
            words = list(dict.fromkeys(words))  # a label may be merged across columns
            sums = [_is_sum(cell, every[column], latest[column]) for column, cell in numbers.items() if cell]
            name = id_of(words[0]) if words else ""
            is_only_sums = index > 1 and len(words) < 2 and sums and all(sums)
            is_last = index > 2 and index == len(sizes) - 1
            if (name in TOTALS and any(sums)) or (is_only_sums and (_is_named_a_sum(name) or (is_last and not words))):
                self._skip(number, words[0] if words else "", "a total")
                del rows[number]
                latest.clear()
                continue
            if name in TOTALS and index and all(cell >= largest[column] for column, cell in numbers.items()):
                problem = f"it is called {words[0]}, but isn't the sum of the rows above. {TO_SKIP}"
                self.found.problems.append(f"{self.sheet.place}, row {number}: {problem}")
            elif name in MEANS or (index and name.split("-")[-1] in TOTALS and any(sums)):
                self._doubt(number, f"{words[0]} looks like a summary of other rows")
            elif is_only_sums and is_last:
                self._doubt(number, f"{words[0]} adds up the rows above")
            elif len(words) == 1 and not numbers and self.key and sizes[len(sizes) // 2] > 1 and self._is_sound(entry):
                self._doubt(number, f"{shortened(words[0])} has nothing beside it")
            for column, cell in numbers.items():
                every[column] = every[column] + cell
                latest[column] = latest[column] + cell
                largest[column] = max(largest[column], cell)

    def settle_decimal_marks(self) -> None:
        """1.333 is clear where other numbers show the decimal mark, or, in a column of fractions, the separator."""
        numeric = {name: column.range for name, column in self.columns.items() if column.range}
        cells = [
            (entry, name) for entry in self.found.rows.values() for name in numeric if isinstance(entry.get(name), str)
        ]
        texts = (entry[name].strip() for entry, name in cells)
        marks = {found[1] for text in texts if (found := _DECIMAL.fullmatch(text)) and not THOUSANDS.fullmatch(text)}
        for entry, name in cells:
            text = entry[name].strip()
            if numeric[name].is_unclear(text) and marks == {text[-4]}:
                entry[name] = f"{text}0"
            elif numeric[name].is_unclear(text) and (marks == {","} or self.sheet.separator == ";"):
                entry[name] = Unreadable(unclear(text))

    def count_copies(self) -> bool:
        """Count the copies, where a sheet has a row for each physical card and no column that counts them."""
        firsts: dict[tuple[str, ...], Entry] = {}
        rows = {}
        for number, entry in self.found.rows.items():
            first = firsts.setdefault(tuple(str(cell).strip() for cell in entry.values()), {**entry, COPIES: 0})
            first[COPIES] += 1
            if first[COPIES] == 1:
                rows[number] = first
        if len(rows) == len(self.found.rows):
            return False
        self.found.rows = rows
        return True

    def _entry(self, cells: Sequence[Any]) -> Entry:
        """A cell that is merged across columns stands in each."""
        shown = (cell.value if isinstance(cell, Spill) else cell for cell in cells)
        return {name: unescaped(cell) for name, cell in zip(self.names, shown) if name}

    def _is_section(self, text: str, cells: Sequence[Any]) -> bool:
        spans_columns = any(isinstance(cell, Spill) and name for cell, name in zip(cells, self.names))
        return bool(text) and len(self.columns) > 1 and (spans_columns or bool(_DECORATED.fullmatch(text)))

    def _swallows_rows(self, cells: Sequence[Any]) -> bool:
        """Return whether a cell of several lines is really several rows, between two stray quotation marks."""
        separator = self.sheet.separator
        if not separator or not any("\n" in cell for cell in cells):
            return False
        lines = [line.split(separator) for line in separator.join(cells).split("\n")]
        entries = [self._entry(line) for line in lines if len(line) >= len(self._entry(self.names))]
        sound = [entry for entry in entries if self._is_sound(entry)]
        has_checks = any(
            _is_filled(cell) and self.columns[name].range for one in sound[1:] for name, cell in one.items()
        )
        return len(sound) > 1 and (has_checks or any(cell.startswith("\n") for cell in cells))

    def _is_sound(self, entry: Entry) -> bool:
        try:
            for name in filter(None, self.names):
                self.columns[name].read(entry.get(name, ""))
        except BadInput:
            return False
        return True

    def _numbers(self, entry: Entry) -> dict[str, float]:
        """Return a row's numbers, whether or not they are in their columns' ranges."""
        found = {}
        for name, cell in entry.items():
            allowed = self.columns[name].range
            if allowed and allowed.low is not None and name not in self.key:
                with contextlib.suppress(ValueError, OverflowError, TypeError):
                    found[name] = float(cell.replace(",", ".").removesuffix("%") if isinstance(cell, str) else cell)
        return found

    def _skip(self, number: int, text: str, what: str) -> None:
        shown = f" ({shortened(' '.join(text.split()), 40)})" if text else ""
        self.found.notes.append(f"{self.sheet.place}, row {number}{shown}: skipped, as {what}.")

    def _doubt(self, number: int, why: str) -> None:
        self.found.notes.append(f"{self.sheet.place}, row {number}: {why}, yet is read as an entry. {TO_SKIP}")


def _is_filled(cell: object) -> bool:
    return isinstance(cell, int) or bool(str(cell).strip())


def _is_named_a_sum(name: str) -> bool:
    return name in SUMS or bool({name.split("-")[0], name.split("-")[-1]} & {*TOTALS})


def _is_sum(cell: float, *sums: float) -> bool:
    return any(abs(cell - one) < 1e-6 for one in sums)
