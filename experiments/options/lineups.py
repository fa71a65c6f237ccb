"""Reading `--strategy`: [LABEL=][FILE.py:]NAME[:key=value,...]."""

import itertools
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from evenhand.experiments.options.changes import Change
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.values import id_of
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.setup import Entrant
from evenhand.simcore.wording import unknown

_SPEC = re.compile(r"((?P<label>[^=:/\\]*)=)?((?P<file>.+?\.py):)?(?P<name>[^:]*)(:(?P<options>.*))?", re.I | re.S)
HABITS = ("always", "never")


def line_up(code: GameCode, mode: str, players: int, specs: Sequence[str], habits: Collection[str]) -> list[Entrant]:
    """An entrant for each player. `habits` are the move kinds and items that `always=` and `never=` take."""
    entrants = []
    for spec in specs or [next(iter(code.strategies(mode)))]:
        try:
            entrants.append(_entrant(code, mode, spec, habits))
        except BadInput as error:
            raise BadInput(f"--strategy {spec}: {error}") from error.__cause__
    entrants = _labelled(entrants)
    return entrants + entrants[-1:] * (players - len(entrants))


def with_parameter(code: GameCode, mode: str, entrants: Sequence[Entrant], change: Change) -> list[Entrant]:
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
        parameters = entrant.parameters | {key: declared[key].range.read(change.value)}
    except BadInput as error:
        raise BadInput(f"{change.origin}: {str(error).rstrip('.')}.") from None
    return [one.model_copy(update={"parameters": parameters}) if one.label == label else one for one in entrants]


def options_of(entrant: Entrant) -> str:
    options = [f"{key}={value}" for key, value in entrant.parameters.items()]
    return ",".join(options + [f"{habit}={name}" for habit in HABITS for name in getattr(entrant, habit)])


def spec_of(entrant: Entrant) -> str:
    """The `--strategy` that gives this entrant."""
    label = "" if entrant.label == entrant.name else f"{entrant.label}="
    return label + ":".join(filter(None, [entrant.file, entrant.name, options_of(entrant)]))


def rebased(spec: str, folder: Path) -> str:
    """With any file in it taken as relative to a folder."""
    parts = _SPEC.fullmatch(spec.strip())
    if not parts or not parts["file"]:
        return spec
    return f"{spec.strip()[: parts.start('file')]}{folder / parts['file']}{spec.strip()[parts.end('file') :]}"


def _entrant(code: GameCode, mode: str, spec: str, habits: Collection[str]) -> Entrant:
    parts = _SPEC.fullmatch(spec.strip())
    assert parts, "the pattern takes any text"
    label, name = parts["label"], parts["name"].strip()
    if name.lower().endswith(".py"):
        raise BadInput(f"name a strategy in the file, as in {name}:NAME.")
    if label is not None and not re.fullmatch(r"[a-z0-9_-]+", label):
        raise BadInput(f"a label has only a-z, 0-9, _ and -, not {label!r}.")
    declared = code.strategy(mode, name, parts["file"]).parameters
    given = {}
    chosen: dict[str, set[str]] = {habit: set() for habit in HABITS}
    for option in filter(str.strip, (parts["options"] or "").split(",")):
        key, equals, value = (part.strip() for part in option.partition("="))
        if not equals:
            raise BadInput(f"expected key=value, not {option!r}.")
        if key in HABITS:
            if id_of(value) not in habits:
                raise BadInput(unknown(f"move kind or item of the {mode} mode", value, habits))
            chosen[key].add(id_of(value))
        elif key not in declared:
            raise BadInput(unknown("parameter", key, [*declared, *HABITS]))
        elif key in given:
            raise BadInput(f"{key} is given twice.")
        else:
            try:
                given[key] = declared[key].range.read(value)
            except BadInput as error:
                raise BadInput(f"{key}: {str(error).rstrip('.')}.") from None
    if both := chosen["always"] & chosen["never"]:
        raise BadInput(f"{min(both)} can't be both always and never.")
    return Entrant(
        label=label or "",
        name=name,
        file=parts["file"],
        parameters={key: given.get(key, setting.default) for key, setting in declared.items()},
        always=sorted(chosen["always"]),
        never=sorted(chosen["never"]),
    )


def _labelled(entrants: Sequence[Entrant]) -> list[Entrant]:
    """A label defaults to the name, then to NAME-2 for the same name played another way."""
    taken: dict[str, Entrant] = {}
    for entrant in entrants:
        if entrant.label and taken.setdefault(entrant.label, entrant) != entrant:
            raise BadInput(f"--strategy: the label {entrant.label} is given to two different strategies.")
    labelled = []
    for entrant in entrants:
        base = id_of(entrant.name)
        labels = [entrant.label] if entrant.label else (f"{base}-{n}" if n > 1 else base for n in itertools.count(1))
        named = (entrant.model_copy(update={"label": label}) for label in labels)
        labelled.append(next(one for one in named if taken.setdefault(one.label, one) == one))
    return labelled
