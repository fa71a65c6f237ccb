"""Which part of a Dynasty strategy makes each decision, and the small decisions."""

from evenhand import Moves, unpack
from evenhand.simcore.games.dynasty.components import LONG, NONE, RESOURCES, Effect, Rules, Trait
from evenhand.simcore.games.dynasty.state import ASKED, Move, Phase, State
from evenhand.strategies.dynasty import dealing
from evenhand.strategies.dynasty.building import plan, spare
from evenhand.strategies.dynasty.head import Head, Style, keeps_promises, trait_worth
from evenhand.strategies.dynasty.working import FIRST, action_worth, tap_worth


def decide(state: State, rules: Rules, mind: Head, moves: Moves, style: int) -> int:
    mind.style, phase = style, state.phase
    if phase == Phase.TAP:
        return mind.best(state, rules, moves, tap_worth)
    if phase == Phase.TERMS:
        return dealing.next_term(state, mind, moves)
    if phase not in (Phase.FOUND, Phase.DRAFT):
        plan(state, rules, mind)
    if phase == Phase.ACT:
        dealing.note_answer(state, mind)
        dealing.ponder(state, rules, mind)
        return mind.best(state, rules, moves, action_worth)
    if phase == Phase.ANSWER:
        return Move.ACCEPT if dealing.accepts(state, rules, mind) else Move.REFUSE
    return mind.best(state, rules, moves, small_worth)


def small_worth(state: State, rules: Rules, mind: Head, move: int) -> float:
    kind, subject, other, _ = unpack(move)
    if kind == Move.FOUND:
        return founder_worth(rules, mind, subject, len(state.house[state.seat].family) == 0, other == 1)
    if kind == Move.DRAFT:
        return draft_worth(state, rules, subject)
    if kind == Move.SELL:
        return spare(state, mind, subject) - 0.5
    if kind == Move.MATCH:
        return FIRST * (other == ASKED) + trait_worth(state, mind, state.person[subject].trait)
    if kind == Move.LOSE:
        person = state.person[subject]
        loss = trait_worth(state, mind, person.trait) + (person.spouse != NONE)
        return FIRST if person.trait == Trait.LONG_LIVED else -loss
    if kind == Move.KEEP_PROMISE:
        return 1.0 if keeps_promises(mind) else -1.0
    return 0.0


def founder_worth(rules: Rules, mind: Head, trait: int, dominant: bool, female: bool) -> float:
    """If its own choice is forbidden, it falls back on traits that suit anyone."""
    first = second = Trait.EXPLORER
    if mind.style == Style.CLOSER:  # the tiles last for a short game, but not for a long one
        first, second = Trait.FERTILE if rules.mode == LONG else Trait.EXPLORER, Trait.FERTILE
    elif mind.style == Style.BIG_FAMILY:
        first = second = Trait.FERTILE
    elif mind.style == Style.BUILDER:
        first, second = Trait.FARMER, Trait.MERCHANT
    elif mind.style == Style.TRADER:
        first = second = Trait.TRADER
    fallback = 3 * (trait == Trait.EXPLORER) + 2 * (trait == Trait.FERTILE) + (trait < RESOURCES)
    # A birth taps the wife even where the husband is the Fertile one, so she should be the less useful worker.
    return FIRST * (trait == (first if dominant else second)) + fallback + 0.5 * (female == (trait == Trait.FERTILE))


def draft_worth(state: State, rules: Rules, resource: int) -> float:
    """Toward a farm, mill or mine that it can't yet pay for, best one that its founders work well."""
    house, worth = state.house[state.seat], 0.0
    for index in range(rules.buildings):
        building = rules.building[index]
        if building.effect <= Effect.HARVEST_STONE:
            is_expert = house.traits_had >> building.effect & 1
            worth += (1 + is_expert) * (building.cost[0].goods[resource] > house.goods[resource])
    return worth
