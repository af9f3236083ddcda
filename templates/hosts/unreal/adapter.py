"""Unreal Engine 5's editor: with a window, or running one script from its command line."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

import unreal  # type: ignore[import-not-found, import-untyped, unused-ignore]

from ..adapter import Adapter
from ..introspection import documented

# A commandlet never ticks Slate, and the other quits as soon as its script returns.
_SCRIPTED = re.compile(r"(^|[\s\"])-(run|ExecutePythonScript)=", re.IGNORECASE)
# The editor's program also runs games, renders and automated tests.
_UNATTENDED = re.compile(
    r"(^|[\s\"])-(game|server|unattended|nullrhi|RenderOffscreen)($|[\s\"])",
    re.IGNORECASE,
)
# As in `X.clamp(value, min, max) -> int32`, which opens a function's docstring.
_SIGNATURE = re.compile(r"(?:[xX]\.)?\w+(\(.*?)(?: -- |\n|$)")


class Host(Adapter):
    version = unreal.SystemLibrary.get_engine_version().partition("-")[0]
    gui = not _SCRIPTED.search(unreal.SystemLibrary.get_command_line())
    roots = ("unreal",)
    _level = ""

    @classmethod
    def has_window(cls) -> bool:
        arguments = unreal.SystemLibrary.get_command_line()
        return cls.gui and not _UNATTENDED.search(arguments)

    def attach(self, pump: Callable[[], bool]) -> None:
        def tick(_seconds: float) -> None:
            pump()

        unreal.register_slate_post_tick_callback(tick)

    @contextlib.contextmanager
    def change(self, label: str) -> Iterator[None]:
        with unreal.ScopedEditorTransaction(label):
            # First, so that a level that the call saves or loads ends up unchanged.
            world = _world()
            if world and not self.is_verifier(label):
                world.modify()
            yield

    def documents(self) -> list[str]:
        world = _world()
        # A level stays open while the game plays, and must not seem to be opened anew.
        if world:
            self._level = unreal.SystemLibrary.get_system_path(world)
        # An untitled level has a path too, where nothing is.
        return [self._level] if os.path.isfile(self._level) else []

    def describe(self, value: Any) -> dict[str, str]:
        item = super().describe(value)
        # Unreal's methods have types of their own, which pass for plain values.
        if item["kind"] in ("function", "value") and callable(value):
            doc = value.__doc__ or ""
            head = _SIGNATURE.match(doc)
            if head:
                summary = documented("function", doc[head.end() :])
                return {**summary, "signature": head[1]}
        return item


def _world() -> Any:
    """Give the level that is being edited. There is none while the game plays."""
    editor = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem)
    return editor and editor.get_editor_world()
