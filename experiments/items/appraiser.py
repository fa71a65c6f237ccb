"""Measuring one setup's items by branching its games.

The branches are paired rollouts, on common random numbers. docs/methods.md gives the method.
"""

import copy
import functools
import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal

from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.experiments.session.trial import Trial
from evenhand.simcore.kernel.forks import CENSUS_WIDTH, OPTIONAL, STAGES
from evenhand.simcore.kit.chance import derive_seed
from evenhand.simcore.running.branches import Branching
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import ALPHA, Estimate, Sample

MOVE_BUDGET = 25_000_000
MOST_BRANCHES = 20_000  # of each item, by default
BRANCHES_A_GAME = 8  # of all items together: with more, one deal would weigh too much
OFFERS_A_GAME = 3  # so many are branched, beside the refusals
PILOT = 1000
SLOW_PILOT = 10
SCOUTING = 0.2  # times the games of a run, to pick each item's best moments beforehand
AGAIN_AND_AGAIN = 2.5  # times in a game, for a seat that takes it whenever it can
LEAST_BRANCHES = 30  # with fewer, nothing can be told


class Item(Frozen):
    id: str
    name: str
    offered: Estimate | None  # the share of players who could take it at some time
    taken: Estimate | None  # the share of those who did
    first_round: Estimate | None  # in which they did
    had: Estimate | None  # the share of players who end with it
    win_rate: Estimate | None  # of those
    worth: Estimate | None  # over all the choices at which it is on offer
    worth_when_taken: Estimate | None  # over those at which the players take it
    is_optional: bool  # whether a player ever had the choice
    is_repeatable: bool  # if so, it was barred for a round only to measure its worth
    branches: int
    without: Estimate | None = None  # what one player loses by doing without it all game
    gain: Estimate | None = None  # of one copy at its best moments, unless those were too few
    moments: Literal["taken", "offered"] = "offered"  # those at which the players take it, or at which they could
    rounds: tuple[int, int | None] | None = None  # the first and any last, if only those offers count


class Appraiser:
    def __init__(
        self, case: Resolved, session: Session, subjects: Collection[int] | None = None, moves: float = MOVE_BUDGET
    ) -> None:
        """Measure the items whose numbers are the `subjects`: by default, all. `moves` is the default budget."""
        self.case = case
        self.session = session
        self.names = list(case.match.rulebook.items.items())
        self.subjects = list(range(len(self.names)) if subjects is None else subjects)
        self.moves = moves
        self.is_slow = case.build == "python" or any(one.is_slow for one in case.match.strategies)
        self._best: dict[int, int | None] = {}  # of items that aren't best when taken: a stage, or None for any offer

    def reseeded(self, purpose: str) -> Resolved:
        """Return the case with luck that no other stage has seen."""
        match = self.case.match
        seed = derive_seed(match.setup.seed, purpose)
        return replace(self.case, match=match.seating(match.setup.strategies, seed=seed))

    def following_up(self, subjects: Collection[int]) -> "Appraiser":
        """Return an appraiser of a few of the same items, at the same moments, on fresh luck."""
        closer = copy.copy(self)
        closer.case = self.reseeded("follow-up")
        closer.subjects = list(subjects)
        return closer

    @functools.cached_property
    def pilot(self) -> Sample:
        """Measure how often each item is on offer, and how often it can be taken."""
        chances = dict.fromkeys(self.subjects, min(1, 4 / max(1, len(self.subjects))))
        trial = self.session.branched(self.reseeded("pilot"), Branching(chances, is_probe=True))
        return trial.play_to(SLOW_PILOT if self.is_slow else PILOT).sample()

    @functools.cached_property
    def repeatable(self) -> set[int]:
        times = (self.pilot.estimate(f"worth.{number}").value or 0 for number in range(len(self.subjects)))
        return {item for item, often in zip(self.subjects, times) if often >= AGAIN_AND_AGAIN}

    def branching(self, items: Sequence[int], each: float) -> Branching:
        """Plan to branch each item about `each` times a game, or whenever it is on offer if that is less."""
        chances = {item: each / max(each, self._a_game(f"choices.{item}")) for item in items}
        stage_rounds = max(1, math.ceil((self._a_game("rounds") - 1) / (STAGES - 1)))
        return Branching(chances, repeatable=self.repeatable, stage_rounds=stage_rounds)

    def _with_refusals(self) -> Branching:
        each = rate_for(sum(self._a_game(f"choosers.{item}") > 0.1 for item in self.subjects))
        refusals = {item: max(1, round(self._a_game(f"choosers.{item}") / each)) for item in self.subjects}
        offers = self.branching(self.subjects, min(1, OFFERS_A_GAME / max(1, len(self.subjects))))
        return replace(offers, refusals=refusals)

    def _a_game(self, name: str) -> float:
        return self.pilot.estimate(name).value or 0

    def usual_games(self, share: float, cost: float, most: float = MOST_BRANCHES) -> int:
        """Return the games that a share of the budget buys, so that a command gives the same answer anywhere.

        `cost` is that of the branches of one game, in games.
        """
        if self.is_slow:
            return 2 * SLOW_PILOT
        affordable = share * self.moves / (20 + self._a_game("moves")) / (1.5 + cost)
        return int(float(f"{max(100, min(affordable, most)):.2g}"))

    def effort(self, given: Effort, share: float) -> Effort:
        """Return the effort that was given or, by default, what a share of the budget buys."""
        if not given.is_default:
            return given
        plan = self._with_refusals()
        offers = sum(chance * self._a_game(f"choices.{item}") for item, chance in plan.chances.items())
        refusals = sum(self._a_game(f"choosers.{item}") / one_in for item, one_in in plan.refusals.items())
        most = MOST_BRANCHES / rate_for(len(self.subjects))
        return Effort(self.usual_games(share, (offers + refusals / 2) * (1 + SCOUTING), most))

    def scout(self, effort: Effort) -> None:
        """Pick each item's best moments, on games of their own, so that a lucky pick can't flatter it.

        They are those at which the players take it, unless that is seldom, or a stage of the game is clearly better.
        """
        trial = self.session.branched(self.reseeded("scouting"), self._with_refusals())
        sample = trial.play_to(math.ceil(SCOUTING * effort.likely)).sample().as_if_drawn
        for number, item in enumerate(self.subjects):
            names = {stage: f"worth.{number}.{stage}" for stage in range(STAGES)}
            floors = {
                stage: sample.estimate(name, ALPHA / STAGES).bounds[0]
                for stage, name in names.items()
                if _count(sample, name) >= 2 * SCOUTING * LEAST_BRANCHES
            }
            best = max(floors, key=floors.__getitem__, default=None)
            is_seldom_taken = _refusals(sample, number) < min(
                2 * SCOUTING * LEAST_BRANCHES, _count(sample, f"worth.{number}") / 10
            )
            if is_seldom_taken or (
                best is not None and floors[best] > sample.estimate(f"copy_worth.{number}").bounds[1]
            ):
                self._best[item] = best

    def trial(self) -> Trial:
        return self.session.branched(self.case, self._with_refusals())

    def play(self, trial: Trial, effort: Effort) -> Trial:
        """Play the trial, which after Ctrl-C holds what was finished."""

        def watched() -> list[float]:
            sample = trial.sample()
            usual = sample.as_if_drawn.estimate("own_result").margin
            margins = [item.worth.margin for item in self.items(sample) if item.worth]
            return [self.case.metadata.objective.as_share(one, usual, trial.games) for one in margins] or [0]

        return trial.play(effort, watched)

    def appraise(self, effort: Effort, share: float) -> list[Item]:
        effort = self.effort(effort, share)
        self.scout(effort)
        return self.items(self.play(self.trial(), effort).sample())

    def items(self, sample: Sample) -> list[Item]:
        """Return each item's measures. The intervals of its worth, and of doing without it, hold for all at once."""
        branches = [_count(sample, f"worth.{number}") for number in range(len(self.subjects))]
        alpha = ALPHA / max(1, sum(map(bool, branches)))
        found = []
        for number, item in enumerate(self.subjects):
            census = ("offered", "taken", "first_round", "had", "win_rate")
            facts = {
                "id": self.names[item][0],
                "name": self.names[item][1],
                **{name: known(sample, f"{name}.{item}") for name in census},
                "worth": known(sample, f"worth.{number}", alpha),
                "worth_when_taken": known(sample, f"usual_worth.{number}", alpha),
                "is_optional": was_optional(sample, item),
                "is_repeatable": item in self.repeatable,
                "branches": branches[number],
                "without": known(sample, f"without.{number}", alpha) if was_optional(sample, item) else None,
            }
            found.append(Item.model_validate(facts | self._at_its_best(sample, number, item)))
        return found

    def _at_its_best(self, sample: Sample, number: int, item: int) -> dict[str, object]:
        if item not in self._best:
            is_told = _refusals(sample, number) >= LEAST_BRANCHES
            return {"gain": known(sample, f"copy_worth.{number}") if is_told else None, "moments": "taken"}
        stage = self._best[item]
        name = f"worth.{number}" if stage is None else f"worth.{number}.{stage}"
        gain = known(sample, name) if _count(sample, name) >= LEAST_BRANCHES else None
        return {
            "gain": gain,
            "rounds": None if stage is None else _rounds_of(stage, self.branching((), 1).stage_rounds),
        }


def _rounds_of(stage: int, stage_rounds: int) -> tuple[int, int | None]:
    if stage == 0:
        return 1, 1
    return 2 + (stage - 1) * stage_rounds, None if stage == STAGES - 1 else 1 + stage * stage_rounds


def _count(sample: Sample, name: str) -> int:
    """Return how many branches a mean is of."""
    return sample.total(sample.ratios[name].bottom)


def _refusals(sample: Sample, number: int) -> int:
    return sample.total(sample.ratios[f"refused.{number}"].top)


def rate_for(questions: int) -> float:
    """Return how many times a game each of so many questions is asked."""
    return min(1, BRANCHES_A_GAME / max(1, questions))


def optional_among(case: Resolved, session: Session) -> set[str]:
    """Return the items and kinds of move that a player was ever free both to take and to leave."""
    sample = Appraiser(case, session, ()).pilot
    items = case.match.rulebook.items
    kinds = {name for name, kind in case.match.game.kinds.items() if was_optional(sample, len(items) + kind)}
    return kinds | {name for number, name in enumerate(items) if was_optional(sample, number)}


def was_optional(sample: Sample, subject: int) -> bool:
    return sample.total(CENSUS_WIDTH * subject + OPTIONAL) > 0


def known(sample: Sample, name: str, alpha: float = ALPHA) -> Estimate | None:
    found = sample.estimate(name, alpha)
    return None if found.value is None else found
