"""The records that a learned player works with. All that it knows of a game is data in them."""

from typing import TYPE_CHECKING, Any

from evenhand.simcore.kernel.item_spans import ItemSpans
from evenhand.simcore.kernel.memo import once_per_game
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import MAX_KINDS, MAX_MOVES
from evenhand.simcore.kit.settings import setting
from evenhand.simcore.kit.state import MAX_PLAYERS
from evenhand.simcore.kit.strategies import Informed, Strategy
from evenhand.simcore.records.fields import Int8, Int16, Int64, size
from evenhand.simcore.records.record import Array, Record
from evenhand.simcore.records.vectors import LANES, Lanes

HIDDEN_UNITS = LANES  # A layer, like a row of weights, is one compiled vector.
MAX_ROWS = 60_000
MAX_SLOTS = 4096
MAX_BUCKETS = 1_000_000
MAX_LEARNERS = 8
MAX_MIX = 32  # One player is a mix of at most so many networks.
MAX_CLAUSES = 1100
MAX_LINE = 24  # A plan opens with at most so many fixed moves.
MAX_DERIVED = 1024
MAX_RELATIONS = 256
MAX_PLACES = 512  # A larger board has no relations.
# One thread's buffers are full with so many. The decision that fills them may go beyond, and so may one more.
MAX_TRANSITIONS = 8192
MAX_ACTIONS = 100_000
MAX_INDEXES = 4_000_000
MAX_ACTIVE = 8192  # One observation has at most so many rows.
MAX_AFTERSTATES = 128  # No network computes afterstates where there are more legal moves than this.
SPAN = 32  # An observation is compared with its afterstate so many bytes at a time.
INDEXES_PER_DECISION = (MAX_AFTERSTATES + 1) * 2 * MAX_ACTIVE + 8 * MAX_MOVES
MOST_EFFORT = 1000

# The first rows of the weights. Row 0 stands for none, and stays 0.
_, BIAS, SECOND_BIAS, VALUE, SHAPING_VALUE, ACTION_IS_ADVISED, WINS, ENDS, AGAIN, SECOND_LAYER = range(10)
FIXED_ROWS = SECOND_LAYER + HIDDEN_UNITS
# A kind of move has a row in each of these roles.
CHOSEN, ACTION_KIND_ADVISED, LEGAL, STATE_ADVISED_KIND = range(4)
AFTERSTATE_OFFSET = 1  # An observed feature's row for afterstates is so far after its own.
ITEM = 3  # The item's bucketizer follows those of a move's three details.
ALL_CARDS, TOP_CARD, BOTTOM_CARD = range(3)


class Bucketizer(Record):
    """A bucketizer maps a whole number to a bucket, whose row `Weights.row_of` gives."""

    low: Int64
    shift: int  # So many low bits are dropped.
    last: int
    buckets_at: int


class Slot(Bucketizer):
    """A slot is one feature's bucketizer, with where its number or pile lies in an observation."""

    at: int  # The offset of a number, or of a pile's count.
    mask: Int64
    sign: Int64
    cards_at: int
    seen_at: int  # This is set if only the cards that the seat has been shown count.
    seen_by_at: int  # This field, if there is one, names a seat for which they all count.
    which: int  # One of ALL_CARDS, TOP_CARD and BOTTOM_CARD.


class Span(Record):
    """A span is a range of slots whose numbers all lie within `SPAN` bytes of an offset."""

    at: int
    first_slot: int
    end_slot: int


class Relation(Record):
    """A relation follows from a place: its distance from another, or its entry in an array of places."""

    place_at: int
    other_at: int  # The other place, or the array's first entry.
    step: int  # The bytes between entries, or 0 for a distance.
    mask: int


class FeatureMap(Record):
    """A feature map holds the features of one seat's observation: the numbers, then the piles."""

    numbers: int
    count: int
    span_count: int
    relation_count: int
    relations: Array[Relation] = size(MAX_RELATIONS)
    slots: Array[Slot] = size(MAX_SLOTS)
    spans: Array[Span] = size(MAX_SLOTS)


class KindFeatures(Record):
    """This holds the features of one kind of move."""

    row: int  # The row of its first role.
    details: int  # How many of the details' bucketizers are used.
    has_item: bool  # Whether it has an item that no detail gives.
    has_afterstates: bool
    value_gain_row: int  # These two rows say how far to trust a lookahead. They are 0 if there is none.
    lead_gain_row: int
    bucketizers: Array[Bucketizer] = size(ITEM + 1)


class Commitments(Record):
    """This is a plan as compiled code reads it. Clauses count from 1, and a move falls under those of its rows."""

    share: float  # The chance that a seat follows the plan in a game.
    faction: int  # The one that it is for, counted from 1, or 0 for all.
    count: int
    quotas: Array[int] = size(MAX_CLAUSES + 1)
    clause_of: Array[Int16] = size(MAX_ROWS)
    line_length: int
    line: Array[Int64] = size(MAX_LINE)


class Weights(Record):
    """This is a network as compiled code reads it: its parameters, its sampling, and maps from features to rows."""

    rows: Array[Lanes] = size(MAX_ROWS)  # An observed feature's row is followed by its row for afterstates.
    # These three are those of `network.Sampling`.
    prior_weight: float
    squarings: int
    min_p: float
    kinds: Array[KindFeatures] = size(MAX_KINDS)
    feature_maps: Array[FeatureMap] = size(MAX_PLAYERS)
    row_of: Array[int] = size(MAX_BUCKETS)
    items: int
    sees_round_limit: bool
    leaves_loops: bool
    most_afterstates: int
    # These three are those of `network.Lookahead`.
    lead_scale: float
    cooperative: bool
    rivalry: float
    places: int
    distances: Array[Array[Int8]] = size(MAX_PLACES, MAX_PLACES)
    plan: Commitments
    faction: int  # One more than the only faction that draws it; 0 for any, and -1 for one that the game lacks.


class MixWeights(Record):
    """This holds the networks of one player, of which each seat draws one for each game."""

    count: int
    members: Array[Int64] = size(MAX_MIX)  # Their addresses.
    shares: Array[float] = size(MAX_MIX)


class EnsembleWeights(Record):
    """This holds the weights of independent learners, which take the blocks in turn."""

    count: int
    mixes: Array[MixWeights] = size(MAX_LEARNERS)


class Transition(Record):
    """A transition is what the backward pass needs of a decision. Its rows and actions are ranges in the buffers."""

    first: Lanes  # The activations of the two layers.
    second: Lanes
    game: int
    seat: int
    round: int
    number: int  # How many decisions the seat had made before.
    chosen: int  # An index into the buffers' actions.
    first_action: int
    end_action: int
    first_row: int
    end_row: int
    own: float  # The mean progress of the seat's team, and that of its rivals.
    rivals: float
    padding: Array[int] = size(3)  # This fills whole cache lines.


class Action(Record):
    """A legal move's embedding adds the rows in one range of `Buffers.indexes`, and subtracts those in the next."""

    move: Int64
    logit: float
    probability: float
    imitation: float  # The gradient, for its logit, of the cross-entropy from a plan's choice.
    value_gain: float  # What a lookahead expects of it, by the critic of the result and by that of the lead.
    lead_gain: float
    liking: int  # Whether the plan wants it (1), shuns it (-1) or neither.
    added_start: int
    afterstate_start: int  # The rows of its kind, details and item end here.
    removed_start: int  # The added rows end here.
    removed_end: int
    item: int


class Margin(Record):
    words: Array[Int64] = size(SPAN // 8)


class Observation(Record):
    """An observation is a determinization of the game for one seat, with the numbers that are derived from it."""

    derived: Array[Int64] = size(MAX_DERIVED)
    fraction: float
    related: Array[int] = size(MAX_RELATIONS)
    if TYPE_CHECKING:
        copy: Any


class Buffers(Record):
    """This is one thread's rollout buffer, and its working memory."""

    transitions: Array[Transition] = size(MAX_TRANSITIONS + 1)
    imagined: Transition  # The activations for an afterstate.
    preactivation: Lanes  # The first layer's sums, before its ReLU.
    hidden_gradient: Lanes
    active_units: Array[int] = size(HIDDEN_UNITS + 1)
    actions: Array[Action] = size(MAX_ACTIONS + 2 * MAX_MOVES)
    indexes: Array[int] = size(MAX_INDEXES + 2 * INDEXES_PER_DECISION)
    row_counts: Array[int] = size(MAX_ROWS)
    old_rows: Array[int] = size(2 * MAX_ACTIVE + 1)  # Those of the features that a move changes, before and after it.
    new_rows: Array[int] = size(2 * MAX_ACTIVE + 1)
    taken: Array[Array[Int16]] = size(MAX_PLAYERS, MAX_CLAUSES + 1)  # By seat, the moves made under each clause.
    dice: Stream
    spans: ItemSpans

    is_recording: bool
    names_items: bool
    cooperative: bool
    decisions: int  # This includes those that found no room.
    transition_count: int
    action_count: int
    index_count: int
    later_windows: int  # How many windows of a long game have begun after its first.
    left_to_skip: int  # The decisions that are left of a window that isn't kept.
    # Feature selection sets the address of room for pairs of observations. About one decision in an interval is kept.
    samples: Int64
    sample_capacity: int
    sample_count: int
    sample_interval: int
    if TYPE_CHECKING:
        current: Observation
        afterstate: Observation


class Learner(Informed):
    effort: float = setting(1.0, "how much its learners practise, in all", 0.001, MOST_EFFORT)
    has_begun: bool
    follows_plan: bool
    decisions: int
    # For finding cycles: the round, the seat's decisions in it, a position that it had, and how often that came again.
    round: int
    steps: int
    landmark: Int64
    repeats: int
    _weights: Int64  # The address of the network that it drew for this game.
    if TYPE_CHECKING:
        guide: Any


@once_per_game
def observation_for(game: Game) -> type[Observation]:
    """Return the observation's type for a game. Whole spans are read, so a margin follows the state."""
    return type("Observation", (Observation,), {"__annotations__": {"copy": game.state, "margin": Margin}})


@once_per_game
def buffers_for(game: Game) -> type[Buffers]:
    return type(
        "Buffers", (Buffers,), {"__annotations__": dict.fromkeys(["current", "afterstate"], observation_for(game))}
    )


def learner_for(guide: Strategy) -> type[Learner]:
    return type("Learner", (Learner,), {"__annotations__": {"guide": guide.mind}})
