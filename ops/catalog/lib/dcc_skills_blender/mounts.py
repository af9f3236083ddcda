"""In FBX a camera or a light has other axes, and readers disagree on what its children do."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import bpy

from .borrowing import change, reparent


def separate(objects: Sequence[Any], undo: ExitStack) -> list[Any]:
    """Give the objects to export: an empty holds each such parent's place and children."""
    written = dict.fromkeys(objects)
    parents = dict.fromkeys(obj.parent for obj in objects if obj.parent in written)
    for source in (
        it for it in parents if it.type in ("CAMERA", "LIGHT") and not it.library
    ):
        name = source.name
        change(undo, source, "name", f"~{name}")
        mount = bpy.data.objects.new(name, None)
        lens = bpy.data.objects.new(f"{name:.50}_Orientation", source.data)
        undo.callback(bpy.data.batch_remove, (mount, lens))
        mount.parent, mount.parent_type, mount.parent_bone = (
            source.parent,
            source.parent_type,
            source.parent_bone,
        )
        mount.constraints.new("COPY_TRANSFORMS").target = source
        lens.parent = mount
        for child in (obj for obj in written if obj.parent == source):
            reparent(child, mount, child.matrix_parent_inverse.copy(), undo)
        del written[source]
        for each in mount, lens:
            bpy.context.scene.collection.objects.link(each)
            written[each] = None
    bpy.context.view_layer.update()
    return list(written)
