"""Three players. For five rounds each sees a die, and keeps it or rolls once more. The seats are alike.

- plain: that is all.
- patron: the last placed then gives 12 points to either rival, which nearly always picks the winner.
"""

from evenhand import Array, BaseState, Game, Stream, declare, metric, size

PLAIN, PATRON = range(2)
KEEP, REROLL, NAME = 0, 1, 2
ROUNDS = 5


class State(BaseState):
    dice: Stream
    die: int
    lots: Array[int] = declare(size(3), per="seat", seen_by="all")  # to break a tie
    points: Array[int] = metric("points")


def setup(state, rules):
    state.die = state.dice.roll(6)
    first = state.dice.below(3)
    for seat in range(3):
        state.lots[seat] = (seat + first) % 3


def legal(state, rules, moves):
    if state.round > ROUNDS:
        for seat in range(3):
            moves.add_if(seat != state.seat, NAME + seat)
    else:
        moves.add(KEEP)
        moves.add(REROLL)


def apply(state, rules, move):
    if state.round > ROUNDS:
        state.points[move - NAME] += 12
        end(state)
    else:
        state.points[state.seat] += state.die if move == KEEP else state.dice.roll(6)
        state.die = state.dice.roll(6)
        if state.round == ROUNDS and state.seat == 2 and rules.mode == PLAIN:
            end(state)
            return
        state.pass_turn()
        if state.round > ROUNDS:
            state.seat = min(range(3), key=lambda seat: 3 * state.points[seat] + state.lots[seat])


def end(state):
    state.win(max(range(3), key=lambda seat: 3 * state.points[seat] + state.lots[seat]))


GAME = Game(
    title="Council",
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    modes=["plain", "patron"],
    players=[3],
    progress=lambda state, rules, seat: state.points[seat],
)
