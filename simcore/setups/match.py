"""A setup joined to its code: the game, the filled-in rules and each player's strategy."""

from dataclasses import dataclass

from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.strategies import Strategy
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.rulebook import Rulebook
from evenhand.simcore.setups.setup import Setup


@dataclass(frozen=True)
class Match:
    code: GameCode
    setup: Setup
    rulebook: Rulebook

    @classmethod
    def of(cls, code: GameCode, setup: Setup) -> "Match":
        """The match for a setup that was stored, or sent from another process."""
        tables = {
            name: code.game.tables[name].checked(name, ((f"{name}, row {n}", row) for n, row in enumerate(rows, 2)))
            for name, rows in setup.tables.items()
        }
        return cls(code, setup, code.rulebook(setup.mode, setup.players, setup.settings, {**code.tables, **tables}))

    def __reduce__(self) -> tuple[object, ...]:
        return Match.of, (self.code, self.setup)

    @property
    def game(self) -> Game:
        return self.code.game

    @property
    def strategies(self) -> list[Strategy]:
        return [self.code.strategy(self.setup.mode, one.name, one.file) for one in self.setup.strategies]
