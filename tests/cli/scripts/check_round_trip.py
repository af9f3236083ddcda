"""Exports through one sidecar and inspects through others. The argument is dcc-skills."""

import asyncio
import os
import sys

from dcc_mcp_core import SceneStats
from mcp import ClientSession, StdioServerParameters, stdio_client


async def call(host, tool, **arguments):
    command = {"command": sys.argv[1], "args": ["serve", "--host", host]}
    server = StdioServerParameters(**command, env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        result = await session.call_tool(
            f"{host}_{tool}", {**arguments, "approved": True}
        )
    assert not result.is_error, result
    return result.structured_content


async def main():
    ball = await call("blender", "mesh_create_sphere")
    file = {"file_path": "ball.fbx"}
    exported = await call("blender", "io_export_fbx", objects=[ball["name"]], **file)
    produced = SceneStats.from_dict(exported["stats"])
    assert produced.vertex_count == 482
    for verifier in "blender", "files":
        observed = await call(verifier, "fbx_verifier_import_and_inspect", **file)
        assert produced.matches(SceneStats.from_dict(observed)), observed
    print("round trips passed")


asyncio.run(main())
