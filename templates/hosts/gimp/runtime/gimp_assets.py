"""Load an image file and count its layers, on GIMP 3."""

from __future__ import annotations

import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from gi.repository import Gimp, Gio  # type: ignore[import-not-found, unused-ignore]

from . import damage
from .stats import SceneStats

_NOTE = (
    "An image document: its top-level layers are the objects, and it has no geometry."
)


@contextmanager
def imported(file_path: str, file_format: str) -> Iterator[Any]:
    """Give the file as an image that has no window, and close it afterwards."""
    image = load(file_path, file_format)
    try:
        yield image
    finally:
        image.delete()


def load(file_path: str, file_format: str) -> Any:
    """Give the file as a new image, or raise OperationError."""
    path = os.path.abspath(file_path)
    damage.require_sound(path, file_format)
    if not _is_whole(path, file_format):
        cause = "it is cut off, corrupt or in another format"
        raise damage.refusal(path, file_format, cause)
    image = Gimp.file_load(Gimp.RunMode.NONINTERACTIVE, Gio.File.new_for_path(path))
    if image is None:
        raise damage.refusal(path, file_format, Gimp.get_pdb().get_last_error())
    return image


def scene_stats(image: Any) -> SceneStats:
    """Count an image's top-level layers as its objects."""
    extra = {
        "counted_by": f"GIMP {Gimp.version()}",
        "note": _NOTE,
        "total_object_count": sum(1 for _ in all_layers(image)),
        "width": image.get_width(),
        "height": image.get_height(),
    }
    return SceneStats(len(image.get_layers()), 0, False, extra)


def all_layers(image: Any) -> Iterator[Any]:
    """Give the layers from the top down, each group before its contents."""
    pending = image.get_layers()[::-1]
    while pending:
        layer = pending.pop()
        yield layer
        if isinstance(layer, Gimp.GroupLayer):
            pending += layer.get_children()[::-1]


def _is_whole(path: str, file_format: str) -> bool:
    """GIMP goes by a file's content, and opens these two when their end is missing."""
    with open(path, "rb") as file:
        try:
            if file_format in ("psd", "psb"):
                return _psd_size(file) <= os.path.getsize(path)
            return file.read(2) != b"\xff\xd8" or _jpeg_ends(file)
        except (ValueError, OverflowError, struct.error, zlib.error):
            return False


def _read(file: BinaryIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack(f">{layout}", file.read(struct.calcsize(f">{layout}")))


def _psd_size(file: BinaryIO) -> int:
    """Give the least size that a file's own lengths call for."""
    signature, version, channels, height, width, depth = _read(file, "4sH6xHIIH2x")
    if signature != b"8BPS" or version not in (1, 2) or max(height, width) > 300_000:
        raise ValueError("not a PSD")
    # The colour table, the resources and the layers come before the merged image.
    for length in "I", "I", "I" if version == 1 else "Q":
        file.seek(_read(file, length)[0], os.SEEK_CUR)
    (compression,) = _read(file, "H")
    size = channels * height * ((width * depth + 7) // 8)
    if compression == 1:
        row_lengths = f"{height}{'H' if version == 1 else 'I'}"
        size = sum(sum(_read(file, row_lengths)) for _ in range(channels))
    elif compression:
        # A deflated image does not state its length. It may have a stream a channel.
        while size > 0:
            size -= _inflate(file)
    return file.tell() + int(size)


def _inflate(file: BinaryIO) -> int:
    """Read to the end of a stream, and give the size of what it holds."""
    stream, size = zlib.decompressobj(), 0
    while not stream.eof:
        piece = file.read(4096)
        if not piece:
            raise ValueError("cut off")
        size += len(stream.decompress(piece))
    file.seek(-len(stream.unused_data), os.SEEK_CUR)
    return size


def _jpeg_ends(file: BinaryIO) -> bool:
    """A thumbnail has an end of its own, so the search starts at the image's scan."""
    while True:
        lead, marker, length = _read(file, "BBH")
        if lead != 0xFF or marker in (0xFF, 0xDA):
            return b"\xff\xd9" in file.read()
        file.seek(max(0, length - 2), os.SEEK_CUR)
