"""Decks, hands and discard piles."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.sorting import put_in_order
from evenhand.simcore.kit.state import EVERYONE
from evenhand.simcore.records.fields import Int16
from evenhand.simcore.records.listing import Listing
from evenhand.simcore.records.primitives import zeros
from evenhand.simcore.records.record import Array, expect


class Pile(Listing):
    """A pile holds cards in order, as integers. Index 0 is the bottom; `add` and `draw` work at the top."""

    _element: ClassVar[Any] = Int16

    def draw(self) -> int:
        """Take the top card."""
        return self.take(self._count - 1)

    def take(self, index: int) -> int:
        """Take the card at an index; the others keep their order."""
        card = self[index]
        self._count -= 1
        for above in range(index, self._count):
            self._items[above] = self._items[above + 1]
        self._items[self._count] = 0  # equal piles must be equal bytes
        return card

    def remove(self, card: int) -> None:
        """Take out one copy of a card."""
        for index in range(self._count):
            if self._items[index] == card:
                self.take(index)
                return
        expect(False, f"card {card} is not in this pile")

    def put_under(self, card: int) -> None:
        self.add(card)
        for index in range(self._count - 1, 0, -1):
            self._items[index] = self._items[index - 1]
        self._items[0] = card

    def deal(self, other: "Pile", count: int) -> None:
        """Move cards one by one from the top of this pile to another, as many of `count` as there are."""
        for _ in range(min(count, self._count)):
            other.add(self.draw())

    def restock(self, discards: "Pile", stream: Stream) -> bool:
        """If this pile is empty and there are discards, shuffle them to make it anew. Return whether that happened."""
        if self._count or not len(discards):
            return False
        discards.deal(self, len(discards))
        self.shuffle(stream)
        return True

    def draw_to(self, hand: "Pile", count: int, discards: "Pile", stream: Stream) -> None:
        """Deal cards to a hand, restocking when one is needed, as many of `count` as there are."""
        for _ in range(min(count, self._count + len(discards))):
            self.restock(discards, stream)
            self.deal(hand, 1)

    def clear(self) -> None:
        for index in range(self._count):
            self._items[index] = 0
        self._count = 0

    def shuffle(self, stream: Stream) -> None:
        items = self._items
        for index in range(self._count - 1, 0, -1):
            other = stream.below(index + 1)
            items[index], items[other] = items[other], items[index]

    def reshuffle(self, stream: Stream) -> None:
        """Shuffle so that nothing of the old order is left, as `redeal` must."""
        self.sort()
        self.shuffle(stream)

    def remix(self, hands: Array["Pile"], seen: int, stream: Stream) -> None:
        """Pool this pile with each hand outside the set `seen`, and deal as many back at random, for `redeal`."""
        counts = zeros(63)  # a set holds no more
        for other in range(len(hands)):
            counts[other] = 0 if seen >> other & 1 else len(hands[other])
            hands[other].deal(self, counts[other])
        self.reshuffle(stream)
        for other in range(len(hands)):
            self.deal(hands[other], counts[other])

    def _know(self, index: int, seats: int) -> None:
        """Only a TrackedPile remembers."""

    def sort(self) -> None:
        """Sort the pile, with the lowest card at the bottom."""
        put_in_order(self._items, self._count)


class TrackedPile(Pile):
    """This pile remembers which seats know each of its cards. A redeal leaves those where they are."""

    _beside: ClassVar[dict[str, Any]] = {"_seen": Int16}
    if TYPE_CHECKING:
        _seen: Array[int]  # for each card, a set of seats

    def __setitem__(self, index: int, value: int) -> None:
        """Nobody has been shown the new card. The compiler does the same for all that is `_beside` a pile."""
        place = self._checked(index)
        self._items[place], self._seen[place] = value, 0

    def knows(self, seat: int, index: int) -> bool:
        """Return whether a seat has been shown the card at an index. Holding a card doesn't count."""
        expect(0 <= index < self._count, f"index {index} is outside a pile of {self._count}")
        return self._seen[index] >> seat & 1 == 1

    def peek(self, seat: int, index: int) -> int:
        """Show one seat the card at an index, and return it."""
        card = self[index]
        self._seen[index] |= 1 << seat
        return card

    def reveal(self, index: int) -> int:
        """Show the card at an index to every seat, and return it."""
        card = self[index]
        self._seen[index] = EVERYONE
        return card

    def give(self, index: int, other: "TrackedPile", seat: int) -> int:
        """A seat passes the card at an index to the top of another pile. It and all who knew the card still do."""
        seen = self._seen[index] | 1 << seat
        card = self.take(index)
        other.add(card)
        other._know(len(other) - 1, seen)
        return card

    def deal(self, other: Pile, count: int) -> None:
        for _ in range(min(count, self._count)):
            seen = self._seen[self._count - 1]
            other.add(self.draw())
            other._know(len(other) - 1, seen)

    def take(self, index: int) -> int:
        card = self[index]
        self._count -= 1
        for above in range(index, self._count):
            self._items[above], self._seen[above] = self._items[above + 1], self._seen[above + 1]
        self._items[self._count] = self._seen[self._count] = 0
        return card

    def remove(self, card: int) -> None:
        """Play a card in the open. Whoever knew of a copy here can't tell whether that was the one."""
        expect(card in self, f"card {card} is not in this pile")
        index = self.index(card)
        aware = self._seen[index]  # the seats that have given up one known copy
        self.take(index)
        for other in range(self._count):
            if self._items[other] == card:
                seen = self._seen[other]
                self._seen[other] &= aware
                aware |= seen

    def put_under(self, card: int) -> None:
        self.add(card)
        for index in range(self._count - 1, 0, -1):
            self._exchange(index, index - 1)

    def shuffle(self, stream: Stream) -> None:
        """Nobody knows any card afterwards."""
        self._seen.fill(0)
        for index in range(self._count - 1, 0, -1):
            self._exchange(index, stream.below(index + 1))

    def reshuffle(self, stream: Stream) -> None:
        put_in_order(self._items, self._count)  # what was seen of each card needn't follow it, as that is forgotten
        self.shuffle(stream)

    def sort(self) -> None:
        for start in range(1, self._count):
            index = start
            while index > 0 and self._items[index - 1] > self._items[index]:
                self._exchange(index, index - 1)
                index -= 1

    def clear(self) -> None:
        self._items.fill(0)
        self._seen.fill(0)
        self._count = 0

    def _refill(self, cards: Iterable[int]) -> None:
        self.clear()
        for card in cards:
            self.add(card)

    def _know(self, index: int, seats: int) -> None:
        self._seen[index] = seats

    def _exchange(self, one: int, other: int) -> None:
        self._items[one], self._items[other] = self._items[other], self._items[one]
        self._seen[one], self._seen[other] = self._seen[other], self._seen[one]
