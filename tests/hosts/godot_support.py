"""Godot's editor with the plug-in, projects with GDScript bodies, and Blender's samples."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import subprocess
import time

import built
import support

GODOT = os.environ.get("DCC_SKILLS_GODOT", "godot")
BRIDGE = built.bridge("godot")
MANIFEST = """
name: trial
description: Bodies that tests write.
hosts: [godot]
operations:
  look: {description: Read., effect: read, params: {value: {type: json, optional: true}}}
  change: {description: Edit., effect: scene, params: {value: {type: json, optional: true}}}
"""


class Trial:
    """A project whose bodies a test writes just before it calls them."""

    def __init__(self, client, manifest=MANIFEST):
        self.client = client
        self.folder = client.folder / "trial"
        self.scripts = self.folder / "skills" / "godot-trial" / "scripts"
        (self.folder / "ops").mkdir(parents=True)
        (self.folder / "dcc-skills.yaml").write_text("version: 1\nname: trial\n")
        self.declare(manifest)

    def declare(self, manifest):
        (self.folder / "ops" / "trial.yaml").write_text(manifest, "utf-8")
        done = self.client.cli("generate", "--project", self.folder)
        assert done.returncode == 0, done.stdout + done.stderr

    def write(self, operation, *lines, arguments="value: Variant"):
        header = f"func {operation}({arguments}) -> Dictionary:"
        text = "\n\t".join([f'@tool\nextends "./_godot_trial.gd"\n\n{header}', *lines])
        (self.scripts / f"{operation}.gd").write_text(f"{text}\n", "utf-8")

    def call(self, operation, **params):
        return self.client.call(f"trial.{operation}", project=self.folder, **params)

    def ask(self, operation, job=False, **params):
        """Give the bridge's own answer, with no client between."""
        entry = (self.scripts / f"{operation}.py").read_text("utf-8")
        return self.client.ask(
            "call",
            skill=str(self.scripts.parent),
            module="_godot_trial",
            operation=operation,
            key=f"trial.{operation}",
            hash=re.search(r"Contract: (\w+)", entry).group(1),
            params=params,
            job=job,
        )

    def refused(self, operation, code, **params):
        key = f"trial.{operation}"
        return self.client.refused(key, code, project=self.folder, **params)

    def look(self, expression):
        self.write("look", f'return {{"value": {expression}}}')
        return self._result("look")["value"]

    def change(self, *lines):
        self.write("change", "var root := scene_root()", *lines, "return {}")
        self._result("change")

    def _result(self, operation):
        answer = self.ask(operation)
        assert "result" in answer, answer
        return answer["result"]


def until(condition):
    end = time.monotonic() + support.PATIENCE
    while not (value := condition()):
        assert time.monotonic() < end, "the condition never held"
        time.sleep(0.02)
    return value


@contextlib.contextmanager
def started(client, *arguments, cwd):
    """Run Godot itself, and end it by closing its stdin."""
    log = client.folder / "godot.log"
    own = {
        f"XDG_{kind}_HOME": str(client.folder / kind)
        for kind in ("CONFIG", "DATA", "CACHE")
    }
    env = {**client.env, **own, "DCC_SKILLS_EXIT_WITH_STDIN": "1"}
    command = [GODOT, "--headless", *arguments]
    with log.open("wb") as output:
        streams = {"stdin": subprocess.PIPE, "stdout": output, "stderr": output}
        process = subprocess.Popen(command, cwd=cwd, env=env, **streams)

    def announced():
        assert process.poll() is None, log.read_text("utf-8")
        return next(client.home.glob("sessions/*.json"), None)

    try:
        file = until(announced)
        client.session = json.loads(file.read_text("utf-8"))
        yield process
        process.communicate(timeout=support.PATIENCE)
        assert not file.exists()
    finally:
        process.kill()
        process.wait()


def headless(client, cwd):
    return started(client, "--script", BRIDGE / "start.gd", cwd=cwd)


def editor(client, settings=""):
    """Open the editor on the client's folder `game`, with the plug-in enabled."""
    game = client.folder / "game"
    shutil.copytree(BRIDGE / "addons", game / "addons")
    (game / "project.godot").write_text(
        f"config_version=5\n{settings}[editor_plugins]\n"
        'enabled=PackedStringArray("res://addons/dcc_skills/plugin.cfg")\n'
    )
    return started(client, "--editor", cwd=game)


def export_samples(folder):
    """Have Blender write each sample scene in each format."""
    return run_in_blender("export_samples.py", folder)


def run_in_blender(name, folder):
    """Run a script of tests/hosts/blender that writes to a folder."""
    blender = shutil.which(os.environ.get("DCC_SKILLS_BLENDER", "blender"))
    script = support.ROOT / "tests" / "hosts" / "blender" / name
    flags = ["-b", "--factory-startup", "--python-exit-code", "1"]
    # Debian's Blender takes the first Python on PATH for its own.
    path = os.pathsep.join([os.path.dirname(blender), os.environ["PATH"]])
    command = [blender, *flags, "-P", script, "--", folder]
    env = {**os.environ, "PATH": path}
    subprocess.run(command, env=env, capture_output=True, check=True)
    return folder


def flat(box):
    return box["min"] + box["max"]


def processes_naming(folder):
    """Give the command lines that mention a folder, as a launched Godot's does its bridge."""
    listing = subprocess.run(
        ["ps", "-Aww", "-o", "args="], capture_output=True, check=True
    )
    return [line for line in listing.stdout.splitlines() if os.fsencode(folder) in line]
