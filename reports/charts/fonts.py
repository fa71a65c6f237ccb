"""Making a figure's text safe, and finding installed fonts for the letters that matplotlib's own lacks."""

import contextlib
import functools
from collections.abc import Iterable

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from evenhand.simcore.wording import printable, shortened

USUAL = "DejaVu Sans"


def fit(figure: Figure) -> str:
    """Give its texts the fonts that they need, and return the letters that no installed font has."""
    texts = figure.findobj(Text)
    for text in texts:
        text.set_text(printable(text.get_text()))
    missing = {ord(letter) for text in texts for letter in text.get_text() if not letter.isascii()}
    families = [USUAL]
    if missing:
        missing -= _letters_in(font_manager.findfont(USUAL))
    for path, family in _installed() if missing else ():
        if missing & _letters_in(path):
            missing -= _letters_in(path)
            families.append(family)
    if len(families) > 1:
        for text in texts:
            text.set_fontfamily([*families, "sans-serif"])
    return "".join(map(chr, sorted(missing)))


def advice(missing: Iterable[str]) -> str:
    letters = shortened("".join(sorted(missing)), 12)
    return f"No installed font has {letters}, so figures show boxes there. Install one, such as Noto Sans"


def _installed() -> list[tuple[str, str]]:
    """Return each upright font's file and family, sans-serif first. matplotlib's last resort draws only boxes."""
    fonts = [
        font for font in font_manager.fontManager.ttflist if font.style == "normal" and font.weight in (400, "normal")
    ]
    fonts = [font for font in fonts if "Last Resort" not in font.name and "Emoji" not in font.name]
    return [(font.fname, font.name) for font in sorted(fonts, key=lambda font: ("Sans" not in font.name, font.name))]


@functools.cache
def _letters_in(path: str) -> frozenset[int]:
    with contextlib.suppress(OSError, RuntimeError):  # a font that is gone, or damaged
        return frozenset(font_manager.get_font(path).get_charmap())
    return frozenset()
