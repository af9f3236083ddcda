"""Opens an exported glTF, to add what Blender's exporter has no setting for."""

from __future__ import annotations

import json
import struct
from array import array
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

_FLOAT = 5126
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class GltfFile:
    """The JSON and the one buffer of a file that Blender wrote."""

    def __init__(self, path: Path) -> None:
        self._path, content = path, path.read_bytes()
        self._side = path.with_suffix(".bin")
        if path.suffix == ".glb":
            end = 20 + struct.unpack_from("<I", content, 12)[0]
            self.json, self._data = (
                json.loads(content[20:end]),
                bytearray(content[end + 8 :]),
            )
        else:
            self.json, self._data = json.loads(content), bytearray()
            for buffer in self.json.get("buffers", ()):
                self._side = path.with_name(unquote(buffer["uri"]))
                self._data += self._side.read_bytes()

    def add(self, values: array[float], kind: str) -> int:
        """Store numbers, and give their accessor."""
        self._data += bytes(-len(self._data) % 4)
        views = self.json.setdefault("bufferViews", [])
        views.append(
            {"buffer": 0, "byteOffset": len(self._data), "byteLength": 4 * len(values)}
        )
        self._data += values.tobytes()
        accessor = {
            "bufferView": len(views) - 1,
            "componentType": _FLOAT,
            "type": kind,
            "count": len(values) // _WIDTHS[kind],
        }
        if kind == "SCALAR":
            accessor.update(min=[min(values)], max=[max(values)])
        self.json.setdefault("accessors", []).append(accessor)
        return len(self.json["accessors"]) - 1

    def scale(self, factor: float) -> None:
        """Multiply every length, which leaves each node's own scale as it is."""
        for node in self.json.get("nodes", ()):
            if "translation" in node:
                node["translation"] = [each * factor for each in node["translation"]]
        for camera in self.json.get("cameras", ()):
            lens = camera[camera["type"]]
            lens.update(
                {
                    key: lens[key] * factor
                    for key in ("znear", "zfar", "xmag", "ymag")
                    if key in lens
                }
            )
        parts = [
            it for mesh in self.json.get("meshes", ()) for it in mesh["primitives"]
        ]
        holders = [
            it
            for part in parts
            for it in (part["attributes"], *part.get("targets", ()))
        ]
        lengths = {it["POSITION"] for it in holders if "POSITION" in it}
        lengths.update(
            skin["inverseBindMatrices"] for skin in self.json.get("skins", ())
        )
        for clip in self.json.get("animations", ()):
            moves = [
                it for it in clip["channels"] if it["target"]["path"] == "translation"
            ]
            lengths.update(clip["samplers"][it["sampler"]]["output"] for it in moves)
        done: set[int] = set()
        for index in lengths:
            self._scale(self.json["accessors"][index], factor, done)

    def _scale(self, accessor: Any, factor: float, done: set[int]) -> None:
        width = _WIDTHS[accessor["type"]]
        for end in {"min", "max"}.intersection(accessor):
            accessor[end] = list(array("f", (each * factor for each in accessor[end])))
        sparse = accessor.get("sparse", {"values": {}, "count": 0})
        for source, count in (
            (accessor, accessor["count"]),
            (sparse["values"], sparse["count"]),
        ):
            if "bufferView" not in source:
                continue
            view = self.json["bufferViews"][source["bufferView"]]
            start = view.get("byteOffset", 0) + source.get("byteOffset", 0)
            if start not in done:
                done.add(start)
                span = slice(start, start + 4 * width * count)
                values = array("f", self._data[span])
                # Of a matrix, only the translation.
                for at in range(12, 15) if width == 16 else range(width):
                    values[at::width] = array(
                        "f", (it * factor for it in values[at::width])
                    )
                self._data[span] = values.tobytes()

    def save(self) -> None:
        """Write it back."""
        self._data += bytes(-len(self._data) % 4)
        if self._data:
            buffer = self.json.setdefault("buffers", [{}])[0]
            buffer["byteLength"] = len(self._data)
            if self._path.suffix != ".glb":
                buffer["uri"] = quote(self._side.name)
                self._side.write_bytes(self._data)
        if self._path.suffix != ".glb":
            self._path.write_text(json.dumps(self.json, indent="\t") + "\n", "utf-8")
            return
        text = json.dumps(self.json, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        if self._data:
            body += struct.pack("<I4s", len(self._data), b"BIN") + self._data
        self._path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
