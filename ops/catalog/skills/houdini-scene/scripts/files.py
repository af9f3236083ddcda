"""Start and open scenes."""

from __future__ import annotations

from typing import cast

import _houdini_scene as skill
import hou
from dcc_skills_common import scene_files
from dcc_skills_houdini import overview
from dcc_skills_runtime import houdini_assets

# Other warnings, such as of a parameter that a later version dropped, are common.
_LOSSES = ("Bad node type", "incomplete asset definition")


def new(*, discard_unsaved: bool) -> skill.SceneInfo:
    """Start an empty scene."""
    scene_files.protect_unsaved(hou.hipFile.hasUnsavedChanges(), discard_unsaved)
    hou.hipFile.clear(suppress_save_prompt=True)
    return cast("skill.SceneInfo", overview.describe())


def open_(*, file_path: str, discard_unsaved: bool) -> skill.SceneInfo:
    """Open a Houdini scene. Houdini has no way to leave its scripts out."""
    path = houdini_assets.literal(
        scene_files.find(file_path, ".hip", ".hiplc", ".hipnc")
    )
    scene_files.protect_unsaved(hou.hipFile.hasUnsavedChanges(), discard_unsaved)
    try:
        hou.hipFile.load(path, suppress_save_prompt=True)
    except hou.LoadWarning as warning:
        said = houdini_assets.reason(warning)
        if any(loss in said for loss in _LOSSES):
            message = f"{path} is open, and lacks nodes, so do not save it: {said}"
            raise skill.OperationError(message) from warning
    except hou.OperationFailed as error:
        message = f"cannot open {path}: {houdini_assets.reason(error)}"
        raise skill.OperationError(message) from error
    return cast("skill.SceneInfo", overview.describe())


if __name__ == "__main__":
    skill.run(new, open_)
