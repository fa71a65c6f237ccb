"""How many different games a run has, where nothing in them is left to chance.

Until its first draw, a game depends only on who sits where. So one game of each seating shows whether any game draws,
and the answer is the same however the run was shared among workers. See docs/statistics.md.
"""

import contextlib
import io
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from evenhand.simcore.kernel.drawing import draw_finder
from evenhand.simcore.kernel.seating import Seating, draw_order
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.kit.strategies import ChooseMove, Lookahead
from evenhand.simcore.records.primitives import part
from evenhand.simcore.records.record import copy_of, parts_of
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.running.interrupts import interruptibly
from evenhand.simcore.running.survey import unobserved
from evenhand.simcore.running.workspaces import block_key, shuffles
from evenhand.simcore.setups.match import Match

REPLAYED = 30  # blocks, which must repeat move for move where a player looks ahead

Order = tuple[int, ...]  # the players by seat, each as the first player who is just like it
Choices = tuple[object, ...]  # a game's factions, and then each seat that chose with its move


def imaginers(match: Match) -> int:
    """Return a bit for each player who looks ahead and never slips. It draws to imagine games, whatever it chooses."""
    pairs = enumerate(zip(match.setup.strategies, match.strategies))
    return sum(1 << index for index, (one, own) in pairs if issubclass(own.mind, Lookahead) and not one.mistakes)


def distinct_games(engine: Engine, blocks: int, are_alike: bool) -> int | None:
    """Return how many different games the first blocks have, or None if chance has a part in them.

    `are_alike` says whether all those blocks had the same counts.
    """
    match = engine.match
    excused = imaginers(match)
    if not blocks or (excused and (blocks < REPLAYED or not are_alike)):
        return None
    if not are_alike and _seatings(match) <= match.setup.players:  # every block has all the seatings, so they drew
        return None
    has_drawn = draw_finder(match.game)
    by_end: dict[bytes, list[int]] = {}
    with unobserved(), contextlib.redirect_stderr(io.StringIO()):
        for index in _one_of_each_seating(match, blocks):
            seating, state = interruptibly(partial(engine.one_game, index))
            if has_drawn(state, seating, block_key(match, index // match.setup.block_size), excused):
                return None
            by_end.setdefault(_without_luck(state), []).append(index)
        if excused:
            return _count_by_replaying(engine)
        return sum(len(set(_choices(engine, alike))) if len(alike) > 1 else 1 for alike in by_end.values())


def _count_by_replaying(engine: Engine) -> int | None:
    """Count the games of the first blocks, unless the same players in the same seats ever chose differently."""
    match = engine.match
    games = list(_orders(match, REPLAYED))
    seen: dict[tuple[Order, int], Choices] = {}
    for (index, order), choices in zip(games, _choices(engine, [index for index, _ in games])):
        learner = index // match.setup.block_size % engine.learners
        if seen.setdefault((order, learner), choices) != choices:
            return None
    return len(set(seen.values()))


def _kinds(match: Match) -> list[int]:
    """Return, for each player, the first one who differs from it at most in its label."""
    setup = match.setup
    players = [(one.labelled(""), setup.factions[index : index + 1]) for index, one in enumerate(setup.strategies)]
    return [players.index(player) for player in players]


def _seatings(match: Match) -> int:
    """Return how many different ways there are to seat the players."""
    if not shuffles(match.setup):
        return 1
    return math.factorial(match.setup.players) // math.prod(map(math.factorial, Counter(_kinds(match)).values()))


def _orders(match: Match, blocks: int) -> Iterator[tuple[int, Order]]:
    """Yield each game's index, and who sits where in it."""
    setup = match.setup
    kinds = _kinds(match)
    seating = Seating()
    seating.shuffles = shuffles(setup)
    for block in range(blocks):
        draw_order(seating, setup.players, block_key(match, block))
        order = [kinds[seating.order[seat]] for seat in range(setup.players)]
        for rotation in range(setup.block_size):
            yield block * setup.block_size + rotation, (*order[rotation:], *order[:rotation])


def _one_of_each_seating(match: Match, blocks: int) -> Iterator[int]:
    seen = set[Order]()
    possible = _seatings(match)
    for index, order in _orders(match, blocks):
        if order not in seen:
            seen.add(order)
            yield index
        if len(seen) == possible:
            return


def _without_luck(state: BaseState) -> bytes:
    copy = copy_of(state)
    for _, offset in parts_of(type(state), Stream):
        part(copy, offset, Stream)._seed(0, 0)
    return bytes(copy)


def _choices(engine: Engine, indexes: Sequence[int]) -> Iterator[Choices]:
    """Play each game again in plain Python, to note its moves. The players stay compiled, as they may be slow."""
    made: list[tuple[int, int]] = []

    def noting(player: int, plain: ChooseMove) -> ChooseMove:
        own = plain if engine.build == "python" else engine.compiled_alone(player)

        def choose(state: Any, rules: Any, mind: Any, moves: Any) -> int:
            move = own(state, rules, mind, moves)
            made.append((state.seat, move))
            return move

        return choose

    plain = Engine(engine.match, "python")
    for player in range(engine.match.setup.players):
        plain.with_strategy(player, partial(noting, player))
    for index in indexes:
        made.clear()
        state = plain.replay(index, lambda *told: None)
        yield tuple(state.faction), *made
