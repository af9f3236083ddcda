"""Runs tasks on the host's main thread."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable
from typing import Any

from . import failures, functions, native
from .adapter import Adapter
from .documents import Documents
from .projects import Projects
from .tasks import Job, Task
from .wire import BridgeError, field
from .work import Work

_CHANGES_DOCUMENT = ("scene", "raw", "unreviewed")


class Runner:
    def __init__(self, adapter: Adapter, work: Work) -> None:
        self._adapter = adapter
        self._work = work
        self._projects = Projects()
        self._documents = Documents(adapter)

    def pump(self) -> bool:
        """Run the next task, and tell whether there was one. This never raises."""
        task = self._work.take()
        if task is None:
            return False
        self._work.finish(task, self._run(task))
        return True

    def _run(self, task: Task) -> Callable[[], None]:
        try:
            if task.body is None or not task.begin():
                raise BridgeError("cancelled", f"{task.key} lost its client")
            result = task.body(task)
            return functools.partial(task.succeed, result, task.pack(result))
        except BridgeError as error:
            failure = error
        except BaseException as error:  # noqa: BLE001
            failure = failures.unexpected("host_error", error)
        if failure.code == "cancelled" and task.cancelled and not task.asked_to_stop:
            failure = BridgeError("timeout", f"{task.key} ran out of time, and stopped")
        return functools.partial(task.fail, failure)

    def call(self, request: dict[str, Any], task: Task) -> Any:
        folder = _absolute("skill", field(request, "skill", str))
        module = field(request, "module", str)
        runtime = field(request, "runtime", str, "")
        name = field(request, "operation", str)
        expected = field(request, "hash", str)
        params = field(request, "params", dict, {})
        person = field(request, "person", bool, False) and not isinstance(task, Job)
        scope = self._projects.enter(_python_path(request), _env(request))
        with self._documents.during_call(person=person), scope as project:
            skill = project.skill(folder, module, runtime)
            contract = skill.contract(name, task.key, expected)
            with contextlib.ExitStack() as stack:
                if contract["effect"] in _CHANGES_DOCUMENT:
                    stack.enter_context(self._adapter.change(task.key))
                envelope = skill.call(name, params, task)
        if not envelope["success"]:
            raise failures.of_envelope(envelope)
        return envelope["context"]

    def call_function(self, request: dict[str, Any], task: Task) -> Any:
        root = _absolute("root", field(request, "root", str))
        args = field(request, "args", list, [])
        kwargs = field(request, "kwargs", dict, {})
        scope = self._projects.enter((root, *_python_path(request)), _env(request))
        watch = self._documents.during_call(person=False)
        # Importing the module runs the studio's code too.
        with watch, scope, self._adapter.change(task.key):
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
