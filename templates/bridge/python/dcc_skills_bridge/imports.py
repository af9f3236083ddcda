"""The modules of one python_path. They are importable only from `show` to `hide`."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Sequence
from importlib.machinery import (
    ExtensionFileLoader,
    ModuleSpec,
    PathFinder,
    SourceFileLoader,
)
from types import ModuleType
from typing import Any

from .sources import Sources, Uncached

# A package with compiled code can be loaded once in a process. So it is never
# reloaded, and all who name its folder share it. By folder, then by package.
_COMPILED: dict[str, dict[str, dict[str, ModuleType]]] = {}


class Imports:
    def __init__(self, folders: tuple[str, ...]) -> None:
        self._folders = folders
        self._homes: dict[str, str] = {}
        self._names: set[str] = set()
        self._sources: dict[str, Sources] = {}
        self._modules: dict[str, ModuleType] = {}
        self._hidden: dict[str, ModuleType] = {}
        self._compiled: set[str] = set()
        self._is_shown = False

    def changed(self) -> bool:
        return any(sources.changed() for sources in self._sources.values())

    def show(self) -> None:
        if not self._folders:
            return
        modules = dict(self._modules)
        for folder in self._folders:
            for package, members in _COMPILED.get(folder, {}).items():
                if self._home(package, folder) == folder:
                    self._compiled.add(package)
                    modules.update(members)
        self._names = set(modules)
        self._hidden = {n: sys.modules[n] for n in modules if n in sys.modules}
        sys.modules.update(modules)
        sys.path[:0] = self._folders
        # A new list, because another thread may be walking the old one.
        finders: list[Any] = list(sys.meta_path)
        finders.insert(finders.index(PathFinder) if PathFinder in finders else 0, self)
        sys.meta_path, self._is_shown = finders, True

    def hide(self) -> None:
        if not self._is_shown:
            return
        self._is_shown = False
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
        for folder in self._folders:
            if folder in sys.path:
                sys.path.remove(folder)
        self._modules = {}
        for name in [name for name in self._names if name in sys.modules]:
            package = name.partition(".")[0]
            kept = self._modules
            if package in self._compiled:
                self._sources.pop(package, None)
                packages = _COMPILED.setdefault(self._homes[package], {})
                kept = packages.setdefault(package, {})
            kept[name] = sys.modules.pop(name)
        sys.modules.update(self._hidden)

    def _home(self, package: str, loaded_from: str) -> str:
        """Give the folder that supplies a package: an earlier one may have it too."""
        if package not in self._homes:
            earlier = self._folders[: self._folders.index(loaded_from)]
            found = (f for f in earlier if PathFinder.find_spec(package, [f]))
            self._homes[package] = next(found, loaded_from)
        return self._homes[package]

    def find_spec(
        self, fullname: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        """Claim what lies in our folders. The import system calls this."""
        package = fullname.partition(".")[0]
        if path is not None and package not in self._names:
            return None
        # A cached listing may be older than a file that was just written.
        for folder in self._folders if path is None else path:
            sys.path_importer_cache.pop(folder, None)
        spec = PathFinder.find_spec(fullname, path, target)
        if spec is None:
            return None
        if path is None:
            places = spec.submodule_search_locations or [spec.origin or ""]
            homes = [h for h in map(os.path.dirname, places) if h in self._folders]
            if not homes:
                return None
            self._homes[package] = homes[0]
        self._names.add(fullname)
        if isinstance(spec.loader, ExtensionFileLoader):
            self._compiled.add(package)
        elif isinstance(spec.loader, SourceFileLoader):
            spec.loader = Uncached(fullname, spec.loader.path)
            sources = self._sources.setdefault(package, Sources())
            sources.note([spec.loader.path], time.time())
        return spec
