"""Nim, solved. `values` searches the whole game, and `best` uses Bouton's rule, so each checks the other."""

from functools import cache

from evenhand import strategy, unpack


@cache
def mover_wins(heaps):
    for heap, stones in enumerate(heaps):
        for left in range(stones):
            if not mover_wins((*heaps[:heap], left, *heaps[heap + 1 :])):
                return True
    return False


def values(heaps=(3, 4, 5)):
    """Each seat's win rate when both play best."""
    return (1, 0) if mover_wins(tuple(heaps)) else (0, 1)


VALUES = values()


def wins(state, rules, mind, move):
    """A move wins if it leaves heaps whose exclusive or is 0."""
    _, heap, stones, _ = unpack(move)
    others = state.heaps[(heap + 1) % 3] ^ state.heaps[(heap + 2) % 3]
    return 1 if state.heaps[heap] - stones == others else 0


@strategy
def best(state, rules, mind, moves):
    """Any winning move, at random; or any move, when it is lost."""
    return mind.best(state, rules, moves, wins)
