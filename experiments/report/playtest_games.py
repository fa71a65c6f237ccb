"""The rows of one game in a log of playtests say who played, who won and how long it took."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from evenhand.experiments.options.resolving import MAX_ROUNDS, Resolved
from evenhand.experiments.report.playtest_columns import (
    DRAWS,
    Side,
    Use,
    minutes_in,
    number_in,
    parts_of,
    result_in,
    seat_in,
    words_of,
)
from evenhand.experiments.report.playtest_rows import Line, Log
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.names import legible
from evenhand.simcore.inputs.values import Range
from evenhand.simcore.wording import counted, listing, unknown


@dataclass(frozen=True)
class Playtest:
    """A playtest is one game that people played. Any of its facts may be missing."""

    players: int | None = None
    rounds: int | None = None
    seat: int | None = None  # the sole winner's, from 0
    faction: int | None = None
    is_won: int | None = None  # 1 or 0: for the table in a solo or co-operative game, or else for the one `side`
    team: int | None = None
    side: Side | None = None  # the only one whose result was logged
    factions: tuple[int, ...] = ()  # all those at the table, if they are known
    minutes: float | None = None
    is_shared: bool = False  # or drawn


@dataclass
class _Player:
    sides: dict[str, int] = field(default_factory=dict)  # its seat, faction and team, as far as they are known
    person: str | None = None
    has_won: bool | None = None
    merit: dict[str, float] = field(default_factory=dict)  # by its rank and by its score, where more is better


class GameReader:
    """This reads one game at a time, and collects the columns that it used, its notes and the log's problems."""

    def __init__(self, log: Log, case: Resolved, is_joint: bool, is_by_player: bool) -> None:
        self.log = log
        self.names = log.names
        self.game_rules = case.match.game
        self.sign = case.metadata.objective.sign
        self.is_joint = is_joint
        self.is_by_player = is_by_player
        self.used: set[str] = set()
        self.problems: list[str] = []
        self.notes: list[str] = []
        counts = [line.cells[heading] for line, heading in self._cells(log.lines, log.having("players"))]
        self._lists_people = 2 * sum(number_in(cell) is None for cell in counts) > len(counts)
        lengths = log.having("rounds")
        self.rounds = [one for one in lengths if words_of(one) & {"round", "rounds"}][:1] or lengths[:1]
        self._readable = [one for one in log.having("winner") if self._names_sides(one)]

    def game(self, lines: Sequence[Line]) -> Playtest:
        people = self._players(lines)
        count = self._count(lines, people)
        rounds = self._first(lines, self.rounds, lambda cell: Range(0, MAX_ROUNDS).read(cell))
        minutes = self._first(lines, self.log.having("minutes"), minutes_in)
        factions = [one.sides["faction"] for one in people if "faction" in one.sides]
        found = Playtest(
            players=count,
            rounds=int(rounds) if rounds else None,
            minutes=minutes or None,
            factions=tuple(sorted(factions)) if len(factions) == count and not self.is_joint else (),
        )
        if self.is_joint:
            results = [one.has_won for one in people if one.has_won is not None]
            results += [
                won
                for cell in self._cells(lines, self.log.having("winner"))
                if (won := self._table_won(*cell)) is not None
            ]
            return replace(found, is_won=int(any(results)) if results else None)
        return self._with_winners(found, lines, people)

    def _table_won(self, line: Line, heading: str) -> bool | None:
        won = result_in(line.cells[heading])
        if won is not None:
            self.used.add(heading)
        return won

    def _count(self, lines: Sequence[Line], people: Sequence[_Player]) -> int | None:
        def read(cell: str) -> int:
            count = len(parts_of(cell)) if self._lists_people else int(Range(0, 99).read(cell))
            if count and count not in self.game_rules.players:
                rules = self.game_rules
                raise BadInput(f"{rules.title} takes {listing(rules.players, 'or')} players, not {count}")
            return count

        said = self._first(lines, self.log.having("players"), read)
        is_whole = len(people) > 1 and len(people) in self.game_rules.players
        if self.is_by_player and not said and len(lines) not in self.game_rules.players:
            self.problems.append(f"{lines[0].place}: this game has {counted(len(lines), 'row')}, and each is a player.")
        return int(said) if said else len(people) if is_whole else None

    def _players(self, lines: Sequence[Line]) -> list[_Player]:
        """Return the players that the rows tell of: one for each row, or for each that has columns of its own."""
        found: dict[object, _Player] = {}
        has_owners = any(use.of for use in self.log.uses.values())
        for line in lines:
            for heading, use in self.log.uses.items():
                is_of_a_player = use.role not in ("players", "rounds", "minutes", "winner", "game")
                if heading in line.cells and is_of_a_player and (use.of or not has_owners or self.is_joint):
                    is_named = use.of is not None and use.of[0] == "person"
                    new = _Player({}, heading.casefold()) if is_named else _Player(dict([use.of] if use.of else []))
                    player = found.setdefault(use.of or line.place, new)
                    self._read(line, heading, partial(self._fill, player, use))
        return list(found.values())

    def _fill(self, player: _Player, use: Use, cell: str) -> bool:
        """Put a cell's fact in its place, and return whether it was of any use."""
        if use.role == "person":
            player.person = cell.casefold()
            return self.is_by_player or bool(use.of)
        if use.role == "result":
            player.has_won = result_in(cell, use.is_reversed)
            if player.has_won is None and cell.lower() not in DRAWS:
                raise BadInput(unknown("result", cell, ["won", "lost", "draw"]))
            if player.has_won is None:
                player.merit["draw"] = 1
        elif use.role in ("score", "rank"):
            if (number := number_in(cell)) is None:
                raise BadInput(f"expected a number, not {cell!r}")
            player.merit[use.role] = number * (self.sign if use.role == "score" else -1)
            return not self.is_joint and (self.is_by_player or bool(use.of))
        else:
            side = seat_in(cell) if use.role == "seat" else self.names.side(cell)
            if side is None:
                known = {"faction": self.names.factions, "team": self.names.teams}.get(use.role, {})
                raise BadInput(unknown(use.role, cell, legible(known) or ["a seat's number"]))
            if side[1] >= 0:
                player.sides[side[0]] = side[1]
            return not self.is_joint
        return True

    def _with_winners(self, found: Playtest, lines: Sequence[Line], people: list[_Player]) -> Playtest:
        cells = (self._cells(lines, [heading])[:1] for heading in self.log.having("winner"))
        named = [self._named(line, heading, people) for first in cells for line, heading in first]
        if None in named or (people and all("draw" in one.merit for one in people)):
            return replace(found, is_shared=True)
        lists = [one for one in named if one]
        if len(people) == 1 and not self.is_by_player and not any(use.of for use in self.log.uses.values()):
            (only,) = people
            said = [line.cells[heading].casefold() for line, heading in self._cells(lines, self.log.having("winner"))]
            if only.person and said and not lists:  # One player's own log, which names each game's winner.
                only.has_won = only.person in parts_of(said[0])
            if only.has_won is not None and not lists:
                return self._with_own_result(found, only)
            is_the_winners = only.has_won or (only.has_won is None and not only.merit.keys() & {"rank"})
            lists += [[only]] if is_the_winners and only.sides else []
        elif not lists:
            lists = [winners] if (winners := _best_of(people)) else []
            if not winners and len(people) > 1 and all(one.has_won is False for one in people):
                return replace(found, is_shared=True)
        return self._with_sides(found, lists, lines[0])

    def _with_own_result(self, found: Playtest, player: _Player) -> Playtest:
        side = next(
            (pair for kind in ("team", "faction", "seat") for pair in player.sides.items() if pair[0] == kind), None
        )
        if side is None:
            self.notes.append("A result of won or lost tells nothing here without the player's seat or faction.")
            self.used -= set(self.log.having("result"))
            return found
        return replace(found, side=side, is_won=int(bool(player.has_won)))

    def _with_sides(self, found: Playtest, lists: Sequence[Sequence[_Player]], line: Line) -> Playtest:
        """Add the winner's seat, faction and team, from each list of winners that the rows give."""
        sides: dict[str, int] = {}
        fixed = self.game_rules.teams if not callable(self.game_rules.teams) else ()
        for winners in lists:
            for one in winners:
                seat = one.sides.get("seat")
                if seat is not None and not 0 <= seat < (found.players or max(self.game_rules.players)):
                    heading = next(iter(self.log.having("winner", "seat")), "seat")
                    most = found.players or max(self.game_rules.players)
                    self.problems.append(f"{line.place}, column {heading}: expected a whole number from 1 to {most}.")
                for number in (number for number, team in enumerate(fixed) if seat in team):
                    one.sides["team"] = number
            teams = {one.sides.get("team") for one in winners}
            if len(winners) > 1 and (not self.game_rules.teams or len(teams) > 1):
                return replace(found, is_shared=True)
            own = {kind: number for kind, number in winners[0].sides.items() if kind == "team" or len(winners) == 1}
            if any(sides.setdefault(kind, number) != number for kind, number in own.items()):
                self.problems.append(f"{line.place}: its columns name different winners.")
        seat = None if fixed else sides.get("seat")  # With fixed teams, which of its seats is written says nothing.
        return replace(found, seat=seat, faction=sides.get("faction"), team=sides.get("team"))

    def _named(self, line: Line, heading: str, people: Sequence[_Player]) -> list[_Player] | None:
        """Return the winners that a cell names, as far as they can be told; or None for a draw."""
        cell = line.cells[heading]
        if cell.lower() in (*DRAWS, "none", "nobody", "all"):
            if heading in self._readable:
                self.used.add(heading)
            return None if heading in self._readable or cell.lower() in DRAWS else []
        parts = [cell] if self.names.side(cell) else parts_of(cell)
        winners = []
        for part, side in zip(parts, self.names.sides(cell)):
            known = [one for one in people if one.person == part.casefold() and one.sides and len(people) > 1]
            known = known or [one for one in people if side and side in one.sides.items() and len(people) > 1]
            if known:
                winners += known if side and side[0] == "team" else known[:1]
            elif side == ("seat", -1):  # 0 is for not recorded
                continue
            elif side and heading in self._readable:
                winners.append(_Player(dict([side])))
            elif heading in self._readable:
                expected = ["a seat's number", *legible(self.names.factions), *legible(self.names.teams), "draw"]
                self.problems.append(f"{line.place}, column {heading}: {unknown('winner', part, expected)}")
            else:
                self.notes.append(
                    f"The column {heading} seems to hold people's names, which don't say a seat or a side."
                )
                return []
        if winners:
            self.used.add(heading)
        return winners

    def _names_sides(self, heading: str) -> bool:
        """Tell whether a column of winners mostly holds seats, factions or teams, and so any other cell is a slip."""
        cells = [line.cells[heading] for line in self.log.lines if heading in line.cells]
        cells = [cell for cell in cells if cell.lower() not in DRAWS]
        fitting = sum(all(self.names.sides(cell)) or self.names.is_near(cell) for cell in cells)
        return 2 * fitting > len(cells) or not cells

    def _cells(self, lines: Iterable[Line], headings: Sequence[str]) -> list[tuple[Line, str]]:
        return [(line, heading) for line in lines for heading in headings if heading in line.cells]

    def _first(self, lines: Sequence[Line], headings: Sequence[str], read: Callable[[str], object]) -> float | None:
        """Return the number in the first of these cells that holds one."""
        values = (self._read(line, heading, read) for line, heading in self._cells(lines, headings))
        return next((value for value in values if isinstance(value, int | float)), None)

    def _read(self, line: Line, heading: str, read: Callable[[str], object]) -> object:
        try:
            value = read(line.cells[heading])
        except BadInput as error:
            self.problems.append(f"{line.place}, column {heading}: {str(error).rstrip('.')}.")
            return None
        if value is not False and value is not None:
            self.used.add(heading)
        return value


def _best_of(people: Sequence[_Player]) -> list[_Player]:
    """Return the winners by their marks or, where nobody has one, by rank or else by score."""
    if marked := [one for one in people if one.has_won]:
        return marked
    for measure in ("rank", "score"):
        rated = [one for one in people if measure in one.merit and (measure == "score" or one.merit[measure])]
        if len(rated) > 1 and any(one.merit[measure] for one in rated):
            top = max(one.merit[measure] for one in rated)
            return [one for one in rated if one.merit[measure] == top]
    return []
