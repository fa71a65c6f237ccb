"""A game with every kind of declaration, whose strategy reads whatever a setting tells it to."""

from enum import IntEnum

from evenhand import (
    NOBODY,
    Array,
    BaseRules,
    BaseState,
    Game,
    Int8,
    Int64,
    Mind,
    Pile,
    Record,
    Stream,
    TrackedPile,
    declare,
    setting,
    size,
    strategy,
)

SEATS, CARDS = 4, 14
Role = IntEnum("Role", "SPY GUARD GUEST", start=0)
Reads = IntEnum("Reads", "WHAT_IT_WAS_SHOWN CARD_SHOWN_TO_ANOTHER NOTE_OF_ANOTHER OMEN ROLE")


class Rules(BaseRules):
    reads: Reads = setting(Reads.WHAT_IT_WAS_SHOWN, "what the strategy goes by")


class Notes(Record):
    last_seen: int
    looks: Int8


class Purse(Record):
    bag: Pile = declare(size(4), seen_by="nobody")
    drawn: Pile = declare(size(4), seen_by="owner", dealt_from="bag")
    coins: int


class State(BaseState):
    luck: Stream
    deck: TrackedPile = declare(size(CARDS), seen_by="nobody")
    hand: Array[TrackedPile] = declare(size(SEATS, 8), per="seat", seen_by="owner", dealt_from="deck")
    trump: Int8 = declare(NOBODY, seen_by="nobody", dealt_from="deck")
    purse: Array[Purse] = declare(size(SEATS), per="seat")
    role: Array[Role] = declare(size(SEATS), per="seat", seen_by="owner", dealt_from="role")
    die: Array[Int8] = declare(size(SEATS), per="seat", seen_by="owner", among=range(-1, 2))
    notes: Array[Notes] = declare(size(SEATS), per="seat", seen_by="owner", among=[0])
    seer: int = declare(holds="seat")
    omen: Int64 = declare(seen_by="seer", among=[-(2**40), 7, 2**40])
    events: Array[Pile] = declare(size(2, 3), seen_by="nobody")
    awake: int = declare(0b011, holds="seats")
    trust: Array[Array[int]] = declare(size(SEATS, SEATS), per=("seat", "seat"))
    checksum: int = declare(bookkeeping=True)


def setup(state, rules):
    state.deck = list(range(CARDS))
    state.deck.shuffle(state.luck)
    state.trump = state.deck.draw()
    first_role = state.luck.below(3)
    for seat in range(state.players):
        state.deck.deal(state.hand[seat], 3)
        state.purse[seat].bag = [100 * seat + token for token in range(3)]
        state.purse[seat].bag.shuffle(state.luck)
        state.purse[seat].bag.deal(state.purse[seat].drawn, 1)
        state.role[seat] = (first_role + seat) % 3
        state.die[seat] = state.luck.below(3) - 1
    state.omen = 7
    state.events[0], state.events[1] = [1, 2, 3], [4, 5, 6]


def legal(state, rules, moves):
    for move in range(6):
        moves.add(move)


def apply(state, rules, move):
    seat = state.seat
    own, next_hand = state.hand[seat], state.hand[state.after(seat)]
    if move <= 1:
        hand = state.hand[state.after(seat, move + 1)]
        if hand:
            state.notes[seat].last_seen = hand.peek(seat, state.luck.below(len(hand)))
        state.notes[seat].looks += 1
    elif move == 2 and own and len(next_hand) < 8:
        own.give(0, next_hand, seat)
    elif move == 3 and own:
        own.reveal(0)
        own.put_under(own.draw())
        own[0], own[-1] = own[-1], own[0]
    elif move == 4:
        state.deck.peek(seat, len(state.deck) - 1)
        state.seer = seat
    elif own:
        own.reveal(0)
        own.sort()
    state.pass_turn()
    if state.round > 3:
        state.win(state.trump % state.players)


def invariants(state, rules):
    cards = list(state.deck)
    cards.append(state.trump)
    for hand in state.hand:
        cards += list(hand)
    assert sorted(cards) == list(range(CARDS)), "cards are conserved"


@strategy
def reader(state, rules, mind: Mind, moves):
    seat, other = state.seat, state.after(state.seat)
    total = state.round + state.notes[seat].last_seen + state.role[seat] + state.die[seat] + sum(state.hand[seat])
    for place in range(len(state.hand[other])):
        witness = state.after(other) if rules.reads == Reads.CARD_SHOWN_TO_ANOTHER else seat
        if state.hand[other].knows(witness, place):
            total += state.hand[other][place]
    if state.seer == seat or rules.reads == Reads.OMEN:
        total += state.omen
    if rules.reads == Reads.NOTE_OF_ANOTHER:
        total += state.notes[other].last_seen
    if rules.reads == Reads.ROLE:
        total += state.role[other]
    return moves[total % len(moves)]


GAME = Game(state=State, rules=Rules, players=[3], setup=setup, legal=legal, apply=apply, invariants=invariants)
