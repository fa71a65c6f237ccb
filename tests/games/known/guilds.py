"""Two of three guilds are dealt. For six rounds each player sees a die, and keeps it or rolls once more.

- even: the guilds differ in name alone.
- strong: the Masons score 1 more a round.
- counters: each guild scores 2 more a round against the next one.
- trick: the Masons score 4 more, but a Weaver who keeps all six dice scores 30 more.
- luck: the choice is a sham, as the die is rolled again either way.
"""

from enum import IntEnum

from evenhand import Array, BaseState, Game, Stream, declare, metric, size, strategy

Move = IntEnum("Move", ["KEEP", "REROLL"])
EVEN, STRONG, COUNTERS, TRICK, LUCK = range(5)
MASONS, WEAVERS = 0, 2
ROUNDS = 6


class State(BaseState):
    deal: Stream
    dice: Stream
    die: int
    kept: Array[int] = declare(size(2), per="seat")
    points: Array[int] = metric("points")


def setup(state, rules):
    state.deal_factions(state.deal, 3)
    state.die = state.dice.roll(6)


def legal(state, rules, moves):
    moves.add(Move.KEEP)
    moves.add(Move.REROLL)


def apply(state, rules, move):
    seat, guild = state.seat, state.faction[state.seat]
    state.kept[seat] += move == Move.KEEP
    state.points[seat] += state.die if move == Move.KEEP and rules.mode != LUCK else state.dice.roll(6)
    state.points[seat] += rules.mode == STRONG and guild == MASONS
    state.points[seat] += 2 * (rules.mode == COUNTERS and state.faction[1 - seat] == (guild + 1) % 3)
    if rules.mode == TRICK and state.round == ROUNDS:
        state.points[seat] += 4 * (guild == MASONS) + 30 * (guild == WEAVERS and state.kept[seat] == ROUNDS)
    if state.round == ROUNDS and seat == 1:
        lead = state.points[0] - state.points[1]
        state.win(state.dice.below(2) if lead == 0 else int(lead < 0))
    else:
        state.pass_turn()
        state.die = state.dice.roll(6)


@strategy
def sensible(state, rules, mind, moves):
    """Keeps a 4 or more, and never keeps six in a row."""
    return Move.KEEP if state.die >= 4 and state.kept[state.seat] < ROUNDS - 1 else Move.REROLL


GAME = Game(
    title="Guilds",
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    modes=["even", "strong", "counters", "trick", "luck"],
    move_kinds=Move,
    factions=["Masons", "Tanners", "Weavers"],
    faction_word="guild",
)
