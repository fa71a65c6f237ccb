"""Making, judging and honouring deals. All is public, so a script can guess what a partner would accept."""

import math

from evenhand import Moves, pack
from evenhand.simcore.games.dynasty.components import NONE, RESOURCES, Effect, Good, Rules, Trait
from evenhand.simcore.games.dynasty.dealing import calls_in_marriage
from evenhand.simcore.games.dynasty.family import is_eligible
from evenhand.simcore.games.dynasty.state import ASKED, GIVEN, Deal, Move, State, holding
from evenhand.strategies.dynasty.building import price_of, spare
from evenhand.strategies.dynasty.head import ACTION, Head, Style, couple_worth, keeps_promises, person_worth
from evenhand.strategies.dynasty.working import FIRST

WAIT = 3  # rounds before it asks again someone who refused
ACCESS = 0.3  # the worth of a promised harvest, to a family that doesn't need that resource


def ponder(state: State, rules: Rules, mind: Head) -> None:
    """Look for the best offer to make: as the turn starts, and after each offer."""
    now = (state.round * 32 + state.deal.made) * 256 + deals_made(state) % 256
    if now == mind.pondered:
        return
    mind.pondered, mind.bid_worth = now, 0.0
    house, lacking = state.house[state.seat], NONE
    for resource in range(RESOURCES):
        if spare(state, mind, resource) < 0 and house.bonus[resource] == 0:
            lacking = resource
    for steps in range(1, state.players if state.deal.made < rules.refusals_per_turn else 0):
        partner = state.after(state.seat, steps)
        if state.round >= mind.patience[partner]:
            if rules.trading and (house.crew.free_trades or lacking != NONE):
                try_trades(state, rules, mind, partner, lacking)
            if any(house.crew.singles) and any(state.house[partner].crew.singles):
                try_marriage(state, rules, mind, partner)


def deals_made(state: State) -> int:
    return state.trades[state.seat] + state.marriages[state.seat]


def blank(state: State, mind: Head, partner: int) -> Deal:
    deal = mind.trial
    deal.proposer, deal.partner, deal.leaving = state.seat, partner, NONE
    for side in deal.side:
        side.goods.fill(0)
        side.building = side.dowry = side.person = NONE
    return deal


def try_trades(state: State, rules: Rules, mind: Head, partner: int, lacking: int) -> None:
    """One token, or gold next turn, for one token or a harvest."""
    is_free, theirs = state.house[state.seat].crew.free_trades > 0, state.house[partner]
    for asked in range(Good.ACCESS + 1 if rules.deal_size > 1 else 0):
        if asked == Good.ACCESS:
            can_help = lacking != NONE and theirs.bonus[lacking] > 0 and theirs.owes[state.seat][asked] == 0
        else:
            can_help = asked <= Good.PRESTIGE and holding(state, partner, asked) > 0 and (is_free or asked == lacking)
        for given in range(Good.PAYMENT + 1 if can_help else 0):
            if given != asked and (given == Good.PAYMENT or holding(state, state.seat, given) > 0):
                deal = blank(state, mind, partner)
                deal.side[GIVEN].goods[given] = deal.side[ASKED].goods[asked] = 1
                consider(state, rules, mind, (asked == Good.ACCESS) * mind.project_worth / 3, is_free)


def try_marriage(state: State, rules: Rules, mind: Head, partner: int) -> None:
    """Ask for a spouse: for nothing if one was promised, else for a promise in return, else for the least prestige."""
    deal, theirs = blank(state, mind, partner), state.house[partner].crew
    for index in state.house[state.seat].family:
        person = state.person[index]
        is_free = is_eligible(person) and theirs.singles[not person.female] > 0
        if is_free and (deal.side[GIVEN].person == NONE or person.trait == Trait.DOWAGER):
            deal.side[GIVEN].person = index
    if deal.side[GIVEN].person == NONE:
        return
    terms, deal.leaving = deal.side[GIVEN], ASKED
    if state.house[partner].owes[state.seat][Good.MARRIAGE]:
        mind.bid, mind.bid_worth = deal, 2 * FIRST
        return
    terms.dowry = Good.GOLD if state.person[terms.person].trait == Trait.DOWAGER else NONE
    terms.goods[Good.MARRIAGE] = state.house[state.seat].owes[partner][Good.MARRIAGE] == 0
    if terms.goods[Good.MARRIAGE] and consider(state, rules, mind, 0.0, False):
        return
    terms.goods[Good.MARRIAGE] = 0
    least = max(0, math.ceil(-gain(state, rules, mind, deal, ASKED)))
    for prestige in range(least, min(state.prestige[state.seat] * (mind.style != Style.GREEDY), rules.deal_size) + 1):
        terms.goods[Good.PRESTIGE] = prestige
        if consider(state, rules, mind, 0.0, False):
            return


def consider(state: State, rules: Rules, mind: Head, extra: float, is_free: bool) -> bool:
    """Whether the trial deal would be accepted. If so, and it is the best so far, it becomes the bid."""
    deal = mind.trial
    worth = gain(state, rules, mind, deal, GIVEN) + extra
    if worth <= ACTION * (not is_free):
        return True  # a dearer one would be no better
    if not is_welcome(state, rules, mind, deal, worth):
        return False
    scores = (is_free or deal.leaving != NONE) and deal.side[GIVEN].goods[Good.PRESTIGE] == 0
    worth += FIRST * (is_free or (scores and mind.style in (Style.GREEDY, Style.BIG_FAMILY)))
    if worth > mind.bid_worth and (scores or mind.style != Style.GREEDY):
        mind.bid, mind.bid_worth = deal, worth
    return True


def is_welcome(state: State, rules: Rules, mind: Head, deal: Deal, proposers_gain: float) -> bool:
    """To the partner, who grudges a rival's gain: always between two, else only if that rival is ahead.

    Families with Traders don't grudge one another a trade, as each will want the favour returned.
    """
    rivalry = 1.0 if state.players == 2 or state.prestige[deal.proposer] > state.prestige[deal.partner] else 0.0
    if deal.leaving == NONE and state.players > 2 and state.house[deal.partner].traits_had >> Trait.TRADER & 1:
        rivalry = 0.0
    return gain(state, rules, mind, deal, ASKED) >= rivalry / (state.players - 1) * max(0.0, proposers_gain)


def gain(state: State, rules: Rules, mind: Head, deal: Deal, side: int) -> float:
    """For the family on one side. Only its own family's needs are known to a script."""
    seat, other = (deal.proposer, deal.partner) if side == GIVEN else (deal.partner, deal.proposer)
    gives, gets, house = deal.side[side], deal.side[1 - side], state.house[seat]
    worth = float(gets.goods[Good.PRESTIGE] - gives.goods[Good.PRESTIGE])
    worth += mind.gold * (gets.goods[Good.GOLD] - gives.goods[Good.GOLD] - gives.goods[Good.PAYMENT])
    for resource in range(RESOURCES):
        change = gets.goods[resource] - gives.goods[resource]
        worth += change * mind.gold / 2
        if change and seat == state.seat:
            stock = spare(state, mind, resource)
            worth += (min(0, stock + change) - min(0, stock)) * mind.project_worth / 2
    spouse = rules.expand_prestige + house.bonus[Effect.MARRIAGE_PRESTIGE] + person_worth(mind) + couple_worth(mind)
    if state.promises_broken[other] == 0 and mind.rounds_left > 1.5:
        worth += 0.8 * mind.gold * gets.goods[Good.PAYMENT] + ACCESS * min(1, gets.goods[Good.ACCESS])
        worth += 0.55 * spouse * min(1, gets.goods[Good.MARRIAGE])
    worth -= 0.7 * person_worth(mind) * gives.goods[Good.MARRIAGE]
    if gets.dowry != NONE:
        worth += rules.dowry * mind.gold / (1 if gets.dowry == Good.GOLD else 2)
    if gets.building != NONE:
        worth += price_of(mind, rules.building[gets.building].cost[0])
    if gives.building != NONE:
        worth -= 2 * price_of(mind, rules.building[gives.building].cost[0]) + 2 * mind.rounds_left + 1
    if deal.leaving != NONE:
        return worth - person_worth(mind) - ACTION if deal.leaving == side else worth + spouse
    return worth + rules.trader_prestige * (side == GIVEN and house.crew.free_trades > 0)


def next_term(state: State, mind: Head, moves: Moves) -> int:
    """Lay the bid on the table, one term at a time. If that fails, it withdraws."""
    for side in range(2):
        wanted, laid = mind.bid.side[side], state.deal.side[side]
        term = pack(Move.ADD_DOWRY, side, wanted.dowry) if wanted.dowry not in (NONE, laid.dowry) else NONE
        for good in range(len(Good)):
            if laid.goods[good] < wanted.goods[good]:
                term = pack(Move.ADD_GOOD, side, good)
        if term != NONE:
            return term if term in moves else retreat(moves)
    if mind.bid_worth <= 0 or state.deal.partner != mind.bid.partner or Move.PROPOSE not in moves:
        return retreat(moves)
    mind.deals_before = deals_made(state)
    return Move.PROPOSE


def retreat(moves: Moves) -> int:
    return Move.WITHDRAW if Move.WITHDRAW in moves else moves[0]


def note_answer(state: State, mind: Head) -> None:
    if mind.deals_before == deals_made(state):
        mind.patience[mind.bid.partner] = state.round + WAIT
    mind.deals_before = NONE


def accepts(state: State, rules: Rules, mind: Head) -> bool:
    if calls_in_marriage(state) and keeps_promises(mind):
        return True
    given, asked = state.deal.side[GIVEN], state.deal.side[ASKED]
    if mind.style == Style.GREEDY and asked.goods[Good.PRESTIGE] > given.goods[Good.PRESTIGE]:
        return False
    theirs = gain(state, rules, mind, state.deal, GIVEN)
    if (
        mind.style == Style.CLOSER
        and state.deal.leaving != NONE
        and gain(state, rules, mind, state.deal, ASKED) < theirs
    ):
        return False  # a marriage makes a rival's family grow for the rest of the game
    return is_welcome(state, rules, mind, state.deal, theirs)
