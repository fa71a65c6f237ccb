"""How compiled code says what stopped it and where, in the 32-bit status that each function returns."""

import bisect
import enum
from collections.abc import Sequence
from dataclasses import dataclass
from types import FunctionType

from evenhand.simcore.source.limits import how_to_raise, limit, too_deep, too_many_turns
from evenhand.simcore.source.reach import lines_of
from evenhand.simcore.wording import place_of

# A status holds the cause, whether it came from a strategy compiled apart, and a site: the number of a function that
# the program reaches, from 1, and which of that function's lines it was. So a comment in a file changes no status.
CAUSE_BITS = 0b1111
APART = 0b10000
SITE_SHIFT = 5
LINE_BITS = 13


class Cause(enum.IntEnum):
    ERROR = 1  # plain Python fails too, and gives the message
    TOO_BIG = 2
    FRACTION = 3
    ENDLESS = 4
    TOO_DEEP = 5
    TOO_LONG = 6
    NO_ROOM = 7
    NUMPY = 8
    LISTED_BOOL = 9


@dataclass(frozen=True)
class Fault:
    cause: Cause
    place: str  # file, line and function, if known
    problem: str

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}" if self.place else self.problem


def site_of_function(number: int) -> int:
    """Return the bits of a status that name a function, which is known only once the program is linked."""
    site = number << LINE_BITS << SITE_SHIFT
    return site if site < 2**31 else 0


def site_of_line(lines: Sequence[int], line: int) -> int:
    return min(bisect.bisect_left(lines, line), 2**LINE_BITS - 1) << SITE_SHIFT


def fault_of(status: int, functions: Sequence[FunctionType]) -> Fault:
    number, rank = divmod(status >> SITE_SHIFT, 2**LINE_BITS)
    cause = Cause(status & CAUSE_BITS if status > 0 else Cause.ERROR)
    place = ""
    own = functions
    if status > 0 and number:
        function = functions[number - 1]
        lines = lines_of(function)
        own = [function]
        place = place_of(function.__code__.co_filename, lines[min(rank, len(lines) - 1)], function.__name__)
    turns = limit("MAX_LOOP_TURNS", *own)
    length = limit("MAX_LIST_LENGTH", *functions)
    problems = {
        Cause.ERROR: "it fails when compiled, but not in plain Python. Does it depend on anything but its arguments?",
        Cause.TOO_BIG: "a whole number here needs more than 64 bits, which is all that compiled code has.",
        Cause.NUMPY: "this outgrows the NumPy type of its numbers, or divides one by zero, where NumPy would go on "
        "with a wrong number. Take int() or float() of each as you read it from its array.",
        Cause.LISTED_BOOL: "compiled code keeps True and False as 1 and 0 in a list, so `is` can't tell: use ==.",
        Cause.FRACTION: "a negative power of a whole number is a fraction. Make the base a float, as in 2.0 ** n.",
        Cause.ENDLESS: too_many_turns(turns),
        Cause.TOO_DEEP: too_deep(limit("MAX_CALL_DEPTH", *own)),
        Cause.TOO_LONG: f"a list or a set here passes {length:,} values. {how_to_raise('MAX_LIST_LENGTH', length)}",
        Cause.NO_ROOM: f"one move has made too many lists to keep. {how_to_raise('MAX_LIST_LENGTH', length)}",
    }
    return Fault(cause, place, problems[cause])
