"""Blender 3.4 to 5.x: in the background, with a GUI, or as the module `bpy`."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import bpy  # type: ignore[import-not-found, unused-ignore]

from ..adapter import Adapter
from ..edits import Edits
from ..introspection import documented, is_a
from .blender_edits import BlenderEdits
from .blender_history import HISTORY
from .blender_log import LOG

_IDLE_INTERVAL = 0.05
# Calls come in runs, so after one the timer fires on every turn of the event loop.
_ALERT_TIME = 1.0
_LISTED_CHOICES = 12


class Host(Adapter):
    version = bpy.app.version_string
    gui = not bpy.app.background
    # Under an override, an operator reads the context from Python. Blender takes any
    # thread's hold on the interpreter's lock for its own there, and crashes. Python
    # 3.12 tells the threads apart.
    bears_threads = sys.version_info >= (3, 12)
    roots = ("bpy", "bmesh", "mathutils")

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        HISTORY.listen()
        LOG.listen()

    def attach(self, pump: Callable[[], bool]) -> None:
        alert_until = 0.0

        def tick() -> float:
            nonlocal alert_until
            # Blender lends timers a window, but a file load takes it for that turn.
            if bpy.context.window is not None:
                HISTORY.come_round()
                if pump():
                    alert_until = time.monotonic() + _ALERT_TIME
            return 0.0 if time.monotonic() < alert_until else _IDLE_INTERVAL

        bpy.app.timers.register(tick, persistent=True)

    @contextlib.contextmanager
    def guard(
        self, paused: Callable[[], contextlib.AbstractContextManager[None]]
    ) -> Iterator[None]:
        if self.bears_threads:
            yield
            return
        original = bpy.types.Context.temp_override

        def temp_override(context: Any, **members: Any) -> _Override:
            return _Override(original(context, **members), paused)

        temp_override.__doc__ = original.__doc__
        bpy.types.Context.temp_override = temp_override
        try:
            yield
        finally:
            bpy.types.Context.temp_override = original

    def edits(self, label: str) -> Edits:
        return BlenderEdits(label, HISTORY)

    def note_failure(self, key: str, code: str, message: str) -> None:
        LOG.add(
            "error" if code == "host_error" else "warning", f"{key}: {code}: {message}"
        )

    def documents(self) -> list[str]:
        return [bpy.data.filepath]

    def members(self, owner: Any) -> dict[str, Any]:
        if _is_lazy(owner):
            # A bmesh operator points into the string that named it, and crashes
            # Blender once that is freed.
            names = [self._names.setdefault(name, name) for name in dir(owner)]
            return {name: getattr(owner, name, None) for name in names}
        if owner is bpy.data or owner is bpy.context:
            owner = type(owner)
        elif owner is bpy.app:
            return {name: getattr(owner, name) for name in vars(type(owner))}
        found = super().members(owner)
        rna = found.pop("bl_rna", None) if is_a(owner, type) else None
        if rna is not None:
            found.update(rna.properties.items(), **dict(rna.functions.items()))
            found.pop("rna_type", None)
        return found

    def describe(self, value: Any) -> dict[str, str]:
        if is_a(value, type(bpy.ops.ed.undo_push)):
            rna = value.get_rna_type()
            return _callable("operator", rna, rna.properties)
        if is_a(value, bpy.types.Function):
            inputs = [p for p in value.parameters if not p.is_output]
            return _callable("function", value, inputs)
        if is_a(value, bpy.types.Property):
            item = documented("property", value.description)
            return {**item, "signature": _type(value)}
        if is_a(value, type) and "bl_rna" in vars(value):
            return documented("class", value.bl_rna.description)
        if type(value).__name__ == "BMeshOpFunc":
            return documented("function", f".. {value.__doc__}")
        return super().describe(value)


class _Override:
    """Blender's own override, with the network thread paused while it is entered."""

    def __init__(
        self, own: Any, paused: Callable[[], contextlib.AbstractContextManager[None]]
    ) -> None:
        self._own, self._paused = own, paused

    def __getattr__(self, name: str) -> Any:
        return getattr(self._own, name)

    def __enter__(self) -> Any:
        with contextlib.ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                stack.enter_context(self._paused())
            entered = stack.enter_context(self._own)
            self._entered = stack.pop_all()
        return entered

    def __exit__(self, *_: object) -> None:
        self._entered.close()


def _is_lazy(owner: Any) -> bool:
    """Tell the namespaces whose members Blender makes on demand."""
    name = vars(owner).get("__name__", "") if is_a(owner, ModuleType) else ""
    return owner is bpy.types or name.startswith(("bpy.ops", "bmesh.ops"))


def _callable(kind: str, rna: Any, parameters: Any) -> dict[str, str]:
    listed = [_parameter(p) for p in parameters if p.identifier != "rna_type"]
    return {**documented(kind, rna.description), "signature": f"({', '.join(listed)})"}


def _parameter(prop: Any) -> str:
    text = f"{prop.identifier}: {_type(prop)}"
    if prop.is_required:
        return text
    if prop.type in ("POINTER", "COLLECTION"):
        return f"{text} = None"
    # Choices that are computed have no default to read, and Blender warns if asked.
    if prop.type == "ENUM" and not prop.enum_items_static:
        return f"{text} = ..."
    if getattr(prop, "is_array", False):
        return f"{text} = {tuple(map(_rounded, prop.default_array))}"
    if prop.type == "ENUM" and prop.is_enum_flag:
        flags = ", ".join(map(repr, sorted(prop.default_flag)))
        return f"{text} = {{{flags}}}" if flags else f"{text} = set()"
    return f"{text} = {_rounded(prop.default)!r}"


def _type(prop: Any) -> str:
    if prop.type in ("POINTER", "COLLECTION"):
        name = str(prop.fixed_type.identifier)
        return name if prop.type == "POINTER" else f"list[{name}]"
    if prop.type == "ENUM":
        choices = [repr(item.identifier) for item in prop.enum_items_static]
        if len(choices) > _LISTED_CHOICES:
            choices[_LISTED_CHOICES:] = ["..."]
        name = f"Literal[{', '.join(choices)}]" if choices else "str"
        return f"set[{name}]" if prop.is_enum_flag else name
    name = {"BOOLEAN": "bool", "STRING": "str"}.get(prop.type, prop.type.lower())
    is_array = getattr(prop, "is_array", False)
    return f"{name}[{prop.array_length or ''}]" if is_array else name


def _rounded(value: Any) -> Any:
    """Blender's floats are single precision, so 0.1 would read 0.10000000149."""
    return float(f"{value:.6g}") if isinstance(value, float) else value
