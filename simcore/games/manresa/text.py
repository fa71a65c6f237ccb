"""Manresa in words, for replays and for a person who plays."""

from collections.abc import Iterable

from evenhand import NOBODY, unpack
from evenhand.simcore.games.manresa.components import (
    CLASSES,
    RESOURCE_BOXES,
    RESOURCES,
    SITES,
    STONE,
    UNLIMITED,
    Privilege,
    Rules,
)
from evenhand.simcore.games.manresa.state import Move, Phase, State, cost_of, lacking

SITE_NAMES = ("Collbaix", "Cardona", "Pont Vell", "Suanya")
MISFORTUNES = ("", "collapse", "drought", "fire")
PRIVILEGE_NAMES = ("Early purchase", "Heir", "Prosperity", "Protection")


def move_text(state: State, rules: Rules, move: int) -> str:
    kind, subject, target, _ = unpack(move)
    worker = "the heir" if state.placed < 0 else "a worker"
    if kind == Move.GATHER:
        return f"sends {worker} to {_box(rules, subject)}"
    if kind == Move.CLAIM_PRIVILEGE:
        privilege = subject - RESOURCE_BOXES
        verb = "guard" if state.owner[privilege] == state.seat else "claim"
        return f"sends {worker} to {verb} {PRIVILEGE_NAMES[privilege]}"
    if kind == Move.PAY:
        return f"pays seat {state.worker[state.bought_box] + 1} with 1 {RESOURCES[subject]}"
    if kind == Move.DECLINE:
        return f"leaves {PRIVILEGE_NAMES[state.privilege]} unused"
    if subject == Privilege.EARLY_PURCHASE:
        return f"plays Early purchase on seat {state.worker[target] + 1}'s worker at {_box(rules, target)}"
    if subject == Privilege.HEIR:
        return "takes an heir for the next round"
    return f"plays {PRIVILEGE_NAMES[subject]} on {SITE_NAMES[target]}"


def state_text(state: State, rules: Rules, listener: int | None) -> str:
    """A replay has only what each seat has built and holds. A player is shown the whole table."""
    if listener is None:
        return "\n".join(_holdings(state, rules, seat, CLASSES[state.faction[seat]]) for seat in range(state.players))
    lines = []
    for seat in range(state.players):
        who = CLASSES[state.faction[seat]] + (", you" if seat == listener else "")
        lines += [_holdings(state, rules, seat, who), *_stages_left(state, rules, seat, seat == listener)]
    if not state.is_over():
        lines += [
            "",
            *(_site(state, rules, site) for site in range(SITES)),
            *_privileges(state),
            "",
            _now(state, rules),
        ]
    return "\n".join(lines)


def _holdings(state: State, rules: Rules, seat: int, who: str) -> str:
    cards = _cards(state.hand[seat])
    return f"Seat {seat + 1} ({who}) has built {state.built[seat]} of {rules.goal} and holds {cards}."


def _stages_left(state: State, rules: Rules, seat: int, with_later_ones: bool) -> list[str]:
    lines = [
        f"  {'Banner' if stage == rules.stages else f'Stage {stage + 1}'}: {_cards(cost_of(state, rules, seat, stage))}"
        for stage in range(state.built[seat], rules.goal)
    ]
    if lines:
        lines[0] += f" (lacks {_cards(lacking(state, rules, seat, resource) for resource in range(SITES))})"
    return lines if with_later_ones else lines[:1]


def _site(state: State, rules: Rules, site: int) -> str:
    boxes = [f"{rules.box_yield[box]} {RESOURCES[site]}: {_worker(state, box)}" for box in (2 * site, 2 * site + 1)]
    notes = ["no die" if site == STONE else f"{MISFORTUNES[site]} {rules.misfortunes[site]} in {rules.die_faces}"]
    if site == state.prosperous_site:
        notes.append("Prosperity")
    if site == state.protected_site:
        notes.append("Protection")
    if state.bought_box // 2 == site:
        notes.append(f"seat {state.buyer + 1} bought the {'small' if state.bought_box % 2 else 'big'} box")
    if rules.supply != UNLIMITED:
        notes.append(f"{state.pile[site]} in the pile")
    return f"{SITE_NAMES[site]:<16}{boxes[0]:<17}{boxes[1]:<17}{', '.join(notes)}"


def _privileges(state: State) -> list[str]:
    lines = []
    for privilege, name in enumerate(PRIVILEGE_NAMES):
        if state.owner[privilege] == NOBODY:
            continue
        notes = [f"owned by seat {state.owner[privilege] + 1}"]
        if state.phase == Phase.WORK_ORDERS and state.claimant[privilege] != NOBODY:
            notes.append(f"seat {state.claimant[privilege] + 1} has it this round")
        if state.holder[privilege] != NOBODY:
            notes.append(f"seat {state.holder[privilege] + 1} has yet to play it")
        if privilege == Privilege.HEIR and state.next_heir != NOBODY:
            notes.append(f"seat {state.next_heir + 1} has an heir next round")
        lines.append(f"{name:<16}{_worker(state, RESOURCE_BOXES + privilege):<34}{', '.join(notes)}")
    return lines


def _worker(state: State, box: int) -> str:
    return "free" if state.worker[box] == NOBODY else f"seat {state.worker[box] + 1}"


def _now(state: State, rules: Rules) -> str:
    first = f"Seat {state.first + 1} has the first player card."
    if state.phase == Phase.PRIVILEGES:
        return f"{first} Privileges: {PRIVILEGE_NAMES[state.privilege]} may be played."
    if state.phase == Phase.PAYMENT:
        return f"{first} Early purchase: {state.owed} more to pay."
    waiting = [str(seat + 1) for seat in list(rules.line_up[state.first])[state.placed + 1 :] if seat != NOBODY]
    if not waiting:
        return f"{first} Work orders: this is the last worker."
    return f"{first} Work orders: next in line {'are seats' if waiting[1:] else 'is seat'} {', '.join(waiting)}."


def production(state: State, site: int, rolls: int, harvests: int) -> str:
    if site == STONE or state.worker[2 * site] == state.worker[2 * site + 1] == NOBODY:
        return ""
    if site == state.protected_site:
        if site != state.prosperous_site:
            return f"{SITE_NAMES[site]} is protected."
        return f"{SITE_NAMES[site]} is protected{' and prosperous' if rolls > 1 else ', so Prosperity adds nothing'}."
    faces = ([RESOURCES[site]] if harvests else []) + [MISFORTUNES[site]] * (rolls - harvests)
    return f"{SITE_NAMES[site]} rolls {' and '.join(faces)}."


def gathering(state: State, seat: int, box: int, earned: int, cards: int) -> str:
    bought = ", bought early" if box == state.bought_box else ""
    short = f", but the pile has {cards or 'none'} left" if cards < earned else ""
    return f"Seat {seat + 1} earns {earned} {RESOURCES[box // 2]}{bought}{short}." if earned else ""


def building(state: State, rules: Rules, seat: int, cost: Iterable[int]) -> str:
    what = "makes the banner" if state.built[seat] > rules.stages else f"builds stage {state.built[seat]}"
    return f"Seat {seat + 1} {what} for {_cards(cost)}."


def _box(rules: Rules, box: int) -> str:
    return f"{SITE_NAMES[box // 2]} for {rules.box_yield[box]} {RESOURCES[box // 2]}"


def _cards(counts: Iterable[int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in zip(RESOURCES, counts) if count) or "nothing"
