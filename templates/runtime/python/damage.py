"""Finds damage in a file before a host's importer is given it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from .errors import OperationError

# A byte follows it, which is 1 in a big-endian file.
_FBX = b"Kaydara FBX Binary  \0\x1a"
_PLY_BYTES = {
    **dict.fromkeys(("char", "uchar", "int8", "uint8"), 1),
    **dict.fromkeys(("short", "ushort", "int16", "uint16"), 2),
    **dict.fromkeys(("int", "uint", "int32", "uint32", "float", "float32"), 4),
    **dict.fromkeys(("double", "float64"), 8),
}


def refusal(path: str, file_format: str, cause: object) -> OperationError:
    """Give the error for a file that cannot be imported."""
    return OperationError(f"cannot import {path} as {file_format}: {cause}")


def require_sound(path: str, file_format: str) -> None:
    """Raise OperationError if the file is missing, damaged or in another format."""
    try:
        cause = _fault(path, file_format)
    except OSError as error:
        raise refusal(path, file_format, error.strerror) from error
    if cause:
        raise refusal(path, file_format, cause)


def needs(path: str, file_format: str) -> str | None:
    """Name what a sound file asks of an importer that not every one has."""
    faults = OSError, ValueError, LookupError, TypeError
    with suppress(*faults), open(path, "rb") as file:
        head = file.read(23)
        if file_format == "fbx" and head == _FBX + b"\1":
            return "a reader of big-endian FBX"
        if file_format in ("gltf", "glb"):
            is_binary = head.startswith(b"glTF")
            file.seek(20 if is_binary else 0)
            text = file.read(int.from_bytes(head[12:16], "little") if is_binary else -1)
            return ", ".join(json.loads(text)["extensionsRequired"])
    return None


def _fault(path: str, file_format: str) -> str | None:
    """Find damage that an importer would crash on, or pass off as a smaller scene."""
    size = os.path.getsize(path)
    if size == 0:
        return "the file is empty"
    with open(path, "rb") as file:
        head = file.read(4096)
        if head.startswith(b"version https://git-lfs"):
            return "it is a Git LFS pointer; run `git lfs pull`"
        file.seek(0)
        if file_format == "fbx":
            sound = _is_whole_fbx(file, head, size)
        elif file_format in ("gltf", "glb"):
            sound = _is_whole_gltf(file, head, size)
        elif file_format == "usd":
            sound = _is_whole_usd(head, size)
        elif file_format == "obj":
            sound = _is_obj(file)
        elif file_format == "stl":
            sound = _is_whole_stl(file, head, size)
        elif file_format == "ply":
            sound = _is_whole_ply(file)
        else:
            sound = file_format != "abc" or _is_whole_alembic(file, head, size)
    return None if sound else "it is cut off, corrupt or in another format"


def _is_whole_fbx(file: Any, head: bytes, size: int) -> bool:
    """Each top-level record opens with the offset of the next, and the last with 0."""
    if not head.startswith(_FBX):
        return b"FBXHeader" in head
    order: Any = "big" if head[22:23] == b"\1" else "little"
    width = 8 if int.from_bytes(head[23:27], order) >= 7500 else 4
    start = 27
    while start + width <= size:
        file.seek(start)
        end = int.from_bytes(file.read(width), order)
        if end <= start:
            return end == 0
        start = end
    return False


def _is_whole_gltf(file: Any, head: bytes, size: int) -> bool:
    if head.startswith(b"glTF"):
        return 12 <= size >= int.from_bytes(head[8:12], "little")
    file.seek(max(0, size - 4096))
    opens = head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    return opens and bool(file.read().rstrip().endswith(b"}"))


def _is_whole_usd(head: bytes, size: int) -> bool:
    """A binary layer's header points at its table of contents, which comes last."""
    if head.startswith(b"PXR-USDC"):
        return 24 <= size > int.from_bytes(head[16:24], "little")
    return head.startswith((b"#usda", b"PK"))


def _is_whole_stl(file: Any, head: bytes, size: int) -> bool:
    file.seek(max(0, size - 4096))
    is_text = b"solid" in head[:80].lower() and b"endsolid" in file.read().lower()
    return is_text or size == 84 + 50 * int.from_bytes(head[80:84], "little")


def _is_whole_alembic(file: Any, head: bytes, size: int) -> bool:
    """A cut-off archive aborts Blender. Its root group is the last thing written."""
    root = int.from_bytes(head[8:16], "little")
    if not head.startswith(b"Ogawa\xff") or root + 8 > size:
        return False
    file.seek(root)
    return root + 8 + 8 * int.from_bytes(file.read(8), "little") <= size


def _is_obj(lines: Iterable[bytes]) -> bool:
    foreign = False
    for line in lines:
        if b"\0" in line:
            return False
        words = line.lstrip(b"\xef\xbb\xbf").split()
        if words[:1] == [b"v"]:
            return True
        if words and not words[0].startswith(b"#"):
            foreign |= words[0] not in (b"mtllib", b"usemtl", b"o", b"g", b"s")
    return not foreign


def _is_whole_ply(file: Any) -> bool:
    """Blender 5.0 reads past the end of a cut-off binary file, and may crash."""
    if file.readline(16).strip() != b"ply":
        return False
    form = ""
    elements: list[tuple[int, list[list[int]]]] = []
    try:
        for line in iter(file.readline, b""):
            keyword, *words = line.decode("latin-1").split() or [""]
            if keyword == "format":
                form = words[0]
            elif keyword == "element":
                if not words[1].isdigit():
                    return False
                elements.append((int(words[1]), []))
            elif keyword == "property":
                types = [word for word in words[:-1] if word != "list"]
                elements[-1][1].append([_PLY_BYTES[name] for name in types])
            elif keyword == "end_header" and form == "ascii":
                return sum(rows for rows, _ in elements) <= sum(1 for _ in file)
            elif keyword == "end_header":
                return _holds_rows(file.read(), elements, "big" in form)
    except (LookupError, ValueError):
        pass
    return False


def _holds_rows(body: bytes, elements: Any, big_endian: bool) -> bool:
    end = 0
    for rows, fields in elements:
        if all(len(field) == 1 for field in fields):
            end += rows * sum(map(sum, fields))
            continue
        for _ in range(rows):
            for width, *item in fields:
                end += width
                if item:
                    raw = body[end - width : end]
                    length = int.from_bytes(raw, "big" if big_endian else "little")
                    end += length * item[0]
            if end > len(body):
                return False
    return end <= len(body)
