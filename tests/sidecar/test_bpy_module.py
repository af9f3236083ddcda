"""Blender as a module of a Python that DCC_SKILLS_BLENDER names."""

import os

import pytest
from scenarios import create_export_and_count
from studio import MUTATION, stop
from waiting import is_running, until


@pytest.fixture
def env():
    return {"DCC_SKILLS_BLENDER": os.environ["TEST_BPY_PYTHON"]}


def test_it_is_launched_driven_and_ended(studio, env):
    launcher = studio.launch("blender", env=env)
    agent = studio.stdio("blender", env=MUTATION)
    # Only the module has no program of its own.
    assert agent.evaluate("bpy.app.binary_path") == ""
    assert agent.evaluate("bpy.app.version_string") == launcher.session["version"]
    create_export_and_count(studio, agent, studio.project / "ball.fbx")
    assert "unsaved" in agent.refused("operation_failed", "scene_new", approved=True)
    stop(launcher)
    until(lambda: not is_running(launcher.session["pid"]))


def test_it_has_no_window(studio, env):
    done = studio.run("launch", "--host", "blender", "--gui", env=env)
    assert done.returncode == 2
    assert "no window" in done.stderr
