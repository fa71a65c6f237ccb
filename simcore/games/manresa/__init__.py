"""Manresa 1724: four classes send out workers and race to rebuild the city."""

from evenhand import Game, Variant
from evenhand.simcore.games.manresa import privileges, reconstruction, rules, tables, text
from evenhand.simcore.games.manresa.components import CLASSES, COMPLETE, MODES, SALT, STONE, WATER, WOOD, Rules
from evenhand.simcore.games.manresa.invariants import invariants
from evenhand.simcore.games.manresa.state import Move, State, lacking

GAME = Game(
    title="Manresa 1724",
    state=State,
    rules=Rules,
    prepare=tables.prepare,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    progress=reconstruction.progress,
    invariants=invariants,
    players=range(2, 5),
    default_players=4,
    modes=MODES,
    default_mode="complete",
    max_rounds=200,
    move_kinds=Move,
    factions=CLASSES,
    faction_word="class",
    tables=tables.TABLES,
    variants={
        "pairs": Variant("each player sends both workers at once", {"placement_order": "pairs"}),
        "twelve-cards": Variant("the piles hold only the cards in the box", {"supply": 12}),
        "fewer-fires": Variant("wood fails as seldom as water", {"wood_misfortunes": 2}),
        "late-privileges": Variant("a claimed privilege is used a round later", {"privilege_timing": "next_round"}),
    },
    items=lambda rules, tables: text.PRIVILEGE_NAMES if rules.mode == COMPLETE else (),
    move_has_item=privileges.move_has_item,
    has_item=privileges.has_item,
    view={
        "my.lacking.stone": lambda state, rules, seat: lacking(state, rules, seat, STONE),
        "my.lacking.salt": lambda state, rules, seat: lacking(state, rules, seat, SALT),
        "my.lacking.water": lambda state, rules, seat: lacking(state, rules, seat, WATER),
        "my.lacking.wood": lambda state, rules, seat: lacking(state, rules, seat, WOOD),
    },
    move_text=text.move_text,
    state_text=text.state_text,
)
