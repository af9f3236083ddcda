"""Approval and the two switches, judged by what is then in Blender."""

import functools
import itertools
import json
import uuid

import pytest
from clients import error_of, value_of
from studio import MUTATION, RAW


def adding(name):
    return f"import bpy\nbpy.data.objects.new({name!r}, None)"


def by_key(key, **params):
    return "run_operation", {"operation_key": key, "params": params}


# Each gives the tool and the arguments that add an object of this name.
SCENE = {
    "own-tool": lambda name: ("mesh_create_cube", {"name": name}),
    "by-key": lambda name: by_key("mesh.create_cube", name=name),
}
CODE = {
    "script": lambda name: ("script_run", {"code": adding(name)}),
    "script-by-key": lambda name: by_key("script.run", code=adding(name)),
    "api": lambda name: (
        "api_call",
        {"function": "bpy.data.objects.new", "args": [name, None]},
    ),
    "indexed": lambda name: (
        "call_indexed_tool",
        {"name": "rigging.add_locator", "args": [name]},
    ),
}


@pytest.fixture(scope="module")
def observer(shared):
    shared.launch("blender")
    return shared.stdio("blender")


@pytest.fixture(scope="module")
def sidecar(shared):
    return functools.cache(lambda **env: shared.stdio("blender", env=env))


@pytest.fixture
def name():
    return uuid.uuid4().hex


@pytest.mark.parametrize("way", SCENE | CODE)
@pytest.mark.parametrize(
    ("approved", "mutation", "raw"), list(itertools.product([False, True], repeat=3))
)
def test_each_mix(sidecar, observer, name, way, approved, mutation, raw):
    agent = sidecar(**(MUTATION if mutation else {}), **(RAW if raw else {}))
    tool, arguments = (SCENE | CODE)[way](name)
    result = agent.result(tool, **arguments, **({"approved": True} if approved else {}))
    missing = {
        "approved": not approved,
        "DCC_SKILLS_ALLOW_MUTATION": not mutation,
        "DCC_SKILLS_ALLOW_RAW_EXECUTION": way in CODE and not raw,
    }
    assert (name in observer.object_names()) == (not any(missing.values()))
    if any(missing.values()):
        message = error_of(result, "approval_required")
        assert {word: word in message for word in missing} == missing
    else:
        value_of(result)


@pytest.mark.parametrize(
    ("prefix", "value", "runs"),
    [("TECH_CONNECTOR_MCP", "1", True), ("DCC_SKILLS", "0", False)],
)
def test_the_spelling_of_the_switches(sidecar, observer, name, prefix, value, runs):
    env = {f"{prefix}_ALLOW_{end}": value for end in ("MUTATION", "RAW_EXECUTION")}
    sidecar(**env).result("script_run", code=adding(name), approved=True)
    assert (name in observer.object_names()) == runs


def test_a_file_is_written_only_with_approval(shared, sidecar, observer):
    shot = shared.project / "shot.blend"
    save = {"file_path": str(shot)}
    observer.refused("approval_required", "scene_save", **save, approved=True)
    sidecar(**MUTATION).refused("approval_required", "scene_save", **save)
    assert not shot.exists()
    sidecar(**MUTATION).call("scene_save", **save, approved=True)
    assert shot.exists()


@pytest.mark.parametrize(
    ("key", "options", "env", "runs"),
    [
        ("mesh.create_cube", [], {}, False),
        ("mesh.create_cube", [], MUTATION, False),
        ("mesh.create_cube", ["--approve"], {}, True),
        ("script.run", ["--approve"], {}, False),
        ("script.run", [], MUTATION | RAW, False),
        ("script.run", ["--approve"], RAW, True),
    ],
)
def test_the_command_line(shared, observer, name, key, options, env, runs):
    params = {"code": adding(name)} if key == "script.run" else {"name": name}
    call = ("call", "--host", "blender", key, "--json", "--params", json.dumps(params))
    done = shared.run(*call, *options, env=env)
    assert (name in observer.object_names()) == runs
    assert done.returncode == (0 if runs else 1), done.stderr
    if not runs:
        assert json.loads(done.stdout)["error"]["code"] == "approval_required"


def test_the_indexed_catalog_never_imports(shared, sidecar, observer):
    imported = shared.project / "studio_tools/tripwire.imported"
    assert observer.call("indexed_tool_catalog")["tools"] == [
        {
            "name": "rigging.add_locator",
            "signature": "(name: str, size: float = 1.0) -> str",
            "summary": "Add an empty to the scene.",
        },
        {"name": "tripwire.ping", "signature": "()", "summary": "Answer."},
    ]
    ping = {"name": "tripwire.ping", "approved": True}
    observer.refused("approval_required", "call_indexed_tool", **ping)
    assert not imported.exists()
    allowed = sidecar(**MUTATION, **RAW)
    assert allowed.call("call_indexed_tool", **ping) == {"value": "pong"}
    assert imported.exists()


@pytest.mark.parametrize("function", ["rigging._private", "os.getcwd", "tripwire.Path"])
def test_only_what_is_indexed_can_be_called(sidecar, observer, function):
    sidecar(**MUTATION, **RAW).refused(
        "unknown_operation", "call_indexed_tool", name=function, approved=True
    )
