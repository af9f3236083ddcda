"""Blender's exporters, set to write the selection as the scene shows it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import bpy
from dcc_skills_common.errors import reason
from dcc_skills_runtime import OperationError
from dcc_skills_runtime.blender_assets import first_operator

from . import fbx_takes, gltf_clips, gltf_materials
from .clips import Clip
from .gltf_file import GltfFile
from .gltf_nodes import Nodes
from .textures import materials_of
from .tree import Item
from .units import metres_per_unit

GLTF = ("glb", "gltf")
_OPERATORS = {
    "fbx": ("export_scene.fbx",),
    "glb": ("export_scene.gltf",),
    "gltf": ("export_scene.gltf",),
    "obj": ("wm.obj_export",),
    "stl": ("wm.stl_export", "export_mesh.stl"),
    "ply": ("wm.ply_export", "export_mesh.ply"),
    "usd": ("wm.usd_export",),
    "abc": ("wm.alembic_export",),
}
# What each format can do with textures. Its first way is its usual one.
_TEXTURES = {
    "fbx": ("embedded", "copied", "linked"),
    "glb": ("embedded",),
    "gltf": ("copied",),
    "obj": ("copied", "linked"),
    "usd": ("copied", "linked"),
}


class Exporter:
    """Exports the selected objects to one format."""

    def __init__(
        self, file_format: str, textures: str | None, is_animated: bool
    ) -> None:
        self._format = file_format
        self._operator = first_operator(
            _OPERATORS[file_format], f"exporter for {file_format}"
        )
        ways = _TEXTURES.get(file_format, (textures,))
        self.textures = textures or ways[0]
        if self.textures not in ways:
            message = (
                f"in {file_format}, textures can be only {' or '.join(map(str, ways))}"
            )
            raise OperationError(message, "unsupported")
        known = self._operator.get_rna_type().properties
        wanted = _options(file_format, self.textures, is_animated)
        self._options = {key: value for key, value in wanted.items() if key in known}
        has_unit = file_format in ("fbx", *GLTF) or "global_scale" in self._options
        if metres_per_unit() != 1 and not (
            has_unit or file_format == "usd" and _has_pxr()
        ):
            raise OperationError(
                f"this scene's unit is {metres_per_unit()} m, which Blender's {file_format} "
                "exporter would write as 1 m; export FBX or glTF instead",
                "unsupported",
            )

    def write(self, path: Path, items: Sequence[Item], clips: Sequence[Clip]) -> None:
        """Write the file. Only FBX and glTF take the clips."""
        is_fbx = self._format == "fbx"
        options = (
            {**self._options, "bake_anim": bool(clips)} if is_fbx else self._options
        )
        try:
            with fbx_takes.written(items, clips) if is_fbx else nullcontext():
                outcome = self._operator(filepath=str(path), **options)
        except RuntimeError as error:
            raise OperationError(f"the export failed: {reason(error)}") from error
        if "FINISHED" not in outcome:
            raise OperationError("the exporter gave up")
        if self._format in GLTF:
            file = GltfFile(path)
            nodes = Nodes(file.json, items)
            nodes.place()
            gltf_clips.add(file, nodes, clips)
            gltf_materials.restore(file.json, materials_of(item.obj for item in items))
            if metres_per_unit() != 1:
                file.scale(metres_per_unit())
            file.save()
        elif self._format == "usd" and metres_per_unit() != 1:
            _state_unit(path)


def _has_pxr() -> bool:
    # As a module, Blender keeps its libraries off the path until it is asked.
    getattr(bpy.utils, "expose_bundled_modules", lambda: None)()
    return find_spec("pxr") is not None


def _state_unit(path: Path) -> None:
    from pxr import Sdf  # type: ignore[import-not-found, import-untyped, unused-ignore]

    layer = Sdf.Layer.FindOrOpen(str(path))
    layer.pseudoRoot.SetInfo("metersPerUnit", metres_per_unit())
    layer.Save()


def _options(
    file_format: str, textures: str | None, is_animated: bool
) -> dict[str, Any]:
    """Each is passed to the exporters that have it."""
    options: dict[str, Any] = {
        "use_selection": True,
        "export_selected_objects": True,
        "selected_objects_only": True,
        "selected": True,
        "use_active_scene": True,
        "as_background_job": False,
        "export_format": "GLB" if file_format == "glb" else "GLTF_SEPARATE",
        "export_cameras": True,
        "export_lights": True,
        # The stats count meshes as the viewport evaluates them, at the current frame.
        "export_apply": True,
        "export_current_frame": True,
        "export_rest_position_armature": False,
        "apply_subdiv": True,
        "export_subdivision": "TESSELLATE",
        "evaluation_mode": "VIEWPORT",
        # These would add objects that the scene does not have.
        "add_leaf_bones": False,
        "root_prim_path": "",
        "convert_world_material": False,
        "export_animations": False,
        "bake_anim_simplify_factor": 0,
        # Otherwise each FBX node has a scale of 100.
        "apply_scale_options": "FBX_SCALE_ALL",
        "export_all_influences": True,
        "export_vertex_color": "ACTIVE",
        "export_all_vertex_colors": True,
        "export_normals": True,
        "export_pbr_extensions": True,
        "embed_textures": textures == "embedded",
        # A relative path would start from the staging folder.
        "path_mode": "ABSOLUTE" if textures == "linked" else "COPY",
    }
    if file_format == "usd":
        options.update(export_animation=is_animated)
        if textures == "linked":
            options.update(
                export_textures=False, export_textures_mode="KEEP", relative_paths=False
            )
    elif file_format != "fbx":
        options.update(global_scale=metres_per_unit())
    if file_format == "obj":
        options.update(export_colors=True)
    if file_format == "abc" and not is_animated:
        options.update(
            start=bpy.context.scene.frame_start, end=bpy.context.scene.frame_start
        )
    return options
