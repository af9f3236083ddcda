"""Runs operations inside a host for dcc-skills. It uses the standard library alone."""

from __future__ import annotations

import atexit
import functools
import os
import secrets
import time

from . import hosts, lifetime
from .adapter import Adapter
from .methods import Methods
from .runner import Runner
from .server import Server
from .session import Session
from .turns import Turns
from .work import Work

__all__ = ["Bridge", "start"]

# How long the sockets may keep a window from its events.
_LONGEST_TURN = 0.01


class Bridge:
    """A listening, announced session. Make it on the host's main thread."""

    def __init__(self, host: str, adapter: Adapter | None = None) -> None:
        self.adapter = adapter or hosts.adapter(host)
        self._session = Session(host)
        token = secrets.token_hex(32)
        server = Server(self._session.id, token)
        self._turns = turns = Turns(server)
        self._work = Work(turns)
        self._runner = Runner(self.adapter, self._work, lambda: turns.is_paused)
        methods = Methods(self._session.id, self._work, self._runner)

        atexit.register(self.stop)
        lifetime.watch(
            self.stop,
            stdin=os.environ.pop("DCC_SKILLS_EXIT_WITH_STDIN", "") == "1",
            process=int(os.environ.pop("DCC_SKILLS_EXIT_WITH_PROCESS", "") or 0),
            gui=self.adapter.gui,
        )
        server.serve(methods.handle, self._work.tick)
        turns.start()
        if self.adapter.gui and self.adapter.bears_threads:
            self.adapter.attach(self._runner.pump)
        elif self.adapter.gui:
            turns.pause()
            self.adapter.attach(self._pump_alone)
        self._session.announce(
            version=self.adapter.version,
            gui=self.adapter.gui,
            port=server.port,
            token=token,
        )

    def serve(self) -> None:
        """Be the main loop of a host that has none, until the bridge is stopped."""
        with self.adapter.guard(self._turns.paused):
            while self._work.wait():
                self._runner.pump()

    def _pump_alone(self) -> bool:
        """Leave the artist and the add-ons a process with no thread of ours at work."""
        is_lively, until = False, time.monotonic() + _LONGEST_TURN
        while time.monotonic() < until and self._turns.glance():
            is_lively = True
        if not self._work.has_task():
            return is_lively
        with self.adapter.guard(self._turns.paused):
            self._turns.resume()
            try:
                self._runner.pump()
            finally:
                self._turns.pause()
        return True

    def stop(self) -> None:
        """Withdraw the session, start nothing more, and ask a running body to end."""
        self._session.withdraw()
        self._work.stop()


@functools.lru_cache(maxsize=1)
def start(host: str) -> Bridge:
    """Give this process's bridge. A start-up hook and the launcher may both ask."""
    return Bridge(host)
