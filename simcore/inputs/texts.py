"""Reading a file of limited size, and its bytes as text."""

import codecs
import contextlib
import re
import warnings
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path

from evenhand.simcore.errors import BadInput

MAX_BYTES = 5_000_000
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")

_OWN_FILES = Path(__file__).parents[1]  # whose encoding is known, so that a built-in game starts without chardet
_ON_GUESS: ContextVar[Callable[[str], None]] = ContextVar("on_guess", default=warnings.warn)
_INPUTS: ContextVar[set[Path]] = ContextVar("inputs")


@contextlib.contextmanager
def recording_inputs() -> Iterator[None]:
    """Gather the files that are read meanwhile, so that no output replaces one."""
    token = _INPUTS.set(set())
    try:
        yield
    finally:
        _INPUTS.reset(token)


def inputs_so_far() -> frozenset[Path]:
    return frozenset(_INPUTS.get(set()))


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        _INPUTS.get(set()).add(path.absolute())
        with path.open("rb") as file:
            size = path.stat().st_size  # which is 0 for a pipe
            data = None if size > limit else file.read((size or limit) + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: can't read it: {getattr(error, 'strerror', error)}.") from None
    if data is None or len(data) > limit:
        raise BadInput(f"{path}: larger than the limit of {limit // 1_000_000} MB.")
    return data


@contextlib.contextmanager
def telling_guesses(tell: Callable[[str], None]) -> Iterator[None]:
    """Meanwhile, `read_text` says so through `tell` when it has guessed an encoding."""
    token = _ON_GUESS.set(tell)
    try:
        yield
    finally:
        _ON_GUESS.reset(token)


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    text, notes = decoded(read_bytes(path, limit), path)
    for note in notes:
        _ON_GUESS.get()(note)
    return text


def encoding_of(data: bytes) -> str | None:
    """Return chardet's name for the encoding, or None if this is not text."""
    import chardet

    return chardet.detect(data, max_bytes=len(data) + 1, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]


def is_guess(encoding: str) -> bool:
    return codecs.lookup(encoding).name not in UNICODE


def decoded(data: bytes, path: Path) -> tuple[str, list[str]]:
    """Return the text with plain line ends, and a note if its encoding is a guess."""
    encoding = "utf-8" if path.is_relative_to(_OWN_FILES) else encoding_of(data)
    text = None
    if encoding:
        with contextlib.suppress(UnicodeDecodeError):
            text = data.decode(encoding)
    if not encoding or text is None or "\0" in text:
        raise BadInput(f"{path}: not text, or it has control characters. Save it as plain text, in UTF-8.")
    text = re.sub(r"\r+\n?", lambda end: "\n" if "\n" in end[0] else "\n" * len(end[0]), text).lstrip("\ufeff")
    name = re.search(r"\w{0,20}[^\x00-\x7f][^\s,;\"]{0,20}", text) if is_guess(encoding) else None
    if name is None:
        return text, []
    note = f"{path} is not UTF-8. It was read as {encoding}, as in {name[0]!r}; if that is wrong, save it as UTF-8."
    return text, [note]
