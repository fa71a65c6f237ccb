"""Six rounds. Each turn a player may plant one card, and scores a die. So each lead's chance of winning is exact.

A card scores its points, and its income in each later round. Its cost comes off the score or, if there is a purse,
out of that. All the cards of the kind `set` score 30 more together. The script is optimal but for that.
"""

from evenhand import (
    Array,
    BaseRules,
    BaseState,
    Game,
    Mind,
    Record,
    Stream,
    Table,
    choice,
    declare,
    from_table,
    metric,
    number,
    setting,
    size,
    strategy,
    text,
)

COLUMNS = {
    "name": text(),
    "cost": number(0, 60),
    "points": number(0, 60),
    "income": number(0, 9),
    "stock": number(1, 6),
    "kind": choice(["crop", "tool", "set"]),
}
CARDS = """name,cost,points,income,stock,kind
Beans,1,3,0,6,crop
Kale,2,4,0,6,crop
Leeks,3,5,0,6,crop
Onions,4,6,0,6,crop
Peas,5,7,0,6,crop
Well,2,4,0,6,crop
"""
ROUNDS, MOST_CARDS, REST, SET, SET_POINTS = 6, 40, 40, 2, 30


class Rules(BaseRules):
    cards: Array[Record] = from_table("cards", MOST_CARDS, columns=COLUMNS)
    purse: int = setting(0, "coins, which score nothing", 0, 99)


class State(BaseState):
    die: Stream
    spent: Array[int] = declare(size(2), per="seat")
    planted: Array[Array[int]] = declare(size(2, MOST_CARDS), per=("seat", "item"))
    points: Array[int] = metric("points")


def legal(state, rules, moves):
    moves.add(REST)
    for card in range(len(rules.cards)):
        can_pay = rules.purse == 0 or state.spent[state.seat] + rules.cards[card].cost <= rules.purse
        moves.add_if(can_pay and state.planted[state.seat][card] < rules.cards[card].stock, card)


def yield_of(state, rules, move):
    if move == REST:
        return 0
    card = rules.cards[move]
    return card.points + card.income * (ROUNDS - state.round) - (0 if rules.purse else card.cost)


def apply(state, rules, move):
    seat = state.seat
    state.points[seat] += yield_of(state, rules, move) + state.die.roll(6)
    if move != REST:
        state.planted[seat][move] += 1
        state.spent[seat] += rules.cards[move].cost
        members = [card for card in range(len(rules.cards)) if rules.cards[card].kind == SET]
        if move in members and state.planted[seat][move] == 1 and all(state.planted[seat][one] for one in members):
            state.points[seat] += SET_POINTS
    if state.round == ROUNDS and seat == 1:
        state.finish(state.best(state.points))
    else:
        state.pass_turn()


def appeal(state, rules, mind, move):
    return yield_of(state, rules, move) + mind.luck.below(100) / 1000


@strategy
def gardener(state, rules, mind: Mind, moves):
    """Plants what yields most."""
    return mind.best(state, rules, moves, appeal)


GAME = Game(
    title="Allotment",
    state=State,
    rules=Rules,
    setup=lambda state, rules: None,
    legal=legal,
    apply=apply,
    progress=lambda state, rules, seat: state.points[seat],
    tables={"cards": Table("the seed list", CARDS, COLUMNS, key="name")},
    items=lambda rules, tables: [row["name"] for row in tables["cards"]],
    move_has_item=lambda state, rules, move, item: move == item,
    item_group="cards.kind",
    staples=["Well"],
)
