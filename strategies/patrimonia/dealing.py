"""Paying and haggling: what cards are worth to their holder."""

from evenhand import NOBODY, pack, unpack
from evenhand.simcore.games.patrimonia.components import CATEGORIES, NONE, Good, Profession, Rules
from evenhand.simcore.games.patrimonia.haggling import CARDS, cards_of
from evenhand.simcore.games.patrimonia.state import Move, State, count_of, total_of
from evenhand.strategies.patrimonia.blocking import find_obstacle
from evenhand.strategies.patrimonia.planning import cost_of
from evenhand.strategies.patrimonia.professions import profession_worth
from evenhand.strategies.patrimonia.skipper import CARD, PERMIT, Skipper, Style

PATIENCE = 8  # rounds before it asks the same player again
PAUSE = 2  # rounds before it looks for another deal at all
MARGIN = 2  # the least gain that is worth a deal


def payment_worth(state: State, rules: Rules, mind: Skipper, move: int) -> float:
    """The card that leads to the least overpayment, and then to keeping the most cards."""
    value, good = unpack(move)[1], state.due_good
    sums, skipped = 1, False  # a bit for each total that the other cards can make
    for card in state.cards[good][state.seat]:
        if card == value and not skipped:
            skipped = True
        else:
            sums |= (sums & (1 << 62 - card) - 1) << card
    rest = max(0, state.due[good] - value)
    while rest < 62 and not sums >> rest & 1:
        rest += 1
    return 0.01 * value - (value + rest)


def holding_worth(state: State, rules: Rules, mind: Skipper, good: int, card: int, change: int) -> float:
    """What a card is worth to this seat: one that it would get (`change` 1), or give up (-1)."""
    if good == Good.PROFESSION:
        return profession_worth(state, rules, mind, card)
    if good == Good.MONUMENT:
        return monument_card_worth(state, rules, mind, card, change)
    amount = 1 if good == Good.PERMIT else card
    have = total_of(state, state.seat, good)
    before = have - amount * (change < 0)
    now = min(amount, max(0, cost_of(state, rules, mind.project, good) - before))
    soon = min(amount, max(0, have + mind.would_use[good] - before)) - now
    unit = PERMIT if good == Good.PERMIT else CARD / rules.mean_card[good]
    keen = mind.style == Style.ALWAYS_PERMIT and good == Good.PERMIT
    return unit * (now + 0.5 * max(0, soon) + (0.5 if keen else 0.1) * amount) + CARD / 3 * (now > 0)


def monument_card_worth(state: State, rules: Rules, mind: Skipper, monument: int, change: int) -> float:
    if monument == mind.project and change < 0:
        return 3 * PERMIT
    cards = len(state.hand[state.seat]) - (change < 0)
    card = rules.monument[monument]
    worth = 2.0 * CARD if cards < rules.quota - state.player[state.seat].face_up else 1.0
    if mind.style == Style.COLLECTOR:
        return worth + (PERMIT if card.category == mind.category else -0.5)
    return worth * ((12 - min(11, card.points)) / 6 if mind.style == Style.RUSH else 0.4 + card.points / 9)


def find_bid(state: State, rules: Rules, mind: Skipper) -> bool:
    """Look for something that it wants from someone, and a card that it can spare for it."""
    top = 0.0
    if (
        not any(mind.lacks)
        and mind.card_hunger < PERMIT
        and mind.detour <= CARD
        and not is_about_to_finish(state, rules, mind)
    ):
        return False
    for steps in range(1, state.players):
        seat = state.after(state.seat, steps)
        if state.round >= mind.patience[seat]:
            request, gain = best_request(state, rules, mind, seat)
            if gain > top:
                mind.bid[0], top = request, gain
    if top == 0:
        return False
    _, partner, wanted, _ = unpack(mind.bid[0])
    mind.patience[state.seat] = state.round + PAUSE + 1
    mind.patience[partner] = state.round + PATIENCE
    appeal = 0.0
    for good in CARDS:
        cards = cards_of(state, state.seat, good) if good != Good.PROFESSION else 0
        card = 0
        while cards >> card:
            if cards >> card & 1 and (good != wanted or good == Good.MONUMENT):
                loss = holding_worth(state, rules, mind, good, card, -1)
                # It can't see what the partner needs, so it offers the best card that leaves it a gain.
                guess = PERMIT / 2 if good == Good.PERMIT else 2.5 if good == Good.MONUMENT else card
                guess /= 1 + count_of(state, partner, good)
                if loss + MARGIN <= top and guess > appeal:
                    mind.bid[1], appeal = pack(Move.OFFER, good, card), guess
            card += 1
    return appeal > 0


def best_request(state: State, rules: Rules, mind: Skipper, seat: int) -> tuple[int, float]:
    request, top = 0, 0.0
    for good in range(3):
        if mind.lacks[good] and count_of(state, seat, good) > 1:  # nobody parts with their only one
            gain = (PERMIT if good == Good.PERMIT else CARD) + 0.1 * count_of(state, seat, good)
            if gain > top:
                request, top = pack(Move.ASK, seat, good), gain
    if len(state.hand[seat]) > 1 and mind.card_hunger >= PERMIT:
        category = mind.category if mind.category != NONE else mind.luck.below(len(CATEGORIES))
        request, top = pack(Move.ASK, seat, Good.MONUMENT, category), 2.0 * CARD
    partner = state.player[seat]
    if partner.profession == Profession.BRIDGE_KEEPER and partner.promised_bridge == NONE and mind.detour > CARD:
        find_obstacle(state, rules, mind)
        if mind.delay > max(top, CARD):
            request, top = pack(Move.ASK, seat, Good.KEEPERS_MOVE, mind.obstacle), min(mind.delay, PERMIT) + 0.0
    can_expose = partner.profession == Profession.WHISTLE_BLOWER and not partner.spares >> state.seat & 1
    if can_expose and is_about_to_finish(state, rules, mind) and top < 2 * CARD:
        request, top = pack(Move.ASK, seat, Good.TRUCE), 2.0 * CARD
    return request, top


def is_about_to_finish(state: State, rules: Rules, mind: Skipper) -> bool:
    return state.player[state.seat].face_up == rules.quota - 1 and state.finisher == NOBODY and not any(mind.lacks)


def answer_worth(state: State, rules: Rules, mind: Skipper, move: int) -> float:
    """It accepts a clear gain, and asks more of a player who is about to finish."""
    kind, card, _, _ = unpack(move)
    deal = state.deal
    if kind == Move.REFUSE:
        return 0.0
    gain = holding_worth(state, rules, mind, deal.offered, deal.card, 1)
    if deal.wanted <= Good.PROFESSION:
        gain -= holding_worth(state, rules, mind, deal.wanted, card, -1)
    elif deal.wanted == Good.TRUCE and state.player[state.seat].profession == Profession.WHISTLE_BLOWER:
        gain -= CARD
    helps_a_finisher = state.player[state.turn].face_up >= rules.quota - 1
    return gain - MARGIN - CARD * helps_a_finisher
