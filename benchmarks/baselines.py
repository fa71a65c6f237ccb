"""What Evenhand is measured against: OpenSpiel's C++ rollouts, and the same games in tight C."""

import ctypes
import functools
import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from simcore.chance import salt_of
from simcore.games.manresa.state import Rules
from simcore.primitives import mix

C_FLAGS = ["-O3", "-march=native"]


def open_spiel_pig(games: int) -> Callable[[], object]:
    """Random Pig wholly inside C++: a search of one simulation, whose evaluator plays all the games."""
    import pyspiel

    game = pyspiel.load_game("pig", {"players": 2, "winscore": 100})
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(games, 0), 2.0, 1, 1000, False, 0, False)
    return lambda: bot.mcts_search(game.new_initial_state())


def c_pig(games: int) -> list[int]:
    """Total rounds, then each seat's wins in halves, under seed 0."""
    rounds, *wins = _call("pig", games, 2, [salt_of(".die")])
    return [rounds, *(2 * won for won in wins)]


def c_manresa(games: int, rules: Rules) -> list[int]:
    """Total rounds, then each seat's wins in twelfths, under seed 0."""
    streams = [".class_cards", ".dice.1", ".dice.2", ".dice.3", "seat 0", "seat 1", "seat 2", "seat 3"]
    stages = [costs[stage] for costs in rules.cost for stage in range(3)]
    packed = [sum(cards << 16 * resource for resource, cards in enumerate(cost)) for cost in stages]
    return _call("manresa", games, 4, [salt_of(name) for name in streams], packed)


def _call(name: str, games: int, seats: int, *inputs: Sequence[int]) -> list[int]:
    totals = (ctypes.c_int64 * (1 + seats))()
    arrays = [(ctypes.c_int64 * len(values))(*values) for values in inputs]
    getattr(_library(), name)(ctypes.c_int64(mix(salt_of("seed"))), ctypes.c_int64(games), *arrays, totals)
    return list(totals)


@functools.cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        library, source = Path(folder) / "tight.so", Path(__file__).with_name("tight.c")
        subprocess.run([os.environ.get("CC", "cc"), *C_FLAGS, "-shared", "-fPIC", "-o", library, source], check=True)
        return ctypes.CDLL(str(library))
