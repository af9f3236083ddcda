"""Runs tasks on the host's main thread."""

from __future__ import annotations

import functools
import os
import secrets
from collections.abc import Callable
from typing import Any

from . import failures, functions, limits, native, wire
from .adapter import Adapter
from .documents import Documents
from .edits import Edits
from .printed import Printed
from .projects import Projects
from .scopes import Hold, Question, Scope
from .tasks import Job, Request, Task
from .wire import BridgeError, field
from .work import Work

# Code that may do anything keeps what it did before it failed.
_KEPT_ON_FAILURE = ("raw", "unreviewed")


class Runner:
    def __init__(
        self, adapter: Adapter, work: Work, is_paused: Callable[[], bool]
    ) -> None:
        self._adapter = adapter
        self._work = work
        self._is_paused = is_paused
        self._projects = Projects()
        self._documents = Documents(adapter)
        self._printed = Printed()
        # Those of the outermost task, and of all that runs inside it.
        self._edits: Edits | None = None
        self._label = ""
        self._keeps_failure = False
        self._depth = 0

    def pump(self) -> bool:
        """Run the next task, and tell whether there was one. This never raises."""
        task = self._work.take()
        if task is None:
            return False
        self._label, self._keeps_failure = task.key, False
        self._work.finish(task, self._run(task))
        return True

    def _serve(self, scope: Scope) -> None:
        for task in iter(lambda: self._work.take_inside(scope), None):
            self._work.finish(task, self._run(task))

    def _run(self, task: Task) -> Callable[[], None]:
        try:
            with self._printed:
                if task.body is None or not task.begin():
                    raise BridgeError("cancelled", f"{task.key} lost its client")
                result = task.body(task)
            frame = task.pack(result)
        except BridgeError as error:
            failure = error
        except BaseException as error:  # noqa: BLE001
            failure = failures.of_exception(error)
        else:
            if task.outer is None:
                self._end_edits(keep=True)
            return functools.partial(task.succeed, result, frame)
        return functools.partial(task.fail, self._after_failure(task, failure))

    def _after_failure(self, task: Task, failure: BridgeError) -> BridgeError:
        if failure.code == "cancelled" and task.ran_out_of_time:
            failure = BridgeError("timeout", f"{task.key} ran out of time, and stopped")
        self._adapter.note_failure(task.key, failure.code, str(failure))
        lines = []
        if task.outer is None:
            lines += self._end_edits(keep=self._keeps_failure)
        if isinstance(failure, failures.HostError):
            lines += failure.detail(self._printed.last)
            # Apart, or it would pass for something that an outer body printed.
            with self._printed:
                failures.log(failure.trace)
        return failures.with_lines(failure, lines)

    def _edits_for(self, task: Task, effect: str) -> Edits:
        if task.outer is None:
            self._keeps_failure = effect in _KEPT_ON_FAILURE
        if self._edits is None:
            self._edits = self._adapter.edits(self._label)
        return self._edits

    def _end_edits(self, *, keep: bool) -> list[str]:
        """Give sentences on what is not as it should be. This never raises."""
        edits, self._edits = self._edits, None
        if edits is None:
            return []
        try:
            if not keep:
                return edits.take_back()
            edits.keep()
        except Exception as error:  # noqa: BLE001
            problem = failures.unexpected("host_error", error)
            return [f"The edits may stay, since the host's undo failed: {problem}"]
        return []

    def hold(self, request: dict[str, Any], task: Task) -> Any:
        hold = Hold(request["token"], task)
        with self._work.opened(hold):
            task.succeed({}, task.pack({}))
            self._serve(hold)
            if not hold.done:
                left = self._end_edits(keep=False) or ["Its edits were taken back."]
                hold.ending = " ".join(["its hold ended with no release.", *left])
        return {}

    def release(self, request: dict[str, Any], _: Task) -> Any:
        hold = self._work.scope(request["inside"])
        if hold is not None:
            hold.done = True
        return {"left": self._end_edits(keep=request["keep"])}

    def _ask(self, edits: Edits, task: Request, asked: dict[str, Any]) -> Any:
        with edits.waiting(), self._projects.set_aside():
            return self._await_answer(task, asked)

    def _await_answer(self, task: Request, asked: dict[str, Any]) -> dict[str, Any]:
        calling = f"{task.key} calls {asked['key']}"
        if self._is_paused():
            problem = f"{calling} under a context override; call it outside that block"
            raise BridgeError("unsupported", problem)
        if self._depth >= limits.NESTED_CALLS:
            problem = f"{calling}, past the limit of {limits.NESTED_CALLS} nested calls"
            raise BridgeError("unsupported", problem)
        question = Question(secrets.token_hex(16), task)
        try:
            message = {"id": task.id, "ask": {"inside": question.token, **asked}}
            frame = wire.encode(message)
        except BridgeError:
            problem = f"{calling} with parameters that are not JSON, or are too large"
            raise BridgeError("invalid_params", problem) from None
        self._depth += 1
        try:
            with self._work.opened(question):
                if not task.cancelled:
                    task.client.send_frame(frame)
                self._serve(question)
        finally:
            self._depth -= 1
        if isinstance(question.answer, dict):
            return question.answer
        raise question.answer or BridgeError("cancelled", "the call was cancelled")

    def call(self, request: dict[str, Any], task: Task) -> Any:
        folder = _absolute("skill", field(request, "skill", str))
        module = field(request, "module", str)
        runtime = field(request, "runtime", str, "")
        name = field(request, "operation", str)
        expected = field(request, "hash", str)
        params = field(request, "params", dict, {})
        person = field(request, "person", bool, False) and not isinstance(task, Job)
        task.raw = field(request, "raw", bool, False)
        fixed = field(request, "fixed", bool, False)
        task.env = _env(request)
        # The standard catalog reads its one variable from the task.
        exported = {} if fixed else task.env
        scope = self._projects.enter(_python_path(request), exported, fixed=fixed)
        with self._documents.during_call(person=person), scope as project:
            skill = project.skill(folder, module, runtime, task.outer or task, fixed)
            if "adopted" in request:
                brought = field(request, "adopted", dict)
                skill.adopt(name, {**brought, "key": task.key, "hash": expected})
            contract = skill.contract(name, task.key, expected)
            effect = contract["effect"]
            edits = self._edits_for(task, effect)
            task.asker = functools.partial(self._ask, edits)
            try:
                with edits.call(task.key, effect):
                    envelope = skill.call(name, params, task)
                    if not envelope["success"]:
                        raise failures.of_envelope(envelope, skill.runtime)
            finally:
                task.asker = None
        return envelope["context"]

    def call_function(self, request: dict[str, Any], task: Task) -> Any:
        root = _absolute("root", field(request, "root", str))
        args = field(request, "args", list, [])
        kwargs = field(request, "kwargs", dict, {})
        scope = self._projects.enter((root, *_python_path(request)), _env(request))
        watch = self._documents.during_call(person=False)
        # Importing the module runs the studio's code too.
        with watch, scope, self._edits_for(task, "raw").call(task.key, "raw"):
            function = functions.find(root, request["module"], request["function"])
            return {"value": functions.call(task.key, function, args, kwargs)}

    def documents(self, _: dict[str, Any], __: Task) -> Any:
        return self._documents.report()

    def native_catalog(self, request: dict[str, Any], _: Task) -> Any:
        return native.page(
            self._adapter,
            field(request, "path", str, ""),
            field(request, "query", str, ""),
            field(request, "offset", int, 0),
            field(request, "limit", int, 100),
        )


def _absolute(name: str, path: Any) -> str:
    if not isinstance(path, str) or "\0" in path or not os.path.isabs(path):
        problem = f"`{name}` takes absolute paths, not {path!r}"
        raise BridgeError("invalid_params", problem)
    return os.path.normpath(path)


def _python_path(request: dict[str, Any]) -> tuple[str, ...]:
    folders = field(request, "python_path", list, [])
    return tuple(_absolute("python_path", folder) for folder in folders)


def _env(request: dict[str, Any]) -> dict[str, str]:
    env: dict[str, str] = field(request, "env", dict, {})
    for name, value in env.items():
        if not name or "=" in name or type(value) is not str or "\0" in name + value:
            problem = f"`env` cannot set {name!r} to {value!r}"
            raise BridgeError("invalid_params", problem)
    return env
