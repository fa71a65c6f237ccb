"""Eight rounds. Each turn a price is rolled, and the player sells a crate at that price or waits. Each has four crates.

Selling only at good prices takes skill, and both seats have the same chances. Each mode but `sound` plants one fault.
"""

from enum import IntEnum

from evenhand import Array, BaseState, Game, Stream, declare, metric, size, strategy

Move = IntEnum("Move", ["SELL", "WAIT"])
MODES = ["sound", "head-start", "small-head-start", "late-bonus", "snowball", "wide-draws", "hoard", "bad-script"]
SOUND, HEAD_START, SMALL_HEAD_START, LATE_BONUS, SNOWBALL, WIDE_DRAWS, HOARD, BAD_SCRIPT = range(len(MODES))
ROUNDS, CRATES = 8, 4


class State(BaseState):
    prices: Stream
    tips: Stream
    price: int
    crates: Array[int] = declare(size(2), per="seat")
    takings: Array[int] = metric("takings")


def setup(state, rules):
    state.crates.fill(CRATES)
    state.takings[0] = 8 * (rules.mode == HEAD_START) + 3 * (rules.mode == SMALL_HEAD_START)
    state.price = state.prices.roll(12)


def legal(state, rules, moves):
    moves.add_if(state.crates[state.seat] > 0, Move.SELL)
    moves.add(Move.WAIT)


def apply(state, rules, move):
    seat = state.seat
    if move == Move.SELL:
        state.crates[seat] -= 1
        state.takings[seat] += state.price
    state.takings[seat] += state.tips.roll(6)
    if seat == 1 and rules.mode == SNOWBALL:
        lead = state.takings[0] - state.takings[1]
        state.takings[state.tips.below(2) if lead == 0 else int(lead < 0)] += 20
    if seat == 1 and state.round == ROUNDS:
        end(state, rules)
    else:
        state.pass_turn()
        state.price = state.prices.roll(12)


def end(state, rules):
    """In `late-bonus` seat 2 is paid for keeping every crate, and in `hoard` anyone is."""
    for seat in range(2):
        is_paid = rules.mode == HOARD or (rules.mode == LATE_BONUS and seat == 1)
        state.takings[seat] += 70 * (is_paid and state.crates[seat] == CRATES)
    lead = state.takings[0] - state.takings[1]
    if rules.mode == WIDE_DRAWS and abs(lead) <= 5:
        state.finish(0)
    else:
        state.win(state.tips.below(2) if lead == 0 else int(lead < 0))


@strategy
def trader(state, rules, mind, moves):
    """Sells at a good price, or when time is short. In `bad-script`, it sells only at the worst prices."""
    if rules.mode == BAD_SCRIPT:
        wants = state.price <= 3
    else:
        wants = state.price >= 8 or state.crates[state.seat] > ROUNDS - state.round
    return Move.SELL if wants and Move.SELL in moves else Move.WAIT


GAME = Game(
    title="Market day",
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    modes=MODES,
    cooperative=False,
    move_kinds=Move,
    progress=lambda state, rules, seat: state.takings[seat],
)
