"""A setup joined to its code: the game, the filled-in rules and each player's strategy."""

import hashlib
import socket
from dataclasses import dataclass

from evenhand.simcore.errors import BadInput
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
        return _received, (self.code, self.setup, self.digest())

    def digest(self) -> str:
        """A hash of the source, and of what it gave when it was run: that may come from any file that it read."""
        game, rulebook = self.game, self.rulebook
        source = self.code.fingerprint(one.file for one in self.setup.strategies if one.file)
        places = [place.name for place in rulebook.board.places] if rulebook.board else []
        names = [*map(list, (rulebook.items, game.endings, game.factions, game.kinds, game.metrics)), places]
        records = [rulebook.rules, game.state(), *(strategy.mind() for strategy in self.strategies)]
        return hashlib.sha256(b"\0".join([f"{source} {names!a}".encode(), *map(bytes, records)])).hexdigest()

    @property
    def game(self) -> Game:
        return self.code.game

    @property
    def strategies(self) -> list[Strategy]:
        return [self.code.strategy(self.setup.mode, one.name, one.file) for one in self.setup.strategies]


def _received(code: GameCode, setup: Setup, digest: str) -> Match:
    match = Match.of(code, setup)
    if match.digest() != digest:
        raise BadInput(
            f"a worker on {socket.gethostname()} got other rules from {setup.game} than this process did. Give it "
            "the same version of each file that the game reads by itself, or declare that file as a Table, which is "
            "sent to workers. `prepare` must not depend on chance, the time or the order of a set."
        )
    return match
