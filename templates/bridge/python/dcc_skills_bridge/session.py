"""The file by which a bridge announces itself."""

from __future__ import annotations

import contextlib
import json
import os
import re
import secrets
import socket
import stat
import sys
import tempfile
from pathlib import Path
from typing import Any

from .wire import PROTOCOL


class Session:
    """Takes the launcher's variables, so that a host's children do not inherit them."""

    def __init__(self, host: str) -> None:
        chosen = os.environ.pop("DCC_SKILLS_SESSION_ID", "")
        self.id = chosen or f"{host}-{secrets.token_hex(3)}"
        if not re.fullmatch(r"\w[\w.-]*", self.id):
            raise ValueError(f"the session id {self.id!r} cannot name a file")
        folder = os.environ.pop("DCC_SKILLS_SESSIONS", "") or _home() / "sessions"
        self._path = Path(folder).absolute() / f"{self.id}.json"
        self._host = host
        self._pid = os.getpid()
        self._withdrawn = False

    def announce(self, **facts: Any) -> None:
        content = {
            "protocol": PROTOCOL,
            "id": self.id,
            "host": self._host,
            "machine": socket.gethostname(),
            "pid": self._pid,
            **facts,
        }
        folder = self._path.parent
        folder.mkdir(0o700, parents=True, exist_ok=True)
        # A sticky folder, such as /tmp, is there to be shared.
        if not folder.stat().st_mode & stat.S_ISVTX:
            folder.chmod(0o700)
        descriptor, draft = tempfile.mkstemp(".tmp", ".", str(folder))
        try:
            with open(descriptor, "w", encoding="utf-8") as file:
                json.dump(content, file)
            os.replace(draft, self._path)
        except OSError:
            os.remove(draft)
            raise
        # The order to stop may have come from another thread while we wrote.
        if self._withdrawn:
            self.withdraw()

    def withdraw(self) -> None:
        self._withdrawn = True
        # A forked child runs its parent's exit handlers.
        if os.getpid() == self._pid:
            with contextlib.suppress(OSError):
                self._path.unlink()


def _home() -> Path:
    chosen = os.environ.get("DCC_SKILLS_HOME")
    if chosen:
        return Path(chosen)
    variable, fallback = {
        "win32": ("LOCALAPPDATA", "AppData/Local"),
        "darwin": (None, "Library/Application Support"),
    }.get(sys.platform, ("XDG_DATA_HOME", ".local/share"))
    data = os.environ.get(variable) if variable else None
    return Path(data or Path.home() / fallback) / "dcc-skills"
