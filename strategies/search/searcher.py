"""The mind of a search: its parameters, and the memory that it works in."""

import math
from typing import TYPE_CHECKING, Any

from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import MAX_MOVES, Moves
from evenhand.simcore.kit.settings import setting
from evenhand.simcore.kit.state import MAX_PLAYERS
from evenhand.simcore.kit.strategies import Strategy, Thinker
from evenhand.simcore.records.fields import Int8, Int16, Int64, size
from evenhand.simcore.records.record import Array, Record

MAX_SIMULATION_MOVES = 20_000
LARGE_BUDGET = 300
SLOTS = 2**15
MAX_NODES = SLOTS * 3 // 4  # a fuller table gets slow
MAX_DEPTH = 64


class Tree(Record):
    """The search tree is a hash table whose keys are sequences of moves. A slot with no visits is empty."""

    nodes: int
    used: Array[Int16] = size(MAX_NODES)  # the slots that hold a node
    key: Array[Int64] = size(SLOTS)
    visits: Array[int] = size(SLOTS)
    total: Array[float] = size(SLOTS)  # of the values backed up, for the seat that made the node's move
    availability: Array[int] = size(SLOTS)  # for flat PUCT: how often the node's move was legal
    prior: Array[int] = size(SLOTS)  # for PUCT, out of PRIOR_UNIT

    # The path of the current simulation.
    node: Int64  # the key of its last node
    is_outside: bool  # whether flat PUCT has left the tree
    depth: int
    path: Array[int] = size(MAX_DEPTH)  # each node's slot
    movers: Array[int] = size(MAX_DEPTH)


class Searcher(Thinker):
    budget: int = setting(200, "games imagined for each decision", 1, 10_000_000)
    guided: bool = setting(True, "whether they follow the game's script, if any; if not, a tree is grown")

    dice: Stream  # the luck of one determinization
    options: Moves  # the legal moves in `copy`
    further_options: Moves  # and those in `further`
    margin_sum: float  # of the sizes of all the final margins that it has seen
    margin_count: float
    mean_margin: float
    least: float = math.inf  # of the payoffs that it has seen
    most: float = -math.inf
    span: float = 1.0  # how far apart good and bad results lie

    # Sequential halving: the candidates that are left, and how much better than the guide's move each has done.
    has_begun: bool
    candidate: Array[Int64] = size(MAX_MOVES)
    repeats: Array[Int8] = size(MAX_MOVES)
    gain: Array[float] = size(MAX_MOVES)
    gain_squared: Array[float] = size(MAX_MOVES)

    # The move that a guided rollout began with, whose it was, and how many times running it is to be repeated.
    first_move: Int64
    first_seat: int
    first_repeats: int

    tree: Tree
    priors: Array[float] = size(MAX_MOVES)  # of a leaf's moves

    if TYPE_CHECKING:  # `searcher_for` adds these
        copy: Any  # the determinization being played
        further: Any  # a copy of that, for one of several rollouts
        guide: Any  # the script's mind, as a game begins
        live_guide_mind: Any  # that in the real game
        rollout_minds: Any  # and each seat's, in a rollout


def searcher_for(game: Game, script: Strategy) -> type[Searcher]:
    minds: Any = Array
    fields = {
        "copy": game.state,
        "further": game.state,
        "live_guide_mind": script.mind,
        "guide": script.mind,
        "rollout_minds": minds[script.mind],
    }
    return type("Searcher", (Searcher,), {"__annotations__": fields, "rollout_minds": size(MAX_PLAYERS)})
