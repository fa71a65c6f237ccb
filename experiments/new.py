"""A working file to start from."""

import json
import keyword
import os
import re
import string
import textwrap
from pathlib import Path

from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import resolve
from evenhand.experiments.options.spelling import bad, quoted
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import write_new
from evenhand.simcore.inputs.values import id_of
from evenhand.simcore.setups import loading
from evenhand.simcore.wording import unknown

STARTERS = Path(__file__).parent / "starters"
ENDINGS = {"game": ".py", "strategy": ".py", "check": ".toml"}
_TAKEN = {"worth", "strategy", "setting", "kind_of", "min", "max", "sum", "len", "any", "all", "range", "abs"}


def new(kind: str, name: str, game: str | None, force: bool) -> tuple[Path, str]:
    """The file, and the command to try next."""
    if kind not in ENDINGS:
        raise BadInput(unknown("kind of file", kind, ENDINGS))
    path = Path(name if name.lower().endswith(ENDINGS[kind]) else name + ENDINGS[kind])
    if not re.fullmatch(r"\w[\w -]*", path.stem) or path.stem == "evenhand":
        raise BadInput(f"{name!r} won't do as a name. Use letters, digits, - and _, and not evenhand itself.")
    if kind == "game" and game:
        raise bad("game", "that is for a new strategy or check.")
    if kind == "strategy" and not game:
        raise bad("game", "say which game the strategy is for.")
    file = quoted(path.as_posix())
    words = {"file": file, "title": re.sub(r"[-_]", " ", path.stem).capitalize(), "next": f"evenhand simulate {file}"}
    if kind != "game":
        words |= (_for_strategy if kind == "strategy" else _for_check)(path, game or loading.built_in_games()[-1])
    template = (STARTERS / f"{kind}{ENDINGS[kind]}.txt").read_text(encoding="utf-8")
    write_new({path: string.Template(template).substitute(words)}, force)
    return path, words["next"]


def _for_strategy(path: Path, game: str) -> dict[str, str]:
    match = resolve(Options(game=game)).match
    function = id_of(path.stem).replace("-", "_")
    if not function.isidentifier() or keyword.iskeyword(function) or function in _TAKEN:
        function = f"my_{function}"
    kinds = {name.upper().replace("-", "_"): number for name, number in match.game.kinds.items()} or {"FAVOURITE": 0}
    fields = ", ".join(name for name in match.game.state._fields if not name.startswith("_"))
    words = {
        "game": quoted(Path(game).as_posix()),
        "spec": quoted(f"{path.as_posix()}:{function.replace('_', '-')}"),
        "rival": match.setup.strategies[0].name,
        "fields": textwrap.fill(fields, 116, initial_indent="    ", subsequent_indent="    "),
        "kinds": "\n".join(f"{name} = {number}" for name, number in kinds.items()),
        "favourite": list(kinds)[-1],
        "function": function,
    }
    rival = f" -s {words['rival']}" if 2 in match.game.players else ""
    return words | {"rival": rival, "next": f"evenhand simulate {words['game']} -s {words['spec']}{rival}"}


def _for_check(path: Path, game: str) -> dict[str, str]:
    players = resolve(Options(game=game)).match.setup.players
    beside = Path(os.path.relpath(game, path.parent)).as_posix() if loading.is_file(game) else game
    command = "evenhand check" + (f" {quoted(path.as_posix())}" if path != Path("balance.toml") else "")
    return {"game": quoted(game), "quoted_game": json.dumps(beside), "players": str(players), "next": command}
