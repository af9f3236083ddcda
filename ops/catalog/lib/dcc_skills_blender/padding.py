"""Blender's PLY exporter reads past its arrays, and may crash, if only some meshes have a set."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import bpy

_SURFACES = ("MESH", "CURVE", "FONT", "SURFACE", "META")


def padded(objects: Sequence[Any], undo: ExitStack) -> list[Any]:
    """Give objects to export, of which all or none have UVs, and all or none colours."""
    graph = bpy.context.evaluated_depsgraph_get()
    shown = [obj.evaluated_get(graph) for obj in objects if obj.type in _SURFACES]
    if len(shown) < 2:
        return list(objects)
    meshes = [
        bpy.data.meshes.new_from_object(
            obj, preserve_all_data_layers=True, depsgraph=graph
        )
        for obj in shown
    ]
    copies = [bpy.data.objects.new("Part", mesh) for mesh in meshes]
    undo.callback(bpy.data.batch_remove, [*copies, *meshes])
    for copy, obj in zip(copies, shown):
        copy.matrix_world = obj.matrix_world
        # Unlike the object's own transform, this can hold a shear.
        copy.data.transform(copy.matrix_basis.inverted_safe() @ obj.matrix_world)
    has_uvs = any(mesh.uv_layers for mesh in meshes)
    has_colors = any(mesh.color_attributes for mesh in meshes)
    for copy, mesh in zip(copies, meshes):
        if has_uvs and not mesh.uv_layers:
            mesh.uv_layers.new(do_init=False)
        if has_colors and not mesh.color_attributes:
            mesh.color_attributes.new("Color", "BYTE_COLOR", "CORNER")
        if has_colors and mesh.color_attributes.active_color is None:
            mesh.color_attributes.active_color_index = 0
        bpy.context.scene.collection.objects.link(copy)
    bpy.context.view_layer.update()
    return copies
