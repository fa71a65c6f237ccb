"""Pig's exact answers by dynamic programming, with nothing from the engine.

A policy gives the chance of holding on a turn's sum. As it ignores the other players, each player's
number of turns to the target is independent, and the first to get there in seat order wins.
"""

import functools
import itertools

import numpy as np

TURNS = 600


@functools.cache
def hold(at):
    return lambda total: float(total >= at)


def coin(total):
    return 0.5


@functools.cache
def finishing_turn(policy, target):
    """The chance of reaching the target on turn 1, 2, ..."""
    step = np.zeros((target + 1, target + 1))
    for banked in range(target):
        reach = np.zeros(target + 7)
        reach[0] = 1
        for total in range(target - banked + 6):
            holds = 1 if banked + total >= target else policy(total)
            step[banked, min(target, banked + total)] += reach[total] * holds
            if holds < 1:
                step[banked, banked] += reach[total] * (1 - holds) / 6
                reach[total + 2 : total + 7] += reach[total] * (1 - holds) / 6
    scores, chances = np.eye(target + 1)[0], []
    for _ in range(TURNS):
        scores = scores @ step
        chances.append(scores[target])
    return np.array(chances)


def wins_by_round(policies, target=100):
    """For each seat, the chance that it wins in round 1, 2, ..."""
    on = [finishing_turn(policy, target) for policy in policies]
    after = [1 - np.cumsum(chances) for chances in on]
    return np.array(
        [
            on[seat] * np.prod([after[o] + on[o] * (o > seat) for o in range(len(on)) if o != seat], axis=0)
            for seat in range(len(on))
        ]
    )


def seat_wins(policies, target=100):
    return wins_by_round(policies, target).sum(axis=1)


def mean_length(policies, target=100):
    return wins_by_round(policies, target).sum(axis=0) @ np.arange(1, TURNS + 1)


def player_wins(policies, target=100):
    """Each player's chance when every seating order is as likely."""
    orders = list(itertools.permutations(range(len(policies))))
    wins = np.zeros(len(policies))
    for order in orders:
        wins[list(order)] += seat_wins([policies[player] for player in order], target)
    return wins / len(orders)
