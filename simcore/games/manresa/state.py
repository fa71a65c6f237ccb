"""Manresa's moves and state."""

from enum import IntEnum

from evenhand import NOBODY, Array, BaseState, Int8, Stream, metric, size
from evenhand.simcore.games.manresa.components import (
    ALL_RESOURCE_BOXES,
    BOXES,
    NOWHERE,
    PRIVILEGES,
    SEATS,
    SITES,
    Rules,
)


class Move(IntEnum):
    GATHER = 0  # box
    CLAIM_PRIVILEGE = 1  # box
    USE_PRIVILEGE = 2  # privilege, and the box or site that it is played on
    DECLINE = 3
    PAY = 4  # resource


class Phase(IntEnum):
    WORK_ORDERS = 0
    PRIVILEGES = 1
    PAYMENT = 2


class State(BaseState):
    class_cards: Stream
    dice: Array[Stream] = size(SITES)  # stone's is never rolled
    prosperity_dice: Array[Stream] = size(SITES)

    first: int  # who has the first player card
    phase: Phase
    hand: Array[Array[int]] = size(SEATS, SITES)
    pile: Array[int] = size(SITES)  # kept only when the supply is limited
    worker: Array[Int8] = size(BOXES)  # whose stands in each box
    placed: int  # of the line-up; -1 while an heir waits to go first
    open_boxes: int = ALL_RESOURCE_BOXES  # a bit for each box in play
    free_boxes: int

    owner: Array[Int8] = size(PRIVILEGES, fill=NOBODY)
    holder: Array[Int8] = size(PRIVILEGES, fill=NOBODY)  # who may still use it this round
    claimant: Array[Int8] = size(PRIVILEGES, fill=NOBODY)  # who claimed it last round
    privilege: int  # the one being decided on
    heir: int = NOBODY  # who has a white worker this round
    next_heir: int = NOBODY
    prosperous_site: int = NOWHERE
    protected_site: int = NOWHERE
    bought_box: int = NOWHERE
    buyer: int
    owed: int
    privileges_used: Array[Int8] = size(SEATS)  # a bit for each

    built: Array[int] = metric("stages built")
    cards_gathered: Array[int] = metric("cards gathered")
    cards_lost: Array[int] = metric("cards lost to misfortunes")
    cards_short: Array[int] = metric("cards earned from an empty pile")


def cards_held(state: State, seat: int) -> int:
    return sum(state.hand[seat])


def gatherer(state: State, box: int) -> int:
    """Who gets what a box yields."""
    return state.buyer if box == state.bought_box else state.worker[box]


def still_to_pay(state: State, rules: Rules, seat: int, resource: int) -> int:
    return rules.cost_left[state.faction[seat]][state.built[seat]][resource]


def cost_of(state: State, rules: Rules, seat: int, stage: int) -> Array[int]:
    return rules.cost[state.faction[seat]][stage]
