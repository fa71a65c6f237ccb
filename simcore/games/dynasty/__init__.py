"""Dynasty: grow a family tree, put its members to work, and buy prestige. The name is ours."""

from evenhand import Game, Variant
from evenhand.simcore.games.dynasty import rounds, rules, screen, tables, text
from evenhand.simcore.games.dynasty.components import MAX_ROUNDS, MODES, Rules
from evenhand.simcore.games.dynasty.invariants import invariants
from evenhand.simcore.games.dynasty.state import Move, State

GAME = Game(
    title="Dynasty",
    state=State,
    rules=Rules,
    prepare=tables.prepare,
    setup=rounds.setup,
    legal=rules.legal,
    apply=rules.apply,
    progress=rules.progress,
    view={"cheapest_item": rules.cheapest_item},
    invariants=invariants,
    players=range(2, 6),
    cooperative=False,
    default_players=4,
    modes=MODES,
    max_rounds=MAX_ROUNDS,
    move_kinds=Move,
    endings=["last item", "round limit"],
    factions=text.TRAITS,
    faction_word="founder",
    shared_factions=True,
    tables=tables.TABLES,
    variants={
        "thirty-rounds": Variant("ends after 30 rounds, even with items unsold", {"round_limit": 30}),
        "dealt-founders": Variant("founders are drawn, not chosen", {"founders": "random"}),
        "small-dowry": Variant("a Dowager draws one token, not three", {"dowry": 1}),
        "modest-explorers": Variant("an Explorer is quick, but scores as anyone does", {"explorer_prestige": 1}),
    },
    items=text.item_names,
    item_cost="items.gold + buildings.crop + buildings.wood + buildings.stone + buildings.gold",
    has_item=rules.has_item,
    move_has_item=rules.move_has_item,
    move_text=screen.move_text,
    state_text=screen.state_text,
)
