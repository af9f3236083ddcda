"""A mesh at rest with its modifiers applied, and where each shape key then puts it.

Blender applies no modifier to a mesh that has shape keys, so each key is evaluated in turn.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
from dcc_skills_runtime.blender_assets import armatures_of
from mathutils import Matrix

from .borrowing import change, reparent
from .clips import keys_of


@dataclass
class Shaped:
    """A new mesh with no keys, which the caller removes, and each key's positions."""

    mesh: Any
    targets: dict[str, array[float]] = field(default_factory=dict)
    # What could not be kept, in words.
    losses: list[str] = field(default_factory=list)


def positions_of(mesh: Any) -> array[float]:
    """Give three numbers for each vertex."""
    flat = array("f", [0.0]) * (3 * len(mesh.vertices))
    mesh.vertices.foreach_get("co", flat)
    return flat


@contextmanager
def at_rest(objects: Iterable[Any]) -> Iterator[None]:
    """Put the armatures that deform these objects in their rest pose."""
    with ExitStack() as undo:
        undo.callback(bpy.context.view_layer.update)
        for rig in {rig for obj in objects for rig in armatures_of(obj)}:
            change(undo, rig.data, "pose_position", "REST")
        yield


def shaped(obj: Any) -> Shaped:
    """Evaluate a mesh object. Use `at_rest` too."""
    if not keys_of(obj):
        return Shaped(_copy(obj))
    with ExitStack() as undo:
        work = obj.data.copy()
        undo.callback(bpy.data.meshes.remove, work)
        change(undo, obj, "data", work)
        if not work.shape_keys.use_relative:
            loss = f"the absolute shape keys of {obj.name} cannot be exported: make them relative"
            return Shaped(_copy(obj), losses=[loss])
        change(undo, obj, "show_only_shape_key", False)
        work.shape_keys.animation_data_clear()
        keys = [key for key in work.shape_keys.key_blocks[1:] if not key.mute]
        for key in keys:
            key.slider_min, key.slider_max, key.value = -10, 10, 0
        result = Shaped(_copy(obj))
        for key in keys:
            key.value = 1
            mesh = _evaluated(obj).data
            if len(mesh.vertices) == len(result.mesh.vertices):
                result.targets[key.name] = positions_of(mesh)
            else:
                result.losses.append(
                    f"shape key {key.name} of {obj.name} cannot be exported: with it, "
                    "the modifiers make another number of vertices"
                )
            key.value = 0
        return result


def rebuild(objects: Iterable[Any], undo: ExitStack) -> list[str]:
    """Give objects meshes whose keys and skins an exporter takes as they are. Says what is lost."""
    needy = [obj for obj in objects if obj.type == "MESH" and not _is_plain(obj)]
    with at_rest(needy):
        results = [shaped(obj) for obj in needy]
    for obj, result in zip(needy, results):
        undo.callback(bpy.data.meshes.remove, result.mesh)
        old = keys_of(obj)
        undo.callback(
            setattr, obj, "active_shape_key_index", obj.active_shape_key_index
        )
        change(undo, obj, "show_only_shape_key", False)
        change(undo, obj, "data", result.mesh)
        for modifier in _modifiers(obj):
            change(undo, modifier, "show_viewport", False)
            change(undo, modifier, "show_render", False)
        if result.targets:
            obj.shape_key_add(name=old.key_blocks[0].name, from_mix=False)
        for name, positions in result.targets.items():
            key = obj.shape_key_add(name=name, from_mix=False)
            key.data.foreach_set("co", positions)
            _follow(key, old.key_blocks[name])
        if _is_mirrored_skin(obj):
            _unmirror(obj, undo)
    bpy.context.view_layer.update()
    return [loss for result in results for loss in result.losses]


def _modifiers(obj: Any) -> list[Any]:
    shown = (each for each in obj.modifiers if each.show_viewport or each.show_render)
    return [each for each in shown if each.type != "ARMATURE"]


def _is_plain(obj: Any) -> bool:
    keys = keys_of(obj)
    # In FBX a skin belongs to the mesh, which another object may then not share.
    if _is_mirrored_skin(obj) or (armatures_of(obj) and obj.data.users > 1):
        return False
    if not keys:
        return True
    basis = keys.key_blocks[0]
    is_odd = any(
        k.mute or k.vertex_group or k.relative_key != basis for k in keys.key_blocks[1:]
    )
    return keys.use_relative and not (
        is_odd or obj.show_only_shape_key or _modifiers(obj)
    )


def _is_mirrored_skin(obj: Any) -> bool:
    """Engines put a skin in its skeleton's space, and would show this one inside out."""
    return any(
        rig.matrix_world.is_negative != obj.matrix_world.is_negative
        for rig in armatures_of(obj)
    )


def _unmirror(obj: Any, undo: ExitStack) -> None:
    """Move the mirroring from an object into its mesh, which must be a copy."""
    mesh, mirror = obj.data, Matrix.Diagonal((-1, 1, 1, 1))
    if hasattr(mesh, "calc_normals_split"):
        mesh.calc_normals_split()
    corners = (
        [
            (face.index, mesh.loops[at])
            for face in mesh.polygons
            for at in face.loop_indices
        ]
        if mesh.has_custom_normals
        else []
    )
    normals = {(face, it.vertex_index): mirror @ it.normal for face, it in corners}
    mesh.transform(mirror, shape_keys=True)
    mesh.flip_normals()
    if normals:
        mesh.normals_split_custom_set(
            [
                normals[face.index, vertex]
                for face in mesh.polygons
                for vertex in face.vertices
            ]
        )
    undo.callback(setattr, obj, "delta_scale", obj.delta_scale.copy())
    obj.delta_scale.x *= -1
    for child in obj.children:
        reparent(child, obj, mirror @ child.matrix_parent_inverse, undo)


def _evaluated(obj: Any) -> Any:
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get())


def _copy(obj: Any) -> Any:
    graph = bpy.context.evaluated_depsgraph_get()
    mesh = bpy.data.meshes.new_from_object(
        _evaluated(obj), preserve_all_data_layers=True, depsgraph=graph
    )
    if mesh.shape_keys:
        holder = bpy.data.objects.new("Holder", mesh)
        positions = positions_of(mesh)
        holder.shape_key_clear()
        mesh.vertices.foreach_set("co", positions)
        bpy.data.objects.remove(holder)
    return mesh


def _follow(key: Any, original: Any) -> None:
    """The original keeps its actions and drivers, and hands its value on."""
    key.slider_min, key.slider_max, key.value = -10, 10, original.value
    curve = key.driver_add("value")
    curve.driver.type = "SUM"
    target = curve.driver.variables.new().targets[0]
    target.id_type = "KEY"
    target.id, target.data_path = original.id_data, original.path_from_id("value")
