"""The official TypeScript clients in real Blender, and the conformance suite."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from proxy import authorized
from scenarios import SPHERE, assert_holds_a_sphere
from studio import MUTATION, TOKEN
from waiting import PATIENCE

CLIENTS = {
    "v1": {"major": 1},
    "v2": {"major": 2},
    "v2-2026": {
        "major": 2,
        "options": {"versionNegotiation": {"mode": {"pin": "2026-07-28"}}},
    },
}


@pytest.fixture(scope="module")
def modules():
    return Path(os.environ["TEST_NODE_MODULES"]).resolve()


@pytest.fixture(scope="module")
def node(shared, modules):
    def run(*arguments, stdin=""):
        done = subprocess.run(
            [modules / ".bin/node", *arguments],
            env={**shared.env, **MUTATION, "NODE_PATH": str(modules)},
            cwd=shared.folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def blender(shared):
    return shared.launch("blender")


@pytest.fixture(scope="module")
def url(shared):
    return shared.listen("blender", env=MUTATION)


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("client", CLIENTS)
def test_create_export_and_count(
    shared, blender, node, url, tmp_path, client, transport
):
    path = shared.project / tmp_path.name / "ball.fbx"
    calls = [
        ("blender_mesh_create_sphere", {}),
        ("blender_scene_new", {"discard_unsaved": True, "approved": True}),
        ("blender_mesh_create_sphere", {"name": "Ball", "approved": True}),
        ("blender_io_export_fbx", {"file_path": str(path), "approved": True}),
        ("blender_scene_list", {}),
        ("blender_scene_stats", {}),
    ]
    serve = ["serve", "--host", "blender", "--root", str(shared.project)]
    server = {
        "stdio": {"stdio": {"command": shared.binary, "args": serve}},
        "http": {"url": url, "token": TOKEN},
    }[transport]
    plan = json.dumps({**CLIENTS[client], **server, "calls": calls})
    refusal, *results = json.loads(
        node(Path(__file__).with_name("client.cjs"), stdin=plan)
    )
    assert refusal["isError"]
    assert refusal["content"][0]["text"].startswith("approval_required")
    assert not any(result.get("isError") for result in results), results
    assert results[-1]["structuredContent"].items() >= SPHERE.items()
    assert_holds_a_sphere(shared, path)


@pytest.mark.parametrize(
    "scenario",
    [
        "server-initialize",
        "ping",
        "tools-list",
        "resources-list",
        "dns-rebinding-protection",
    ],
)
def test_conformance(node, modules, url, tmp_path, scenario):
    with authorized(url) as proxy:
        options = ("--url", proxy, "--scenario", scenario, "--output-dir", tmp_path)
        node(modules / ".bin/conformance", "server", *options)
    (report,) = tmp_path.rglob("checks.json")
    assert {check["status"] for check in json.loads(report.read_text())} == {"SUCCESS"}
