"""Export the sample scenes. Run inside Blender 3.4 or 5 with `-- OUT_DIR`."""

import os
import sys

import bpy


def cube(location=(0, 0, 0)):
    bpy.ops.mesh.primitive_cube_add(location=location)
    return bpy.context.object


def sphere(location=(0, 0, 0)):
    bpy.ops.mesh.primitive_uv_sphere_add(location=location)
    return bpy.context.object


def sphere_smooth():
    sphere()
    bpy.ops.object.shade_smooth()


def nested():
    """Off centre on every axis, so that a wrong up axis or unit shows in the box."""
    bpy.ops.object.empty_add(location=(1, 2, 3))
    root = bpy.context.object
    middle = cube((2, 0, 0))
    middle.parent = root
    sphere((0, 0, 4)).parent = middle


def instanced():
    mesh = cube().data
    for x in (3, 6):
        copy = bpy.data.objects.new("Copy", mesh)
        copy.location.x = x
        bpy.context.collection.objects.link(copy)


def subdivided():
    modifier = cube().modifiers.new("Subdivision", "SUBSURF")
    modifier.levels = modifier.render_levels = 1


def rigged():
    """A skinned cube whose animation holds the rest pose for the first frames."""
    bpy.ops.object.armature_add(location=(0, 2, 0))
    rig = bpy.context.object
    bone = rig.pose.bones[0]
    skin = cube((0, 0, 1))
    skin.parent = rig
    skin.vertex_groups.new(name=bone.name).add(range(8), 1.0, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = rig
    for frame, x in ((1, 0), (5, 0), (20, 3)):
        bone.location.x = x
        bone.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_end = 20
    bpy.context.scene.frame_set(1)


def camera_light():
    cube()
    bpy.ops.object.camera_add(location=(0, -8, 0))
    bpy.ops.object.light_add(location=(4, 0, 6))


def two_materials():
    """glTF stores this cube as two primitives, which share positions."""
    mesh = cube().data
    for name in ("Red", "Blue"):
        mesh.materials.append(bpy.data.materials.new(name))
    mesh.polygons[0].material_index = 1


SCENES = (
    sphere,
    sphere_smooth,
    cube,
    nested,
    instanced,
    subdivided,
    rigged,
    camera_light,
    two_materials,
)


def export(stem):
    ops = bpy.ops
    ops.export_scene.fbx(filepath=stem + ".fbx")
    ops.export_scene.gltf(filepath=stem + ".glb", export_apply=True)
    ops.export_scene.gltf(
        filepath=stem + ".gltf", export_apply=True, export_format="GLTF_SEPARATE"
    )
    ops.wm.obj_export(filepath=stem + ".obj")
    # These two exporters act on the selection in Blender 3.4.
    ops.object.select_all(action="SELECT")
    if bpy.app.version < (4, 1):
        ops.export_mesh.stl(filepath=stem + ".stl")
        ops.export_mesh.ply(filepath=stem + ".ply")
    else:
        ops.wm.stl_export(filepath=stem + ".stl")
        ops.wm.ply_export(filepath=stem + ".ply")
    if bpy.app.build_options.usd:
        ops.wm.usd_export(filepath=stem + ".usd", export_subdivision="TESSELLATE")
    if bpy.app.build_options.alembic:
        ops.wm.alembic_export(filepath=stem + ".abc", end=1, apply_subdiv=True)


def main():
    (out_dir,) = sys.argv[sys.argv.index("--") + 1 :]
    os.makedirs(out_dir, exist_ok=True)
    for build in SCENES:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        build()
        export(os.path.join(os.path.abspath(out_dir), build.__name__))


if __name__ == "__main__":
    main()
