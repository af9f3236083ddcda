"""Where an image's pixels are, and materials in which FBX and OBJ exporters find them."""

from __future__ import annotations

import os
import tempfile
from array import array
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.node_shader_utils import (  # type: ignore[import-not-found, unused-ignore]
    PrincipledBSDFWrapper,
)

from . import shading
from .borrowing import change

_COMMON = (".png", ".jpg", ".jpeg", ".tga")
# Each slot's texture, as the exporters' own view of a material names it.
_WRAPPED = {
    "base_color": "base_color_texture",
    "metallic": "metallic_texture",
    "roughness": "roughness_texture",
    "emission": "emission_color_texture",
    "alpha": "alpha_texture",
    "normal": "normalmap_texture",
}


def materials_of(objects: Iterable[Any]) -> list[Any]:
    """Give the materials in these objects' slots."""
    found = (slot.material for obj in objects for slot in obj.material_slots)
    return list(dict.fromkeys(filter(None, found)))


def path_of(image: Any, tile: Any = None) -> str:
    """Give the path of an image's file, or of a tile's: by default the first."""
    path = bpy.path.abspath(image.filepath, library=image.library)
    if image.source == "TILED":
        number = (tile or image.tiles[0]).number
        place = f"u{(number - 1001) % 10 + 1}_v{(number - 1001) // 10 + 1}"
        path = path.replace("<UDIM>", str(number)).replace("<UVTILE>", place)
    return str(os.path.normpath(path.replace("\\", "/")))


def is_painted(image: Any) -> bool:
    """Say whether an image's pixels are in no file."""
    return bool(image.is_dirty or image.source == "GENERATED" and not image.packed_file)


def is_missing(image: Any) -> bool:
    """Say whether there are no pixels to be had."""
    return not (
        is_painted(image) or image.packed_file or os.path.isfile(path_of(image))
    )


def file_bytes(image: Any) -> bytes:
    """Give a painted or packed image as a file's content."""
    return _as_png(image) if is_painted(image) else bytes(image.packed_file.data)


def _as_png(image: Any) -> bytes:
    pixels = array("f", [0.0]) * len(image.pixels)
    image.pixels.foreach_get(pixels)
    copy = bpy.data.images.new(
        "Copy", *image.size, alpha=True, float_buffer=image.is_float
    )
    try:
        copy.colorspace_settings.name = image.colorspace_settings.name
        copy.pixels.foreach_set(pixels)
        with tempfile.TemporaryDirectory() as folder:
            copy.filepath_raw, copy.file_format = (
                os.path.join(folder, "copy.png"),
                "PNG",
            )
            copy.save()
            return Path(copy.filepath_raw).read_bytes()
    finally:
        bpy.data.images.remove(copy)


def expose(
    objects: Iterable[Any], file_format: str, needs_files: bool, undo: ExitStack
) -> None:
    """Lend objects plainer materials, where the exporter would not find what theirs hold.

    For FBX and OBJ, each picture must be a file that is linked straight to a Principled BSDF.
    """
    objects, files, stand_ins = list(objects), _Files(undo), {}
    for material in filter(shading.has_nodes, materials_of(objects)):
        inputs, (node, _, _) = shading.inputs_of(material), shading.shader_of(material)
        is_found = (
            node is not None
            and node == PrincipledBSDFWrapper(material).node_principled_bsdf
        )
        # An older glTF exporter stops at a UDIM image, and is given its first tile.
        is_tiled = any(
            it.image and it.image.source == "TILED" for it in inputs.values()
        )
        is_gltf = file_format in ("glb", "gltf")
        by_files = needs_files or (is_gltf and is_tiled and bpy.app.version < (4, 1))
        if (
            is_gltf
            and not by_files
            and (node is None or node.type == "BSDF_PRINCIPLED")
        ):
            continue
        # FBX and OBJ cannot say which channel of a picture a slot reads.
        images = {
            slot: files.of(each.image) if by_files else each.image
            for slot, each in inputs.items()
            if slot in _WRAPPED
            and each.image
            and (
                each.channel is None
                or (slot, each.channel) == ("alpha", 3)
                or file_format not in ("fbx", "obj")
            )
        }
        is_seen = all(
            it.is_direct
            for slot, it in inputs.items()
            if it.value or (slot in images and file_format != "usd")
        )
        is_kept = all(image == inputs[slot].image for slot, image in images.items())
        if not (is_found and is_seen and is_kept):
            stand_ins[material] = _stand_in(material, undo)
            _fill(stand_ins[material], material, inputs, images)
    for slot in (slot for obj in objects for slot in obj.material_slots):
        if slot.material in stand_ins:
            change(undo, slot, "material", stand_ins[slot.material])


def _stand_in(material: Any, undo: ExitStack) -> Any:
    """Not a copy, after which Blender 3.4 would count each image's users wrongly."""
    name = material.name
    if material.library is None:
        change(undo, material, "name", f"~{name}")
    made = bpy.data.materials.new(name)
    undo.callback(bpy.data.materials.remove, made)
    made.use_nodes, made.use_backface_culling = True, material.use_backface_culling
    return made


def _fill(
    made: Any, original: Any, inputs: dict[str, shading.Input], images: dict[str, Any]
) -> None:
    old = PrincipledBSDFWrapper(original)
    new = PrincipledBSDFWrapper(made, is_readonly=False)
    node = new.node_principled_bsdf
    for own, given in zip(node.inputs, getattr(old.node_principled_bsdf, "inputs", ())):
        own.default_value = given.default_value
    for slot, each in inputs.items():
        if slot == "emission" and (each.value or slot in images):
            node.inputs["Emission Strength"].default_value = (
                old.emission_strength if each.is_direct and each.image else 1
            )
        if each.value and slot in _WRAPPED:
            socket = shading.socket_of(node, slot)
            socket.default_value = (
                (*each.value, 1) if socket.type == "RGBA" else each.value[0]
            )
    named = {_WRAPPED[slot]: image for slot, image in images.items()}
    if old.specular_texture and old.specular_texture.image:
        named["specular_texture"] = old.specular_texture.image
    for name, image in named.items():
        texture, given = getattr(new, name), getattr(old, name)
        # The wrapper's own setter would change the image's colour space.
        texture.node_image.image = image
        if given and given.image:
            texture.extension = given.extension
            texture.copy_mapping_from(given)
    for slot in (it for it in images if inputs[it].channel is not None):
        _pick_channel(node, slot, inputs[slot].channel)
    if "normal" in images:
        new.normalmap_strength = old.normalmap_strength


def _pick_channel(principled: Any, slot: str, channel: Any) -> None:
    tree, socket = principled.id_data, shading.socket_of(principled, slot)
    picture = socket.links[0].from_node
    if picture.type != "TEX_IMAGE":
        return
    if channel == 3:
        tree.links.new(picture.outputs["Alpha"], socket)
    else:
        channels = tree.nodes.new("ShaderNodeSeparateColor")
        tree.links.new(picture.outputs["Color"], channels.inputs[0])
        tree.links.new(channels.outputs[channel], socket)


class _Files:
    """Gives each image as one that has a file, under a name that no other has."""

    def __init__(self, undo: ExitStack) -> None:
        self._undo = undo
        self._folder = Path(undo.enter_context(tempfile.TemporaryDirectory()))
        self._known: dict[Any, Any] = {}
        self._taken: dict[str, Any] = {}

    def of(self, image: Any) -> Any:
        if image not in self._known:
            self._known[image] = image if is_missing(image) else self._with_file(image)
        return self._known[image]

    def _with_file(self, image: Any) -> Any:
        path = Path(path_of(image))
        # FBX importers read few formats.
        is_recoded = (
            is_painted(image)
            or path.suffix.lower() not in _COMMON
            and image.size[0]
            and not image.is_float
        )
        is_inside = is_recoded or bool(image.packed_file)
        owner = image if is_inside else path
        suffix = (
            ".png" if is_recoded else path.suffix or f".{image.file_format.lower()}"
        )
        stem = path.stem if image.filepath else bpy.path.clean_name(image.name)
        name, number = stem + suffix, 1
        while self._taken.setdefault(name.lower(), owner) != owner:
            number += 1
            name = f"{stem}_{number}{suffix}"
        if not is_inside and name == path.name and image.source == "FILE":
            return image
        (self._folder / name).write_bytes(
            _as_png(image)
            if is_recoded
            else file_bytes(image)
            if is_inside
            else path.read_bytes()
        )
        loaded = bpy.data.images.load(str(self._folder / name))
        self._undo.callback(bpy.data.images.remove, loaded)
        return loaded
