"""The abstract memory of `card_flow.py`: what a state and its lists could hold, and where its cards have gone."""

import ast
import itertools
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from evenhand.simcore.kernel.card_moves import CardMoves, Deal, Feed, Key, Place, Supply, Transfer
from evenhand.simcore.kernel.flow_values import (
    NOTHING,
    Box,
    Card,
    Constant,
    How,
    Luck,
    Symbol,
    Trail,
    Value,
    Variables,
    constant,
    key_of,
    meets,
    only,
    union,
)
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.kit.views import layout_of
from evenhand.simcore.records.record import ArrayOf

SHUFFLING = ("shuffle", "reshuffle", "remix", "restock", "draw_to")  # a pile's methods

Contents = frozenset[Hashable]


class FlowMemory:
    """This notes each read and write of a card, and draws its findings from those notes. It follows no syntax."""

    def __init__(self, state: type[BaseState], also_hidden: frozenset[tuple[str, ...]]) -> None:
        self._also_hidden = also_hidden
        self.parts = {part.path: part for part in layout_of(state)}
        self._private: set[tuple[str, ...]] = set()  # the fields outside the view that have been given a card
        self._boxes: dict[Box, Value] = defaultdict(frozenset)
        self._numbers: dict[Hashable, int] = {}
        self._stack: list[ast.AST] = []  # the functions that are being read, the innermost last
        self._last_write: dict[tuple[str, ...], int] = {}
        self._in_setup = False
        self._deciding: Value = NOTHING  # the luck on which the current branch depends
        self._passed: set[tuple[Card, Place]] = set()
        self._dealt: set[tuple[Card, Place, bool]] = set()
        self._fed: set[tuple[Place, Supply | Luck, bool]] = set()
        self._taken: set[Card] = set()
        self._takers: dict[int, ast.AST] = {}  # the function in which each trail starts
        self._kept: set[Trail] = set()  # stored anywhere in the state
        self._shown: set[Trail] = set()  # stored where all can see
        self._tested: set[Trail] = set()
        self._read: set[tuple[tuple[str, ...], ast.AST]] = set()  # each hidden field, with a function that reads it
        self._changed: set[tuple[str, ...]] = set()
        self._shuffled: set[tuple[str, ...]] = set()
        # The hidden places that lose or gain a card which the move names, each with its function and the card's key.
        self._losing: set[tuple[Place, ast.AST, Key]] = set()
        self._gaining: set[tuple[Place, ast.AST, Key]] = set()
        self._unread: set[str] = set()

    def findings(self) -> CardMoves:
        noticed = self._shown | self._tested
        transfers = {
            Transfer(card.place, target, is_sure=card.how is How.TAKEN and not meets(card.trail, noticed))
            for card, target in self._passed
        }
        feeds = set()
        for target, supply, in_setup in self._fed:
            if isinstance(supply, Luck):
                feeds.add(Feed(target, Supply.NEW if meets(supply.trail, self._shown) else Supply.LUCK, in_setup))
            else:
                feeds.add(Feed(target, supply, in_setup))
        for (source, here, lost), (target, there, gained) in itertools.product(self._losing, self._gaining):
            if here is there or lost == gained:
                transfers.add(Transfer(source, target, is_sure=False))
        used = noticed | self._kept
        burnt = {
            card.place
            for card in self._taken
            if not meets(card.trail, used) and (card.place.path, self._takers[card.trail[0]]) not in self._read
        }
        deals = {
            Deal(card.place.path, target.path, in_setup, is_looked_at=meets(card.trail, self._tested))
            for card, target, in_setup in self._dealt
        }
        read = {path for path, _ in self._read}
        return CardMoves(transfers, feeds, deals, read, burnt, self._changed, self._shuffled, self._unread)

    def number(self, *key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers) + 1)

    # Values

    def is_hidden(self, place: Place) -> bool:
        return place.path in self.parts and (self.parts[place.path].is_hidden or place.path in self._also_hidden)

    def boxed(self, contents: Value, site: Hashable) -> Value:
        self._boxes[Box(site)] |= frozenset(tag for tag in contents if not isinstance(tag, Symbol))
        return only(Box(site))

    def named(self, value: Value, site: int) -> Value:
        """Give a value a symbol of its own, unless it has exactly one."""
        if key_of(value) is not None:
            return value
        return frozenset({Symbol(("at", site)), *(tag for tag in value if not isinstance(tag, Symbol))})

    def load(self, place: Place) -> Value:
        if not isinstance(place.kind, np.dtype):
            return only(place)
        return self.card_at(place) | {Symbol((place.path, place.keys, self._last_write.get(place.path)))}

    def card_at(self, place: Place) -> Value:
        if place.path not in self.parts:
            return self._boxes[Box(place.path)]
        if not self.is_hidden(place):
            return only(Supply.FACE_UP)
        self._read.add((place.path, self._stack[-1]))
        return only(Card(place, How.READ))

    def items(self, value: Value, key: Key) -> Value:
        """Return what indexing a value could give, or a loop over it."""
        found: set[Any] = set()
        for tag in value:
            if isinstance(tag, Place) and isinstance(tag.kind, ArrayOf):
                found |= self.load(Place(tag.path, (*tag.keys, key), tag.kind.element))
            elif isinstance(tag, Place):
                found |= self.card_at(tag)
            elif isinstance(tag, Box):
                found |= self._boxes[tag]
            elif isinstance(tag, Constant):
                members = tag.value.values() if isinstance(tag.value, Mapping) else tag.value
                if isinstance(tag.value, Mapping | list | tuple):
                    found |= {one for member in members for one in constant(member) if isinstance(one, Constant)}
            elif not isinstance(tag, Symbol):
                found.add(tag)
        return frozenset(found)

    def flattened(self, value: Value) -> Value:
        found = set(value)
        pending = list(value)
        for tag in pending:
            if isinstance(tag, Box):
                pending += self._boxes[tag] - found
                found |= self._boxes[tag]
        return frozenset(tag for tag in found if not isinstance(tag, Box))

    def contents(self, values: Mapping[Any, Value]) -> Contents:
        """Return which fields, cards and luck each of some values could hold.

        It leaves out keys and trails, which can grow without end, so there are only so many answers.
        """
        found: set[Hashable] = set()
        for name, value in values.items():
            for tag in self.flattened(value):
                if isinstance(tag, Card):
                    found.add((name, tag.place.path, tag.how))
                elif isinstance(tag, Place):
                    found.add((name, tag.path))
                elif isinstance(tag, Luck | Supply):
                    found.add((name, Luck if isinstance(tag, Luck) else tag))
        return frozenset(found)

    def private_contents(self) -> Contents:
        return self.contents({path: only(Box(path)) for path in self._private})

    def derived(self, value: Value) -> Value:
        """Return what is left of a value in a number that is worked out from it."""
        tags = self.flattened(value)
        cards = {Card(tag.place, How.DERIVED, tag.trail) for tag in tags if isinstance(tag, Card)}
        return frozenset(cards | {tag for tag in tags if isinstance(tag, Luck) or tag is Supply.MOVE})

    def test(self, value: Value) -> Value:
        """Note that the game goes by a value, and return the luck in it."""
        tags = self.flattened(value)
        self._tested |= {tag.trail for tag in tags if isinstance(tag, Card)}
        return frozenset(tag for tag in tags if isinstance(tag, Luck))

    def returned(self, tag: Any, site: int) -> Any:
        """Tell apart the cards and the luck that one function gives to different callers."""
        if isinstance(tag, Card) and tag.trail:
            card = Card(tag.place, tag.how, (*tag.trail, site))
            if card.how is How.TAKEN:
                self._taken.add(card)
            return card
        return Luck((*tag.trail, site)) if isinstance(tag, Luck) else tag

    # Moving cards

    def put(self, place: Place, value: Value) -> None:
        tags = self.flattened(value)
        cards = {tag for tag in tags if isinstance(tag, Card)}
        self._kept |= {card.trail for card in cards}
        if place.path not in self.parts:
            if cards:
                self._private.add(place.path)
            self._boxes[Box(place.path)] |= frozenset(tag for tag in tags if not isinstance(tag, Symbol))
        elif not self.is_hidden(place):
            self._shown |= {tag.trail for tag in tags if isinstance(tag, Card | Luck)}
            self._dealt |= {(card, place, self._in_setup) for card in cards if card.how is How.TAKEN}
        else:
            self._passed |= {(card, place) for card in cards}
            supplies = {tag for tag in tags if isinstance(tag, Supply | Luck)}
            key = key_of(value)
            self._changed.add(place.path)
            if Supply.MOVE in supplies:
                self._gaining.add((place, self._stack[-1], key))
            is_no_card = isinstance(key, int) and key < 0 and isinstance(place.kind, np.dtype)
            if not cards and not is_no_card:
                supplies = (supplies or {Supply.NEW}) | self._deciding
            self._fed |= {(place, supply, self._in_setup) for supply in supplies}

    def use_pile(self, pile: Place, name: str, given: Variables, site: int) -> Value:
        def piles(argument: str) -> list[Place]:
            return [tag for tag in self.flattened(given.get(argument, NOTHING)) if isinstance(tag, Place)]

        def pass_on(sources: list[Place], targets: list[Place]) -> None:
            for source in sources:
                for target in targets:
                    self.put(target, self.take(source, self.number(site, source, target)))

        if name in SHUFFLING:
            self._shuffled.add(pile.path)
        if name in ("draw", "take"):
            return self.take(pile, site)
        if name in ("add", "put_under"):
            self.put(pile, union(given.values()))
        elif name in ("peek", "reveal"):
            return self.card_at(pile)
        elif name == "remove" and self.is_hidden(pile) and Supply.MOVE in self.flattened(union(given.values())):
            self._losing.add((pile, self._stack[-1], key_of(union(given.values()))))
        elif name in ("shuffle", "reshuffle", "clear"):
            self._changed.add(pile.path)
        elif name == "remix":
            hands = [Place(one.path, (*one.keys, ("each", site)), one.kind.element) for one in piles("hands")]
            pass_on(hands, [pile])
            pass_on([pile], hands)
        else:
            pass_on(piles("discards"), [pile])
            pass_on([pile], piles("other") + piles("hand"))
        return NOTHING

    def take(self, pile: Place, site: int) -> Value:
        if not self.is_hidden(pile):
            return self.card_at(pile)
        card = Card(pile, How.TAKEN, (site,))
        self._taken.add(card)
        self._takers[site] = self._stack[-1]
        return only(card)
