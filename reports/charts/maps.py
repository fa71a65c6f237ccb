"""Maps of a board, drawn from its places and links without knowing the game."""

import itertools
import math
from collections.abc import Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import is_color_like
from matplotlib.figure import Figure
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox

from evenhand.reports.charts.figures import INK, PALETTE, WIDTH, canvas, style
from evenhand.simcore.kit.board import Board

LINK = "#cfe0ee"
NAMED = 3  # places that a map of counts names


@style()
def board(layout: Board) -> Figure:
    figure, axes = _outline(layout, width=10, link_width=7)
    for kind, spare in zip(dict.fromkeys(place.kind for place in layout.places), itertools.cycle(PALETTE)):
        colour = layout.colours.get(kind, spare)
        xs, ys = zip(*((place.x, place.y) for place in layout.places if place.kind == kind))
        axes.scatter(xs, ys, 30, colour if is_color_like(colour) else spare, edgecolors=INK, linewidths=0.5, label=kind)
    figure.legend(loc="outside lower center", ncols=5, frameon=False, markerscale=1.4)
    _name(
        axes,
        layout,
        [index for index, place in enumerate(layout.places) if place.is_landmark],
        7.5,
        [3.5] * len(layout.places),
    )
    return figure


@style()
def counts(layout: Board, totals: Sequence[int]) -> Figure:
    """Draw a circle at each place, whose area is its share of the total."""
    figure, axes = _outline(layout, width=WIDTH, link_width=3)
    xs, ys = zip(*((place.x, place.y) for place in layout.places))
    areas = [260 * max(0, total) / max(1, *totals) for total in totals]
    axes.scatter(xs, ys, areas, PALETTE[5], alpha=0.6, edgecolors="white", linewidths=0.4)
    _name(axes, layout, busiest(totals), 8, [math.sqrt(area) / 2 if area > 40 else 0 for area in areas])
    return figure


def busiest(totals: Sequence[int]) -> list[int]:
    return [place for place in sorted(range(len(totals)), key=lambda place: -totals[place])[:NAMED] if totals[place]]


def _outline(layout: Board, width: float, link_width: float) -> tuple[Figure, Axes]:
    points = [(place.x, place.y) for place in layout.places]
    across, up = (max(values) - min(values) or 1 for values in zip(*points))
    figure, axes = canvas(width * min(1.3, max(0.3, up / across)), width)
    lines = [(points[one], points[other]) for one, other in layout.links]
    axes.add_collection(LineCollection(lines, colors=LINK, linewidths=link_width, capstyle="round", zorder=0))
    axes.margins(0.07)
    axes.set_aspect("equal", adjustable="datalim")
    axes.set_axis_off()
    return figure, axes


def _name(axes: Axes, layout: Board, places: Iterable[int], size: float, radii: Sequence[float]) -> None:
    """Put each name in the nearest spot that covers no other name, and no place's circle, whose radius is in points.

    A name that fits nowhere is left out.
    """
    figure = axes.get_figure(root=True)
    assert figure
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    scale = 72 / figure.dpi
    centres = axes.transData.transform([(place.x, place.y) for place in layout.places]) * scale
    taken = [Bbox([centre - radius, centre + radius]) for centre, radius in zip(centres, radii) if radius]
    frame = Bbox(figure.bbox.get_points() * scale)
    for index in places:
        place = layout.places[index]
        (x, y) = centres[index]
        label = axes.annotate(
            "", (place.x, place.y), (0, 0), textcoords="offset points", size=size, ha="center", va="center"
        )
        for words, gap, turn in _tries(place.name):
            lines = words.split("\n")
            measures = (text_to_path.get_text_width_height_descent(n, label.get_fontproperties(), False) for n in lines)
            half_x = max(measure[0] for measure in measures) / 2 + 1
            half_y = 0.6 * size * len(lines)
            east, north = math.cos(turn), math.sin(turn)
            reach = min(half_x / (abs(east) + 1e-9), half_y / (abs(north) + 1e-9)) + gap
            box = Bbox(
                [
                    (x + east * reach - half_x, y + north * reach - half_y),
                    (x + east * reach + half_x, y + north * reach + half_y),
                ]
            )
            if box.count_overlaps(taken) == 0 and frame.count_contains(box.corners()) == 4:
                label.set(text=words, position=(east * reach, north * reach))
                taken.append(box)
                if gap > radii[index] + 6:
                    end = axes.transData.inverted().transform(((x + east * gap) / scale, (y + north * gap) / scale))
                    axes.plot(
                        [place.x, end[0]],
                        [place.y, end[1]],
                        color=INK,
                        linewidth=0.4,
                        zorder=0.5,
                        scalex=False,
                        scaley=False,
                    )
                break


def _tries(name: str) -> Iterable[tuple[str, float, float]]:
    """Return wordings, gaps in points and directions, best first."""
    spaces = [index for index, letter in enumerate(name) if letter == " "]
    middle = min(spaces, key=lambda index: abs(index - len(name) / 2), default=None)
    wordings = [name] if middle is None else [name, f"{name[:middle]}\n{name[middle + 1 :]}"]
    turns = sorted((step * math.tau / 24 for step in range(24)), key=lambda turn: round(abs(math.sin(turn)), 6))
    return ((words, gap, turn) for gap in (5.5, 9, 14, 20, 28, 38, 50) for words in wordings for turn in turns)
