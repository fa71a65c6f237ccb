"""The sheets of an .xlsx or .ods workbook.

Formats, formulas and merged cells matter as much as values. python-calamine gives none of the three for .ods, so
that kind is read cell by cell with odfdo.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.cells import MAX_ROWS, Grid, Sheet, Spill, Unreadable, grid_of
from evenhand.simcore.wording import unknown

MAX_UNPACKED_BYTES = 50_000_000
MAX_CELLS_ACROSS = 200

Merge = tuple[int, int, int, int]  # the first column and row, and the last, all from 1

_UNCALCULATED = Unreadable("a formula with no saved result: open the workbook and save it again")
_LITERALS = re.compile(r'".*?"|[\\_*].|\[.*?\]')  # in a number's format: text, padding, fill and brackets
_DATE = Unreadable("a date or a time: format the cell as text or a number and type it again")


def sheets_in(data: bytes, path: Path, sheet: str | None) -> list[Sheet]:
    try:
        book = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in book.infolist()) > MAX_UNPACKED_BYTES:
            raise BadInput(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we don't read
            pages = _ods(data) if "content.xml" in book.namelist() else _xlsx(book, data, path)
            wanted = [name for name in pages if sheet is None or name.strip().casefold() == sheet.strip().casefold()]
            if not wanted:
                raise BadInput(f"{path}: {unknown('sheet', sheet, pages)}")
            grids = {name: grid_of(pages[name][0], path) for name in wanted}
            return [
                Sheet(_merged(grid, pages[name][1]), f"{path}#{name}", book=str(path), name=name)
                for name, grid in grids.items()
            ]
    except BadInput:
        raise
    except Exception:  # a damaged workbook can fail anywhere in zipfile, odfdo or openpyxl
        raise BadInput(f"{path}: not a readable .xlsx or .ods workbook. Save it as one of those, or as CSV.") from None


def _merged(grid: Grid, merges: Iterable[Merge]) -> Grid:
    """Each cell of a merged block holds its value, in the rows that have anything of their own."""
    rows = dict(grid)
    for left, top, right, bottom in merges:
        if left <= len(rows.get(top, ())):
            value = rows[top][left - 1]
            right = min(right, MAX_CELLS_ACROSS)
            for cells in (rows[row] for row in range(top, min(bottom, grid[-1][0]) + 1) if row in rows):
                cells += [""] * (right - len(cells))
                cells[left - 1 : right] = [value, *[Spill(value)] * (right - left)]
    return grid


def _percent(share: float) -> str:
    return f"{Decimal(repr(share)).scaleb(2):f}%"


def _xlsx(book: zipfile.ZipFile, data: bytes, path: Path) -> dict[str, tuple[Iterator[list[Any]], Iterable[Merge]]]:
    import openpyxl
    from openpyxl.utils import range_boundaries

    def merges(page: Any) -> Iterator[Any]:
        for block in re.findall(rb"mergeCell [^>]*?ref=.([A-Z]+[0-9]+:[A-Z]+[0-9]+)", book.read(page._worksheet_path)):
            yield range_boundaries(block.decode())

    settings = book.read("xl/workbook.xml") if "xl/workbook.xml" in book.namelist() else b""
    if b"purl.oclc.org/ooxml" in settings:
        raise BadInput(f"{path}: a Strict Open XML workbook. Use Save As, and choose Excel Workbook or CSV.")
    is_fresh = bool(re.search(rb"fullCalcOnLoad=.(1|true)", settings))  # from a program that calculates nothing
    values, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=cached) for cached in (True, False)
    )
    return {page.title: (_xlsx_rows(page, formulas[page.title], is_fresh), merges(page)) for page in values.worksheets}


def _xlsx_rows(values: Any, formulas: Any, is_fresh: bool) -> Iterator[list[Any]]:
    def pairs() -> Iterator[Iterable[Any]]:
        for shown, typed in zip(values.iter_rows(), formulas.iter_rows()):
            yield zip(shown[:MAX_CELLS_ACROSS], typed)

    values.reset_dimensions()  # some programs write a wrong size, which would cut the table short
    formulas.reset_dimensions()
    has_results = not is_fresh or any(shown.value for row in pairs() for shown, typed in row if typed.data_type == "f")
    for row in pairs():
        yield [_xlsx_cell(shown, typed, has_results) for shown, typed in row]


def _xlsx_cell(shown: Any, typed: Any, has_results: bool) -> Any:
    if typed.data_type == "f" and shown.data_type != "str" and (shown.value is None or not has_results):
        return _UNCALCULATED
    if shown.data_type == "e":
        return Unreadable(f"the spreadsheet error {shown.value}")
    if shown.data_type == "d":
        return _DATE
    if shown.data_type == "n" and shown.value is not None and "%" in _LITERALS.sub("", shown.number_format):
        return _percent(shown.value)
    return shown.value


def _ods(data: bytes) -> dict[str, tuple[Iterator[list[Any]], Iterable[Merge]]]:
    import odfdo

    found: dict[str, tuple[Iterator[list[Any]], Iterable[Merge]]] = {}
    for table in odfdo.Document(io.BytesIO(data)).body.tables:
        merges: list[Merge] = []
        found[table.name or ""] = _ods_rows(table, merges), merges
    return found


def _ods_rows(table: Any, merges: list[Merge]) -> Iterator[list[Any]]:
    """Yield a table's rows, adding to `merges`.

    The file stores a run of equal rows or cells once, with its length. odfdo's own iterators would copy out each of the
    million blank rows that end a formatted sheet.
    """
    number = 0
    for row in table.get_elements("descendant::table:table-row"):
        cells: list[Any] = []
        for cell in row.children:
            across, down = (span or 1 for span in cell.span_area())
            if across * down > 1:
                merges.append((len(cells) + 1, number + 1, len(cells) + across, number + down))
            cells += [_ods_cell(cell)] * min(cell.repeated or 1, MAX_CELLS_ACROSS - len(cells))
        while cells and cells[-1] == "":
            cells.pop()
        for _ in range(min(row.repeated or 1, MAX_ROWS + 1)):
            number += 1
            yield list(cells)


def _ods_cell(cell: Any) -> Any:
    # odfdo would write a link as Markdown.
    lines = [(line.remove_links() if line.children else line).inner_text for line in cell.get_elements("text:p")]
    shown = "\n".join(lines)
    if cell.get_attribute("calcext:value-type") == "error":
        return Unreadable(f"the spreadsheet error {shown}")
    if cell.type is None and cell.formula and not lines:
        return _UNCALCULATED
    if cell.type in ("date", "time"):
        return _DATE
    if cell.type == "percentage":
        return _percent(float(cell.value))
    if cell.type in ("float", "currency", "boolean"):
        return float(cell.value) if isinstance(cell.value, Decimal) else cell.value
    return shown
