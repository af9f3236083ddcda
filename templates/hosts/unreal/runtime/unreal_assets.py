"""Import a file into the open level and count it, in Unreal Engine 5.6 and later."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import unreal  # type: ignore[import-not-found, import-untyped, unused-ignore]

from . import tally
from . import unreal_geometry as geometry
from . import unreal_importers as importers
from . import unreal_level as level
from .errors import OperationError
from .stats import SceneStats

_METHOD = (
    "Top-level actors, and the distinct vertex positions in the source geometry of "
    "each static mesh and unposed skeletal mesh, summed over its placements."
)


@contextmanager
def imported(
    file_path: str | os.PathLike[str], file_format: str, *, keep_in: str = ""
) -> Iterator[list[unreal.Actor]]:
    """Give the actors of a file, then remove them and the assets that it brought.

    With `keep_in`, a new content folder for the assets, all stays unless the block fails.
    """
    folder = keep_in or f"/Game/DccSkillsScratch_{secrets.token_hex(4)}"
    before, kept = set(level.actors()), False
    with unreal.ScopedEditorTransaction("Import"), level.selection_kept():
        try:
            yield importers.load(
                os.path.abspath(file_path), file_format, folder, before
            )
            kept = bool(keep_in)
        finally:
            if not kept:
                level.destroy(level.added_since(before))
                _delete(folder)


def scene_stats(actors: Iterable[unreal.Actor]) -> SceneStats:
    """Count actors, hidden ones too. One whose parent is not given is top-level."""
    chosen = set(actors)
    totals = tally.Tally(level.METRES_PER_UNIT, tally.Z_UP_LEFT_HANDED)
    shapes: dict[Any, tally.Shape] = {}
    for actor in chosen:
        for mesh, component in geometry.of_actor(actor):
            if mesh not in shapes:
                shapes[mesh] = geometry.shape(mesh)
            for transform in _placements(component):
                totals.place(shapes[mesh], _rows(transform))
    return totals.stats(
        top_level=sum(a.get_attach_parent_actor() not in chosen for a in chosen),
        total=len(chosen),
        counted_by=f"Unreal Engine {level.version()}",
        method=_METHOD,
    )


def _placements(component: unreal.SceneComponent) -> list[Any]:
    if isinstance(component, unreal.InstancedStaticMeshComponent):
        indices = range(component.get_instance_count())
        return [component.get_instance_transform(i, world_space=True) for i in indices]
    return [component.get_world_transform()]


def _rows(transform: unreal.Transform) -> list[tuple[float, ...]]:
    matrix = transform.to_matrix()
    planes = matrix.x_plane, matrix.y_plane, matrix.z_plane, matrix.w_plane
    return list(zip(*((plane.x, plane.y, plane.z) for plane in planes)))


def _delete(folder: str) -> None:
    assets = level.subsystem(unreal.EditorAssetSubsystem)
    if assets.does_directory_exist(folder):
        # To delete an asset that an undo step holds, Unreal clears the whole history.
        unreal.SystemLibrary.cancel_transaction(0)
        if not assets.delete_directory(folder):
            raise OperationError(f"cannot remove {folder}; the Output Log says why")
