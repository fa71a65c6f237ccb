"""What a Patrimonia strategy keeps in mind. Worth is counted in steps of sailing."""

from enum import IntEnum

from evenhand import Array, Int16, Int64, Planner, size
from evenhand.simcore.games.patrimonia.chart import Chart
from evenhand.simcore.games.patrimonia.components import MAX_MONUMENTS, MAX_SECTIONS, NONE, SEATS, Rules
from evenhand.simcore.games.patrimonia.scoring import progress
from evenhand.simcore.games.patrimonia.state import State

Style = IntEnum("Style", ["BALANCED", "ALWAYS_PERMIT", "RUSH", "BIG", "COLLECTOR", "SABOTEUR"])

CARD = 6  # about what it takes to fetch a foundation or material card
PERMIT = 20  # and an application, with its trip to the Stopera


class Skipper(Planner):
    style: int

    # The plan, made afresh when the player's cards change, and every few rounds.
    planned_for: Int64 = NONE
    project: int = NONE  # the monument that it is working toward
    category: int = NONE  # that a collector keeps to
    lacks: Array[int] = size(3)  # for the project, by Good
    would_use: Array[int] = size(3)  # for the project and the one after it
    card_hunger: int  # what one more monument card is worth
    kinds: int  # a bit for each kind of section that would do as the next goal
    place: int = NONE  # one section that would
    anchor: int  # where it must go in the end, so that goals on the way there are better
    onward: Array[Int16] = size(MAX_MONUMENTS)  # quick game: the rest of the tour after each monument
    toured_hand: Int64 = NONE

    # The route.
    chart: Chart
    routed_in: int  # the round
    routed_from: int
    goal: int
    direct_goal: int  # were there no blockers
    length: int
    route: Array[Int16] = size(MAX_SECTIONS)
    detour: int  # what the blockers added to its last route
    left: Array[Int16] = size(MAX_SECTIONS)  # steps from a section near the boat to the goal

    # Blocking and haggling.
    obstacle: int = NONE  # the blocker that it would most like gone
    delay: int  # what that costs it
    rival: int
    rival_heading: int
    bid: Array[Int64] = size(2)  # the request and the offer that it means to make
    patience: Array[int] = size(SEATS)  # the round before which it won't ask each seat again; its own is for anyone


def leading_rival(state: State, rules: Rules) -> int:
    """By monuments done and points, which anyone can see; among equals, the next to play."""
    leader = state.after(state.seat)
    for steps in range(2, state.players):
        rival = state.after(state.seat, steps)
        if standing(state, rules, rival) > standing(state, rules, leader):
            leader = rival
    return leader


def standing(state: State, rules: Rules, seat: int) -> int:
    return progress(state, rules, seat) + 3 * state.player[seat].face_up
