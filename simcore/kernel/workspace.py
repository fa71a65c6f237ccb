"""The records through which Python tells the hot loop what to play and where to count it."""

from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.moves import MAX_KINDS, Moves
from evenhand.simcore.kit.state import MAX_ITEMS, MAX_PLAYERS
from evenhand.simcore.records.record import Array, Int8, Int16, Int64, Record, size

MAX_STREAMS = 256
MAX_METRICS = 64
MAX_METRIC = 1_000_000  # keeps the square of any block's total below 2**52
MAX_COLUMNS = 8192
MAX_GAMES = 2**16  # in one slice

INDIRECT = -1  # the script number of a strategy that was compiled on its own

# The columns that every game has; `Columns` gives where the others start.
FINISHED, LENGTH, STALLS, CAPS, UNFINISHED, SHARED_WINS, NO_WINNER, FIXED_COLUMNS = range(8)

# The first cells of a game's row. Each seat's label, faction and score follow, then the metrics, then the trace.
ROUNDS, ENDING, WINNERS, MOVES, LEAD_CHANGES, COMEBACK, SEAT_COLUMNS = range(7)
MAX_POINTS = 60  # in a trace


class Player(Record):
    """One `--strategy`, which keeps its label and any faction as it moves from seat to seat."""

    script: int
    address: Int64
    label: int
    faction: int
    # Offsets from the start of the plan: the mind in use, and the one that it is reset to.
    mind_at: int
    fresh_mind_at: int
    mind_size: int
    has_habits: bool
    listed: int  # how many moves were legal before its habits last narrowed them
    kind_habit: Array[Int8] = size(MAX_KINDS)  # 1 for always, -1 for never
    item_habits: int
    item_habit: Array[Array[Int16]] = size(MAX_ITEMS, 2)  # an item, and 1 or -1


class Seat(Record):
    """What the loop needs at each move, copied from the seat's player."""

    script: int  # INDIRECT if the player has habits
    mind_at: int
    label: int


class Columns(Record):
    """The first column of each group of counts."""

    endings: int
    seat_wins: int
    label_wins: int
    faction_wins: int
    faction_seats: int
    item_wins: int
    item_holders: int


class MetricSlot(Record):
    offset: int  # in the state
    column: int  # the total; a metric kept for each seat goes on with one a seat, then one a label
    each_seat: bool
    places: int  # if not 0, this is a place count instead, with a column for each


class StreamSlot(Record):
    offset: int
    salt: Int64


class Row(Record):
    cell: Array[float] = size(SEAT_COLUMNS + MAX_PLAYERS * (3 + MAX_METRICS + MAX_POINTS))


class Plan(Record):
    """One slice of a run. Minds and spare states follow it in memory, at the offsets that it holds."""

    seed_key: Int64
    first_block: Int64
    blocks: int
    first_rotation: int  # above 0 only to play one game of a block alone
    rotations: int
    shuffle_seats: bool
    max_rounds: int
    win_unit: int
    audit: bool
    fresh_state_at: int
    spare_state_at: int
    spare_mind_at: int
    kept_states_at: int  # where to copy each game's last state, or 0
    kept_blocks_at: int  # likewise for the first `block_width` counts of each block
    block_width: int
    kept_rows_at: int  # and for each game's row
    row_width: int
    trace_column: int
    points: int  # the trace has each seat's progress after so many rounds,
    stride: int = 1  # this far apart

    players: Array[Player] = size(MAX_PLAYERS)
    streams: int
    stream: Array[StreamSlot] = size(MAX_STREAMS)
    seat_salt: Array[Int64] = size(MAX_PLAYERS)
    metrics: int
    metric: Array[MetricSlot] = size(MAX_METRICS)
    items: int
    columns: Columns
    width: int
    pairs: int
    pair: Array[Array[Int16]] = size(2, MAX_COLUMNS)  # this way round, as Python makes a view of each inner array

    # The loop's own notes.
    game: int  # within the slice: after a failure, the one that failed
    order: Array[int] = size(MAX_PLAYERS)
    seated: Array[int] = size(MAX_PLAYERS)
    seats: Array[Seat] = size(MAX_PLAYERS)
    luck: Stream
    leader: int
    deficit: Array[float] = size(MAX_PLAYERS)  # the furthest that each seat has been behind
    row: Row
    moves: Moves
    spare_moves: Moves


class Counts(Record):
    """The block being played, and what the slice's finished blocks add up to, by column."""

    block: Array[Int64] = size(MAX_COLUMNS)
    sums: Array[Int64] = size(MAX_COLUMNS)
    squares: Array[Int64] = size(MAX_COLUMNS)
    products: Array[Int64] = size(MAX_COLUMNS)  # by pair
    lengths: Array[int] = size(MAX_GAMES)  # 0 if unfinished


class Signal(Record):
    stop: int
