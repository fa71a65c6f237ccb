"""Philadelphia: be the first to develop a neighborhood, and keep it whole for a round. The name is ours."""

from pathlib import Path

from evenhand import Game, Variant
from evenhand.simcore.games.philadelphia import rules, screen, standing, tables, text, turn
from evenhand.simcore.games.philadelphia.components import Rules
from evenhand.simcore.games.philadelphia.invariants import invariants
from evenhand.simcore.games.philadelphia.state import Move, State

GAME = Game(
    title="Philadelphia",
    state=State,
    rules=Rules,
    prepare=tables.prepare,
    setup=turn.setup,
    legal=rules.legal,
    apply=rules.apply,
    progress=rules.progress,
    redeal=rules.redeal,
    invariants=invariants,
    players=range(2, 5),
    max_rounds=200,
    move_kinds=Move,
    tables=tables.TABLES,
    factions=tables.faction_names,
    faction_word="deck",
    shared_factions=True,
    variants={
        "two-decks": Variant(
            "the usual deck meets one with lasting and triggered effects",
            {"cards": Path(__file__).parent / "data" / "two_decks.csv"},
        ),
        "no-first-draw": Variant("makes up for going second", {"first_player_draws": "off"}),
        "sudden-win": Variant("a complete neighborhood wins at once", {"win_at_once": "on"}),
        "draw-two": Variant("a faster game", {"draws": 2}),
        "fair-exchange": Variant("a hand is exchanged card for card", {"exchange_rate": 1}),
    },
    items=text.item_names,
    has_item=rules.has_item,
    move_has_item=rules.move_has_item,
    move_text=screen.move_text,
    state_text=screen.state_text,
    view={"components_lacking": standing.components_lacking},
)
