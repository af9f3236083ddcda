"""Saves a studio's folder of assets. `blender -b -P save_gate.py -- FOLDER`"""

import sys
from pathlib import Path

import bpy

FOLDER = Path(sys.argv[-1])


def picture(name, color):
    image = bpy.data.images.new(name, 8, 8)
    image.pixels = [*color, 1] * 64
    image.filepath_raw, image.file_format = str(FOLDER / name), "PNG"
    image.save()
    return image


def crate(name, image, *others):
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.ops.mesh.primitive_cube_add(location=(1, 0, 0), rotation=(0, 0, 0.3))
    material = bpy.data.materials.new("Paint")
    material.use_nodes = True
    nodes = material.node_tree.nodes
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = image
    material.node_tree.links.new(texture.outputs[0], nodes["Principled BSDF"].inputs[0])
    bpy.context.object.data.materials.append(material)
    for other in others:
        bpy.ops.mesh.primitive_cube_add(location=(-3, 0, 2))
        bpy.context.object.name = other
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / f"{name}.blend"))


crate("a_crate", picture("red.png", (1, 0, 0)))
crate("<img src=x onerror=alert(1)>", bpy.data.images["red.png"], "<b>Gem-noimp")
tiles = picture("tile.1001.png", (0, 1, 0))
tiles.source, tiles.filepath = "TILED", "//tile.<UDIM>.png"
tiles.tiles.new(1002)
crate("tiled", tiles)
bpy.data.images.remove(picture("tile.1002.png", (0, 0, 1)))
