"""Each seat picks a move once, and a coin with known odds settles the game, so every level's result is exact.

Seat 1 wins half the games, plus `edge` percent if it plays well, less `reply` percent if seat 2 does. A game lasts
1 to `span` rounds and `extra` more.
"""

from evenhand import Array, BaseRules, BaseState, Game, Stream, setting, size, strategy

PLAIN, CLEVER, BLUNDER = range(3)


class Rules(BaseRules):
    edge: int = setting(0, "what a clever move gains seat 1", low=-50, high=50)
    reply: int = setting(0, "what a clever move gains seat 2", low=-50, high=50)
    bias: int = setting(0, "what seat 1 gains anyway", low=-50, high=50)
    blunder: int = setting(0, "what a third move costs either seat, if there is one", low=0, high=50)
    span: int = setting(5, "how far lengths spread", low=1, high=200)
    extra: int = setting(6, "rounds added to every game", low=1, high=50)


class State(BaseState):
    luck: Stream
    rounds: int
    choice: Array[int] = size(2)


def setup(state, rules):
    state.rounds = state.luck.roll(rules.span) + rules.extra


def legal(state, rules, moves):
    moves.add(PLAIN)
    moves.add_if(state.round == 1, CLEVER)
    moves.add_if(state.round == 1 and rules.blunder > 0, BLUNDER)


def apply(state, rules, move):
    state.choice[state.seat] += move
    if state.round < state.rounds:
        state.pass_turn()
    else:
        first, second = state.choice[0], state.choice[1]
        odds = 50 + rules.bias + rules.edge * (first == CLEVER) - rules.reply * (second == CLEVER)
        odds += rules.blunder * (int(second == BLUNDER) - int(first == BLUNDER))
        state.win(0 if state.luck.below(100) < odds else 1)


@strategy
def plain(state, rules, mind, moves):
    """Never makes the clever move."""
    return PLAIN


GAME = Game(state=State, rules=Rules, setup=setup, legal=legal, apply=apply)
