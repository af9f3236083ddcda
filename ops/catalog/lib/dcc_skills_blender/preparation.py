"""Changes a scene, for the length of an export, so that the exporter loses nothing."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from . import casts, clips, instances, losses, morphs, mounts, shear, textures
from .borrowing import change
from .exporters import GLTF
from .padding import padded
from .tree import Item, items_of


@dataclass
class Ready:
    """What to select and to write."""

    objects: list[Any]
    items: list[Item]
    clips: list[clips.Clip]
    dropped: list[str]
    # How many more objects the file has than the scene.
    added: int


def choose_modifiers(objects: Sequence[Any], applies: bool, undo: ExitStack) -> None:
    """Some exporters go by the viewport's switch, and some by the render's."""
    for modifier in (it for obj in objects for it in obj.modifiers):
        is_shown = modifier.show_viewport and (applies or modifier.type == "ARMATURE")
        change(undo, modifier, "show_viewport", is_shown)
        change(undo, modifier, "show_render", is_shown)


def prepare(
    chosen: Sequence[Any],
    file_format: str,
    animation: str,
    way: str | None,
    undo: ExitStack,
) -> Ready:
    """`way` is what becomes of textures. `undo` puts everything back."""
    is_fbx, takes_clips = file_format == "fbx", file_format in ("fbx", *GLTF)
    objects = undo.enter_context(instances.made_real(chosen, file_format))
    if is_fbx:
        objects += casts.copied(objects, undo)
    # Before the shape keys are rebuilt, since the old ones hold the actions.
    found = clips.find(items_of(objects), animation, samples=takes_clips)
    dropped = []
    if takes_clips:
        objects += shear.split(objects, undo)
    if takes_clips or file_format == "usd":
        dropped = morphs.rebuild(_every_object(objects), undo)
    if is_fbx:
        objects = mounts.separate(objects, undo)
    items = items_of(objects)
    dropped += losses.of(items, found, file_format, way)
    if takes_clips or file_format in ("obj", "usd"):
        needs_files = file_format in ("fbx", "obj") and way != "linked"
        textures.expose(_every_object(objects), file_format, needs_files, undo)
    added = len(objects) - len(chosen)
    if file_format == "ply":
        objects = padded(objects, undo)
    return Ready(objects, items, found, dropped, added)


def _every_object(objects: Sequence[Any]) -> list[Any]:
    """With those in instanced collections."""
    return list(dict.fromkeys(item.obj for item in items_of(objects)))
