"""Exchange formats hold no shear in one node, but can in two."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import bpy
from mathutils import Matrix

from .borrowing import reparent
from .tree import items_of


def split(objects: Sequence[Any], undo: ExitStack) -> list[Any]:
    """Give each sheared object a new parent that holds its uneven scale. Gives those."""
    added = []
    for item in items_of(objects, closed=set(objects)):
        obj = item.obj
        if (
            item.bone
            or obj.parent is None
            or obj.constraints
            or obj.parent_type != "OBJECT"
        ):
            continue
        # What lies between its exported parent and its own transform.
        is_next = item.parent is not None and item.parent.obj == obj.parent
        above = item.parent.world().inverted_safe() if item.parent else Matrix()
        between = obj.matrix_parent_inverse.copy()
        if not is_next:
            between = above @ obj.parent.matrix_world @ between
        may_turn = obj.animation_data and not _is_even(between)
        if (item.parent and item.parent.bone) or not (
            may_turn or is_sheared(item.local())
        ):
            continue
        stretch, turn = _factors(between)
        helper = bpy.data.objects.new(f"{obj.name:.50}_shear", None)
        undo.callback(bpy.data.objects.remove, helper)
        bpy.context.scene.collection.objects.link(helper)
        helper.parent, helper.matrix_basis = item.parent and item.parent.obj, stretch
        reparent(obj, helper, turn, undo)
        added.append(helper)
    bpy.context.view_layer.update()
    return added


def is_sheared(matrix: Any) -> bool:
    """Say whether a matrix's axes are not at right angles."""
    x, y, z = (axis.normalized() for axis in matrix.to_3x3().col)
    return bool(max(abs(x.dot(y)), abs(y.dot(z)), abs(z.dot(x))) > 1e-4)


def _is_even(matrix: Any) -> bool:
    lengths = [axis.length for axis in matrix.to_3x3().col]
    return max(lengths) <= 1.0001 * min(lengths) and not is_sheared(matrix)


def _factors(matrix: Any) -> tuple[Any, Any]:
    """Give a matrix with no shear and a turn whose product this is, by Jacobi's method."""
    turn = Matrix()
    for _ in range(8):
        for one, other, axis in (0, 1, "Z"), (1, 2, "X"), (2, 0, "Y"):
            a, b = ((matrix @ turn).col[each].xyz for each in (one, other))
            angle = math.atan2(2 * a.dot(b), a.length_squared - b.length_squared) / 2
            turn = turn @ Matrix.Rotation(angle, 4, axis)
    return matrix @ turn, turn.transposed()
