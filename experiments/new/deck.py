"""A first game for a designer's own sheet of cards: which column is the name, the count, the cost and the worth."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from evenhand.experiments.new.guessing import Guess, cells_in, guess, in_python
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import relative_to
from evenhand.simcore.inputs import sheets
from evenhand.simcore.inputs.entries import COPIES, COUNTS
from evenhand.simcore.inputs.names import id_of, ids_for
from evenhand.simcore.inputs.tables import MAX_NAME, Table
from evenhand.simcore.kit.rows import field_for
from evenhand.simcore.kit.state import MAX_ITEMS
from evenhand.simcore.records.record import Record

MOST_CARDS = 2000
LONGEST_NAME = 40  # A column of longer texts, on average, holds rules.
NAMES = ("name", "title", "card")
COSTS = ("cost", "price", "mana", "energy", "kosten", "coste", "costo", "coût", "цена", "стоимость", "コスト", "费用")
WORTHS = ("points", "vp", "value", "power", "attack", "strength", "damage", "score", "punkte", "puntos", "очки")
LABELS = ("id", "no", "nr", "number", "index", "")  # numbers that say nothing of a card's strength


def words_for(path: Path, given: str, note: Callable[[str], None]) -> dict[str, str]:
    """Return the words that fill in the starter at `path`, from the sheet that was given."""
    file, page = sheets.file_and_sheet(given)
    sheet, cells = cells_in(sheets.readings(Path(file), page), file)
    guesses = {heading: guess(own) for heading, own in cells.items()}
    numbers = [heading for heading, one in guesses.items() if one.function == "number"]
    texts = [one for one in cells if one not in numbers and all(0 < len(cell) <= MAX_NAME for cell in cells[one])]
    name = _name_among({heading: cells[heading] for heading in texts})
    copies = _called((one for one in numbers if _is_count(guesses[one])), COUNTS)
    key = []
    if copies and "blank" in guesses[copies].keywords and "" in cells[copies]:
        guesses[copies] = replace(guesses[copies], keywords={"blank": 1})
        note(f"An empty {copies} counts as one card.")
    for heading, one in guesses.items():
        if "words" in one.keywords:
            note(f"{heading} has words among its numbers. They count as 0 until you give them a meaning.")
    if name:
        guesses[name] = Guess("text")
        different = len(set(ids_for(cells[name])))
        if different == len(set(zip(*cells.values()))) < len(cells[name]) and not _called(cells, COUNTS):
            copies = COPIES
            guesses[COPIES] = Guess("number", [0, MOST_CARDS])  # a row for each physical card
            key = [name]
        elif different == len(cells[name]):
            key = [name]
    rows = Table("", Path(file).absolute(), {heading: one.column for heading, one in guesses.items()}, key).read(sheet)
    cards = sum(row[copies] for row in rows) if copies else len(rows)
    if len(rows) > MAX_ITEMS or not 1 <= cards <= MOST_CARDS:
        limits = f"up to {MAX_ITEMS:,} rows, and 1 to {MOST_CARDS:,} cards"
        raise BadInput(f"{sheet.place}: a new game takes {limits}, not {len(rows):,} and {cards:,}.")
    usable = [one for one in numbers if one != copies and not hasattr(Record, field_for(one))]
    cost = _called(usable, COSTS)
    others = [one for one in usable if one != cost and id_of(one) not in LABELS]
    worth = _called(others, WORTHS) or next(iter(others), cost)
    for said in [*rows._notes, _roles({"name": name, "count": copies, "cost": cost, "points": worth})]:
        note(said)
    label = f"row[{in_python(name)}]" if name else '"Card"'
    records = f'\n    cards: Array[Record] = from_table("cards", {min(MAX_ITEMS, 2 * len(rows) + 20)}, columns=COLUMNS)'
    return {
        "table": in_python(relative_to(Path(file), path.parent) + (f"#{sheet.name}" if sheet.book else "")),
        "columns": "\n".join(
            _declared(heading, one, heading in (name, copies, cost, worth)) for heading, one in guesses.items()
        ),
        "functions": ", ".join(sorted({"text", *(one.function for one in guesses.values())})),
        "key": in_python(key),
        "records": records if usable else "",
        "cards": str(2 * cards + 20),
        "copies": f", copies={in_python(copies)}" if copies else "",
        "income": str(max(1, round(sorted(_number(row[cost]) for row in rows)[len(rows) // 2])) if cost else 1),
        "cost": f"max(0, round(rules.cards[card].{field_for(cost)}))" if cost else "0",
        "worth": f"rules.cards[card].{field_for(worth)}" if worth else "1",
        "name": label if key else f'{label} + " " + row.id',
    }


def _name_among(texts: Mapping[str, Sequence[str]]) -> str | None:
    """Return the column of short texts that tells most cards apart. A heading such as "name" decides a near tie."""
    short = [heading for heading, cells in texts.items() if sum(map(len, cells)) <= LONGEST_NAME * len(cells)]
    labels = [one for one in short if sum(cell.endswith(".") for cell in texts[one]) * 2 <= len(texts[one])]
    different = {heading: len(set(texts[heading])) for heading in labels or texts}
    most = max(different.values(), default=0)
    called = _called((one for one in texts if len(set(texts[one])) > most / 2), NAMES)
    return called or next((heading for heading, count in different.items() if count == most), None)


def _declared(heading: str, guessed: Guess, is_used: bool) -> str:
    """Return a column's line. One that the rules don't use takes anything, so that it can refuse no row."""
    if is_used:
        return f"    {in_python(heading)}: {guessed},"
    hint = "" if guessed.function == "text" else f"  # once the rules use it: {guessed}"
    return f"    {in_python(heading)}: text(optional=True),{hint}"


def _roles(headings: Mapping[str, str | None]) -> str:
    roles = "; its ".join(f"{role}: {heading or 'no column'}" for role, heading in headings.items())
    return f"Each card's {roles}. Where that is wrong, change it in the game's file."


def _called(headings: Iterable[str], names: Sequence[str]) -> str | None:
    """Return the first heading that is one of the names, or else that has one among its words."""
    ids = {id_of(heading): heading for heading in headings}
    names = [id_of(name) for name in names]
    fitting = [ids[name] for name in names if name in ids]
    fitting += [heading for name in names for own, heading in ids.items() if name in own.replace("_", "-").split("-")]
    return next(iter(fitting), None)


def _is_count(one: Guess) -> bool:
    return one.arguments[0] == 0 and isinstance(one.arguments[0], int) and "words" not in one.keywords


def _number(cell: object) -> float:
    return cell if isinstance(cell, int | float) else 0
