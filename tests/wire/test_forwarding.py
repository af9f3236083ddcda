"""A skill's Python scripts hand their calls to a bridge of another language."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from raw_client import PATIENCE, clean_environment

pytestmark = pytest.mark.forwarded
MUTATE = {"DCC_SKILLS_ALLOW_MUTATION": "1"}


@pytest.fixture
def script(driver, project, tmp_path):
    """Gives a function that runs an operation's script, and gives its envelope."""

    def run(home, operation, params, **variables):
        file = project / f"skills/{driver.HOST}-probe/scripts/{operation}.py"
        done = subprocess.run(
            [sys.executable, file],
            input=json.dumps(params).encode(),
            env={**clean_environment(home), **variables},
            cwd=tmp_path,
            capture_output=True,
            timeout=PATIENCE,
            check=False,
        )
        assert done.stdout, done.stderr.decode()
        return json.loads(done.stdout)

    return run


@pytest.fixture
def core(driver, project, tmp_path):
    """Gives a function that makes calls through dcc-mcp-core, and gives MCP's results."""

    def run(home, *calls, route="subprocess", **variables):
        program, answers = Path(__file__).with_name("through_core.py"), tmp_path / "out"
        subprocess.run(
            [sys.executable, program, driver.HOST, route, json.dumps(calls), answers],
            env={**clean_environment(home), **variables},
            cwd=project,
            timeout=4 * PATIENCE,
            check=True,
        )
        return json.loads(answers.read_text("utf-8"))

    return run


def assert_tool_error(result, code):
    assert result["isError"] and code in json.dumps(result), result


def test_a_script_gives_the_bridges_result_or_error(probe, script):
    home, value = probe.bridge.home, {"日本": [1, None, 'it\'s "x"']}
    echoed = script(home, "echo", {"value": value})
    assert (echoed["success"], echoed["context"]) == (True, {"value": value})
    refused = script(home, "refuse", {"text": "één\ntwee", "code": "unsupported"})
    assert (refused["success"], refused["error"]) == (False, "unsupported")
    assert "één\ntwee" in refused["message"]
    assert script(home, "unfilled", {})["error"] == "not_implemented"


def test_a_script_checks_the_call_before_the_bridge_sees_it(probe, script):
    home, params = probe.bridge.home, {"file": probe.lines.name}
    ungated = script(home, "append_line", {**params, "text": "no switch"})
    assert ungated["error"] == "approval_required"
    mistyped = script(home, "append_line", {**params, "text": 5}, **MUTATE)
    assert mistyped["error"] == "invalid_params"
    assert script(home, "append_line", {**params, "text": "ran"}, **MUTATE)["success"]
    probe.assert_ran("ran")


@pytest.mark.parametrize("route", ["subprocess", "in_process"])
def test_dcc_mcp_core_reaches_the_bridge(probe, core, route):
    echoed, noted, refused = core(
        probe.bridge.home,
        ("echo", {"value": ["é", 2]}),
        ("append_line", {"file": str(probe.lines), "text": "ran"}),
        ("refuse", {"text": "not now", "code": "operation_failed"}),
        route=route,
        **MUTATE,
    )
    assert echoed["structuredContent"]["context"] == {"value": ["é", 2]}
    assert noted["structuredContent"]["context"] == {"main_thread": True}
    assert_tool_error(refused, "not now")
    probe.assert_ran("ran")


def test_with_no_host_there_is_no_session(script, core, tmp_path):
    assert script(tmp_path, "edition", {})["error"] == "no_session"
    assert_tool_error(*core(tmp_path, ("edition", {})), "no_session")


def test_with_two_hosts_the_session_is_ambiguous(probe, start, script, core):
    other = start().bridge
    shutil.copy(probe.bridge.session_file, other.session_file.parent)
    answer = script(other.home, "edition", {})
    assert answer["error"] == "ambiguous_session"
    assert all(b.session["id"] in answer["message"] for b in (probe.bridge, other))
    assert_tool_error(*core(other.home, ("edition", {})), "ambiguous_session")
