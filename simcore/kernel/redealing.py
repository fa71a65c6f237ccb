"""The redeal that a state's declarations imply, which samples a determinization of a seat's information set.

What the seat can't see is drawn anew and uniformly, with no inference from the moves made. For the terms, see Cowling,
Powley and Whitehouse (2012), "Information Set Monte Carlo Tree Search".
"""

from collections.abc import Callable
from typing import Any

from evenhand.simcore.kernel.observation import (
    ABSENT,
    Cell,
    number_at,
    observation_table,
    sees,
    was_shown,
)
from evenhand.simcore.kernel.pools import Mix, pools_of
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.sorting import put_in_order
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.kit.views import CARD_NUMBERS, NO_DECK, UNSORTED, DeckTable
from evenhand.simcore.records.primitives import copy_bytes, part, peek, zeros
from evenhand.simcore.records.record import Record

Redeal = Callable[[Any, Any, int, Stream], None]
MAX_POOL = 4096  # unseen cards that are shuffled together


def declared_redeal(game: Game) -> Redeal:
    """Return the declared redeal, followed by the game's own, which can do what declarations can't say."""
    table = observation_table(game.state)
    then = game.redeal
    for drawn in table.parts:
        if drawn.sight.among:
            then = _drawing(list(table.cells(drawn).values()), list(drawn.sight.among), then)
    pools = pools_of(game)
    for number, mix in enumerate(pools.mixes):
        problem = f"{pools.names(mix.hands)}: a card was in no deck after `setup`. Put it in one, or write a `redeal`"
        then = _dealing_by_deck(mix, number, game.rules._dtype.itemsize, problem, then)
    plain = [*pools.plain, *(pool for mix in pools.mixes for pool in (*mix.decks, *mix.blind))]
    return _dealing(list(map(list, plain)), then) if plain else then


def _dealing(pools: list[list[Cell]], then: Redeal) -> Redeal:
    """Gather each pool's unknown cards, and deal them back to the same places."""
    room = min(MAX_POOL, max(sum(cell.capacity for cell in pool) for pool in pools))

    def redeal(state: BaseState, rules: Any, seat: int, stream: Stream) -> None:
        cards = zeros(room)
        for pool in pools:
            count = 0
            for cell in pool:
                for index in range(unseen_places(state, cell, seat)):
                    if is_unknown(state, cell, index, seat):
                        if count == room:
                            raise ValueError(f"a redeal shuffles at most {MAX_POOL:,} cards together")
                        cards[count] = number_at(state, cell.values_at + index * cell.width, cell.width)
                        count += 1
            put_in_order(cards, count)  # so that nothing is left of where they really lay
            for cell in pool:
                for index in range(unseen_places(state, cell, seat)):
                    if is_unknown(state, cell, index, seat):
                        drawn = stream.below(count)
                        count -= 1
                        put_number(state, cell.values_at + index * cell.width, cell.width, cards[drawn])
                        cards[drawn] = cards[count]
        then(state, rules, seat, stream)

    return redeal


def _dealing_by_deck(mix: Mix, number: int, table_at: int, problem: str, then: Redeal) -> Redeal:
    """Deal each place of a mix a card of the same deck as it holds. In a blind hand, first shuffle those places."""
    groups = [*map(list, mix.blind), [cell for pool in (*mix.decks, *mix.hands) for cell in pool]]
    blind = len(mix.blind)
    decks = len(mix.decks) + 1  # They count from 1.
    room = min(MAX_POOL, sum(cell.capacity for cell in groups[-1]))

    def deck_of(rules: Any, card: int) -> int:
        deck = part(rules, table_at, DeckTable).deck_of[number][card] if 0 <= card < CARD_NUMBERS else NO_DECK
        if deck == NO_DECK:
            raise ValueError(problem)
        return deck

    def redeal(state: BaseState, rules: Any, seat: int, stream: Stream) -> None:
        cards = zeros(room)  # each with its deck above its number, so that they sort by deck
        starts = zeros(decks)
        left = zeros(decks)
        for turn in range(blind + 1 if part(rules, table_at, DeckTable).deck_of[number][0] != UNSORTED else 0):
            count = 0
            for cell in groups[turn]:
                for index in range(unseen_places(state, cell, seat)):
                    if is_unknown(state, cell, index, seat):
                        if count == room:
                            raise ValueError(f"a redeal shuffles at most {MAX_POOL:,} cards together")
                        card = number_at(state, cell.values_at + index * cell.width, cell.width)
                        cards[count] = deck_of(rules, card) * CARD_NUMBERS + card
                        count += 1
            put_in_order(cards, count)
            for index in range(count - 1, -1, -1):
                deck = cards[index] // CARD_NUMBERS if turn == blind else 0
                starts[deck] = index
                left[deck] += 1
            for cell in groups[turn]:
                for index in range(unseen_places(state, cell, seat)):
                    if is_unknown(state, cell, index, seat):
                        at = cell.values_at + index * cell.width
                        deck = deck_of(rules, number_at(state, at, cell.width)) if turn == blind else 0
                        drawn = starts[deck] + stream.below(left[deck])
                        left[deck] -= 1
                        put_number(state, at, cell.width, cards[drawn] % CARD_NUMBERS)
                        cards[drawn] = cards[starts[deck] + left[deck]]
        then(state, rules, seat, stream)

    return redeal


def _drawing(cells: list[Cell], values: list[int], then: Redeal) -> Redeal:
    def redeal(state: BaseState, rules: Any, seat: int, stream: Stream) -> None:
        for cell in cells:
            if unseen_places(state, cell, seat):
                put_number(state, cell.values_at, cell.width, values[stream.below(len(values))])
        then(state, rules, seat, stream)

    return redeal


def unseen_places(state: BaseState, cell: Cell, seat: int) -> int:
    """Return how many of a cell's places the declarations hide from a seat. An empty seat's cells have none."""
    if sees(state, cell.audience, cell.seen_by_at, seat) or cell.owner >= state.players:
        return 0
    return 1 if cell.count_at == ABSENT else peek(state, cell.count_at)


def is_unknown(state: BaseState, cell: Cell, index: int, seat: int) -> bool:
    """Return whether an unseen place holds a card that the seat doesn't know. A negative number alone is no card."""
    if cell.count_at == ABSENT:
        return number_at(state, cell.values_at, cell.width) >= 0
    return not was_shown(state, cell.shown_at, index, seat)


def put_number(state: BaseState, offset: int, width: int, number: int) -> None:
    word: Any = zeros(1)
    word[0] = number
    if width == 2:
        copy_bytes(part(state, offset, Record), word, 2)
    else:
        copy_bytes(part(state, offset, Record), word, width)
