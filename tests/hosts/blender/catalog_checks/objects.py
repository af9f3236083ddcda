"""Primitives, transforms, keys and materials."""

import math

import bpy

from .support import call, check, cube, empty, near, refused, selection, world


@check
def a_used_name_gets_a_suffix():
    first, second, third = cube("A"), cube("A"), cube("Z")
    assert call("object.rename", name="Z", new_name="A")["name"] == "A.002"
    assert call("object.rename", name="A", new_name="A")["name"] == "A"
    assert [first.name, second.name, third.name] == ["A", "A.001", "A.002"]
    assert call("object.duplicate", name="A.001")["name"] == "A.003"
    long = [cube("箱" * 100).name for _ in range(2)]
    assert long[0].endswith("箱") and long[1].endswith("箱.001")
    made = [call("material.create", name="M")["name"] for _ in range(2)]
    assert made == bpy.data.materials.keys() == ["M", "M.001"]


@check
def lengths_are_metres():
    bpy.context.scene.unit_settings.scale_length = 0.01
    for key, params, size in [
        ("sphere", {"radius": 0.5}, (1, 1, 1)),
        ("cube", {"size": 3}, (3, 3, 3)),
        ("cylinder", {"radius": 2, "height": 5}, (4, 4, 5)),
        ("plane", {"size": 7}, (7, 7, 0)),
    ]:
        name = call(f"mesh.create_{key}", location=[1, 2, 3], **params)["name"]
        obj = bpy.data.objects[name]
        bpy.context.view_layer.update()
        near(obj.location, (100, 200, 300))
        near(obj.dimensions / 100, size)
        near(call("object.get", name=name)["dimensions"], size)
        assert any(loop.uv.length for loop in obj.data.uv_layers[0].data)


@check
def transforms_hold_in_every_rotation_mode():
    parent, child = cube("Parent"), cube("Child")
    parent.location, parent.rotation_euler, parent.scale = (1, 2, 3), (1, 0, 2), [2] * 3
    call("object.set_parent", name="Child", parent="Parent")
    parent.rotation_euler.y, child.delta_location = 0.5, (1, 0, 0)
    child.delta_rotation_euler, child.delta_scale = (0, 0.3, 0), (2, 2, 2)
    wanted = {"location": [4, 5, 6], "rotation": [10, 20, 30], "scale": [1, 2, 3]}
    for mode in "XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE":
        child.rotation_mode = mode
        for space in "local", "world":
            told = call("object.set_transform", name="Child", space=space, **wanted)
            location, turn, scale = getattr(child, f"matrix_{space}").decompose()
            found = [*location, *map(math.degrees, turn.to_euler()), *scale]
            near(found, [4, 5, 6, 10, 20, 30, 1, 2, 3], 1e-3)
            near([v for part in wanted for v in told[space][part]], found, 1e-3)
    call("object.set_transform", name="Parent", rotation=[0, 0, 720])
    near([*parent.location, parent.rotation_euler.z], (1, 2, 3, 4 * math.pi))
    refused("mesh.create_cube", "beyond", "invalid_params", location=[1e39, 0, 0])
    assert len(bpy.data.objects) == 2


@check
def reparenting_keeps_the_world_transform():
    left, right, child = cube("Left"), cube("Right"), cube("Child", location=[1, 2, 3])
    left.location, left.rotation_euler, left.scale = (5, 0, 0), (1, 2, 3), (1, 2, 3)
    right.location, right.hide_viewport = (0, 7, 0), True
    child.rotation_euler = (0.3, 0.2, 0.1)
    before = world(child)
    for parent in "Left", "Right", None:
        call("object.set_parent", name="Child", parent=parent)
        assert child.parent == (parent and bpy.data.objects[parent])
        near(world(child), before)
    call("object.set_parent", name="Child", parent="Right", keep_world_transform=False)
    near(child.matrix_world.translation, (1, 9, 3))
    refused("object.set_parent", "under it", name="Right", parent="Child")
    refused("object.set_parent", "itself", name="Right", parent="Right")


@check
def a_copy_is_independent():
    root, child = cube("Root", location=[1, 0, 0]), cube("Child", location=[0, 4, 0])
    call("object.set_parent", name="Child", parent="Root")
    child.modifiers.new("Mirror", "MIRROR").mirror_object = root
    call("animation.set_key", name="Root", frame=1, location=[1, 0, 0])
    copy = bpy.data.objects[call("object.duplicate", name="Root")["name"]]
    (twig,) = copy.children
    near(world(twig), world(child))
    assert twig.data != child.data and twig.modifiers[0].mirror_object == copy
    keyed = call("animation.set_key", name=copy.name, frame=9, location=[9, 0, 0])
    assert keyed["keyed_frame_count"] == 2
    bpy.context.scene.frame_set(9)
    near([root.location.x, copy.location.x], [1, 9])
    call("object.delete", objects=["Root", "Child"])
    assert set(bpy.data.objects) == {copy, twig}


@check
def keys_animate_only_what_was_given():
    obj, scene = cube("Crate"), bpy.context.scene
    refused(
        "animation.set_key", "at least one", "invalid_params", name="Crate", frame=1
    )
    call("animation.set_key", name="Crate", frame=1, rotation=[0, 0, 90])
    near([obj.rotation_euler.z], [math.pi / 2])
    call("animation.set_key", name="Crate", frame=11, rotation=[0, 0, 0])
    call("animation.set_key", name="Crate", frame=11, rotation=[0, 0, 450])
    near([scene.frame_current, obj.rotation_euler.z], [1, math.pi / 2])
    obj.location.x = 3
    scene.frame_set(6)
    near([obj.location.x, math.degrees(obj.rotation_euler.z)], [3, 270], 0.01)


@check
def a_material_reaches_only_the_named_objects():
    crate = cube("Crate")
    for name in "Old", "Older":
        crate.data.materials.append(bpy.data.materials.new(name))
    twin = crate.copy()
    bpy.context.scene.collection.objects.link(twin)
    empty("Group")
    call("material.create", name="Glass", color=[0, 0, 1, 0.25], roughness=0.1)
    inputs = bpy.data.materials["Glass"].node_tree.nodes["Principled BSDF"].inputs
    near(inputs["Base Color"].default_value, (0, 0, 1))
    near([inputs[name].default_value for name in ("Alpha", "Roughness")], (0.25, 0.1))
    refused("material.assign", "'Glass'", material="glas", objects=["Crate"])
    refused("material.assign", "surface", material="Glass", objects=["Crate", "Group"])
    assert crate.material_slots.keys() == ["Old", "Older"]
    call("material.assign", material="Glass", objects=["Crate"])
    assert crate.material_slots.keys() == ["Glass", "Glass"]
    assert twin.material_slots.keys() == ["Old", "Older"]


@check
def the_artist_stays_in_edit_mode():
    edited, other = cube("Edited"), cube("Other")
    call("scene.select", objects=["Other", "Edited"])
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    assert call("scene.stats")["vertex_count"] == 52
    for key, params in [
        ("mesh.create_plane", {}),
        ("material.create", {}),
        ("material.assign", {"material": "Material", "objects": ["Edited"]}),
        ("object.set_transform", {"name": "Edited", "location": [1, 0, 0]}),
        ("object.set_parent", {"name": "Other", "parent": "Plane"}),
        ("animation.set_key", {"name": "Edited", "frame": 1, "scale": [1, 1, 1]}),
        ("view.render", {"width": 32, "height": 32}),
        ("object.duplicate", {"name": "Edited", "new_name": "Copy"}),
        ("io.export_fbx", {"file_path": "a.fbx", "objects": ["Edited"]}),
        ("io.import_file", {"file_path": "a.fbx"}),
        ("scene.save", {"file_path": "a"}),
    ]:
        call(key, **params)
        assert (edited.mode, other.mode) == ("EDIT", "EDIT"), key
        assert selection() == ({"Edited", "Other"}, edited), key
    assert len(edited.data.polygons) == 24 and edited.active_material
    for name in "Copy", "Edited.001":
        assert len(bpy.data.objects[name].data.vertices) == 26
    call("object.delete", objects=["Edited"])
    assert other.mode == "OBJECT" and len(other.data.vertices) == 26
