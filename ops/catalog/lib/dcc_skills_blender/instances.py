"""Objects in place of the instances that an exporter would drop, double or misplace."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from dcc_skills_runtime import OperationError

from .borrowing import change

GEOMETRY_ONLY = ("obj", "stl", "ply")
_MOST = 100_000
# An evaluated one of these shows its surface as an instance of a mesh.
_CURVES = ("CURVE", "FONT", "SURFACE")


@contextmanager
def made_real(objects: Sequence[Any], file_format: str) -> Iterator[list[Any]]:
    """Give the objects to export. New children hold the instances that others lose."""
    counts = Counter(owner for owner, _ in placed_by(set(objects)))
    owners = {obj for obj, count in counts.items() if _is_lost(obj, count, file_format)}
    total = sum(counts[owner] for owner in owners)
    if total > _MOST:
        raise OperationError(
            f"{total} instances would have to be written as objects, and the limit is "
            f"{_MOST}; realize them in the node tree, or export fewer objects",
            "unsupported",
        )
    meshes: dict[int, Any] = {}
    placed = []
    with ExitStack() as undo:
        added: list[Any] = []
        undo.callback(lambda: bpy.data.batch_remove([*added, *meshes.values()]))
        for owner, instance in placed_by(owners):
            key = instance.object.data.as_pointer()
            if key not in meshes:
                meshes[key] = _mesh_of(instance.object)
            local = owner.matrix_world.inverted_safe() @ instance.matrix_world
            placed.append((owner, instance.object.name, meshes[key], local))
        for number, (owner, name, mesh, local) in enumerate(placed, 1):
            child = bpy.data.objects.new(f"{name:.50}_{number}", mesh)
            added.append(child)
            # Unlike the object's own transform, this can hold a shear.
            child.parent, child.matrix_parent_inverse = owner, local
            bpy.context.scene.collection.objects.link(child)
        for owner in owners:
            _drop_instances(owner, undo)
        bpy.context.view_layer.update()
        # A format with no parents needs nothing of a curve whose surface has moved.
        is_flat = file_format in GEOMETRY_ONLY
        spent = {obj for obj in owners if is_flat and obj.type != "MESH"}
        yield [obj for obj in objects if obj not in spent] + added


def scatters(objects: Sequence[Any]) -> set[Any]:
    """Give the objects whose instances are neither their own surface nor a collection's."""
    counts = Counter(owner for owner, _ in placed_by(set(objects)))
    return {obj for obj, count in counts.items() if _is_lost(obj, count, "fbx")}


def placed_by(owners: set[Any]) -> Iterator[tuple[Any, Any]]:
    """Give each instance of a mesh that these place. It is valid only until the next."""
    graph = bpy.context.evaluated_depsgraph_get()
    for each in graph.object_instances if owners else ():
        is_mesh = each.is_instance and each.object.type == "MESH"
        if is_mesh and each.parent.original in owners:
            yield each.parent.original, each


def _mesh_of(obj: Any) -> Any:
    # `new_from_object` crashes on the instance of a metaball.
    mesh = obj.data.copy()
    for index, slot in enumerate(obj.material_slots[: len(mesh.materials)]):
        mesh.materials[index] = slot.material and slot.material.original
    return mesh


def _is_lost(owner: Any, count: int, file_format: str) -> bool:
    if owner.type == "META":
        return file_format in ("gltf", "glb")
    if owner.type in _CURVES and not _has(owner, "NODES"):
        return file_format in ("obj", "usd", "abc")
    if file_format == "obj":
        return False
    if file_format == "abc" and _has(owner, "PARTICLE_SYSTEM"):
        # It holds them with their motion.
        return False
    if owner.instance_type == "COLLECTION" and file_format not in GEOMETRY_ONLY:
        # The exporter keeps a collection's parents, rigs and keys, and no scatter in it.
        return count > _meshes_in(owner)
    return True


def _meshes_in(instancer: Any) -> int:
    source = instancer.instance_type == "COLLECTION" and instancer.instance_collection
    shown = (
        (obj for obj in source.all_objects if not obj.hide_viewport) if source else ()
    )
    return sum(_meshes_in(obj) + (obj.type in ("MESH", *_CURVES)) for obj in shown)


def _has(obj: Any, modifier_type: str) -> bool:
    return any(each.type == modifier_type for each in obj.modifiers)


def _drop_instances(owner: Any, undo: ExitStack) -> None:
    if owner.instance_type != "NONE":
        change(undo, owner, "instance_type", "NONE")
    for modifier in owner.modifiers:
        if modifier.type == "PARTICLE_SYSTEM":
            change(undo, modifier, "show_viewport", False)
            change(undo, modifier, "show_render", False)
    if owner.type in _CURVES or _has(owner, "NODES"):
        tree = _without_instances(owner)
        undo.callback(bpy.data.node_groups.remove, tree)
        undo.callback(setattr, owner.modifiers, "active", owner.modifiers.active)
        modifier = owner.modifiers.new("Export", "NODES")
        undo.callback(owner.modifiers.remove, modifier)
        modifier.node_group = tree


def _without_instances(owner: Any) -> Any:
    tree = bpy.data.node_groups.new("Export", "GeometryNodeTree")
    for side in "INPUT", "OUTPUT":
        if bpy.app.version >= (4, 0):
            kind = {"in_out": side, "socket_type": "NodeSocketGeometry"}
            tree.interface.new_socket("Geometry", **kind)
        else:
            getattr(tree, f"{side.lower()}s").new("NodeSocketGeometry", "Geometry")
    if owner.type == "MESH":
        rest = tree.nodes.new("GeometryNodeSeparateComponents")
        tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], rest.inputs[0])
    else:
        # One point, since the FBX exporter raises on a curve with no geometry.
        rest = tree.nodes.new("GeometryNodeMeshLine")
        rest.inputs["Count"].default_value = 1
    tree.links.new(rest.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    return tree
