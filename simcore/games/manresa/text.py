"""Manresa in words, for replays."""

from collections.abc import Iterable

from evenhand import NOBODY, unpack
from evenhand.simcore.games.manresa.components import CLASSES, RESOURCE_BOXES, RESOURCES, STONE, Privilege, Rules
from evenhand.simcore.games.manresa.state import Move, State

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


def state_text(state: State, rules: Rules) -> str:
    return "\n".join(
        f"Seat {seat + 1} ({CLASSES[state.faction[seat]]}) has built {state.built[seat]} of {rules.goal} "
        f"and holds {_cards(state.hand[seat])}."
        for seat in range(state.players)
    )


def production(state: State, site: int, rolls: int, harvests: int) -> str:
    if site == STONE or state.worker[2 * site] == state.worker[2 * site + 1] == NOBODY:
        return ""
    if site == state.protected_site:
        return f"{SITE_NAMES[site]} is protected{' and prosperous' if site == state.prosperous_site else ''}."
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
