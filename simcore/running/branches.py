"""Playing blocks of a match with branches, and counting them as a tally."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evenhand.simcore.kernel import forks as column
from evenhand.simcore.kernel.branching import brancher
from evenhand.simcore.kernel.forks import CENSUS_WIDTH, CERTAIN, FORK_WIDTH, NO_ITEM, STAGES, UNIT, Forks
from evenhand.simcore.kernel.workspace import Signal
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.kit.strategies import Planner, Strategy, Thinker
from evenhand.simcore.records.record import copy_of
from evenhand.simcore.running import programs
from evenhand.simcore.running.engine import Build, Engine, Keep, Played, received
from evenhand.simcore.running.repeats import imaginers
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.minds import layers_of
from evenhand.simcore.setups.players import Player
from evenhand.simcore.stats.estimates import Sample
from evenhand.simcore.stats.measures import GAMES, Ratio
from evenhand.simcore.stats.tally import Tally, products_of, split_among


@dataclass(frozen=True)
class Branching:
    """This says what to ask: about single items and pairs, or else about first moves. Items go by their numbers."""

    chances: Mapping[int, float] = field(default_factory=dict)  # the chance of branching a choice, by item
    pairs: Sequence[tuple[int, int]] = ()  # if there are any, only they are asked about
    openings: Sequence[int] = ()
    refusals: Mapping[int, int] = field(default_factory=dict)  # by item: one in so many who choose it also do without
    repeatable: Collection[int] = ()
    stage_rounds: int = 1
    is_probe: bool = False  # then an item's "worth" is how often a seat that wants it takes it
    notes_partners: bool = False
    seeks_kingmakers: bool = False

    @property
    def questions(self) -> Sequence[object]:
        return self.openings or self.pairs or list(self.chances)


class Brancher(Engine):
    """This engine plays a match with branches.

    Its sample's ratios are named `MEASURE.N`, for subject N, or for question N of the branching.
    """

    def __init__(self, match: Match, build: Build, branching: Branching, on_compile: Callable[[], None]) -> None:
        super().__init__(match, build, on_compile)
        self.branching = branching
        self.items = len(match.rulebook.items)
        self._subjects = self.items + max(match.game.kinds.values(), default=-1) + 1
        self.width = CENSUS_WIDTH * self._subjects + FORK_WIDTH * len(branching.questions) + column.TOTALS_WIDTH
        self._forks, self._spare = self._blank_forks()
        self._ratios = self._named_ratios()
        pairs = {(ratio.top, other) for ratio in self._ratios.values() for other in (ratio.top, ratio.bottom)}
        pairs |= {(ratio.bottom, ratio.bottom) for ratio in self._ratios.values()}
        self._products = [pair for pair in pairs if GAMES not in pair]
        if build == "python":
            self._kernel = brancher(match.game, self._scripts)
        else:
            self._kernel = programs.branching(match, build == "checked", on_compile)

    def __reduce__(self) -> tuple[object, ...]:
        return _received, (self.branching, *super().__reduce__()[1:])

    def sample(self, tally: Tally) -> Sample:
        return Sample(tally, self._ratios, self.match.setup.block_size, self.match.setup.max_rounds)

    def real_games(self, tally: Tally) -> tuple[Engine, range] | None:
        totals = self.width - column.TOTALS_WIDTH
        if tally.sums[totals + column.DRAWN]:
            return None
        return Engine(self.match, self.build), range(totals + column.MOVES, totals + column.UNFINISHED + 1)

    def bytes_kept(self, keep: Keep) -> int:
        return 8 * self.width

    def partners_in(self, tally: Tally) -> tuple[Any, Any]:
        """Return the counts and the total gains, by the item that was branched and an item that the seat had."""
        cells = np.array([tally.sums[self.width + cell] for cell in range(2 * self.items**2)], float)
        return cells[::2].reshape(self.items, -1), cells[1::2].reshape(self.items, -1) / UNIT

    def play(self, first: int, blocks: int, signal: Signal | None, keep: Keep) -> Played:
        work = copy_of(self._blank, spare=self._spare)
        forks = copy_of(self._forks)
        rows = np.zeros((blocks + 1, self.width), np.int64)  # one spare, as a cell is reached as the first of two
        partners = np.zeros(2 * self.items**2 if self.branching.notes_partners else 0, np.int64)
        forks.rows = rows.ctypes.data
        forks.partners = partners.ctypes.data if len(partners) else 0
        work.schedule.first_block = first
        work.schedule.blocks = blocks
        rows = rows[: self._run(work, forks, signal)]
        used = set(np.flatnonzero(rows.any(axis=0)).tolist())
        pairs = [(one, other) for one, other in self._products if one in used and other in used]
        sums = {cell: total for cell, total in enumerate(rows.sum(axis=0).tolist()) if total}
        sums |= {self.width + int(cell): int(partners[cell]) for cell in partners.nonzero()[0]}
        tally = Tally(len(rows), Counter(sums), products_of(rows, rows, pairs))
        if self.learners > 1:
            tally += split_among(self.learners, first, rows)
        return Played(tally, rows, np.empty((0, 0)))

    def replay(self, index: int, listen: Any, audit: bool = False) -> BaseState:
        """Play a game's block again in plain Python, only to find why the game or one of its branches failed."""
        plain = Brancher(self.match, "python", self.branching, lambda: None)
        plain.play(index // self.match.setup.block_size, 1, None, Keep())
        return self.match.game.state()

    def _game_name(self, index: int) -> str:
        return f"{super()._game_name(index)} or a branch of it"

    def _column(self, question: int) -> int:
        return CENSUS_WIDTH * self._subjects + FORK_WIDTH * question

    def _blank_forks(self) -> tuple[Forks, int]:
        """Return the initial Forks record, and the room that a saved game takes after the workspace."""
        forks = Forks()
        asked = self.branching
        forks.items = self.items
        forks.subjects = self._subjects
        forks.width = self.width
        forks.imaginers = imaginers(self.match)
        forks.cooperative = self.survey.cooperative
        forks.is_probe = asked.is_probe
        forks.has_openings = bool(asked.openings)
        forks.seeks_kingmakers = asked.seeks_kingmakers
        forks.has_refusals = bool(asked.refusals)
        forks.stage_rounds = asked.stage_rounds
        for item in asked.repeatable:
            forks.is_repeatable[item] = True
        listed = [(number, item, NO_ITEM, 0) for number, item in enumerate(asked.chances)]
        if asked.pairs:
            listed = [(number, *order, 0) for number, pair in enumerate(asked.pairs) for order in (pair, pair[::-1])]
        if asked.openings:
            listed = [(number, NO_ITEM, NO_ITEM, move) for number, move in enumerate(asked.openings)]
        forks.count = len(listed)
        for fork, (number, item, partner, move) in zip(forks.fork, listed):
            fork.item = item
            fork.partner = partner
            fork.opening = move
            fork.column = self._column(number)
            fork.chance = round(CERTAIN * min(1, asked.chances.get(item, 0)))
            fork.refused_one_in = asked.refusals.get(item, 0)
        forks.saved_at = start = len(self._blank._buffer)
        end = start + self.match.game.state._dtype.itemsize
        for index, strategy in enumerate(self.match.strategies):
            forks.saved_mind_at[index] = end + -end % 8
            end = forks.saved_mind_at[index] + strategy.mind._dtype.itemsize
            forks.planner_at[index] = _planner_in(strategy, self.match.setup.strategies[index].player)
        return forks, end - start

    def _named_ratios(self) -> dict[str, Ratio]:
        totals = self.width - column.TOTALS_WIDTH
        ratios = {
            "moves": Ratio(totals + column.MOVES, is_rate=False),
            "rounds": Ratio(totals + column.ROUNDS, is_rate=False),
            "kingmade": Ratio(totals + column.KINGMADE),
            "unfinished": Ratio(totals + column.UNFINISHED),
            "unfinished_branches": Ratio(totals + column.UNFINISHED_BRANCHES, totals + column.BRANCHES),
        }
        players = self.match.setup.players
        rounds = 1, self.match.setup.max_rounds
        for subject in range(self._subjects):
            at = CENSUS_WIDTH * subject
            ratios |= {
                f"offered.{subject}": Ratio(at + column.OFFERED, scale=players),
                f"choices.{subject}": Ratio(at + column.CHOICES, is_rate=False),
                f"choosers.{subject}": Ratio(at + column.CHOSEN, is_rate=False),
                f"copies.{subject}": Ratio(at + column.COPIES, scale=players, is_rate=False, limits=(0, math.inf)),
                f"taken.{subject}": Ratio(at + column.TAKEN, at + column.OFFERED),
                f"first_round.{subject}": Ratio(at + column.FIRST_ROUND, at + column.TAKEN, 1, False, rounds),
                f"had.{subject}": Ratio(at + column.HOLDERS, scale=players),
                f"win_rate.{subject}": Ratio(at + column.WINS, at + column.HOLDERS, UNIT),
            }
        rewards = gains = (-math.inf, math.inf)
        if self.match.game.objective.is_rate and not self.branching.is_probe:
            rewards = 0, 1
            gains = (-2, 2) if self.branching.pairs else (-1, 1)  # a pair's is a difference of two differences
        ratios["result"] = Ratio(totals + column.RESULTS, GAMES, UNIT * players, False, rewards)
        ratios["own_result"] = Ratio(totals + column.OWN_RESULT, GAMES, UNIT, False, rewards)
        means = {"neither": column.NEITHER, "first": column.FIRST, "second": column.SECOND}
        for number in range(len(self.branching.questions)):
            at = self._column(number)
            branched, usual = at + column.BRANCHED, at + column.USUAL_BRANCHED
            ratios |= {
                f"{name}.{number}": Ratio(at + own, branched, UNIT, False, rewards) for name, own in means.items()
            }
            ratios |= {
                f"worth.{number}": Ratio(at + column.GAIN, branched, UNIT, False, gains),
                f"branched.{number}": Ratio(branched),
                f"usual.{number}": Ratio(usual, branched),
                f"usual_worth.{number}": Ratio(at + column.USUAL_GAIN, usual, UNIT, False, gains),
            }
        for number, item in enumerate(self.branching.chances):
            if item in self.branching.refusals:
                at = self._column(number)
                ratios |= {
                    f"refused.{number}": Ratio(at + column.REFUSALS, is_rate=False),
                    f"without.{number}": Ratio(at + column.ALL_LOSS, GAMES, UNIT * players, False, gains),
                    f"copy_worth.{number}": Ratio(at + column.LOSS, at + column.LOST_COPIES, UNIT, False, gains),
                }
                for stage in range(STAGES):
                    own = at + column.BY_STAGE + 2 * stage
                    ratios[f"worth.{number}.{stage}"] = Ratio(
                        own + column.GAIN, own + column.BRANCHED, UNIT, False, gains
                    )
        return ratios


def _planner_in(strategy: Strategy, player: Player) -> int:
    """Return the offset of the planner in a strategy's mind, or -1.

    A search's guide plays the other seats too, so it doesn't count.
    """
    for offset, layer, _ in layers_of(strategy, player):
        if issubclass(layer.mind, Planner):
            return offset
        if issubclass(layer.mind, Thinker):
            break
    return -1


def _received(branching: Branching, sent: tuple[Match, Build, programs.Evidence]) -> Brancher:
    engine = received(*sent)
    return Brancher(engine.match, engine.build, branching, lambda: None)
