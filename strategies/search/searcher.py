"""What a search keeps in mind, and how it imagines and scores a game."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from evenhand.simcore.kernel.workspace import MAX_STREAMS
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.game import Game, Strategy
from evenhand.simcore.kit.moves import MAX_MOVES, Moves
from evenhand.simcore.kit.secrets import redealer
from evenhand.simcore.kit.settings import configure, setting
from evenhand.simcore.kit.state import MAX_PLAYERS, PLAYING, BaseState, Thinker
from evenhand.simcore.records.primitives import part
from evenhand.simcore.records.record import Array, Int64, parts_of, size

SLOTS = 2**15  # for the tree's nodes
MOST_MOVES = 20_000  # in one imagined game
LEAD = 0.25  # how much worse a heavy loss is than a near one; a win is 1
AMPLE = 300  # beyond this budget, wins alone tell more and more, and playing for a near loss only costs wins


class Searcher(Thinker):
    budget: int = setting(200, "games imagined for each decision", 1, 10_000_000)
    guided: bool = setting(True, "whether they follow the game's script, if any; if not, a tree is grown")

    dice: Stream
    streams: int
    stream_at: Array[int] = size(MAX_STREAMS)
    options: Moves
    leads: float  # the total of all the margins that it has seen
    endings: float
    lead_scale: float

    # Guided search: the moves still in the race, and how much better than the script's each has done.
    has_begun: bool
    rival: Array[Int64] = size(MAX_MOVES)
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
        own: Any  # the script's mind, in the real game
        blank: Any
        imagined: Any  # and each seat's, in an imagined one


def searcher_for(game: Game, script: Strategy) -> type[Searcher]:
    def begin(mind: Searcher) -> None:
        Searcher.__init__(mind)
        configure(mind.own, {})
        configure(mind.blank, {})
        for _, offset in parts_of(game.state, Stream):
            mind.stream_at[mind.streams] = offset
            mind.streams += 1

    minds: Any = Array
    fields = {"copy": game.state, "own": script.mind, "blank": script.mind, "imagined": minds[script.mind]}
    return type("Searcher", (Searcher,), {"__annotations__": fields, "imagined": size(MAX_PLAYERS), "__init__": begin})


def imaginer(game: Game) -> Callable[[Any, Any, Searcher, int], Any]:
    redeal = redealer(game)

    def imagine(state: BaseState, rules: Any, mind: Searcher, key: int) -> Any:
        """A copy of the game with other hidden cards and other dice to come. The same key gives the same copy."""
        mind.copy = state
        for index in range(mind.streams):
            part(mind.copy, mind.stream_at[index], Stream)._seed(key, index)
        mind.dice._seed(key, -1)
        redeal(mind.copy, rules, state.seat, mind.dice)
        return mind.copy

    return imagine


def lister(game: Game) -> Callable[[Any, Any, Searcher, int], bool]:
    legal, last_round = game.legal, game.max_rounds

    def goes_on(copy: BaseState, rules: Any, mind: Searcher, played: int) -> bool:
        """Whether an imagined game has another move. If so, they are listed in `mind.options`."""
        if copy.ending != PLAYING or copy.round > last_round or played >= MOST_MOVES:
            return False
        mind.options._count = 0
        legal(copy, rules, mind.options)
        return len(mind.options) > 0

    return goes_on


def scorer(game: Game) -> Callable[[Any, Any, Searcher, int], float]:
    progress = game.progress

    def score(copy: BaseState, rules: Any, mind: Searcher, seat: int) -> float:
        """The seat's share of the win, or how near it came. A win's margin doesn't count, as chasing it drags on."""
        sharers, rival = 0, 0.0
        for steps in range(copy.players):
            sharers += copy.winners >> steps & 1
            if steps:
                theirs = float(progress(copy, rules, copy.after(seat, steps)))
                rival = theirs if steps == 1 else max(rival, theirs)
        lead = progress(copy, rules, seat) - rival
        mind.leads += abs(lead)
        mind.endings += 1
        won = copy.ending >= 0 and copy.winners >> seat & 1 == 1
        weight = LEAD * min(1.0, AMPLE / mind.budget)
        return 1 / sharers if won else weight * (lead / (abs(lead) + mind.lead_scale) - 1)

    return score
