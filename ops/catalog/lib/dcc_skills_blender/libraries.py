"""Data that is linked from another file, and was not found there."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

import bpy
from dcc_skills_runtime.blender_state import datablocks
from dcc_skills_runtime.stats import SceneStats

# Without one of these, an object has the right shape and the wrong look.
_LOOKS = (
    bpy.types.Material,
    bpy.types.Image,
    bpy.types.ShaderNodeTree,
    bpy.types.World,
)


def missing(users: Iterable[Any], *, looks: bool = True) -> list[str]:
    """Name each library, with its data, that these lack. Blender shows nothing for it."""
    passed_over = (bpy.types.Scene, *(() if looks else _LOOKS))
    absent = set(filter(is_missing, datablocks() if bpy.data.libraries else ()))
    if not absent:
        return []
    uses: dict[Any, list[Any]] = {}
    for block, its_users in bpy.data.user_map().items():
        for user in its_users:
            uses.setdefault(user, []).append(block)
    needed = list(users)
    seen = set(needed)
    for block in needed:
        more = [b for b in uses.get(block, ()) if not isinstance(b, passed_over)]
        needed += [each for each in more if each not in seen]
        seen.update(more)
    return sorted(f"{b.name!r} from {b.library.filepath}" for b in absent & seen)


def note(stats: SceneStats, users: Iterable[Any]) -> None:
    """Add what is missing to the counts, if anything is."""
    absent = missing(users)
    if absent:
        stats.extra["missing_linked_data"] = absent


def missing_collections() -> list[Any]:
    """Give the open scene's collections that hold nothing since their file is gone."""
    return list(filter(is_missing, bpy.context.scene.collection.children_recursive))


def is_missing(block: Any) -> bool:
    """Say whether data is linked, and was not found."""
    if block.library is None:
        return False
    if hasattr(block, "is_missing"):
        return bool(block.is_missing)
    # Blender 3.4 does not tell.
    path = bpy.path.abspath(block.library.filepath)
    return not (block.library.packed_file or os.path.isfile(path))
