"""Lets Blender evaluate, import or export, and leaves the artist's scene as it was."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import bpy  # type: ignore[import-not-found, unused-ignore]

_CUSTOM_PROPERTY = re.compile(r'(.*)\["((?:[^"\\]|\\.)*)"\]')


@contextmanager
def untouched() -> Iterator[None]:
    """Keep the frame and unkeyed values, and call none of the artist's handlers."""
    with silent(), pose_kept():
        yield


@contextmanager
def silent() -> Iterator[None]:
    """Call none of the artist's handlers, any of which may change the scene."""
    lists = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
    kept = [(each, each[:]) for each in lists if isinstance(each, list)]
    for handlers, _ in kept:
        handlers.clear()
    try:
        yield
    finally:
        try:
            # Or they would be called for what is still to be evaluated.
            bpy.context.view_layer.update()
        finally:
            for handlers, functions in kept:
                handlers[:0] = functions


@contextmanager
def pose_kept() -> Iterator[None]:
    """Put back the frame and each unkeyed value, which a change of frame or scene wipes."""
    scene, layer = bpy.context.scene, bpy.context.view_layer
    layer.update()
    time = scene.frame_current, scene.frame_subframe
    # A marker sets the camera as a key would.
    places = [(scene, "camera")]
    for block, curves in _animated():
        places += [(block, path) for path in {curve.data_path for curve in curves}]
    kept = [(block, path, read(block, path)) for block, path in places]
    try:
        yield
    finally:
        if (scene.frame_current, scene.frame_subframe) != time:
            scene.frame_set(time[0], subframe=time[1])
        layer.update()
        for block, path, value in kept:
            if read(block, path) != value:
                write(block, path, value)
        layer.update()


@contextmanager
def pose_held() -> Iterator[None]:
    """Mute the curves that would move the scene from what it shows. Use `untouched` too."""
    frame = bpy.context.scene.frame_float
    with ExitStack() as undo:
        for block, curves in _animated():
            # A strip's value is blended with others, so no one curve tells it.
            is_mixed = bool(block.animation_data.nla_tracks)
            for curve in (curve for curve in curves if not curve.mute):
                value = read(block, curve.data_path)
                if isinstance(value, tuple) and curve.array_index < len(value):
                    value = value[curve.array_index]
                if value is not None and (is_mixed or value != curve.evaluate(frame)):
                    curve.mute = True
                    undo.callback(setattr, curve, "mute", False)
        yield


@contextmanager
def revealed(objects: Iterable[Any]) -> Iterator[None]:
    """Make objects visible and selectable. Blender evaluates none that is disabled."""
    layer = bpy.context.view_layer
    layer.update()
    selected = list(layer.objects.selected)
    selectable = set(bpy.context.selectable_objects)
    hidden = [obj for obj in objects if obj not in selectable]
    with ExitStack() as undo:
        if hidden:
            undo.callback(lambda: [obj.select_set(True) for obj in selected])
            # One visible collection is enough, whatever the object's others are.
            stage = bpy.data.collections.new("Revealed")
            undo.callback(bpy.data.collections.remove, stage)
            bpy.context.scene.collection.children.link(stage)
            for obj in hidden:
                stage.objects.link(obj)
                for flag in "hide_viewport", "hide_select":
                    if getattr(obj, flag):
                        setattr(obj, flag, False)
                        undo.callback(setattr, obj, flag, True)
            layer.update()
            for obj in hidden:
                if obj.hide_get():
                    obj.hide_set(False)
                    undo.callback(obj.hide_set, True)
        yield


def datablocks() -> Iterator[Any]:
    """Give all of the file's data."""
    for prop in bpy.data.bl_rna.properties:
        # From 5.1, `all_ids` lists the others again.
        if prop.type == "COLLECTION" and prop.identifier != "all_ids":
            yield from getattr(bpy.data, prop.identifier)


def curves_of(action: Any) -> list[Any]:
    """Give an action's curves. From 4.4 they are in layers."""
    if not getattr(action, "layers", None):
        return list(getattr(action, "fcurves", ()))
    strips = [strip for layer in action.layers for strip in layer.strips]
    return [c for strip in strips for bag in strip.channelbags for c in bag.fcurves]


def _animated() -> Iterator[tuple[Any, list[Any]]]:
    for owner in datablocks() if bpy.data.actions else ():
        for block in owner, getattr(owner, "node_tree", None):
            animation = getattr(block, "animation_data", None)
            if animation is not None:
                strips = [s for track in animation.nla_tracks for s in track.strips]
                for strip in strips:
                    strips += strip.strips
                actions = {each.action for each in (animation, *strips)} - {None}
                yield block, [curve for each in actions for curve in curves_of(each)]


def read(block: Any, path: str) -> Any:
    """Give the value that a curve's path names, or None."""
    try:
        value = block.path_resolve(path)
    except ValueError:
        return None
    is_list = hasattr(value, "__len__") and not isinstance(value, (str, set))
    return tuple(value) if is_list else value


def write(block: Any, path: str, value: Any) -> None:
    """Set the value that a curve's path names."""
    custom = _CUSTOM_PROPERTY.fullmatch(path)
    start, name = custom.groups() if custom else path.rpartition(".")[::2]
    # One value that takes no setting must not cost the artist all the others.
    with suppress(AttributeError, TypeError, ValueError):
        owner = block.path_resolve(start) if start else block
        if not custom:
            setattr(owner, name, value)
        elif isinstance(value, tuple):
            owner[bpy.utils.unescape_identifier(name)][:] = value
        else:
            owner[bpy.utils.unescape_identifier(name)] = value
        block.update_tag()
