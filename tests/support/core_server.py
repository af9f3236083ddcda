"""The real dcc-mcp-core on loopback, and the official MCP client to call it with."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


@contextlib.contextmanager
def serve(host, skills, *, in_process, python=sys.executable):
    """Yield a function that makes a list of `(tool, arguments)` calls."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DCC_MCP_REGISTRY_DIR"] = scratch
        os.environ["DCC_MCP_PYTHON_EXECUTABLE"] = python
        for feature in (
            "TELEMETRY",
            "DEFAULT_SKILL_PATHS",
            "FILE_LOGGING",
            "JOB_PERSISTENCE",
        ):
            os.environ[f"DCC_MCP_DISABLE_{feature}"] = "1"
        import dcc_mcp_core as core
        from dcc_mcp_core.host import QueueDispatcher

        config = core.McpHttpConfig(port=0)
        config.gateway_port, config.admin_enabled = 0, False
        folders = [os.path.abspath("skills")]
        server = core.create_skill_server(
            host, config, extra_paths=folders, accumulated=False
        )
        dispatcher = QueueDispatcher()
        if in_process:
            server.set_in_process_executor(
                core.HostExecutionBridge().as_inprocess_executor()
            )
            server.attach_dispatcher(dispatcher)
        for skill in skills:
            server.load_skill(skill)
        handle = server.start()
        assert handle.mcp_url().startswith("http://127.0.0.1:")

        def call(calls):
            answers = Path(scratch, "answers.json")
            command = [python, __file__, handle.mcp_url(), json.dumps(calls), answers]
            with subprocess.Popen(command) as client:
                while client.poll() is None:
                    dispatcher.tick(16)
                    time.sleep(0.005)
            assert client.returncode == 0
            return json.loads(answers.read_text())

        try:
            yield call
        finally:
            handle.shutdown()


async def _call(url, calls):
    from mcp import ClientSession
    from mcp.client.streamable_http import streamable_http_client

    async with (
        streamable_http_client(url) as streams,
        ClientSession(*streams[:2]) as session,
    ):
        await session.initialize()
        results = [
            await session.call_tool(tool, arguments) for tool, arguments in calls
        ]
    return [result.model_dump(mode="json", by_alias=True) for result in results]


if __name__ == "__main__":
    import asyncio

    url, calls, answers = sys.argv[1:]
    results = asyncio.run(asyncio.wait_for(_call(url, json.loads(calls)), 120))
    Path(answers).write_text(json.dumps(results))
