"""Changes to the artist's data that last only while something is read or exported."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any


def change(undo: ExitStack, owner: Any, name: str, value: Any) -> None:
    """Set a property until `undo` closes."""
    old = getattr(owner, name)
    if old != value:
        setattr(owner, name, value)
        undo.callback(setattr, owner, name, old)


def reparent(obj: Any, parent: Any, inverse: Any, undo: ExitStack) -> None:
    """Give an object another parent, with this between the two, until `undo` closes."""
    # A new parent resets the inverse, so that goes back last.
    undo.callback(
        setattr, obj, "matrix_parent_inverse", obj.matrix_parent_inverse.copy()
    )
    change(undo, obj, "parent", parent)
    obj.matrix_parent_inverse = inverse
