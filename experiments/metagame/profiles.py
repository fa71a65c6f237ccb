"""What a player takes and does in a game, and how alike two players are in that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls

from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.hyperparameters import UNSEEN
from evenhand.experiments.training.plans import Option, options_in
from evenhand.experiments.training.setup import TrainingSetup
from evenhand.experiments.training.trajectories import Trajectories, collect, recordable
from evenhand.simcore.kit.moves import MAX_KINDS
from evenhand.strategies.learned.network import Network

ALIKE = 0.25  # Two players play alike if less than this share of what they take or do differs.
DECISIONS, GAMES = 6000, 60  # A profile is from at least so many.
NEARLY_ALL = 0.97
LEAST_LIST = 3  # A shorter opening is no deck.
ON_OFFER = 0.8  # A deck is built, and not drafted, if the first pick offers this share of all its items.


@dataclass(frozen=True)
class Opening:
    """This describes a deck that each player builds by its first moves."""

    size: int
    limits: dict[int, int]  # The most copies of each item that were seen in one.


@dataclass(frozen=True)
class Profile:
    """This holds the mean times that a player takes each thing in a game, and makes each kind of move."""

    things: dict[str, float]  # Items by their names or, where there are none, moves with few details.
    kinds: dict[str, float]
    typical: dict[int, int]  # The copies of each item in one typical game.
    takers: dict[int, float]  # The share of games in which it takes each.
    options: tuple[Option, ...] = ()  # The things, or else the kinds of move, that it had a choice of.

    @property
    def relied_on(self) -> list[Option]:
        """Return the fewest options that make up nearly all of its choices among them, the commonest first."""
        ranked = sorted(self.options, key=lambda one: -one.times)
        so_far = np.cumsum([one.times for one in ranked])
        return ranked[: 1 + int((so_far < NEARLY_ALL * so_far[-1]).sum())] if ranked else []

    def distance(self, others: Sequence["Profile"]) -> float:
        """Return the share of its play that the nearest blend of the others doesn't explain."""
        return max(_unexplained(getattr(self, part), [getattr(one, part) for one in others]) for part in _PARTS)


_PARTS = "things", "kinds"


def _unexplained(own: dict[str, float], others: Sequence[dict[str, float]]) -> float:
    """Return the Bray-Curtis distance from the nearest convex combination of the others."""
    names = sorted({*own, *(name for other in others for name in other)})
    target, *columns = (np.array([counts.get(name, 0) for name in names]) for counts in (own, *others))
    if not names:
        return 0
    parts = np.column_stack(columns)
    stiffness = 100 * (1 + target.sum())  # A heavy last row makes the shares add up to 1.
    shares, _ = nnls(np.vstack([parts, np.full(len(columns), stiffness)]), np.append(target, stiffness))
    blend = parts @ shares
    return round(float(abs(target - blend).sum() / max(1, (target + blend).sum())), 6)


def opening_of(setup: TrainingSetup, crew: Crew) -> Opening | None:
    """Return how decks are built, if random players' first moves pick several items from much the same offer."""
    if not setup.viewer.rulebook.items:
        return None
    seen = collect(setup.evaluator.engine([setup.competitor(Network.blank(0))], "opening"), 5 * DECISIONS, GAMES, crew)
    picks = [_picks(seen, decisions) for decisions in seen.by_seat().values()]
    size = int(np.median([len(own) for own in picks])) if picks else 0
    if size < LEAST_LIST:
        return None
    limits = Counter[int]()
    for own in picks:
        limits |= Counter(own)
    first_offers = [len({*_offer(seen, decisions[0])["item"].tolist()} - {-1}) for decisions in seen.by_seat().values()]
    is_all_there_is = sum(map(len, picks)) > 0.9 * len(seen.transitions) and len(limits) <= size
    if np.mean(first_offers) < ON_OFFER * len(limits) or is_all_there_is:
        return None
    return Opening(size, dict(sorted(limits.items())))


def profile_of(setup: TrainingSetup, player: Competitor, opening: Opening | None, crew: Crew) -> Profile:
    """Watch a player at a table of its like. Where decks are built, its deck is all that counts."""
    seen = collect(setup.evaluator.engine([recordable(player)], "profile"), DECISIONS, GAMES, crew)
    seats = list(seen.by_seat().values())
    if setup.evaluator.faction:
        seats = [own for own in seats if _has_faction(setup, seen, own[0])]
    takings = [Counter(_picks(seen, own) if opening else _takings(seen, own)) for own in seats]
    names = list(setup.viewer.rulebook.items.values())
    items = sorted({item for own in takings for item in own})
    counts = np.array([[own[item] for item in items] for own in takings], float).reshape(len(takings), len(items))
    means = counts.sum(axis=0) / max(1, len(takings))
    typical = takings[int(abs(counts - means).sum(axis=1).argmin())] if takings else {}
    things = {names[item]: float(mean) for item, mean in zip(items, means)}
    takers = dict(zip(items, ((counts > 0).sum(axis=0) / max(1, len(takings))).tolist()))
    kinds, taken, details = options_in(setup.viewer, seen, seats) if seats else ([], [], [])
    choices = [[one for one in group if one.chances >= UNSEEN] for group in ([*taken, *details], kinds)]
    options = tuple(next((group for group in choices if len(group) > 1), ()))
    things |= {} if opening else {one.name: one.times for one in details}
    named = {one.name: one.times for one in kinds if not opening and (setup.viewer.game.kinds or not things)}
    return Profile(things, named, dict(sorted(typical.items())), takers, options)


def _has_faction(setup: TrainingSetup, seen: Trajectories, decision: int) -> bool:
    """Tell whether a decision is that of a seat with the setup's faction, going by the game's last state."""
    game, seat = seen.transitions[["game", "seat"]][decision].tolist()
    if game >= len(seen.last_states):
        return False
    held = seen.last_states[game].view(setup.viewer.game.state._dtype)["faction"].ravel()[seat]
    return bool(held >= 0 and list(setup.viewer.rulebook.factions)[held] == setup.evaluator.faction)


def _offer(seen: Trajectories, decision: int) -> NDArray[np.void]:
    starts = seen.transitions["first_action"]
    return seen.actions[starts[decision] : starts[decision + 1] if decision + 1 < len(starts) else None]


def _picks(seen: Trajectories, decisions: Sequence[int]) -> list[int]:
    """Return the items of a seat's first moves, while it picks from its first offer and scores nothing by it."""
    first = _offer(seen, decisions[0])
    moves = set(first["move"][first["item"] >= 0].tolist())
    picks = []
    for decision in decisions:
        move, item = seen.actions[seen.transitions["chosen"][decision]].tolist()
        has_scored = seen.transitions["own"][decision] != seen.transitions["own"][decisions[0]]
        if has_scored or move not in moves or 3 * len(_offer(seen, decision)) < len(first):
            break
        picks.append(item)
    return picks


def _takings(seen: Trajectories, decisions: Sequence[int]) -> list[int]:
    """Return the items that a seat takes. Another kind of move than the first that had an item only uses it."""
    taken_by: dict[int, int] = {}
    chosen = seen.actions[seen.transitions["chosen"][decisions]].tolist()
    kinds = [(item, move % MAX_KINDS) for move, item in chosen if item >= 0]
    return [item for item, kind in kinds if taken_by.setdefault(item, kind) == kind]
