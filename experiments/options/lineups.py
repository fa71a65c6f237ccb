"""Reading a strategy: [LABEL=][FILE.py:]NAME[:key=value,...]."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.experiments.options.assignments import Change, read_assignment
from evenhand.experiments.options.spelling import bad
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.tables import Tables
from evenhand.simcore.inputs.values import id_of
from evenhand.simcore.kit.rows import fill, reads_tables
from evenhand.simcore.kit.settings import configure
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.rulebook import Rulebook
from evenhand.simcore.setups.setup import Entrant
from evenhand.simcore.wording import unknown

_SPEC = re.compile(r"((?P<label>[^=:/\\]*)=)?((?P<file>.+?\.py):)?(?P<name>[^:]*)(:(?P<options>.*))?", re.I | re.S)
HABITS = ("always", "never")


@dataclass(frozen=True)
class StrategySpec:
    """A strategy as asked for, before it is checked against a game."""

    name: str
    label: str | None = None
    file: str | None = None
    options: Sequence[Change] = ()

    @property
    def spec(self) -> str:
        label = "" if self.label is None else f"{self.label}="
        return label + ":".join(filter(None, [self.file, self.name, ",".join(map(str, self.options))]))

    def beside(self, folder: Path) -> "StrategySpec":
        """With its file taken as relative to a folder."""
        return replace(self, file=str(folder / self.file)) if self.file else self


def read_spec(text: str) -> StrategySpec:
    parts = _SPEC.fullmatch(text.strip())
    assert parts, "the pattern takes any text"
    label, name = parts["label"], parts["name"].strip()
    if name.lower().endswith(".py"):
        raise bad("strategy", f"name a strategy in the file, as in {name}:NAME.", text)
    if label is not None and not re.fullmatch(r"[a-z0-9_-]+", label):
        raise bad("strategy", f"a label has only a-z, 0-9, _ and -, not {label!r}.", text)
    options = []
    for option in filter(str.strip, (parts["options"] or "").split(",")):
        if "=" not in option:
            raise bad("strategy", f"expected key=value, not {option!r}.", text)
        options.append(read_assignment(option))
    return StrategySpec(name, label, parts["file"], options)


def line_up(
    code: GameCode, mode: str, players: int, wanted: Sequence[StrategySpec | Entrant], rulebook: Rulebook
) -> list[Entrant]:
    """An entrant for each player."""
    entrants = []
    for one in wanted or [StrategySpec(next(iter(code.strategies(mode))))]:
        try:
            entrants.append(one if isinstance(one, Entrant) else _entrant(code, mode, one, rulebook))
        except BadInput as error:
            raise bad("strategy", error, one.spec) from error.__cause__
    entrants = _labelled(entrants)
    return entrants + entrants[-1:] * (players - len(entrants))


def with_parameter(
    code: GameCode, mode: str, entrants: Sequence[Entrant], change: Change, tables: Tables
) -> list[Entrant]:
    """After a change whose key is strategy.LABEL.KEY."""
    by_label = {entrant.label: entrant for entrant in entrants}
    try:
        if change.key.count(".") != 2:
            raise BadInput("a strategy's parameter is written strategy.LABEL.KEY")
        _, label, key = change.key.split(".")
        if label not in by_label:
            raise BadInput(unknown("label", label, by_label))
        entrant = by_label[label]
        declared = code.strategy(mode, entrant.name, entrant.file).parameters
        if key not in declared:
            raise BadInput(unknown("parameter", key, declared))
        parameters = entrant.parameters | {key: declared[key].range_in(tables).read(change.value)}
    except BadInput as error:
        raise BadInput(f"{change.origin}: {str(error).rstrip('.')}.") from None
    return [one.model_copy(update={"parameters": parameters}) if one.label == label else one for one in entrants]


def check_minds(match: Match) -> None:
    """Refuse a parameter that doesn't fit its field, and tables that lack a row which a strategy names."""
    for entrant, strategy in zip(match.setup.strategies, match.strategies):
        mind = strategy.mind()
        configure(mind, entrant.parameters)
        if reads_tables(strategy.mind):
            fill(mind, entrant.parameters, match.game.tables, match.rulebook.tables)


def _entrant(code: GameCode, mode: str, spec: StrategySpec, rulebook: Rulebook) -> Entrant:
    habits = [*code.game.kinds, *rulebook.items]
    declared = code.strategy(mode, spec.name, spec.file).parameters
    given = {}
    chosen: dict[str, set[str]] = {habit: set() for habit in HABITS}
    for option in spec.options:
        key, value = option.key, option.value
        if key in HABITS:
            if id_of(str(value)) not in habits:
                raise BadInput(unknown(f"move kind or item of the {mode} mode", value, habits))
            chosen[key].add(id_of(str(value)))
        elif key not in declared:
            raise BadInput(unknown("parameter", key, [*declared, *HABITS]))
        elif key in given:
            raise BadInput(f"{key} is given twice.")
        else:
            try:
                given[key] = declared[key].range_in(rulebook.tables).read(value)
            except BadInput as error:
                raise BadInput(f"{key}: {str(error).rstrip('.')}.") from None
    if both := chosen["always"] & chosen["never"]:
        raise BadInput(f"{min(both)} can't be both always and never.")
    return Entrant(
        label=spec.label or "",
        name=spec.name,
        file=spec.file,
        parameters={key: given.get(key, setting.default) for key, setting in declared.items()},
        always=sorted(chosen["always"]),
        never=sorted(chosen["never"]),
    )


def _labelled(entrants: Sequence[Entrant]) -> list[Entrant]:
    """A label defaults to the name, then to NAME-2 for the same name played another way."""
    taken: dict[str, Entrant] = {}
    for entrant in entrants:
        if entrant.label and taken.setdefault(entrant.label, entrant) != entrant:
            raise bad("strategy", f"the label {entrant.label} is given to two different strategies.")
    labelled = []
    for entrant in entrants:
        base = id_of(entrant.name)
        labels = [entrant.label] if entrant.label else (f"{base}-{n}" if n > 1 else base for n in itertools.count(1))
        named = (entrant.labelled(label) for label in labels)
        labelled.append(next(one for one in named if taken.setdefault(one.label, one) == one))
    return labelled
