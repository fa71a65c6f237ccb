"""Cider Valley: two growers each build a deck, and the one who plants the best orchard wins.

On your turn, play one special card, then lay down your money and buy one card. Special cards can add to both. Then
discard everything and draw five. The game ends after a turn that leaves no Old grove, or any three piles empty.

It shows a deck for each seat, and effects that are typed in a CSV file, so that a new card needs no code.
"""

from enum import IntEnum

from evenhand import (
    Array,
    BadInput,
    BaseRules,
    BaseState,
    EffectStack,
    Game,
    Mind,
    Pile,
    Record,
    Stream,
    Table,
    Variant,
    choice,
    declare,
    effects,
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
    words_of,
)

SEATS, KINDS, CARDS = 2, 20, 220
Kind = IntEnum("Kind", ["MONEY", "POINTS", "JUNK", "SPECIAL"], start=0)
Move = IntEnum("Move", ["PLAY", "REMOVE", "GAIN", "BUY", "END"], start=0)  # END gives up the rest of a step


class Action(IntEnum):
    DRAW = 0
    PLAYS = 1
    BUYS = 2
    COINS = 3
    PESTS = 4  # Wasps that the rival gains
    REMOVE = 5  # cards in your hand that you may put out of the game
    GAIN = 6  # you may take a card that costs up to this


# What a card can do while it is in play, which is until the turn ends.
Lasting = IntEnum("Lasting", ["COST"])
Trigger = IntEnum("Trigger", ["PLAYED", "BOUGHT"])
Count = IntEnum("Count", ["HAND", "COINS"])

COLUMNS = {
    "name": text(),
    "kind": choice(words_of(Kind)),
    "cost": number(0, 20),
    "supply": number(1, 40),  # cards in its pile
    "start": number(0, 10),  # copies in each first deck
    "coins": number(0, 9),
    "points": number(-9, 20),
    "effects": effects(
        Action, lasting=Lasting, triggers=Trigger, counts=Count, kinds=Kind, take_kind=[*Lasting, *Trigger]
    ),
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
    standing: Pile = declare(size(CARDS), bookkeeping=True)  # those of them with lasting or triggered effects
    supply: Array[int] = declare(size(KINDS), per="item")
    owned: Array[Array[int]] = declare(size(SEATS, KINDS), per=("seat", "item"))
    points: Array[int] = metric("points")
    stack: EffectStack
    # What is left to use in this turn.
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
            own(state, rules, seat, card, 1)
        draw(state, seat, rules.hand_size)
    state.plays = state.buys = 1


def step_of(state):
    """The kind of move that is due. A card's effects are settled before the next card is played."""
    if state.stack.amount:
        return Move.REMOVE if state.stack.action == Action.REMOVE else Move.GAIN
    return Move.PLAY if state.plays else Move.BUY


def legal(state, rules, moves):
    step = step_of(state)
    for card in range(len(rules.cards)):
        if step == Move.PLAY:
            allowed = rules.cards[card].kind == Kind.SPECIAL and card in state.hand[state.seat]
        elif step == Move.REMOVE:
            allowed = card in state.hand[state.seat]
        else:
            budget = state.stack.amount if step == Move.GAIN else state.coins
            allowed = state.supply[card] > 0 and cost_of(state, rules, card) <= budget
        moves.add_if(allowed, pack(step, card))
    moves.add(pack(Move.END))


def apply(state, rules, move):
    kind, card, _, _ = unpack(move)
    if kind == Move.PLAY:
        state.plays -= 1
        play(state, rules, card)
    elif kind == Move.REMOVE:
        state.stack.amount -= 1
        state.hand[state.seat].remove(card)
        own(state, rules, state.seat, card, -1)
    elif kind == Move.GAIN:
        state.stack.amount = 0
        gain(state, rules, state.seat, card)
    elif kind == Move.BUY:
        state.buys -= 1
        state.coins -= cost_of(state, rules, card)
        gain(state, rules, state.seat, card)
        set_off(state, rules, Trigger.BOUGHT, card)
    else:
        end_step(state)
    carry_out(state, rules)
    while step_of(state) == Move.BUY and play_money(state, rules):
        carry_out(state, rules)
    if step_of(state) == Move.BUY and state.buys == 0:
        end_turn(state, rules)


def play_money(state, rules):
    """One card, if the hand has any."""
    for card in state.hand[state.seat]:
        if rules.cards[card].kind == Kind.MONEY:
            play(state, rules, card)
            return True
    return False


def play(state, rules, card):
    state.hand[state.seat].remove(card)
    state.coins += rules.cards[card].coins
    state.stack.play(rules.cards[card].effects, card, state.seat)
    set_off(state, rules, Trigger.PLAYED, card)
    state.in_play.add(card)
    if rules.cards[card].effects.has_standing():
        state.standing.add(card)


def set_off(state, rules, trigger, card):
    for other in state.standing:
        state.stack.trigger(rules.cards[other].effects, other, state.seat, trigger, state.seat, rules.cards[card].kind)


def carry_out(state, rules):
    """Effects, until none is left or one needs a choice."""
    stack = state.stack
    while stack.amount == 0 and stack.next(state, rules, count):
        if stack.action == Action.DRAW:
            draw(state, state.seat, stack.amount)
        elif stack.action == Action.PLAYS:
            state.plays += stack.amount
        elif stack.action == Action.BUYS:
            state.buys += stack.amount
        elif stack.action == Action.COINS:
            state.coins += stack.amount
        elif stack.action == Action.PESTS:
            for _ in range(min(stack.amount, state.supply[rules.wasps])):
                gain(state, rules, state.after(state.seat), rules.wasps)
        else:
            return
        stack.amount = 0


def cost_of(state, rules, card):
    seat, cost, kind = state.seat, rules.cards[card].cost, rules.cards[card].kind
    for other in state.standing:
        cost += rules.cards[other].effects.total(state, rules, seat, Lasting.COST, seat, count, kind)
    return max(0, cost)


def count(state, rules, seat, what):
    return len(state.hand[seat]) if what == Count.HAND else state.coins


def draw(state, seat, cards):
    state.deck[seat].draw_to(state.hand[seat], cards, state.discards[seat], state.shuffles[seat])


def gain(state, rules, seat, card):
    state.supply[card] -= 1
    state.discards[seat].add(card)
    own(state, rules, seat, card, 1)


def own(state, rules, seat, card, change):
    state.owned[seat][card] += change
    state.points[seat] += change * rules.cards[card].points


def end_step(state):
    if state.stack.amount:
        state.stack.amount = 0
    elif state.plays:
        state.plays = 0
    else:
        state.buys = 0


def end_turn(state, rules):
    for pile in (state.in_play, state.hand[state.seat]):
        pile.deal(state.discards[state.seat], len(pile))
    state.standing.clear()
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
    piles = [f"{name_of(rules, n)} ({cost_of(state, rules, n)}) ×{state.supply[n]}" for n in range(len(rules.cards))]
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
    if kind == Move.BUY and card.kind == Kind.MONEY and card.coins > 1:
        return 2 * card.cost
    if kind != Move.BUY or card.kind != Kind.POINTS:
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
    variants={
        "market-day": Variant(
            "two cards that work for the rest of the turn",
            {
                "cards.ladder.effects": "draw 1; plays 2; when special played: coins 1",
                "cards.cider-press.effects": "buys 1; points cost -1; when points bought: gain 3 if coins >= 1",
            },
        )
    },
    items=lambda rules, tables: [row["name"] for row in tables["cards"]],
    has_item=lambda state, rules, seat, item: state.owned[seat][item] > 0,
    move_has_item=move_has_item,
    move_text=move_text,
    state_text=state_text,
)
