"""Pages through a host's own API."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from . import limits
from .adapter import Adapter
from .introspection import is_a
from .wire import BridgeError


def page(
    adapter: Adapter, path: str, query: str, offset: int, limit: int
) -> dict[str, Any]:
    """List what is directly under `path`, or search all the modules under it."""
    if offset < 0 or limit < 1:
        problem = "`offset` must be at least 0, and `limit` at least 1"
        raise BridgeError("invalid_params", problem)
    if path:
        owner = _resolve(adapter, path)
        found = _children(adapter, path, owner) or {path: owner}
    else:
        found = {root: importlib.import_module(root) for root in adapter.roots}
    if query:
        everything = _descend(adapter, found, set())
        found = {n: value for n, value in everything if query.lower() in n.lower()}
    end = offset + min(limit, limits.CATALOG_PAGE)
    names = sorted(found)[offset:end]
    items = [{"name": name, **adapter.describe(found[name])} for name in names]
    following = {"next_offset": end} if end < len(found) else {}
    return {"items": items, "total": len(found), **following}


def _resolve(adapter: Adapter, path: str) -> Any:
    roots = [root for root in adapter.roots if f"{path}.".startswith(f"{root}.")]
    if not roots:
        known = ", ".join(adapter.roots) or "this host has none"
        raise BridgeError("invalid_params", f"{path} is outside the roots ({known})")
    reached = max(roots, key=len)
    value = importlib.import_module(reached)
    for name in path[len(reached) :].split(".")[1:]:
        children = _children(adapter, reached, value)
        if f"{reached}.{name}" not in children:
            problem = f"{reached} has no public member `{name}`"
            raise BridgeError("invalid_params", problem)
        reached = f"{reached}.{name}"
        value = children[reached]
    return value


def _children(adapter: Adapter, path: str, owner: Any) -> dict[str, Any]:
    return {
        f"{path}.{name}": value
        for name, value in adapter.members(owner).items()
        if not name.startswith("_") and not _is_foreign(adapter, value)
    }


def _is_foreign(adapter: Adapter, value: Any) -> bool:
    """Tell a module that was merely imported, such as `os`, from a part of the API."""
    if not is_a(value, ModuleType):
        return False
    name = vars(value).get("__name__", "")
    inside = any(f"{name}.".startswith(f"{root}.") for root in adapter.roots)
    return not inside and sys.modules.get(name) is value


def _descend(
    adapter: Adapter, level: dict[str, Any], above: set[int]
) -> Iterator[tuple[str, Any]]:
    for name, value in level.items():
        yield name, value
        if is_a(value, ModuleType) and id(value) not in above:
            children = _children(adapter, name, value)
            yield from _descend(adapter, children, above | {id(value)})
