"""Haggling: ask someone for a card or a favour, offer one card for it, and hear the answer."""

from evenhand import Moves, pack
from evenhand.simcore.games.patrimonia.components import CATEGORIES, NONE, QUICK, Good, Profession, Rules
from evenhand.simcore.games.patrimonia.professions import take_profession
from evenhand.simcore.games.patrimonia.state import Move, Phase, State, count_of, values_in

CARDS = (Good.FOUNDATIONS, Good.MATERIALS, Good.PERMIT, Good.MONUMENT, Good.PROFESSION)


def may_haggle(state: State, rules: Rules) -> bool:
    if rules.mode == QUICK or not rules.haggling or state.deal.made == rules.offers_per_turn:
        return False
    for good in CARDS:
        if count_of(state, state.turn, good):
            return True
    return False


def legal_requests(state: State, rules: Rules, moves: Moves) -> None:
    """Everyone sees how many cards a hand has, but not which: a request for a monument names a category."""
    for seat in range(state.players):
        if seat == state.turn:
            continue
        for good in CARDS:
            for detail in range(len(CATEGORIES) if good == Good.MONUMENT else 1):
                moves.add_if(count_of(state, seat, good) > 0, pack(Move.ASK, seat, good, detail))
        moves.add_if(not state.player[seat].spares >> state.turn & 1, pack(Move.ASK, seat, Good.TRUCE))
        if state.player[seat].profession == Profession.BRIDGE_KEEPER and state.player[seat].promised_bridge == NONE:
            for bridge in state.blockers:
                moves.add(pack(Move.ASK, seat, Good.KEEPERS_MOVE, bridge))
    moves.add(Move.PASS)


def ask(state: State, partner: int, wanted: int, detail: int) -> None:
    state.deal.partner, state.deal.wanted, state.deal.detail = partner, wanted, detail
    state.phase = Phase.OFFER


def legal_offers(state: State, rules: Rules, moves: Moves) -> None:
    """Nobody may end up with two professions."""
    deal = state.deal
    has_profession = count_of(state, state.turn, Good.PROFESSION) > 0
    for good in CARDS:
        if good == Good.PROFESSION:
            allowed = deal.wanted == good or not count_of(state, deal.partner, good)
        else:
            allowed = deal.wanted != Good.PROFESSION or not has_profession
        cards = cards_of(state, state.turn, good) if allowed else 0
        card = 0
        while cards >> card:
            moves.add_if(cards >> card & 1 == 1, pack(Move.OFFER, good, card))
            card += 1
    moves.add(Move.PASS)


def cards_of(state: State, seat: int, good: int) -> int:
    """A seat's different cards of a kind, as a bit set of values, monuments or professions. A permit is 0."""
    if good <= Good.MATERIALS:
        return values_in(state.cards[good][seat])
    if good == Good.MONUMENT:
        return values_in(state.hand[seat])
    if good == Good.PERMIT:
        return int(count_of(state, seat, good) > 0)
    player = state.player[seat]  # a Bridge keeper who owes a move can't trade the job away
    return 1 << player.profession if player.profession != NONE and player.promised_bridge == NONE else 0


def offer(state: State, rules: Rules, good: int, card: int) -> None:
    state.deal.offered, state.deal.card = good, card
    if good != Good.PROFESSION:  # which lies face up already
        take_away(state, rules, state.turn, good, card)
    state.phase = Phase.ANSWER
    state.deal.send(state)


def legal_answers(state: State, rules: Rules, moves: Moves) -> None:
    """The partner picks which card to give."""
    deal = state.deal
    if deal.wanted == Good.MONUMENT:
        for monument in state.hand[deal.partner]:
            moves.add_if(rules.monument[monument].category == deal.detail, pack(Move.ACCEPT, monument))
    else:
        moves.add_each(Move.ACCEPT, cards_of(state, deal.partner, deal.wanted) if deal.wanted in CARDS else 1)
    moves.add(Move.REFUSE)


def accept(state: State, rules: Rules, card: int) -> None:
    deal, partner = state.deal, state.player[state.deal.partner]
    if deal.offered == Good.PROFESSION:
        take_away(state, rules, state.turn, deal.offered, deal.card)
    if deal.wanted == Good.TRUCE:
        partner.spares |= 1 << state.turn
    elif deal.wanted == Good.KEEPERS_MOVE:
        partner.promised_bridge = deal.detail
    else:
        take_away(state, rules, deal.partner, deal.wanted, card)
        give(state, rules, state.turn, deal.wanted, card)
    give(state, rules, deal.partner, deal.offered, deal.card)
    state.trades[state.turn] += 1
    state.trades[deal.partner] += 1
    state.deal.close(state)


def refuse(state: State, rules: Rules) -> None:
    if state.deal.offered != Good.PROFESSION:
        give(state, rules, state.turn, state.deal.offered, state.deal.card)
    state.deal.close(state)


def take_away(state: State, rules: Rules, seat: int, good: int, card: int) -> None:
    if good <= Good.MATERIALS:
        state.cards[good][seat].remove(card)
    elif good == Good.PERMIT:
        state.papers[seat][0] -= 1
    elif good == Good.MONUMENT:
        state.hand[seat].remove(card)
    else:
        take_profession(state, rules, seat, NONE)


def give(state: State, rules: Rules, seat: int, good: int, card: int) -> None:
    if good <= Good.MATERIALS:
        state.cards[good][seat].add(card)
    elif good == Good.PERMIT:
        state.papers[seat][0] += 1
    elif good == Good.MONUMENT:
        state.hand[seat].add(card)
    else:
        take_profession(state, rules, seat, card)
