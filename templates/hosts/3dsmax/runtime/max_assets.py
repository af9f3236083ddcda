"""Import a file and count nodes, on 3ds Max 2022 and later."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

import pymxs  # type: ignore[import-not-found, unused-ignore]

from . import damage
from .errors import OperationError
from .stats import SceneStats
from .tally import Shape, Tally, count_objects

rt = pymxs.runtime

IMPORTERS = {
    "fbx": "FBXIMP",
    "obj": "ObjImp",
    "stl": "STL_Import",
    "abc": "AlembicImport",
}
_METRES = {
    "inches": 0.0254,
    "feet": 0.3048,
    "miles": 1609.344,
    "millimeters": 0.001,
    "centimeters": 0.01,
    "meters": 1.0,
    "kilometers": 1000.0,
}
# These are geometry to 3ds Max, and have meshes to be drawn with.
_BONES = ("bonegeometry", "biped_object", "catbone", "hubobject", "catparent")
_OBJ_SETTINGS = {
    # Left on, it deletes the open scene first.
    ("General", "ResetScene"): "0",
    ("Objects", "SingleMesh"): "0",
    ("Geometry", "FlipZyAxis"): "1",
    ("Units/Scale", "Convert"): "0",
    ("Units/Scale", "ObjScale"): "1.0",
    ("Material", "ImportIntoMatEditor"): "0",
    ("Material", "CopyMapsToProj"): "0",
}
_METHOD = (
    "Top-level nodes, with a skeleton and its skins as one, and the distinct vertex "
    "positions of each node's mesh after its modifiers."
)


@contextmanager
def imported(file_path: str | os.PathLike[str], file_format: str) -> Iterator[Any]:
    """Add a file's nodes to the open scene, which is the only one, and then remove them."""
    layers = _layer_names()
    with ExitStack() as stack:
        stack.callback(rt.setSaveRequired, rt.getSaveRequired())
        # Otherwise Undo would bring back what is deleted here.
        rt.theHold.Suspend()
        stack.callback(rt.theHold.Resume)
        stack.enter_context(selection_kept())
        stack.enter_context(timeline_kept())
        stack.callback(_delete_layers, keep=layers)
        nodes = import_file(file_path, file_format)
        stack.callback(_delete, nodes)
        # The Alembic importer puts everything under a container of its own.
        yield [n for n in nodes if file_format != "abc" or n.parent is not None]


def import_file(file_path: str | os.PathLike[str], file_format: str) -> list[Any]:
    """Import a file whole and give its nodes, or import nothing and raise."""
    path = os.path.abspath(file_path)
    class_name = IMPORTERS.get(file_format)
    importer = getattr(rt, class_name, None) if class_name else None
    if importer is None:
        message = f"this 3ds Max has no importer for {file_format!r}"
        raise OperationError(message, "unsupported")
    damage.require_sound(path, file_format)
    rt.pluginManager.loadClass(importer)
    before = {handle(node) for node in rt.objects}

    def added() -> list[Any]:
        return [node for node in rt.objects if handle(node) not in before]

    with unattended(), _settings(file_format), _kept(rt, "ambientColor"):
        try:
            if not rt.importFile(path, rt.Name("noPrompt"), using=importer):
                raise RuntimeError("the importer gave up; it may be corrupt")
        except RuntimeError as error:
            _delete(added())
            raise damage.refusal(path, file_format, error) from error
        nodes = added()
        # The other formats state no unit, and their numbers arrive as system units.
        if file_format != "fbx":
            resize = rt.scaleMatrix(rt.Point3(*[1 / metres_per_unit()] * 3))
            for root in (node for node in nodes if node.parent is None):
                root.transform = root.transform * resize
    return nodes


def scene_stats(nodes: Iterable[Any]) -> SceneStats:
    """Count nodes, hidden or not. One whose parent is not among them is top-level."""
    chosen = {handle(node): node for node in nodes}
    bones = {key for key, node in chosen.items() if is_bone(node)}
    tally = Tally(metres_per_unit())
    meshes = {key for key, node in chosen.items() if is_mesh(node)}
    for key in meshes:
        tally.place(_shape(chosen[key]))
    top_level, total = count_objects(
        {k: None if n.parent is None else handle(n.parent) for k, n in chosen.items()},
        bones=bones,
        meshes=meshes,
        deformers_of=lambda key: bones if _is_skinned(chosen[key]) else (),
    )
    return tally.stats(
        top_level=top_level,
        total=total,
        counted_by=f"3ds Max {rt.maxVersion()[7]}",
        method=_METHOD,
    )


def handle(node: Any) -> int:
    """Give what tells one node from another. Names need not differ."""
    return int(node.inode.handle)


def metres_per_unit() -> float:
    """Give the length of the system unit. Display units play no part in scripts."""
    return _METRES[str(rt.units.SystemType).lower()] * float(rt.units.SystemScale)


def is_bone(node: Any) -> bool:
    return _class_name(node.baseObject) in _BONES or bool(node.boneEnable)


def is_mesh(node: Any) -> bool:
    return bool(
        rt.superClassOf(node) == rt.GeometryClass
        and _class_name(node.baseObject) not in (*_BONES, "targetobject")
        and rt.canConvertTo(node, rt.TriMeshGeometry)
    )


def select_only(nodes: list[Any]) -> None:
    rt.clearSelection()
    if nodes:
        rt.select(nodes)


@contextmanager
def selection_kept() -> Iterator[None]:
    selected = list(rt.selection)
    try:
        yield
    finally:
        # Selecting again would take the user out of a sub-object level.
        if list(map(handle, rt.selection)) != list(map(handle, selected)):
            select_only(selected)


def timeline_kept() -> AbstractContextManager[None]:
    """Importers may set the file's frame rate and range."""
    return _kept(rt, "frameRate", "animationRange", "sliderTime")


@contextmanager
def unattended() -> Iterator[None]:
    """Allow no dialog, and set no key if Auto Key is on."""
    # `pymxs.quiet` and `pymxs.animate` do not restore their setting after an exception.
    was_quiet = rt.GetQuietMode()
    rt.SetQuietMode(True)
    try:
        with _changed(rt, {"animButtonState": False}):
            yield
    finally:
        rt.SetQuietMode(was_quiet)


@contextmanager
def fbx_settings(set_param: Any, reset: str, **settings: Any) -> Iterator[None]:
    """Start from the factory preset. The plug-in remembers the last dialog's choices."""
    set_param("PushSettings")
    try:
        set_param(reset)
        for name, value in settings.items():
            set_param(name, value)
        yield
    finally:
        set_param("PopSettings")


def _settings(file_format: str) -> AbstractContextManager[Any]:
    if file_format == "fbx":
        # The preset's mode merges by name, and so would overwrite the scene's own nodes.
        create = rt.Name("create")
        setter = rt.FBXImporterSetParam
        return fbx_settings(setter, "ResetImport", Mode=create, GenerateLog=False)
    if file_format == "abc":
        upright = {"CoordinateSystem": rt.Name("YUp"), "ImportToRoot": False}
        return _changed(rt.AlembicImport, upright)
    return _obj_settings() if file_format == "obj" else ExitStack()


@contextmanager
def _obj_settings() -> Iterator[None]:
    ini = rt.ObjImp.getIniName()
    with ExitStack() as stack:
        for (section, key), value in _OBJ_SETTINGS.items():
            if rt.hasINISetting(ini, section, key):
                old = rt.getINISetting(ini, section, key)
                stack.callback(rt.setINISetting, ini, section, key, old)
            else:
                stack.callback(rt.delINISetting, ini, section, key)
            if not rt.setINISetting(ini, section, key, value):
                raise OperationError(f"cannot write the OBJ importer's settings, {ini}")
        yield


@contextmanager
def _kept(owner: Any, *names: str) -> Iterator[None]:
    values = {name: getattr(owner, name) for name in names}
    try:
        yield
    finally:
        _assign(owner, values)


@contextmanager
def _changed(owner: Any, values: Mapping[str, Any]) -> Iterator[None]:
    with _kept(owner, *values):
        _assign(owner, values)
        yield


def _assign(owner: Any, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if getattr(owner, name) != value:
            setattr(owner, name, value)


def _shape(node: Any) -> Shape:
    """The snapshot is in world space, and its vertices are numbered from 1."""
    mesh, vertex = rt.snapshotAsMesh(node), rt.getVert
    try:
        points = (vertex(mesh, index + 1) for index in range(rt.getNumVerts(mesh)))
        coordinates = [value for p in points for value in (p.x, p.y, p.z)]
        faces = [rt.getFace(mesh, index + 1) for index in range(rt.getNumFaces(mesh))]
        corners = (int(number) - 1 for f in faces for number in (f.x, f.y, f.z))
        return Shape(node.name, coordinates, len(faces), corners)
    finally:
        # MAXScript's collector does not see the memory that a mesh holds.
        rt.delete(mesh)


def _class_name(value: Any) -> str:
    return str(rt.classOf(value)).lower()


def _is_skinned(node: Any) -> bool:
    return any(_class_name(modifier) == "skin" for modifier in node.modifiers)


def _delete(nodes: list[Any]) -> None:
    for node in nodes:
        # A camera takes its target with it.
        if rt.isValidNode(node):
            rt.delete(node)


def _layer_names() -> set[str]:
    # Unlike most of MAXScript, this counts from 0.
    return {rt.LayerManager.getLayer(i).name for i in range(rt.LayerManager.count)}


def _delete_layers(*, keep: set[str]) -> None:
    for name in _layer_names() - keep:
        rt.LayerManager.deleteLayerByName(name)
