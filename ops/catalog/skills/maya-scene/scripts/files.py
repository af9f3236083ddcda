"""Start and open scenes."""

from __future__ import annotations

from typing import cast

import _maya_scene as skill
from dcc_skills_common import scene_files
from dcc_skills_common.errors import reason
from dcc_skills_maya import overview
from dcc_skills_runtime import maya_assets
from maya import cmds


def new(*, discard_unsaved: bool) -> skill.SceneInfo:
    """Start an empty scene."""
    scene_files.protect_unsaved(
        bool(cmds.file(query=True, modified=True)), discard_unsaved
    )
    cmds.file(new=True, force=True)
    return cast("skill.SceneInfo", overview.describe())


def open_(*, file_path: str, discard_unsaved: bool) -> skill.SceneInfo:
    """Open a Maya scene. Its script nodes run, since one of them holds the frame range."""
    path = maya_assets.literal(scene_files.find(file_path, ".ma", ".mb"))
    scene_files.protect_unsaved(
        bool(cmds.file(query=True, modified=True)), discard_unsaved
    )
    # Maya keeps this setting. Left on, a missing reference opens a dialog.
    prompts = bool(cmds.file(query=True, prompt=True))
    try:
        cmds.file(path, open=True, force=True, prompt=False)
    except RuntimeError as error:
        raise skill.OperationError(f"cannot open {path}: {reason(error)}") from error
    finally:
        cmds.file(prompt=prompts)
    return cast("skill.SceneInfo", overview.describe())


if __name__ == "__main__":
    skill.run(new, open_)
