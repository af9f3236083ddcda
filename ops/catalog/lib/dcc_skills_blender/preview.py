"""A Workbench render that leaves the scene alone."""

from __future__ import annotations

import itertools
import math
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
from dcc_skills_common.errors import reason
from dcc_skills_runtime import OperationError
from dcc_skills_runtime.blender_assets import in_window
from mathutils import Vector

from . import visibility
from .units import metres_per_unit

_SURFACES = {"MESH", "CURVES", "POINTCLOUD", "VOLUME", "GPENCIL", "GREASEPENCIL"}
# From the front right and above, so that a box shows three sides.
_TOWARDS_CAMERA = (1.0, -1.4, 0.9)
_MARGIN = 1.15
# Both black and white objects stand out against it.
_BACKGROUND = (0.05, 0.06, 0.08)


def render(path: Path, width: int, height: int, view: Any = None) -> str:
    """Write a PNG file, and name what drew it.

    `view` is where to stand and what to look at, in metres. With it, textures are shown.
    """
    source = bpy.context.scene
    with ExitStack() as undo:
        undo.callback(_remove_new_images, set(bpy.data.images))
        scene = _like(source)
        undo.callback(bpy.data.scenes.remove, scene)
        _configure(scene, path, width, height)
        _hold_only(scene.collection, visibility.visible())
        undo.enter_context(visibility.rendered_as_shown())
        scene.world = bpy.data.worlds.new("Preview")
        undo.callback(bpy.data.worlds.remove, scene.world)
        scene.world.color = _BACKGROUND
        layer = scene.view_layers[0]
        layer.use = True
        if scene.camera is None or view:
            lens = bpy.data.cameras.new("Preview")
            undo.callback(bpy.data.cameras.remove, lens)
            scene.camera = bpy.data.objects.new("Preview", lens)
            undo.callback(bpy.data.objects.remove, scene.camera)
            scene.collection.objects.link(scene.camera)
            if view:
                _aim(scene.camera, *(Vector(it) / metres_per_unit() for it in view))
                scene.display.shading.color_type = "TEXTURE"
                scene.render.image_settings.compression = 90
            else:
                _frame(scene.camera, width, height)
        try:
            with in_window():
                bpy.ops.render.render(
                    write_still=True, scene=scene.name, layer=layer.name
                )
        except RuntimeError as error:
            raise OperationError(f"the render failed: {reason(error)}") from error
    return "blender-workbench"


def _like(source: Any) -> Any:
    """Give a scene at the same moment, with its own settings and render result."""
    if source.rigidbody_world:
        # Only a copy has the simulation. In 3.4, it leaves each object with a false user.
        return source.copy()
    scene = bpy.data.scenes.new("Preview")
    scene.frame_current, scene.frame_subframe = (
        source.frame_current,
        source.frame_subframe,
    )
    scene.camera, ours, theirs = source.camera, scene.render, source.render
    ours.fps, ours.fps_base = theirs.fps, theirs.fps_base
    ours.use_simplify = theirs.use_simplify
    ours.simplify_subdivision_render = theirs.simplify_subdivision
    return scene


def _hold_only(collection: Any, objects: list[Any]) -> None:
    for child in list(collection.children):
        collection.children.unlink(child)
    held = set(collection.objects)
    for obj in held.difference(objects):
        collection.objects.unlink(obj)
    for obj in objects:
        if obj not in held:
            collection.objects.link(obj)


def _remove_new_images(before: set[Any]) -> None:
    for image in set(bpy.data.images) - before:
        bpy.data.images.remove(image)


def _configure(scene: Any, path: Path, width: int, height: int) -> None:
    output = scene.render
    output.engine = "BLENDER_WORKBENCH"
    output.filepath = str(path)
    output.resolution_x, output.resolution_y = width, height
    output.resolution_percentage = 100
    output.pixel_aspect_x = output.pixel_aspect_y = 1
    output.dither_intensity = 0
    output.use_border = output.use_stamp = output.use_multiview = False
    output.use_compositing = output.use_sequencer = output.use_freestyle = False
    output.film_transparent = False
    image = output.image_settings
    # From 5.0, the media type limits the formats.
    if hasattr(image, "media_type"):
        image.media_type = "IMAGE"
    image.file_format, image.color_mode, image.color_depth = "PNG", "RGB", "8"
    image.color_management = "FOLLOW_SCENE"
    view = scene.view_settings
    view.view_transform, view.look = "Standard", "None"
    view.exposure, view.gamma, view.use_curve_mapping = 0, 1, False
    shading = scene.display.shading
    shading.light, shading.color_type = "STUDIO", "MATERIAL"
    shading.show_object_outline = True


def _aim(camera: Any, eye: Any, target: Any) -> None:
    camera.location = eye
    camera.rotation_euler = (eye - target).to_track_quat("Z", "Y").to_euler()
    lens, distance = camera.data, (eye - target).length
    lens.sensor_fit, lens.angle_y = "VERTICAL", math.radians(30)
    lens.clip_start, lens.clip_end = distance / 100, distance * 200


def _frame(camera: Any, width: int, height: int) -> None:
    """Stand as near as still shows each corner of the scene's bounding box."""
    low, high = _bounding_box()
    centre, radius = (low + high) / 2, (high - low).length / 2
    turn = Vector(_TOWARDS_CAMERA).to_track_quat("Z", "Y")
    lens = camera.data
    # How far off centre a pixel looks, for each unit of depth.
    spread = lens.sensor_width / (lens.lens * max(width, height) * _MARGIN)
    distance = _MARGIN * radius
    for corner in itertools.product(*zip(low, high)):
        x, y, z = turn.inverted() @ (Vector(corner) - centre)
        distance = max(distance, z + 2 * max(abs(x) / width, abs(y) / height) / spread)
    camera.location = centre + turn @ Vector((0, 0, distance))
    camera.rotation_euler = turn.to_euler()
    lens.clip_start, lens.clip_end = (distance - radius) / 2, (distance + radius) * 2


def _bounding_box() -> tuple[Any, Any]:
    corners: list[Any] = []
    for placed in bpy.context.evaluated_depsgraph_get().object_instances:
        if placed.object.type in _SURFACES:
            matrix = placed.matrix_world
            corners += [matrix @ Vector(each) for each in placed.object.bound_box]
    if all(corner == corners[0] for corner in corners):
        corners = [Vector((-1, -1, -1)), Vector((1, 1, 1))]
    low, high = (Vector(tuple(map(end, zip(*corners)))) for end in (min, max))
    return low, high
