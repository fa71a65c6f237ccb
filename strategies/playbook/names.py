"""The names of a view, each with where compiled code finds it."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

from evenhand.simcore.kernel.viewing import Seen, Viewer
from evenhand.simcore.kit.piles import TrackedPile
from evenhand.simcore.kit.state import NOBODY
from evenhand.simcore.kit.views import Part, is_declared, viewer_of
from evenhand.strategies.playbook import book
from evenhand.strategies.playbook.book import Lookup


@dataclass
class ViewName:
    form: int
    part: Part | None = None
    which: int = 0
    is_rivals: bool = False
    is_hidden: bool = False  # always, from some seat
    at: dict[tuple[int, int], int] = field(default_factory=dict)  # by the seat, and the seat that it belongs to
    shown_to: set[int] = field(default_factory=set)


@functools.lru_cache(maxsize=8)
def names_in(viewer: Viewer) -> dict[str, ViewName]:
    """With those that are hidden, so that they can be refused as such."""
    found: dict[str, ViewName] = {}
    for part in viewer.parts:
        for indexes, at in viewer.cells(part):
            for seat in range(viewer.players):
                seen = Seen(part, indexes, None)
                owner, may_see = seat if seen.owner == NOBODY else seen.owner, viewer.may_see(seen, seat)
                prefix = "" if seen.owner == NOBODY else "my." if owner == seat else "rival."
                for end, form, which, is_open in _readings(viewer, part, may_see):
                    name = prefix + viewer.name_of(seen, seat) + end
                    one = found.setdefault(name, ViewName(form, part, which, owner != seat))
                    if one.part != part:  # as in the view itself, the later field has the name
                        one = found[name] = ViewName(form, part, which, owner != seat)
                    one.at[seat, owner] = at + (part.kind._fields["_count"].offset if part.is_pile else 0)
                    one.is_hidden |= not is_open
                    one.shown_to |= {seat} if may_see or (part.is_pile and not end) else set()
    if viewer.game.has_progress:
        found["my.progress"] = ViewName(book.PROGRESS)
        found |= {"rival.progress": ViewName(book.PROGRESS, is_rivals=True)} if viewer.players > 1 else {}
    return found | {name: ViewName(book.DERIVED, which=place) for place, name in enumerate(viewer.game.view)}


def _readings(viewer: Viewer, part: Part, may_see: bool) -> Iterator[tuple[str, int, int, bool]]:
    """The end of each name that a part has, its form, its card, and whether the seat can know it."""
    if not part.is_pile:
        forms = {"seat": book.SEAT, "seats": book.SEATS}
        yield "", book.FRACTION if part.kind.kind == "f" else forms.get(str(part.sight.holds), book.WHOLE), 0, may_see
        return
    yield "", book.WHOLE, 0, True
    for card, word in viewer.ids_for(part.sight.holds).items():
        yield f".{word}", book.CARDS, card, may_see or issubclass(part.kind, TrackedPile)


def point(lookup: Lookup, name: ViewName, viewer: Viewer) -> None:
    part, game = name.part, viewer.game
    lookup.form, lookup.which, lookup.is_rivals = name.form, name.which, name.is_rivals
    if part is None:
        return
    lookup.needs_redeal = game.has_redeal and not is_declared(game.state)  # trial redeals may have missed something
    lookup.width = 4 if part.is_pile else part.kind.itemsize
    for (seat, owner), at in name.at.items():
        lookup.at[seat][owner], lookup.is_shown[seat] = at, seat in name.shown_to
    if (shower := viewer_of(part, game.state)) and (name.form == book.CARDS or not part.is_pile):
        lookup.viewer_at = shower.offset
    if name.form == book.CARDS:
        count, cards, seen = (part.kind._fields.get(inner) for inner in ("_count", "_items", "_seen"))
        lookup.cards_from, lookup.seen_from = cards.offset - count.offset, seen.offset - count.offset if seen else 0
