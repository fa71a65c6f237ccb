"""What a Dynasty strategy keeps in mind, and what things are worth to it. Worth is counted in prestige at the end."""

from enum import IntEnum

from evenhand import Array, Int64, Planner, size
from evenhand.simcore.games.dynasty.buildings import item_price
from evenhand.simcore.games.dynasty.components import NONE, RESOURCES, SEATS, TRAITS, Good, Rules, Trait
from evenhand.simcore.games.dynasty.state import Deal, State

Style = IntEnum("Style", ["CLOSER", "GREEDY", "EXPLORER", "BIG_FAMILY", "BUILDER", "TRADER"])

ACTION = 0.55  # about what anyone makes of one, by exploring or scavenging
INCOME = 0.3  # gold that a person brings in a round, on average
FORESIGHT = 8.0  # rounds


class Head(Planner):
    style: int

    # The outlook, worked out afresh for each turn, and when an item, a building or a hex changes it.
    planned_for: Int64 = NONE
    rounds_left: float  # after this one
    gold: float
    rate: float  # of an action spent on harvesting and selling
    best_item: int
    kin: Array[int] = size(TRAITS)  # the family's members by trait, tapped or not
    couples: int
    project: int = NONE  # the building that it is saving for
    project_worth: float
    reserved: Array[int] = size(RESOURCES)  # for that

    bid: Deal  # the offer that it means to make
    trial: Deal
    bid_worth: float
    pondered: int = NONE  # when it last looked for a deal
    deals_before: int = NONE  # while it waits for an answer
    patience: Array[int] = size(SEATS)  # the round before which it won't ask each seat again


def look_ahead(state: State, rules: Rules, mind: Head) -> None:
    """How long the game has to go, if the table's income buys up the items, and so what gold is worth."""
    seat, unsold, top = state.seat, 0, 0
    mind.gold, mind.best_item = 0.0, NONE
    for item in state.items:
        unsold += rules.item[item].gold
        if not mind.shuns[TRAITS + rules.buildings + item] and rules.item[item].prestige > top:
            mind.best_item, top = item, rules.item[item].prestige
            mind.gold = top / max(1, item_price(state, rules, seat, item))
    people = 1
    for other in range(state.players):
        people += len(state.house[other].family)
        unsold -= state.house[other].goods[Good.GOLD] // 2  # the rest will come too late, or go on something else
    mind.rounds_left = min(FORESIGHT, max(1.0, unsold / (INCOME * people))) if len(state.items) else 0.0
    if rules.round_limit:
        mind.rounds_left = min(mind.rounds_left, float(rules.round_limit - state.round))
    mind.kin.fill(0)
    mind.couples = 0
    for index in state.house[seat].family:
        person = state.person[index]
        mind.kin[person.trait] += 1
        mind.couples += person.female & (person.spouse != NONE)


def keeps_promises(mind: Head) -> bool:
    """A good name is worth nothing in the last round."""
    return mind.style != Style.GREEDY and mind.rounds_left > 0


def person_worth(mind: Head) -> float:
    """The work that someone will do in the rounds to come."""
    return max(ACTION, mind.rate) * mind.rounds_left


def couple_worth(mind: Head) -> float:
    """The work that a new couple's babies will do."""
    return person_worth(mind) * max(0.0, mind.rounds_left - 1) * (0.65 if mind.style == Style.BIG_FAMILY else 0.55)


def trait_worth(state: State, mind: Head, trait: int) -> float:
    """What a trait adds to one round's action."""
    if trait == Trait.EXPLORER:
        return 1.4 * (len(state.tiles) > 0)
    if trait < RESOURCES:
        return 0.5 * (state.house[state.seat].bonus[trait] > 0)
    if trait == Trait.MERCHANT:
        return 0.4 * (mind.rate > 0)
    return 0.3 if trait in (Trait.FERTILE, Trait.TRADER) else 0.05
