"""Houdini 19.5 and later: with a GUI, or in hython."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import hou

from ..adapter import Adapter
from ..introspection import documented, is_a


class Host(Adapter):
    version = hou.applicationVersionString()
    gui = hou.isUIAvailable()
    roots = ("hou",)

    def attach(self, pump: Callable[[], bool]) -> None:
        def tick() -> None:
            # The event loop also runs behind the progress bar of a file that is loading.
            if not hou.hipFile.isLoadingHipFile():
                pump()

        hou.ui.addEventLoopCallback(tick)

    @contextlib.contextmanager
    def change(self, label: str) -> Iterator[None]:
        # Houdini marks the scene at each edit, and has no call that would.
        with hou.undos.group(label):
            yield

    def documents(self) -> list[str]:
        return [] if hou.hipFile.isNewFile() else [hou.hipFile.path()]

    def members(self, owner: Any) -> dict[str, Any]:
        found = super().members(type(owner) if _is_submodule(owner) else owner)
        found.pop("thisown", None)
        return found

    def describe(self, value: Any) -> dict[str, str]:
        if _is_submodule(value):
            return {**self.describe(type(value)), "kind": "module"}
        item = super().describe(value)
        if item["kind"] in ("class", "function"):
            # Houdini's docstrings open with a paragraph that is the name or signature.
            doc = getattr(value, "__func__", value).__doc__ or ""
            item.update(documented(item["kind"], doc.strip().partition("\n\n")[2]))
        return item


def _is_submodule(value: Any) -> bool:
    """`hou.hipFile` and its like are each the one instance of a class of that name."""
    return not is_a(value, type) and vars(hou).get(type(value).__name__) is value
