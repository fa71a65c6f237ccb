"""Playing the privileges that a seat holds, and paying for an early purchase."""

from evenhand import NOBODY, Moves, unpack
from evenhand.simcore.games.manresa.components import SITES, Privilege, Rules
from evenhand.simcore.games.manresa.state import Phase, State, gatherer, still_to_pay
from evenhand.strategies.manresa.outlook import (
    SPARE_CARD,
    Outlook,
    best_move,
    cards_at_work,
    cards_in_reach,
    survey,
    threat,
    useful_cards,
)

SELLERS_LOSS = 0.75  # how much the loss of the box counts, times the seller's threat
SELLERS_GAIN = 0.5  # how much the cards that are paid count, times the seller's threat
BOUGHT_AWAY = 0.7  # the chance that a rival who is yet to buy takes a favoured big box of what they lack
UNPAYABLE = 1e9


def play_privilege(state: State, rules: Rules, mind: Outlook, moves: Moves) -> int:
    if state.privilege == Privilege.HEIR:
        return moves[0]  # declining is listed last
    survey(state, rules, mind)
    if state.phase == Phase.PAYMENT:
        return best_move(state, rules, mind, moves, payment_worth)
    if state.privilege == Privilege.EARLY_PURCHASE:
        for seller in range(state.players):
            note_prices(state, rules, mind, seller)
        return best_move(state, rules, mind, moves, purchase_worth)
    return best_move(state, rules, mind, moves, favour_worth)


def favour_worth(state: State, rules: Rules, mind: Outlook, move: int) -> float:
    """Return what Prosperity or Protection at a site brings this seat, less what it brings its rivals."""
    site = unpack(move)[2]
    buyer = state.holder[Privilege.EARLY_PURCHASE]
    may_be_bought = (buyer != NOBODY) & (buyer != state.seat) & (mind.lacking[max(buyer, 0)][site] >= rules.big_box)
    big, small = gatherer(state, 2 * site), gatherer(state, 2 * site + 1)
    to_big = favour_gain(state, rules, mind, big, site, rules.big_box, 0)
    to_small = favour_gain(state, rules, mind, small, site, rules.small_box, rules.big_box * (big == small))
    own = to_big * (big == state.seat) * (1 - BOUGHT_AWAY * may_be_bought) + to_small * (small == state.seat)
    return own - to_big * threat(mind, max(big, 0)) - to_small * threat(mind, max(small, 0))


def favour_gain(state: State, rules: Rules, mind: Outlook, taker: int, site: int, cards: int, at_work: int) -> float:
    """Return what the privilege in hand adds to a box of `cards`, whose taker has others `at_work` at the site."""
    was_prosperous, was_protected = site == state.prosperous_site, site == state.protected_site
    is_prosperous = was_prosperous | (state.privilege == Privilege.PROSPERITY)
    is_protected = was_protected | (state.privilege == Privilege.PROTECTION)
    seat = max(taker, 0)
    lacking = max(0.0, mind.lacking[seat][site] - at_work)
    before = useful_cards(rules, site, cards, lacking, was_prosperous, was_protected)
    after = useful_cards(rules, site, cards, lacking, is_prosperous, is_protected)
    return (after - before) * mind.card_worth[seat][site] * (taker != NOBODY)


def purchase_worth(state: State, rules: Rules, mind: Outlook, move: int) -> float:
    """Return what a rival's box brings this seat and takes from the rival, less the price."""
    box = unpack(move)[2]
    site = box // 2
    seller = state.worker[box]
    cards = cards_in_reach(state, rules, box)
    prosperous, protected = site == state.prosperous_site, site == state.protected_site
    lacking = max(0.0, mind.lacking[state.seat][site] - cards_at_work(state, rules, state.seat, site))
    gained = useful_cards(rules, site, cards, lacking, prosperous, protected)
    lost = useful_cards(rules, site, cards, mind.lacking[seller][site], prosperous, protected)
    sellers_loss = SELLERS_LOSS * threat(mind, seller) * mind.card_worth[seller][site] * lost
    price = mind.first_price[seller] + (rules.box_yield[box] - 1) * mind.further_price[seller]
    return mind.card_worth[state.seat][site] * gained + sellers_loss - price


def payment_worth(state: State, rules: Rules, mind: Outlook, move: int) -> float:
    resource = unpack(move)[1]
    return -own_loss(state, rules, mind, resource, 1) - sellers_gain(mind, state.worker[state.bought_box], resource)


def note_prices(state: State, rules: Rules, mind: Outlook, seller: int) -> None:
    """Note the prices of the two cheapest cards to pay.

    Any beyond the second is taken to cost as much as the second.
    """
    first = second = UNPAYABLE
    for resource in range(SITES):
        gift = sellers_gain(mind, seller, resource)
        one = own_loss(state, rules, mind, resource, 1) + gift
        another = own_loss(state, rules, mind, resource, 2) + gift
        first, second = min(first, one), min(min(second, another), max(first, one))
    mind.first_price[seller], mind.further_price[seller] = first, second


def own_loss(state: State, rules: Rules, mind: Outlook, resource: int, nth: int) -> float:
    """Return what this seat loses with the nth card of a resource that it pays."""
    left = state.hand[state.seat][resource] - nth
    worth = mind.card_worth[state.seat][resource]
    is_needed = left < still_to_pay(state, rules, state.seat, resource)
    return max(SPARE_CARD, worth * is_needed) + UNPAYABLE * (left < 0)


def sellers_gain(mind: Outlook, seller: int, resource: int) -> float:
    is_lacking = mind.lacking[seller][resource] > 0
    return SELLERS_GAIN * threat(mind, seller) * mind.card_worth[seller][resource] * is_lacking
