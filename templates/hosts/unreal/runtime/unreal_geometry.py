"""The meshes that Unreal's actors show, and their vertices."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import unreal  # type: ignore[import-not-found, import-untyped, unused-ignore]

from . import tally
from . import unreal_level as level
from .errors import OperationError


def of_actor(actor: unreal.Actor) -> Iterator[tuple[Any, unreal.SceneComponent]]:
    """Give an actor's static and skeletal meshes, each with its component."""
    for part in actor.get_components_by_class(unreal.MeshComponent.static_class()):
        # Such as the model that shows where a camera is.
        if part.is_editor_only:
            continue
        if isinstance(part, unreal.StaticMeshComponent):
            if part.static_mesh:
                yield part.static_mesh, part
        elif isinstance(part, unreal.SkeletalMeshComponent):
            skin = part.get_skeletal_mesh_asset()
            if skin:
                yield skin, part


def shape(mesh: unreal.StaticMesh | unreal.SkeletalMesh) -> tally.Shape:
    """Read source geometry. What is drawn is split at seams, and cut down by Nanite."""
    if not isinstance(mesh, unreal.StaticMesh):
        return _skeletal_shape(mesh)
    source = mesh.get_static_mesh_description(0)
    if not source:
        raise _no_source(mesh)
    editor = level.subsystem(unreal.StaticMeshEditorSubsystem)
    scale = editor.get_lod_build_settings(mesh, 0).build_scale3d
    sx, sy, sz = scale.x, scale.y, scale.z
    coordinates: list[float] = []
    corners = []
    index, wanted = 0, 3 * source.get_vertex_count()
    # Deleting a vertex leaves a gap among the ids.
    while len(coordinates) < wanted:
        vertex = unreal.VertexID(index)
        if source.is_vertex_valid(vertex):
            if not source.is_vertex_orphaned(vertex):
                corners.append(len(coordinates) // 3)
            point = source.get_vertex_position(vertex)
            coordinates += point.x * sx, point.y * sy, point.z * sz
        index += 1
    return tally.Shape(
        mesh.get_name(), coordinates, source.get_triangle_count(), corners
    )


def _skeletal_shape(mesh: unreal.SkeletalMesh) -> tally.Shape:
    api = level.plug_in(
        "Geometry Script", "GeometryScript_AssetUtils", "a skeletal mesh"
    )
    copy, outcome = api.GeometryScript_AssetUtils.copy_mesh_from_skeletal_mesh(
        mesh,
        api.DynamicMesh(),
        api.GeometryScriptCopyMeshFromAssetOptions(),
        api.GeometryScriptMeshReadLOD(),
    )
    if outcome != api.GeometryScriptOutcomePins.SUCCESS:
        raise _no_source(mesh)
    _, listed, _ = api.GeometryScript_MeshQueries.get_all_vertex_positions(copy, True)
    points = api.GeometryScript_List.convert_vector_list_to_array(listed)
    coordinates = [value for point in points for value in (point.x, point.y, point.z)]
    return tally.Shape(mesh.get_name(), coordinates, copy.get_triangle_count())


def _no_source(mesh: unreal.Object) -> OperationError:
    message = f"{mesh.get_path_name()} has no source geometry; it may be cooked"
    return OperationError(message)
