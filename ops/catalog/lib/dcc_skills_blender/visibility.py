"""What the viewport shows, which exports and previews go by."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy


def visible() -> list[Any]:
    """Give the objects that the current view layer shows."""
    layer = bpy.context.view_layer
    layer.update()
    return [obj for obj in layer.objects if obj.visible_get()]


@contextmanager
def rendered_as_shown() -> Iterator[None]:
    """Give each setting that has a twin for the viewport that twin's value."""
    twins = [(each, "hide_render", "hide_viewport") for each in bpy.data.collections]
    for obj in bpy.data.objects:
        twins.append((obj, "hide_render", "hide_viewport"))
        twins.append((obj, "show_instancer_for_render", "show_instancer_for_viewport"))
        for modifier in obj.modifiers:
            twins.append((modifier, "show_render", "show_viewport"))
            if modifier.type in ("SUBSURF", "MULTIRES"):
                twins.append((modifier, "render_levels", "levels"))
    with ExitStack() as undo:
        for owner, name, twin in twins:
            if getattr(owner, name) != getattr(owner, twin):
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, getattr(owner, twin))
        yield
