"""Solo or co-operative. In six turns the party must climb to a height. Each turn it keeps a die, or rolls once more.

Keeping a 4 or more is about best, for a mean of 4.25 a turn, where random play gets 3.5.

- fair: the height is 25.
- hard: 31, which best play reaches about 6% of the time, and random play about 1%.
- hopeless: 36, which takes six sixes.
- trivial: 10.
- crowd: 25 for two, and 31 for any more.
- guide: 31, but 2 less if the party has the Guide.
"""

from enum import IntEnum

from evenhand import BaseState, Game, Stream, metric, strategy

Move = IntEnum("Move", ["KEEP", "REROLL"])
HEIGHTS = (25, 31, 36, 10, 25, 31)
CROWD, GUIDE = 4, 5
TURNS = 6


class State(BaseState):
    deal: Stream
    dice: Stream
    die: int
    turns: int
    height: int = metric("height")


def setup(state, rules):
    if rules.mode == GUIDE:
        state.deal_factions(state.deal, 4)
        state.height = 2 * any(state.faction[seat] == 0 for seat in range(state.players))
    state.die = state.dice.roll(6)


def legal(state, rules, moves):
    moves.add(Move.KEEP)
    moves.add(Move.REROLL)


def apply(state, rules, move):
    state.height += state.die if move == Move.KEEP else state.dice.roll(6)
    state.turns += 1
    if state.turns < TURNS:
        state.pass_turn()
        state.die = state.dice.roll(6)
    elif state.height >= HEIGHTS[rules.mode] + 6 * (rules.mode == CROWD and state.players > 2):
        state.win(0)
    else:
        state.finish(0)


@strategy
def sensible(state, rules, mind, moves):
    """Keeps a 4 or more."""
    return Move.KEEP if state.die >= 4 else Move.REROLL


GAME = Game(
    title="Expedition",
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    modes=["fair", "hard", "hopeless", "trivial", "crowd", "guide"],
    players=[1, 2, 3],
    default_players=2,
    cooperative=True,
    move_kinds=Move,
    progress=lambda state, rules, seat: state.height,
    factions=lambda rules, tables: ["Guide", "Cook", "Porter", "Painter"] if rules.mode == GUIDE else [],
    faction_word="role",
)
