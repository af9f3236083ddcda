"""The session file, and how a host ends."""

import os
import re
import socket

import pytest
from raw_client import PATIENCE, until

posix = pytest.mark.skipif(os.name != "posix", reason="needs modes and signals")


def assert_ends(bridge):
    bridge.process.wait(PATIENCE)
    until(lambda: not any(bridge.session_file.parent.iterdir()))


def test_the_file_describes_the_host(probe):
    bridge = probe.bridge
    session = dict(bridge.session)
    assert bridge.session_file == bridge.home / "sessions" / f"{session['id']}.json"
    assert re.fullmatch(rf"{bridge.host}-[0-9a-f]{{6}}", session.pop("id"))
    assert re.match(r"\d+\.\d+", session.pop("version"))
    assert len(session.pop("token")) >= 32
    assert type(session.pop("gui")) is bool
    assert type(session.pop("pid")) is type(session.pop("port")) is int
    machine = socket.gethostname()
    assert session == {"protocol": 1, "host": bridge.host, "machine": machine}


@posix
def test_only_the_user_can_read_it(start, tmp_path):
    (tmp_path / "sessions").mkdir(0o755)
    file = start(tmp_path).bridge.session_file
    assert file.stat().st_mode & 0o777 == 0o600
    assert file.parent.stat().st_mode & 0o777 == 0o700


@pytest.mark.needs("own_session")
def test_the_launcher_chooses_the_file_and_ends_the_host_by_stdin(start, tmp_path):
    private = tmp_path / "private" / "sessions"
    chosen = {"DCC_SKILLS_SESSIONS": str(private), "DCC_SKILLS_SESSION_ID": "mine"}
    bridge = start(tmp_path, **chosen).bridge
    assert bridge.session_file == private / "mine.json"
    assert (bridge.session["pid"], bridge.session["gui"]) == (bridge.process.pid, False)
    bridge.process.stdin.close()
    assert_ends(bridge)
    assert bridge.process.returncode == 0


@posix
@pytest.mark.needs("signals")
def test_sigterm_ends_a_host_whose_body_ignores_it(start):
    probe = start(DCC_SKILLS_EXIT_WITH_STDIN="")
    probe.occupy(probe.blocking())
    probe.bridge.process.terminate()
    assert_ends(probe.bridge)
