"""Which glTF node each object and bone became, and what it should hold."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from mathutils import Matrix

from . import clips
from .tree import Item

_Y_UP_TO_Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")
_AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


class Nodes:
    """Which node each item became."""

    def __init__(self, document: Any, items: Sequence[Item]) -> None:
        self._nodes, self._meshes = document.get("nodes", []), document.get("meshes")
        below: dict[int | None, list[int]] = (
            {None: document["scenes"][0].get("nodes", [])}
            if document.get("scenes")
            else {}
        )
        below.update(
            {at: node.get("children", []) for at, node in enumerate(self._nodes)}
        )
        free: dict[Any, list[int]] = {}
        for parent, children in below.items():
            for at in children:
                for scope in parent, "any":
                    free.setdefault((scope, self._nodes[at].get("name")), []).append(at)
        self.numbers: dict[Item, int] = {}
        taken: set[int] = set()
        for item in items:
            scopes = self.numbers.get(item.parent), "any"  # type: ignore[arg-type]
            near = (at for scope in scopes for at in free.get((scope, item.name), ()))
            # A bone and a mesh may share a name and a parent.
            fits = (
                at
                for at in near
                if at not in taken and not (item.bone and "mesh" in self._nodes[at])
            )
            number = next(fits, None)
            if number is not None:
                self.numbers[item] = number
                taken.add(number)

    def values(self, items: Sequence[Item]) -> dict[tuple[int, str], tuple[float, ...]]:
        """Give what each channel would hold now."""
        return dict(self._each(items))

    def place(self) -> None:
        """Put each node where it stands. The exporter misplaces the children of an instancer."""
        for (number, path), row in self._each(list(self.numbers)):
            if path == "weights":
                self._meshes[self._nodes[number]["mesh"]]["weights"] = row
            elif row == _AT_REST[path]:
                self._nodes[number].pop(path, None)
            else:
                self._nodes[number][path] = row

    def _each(self, items: Sequence[Item]) -> Iterator[Any]:
        for item, (local, weights) in zip(items, clips.pose_of(items)):
            number = self.numbers[item]
            node = self._nodes[number]
            if "skin" not in node:
                place, turn, scale = (
                    self._axes(item.parent).inverted() @ local @ self._axes(item)
                ).decompose()
                yield (number, "translation"), tuple(place)
                yield (
                    (number, "rotation"),
                    (*turn.normalized()[1:], turn.normalized().w),
                )
                yield (number, "scale"), tuple(scale)
            mesh = self._meshes[node["mesh"]] if "mesh" in node else {}
            names = mesh.get("extras", {}).get("targetNames")
            if names and weights:
                yield (
                    (number, "weights"),
                    tuple(weights.get(name, 0.0) for name in names),
                )

    def _axes(self, item: Item | None) -> Any:
        """Bones, cameras and lights keep Blender's own axes."""
        node = self._nodes[self.numbers[item]] if item in self.numbers else {}
        aims = "camera" in node or "KHR_lights_punctual" in node.get("extensions", {})
        return Matrix() if item and (item.bone or aims) else _Y_UP_TO_Z_UP
