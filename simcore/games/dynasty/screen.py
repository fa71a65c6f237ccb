"""Dynasty for a person who plays: the table, and their own moves with what each costs. A replay is terser."""

from evenhand import unpack
from evenhand.simcore.games.dynasty import text
from evenhand.simcore.games.dynasty.buildings import harvest_of, item_price, suitor_price, work_for
from evenhand.simcore.games.dynasty.components import NONE, Cost, Effect, Rules
from evenhand.simcore.games.dynasty.state import ASKED, GIVEN, Move, Phase, State
from evenhand.simcore.games.dynasty.text import GOODS, TRAITS

_EFFECTS: dict[int, str] = {
    Effect.HARVEST_CROP: "{} crop a harvest",
    Effect.HARVEST_WOOD: "{} wood a harvest",
    Effect.HARVEST_STONE: "{} stone a harvest",
    Effect.EXPLORE_PRESTIGE: "+{} prestige for exploring",
    Effect.BIRTH_PRESTIGE: "+{} prestige a baby",
    Effect.MARRIAGE_PRESTIGE: "+{} prestige a marriage",
    Effect.ROUND_PRESTIGE: "+{} prestige a round",
    Effect.DOMINANT_ODDS: "+{} dominant faces",
    Effect.SURVIVAL_ODDS: "{} faces escape death",
    Effect.ITEM_DISCOUNT: "{} gold off items",
    Effect.BUILD_DISCOUNT: "{} action off building",
    Effect.SALE_GOLD: "+{} gold a sale",
}


def move_text(state: State, rules: Rules, move: int, listener: int | None) -> str:
    """The steps that put an offer together have words only for whoever takes them."""
    words = text.move_text(state, rules, move)
    if listener != state.seat:
        return words
    return words + _price(state, rules, move) if words else _step(state, rules, move)


def _price(state: State, rules: Rules, move: int) -> str:
    kind, first, second, _ = unpack(move)
    match kind:
        case Move.EXPLORE:
            return f" ({_actions(rules.explore_actions)}, or {rules.explorer_actions} for an Explorer)"
        case Move.SCAVENGE:
            return f" {rules.scavenge_gold} gold ({_actions(rules.scavenge_actions)})"
        case Move.HARVEST:
            return f" (yields {harvest_of(state, rules, second, first, False)}, {_actions(rules.harvest_actions)})"
        case Move.SELL:
            return f" for {rules.sale_gold + state.house[state.seat].bonus[Effect.SALE_GOLD]} gold"
        case Move.BUILD | Move.IMPROVE:
            cost = rules.building[first].cost[kind == Move.IMPROVE]
            return f" ({_cost(cost, work_for(state, cost))})"
        case Move.SUITOR:
            return f" for {suitor_price(state, rules, state.person[first].trait)} gold"
        case Move.BUY_ITEM if item_price(state, rules, state.seat, first) != rules.item[first].gold:
            return f" for {item_price(state, rules, state.seat, first)} gold"
        case Move.KEEP_PROMISE | Move.BREAK_PROMISE if state.phase == Phase.ACT:
            return f" ({state.due[first]} gold)"
    return ""


def _step(state: State, rules: Rules, move: int) -> str:
    kind, first, second, third = unpack(move)
    verb = "gives" if first == GIVEN else "asks for"
    match kind:
        case Move.END_TURN:
            return "ends the turn"
        case Move.DONE:
            return (
                "sells no more" if state.phase == Phase.SELL_MORE else f"pays {state.gold_due} gold, and taps no more"
            )
        case Move.TRADE:
            return f"opens a trade with seat {first + 1}"
        case Move.ARRANGE_MARRIAGE:
            return f"seeks a spouse at seat {second + 1}'s for {text.person(state, first)}"
        case Move.MATCH:
            home = "your family" if second == ASKED else f"seat {state.deal.partner + 1}'s family"
            return f"picks {text.person(state, first)}, the couple to live in {home}"
        case Move.ADD_GOOD:
            return f"{verb} 1 {GOODS[second]}"
        case Move.ADD_BUILDING:
            return f"{verb} {'an improved' if third else 'a'} {text.building(rules, second)}"
        case Move.ADD_DOWRY:
            return f"{verb} a dowry of {rules.dowry} {GOODS[second]}"
    return "withdraws the offer"


def state_text(state: State, rules: Rules, listener: int | None) -> str:
    if listener is None or state.is_over():
        return text.state_text(state, rules)
    lines = []
    if state.phase not in (Phase.FOUND, Phase.DRAFT):
        lines += _table(state, rules)
    if state.phase in (Phase.DRAFT, Phase.ACT):
        lines += ["Building cards left:", *_building_cards(state, rules)]
    for seat in range(state.players):
        if len(state.house[seat].family):
            lines += _house(state, rules, seat, listener)
    if state.phase != Phase.FOUND:
        lines.append("(* dominant, + married, [tapped])")
    return "\n".join([*lines, _now(state, rules)])


def _table(state: State, rules: Rules) -> list[str]:
    hexes = [
        f"{count} for a {text.building(rules, index)}" for index, count in enumerate(state.free_hexes) if count > 0
    ]
    lines = [
        text.opening(state, rules),
        f"For sale: {text.items(state, rules) or 'nothing, so this is the last round'}.",
        f"Map tiles left: {len(state.tiles)}. Free hexes: {', '.join(hexes) or 'none'}.",
    ]
    if len(state.suitors):
        is_dominant = rules.suitor[state.suitors[len(state.suitors) - 1]].dominant
        price = suitor_price(state, rules, NONE)
        lines.insert(1, f"That suitor is {'dominant' if is_dominant else 'recessive'}, and costs {price} gold.")
    if gone := [name for name, cards in zip(TRAITS, state.supply) if cards == 0]:
        lines.append(f"No family cards are left of: {', '.join(gone)}.")
    if state.deaths_have_begun:
        lines.append("Each round now ends with a death roll.")
    return lines


def _building_cards(state: State, rules: Rules) -> list[str]:
    return [
        f"  {state.unbuilt[index]} {text.building(rules, index):<21}"
        f"{_EFFECTS[card.effect].format(card.amount):<27}{_cost(card.cost[0], card.cost[0].actions)}"
        for index, card in zip(range(rules.buildings), rules.building)
        if state.unbuilt[index]
    ]


def _house(state: State, rules: Rules, seat: int, listener: int) -> list[str]:
    house = state.house[seat]
    lines = [f"Seat {seat + 1}{' (you)' if seat == listener else ''}: {text.wealth(state, rules, seat)}."]
    generations: dict[int, list[str]] = {}
    for index in house.family:
        member = state.person[index]
        if member.spouse == NONE or member.female:
            spouse = "" if member.spouse == NONE else f" + {_member(state, member.spouse)}"
            generations.setdefault(member.generation, []).append(_member(state, index) + spouse)
    lines += [f"  Generation {number + 1}: {', '.join(generations[number])}" for number in sorted(generations)]
    for creditor in range(state.players):
        owed = [f"{count} {name}" for name, count in zip(GOODS, house.owes[creditor]) if count]
        if seat == state.turn and state.due[creditor]:
            owed.append(f"{state.due[creditor]} gold this turn")
        if owed:
            lines.append(f"  Owes seat {creditor + 1}: {', '.join(owed)}")
    return lines


def _member(state: State, index: int) -> str:
    member = state.person[index]
    words = f"{TRAITS[member.trait]}{'*' if member.dominant else ''} #{member.number} {'f' if member.female else 'm'}"
    return f"[{words}]" if member.tapped and state.phase not in (Phase.FOUND, Phase.DRAFT) else words


def _now(state: State, rules: Rules) -> str:
    deal = state.deal
    match state.phase:
        case Phase.FOUND:
            return "Choose your founders: a dominant one, then their recessive spouse."
        case Phase.DRAFT:
            return f"Draft from the pool: {', '.join(f'{count} {name}' for name, count in zip(GOODS, state.pool))}."
        case Phase.TAP:
            return _task(state)
        case Phase.SELL_MORE:
            return f"Your Merchant may sell {state.work} more."
        case Phase.MATCH:
            return f"Choose a spouse for {text.person(state, deal.side[GIVEN].person)}."
        case Phase.TERMS:
            given, asked = text.terms_of(state, rules, GIVEN), text.terms_of(state, rules, ASKED)
            return f"Your offer to seat {deal.partner + 1} so far: {given} for {asked}."
        case Phase.ANSWER:
            given, asked = text.terms_of(state, rules, GIVEN), text.terms_of(state, rules, ASKED)
            return f"Seat {deal.proposer + 1} makes an offer. You would get {given}, and give {asked}."
        case Phase.GRANT_ACCESS:
            return f"Seat {state.turn + 1} wants to harvest {GOODS[state.subject]} at your building, as you promised."
        case Phase.DEATH:
            return f"The death roll falls on a {text.ELDERS[state.doomed]} of yours."
    return f"You have {_actions(state.house[state.seat].crew.members)} left."


def _task(state: State) -> str:
    if state.task == Move.EXPLORE and state.lead == NONE:
        return "Tap whoever leads the expedition. Only their trait counts."
    if state.work <= 0:
        return f"The building costs {state.gold_due} gold, less if you tap an Architect."
    return f"Tap people to {Move(state.task).name.lower().replace('_', ' an ')}: {_actions(state.work)} to go."


def _cost(cost: Cost, actions: int) -> str:
    return ", ".join([*(f"{count} {name}" for name, count in zip(GOODS, cost.goods) if count), _actions(actions)])


def _actions(count: int) -> str:
    return f"{count} action{'' if count == 1 else 's'}"
