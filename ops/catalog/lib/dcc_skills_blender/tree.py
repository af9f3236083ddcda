"""Objects, bones and the contents of instanced collections, as one tree."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from typing import Any

from mathutils import Matrix


class Item:
    """An object in one place, or one of its bones."""

    def __init__(self, obj: Any, parent: Item | None, bone: Any = None) -> None:
        self.obj, self.parent, self.bone = obj, parent, bone
        self.name: str = (bone or obj).name
        # The object whose collection it is placed by.
        self.instancer: Item | None = parent and parent.instancer
        self.is_top = parent is None

    def world(self) -> Any:
        """Give its matrix in the scene, or in its collection."""
        world = self.obj.matrix_world
        return world @ self.bone.matrix if self.bone else world.copy()

    def local(self) -> Any:
        """Give its matrix in its parent's space."""
        obj, parent = self.obj, self.parent
        if self.bone:
            above = self.bone.parent.matrix if self.bone.parent else Matrix()
            return above.inverted_safe() @ self.bone.matrix
        if parent is None:
            return self.world()
        if self.is_top:
            offset = parent.obj.instance_collection.instance_offset
            return Matrix.Translation(-offset) @ self.world()
        # This holds even while the parent's scale is zero.
        if self.is_plain():
            return obj.matrix_parent_inverse @ obj.matrix_basis
        return parent.world().inverted_safe() @ self.world()

    def is_plain(self) -> bool:
        """Say whether only its own keys can move it in its parent's space."""
        obj = self.obj
        above = None if self.is_top or self.parent is None else self.parent.obj
        follows = obj.parent and (obj.parent_type != "OBJECT" or obj.parent != above)
        on_path = obj.parent and obj.parent.type == "CURVE" and obj.parent.data.use_path
        return not (follows or on_path or obj.constraints or obj.rigid_body)


def items_of(objects: Iterable[Any], closed: Container[Any] = ()) -> list[Item]:
    """Give the tree, parents first. The collections of `closed` objects are left out."""
    found = list(_branch(list(objects), None))
    for item in found:
        obj = item.obj
        source = obj.instance_type == "COLLECTION" and obj.instance_collection
        if source and not item.bone and obj not in closed:
            found += _branch(list(_shown(source)), item)
    return found


def _shown(collection: Any) -> Iterator[Any]:
    yield from (obj for obj in collection.objects if not obj.hide_viewport)
    for child in collection.children:
        if not child.hide_viewport:
            yield from _shown(child)


def _branch(objects: list[Any], instancer: Item | None) -> Iterator[Item]:
    members = dict.fromkeys(objects)
    children: dict[Any, list[tuple[Any, str]]] = {}
    for obj in members:
        below = obj
        while below.parent is not None and below.parent not in members:
            below = below.parent
        bone = below.parent_bone if below.parent_type == "BONE" else ""
        children.setdefault(below.parent, []).append((obj, bone))
    pending = [(obj, instancer, True) for obj, _ in children.get(None, ())]
    for obj, parent, is_top in pending:
        item = Item(obj, parent)
        item.is_top, item.instancer = is_top, instancer
        places = {"": item}
        for bone in _bones(obj):
            above = places[bone.parent.name if bone.parent else ""]
            places[bone.name] = Item(obj, above, bone)
        yield from places.values()
        for child, name in children.get(obj, ()):
            pending.append((child, places.get(name, item), False))


def _bones(obj: Any) -> list[Any]:
    bones = [bone for bone in obj.pose.bones if not bone.parent] if obj.pose else []
    for bone in bones:
        bones += bone.children
    return bones
