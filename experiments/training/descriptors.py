"""What the game's tables and board say of the values that a feature takes, as further basis functions.

A card is then known by its columns as well as by its name, and a place by its neighbourhood. So what is learned of one
carries to those that are like it. Like all of `coarse_coding`, this costs nothing in play.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.experiments.training.hyperparameters import FEW_ROWS, MOST_DESCRIPTORS, RAMP_CLIP
from evenhand.simcore.inputs.names import ids_for
from evenhand.simcore.inputs.tables import Row
from evenhand.simcore.inputs.values import Value
from evenhand.simcore.kernel.viewing import Viewer
from evenhand.simcore.kit.board import Board
from evenhand.strategies.learned.network import LEAD_GAIN, VALUE_GAIN, Feature
from evenhand.strategies.learned.relations import distances_on, place_count

Matrix = NDArray[np.float64]  # functions by values
BOARD, TABLE = "board", "table"


class Descriptors:
    """This holds the descriptors of each table's rows and of the board's places, which are found by id or by number."""

    def __init__(self, viewer: Viewer) -> None:
        rulebook = viewer.rulebook
        self._sets: list[tuple[str, Mapping[str, int], Matrix]] = []
        if rulebook.board and place_count(viewer) > FEW_ROWS:
            ids = {name: number for number, name in enumerate(ids_for([place.name for place in rulebook.board.places]))}
            self._sets.append((BOARD, ids, _of_places(rulebook.board)))
        for rows in rulebook.tables.values():
            if len(rows) > FEW_ROWS:
                self._sets.append((TABLE, {row.id: number for number, row in enumerate(rows)}, _of_rows(rows)))

    def source_of(self, feature: Feature) -> str | None:
        """Say whether the board or a table describes a feature's values, if either does."""
        return next(
            (source for source, ids, _ in self._sets if (_numbers_for(feature, ids) >= 0).sum() > FEW_ROWS), None
        )

    def of(self, feature: Feature) -> Matrix:
        """Return a matrix of functions by the feature's buckets. It has no functions if nothing describes them."""
        if feature.name in (VALUE_GAIN, LEAD_GAIN):
            return np.ones((1, feature.buckets))
        found = [np.zeros((0, feature.buckets))]
        for _, ids, matrix in self._sets:
            numbers = _numbers_for(feature, ids)
            if (numbers >= 0).sum() > FEW_ROWS:
                found.append(np.where(numbers >= 0, matrix[:, numbers], 0))
                if feature.form == "number":
                    break
        return np.concatenate(found)


def _numbers_for(feature: Feature, ids: Mapping[str, int]) -> NDArray[np.int64]:
    """Return the row or the place that each bucket stands for, or -1.

    A plain number is taken for one if it runs over nearly all of them, and no further. A wrong guess only wastes time.
    """
    if feature.form == "word":
        return np.array([ids.get(word, -1) for word in feature.words])
    values = feature.low + np.arange(feature.buckets)
    margin = 2 + len(ids) // 16
    if feature.form != "number" or feature.shift or feature.low < -1 - margin or abs(values[-1] - len(ids)) > margin:
        return np.full(feature.buckets, -1)
    return np.where((values >= 0) & (values < len(ids)), values, -1)


def _of_rows(rows: Sequence[Row]) -> Matrix:
    functions = [one for column in rows[0].cells for one in _of_column([row[column] for row in rows])]
    return np.array(functions[:MOST_DESCRIPTORS], float).reshape(-1, len(rows))


def _of_column(cells: Sequence[Value]) -> Iterator[NDArray[np.generic]]:
    """Yield a ramp for a column of numbers, and an indicator of each value that several rows share otherwise."""
    distinct = list(dict.fromkeys(cells))
    if len(distinct) > 1 and all(isinstance(cell, int | float) for cell in distinct):
        numbers = np.array(cells, float)
        yield np.clip((numbers - np.median(numbers)) / (2 * numbers.std()), -RAMP_CLIP, RAMP_CLIP)
    elif 1 < len(distinct) <= len(cells) / 2:
        for value in distinct:
            if cells.count(value) > 1:
                yield np.array([cell == value for cell in cells])


def _of_places(board: Board) -> Matrix:
    """Return the coordinates, being at or near each kind of place, and being near some scattered centres."""
    count = len(board.places)
    distances = distances_on(board)
    centres = [0]
    while len(centres) < min(MOST_DESCRIPTORS, 1.5 * math.sqrt(count)):
        centres.append(int(distances[centres].min(axis=0).argmax()))
    width = 2 * distances[centres].min(axis=0).max() + 1
    functions = [*_of_column([place.x for place in board.places]), *_of_column([place.y for place in board.places])]
    kinds = np.array([place.kind for place in board.places])
    for kind in np.unique(kinds)[: MOST_DESCRIPTORS // 2]:
        steps = distances[kinds == kind].min(axis=0)
        if steps.any():
            functions += [steps == 0, 2 / (1 + steps / (2 * steps.mean())) ** 2]
    return np.array([*functions, *np.maximum(0, 1 - distances[centres] / width)], float)
