"""The real relay and sidecar, and the plug-in in Node on a stand-in for UXP.

Needs TEST_NODE_MODULES, installed from tests/sidecar/package.json. TEST_NODE may name
another Node, of version 20.10 or later.
"""

import contextlib
import itertools
import json
import os
import subprocess
from pathlib import Path

import support
from clients import HANDSHAKE, Agent, error_of, value_of
from mcp.client.stdio import StdioServerParameters, stdio_client
from waiting import until

__all__ = ["STAND_IN", "Desk", "error_of", "node", "until", "value_of"]

STAND_IN = support.STAND_INS / "photoshop"


def node(*arguments):
    modules = os.environ["TEST_NODE_MODULES"]
    return [os.environ.get("TEST_NODE") or f"{modules}/.bin/node", *map(str, arguments)]


class Desk(contextlib.ExitStack):
    """A home and a project. Ends all that it started when it is closed."""

    def __init__(self, folder, project=None):
        super().__init__()
        self.folder = Path(folder)
        self.project = project or self.folder / "project"
        switches = {"DCC_SKILLS_ALLOW_MUTATION": "1", "TMPDIR": str(folder)}
        self.client = support.Client("photoshop", folder, **switches)
        self.plug_in = self.client.home / "plugins" / "photoshop"
        self.relay_file = self.client.home / "relays" / "photoshop.json"
        self._logs = (self.folder / f"{n}.log" for n in itertools.count())
        if not project:
            self.write("dcc-skills.yaml", "version: 1\nname: desk\n")

    def write(self, name, text):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def cli(self, *arguments):
        done = self.client.cli(*arguments, "--project", self.project)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def sessions(self):
        return [path.stem for path in self.client.home.glob("sessions/[!.]*.json")]

    def relay(self):
        """Start the relay, which writes the plug-in and waits for it."""
        before = self._address()
        launch = ["launch", "--host", "photoshop", "--json", "--project", self.project]
        relay = self._spawn([os.environ["DCC_SKILLS_BINARY"], *launch])

        def listening():
            assert relay.poll() is None, relay.log.read_text("utf-8")
            return self._address() not in (None, before)

        until(listening)
        return relay

    def stand_in(self):
        main = STAND_IN / "main.js"
        return StandIn(
            self._spawn(node("--experimental-websocket", main, self.plug_in))
        )

    def agent(self, *flags):
        """Give the official MCP client, connected to a sidecar."""
        server = StdioServerParameters(
            command=os.environ["DCC_SKILLS_BINARY"],
            args=["serve", "--host=photoshop", f"--project={self.project}", *flags],
            env=self.client.env,
        )
        log = self.enter_context(next(self._logs).open("w"))
        agent = Agent(stdio_client(server, log), "photoshop", mode=HANDSHAKE)
        self.callback(agent.close)
        return agent

    def connect(self):
        """Give a relay, and a stand-in that has dialled it."""
        relay, stand_in = self.relay(), self.stand_in()
        until(self.sessions)
        return relay, stand_in

    def _address(self):
        with contextlib.suppress(FileNotFoundError):
            return self.relay_file.read_text("utf-8")

    def _spawn(self, command):
        log = next(self._logs)
        with log.open("wb") as errors:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = subprocess.Popen(
                command, env=self.client.env, stderr=errors, encoding="utf-8", **pipes
            )
        process.log = log
        self.enter_context(process)
        self.callback(process.kill)
        return process


class StandIn:
    """Calling it works one of the `controls` in its main.js."""

    def __init__(self, process):
        self.process = process

    def __call__(self, *control):
        print(json.dumps(control), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, self.process.log.read_text("utf-8")
        return json.loads(line)

    def status(self):
        """Give what the plug-in's menu command shows."""
        self("command", "status")
        return self("alerts")[-1]
