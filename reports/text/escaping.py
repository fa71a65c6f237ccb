"""Keeping users' text as text."""

import re

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: object) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], str(text))


def in_markdown(text: str) -> str:
    """Markdown shows it as typed. An entity keeps @ and # from becoming a mention or a link."""
    marked = re.sub(r"[\\`*_\[\]<>|~&$!]", r"\\\g<0>", " ".join(printable(text).split()))
    return re.sub(r"[@#]|:(?=\S)", lambda found: f"&#{ord(found[0])};&#8203;", marked)
