"""A network as it is saved: by the names of its features, so that it outlasts changes to a game's layout.

The aliases are the keys of a .player file.
"""

import base64
import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from evenhand.simcore.kit.state import MAX_FACTIONS
from evenhand.simcore.setups.setup import Frozen
from evenhand.strategies.learned.records import (
    FIXED_ROWS,
    HIDDEN_UNITS,
    MAX_AFTERSTATES,
    MAX_CLAUSES,
    MAX_LINE,
    MAX_MIX,
    MAX_ROWS,
    MAX_SLOTS,
    STATE_ADVISED_KIND,
)

WeightMatrix = NDArray[np.float32]
Move = Annotated[int, Field(ge=-(2**63), lt=2**63)]
NONE = "(none)"  # This is the first word of every feature that has words.
ROLES = STATE_ADVISED_KIND + 1
LARGEST_WEIGHT = 1000
MOST_TIMES = 10_000
# These two features have a word for each kind of move whose afterstate the critics value.
VALUE_GAIN, LEAD_GAIN = "lookahead: value", "lookahead: lead"
PRIOR_ONLY = 1e30  # This prior weight leaves no choice to the network.
# The ways of sampling: in training; in games with secrets, where a mix may be a bluff; and in all others.
ON_POLICY = {"squarings": 0, "min_p": 0.0}
MIN_P = {"squarings": 0, "min_p": 0.05}
NEAR_GREEDY = {"squarings": 3, "min_p": 0.0}


class Feature(Frozen):
    """This is one categorical feature of an observation or of a move. Each of its buckets has an embedding."""

    name: str
    of_move: bool = False
    form: Literal["number", "bits", "word", "kind"] = "number"
    buckets: Annotated[int, Field(ge=1, le=MAX_ROWS, alias="places")] = ROLES
    low: Annotated[int, Field(ge=-(2**62), le=2**62)] = 0  # The value of bucket 0.
    shift: Annotated[int, Field(ge=0, le=62, alias="coarseness")] = 0  # A bucket is 2**shift values wide.
    words: tuple[str, ...] = ()  # The buckets' names.
    reference: Annotated[int, Field(alias="usual")] = -1  # The commonest bucket, which has no weights.
    spread: Annotated[float, Field(ge=1)] = 1.0  # The buckets' standard deviation, or the root of a pile's length.

    @model_validator(mode="after")
    def _has_its_buckets(self) -> Self:
        wanted = {"word": len(self.words), "kind": ROLES}.get(self.form, self.buckets)
        if self.buckets != wanted or self.reference >= self.buckets or (self.form == "kind" and not self.of_move):
            raise ValueError(f"{self.name} has the wrong number of places")
        return self

    @property
    def rows(self) -> int:
        """Return how many rows it takes. A bucket of the observation has a second one, for afterstates."""
        return self.buckets * (1 if self.of_move else 2)


class Sampling(Frozen):
    """This says how logits become a choice."""

    # The prior favours the guide's move by this factor, times the number of legal moves. At 0 the guide isn't asked.
    prior_weight: Annotated[float, Field(ge=0, le=PRIOR_ONLY, alias="trust")]
    # The probabilities are squared so many times, which is a temperature of 2**-squarings.
    squarings: Annotated[int, Field(ge=0, le=8, alias="sharpness")] = 0
    # A move that is less likely than this share of the likeliest is never made.
    min_p: Annotated[float, Field(ge=0, le=1, alias="least_share")] = 0.0


class Lookahead(Frozen):
    """This says how a gain in the lead is measured, where afterstates are valued."""

    lead_scale: Annotated[float, Field(gt=0)] = 1.0
    cooperative: bool = False
    rivalry: Annotated[float, Field(ge=0, le=1)] = 1.0  # The weight of the rivals' progress.


class Clause(Frozen):
    """A clause covers the moves that take an item, or those of a kind, or those of a kind with one first detail."""

    item: str | None = None  # An id.
    kind: str | None = None
    detail: int | None = None
    times: Annotated[int, Field(ge=0, le=MOST_TIMES)]  # They are made until there have been so many. At 0, never.


class Plan(Frozen):
    """A plan commits to some moves, and against others. The network chooses wherever it leaves a choice."""

    about: str  # It completes "The plan is to ...".
    clauses: Annotated[tuple[Clause, ...], Field(max_length=MAX_CLAUSES)]
    faction: Annotated[int, Field(ge=0, lt=MAX_FACTIONS)] | None = None  # The one that it is for, if not all.
    line: Annotated[tuple[Move, ...], Field(max_length=MAX_LINE)] = ()  # First moves.
    is_proven: bool = False  # Whether it gains as it stands, so that a learner needn't be let off it.
    share: Annotated[float, Field(ge=0, le=1)] = 1.0  # The chance that a seat follows it in a game.


class Network(Frozen):
    float_type: ClassVar[str] = "<f2"  # Weights are saved as little-endian 16-bit floats.

    sampling: Annotated[Sampling, Field(alias="manner")]
    afterstate_kinds: Annotated[list[str], Field(alias="looks_ahead")]
    features: Annotated[list[Feature], Field(alias="readings")]
    sees_round_limit: bool = False  # Whether an afterstate that passes the round limit is an unfinished game.
    most_afterstates: Annotated[int, Field(ge=0, le=MAX_AFTERSTATES)] = 40  # With more legal moves, it tries none.
    leaves_loops: bool = False  # Whether it moves at random once the same position has come again and again.
    lookahead: Lookahead = Lookahead()
    plan: Plan | None = None
    faction: str | None = None  # In a mix, the id of the one faction that draws it, and draws no other.
    hidden_units: Annotated[Literal[64], Field(alias="lanes")] = 64
    packed: str = Field(repr=False)  # The weights, in Base64.

    @classmethod
    def of(
        cls, sampling: Sampling, afterstate_kinds: Sequence[str], features: Sequence[Feature], weights: WeightMatrix
    ) -> Self:
        return cls(
            sampling=sampling,
            afterstate_kinds=list(afterstate_kinds),
            features=list(features),
            sees_round_limit=True,
            packed=cls._pack(weights[: rows_for(features)]),
        )

    @classmethod
    def _pack(cls, weights: WeightMatrix) -> str:
        bounded = np.nan_to_num(weights).clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        return base64.b64encode(bounded.astype(cls.float_type).tobytes()).decode()

    @classmethod
    def blank(cls, prior_weight: float) -> Self:
        """Return a network of zeros, whose policy is the prior alone."""
        return cls.of(Sampling(prior_weight=prior_weight), [], [], np.zeros((FIXED_ROWS, HIDDEN_UNITS), np.float32))

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        rows = rows_for(self.features)
        names = {feature.name for feature in self.features}
        if rows > MAX_ROWS or not len(names) == len(self.features) <= MAX_SLOTS:
            raise ValueError("it looks at too much, or at one thing twice")
        if len(self.weights) != rows or not abs(self.weights).max() <= LARGEST_WEIGHT:
            raise ValueError("its weights are too few, too many or too large")
        return self

    @property
    def weights(self) -> WeightMatrix:
        return (
            np.frombuffer(base64.b64decode(self.packed), self.float_type).reshape(-1, HIDDEN_UNITS).astype(np.float32)
        )

    @property
    def digest(self) -> str:
        """Return a hash of the network. Saved runs and baselines hold it, so a field that a file lacks is left out."""
        optional = "sees_round_limit", "most_afterstates", "leaves_loops", "lookahead", "plan", "faction"
        lacking = {name for name in optional if getattr(self, name) == Network.model_fields[name].default}
        return hashlib.sha256(self.model_dump_json(exclude=lacking).encode()).hexdigest()

    def with_sampling(self, **changes: float) -> Self:
        return self.model_copy(update={"sampling": self.sampling.model_copy(update=changes)})

    def with_plan(self, plan: Plan | None) -> Self:
        return self.model_copy(update={"plan": plan})

    def with_weights(self, weights: WeightMatrix, **changes: object) -> Self:
        changed = self.model_copy(update=changes)
        return changed.model_copy(update={"packed": self._pack(weights[: rows_for(changed.features)])})


class ExactNetwork(Network):
    """This network keeps every bit of its weights, so that it makes the very moves that were made in training."""

    float_type = "<f4"

    @classmethod
    def like(cls, network: Network, weights: WeightMatrix) -> Self:
        """Return a network that is as the given one, but has these weights."""
        return cls.model_validate(dict(network) | {"packed": cls._pack(weights[: rows_for(network.features)])})


class Mix(Frozen):
    """A mix is a mixed strategy: each seat draws one of the networks for each game, with these chances."""

    networks: Annotated[Sequence[Network], Field(min_length=1, max_length=MAX_MIX)]
    shares: list[Annotated[float, Field(gt=0, le=1)]]

    @classmethod
    def of(cls, network: Network) -> Self:
        return cls(networks=[network], shares=[1.0])

    @model_validator(mode="after")
    def _has_its_shares(self) -> Self:
        general = [share for network, share in zip(self.networks, self.shares) if not network.faction]
        if len(self.shares) != len(self.networks) or not math.isclose(sum(general), 1):
            raise ValueError("its networks need a share each, and the shares must add up to 1")
        return self

    @property
    def main(self) -> Network:
        """Return the network with the largest share, of those for any faction."""
        return max(zip(self.networks, self.shares), key=lambda part: (not part[0].faction, part[1]))[0]

    def with_specialists(self, own: Mapping[str, Network]) -> "Mix":
        """Return the mix with a network of its own for some factions, as many as there is room for."""
        added = [network.model_copy(update={"faction": faction}) for faction, network in own.items()]
        added = added[: MAX_MIX - len(self.networks)]
        return Mix(networks=[*self.networks, *added], shares=[*self.shares, *[1.0] * len(added)])

    @property
    def digest(self) -> str:
        """Return a hash of the mix, which for a single network is that network's."""
        if len(self.networks) == 1:
            return self.main.digest
        return hashlib.sha256(repr([self.shares, [one.digest for one in self.networks]]).encode()).hexdigest()


class ExactMix(Mix):
    networks: Annotated[Sequence[ExactNetwork], Field(min_length=1, max_length=MAX_MIX)]

    @classmethod
    def like(cls, mix: Mix) -> Self:
        return cls(networks=[ExactNetwork.like(one, one.weights) for one in mix.networks], shares=mix.shares)


def with_rows(features: Sequence[Feature]) -> Iterator[tuple[Feature, int]]:
    """Yield each feature with its first row of weights."""
    row = FIXED_ROWS
    for feature in features:
        yield feature, row
        row += feature.rows


def rows_for(features: Sequence[Feature]) -> int:
    return FIXED_ROWS + sum(feature.rows for feature in features)
