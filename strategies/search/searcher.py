"""What a search keeps in mind, and how it scores an imagined game."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from evenhand.simcore.kernel.rewards import rewarder, team_finder
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import MAX_MOVES, Moves
from evenhand.simcore.kit.settings import setting
from evenhand.simcore.kit.state import MAX_PLAYERS, BaseState
from evenhand.simcore.kit.strategies import Strategy, Thinker
from evenhand.simcore.records.fields import Int64, size
from evenhand.simcore.records.record import Array

SLOTS = 2**15  # for the tree's nodes
MOST_MOVES = 20_000  # in one imagined game
LEAD = 0.25  # how much worse a heavy loss is than a near one; a win is 1
AMPLE = 300  # above this budget LEAD fades: there are enough wins to go by, and aiming for near losses costs wins


class Searcher(Thinker):
    budget: int = setting(200, "games imagined for each decision", 1, 10_000_000)
    guided: bool = setting(True, "whether they follow the game's script, if any; if not, a tree is grown")

    dice: Stream
    options: Moves
    further_options: Moves
    leads: float  # the total of all the margins that it has seen
    endings: float
    lead_scale: float
    least: float = math.inf  # of the payoffs that it has seen
    most: float = -math.inf
    span: float = 1.0  # how far apart good and bad results lie

    # Guided search: the moves still in the race, and how much better than the script's each has done.
    has_begun: bool
    candidate: Array[Int64] = size(MAX_MOVES)
    repeats: Array[int] = size(MAX_MOVES)
    gain: Array[float] = size(MAX_MOVES)
    gain_squared: Array[float] = size(MAX_MOVES)

    # The tree, as a hash table of sequences of moves.
    nodes: int
    used: Array[int] = size(SLOTS)
    key: Array[Int64] = size(SLOTS)
    visits: Array[int] = size(SLOTS)
    offered: Array[int] = size(SLOTS)
    total: Array[float] = size(SLOTS)

    if TYPE_CHECKING:  # `searcher_for` adds these
        copy: Any
        further: Any
        guide: Any  # the script's mind, as a game begins
        own: Any  # that in the real game
        imagined: Any  # and each seat's, in an imagined one


def searcher_for(game: Game, script: Strategy) -> type[Searcher]:
    minds: Any = Array
    fields = {
        "copy": game.state,
        "further": game.state,
        "own": script.mind,
        "guide": script.mind,
        "imagined": minds[script.mind],
    }
    return type("Searcher", (Searcher,), {"__annotations__": fields, "imagined": size(MAX_PLAYERS)})


def scorer(game: Game) -> Callable[[Any, Any, Searcher, int], float]:
    progress, reward, team_of = game.progress, rewarder(game), team_finder(game)

    def paid(copy: BaseState, rules: Any, mind: Searcher, seat: int) -> float:
        payoff = reward(copy, rules, seat, mind._cooperative)
        mind.least, mind.most = min(mind.least, payoff), max(mind.most, payoff)
        mind.span = mind.most - mind.least or 1.0
        return payoff

    def score(copy: BaseState, rules: Any, mind: Searcher, seat: int) -> float:
        """The seat's reward, or how near its team came. A win's margin doesn't count, as chasing it drags on."""
        team, ours, partners, rival = team_of(copy, rules, seat), 0.0, 0, -math.inf
        for other in range(copy.players):
            theirs = float(progress(copy, rules, other))
            if mind._cooperative or team_of(copy, rules, other) == team:
                ours, partners = ours + theirs, partners + 1
            else:
                rival = max(rival, theirs)
        lead = ours / partners - (rival if partners < copy.players else 0.0)
        mind.leads += abs(lead)
        mind.endings += 1
        share = reward(copy, rules, seat, mind._cooperative)
        weight = LEAD * min(1.0, AMPLE / mind.budget)
        return share if share > 0 else weight * (lead / (abs(lead) + mind.lead_scale) - 1)

    return paid if game.payoff else score
