"""A running bridge of any language, and a test's calls to its probe."""

import contextlib
import json
import subprocess

from raw_client import Client, call_fields, clean_environment, frame, until

IDLE = {"busy": False, "running": None, "queued": 0}


@contextlib.contextmanager
def process(command, env, log, **options):
    """Run a program whose stdin is a pipe, and kill it afterwards."""
    streams = {"stdin": subprocess.PIPE, "stdout": log, "stderr": log}
    with subprocess.Popen(command, env=env, **streams, **options) as child:
        try:
            yield child
        finally:
            child.kill()


def assert_error(answer, code, fact=""):
    assert answer.get("error", {}).get("code") == code, answer
    assert fact in answer["error"]["message"]


class Bridge:
    def __init__(self, driver, project, home, **variables):
        self.host, self.project, self.home = driver.HOST, project, home
        env = {
            **clean_environment(home),
            "DCC_SKILLS_BRIDGE_HOST": self.host,
            "DCC_SKILLS_EXIT_WITH_STDIN": "1",
            **variables,
        }
        with contextlib.ExitStack() as stack:
            log = stack.enter_context((home / "host.log").open("ab"))
            self.process = stack.enter_context(driver.running(project, env, log))
            self.session_file = until(self._announced)
            self.session = json.loads(self.session_file.read_text("utf-8"))
            self.close = stack.pop_all().close

    def _announced(self):
        assert self.process.poll() is None, (self.home / "host.log").read_text("utf-8")
        return next(self.home.glob("**/sessions/[!.]*.json"), None)


class Probe:
    def __init__(self, bridge, folder):
        self.bridge = bridge
        self.greeting = {"protocol": 1, "token": bridge.session["token"]}
        self.gate = folder / "released"
        self.lines = folder / "lines.txt"
        self._clients = []
        self.client = self.connect()

    def close(self):
        while self._clients:
            self._clients.pop().close()

    def settle(self):
        """Leave the bridge idle for the next test."""
        self.release()
        self.close()

        def idle():
            with contextlib.closing(self.dial()) as client:
                client.socket.sendall(frame(self.greeting))
                welcome = "session" in client.receive()
                return welcome and client.ask("status")["result"] == IDLE

        until(idle)

    def dial(self):
        self._clients.append(Client(self.bridge.session["port"]))
        return self._clients[-1]

    def connect(self):
        client = self.dial()
        client.socket.sendall(frame(self.greeting))
        assert client.receive() == {"protocol": 1, "session": self.bridge.session["id"]}
        return client

    def request(self, operation, **params):
        return call_fields(self.bridge.project, self.bridge.host, operation, params)

    def noting(self, text):
        """Give a request that leaves a trace, for `assert_ran`."""
        return self.request("append_line", file=str(self.lines), text=text)

    def waiting(self, reports=0):
        """Give a request that runs until `release`, or until it is cancelled."""
        return self.request("wait_for", file=str(self.gate), reports=reports)

    def blocking(self):
        """Give a request that holds the main thread until `release`."""
        return self.request("block", file=str(self.gate))

    def release(self):
        self.gate.touch()

    def send(self, request, **fields):
        return self.client.send("call", **{**request, **fields})

    def ask(self, request, **fields):
        return self.client.wait(self.send(request, **fields))

    def call(self, operation, **params):
        return self.ask(self.request(operation, **params))

    def result(self, operation, **params):
        answer = self.call(operation, **params)
        assert "result" in answer, answer
        return answer["result"]

    def status(self):
        return self.client.ask("status")["result"]

    def occupy(self, request=None):
        number = self.send(request or self.waiting())
        self.client.wait(number, "started")
        return number

    def assert_ran(self, *expected):
        """Let all that is queued run, and compare the traces that it left."""
        self.release()
        assert self.ask(self.noting("end")).get("result") == {"main_thread": True}
        assert self.lines.read_text("utf-8").splitlines() == [*expected, "end"]
