"""Totals over placed meshes, so that every host counts alike."""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from .errors import OperationError
from .stats import SceneStats

# For each of X, Y and Z with Z up, the host's axis that gives it and its sign.
Z_UP = ((0, 1), (1, 1), (2, 1))
Y_UP = ((0, 1), (2, -1), (1, 1))
Z_UP_LEFT_HANDED = ((0, 1), (1, -1), (2, 1))

IDENTITY = ((1.0, 0.0, 0.0, 0.0), (0.0, 1.0, 0.0, 0.0), (0.0, 0.0, 1.0, 0.0))

_Node = TypeVar("_Node")


def transposed(values: Sequence[float]) -> list[Sequence[float]]:
    """Give `place`'s matrix from 16 numbers whose 13th to 15th are the translation."""
    return [values[axis::4] for axis in range(3)]


def count_objects(
    parents: Mapping[_Node, _Node | None],
    *,
    bones: Container[_Node] = (),
    meshes: Container[_Node] = (),
    deformers_of: Callable[[_Node], Iterable[_Node]] = lambda _: (),
) -> tuple[int, int]:
    """Give the numbers of top-level objects and of all, with a skeleton and its skins as one.

    `parents` has each node that is counted. A bone is no object unless it holds a mesh,
    and the top-level ones share the one armature that an importer makes for them. A skin
    whose deformer is in another branch is not top-level, since importers move it there.
    """

    def top(node: _Node) -> _Node:
        above = parents[node]
        while above is not None and above in parents:
            node, above = above, parents[above]
        return node

    def follows(root: _Node) -> bool:
        return any(each in parents and top(each) != root for each in deformers_of(root))

    roots = [node for node, above in parents.items() if above not in parents]
    armature = any(root in bones for root in roots)
    top_level = sum(root not in bones and not follows(root) for root in roots)
    total = sum(node not in bones or node in meshes for node in parents)
    return top_level + armature, total + armature


class Shape:
    """A mesh in its own space. Make one for all the placements that share it."""

    def __init__(
        self,
        name: str,
        coordinates: Sequence[float],
        triangles: int,
        corners: Iterable[int] | None = None,
    ) -> None:
        """`coordinates` holds the x, y and z of each vertex in turn.

        `corners` gives the indices that faces use, unless that is all of them. Formats and
        importers differ on keeping any other vertex, so it is only a raw one.
        """
        if not math.isfinite(sum(coordinates)):
            raise OperationError(f"{name} has a vertex that is not a finite number")
        axes = (coordinates[0::3], coordinates[1::3], coordinates[2::3])
        self.raw_vertices = len(axes[0])
        self.triangles = triangles
        points: Iterable[tuple[float, ...]] = zip(*axes)
        if corners is not None:
            used = set(corners)
            if len(used) != self.raw_vertices:
                points = (point for at, point in enumerate(points) if at in used)
        self.points = set(points)
        self.ranges = [(min(axis), max(axis)) for axis in zip(*self.points)]


class Tally:
    """Takes meshes in the host's unit and axes, and reports in metres with Z up."""

    def __init__(
        self, metres_per_unit: float = 1.0, axes: Sequence[tuple[int, int]] = Z_UP
    ) -> None:
        self.vertices = self.raw_vertices = self.triangles = 0
        self._metres = metres_per_unit
        self._axes = axes
        self._low = [math.inf] * 3
        self._high = [-math.inf] * 3

    def place(self, shape: Shape, matrix: Sequence[Sequence[float]] = IDENTITY) -> None:
        """Count one placement. Row `i` is the world's axis `i`, with the offset last."""
        self.vertices += len(shape.points)
        self.raw_vertices += shape.raw_vertices
        self.triangles += shape.triangles
        if shape.points:
            for axis in range(3):
                self._widen(axis, shape, matrix[axis])

    def stats(
        self, *, top_level: int, total: int, counted_by: str, method: str
    ) -> SceneStats:
        """Give the totals, with the numbers of top-level objects and of all objects."""
        extra: dict[str, Any] = {
            "counted_by": counted_by,
            "method": method,
            "raw_vertex_count": self.raw_vertices,
            "triangle_count": self.triangles,
            "total_object_count": total,
        }
        if self.vertices:
            ends = [self._ends(axis, sign) for axis, sign in self._axes]
            extra["bounding_box"] = {
                "min": [min(pair) for pair in ends],
                "max": [max(pair) for pair in ends],
            }
        return SceneStats(top_level, self.vertices, self.triangles > 0, extra)

    def _ends(self, axis: int, sign: int) -> list[float]:
        ends = self._low[axis], self._high[axis]
        return [round(end * sign * self._metres, 6) + 0.0 for end in ends]

    def _widen(self, axis: int, shape: Shape, row: Sequence[float]) -> None:
        a, b, c, offset = row
        ends = [(k * lo, k * hi) for k, (lo, hi) in zip((a, b, c), shape.ranges)]
        low, high = sum(map(min, ends)) + offset, sum(map(max, ends)) + offset
        # Most copies in a scatter lie inside the box so far, and need no vertex read.
        if self._low[axis] <= low and high <= self._high[axis]:
            return
        if (a, b, c).count(0.0) < 2:
            values = [a * x + b * y + c * z for x, y, z in shape.points]
            low, high = min(values) + offset, max(values) + offset
        self._low[axis] = min(self._low[axis], low)
        self._high[axis] = max(self._high[axis], high)
