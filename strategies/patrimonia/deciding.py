"""Which of a strategy's judgements each decision calls for."""

from evenhand import NOBODY, Moves, unpack
from evenhand.simcore.games.patrimonia.components import Good, Profession, Rules
from evenhand.simcore.games.patrimonia.state import Move, Phase, State
from evenhand.strategies.patrimonia.blocking import choose_bridge, find_obstacle, known_heading, taking_worth
from evenhand.strategies.patrimonia.dealing import answer_worth, find_bid, payment_worth
from evenhand.strategies.patrimonia.planning import plan, wants_application
from evenhand.strategies.patrimonia.professions import change_worth, doubling_worth, practice_worth
from evenhand.strategies.patrimonia.skipper import CARD, PERMIT, Skipper, Style, leading_rival
from evenhand.strategies.patrimonia.steering import choose_voyage


def decide(state: State, rules: Rules, mind: Skipper, moves: Moves, style: int) -> int:
    phase = state.phase
    if phase == Phase.HAGGLE and state.round < mind.patience[state.seat]:
        return Move.PASS
    if phase == Phase.PAY:
        return mind.best(state, rules, moves, payment_worth)
    if phase in (Phase.HAND_OVER, Phase.HUSTLE):
        return min(moves)  # the lowest card
    if phase in (Phase.ASK, Phase.OFFER):
        bid = mind.bid[phase == Phase.OFFER]
        return bid if bid in moves else moves[len(moves) - 1]  # a pass, unless a habit has removed it

    mind.style = style
    situation = situation_of(state)
    if situation != mind.planned_for:
        mind.planned_for, mind.routed_in = situation, 0
        plan(state, rules, mind)
    if phase == Phase.SAIL:
        return choose_voyage(state, rules, mind, moves)
    if phase == Phase.HAGGLE:
        return Move.HAGGLE if find_bid(state, rules, mind) else Move.PASS
    if phase == Phase.MOOR:
        return mind.best(state, rules, moves, business_worth)
    if phase == Phase.ANSWER:
        return mind.best(state, rules, moves, answer_worth)
    if phase == Phase.PRACTISE:
        return mind.best(state, rules, moves, practice_worth)

    mind.rival = leading_rival(state, rules)
    if phase in (Phase.FIVE, Phase.P_SECTION):
        return mind.best(state, rules, moves, change_worth)
    mind.rival_heading = known_heading(state, rules, mind.rival)
    if phase == Phase.PLACE_BLOCKER:
        return choose_bridge(state, rules, mind, moves)
    find_obstacle(state, rules, mind)
    return mind.best(state, rules, moves, taking_worth)


def situation_of(state: State) -> int:
    """A number that changes when the plan should: with the seat's cards, and every eighth round."""
    seat, player = state.seat, state.player[state.seat]
    cards = len(state.cards[0][seat]) | len(state.cards[1][seat]) << 6 | len(state.hand[seat]) << 12
    papers = state.papers[seat][0] | state.papers[seat][1] << 7
    standing = player.face_up | player.profession + 1 << 6 | (state.finisher != NOBODY) << 9
    return cards | papers << 18 | standing << 32 | state.round >> 3 << 42


def business_worth(state: State, rules: Rules, mind: Skipper, move: int) -> float:
    """It leaves cards that it has no use for, so that the stacks don't run dry."""
    kind, monument, _, _ = unpack(move)
    if kind == Move.PASS:
        return 0.0
    if kind in (Move.TAKE_FOUNDATIONS, Move.TAKE_MATERIALS, Move.HUSTLE):
        use = mind.would_use[Good.MATERIALS if kind == Move.TAKE_MATERIALS else Good.FOUNDATIONS]
        if kind == Move.HUSTLE:
            return 2 * CARD - doubling_worth(state, rules, state.seat, Profession.HUSTLER) if use > 2 else -1.0
        return CARD if use > -2 else -1.0
    if kind == Move.APPLY_FOR_PERMIT:
        return CARD if wants_application(state, rules, mind) else -1.0
    if kind == Move.GRANT_PERMIT:
        useful = mind.would_use[Good.PERMIT] > 0 or mind.style == Style.ALWAYS_PERMIT
        return PERMIT - doubling_worth(state, rules, state.seat, Profession.MAYOR) if useful else -1.0
    if kind in (Move.RENOVATE, Move.CONTRACT):
        if monument != mind.project and state.finisher == NOBODY:
            return -1.0
        if kind == Move.CONTRACT:
            return max(1.0, PERMIT + CARD - doubling_worth(state, rules, state.seat, Profession.CONTRACTOR))
    return 2 * PERMIT if kind == Move.COLLECT_PERMIT else PERMIT
