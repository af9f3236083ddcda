"""Where a call that writes files may write, and what a path's text means."""

import json

import pytest
from clients import GENERATIONS
from mcp.types import ListRootsResult, Root
from studio import MUTATION


@pytest.fixture(scope="module")
def host(shared):
    return shared.launch("plain")


@pytest.fixture(scope="module")
def agent(shared, host):
    return shared.stdio("plain", env=MUTATION)


def write(agent, path, **more):
    return agent.call("probe_write", file_path=str(path), approved=True, **more)


def refusal(agent, path, code="approval_required", **more):
    params = {"file_path": str(path), "approved": True, **more}
    return agent.refused(code, "probe_write", **params)


def test_no_way_leads_out_of_the_project(shared, agent, tmp_path):
    project, outside = shared.project, tmp_path / "x.fbx"
    (project / "folder-link").symlink_to(tmp_path)
    (project / "file-link").symlink_to(outside)
    (project / "a/b").mkdir(parents=True)
    (project / "deep-link").symlink_to(project / "a/b")
    for path in [
        "../x.fbx",
        outside,
        "folder-link/x.fbx",
        "file-link",
        "missing/../../x.fbx",
        "folder-link/../x.fbx",
        "deep-link/../../x.fbx",
        f"{project}-too/x.fbx",
    ]:
        said = refusal(agent, path)
        assert str(project) in said and "--root" in said
    refusal(agent, "inside.fbx", more=[str(outside)])
    params = {"operation_key": "probe.write", "params": {"file_path": str(outside)}}
    agent.refused("approval_required", "run_operation", approved=True, **params)
    assert "--root" in agent.call("validate_operation", **params)["approval"]
    assert not [*tmp_path.iterdir(), *shared.folder.rglob("*.fbx")]
    write(agent, "deep-link/inside.fbx")
    assert (project / "a/b/inside.fbx").exists()


def test_a_read_and_the_command_line_are_not_confined(shared, agent, tmp_path):
    path = str(tmp_path / "x")
    assert agent.call("probe_echo", file_path=path) == {"file_path": path}
    call = ["call", "--host", "plain", "probe.write", "--approve", "--params"]
    done = shared.run(*call, json.dumps({"file_path": path}), env=MUTATION)
    assert (tmp_path / "x").exists(), done.stderr


def test_the_flag_adds_a_root(shared, host, tmp_path):
    env = {**MUTATION, "HOME": str(tmp_path)}
    (tmp_path / "out").mkdir()
    agent = shared.stdio("plain", "--root", "~/out", env=env)
    assert agent.call("status")["roots"] == [str(shared.project), str(tmp_path / "out")]
    write(agent, "~/out/a")
    assert (tmp_path / "out/a").exists()
    refusal(agent, "~/a")


@pytest.mark.parametrize("mode", GENERATIONS)
def test_the_clients_roots_count(shared, host, tmp_path, mode):
    declared = tmp_path / "é 100%"
    declared.mkdir()

    async def roots(_):
        return ListRootsResult(roots=[Root(uri=declared.as_uri())])

    agent = shared.stdio("plain", env=MUTATION, mode=mode, list_roots_callback=roots)
    write(agent, declared / "a")
    assert (declared / "a").read_text() == "x", "it runs once"
    assert str(declared) in refusal(agent, tmp_path / "a")


@pytest.mark.parametrize(
    "text", ["C:\\a.fbx", "C:/a.fbx", "res://a.tscn", "https://a/b", "~other/a", "a\\b"]
)
def test_what_is_no_path_here_is_refused(shared, agent, text):
    before = set(shared.project.iterdir())
    assert "`file_path` must be" in refusal(agent, text, "invalid_params")
    assert set(shared.project.iterdir()) == before
