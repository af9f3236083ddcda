"""A timer on a host's own Qt event loop, with PySide2 or PySide6."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Callable
from typing import Any

from .adapter import Adapter

_INTERVAL_MILLISECONDS = 20
_BINDINGS = ("PySide6", "PySide2")
# PySide keeps neither a timer nor its slot alive by itself.
_timers: list[tuple[Any, Callable[[], None]]] = []


class Host(Adapter):
    """A host that has no adapter of its own, in its Qt window."""

    gui = True

    @classmethod
    def has_window(cls) -> bool:
        loaded = [sys.modules.get(f"{name}.QtWidgets") for name in _BINDINGS]
        kinds = [widgets.QApplication for widgets in loaded if widgets]
        # A program with no window may still have a QCoreApplication.
        return any(isinstance(kind.instance(), kind) for kind in kinds)

    def attach(self, pump: Callable[[], bool]) -> None:
        every(_INTERVAL_MILLISECONDS, pump)


def every(milliseconds: int, callback: Callable[[], object]) -> Any:
    """Call back on the main thread, where this must be called, and give the QTimer.

    Qt fires timers under a modal dialog too. Those turns are skipped, since the
    command that opened the dialog is only half done.
    """
    binding = _binding()
    core = importlib.import_module(f"{binding}.QtCore")
    application = importlib.import_module(f"{binding}.QtWidgets").QApplication

    def fire() -> None:
        if application.activeModalWidget() is None:
            callback()

    timer = core.QTimer()
    timer.timeout.connect(fire)
    timer.start(milliseconds)
    _timers.append((timer, fire))
    return timer


def _binding() -> str:
    """Prefer the one in use: a studio's path may hold the other, with a second Qt."""
    found = [name for name in _BINDINGS if f"{name}.QtCore" in sys.modules]
    found = found or [name for name in _BINDINGS if importlib.util.find_spec(name)]
    if not found:
        raise ImportError("this host has neither PySide6 nor PySide2")
    return found[0]
