"""Search at the root: sequential halving (Karnin, Koren and Somekh 2013) on common random numbers.

Each stage evaluates the candidates and the guide's own move on the same determinizations, so that only their
differences are noisy, and then drops the worse half. The last one left overrules the guide only on good evidence.

Unlike the paper, this keeps samples across stages. The final test reuses those that picked the winner, so it is biased
in the winner's favour: its threshold is a heuristic, and not a significance level.

Most decisions end early, as no candidate looks likely to pass that test. This is a futility boundary, as in a
sequential clinical trial (Jennison and Turnbull 2000).

Pushing one's luck once more often pays only if one goes on pushing, which the guide wouldn't. So in a choice between
two moves, a large budget also tries the other move made several times running.

Jennison and Turnbull, "Group Sequential Methods with Applications to Clinical Trials".
Karnin, Koren and Somekh, "Almost Optimal Exploration in Multi-Armed Bandits", ICML 2013.
"""

import math
from collections.abc import Callable
from typing import Any

from evenhand.simcore.kernel.determinization import determinizer
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.kit.strategies import ChooseMove, Strategy
from evenhand.simcore.records.primitives import STATE, read_only
from evenhand.strategies.search.searcher import LARGE_BUDGET, Searcher

Z_THRESHOLD = 1.5  # standard errors by which a move must beat the guide's, and more after only a few samples
BUDGET_PER_CANDIDATE = 6  # this limits how many candidates are tried; one may be dropped after a single sample
REPEATS = (1, 3, 7)
FIRST_LOOK_SAMPLES, FIRST_LOOK_SHARE = 4, 0.08  # no decision ends with fewer samples, or less of its budget spent
OVERDRAFT = 1.3  # a close decision may take so many budgets, which makes up for the good moves that end too early

# It returns what a move is worth to the seat to move, given a determinization to play on in, the rules, the mind,
# the move, how many times to repeat it, and the key of the common random numbers.
MoveEvaluator = Callable[[Any, Any, Searcher, int, int, int], float]


def root_search(game: Game, guide: Strategy, evaluate: MoveEvaluator) -> ChooseMove:
    follow, determinize = guide.choose, determinizer(game)

    def search(state: BaseState, rules: Any, mind: Searcher, moves: Moves) -> int:
        if not mind.has_begun:
            mind.has_begun = True
            mind.live_guide_mind = mind.guide
            mind.live_guide_mind.luck._seed(mind.luck.below(2**62), 0)
        usual = follow(read_only(state, STATE), rules, mind.live_guide_mind, moves)
        usual = usual if usual in moves else moves[0]
        candidates = list_candidates(mind, moves, usual)
        samples = 0
        budget = most = int(OVERDRAFT * mind.budget)
        while True:
            stages = 1 + math.ceil(math.log2(candidates))
            for _ in range(max(1, budget // stages // (candidates + 1))):
                key = mind.luck.below(2**62)
                baseline = 0.0
                for index in range(-1, candidates):
                    if mind.must_stop():
                        return usual
                    move, repeats = (usual, 0) if index < 0 else (mind.candidate[index], mind.repeats[index])
                    determinize(mind.copy, state, rules, state.seat, key, mind.dice)
                    value = evaluate(mind.copy, rules, mind, move, repeats, key)
                    if index < 0:
                        baseline = value
                    else:
                        mind.gain[index] += value - baseline
                        mind.gain_squared[index] += (value - baseline) ** 2
                samples += 1
                budget -= candidates + 1
                if is_futile(mind, candidates, samples, 1 - budget / most):
                    return usual
            if candidates == 1:
                break
            candidates = halve(mind, candidates)
        is_better = samples > 1 and mind.gain[0] > (Z_THRESHOLD + 6 / samples) * standard_error(mind, 0, samples) + 1e-9
        return mind.candidate[0] if is_better else usual

    return search


def standard_error(mind: Searcher, index: int, samples: int) -> float:
    """Return the standard error of a candidate's total gain."""
    squared_deviations = max(0.0, mind.gain_squared[index] - mind.gain[index] ** 2 / samples)
    return math.sqrt(squared_deviations * samples / max(1, samples - 1))


def is_futile(mind: Searcher, candidates: int, samples: int, spent: float) -> bool:
    """Return whether every candidate is under a bound that rises from -1 standard error to 1 as the budget is spent."""
    if samples < FIRST_LOOK_SAMPLES or spent < FIRST_LOOK_SHARE:
        return False
    for index in range(candidates):
        if mind.gain[index] > (2 * min(1.0, spent) - 1) * standard_error(mind, index, samples):
            return False
    return True


def list_candidates(mind: Searcher, moves: Moves, usual: int) -> int:
    """Shuffle the other legal moves into `mind.candidate`, and return how many of them the budget can try."""
    count = 0
    for move in moves:
        if move != usual:
            place = mind.luck.below(count + 1)
            mind.candidate[count] = mind.candidate[place]
            mind.candidate[place] = move
            mind.repeats[count] = 0
            count += 1
    if count == 0:  # a game may list one move twice
        mind.candidate[0], mind.repeats[0] = usual, 0
        count = 1
    elif count == 1 and mind.budget > LARGE_BUDGET:
        for repeats in REPEATS:
            mind.candidate[count], mind.repeats[count] = mind.candidate[0], repeats
            count += 1
    for index in range(count):
        mind.gain[index] = mind.gain_squared[index] = 0.0
    return max(1, min(count, mind.budget // BUDGET_PER_CANDIDATE))


def halve(mind: Searcher, candidates: int) -> int:
    """Bring the better half of the candidates to the front, and return how many that is."""
    kept = (candidates + 1) // 2
    for place in range(kept):
        for other in range(place + 1, candidates):
            if mind.gain[other] > mind.gain[place]:
                mind.candidate[place], mind.candidate[other] = mind.candidate[other], mind.candidate[place]
                mind.repeats[place], mind.repeats[other] = mind.repeats[other], mind.repeats[place]
                mind.gain[place], mind.gain[other] = mind.gain[other], mind.gain[place]
                mind.gain_squared[place], mind.gain_squared[other] = mind.gain_squared[other], mind.gain_squared[place]
    return kept
