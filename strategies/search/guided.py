"""Search that plays each move out with the script in every seat, and overrules the script only on good evidence.

The moves race by successive halving. All meet the same imagined luck, so only their differences are noisy.
"""

import math
from collections.abc import Callable
from typing import Any

from simcore.game import Game, Strategy
from simcore.moves import Moves
from simcore.state import BaseState
from strategies.search.searcher import Searcher, imaginer, lister, scorer

EVIDENCE = 1.5  # standard errors, and more after only a few tries
LEAST_TRIES = 6  # of the budget, for each move that enters the race


def guided_search(game: Game, script: Strategy) -> Callable[[Any, Any, Searcher, Moves], int]:
    apply, follow = game.apply, script.choose
    imagine, goes_on, score = imaginer(game), lister(game), scorer(game)

    def play_out(state: BaseState, rules: Any, mind: Searcher, move: int, key: int) -> float:
        copy, played = imagine(state, rules, mind, key), 0
        for seat in range(state.players):
            mind.imagined[seat] = mind.own if seat == state.seat else mind.blank
            mind.imagined[seat].luck._seed(key, -2 - seat)
        while True:
            apply(copy, rules, move)
            played += 1
            if not goes_on(copy, rules, mind, played):
                return score(copy, rules, mind, state.seat)
            options = mind.options
            move = options[0] if len(options) == 1 else follow(copy, rules, mind.imagined[copy.seat], options)
            if move not in options:  # a script that relies on notes which its imagined self never took
                move = options[mind.dice.below(len(options))]

    def search(state: BaseState, rules: Any, mind: Searcher, moves: Moves) -> int:
        if not mind.has_begun:
            mind.has_begun = True
            mind.own.luck._seed(mind.luck.below(2**62), 0)
        usual = follow(state, rules, mind.own, moves)
        usual = usual if usual in moves else moves[0]
        rivals, tries, left = enter(mind, moves, usual), 0, mind.budget
        while True:
            stages = 1 + math.ceil(math.log2(rivals))
            for _ in range(max(1, left // stages // (rivals + 1))):
                key, par = mind.luck.below(2**62), 0.0
                for index in range(-1, rivals):
                    if mind.must_stop():
                        return usual
                    result = play_out(state, rules, mind, usual if index < 0 else mind.rival[index], key)
                    if index < 0:
                        par = result
                    else:
                        mind.gain[index] += result - par
                        mind.gain_squared[index] += (result - par) ** 2
                tries, left = tries + 1, left - rivals - 1
            if rivals == 1:
                break
            rivals = halve(mind, rivals)
        spread = math.sqrt(max(0.0, mind.gain_squared[0] - mind.gain[0] ** 2 / tries) * tries / max(1, tries - 1))
        return mind.rival[0] if tries > 1 and mind.gain[0] > (EVIDENCE + 6 / tries) * spread + 1e-9 else usual

    return search


def enter(mind: Searcher, moves: Moves, usual: int) -> int:
    """The script's rivals: all other moves, or as many as the budget can try, at random."""
    count = 0
    for move in moves:
        if move != usual:
            place = mind.luck.below(count + 1)
            mind.rival[count] = mind.rival[place]
            mind.rival[place], mind.gain[count], mind.gain_squared[count] = move, 0.0, 0.0
            count += 1
    if count == 0:  # a game may list one move twice
        mind.rival[0], mind.gain[0], mind.gain_squared[0] = usual, 0.0, 0.0
    return max(1, min(count, mind.budget // LEAST_TRIES))


def halve(mind: Searcher, rivals: int) -> int:
    """Bring the better half to the front."""
    kept = (rivals + 1) // 2
    for place in range(kept):
        for other in range(place + 1, rivals):
            if mind.gain[other] > mind.gain[place]:
                mind.rival[place], mind.rival[other] = mind.rival[other], mind.rival[place]
                mind.gain[place], mind.gain[other] = mind.gain[other], mind.gain[place]
                mind.gain_squared[place], mind.gain_squared[other] = mind.gain_squared[other], mind.gain_squared[place]
    return kept
