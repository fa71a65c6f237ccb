"""A setup joined to its code: the game, the filled-in rules and each player's strategy."""

from collections.abc import Mapping
from dataclasses import dataclass

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.values import Value, id_of
from evenhand.simcore.kit.board import Board
from evenhand.simcore.kit.game import Game, Strategy, Tables
from evenhand.simcore.kit.settings import configure
from evenhand.simcore.kit.state import MAX_ITEMS, BaseRules
from evenhand.simcore.setups import loading
from evenhand.simcore.setups.code import Cast
from evenhand.simcore.setups.setup import Setup


@dataclass(frozen=True)
class Rulebook:
    """A game's rules with every setting and table in place."""

    rules: BaseRules
    tables: Tables
    items: Mapping[str, str]  # names by id
    board: Board | None


def prepare(game: Game, mode: str, players: int, settings: Mapping[str, Value], tables: Tables) -> Rulebook:
    rules = game.rules()
    rules.players, rules.mode = players, list(game.modes).index(mode)
    configure(rules, settings)
    vars(rules)["tables"] = tables
    try:
        game.prepare(rules, tables)
        board = game.board(rules, tables) if game.board else None
        names = list(game.items(rules, tables)) if game.items else []
    except BadInput:
        raise
    except Exception as error:
        raise BadInput(f"{loading.where(error)}: {type(error).__name__}: {error}") from error
    items = {id_of(name): name for name in names}
    if len(items) < len(names) or len(items) > MAX_ITEMS:
        raise BadInput(f"a game has at most {MAX_ITEMS:,} items, and their names must give different ids.")
    for name, count in game.place_counts.items():
        if board and len(board.places) > count.declared.shape[0]:
            raise BadInput(f"the board has {len(board.places)} places, more than {name} can count.")
    return Rulebook(rules, tables, items, board)


@dataclass(frozen=True)
class Match:
    cast: Cast
    setup: Setup
    rulebook: Rulebook

    @classmethod
    def of(cls, cast: Cast, setup: Setup) -> "Match":
        """The match for a setup that was stored, or sent from another process."""
        tables = {
            name: cast.game.tables[name].checked(name, ((f"{name}, row {n}", row) for n, row in enumerate(rows, 2)))
            for name, rows in setup.tables.items()
        }
        return cls(
            cast, setup, prepare(cast.game, setup.mode, setup.players, setup.settings, {**cast.tables, **tables})
        )

    def __reduce__(self) -> tuple[object, ...]:
        return Match.of, (self.cast, self.setup)

    @property
    def game(self) -> Game:
        return self.cast.game

    @property
    def strategies(self) -> list[Strategy]:
        return [self.cast.strategy(self.setup.mode, one.name, one.file) for one in self.setup.strategies]
