"""A validated description of a run: with a game index, all that is needed to play that game again."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from evenhand.simcore.inputs.values import Value


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class Entrant(Frozen):
    """One player's strategy."""

    label: str
    name: str
    file: str | None
    parameters: dict[str, Value]
    always: list[str]
    never: list[str]

    @property
    def options(self) -> str:
        habits = [("always", name) for name in self.always] + [("never", name) for name in self.never]
        return ",".join(f"{key}={value}" for key, value in [*self.parameters.items(), *habits])

    @property
    def spec(self) -> str:
        """What a user would write to get this entrant."""
        label = "" if self.label == self.name else f"{self.label}="
        return label + ":".join(filter(None, [self.file, self.name, self.options]))

    def labelled(self, label: str) -> "Entrant":
        return self.model_copy(update={"label": label})


class Setup(Frozen):
    game: str  # a built-in game's name, or a file's path as the user gave it
    mode: str
    players: int
    seed: int
    strategies: list[Entrant]
    factions: list[str]  # of the first players; the others' are dealt
    seating: Literal["rotated", "fixed"]
    max_rounds: int
    settings: dict[str, Value]
    tables: dict[str, list[dict[str, Value]]]  # only those that differ from the game's own
    fingerprint: str

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(entrant.label for entrant in self.strategies))

    @property
    def block_size(self) -> int:
        """Games in a block: one for each rotation of the seats, if that changes anything."""
        return self.players if self.seating == "rotated" and len(self.labels) > 1 else 1
