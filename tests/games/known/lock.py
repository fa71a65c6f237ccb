"""Six turns. Pressing one of seven keys scores a die, and the first key 1 more. Keys 5, 2, 6, 3 in a row score 40."""

from evenhand import Array, BaseState, Game, Stream, declare, metric, size, strategy

CODE = (5, 2, 6, 3)


class State(BaseState):
    die: Stream
    right: Array[int] = declare(size(2), per="seat")
    points: Array[int] = metric("points")


def legal(state, rules, moves):
    for key in range(7):
        moves.add(key)


def apply(state, rules, move):
    seat = state.seat
    state.points[seat] += state.die.roll(6) + (move == 0)
    state.right[seat] = state.right[seat] + 1 if move == CODE[state.right[seat]] else int(move == CODE[0])
    if state.right[seat] == len(CODE):
        state.right[seat] = 0
        state.points[seat] += 40
    if state.round == 6 and seat == 1:
        state.finish(state.best(state.points))
    else:
        state.pass_turn()


@strategy
def first_key(state, rules, mind, moves):
    """Always presses the first key."""
    return 0


GAME = Game(
    title="Lock",
    state=State,
    setup=lambda state, rules: None,
    legal=legal,
    apply=apply,
    progress=lambda state, rules, seat: state.points[seat],
)
