"""The GDScript bridge, in a headless Godot."""

import os

import built
from bridges import process

HOST = "godot"
LACKS = {"signals", "exceptions"}


def running(project, env, log):
    godot = os.environ.get("DCC_SKILLS_GODOT", "godot")
    start = built.bridge(HOST) / "start.gd"
    return process([godot, "--headless", "--script", start], env, log, cwd=project)
