"""Who sits where when two entrants meet."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.simcore.setups.setup import Entrant


@dataclass(frozen=True)
class Side:
    entrant: Entrant
    faction: str | None = None


def splits(players: int) -> list[int]:
    """Return how many seats the first of a pair takes at an even table: half, or for an odd table either way."""
    return sorted({players // 2, (players + 1) // 2})


class Table(NamedTuple):
    """This is how one run of a pairing is seated."""

    first: tuple[int, ...]  # the seats of the first of the pair
    other: tuple[int, ...]
    is_even: bool  # whether it counts for the matrix
    is_fixed: bool = False  # whether everyone keeps their seat, so that partners play alike


def tables_for(base: Resolved, is_dealt: bool, with_alone: bool) -> list[Table]:
    """Return the tables of a pairing. Where partners are set by their seats, whole teams are shared out."""
    players = base.match.setup.players
    if is_dealt:
        return [Table((0,), (1,), is_even=True)]

    def table(seats: Sequence[int], is_even: bool, is_fixed: bool = False) -> Table:
        return Table(tuple(seats), tuple(seat for seat in range(players) if seat not in seats), is_even, is_fixed)

    declared = base.match.game.teams
    listed = [] if callable(declared) or base.metadata.cooperative else declared
    teams = [own for team in listed if (own := [seat for seat in team if seat < players])]
    even = splits(players)
    by_teams = []
    if 1 < len(teams) < players:
        even = []
        chosen = (some for count in splits(len(teams)) for some in itertools.combinations(teams, count))
        by_teams = [table(list(itertools.chain(*some)), is_even=True, is_fixed=True) for some in chosen]
    counts = sorted({*even, *([1, players - 1] if with_alone else [])})
    return by_teams + [table(range(count), count in even) for count in counts]


def seated(options: Options, base: Resolved, table: Table, one: Side, other: Side) -> Options:
    """Return the options with a pair at a table, and the usual strategy in any seats that are left."""
    setup = base.match.setup
    sides = [one if seat in table.first else other for seat in range(len(table.first) + len(table.other))]
    rest = [setup.strategies[0].labelled("_rest")] * (setup.players - len(sides))
    return replace(
        options,
        players=setup.players,
        strategies=[*(side.entrant for side in sides), *rest],
        factions=[side.faction for side in sides if side.faction],
        fixed_seats=table.is_fixed,
    )
