"""The record through which Python tells the hot loop what to play."""

from evenhand.simcore.kernel.auditing import Audit
from evenhand.simcore.kernel.counting import Counting
from evenhand.simcore.kernel.recording import Recording
from evenhand.simcore.kernel.seating import Seating
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.records.fields import Int64
from evenhand.simcore.records.record import Record


class Schedule(Record):
    """A schedule says which games to play: one slice of a run."""

    seed_key: Int64
    first_block: Int64
    blocks: int
    first_rotation: int  # above 0 only to play one game of a block alone
    rotations: int
    max_rounds: int
    game: int  # the one being played, counted within the slice: after a failure, the one that failed


class Workspace(Record):
    """A workspace holds all that one thread's loop works with.

    States, minds and what is kept of the games follow it in memory. A field whose name ends in `_at` is the offset of
    one of those from the record that has the field.
    """

    moves: Moves  # first, where listing them measures fastest
    schedule: Schedule
    fresh_state_at: Int64
    seating: Seating
    counting: Counting
    recording: Recording
    audit: Audit


class Signal(Record):
    stop: int
