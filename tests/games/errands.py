"""Alone, for three rounds: rest for nothing, work for 3, gamble for 6 one time in six, or shop, pay 1 and choose."""

from enum import IntEnum

from evenhand import BaseState, Game, Stream, metric, pack, unpack

Move = IntEnum("Move", "REST WORK GAMBLE SHOP PAY CHOOSE", start=0)
Step = IntEnum("Step", "FREE PAYING CHOOSING", start=0)
WARES = (2, 3, 6)


class State(BaseState):
    die: Stream
    step: Step
    gold: int = metric("gold")


def setup(state, rules):
    """Nothing to deal."""


def legal(state, rules, moves):
    if state.step == Step.FREE:
        for kind in range(Move.PAY):
            moves.add(kind)
    elif state.step == Step.PAYING:
        moves.add(Move.PAY)
    else:
        for ware in range(len(WARES)):
            moves.add(pack(Move.CHOOSE, ware))


def apply(state, rules, move):
    kind, ware, _, _ = unpack(move)
    if kind in (Move.SHOP, Move.PAY):
        state.step, state.gold = state.step + 1, state.gold - (kind == Move.PAY)
        return
    state.gold += WARES[ware] if kind == Move.CHOOSE else 3 if kind == Move.WORK else 0
    state.gold += 6 * (state.die.roll() == 6 and kind == Move.GAMBLE)
    state.step = Step.FREE
    if state.round == 3:
        state.win(0)
    else:
        state.pass_turn()


GAME = Game(state=State, setup=setup, legal=legal, apply=apply, players=[1], move_kinds=Move, payoff="gold")
