"""The folder of pictures, each named by its hash."""

from __future__ import annotations

import importlib
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from .context import current
from .errors import OperationError
from .settings import home

_MOST_BYTES = 256 * 2**20
_SECONDS_IN_CORE = 24 * 3600
_OURS = re.compile(r"[0-9a-f]{64}\.[a-z0-9]+")


def store(content: bytes, digest: str, format: str) -> None:
    """Write an artifact, and remove the oldest ones if the folder is over its cap."""
    env = {**os.environ, **getattr(getattr(current, "call", None), "env", {})}
    name, chosen = f"{digest}.{format}", env.get("DCC_SKILLS_ARTIFACTS")
    if not _OURS.fullmatch(name):
        raise OperationError(f"the format {format!r} is no extension, such as png")
    folder = Path(chosen or home() / "artifacts")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # On Windows, a file from one of `tempfile`'s folders stays its owner's alone.
        draft = folder / f".{os.urandom(8).hex()}"
        try:
            draft.write_bytes(content)
            os.replace(draft, folder / name)
        finally:
            with suppress(FileNotFoundError):
                draft.unlink()
        _trim(folder, name, _MOST_BYTES - len(content))
        # Our own callers name the folder, and so need not wait for core's import.
        if not chosen or "dcc_mcp_core" in sys.modules:
            _give_to_core(content, format)
    except OSError as error:
        raise OperationError(f"cannot store the picture: {error}") from error


def _give_to_core(content: bytes, format: str) -> None:
    """dcc-mcp-core serves only its own store, which its processes share."""
    with suppress(ImportError, AttributeError):
        importlib.import_module("dcc_mcp_core").artefact_put_bytes(
            content,
            mime="image/" + ("jpeg" if format == "jpg" else format),
            ttl_secs=_SECONDS_IN_CORE,
        )


def _trim(folder: Path, newest: str, room: int) -> None:
    others = []
    # Another host may be trimming the same folder, or a client reading from it.
    for path in folder.iterdir():
        if path.name != newest and _OURS.fullmatch(path.name):
            with suppress(OSError):
                status = path.stat()
                others.append((status.st_mtime_ns, status.st_size, path))
    for _, size, path in sorted(others, reverse=True):
        room -= size
        if room < 0:
            with suppress(OSError):
                path.unlink()
