"""Three players. For four rounds all secretly name a rival, who loses two dice of honour. The seats are alike."""

from evenhand import Array, BaseState, Game, Secrets, Stream, declare, metric


class State(BaseState):
    dice: Stream
    names: Secrets = declare(bookkeeping=True)
    honour: Array[int] = metric("honour")


def legal(state, rules, moves):
    for seat in range(3):
        moves.add_if(seat != state.seat, seat)


def apply(state, rules, move):
    if not state.names.choose(state, move):
        return
    for seat in range(3):
        state.honour[state.names.revealed[seat]] -= state.dice.roll(4) + state.dice.roll(4)
    if state.round == 4:
        state.finish(state.best(state.honour))
    else:
        state.round += 1


GAME = Game(
    title="Feud",
    state=State,
    setup=lambda state, rules: None,
    legal=legal,
    apply=apply,
    players=[3],
    progress=lambda state, rules, seat: state.honour[seat],
)
