"""What each first choice of a game is worth."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from evenhand.experiments.items.appraiser import Appraiser, known
from evenhand.experiments.session.effort import Effort
from evenhand.simcore.errors import PlayError
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.running.branches import Branching
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.setups.setup import RANDOM, Frozen
from evenhand.simcore.stats.estimates import ALPHA, Estimate, Sample

DEALS = 200
MOST_OPENINGS = 100


class Opening(Frozen):
    name: str
    offered: Estimate | None
    taken: Estimate | None  # when it is on offer
    result: Estimate | None  # of a seat that is made to take it
    worth: Estimate | None  # that, less the mean of the choices that are on offer with it


class _Found(Exception):
    """The game has come to its first choice."""


def clearest(rated: Sequence[Opening]) -> tuple[Opening, Opening] | None:
    """Return the most surely good and the most surely bad first choice, if the one is surely the better."""
    bounds = [(one, one.worth.bounds) for one in rated if one.worth]
    best, (least, _) = max(bounds, key=lambda pair: pair[1][0])
    worst, (_, most) = min(bounds, key=lambda pair: pair[1][1])
    return (best, worst) if least > most else None


def openings(appraiser: Appraiser, effort: Effort) -> tuple[list[Opening], Sample | None]:
    """Rate each first choice. Return them with the best first, and the sample that they come from."""
    names, on_offer = _first_moves(appraiser)
    if not names:
        return [], None
    games = appraiser.usual_games(0.5, 2 * on_offer) if effort.is_default else effort.likely
    sample = appraiser.session.branched(appraiser.case, Branching(openings=list(names))).play_to(games).sample()
    found = [
        Opening(
            name=name,
            offered=known(sample, f"branched.{number}"),
            taken=known(sample, f"usual.{number}"),
            result=_result(known(sample, f"first.{number}"), appraiser.case.metadata.objective.sign),
            worth=known(sample, f"worth.{number}", ALPHA / len(names)),
        )
        for number, name in enumerate(names.values())
    ]
    return sorted((one for one in found if one.worth), key=lambda one: -((one.worth and one.worth.value) or 0)), sample


def _result(reward: Estimate | None, sign: int) -> Estimate | None:
    """Return a reward as a score. More reward is always better, and more of a payoff may not be."""
    return reward and (reward if sign > 0 else Estimate(value=0, low=0, high=0).less(reward))


def _first_moves(appraiser: Appraiser) -> tuple[dict[int, str], float]:
    """Return the commonest first moves with their words, and how many a game offers."""
    match = appraiser.case.match.seating([RANDOM])
    times = Counter[int]()
    words = dict[int, str]()

    def look(state: Any, rules: Any, mind: Any, moves: Moves) -> int:
        times.update(set(moves))
        words.update({move: match.game.words_for(state, rules, move, None) for move in moves if move not in words})
        raise _Found

    engine = Engine(match, "python")
    for player in range(match.setup.players):
        engine.with_strategy(player, lambda choose: look)
    for index in range(DEALS if appraiser.case.metadata.has_decisions else 0):
        with contextlib.suppress(PlayError):  # any other error is for the run itself to report
            engine.replay(index, lambda *told: None)
    kept = sorted(move for move, _ in times.most_common(MOST_OPENINGS))
    uses = Counter(words[move] for move in kept)
    names = {move: words[move] + (f" ({match.game.name_of(move)})" if uses[words[move]] > 1 else "") for move in kept}
    return names, times.total() / DEALS
