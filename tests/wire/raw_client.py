"""A client that speaks the wire and nothing more, and a generated project to call."""

from __future__ import annotations

import itertools
import json
import os
import re
import socket
import subprocess
import time

# Only a failing test waits this long.
PATIENCE = 30
MIB = 1024 * 1024


def generate(project):
    command = [os.environ["DCC_SKILLS_BINARY"], "generate", "--project", str(project)]
    done = subprocess.run(command, check=False, capture_output=True)
    if done.returncode:
        raise AssertionError((done.stdout + done.stderr).decode())


def call_fields(project, host, operation, params):
    """Give the fields of a call to the manifest `probe`."""
    skill = project / "skills" / f"{host}-probe"
    entry = next((skill / "scripts").glob(f"_run_{operation}.py"), None)
    text = (entry or skill / "scripts" / f"{operation}.py").read_text("utf-8")
    return {
        "skill": str(skill),
        "module": f"_{host}_probe",
        "operation": operation,
        "key": f"probe.{operation}",
        "hash": re.search(r"Contract: (\w+)", text).group(1),
        "params": params,
    }


def clean_environment(home):
    """Give this process's variables, less the user's own choices for dcc-skills."""
    env = {k: v for k, v in os.environ.items() if not k.startswith("DCC_SKILLS_")}
    return {**env, "DCC_SKILLS_HOME": str(home), "PYTHONIOENCODING": "utf-8"}


def edit(path, old, new):
    """Change a file and keep its time, as a quick second save does."""
    before = path.stat()
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def frame(message):
    if not isinstance(message, bytes):
        message = json.dumps(message, ensure_ascii=False).encode()
    return len(message).to_bytes(4, "big") + message


def until(condition):
    """Give the condition's first true value."""
    end = time.monotonic() + PATIENCE
    while time.monotonic() < end:
        value = condition()
        if value:
            return value
        time.sleep(0.005)
    raise AssertionError("the condition never held")


class Client:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.seen = []
        self._reader = self.socket.makefile("rb")
        self._ids = itertools.count(1)

    def close(self):
        self._reader.close()
        self.socket.close()

    def receive(self):
        """Give the next frame, or None when the bridge has closed."""
        header = self._reader.read(4)
        if not header:
            return None
        self.seen.append(json.loads(self._reader.read(int.from_bytes(header, "big"))))
        return self.seen[-1]

    def send(self, method, **fields):
        number = next(self._ids)
        request = {"id": number, "method": method, "deadline": time.time() + PATIENCE}
        self.socket.sendall(frame({**request, **fields}))
        return number

    def wait(self, number, *keys):
        """Give the request's answer, or its first frame with one of these keys."""
        keys = set(keys or ("result", "error"))
        for message in itertools.chain(self.seen[:], iter(self.receive, None)):
            if message.get("id") == number and keys & message.keys():
                return message
        raise AssertionError(f"closed before request {number} was answered")

    def ask(self, method, **fields):
        return self.wait(self.send(method, **fields))
