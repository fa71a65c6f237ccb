"""Pig: roll as often as you dare. A 1 loses the turn's sum, holding banks it."""

from enum import IntEnum

from evenhand import Array, BaseRules, BaseState, Game, Moves, Stream, Variant, declare, setting, size, tell

Move = IntEnum("Move", ["ROLL", "HOLD"])


class Rules(BaseRules):
    target: int = setting(100, "points to bank for the win", 1, 10_000)
    head_start: int = setting(0, "points that each seat starts with beyond the one before", 0, 100)


class State(BaseState):
    die: Stream
    banked: Array[int] = declare(size(6), per="seat")
    at_risk: int


def setup(state: State, rules: Rules) -> None:
    for seat in range(state.players):
        state.banked[seat] = min(seat * rules.head_start, rules.target - 1)


def legal(state: State, rules: Rules, moves: Moves) -> None:
    moves.add(Move.HOLD)
    if state.banked[state.seat] + state.at_risk < rules.target:
        moves.add(Move.ROLL)


def apply(state: State, rules: Rules, move: int) -> None:
    if move == Move.ROLL:
        pips = state.die.roll()
        tell(f"The die shows {pips}.")
        if pips > 1:
            state.at_risk += pips
            return
    else:
        state.banked[state.seat] += state.at_risk
        tell(f"That makes {state.banked[state.seat]}.")
        if state.banked[state.seat] >= rules.target:
            state.win(state.seat)
            return
    state.at_risk = 0
    state.pass_turn()


GAME = Game(
    title="Pig",
    state=State,
    rules=Rules,
    setup=setup,
    legal=legal,
    apply=apply,
    progress=lambda state, rules, seat: state.banked[seat],
    players=range(2, 7),
    move_kinds=Move,
    move_text=lambda state, rules, move: "rolls" if move == Move.ROLL else f"holds on {state.at_risk}",
    variants={
        "head-start": Variant("makes up for going later", {"head_start": 7}),
        "quick": Variant("first to 50", {"target": 50}),
        "marathon": Variant("first to 200", {"target": 200}),
    },
)
