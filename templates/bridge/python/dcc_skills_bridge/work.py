"""The queue of the main thread, and the table of jobs."""

from __future__ import annotations

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from . import limits
from .scopes import ENDED, Scope
from .tasks import Job, Task
from .turns import Turns
from .wire import BridgeError

# How soon a waiting hold or body sees its client leave, or its deadline pass.
_LOOK_INTERVAL = 0.02
_CATCH_UP_TIME = 0.25


class Work:
    def __init__(self, turns: Turns) -> None:
        self.wake = turns.wake
        self.lock = threading.RLock()
        self._turns = turns
        self._queue: list[Task] = []
        # The outermost first.
        self._running: list[Task] = []
        self._scopes: dict[str, Scope] = {}
        self._last_ended: Scope | None = None
        self._jobs: dict[str, Job] = {}
        self._finished: list[Job] = []
        self._came_round = time.monotonic()
        self._stopped = False

    def status(self) -> dict[str, Any]:
        with self.lock:
            self._drop_unwanted()
            stalled = time.monotonic() - self._came_round > limits.STALL_TIME
            return {
                "busy": stalled or bool(self._running),
                "running": self._running[0].key if self._running else None,
                "queued": len(self._queue),
            }

    def submit(self, task: Task, inside: str | None = None) -> None:
        with self.lock:
            self._drop_unwanted()
            queue = self._queue
            if inside is not None:
                scope = self._scopes.get(inside)
                if scope is None:
                    last = self._last_ended
                    ending = last.ending if last and last.token == inside else ENDED
                    raise BridgeError("cancelled", f"{task.key} did not run: {ending}")
                queue, task.outer = scope.queue, scope.owner
            if len(queue) >= limits.QUEUE:
                problem = f"the host's queue is at its limit of {limits.QUEUE} calls"
                raise BridgeError("host_busy", problem)
            queue.append(task)
            if isinstance(task, Job):
                self._jobs[task.id] = task

    def scope(self, token: str) -> Scope | None:
        return self._scopes.get(token)

    @contextlib.contextmanager
    def opened(self, scope: Scope) -> Iterator[None]:
        """Accept requests with the scope's token. `take_inside` gives them."""
        with self.lock:
            self._scopes[scope.token] = scope
        try:
            yield
        finally:
            with self.lock:
                self._last_ended = self._scopes.pop(scope.token)
                for task in scope.queue[:]:
                    why = f"did not run: {scope.ending}"
                    self._drop(scope.queue, task, "cancelled", why)

    def take_inside(self, scope: Scope) -> Task | None:
        """Block the main thread until the scope has a task. None means it is over."""
        while True:
            self._catch_up(scope.queue)
            with self.lock:
                self._drop_unwanted()
                if scope.done or scope.owner.cancelled:
                    return None
                if scope.queue:
                    self._running.append(scope.queue.pop(0))
                    return self._running[-1]
            self._turns.attend(lambda: scope.queue or scope.done, _LOOK_INTERVAL)

    def job(self, job_id: str) -> Job:
        with self.lock:
            if job_id not in self._jobs:
                raise BridgeError(
                    "invalid_params",
                    f"this session has no job {job_id}; it keeps the last "
                    f"{limits.FINISHED_JOBS} that finished",
                )
            return self._jobs[job_id]

    def cancel(self, chosen: Callable[[Task], bool]) -> None:
        with self.lock:
            for queue, task in self._waiting():
                if chosen(task):
                    self._drop(
                        queue, task, "cancelled", "was cancelled before it started"
                    )
            for task in filter(chosen, self._running):
                task.asked_to_stop = True

    def tick(self) -> float:
        """Do what is due, and give the seconds until more is."""
        with self.lock:
            self._drop_unwanted()
            now = time.time()
            due = [task.deadline - now for _, task in self._waiting()]
            return min([math.inf, *due, *(task.tick() for task in self._running)])

    def stop(self) -> None:
        with self.lock:
            self._stopped = True
            self.cancel(lambda _: True)
        self.wake()

    def wait(self) -> bool:
        """Block the main thread until there is a task. False means stop."""
        self._came_round = math.inf
        while not (self._queue or self._stopped):
            # Signal handlers cannot run on Windows during an endless wait.
            self._turns.attend(lambda: self._queue or self._stopped, 1.0)
        return not self._stopped

    def has_task(self) -> bool:
        """Tell the main thread, which has come round, whether `take` may give one."""
        self._came_round = time.monotonic()
        # A body that spins the host's event loop brings us here again.
        return bool(self._queue) and not (self._running or self._stopped)

    def take(self) -> Task | None:
        """Give the main thread its next task, which now counts as running."""
        if not self.has_task():
            return None
        self._catch_up(self._queue)
        with self.lock:
            self._drop_unwanted()
            if not self.has_task():
                return None
            self._running.append(self._queue.pop(0))
            return self._running[-1]

    def finish(self, task: Task, answer: Callable[[], None]) -> None:
        """Answer under the lock, so that no later status names the task."""
        with self.lock:
            self._running.remove(task)
            self._came_round = time.monotonic()
            answer()
            self._retire(task)

    def _catch_up(self, queue: list[Task]) -> None:
        """Read a cancellation or a close that came while a body held the interpreter."""
        until = time.monotonic() + _CATCH_UP_TIME
        while any(it.has_news() for it in queue[:1]) and time.monotonic() < until:
            self._turns.glance()

    def _waiting(self) -> list[tuple[list[Task], Task]]:
        waiting = [(self._queue, task) for task in self._queue]
        for scope in self._scopes.values():
            waiting += [(scope.queue, task) for task in scope.queue]
        return waiting

    def _drop_unwanted(self) -> None:
        now = time.time()
        for queue, task in self._waiting():
            if not task.wanted:
                queue.remove(task)
            elif task.deadline <= now:
                why = "timed out in the queue, and did not run"
                self._drop(queue, task, "timeout", why)

    def _drop(self, queue: list[Task], task: Task, code: str, what: str) -> None:
        queue.remove(task)
        task.fail(BridgeError(code, f"{task.key} {what}"))
        self._retire(task)

    def _retire(self, task: Task) -> None:
        # The body holds the parameters, which may be large.
        task.body = None
        if not isinstance(task, Job):
            return
        self._finished.append(task)
        while (
            len(self._finished) > limits.FINISHED_JOBS
            or sum(job.size for job in self._finished) > limits.FINISHED_JOB_BYTES
        ):
            del self._jobs[self._finished.pop(0).id]
