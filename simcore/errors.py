"""The errors that users see, and the wording that they share."""

import contextlib
import difflib
from collections.abc import Iterable, Iterator


class BadInput(ValueError):
    """Something that the user typed or saved is wrong. The message names the place and the cause."""


class PlayError(RuntimeError):
    """A game or a strategy failed while playing. The message names the seed and the game index."""


@contextlib.contextmanager
def needs_extra(feature: str, extra: str) -> Iterator[None]:
    """Around the import of an optional library."""
    try:
        yield
    except ImportError as error:
        raise BadInput(
            f'{feature} needs {error.name}. Install Evenhand with its {extra} extra: pip install ".[{extra}]" in a '
            f'clone, or pip install "evenhand[{extra}] @ git+URL".'
        ) from None


def listing(words: Iterable[object], joiner: str = "and") -> str:
    """Join words as a sentence does: "a, b and c"."""
    *others, last = [str(word) for word in words] or ["none"]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that a name is not known, which names are, and which is nearest."""
    names = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), names, cutoff=0.5)
    nearest.sort(key=lambda known: known[:1].lower() != str(name)[:1].lower())  # a slip is rarely the first letter
    hint = f" Did you mean {nearest[0]}?" if nearest else ""
    if not names:
        return f"unknown {what} {name!r}: there are none."
    shown = names if len(names) <= 16 else [*names[:12], f"one of {len(names) - 12} more"]
    return f"unknown {what} {name!r}.{hint} Expected {listing(shown, 'or')}."
