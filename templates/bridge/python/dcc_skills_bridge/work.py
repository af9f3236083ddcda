"""The queue between the network thread and the main thread, and the table of jobs."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from typing import Any

from . import limits
from .tasks import Job, Task
from .wire import BridgeError


class Work:
    def __init__(self, wake: Callable[[], None]) -> None:
        self.wake = wake
        self.lock = threading.Condition()
        self._queue: list[Task] = []
        self._running: Task | None = None
        self._jobs: dict[str, Job] = {}
        self._finished: list[Job] = []
        self._came_round = time.monotonic()
        self._stopped = False

    def status(self) -> dict[str, Any]:
        with self.lock:
            self._drop_unwanted()
            stalled = time.monotonic() - self._came_round > limits.STALL_TIME
            return {
                "busy": stalled or self._running is not None,
                "running": self._running.key if self._running else None,
                "queued": len(self._queue),
            }

    def submit(self, task: Task) -> None:
        with self.lock:
            self._drop_unwanted()
            if len(self._queue) >= limits.QUEUE:
                problem = f"the host's queue is at its limit of {limits.QUEUE} calls"
                raise BridgeError("host_busy", problem)
            self._queue.append(task)
            if isinstance(task, Job):
                self._jobs[task.id] = task
            self.lock.notify()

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
            for task in [task for task in self._queue if chosen(task)]:
                self._drop(task, "cancelled", "was cancelled before it started")
            if self._running and chosen(self._running):
                self._running.asked_to_stop = True

    def tick(self) -> float:
        """Do what is due on the network thread, and give the seconds until more is."""
        with self.lock:
            self._drop_unwanted()
            deadline = min((task.deadline for task in self._queue), default=math.inf)
            held = self._running.tick() if self._running else math.inf
            return min(deadline - time.time(), held)

    def stop(self) -> None:
        with self.lock:
            self._stopped = True
            self.cancel(lambda _: True)
            self.lock.notify()

    def wait(self) -> bool:
        """Block the main thread until there is a task. False means stop."""
        with self.lock:
            self._came_round = math.inf
            while not (self._queue or self._stopped):
                # Signal handlers cannot run on Windows during an endless wait.
                self.lock.wait(1.0)
            return not self._stopped

    def take(self) -> Task | None:
        """Give the main thread its next task, which now counts as running."""
        self._came_round = time.monotonic()
        for first in self._queue[:1]:
            first.prepare()
            with self.lock:
                self._drop_unwanted()
                # A body that spins the host's event loop brings us here again.
                if self._running or self._stopped or self._queue[:1] != [first]:
                    return None
                self._running = self._queue.pop(0)
                return first
        return None

    def finish(self, task: Task, answer: Callable[[], None]) -> None:
        """Answer under the lock, so that no later status names the task."""
        with self.lock:
            self._running = None
            self._came_round = time.monotonic()
            answer()
            self._retire(task)

    def _drop_unwanted(self) -> None:
        now = time.time()
        for task in self._queue[:]:
            if not task.wanted:
                self._queue.remove(task)
            elif task.deadline <= now:
                self._drop(task, "timeout", "timed out in the queue, and did not run")

    def _drop(self, task: Task, code: str, what: str) -> None:
        self._queue.remove(task)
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
