"""Substance 3D Painter 10 and later. It always has a window."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from substance_painter import (  # type: ignore[import-not-found, unused-ignore]
    application,
    layerstack,
    project,
)

from .. import qt
from ..adapter import Adapter

_INTERVAL_MILLISECONDS = 20


class Host(Adapter):
    version = application.version()
    gui = True
    roots = ("substance_painter",)

    def attach(self, pump: Callable[[], bool]) -> None:
        qt.every(_INTERVAL_MILLISECONDS, pump)

    @contextlib.contextmanager
    def change(self, label: str) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            # The history belongs to a project, which has none until it has loaded.
            if project.is_open() and project.is_in_edition_state():
                stack.enter_context(layerstack.ScopedModification(label))  # type: ignore[no-untyped-call, unused-ignore]
            yield

    def documents(self) -> list[str]:
        return [project.file_path() or ""] if project.is_open() else []
