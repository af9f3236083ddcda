"""Start, open and save scenes."""

from __future__ import annotations

from pathlib import Path

import _blender_scene as skill
import bpy
from dcc_skills_blender import changes, overview
from dcc_skills_common import staging
from dcc_skills_common.errors import reason


def new(*, discard_unsaved: bool) -> skill.SceneInfo:
    """Start an empty scene."""
    _protect_unsaved(discard_unsaved)
    bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)
    return _loaded()


def open_(*, file_path: str, discard_unsaved: bool) -> skill.SceneInfo:
    """Open a .blend file."""
    path = Path(file_path if Path(file_path).suffix else f"{file_path}.blend")
    if not path.is_file():
        raise skill.OperationError(f"there is no file {path}")
    _protect_unsaved(discard_unsaved)
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise skill.OperationError(f"cannot open {path}: {reason(error)}") from error
    return _loaded()


def save(*, file_path: str | None, overwrite: bool) -> skill.SaveResult:
    """Save a .blend file."""
    own = Path(bpy.data.filepath) if bpy.data.filepath else None
    path = staging.completed(file_path, ".blend") if file_path else own
    if path is None:
        raise skill.OperationError("the scene was never saved, so it needs `file_path`")
    if path.suffix.lower() != ".blend":
        message = f"{path} must end in .blend; for other formats, use io.export_file"
        raise skill.OperationError(message, "invalid_params")
    is_own = own is not None and own.resolve() == path.resolve()
    staging.require_free(path, overwrite or is_own)
    if is_own and bpy.data.version[:2] > bpy.app.version[:2]:
        made_by = ".".join(map(str, bpy.data.version[:2]))
        raise skill.OperationError(
            f"{path} was saved by Blender {made_by}, and this older one drops what it "
            "does not know; pass another `file_path`"
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(path), check_existing=False)
    except (OSError, RuntimeError) as error:
        raise skill.OperationError(f"cannot save {path}: {reason(error)}") from error
    return {
        "file_path": bpy.data.filepath,
        "bytes": Path(bpy.data.filepath).stat().st_size,
        "total_object_count": len(bpy.context.scene.objects),
    }


def _protect_unsaved(discard: bool) -> None:
    if not discard and changes.is_unsaved():
        raise skill.OperationError(
            "the scene, or an image painted in it, has unsaved changes; "
            "save them, or pass `discard_unsaved: true` to lose them"
        )


def _loaded() -> skill.SceneInfo:
    info: skill.SceneInfo = overview.describe()
    # Blender clears its own flag only after this call has returned.
    info["unsaved_changes"] = False
    return info


if __name__ == "__main__":
    skill.run(new, open_, save)
