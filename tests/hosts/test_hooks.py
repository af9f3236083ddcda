"""The hooks that `install` writes, each loaded in a stand-in as its host would load it."""

from __future__ import annotations

import contextlib
import json
import os
import re
import subprocess
import sys
import time

import built
import pytest
import support

sys.path.append(str(support.STAND_INS / "unity"))
import unity_stand_in

# By host: the folder that it puts on the path, and the script that it runs.
SCRIPTS = {
    "maya": ("dcc_skills/scripts", "dcc_skills/scripts/userSetup.py"),
    "houdini": ("dcc_skills/scripts/python", "dcc_skills/python3.7libs/uiready.py"),
    "motionbuilder": ("", "dcc_skills_hook.py"),
    "unreal": (
        "Plugins/DccSkills/Content/Python",
        "Plugins/DccSkills/Content/Python/init_unreal.py",
    ),
}
HOSTS = [*SCRIPTS, "3dsmax", "substance_painter"]
AWKWARD = 'it\'s a "new" \\table {folder} 工具'
LOOP = "\nimport time\nwhile True:\n    stand_in.idle()\n    time.sleep(0.005)"


class Installed:
    def __init__(self, host, folder, name=AWKWARD):
        self.host, self.client = host, support.Client(host, folder)
        self.place = folder / name
        self.place.mkdir()
        for marker in "Game.uproject", "ProjectSettings/ProjectVersion.txt", "Assets/a":
            (self.place / marker).parent.mkdir(exist_ok=True)
            (self.place / marker).touch()
        done = self.client.cli("install", "--host", host, "--path", self.place)
        assert done.returncode == 0, done.stderr
        self.said = done.stdout

    def loading(self):
        """Give code that does what the host does as it starts."""
        place = f"import site, sys\nplace = {str(self.place)!a}\n"
        if self.host == "substance_painter":
            return place + (
                "sys.path.append(place + '/startup')\n"
                "import dcc_skills_hook\ndcc_skills_hook.start_plugin()"
            )
        if self.host == "3dsmax":
            # MAXScript cannot run here, so its three calls are made from its words.
            script = (self.place / "dcc_skills.ms").read_text("ascii")
            folder = re.search(r'\+ "(.+)"', script)[1]
            module = re.search(r'startup = python.Import "(.+)"', script)[1]
            host = re.search(r'startup.start "(.+)"', script)[1]
            return place + (
                f"site.addsitedir(place + '/{folder}')\n"
                f"__import__('{module}').start('{host}')"
            )
        folder, script = SCRIPTS[self.host]
        return place + (
            f"sys.path.append(place + '/{folder}')\n"
            f"exec(open(place + '/{script}', encoding='ascii').read(), {{}})"
        )

    def python(self, code, stand_in=None, **variables):
        folders = [support.STAND_INS / (stand_in or self.host), support.SHARED]
        path = os.pathsep.join(map(str, folders))
        program = os.environ.get("TEST_PYTHON37", sys.executable)
        env = {**self.client.env, "PYTHONPATH": path, "LC_ALL": "C.UTF-8", **variables}
        return {"args": [program, "-c", f"import stand_in\n{code}"], "env": env}

    def sessions(self):
        return json.loads(self.client.cli("sessions", "--json").stdout)["sessions"]

    @contextlib.contextmanager
    def session(self, **command):
        with subprocess.Popen(**command) as process:
            try:
                end = time.monotonic() + support.PATIENCE
                while not (found := self.sessions()):
                    assert process.poll() is None and time.monotonic() < end
                    time.sleep(0.05)
                (session,) = found
                yield session
            finally:
                process.terminate()

    def assert_no_session(self, code, **variables):
        command = self.python(code, **variables)
        done = subprocess.run(**command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        assert not (self.client.home / "sessions").exists()
        return done.stderr


@pytest.mark.parametrize("host", HOSTS)
def test_a_window_is_one_session(host, tmp_path):
    made = Installed(host, tmp_path)
    code = f"stand_in.open_window()\n{made.loading()}\n{made.loading()}{LOOP}"
    with made.session(**made.python(code)) as session:
        assert (session["host"], session["gui"]) == (host, True)
        assert made.client.run("1 + 1") == 2


@pytest.mark.parametrize("host", [*SCRIPTS, "3dsmax"])
def test_a_batch_run_is_none(host, tmp_path):
    made = Installed(host, tmp_path)
    assert made.assert_no_session(made.loading()) == ""


@pytest.mark.parametrize("flag", ["-game", "-Unattended", "-RenderOffscreen"])
def test_a_render_in_unreal_is_none(flag, tmp_path):
    made = Installed("unreal", tmp_path)
    started = f"stand_in.editor.command_line = 'Game.uproject {flag}'"
    assert made.assert_no_session(f"{started}\n{made.loading()}") == ""


@pytest.mark.parametrize("host", HOSTS)
def test_the_launchers_bridge_is_left_alone(host, tmp_path):
    made = Installed(host, tmp_path)
    window = "stand_in.open_window()"
    untouched = "assert 'dcc_skills_bridge' not in sys.modules"
    before = f"{window}\n{made.loading()}\n{untouched}"
    assert made.assert_no_session(before, DCC_SKILLS_BRIDGE_HOST=host) == ""
    other = str(built.bridge("files"))
    imported = f"import sys\nsys.path.append({other!r})\nimport dcc_skills_bridge"
    imported += "\nsys.path.pop()"
    assert made.assert_no_session(f"{window}\n{imported}\n{made.loading()}") == ""


@pytest.mark.parametrize("host", HOSTS)
def test_a_broken_bridge_does_not_stop_the_host(host, tmp_path):
    made = Installed(host, tmp_path)
    next(made.place.rglob("wire.py")).write_text("(")
    errors = made.assert_no_session(f"stand_in.open_window()\n{made.loading()}")
    assert "the bridge did not start" in errors


def test_substance_painter_reloads_its_plug_in(tmp_path):
    made = Installed("substance_painter", tmp_path)
    again = "dcc_skills_hook.close_plugin()\ndcc_skills_hook.start_plugin()"
    marker = f"open({str(tmp_path / 'reloaded')!r}, 'w').close()"
    with made.session(**made.python(f"{made.loading()}\n{again}\n{marker}{LOOP}")):
        while not (tmp_path / "reloaded").exists():
            time.sleep(0.02)
        assert len(made.sessions()) == 1
        assert made.client.run("1 + 1") == 2


@pytest.mark.parametrize("has_qt", [True, False])
def test_a_declared_host_runs_the_printed_line(has_qt, tmp_path):
    settings = "version: 1\nname: own\nhost_settings:\n  nuke: {language: python}\n"
    (tmp_path / "dcc-skills.yaml").write_text(settings)
    made = Installed("nuke", tmp_path)
    line = re.search(r"import sys;.*", made.said)[0]
    assert made.assert_no_session(line, stand_in="3dsmax") == ""
    window = "from PySide2.QtWidgets import QApplication as Q\nQ.instance = Q"
    code = f"{window}\n{line}{LOOP}" if has_qt else line.replace(".start(", ".serve(")
    with made.session(**made.python(code, stand_in="3dsmax")) as session:
        assert (session["host"], session["gui"]) == ("nuke", has_qt)
        made.client.session = session
        answer = made.client.ask(
            "call_function", root=str(tmp_path), module="no", function="f"
        )
        assert answer["error"]["code"] != "timeout"


def test_unity_compiles_and_starts_the_package(tmp_path):
    made = Installed("unity", tmp_path, "Game")
    command = [unity_stand_in.program(tmp_path / "unity"), "-projectPath", made.place]
    with made.session(args=command, env=made.client.env) as session:
        assert (session["host"], session["gui"]) == ("unity", True)
        assert made.client.call("scene.info")
