"""Calls a Rust program with the official client. The arguments start its sidecar."""

import asyncio
import os
import sys
from pathlib import Path

from mcp import ClientSession, StdioServerParameters, stdio_client


async def ended(session, job):
    while True:
        status = (await session.call_tool("rust_job_status", job)).structured_content
        if status["state"] != "running":
            return status
        await asyncio.sleep(0.01)


async def check(session):
    await session.initialize()
    names = {tool.name for tool in (await session.list_tools()).tools}
    assert {
        "rust_studio_add",
        "rust_run_operation",
    } <= names and "rust_sessions" not in names

    heard = asyncio.Queue()

    async def hear(progress, total, message):
        heard.put_nowait((progress, total, message))

    added = await session.call_tool(
        "rust_studio_add", {"a": "2", "b": 3}, progress_callback=hear
    )
    assert added.structured_content == {"sum": 5}
    assert await heard.get() == (0.5, 1, "adding")
    refused = await session.call_tool("rust_studio_dress", {"approved": True})
    assert refused.is_error and "DCC_SKILLS_ALLOW_MUTATION" in refused.content[0].text

    mark = Path("mark").resolve()
    started = [
        await session.call_tool("rust_studio_wait", {"path": str(mark)}) for _ in "ab"
    ]
    first, second = (result.structured_content for result in started)
    await session.call_tool("rust_job_cancel", first)
    assert (await ended(session, first))["state"] == "cancelled"
    mark.touch()
    assert (await ended(session, second))["result"] == {"found": True}


async def main():
    server = StdioServerParameters(
        command=sys.argv[1], args=sys.argv[2:], env=dict(os.environ)
    )
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await asyncio.wait_for(check(session), 60)
    print("program checks passed")


asyncio.run(main())
