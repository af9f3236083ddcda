"""Objects in place of instanced collections that hold a rig, whose skins FBX would lose."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import bpy
from dcc_skills_runtime.blender_assets import armatures_of

from .borrowing import change
from .tree import Item, items_of


def copied(objects: Sequence[Any], undo: ExitStack) -> list[Any]:
    """Give the new objects. They keep their actions, and follow each other as before."""
    items = [item for item in items_of(objects) if item.instancer and not item.bone]
    rigged = {_outermost(item) for item in items if armatures_of(item.obj)}
    items = [item for item in items if _outermost(item) in rigged]
    copies = {(item.instancer, item.obj): item.obj.copy() for item in items}
    undo.callback(bpy.data.batch_remove, list(copies.values()))
    for item in items:
        copy = copies[item.instancer, item.obj]
        above = _twin(item.parent, copies)
        inverse = (
            item.local() @ item.obj.matrix_basis.inverted_safe()
            if item.is_top
            else copy.matrix_parent_inverse.copy()
        )
        copy.parent = above
        copy.parent_type = "OBJECT" if item.is_top else item.obj.parent_type
        copy.matrix_parent_inverse, copy.instance_type = inverse, "NONE"
        posed = [copy, *(copy.pose.bones if copy.pose else ())]
        for user in (
            *copy.modifiers,
            *(it for each in posed for it in each.constraints),
        ):
            for name in "object", "target", "pole_target":
                twin = copies.get((item.instancer, getattr(user, name, None)))
                if twin is not None:
                    setattr(user, name, twin)
        bpy.context.scene.collection.objects.link(copy)
    for item in rigged:
        change(undo, item.obj, "instance_type", "NONE")
    bpy.context.view_layer.update()
    return list(copies.values())


def _outermost(item: Item) -> Item:
    return _outermost(item.instancer) if item.instancer else item


def _twin(item: Any, copies: dict[Any, Any]) -> Any:
    return copies.get((item.instancer, item.obj), item.obj)
