"""Drive `config run` through a pseudo-terminal, and see that nothing outlives it."""

import os
import pty
import re
import signal
import sys
from pathlib import Path

binary, ending = sys.argv[1:]
client = [sys.executable, str(Path(__file__).with_name("terminal_client.py"))]
pid, terminal = pty.fork()
if pid == 0:
    os.execv(
        binary, [binary, "config", "run", "--role=docs", "--", *client, "{config}"]
    )
signal.alarm(90)


def expect(pattern):
    seen = b""
    while not (found := re.search(pattern, seen)):
        more = os.read(terminal, 1024)
        assert more, seen
        seen += more
    return found


def is_running(process):
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


tree = [int(number) for number in expect(rb"started (.*) ready")[1].split()]
os.write(terminal, b"\x03")
expect(b"interrupted")
os.write(terminal, b"hello\n")
expect(b"heard hello")
assert all(map(is_running, tree))

if ending == "quit":
    os.write(terminal, b"quit\n")
    expected = {5}
elif ending == "terminate":
    os.kill(pid, signal.SIGTERM)
    expected = {128 + signal.SIGTERM}
else:
    os.close(terminal)
    # The client may be the first to notice, and end by itself.
    expected = {128 + signal.SIGHUP, 0, 1, 120}
status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
assert status in expected, status
assert not any(map(is_running, tree)), tree
