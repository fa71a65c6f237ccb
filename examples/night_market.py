"""Night Market: everyone secretly bids a card for a prize. Equal bids cancel, and the highest that is left wins.

It shows hidden hands, simultaneous choices, factions, a weighted draw, and a deck in a CSV file.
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
    Secrets,
    Stream,
    Table,
    Variant,
    choice,
    declare,
    from_table,
    metric,
    number,
    pack,
    setting,
    size,
    strategy,
    tell,
    text,
    unpack,
    zeros,
)

SEATS, KINDS, CARDS = 3, 40, 200
SUITS = ["metal", "cloth", "spice"]
GUILDS = ["Smiths", "Weavers", "Grocers"]  # each bids higher in the suit with its number
PRIZE_ODDS = (0, 4, 3, 2, 1)  # for a prize of 0 to 4 coins
Move = IntEnum("Move", ["BID"])
COLUMNS = {"name": text(), "copies": number(0, 20), "bid": number(0, 99, give_or_take=1), "suit": choice(SUITS)}


class Rules(BaseRules):
    rounds: int = setting(6, "prizes in a game", 1, 50)
    hand_size: int = setting(3, "cards in a hand", 1, 10)
    guild_bonus: int = setting(2, "what a guild adds to a bid in its suit", 0, 20)
    cards: Array[Record] = from_table("cards", KINDS, columns=COLUMNS)
    deck: Pile = from_table("cards", CARDS, copies="copies")


class State(BaseState):
    guilds: Stream
    shuffles: Stream
    prizes: Stream
    deck: Pile = declare(size(CARDS), seen_by="nobody", holds="cards")
    hand: Array[Pile] = declare(size(SEATS, 10), per="seat", seen_by="owner", holds="cards", dealt_from="deck")
    bids: Secrets = declare(bookkeeping=True)
    prize: int
    played: Array[Array[bool]] = declare(size(SEATS, KINDS), per=("seat", "cards"))
    coins: Array[int] = metric("coins")
    prizes_won: Array[int] = metric("prizes won")


def prepare(rules, tables):
    if len(rules.deck) < rules.players * (rules.hand_size + rules.rounds - 1):
        raise BadInput("the deck is too small for so many rounds.")


def setup(state, rules):
    state.deal_factions(state.guilds, 3)
    state.deck = rules.deck
    state.deck.shuffle(state.shuffles)
    open_bidding(state, rules)


def open_bidding(state, rules):
    for seat in range(state.players):
        state.deck.deal(state.hand[seat], rules.hand_size - len(state.hand[seat]))
    state.prize += state.prizes.weighted(PRIZE_ODDS)
    tell(f"The prize is {state.prize}.")


def legal(state, rules, moves):
    for card in state.hand[state.seat]:
        moves.add_if(pack(Move.BID, card) not in moves, pack(Move.BID, card))


def apply(state, rules, move):
    if not state.bids.choose(state, unpack(move)[1]):  # the card stays in hand until all are shown
        return
    award_prize(state, rules)
    if state.round < rules.rounds:
        state.round += 1
        open_bidding(state, rules)
    else:
        state.finish(state.best(state.prizes_won, among=state.best(state.coins)))


def award_prize(state, rules):
    """If every bid cancels, the prize is added to the next."""
    worth, standing = zeros(SEATS), 0
    for seat in range(state.players):
        card = state.bids.revealed[seat]
        state.hand[seat].remove(card)
        state.played[seat][card] = True
        worth[seat] = bid_of(state, rules, seat, card)
        tell(f"Seat {seat + 1} shows {name_of(rules, card)}, worth {worth[seat]}.")
    for seat in range(state.players):
        equals = 0
        for other in range(state.players):
            equals += worth[other] == worth[seat]
        standing |= (equals == 1) << seat
    winners = state.best(worth, among=standing)
    tell("" if winners else "Every bid is cancelled.")
    for seat in range(state.players):
        if winners >> seat & 1:
            tell(f"Seat {seat + 1} takes it, with {worth[seat]}.")
            state.coins[seat] += state.prize
            state.prizes_won[seat] += 1
            state.prize = 0


def bid_of(state, rules, seat, card):
    return rules.cards[card].bid + rules.guild_bonus * (rules.cards[card].suit == state.faction[seat])


def name_of(rules, card):
    return rules.tables["cards"][card]["name"]


def move_text(state, rules, move, seat):
    """`seat` is who listens, or None in a replay."""
    if seat not in (None, state.seat):
        return "bids in secret"
    card = unpack(move)[1]
    worth = "" if seat is None else f", worth {bid_of(state, rules, seat, card)}"
    return f"secretly bids {name_of(rules, card)}{worth}"


def fit(state, rules, mind, move):
    bid = bid_of(state, rules, state.seat, unpack(move)[1])
    return bid if state.prize >= mind.worth_it else -bid


class Thrifty(Mind):
    worth_it: int = setting(2, "the least prize that it bids high for", 0, 10)


@strategy
def thrifty(state, rules, mind: Thrifty, moves):
    """Bids its best card for a good prize, and its worst otherwise."""
    return mind.best(state, rules, moves, fit)


GAME = Game(
    title="Night Market",
    state=State,
    rules=Rules,
    prepare=prepare,
    setup=setup,
    legal=legal,
    apply=apply,
    view={"rounds_left": lambda state, rules, seat: rules.rounds - state.round},
    progress=lambda state, rules, seat: state.coins[seat],
    players=[2, 3],
    default_players=3,
    factions=GUILDS,
    faction_word="guild",
    tables={"cards": Table("the deck", "night_market.csv", COLUMNS, key=["name"], source="assumed")},
    variants={"no-guilds": Variant("guilds add nothing", {"guild_bonus": 0})},
    items=lambda rules, tables: [row["name"] for row in tables["cards"]],
    has_item=lambda state, rules, seat, item: state.played[seat][item],
    move_has_item=lambda state, rules, move, item: unpack(move)[1] == item,
    move_text=move_text,
)
