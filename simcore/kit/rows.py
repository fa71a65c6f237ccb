"""Fields that are filled from a table: its rows as records, a deck of them, and the number of one."""

import keyword
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, get_args, get_origin

import numpy as np

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.columns import Column, switch
from evenhand.simcore.inputs.effects import EffectsColumn
from evenhand.simcore.inputs.names import id_of, ids_for
from evenhand.simcore.inputs.tables import NO_ROW, RowRange, Rows, Table, Tables, rows_in
from evenhand.simcore.inputs.values import Value, names_of
from evenhand.simcore.kit.card_effects import CardEffects
from evenhand.simcore.kit.piles import Pile
from evenhand.simcore.kit.settings import Setting
from evenhand.simcore.records.fields import Declaration, Int64
from evenhand.simcore.records.listing import Listing
from evenhand.simcore.records.record import Array, ArrayOf, Field, Kind, Record
from evenhand.simcore.wording import listing, unknown


@dataclass(frozen=True)
class FromTable(Declaration):
    table: str = ""
    columns: Mapping[str, Column] | None = None
    copies: str | None = None

    def stored_as(self, hint: Any) -> Any:
        if hint is Pile and self.columns is None:
            return hint
        record = get_args(hint)[0] if get_origin(hint) is Array else None
        if not (isinstance(record, type) and issubclass(record, Record)) or self.copies:
            raise TypeError(
                f"from_table({self.table!r}, ...) fills an Array of a Record, and can then take columns=; "
                "or a Pile, and can then take copies="
            )
        if self.columns:
            record = _with_columns(record, self.columns, self.table)
        if not record._fields:
            raise TypeError(f"from_table({self.table!r}, ...) needs a record with fields, or columns= to make them of")
        return type("Rows", (Listing,), {"_element": record})


@dataclass(frozen=True)
class RowOf(Declaration):
    table: str = ""
    name: str = ""


def from_table(
    table: str, capacity: int, *, columns: Mapping[str, Column] | None = None, copies: str | None = None
) -> Any:
    """Fill a field of the rules from a table, before `prepare`, in the order of the table's key.

    An `Array[Card]` gets up to `capacity` records, one for each row, whose fields take the columns of the same names.
    `columns` adds a field for each of those columns, so that a plain `Array[Record]` will do.
    A `Pile` gets each row's number: once, or as often as the column `copies` says.
    """
    return FromTable((capacity,), None, table, columns, copies)


def row_of(table: str, name: str) -> Any:
    """Declare a field of the rules or of a mind that holds the number of the row with this name."""
    return RowOf((), None, table, name)


def reads_tables(kind: Kind) -> bool:
    """Return whether any field of a record, at any depth, is filled from a table."""
    if isinstance(kind, ArrayOf):
        return reads_tables(kind.element)
    if isinstance(kind, np.dtype):
        return False
    return any(_table_of(field) or reads_tables(field.kind) for field in kind._fields.values())


def fill(record: Record, values: Mapping[str, Value], declared: Mapping[str, Table], tables: Tables) -> None:
    """Fill each field that reads a table. A setting that `values` leaves out takes its default."""
    for name, field in record._fields.items():
        place = f"{type(record).__name__}.{name}"
        how = field.declared
        if table := _table_of(field):
            rows = rows_in(tables, table, place)
            if isinstance(how, FromTable) and field.hint is Pile:
                _stack(getattr(record, name), how, declared[table], rows, place)
            elif isinstance(how, FromTable):
                _copy_rows(getattr(record, name), how, declared[table], tables)
            elif isinstance(how, RowOf):
                _name_row(record, field, RowRange(table=table).among(tables), how.name, rows)
            elif isinstance(how, Setting):
                _name_row(record, field, how.range_in(tables), values.get(name, how.default), rows)
        if reads_tables(field.kind):
            for inner in _records_in(getattr(record, name)):
                fill(inner, {}, declared, tables)


def field_for(column: str) -> str:
    """Return the field that takes a column: `from_` for "from", and `mana_cost` for "Mana cost"."""
    name = unicodedata.normalize("NFKC", column) if column.isidentifier() else ids_for([column])[0].replace("-", "_")
    if keyword.iskeyword(name):
        return f"{name}_"
    return name if name.isidentifier() else f"column_{name}"


def _table_of(field: Field) -> str | None:
    return field.declared.table if isinstance(field.declared, FromTable | RowOf | Setting) else None


def _records_in(part: Any) -> Iterator[Record]:
    if isinstance(part, Record):
        yield part
    else:
        for inner in part:
            yield from _records_in(inner)


def _with_columns(record: type[Record], columns: Mapping[str, Column], table: str) -> type[Record]:
    hints: dict[str, object] = {}
    for name, column in columns.items():
        if column == switch():
            hint: object = bool
        elif isinstance(column, EffectsColumn):
            hint = CardEffects
        elif column.range and column.range.low is not None:
            hint = Int64 if column.range.whole else float
        else:
            hint = int
        field = field_for(name)
        if not column.is_free_text and not hasattr(record, field):
            hints[field] = hint
    return type(table if record is Record else record.__name__, (record,), {"__annotations__": hints})


def _name_row(record: Record, field: Field, allowed: Any, name: Value, rows: Rows) -> None:
    place = f"{type(record).__name__}.{field.name}"
    try:
        number = allowed.number(allowed.read(name))
    except BadInput as error:
        raise rows.error(f"{place} names an {error}") from None
    if not _stored(record, field, number):
        raise rows.error(f"{name} has the number {number}, which doesn't fit {place}. Make that an int.")


def _stack(pile: Pile, how: FromTable, table: Table, rows: Rows, place: str) -> None:
    counts = [1] * len(rows)
    if how.copies:
        if how.copies not in table.columns:
            raise rows.error(f"{place} names an {unknown('column', how.copies, table.columns)}")
        counts = [row[how.copies] for row in rows]
        rows.refuse(
            row.error(f"column {how.copies}: {place} needs a whole number of copies from 0 up, not {count!r}.")
            for row, count in zip(rows, counts)
            if not isinstance(count, int) or count < 0
        )
    if sum(counts) > how.shape[0]:
        raise rows.error(f"more than the limit of {how.shape[0]:,} cards.")
    for number, count in enumerate(counts):
        for _ in range(count):
            pile.add(number)


def _copy_rows(records: Any, how: FromTable, table: Table, tables: Tables) -> None:
    rows = tables[how.table]
    element = records._element
    if len(rows) > how.shape[0]:
        raise rows.error(f"more than the limit of {how.shape[0]:,} rows.")
    records._count = len(rows)
    problems = []
    for field in element._fields.values():
        place = f"{element.__name__}.{field.name}"
        name = next((heading for heading in table.columns if field_for(heading) == field.name), field.name)
        column = table.columns.get(name)
        if isinstance(column, EffectsColumn):
            if field.hint is not CardEffects:
                raise rows.error(f"column {name} holds effects, so {place} must be a CardEffects.")
            for record, row in zip(records, rows):
                getattr(record, field.name).read(column, row[name])
        elif column and not column.is_free_text:
            allowed = RowRange(table=column.table).among(tables) if column.table else column.range
            for record, row in zip(records, rows):
                if not _stored(record, field, _number_of(row[name], allowed, field)):
                    problems.append(
                        row.error(f"column {name}: {row[name]!r} doesn't fit {place}, which holds {_holds(field)}.")
                    )
        elif field.declared == Declaration() and isinstance(field.kind, np.dtype):
            cause = (
                f"column {name} is free text, which {place} can't hold. Make it a choice(...) or text(table=...)."
                if column
                else f"{place} names an {unknown('column', name, table.columns)}"
            )
            problems.append(BadInput(f"{rows.place}: {cause} If prepare fills that field, declare it with `= 0`."))
    rows.refuse(problems)


def _number_of(cell: Value, allowed: Any, field: Field) -> float | None:
    """Return the number that stands for a cell, or None if the field's IntEnum has no such member."""
    if cell == "":
        return NO_ROW
    if isinstance(field.hint, type) and issubclass(field.hint, IntEnum):
        members = names_of(field.hint)
        if isinstance(cell, str):
            return members.get(id_of(cell).replace("_", "-"))
        return int(cell) if cell in members.values() else None
    if isinstance(allowed, RowRange):
        return allowed.number(allowed.read(cell))
    if isinstance(cell, str):
        return int(allowed.words.get(cell, NO_ROW))  # `blank` may be a word that is no option
    return int(cell) if cell == int(cell) and field.hint is not float else cell


def _stored(record: Record, field: Field, number: float | None) -> bool:
    """Store a value, and return whether the field now holds just that."""
    if number is None or not isinstance(field.kind, np.dtype):
        return False
    try:
        setattr(record, field.name, number)
    except OverflowError:
        return False
    return bool(getattr(record, field.name) == number)


def _holds(field: Field) -> str:
    if not isinstance(field.kind, np.dtype):
        return "more than one value"
    if isinstance(field.hint, type) and issubclass(field.hint, IntEnum):
        return listing(names_of(field.hint), "or")
    if field.kind.kind == "i":
        return f"whole numbers from {np.iinfo(field.kind).min:,} to {np.iinfo(field.kind).max:,}"
    return "0 or 1" if field.hint is bool else "a float"
