"""A .failure file: a game that failed with a learner at the table, kept so that `replay` can tell it.

A seed and an index give any other game again. This one also needs the weights that the learner had at that moment.
"""

from pathlib import Path
from typing import Literal

import pydantic

from evenhand import __version__
from evenhand.experiments.options.spelling import quoted_path
from evenhand.experiments.results.documents import SCHEMA
from evenhand.experiments.results.reading import read_document, validated
from evenhand.simcore import ownership
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import write_whole
from evenhand.simcore.inputs.texts import inputs_so_far
from evenhand.simcore.running.failures import GameError
from evenhand.simcore.setups.data_store import StrategyData
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.players import Learned, Playbook
from evenhand.simcore.setups.setup import Frozen, Setup
from evenhand.strategies.learned.binding import Ensemble
from evenhand.strategies.learned.files import KeptPlaybook
from evenhand.strategies.learned.network import ExactMix
from evenhand.strategies.playbook import binding

SUFFIX = ".failure"
_KIND = "failure"


class Failure(Frozen):
    seal: str = ownership.BLANK_SEAL
    format: int = pydantic.Field(default=SCHEMA, alias="schema")
    kind: Literal["failure"] = "failure"
    version: str = __version__
    setup: Setup
    # These two hold the players' data, by the names that the setup gives it.
    playbooks: dict[str, KeptPlaybook]
    mixes: dict[str, list[ExactMix]]

    @classmethod
    def of(cls, match: Match) -> "Failure":
        playbooks = {}
        mixes = {}
        for name, data in match.data.items():
            if isinstance(data, binding.Playbook):
                playbooks[name] = KeptPlaybook.of(data)
            elif isinstance(data, Ensemble):
                mixes[name] = [ExactMix.like(one) for one in data.mixes]
        return cls(setup=match.setup, playbooks=playbooks, mixes=mixes)

    @pydantic.model_validator(mode="after")
    def _has_its_data(self) -> "Failure":
        for player in self.setup.all_players:
            lacks_network = isinstance(player, Learned) and not self.mixes.get(str(player.data))
            if lacks_network or (isinstance(player, Playbook) and player.data not in self.playbooks):
                raise ValueError(f"it lacks the data of the player {player.name}")
        return self

    @property
    def data(self) -> dict[str, StrategyData]:
        playbooks = {name: kept.playbook() for name, kept in self.playbooks.items()}
        return {**playbooks, **{name: Ensemble(mixes) for name, mixes in self.mixes.items()}}


def read_failure(path: Path) -> Failure:
    failure: Failure = validated(Failure, read_document(path, _KIND), path)
    return failure


def keep(error: GameError) -> str:
    """Write a failed game's file in the working folder, and return the words that say how to replay it."""
    wanted = Path(Path(error.match.setup.game).stem + SUFFIX)
    why = "A learner was playing, so the seed and the index don't give that game again."
    try:
        path = ownership.place_for(wanted, [_KIND], inputs_so_far())
        text = Failure.of(error.match).model_dump_json(indent=2) + "\n"
        write_whole(path, ownership.sealed(text, ownership.kind_at(path, wanted, _KIND)))
    except BadInput as refusal:
        return f"{why} {refusal} To keep the game, run this again in a folder that you can write to."
    return f"{why} This tells it, up to the failure:\n\n    evenhand replay {quoted_path(path)} --index {error.index}"
