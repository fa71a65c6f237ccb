"""Which lines of a step may a seat hear? Those that would be the same, whatever lay hidden from it afterwards.

The step is run again with other hidden cards, other luck and, for a rival, other moves. A run counts only if the seat
then sees all that it really does. So a line may name what the step has just made public.
"""

import functools
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.simcore.kernel.observation import ABSENT, observation_table
from evenhand.simcore.kernel.viewing import Viewer
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.secrets import Secrets
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.records.primitives import Aside
from evenhand.simcore.records.record import copy_of, dtype_of, parts_of
from evenhand.simcore.running.draws import Step, calls_in_step, legal_moves, rerun, shuffled_pile

REDEALS = 24
LEAST_REDEALS = 6  # however many runs they take
CARD_RUNS = 200  # that further redeals may take
LUCK_RUNS = 1500  # the same, for the draws at one line of the game
OTHER_LUCKS = 100
OTHER_MOVES = 24
SWAPS = 12  # that are tried for one place of a shuffled pile


class _Outcome(Enum):
    NOTICED = auto()  # the seat would see a difference, or the step fails
    SAME = auto()
    HIDDEN = auto()  # it differs only in what the seat can't see


class Overhearing:
    """This tries variations of one step, and keeps in `withheld` the indexes of the lines that they change.

    A line that was told `to` some seats has no index, as the game has said who hears it.
    """

    def __init__(self, viewer: Viewer, seat: int, step: Step, before: BaseState) -> None:
        self._viewer = viewer
        self._seat = seat
        self._step = step
        self._before = before
        self._luck = random.Random(0)
        self._runs = 0
        self._counts: list[int] = []  # of each draw
        self._drawn: list[int] = []
        self._shuffles: list[list[int]] = []  # the draws of each of the kit's
        self._by_line: dict[object, list[int]] = defaultdict(list)  # the other draws
        self.withheld: set[int] = set()
        ran = rerun(step, before, self._note)
        assert ran is not None, "a step that the game has made can be made again"
        self._after = _bytes_of(ran[0])
        self._lines = _open_lines(ran[1])
        self._is_seen, self._is_hidden = _masks(viewer, ran[0], seat)

    def vary_cards(self) -> None:
        """Redeal what was hidden before the step, but for what the step brings to light."""
        real = _bytes_of(self._before)
        slots = _slots(self._viewer.game)
        last_run = self._runs + CARD_RUNS

        def attempt(redealt: NDArray[np.uint8], changed: Sequence[int]) -> _Outcome:
            state = copy_of(self._before)
            state._buffer[: len(real)] = np.where(np.isin(slots, changed), redealt, real).data
            return self._try(self._step, state)

        for key in range(REDEALS):
            if key < LEAST_REDEALS or self._runs < last_run:
                redealt = _bytes_of(self._viewer.determinized(self._before, self._seat, key))
                _in_halves(partial(attempt, redealt), np.unique(slots[(redealt != real) & (slots >= 0)]).tolist())

    def vary_luck(self) -> None:
        """Change the step's own draws. A die that leaves nothing hidden was rolled in the open."""
        for draws in self._shuffles:
            self._vary_shuffle(draws)
        for draws in self._by_line.values():
            last_run = self._runs + LUCK_RUNS
            for _ in range(OTHER_LUCKS):
                if self._runs < last_run:
                    _in_halves(self._redraw, draws)

    def vary_move(self, move: int, step_for: Callable[[int], Step]) -> None:
        """Try the other moves that a rival might have made, as the move itself may be a hidden card."""
        others = self._nearest(self._legal(self._before), move)
        if _Outcome.SAME in [self._try(step_for(other), self._before) for other in others]:
            return  # the choice leaves no trace, so it is one that is said aloud
        if not (_bytes_of(self._before) != self._after)[self._is_hidden].any():
            return  # it has put nothing out of sight
        for key in range(LEAST_REDEALS):
            state = self._viewer.determinized(self._before, self._seat, key)
            for _, at in parts_of(type(state), Stream):
                end = at + Stream._dtype.itemsize
                state._buffer[at:end] = self._before._buffer[at:end]
            moves = self._legal(state)
            if move not in moves:
                for other in self._nearest(moves, move):
                    self._try(step_for(other), state)

    def _vary_shuffle(self, draws: Sequence[int]) -> None:
        """Find the places of a shuffled pile whose cards stay hidden, by swapping them. Then shuffle those."""
        order = _order_from([self._drawn[draw] for draw in draws])

        def attempt(targets: Sequence[int], sources: Sequence[int]) -> _Outcome:
            other = list(order)
            for place, source in zip(targets, sources):
                other[place] = order[source]
            return self._try(self._step, self._before, dict(zip(draws, _draws_for(other))))

        places = range(len(order))
        hidden: list[int] = []
        for share in (1, 2):  # cards are dealt from the top, so the bottom of a pile is often hidden whole
            bottom = places[: len(order) // share]
            if not hidden and len(bottom) > SWAPS and attempt(bottom, [*bottom[1:], 0]) is _Outcome.HIDDEN:
                hidden += bottom
        for place in places[len(hidden) :]:
            noticed = 0
            for _ in range(SWAPS):
                partner = self._luck.choice(hidden or places)
                outcome = attempt([place, partner], [partner, place])
                noticed += outcome is _Outcome.NOTICED
                if outcome is _Outcome.HIDDEN:
                    hidden += {place, partner}.difference(hidden)
                if outcome is _Outcome.HIDDEN or (hidden and noticed == 2):
                    break
        for _ in range(REDEALS if hidden else 0):
            attempt(hidden, self._luck.sample(hidden, len(hidden)))

    def _redraw(self, draws: Sequence[int]) -> _Outcome:
        return self._try(self._step, self._before, {draw: self._luck.randrange(self._counts[draw]) for draw in draws})

    def _try(self, step: Step, before: BaseState, draws: dict[int, int] | None = None) -> _Outcome:
        """Run a variation, with other values for some draws, and withhold the lines that give it away."""
        values = (draws.get(index) for index in range(len(self._drawn))) if draws else iter(())

        def draw(state: BaseState, count: int, drawn: int) -> int:
            value = next(values, None)
            return drawn if value is None else value % count

        self._runs += 1
        ran = rerun(step, before, draw if draws else None)
        if ran is None:
            return _Outcome.NOTICED
        differs = _bytes_of(ran[0]) != self._after
        if differs[self._is_seen].any():
            return _Outcome.NOTICED
        is_hidden = differs[self._is_hidden].any()
        if is_hidden or before is not self._before:
            lines = _open_lines(ran[1])
            is_aligned = len(lines) == len(self._lines)
            for index, line in enumerate(self._lines):
                is_kept = line == lines[index] if is_aligned else line in lines
                if not is_kept:
                    self.withheld.add(index)
        return _Outcome.HIDDEN if is_hidden else _Outcome.SAME

    def _note(self, state: BaseState, count: int, drawn: int) -> int:
        calls = calls_in_step()
        if shuffled_pile(calls) is None:
            self._by_line[tuple((call.f_code, call.f_lasti) for call in calls)].append(len(self._drawn))
        elif self._shuffles and self._counts[self._shuffles[-1][-1]] > 2:  # a shuffle's last draw is one of two
            self._shuffles[-1].append(len(self._drawn))
        else:
            self._shuffles.append([len(self._drawn)])
        self._counts.append(count)
        self._drawn.append(drawn)
        return drawn

    def _legal(self, state: BaseState) -> list[int]:
        return legal_moves(self._viewer.game, self._viewer.rulebook.rules, state)

    def _nearest(self, moves: Sequence[int], move: int) -> list[int]:
        """Return some other moves: those listed closest to this one, as they are most like it."""
        place = moves.index(move) if move in moves else 0
        nearest = sorted(range(len(moves)), key=lambda index: abs(index - place))
        return [moves[index] for index in nearest if moves[index] != move][:OTHER_MOVES]


def _in_halves(attempt: Callable[[Sequence[int]], _Outcome], changes: Sequence[int]) -> None:
    """Make some changes together. If the seat would notice, make each half of them alone."""
    if changes and attempt(changes) is _Outcome.NOTICED and len(changes) > 1:
        _in_halves(attempt, changes[: len(changes) // 2])
        _in_halves(attempt, changes[len(changes) // 2 :])


def _order_from(draws: Sequence[int]) -> list[int]:
    """Return the order that the Fisher-Yates shuffle makes with these draws."""
    order = list(range(len(draws) + 1))
    for place, other in zip(reversed(range(len(order))), draws):
        order[place], order[other] = order[other], order[place]
    return order


def _draws_for(wanted: Sequence[int]) -> list[int]:
    """Return the draws with which the Fisher-Yates shuffle makes this order."""
    order = list(range(len(wanted)))
    draws = []
    for place in range(len(order) - 1, 0, -1):
        other = order.index(wanted[place])
        order[place], order[other] = order[other], order[place]
        draws.append(other)
    return draws


def _open_lines(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if not isinstance(line, Aside)]


def _bytes_of(state: BaseState) -> NDArray[np.uint8]:
    return np.frombuffer(bytes(state), np.uint8)


def _masks(viewer: Viewer, state: BaseState, seat: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return which bytes of a state a seat sees, and which are hidden from it. Bookkeeping and luck are neither."""
    table = observation_table(type(state))
    parts = {part.path: part for part in table.parts}
    is_seen = np.zeros(state._dtype.itemsize, bool)
    is_hidden = is_seen.copy()
    for _, at in parts_of(type(state), Secrets):
        is_hidden[at : at + Secrets._dtype.itemsize] = True
        revealed = Secrets._fields["revealed"]  # even if no view has it
        is_seen[at + revealed.offset :][: dtype_of(revealed.kind).itemsize] = True
    for name in ("ending", "winners"):
        is_seen[parts[name,].offset :][: parts[name,].kind.itemsize] = True
    for seen in viewer.look(state, seat):
        cell = table.cells(parts[seen.part.path])[seen.indexes]
        values: list[Any] = seen.value if isinstance(seen.value, list) else [seen.value]
        for place, value in enumerate(values):
            (is_hidden if value is None else is_seen)[cell.values_at + place * cell.width :][: cell.width] = True
        if cell.count_at != ABSENT:
            is_seen[cell.count_at :][:4] = True
        if cell.shown_at != ABSENT:  # everyone knows who has seen which place
            is_seen[cell.shown_at :][: 2 * len(values)] = True
    return is_seen, is_hidden


@functools.lru_cache(maxsize=8)
def _slots(game: Game) -> NDArray[np.int64]:
    """Give each byte of a state the offset of its number or card. A stream's get -1, and any others share one."""
    state = game.state
    table = observation_table(state)
    slots = np.full(state._dtype.itemsize, state._dtype.itemsize)
    for part in table.parts:
        if part.sight.is_bookkeeping:
            continue
        for cell in table.cells(part).values():
            places = np.arange(cell.capacity * cell.width) // cell.width
            slots[cell.values_at :][: len(places)] = cell.values_at + places * cell.width
    for _, at in parts_of(state, Stream):
        slots[at : at + Stream._dtype.itemsize] = -1
    return slots
