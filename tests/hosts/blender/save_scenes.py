"""Save scenes that are easy to miscount. Run inside Blender 3.4 or 5 with `-- OUT_DIR`."""

import os
import sys

import bpy


def cube(location=(0, 0, 0)):
    bpy.ops.mesh.primitive_cube_add(location=location)
    return bpy.context.object


def move(target, channel, value):
    """Key a move along X, and leave the scene at its end."""
    target.keyframe_insert(channel, frame=1)
    getattr(target, channel).x = value
    target.keyframe_insert(channel, frame=20)
    bpy.context.scene.frame_end = 20
    bpy.context.scene.frame_set(20)


def loose_rig():
    bpy.ops.object.armature_add()
    rig, skin = bpy.context.object, cube((0, 0, 1))
    skin.vertex_groups.new(name=rig.pose.bones[0].name).add(range(8), 1.0, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = rig
    return rig, skin


def rigged():
    rig, skin = loose_rig()
    skin.parent = rig
    return rig


def hidden_rig():
    rigged().hide_set(True)


def posed():
    move(rigged().pose.bones[0], "location", 3)


def bone_prop():
    rig, prop = rigged(), cube((5, 0, 0))
    prop.parent, prop.parent_type = rig, "BONE"
    prop.parent_bone = rig.pose.bones[0].name


def moved():
    cube()
    move(cube((3, 0, 0)), "location", 10)


def hidden_parent():
    bpy.ops.object.empty_add()
    carrier = bpy.context.object
    cube().parent = cube((3, 0, 0)).parent = carrier
    move(carrier, "location", 10)
    carrier.hide_set(True)


def wires():
    cube().data.vertices.add(1)
    bpy.ops.curve.primitive_bezier_circle_add(radius=4)


def main():
    (out_dir,) = sys.argv[sys.argv.index("--") + 1 :]
    for build in loose_rig, hidden_rig, posed, bone_prop, moved, hidden_parent, wires:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        build()
        path = os.path.join(os.path.abspath(out_dir), f"{build.__name__}.blend")
        bpy.ops.wm.save_as_mainfile(filepath=path)


if __name__ == "__main__":
    main()
