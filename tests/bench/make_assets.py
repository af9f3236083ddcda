"""Writes the benchmarks' assets, in Blender: `grids VERTICES OBJECTS` or `props COUNT`."""

import math
import os
import sys

import bpy


def grids(vertices, objects):
    side = round(math.sqrt(vertices)) - 1
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side)
    first = bpy.context.object
    first.data.polygons.foreach_set("use_smooth", [True] * len(first.data.polygons))
    for number in range(1, objects):
        other = bpy.data.objects.new(f"Grid{number}", first.data.copy())
        other.location.x = 3 * number
        bpy.context.scene.collection.objects.link(other)
    bpy.ops.export_scene.gltf(filepath=f"{vertices}x{objects}.glb")
    bpy.ops.export_scene.fbx(filepath=f"{vertices}x{objects}.fbx")


def props(count):
    os.mkdir(str(count))
    bpy.ops.mesh.primitive_uv_sphere_add()
    bpy.context.object.data.materials.append(bpy.data.materials.new("Paint"))
    for number in range(count):
        bpy.context.object.location.x = number / count
        bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath(f"{count}/{number}.blend"))


bpy.data.batch_remove(list(bpy.data.objects))
what, *numbers = sys.argv[sys.argv.index("--") + 1 :]
{"grids": grids, "props": props}[what](*map(int, numbers))
