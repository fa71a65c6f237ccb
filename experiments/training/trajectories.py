"""Recording a player's games: the moves that it was offered and chose, and a sample of its observations."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.experiments.training.crew import Crew, Failed
from evenhand.experiments.training.evaluation import Competitor, building_on
from evenhand.simcore.records.primitives import aligned
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.running.failures import GameFailed
from evenhand.simcore.setups.players import Learned
from evenhand.strategies.learned.binding import Ensemble
from evenhand.strategies.learned.network import PRIOR_ONLY, Mix, Network
from evenhand.strategies.learned.recording import forget_transitions
from evenhand.strategies.learned.records import (
    MAX_TRANSITIONS,
    Action,
    Buffers,
    Transition,
    buffers_for,
    observation_for,
)

MOST_BLOCKS = 1024  # At most so many blocks are played in one call.
SAMPLE_BYTES = 100_000_000  # The sampled observations may take this much, and so may those blocks' final states.
KEPT_ENDS = 200  # About so many games' last states are kept.
_COLUMNS = "game seat round chosen first_action first_row end_row own rivals"


@dataclass(frozen=True)
class Trajectories:
    games: int
    decisions: int  # This includes those that found no room among the transitions.
    transitions: NDArray[Any]  # In these records, `game` counts through all games, and `chosen` indexes `actions`.
    actions: NDArray[Any]
    observations: NDArray[np.uint8]  # Each position has two determinizations.
    results: NDArray[np.float64]  # Each seat's payoff in each game, where more is better, or whether it was won.
    winners: NDArray[np.int64]  # A bit for each seat that won each game.
    last_states: NDArray[np.uint8]  # The bytes of the first few games' last states.
    positions: NDArray[np.int64]  # A hash of each transition's position, or 0 where no keys were given.

    def by_seat(self) -> dict[tuple[int, int], list[int]]:
        """Return the indexes of the transitions, by game and seat."""
        found: dict[tuple[int, int], list[int]] = {}
        for index, key in enumerate(self.transitions[["game", "seat"]].tolist()):
            found.setdefault(key, []).append(index)
        return found


def recordable(player: Competitor) -> Competitor:
    """Only a learned player records its moves, so a script is seated through one that obeys it."""
    if isinstance(player.entrant.player, Learned):
        return player
    prior_weight = 0 if player.entrant.is_random else PRIOR_ONLY
    return Competitor(building_on(player.entrant), Ensemble([Mix.of(Network.blank(prior_weight))]))


def most_blocks(engine: Engine) -> int:
    """Return how many blocks may be played in one call, given that their final states are all kept."""
    size = engine.match.setup.block_size * engine.match.game.state._dtype.itemsize
    return max(1, min(MOST_BLOCKS, SAMPLE_BYTES // size))


def collect(
    engine: Engine,
    wanted: int,
    least_games: int,
    crew: Crew,
    observations: int = 0,
    position_keys: NDArray[np.int64] | None = None,
) -> Trajectories:
    """Play until there have been about so many decisions, but at most a game for each.

    `position_keys` are those of `loops`, for the network that plays.
    """
    game = engine.match.game
    size = engine.match.setup.block_size
    buffers: Buffers = aligned(buffers_for(game))
    buffers.is_recording = True
    buffers.names_items = True
    buffers.cooperative = engine.survey.cooperative
    width = observation_for(game)._dtype.itemsize
    samples = np.zeros((min(observations, max(16, SAMPLE_BYTES // (2 * width))), 2, width), np.uint8)
    buffers.samples = samples.ctypes.data if observations else 0
    buffers.sample_capacity = len(samples)
    play, last_states = engine.rehearsal(most_blocks(engine), crew.stop, buffers)
    transitions = []
    actions = []
    results = []
    winners = []
    positions = []
    ends = []
    blocks = 0
    action_count = 0
    while blocks * size < wanted and (buffers.decisions < wanted or blocks * size < least_games):
        each = max(1, buffers.decisions) / max(1, blocks)
        buffers.sample_interval = 1 + int(max(wanted, each * least_games / size) / max(1, len(samples)))
        count = max(1, min(most_blocks(engine), blocks, int(min(MAX_TRANSITIONS // 4, wanted // 8) / each)))
        forget_transitions(buffers)
        try:
            play(blocks, count)
        except GameFailed as failure:
            raise Failed(engine, *failure.args) from None
        crew.end_if_stopped()
        transitions.append(_columns(buffers, buffers.transitions._at, Transition, buffers.transition_count, _COLUMNS))
        actions.append(_columns(buffers, buffers.actions._at, Action, buffers.action_count, "move item"))
        positions.append(_positions(buffers, transitions[-1], position_keys))
        transitions[-1]["game"] += blocks * size
        transitions[-1]["chosen"] += action_count
        transitions[-1]["first_action"] += action_count
        states = np.frombuffer(last_states._buffer, game.state._dtype, count * size, last_states._at)
        results.append(_results(engine, states))
        winners.append(states["winners"].astype(np.int64))
        if blocks * size < KEPT_ENDS:
            shape = min(KEPT_ENDS, count * size), game.state._dtype.itemsize
            ends.append(np.ndarray(shape, np.uint8, last_states._buffer, last_states._at).copy())
        blocks += count
        action_count += buffers.action_count
    return Trajectories(
        games=blocks * size,
        decisions=buffers.decisions,
        transitions=np.concatenate(transitions),
        actions=np.concatenate(actions),
        observations=samples[: buffers.sample_count],
        results=np.concatenate(results),
        winners=np.concatenate(winners),
        last_states=np.concatenate(ends),
        positions=np.concatenate(positions),
    )


def _positions(buffers: Buffers, transitions: NDArray[Any], keys: NDArray[np.int64] | None) -> NDArray[np.int64]:
    if keys is None:
        return np.zeros(len(transitions), np.int64)
    sums = np.zeros(buffers.index_count + 1, np.int64)
    np.cumsum(keys.clip(0)[np.asarray(buffers.indexes)[: buffers.index_count]], out=sums[1:])
    found: NDArray[np.int64] = sums[transitions["end_row"]] - sums[transitions["first_row"]]
    return found


def _results(engine: Engine, states: NDArray[Any]) -> NDArray[np.float64]:
    game = engine.match.game
    if not game.payoff:
        return np.array(states["winners"] != 0, float)
    payoffs = states[game.objective.field].reshape(len(states), -1)[:, : engine.match.setup.players]
    return np.array(payoffs.ravel() * game.objective.sign, float)


def _columns(buffers: Buffers, at: int, kind: Any, count: int, names: str) -> NDArray[Any]:
    """Copy some fields of the first `count` records at an offset in the buffers."""
    records = np.frombuffer(buffers._buffer, kind._dtype, count, at)[names.split()]
    return np.array(records, [(name, kind._dtype[name]) for name in names.split()])
