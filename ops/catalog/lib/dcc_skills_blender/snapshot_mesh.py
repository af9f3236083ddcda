"""A mesh's arrays, as a snapshot holds them."""

from __future__ import annotations

from array import array
from typing import Any

from dcc_skills_common.snapshot import Arrays

from .morphs import positions_of
from .shading import uv_attributes


def part_of(
    mesh: Any,
    materials: list[Any],
    joints: dict[int, int],
    targets: dict[str, Any],
    arrays: Arrays,
) -> dict[str, Any]:
    """Write a mesh. `joints` has the joint of each vertex group that is a bone's."""

    def values(name: str, source: Any, key: str, width: int, per_corner: bool) -> Any:
        span = arrays.add(_array("f", source, key, width))
        return {"name": name, "values": span, "per_corner": per_corner}

    slots, last = (
        _array("i", mesh.polygons, "material_index"),
        max(len(materials) - 1, 0),
    )
    if max(slots, default=0) > last:
        slots = array("i", (min(slot, last) for slot in slots))
    if hasattr(mesh, "calc_normals_split"):
        mesh.calc_normals_split()
        normals = values("", mesh.loops, "normal", 3, True)
    else:
        normals = values("", mesh.corner_normals, "vector", 3, True)
    colors = [it for it in mesh.color_attributes if it.domain in ("POINT", "CORNER")]
    part: dict[str, Any] = {
        "positions": arrays.add(positions_of(mesh)),
        "corners": arrays.add(_array("i", mesh.loops, "vertex_index")),
        "sizes": arrays.add(_array("i", mesh.polygons, "loop_total")),
        "slots": arrays.add(slots),
        "normals": [normals],
        "uvs": [values(it.name, it.data, "uv", 2, True) for it in mesh.uv_layers],
        "colors": [
            values(it.name, it.data, "color", 4, it.domain == "CORNER") for it in colors
        ],
        "morphs": [
            {"name": name, "values": arrays.add(it)} for name, it in targets.items()
        ],
    }
    for name in sorted({name for it in materials if it for name in uv_attributes(it)}):
        found = None if name in mesh.uv_layers else mesh.attributes.get(name)
        if (
            found
            and found.data_type in ("FLOAT2", "FLOAT_VECTOR")
            and found.domain in ("POINT", "CORNER")
        ):
            uvs = array("f", (each for it in found.data for each in it.vector[:2]))
            part["uvs"].append(
                {
                    "name": name,
                    "values": arrays.add(uvs),
                    "per_corner": found.domain == "CORNER",
                }
            )
    if joints:
        rows = [
            [
                (joints[it.group], it.weight)
                for it in vertex.groups
                if it.group in joints
            ]
            for vertex in mesh.vertices
        ]
        most = max(map(len, rows), default=0)
        pairs = [pair for row in rows for pair in row + [(0, 0.0)] * (most - len(row))]
        part["joints"] = arrays.add(array("i", (joint for joint, _ in pairs)))
        part["weights"] = arrays.add(array("f", (weight for _, weight in pairs)))
    return part


def _array(kind: str, source: Any, key: str, width: int = 1) -> array[Any]:
    flat = array(kind, [0]) * (width * len(source))
    source.foreach_get(key, flat)
    return flat
