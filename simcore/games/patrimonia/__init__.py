"""Patrimonia Amsterdam: sail the canals, gather what a monument needs, and renovate it."""

from simcore.games.patrimonia import rules, scoring, tables, text
from simcore.games.patrimonia.components import MODES, Rules
from simcore.games.patrimonia.invariants import invariants
from simcore.games.patrimonia.state import Move, State
from simcore.kit import Game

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
    default_players=4,
    modes=MODES,
    max_rounds=500,
    seconds_per_turn=27,
    move_kinds=Move,
    tables=tables.TABLES,
    board=tables.board,
    items=text.items,
    has_item=scoring.has_item,
    move_has_item=scoring.move_has_item,
    move_text=text.move_text,
    state_text=text.state_text,
)
