"""Draw the open scene, or imported files, from given viewpoints."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

import _blender_snapshot as skill
import bpy
from dcc_skills_blender import preview, shading
from dcc_skills_blender.borrowing import change
from dcc_skills_blender.textures import materials_of
from dcc_skills_common import staging
from dcc_skills_common.formats import format_of
from dcc_skills_runtime import blender_assets, blender_state


def draw(*, shots: list[skill.Shot]) -> skill.DrawResult:
    """Draw each shot, or say why not."""
    return {"errors": [_draw(shot) for shot in shots]}


def _draw(shot: skill.Shot) -> str:
    file, view = shot.get("file"), (shot["eye"], shot["target"])
    try:
        with ExitStack() as undo:
            undo.enter_context(blender_state.untouched())
            if file:
                undo.enter_context(blender_assets.imported(file, format_of(file)))
            _show_base_colors(undo)
            staging.write(
                Path(shot["picture"]),
                lambda path: preview.render(path, 360, 270, view),
                False,
            )
    except skill.OperationError as error:
        return str(error)
    return ""


def _show_base_colors(undo: ExitStack) -> None:
    """Workbench goes by a material's viewport colour, and by its active image node."""
    for material in materials_of(bpy.data.objects):
        base = shading.inputs_of(material)["base_color"]
        if base.value:
            undo.callback(setattr, material, "diffuse_color", material.diffuse_color[:])
            material.diffuse_color = (*base.value, 1)
        for node in material.node_tree.nodes if base.image else ():
            if node.type == "TEX_IMAGE" and node.image == base.image:
                change(undo, material.node_tree.nodes, "active", node)


if __name__ == "__main__":
    skill.run(draw)
