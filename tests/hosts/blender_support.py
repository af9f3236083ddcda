"""Each Blender that runs here, with the scenes of `blender_scenes.py` at hand."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

import reads
import support

SCENES = Path(__file__).with_name("blender_scenes.py")


class Blender(support.Client):
    def scenes(self, expression):
        """Evaluate it in the host. Unlike `script.run`, this makes no undo step."""
        return self.call("peek.at", project=self.peek, code=expression)["value"]

    def fresh(self, expression="None"):
        self.call("scene.new", discard_unsaved=True)
        self.scenes(f"({expression}, None)[-1]")

    def inspect(self, path):
        return json.loads(self.cli("inspect", "--json", path).stdout)


@contextlib.contextmanager
def running(kind, folder):
    """`kind` is `headless`, `module` or `window`."""
    variables = {
        "BLENDER_USER_CONFIG": str(folder),
        "BLENDER_USER_SCRIPTS": str(folder),
    }
    with contextlib.ExitStack() as stack:
        if kind == "module":
            variables["DCC_SKILLS_BLENDER"] = os.environ["TEST_BPY_PYTHON"]
        if kind == "window":
            command = "Xvfb -displayfd 1 -nolisten tcp -screen 0 960x600x24"
            server = subprocess.Popen(command.split(), stdout=subprocess.PIPE)
            stack.enter_context(server)
            stack.callback(server.terminate)
            variables["DISPLAY"] = f":{int(server.stdout.readline())}"
            variables["WAYLAND_DISPLAY"] = ""
        client = Blender("blender", folder, **variables)
        client.peek = reads.peek(client, SCENES)
        yield stack.enter_context(client.launched(*["--gui"] * (kind == "window")))
