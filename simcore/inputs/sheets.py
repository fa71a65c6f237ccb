"""Reading a CSV, TSV or .xlsx file into cells, however it was saved."""

import codecs
import csv
import hashlib
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenhand.simcore.errors import BadInput
from evenhand.simcore.wording import listing, unknown

MAX_BYTES = 5_000_000
MAX_UNPACKED_BYTES = 50_000_000
MAX_ROWS = 10_000
MAX_CELLS_ACROSS = 200

Grid = list[tuple[int, list[Any]]]  # each row that holds something, with its number in the file

_FORMULA = re.compile(r"\s*'*[=+\-@]")
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class Unreadable(str):
    """A cell that holds no usable value. The text says why; it matters only if the column does."""


@dataclass(frozen=True)
class Sheet:
    """A table that is given in memory. Its headings are row 1, as they would be in a file."""

    grid: Grid
    place: str = "the DataFrame"  # how an error names it

    @classmethod
    def of(cls, frame: Any) -> "Sheet":
        """From a DataFrame. An index that has a name counts as a column."""
        import numpy as np

        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index()
        with np.errstate(invalid="ignore"):  # pandas tries infinity as a whole number
            cells = frame.convert_dtypes().astype(object).where(frame.notna(), None)  # 3.0 beside a gap is 3
        return cls(_grid([frame.columns, *cells.itertuples(index=False)], Path("the DataFrame")))

    def __repr__(self) -> str:
        return f"<DataFrame {hashlib.sha256(repr(self.grid).encode()).hexdigest()[:6]}>"


def escaped(cell: object) -> object:
    """A cell for a CSV file: an apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescaped(cell: object) -> object:
    is_escaped = isinstance(cell, str) and cell.lstrip().startswith("'") and _FORMULA.match(cell)
    return str(cell).lstrip()[1:] if is_escaped else cell


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(min(limit, max(path.stat().st_size, MAX_BYTES)) + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: can't read it: {getattr(error, 'strerror', error)}.") from None
    if len(data) > limit:
        raise BadInput(f"{path}: larger than the limit of {limit // 1_000_000} MB.")
    return data


def decode(data: bytes, path: Path) -> str:
    """Text from UTF-8 or UTF-16, with or without a mark, or from Windows-1252."""
    encodings = [name for mark, name in _MARKS.items() if data.startswith(mark)][:1]
    if not encodings and data.count(0) > len(data) / 10:
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return re.sub(r"\r+\n?", lambda end: "\n" if "\n" in end[0] else "\n" * len(end[0]), text).lstrip("\ufeff")
    raise BadInput(f"{path}: not text in UTF-8, UTF-16 or Windows-1252.")


def readings(path: Path, sheet: str | None) -> dict[str, Grid]:
    """Each way to read a file, by name: one for each separator, or for each sheet of a workbook."""
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, path, sheet)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{path}: an old or password-protected workbook. Save it as .xlsx or CSV.")
    if sheet is not None:
        raise BadInput(f"{path}: only an .xlsx workbook has sheets, so leave out #{sheet}.")
    return text_readings(decode(data, path), path)


def text_readings(text: str, path: Path) -> dict[str, Grid]:
    return {separator: _grid(_split(text, separator), path) for separator in ",;\t"}


def _split(text: str, separator: str) -> Iterator[list[Any]]:
    lines = io.StringIO(text + "\n\0")  # an open quote swallows the final mark, and so shows itself
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if row and row[-1].endswith("\0") and row != ["\0"]:
                raise csv.Error
            yield [] if row == ["\0"] else row
    except csv.Error:
        yield [Unreadable("a quotation mark opens here and never closes, or a cell is far too long")]


def _grid(rows: Iterable[Iterable[Any]], path: Path) -> Grid:
    grid = []
    for number, row in enumerate(rows, 1):
        cells = ["" if cell is None else cell for cell in row]
        if any(str(cell).strip() for cell in cells):
            grid.append((number, cells))
        if len(grid) > MAX_ROWS:
            raise BadInput(f"{path}: more than the limit of {MAX_ROWS:,} rows.")
    return grid


def _workbook(data: bytes, path: Path, sheet: str | None) -> dict[str, Grid]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise BadInput(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we don't read
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=cached) for cached in (True, False)
            )
            names = [page.title for page in values.worksheets]
            wanted = [name for name in names if sheet is None or name.strip().lower() == sheet.strip().lower()]
            if not wanted:
                raise BadInput(f"{path}: {unknown('sheet', sheet, names)}")
            return {f"#{name}": _grid(_cells(values[name], formulas[name]), path) for name in wanted}
    except BadInput:
        raise
    except Exception:  # a damaged workbook can fail anywhere in zipfile, the XML parser or openpyxl
        kinds = listing(["CSV", "TSV", ".xlsx"], "or")
        raise BadInput(f"{path}: not a readable .xlsx workbook. Save it as {kinds}.") from None


def _cells(values: Any, formulas: Any) -> Iterator[list[Any]]:
    values.reset_dimensions()  # some programs write a wrong size, which would cut the table short
    formulas.reset_dimensions()
    for shown, typed in zip(values.iter_rows(), formulas.iter_rows()):
        yield [_cell(*pair) for pair in zip(shown[:MAX_CELLS_ACROSS], typed)]


def _cell(shown: Any, typed: Any) -> Any:
    if shown.value is None and typed.data_type == "f" and shown.data_type != "str":
        return Unreadable("a formula with no saved result: open the workbook and save it again")
    if shown.data_type == "e":
        return Unreadable(f"the spreadsheet error {shown.value}")
    if shown.data_type == "d":
        return Unreadable("a date or a time: format the cell as text or a number and type it again")
    return shown.value
