"""What Evenhand is measured against: OpenSpiel's C++ rollouts, Pgx, and the same games in tight C."""

import ctypes
import functools
import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from benchmarks.timing import seconds
from evenhand.simcore.games.manresa.components import Rules
from evenhand.simcore.kit.chance import salt_of
from evenhand.simcore.records.primitives import mix

C_FLAGS = ["-O3", "-march=native"]
PGX_MOVES = 2**22


def open_spiel(name: str, games: int) -> Callable[[], object]:
    """Random games wholly inside C++: a search of one simulation, whose evaluator plays them all."""
    import pyspiel

    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(games, 0), 2.0, 1, 1000, False, 0, False)
    return lambda: bot.mcts_search(game.new_initial_state())


def pgx_connect_four() -> tuple[Callable[[], object], int]:
    """Random games on Pgx's bare rules, at its fastest batch size, and how many a call finishes."""
    import jax
    import jax.numpy as jnp
    from pgx._src.games.connect_four import Game

    game = Game()

    def move(state: Any, chance: Any) -> Any:
        """A finished game starts again at once, so that no lane is idle."""
        before = jnp.cumsum(game.legal_action_mask(state))
        state = game.step(state, jnp.argmax(before > chance * before[-1]))
        is_over = game.is_terminal(state)
        return jax.tree.map(lambda fresh, old: jnp.where(is_over, fresh, old), game.init(), state), is_over

    def playing(lanes: int) -> Callable[[], int]:
        def play(key: Any) -> Any:
            states = jax.vmap(lambda _: game.init())(jnp.arange(lanes))
            return jax.lax.scan(jax.vmap(move), states, jax.random.uniform(key, (PGX_MOVES // lanes, lanes)))[1].sum()

        compiled = jax.jit(play)
        return lambda: int(compiled(jax.random.key(0)))

    plays = [playing(lanes) for lanes in (64, 256, 1024, 4096)]
    counts = [play() for play in plays]
    _, play, count = min(zip(seconds(*plays, repeats=3), plays, counts), key=lambda one: one[0] / one[2])
    return play, count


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
