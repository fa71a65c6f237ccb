"""A strong script for Cider Valley, to measure other players against.

    evenhand simulate examples/deck_builder.py -s benchmarks/strength/deck_rival.py:rival -s money

It gives each card a worth, which changes with each copy that it owns, and buys the basket that is worth most. It ends
the game when it sees a way to win by that, and doesn't buy a last card to lose. The defaults come from a coordinate
search against earlier versions of itself, and suit only the cards and costs in deck_builder.csv.
"""

from typing import Any

from evenhand import Array, Mind, Moves, pack, row_of, setting, size, strategy, unpack

PLAY, REMOVE, GAIN, BUY, END = range(5)
MONEY, POINTS, JUNK, SPECIAL = range(4)
DRAWS, PLAYS, BUYS, _, PESTS, REMOVES = range(6)
KINDS, GROVES, NONE = 20, 8, -1
NEVER = -1000.0


class Rival(Mind):
    shilling: int = setting(38, "the worth of the first Shilling", -100, 400)
    shilling_less: int = setting(4, "how much less each further Shilling is worth", -50, 400)
    guinea: int = setting(54, "the worth of the first Guinea", -100, 400)
    guinea_less: int = setting(4, "how much less each further Guinea is worth", -50, 400)
    ladder: int = setting(35, "the worth of the first Ladder", -100, 400)
    ladder_less: int = setting(-8, "how much less each further Ladder is worth", -50, 400)
    pruner: int = setting(88, "the worth of the first Pruner", -100, 400)
    pruner_less: int = setting(60, "how much less each further Pruner is worth", -50, 400)
    grafter: int = setting(9, "the worth of the first Grafter", -100, 400)
    grafter_less: int = setting(30, "how much less each further Grafter is worth", -50, 400)
    beehive: int = setting(67, "the worth of the first Beehive", -100, 400)
    beehive_less: int = setting(6, "how much less each further Beehive is worth", -50, 400)
    pickers: int = setting(75, "the worth of the first Pickers", -100, 400)
    pickers_less: int = setting(4, "how much less each further Pickers is worth", -50, 400)
    press: int = setting(58, "the worth of the first Cider press", -100, 400)
    press_less: int = setting(10, "how much less each further Cider press is worth", -50, 400)
    scrumper: int = setting(72, "the worth of the first Scrumper", -100, 400)
    scrumper_less: int = setting(30, "how much less each further Scrumper is worth", -50, 400)
    crowding: int = setting(15, "what a card that uses up a play loses, for each such card too many", 0, 200)
    relief: int = setting(23, "what a Ladder gains, for each such card too many", 0, 200)
    spare: int = setting(3, "what a card that uses up a play gains, for each play to spare", 0, 200)
    overdraw: int = setting(5, "tenths that a card loses for each of its draws, and each draw to spare", 0, 300)
    undrawn: int = setting(6, "the cards that a turn can leave undrawn, and still have draws to spare", -10, 30)
    prune_fade: int = setting(5, "what a Pruner loses each round", 0, 100)
    graft_fade: int = setting(3, "what a Grafter loses each round", 0, 100)
    fade: int = setting(8, "the percentage that all but points lose, for each Old grove gone", 0, 30)

    grove: int = setting(130, "the worth of an Old grove at the start", -100, 600)
    grove_more: int = setting(20, "what it gains for each Old grove gone", 0, 200)
    grove_from: int = setting(14, "the coins that its deck must have before it buys an Old grove", 0, 80)
    grove_sooner: int = setting(6, "how many fewer it needs for each Old grove gone", 1, 80)
    row: int = setting(0, "the worth of an Apple row at the start", -300, 400)
    row_more: int = setting(20, "what it gains for each Old grove gone", 0, 200)
    sapling: int = setting(-75, "the worth of a Sapling at the start", -400, 400)
    sapling_more: int = setting(14, "what it gains for each Old grove gone", 0, 200)
    pile_pace: int = setting(140, "the Old groves that 100 cards short of a three-pile ending count as", 10, 800)

    last_but_one: int = setting(200, "the cost of leaving one Old grove, if the rival would win by it", 0, 900)
    pile_danger: int = setting(2, "how near a three-pile ending it won't go, unless well ahead", 0, 12)
    safe_lead: int = setting(1, "the lead that counts as well ahead", -10, 30)
    rush: int = setting(10, "what a card from a low pile gains, when it is well ahead", 0, 200)
    rush_from: int = setting(6, "how near a three-pile ending must be for that", 0, 24)

    keep_coins: int = setting(4, "the coins that its deck keeps when it removes Farthings", 0, 40)
    thinning: int = setting(45, "the worth that it will forgo in a turn to remove a Farthing", 0, 300)
    farthings_until: int = setting(3, "the Old groves gone when it stops removing Farthings", 0, 9)
    saplings_until: int = setting(3, "the Old groves gone when it stops removing Saplings", 0, 9)
    pest_coins: int = setting(20, "tenths of a coin that giving Wasps is worth, in choosing what to play", 0, 100)
    prune_coins: int = setting(20, "tenths of a coin that removing a card is worth, likewise", 0, 100)
    draw_coins: int = setting(20, "tenths of a coin that a draw gains if a play is left, likewise", 0, 100)

    farthing_row: int = row_of("cards", "Farthing")
    shilling_row: int = row_of("cards", "Shilling")
    guinea_row: int = row_of("cards", "Guinea")
    ladder_row: int = row_of("cards", "Ladder")
    pruner_row: int = row_of("cards", "Pruner")
    grafter_row: int = row_of("cards", "Grafter")
    beehive_row: int = row_of("cards", "Beehive")
    pickers_row: int = row_of("cards", "Pickers")
    press_row: int = row_of("cards", "Cider press")
    scrumper_row: int = row_of("cards", "Scrumper")
    apple_row: int = row_of("cards", "Apple row")
    sapling_row: int = row_of("cards", "Sapling")

    worth: Array[float] = size(KINDS)


@strategy
def rival(state: Any, rules: Any, mind: Rival, moves: Moves) -> int:
    """Builds a deck from special cards and money, turns to points, and watches both ways for the game to end."""
    step = unpack(moves[0])[0]
    if step == PLAY:
        return mind.best(state, rules, moves, play_worth)
    appraise(state, rules, mind)
    if step == REMOVE:
        card = to_remove(state, rules, mind)
    elif step == GAIN:
        card = to_gain(state, rules, mind)
    else:
        card = winning_buy(state, rules)
        if card == NONE:
            card = best_basket(state, rules, mind, state.coins, state.buys)[0]
    return pack(END) if card == NONE else pack(step, card)


# The position


def amount(card: Any, action: int) -> int:
    """Of one of its effects."""
    total = 0
    for effect in card.effects:
        if effect.is_immediate() and effect.action == action:
            total += effect.amount
    return total


def lead_of(state: Any) -> float:
    """In points, with half a point for the tie-break if the game ended with this turn."""
    return float(state.points[state.seat] - state.points[1 - state.seat]) - (0.5 if state.seat == 0 else 0.0)


def deck_coins(state: Any, rules: Any) -> int:
    return sum(state.owned[state.seat][card] * rules.cards[card].coins for card in range(len(rules.cards)))


def purse(state: Any, rules: Any) -> int:
    """The coins that it will have if it plays nothing more."""
    held = sum(rules.cards[card].coins for card in state.hand[state.seat] if rules.cards[card].kind == MONEY)
    return int(state.coins + held)


def lowest_piles(state: Any, rules: Any) -> tuple[int, int]:
    """How many cards a three-pile ending is away, and the size of the largest of those piles."""
    first = second = third = 1000
    for card in range(len(rules.cards)):
        left = state.supply[card]
        third = min(third, max(second, left))
        second = min(second, max(first, left))
        first = min(first, left)
    return first + second + third, third


def groves_gone(state: Any, rules: Any, mind: Rival) -> float:
    """How far on the game is. Low piles count as groves gone."""
    return float(GROVES - min(state.supply[rules.grove], lowest_piles(state, rules)[0] * mind.pile_pace / 100))


# Playing and removing


def play_worth(state: Any, rules: Any, mind: Rival, move: int) -> float:
    """Cards that give their play back go first, and the rest by the coins that they should bring."""
    kind, row, _, _ = unpack(move)
    if kind == END:
        return NEVER
    card, hand = rules.cards[row], state.hand[state.seat]
    if amount(card, PLAYS):
        return float(100 + 10 * amount(card, PLAYS) + amount(card, DRAWS))
    worth = card.coins + 0.1 * amount(card, BUYS)
    if amount(card, DRAWS):
        worth += amount(card, DRAWS) * (mean_draw(state, rules) + (mind.draw_coins / 10 if state.plays > 1 else 0))
    if amount(card, PESTS) and state.supply[rules.wasps]:
        worth += mind.pest_coins / 10
    if amount(card, REMOVES):
        gone = groves_gone(state, rules, mind)
        unwanted = hand.count(rules.wasps) + (hand.count(mind.sapling_row) if gone < mind.saplings_until else 0)
        spare = hand.count(mind.farthing_row) if has_spare_farthing(state, rules, mind) else 0
        worth += min(amount(card, REMOVES), unwanted + spare / 2) * mind.prune_coins / 10
    return float(worth)


def mean_draw(state: Any, rules: Any) -> float:
    """The money on a card that it draws. Which cards are in its deck follows from those that are not."""
    pile = state.deck[state.seat] if len(state.deck[state.seat]) else state.discards[state.seat]
    return float(sum(rules.cards[card].coins for card in pile if rules.cards[card].kind == MONEY) / max(len(pile), 1))


def has_spare_farthing(state: Any, rules: Any, mind: Rival) -> bool:
    return groves_gone(state, rules, mind) < mind.farthings_until and deck_coins(state, rules) > mind.keep_coins


def to_remove(state: Any, rules: Any, mind: Rival) -> int:
    hand = state.hand[state.seat]
    if rules.wasps in hand:
        return int(rules.wasps)
    if mind.sapling_row in hand and groves_gone(state, rules, mind) < mind.saplings_until:
        return mind.sapling_row
    if mind.farthing_row in hand and has_spare_farthing(state, rules, mind):
        coins = purse(state, rules)
        with_it = best_basket(state, rules, mind, coins, state.buys)[1]
        if with_it - best_basket(state, rules, mind, coins - 1, state.buys)[1] <= mind.thinning:
            return mind.farthing_row
    return NONE


# Buying


def appraise(state: Any, rules: Any, mind: Rival) -> None:
    """Fill `mind.worth` with what one more of each card is worth now."""
    owned, worth, gone = state.owned[state.seat], mind.worth, groves_gone(state, rules, mind)
    too_many, spare_draws = 0, rules.hand_size + mind.undrawn
    for card in range(len(rules.cards)):
        spare_draws += owned[card] * (amount(rules.cards[card], DRAWS) - 1)
        if rules.cards[card].kind == SPECIAL:
            too_many += owned[card] * (1 - amount(rules.cards[card], PLAYS))
    worth.fill(-50.0)
    for card, first, less in (
        (mind.shilling_row, mind.shilling, mind.shilling_less),
        (mind.guinea_row, mind.guinea, mind.guinea_less),
        (mind.ladder_row, mind.ladder + mind.relief * too_many, mind.ladder_less),
        (mind.pruner_row, mind.pruner - mind.prune_fade * (state.round - 1), mind.pruner_less),
        (mind.grafter_row, mind.grafter - mind.graft_fade * (state.round - 1), mind.grafter_less),
        (mind.beehive_row, mind.beehive, mind.beehive_less),
        (mind.pickers_row, mind.pickers, mind.pickers_less),
        (mind.press_row, mind.press, mind.press_less),
        (mind.scrumper_row, mind.scrumper * min(state.supply[rules.wasps], 8) // 8, mind.scrumper_less),
    ):
        worth[card] = first - less * owned[card]
        if rules.cards[card].kind == SPECIAL and not amount(rules.cards[card], PLAYS):
            worth[card] -= (mind.crowding if too_many > 0 else mind.spare) * too_many
        worth[card] -= mind.overdraw * max(amount(rules.cards[card], DRAWS) - 1, 0) * max(spare_draws, 0) / 10
        worth[card] *= max(1 - mind.fade * gone / 100, 0.02)
    if deck_coins(state, rules) >= mind.grove_from - mind.grove_sooner * gone:
        worth[rules.grove] = mind.grove + mind.grove_more * gone
    worth[mind.apple_row] = mind.row + mind.row_more * gone
    worth[mind.sapling_row] = mind.sapling + mind.sapling_more * gone
    mind_the_end(state, rules, mind)


def mind_the_end(state: Any, rules: Any, mind: Rival) -> None:
    """Hasten the end when ahead, and keep it out of the rival's reach when not."""
    away, low = lowest_piles(state, rules)
    for card in range(len(rules.cards)):
        lead = lead_of(state) + rules.cards[card].points
        is_low = state.supply[card] <= low
        if ends_game(state, rules, card) and lead <= 0:
            mind.worth[card] = NEVER
        elif card == rules.grove:
            if state.supply[card] == 2 and lead < rules.cards[card].points:
                mind.worth[card] -= mind.last_but_one
        elif is_low and lead < mind.safe_lead and away - 1 <= mind.pile_danger:
            mind.worth[card] = NEVER
        elif is_low and lead >= mind.safe_lead and away <= mind.rush_from:
            mind.worth[card] += mind.rush


def empty_piles(state: Any, rules: Any) -> int:
    return sum(state.supply[card] == 0 for card in range(len(rules.cards)))


def ends_game(state: Any, rules: Any, card: int) -> bool:
    if state.supply[card] != 1:
        return False
    return bool(card == rules.grove or empty_piles(state, rules) + 1 == rules.empty_piles)


def best_card(state: Any, rules: Any, mind: Rival, coins: int, taken: int) -> int:
    """`taken` is a card that is in the basket already."""
    best, top = NONE, 0.0
    for card in range(len(rules.cards)):
        if mind.worth[card] > top and rules.cards[card].cost <= coins and state.supply[card] > (card == taken):
            best, top = card, mind.worth[card]
    return best


def to_gain(state: Any, rules: Any, mind: Rival) -> int:
    for card in range(len(rules.cards)):
        wins = ends_game(state, rules, card) and lead_of(state) + rules.cards[card].points > 0
        if wins and rules.cards[card].cost <= state.stack.amount:
            return card
    return best_card(state, rules, mind, state.stack.amount, NONE)


def best_basket(state: Any, rules: Any, mind: Rival, coins: int, buys: int) -> tuple[int, float]:
    """The card to buy first, and the basket's worth. It tries each first card, and fills up with the best that fit."""
    best, top = NONE, 0.0
    for first in range(len(rules.cards)):
        if mind.worth[first] <= 0 or rules.cards[first].cost > coins or not state.supply[first]:
            continue
        total, change = 1.001 * mind.worth[first], coins - rules.cards[first].cost  # the better card goes first
        for _ in range(buys - 1):
            card = best_card(state, rules, mind, change, first)
            if card == NONE:
                break
            total += mind.worth[card]
            change -= rules.cards[card].cost
        if total > top:
            best, top = first, total
    return best, top


# Ending the game


def most_points(state: Any, rules: Any, coins: int, buys: int, emptied: int) -> tuple[int, int]:
    """A card to start with, and the points that these coins can buy from the piles outside the set `emptied`."""
    best, top = NONE, 0
    for card in range(len(rules.cards)):
        cost, points = rules.cards[card].cost, rules.cards[card].points
        if points > 0 and not emptied >> card & 1:
            for copies in range(1, min(buys, state.supply[card], coins // max(cost, 1)) + 1):
                later = emptied | (2 << card) - 1  # each mix is tried in one order only
                total = copies * points + most_points(state, rules, coins - copies * cost, buys - copies, later)[1]
                if total > top:
                    best, top = card, total
    return best, top


def wins_by_emptying(state: Any, rules: Any, piles: int) -> bool:
    """Whether it can buy all of this set of piles, and be ahead."""
    coins, buys, lead = state.coins, state.buys, lead_of(state)
    for card in range(len(rules.cards)):
        if piles >> card & 1:
            coins -= state.supply[card] * rules.cards[card].cost
            buys -= state.supply[card]
            lead += state.supply[card] * rules.cards[card].points
    return bool(coins >= 0 and buys >= 0 and lead + most_points(state, rules, coins, buys, piles)[1] > 0)


def winning_buy(state: Any, rules: Any) -> int:
    """The next card of a basket that ends the game and wins it, or that adds points if the end is certain."""
    needed = rules.empty_piles - empty_piles(state, rules)
    if needed <= 0 or not state.supply[rules.grove]:
        return most_points(state, rules, state.coins, state.buys, 0)[0]
    for card in range(len(rules.cards)):
        if not 0 < state.supply[card] <= state.buys:
            continue
        if card == rules.grove or needed == 1:
            if wins_by_emptying(state, rules, 1 << card):
                return card
        elif needed == 2:
            for other in range(card):
                if state.supply[other] and wins_by_emptying(state, rules, 1 << card | 1 << other):
                    return card
    return NONE
