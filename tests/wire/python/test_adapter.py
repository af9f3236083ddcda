"""What the bridge asks of an adapter, shown by adding a host to a copy of it."""

from __future__ import annotations

import shutil

from python_bridge import BRIDGE, BridgeCase, until

ADAPTER = """
import contextlib, os, sys, time
from ..adapter import Adapter

class Host(Adapter):
    gui = "DIALOG" in os.environ
    roots = ("toy",)

    def attach(self, pump):
        import threading

        def loop():
            while not os.path.exists(os.environ["DIALOG"]):
                time.sleep(0.01)
            while True:
                pump()
                time.sleep(0.01)

        threading.Thread(target=loop).start()

    @contextlib.contextmanager
    def change(self, label):
        try:
            yield
        finally:
            vars(sys).setdefault("steps", []).append(label)
"""
TOY = '''
import os
from . import mesh

class Trap:
    def __getattribute__(self, name):
        raise SystemExit("the catalog ran code")

    def __repr__(self):
        raise SystemExit("the catalog ran code")

trap = Trap()
_hidden = 1

def cube(size=2, *, extra=trap):
    """Add a cube.

    More detail.
    """
'''


class AdapterTest(BridgeCase):
    def launch_toy(self, **variables):
        bridge = shutil.copytree(BRIDGE, self.folder / "bridge")
        self.write("bridge/dcc_skills_bridge/hosts/studio.py", ADAPTER)
        self.write("lib/toy/__init__.py", TOY)
        self.write("lib/toy/mesh.py", "def subdivide_cube(): pass")
        self.launch(bridge, PYTHONPATH=str(self.folder / "lib"), **variables)

    def catalog(self, **fields):
        return self.client.ask("native_catalog", **fields)["result"]

    def names(self, **fields):
        return [item["name"] for item in self.catalog(**fields)["items"]]

    def test_what_may_change_the_document_is_one_step_even_when_it_fails(self):
        self.launch_toy()
        self.call("", operation="read")
        self.call("", operation="edit")
        self.call("", operation="edit", hash="stale")
        self.call("1 / 0", operation="raw")
        root = str(self.write("tools/rig.py", "def build(): pass").parent)
        self.client.ask("call_function", root=root, module="rig", function="build")
        steps = self.value("import sys; value = sys.steps")
        self.assertEqual(steps, ["probe.edit", "probe.raw", "rig.build"])

    def test_a_gui_that_does_not_come_round_is_busy(self):
        self.launch_toy(DIALOG=str(self.folder / "released"))
        number = self.send("value = 1")
        until(lambda: self.status() == {"busy": True, "running": None, "queued": 1})
        self.release()
        self.assertEqual(self.client.wait(number)["result"], {"value": 1})
        until(lambda: not self.status()["busy"])

    def test_the_catalog_pages_and_searches_without_running_code(self):
        self.launch_toy()
        self.assertEqual(self.names(), ["toy"])
        cube = {
            "name": "toy.cube",
            "kind": "function",
            "signature": "(size=2, *, extra=...)",
            "summary": "Add a cube.",
        }
        page = self.catalog(path="toy", offset=1, limit=1)
        self.assertEqual(page, {"items": [cube], "total": 4, "next_offset": 2})
        self.assertEqual(self.names(path="toy", offset=2), ["toy.mesh", "toy.trap"])
        self.assertNotIn("next_offset", self.catalog(path="toy", offset=2, limit=2))
        found = self.names(query="CUBE")
        self.assertEqual(found, ["toy.cube", "toy.mesh.subdivide_cube"])
        self.assertEqual(self.catalog(path="toy.cube")["items"], [cube])

    def test_the_catalog_stays_inside_its_roots(self):
        self.launch_toy()
        for path in "os", "toys", "toy.os", "toy._hidden", "toy.trap.x", "toy.":
            with self.subTest(path=path):
                answer = self.client.ask("native_catalog", path=path)
                self.assert_error(answer, "invalid_params")
        self.assert_error(self.client.ask("native_catalog", limit=0), "invalid_params")
