"""Work for the main thread: a request that a client waits for, or a job."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from typing import Any

from . import limits, wire
from .connection import Connection
from .wire import BridgeError


class Task:
    """Also what a body sees as `context.current.call`."""

    def __init__(self, key: str, body: Callable[[Task], Any]) -> None:
        self.key = key
        self.body: Callable[[Task], Any] | None = body
        self.deadline = math.inf
        self.asked_to_stop = False
        # Whether the caller's raw switch is on.
        self.raw = False
        self.env: dict[str, str] = {}
        # Whether it changes nothing, and the client checks its result.
        self.is_read = False
        # The hold or call that this one runs inside.
        self.outer: Task | None = None
        self.asker: Callable[[Request, dict[str, Any]], dict[str, Any]] | None = None

    @property
    def cancelled(self) -> bool:
        if self.asked_to_stop or not self.wanted or time.time() >= self.deadline:
            return True
        return self.outer is not None and self.outer.cancelled

    @property
    def ran_out_of_time(self) -> bool:
        return time.time() >= self.deadline and not self.asked_to_stop

    @property
    def wanted(self) -> bool:
        return True

    def progress(self, fraction: float, message: str) -> None:
        raise NotImplementedError

    def ask(
        self, key: str, params: dict[str, Any], host: str | None = None
    ) -> dict[str, Any]:
        """Have the client call an operation. An error has an `operation_code`."""
        if self.asker is None:
            raise BridgeError(
                "cancelled", f"{self.key} has ended, and cannot call {key}"
            )
        if not isinstance(self, Request):
            problem = f"{self.key} calls {key}, which a job cannot; run it as a call"
            raise BridgeError("unsupported", problem)
        question = {"key": key, "params": params}
        return self.asker(self, {**question, "host": host} if host else question)

    def tick(self) -> float:
        """Send what was held back, and give the seconds until more is due."""
        return math.inf

    def has_news(self) -> bool:
        """Tell whether its client has said something that may cancel it."""
        return False

    def begin(self) -> bool:
        """Say that the task starts, and tell whether it may."""
        raise NotImplementedError

    def pack(self, result: Any) -> bytes:
        """Give the frame that carries a result, or raise `invalid_result`."""
        raise NotImplementedError

    def succeed(self, result: Any, frame: bytes) -> None:
        raise NotImplementedError

    def fail(self, error: BridgeError) -> None:
        raise NotImplementedError


class Request(Task):
    def __init__(
        self,
        key: str,
        body: Callable[[Task], Any],
        client: Connection,
        request: dict[str, Any],
        wake: Callable[[], None],
    ) -> None:
        super().__init__(key, body)
        self.client = client
        self.id: int = request["id"]
        self.deadline = wire.field(request, "deadline", float)
        self.is_read = wire.field(request, "read", bool, False)
        self._wake = wake
        # Keeps progress, which two threads send, from following the answer.
        self._lock = threading.RLock()
        self._held: tuple[float, str] | None = None
        self._quiet_until = 0.0
        self._answered = False
        self._owes_start = False

    @property
    def wanted(self) -> bool:
        return self.client.open

    def progress(self, fraction: float, message: str) -> None:
        with self._lock:
            first = self._held is None
            self._held = fraction, message
            self.tick()
            # The last report before a long step must not be lost.
            if first and self._held is not None:
                self._wake()

    def tick(self) -> float:
        with self._lock:
            if self._owes_start and not self._answered:
                self._owes_start = False
                self.client.send({"id": self.id, "started": True})
            if self._held is None:
                return math.inf
            now = time.monotonic()
            if now < self._quiet_until:
                return self._quiet_until - now
            self.client.send({"id": self.id, "progress": _progress(*self._held)})
            self._held, self._quiet_until = None, now + limits.PROGRESS_INTERVAL
            return math.inf

    def has_news(self) -> bool:
        return self.client.has_news()

    def begin(self) -> bool:
        self._owes_start = True
        # Most reads are answered before the next tick, and that saves a frame.
        if self.is_read:
            self._wake()
        else:
            self.tick()
        # If the host dies, this is how the client knows that the body may have run.
        self.client.flush()
        return self.client.open

    def pack(self, result: Any) -> bytes:
        return wire.encode({"id": self.id, "result": result})

    def succeed(self, result: Any, frame: bytes) -> None:
        self._answer(frame)

    def fail(self, error: BridgeError) -> None:
        self._answer(wire.encode({"id": self.id, "error": error.to_json()}))

    def _answer(self, frame: bytes) -> None:
        with self._lock:
            self._quiet_until = math.inf
            # A hold is answered when it starts, and runs on.
            if not self._answered:
                self._answered = True
                self.client.send_frame(frame)


class Job(Task):
    def __init__(
        self, key: str, body: Callable[[Task], Any], job_id: str, timeout: float
    ) -> None:
        super().__init__(key, body)
        self.id = job_id
        self.size = 0
        self._timeout = timeout
        # Replaced whole, so that the network thread never sees half a change.
        self._outcome: dict[str, Any] = {"state": "queued"}
        self._reported: tuple[float, str] | None = None

    def report(self) -> dict[str, Any]:
        report = {"job_id": self.id, "key": self.key, **self._outcome}
        if self._reported is not None:
            report["progress"] = _progress(*self._reported)
        return report

    def progress(self, fraction: float, message: str) -> None:
        self._reported = fraction, message

    def begin(self) -> bool:
        self.deadline = time.time() + self._timeout
        self._outcome = {"state": "running"}
        return True

    def pack(self, result: Any) -> bytes:
        report = {**self.report(), "state": "succeeded", "result": result}
        return wire.encode({"id": 2**64, "result": report})

    def succeed(self, result: Any, frame: bytes) -> None:
        self.size = len(frame)
        self._outcome = {"state": "succeeded", "result": result}

    def fail(self, error: BridgeError) -> None:
        state = "cancelled" if error.code == "cancelled" else "failed"
        self._outcome = {"state": state, "error": error.to_json()}


def _progress(fraction: float, message: str) -> dict[str, Any]:
    return {"fraction": fraction, "message": wire.sendable(message)}
