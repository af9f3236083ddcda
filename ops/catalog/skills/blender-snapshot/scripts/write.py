"""Write all that a scene or an imported file holds."""

from __future__ import annotations

from typing import Any

import _blender_snapshot as skill
import bpy
from dcc_skills_blender import visibility, workspace
from dcc_skills_blender.rigs import with_rigs
from dcc_skills_blender.snapshot import describe
from dcc_skills_common import snapshot
from dcc_skills_common.formats import format_of
from dcc_skills_runtime import blender_assets, blender_state


def of_scene(*, file_path: str, overwrite: bool) -> skill.OfSceneResult:
    """Write the objects that an export would take."""
    with blender_state.untouched(), workspace.object_mode():
        objects = with_rigs(visibility.visible())
        path = snapshot.write(file_path, lambda it: describe(objects, it), overwrite)
    return {"file_path": path}


def of_imports(*, files: list[str], folder: str) -> skill.OfImportsResult:
    """Write each file as Blender imports it."""

    def imported(file: str, arrays: snapshot.Arrays) -> dict[str, Any]:
        known = set(bpy.data.actions)
        with blender_assets.scratch_scene() as scene:
            blender_assets.import_file(file, format_of(file))
            objects = blender_assets.own_objects(scene)
            return describe(objects, arrays, set(bpy.data.actions) - known)

    return {"imports": snapshot.write_each(files, folder, imported)}


if __name__ == "__main__":
    skill.run(of_scene, of_imports)
