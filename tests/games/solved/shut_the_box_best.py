"""Shut the box, solved by dynamic programming in exact fractions."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from statistics import mean

from evenhand import strategy, unpack

ROLL, SHUT = range(2)
TILES = tuple(range(1, 10))
WAYS = {dice: Counter(map(sum, product(range(1, 7), repeat=dice))) for dice in (1, 2)}


@cache
def chance(tiles, pick=max):
    """The chance to win with these tiles open, for a player who gets `pick` of the chances that each choice offers."""
    if not tiles:
        return Fraction(1)
    return pick([chance_with(dice, tiles, pick) for dice in ((1, 2) if max(tiles) < 7 else (2,))])


@cache
def chance_with(dice, tiles, pick=max):
    total = Fraction(0)
    for roll, ways in WAYS[dice].items():
        chances = [chance(left, pick) for left in remainders(tiles).get(roll, [])]
        if chances:
            total += ways * pick(chances)
    return total / 6**dice


@cache
def remainders(tiles):
    """For each roll, the tiles that each way to use it leaves open."""
    found = {}
    for count in range(1, 5):  # five tiles add up to more than 12
        for shut in combinations(tiles, count):
            if sum(shut) <= 12:
                found.setdefault(sum(shut), []).append(tuple(tile for tile in tiles if tile not in shut))
    return found


def value_at_random():
    return chance(TILES, mean)


VALUE = chance(TILES, max)
POSITIONS = [tuple(tile for tile in TILES if bits >> tile - 1 & 1) for bits in range(1 << len(TILES))]
CHANCES = [float(chance(tiles, max)) for tiles in POSITIONS]
CHANCES_WITH = [[float(chance_with(dice, tiles, max)) for tiles in POSITIONS] for dice in (1, 2)]


def chance_after(state, rules, mind, move):
    kind, detail, _, _ = unpack(move)
    tiles = sum(1 << tile - 1 for tile in TILES if state.is_open[tile - 1])
    return CHANCES_WITH[detail - 1][tiles] if kind == ROLL else CHANCES[tiles - detail]


@strategy
def best(state, rules, mind, moves):
    """The move with the highest chance to win."""
    return mind.best(state, rules, moves, chance_after)
