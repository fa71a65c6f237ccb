"""A log's rows, and which of them make one game."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.experiments.report.playtest_columns import NOT_KNOWN, Names, Use, result_in, use_of, words_of
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs import sheets
from evenhand.simcore.inputs.cells import Sheet, Unreadable
from evenhand.simcore.inputs.columns import text
from evenhand.simcore.inputs.entries import HEADER_ROWS, MEANS, SUMS, entries_in, is_comment
from evenhand.simcore.inputs.names import id_of

NEARLY_ALL = 0.8  # of the groups of rows must look like games, for the rows to be of players
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A")
WHO = "person", "seat", "faction"


@dataclass(frozen=True)
class Line:
    place: str
    cells: Mapping[str, str]  # by heading, where they hold something


@dataclass(frozen=True)
class Log:
    place: str
    lines: list[Line]
    headings: list[str]
    uses: dict[str, Use]
    names: Names  # that it was read by
    notes: list[str]

    def having(self, *roles: str) -> list[str]:
        """Return the headings of the columns that have one of the roles, for the row as a whole."""
        return [heading for heading, use in self.uses.items() if use.role in roles and not use.of]


def log_in(path: Path, names: Names, title: str) -> Log:
    """Read the table whose headings say most. If it logs several games by their titles, keep this one's rows."""
    file, page = sheets.file_and_sheet(str(path))
    tables = [table for sheet in sheets.readings(Path(file), page) if (table := _table_in(sheet, names))]
    if not tables:
        raise BadInput(f"{file}: no header row. Expected columns such as players, winner and rounds.")
    most = max(score for score, _ in tables)
    sheet, *others = [one for score, one in tables if score == most]
    if others and sheet.book:
        raise BadInput(f"{file}: several sheets look like logs. Give {sheet.place} or {others[0].place}.")
    headings = [heading for heading in map(_shown, sheet.grid[0][1]) if heading]
    summaries = [
        number
        for number, cells in sheet.grid[1:]
        if id_of(next(filter(None, map(_shown, cells)), "")) in (*SUMS, *MEANS)
    ]
    sheet = replace(sheet, grid=[row for row in sheet.grid if row[0] not in summaries])
    found = entries_in([sheet], dict.fromkeys(headings, text(blank="")), ())
    if found.problems:
        raise BadInput("\n".join(found.problems))
    found.notes += [f"{sheet.place}, row {number}: skipped, as a summary." for number in summaries]
    lines = []
    for number, row in found.rows.items():
        cells = {heading: shown for heading, cell in row.items() if (shown := _shown(cell)).lower() not in NOT_KNOWN}
        if cells:
            lines.append(Line(f"{sheet.place}, row {number}", cells))
    for heading in headings:
        own = [line for line in lines if id_of(line.cells.get(heading, "")) == id_of(title)]
        if "game" in id_of(heading) and 0 < len(own) < sum(heading in line.cells for line in lines):
            found.notes.append(f"{sheet.place}: {len(lines) - len(own):,} rows are of other games, and were left out.")
            lines = own
    uses = {one: use_of(one, [line.cells[one] for line in lines if one in line.cells], names) for one in headings}
    return Log(sheet.place, lines, headings, _with_people(uses, names), names, found.notes)


def _with_people(uses: Mapping[str, Use | None], names: Names) -> dict[str, Use]:
    """Return the columns that have a use. Several of factions, under other headings than that word, are people's."""
    found = {heading: use for heading, use in uses.items() if use}
    own_words = {"faction", "team", *words_of(names.faction_word)}
    sides = [heading for heading, use in found.items() if use.role in ("faction", "team") and not use.of]
    unnamed = [heading for heading in sides if not words_of(heading) & own_words]
    if len(unnamed) > 1:
        found |= {heading: replace(found[heading], of=("person", place)) for place, heading in enumerate(unnamed)}
    elif unnamed and not any(use.role in ("result", "score", "rank", "winner") for use in found.values()):
        del found[unnamed[0]]  # Nothing says that it is the winner's.
    return found


def _table_in(sheet: Sheet, names: Names) -> tuple[int, Sheet] | None:
    """Return a reading from its header on, with how many of its headings mean something, if any does."""
    scores = []
    for index, (_, cells) in enumerate(sheet.grid[: HEADER_ROWS // 5]):
        below = [row for _, row in sheet.grid[index + 1 : index + HEADER_ROWS]]
        columns = ([_shown(row[at]) for row in below if at < len(row)] for at in range(len(cells)))
        filled = ([cell for cell in column if cell.lower() not in NOT_KNOWN] or ["1"] for column in columns)
        headings = [_shown(cell) for cell in cells]
        is_header = not (headings and is_comment(headings[0]) and headings[0] != "#")
        is_split = not any(mark in heading for heading in headings for mark in ";\t") and (
            len(headings) > 1 or "," not in headings[0]
        )
        scores.append(
            sum(bool(one and use_of(one, own, names)) for one, own in zip(headings, filled))
            if is_header and is_split
            else 0
        )
        if scores[-1] > 1 or (scores[-1] and len(cells) >= max(len(row) for row in [cells, *below])):
            return scores[-1], replace(sheet, grid=sheet.grid[index:])
    return (1, replace(sheet, grid=sheet.grid[scores.index(1) :])) if 1 in scores else None


def _shown(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    shown = " ".join(unicodedata.normalize("NFKC", str(cell)).split())
    return "" if isinstance(cell, Unreadable) or _SPREADSHEET_ERROR.fullmatch(shown) else shown


def games_in(
    log: Log, counts: Collection[int], is_joint: bool, shares_factions: bool
) -> tuple[list[list[Line]], list[str]]:
    """Return the rows of each game, and the columns that group them. Refuse rows that could be read two ways."""
    singly = [[line] for line in log.lines]
    outcomes = log.having("result", "score", "rank")
    distinct = [one for one in log.having(*WHO) if not (shares_factions and log.uses[one].role == "faction")]
    if max(counts) == 1 or any(use.of for use in log.uses.values()):
        return singly, []

    def is_game(lines: Sequence[Line]) -> bool:
        said = {line.cells[one] for line in lines for one in log.having("players") if one in line.cells}
        if len(lines) not in counts or len(lines) == 1 or any(one.isdigit() and int(one) != len(lines) for one in said):
            return False
        results = [result_in(line.cells.get(one, "no")) for line in lines for one in log.having("result")[:1]]
        return not _repeats(lines, distinct) and (
            not results or (len({*results}) == 1) == is_joint or (not is_joint and not any(results))
        )

    ids, dates = ([one for one in log.having("game") if log.uses[one].is_date == is_date] for is_date in (False, True))
    for key in [*([one] for one in ids), *([ids + dates] if ids else [])]:
        groups = _grouped(log.lines, key)
        if (
            len(groups) < len(log.lines)
            and max(map(len, groups)) <= max(counts)
            and not any(_repeats(one, distinct) for one in groups)
        ):
            return groups, key
    has_people = any(len({line.cells.get(one) for line in log.lines}) > 1 for one in log.having("person"))
    if not (outcomes or (has_people and is_joint)) or not (distinct or log.having("players", "rank")):
        return singly, []
    groups = [run for group in _grouped(log.lines, ids + dates) for run in _runs(group, log, distinct)]
    share = sum(len(one) for one in groups if is_game(one)) / len(log.lines)
    if share >= NEARLY_ALL and (has_people or dates or log.having("players", "score", "rank")):
        return groups, dates
    if share >= 1 - NEARLY_ALL or (has_people and not is_joint and any(len(one) > 1 for one in groups) and share):
        raise BadInput(
            f"{log.place}: each row could be a game, or one player of a game. Add a column called game, with a number "
            "that all the rows of one game share."
        )
    return singly, []


def _grouped(lines: Sequence[Line], key: Sequence[str]) -> list[list[Line]]:
    """Group rows by some cells. Where those are empty, a row belongs with the one above."""
    groups: dict[object, list[Line]] = {}
    last: object = None
    for line in lines:
        own = tuple(line.cells.get(heading) for heading in key)
        last = own if any(own) else last
        groups.setdefault(last, []).append(line)
    return list(groups.values())


def _runs(lines: Sequence[Line], log: Log, distinct: Sequence[str]) -> Iterator[list[Line]]:
    """Split rows wherever a game must have ended: it has all its players, or one of them comes again."""
    run: list[Line] = []
    for line in lines:
        is_full = any(run[0].cells.get(one) == str(len(run)) for one in log.having("players")) if run else False
        if is_full or _repeats([*run, line], distinct):
            yield run
            run = []
        run.append(line)
    yield run


def _repeats(lines: Sequence[Line], headings: Sequence[str]) -> bool:
    columns = ([line.cells[one].casefold() for line in lines if one in line.cells] for one in headings)
    return any(len({*cells}) < len(cells) for cells in columns)
