"""A Python bridge that runs a test's code. What all bridges do is in tests/wire."""

from __future__ import annotations

import atexit
import functools
import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import built
from raw_client import (
    Client,
    call_fields,
    clean_environment,
    edit,
    frame,
    generate,
    until,
)

HERE = Path(__file__).resolve().parent
# No adapter is among these files.
BRIDGE = built.bridge("files")

__all__ = ["BRIDGE", "BridgeCase", "edit", "generate", "until"]


@functools.lru_cache(maxsize=1)
def shared_project():
    """Give a project that no test changes."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    project = Path(folder, "project")
    shutil.copytree(HERE / "project", project)
    generate(project)
    return project


class BridgeCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        self.project = shared_project()

    def launch(self, bridge=BRIDGE, **variables):
        """Start a plain host, and connect to it."""
        env = clean_environment(self.folder)
        env.update(DCC_SKILLS_BRIDGE_HOST="studio", DCC_SKILLS_EXIT_WITH_STDIN="1")
        self.log = self.folder / "host.log"
        with self.log.open("wb") as log:
            self.host = subprocess.Popen(
                [sys.executable, str(bridge / "start.py")],
                env={**env, **variables},
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )
        self.addCleanup(self.host.communicate)
        self.addCleanup(self.host.kill)
        self.session_file = until(self._announced)
        self.session = json.loads(self.session_file.read_text("utf-8"))
        self.client = Client(self.session["port"])
        self.addCleanup(self.client.close)
        greeting = {"protocol": 1, "token": self.session["token"]}
        self.client.socket.sendall(frame(greeting))
        self.assertIn("session", self.client.receive())

    def _announced(self):
        self.assertIsNone(self.host.poll(), self.log.read_text("utf-8"))
        return next(self.folder.glob("**/sessions/*.json"), None)

    def request(self, code, operation="read", **fields):
        """Give the fields of a call whose body runs `code`, which may set `value`."""
        request = call_fields(self.project, "blender", operation, {"code": code})
        return {**request, **fields}

    def send(self, code, **fields):
        return self.client.send("call", **self.request(code, **fields))

    def call(self, code, **fields):
        return self.client.wait(self.send(code, **fields))

    def value(self, code, **fields):
        answer = self.call(code, **fields)
        self.assertIn("result", answer)
        return answer["result"].get("value")

    def status(self):
        return self.client.ask("status")["result"]

    def release(self):
        (self.folder / "released").touch()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    def assert_error(self, answer, code, text=""):
        self.assertEqual(answer.get("error", {}).get("code"), code, answer)
        self.assertIn(text, answer["error"]["message"])
