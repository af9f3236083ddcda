"""Runs Unreal's importer for each format, so that the file ends up as actors."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import unreal  # type: ignore[import-not-found, import-untyped, unused-ignore]

from . import damage
from . import unreal_level as level
from .errors import OperationError

FORMATS = ("fbx", "obj", "gltf", "glb", "usd", "abc")
# A project that prefers the legacy FBX importer turns these off. From a script, that
# one gives assets alone, without the file's hierarchy and placements.
_FLAGS = {
    "fbx": ("FBX", "FBX.ToLevel"),
    "obj": ("OBJ",),
}
# Importers add these to play a file's animation and to switch its variants.
_HELPERS = ("LevelSequenceActor", "LevelVariantSetsActor")


def load(
    path: str, file_format: str, folder: str, before: set[unreal.Actor]
) -> list[unreal.Actor]:
    """Import into the level, which holds `before`, and give the file's own actors."""
    if file_format not in FORMATS:
        raise OperationError(f"Unreal cannot import {file_format}", "unsupported")
    damage.require_sound(path, file_format)
    if file_format == "usd":
        _import_usd(path, folder)
    elif file_format == "abc":
        _import_alembic(path, folder)
    else:
        _import_with_interchange(path, file_format, folder)
    added = level.added_since(before)
    # Importers tell of a failure only in the log.
    if not added:
        cause = "the importer found nothing to place; the Output Log says why"
        raise damage.refusal(path, file_format, cause)
    level.destroy([actor for actor in added if _is_added_root(actor, file_format)])
    return [
        a for a in level.added_since(before) if a.get_class().get_name() not in _HELPERS
    ]


def _is_added_root(actor: unreal.Actor, file_format: str) -> bool:
    """Tell the actor that stands for the file, or for one of a glTF file's scenes."""
    if actor.get_attach_parent_actor() or actor.get_class().get_name() != "Actor":
        return False
    return file_format != "fbx" or bool(actor.get_actor_label().startswith("RootNode"))


def _import_with_interchange(path: str, file_format: str, folder: str) -> None:
    manager = unreal.InterchangeManager.get_interchange_manager_scripted()
    source = manager.create_source_data(path)
    parameters = unreal.ImportAssetParameters(is_automated=True)
    # Interchange reads OBJ as assets only, which loses nothing: it has no hierarchy.
    as_scene = file_format != "obj"
    with _enabled(_FLAGS.get(file_format, ())):
        if not manager.can_translate_source_data(source, as_scene):
            message = (
                f"Interchange cannot read {path}; check its extension and plug-ins"
            )
            raise OperationError(message, "unsupported")
        if as_scene:
            manager.import_scene(folder, source, parameters)
            return
        manager.import_asset(folder, source, parameters)
    # It takes the numbers for centimetres with Z up, where we mean metres with Y up.
    for actor in _place_meshes(folder):
        actor.set_actor_rotation(unreal.Rotator(roll=90), False)
        actor.set_actor_scale3d(unreal.Vector(100, 100, 100))


@contextmanager
def _enabled(flags: Iterable[str]) -> Iterator[None]:
    system = unreal.SystemLibrary
    names = [f"Interchange.FeatureFlags.Import.{flag}" for flag in flags]
    lent = [name for name in names if not system.get_console_variable_bool_value(name)]
    for name in lent:
        system.execute_console_command(level.world(), f"{name} 1")
    try:
        yield
    finally:
        for name in lent:
            system.execute_console_command(level.world(), f"{name} 0")


def _import_usd(path: str, folder: str) -> None:
    api = level.plug_in("USD Importer", "UsdStageImportFactory", "USD")
    options = api.UsdStageImportOptions()
    # These start as the user last left them.
    options.import_actors = options.import_geometry = True
    options.kinds_to_collapse = 0
    # The importer would merge into a top-level actor that is named like the file.
    name = f"Stage_{secrets.token_hex(4)}"
    _run_task(path, folder, api.UsdStageImportFactory(), options, name)


def _import_alembic(path: str, folder: str) -> None:
    """This importer makes no actors. It bakes each placement into a mesh of its own."""
    level.plug_in("Alembic Importer", "AlembicImportFactory", "Alembic")
    options = unreal.AbcImportSettings()
    options.import_type = unreal.AlembicImportType.STATIC_MESH
    options.static_mesh_settings = unreal.AbcStaticMeshSettings(
        merge_meshes=False, propagate_matrix_transformations=True
    )
    options.conversion_settings = unreal.AbcConversionSettings(
        preset=unreal.AbcConversionPreset.CUSTOM,
        flip_v=True,
        scale=unreal.Vector(100, -100, 100),
        rotation=unreal.Vector(90, 0, 0),
    )
    _run_task(path, folder, unreal.AlembicImportFactory(), options)
    _place_meshes(folder)


def _run_task(
    path: str, folder: str, factory: unreal.Factory, options: Any, name: str = ""
) -> None:
    task = unreal.AssetImportTask()
    task.filename, task.destination_path, task.destination_name = path, folder, name
    task.factory, task.options = factory, options
    task.automated, task.save = True, False
    tasks = unreal.Array.cast(unreal.AssetImportTask, [task])
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks(tasks)


def _place_meshes(folder: str) -> list[unreal.Actor]:
    registry = unreal.AssetRegistryHelpers.get_asset_registry()
    entries = registry.get_assets_by_path(unreal.Name(folder), recursive=True) or ()
    placed: list[unreal.Actor] = []
    for asset in (entry.get_asset() for entry in entries):
        if isinstance(asset, unreal.StaticMesh):
            actor = level.spawn(asset.get_name(), unreal.Vector())
            actor.static_mesh_component.set_static_mesh(asset)
            placed.append(actor)
    return placed
