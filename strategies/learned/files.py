"""A .player file: JSON that holds a mix of networks, and what it was learned under. It names no code to run."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import pydantic

from evenhand import __version__
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.documents import read_json
from evenhand.simcore.inputs.values import Value
from evenhand.simcore.kernel.viewing import viewer_for
from evenhand.simcore.kit.views import layout_of
from evenhand.simcore.migrations import upgrade_player
from evenhand.simcore.ownership import BLANK_SEAL
from evenhand.simcore.setups import players
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.setup import Entrant, Frozen
from evenhand.simcore.wording import counted, listing
from evenhand.strategies.learned.binding import kinds_of, located
from evenhand.strategies.learned.network import Feature, Mix
from evenhand.strategies.learned.renumbering import refuse_other_rows
from evenhand.strategies.learned.sources import sources_for
from evenhand.strategies.playbook.binding import Playbook
from evenhand.strategies.playbook.syntax import parse

FORMAT = 2
MAX_BYTES = 200_000_000


class TrainedRules(Frozen):
    """These are the rules that a player learned under."""

    game: str
    mode: str
    players: int
    settings: dict[str, Value]
    tables: dict[str, str]  # A hash of each.
    rows: dict[str, list[str]] = {}  # Each table's names, in the order of their numbers.

    @classmethod
    def of(cls, match: Match) -> "TrainedRules":
        setup = match.setup
        tables = {name: _hash([dict(row.cells) for row in rows]) for name, rows in match.rulebook.tables.items()}
        names = {name: [row.name for row in rows] for name, rows in match.rulebook.tables.items()}
        return cls(
            game=match.game.title,
            mode=setup.mode,
            players=setup.players,
            settings=setup.settings,
            tables=tables,
            rows=names,
        )


class KeptPlaybook(Frozen):
    """This keeps a playbook's text, with the habits and mistakes of its `otherwise`."""

    text: str
    always: list[str]
    never: list[str]
    slips: float

    @classmethod
    def of(cls, book: Playbook) -> "KeptPlaybook":
        return cls(text=book.text, always=list(book.always), never=list(book.never), slips=book.slips)

    def playbook(self) -> Playbook:
        return Playbook("its.playbook", self.text, parse(self.text), self.always, self.never, self.slips)


class SavedPlayer(Frozen):
    format: int = pydantic.Field(default=FORMAT, alias="schema")
    kind: Literal["player"] = "player"
    version: str = __version__
    schooling: TrainedRules
    fields: list[str]  # The state's fields and the game's derived numbers that it looks at.
    guide: Entrant  # It holds only the name of any file, and that name is never opened.
    playbook: KeptPlaybook | None = None  # This is set if the guide is a playbook.
    always: list[str]
    never: list[str]
    mix: Mix

    @classmethod
    def of(cls, match: Match, player: Entrant, mix: Mix) -> "SavedPlayer":
        base = player.base
        kept = None
        if isinstance(base.player, players.Playbook):
            kept = KeptPlaybook.of(match.code.store.data_of(base.player, Playbook))
        sources = sources_for(viewer_for(match.game, match.rulebook), 0)
        return cls(
            schooling=TrainedRules.of(match),
            fields=sorted({source.field for _, source, _ in located(_features_of(mix), sources)}),
            guide=base.without_folders(),
            playbook=kept,
            always=player.always,
            never=player.never,
            mix=mix,
        )

    def text(self) -> str:
        """Return the file's text. Its checksum guards what it holds, and its blank seal is for the bytes."""
        content = self.model_dump(by_alias=True, exclude={"mix"})
        networks = [one.model_dump(exclude_defaults=True) | {"lanes": one.hidden_units} for one in self.mix.networks]
        content["mix"] = {"shares": self.mix.shares, "networks": networks}
        content = {"seal": BLANK_SEAL} | content | _checksum(content)
        lines = [f"  {json.dumps(key)}: {json.dumps(part)}" for key, part in content.items()]
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def refuse_misfit(self, match: Match) -> None:
        game = match.game
        viewer = viewer_for(match.game, match.rulebook)
        known = {*map(str, layout_of(game.state)), *game.view, *(["progress"] if game.has_progress else [])}
        kinds = [one.name.removeprefix("move ") for one in _features_of(self.mix) if one.form == "kind"]
        lacking = [f"the field {name}" for name in self.fields if name not in known]
        lacking += [f"the kind of move {name}" for name in kinds if name not in kinds_of(viewer)]
        if lacking:
            named = listing([*lacking[:3], *([f"{len(lacking) - 3} more"] if len(lacking) > 3 else [])])
            raise BadInput(f"it learned {self.schooling.game}, and needs {named}, which this game lacks. Learn again.")
        for table, rows in match.rulebook.tables.items():
            refuse_other_rows(
                table, self.schooling.rows.get(table, []), [row.name for row in rows], _features_of(self.mix)
            )

    def changes_in(self, match: Match) -> list[str]:
        """Say how these rules differ from those that it learned."""
        then, now = self.schooling, TrainedRules.of(match)
        found = [f"the game {then.game}"] if then.game != now.game else []
        found += [f"the {then.mode} mode"] if then.mode != now.mode else []
        found += [counted(then.players, "player")] if then.players != now.players else []
        found += [f"{name}={old}" for name, old in then.settings.items() if now.settings.get(name, old) != old]
        return found + [f"another {name} table" for name, old in then.tables.items() if now.tables.get(name) != old]


def read_player(path: Path) -> SavedPlayer:
    content = read_json(path, MAX_BYTES)
    if not isinstance(content, dict) or content.get("kind") != "player":
        raise BadInput(f"{path}: not a player that `evenhand learn` wrote.")
    if content.get("schema") not in range(1, FORMAT + 1):
        raise BadInput(
            f"{path}: saved in format {content.get('schema')}; this Evenhand reads up to {FORMAT}. Upgrade it."
        )
    content.pop("seal", None)
    if {"checksum": content.pop("checksum", None)} != _checksum(content):
        raise BadInput(f"{path}: it is damaged or was edited: its checksum doesn't match. Restore it, or learn again.")
    upgrade_player(content)
    try:
        return SavedPlayer.model_validate(content)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        raise BadInput(f"{path}: it is damaged: {'.'.join(map(str, first['loc']))}: {problem}.") from None


def _features_of(mix: Mix) -> list[Feature]:
    return list({one.name: one for network in mix.networks for one in network.features}.values())


def _checksum(content: Mapping[str, object]) -> dict[str, str]:
    return {"checksum": _hash(content)}


def _hash(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
