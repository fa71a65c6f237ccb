"""What comes in Philadelphia's deck, and every setting."""

from enum import IntEnum

from evenhand import Array, BaseRules, CardEffects, Int8, Pile, Record, setting, size

SEATS = 4
NONE = -1

MAX_DECK = 250  # cards, and rows of the table
MAX_DECKS = 12
MAX_NEIGHBORHOODS = 60  # in one deck
MAX_TYPES = 12  # of component
MAX_NEEDS = 50  # of one neighborhood


class Type(IntEnum):
    """Card types are numbered as the moves that play them."""

    LANDMARK = 0
    NEIGHBORHOOD = 1
    COMPONENT = 2
    CITIZEN = 3
    EVENT = 4


class Effect(IntEnum):
    """An effect is a card's action. From `SEARCH` on, it takes choices."""

    NONE = 0
    DRAW = 1
    EXTRA_RESOURCES = 2
    SEARCH = 3
    RECOVER = 4
    DISCARD = 5
    REMOVE_COMPONENT = 6
    REMOVE_CITIZEN = 7
    REMOVE_NEIGHBORHOOD = 8
    PROTECT = 9


class Lasting(IntEnum):
    """A lasting effect is what a card can change for as long as it is on the table."""

    COST = 0
    INCOME = 1
    TURN_DRAW = 2
    PROTECTION = 3


class Trigger(IntEnum):
    TURN_STARTS = 0
    PLAYED = 1  # another card
    REMOVED = 2  # another card, from the table
    THIS_REMOVED = 3


class Count(IntEnum):
    """A count is what a condition can ask about."""

    HAND = 0
    DISCARDS = 1
    CITIZENS = 2
    COMPONENTS = 3
    NEIGHBORHOODS = 4
    INCOME = 5
    LACKING = 6
    RIVAL_LACKING = 7
    ROUND = 8


BuildOn = IntEnum("BuildOn", ["OWN", "ANY"])
LandmarkAction = IntEnum("LandmarkAction", ["AT_ONCE", "NEXT_TURN"])


class Card(Record):
    type: Type
    cost: int
    resources: int
    effect: Effect  # the first of its immediate effects
    amount: int
    component: int  # its type, if it is one
    needs: Array[Int8] = size(MAX_TYPES)  # a neighborhood's, by type of component
    total_needs: int
    effects: CardEffects  # all of them
    actions: int  # a bit for each kind of immediate effect among them
    stands: bool  # whether any is lasting or triggered


class Deck(Record):
    charter: int = NONE
    cards: Pile = size(MAX_DECK)  # without the Charter


class Rules(BaseRules):
    build_on: BuildOn = setting(BuildOn.OWN, "whose neighborhoods a component may go on", source="reading")
    landmark_action: LandmarkAction = setting(
        LandmarkAction.AT_ONCE, "when a new Landmark's action happens", source="reading"
    )
    win_at_once: bool = setting(False, "whether a complete neighborhood wins without the wait")
    first_player_draws: bool = setting(True, "whether the first player draws on the first turn")
    hand_size: int = setting(7, "cards that each player starts with", 0, 50)
    draws: int = setting(1, "cards drawn as a turn starts", 0, 20)
    landmarks_per_turn: int = setting(
        1, "times that a player may replace the Landmark in a turn", 0, 10, source="reading", plausible=(1, 2)
    )
    exchange_rate: int = setting(2, "cards given up for each one drawn in a hand exchange", 1, 10)

    cards: int  # rows of the table; a card is its row's number
    card: Array[Card] = size(MAX_DECK)
    component_types: int
    mean_cost: float
    least_to_progress: int  # the cost of the cheapest card that could add to a neighborhood or to a budget
    has_standing: bool  # whether any card stands
    decks: int  # with more than one, they are the factions
    deck_of: Array[Deck] = size(MAX_DECKS)
