"""Strategies for Manresa. They differ in where they send workers, and all play privileges alike."""

from evenhand import NOBODY, Mind, Moves, setting, strategy, unpack
from evenhand.simcore.games.manresa.components import RESOURCE_BOXES, SALT, SITES, UNLIMITED, Privilege, Rules, Timing
from evenhand.simcore.games.manresa.reconstruction import progress
from evenhand.simcore.games.manresa.state import Move, State, cost_of, gatherer, still_to_pay

# Worth is counted in cards that the next stage needs.
LATER_STAGE = 0.95  # a card's worth falls by this factor if only a later stage needs it
SPARE_CARD = 0.05  # it can still pay for an early purchase, or break a tie
SCARCITY = 1.0  # more worth for each further visit that a site still needs
THEFT = 0.3  # the chance that a rival takes an unguarded privilege
CONTEST = 0.6  # how much a box's worth to the rivals still in line adds to it
RIVAL = 0.3  # how much a rival's gain counts against one's own


@strategy
def needs(state: State, rules: Rules, mind: Mind, moves: Moves) -> int:
    """Takes the box with the best expected progress toward its own stages, the sooner if its rivals need it too."""
    return mind.best(state, rules, moves, needs_worth)


@strategy
def safe(state: State, rules: Rules, mind: Mind, moves: Moves) -> int:
    """Goes to the surest site whose resource it still lacks."""
    return mind.best(state, rules, moves, safe_worth)


@strategy
def gambler(state: State, rules: Rules, mind: Mind, moves: Moves) -> int:
    """Takes the biggest box of a resource that it still lacks, the riskiest site first."""
    return mind.best(state, rules, moves, gambler_worth)


class Blocker(Mind):
    spite: float = setting(2.0, "how much the leader's loss counts against its own gain", 0, 100)


@strategy
def blocker(state: State, rules: Rules, mind: Blocker, moves: Moves) -> int:
    """Takes the box that the leading rival needs most, while that rival still has a worker to place."""
    return mind.best(state, rules, moves, blocker_worth)


@strategy
def privileges(state: State, rules: Rules, mind: Mind, moves: Moves) -> int:
    """Spends one worker a round on any privilege that it can use, the best first; otherwise as `needs`."""
    return mind.best(state, rules, moves, privileges_worth)


def own_worth(state: State, rules: Rules, mind: Mind, move: int) -> float:
    kind, subject, target, _ = unpack(move)
    if kind == Move.GATHER:
        return box_worth(state, rules, state.seat, subject)
    if kind == Move.CLAIM_PRIVILEGE:
        privilege = subject - RESOURCE_BOXES
        if state.owner[privilege] != state.seat:
            return claim_worth(state, rules, privilege)
        return THEFT * claim_worth(state, rules, privilege) if rivals_in_line(state, rules) else 0.0
    if kind == Move.USE_PRIVILEGE:
        return use_worth(state, rules, subject, target)
    if kind == Move.PAY:
        seller = state.worker[state.bought_box]
        # The card that it misses least; among equals, the one that helps the seller least.
        loss = cards_worth(state, rules, state.seat, subject, state.hand[state.seat][subject] - 1, 1)
        return -loss - 1e-6 * cards_worth(state, rules, seller, subject, state.hand[seller][subject], 1)
    return 0.0


def needs_worth(state: State, rules: Rules, mind: Mind, move: int) -> float:
    kind, box, _, _ = unpack(move)
    if kind == Move.GATHER and has_a_better_twin(state, rules, box):
        return -1.0
    worth = own_worth(state, rules, mind, move)
    if kind == Move.CLAIM_PRIVILEGE:
        return worth * (0.65 + 1.5 / state.players)  # with fewer players, a good box is still free afterwards
    rivals = rivals_in_line(state, rules) if kind == Move.GATHER else 0
    for rival in range(state.players):
        if rivals >> rival & 1:
            worth += CONTEST * box_worth(state, rules, rival, box) / (state.players - 1)
    return worth


def safe_worth(state: State, rules: Rules, mind: Mind, move: int) -> float:
    if not gathers_what_it_lacks(state, rules, move):
        return own_worth(state, rules, mind, move)
    box = unpack(move)[1]
    return 10_000 * (1 + rules.yield_chance[box // 2]) + rules.box_yield[box]


def gambler_worth(state: State, rules: Rules, mind: Mind, move: int) -> float:
    if not gathers_what_it_lacks(state, rules, move):
        return own_worth(state, rules, mind, move)
    box = unpack(move)[1]
    return 10_000 * rules.box_yield[box] - rules.yield_chance[box // 2]


def blocker_worth(state: State, rules: Rules, mind: Blocker, move: int) -> float:
    kind, box, _, _ = unpack(move)
    worth = own_worth(state, rules, mind, move)
    leader = leading_rival(state, rules)
    if kind == Move.GATHER and rivals_in_line(state, rules) >> leader & 1:
        worth += mind.spite * box_worth(state, rules, leader, box)
    return worth


def privileges_worth(state: State, rules: Rules, mind: Mind, move: int) -> float:
    kind, box, _, _ = unpack(move)
    if kind != Move.CLAIM_PRIVILEGE:
        return needs_worth(state, rules, mind, move)
    has_claimed = False
    for other in range(RESOURCE_BOXES, len(state.worker)):
        has_claimed |= state.worker[other] == state.seat
    worth = own_worth(state, rules, mind, move)
    heir_for_an_heir = state.placed < 0 and box - RESOURCE_BOXES == Privilege.HEIR
    return 0.0 if has_claimed or heir_for_an_heir or worth == 0 else 10_000 + worth


def gathers_what_it_lacks(state: State, rules: Rules, move: int) -> bool:
    kind, box, _, _ = unpack(move)
    if kind != Move.GATHER or cards_in_reach(state, rules, box) == 0:
        return False
    return cards_hoped_for(state, rules, state.seat, box // 2) < still_to_pay(state, rules, state.seat, box // 2)


def has_a_better_twin(state: State, rules: Rules, box: int) -> bool:
    """A small box needn't be weighed while the big one beside it is free."""
    is_smaller = box % 2 == 1 and rules.big_box > rules.small_box and rules.supply == UNLIMITED
    return is_smaller and state.worker[box - 1] == NOBODY


def rivals_in_line(state: State, rules: Rules) -> int:
    """The set of other seats that will place a worker later this round."""
    seats, line = 0, rules.line_up[state.first]
    for index in range(state.placed + 1, state.players * rules.workers):
        seats |= 1 << line[index]
    return seats & ~(1 << state.seat)


def cards_in_reach(state: State, rules: Rules, box: int) -> int:
    """What a box can yield from a limited pile, where the big box is paid first."""
    if rules.supply == UNLIMITED:
        return rules.box_yield[box]
    promised = rules.box_yield[box - 1] if box % 2 and state.worker[box - 1] != NOBODY else 0
    return max(0, min(rules.box_yield[box], state.pile[box // 2] - promised))


def leading_rival(state: State, rules: Rules) -> int:
    leader = state.after(state.seat)
    for steps in range(2, state.players):
        rival = state.after(state.seat, steps)
        if progress(state, rules, rival) > progress(state, rules, leader):
            leader = rival
    return leader


def cards_worth(state: State, rules: Rules, seat: int, resource: int, held: int, cards: int) -> float:
    """Some more cards for a seat that holds `held`: more if they are needed next, or many are needed."""
    lacking = max(0, still_to_pay(state, rules, seat, resource) - held)
    useful = min(cards, lacking)
    urgent = min(cards, max(0, cost_of(state, rules, seat, state.built[seat])[resource] - held))
    visits = (lacking - (useful - 1) / 2) / rules.yield_chance[resource]
    return (urgent + LATER_STAGE * (useful - urgent)) * (1 + SCARCITY * visits) + SPARE_CARD * (cards - useful)


def cards_at_work(state: State, rules: Rules, seat: int, site: int) -> int:
    """What a seat gets from one good roll at a site, as the board stands."""
    cards = 0
    for box in range(2 * site, 2 * site + 2):
        cards += rules.box_yield[box] * (gatherer(state, box) == seat)
    return cards


def cards_hoped_for(state: State, rules: Rules, seat: int, site: int) -> int:
    return state.hand[seat][site] + cards_at_work(state, rules, seat, site)


def box_worth(state: State, rules: Rules, seat: int, box: int) -> float:
    site = box // 2
    held = cards_hoped_for(state, rules, seat, site)
    return rules.yield_chance[site] * cards_worth(state, rules, seat, site, held, cards_in_reach(state, rules, box))


def claim_worth(state: State, rules: Rules, privilege: int) -> float:
    """What the privilege would bring this seat as the board stands. For next round's, that is a guess."""
    best = 0.0
    if privilege == Privilege.HEIR:
        for site in range(SITES if rules.white_workers > (state.heir != NOBODY) else 0):
            best = max(best, LATER_STAGE * box_worth(state, rules, state.seat, 2 * site))
        return best if rules.privilege_timing == Timing.SAME_ROUND else LATER_STAGE * best
    if privilege == Privilege.EARLY_PURCHASE:
        for box in range(RESOURCE_BOXES if spare_cards(state, rules) else 0):
            best = max(best, purchase_worth(state, rules, box))
        return best
    for site in range(SALT, SITES):
        best = max(best, site_gain(state, rules, state.seat, privilege, site))
    return best


def use_worth(state: State, rules: Rules, privilege: int, target: int) -> float:
    if privilege == Privilege.HEIR:
        return 1.0
    if privilege == Privilege.EARLY_PURCHASE:
        return purchase_worth(state, rules, target)
    worth = 0.0
    for seat in range(state.players):
        worth += site_gain(state, rules, seat, privilege, target) * (1.0 if seat == state.seat else -RIVAL)
    return worth


def site_gain(state: State, rules: Rules, seat: int, privilege: int, site: int) -> float:
    """What a seat's workers at a site gain from Prosperity or Protection there."""
    cards, held = cards_at_work(state, rules, seat, site), state.hand[seat][site]
    if cards == 0:
        return 0.0
    first = cards_worth(state, rules, seat, site, held, cards)
    further = cards_worth(state, rules, seat, site, held + cards, cards)
    chance = 1.0 if site == state.protected_site else rules.yield_chance[site]
    rolls = rules.prosperity_rolls if site == state.prosperous_site else 1
    before = harvest_worth(first, further, chance, rolls)
    if privilege == Privilege.PROTECTION:
        return harvest_worth(first, further, 1.0, rolls) - before
    return harvest_worth(first, further, chance, rules.prosperity_rolls) - before


def harvest_worth(first: float, further: float, chance: float, rolls: int) -> float:
    """The expected worth of some rolls, given that of the first good one and of each further one."""
    all_fail = 1.0
    for _ in range(rolls):
        all_fail *= 1 - chance
    return (1 - all_fail) * first + (rolls * chance - (1 - all_fail)) * further


def spare_cards(state: State, rules: Rules) -> int:
    spare = 0
    for resource in range(SITES):
        spare += max(0, state.hand[state.seat][resource] - still_to_pay(state, rules, state.seat, resource))
    return spare


def purchase_worth(state: State, rules: Rules, box: int) -> float:
    """What the box brings and the seller loses, less the cards that are missed least."""
    seller, hand = state.worker[box], state.hand[state.seat]
    if seller in (NOBODY, state.seat) or sum(hand) < rules.box_yield[box]:
        return -1.0
    cheapest = 1e9
    for resource in range(SITES):
        if hand[resource]:
            cheapest = min(cheapest, cards_worth(state, rules, state.seat, resource, hand[resource] - 1, 1))
    price = cheapest * max(0, rules.box_yield[box] - spare_cards(state, rules)) + 2 * SPARE_CARD * rules.box_yield[box]
    return box_worth(state, rules, state.seat, box) + RIVAL * box_worth(state, rules, seller, box) - price
