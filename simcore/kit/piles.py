"""Decks, hands and discard piles."""

from typing import Any, ClassVar

from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.records.primitives import zeros
from evenhand.simcore.records.record import Array, Int16, Listing, expect


class Pile(Listing):
    """Cards in order, as integers. Index 0 is the bottom; `add` and `draw` work at the top."""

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
        """For `redeal`: shuffle so that nothing of the old order is left."""
        self.sort()
        self.shuffle(stream)

    def remix(self, hands: Array["Pile"], seen: int, stream: Stream) -> None:
        """For `redeal`: pool this pile with each hand outside the set `seen`, and deal as many back at random."""
        counts = zeros(63)  # a set holds no more
        for other in range(len(hands)):
            counts[other] = 0 if seen >> other & 1 else len(hands[other])
            hands[other].deal(self, counts[other])
        self.reshuffle(stream)
        for other in range(len(hands)):
            self.deal(hands[other], counts[other])

    def sort(self) -> None:
        """Lowest card at the bottom."""
        items = self._items
        for start in range(1, self._count):
            card, index = items[start], start
            while index > 0 and items[index - 1] > card:
                items[index] = items[index - 1]
                index -= 1
            items[index] = card
