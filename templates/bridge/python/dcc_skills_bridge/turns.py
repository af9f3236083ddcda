"""Decides which thread attends to the sockets.

The main thread does while it has nothing else to do, which saves a call a switch of
threads. The network thread takes over when the main one has been away for a moment.
"""

from __future__ import annotations

import contextlib
import operator
import threading
import time
from collections.abc import Callable, Iterator

from .server import Server

_MOMENT = 0.005
_LONGEST_WAIT = 3600.0
# A forked child, or an interpreter that is ending, has no network thread to wait for.
_PAUSE_WAIT = 5.0


class Turns:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._turn = threading.Lock()
        self._away_since: float | None = 0.0
        self._has_left = threading.Event()
        self._is_hurried = threading.Event()
        self._pauses: list[list[Callable[[], object]]] = []
        self._resume: Callable[[], None] | None = None

    def start(self) -> None:
        threading.Thread(target=self._run, name="dcc-skills", daemon=True).start()

    def attend(self, is_over: Callable[[], object], longest: float) -> bool:
        """Take a turn on the main thread, and tell whether a socket needed it.

        It does not wait if what it waits for has come about on the other thread.
        """
        self._away_since = None
        if not self._turn.acquire(blocking=False):
            self._server.wake()
            self._turn.acquire()
        try:
            return self._server.attend(0.0 if is_over() else longest)
        finally:
            self._away_since = time.monotonic()
            self._turn.release()
            if not self._has_left.is_set():
                self._has_left.set()

    def glance(self) -> bool:
        """Take a turn that does not wait."""
        return self.attend(lambda: True, 0.0)

    def wake(self) -> None:
        """Cut a turn short. The next one starts by doing what is due."""
        if self._turn.locked():
            self._server.wake()

    @property
    def is_paused(self) -> bool:
        return self._resume is not None

    def pause(self) -> None:
        """Keep the network thread from the interpreter's lock."""
        if self.is_paused:
            return
        stopped, resumed = threading.Lock(), threading.Lock()
        stopped.acquire()
        resumed.acquire()
        self._resume = resumed.release
        self._pauses.append([stopped.release, resumed.acquire])
        self._is_hurried.set()
        self._has_left.set()
        self._server.wake()
        stopped.acquire(timeout=_PAUSE_WAIT)

    def resume(self) -> None:
        resume, self._resume = self._resume, None
        if resume is not None:
            resume()

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        was_paused = self.is_paused
        try:
            self.pause()
            yield
        finally:
            if not was_paused:
                self.resume()

    def _run(self) -> None:
        while True:
            self._has_left.clear()
            self._is_hurried.clear()
            while self._pauses:
                # With bytecode between the steps, this thread could be switched out
                # there, and come back for the interpreter's lock during the pause.
                list(map(operator.methodcaller("__call__"), self._pauses.pop()))
            since = self._away_since
            if since is None:
                self._has_left.wait()
            elif time.monotonic() < since + _MOMENT:
                self._is_hurried.wait(_MOMENT)
            else:
                with self._turn:
                    if self._away_since is not None and not self._pauses:
                        self._server.attend(_LONGEST_WAIT)
