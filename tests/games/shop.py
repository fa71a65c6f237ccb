"""Each seat buys one card and scores it. No chance, so every result can be read off the table."""

from enum import IntEnum

from evenhand import (
    Array,
    BaseRules,
    BaseState,
    Game,
    Int8,
    Mind,
    Pile,
    Record,
    Table,
    choice,
    from_table,
    metric,
    number,
    row_of,
    setting,
    strategy,
    switch,
    text,
)

Kind = IntEnum("Kind", ["ACTION", "BASIC_TREASURE"])  # from 1, and not in the column's order
CARDS = """
name,copies,cost,weight,class,cursed,needs
Witch,1,5,0.5,action,yes,St. Ives
Copper,3,1,1.5,basic-treasure,,
St. Ives,2,3,2,,no,copper
"""
COLUMNS = {
    "name": text(),
    "copies": number(-1, 20),
    "cost": number(0, 1000),
    "weight": number(0.0, 9.0),
    "class": choice(["basic-treasure", "action", "victory"], blank=""),
    "cursed": switch(),
    "needs": text(table="cards", blank=""),
}
PRICES = "kind,level,price\nfarm,2,20\nfarm,-1,5\nfarm,1,10"


class Card(Record):
    cost: Int8
    class_: Kind
    doubled: int = 0

    def points(self):
        return self.cost + self.doubled


class Rules(BaseRules):
    cards: Array[Card] = from_table("cards", 4)
    derived: Array[Record] = from_table("cards", 4, columns=COLUMNS)
    deck: Pile = from_table("cards", 10, copies="copies")
    one_each: Pile = from_table("cards", 10)
    witch: int = row_of("cards", "Witch")
    start: int = setting("St. Ives", "a card that all own", table="cards", words={"none": -1}, source="assumed")
    price: int = setting("farm.1", "a row with a key of two columns", table="prices")


class State(BaseState):
    points: Array[int] = metric("points")
    rows: int = metric("rows")
    weight: int = metric("twice the weight of all rows")


def prepare(rules, tables):
    for card in rules.cards:
        card.doubled = 2 * card.cost


def setup(state, rules):
    state.rows = len(rules.cards)
    for card in rules.derived:
        state.weight += int(2 * card.weight)


def legal(state, rules, moves):
    for card in range(len(rules.cards)):
        moves.add(card)


def apply(state, rules, move):
    state.points[state.seat] = rules.cards[move].points() + (rules.cards[rules.start].cost if rules.start >= 0 else 0)
    if state.seat == 1:
        state.finish(state.best(state.points))
    else:
        state.pass_turn()


class Buyer(Mind):
    card: int = setting("Witch", "what it buys", table="cards")


@strategy
def buyer(state, rules, mind: Buyer, moves):
    return mind.card


class Miser(Mind):
    copper: int = row_of("cards", "Copper")


@strategy
def miser(state, rules, mind: Miser, moves):
    return mind.copper


GAME = Game(
    state=State,
    rules=Rules,
    prepare=prepare,
    setup=setup,
    legal=legal,
    apply=apply,
    tables={
        "cards": Table("the cards", CARDS, COLUMNS, key=["name"]),
        "prices": Table("prices", PRICES, {"kind": text(), "level": number(-9, 9)}, key=["kind", "level"]),
    },
)
