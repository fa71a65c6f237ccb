"""Patrimonia Amsterdam: sail the canals, gather what a monument needs, and renovate it."""

from evenhand import Game, Variant
from evenhand.simcore.games.patrimonia import rules, scoring, screen, tables, text
from evenhand.simcore.games.patrimonia.components import MODES, Rules
from evenhand.simcore.games.patrimonia.invariants import invariants
from evenhand.simcore.games.patrimonia.state import Move, State

GAME = Game(
    title="Patrimonia Amsterdam",
    state=State,
    rules=Rules,
    prepare=tables.prepare,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    progress=scoring.progress,
    redeal=rules.redeal,
    invariants=invariants,
    players=range(2, 7),
    cooperative=False,
    default_players=4,
    modes=MODES,
    max_rounds=500,
    seconds_per_turn=27,
    move_kinds=Move,
    tables=tables.TABLES,
    variants={
        "no-haggling": Variant("nobody trades", {"haggling": "off"}),
        "free-haggling": Variant(
            "deals of several cards a side, with applications, and after the roll too",
            {"cards_per_side": 3, "trade_applications": "on", "haggle_after_roll": "on"},
        ),
        "posted-permits": Variant("a permit comes without the trip to the Stopera", {"permit_trip": "next_turn"}),
        "slow-and-grand": Variant(
            "finishing pays less, so big monuments can win", {"finish_points": 2, "last_round_points": 1}
        ),
        "one-fewer": Variant("a shorter game", {"quota_2": 4, "quota_3": 4, "quota_4": 3, "quota_5": 2, "quota_6": 2}),
    },
    board=tables.board,
    items=text.items,
    has_item=scoring.has_item,
    move_has_item=scoring.move_has_item,
    move_text=screen.move_text,
    state_text=screen.state_text,
    view=screen.VIEW,
)
