"""Serves a new verifier with dcc-mcp-core inside Blender, and calls it over MCP.

The argument is a Python that has dcc-mcp-core and the MCP client.
"""

import os
import subprocess
import sys
from pathlib import Path

import bpy

PYTHON = sys.argv[-1]
WHERE = "import dcc_mcp_core; print(dcc_mcp_core.__path__[0], end='')"
sys.path.append(
    os.path.dirname(subprocess.check_output([PYTHON, "-c", WHERE], text=True))
)
sys.path.append(str(Path(__file__).parents[2] / "support"))


def document():
    kinds = "objects", "meshes", "materials", "scenes", "collections", "actions"
    names = {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}
    layer = bpy.context.view_layer
    return names, layer.objects.selected.keys(), layer.objects.active.name


def main():
    import core_server

    sphere = os.path.abspath("a sphere.fbx")
    bpy.ops.mesh.primitive_uv_sphere_add()
    bpy.ops.export_scene.fbx(filepath=sphere, use_selection=True)
    before = document()
    tool, skills = "blender_fbx_verifier__import_and_inspect", ["blender-fbx-verifier"]
    with core_server.serve("blender", skills, in_process=True, python=PYTHON) as call:
        found, missing = call(
            [(tool, {"file_path": sphere}), (tool, {"file_path": "no.fbx"})]
        )

    stats = found["structuredContent"]["context"]
    counts = stats["object_count"], stats["vertex_count"], stats["has_mesh"]
    assert counts == (1, 482, True), found
    assert missing["isError"] and "no.fbx" in str(missing), missing
    assert document() == before
    print("verifier checks passed")


main()
