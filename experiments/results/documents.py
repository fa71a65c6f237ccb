"""What the documents of all experiments have in common."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Self

import pydantic

from evenhand import __version__
from evenhand.experiments.options.metadata import StoredMetadata
from evenhand.experiments.options.resolving import Resolved
from evenhand.simcore.setups.setup import Frozen, Setup
from evenhand.simcore.stats.estimates import Estimate, pooled

SCHEMA = 1
KINDS: dict[str, type["Document"]] = {}  # those whose modules have been imported


class WrittenFile(Frozen):
    name: str  # the usual one, unless that was taken
    checksum: str | None  # if it is known


class Versioned(Frozen):
    """This is what `--json` prints, with the version of its format and of Evenhand."""

    format: int = pydantic.Field(default=SCHEMA, alias="schema")
    version: str = __version__

    def to_json(self) -> str:
        return json.dumps(self.model_dump(by_alias=True), indent=2, allow_nan=False) + "\n"


class Document(Versioned):
    """This is the base of every experiment's result, which `--json` prints and `--out` stores."""

    kind: str  # the name of its command, which each subclass gives as the default
    written: dict[str, WrittenFile] = {}  # the files that it was saved as, by their usual names
    command: str | None  # that makes it again. A simulation has none, as its setup says everything
    setup: Setup  # that was played, or that all the others are changes of
    partial: bool = False  # whether Ctrl-C cut it short
    files: dict[str, str] = {}  # the text of a variant that it found and of its sheets, by their usual names
    attachments: dict[str, str] = pydantic.Field(default={}, exclude=True)  # the same for players, which are too large

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        kind = cls.model_fields["kind"]
        if not kind.is_required():
            KINDS.setdefault(kind.default, cls)

    @property
    def is_empty(self) -> bool:
        """Tell whether the experiment was stopped before its first game, and so has nothing to save."""
        return False

    @property
    def suggested_files(self) -> dict[str, str]:
        """Return the document's `files`, if they change anything."""
        return self.files

    @property
    def misses_targets(self) -> bool:
        """Tell whether the variant that it suggests is only the nearest to what was asked for."""
        return False

    @property
    def stored(self) -> "Document":
        """Return the part of the document that is saved as result.json."""
        return self

    def unstored_fields(self) -> dict[str, Any]:
        """Return the fields that `--json` prints besides those of the part that is saved."""
        return {}

    def listing(self, written: Mapping[str, WrittenFile]) -> Self:
        """Return the document with the list of the files that it was saved as."""
        return self.model_copy(update={"written": written})

    def name_of(self, usual: str) -> str:
        """Return the name that one of its files was given."""
        return self.written[usual].name if usual in self.written else usual


class Cell(Frozen):
    """A cell holds what one setup of a larger experiment gave."""

    games: int
    distinct_games: int | None = None  # if they repeat, as nothing is left to chance
    estimates: dict[str, Estimate]


def unfinished_in(cells: Sequence[Cell]) -> Estimate:
    """Return the share of all the cells' games that are unfinished."""
    return pooled([(cell.games, cell.estimates["unfinished"]) for cell in cells])


def distinct_in(cells: Sequence[Cell]) -> int | None:
    """Return the total of the cells' different games, if every cell's repeat."""
    counts = [cell.distinct_games for cell in cells]
    return sum(filter(None, counts)) if all(counts) else None


class Experiment(Document):
    """This is a document of many setups, with what they all rest on."""

    command: str
    assumptions: list[str]
    metadata: StoredMetadata


def context_of(resolved: Resolved, varied: Collection[str] = ()) -> dict[str, object]:
    """Return the fields of an Experiment. What it varied is no longer something that it rests on."""
    sources = {name: source for name, source in resolved.metadata.sources.items() if name not in varied}
    metadata = resolved.metadata.model_copy(update={"sources": sources})
    return {"setup": resolved.match.setup, "metadata": metadata, "assumptions": list(metadata.with_status("assumed"))}
