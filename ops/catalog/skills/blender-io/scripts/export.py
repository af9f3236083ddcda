"""Export objects to an exchange format."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import _blender_io as skill
import bpy
from dcc_skills_blender import (
    instances,
    libraries,
    names,
    preparation,
    visibility,
    workspace,
)
from dcc_skills_blender.exporters import Exporter
from dcc_skills_blender.objects import with_descendants
from dcc_skills_blender.rigs import with_rigs
from dcc_skills_common import staging
from dcc_skills_common.formats import format_of, require_fbx
from dcc_skills_runtime import blender_assets, blender_state

# These hold a sample for each frame, and no pose apart from them.
_SAMPLED = ("usd", "abc")


def export_fbx(
    *, file_path: str, objects: list[skill.Name] | None, overwrite: bool
) -> skill.ExportedFile:
    """Export to FBX."""
    require_fbx(file_path, "; for other formats, use io.export_file")
    return export_file(
        file_path=file_path,
        objects=objects,
        overwrite=overwrite,
        animation="clips",
        apply_modifiers=True,
        textures=None,
    )


def export_file(
    *,
    file_path: str,
    objects: list[skill.Name] | None,
    overwrite: bool,
    animation: str,
    apply_modifiers: bool,
    textures: str | None,
) -> skill.ExportedFile:
    """Export to the format that the extension names."""
    target, file_format = Path(file_path), format_of(file_path)
    exporter = Exporter(file_format, textures, animation != "none")
    staging.require_free(target, overwrite)
    with ExitStack() as undo:
        undo.enter_context(blender_state.untouched())
        chosen = _chosen(objects)
        if file_format not in instances.GEOMETRY_ONLY:
            chosen = with_rigs(chosen)
        undo.enter_context(workspace.object_mode())
        undo.enter_context(blender_state.revealed(chosen))
        preparation.choose_modifiers(chosen, apply_modifiers, undo)
        if file_format in instances.GEOMETRY_ONLY:
            undo.enter_context(blender_state.pose_held())
        else:
            # These formats hold the keys, and their exporters go by those.
            scene = bpy.context.scene
            is_sampled = file_format in _SAMPLED
            scene.frame_set(scene.frame_start if is_sampled else scene.frame_current)
        stats = blender_assets.object_stats(chosen)
        libraries.note(stats, chosen)
        if (
            file_format in instances.GEOMETRY_ONLY
            and not stats.extra["raw_vertex_count"]
        ):
            message = f"there is no geometry to export, and {file_format} holds no more"
            raise skill.OperationError(message)
        ready = preparation.prepare(
            chosen, file_format, animation, exporter.textures, undo
        )
        stats.extra["total_object_count"] += ready.added
        workspace.select(ready.objects, ready.objects[0])
        try:
            side_files = staging.write(
                target,
                lambda path: exporter.write(path, ready.items, ready.clips),
                overwrite,
            )
        except skill.OperationError as error:
            # Blender 5.0's glTF and FBX exporters stop at a material that is missing.
            absent = stats.extra.get("missing_linked_data")
            if not absent:
                raise
            message = f"{error}; linked data is missing: {', '.join(absent[:5])}"
            raise skill.OperationError(message, error.operation_code) from error
    return {
        "file_path": str(target),
        "format": file_format,
        "bytes": target.stat().st_size,
        "side_files": [str(path) for path in side_files],
        "dropped": ready.dropped,
        "stats": stats.to_dict(),
    }


def _chosen(objects: list[str] | None) -> list[Any]:
    if objects is None:
        chosen: list[Any] = visibility.visible()
        missing = libraries.missing(
            chosen + libraries.missing_collections(), looks=False
        )
    else:
        chosen = with_descendants(names.find_objects(objects))
        missing = libraries.missing(chosen, looks=False)
    if missing:
        raise skill.OperationError(
            f"the export would lack linked data that is missing: {', '.join(missing[:5])}"
        )
    if not chosen:
        raise skill.OperationError("the scene has no visible object to export")
    return chosen


if __name__ == "__main__":
    skill.run(export_fbx, export_file)
