"""A game's code with its strategies', and sending both to another process or machine."""

import functools
import hashlib
import pickle
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from evenhand.simcore.errors import BadInput, unknown
from evenhand.simcore.inputs.tables import Rows
from evenhand.simcore.kit.game import Game, Strategy, Tables
from evenhand.simcore.setups import loading
from evenhand.simcore.setups.loading import Code

Parts = tuple[str, ...]  # of a path, which may be another system's


class Cast:
    """A game with the strategies that are compiled into its kernel, those made for it, and any from users' files."""

    def __init__(self, game: str, scripts: Sequence[str], files: Mapping[str, str] | None = None) -> None:
        """`game` and `scripts` are references, as `loading.load` takes them. `files` says where a path now lies."""
        self.code = loading.load(game)
        self.game: Game = self.code.game
        self._script_code = [self.code, *map(loading.load, scripts)]
        named: dict[str, Strategy] = {}
        for code in self._script_code:
            for script in code.strategies:
                named.setdefault(script.name, script)
        self.scripts = list(named.values())
        self._files = {given: loading.load(path) for given, path in (files or {}).items()}
        self._made: dict[str, dict[str, Strategy]] = {}
        self.notes: dict[object, Any] = {}  # what is slow to work out from this code

    def __reduce__(self) -> tuple[object, ...]:
        """With the contents of the user's files, so that a worker needs no shared disk."""
        codes = [code for code in (self.code, *self._files.values()) if loading.is_file(code.ref)]
        contents = {path.parts: content for code in codes for path, content in code.sources.items()}
        if loading.is_file(self.code.ref):
            contents |= {path.parts: content for path, content in self._table_files.items()}
        game = Path(self.code.ref).parts if loading.is_file(self.code.ref) else self.code.ref
        files = {given: Path(code.ref).parts for given, code in self._files.items()}
        return _received, (pickle.dumps((game, [code.ref for code in self._script_code[1:]], files, contents)),)

    @functools.cached_property
    def tables(self) -> Tables:
        """The game's own."""
        return {name: table.read() for name, table in self.game.tables.items()}

    def file(self, path: str) -> Code:
        if path not in self._files:
            self._files[path] = loading.load(str(Path(path).absolute()))
        return self._files[path]

    def strategies(self, mode: str, file: str | None = None) -> dict[str, Strategy]:
        """The scripts that can play a mode. The first is the default."""
        found = self.file(file).strategies if file else self.scripts
        return {script.name: script for script in found if not script.modes or mode in script.modes}

    def made(self, mode: str) -> dict[str, Strategy]:
        """Those that are made for each game from its rules and its default script."""
        if mode not in self._made:
            default = next(iter(self.strategies(mode).values()))
            made = [maker.make(self.game, default) for code in self._script_code for maker in code.makers]
            self._made[mode] = {one.name: one for one in made if one.name not in self.strategies(mode)}
        return self._made[mode]

    def strategy(self, mode: str, name: str, file: str | None) -> Strategy:
        known = self.strategies(mode, file)
        if file and not self.file(file).strategies:
            raise BadInput(f"no function in {file} is marked @strategy.")
        if name not in known and not file:
            known |= self.made(mode)
        if name not in known:
            elsewhere = not file and any(script.name == name for script in self.scripts)
            what = f"strategy in {file}" if file else f"strategy for the {mode} mode" if elsewhere else "strategy"
            hint = " Is it marked @strategy?" * bool(file or loading.is_file(self.code.ref))
            raise BadInput(unknown(what, name, known) + hint)
        return known[name]

    def fingerprint(self, files: Iterable[str]) -> str:
        """A hash of the source of the rules, their own tables and the strategies, the same on every system."""
        sources = [code.sources for code in (*self._script_code, *map(self.file, files))]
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
def _received(parcel: bytes) -> Cast:
    game, scripts, files, contents = pickle.loads(parcel)
    root = None if all(_holds(Path(*parts), content) for parts, content in contents.items()) else _unpack(contents)

    def place(parts: Parts) -> str:
        return str(root.joinpath(*parts[1:]) if root else Path(*parts))

    return Cast(game if isinstance(game, str) else place(game), scripts, {k: place(v) for k, v in files.items()})


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.read_bytes() == content
    except OSError:
        return False


_unpacked: list[tempfile.TemporaryDirectory[str]] = []  # removed as the process ends


def _unpack(contents: Mapping[Parts, bytes]) -> Path:
    _unpacked.append(tempfile.TemporaryDirectory(prefix="evenhand-", ignore_cleanup_errors=True))
    root = Path(_unpacked[-1].name)
    for parts, content in contents.items():
        path = root.joinpath(*parts[1:])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return root
