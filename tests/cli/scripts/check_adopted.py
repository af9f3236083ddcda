"""Calls the adopted skill blender-objects over MCP. The argument is dcc-skills."""

import asyncio
import os
import sys

from mcp import ClientSession, StdioServerParameters, stdio_client


async def main():
    command = {"command": sys.argv[1], "args": ["serve", "--host", "blender"]}
    server = StdioServerParameters(**command, env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()

        async def call(tool, **arguments):
            result = await session.call_tool(f"blender_{tool}", arguments)
            assert not result.is_error, result
            return result.structured_content

        await call("objects_create_object", name="Crate", approved=True)
        # This one had no schema, so its parameters come from its signature.
        place = [1, 2, 3]
        await call("objects_move_object", name="Crate", location=place, approved=True)
        assert (await call("objects_get_object_info", name="Crate"))[
            "location"
        ] == place
        assert (await call("object_get", name="Crate"))["world"]["location"] == place
    print("adopted calls passed")


asyncio.run(main())
