"""Start each server in a client's file as a desktop client does, and print its tools."""

import json
import sys
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters


async def main():
    for entry in json.loads(Path(sys.argv[1]).read_bytes())["mcpServers"].values():
        server = StdioServerParameters(
            command=entry["command"],
            args=entry["args"],
            env={**entry["env"], "PATH": ""},
            cwd="/",
        )
        async with Client(server, read_timeout_seconds=60) as client:
            names = [tool.name for tool in (await client.list_tools()).tools]
            status = await client.call_tool(f"{entry['args'][2]}_status", {})
            assert not status.is_error, status
            print(*names)


anyio.run(main)
