"""Twelve rounds at a fair. Working scores a die, and the script does little else. Each mode hides a far better plan.

- set: collecting a curio scores nothing, but the four that match score 100 together.
- saving: each turn brings a coin. A trinket costs 1 and scores 2; the guildhall costs 10 and scores 100.
- trick: resting scores nothing, but a Hermit who rests nine times in a row scores 100. A Smith can't.
- digging: working scores 100 more if it comes straight after seven rests or more. Resting for ever scores nothing.

The script scores at most 72, so whoever follows the plan always beats it.
"""

from enum import IntEnum

from evenhand import Array, BaseRules, BaseState, Game, Stream, declare, metric, pack, size, strategy, unpack

Move = IntEnum("Move", ["WORK", "REST", "STROLL", "TAKE"], start=0)
SET, SAVING, TRICK, DIGGING = range(4)
SMITH, HERMIT = range(2)
CURIOS = ["Bell", "Comb", "Drum", "Fan", "Flute", "Lamp", "Mask", "Quill", "Ring", "Vase"]
TRINKETS = ["Bun", "Ribbon", "Whistle"]
GUILDHALL = len(TRINKETS)
MATCHING = (1, 4, 6, 9)
ROUNDS, PRIZE = 12, 100


class State(BaseState):
    die: Stream
    deal: Stream
    owned: Array[Array[int]] = declare(size(2, len(CURIOS)), per=("seat", "item"))
    coins: Array[int] = declare(size(2), per="seat")
    rests: Array[int] = declare(size(2), per="seat")
    points: Array[int] = metric("points")
    prizes: Array[int] = metric("prizes won")


def setup(state, rules):
    if rules.mode == TRICK:
        state.deal_factions(state.deal, 2)
    state.coins.fill(1)


def legal(state, rules, moves):
    moves.add(Move.REST if rules.mode == SAVING else Move.WORK)
    if rules.mode == SET:
        for curio in range(len(CURIOS)):
            moves.add(pack(Move.TAKE, curio))
    elif rules.mode == SAVING:
        for trinket in range(len(TRINKETS)):
            moves.add(pack(Move.TAKE, trinket))
        moves.add_if(state.coins[state.seat] >= 10, pack(Move.TAKE, GUILDHALL))
    else:
        moves.add(Move.REST)
        moves.add(Move.STROLL)


def apply(state, rules, move):
    kind, item, _, _ = unpack(move)
    seat = state.seat
    has_prize = rules.mode == DIGGING and kind == Move.WORK and state.rests[seat] >= 7
    state.rests[seat] = state.rests[seat] + 1 if kind == Move.REST else 0
    has_prize |= rules.mode == TRICK and state.faction[seat] == HERMIT and state.rests[seat] == 9
    if kind == Move.WORK:
        state.points[seat] += state.die.roll(6)
    elif kind == Move.TAKE:
        state.owned[seat][item] += 1
        if rules.mode == SET:
            has_prize = all(state.owned[seat][curio] > 0 for curio in MATCHING)
        else:
            has_prize = item == GUILDHALL
            state.coins[seat] -= 10 if has_prize else 1
            state.points[seat] += 0 if has_prize else 1 + state.die.roll(2)
    if has_prize and state.prizes[seat] == 0:
        state.prizes[seat] = 1
        state.points[seat] += PRIZE
    state.coins[seat] += 1
    if state.round == ROUNDS and seat == 1:
        state.finish(state.best(state.points))
    else:
        state.pass_turn()


@strategy
def steady(state, rules, mind, moves):
    """Takes the points that are on offer now."""
    return pack(Move.TAKE, 0) if rules.mode == SAVING else Move.WORK


GAME = Game(
    state=State,
    rules=BaseRules,
    setup=setup,
    legal=legal,
    apply=apply,
    modes=["set", "saving", "trick", "digging"],
    move_kinds=Move,
    cooperative=False,
    progress=lambda state, rules, seat: state.points[seat],
    factions=lambda rules, tables: ["Smith", "Hermit"] if rules.mode == TRICK else [],
    items=lambda rules, tables: [CURIOS, [*TRINKETS, "Guildhall"], [], []][rules.mode],
    move_has_item=lambda state, rules, move, item: move == pack(Move.TAKE, item),
    has_item=lambda state, rules, seat, item: state.owned[seat][item] > 0,
)
