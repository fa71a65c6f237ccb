"""How two players differ: which moves and items each takes, how often, and when."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.evaluation import Competitor, building_on
from evenhand.experiments.training.setup import TrainingSetup
from evenhand.experiments.training.trajectories import Trajectories, collect, recordable
from evenhand.simcore.kernel.viewing import Viewer
from evenhand.simcore.kit.moves import MAX_KINDS
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.players import Learned
from evenhand.simcore.setups.setup import Entrant, Frozen
from evenhand.simcore.stats.estimates import ALPHA, Estimate, quantile
from evenhand.strategies.learned.binding import Ensemble
from evenhand.strategies.learned.network import Mix

DECISIONS = 60_000
GAMES = 200
FEW_MOVES = 12  # a game with one kind of move, and no more moves than this, has each told apart
NOTABLE = 0.15  # of the larger count, or of the later round
LEAST_COUNT = 0.05  # a game


class Frequency(Frozen):
    """This says how often and when one player makes a move, when it has a choice."""

    times: Estimate  # in a game
    rounds: tuple[int, int] | None  # that hold the middle half of those times
    mean_round: Estimate
    taken: float | None  # the share of the decisions that offered it


class Tendency(Frozen):
    move: str
    item: str | None
    learned: Frequency
    other: Frequency
    differs_in: list[str]  # "count", "timing"

    @property
    def name(self) -> str:
        return f"{self.move} {self.item}" if self.item else self.move


class Part(Frozen):
    """A part is one of the networks that a mix draws from."""

    share: float
    favours: str | None  # the move that it makes most beyond what the others do


class Holdings(Frozen):
    """This says how many cards a seat's own piles hold between them at the end of a game, for each of two players."""

    piles: list[str]
    is_deck: bool  # whether one of them lies face down, to be drawn from
    learned: float
    other: float


@dataclass(frozen=True)
class _Choices:
    kind: NDArray[np.int64]
    item: NDArray[np.int64]
    game: NDArray[np.int64]
    round: NDArray[np.int64]
    games: int
    offered: Counter[tuple[int, int]]  # the decisions at which each kind and item was legal


def style_of(setup: TrainingSetup, mix: Mix, other: Entrant | None, crew: Crew) -> dict[str, object]:
    """Describe a player at a table of its own, and compare it with another at its own, if one is given."""
    match = setup.evaluator.match

    def recorded(player: Competitor, crew: Crew) -> Trajectories:
        return collect(setup.evaluator.engine([player], "style"), DECISIONS, GAMES, crew)

    ours = recorded(setup.competitor(mix), crew)
    found: dict[str, object] = {"tendencies": [], "unused": _unused(match, ours)}
    if other:
        theirs = recorded(_recordable(match, other), crew)
        found |= {"tendencies": tendencies(match, ours, theirs), "holdings": _holdings(setup.viewer, ours, theirs)}
    if len(mix.networks) > 1:
        parts = crew.map(recorded, [setup.competitor(network) for network in mix.networks])
        found["mix"] = [
            Part(share=share, favours=_favourite(match, own, ours)) for own, share in zip(parts, mix.shares)
        ]
    return found


def _recordable(match: Match, entrant: Entrant) -> Competitor:
    if isinstance(entrant.player, Learned):
        return Competitor(building_on(entrant), match.code.store.data_of(entrant.player, Ensemble))
    return recordable(Competitor(entrant))


def _favourite(match: Match, part: Trajectories, whole: Trajectories) -> str | None:
    """Name what one part of a mix chooses more than the whole does, by the widest margin."""
    more = (
        one for one in tendencies(match, part, whole) if (one.learned.times.value or 0) > (one.other.times.value or 0)
    )
    return next((one.name for one in more if "count" in one.differs_in), None)


def _unused(match: Match, seen: Trajectories) -> list[str]:
    """Name the kinds of move that were never chosen, and the items that were on offer but never taken."""
    chosen = seen.actions[seen.transitions["chosen"]]
    kinds = [f'"{name}"' for name, kind in match.game.kinds.items() if kind not in chosen["move"] % MAX_KINDS]
    passed_over = np.setdiff1d(seen.actions["item"], [-1, *chosen["item"]])
    names = list(match.rulebook.items.values())
    return kinds + [names[item] for item in passed_over]


def _holdings(viewer: Viewer, learned: Trajectories, other: Trajectories) -> Holdings | None:
    """Return the players' holdings, if they differ much. Only piles of one sort of card can be added up."""
    piles = [one for one in viewer.parts if one.is_pile and one.seat_level is not None and one.sight.holds]
    if not piles or len({one.sight.holds for one in piles}) > 1:
        return None
    offsets = [cell.count_at for one in piles for _, cell in viewer.cells(one)]
    ours, theirs = (
        sum(side.last_states[:, at : at + 4].copy().view(np.int32).mean() for at in offsets) / viewer.players
        for side in (learned, other)
    )
    if abs(ours - theirs) < max(2, NOTABLE * max(ours, theirs)):
        return None
    is_deck = any(one.is_shuffled for one in piles)
    return Holdings(piles=[str(one) for one in piles], is_deck=is_deck, learned=ours, other=theirs)


def tendencies(match: Match, learned: Trajectories, other: Trajectories) -> list[Tendency]:
    """Return the habits that differ beyond doubt and by enough to matter, the largest difference first."""
    game = match.game
    items = list(match.rulebook.items.values())
    moves = np.unique(np.concatenate([side.actions["move"] for side in (learned, other)]))
    is_whole = len(moves) <= FEW_MOVES and len(np.unique(moves % MAX_KINDS)) == 1
    sides = [_choices(side, is_whole) for side in (learned, other)]
    keys = {key for side in sides for key in zip(side.kind.tolist(), side.item.tolist())}
    z = quantile(ALPHA / (4 * max(1, len(keys))), math.inf)
    found = []
    for kind, item in sorted(keys):
        ours, theirs = (_usage(side, kind, item, match.setup.players, z) for side in sides)
        differs = {"count": _differ(ours.times, theirs.times), "timing": _differ(ours.mean_round, theirs.mean_round, 1)}
        if min(one.times.value or 0 for one in (ours, theirs)) < 4 * LEAST_COUNT:
            differs["timing"] = False
        name = game.name_of(kind) if game.kinds else f"move {kind if kind % MAX_KINDS else kind // MAX_KINDS}"
        if differs_in := [what for what, does in differs.items() if does]:
            item_name = items[item] if item >= 0 else None
            found.append(Tendency(move=name, item=item_name, learned=ours, other=theirs, differs_in=differs_in))
    return sorted(found, key=lambda one: -_size(one))


def _choices(trajectories: Trajectories, is_whole: bool) -> _Choices:
    transitions = trajectories.transitions
    items = trajectories.actions["item"].astype(np.int64)
    kinds = trajectories.actions["move"] if is_whole else trajectories.actions["move"] % MAX_KINDS
    decisions = np.repeat(np.arange(len(transitions)), np.diff(transitions["first_action"], append=len(kinds)))
    offered = Counter(key[1:] for key in set(zip(decisions.tolist(), kinds.tolist(), items.tolist())))
    return _Choices(
        kinds[transitions["chosen"]],
        items[transitions["chosen"]],
        transitions["game"],
        transitions["round"],
        trajectories.games,
        offered,
    )


def _usage(choices: _Choices, kind: int, item: int, players: int, z: float) -> Frequency:
    """Estimate a move's frequency, with the game as the independent unit."""
    is_it = (choices.kind == kind) & (choices.item == item)
    games = choices.game[is_it]
    rounds = choices.round[is_it]
    counts = np.bincount(games, minlength=choices.games)
    margin = max(z * counts.std() / math.sqrt(len(counts)), z * z / len(counts))
    times = _around(counts.mean() / players, margin / players)
    taken = len(games) / choices.offered[kind, item] if choices.offered[kind, item] else None
    if not len(rounds):
        return Frequency(times=times, rounds=None, mean_round=Estimate(), taken=taken)
    strays = np.bincount(games, rounds - rounds.mean())
    first, last = np.percentile(rounds, [25, 75], method="nearest").tolist()
    mean = _around(rounds.mean(), z * math.sqrt((strays**2).sum()) / len(rounds))
    return Frequency(times=times, rounds=(first, last), mean_round=mean, taken=taken)


def _around(value: float, margin: float) -> Estimate:
    return Estimate(value=value, low=max(0, value - margin), high=value + margin)


def _differ(one: Estimate, other: Estimate, least: float = LEAST_COUNT) -> bool:
    gap = one.less(other)
    is_large = abs(gap.value or 0) >= max(least, NOTABLE * max(one.value or 0, other.value or 0))
    return is_large and (gap.bounds[0] > 0 or gap.bounds[1] < 0)


def _size(tendency: Tendency) -> float:
    """Measure a difference on the scale of roots, as for rare events: from 0 to 2 says more than from 20 to 22."""
    ours, theirs = (math.sqrt(one.times.value or 0) for one in (tendency.learned, tendency.other))
    return abs(ours - theirs)
