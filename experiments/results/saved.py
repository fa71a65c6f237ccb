"""Reading back what `--out` saved."""

import importlib
import json
from pathlib import Path
from typing import Any

import pydantic

from evenhand.experiments.results.simulation import SCHEMA, Document
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs import sheets
from evenhand.simcore.setups import loading
from evenhand.simcore.wording import unknown

FILE_NAME, CELLS = "result.json", ".cells"
TUNED_FILE, TUNED_SIGN = "tuned.toml", "Written by evenhand tune"
MAX_BYTES = 500_000_000
# By a document's kind: the module of `experiments` and the class. They load on demand, as some are slow to import.
_KINDS = {
    "simulate": ("results.simulation", "Result"),
    "compare": ("compare", "Comparison"),
    "sweep": ("sweep", "Sweep"),
    "tournament": ("tournament.tournament", "Tournament"),
    "tune": ("tune.tune", "Tuning"),
    "robustness": ("robustness.robustness", "Robustness"),
}


class OtherFormat(BadInput):
    """A file is sound, but from a later Evenhand."""


def is_saved_run(target: str) -> bool:
    """A game's name always means the game, even beside a folder of that name: write ./NAME for the folder."""
    if target in loading.built_in_games() or loading.is_file(target):
        return False
    return Path(target).name != target or (bool(target) and Path(target).exists())


def load(path: Path) -> Document:
    """Read a saved run, given its folder or its result.json."""
    file = path / FILE_NAME if path.is_dir() else path
    if not file.exists() and (path / CELLS).exists():
        raise BadInput(f"{path}: that run was stopped. Give its command again, and it goes on to the end.")
    content = read_json(file, "result")
    if str(content.get("kind")) not in _KINDS:
        raise BadInput(f"{file}: {unknown('kind of result', content.get('kind'), _KINDS)}")
    module, name = _KINDS[content["kind"]]
    document: Document = validated(
        getattr(importlib.import_module(f"evenhand.experiments.{module}"), name), content, file
    )
    return document


def read_json(file: Path, what: str) -> dict[str, Any]:
    """A document of ours, in a format that this version knows."""
    try:
        content = json.loads(sheets.decode(sheets.read_bytes(file, MAX_BYTES), file))
    except (json.JSONDecodeError, RecursionError) as error:
        raise BadInput(f"{file}: not valid JSON: {error}.") from None
    if not isinstance(content, dict) or not isinstance(content.get("schema"), int):
        raise BadInput(f"{file}: not a {what} saved by Evenhand.")
    if content["schema"] != SCHEMA:
        writer = f" by Evenhand {content['version']}" if "version" in content else ""
        raise OtherFormat(
            f"{file}: saved in format {content['schema']}{writer}; this one reads format {SCHEMA}. Upgrade Evenhand."
        )
    return content


def validated(model: type[pydantic.BaseModel], content: object, file: Path) -> Any:
    try:
        return model.model_validate(content)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        raise BadInput(f"{file}: {'.'.join(map(str, first['loc']))}: {problem}.") from None
