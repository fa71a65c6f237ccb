"""Wildwood: a duel in which each player first builds a secret deck of 12, with at most two of any card.

In round N each player draws a card, may play cards that cost N in all, and then forages for two twelve-sided dice of
points. A card scores its might; its rally for each card of its clan that you have played before; and its rebuke for
every two cards of your rival's largest clan. It may draw more cards. After six rounds the higher score wins.

It shows a deck that is built by a player's first moves, which `evenhand metagame` turns into lists.
"""

from enum import IntEnum

from evenhand import (
    Array,
    BaseRules,
    BaseState,
    Game,
    Mind,
    Pile,
    Record,
    Stream,
    Table,
    choice,
    declare,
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

KINDS, MOST_CARDS, FIRST_HAND, ROUNDS = 40, 20, 3, 6
CLANS = ["grove", "fur", "feather", "wild"]
Move = IntEnum("Move", ["BUILD", "PLAY", "END"])
COLUMNS = {
    "name": text(),
    "clan": choice(CLANS),
    "cost": number(0, 9),
    "might": number(0, 30),
    "rally": number(0, 9),
    "rebuke": number(0, 9),
    "draw": number(0, 5),
}


class Rules(BaseRules):
    deck_size: int = setting(12, "cards in a deck", 6, MOST_CARDS)
    copies: int = setting(2, "of one card, at most", 1, 4)
    cards: Array[Record] = from_table("cards", KINDS, columns=COLUMNS)


class State(BaseState):
    shuffles: Stream
    dice: Stream
    is_building: bool
    listed: Array[Array[int]] = declare(size(2, KINDS), per=("seat", "cards"), seen_by="owner", among=[0])
    deck: Array[Pile] = declare(size(2, MOST_CARDS), per="seat", seen_by="nobody", holds="cards")
    hand: Array[Pile] = declare(size(2, MOST_CARDS), per="seat", seen_by="owner", holds="cards", dealt_from="deck")
    played: Array[Array[int]] = declare(size(2, len(CLANS)), per=("seat", None))
    energy: int
    score: Array[int] = metric("points")


def setup(state, rules):
    state.is_building = True


def legal(state, rules, moves):
    seat = state.seat
    if state.is_building:
        for card in range(len(rules.cards)):
            moves.add_if(state.listed[seat][card] < rules.copies, pack(Move.BUILD, card))
        return
    moves.add(Move.END)
    for card in state.hand[seat]:
        moves.add_if(
            rules.cards[card].cost <= state.energy and pack(Move.PLAY, card) not in moves, pack(Move.PLAY, card)
        )


def apply(state, rules, move):
    kind, card, _, _ = unpack(move)
    if kind == Move.BUILD:
        build(state, rules, card)
    elif kind == Move.PLAY:
        play(state, rules, card)
    else:
        end_turn(state)


def build(state, rules, card):
    seat = state.seat
    state.listed[seat][card] += 1
    state.deck[seat].add(card)
    if len(state.deck[seat]) == rules.deck_size:
        state.deck[seat].shuffle(state.shuffles)
        state.deck[seat].deal(state.hand[seat], FIRST_HAND)
        state.seat = 1 - seat
        if seat == 1:
            state.is_building = False
            begin_turn(state)


def begin_turn(state):
    state.energy = state.round
    draw(state, 1)


def end_turn(state):
    state.score[state.seat] += state.dice.roll(12) + state.dice.roll(12)
    if state.round == ROUNDS and state.seat == 1:
        state.finish(state.best(state.score))
    else:
        state.pass_turn()
        begin_turn(state)


def draw(state, count):
    deck = state.deck[state.seat]
    deck.deal(state.hand[state.seat], min(count, len(deck)))


def points_for(state, rules, card):
    own, rival = state.played[state.seat], state.played[1 - state.seat]
    row = rules.cards[card]
    return row.might + row.rally * own[row.clan] + row.rebuke * (max(rival) // 2)


def play(state, rules, card):
    seat, row = state.seat, rules.cards[card]
    state.hand[seat].remove(card)
    state.energy -= row.cost
    state.score[seat] += points_for(state, rules, card)
    state.played[seat][row.clan] += 1
    draw(state, row.draw)


def appeal(state, rules, mind, move):
    kind, card, _, _ = unpack(move)
    if kind == Move.BUILD:
        return rules.cards[card].might / max(1, rules.cards[card].cost)
    return points_for(state, rules, card) + rules.cards[card].draw if kind == Move.PLAY else -1


@strategy
def brawny(state, rules, mind: Mind, moves):
    """Builds with the most might for the cost, and plays whatever scores most."""
    return mind.best(state, rules, moves, appeal)


def move_text(state, rules, move):
    kind, card, _, _ = unpack(move)
    name = rules.tables["cards"][card]["name"]
    return f"adds {name} to the deck" if kind == Move.BUILD else f"plays {name}" if kind == Move.PLAY else "is done"


GAME = Game(
    title="Wildwood",
    state=State,
    rules=Rules,
    setup=setup,
    legal=legal,
    apply=apply,
    move_kinds=Move,
    progress=lambda state, rules, seat: state.score[seat],
    tables={"cards": Table("the pool of cards", "wildwood.csv", COLUMNS, key=["name"])},
    items=lambda rules, tables: [row["name"] for row in tables["cards"]],
    move_has_item=lambda state, rules, move, item: move != Move.END and unpack(move)[1] == item,
    move_text=move_text,
)
