"""Tells when the files that code was loaded from have changed."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

# The coarsest timestamps in use, FAT's, are this many seconds apart.
_GRAIN = 2.0


class Uncached(SourceFileLoader):
    """Bytecode is stamped to the second, and would hide a quick edit."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class Sources:
    def __init__(self) -> None:
        self._stamps: dict[str, tuple[int, ...] | None] = {}
        # A young file can be written again without its stamp changing.
        self._young: dict[str, tuple[float, bytes]] = {}

    def note(self, paths: Iterable[str], since: float) -> None:
        """Remember files that were read between `since` and now."""
        for path in paths:
            if path in self._stamps:
                continue
            self._stamps[path] = None
            try:
                status, now = os.stat(path), time.time()
                if since < status.st_mtime <= now:
                    continue
                if abs(now - status.st_mtime) < _GRAIN:
                    self._young[path] = now + _GRAIN, Path(path).read_bytes()
            except OSError:
                continue
            self._stamps[path] = _stamp(status)

    def changed(self) -> bool:
        now = time.time()
        try:
            for path, (until, content) in list(self._young.items()):
                with open(path, "rb") as file:
                    if file.read() != content:
                        return True
                if now > until:
                    del self._young[path]
            return any(_stamp(os.stat(p)) != was for p, was in self._stamps.items())
        except OSError:
            return True


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
