"""What comes in Philadelphia's deck, and every setting."""

from enum import IntEnum

from evenhand import Array, BaseRules, Int8, Pile, Record, setting, size

SEATS = 4
NONE = -1

MAX_DECK = 250  # cards, and rows of the table
MAX_NEIGHBORHOODS = 60  # in one deck
MAX_TYPES = 12  # of component


class Type(IntEnum):
    """Numbered as the moves that play them."""

    LANDMARK = 0
    NEIGHBORHOOD = 1
    COMPONENT = 2
    CITIZEN = 3
    EVENT = 4


class Effect(IntEnum):
    """A card's action. From `SEARCH` on, it takes choices."""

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


BuildOn = IntEnum("BuildOn", ["OWN", "ANY"])


class Card(Record):
    type: Type
    cost: int
    resources: int
    effect: Effect
    amount: int
    component: int  # its type, if it is one
    needs: Array[Int8] = size(MAX_TYPES)  # a neighborhood's, by type of component
    total_needs: int


class Rules(BaseRules):
    build_on: BuildOn = setting(BuildOn.OWN, "whose neighborhoods a component may go on", source="reading")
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
    charter: int = NONE
    deck: Pile = size(MAX_DECK)  # without the Charter
