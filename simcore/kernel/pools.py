"""Which hidden cards could be one another, and so are redealt together.

Declarations give the first pools. Those between which the game's source can pass a card are then joined. Where several
decks feed one place, each card's number tells its deck. What can't be settled becomes a doubt, for which players that
look ahead or learn are refused.
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from evenhand.simcore.kernel.card_flow import card_moves
from evenhand.simcore.kernel.card_moves import CardMoves, Place, Supply, fitting
from evenhand.simcore.kernel.observation import ABSENT, Cell, Indexes, ObservationTable, observation_table
from evenhand.simcore.kernel.own_redeal import OwnRedeal
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.state import NOBODY
from evenhand.simcore.kit.views import MAX_MIXES, Part, decks_of, is_one_each, layout_of, sources_of
from evenhand.simcore.wording import listing

Pool = tuple[Cell, ...]
OWN_REDEAL = "give the game a `redeal` that deals all of them again together."


@dataclass(frozen=True)
class Doubt:
    """We can't tell what a seat may know of this part."""

    part: Part
    reason: str  # a clause that names the field
    remedy: str  # whole sentences, with the lines to write
    dealt_from: tuple[str, ...] = ()  # if the remedy is to be followed by the part's own line, with this added
    others: tuple[Part, ...] = ()  # that are in the same doubt


@dataclass(frozen=True)
class Mix:
    """Several decks feed some hands. A card in any of them is exchanged only with those of its own deck."""

    decks: tuple[Pool, ...]
    hands: tuple[Pool, ...]
    blind: tuple[Pool, ...]  # the hands in which nobody knows which place holds a card of which deck


@dataclass
class Pools:
    plain: list[Pool] = field(default_factory=list)
    mixes: list[Mix] = field(default_factory=list)
    by_luck: list[Pool] = field(default_factory=list)  # `setup` picks their cards with a stream
    doubts: list[Doubt] = field(default_factory=list)
    parts: dict[Cell, Part] = field(default_factory=dict)

    def names(self, pools: Sequence[Pool]) -> str:
        return listed(self.parts[cell] for pool in pools for cell in pool) if pools else ""


def listed(parts: Iterable[Part]) -> str:
    return listing(dict.fromkeys(f"`{part}`" for part in parts))


@dataclass(frozen=True)
class _Link:
    """A card can pass from a cell of one pool to a cell of another."""

    source: Cell
    target: Cell
    is_sure: bool
    is_declared: bool = False


@functools.lru_cache(maxsize=32)
def pools_of(game: Game) -> Pools:
    return _Pooler(game).pools() if any(part.is_hidden for part in layout_of(game.state)) else Pools()


def _declared(table: ObservationTable, sources: dict[Part, Part], left_alone: set[Part]) -> list[Pool]:
    """Return the pools that `dealt_from` gives, and one for each other pile that nobody sees."""
    pools: dict[object, list[Cell]] = defaultdict(list)
    for hidden in table.parts:
        if not hidden.is_hidden or hidden in left_alone:
            continue
        source = sources.get(hidden, hidden)
        is_several = source.is_pile and source.copies > 1 and source not in sources
        for indexes, cell in table.cells(hidden).items():
            if source in sources.values() and (not is_several or is_one_each(hidden, source)):
                pools[source, (cell.owner,) if is_several else NOBODY].append(cell)
            elif hidden.is_shuffled or source in sources.values():
                pools[hidden, indexes].append(cell)
    return list(map(tuple, pools.values()))


class _Pooler:
    def __init__(self, game: Game) -> None:
        self.table = observation_table(game.state)
        self.hidden = {part.path: part for part in self.table.parts if part.is_hidden}
        self.moves = card_moves(game.state, game.setup, game.apply)
        self.own = card_moves(game.state, None, game.redeal)
        self.own_redeal = OwnRedeal(self.hidden.values(), decks_of(game.state), self.moves, self.own)
        left_alone = self.own_redeal.left_alone()
        self.sources = {part: deck for part, deck in sources_of(game.state).items() if part not in left_alone}
        self.decks = {part: decks for part, decks in decks_of(game.state).items() if part not in left_alone}
        self.declared = _declared(self.table, self.sources, left_alone)
        self.found = Pools(parts={cell: part for part in self.hidden.values() for cell in self.cells(part).values()})
        self.pool_of = {cell: (cell,) for cell in self.found.parts} | {
            cell: pool for pool in self.declared for cell in pool
        }
        self.supplies: dict[Pool, set[tuple[Supply, bool]]] = defaultdict(set)

    def cells(self, part: Part) -> dict[Indexes, Cell]:
        return self.table.cells(part)

    def cells_at(self, place: Place) -> Iterator[tuple[Indexes, Cell]]:
        return ((at, cell) for at, cell in self.cells(self.hidden[place.path]).items() if fitting(place.keys, at))

    def is_dealt(self, part: Part) -> bool:
        return part in self.decks or any(part in decks for decks in self.decks.values())

    def doubt(self, doubt: Doubt) -> None:
        if doubt not in self.found.doubts:
            self.found.doubts.append(doubt)

    def pools(self) -> Pools:
        moves, own = self.moves, self.own
        self.note_supplies(moves, own)
        half_done = self.own_redeal.half_done()
        for parts in half_done:
            reason = f"cards pass among {listed(parts)}, and `redeal` mixes only some of these"
            remedy = "It must gather the cards that the seat hasn't seen from all of them, and deal those back."
            self.doubt(Doubt(parts[0], reason, remedy, others=tuple(parts[1:])))
        refused = {part for parts in half_done for part in parts}
        passes = [link for link in self.source_links(moves, own) if self.found.parts[link.source] not in refused]
        links = [*self.declared_links(), *passes]
        joined = self.groups(links)
        placed: set[Pool] = set()
        for pool in (*self.declared, *sorted(joined)):
            if pool not in placed:
                group = joined.get(pool, [pool])
                placed.update(group)
                self.settle(group, [link for link in links if self.pool_of[link.source] in group])
        self.doubt_untouched(own, {self.found.parts[pool[0]] for pool in (*self.declared, *joined)})
        if moves.unread and len(self.declared) > 1 and not (own.transfers or own.unread):
            reason = (
                f"we can't read `{min(moves.unread)}`, which may pass cards among {self.found.names(self.declared)}"
            )
            remedy = f"Write it as a plain function in a file, without `nonlocal` or `getattr`, or {OWN_REDEAL}"
            self.doubt(Doubt(self.found.parts[self.declared[0][0]], reason, remedy))
        self.found.doubts.sort(key=lambda doubt: doubt.reason)
        return self.found

    def note_supplies(self, moves: CardMoves, own: CardMoves) -> None:
        """Record how cards enter each pool, and doubt those that a redeal could not draw again."""
        rewritten = own.filled
        for feed in moves.feeds:
            part = self.hidden[feed.target.path]
            for _, cell in self.cells_at(feed.target):
                pool = self.pool_of[cell]
                self.supplies[pool].add((feed.supply, feed.in_setup))
                if feed.supply is not Supply.LUCK or part.path in rewritten or part.sight.among or self.is_dealt(part):
                    continue
                if not feed.in_setup:
                    self.doubt(picked_by_luck(part))
                elif pool not in self.found.by_luck:
                    self.found.by_luck.append(pool)
        for place in moves.burnt:
            part = self.hidden[place.path]
            if part.is_shuffled and part.path not in rewritten:
                reason = f"a card is drawn from `{part}` and kept nowhere, so those that are left give it away"
                line = f'aside: Pile = declare(size({part.kind._fields["_items"].kind.length}), seen_by="nobody")'
                remedy = f'Deal it to a pile of its own, with seen_by="all" if it is shown:\n    {line}'
                self.doubt(Doubt(part, reason, remedy))

    def doubt_untouched(self, own: CardMoves, pooled: set[Part]) -> None:
        """Doubt each hidden field that is left to the game's own `redeal`, if that never changes it."""
        for part in self.hidden.values():
            if not (
                part in pooled or self.is_dealt(part) or part.sight.among or part.path in own.changed or own.unread
            ):
                reason = f"`{part}` is hidden, but `redeal` never changes it"
                remedy = "For cards, name the pile that they came from:"
                if not part.is_pile:
                    remedy = f"For a die, add among=range(1, 7), and for private notes among=[0]. {remedy}"
                self.doubt(Doubt(part, reason, remedy, dealt_from=self.likely_decks(part)))

    def likely_decks(self, part: Part) -> tuple[str, ...]:
        """Return the names of the piles that deal to a part, or else of any deck, or else its own."""
        sources = {one.source.path for one in self.moves.transfers if one.target.path == part.path}
        decks = [other for other in self.hidden.values() if other.is_shuffled and not other.sight.dealt_from]
        return tuple(map(str, [deck for deck in decks if deck.path in sources] or decks[:1] or [part]))

    def declared_links(self) -> Iterator[_Link]:
        """Yield a link from each of the decks that one `dealt_from` names."""
        for part, source in ((part, source) for part, decks in self.decks.items() for source in decks):
            for deck, hand in itertools.product(self.cells(source).values(), self.cells(part).values()):
                is_its_own = deck.owner == hand.owner or NOBODY in (deck.owner, hand.owner)
                if is_its_own and self.pool_of[deck] != self.pool_of[hand]:
                    yield _Link(deck, hand, is_sure=True, is_declared=True)

    def source_links(self, moves: CardMoves, own: CardMoves) -> Iterator[_Link]:
        """Yield the links that the source shows, but for those that the game's own `redeal` takes care of."""
        handled = {frozenset({one.source.path, one.target.path}) for one in own.transfers}
        rewritten = own.filled
        in_pools = {cell for pool in self.declared for cell in pool}
        for transfer in moves.transfers:
            source, target = self.hidden[transfer.source.path], self.hidden[transfer.target.path]
            if frozenset({source.path, target.path}) in handled or target.sight.among:
                continue
            if self.is_declared_route(source, target):
                continue
            for (here, one), (there, other) in itertools.product(
                *map(self.cells_at, (transfer.source, transfer.target))
            ):
                loose = [self.found.parts[cell] for cell in (one, other) if cell not in in_pools]
                is_left_to_game = any(part.path in rewritten or not part.is_pile for part in loose)
                is_possible = fitting(transfer.source.keys + transfer.target.keys, here + there)
                if is_possible and self.pool_of[one] != self.pool_of[other] and not is_left_to_game:
                    yield _Link(one, other, transfer.is_sure)

    def is_declared_route(self, source: Part, target: Part) -> bool:
        """Return whether `dealt_from` has said how the cards that pass between two parts are redealt."""
        if len(self.decks.get(target, ())) > 1:
            return source in self.decks[target]
        deck = self.sources.get(target, target)
        if not self.is_dealt(source) or self.sources.get(source, source) != deck:
            return False
        return source == deck != target or (is_one_each(source, deck) and is_one_each(target, deck))

    def groups(self, links: list[_Link]) -> dict[Pool, list[Pool]]:
        """Map each linked pool to all that it is joined with, in the order of memory."""
        joined: dict[Pool, list[Pool]] = {}
        for link in links:
            one, other = (joined.get(pool, [pool]) for pool in (self.pool_of[link.source], self.pool_of[link.target]))
            if one is not other:
                group = sorted({*one, *other})
                joined |= dict.fromkeys(group, group)
        return joined

    def settle(self, group: list[Pool], links: list[_Link]) -> None:
        """Make one pool or one mix of a group. If that would be a guess, leave its pools as declared."""
        named = {self.pool_of[link.source] for link in links if link.is_declared}
        dealt = {self.pool_of[link.target] for link in links if link.is_declared}
        decks = [pool for pool in group if pool in named or (self.supplies[pool] and pool not in dealt)]
        doubts = self.doubts_about(decks, sorted(links, key=lambda link: (link.source, link.target)))
        for doubt in doubts:
            self.doubt(doubt)
        if doubts:
            self.found.plain += [pool for pool in group if pool in self.declared]
        elif len(decks) > 1:
            hands = tuple(pool for pool in group if pool not in decks)
            blind = tuple(pool for pool in hands if len(pool) > 1 or self.found.parts[pool[0]].is_shuffled)
            self.found.mixes.append(Mix(tuple(decks), hands, blind))
        else:
            self.found.plain.append(tuple(cell for pool in group for cell in pool))

    def doubts_about(self, decks: list[Pool], links: list[_Link]) -> list[Doubt]:
        """Return a group's first doubt. If a line settles it, add the other lines that the group then needs."""
        first = next(self.link_doubts(decks, links, ()), None)
        if first and first.dealt_from:
            group = [self.pool_of[cell] for link in links for cell in (link.source, link.target)]
            more = {
                one.part: one for one in self.link_doubts(decks, links, group) if one.dealt_from == first.dealt_from
            }
            more.pop(first.part, None)
            return [first, *(replace(one, remedy="If they could be one another, write:") for one in more.values())]
        if first:
            return [first]
        if len(decks) > 1 and len(self.found.mixes) == MAX_MIXES:
            reason = f"{self.found.names(decks)} feed one place, and only {MAX_MIXES} such sets of decks are told apart"
            return [Doubt(self.found.parts[decks[0][0]], reason, f"For the rest, {OWN_REDEAL}")]
        return []

    def link_doubts(self, decks: list[Pool], links: list[_Link], joined: Sequence[Pool]) -> Iterator[Doubt]:
        """Yield a doubt for each link that can't be redealt, if its ends are pooled with those in `joined`."""
        for link in links:
            source, target = self.found.parts[link.source], self.found.parts[link.target]
            ends = self.pool_of[link.source], self.pool_of[link.target]
            if link.is_declared:
                continue
            seen = {supply for pool in (*ends, *joined) for supply in self.seen_supplies(pool)}
            if not link.is_sure:
                problem = "but may be copied, or seen on the way"
            elif Supply.FACE_UP in seen:
                problem = "and cards that all have seen can join them"
            elif seen:
                problem = "and a card that a seat has chosen can join them"
            elif len(decks) > 1 and ends[1] in decks:
                problem = "which has cards of its own"
            elif len(decks) > 1 and ends[0] not in decks:
                problem = "after coming from several decks"
            else:
                continue
            yield self.with_remedy(f"a card can pass from `{source}` to `{target}`, {problem}", source, target, links)

    def seen_supplies(self, pool: Pool) -> set[Supply]:
        """Return how a pool gets cards that a seat knows. A TrackedPile keeps these in place, once they are shown."""
        if all(cell.shown_at != ABSENT for cell in pool):
            return set()
        return {supply for supply, _ in self.supplies[pool]} & {Supply.FACE_UP, Supply.MOVE}

    def with_remedy(self, reason: str, source: Part, target: Part, links: list[_Link]) -> Doubt:
        """Return a doubt with the declaration that would settle its group, if any would."""
        cells = [cell for link in links for end in (link.source, link.target) for cell in self.pool_of[end]]
        parts = list(dict.fromkeys(self.found.parts[cell] for cell in sorted(cells)))
        stocked = {feed.target.path for feed in self.moves.feeds if feed.supply in (Supply.NEW, Supply.LUCK)}
        stocks = [part for part in parts if part.path in stocked]
        redeal = f"give the game a `redeal` that deals {listed(parts)} again together, like the one in docs/views.md."
        others = tuple(parts)
        if len(stocks) > 1 and len(parts) > len(stocks):
            ends = {(self.found.parts[link.source], self.found.parts[link.target]) for link in links}
            if target not in stocks and all(
                one in stocks and one.is_shuffled and other not in stocks for one, other in ends
            ):
                decks = [*self.decks.get(target, ()), *(one for one in stocks if (one, target) in ends)]
                if target in self.decks and set(decks) != set(self.decks[target]):
                    return Doubt(target, reason, "Name all its decks:", tuple(dict.fromkeys(map(str, decks))))
            return Doubt(target, reason, f"No declaration can say what a seat knows here, so {redeal}", others=others)
        for part, other in ((target, source), (source, target)):
            deck = self.sources.get(other, other)
            is_free = not self.is_dealt(part) and (part == target or part.copies == 1)
            if is_free and (deck.copies == 1 or is_one_each(part, deck)):
                remedy = f"If a seat can tell their cards apart, {redeal} If they could be one another, write:"
                return Doubt(part, reason, remedy, dealt_from=(str(deck),))
        return Doubt(target, reason, f"To say what a seat knows, {redeal}", others=others)


def picked_by_luck(part: Part) -> Doubt:
    return Doubt(
        part,
        f"a stream picks what is in `{part}`, and we can't tell what else that could be",
        "Draw it anew in a `redeal`, or deal it from a shuffled pile that has every card:\n"
        '    deck: Pile = declare(size(52), seen_by="nobody")',
    )
