"""Rows of 32-bit floats that compiled code works on whole. They add, subtract, multiply and divide as NumPy's do.

Every step rounds as IEEE 754 says, in a fixed order, so any processor gives the same bits as these plain forms.
`native.compiler.overloads.vectors` holds the compiled ones.
"""

from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evenhand.simcore.records.fields import size
from evenhand.simcore.records.record import Array, Record

LANES = 64

Float32: TypeAlias = Annotated[float, np.float32]
Vector: TypeAlias = NDArray[Any]  # its lanes are float32


class Lanes(Record):
    lane: Array[Float32] = size(LANES)


class Sums(Record):
    """These are whole numbers, whose total doesn't depend on the order in which they were added."""

    lane: Array[int] = size(LANES)


def load(row: Lanes | Sums) -> Vector:
    return np.asarray(row.lane).astype(np.float32)


def store(row: Lanes, vector: Vector) -> None:
    np.asarray(row.lane)[:] = vector


def filled(value: float) -> Vector:
    return np.full(LANES, value, np.float32)


def total(vector: Vector) -> float:
    """Sum the lanes, by adding halves until one lane is left."""
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return float(vector[0])


def where_positive(test: Vector, vector: Vector) -> Vector:
    """Keep the lanes where the test is positive, and make the others 0."""
    return np.where(test > 0, vector, np.float32(0))


def add_whole(sums: Sums, vector: Vector) -> None:
    """Add a vector to the sums, lane by lane.

    Each lane counts without its fraction, and must fit in 32 bits. A sum that doesn't wraps round.
    """
    np.asarray(sums.lane)[:] += vector.astype(np.int32)


def pour(source: Sums, target: Sums) -> None:
    """Add one to another, and leave the first at 0."""
    np.asarray(target.lane)[:] += np.asarray(source.lane)
    np.asarray(source.lane)[:] = 0
