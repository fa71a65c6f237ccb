"""Choosing an action, by its worth for each person that it taps, and choosing those people."""

from evenhand import pack, unpack
from evenhand.simcore.games.dynasty.actions import exploring_work
from evenhand.simcore.games.dynasty.buildings import harvest_of, item_price, suitor_price, work_for
from evenhand.simcore.games.dynasty.components import NONE, RESOURCES, Effect, Good, Rules, Trait
from evenhand.simcore.games.dynasty.family import is_fertile_couple
from evenhand.simcore.games.dynasty.state import GIVEN, Move, State
from evenhand.strategies.dynasty.building import benefit, price_of, spare
from evenhand.strategies.dynasty.head import (
    ACTION,
    Head,
    Style,
    couple_worth,
    keeps_promises,
    person_worth,
    trait_worth,
)

FIRST = 100.0  # puts a move before all that are merely useful
LAST = 0.001  # and this after them, but before ending the turn


def action_worth(state: State, rules: Rules, mind: Head, move: int) -> float:
    kind, subject, other, _ = unpack(move)
    if kind in (Move.TRADE, Move.ARRANGE_MARRIAGE):
        return mind.bid_worth if mind.bid_worth > 0 and move == opening_move(mind) else -1.0 - move
    if kind == Move.BUY_ITEM:
        return purchase_worth(state, rules, mind, subject)
    if kind in (Move.EXPLORE, Move.BABY, Move.SUITOR):
        return prestige_worth(state, rules, mind, kind, subject)
    if kind in (Move.BUILD, Move.IMPROVE):
        cost = rules.building[subject].cost[kind == Move.IMPROVE]
        worth = benefit(state, rules, mind, subject, int(kind == Move.IMPROVE)) - price_of(mind, cost)
        if mind.style != Style.BUILDER:  # a building can wait a round, and a baby can't
            worth = min(worth, 2 * ACTION * work_for(state, cost) + worth / max(1.0, mind.rounds_left))
        return worth / max(1, work_for(state, cost)) if worth > 0 else -1.0
    if kind == Move.KEEP_PROMISE:
        return 100 * FIRST if keeps_promises(mind) else -1.0
    if kind in (Move.END_TURN, Move.BREAK_PROMISE):
        return 0.0
    return earning_worth(state, rules, mind, kind, subject, other)


def opening_move(mind: Head) -> int:
    person = mind.bid.side[GIVEN].person
    if person == NONE:
        return pack(Move.TRADE, mind.bid.partner)
    return pack(Move.ARRANGE_MARRIAGE, person, mind.bid.partner)


def prestige_worth(state: State, rules: Rules, mind: Head, kind: int, index: int) -> float:
    """Of an action that scores at once."""
    house = state.house[state.seat]
    if kind == Move.EXPLORE:
        is_expert = house.crew.of_trait[Trait.EXPLORER] > 0
        now = (rules.explorer_prestige if is_expert else rules.explore_prestige) + house.bonus[Effect.EXPLORE_PRESTIGE]
        work = rules.explorer_actions if is_expert else rules.explore_actions
        needs_hex = mind.project != NONE and mind.rate == 0 and state.free_hexes[mind.project] == 0
        later = 0.3 * mind.project_worth * needs_hex + FIRST * (is_expert and mind.style == Style.EXPLORER)
    elif kind == Move.BABY:
        now, work = rules.expand_prestige + house.bonus[Effect.BIRTH_PRESTIGE], 2 - is_fertile_couple(state, index)
        later = person_worth(mind) + FIRST * (mind.style == Style.BIG_FAMILY)
        later += couple_worth(mind) / 10 * (mind.style != Style.BUILDER)  # it may marry
    else:
        now, work = rules.expand_prestige + house.bonus[Effect.MARRIAGE_PRESTIGE], 1
        price = suitor_price(state, rules, state.person[index].trait)
        later = person_worth(mind) + couple_worth(mind) - mind.gold * price
    if mind.style == Style.GREEDY and now > 0:
        return FIRST * now + later / FIRST - work
    return (now + later) / work


def earning_worth(state: State, rules: Rules, mind: Head, kind: int, resource: int, owner: int) -> float:
    """Of harvesting, selling or scavenging."""
    house = state.house[state.seat]
    if kind == Move.HARVEST and spare(state, mind, resource) < 0:
        return mind.rate + mind.project_worth / 3
    if not wants_gold(state, rules, mind):
        return -1.0
    if kind == Move.SCAVENGE:
        return mind.gold * rules.scavenge_gold / rules.scavenge_actions
    rate = max(mind.rate, mind.gold * rules.sale_gold / 2)
    if kind == Move.SELL:
        price = item_price(state, rules, state.seat, mind.best_item)
        clinches = any(state.due) or house.goods[Good.GOLD] < price <= house.goods[Good.GOLD] + rules.sale_gold
        return 2 * rate if clinches else rate if spare(state, mind, resource) > 0 else -1.0
    stock = 0
    for other in range(RESOURCES):
        stock += max(0, spare(state, mind, other))
    is_expert = house.crew.of_trait[resource] > 0
    reaped = harvest_of(state, rules, owner, resource, is_expert)
    if reaped == 0 or (owner != state.seat and reaped <= house.bonus[resource]):
        return -1.0
    sellers = house.crew.members - 1 + (rules.merchant_sales - 1) * house.crew.of_trait[Trait.MERCHANT]
    is_needed = stock < sellers or (is_expert and stock <= len(house.family))
    return rate * (1 + 0.01 * reaped if is_needed else 0.9 + 0.001 * reaped)


def wants_gold(state: State, rules: Rules, mind: Head) -> bool:
    """Not if it can pay for all that is left."""
    total = 0
    for item in state.items:
        total += rules.item[item].gold
    return mind.best_item != NONE and state.house[state.seat].goods[Good.GOLD] < total


def purchase_worth(state: State, rules: Rules, mind: Head, item: int) -> float:
    """A lesser item waits until the turn's work is done, which may pay for a better one."""
    prestige = rules.item[item].prestige
    if mind.style == Style.GREEDY:
        return FIRST * prestige
    if len(state.items) == 1:
        return -1.0 if mind.style == Style.CLOSER and not would_win(state, rules, prestige) else LAST
    if mind.best_item == NONE or prestige >= rules.item[mind.best_item].prestige:
        return FIRST * 10
    return -1.0 if is_worth_saving(state, rules, mind) else LAST * (1 + prestige / FIRST)


def is_worth_saving(state: State, rules: Rules, mind: Head) -> bool:
    """For the best item: only while no rival is much nearer to it."""
    own = means(state, state.seat) + (3 if mind.style == Style.BUILDER else 2)
    for steps in range(1, state.players):
        if means(state, state.after(state.seat, steps)) > own:
            return False
    house = state.house[state.seat]
    return mind.rate > 0 or len(house.family) >= rules.scavenge_actions


def means(state: State, seat: int) -> float:
    """The gold that a family could have after its next turn."""
    house = state.house[seat]
    can_farm = house.bonus[Good.CROP] + house.bonus[Good.WOOD] + house.bonus[Good.STONE] > 0
    return (sum(house.goods) + house.goods[Good.GOLD]) / 2 + len(house.family) * (0.5 if can_farm else 0.25)


def would_win(state: State, rules: Rules, prestige: int) -> bool:
    """Counting what those who have yet to play this round can still make."""
    own = state.prestige[state.seat] + prestige + state.house[state.seat].bonus[Effect.ROUND_PRESTIGE]
    is_to_play = True
    for steps in range(1, state.players):
        rival = state.after(state.seat, steps)
        house, is_to_play = state.house[rival], is_to_play and rival != state.leader
        explorers = min(house.crew.of_trait[Trait.EXPLORER], len(state.tiles))
        more = explorers * rules.explorer_prestige + (house.crew.members - explorers + 1) // 2 + house.crew.free_trades
        if state.prestige[rival] + house.bonus[Effect.ROUND_PRESTIGE] + more * is_to_play > own:
            return False
    return True


def tap_worth(state: State, rules: Rules, mind: Head, move: int) -> float:
    """What a person adds to the task, less what else they could have done."""
    kind, index, _, _ = unpack(move)
    if kind == Move.DONE:
        return 0.0
    person, task = state.person[index], state.task
    trait, suits = person.trait, False
    if state.work <= 0:  # one more Architect
        return mind.gold * rules.architect_gold - ACTION
    if task == Move.EXPLORE and state.lead == NONE:
        if trait == Trait.CONQUISTADOR:
            return mind.gold * rules.conquistador_gold - rules.explore_prestige
        suits = trait == Trait.EXPLORER and exploring_work(rules, trait) <= rules.explore_actions
    elif task == Move.HARVEST:
        suits = trait == state.subject
    elif task == Move.SELL:
        suits = trait == Trait.MERCHANT
    elif task == Move.TRADE:
        suits = trait == Trait.TRADER and not person.has_traded
    elif task in (Move.BUILD, Move.IMPROVE):
        suits = (trait == Trait.BUILDER and state.work > 1) or (trait == Trait.ARCHITECT and state.gold_due > 0)
    could_bear = person.spouse != NONE and not state.person[person.spouse].tapped
    could_marry = person.spouse == NONE
    return FIRST * suits - trait_worth(state, mind, trait) - 0.2 * could_bear - 0.01 * could_marry - 1e-6 * index
