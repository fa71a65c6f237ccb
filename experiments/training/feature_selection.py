"""Feature selection and discretisation, from a sample of a game's observations and moves.

It is an unsupervised filter. What never varies is dropped, and so is what mostly differs between two determinizations
of one position, as the seat can't know it. Numbers are cut into buckets of equal width. If there are too many features,
those with the most entropy are kept.
"""

import math
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.experiments.training.hyperparameters import (
    FEW_ROWS,
    LONG_PILE,
    MAX_AMOUNT_BIT,
    MAX_DETAIL_BUCKETS,
    MAX_NUMBER_BUCKETS,
    MAX_TOP_BIT_SHARE,
    MIN_AMOUNT_FILL,
    MOSTLY_HIDDEN,
    PLACES_COVERED,
    SET_OF_BITS,
)
from evenhand.simcore.kernel.viewing import Viewer
from evenhand.simcore.kit.moves import MAX_KINDS
from evenhand.simcore.kit.state import MAX_PLAYERS
from evenhand.strategies.learned.binding import BITS_AT_ONCE, kinds_of, rotations
from evenhand.strategies.learned.network import NONE, Feature, rows_for
from evenhand.strategies.learned.records import (
    ALL_CARDS,
    BOTTOM_CARD,
    MAX_RELATIONS,
    MAX_ROWS,
    MAX_SLOTS,
    TOP_CARD,
    observation_for,
)
from evenhand.strategies.learned.relations import (
    can_be_place,
    distance_name,
    distances_on,
    entry_name,
    place_arrays,
    place_count,
)
from evenhand.strategies.learned.sources import Source, sources_for

Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Candidate:
    feature: Feature
    entropy: float  # In bits.
    rows: float  # The mean number of rows that it adds to an observation.


def observation_features(viewer: Viewer, observations: NDArray[np.uint8], seats: Numbers) -> list[Candidate]:
    """Return the features of what a seat sees. `observations` has a pair for each of the `seats`."""
    sources = [sources_for(viewer, seat) for seat in range(viewer.players)]
    pairs = [observations[seats == seat] for seat in range(viewer.players)]
    found: list[Candidate] = []
    known: set[bytes] = set()
    for name, source in reversed(sources[0].items()):
        if source.cards_at and _is_too_long(
            source, [_read(pair, own[name].at, "i4") for own, pair in zip(sources, pairs)]
        ):
            continue
        words = (NONE, *dict.fromkeys(word for own in sources for word in (own[name].words or {}).values()))
        values = [_values(own[name], pair, words, seat) for seat, (own, pair) in enumerate(zip(sources, pairs))]
        if source.is_set_of_seats:
            values = [rotations(viewer.players, seat)[own % 2**viewer.players] for seat, own in enumerate(values)]
        if source.cards_at:
            longest = max(own.shape[2] for own in values)
            padded = [np.pad(own, [(0, 0), (0, 0), (0, longest - own.shape[2])], constant_values=-1) for own in values]
            found += _of_cards(name, source, words, np.concatenate(padded))
        else:
            numbers = np.concatenate(values)
            levels = np.unique(numbers, return_inverse=True)[1]
            if levels.tobytes() not in known or not name.count("()"):  # a derived number may only repeat a field
                found += _of_number(name, source, words, numbers, viewer.players, may_be_bits="()" not in name)
            known.add(levels.tobytes())
    return found + list(_of_relations(viewer, sources, pairs, {one.feature.name for one in found}))


def _is_too_long(source: Source, lengths: Sequence[Numbers]) -> bool:
    """Say whether a pile's lengths alone rule out a feature of its cards, which then needn't be read."""
    every = np.concatenate(lengths)
    if source.which == BOTTOM_CARD:  # it matters in a trick, and seldom elsewhere
        return bool(every.max() > MAX_PLAYERS)
    return source.which == ALL_CARDS and not source.seen_at and bool(every[:, 0].mean() > LONG_PILE)


def _of_relations(
    viewer: Viewer, sources: Sequence[Mapping[str, Source]], pairs: Sequence[NDArray[np.uint8]], seen: Set[str]
) -> Iterator[Candidate]:
    """Yield each array's entry for each place that a field holds, and the distance to it from each seat's own places.

    A field is taken to hold a place if its values run over most of the board's, and no further.
    """
    count = place_count(viewer)
    if count <= FEW_ROWS or not viewer.rulebook.board:
        return
    places = {}
    for name, source in sources[0].items():
        if name in seen and can_be_place(source) and not name.endswith(" length"):
            values = np.concatenate([_read(pair, own[name].at, "i4")[..., 0] for own, pair in zip(sources, pairs)])
            if values.min() >= -1 and values.max() < count and len(np.unique(values)) > PLACES_COVERED * count:
                places[name] = values
    found = {}
    observations = np.concatenate(pairs)
    state_at = observation_for(viewer.game)._fields["copy"].offset
    for array in place_arrays(viewer):
        if str(array) not in {*viewer.game.place_counts, *(sources[0][name].field for name in places)}:
            width = min(2, array.kind.itemsize)
            columns = [_read(observations, state_at + array.offset_of([place]), f"u{width}") for place in range(count)]
            entries = np.concatenate([*columns, np.full_like(columns[0], -1)], axis=-1)
            for name, values in places.items():
                found[entry_name(array, name)] = np.take_along_axis(entries, values[..., None], -1)[..., 0]
    distances = np.pad(distances_on(viewer.rulebook.board), (0, 1), constant_values=-1)
    pawns = [name for name in places if "[+" in name]
    for number, pawn in enumerate(pawns):
        for name in places.keys() - pawns[: number + 1]:
            found[distance_name(pawn, name)] = distances[places[pawn], places[name]]
    for name in sorted(found, key=lambda name: ("[+0]" not in name, name))[:MAX_RELATIONS]:
        yield from _of_number(name, Source(name, 0, 4), (), found[name], viewer.players, may_be_bits=False)


def action_features(viewer: Viewer, moves: Numbers, items: Numbers) -> Iterator[Feature]:
    """Yield the features of moves, from some legal moves and the item of each, or -1."""
    words = (NONE, *viewer.rulebook.items)
    kinds = moves % MAX_KINDS
    used = {*np.unique(kinds).tolist(), *viewer.game.kinds.values()}
    for name, kind in (pair for pair in kinds_of(viewer).items() if pair[1] in used):
        is_own = kinds == kind
        yield Feature(name=f"move {name}", of_move=True, form="kind")
        item = items[is_own]
        needs_item = bool((items[is_own] >= 0).any())
        for number in range(3):
            detail = moves[is_own] >> 8 + 16 * number & 0xFFFF
            label = f"move {name} {number + 1}"
            if needs_item and (detail == item).all():
                needs_item = False
                yield Feature(name=label, of_move=True, form="word", buckets=len(words), words=words)
            elif detail.any():
                shift = (int(detail.max()) // MAX_DETAIL_BUCKETS).bit_length()
                buckets = (int(detail.max()) >> shift) + 2
                spread = max(1, (detail >> shift).std())
                yield Feature(name=label, of_move=True, buckets=buckets, shift=shift, spread=round(spread, 2))
        if needs_item:
            yield Feature(name=f"move {name} item", of_move=True, form="word", buckets=len(words), words=words)


def within_capacity(found: Sequence[Candidate], taken: Sequence[Feature]) -> list[Candidate]:
    """Keep the candidates with the most entropy, where the weights can't hold them all."""
    ranked = sorted(found, key=lambda one: -one.entropy)[: MAX_SLOTS // 2]
    capacity = MAX_ROWS // 2 - rows_for(taken)
    kept = {
        one.feature.name
        for one, used in zip(ranked, np.cumsum([one.feature.rows for one in ranked]))
        if used < capacity
    }
    return [one for one in found if one.feature.name in kept]


def _read(observations: NDArray[np.uint8], at: int, kind: str, count: int = 1) -> Numbers:
    return observations[..., at : at + np.dtype(kind).itemsize * count].copy().view(kind).astype(np.int64)


def _values(source: Source, pairs: NDArray[np.uint8], words: Sequence[str], seat: int) -> Numbers:
    """Return a number for each observation, or a pile's cards with -1 for no card. A word becomes its bucket."""
    values = length = _read(pairs, source.at, f"{'i' if source.is_signed else 'u'}{source.width}")
    if source.cards_at:
        places = np.arange(max(1, int(length.max(initial=0))))
        values = _read(pairs, source.cards_at, "i2", len(places))
        is_read = places < length
        if source.which != ALL_CARDS:
            is_read &= places == (length - 1 if source.which == TOP_CARD else 0)
        if source.seen_at:
            is_read &= _read(pairs, source.seen_at, "i2", len(places)) >> seat & 1 == 1
        if source.which != ALL_CARDS:
            place = is_read.argmax(axis=-1, keepdims=True)
            values = np.take_along_axis(values, place, -1)
            is_read = np.take_along_axis(is_read, place, -1)
    if source.words:
        distinct, where = np.unique(values, return_inverse=True)
        bucket_of = {word: bucket for bucket, word in enumerate(words)}
        values = np.array([bucket_of[source.words.get(value, NONE)] for value in distinct.tolist()], int)[where]
    return np.sort(np.where(is_read, values, -1))[..., ::-1] if source.cards_at else values[..., 0]


def _of_cards(name: str, source: Source, words: tuple[str, ...], pairs: Numbers) -> Iterator[Candidate]:
    cards = pairs[:, 0][pairs[:, 0] >= 0]
    length = len(cards) / len(pairs)
    changes = (pairs[:, 0] != pairs[:, 1]).any(axis=1).sum()
    is_long = length > LONG_PILE
    if not len(cards) or is_long or changes > MOSTLY_HIDDEN * (pairs[:, 0, 0] >= 0).sum() or _entropy(cards) == 0:
        return
    shape: Mapping[str, Any] = {"form": "word", "words": words, "buckets": len(words)}
    if not source.words:
        shift = (int(cards.max()) // MAX_DETAIL_BUCKETS).bit_length()
        shape = {"shift": shift, "buckets": (int(cards.max()) >> shift) + 2}
    spread = round(math.sqrt(max(1, length)), 2)
    yield Candidate(Feature(name=name, spread=spread, **shape), _entropy(cards) * min(spread, length), length)


def _of_number(
    name: str, source: Source, words: tuple[str, ...], pairs: Numbers, players: int, may_be_bits: bool
) -> Iterator[Candidate]:
    values = pairs[:, 0]
    low, high = int(values.min()), int(values.max())
    if low == high or (values != pairs[:, 1]).sum() > MOSTLY_HIDDEN * (values != _commonest(values)).sum():
        return
    if source.words:
        yield _candidate(values, name=name, form="word", words=words, buckets=len(words))
    elif source.is_set_of_seats:
        yield _candidate(values, name=name, form="bits", buckets=2**players)
    else:
        spacing = int(np.bitwise_or.reduce(values - values[0]))
        shift = (spacing & -spacing).bit_length() - 1  # of the low bits, those that never differ
        is_bits = may_be_bits and max(high, -low) >> shift >= SET_OF_BITS and _looks_like_bits(values)
        for bit in range(0, 8 * source.width if is_bits else 0, BITS_AT_ONCE):
            if _entropy(some := values >> bit & 2**BITS_AT_ONCE - 1):
                yield _candidate(some, name=f"{name} bit {bit}", form="bits", buckets=2**BITS_AT_ONCE)
        if not is_bits:
            shift += ((high - low >> shift) // (MAX_NUMBER_BUCKETS - MAX_NUMBER_BUCKETS // 8)).bit_length()
            margin = 1 + (high - low >> shift) // 16 if high - low >> shift > 1 else 0
            low -= (margin << shift) * (low != 0)
            buckets = values - low >> shift
            count = int(buckets.max()) + 1 + margin
            spread = round(max(1, float(buckets.std())), 2)
            yield _candidate(buckets, name=name, low=low, shift=shift, buckets=count, spread=spread)


def _looks_like_bits(values: Numbers) -> bool:
    """Guess whether a number is a set of bits.

    An amount's lowest bits are as good as random, and it fills its range. A set's bits each have their own odds.
    """
    if values.min() < 0:
        return bool(values.min() < -(2**31))
    used = [bit for bit in range(int(values.max()).bit_length()) if (values >> bit & 1).any()]
    distinct = np.unique(values)
    is_gappy = len(distinct) < min(len(values), int(distinct[-1] >> used[0])) * MIN_AMOUNT_FILL
    return bool(used[-1] > MAX_AMOUNT_BIT or is_gappy or (values >> used[-1] & 1).mean() > MAX_TOP_BIT_SHARE)


def _candidate(buckets: Numbers, /, **feature: Any) -> Candidate:
    reference = _commonest(buckets)
    return Candidate(Feature(reference=reference, **feature), _entropy(buckets), float((buckets != reference).mean()))


def _commonest(values: Numbers) -> int:
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()])


def _entropy(values: Numbers) -> float:
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return round(float(-(shares * np.log2(shares)).sum()), 3)
