"""The games that people played, from a log with a row for each game or for each player."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.report.playtest_columns import (
    Names,
    Use,
    words_of,
)
from evenhand.experiments.report.playtest_games import GameReader, Playtest
from evenhand.experiments.report.playtest_rows import Log, games_in, log_in
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.tables import MAX_PROBLEMS
from evenhand.simcore.kit.teams import team_names
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.wording import counted, listing, some

WORDS = {
    "players": "the number of players",
    "rounds": "rounds",
    "minutes": "minutes",
    "winner": "the winner",
    "result": "won or lost",
    "score": "a score",
    "rank": "a rank",
    "person": "who played",
    "seat": "a seat",
    "faction": "a faction",
    "team": "a team",
    "game": "which game a row is of",
}


class Reading(Frozen):
    """This says how a log was read. Its headings may be people's names, so no page shows them."""

    games: int
    rows: int
    columns: dict[str, str]  # what each gave
    passed_over: list[str]
    shared: int  # games with no sole winner
    minutes: float | None  # the mean
    may_be_minutes: bool  # whether the length's heading doesn't say that it is in rounds

    @property
    def summary(self) -> str:
        shared = f", {self.shared:,} of them with a shared win or a draw" if self.shared else ""
        return f"{counted(self.games, 'game')} from {counted(self.rows, 'row')}{shared}"


@dataclass(frozen=True)
class Playtests:
    games: list[Playtest]
    reading: Reading

    @property
    def usual_players(self) -> int | None:
        counts = Counter(one.players for one in self.games if one.players)
        return counts.most_common(1)[0][0] if counts else None


def read_log(path: Path, case: Resolved) -> Log:
    """Read a log's rows and columns, by the game's own words."""
    game = case.match.game
    teams = team_names(game.teams, max(game.players)) if callable(game.teams) else {}
    named_teams = {key: key.replace("-", " ") for key in teams if not key.isdigit()}
    names = Names(case.match.rulebook.factions, named_teams, game.faction_word)
    return log_in(path, names, game.title)


def read_playtests(log: Log, case: Resolved, is_joint: bool, note: Callable[[str], None]) -> Playtests:
    """Return a log's games, and say how they were read. `is_joint` is whether the game is solo or co-operative."""
    game = case.match.game
    groups, key = games_in(log, game.players, is_joint, game.shared_factions)
    reader = GameReader(log, case, is_joint, len(groups) < len(log.lines))
    found = [one for lines in groups if (one := reader.game(lines)) != Playtest()]
    if reader.problems:
        raise BadInput("\n".join(list(dict.fromkeys(reader.problems))[:MAX_PROBLEMS]))
    if all(one == Playtest(players=one.players, factions=one.factions) for one in found):
        hint = " ".join(reader.notes) or f"Its headings are {some(log.headings)}. Call them winner, rounds and so on."
        raise BadInput(f"{log.place}: no row has a winner or a length. {hint}")
    used = {heading: _words(log.uses[heading], case) for heading in log.headings if heading in {*reader.used, *key}}
    minutes = [one.minutes for one in found if one.minutes]
    reading = Reading(
        games=len(found),
        rows=len(log.lines),
        columns=used,
        passed_over=[heading for heading in log.headings if heading not in used],
        shared=sum(one.is_shared for one in found),
        minutes=sum(minutes) / len(minutes) if minutes else None,
        may_be_minutes=any(not words_of(one) & {"round", "rounds"} for one in reader.rounds),
    )
    passed = f" Passed over: {listing(reading.passed_over)}." if reading.passed_over else ""
    note(f"{log.place}: read {reading.summary}. {'; '.join(f'{a}: {b}' for a, b in used.items())}.{passed}")
    for said in dict.fromkeys([*log.notes, *reader.notes]):
        note(said)
    return Playtests(found, reading)


def refuse_unreadable(log: Log, case: Resolved) -> None:
    """Refuse a log whose fault doesn't depend on the kind of game, as finding that out takes compiling it."""
    faults = []
    for is_joint in (False, True):
        try:
            read_playtests(log, case, is_joint, lambda note: None)
        except BadInput as fault:
            faults.append(fault)
    if len(faults) == 2 and str(faults[0]) == str(faults[1]):
        raise faults[0]


def _words(use: Use, case: Resolved) -> str:
    what = WORDS[use.role].replace("faction", case.metadata.faction_word)
    if use.role == "score":
        what += f", where the {'highest' if case.metadata.objective.sign > 0 else 'lowest'} wins"
    return f"{what}, for seat {use.of[1] + 1}" if use.of and use.of[0] == "seat" else what
