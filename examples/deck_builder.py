"""Cider Valley: two growers each build a deck, and the one who plants the best orchard wins.

On your turn, play one special card, then lay down your money and buy one card. Special cards can add to both. Then
discard everything and draw five. The game ends after a turn that leaves no Old grove, or any three piles empty.

It shows a deck for each seat, and effects that are columns of a CSV file, so that a new card needs no code.
"""

from enum import IntEnum

from evenhand import (
    Array,
    BadInput,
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
    row_of,
    setting,
    size,
    strategy,
    text,
    unpack,
)

SEATS, KINDS, CARDS = 2, 20, 220
MONEY, POINTS, JUNK, SPECIAL = range(4)
Move = IntEnum("Move", ["PLAY", "REMOVE", "GAIN", "BUY", "END"], start=0)  # END gives up the rest of a step
COLUMNS = {
    "name": text(),
    "kind": choice(["money", "points", "junk", "special"]),
    "cost": number(0, 20),
    "supply": number(1, 40),  # cards in its pile
    "start": number(0, 10),  # copies in each first deck
    "coins": number(0, 9),
    "points": number(-9, 20),
    "draws": number(0, 9),
    "plays": number(0, 9),
    "buys": number(0, 9),
    "pests": number(0, 9),  # Wasps that the rival gains
    "removes": number(0, 9),  # cards in your hand that you may put out of the game
    "gains": number(0, 20),  # you may take a card that costs up to this
}


class Rules(BaseRules):
    hand_size: int = setting(5, "cards drawn for a turn", 1, 10)
    empty_piles: int = setting(3, "empty piles that end the game", 1, KINDS)
    cards: Array[Record] = from_table("cards", KINDS, columns=COLUMNS)
    first_deck: Pile = from_table("cards", CARDS, copies="start")
    grove: int = row_of("cards", "Old grove")
    wasps: int = row_of("cards", "Wasps")


class State(BaseState):
    shuffles: Array[Stream] = size(SEATS)
    deck: Array[Pile] = declare(size(SEATS, CARDS), per="seat", seen_by="nobody", holds="cards")
    hand: Array[Pile] = declare(size(SEATS, CARDS), per="seat", seen_by="owner", holds="cards", dealt_from="deck")
    discards: Array[Pile] = declare(size(SEATS, CARDS), per="seat", seen_by="all", holds="cards")
    in_play: Pile = declare(size(CARDS), seen_by="all", holds="cards")
    supply: Array[int] = declare(size(KINDS), per="item")
    owned: Array[Array[int]] = declare(size(SEATS, KINDS), per=("seat", "item"))
    points: Array[int] = metric("points")
    # What is left to use in this turn.
    removes: int
    gains: int
    plays: int
    buys: int
    coins: int


def prepare(rules, tables):
    if sum(row["supply"] + row["start"] for row in tables["cards"]) > CARDS:
        raise BadInput(f"the supply and a first deck can have at most {CARDS} cards between them.")


def setup(state, rules):
    for card in range(len(rules.cards)):
        state.supply[card] = rules.cards[card].supply
    for seat in range(SEATS):
        for card in rules.first_deck:
            state.discards[seat].add(card)
            count(state, rules, seat, card, 1)
        draw(state, seat, rules.hand_size)
    state.plays = state.buys = 1


def step_of(state):
    """The kind of move that is due. A card's effects are settled before the next card is played."""
    if state.removes:
        return Move.REMOVE
    if state.gains:
        return Move.GAIN
    return Move.PLAY if state.plays else Move.BUY


def legal(state, rules, moves):
    step = step_of(state)
    for card in range(len(rules.cards)):
        if step == Move.PLAY:
            allowed = rules.cards[card].kind == SPECIAL and card in state.hand[state.seat]
        elif step == Move.REMOVE:
            allowed = card in state.hand[state.seat]
        else:
            budget = state.gains if step == Move.GAIN else state.coins
            allowed = state.supply[card] > 0 and rules.cards[card].cost <= budget
        moves.add_if(allowed, pack(step, card))
    moves.add(pack(Move.END))


def apply(state, rules, move):
    kind, card, _, _ = unpack(move)
    if kind == Move.PLAY:
        state.plays -= 1
        play(state, rules, card)
    elif kind == Move.REMOVE:
        state.removes -= 1
        state.hand[state.seat].remove(card)
        count(state, rules, state.seat, card, -1)
    elif kind == Move.GAIN:
        state.gains = 0
        gain(state, rules, state.seat, card)
    elif kind == Move.BUY:
        state.buys -= 1
        state.coins -= rules.cards[card].cost
        gain(state, rules, state.seat, card)
    else:
        end_step(state)
    if state.buys == 0:
        end_turn(state, rules)
    elif kind != Move.BUY and step_of(state) == Move.BUY:
        for held in list(state.hand[state.seat]):
            if rules.cards[held].kind == MONEY:
                lay_down(state, rules, held)


def lay_down(state, rules, card):
    state.hand[state.seat].remove(card)
    state.in_play.add(card)
    state.coins += rules.cards[card].coins


def play(state, rules, card):
    lay_down(state, rules, card)
    effects = rules.cards[card]
    state.plays += effects.plays
    state.buys += effects.buys
    state.removes, state.gains = effects.removes, effects.gains
    draw(state, state.seat, effects.draws)
    for _ in range(min(effects.pests, state.supply[rules.wasps])):
        gain(state, rules, state.after(state.seat), rules.wasps)


def draw(state, seat, cards):
    deck, discards = state.deck[seat], state.discards[seat]
    for _ in range(min(cards, len(deck) + len(discards))):
        if not deck:
            discards.deal(deck, len(discards))
            deck.shuffle(state.shuffles[seat])
        state.hand[seat].add(deck.draw())


def gain(state, rules, seat, card):
    state.supply[card] -= 1
    state.discards[seat].add(card)
    count(state, rules, seat, card, 1)


def count(state, rules, seat, card, change):
    state.owned[seat][card] += change
    state.points[seat] += change * rules.cards[card].points


def end_step(state):
    if state.removes:
        state.removes = 0
    elif state.gains:
        state.gains = 0
    elif state.plays:
        state.plays = 0
    else:
        state.buys = 0


def end_turn(state, rules):
    for pile in (state.in_play, state.hand[state.seat]):
        pile.deal(state.discards[state.seat], len(pile))
    draw(state, state.seat, rules.hand_size)
    state.plays, state.buys, state.coins = 1, 1, 0
    empty = sum(state.supply[card] == 0 for card in range(len(rules.cards)))
    if state.supply[rules.grove] > 0 and empty < rules.empty_piles:
        state.pass_turn()
    elif state.seat == 0 and state.points[0] == state.points[1]:
        state.win(1)  # a tie goes to whoever had fewer turns, and is otherwise shared
    else:
        state.finish(state.best(state.points))


def name_of(rules, card):
    return rules.tables["cards"][card]["name"]


def move_text(state, rules, move):
    kind, card, _, _ = unpack(move)
    if kind == Move.END:
        return ["plays no more", "removes no more", "gains nothing", "ends the turn"][step_of(state)]
    return f"{Move(kind).name.lower()}s {name_of(rules, card)}"


def state_text(state, rules, seat):
    """`seat` is who looks, or None in a replay."""
    hand = state.hand[state.seat if seat is None else seat]
    piles = [f"{name_of(rules, n)} ({card.cost}) ×{state.supply[n]}" for n, card in enumerate(rules.cards)]
    return (
        f"Points: {state.points[0]} to {state.points[1]}. Supply, with costs: {', '.join(piles)}.\n"
        f"Hand: {', '.join(sorted(name_of(rules, card) for card in hand)) or 'empty'}. "
        f"Plays {state.plays}, buys {state.buys}, coins {state.coins}."
    )


class Money(Mind):
    rows_at: int = setting(5, "the Old groves left when it starts to buy Apple rows", 0, 40)
    rows_first_at: int = setting(3, "the Old groves left when it prefers points to any money", 0, 40)
    saplings_at: int = setting(2, "the Old groves left when it starts to buy Saplings", 0, 40)


def appeal(state, rules, mind, move):
    kind, row, _, _ = unpack(move)
    card, left = rules.cards[row], state.supply[rules.grove]
    if kind == Move.END:
        return 0
    if kind == Move.BUY and card.kind == MONEY and card.coins > 1:
        return 2 * card.cost
    if kind != Move.BUY or card.kind != POINTS:
        return -1
    if row == rules.grove or left <= (mind.rows_first_at if card.points > 1 else mind.saplings_at):
        return 100 + card.points
    return 2 * card.cost if card.points > 1 and left <= mind.rows_at else -1


@strategy
def money(state, rules, mind: Money, moves):
    """Buys an Old grove if it can, and else the best money. Turns to lesser points as the groves run out."""
    return mind.best(state, rules, moves, appeal)


def move_has_item(state, rules, move, item):
    kind, card, _, _ = unpack(move)
    return kind in (Move.GAIN, Move.BUY) and card == item


GAME = Game(
    title="Cider Valley",
    state=State,
    rules=Rules,
    prepare=prepare,
    setup=setup,
    legal=legal,
    apply=apply,
    progress=lambda state, rules, seat: state.points[seat],
    max_rounds=60,
    move_kinds=Move,
    tables={"cards": Table("the cards", "deck_builder.csv", COLUMNS, key=["name"])},
    items=lambda rules, tables: [row["name"] for row in tables["cards"]],
    has_item=lambda state, rules, seat, item: state.owned[seat][item] > 0,
    move_has_item=move_has_item,
    move_text=move_text,
    state_text=state_text,
)
