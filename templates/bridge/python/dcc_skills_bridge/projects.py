"""What stays loaded for each project, told apart by its python_path and env."""

from __future__ import annotations

import contextlib
import os
import weakref
from collections.abc import Iterator

from . import limits
from .imports import Imports
from .skills import LoadedSkill


class Project:
    """Skills are kept with the helpers that their scripts have imported."""

    def __init__(self, python_path: tuple[str, ...], env: dict[str, str]) -> None:
        self.imports = Imports(python_path)
        self._env = env
        self._env_before: dict[str, str | None] = {}
        self._skills: dict[tuple[str, str, str], LoadedSkill] = {}

    def apply(self) -> None:
        """Set its variables, and let its helpers be imported."""
        for name, value in self._env.items():
            self._env_before[name] = os.environ.get(name)
            os.environ[name] = value
        self.imports.show()

    def withdraw(self) -> None:
        """Undo as much of `apply` as was done."""
        while self._env_before:
            name, value = self._env_before.popitem()
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
        self.imports.hide()

    def skill(
        self, folder: str, module: str, runtime: str, run: object, fixed: bool
    ) -> LoadedSkill:
        """All the steps of one `run`, such as a plan, get the same code."""
        skill = self._skills.pop((folder, module, runtime), None)
        if skill is None or (
            not fixed and skill.last_run() is not run and skill.sources.changed()
        ):
            skill = LoadedSkill(folder, module, runtime)
        skill.last_run = weakref.ref(run)
        self._skills[folder, module, runtime] = skill
        return skill


class Projects:
    def __init__(self) -> None:
        self._recent: dict[object, Project] = {}
        self._entered: list[Project] = []

    @contextlib.contextmanager
    def enter(
        self, python_path: tuple[str, ...], env: dict[str, str], *, fixed: bool = False
    ) -> Iterator[Project]:
        # A module may have read the environment when it was imported.
        key = python_path, frozenset(env.items())
        project = self._recent.pop(key, None)
        if project is None or (not fixed and project.imports.changed()):
            project = Project(python_path, env)
        self._recent[key] = project
        if len(self._recent) > limits.PROJECTS:
            del self._recent[next(iter(self._recent))]

        self._entered.append(project)
        try:
            project.apply()
            yield project
        finally:
            self._entered.pop().withdraw()

    @contextlib.contextmanager
    def set_aside(self) -> Iterator[None]:
        """Hide the running call's helpers and variables from the calls that it makes."""
        self._entered[-1].withdraw()
        try:
            yield
        finally:
            self._entered[-1].apply()
