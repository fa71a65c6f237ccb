"""A validated description of a run: with a game index, all that is needed to play that game again."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, SerializerFunctionWrapHandler, model_serializer

from evenhand.simcore.inputs.values import Value


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


def omissible() -> Any:
    """A field of an `Extended` model that is left out while it is None."""
    return Field(default=None, json_schema_extra={"omissible": True})


class Extended(Frozen):
    """Has gained fields since it was first saved. Those are `omissible`, so an older file is written as it was read."""

    @model_serializer(mode="wrap")
    def _without_unset(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        omissible = {name for name, field in type(self).model_fields.items() if field.json_schema_extra}
        return {name: value for name, value in dump(self).items() if value is not None or name not in omissible}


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
