"""A setup joined to its code: the game, the filled-in rules and each player's strategy."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from simcore import loading
from simcore.board import Board
from simcore.errors import BadInput, unknown
from simcore.game import Game, Strategy, Tables
from simcore.loading import Code
from simcore.settings import configure
from simcore.setup import Entrant, Setup
from simcore.state import MAX_ITEMS, BaseRules
from simcore.values import Value, id_of


class Cast:
    """A game with the strategies that are compiled into its kernel, and any from users' files."""

    def __init__(self, game: str, scripts: Sequence[str]) -> None:
        """`game` and `scripts` are references, as `loading.load` takes them."""
        self.refs = game, tuple(scripts)
        self.code = loading.load(game)
        self.game: Game = self.code.game
        self._script_code = [self.code, *map(loading.load, scripts)]
        named: dict[str, Strategy] = {}
        for code in self._script_code:
            for script in code.strategies:
                named.setdefault(script.name, script)
        self.scripts = list(named.values())
        self._files: dict[str, Code] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Cast, self.refs

    def file(self, path: str) -> Code:
        if path not in self._files:
            self._files[path] = loading.load(str(Path(path).absolute()))
        return self._files[path]

    def strategies(self, mode: str, file: str | None = None) -> dict[str, Strategy]:
        """Those that can play a mode. The first is the default."""
        found = self.file(file).strategies if file else self.scripts
        return {script.name: script for script in found if not script.modes or mode in script.modes}

    def strategy(self, mode: str, name: str, file: str | None) -> Strategy:
        known = self.strategies(mode, file)
        if file and not self.file(file).strategies:
            raise BadInput(f"no function in {file} is marked @strategy.")
        if name not in known:
            elsewhere = not file and any(script.name == name for script in self.scripts)
            what = f"strategy in {file}" if file else f"strategy for the {mode} mode" if elsewhere else "strategy"
            raise BadInput(unknown(what, name, known))
        return known[name]

    def fingerprint(self, entrants: Sequence[Entrant]) -> str:
        """A hash of the source of the rules, the built-in tables and the strategies."""
        codes = [*self._script_code, *(self.file(entrant.file) for entrant in entrants if entrant.file)]
        tables = [table.path.read_bytes().replace(b"\r\n", b"\n") for table in self.game.tables.values()]
        parts = [*sorted({code.fingerprint.encode() for code in codes}), *tables]
        return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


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
    tables = {name: tables[name] if name in tables else table.read() for name, table in game.tables.items()}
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
        return cls(cast, setup, prepare(cast.game, setup.mode, setup.players, setup.settings, tables))

    def __reduce__(self) -> tuple[object, ...]:
        return Match.of, (self.cast, self.setup)

    @property
    def game(self) -> Game:
        return self.cast.game

    @property
    def strategies(self) -> list[Strategy]:
        return [self.cast.strategy(self.setup.mode, one.name, one.file) for one in self.setup.strategies]
