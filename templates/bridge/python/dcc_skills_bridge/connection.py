"""One client's socket. Any thread may send; only the network thread reads or closes."""

from __future__ import annotations

import contextlib
import socket
import threading
import time
from collections.abc import Callable
from typing import Any

from . import limits, wire

_CHUNK = 64 * 1024
_LINGER_TIME = 1.0
_CATCH_UP_TIME = 0.25


class Connection:
    def __init__(self, sock: socket.socket, wake: Callable[[], None]) -> None:
        sock.setblocking(False)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = sock
        self.greeted = False
        self.open = True
        # When a connection that is silent, or no longer open, is given up.
        self.expires = time.monotonic() + limits.GREETING_TIME
        self.received = bytearray()
        self.unsent = bytearray()
        self._wake = wake
        self._changed = threading.Condition()

    def send(self, message: dict[str, Any]) -> None:
        self.send_frame(wire.encode(message))

    def send_frame(self, frame: bytes) -> None:
        """Write what the socket takes now, and leave the rest to the network thread."""
        with self._changed:
            if not self.open:
                return
            if len(self.unsent) > limits.UNSENT:
                self.abandon()
                return
            self.unsent += frame
            self.write()
            if self.unsent:
                self._wake()

    def write(self) -> None:
        with self._changed:
            try:
                while self.unsent:
                    del self.unsent[: self.socket.send(self.unsent[:_CHUNK])]
            except BlockingIOError:
                return
            except OSError:
                self.abandon()
            self._changed.notify_all()

    def flush(self) -> None:
        """Wait until all is written. A client that does not read is abandoned."""
        with self._changed:
            while self.unsent:
                size = len(self.unsent)
                self._changed.wait(limits.FLUSH_TIME)
                if len(self.unsent) == size:
                    self.abandon()

    def read(self) -> None:
        try:
            data = self.socket.recv(_CHUNK)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self.abandon()
        elif self.open:
            self.received += data

    def catch_up(self) -> None:
        """Let the network thread see a cancellation or a close that has arrived.

        It cannot while a body holds the interpreter's lock.
        """
        until = time.monotonic() + _CATCH_UP_TIME
        while self.open and time.monotonic() < until:
            try:
                with self._changed:
                    if not self.socket.recv(1, socket.MSG_PEEK):
                        self.abandon()
            except BlockingIOError:
                return
            except OSError:
                self.abandon()
            time.sleep(0.001)

    def refuse(self, error: wire.BridgeError) -> None:
        """Say why, and end. Closing over unread input could lose the reason."""
        with self._changed:
            self.send({"error": error.to_json()})
            self.open = False
            self.expires = time.monotonic() + _LINGER_TIME
            self.received.clear()
            if not self.unsent:
                with contextlib.suppress(OSError):
                    self.socket.shutdown(socket.SHUT_WR)

    def abandon(self) -> None:
        with self._changed:
            self.open = False
            self.expires = 0.0
            self.unsent.clear()
            self._changed.notify_all()
        self._wake()

    def close(self) -> None:
        with self._changed:
            self.abandon()
            self.socket.close()
