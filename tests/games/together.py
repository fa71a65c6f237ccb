"""Each player throws one die: as two teams, against the game, or with no decision at all. Nothing optional is given."""

from evenhand import EVERYONE, Array, BaseState, Game, Stream, size

TEAMS, CO_OPERATIVE, NO_DECISIONS = range(3)
ODD_SEATS, EVEN_SEATS = 0b0101, 0b1010


class State(BaseState):
    die: Stream
    pips: Array[int] = size(4)


def setup(state, rules):
    if rules.mode == NO_DECISIONS:
        for seat in range(state.players):
            state.pips[seat] = state.die.roll()
        state.finish(state.best(state.pips))


def legal(state, rules, moves):
    moves.add(2)  # the faces of the die to throw
    moves.add(6)


def apply(state, rules, move):
    state.pips[state.seat] = state.die.roll(move)
    if state.seat < state.players - 1:
        state.pass_turn()
    elif rules.mode == TEAMS:
        state.finish(ODD_SEATS if state.pips[0] + state.pips[2] >= state.pips[1] + state.pips[3] else EVEN_SEATS)
    else:
        state.finish(EVERYONE if sum(state.pips) >= 3 * state.players else 0)


GAME = Game(
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    players=range(1, 5),
    default_players=4,
    modes=["teams", "co-operative", "no-decisions"],
)
