"""Unreal's editor, and the actors of its open level."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import unreal  # type: ignore[import-not-found, import-untyped, unused-ignore]

from .errors import OperationError

METRES_PER_UNIT = 0.01
T = TypeVar("T")


def version() -> str:
    """Give the engine's version, without its build."""
    return str(unreal.SystemLibrary.get_engine_version()).partition("-")[0]


def subsystem(kind: type[T]) -> T:
    """Give one of the editor's subsystems."""
    wanted: Any = kind
    found: T | None = unreal.get_editor_subsystem(wanted)
    if found is None:
        message = f"a commandlet has no {kind.__name__}; use -ExecutePythonScript"
        raise OperationError(message, "unsupported")
    return found


def plug_in(title: str, member: str, subject: str) -> Any:
    """Give the module, which holds a plug-in's classes only if it is enabled."""
    if not hasattr(unreal, member):
        message = f"reading {subject} needs the plug-in {title}; enable it and restart"
        raise OperationError(message, "unsupported")
    return unreal


def world() -> unreal.World:
    """Give the level that is being edited."""
    found = subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
    if not found:
        message = "the game is playing in the editor; stop it to work on the level"
        raise OperationError(message, "host_busy")
    return found


def actors() -> list[unreal.Actor]:
    """Give the loaded actors that the Outliner lists."""
    # While the game plays, Unreal would answer that there are none.
    world()
    return list(subsystem(unreal.EditorActorSubsystem).get_all_level_actors())


def added_since(before: set[unreal.Actor]) -> list[unreal.Actor]:
    """Give the actors that are not among these."""
    return [actor for actor in actors() if actor not in before]


def selected() -> list[unreal.Actor]:
    """Give the selected actors."""
    return list(subsystem(unreal.EditorActorSubsystem).get_selected_level_actors())


def select(chosen: Iterable[unreal.Actor]) -> None:
    """Replace the selection. Unreal passes over what is hidden or locked."""
    array = unreal.Array.cast(unreal.Actor, list(chosen))
    subsystem(unreal.EditorActorSubsystem).set_selected_level_actors(array)


@contextmanager
def selection_kept() -> Iterator[None]:
    """Put the selection back as it was."""
    before = selected()
    try:
        yield
    finally:
        if selected() != before:
            select(before)


def spawn(label: str, location: unreal.Vector) -> unreal.StaticMeshActor:
    """Add an actor that is still to be given its mesh."""
    kind = unreal.StaticMeshActor
    editor = subsystem(unreal.EditorActorSubsystem)
    actor = editor.spawn_actor_from_class(kind.static_class(), location)
    if not isinstance(actor, kind):
        raise OperationError("the current level takes no new actor; it may be locked")
    actor.set_actor_label(label)
    return actor


def destroy(unwanted: list[unreal.Actor]) -> None:
    """Remove actors. Their children stay where they are."""
    if unwanted:
        array = unreal.Array.cast(unreal.Actor, unwanted)
        subsystem(unreal.EditorActorSubsystem).destroy_actors(array)
