"""Each seat picks a die and rolls it; the highest share the win. Small enough to solve by enumeration."""

from enum import IntEnum

from evenhand import Array, BaseRules, BaseState, Game, Mind, Stream, metric, setting, size, strategy

Move = IntEnum("Move", ["SMALL", "BIG", "PASS"])


class Rules(BaseRules):
    head_start: int = setting(0, "added to the first seat's roll", 0, 10, source="assumed")
    lucky_bonus: int = setting(0, "added to the lucky faction's roll", 0, 10)
    needed: int = setting(0, "the least roll that can win", 0, 100)
    worth: int = setting(1, "points for a pip", -1_000_000, 1_000_000)
    passing_ends_round: bool = setting(True, "whether a pass starts a new round")


class State(BaseState):
    deal: Stream
    die: Stream
    rolls: Array[int] = size(3)
    points: Array[int] = metric("points")
    passes: int = metric("passes")


def setup(state, rules):
    state.deal_factions(state.deal, 3)


def legal(state, rules, moves):
    for move in (Move.SMALL, Move.BIG, Move.PASS):
        moves.add(move)


def apply(state, rules, move):
    seat = state.seat
    if move == Move.PASS:
        state.passes += 1
        state.round += rules.passing_ends_round
        return
    pips = state.die.roll(4 if move == Move.SMALL else 6)
    state.points[seat] = pips * rules.worth
    state.rolls[seat] = pips + rules.head_start * (seat == 0) + rules.lucky_bonus * (state.faction[seat] == 0)
    if seat + 1 < state.players:
        state.pass_turn()
    else:
        state.finish(state.best(state.rolls) if max(state.rolls) >= rules.needed else 0)


@strategy
def big(state, rules, mind: Mind, moves):
    return Move.BIG


@strategy
def small(state, rules, mind: Mind, moves):
    return Move.SMALL


@strategy
def passer(state, rules, mind: Mind, moves):
    return Move.PASS


GAME = Game(
    title="<b>Showdown</b> [red]",
    state=State,
    rules=Rules,
    setup=setup,
    legal=legal,
    apply=apply,
    players=[1, 2, 3],
    default_players=3,
    max_rounds=50,
    move_kinds=Move,
    factions=["Lucky $x_$", "<script>alert(1)</script>", "Aäron"],
)
