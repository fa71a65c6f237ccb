"""The records of bazaar.py, in a file beside it. Many fields have names that a later base record might want."""

from enum import IntEnum

from evenhand import (
    NOBODY,
    Array,
    BaseRules,
    BaseState,
    Int8,
    Int16,
    Int64,
    Offer,
    Pile,
    Record,
    Secrets,
    Stream,
    metric,
    place_count,
    setting,
    size,
)

SEATS, KINDS, CARDS, STALLS = 4, 8, 60, 5


class Move(IntEnum):
    REST = 0
    BID = 1  # coins
    WALK = 2  # stall
    SELL = 3  # card
    DRAW = 4
    OFFER = 5  # partner, card, price
    ACCEPT = 6
    REFUSE = 255


class Suit(IntEnum):
    DRIED_FRUIT = 0
    CLOTH = 1
    SPICE = 2


Phase = IntEnum("Phase", ["BID", "ACT", "ANSWER"])
Tie = IntEnum("Tie", ["SHARED", "MOST_SALES"])


class Hand(Pile):
    hidden: int

    def count(self, card):
        copies = 0
        for own in self:
            copies += own == card
        return copies

    def top(self):
        return self[len(self) - 1]


class Card(Record):
    index: Int8
    count: Int16
    value: int
    weight: float
    suit: Suit
    rare: bool

    def price(self, bonus=0):
        return self.value + bonus + int(2 * self.weight)


class Trader(Record):
    stall: Int8
    last_sold: Card
    copy: int = NOBODY


class Deal(Offer):
    card: int
    price: int
    accepted: int


class Rules(BaseRules):
    rounds: int = setting(4, "rounds in a short game", 1, 30)
    extra_rounds: int = setting(2, "more rounds in a long game", low=0, high=9, modes=["long"])
    hand_size: int = setting(3, "cards dealt", 1, 5, source="assumed", plausible=(2, 4))
    purse: int = setting("unlimited", "most coins held", 1, 99, source="reading", words={"unlimited": -1})
    tax: float = setting(0.25, "share of a sale that is lost", 0, 1, source="rulebook")
    teams: bool = setting(default=False, about="whether a sale also pays the next seat")
    tie: Tie = setting(Tie.MOST_SALES, "who wins a tie", source="reading")
    handicap: int = setting(0, "coins that the last seat starts with")

    cards: Array[Card] = size(KINDS)
    count: int
    deck: Pile = size(CARDS)
    odds: Array[int] = size(3)
    distance: Array[Array[Int8]] = size(STALLS, STALLS, fill=-1)
    toll: Array[int] = size(STALLS)


class State(BaseState):
    guilds: Stream
    chance: Stream
    dice: Array[Stream] = size(SEATS)
    bids: Secrets
    deal: Deal
    phase: Phase = Phase.BID
    deck: Pile = size(CARDS)
    discards: Hand = size(CARDS)
    hands: Array[Pile] = size(SEATS, CARDS)
    trader: Array[Trader] = size(SEATS)

    view: int = 3  # only plain Python reads it: 0.1 can't compile a field of this name
    hidden: int = 3
    teams: Array[Int8] = size(SEATS, fill=NOBODY)
    payoff: Array[float] = size(SEATS)
    count: Int16
    index: Int8
    seen: Array[Array[bool]] = size(SEATS, KINDS)
    known: Int64 = 1 << 40
    search: bool = True
    turn: int

    coins: Array[int] = metric("coins")
    sales: Array[int] = metric(about="cards sold")
    turns: Array[int] = metric("turns taken")
    draw: int = metric("cards drawn")
    mistakes: int = metric("offers refused")
    ledger: int = metric("a check sum of the bookkeeping")
    visits: Array[int] = place_count("visits", STALLS)
    sold_at: Array[int] = place_count(about="sales", capacity=STALLS)
