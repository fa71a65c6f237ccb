"""The few operations that can't be written once for both Python and the compiler.

These are their plain-Python forms; `native.compiler.overloads.intrinsics` holds the compiled ones.

Random bits come from SplitMix64 (Steele, Lea and Flood 2014, "Fast splittable pseudorandom number generators"). They
are scaled to a range by a multiplication and a shift, without the rejection step (Lemire 2019, "Fast random integer
generation in an interval").
"""

import contextlib
import ctypes
import operator
import struct
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any

import numpy as np

from evenhand.simcore.records.record import Array, ArrayOf, R, Record, T, aligned_zeros, plain_attributes, view_of

GAMMA = 0x9E3779B97F4A7C15
MIXERS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
RULES, STATE = range(2)
_BITS = 2**64 - 1

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


class Aside(str):
    """Only some seats hear this line."""

    seats: int


def tell(text: str, to: int | Iterable[int] | None = None) -> None:
    """Add a line to the game's replay. Compiled code drops the whole call, so any Python may go in it.

    In `evenhand play`, only the seats in `to` hear it: a list, or a set as `finish` takes it. NOBODY is none.
    """
    if text and (listen := listener.get()):
        if to is not None:
            text = Aside(text)
            text.seats = sum({1 << seat for seat in to}) if isinstance(to, Iterable) else max(0, int(to))
        listen(text)


@contextlib.contextmanager
def unheard() -> Iterator[None]:
    """Keep a game's lines out of the replay, as for a rollout."""
    token = listener.set(None)
    try:
        yield
    finally:
        listener.reset(token)


def zeros(length: int) -> Array[int]:
    """Return an array of zeros. Its length must be a constant."""
    return Array(ArrayOf(np.dtype(np.int64), length), memoryview(bytearray(8 * length)), 0, "zeros()")


def number_from(function: Callable[..., Any], result: T) -> T:
    """Pass on what a game's function returned. If that can't be a number, the compiler names the function."""
    return result


def part(record: Record, offset: int, kind: type[R]) -> R:
    """Return the record that lies `offset` bytes after the start of another."""
    views: dict[Any, R] = record.__dict__.setdefault("_parts", {})
    if (offset, kind) not in views:
        views[offset, kind] = view_of(kind, record._buffer, record._at + offset)
    return views[offset, kind]


def record_at(address: int, kind: type[R]) -> R:
    """Return the record at an address in memory."""
    found: R = view_of(kind, memoryview((ctypes.c_char * kind._dtype.itemsize).from_address(address)).cast("B"), 0)
    return found


def aligned(kind: type[R]) -> R:
    """Return a record of zeros that starts on a cache line. Only the pages that get used take memory."""
    found: R = view_of(kind, aligned_zeros(kind._dtype.itemsize), 0)
    return found


class _Guarded(np.ndarray[Any, Any]):
    """These bytes can say what they are of, to a store that finds them read-only."""

    is_of_rules: bool


def read_only(record: R, role: int) -> R:
    """Return the same record, where a write stops the game. The role is RULES or STATE."""
    if record._buffer.readonly:
        return record
    if "_read_only" not in vars(record):
        guarded = np.frombuffer(record._buffer, np.uint8).view(_Guarded)
        guarded.is_of_rules = role == RULES
        view = vars(record)["_read_only"] = view_of(type(record), guarded.data.toreadonly(), record._at)
        vars(view).update(plain_attributes(record))
    found: R = vars(record)["_read_only"]
    return found


def peek(record: Record, offset: int) -> int:
    """Read the 32-bit integer at an offset afresh each time, as another thread may have changed it."""
    value: int = struct.unpack_from("i", record._buffer, record._at + offset)[0]
    return value


def flag_at(address: int) -> bool:
    """Return whether the 32-bit integer at an address in memory is set."""
    return bool(ctypes.c_int32.from_address(address).value)


def copy_bytes(target: Record, source: Record, count: int) -> None:
    target._buffer[target._at : target._at + count] = source._buffer[source._at : source._at + count]


def same(one: Record, other: Record) -> bool:
    return bytes(one) == bytes(other)


def call(address: int, *records: Record) -> int:
    """Call a separately compiled strategy. In plain Python every strategy is called directly."""
    raise NotImplementedError


def advance(counter: int) -> int:
    """Take one step of SplitMix64."""
    return _signed(counter + GAMMA)


def mix(bits: int) -> int:
    """Apply SplitMix64's output function: a one-to-one scramble of 64 bits."""
    bits &= _BITS
    for shift, factor in MIXERS:
        bits = (bits ^ bits >> shift) * factor & _BITS
    return _signed(bits ^ bits >> 31)


def scale(bits: int, count: int) -> int:
    """Map 64 random bits onto 0 to count - 1. No value's chance is off by more than 2**-64."""
    return (bits & _BITS) * operator.index(count) >> 64


def _signed(bits: int) -> int:
    return (bits + 2**63 & _BITS) - 2**63
