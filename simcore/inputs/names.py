"""Names as people type them, and the ids that stand for them in files and metrics."""

import functools
import hashlib
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

CACHED = 4096  # names
_SIGN_WORDS = {"+": "plus", "-": "minus", "*": "star", "#": "hash", "%": "percent"}
_VOICING = "\u3099\u309a"  # the marks that make one kana another
_MINUS = re.compile(r"(?<![\w-])-(?=\w)|(?<=\w)-(?![\w\s-])|^-+$")  # as against a hyphen or a dash
_SEPARATOR = re.compile(r"(?<=\w)[-_.](?=\w)|\s+-\s+|\s+")


def id_of(name: str) -> str:
    """Return the id made from a name: "Mozes en Aäronkerk" is `mozes-en-aaronkerk`."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    letters = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    spelt = "".join(f"u{ord(c):x}" if c.isalnum() and not c.isascii() else c for c in letters)
    return re.sub(r"[^a-z0-9_]+", "-", spelt).strip("-")


def ids_for(names: Sequence[str]) -> list[str]:
    """Return each name's `id_of`, with a suffix where names would share one: "Jab+" beside "Jab" is `jab-plus`.

    A name that is no more than its id keeps it. Names that differ only in letter case or spacing get the same id.
    """
    plain = {_folded(name): id_of(name) for name in names}
    claims = Counter(plain.values())
    ids = {name: own for name, own in plain.items() if own and claims[own] == 1}
    rest = {name: _joined(own, *map(_word_for, signs_in(name))) for name, own in plain.items() if name not in ids}
    claims = Counter([*ids.values(), *rest.values()])
    for name, own in rest.items():
        is_free = claims[own] == 1 and (own != plain[name] or claims[plain[name]] == 1)
        is_bare = name == _folded(own) and own not in ids.values()
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
        ids[name] = own if (own and is_free) or is_bare else _joined(own, digest)
    return [ids[_folded(name)] for name in names]


def passed_on(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    """Return the ids that now stand for another thing, as `jab` does once Jab joins Jab+. Names are given by id."""
    kept = {_folded(name) for name in after.values()}
    changed = [key for key, name in before.items() if _folded(after.get(key, name)) != _folded(name)]
    return [key for key in changed if _folded(before[key]) in kept or signs_in(before[key]) != signs_in(after[key])]


class NameIndex:
    """This finds the id that a user means. Case, accents and punctuation may differ from the name's, but no sign."""

    def __init__(self, names: Mapping[str, str]) -> None:
        """Keep the names, which are given by id."""
        self.names = names
        self._by_form: dict[tuple[object, bool], dict[object, list[str]]] = {}

    def find(self, given: str) -> str | None:
        given = given.strip()
        if given in self.names:
            return given
        forms: list[Callable[[str], object]] = [str, _folded, _spelt]
        for form, of_ids in itertools.product(forms, (False, True)):
            if (form, of_ids) not in self._by_form:
                index = self._by_form[form, of_ids] = {}
                for key, name in self.names.items():
                    index.setdefault(form(key if of_ids else name), []).append(key)
            if form(given) and (fitting := self._by_form[form, of_ids].get(form(given))):
                return fitting[0] if len(fitting) == 1 else None
        return None


def named(given: str, names: Mapping[str, str]) -> str | None:
    return NameIndex(names).find(given)


def legible(names: Mapping[str, str]) -> list[str]:
    """Return what to call each of some names: the id, unless that hides some of the name's letters."""
    return [key if _spelt(key) == _spelt(name) else name for key, name in names.items()]


def signs_in(name: str) -> list[str]:
    """Return what an id leaves out, though it changes the meaning."""
    return [token for token in _spelt(name) if not token.isalnum()]


@functools.lru_cache(maxsize=CACHED)
def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFC", name.strip().casefold()).replace("’", "'").replace("−", "-")
    return _SEPARATOR.sub(" ", letters)


@functools.lru_cache(maxsize=CACHED)
def _spelt(name: str) -> tuple[str, ...]:
    """Return a name's words and signs, in order."""
    letters = unicodedata.normalize("NFKD", name.strip().casefold()).replace("−", "-")
    letters = "".join(c for c in letters if c in _VOICING or not (unicodedata.combining(c) or c in "'’\ufe0f"))
    tokens = re.findall(r"[^\W_]+|.", _MINUS.sub("−", letters))
    return tuple(token.replace("−", "-") for token in tokens if token.isalnum() or _is_sign(token))


def _is_sign(letter: str) -> bool:
    return letter in "#%*" or unicodedata.category(letter) in ("Sm", "So", "Sc", "Mn", "Mc")


def _word_for(sign: str) -> str:
    words = re.sub(r"\b(BLACK|SUIT|SIGN|COMBINING|KATAKANA-HIRAGANA|SOUND MARK)\b", "", unicodedata.name(sign, ""))
    return _SIGN_WORDS.get(sign) or id_of(words)


def _joined(*parts: str) -> str:
    return "-".join(filter(None, parts))
