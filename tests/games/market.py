"""In each of two rounds a player may buy a card; then dice are added, and the leader may put on a crown."""

from enum import IntEnum

from evenhand import (
    Array,
    BaseRules,
    BaseState,
    Game,
    Mind,
    Record,
    Stream,
    Table,
    from_table,
    metric,
    number,
    pack,
    setting,
    size,
    strategy,
    text,
    unpack,
)

Move = IntEnum("Move", ["PASS", "BUY", "CROWN"])
COLUMNS = {"name": text(), "cost": number(0, 20), "points": number(0, 20)}
CARDS = "name,cost,points\nAxe,2,2\nBow,3,3\nCart,1,6\nDrum,4,1\nFlag,1,1\nGong,5,5"
FACES = 12


class Rules(BaseRules):
    cards: Array[Record] = from_table("cards", 12, columns=COLUMNS)
    kinds: int
    rounds: int = setting(2, "in which to buy", 1, 9)
    stock: int = setting(1, "copies of a card that a player may buy", 1, 9)
    purse: int = setting(20, "the most that a player can pay", 0, 20)
    together: int = setting(0, "more points for having the first two cards", -20, 20)
    must_crown: bool = setting(False, "whether the leader has no choice")
    breaks: bool = setting(False, "whether a purchase fails")


class State(BaseState):
    die: Stream
    points: Array[int] = metric("points")
    owned: Array[Array[int]] = size(2, 13)


def prepare(rules, tables):
    rules.kinds = len(tables["cards"])


def legal(state, rules, moves):
    is_over = state.round > rules.rounds
    moves.add_if(not (is_over and rules.must_crown), Move.PASS)
    moves.add_if(is_over, pack(Move.CROWN, rules.kinds))
    for card in range(0 if is_over else rules.kinds):
        can_pay = rules.cards[card].cost <= rules.purse
        moves.add_if(can_pay and state.owned[state.seat][card] < rules.stock, pack(Move.BUY, card))


def apply(state, rules, move):
    kind, card, _, _ = unpack(move)
    state.owned[state.seat][card] += kind != Move.PASS
    if kind == Move.BUY:
        assert not rules.breaks, "the till is broken"
        state.points[state.seat] += rules.cards[card].points - rules.cards[card].cost
    if state.round > rules.rounds:
        state.finish(state.best(state.points))
        return
    state.pass_turn()
    if state.round > rules.rounds:
        for seat in range(2):
            has_both = state.owned[seat][0] > 0 and state.owned[seat][1] > 0
            state.points[seat] += state.die.roll(FACES) + rules.together * has_both
        state.seat = int(state.points[1] > state.points[0])


@strategy
def idle(state, rules, mind: Mind, moves):
    """Buys nothing."""
    return moves[0] if Move.PASS not in moves else Move.PASS


@strategy
def carter(state, rules, mind: Mind, moves):
    """Buys the third card whenever it can."""
    return pack(Move.BUY, 2) if pack(Move.BUY, 2) in moves else idle(state, rules, mind, moves)


GAME = Game(
    title="Market",
    state=State,
    rules=Rules,
    prepare=prepare,
    setup=lambda state, rules: None,
    legal=legal,
    apply=apply,
    move_kinds=Move,
    tables={"cards": Table("the market", CARDS, COLUMNS, key="name")},
    items=lambda rules, tables: [*(row["name"] for row in tables["cards"]), "Crown"],
    move_has_item=lambda state, rules, move, item: unpack(move)[0] != Move.PASS and unpack(move)[1] == item,
    has_item=lambda state, rules, seat, item: state.owned[seat][item] > 0,
)
