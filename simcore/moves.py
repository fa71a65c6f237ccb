"""Moves: integers that hold a kind and up to three details."""

from simcore.records import Array, Int64, Listing, expect, size

MAX_MOVES = 4096
MAX_KINDS = 256


class Moves(Listing):
    """The moves that are legal now."""

    _items: Array[Int64] = size(MAX_MOVES)

    def add_if(self, allowed: bool, move: int) -> None:
        """As `if allowed: add(move)`, and faster where `allowed` is hard to predict."""
        self._items[self._count] = move
        self._count += allowed


def pack(kind: int, first: int = 0, second: int = 0, third: int = 0) -> int:
    """A move of a kind, with details from 0 to 65,535. A kind with no details is a move as it stands."""
    expect(0 <= first | second | third <= 0xFFFF, f"a move's details run from 0 to 65,535: {first, second, third}")
    return kind | first << 8 | second << 24 | third << 40


def unpack(move: int) -> tuple[int, int, int, int]:
    """The kind and the three details."""
    return kind_of(move), move >> 8 & 0xFFFF, move >> 24 & 0xFFFF, move >> 40 & 0xFFFF


def kind_of(move: int) -> int:
    return move & MAX_KINDS - 1
