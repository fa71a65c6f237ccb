"""A game's rules, filled in from its settings and tables."""

from collections.abc import Mapping
from dataclasses import dataclass

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.names import ids_for
from evenhand.simcore.inputs.tables import Tables, check_references
from evenhand.simcore.inputs.values import Value
from evenhand.simcore.kit.board import Board
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.rows import fill
from evenhand.simcore.kit.settings import configure
from evenhand.simcore.kit.state import MAX_FACTIONS, MAX_ITEMS, BaseRules
from evenhand.simcore.kit.views import DeckTable
from evenhand.simcore.setups import loading


@dataclass(frozen=True, eq=False)
class Rulebook:
    """A rulebook holds a game's rules with every setting and table in place."""

    rules: BaseRules
    tables: Tables
    items: Mapping[str, str]  # names by id
    factions: Mapping[str, str]  # names by id
    board: Board | None


def prepare(game: Game, mode: str, players: int, settings: Mapping[str, Value], tables: Tables) -> Rulebook:
    rules = game.rules(spare=DeckTable._dtype.itemsize if game.hides_something else 0)
    rules.players = players
    rules.mode = list(game.modes).index(mode)
    configure(rules, settings)
    check_references(game.tables, tables)
    fill(rules, settings, game.tables, tables)
    vars(rules)["tables"] = tables
    try:
        game.prepare(rules, tables)
        board = game.board(rules, tables) if game.board else None
        names = list(game.items(rules, tables)) if game.items else []
        sides = list(game.factions(rules, tables) if callable(game.factions) else game.factions)
    except BadInput:
        raise
    except Exception as error:
        raise BadInput(f"{loading.where(error)}: {type(error).__name__}: {error}") from error
    items = dict(zip(ids_for(names), names))
    if len(items) < len(names) or len(items) > MAX_ITEMS:
        raise BadInput(f"a game has at most {MAX_ITEMS:,} items, and their names must differ by more than letter case.")
    factions = dict(zip(ids_for(sides), sides))
    if len(factions) < len(sides) or len(sides) > MAX_FACTIONS:
        raise BadInput(
            f"a game has at most {MAX_FACTIONS} factions, and their names must differ by more than letter case."
        )
    for name, count in game.place_counts.items():
        if board and len(board.places) > count.declared.shape[0]:
            raise BadInput(f"the board has {len(board.places)} places, more than {name} can count.")
    return Rulebook(rules, tables, items, factions, board)
