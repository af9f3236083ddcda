"""Read the open scene."""

from __future__ import annotations

from typing import cast

import _blender_scene as skill
import bpy
from dcc_skills_blender import libraries, overview, workspace
from dcc_skills_blender.objects import type_of
from dcc_skills_common import listing
from dcc_skills_runtime import blender_assets


def info() -> skill.SceneInfo:
    """Give the scene in brief."""
    return cast("skill.SceneInfo", overview.describe())


def list_(
    *,
    offset: int,
    limit: int,
    type: skill.ObjectType | None,
    name_contains: str | None,
    selected_only: bool,
) -> skill.ListResult:
    """Give one page of the matching objects."""
    selected = set(workspace.selected())
    return listing.page(
        ((obj.name, obj) for obj in bpy.context.scene.objects),
        type_of=type_of,
        parent_of=lambda obj: obj.parent.name if obj.parent else None,
        is_selected=selected.__contains__,
        offset=offset,
        limit=limit,
        type=type,
        name_contains=name_contains,
        selected_only=selected_only,
    )


def stats() -> skill.SceneStats:
    """Count the scene."""
    objects = list(bpy.context.scene.objects)
    counted = blender_assets.object_stats(objects)
    libraries.note(counted, objects + libraries.missing_collections())
    return counted


if __name__ == "__main__":
    skill.run(info, list_, stats)
