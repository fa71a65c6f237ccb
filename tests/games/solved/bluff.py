"""Bluff: Kuhn's poker with six cards. Each seat stakes a chip and is dealt one card, and the higher card wins.

Seat 1 checks or bets one chip more. After a check, so does seat 2. A bet is called or folded to, and can't be raised.
"""

from enum import IntEnum

from evenhand import Array, BaseState, Game, Pile, Stream, declare, metric, size

Card = IntEnum("Card", "NINE TEN JACK QUEEN KING ACE", start=0)
Move = IntEnum("Move", "CHECK BET FOLD CALL", start=0)
CARDS = len(Card)


class State(BaseState):
    shuffle: Stream
    deck: Pile = declare(size(CARDS), seen_by="nobody", holds=Card)
    hand: Array[Pile] = declare(size(2, 1), per="seat", seen_by="owner", holds=Card, dealt_from="deck")
    has_checked: Array[bool] = declare(size(2), per="seat")
    has_bet: Array[bool] = declare(size(2), per="seat")
    chips: Array[int] = metric("chips won")


def setup(state, rules):
    state.deck = list(range(CARDS))
    state.deck.shuffle(state.shuffle)
    for seat in range(2):
        state.deck.deal(state.hand[seat], 1)


def legal(state, rules, moves):
    faces_bet = state.has_bet[state.after(state.seat)]
    moves.add(Move.FOLD if faces_bet else Move.CHECK)
    moves.add(Move.CALL if faces_bet else Move.BET)


def apply(state, rules, move):
    higher = 0 if state.hand[0][0] > state.hand[1][0] else 1
    if move == Move.BET:
        state.has_bet[state.seat] = True
        state.pass_turn()
    elif move == Move.FOLD:
        pay(state, state.after(state.seat), 1)
    elif move == Move.CALL:
        pay(state, higher, 2)
    elif state.seat == 1:
        pay(state, higher, 1)
    else:
        state.has_checked[state.seat] = True
        state.pass_turn()


def pay(state, winner, chips):
    state.chips[winner], state.chips[state.after(winner)] = chips, -chips
    state.win(winner)


GAME = Game(title="Bluff", state=State, setup=setup, legal=legal, apply=apply, move_kinds=Move, payoff="chips")
