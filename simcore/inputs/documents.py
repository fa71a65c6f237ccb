"""Reading a TOML or JSON file as people save it, within limits that keep a wild one from taking the machine."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.texts import read_text
from evenhand.simcore.inputs.values import MAX_DIGITS

MAX_DEPTH = 32  # of the parts of a key, and of lists and tables inside one another
MAX_VALUES = 5_000_000  # in a JSON file: each takes some tens of bytes once it is read
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH}"
TOO_LONG = f"a number has more than the limit of {MAX_DIGITS} digits"

_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\n\\]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}""")
_TOML_HINTS = {
    "Invalid value": " Put a word or a path in quotes.",
    "Cannot overwrite": " Give each key once; beside its table's file, a cell's whole key goes in quotes.",
    "Unescaped": " Write a path with / between its parts.",
}


def read_toml(path: Path) -> dict[str, Any]:
    text = re.sub(r"\xa0(?=\s{0,20}=)|(?<==)\xa0", " ", read_text(path))
    if _LONG_KEY.search(text):
        raise BadInput(f"{path}: a key has more than the limit of {MAX_DEPTH} parts.")
    try:
        content: dict[str, Any] = _within_limits(tomllib.loads, text, path, tomllib.TOMLDecodeError)
    except tomllib.TOMLDecodeError as error:
        hint = next((hint for words, hint in _TOML_HINTS.items() if words in str(error)), "")
        raise BadInput(f"{path}: not valid TOML: {error}.{hint}") from None
    return content


def read_json(path: Path, most_bytes: int) -> Any:
    text = read_text(path, most_bytes)
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise BadInput(f"{path}: more than the limit of {MAX_VALUES:,} values.")
    try:
        return _within_limits(json.loads, text, path, json.JSONDecodeError)
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}: not valid JSON, so it is damaged or not ours: {error}.") from None


def _within_limits(parse: Callable[[str], Any], text: str, path: Path, invalid: type[ValueError]) -> Any:
    try:
        content = parse(text)
    except invalid:
        raise
    except (RecursionError, ValueError) as error:  # the second is Python's own limit on digits
        raise BadInput(f"{path}: {TOO_DEEP if isinstance(error, RecursionError) else TOO_LONG}.") from None
    level = [content]
    for _ in range(MAX_DEPTH):
        if any(isinstance(one, int) and abs(one) >= 10**MAX_DIGITS for one in level):
            raise BadInput(f"{path}: {TOO_LONG}.")
        holders = (one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list))
        level = [inner for holder in holders for inner in holder if isinstance(inner, dict | list | int)]
    if level:
        raise BadInput(f"{path}: {TOO_DEEP}.")
    return content


def flattened(content: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `costs.army.1.wood = 2` as nested tables; this gives the dotted keys back."""
    for key, value in content.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
