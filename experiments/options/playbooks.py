"""Playbooks, as options name them."""

from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.simcore.inputs.texts import read_text
from evenhand.simcore.inputs.values import Range, Value
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.rulebook import Rulebook
from evenhand.simcore.setups.setup import Entrant
from evenhand.strategies.playbook.binding import Playbook
from evenhand.strategies.playbook.syntax import LARGEST, parse

MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class AnyNumber(Range):
    """A whole one is written as such."""

    def read(self, given: object) -> Value:
        number = float(super().read(given))
        return int(number) if number.is_integer() else number


PARAMETER = AnyNumber(-LARGEST, LARGEST, whole=False)


def playbook_at(code: GameCode, path: str) -> Playbook:
    """A file is read once for a command."""
    if path not in code.data:
        text = read_text(Path(path), MAX_BYTES)
        code.data[path] = Playbook(path, text, parse(text))
    found: Playbook = code.data[path]
    return found


def following(playbook: Playbook, otherwise: Entrant, code: GameCode, rulebook: Rulebook) -> Entrant:
    """The entrant, with no label yet. This refuses a playbook that doesn't fit the game."""
    playbook = replace(playbook, always=otherwise.always, never=otherwise.never, slips=otherwise.mistakes or 0)
    playbook.fitted(code.game, rulebook)
    code.data[playbook.digest] = playbook
    return Entrant(
        label="",
        name=playbook.path,
        file=None,
        parameters=dict(playbook.script.parameters),
        always=[],
        never=[],
        guide=otherwise.without_habits(),
        data=playbook.digest,
    )
