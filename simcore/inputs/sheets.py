"""Reading a CSV or TSV file, or a workbook, however it was saved."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs import workbooks
from evenhand.simcore.inputs.cells import Sheet, Unreadable, grid_of
from evenhand.simcore.inputs.texts import decoded, read_bytes


def file_and_sheet(given: str) -> tuple[str, str | None]:
    """Split BOOK.xlsx#SHEET. Any other # is a part of the path."""
    book = re.fullmatch(r"(.+\.(?:xls[xm]|ods))#(.*)", given, re.I)
    return (book[1], book[2]) if book and not Path(given).is_file() else (given, None)


def readings(path: Path, sheet: str | None) -> list[Sheet]:
    """Return each way to read a file: one for each separator, or for each sheet of a workbook."""
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return workbooks.sheets_in(data, path, sheet)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{path}: an old or password-protected workbook. Save it as .xlsx or CSV.")
    if sheet is not None:
        raise BadInput(f"{path}: only a workbook has sheets, so leave out #{sheet}.")
    text, notes = decoded(data, path)
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        raise BadInput(f"{path}: this is JSON, and a sheet is needed. Export it as CSV or .xlsx.")
    return text_readings(text, str(path), notes)


def text_readings(text: str, place: str, notes: list[str]) -> list[Sheet]:
    return [Sheet(grid_of(_split(text, separator), place), place, separator, notes) for separator in ",;\t"]


def _split(text: str, separator: str) -> Iterator[list[Any]]:
    lines = io.StringIO(text + "\n\0")  # an open quote swallows the final mark, and so shows itself
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if row and row[-1].endswith("\0") and row != ["\0"]:
                raise csv.Error
            yield [] if row == ["\0"] else row
    except csv.Error:
        yield [Unreadable("a quotation mark opens here and never closes, or a cell is far too long")]
