"""What each column of a log of playtests holds, going by the words of its heading and by its cells."""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.simcore.inputs.names import id_of, named

NOT_KNOWN = ("", "?", "-", "–", "—", "n/a", "na", "nan", "null", "unknown")
DRAWS = ("draw", "drawn", "tie", "tied", "shared", "d", "t")
YES = ("yes", "y", "true", "1", "x", "✓", "✔")
NO = ("no", "n", "false", "0")
WON = ("won", "win", "wins", "w", "winner", "victory", "success", "all")
LOST = ("lost", "loss", "lose", "loser", "l", "defeat", "fail", "failed", "failure", "none", "nobody")

# The words of headings.
WINNER = {"winner", "winners", "winning", "victor"}
RESULT = {"won", "win", "result", "outcome", "victory", "success"}
DEFEAT = {"lost", "loss", "defeat"}
SCORE = {"score", "scores", "points", "pts", "vp", "vps", "total"}
RANK = {"rank", "place", "placing", "placement"}
PLAYER = {"player", "name", "who", "person", "username"}
GAME = {"game", "play", "match", "session", "id", "table"}
DATE = {"date", "day", "when", "timestamp"}
MINUTES = {"minutes", "minute", "mins", "min", "duration", "time", "playtime"}
LENGTH = {"rounds", "round", "length"}
COUNT = {"count", "number", "num", "no", "nr", "n"}
FILLERS = {"of", "s", "the", "in", "final", "end", "played", "is", "has", "did", "we", "i", "my", "our"}

Role = Literal[
    "players", "rounds", "minutes", "winner", "result", "score", "rank", "person", "seat", "faction", "team", "game"
]
Side = tuple[str, int]  # a seat, a faction or a team, and its number from 0

_SEAT = re.compile(r"(?:seat|player|p)? *([0-9]{1,3})(?:\.0)?")
_NUMBERED = re.compile(r"(?:(?:seat|player|p)-?)([1-8])(?:-|$)|-([1-8])$")
_PARTS = re.compile(r"\s*(?:[,;+&/|]|\band\b)\s*", re.I)
_TIME = re.compile(r"[0-9]+:[0-9]{2}(:[0-9]{2})?|([0-9.,]+ *(h|hrs?|hours?|m|mins?|minutes?)\b\.? *)+[0-9]*", re.I)


@dataclass(frozen=True)
class Names:
    """These are the game's own words, which a log's headings and cells are read by."""

    factions: Mapping[str, str]
    teams: Mapping[str, str]  # those that have names
    faction_word: str

    def side(self, cell: str) -> Side | None:
        """Return the faction or team that a cell names."""
        for kind, known in (("faction", self.factions), ("team", self.teams)):
            bare = re.sub(rf"^the +| +(team|{re.escape(self.faction_word)})$", "", cell, flags=re.I)
            if found := named(cell, known) or named(bare, known):
                return kind, list(known).index(found)
        return None

    def sides(self, cell: str) -> list[Side | None]:
        """Return the seat, faction or team of each winner that a cell lists, or None for what is none of those."""
        parts = [cell] if self.side(cell) else parts_of(cell)
        return [self.side(part) or seat_in(part) for part in parts]

    def is_near(self, cell: str) -> bool:
        """Tell whether a cell is nearly one of the names, as a slip in typing would be."""
        return bool(difflib.get_close_matches(id_of(cell), [*self.factions, *self.teams], 1, 0.8))


@dataclass(frozen=True)
class Use:
    role: Role
    of: Side | None = None  # whose column it is, where each player has some of its own
    is_reversed: bool = False  # a result whose "yes" is a loss
    is_date: bool = False


def parts_of(cell: str) -> list[str]:
    return [part for part in _PARTS.split(cell) if part]


def seat_in(cell: str) -> Side | None:
    found = _SEAT.fullmatch(re.sub(r"(?<=[0-9])(st|nd|rd|th)$", "", cell.lower()))
    return ("seat", int(found[1]) - 1) if found else None


def number_in(cell: str) -> float | None:
    found = re.fullmatch(r"([+-−]?[0-9]{1,9}(?:[.,][0-9]+)?)(?:st|nd|rd|th|\.)?", cell)
    return float(found[1].replace(",", ".").replace("−", "-")) if found else None


def minutes_in(cell: str) -> float | None:
    """Read 45, "45 min", "1h 10" or "1:10"."""
    if not _TIME.fullmatch(cell):
        return number_in(cell)
    numbers = [float(one.replace(",", ".")) for one in re.findall(r"[0-9]+(?:[.,][0-9]+)?", cell)]
    has_hours = ":" in cell or "h" in cell.lower()
    return 60 * numbers[0] + sum(numbers[1:2]) if has_hours else numbers[0]


def result_in(cell: str, is_reversed: bool = False) -> bool | None:
    word = cell.lower().removesuffix(".0").rstrip(".!")
    if word in (*WON, *LOST):
        return word in WON
    return (word in YES) != is_reversed if word in (*YES, *NO) else None


def words_of(heading: str) -> set[str]:
    return set(id_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)).replace("_", "-").split("-")) - FILLERS


def use_of(heading: str, cells: Sequence[str], names: Names) -> Use | None:
    """Return what a column is for, or None if it is passed over. The cells are those that hold something."""
    words = words_of(heading)
    if not cells:
        return None
    owner, rest = _owner(heading, words, names)
    if owner:
        return _own_use(owner, rest, cells, names)
    faction_words = {"faction", *words_of(names.faction_word)}
    is_how = words & (SCORE | {"margin", "condition", "type", "rate"}) or ("by" in words and _most(cells, number_in))
    if words & (WINNER | RESULT | DEFEAT) and not is_how:
        return _winner_or_result(words, cells, names)
    if words - COUNT == {"players"} or (words & COUNT and words - COUNT == {"player"}):
        return Use("players")
    if words & MINUTES or (words & {"length"} and _most(cells, _TIME.fullmatch)):
        return Use("minutes") if not words & {"start", "end", "date"} and _most(cells, minutes_in) else None
    if words & LENGTH and words <= LENGTH | COUNT | {"game", "total", "last"}:
        return Use("rounds") if _most(cells, lambda cell: number_in(cell) is not None) else None
    if _most(cells, names.side) or (words & faction_words and any(map(names.is_near, cells))):
        kinds = {side[0] for side in map(names.side, cells) if side}
        is_rivals = words & {"opponent", "opponents", "rival", "vs", "against", "loser", "losing", "enemy"}
        return None if is_rivals else Use("team" if kinds == {"team"} else "faction")
    return _plain_use(words, cells)


def _plain_use(words: set[str], cells: Sequence[str]) -> Use | None:
    are_numbers = _most(cells, lambda cell: number_in(cell) is not None)
    is_seat = "seat" in words or "order" in words or words in ({"start", "position"}, {"starting", "position"})
    if is_seat and _most(cells, seat_in):
        return Use("seat")
    if words and words <= SCORE | {"player", "victory"} and words & SCORE and are_numbers:
        return Use("score")
    if words and words <= RANK | {"player"} and words & RANK and are_numbers:
        return Use("rank")
    if words and words <= PLAYER and not are_numbers:
        return Use("person")
    if words & DATE:
        return Use("game", is_date=True)
    return Use("game") if words <= GAME | COUNT | {"", "name", "title"} else None


def _owner(heading: str, words: set[str], names: Names) -> tuple[Side | None, set[str]]:
    """Return the seat, faction or team that a heading is about, and its other words."""
    for kind, known in (("faction", names.factions), ("team", names.teams)):
        for number, name in enumerate(known.values()):
            own = words_of(name)
            if own and own <= words and words - own <= SCORE | RESULT | RANK | PLAYER | {"seat", "team"}:
                return (kind, number), words - own
    numbered = _NUMBERED.search(id_of(re.sub(r"(?<=[a-z]{2})(?=[0-9])", " ", heading)).replace("_", "-"))
    if numbered and not words & {"round", "turn", "game"}:
        rest = {word for word in words if not re.fullmatch(r"(seat|player|p)?[1-8]?", word)}
        return ("seat", int(numbered[1] or numbered[2]) - 1), {word.rstrip("12345678") for word in rest}
    return None, words


def _own_use(owner: Side, words: set[str], cells: Sequence[str], names: Names) -> Use | None:
    """Return the use of a column that is about one player."""
    are_numbers = _most(cells, lambda cell: number_in(cell) is not None)
    are_results = all(result_in(cell) is not None or cell.lower() in DRAWS for cell in cells)
    if _most(cells, names.side) and owner[0] == "seat":
        return Use("team" if all((names.side(cell) or ("team",))[0] == "team" for cell in cells) else "faction", owner)
    if are_results and (words & (RESULT | WINNER) or not (words or are_numbers)):
        return Use("result", owner)
    if are_numbers and words & RANK:
        return Use("rank", owner)
    if are_numbers and "seat" in words:
        return Use("seat", owner)
    if are_numbers and words <= SCORE:
        return Use("score", owner)
    return Use("person", owner) if words <= PLAYER and not are_numbers else None


def _winner_or_result(words: set[str], cells: Sequence[str], names: Names) -> Use | None:
    """A heading such as "winner" may stand over who won, or over whether this row's player did."""
    decided = [cell for cell in cells if cell.lower() not in DRAWS]
    are_seats = words & {"seat"} or (words & (WINNER | {"result"}) and {*decided} <= {"1", "1.0"})
    if not are_seats and _most(decided, lambda cell: result_in(cell) is not None and not names.side(cell)):
        has_other_seats = any((number_in(cell) or 0) > 1 for cell in decided)
        return Use("winner") if has_other_seats else Use("result", is_reversed=bool(words & DEFEAT))
    return None if words & DEFEAT else Use("winner")


def _most(cells: Sequence[str], fits: Callable[[str], object]) -> bool:
    return 2 * sum(bool(fits(cell)) for cell in cells) > len(cells)
