"""The official Python client and the standard catalog, in headless Blender."""

import json

import pytest
from scenarios import assert_shows_a_sphere, clear, create_export_and_count
from studio import MUTATION


@pytest.fixture(scope="module")
def agent(shared):
    shared.launch("blender")
    return shared.stdio("blender", env=MUTATION)


def test_create_export_and_count(shared, agent, route, tmp_path):
    client = shared.connect("blender", *route, env=MUTATION)
    folder = shared.project / tmp_path.name
    create_export_and_count(shared, client, folder / 'new dir/it\'s "x".fbx')


def test_compact_mode_runs_an_operation(shared, agent):
    clear(agent)
    compact = shared.stdio("blender", "--compact", env=MUTATION)
    cube = {"operation_key": "mesh.create_cube", "params": {"location": "[2,2,2]"}}
    assert compact.call("run_operation", **cube, approved=True)["name"] == "Cube"
    assert agent.evaluate("list(bpy.data.objects['Cube'].location)") == [2, 2, 2]


def test_a_new_scene_does_not_discard_an_agents_edit(agent):
    clear(agent)
    agent.call("mesh_create_cube", name="Work", approved=True)
    assert "unsaved" in agent.refused("operation_failed", "scene_new", approved=True)
    assert agent.object_names() == ["Work"]
    agent.call("scene_save", file_path="shots/work.blend", approved=True)
    agent.call("scene_new", approved=True)
    assert agent.object_names() == []


def test_the_native_catalog_pages_with_no_switch(shared, agent):
    clear(agent)
    reader = shared.stdio("blender")
    assert "bpy" in [
        item["name"] for item in reader.call("native_api_catalog")["items"]
    ]
    first = reader.call("native_api_catalog", path="bpy.ops.mesh", limit=5)
    second = reader.call("native_api_catalog", path="bpy.ops.mesh", limit=5, offset=4)
    assert (len(first["items"]), first["next_offset"]) == (5, 5)
    assert first["items"][4] == second["items"][0]
    found = reader.call("native_api_catalog", path="bpy.ops.mesh", query="UV_SPHERE")
    (item,) = found["items"]
    assert "radius" in item["signature"]
    assert reader.call("native_api_catalog", path=item["name"])["items"] == [item]
    assert agent.object_names() == []


@pytest.mark.parametrize("target", ["active_viewport", "scene_viewer", "dcc_window"])
def test_with_no_window_a_capture_is_refused(agent, target):
    assert "view.render" in agent.refused("unsupported", "view_capture", target=target)


def test_with_no_window_a_render_shows_the_scene(agent):
    assert_shows_a_sphere(agent, "view_render", width=160, height=90)


# Last, since such a scene is slow to clear.
def test_fifty_thousand_objects_come_in_pages(agent):
    clear(agent)
    code = (
        "import bpy\n"
        "crowd = bpy.data.collections.new('Crowd')\n"
        "for n in range(50_000):\n"
        "    crowd.objects.link(bpy.data.objects.new(f'N{n:05}', None))\n"
        "bpy.context.scene.collection.children.link(crowd)"
    )
    agent.call(
        "run_operation",
        operation_key="probe.read",
        params={"code": code},
        timeout=600,
    )
    first = agent.call("scene_list")
    assert (len(first["objects"]), first["total"]) == (100, 50_000)
    assert len(json.dumps(first)) < 25_000
    second = agent.call("scene_list", offset=first["next_offset"], limit=1)
    assert [found["name"] for found in second["objects"]] == ["N00100"]
    last = agent.call("scene_list", offset=49_999)
    assert (last["objects"][0]["name"], last["next_offset"]) == ("N49999", None)
