"""Binding a saved network's named features to the layout of a game, for compiled code to read."""

import functools
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.simcore.errors import BadInput
from evenhand.simcore.kernel.viewing import Viewer, viewer_for
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import MAX_KINDS
from evenhand.simcore.native.routine import address_of
from evenhand.simcore.records.primitives import aligned
from evenhand.simcore.setups.rulebook import Rulebook
from evenhand.strategies.learned.network import (
    LEAD_GAIN,
    VALUE_GAIN,
    Feature,
    Mix,
    Network,
    Plan,
    Sampling,
    WeightMatrix,
    rows_for,
    with_rows,
)
from evenhand.strategies.learned.records import (
    HIDDEN_UNITS,
    ITEM,
    MAX_BUCKETS,
    MAX_PLACES,
    MAX_RELATIONS,
    MAX_ROWS,
    SPAN,
    Bucketizer,
    Commitments,
    EnsembleWeights,
    FeatureMap,
    Slot,
    Weights,
    observation_for,
)
from evenhand.strategies.learned.relations import distances_on, entry_mask, place_count, related
from evenhand.strategies.learned.sources import Source, Words, sources_for, words_of

Subject = tuple[str | None, str | None, int | None]  # A clause's item, kind and detail.
BITS_AT_ONCE = 4
_DETAILS = {"1": 0, "2": 1, "3": 2, "item": ITEM}


def ensemble_weights(mixes: Sequence[Sequence[tuple[Weights, float]]]) -> EnsembleWeights:
    """Join each learner's networks, which come with their shares."""
    ensemble = EnsembleWeights()
    ensemble.count = len(mixes)
    for mix, members in zip(ensemble.mixes, mixes):
        mix.count = len(members)
        for index, (weights, share) in enumerate(members):
            mix.members[index], mix.shares[index] = address_of(weights), share
    vars(ensemble)["kept"] = mixes
    return ensemble


def matrix_in(weights: Weights) -> WeightMatrix:
    return np.ndarray((MAX_ROWS, HIDDEN_UNITS), np.float32, weights._buffer, weights.rows._at)


def set_sampling(weights: Weights, sampling: Sampling) -> None:
    weights.prior_weight, weights.squarings, weights.min_p = sampling.prior_weight, sampling.squarings, sampling.min_p


def kinds_of(viewer: Viewer) -> dict[str, int]:
    """Return each kind of move by its name, or by its number where the game names none."""
    return {str(kind): kind for kind in range(MAX_KINDS) if kind not in viewer.game.kinds.values()} | viewer.game.kinds


def weights_of(network: Network, viewer: Viewer) -> Weights:
    """Bind a network to some rules. Features that these lack, such as a fourth seat's, are left out."""
    weights = aligned(Weights)
    matrix_in(weights)[: rows_for(network.features)] = network.weights
    first_rows = {feature.name: row for feature, row in with_rows(network.features)}
    set_sampling(weights, network.sampling)
    weights.sees_round_limit = network.sees_round_limit
    weights.leaves_loops = network.leaves_loops
    weights.most_afterstates = network.most_afterstates
    weights.lead_scale, weights.cooperative = network.lookahead.lead_scale, network.lookahead.cooperative
    weights.rivalry = network.lookahead.rivalry
    weights.items = len(viewer.rulebook.items)
    tables = _Tables(weights)
    for seat in range(viewer.players):
        feature_map = weights.feature_maps[seat]
        sources = sources_for(viewer, seat)
        found = list(located(network.features, sources | _relate(feature_map, network.features, sources, viewer)))
        for feature, source, bit in sorted(found, key=lambda one: bool(one[1].cards_at)):
            slot = feature_map.slots[feature_map.count]
            row = first_rows[feature.name]
            if source.is_set_of_seats:
                tables.enter(slot, 0, 0, _rows(feature, row)[rotations(viewer.players, seat) % feature.buckets])
            else:
                tables.fill(slot, feature, row, source.words)
            _point(slot, source, bit)
            feature_map.count += 1
            feature_map.numbers += not source.cards_at
        _group_into_spans(feature_map)

    if weights.feature_maps[0].relation_count and viewer.rulebook.board:
        weights.places = place_count(viewer)
        table = np.ndarray((MAX_PLACES, MAX_PLACES), np.int8, weights._buffer, weights.distances._at)
        table[: weights.places, : weights.places] = distances_on(viewer.rulebook.board)

    kinds = kinds_of(viewer)
    items = words_of(viewer, "item", 0)
    for feature, row in with_rows(network.features):
        name, _, detail = feature.name.removeprefix("move ").partition(" ")
        if feature.of_move and name in kinds:
            kind = weights.kinds[kinds[name]]
            if feature.form == "kind":
                kind.row = row
                kind.has_afterstates = name in network.afterstate_kinds
            elif detail in _DETAILS:
                tables.fill(kind.bucketizers[_DETAILS[detail]], feature, row, items)
                kind.has_item |= detail == "item"
                kind.details = max(kind.details, (_DETAILS[detail] + 1) % (ITEM + 1))
        elif feature.name in (VALUE_GAIN, LEAD_GAIN):
            field = "value_gain_row" if feature.name == VALUE_GAIN else "lead_gain_row"
            for bucket, word in enumerate(feature.words):
                if word in kinds:
                    setattr(weights.kinds[kinds[word]], field, row + bucket)
    if network.faction:
        factions = list(viewer.rulebook.factions)
        weights.faction = factions.index(network.faction) + 1 if network.faction in factions else -1
    if network.plan:
        commit(weights.plan, network.plan, rows_by_subject(network.features))
    return weights


def _relate(
    feature_map: FeatureMap, features: Sequence[Feature], sources: Mapping[str, Source], viewer: Viewer
) -> dict[str, Source]:
    """Enter the relations that the features read, and return where an observation will hold each."""
    fields = observation_for(viewer.game)._fields
    found: dict[str, Source] = {}
    for feature in features:
        is_open = len(found) < MAX_RELATIONS and not feature.of_move and feature.name not in sources
        reads = related(feature.name, sources, viewer) if is_open else None
        if reads:
            relation = feature_map.relations[len(found)]
            relation.place_at = reads.place.at
            if reads.array:
                relation.other_at = fields["copy"].offset + reads.array.offset
                relation.step, relation.mask = reads.array.levels[0].step, entry_mask(reads.array)
            elif reads.other:
                relation.other_at = reads.other.at
            found[feature.name] = Source(reads.place.field, fields["related"].offset + 4 * len(found), 4)
    feature_map.relation_count = len(found)
    return found


def _group_into_spans(feature_map: FeatureMap) -> None:
    """Group neighbouring slots whose numbers lie close together, so that a few comparisons can clear them all."""
    spans: list[tuple[int, int, int]] = []  # each one's first byte, the byte after its last, and its first slot
    for index in range(feature_map.numbers):
        slot = feature_map.slots[index]
        low, high = slot.at, slot.at + (8 if slot.mask < 0 else -(-slot.mask.bit_length() // 8))
        if spans and max(high, spans[-1][1]) - min(low, spans[-1][0]) <= SPAN:
            spans[-1] = min(low, spans[-1][0]), max(high, spans[-1][1]), spans[-1][2]
        else:
            spans.append((low, high, index))
    feature_map.span_count = len(spans)
    ends = [*(first for _, _, first in spans[1:]), feature_map.numbers]
    for span, (at, _, first), end in zip(feature_map.spans, spans, ends):
        span.at, span.first_slot, span.end_slot = at, first, end


def rows_by_subject(features: Sequence[Feature]) -> dict[Subject, list[int]]:
    """Return the rows that stand for each item, each kind of move, and each first detail of a kind."""
    rows: dict[Subject, list[int]] = {}
    for feature, first_row in with_rows(features):
        kind, _, detail = feature.name.removeprefix("move ").partition(" ")
        subjects: list[Subject] = []
        if feature.form == "kind":
            subjects = [(None, kind, None)]
        elif feature.of_move and feature.form == "word" and detail in _DETAILS:
            subjects = [(word, None, None) for word in feature.words]
        elif feature.of_move and detail == "1":
            subjects = [(None, kind, feature.low + (bucket << feature.shift)) for bucket in range(feature.buckets)]
        for row, subject in enumerate(subjects, first_row):
            rows.setdefault(subject, []).append(row)
    return rows


def commit(commitments: Commitments, plan: Plan | None, rows: Mapping[Subject, list[int]]) -> None:
    """Put each row under the plan's clause for it, if there is one."""
    clause_of = np.asarray(commitments.clause_of)
    clause_of[:] = 0
    commitments.share, commitments.count = (plan.share, len(plan.clauses)) if plan else (0, 0)
    commitments.faction = 0 if plan is None or plan.faction is None else plan.faction + 1
    line = plan.line if plan else ()
    commitments.line_length = len(line)
    np.asarray(commitments.line)[: len(line)] = line
    for number, clause in enumerate(plan.clauses if plan else (), 1):
        commitments.quotas[number] = clause.times
        clause_of[rows.get((clause.item, clause.kind, clause.detail), [])] = number


def located(features: Sequence[Feature], sources: Mapping[str, Source]) -> Iterator[tuple[Feature, Source, int | None]]:
    """Yield each feature that has a source, with its first bit if it reads a few bits of a number."""
    for feature in features:
        parts = re.fullmatch(r"(.*) bit (\d\d?)", feature.name)
        name, bit = (parts[1], int(parts[2])) if parts else (feature.name, None)
        if not feature.of_move and name in sources and (bit is None or sources[name].has_bit(bit)):
            yield feature, sources[name], bit


def rotations(players: int, seat: int) -> NDArray[np.int64]:
    """Return every set of seats as a mask of bits, counted from the given seat."""
    sets = np.arange(1 << players)
    return (sets >> seat | sets << players - seat) & (1 << players) - 1


def _rows(feature: Feature, first_row: int) -> NDArray[np.int64]:
    buckets = np.arange(feature.buckets)
    return np.where(buckets == feature.reference, 0, first_row + buckets * (feature.rows // feature.buckets))


def _point(slot: Slot, source: Source, bit: int | None) -> None:
    slot.at, slot.cards_at, slot.seen_at, slot.which = source.at, source.cards_at, source.seen_at, source.which
    slot.seen_by_at = source.seen_by_at
    if bit is not None:
        slot.at = source.at + bit // 8
        slot.mask = (1 << BITS_AT_ONCE) - 1 << bit % 8
        slot.shift = bit % 8
    elif source.width < 8:
        slot.mask = (1 << 8 * source.width) - 1
        slot.sign = source.is_signed << 8 * source.width - 1
    else:
        slot.mask = -1


class _Tables:
    """This writes `Weights.row_of`, in which equal tables are shared. Entry 0 is for a bucketizer that is unset."""

    def __init__(self, weights: Weights) -> None:
        self._row_of = np.asarray(weights.row_of)
        self._used = 1
        self._known = dict[bytes, int]()

    def fill(self, bucketizer: Bucketizer, feature: Feature, first_row: int, words: Words | None) -> None:
        rows = _rows(feature, first_row)
        if feature.form != "word":
            self.enter(bucketizer, feature.low, feature.shift, rows)
        elif words:  # what has no word is none, and a word that is new has no row
            row_of = dict(zip(feature.words, rows))
            low = min(words) - 1
            values = range(low, min(max(words), low + MAX_BUCKETS // 100) + 2)
            self.enter(
                bucketizer, low, 0, np.array([row_of.get(words[n], 0) if n in words else rows[0] for n in values])
            )

    def enter(self, bucketizer: Bucketizer, low: int, shift: int, rows: NDArray[np.int64]) -> None:
        if rows.tobytes() not in self._known:
            if self._used + len(rows) > MAX_BUCKETS:
                raise BadInput(f"a learned player tells at most {MAX_BUCKETS:,} values apart, over all that it sees.")
            self._row_of[self._used : self._used + len(rows)] = rows
            self._known[rows.tobytes()] = self._used
            self._used += len(rows)
        bucketizer.low = low
        bucketizer.shift = shift
        bucketizer.last = len(rows) - 1
        bucketizer.buckets_at = self._known[rows.tobytes()]


class Ensemble:
    """An ensemble's independent players take the blocks in turn. Their outputs are never averaged."""

    def __init__(self, mixes: Sequence[Mix]) -> None:
        self.mixes = mixes
        self.learners = len(mixes)
        self._fitted = functools.lru_cache(maxsize=2)(functools.partial(_fitted, mixes))

    def __reduce__(self) -> tuple[object, ...]:
        return Ensemble, (self.mixes,)

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256("".join(mix.digest for mix in self.mixes).encode()).hexdigest()[:16]

    def fitted(self, game: Game, rulebook: Rulebook) -> EnsembleWeights:
        return self._fitted(viewer_for(game, rulebook))


def _fitted(mixes: Sequence[Mix], viewer: Viewer) -> EnsembleWeights:
    pairs = [zip(mix.networks, mix.shares) for mix in mixes]
    return ensemble_weights([[(weights_of(network, viewer), share) for network, share in mix] for mix in pairs])
