"""Reading a TOML file as people save it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs import sheets

_TOML_HINTS = {
    "Invalid value": " Put a word or a path in quotes.",
    "Cannot overwrite": " Give each key once; beside its table's file, a cell's whole key goes in quotes.",
    "Unescaped": " Write a path with / between its parts.",
}


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(re.sub(r"\xa0(?=\s*=)|(?<==)\xa0", " ", sheets.decode(sheets.read_bytes(path), path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = next((hint for words, hint in _TOML_HINTS.items() if words in str(error)), "")
        raise BadInput(f"{path}: not valid TOML: {error}.{hint}") from None


def flattened(content: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `costs.army.1.wood = 2` as nested tables; this gives the dotted keys back."""
    for key, value in content.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
