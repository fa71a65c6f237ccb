"""A game's code with its strategies'."""

import functools
import hashlib
import pickle
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.tables import Rows, Tables
from evenhand.simcore.inputs.values import Value
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.strategies import Strategy
from evenhand.simcore.setups import loading
from evenhand.simcore.setups.loading import Module
from evenhand.simcore.setups.rulebook import Rulebook, prepare
from evenhand.simcore.setups.shipping import placed
from evenhand.simcore.wording import unknown


class GameCode:
    """A game with the strategies that are compiled into its kernel, those made for it, and any from users' files."""

    def __init__(self, game: str, scripts: Sequence[str], files: Mapping[str, str] | None = None) -> None:
        """`game` and `scripts` are references, as `loading.load` takes them. `files` says where a path now lies."""
        self.module = loading.load(game)
        self.game: Game = self.module.game
        self._modules = [self.module, *map(loading.load, scripts)]
        named: dict[str, Strategy] = {}
        for module in self._modules:
            for script in module.strategies:
                named.setdefault(script.name, script)
        self.scripts = list(named.values())
        self._files = {given: loading.load(path) for given, path in (files or {}).items()}
        self._generic: dict[str, dict[str, Strategy]] = {}
        self._last_rulebook: tuple[object, Rulebook] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """With the contents of the user's files, so that a worker needs no shared disk."""
        modules = [module for module in (self.module, *self._files.values()) if loading.is_file(module.ref)]
        contents = {path.parts: content for module in modules for path, content in module.sources.items()}
        if loading.is_file(self.module.ref):
            contents |= {path.parts: content for path, content in self._table_files.items()}
        game = Path(self.module.ref).parts if loading.is_file(self.module.ref) else self.module.ref
        files = {given: Path(module.ref).parts for given, module in self._files.items()}
        return _received, (pickle.dumps((game, [module.ref for module in self._modules[1:]], files, contents)),)

    @functools.cached_property
    def tables(self) -> Tables:
        """The game's own."""
        return {name: table.read() for name, table in self.game.tables.items()}

    def rulebook(self, mode: str, players: int, settings: Mapping[str, Value], tables: Tables) -> Rulebook:
        """The last one is remembered, as a tournament's many setups all have the same."""
        asked = mode, players, settings, tables
        if self._last_rulebook is None or self._last_rulebook[0] != asked:
            self._last_rulebook = asked, prepare(self.game, *asked)
        return self._last_rulebook[1]

    def file(self, path: str) -> Module:
        if path not in self._files:
            self._files[path] = loading.load(str(Path(path).absolute()))
        return self._files[path]

    def strategies(self, mode: str, file: str | None = None) -> dict[str, Strategy]:
        """The scripts that can play a mode. The first is the default."""
        found = self.file(file).strategies if file else self.scripts
        return {script.name: script for script in found if not script.modes or mode in script.modes}

    def generic(self, mode: str) -> dict[str, Strategy]:
        """Those that are made for each game from its rules and its default script."""
        if mode not in self._generic:
            default = next(iter(self.strategies(mode).values()))
            made = [maker.make(self.game, default) for module in self._modules for maker in module.makers]
            self._generic[mode] = {one.name: one for one in made if one.name not in self.strategies(mode)}
        return self._generic[mode]

    def strategy(self, mode: str, name: str, file: str | None) -> Strategy:
        known = self.strategies(mode, file)
        if file and not self.file(file).strategies:
            raise BadInput(f"no function in {file} is marked @strategy.")
        if name not in known and not file:
            known |= self.generic(mode)
        if name not in known:
            elsewhere = not file and any(script.name == name for script in self.scripts)
            what = f"strategy in {file}" if file else f"strategy for the {mode} mode" if elsewhere else "strategy"
            hint = " Is it marked @strategy?" if file or loading.is_file(self.module.ref) else ""
            raise BadInput(unknown(what, name, known) + hint)
        return known[name]

    def fingerprint(self, files: Iterable[str]) -> str:
        """A hash of the source of the rules, their own tables and the strategies, the same on every system."""
        sources = [module.sources for module in (*self._modules, *map(self.file, files))]
        texts = {text.replace(b"\r\n", b"\n") for group in (*sources, self._table_files) for text in group.values()}
        return hashlib.sha256(b"\0".join(sorted(texts))).hexdigest()[:16]

    def is_own(self, name: str, rows: Rows) -> bool:
        return rows is self.tables[name] or rows == self.tables[name]

    @functools.cached_property
    def _table_files(self) -> dict[Path, bytes]:
        return {
            table.data: table.data.read_bytes() for table in self.game.tables.values() if isinstance(table.data, Path)
        }


@functools.lru_cache(maxsize=8)
def _received(parcel: bytes) -> GameCode:
    game, scripts, files, contents = pickle.loads(parcel)
    place = placed(contents)
    files = {given: place(parts) for given, parts in files.items()}
    return GameCode(game if isinstance(game, str) else place(game), scripts, files)
