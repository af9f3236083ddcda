"""The code that hosts share, where no host is needed to check it."""

from __future__ import annotations

import importlib
import json
import math
import re
import sys

import pytest
import support
import yaml
from support import files

sys.path.append(str(support.CATALOG / "lib"))
shapes = importlib.import_module("dcc_skills_common.shapes")
damage = importlib.import_module("dcc_skills_runtime.damage")
tally = importlib.import_module("dcc_skills_runtime.tally")


def edges(face):
    return zip(face, face[1:] + face[:1])


def volume(mesh):
    total = 0
    for first, *rest in mesh.faces:
        for pair in zip(rest, rest[1:]):
            a, b, c = (mesh.vertices[index] for index in (first, *pair))
            for i, j, k in (0, 1, 2), (1, 2, 0), (2, 0, 1):
                total += a[i] * (b[j] * c[k] - b[k] * c[j])
    return total / 6


@pytest.mark.parametrize(
    "mesh, vertices, triangles, inside",
    [
        (shapes.cube(3), 8, 12, 27),
        (shapes.sphere(2, 32, 16), 482, 960, 4 / 3 * math.pi * 8),
    ],
)
def test_a_shape_is_closed_and_faces_outward(mesh, vertices, triangles, inside):
    assert (len(set(mesh.vertices)), mesh.triangle_count) == (vertices, triangles)
    directed = [edge for face in mesh.faces for edge in edges(face)]
    assert sorted(directed) == sorted({(b, a) for a, b in directed})
    assert volume(mesh) == pytest.approx(inside, rel=0.02)
    for face, uvs in zip(mesh.faces, mesh.uvs):
        assert len(face) == len(uvs)
        assert sum(a[0] * b[1] - a[1] * b[0] for a, b in edges(uvs)) > 0


@pytest.mark.parametrize(
    "axes, low, high",
    [
        (tally.Z_UP, [1, 2, 3], [1.1, 2.2, 3.3]),
        (tally.Y_UP, [1, -3.3, 2], [1.1, -3, 2.2]),
        (tally.Z_UP_LEFT_HANDED, [1, -2.2, 3], [1.1, -2, 3.3]),
    ],
)
def test_a_tally_is_in_metres_with_z_up(axes, low, high):
    total = tally.Tally(0.01, axes)
    shape = tally.Shape("Rod", [0, 0, 0, 10, 20, 30, 0, 0, 0], 1)
    total.place(shape, tally.transposed(files.translation(100, 200, 300)))
    stats = total.stats(top_level=1, total=1, counted_by="", method="")
    assert (stats.vertex_count, stats.extra["raw_vertex_count"]) == (2, 3)
    assert stats.extra["bounding_box"] == {"min": low, "max": high}


@pytest.mark.parametrize("file_format", ["fbx", "gltf", "glb", "stl", "ply", "abc"])
def test_a_cut_off_file_is_refused(file_format, tmp_path):
    path = tmp_path / f"sample.{file_format}"
    files.write_sample(path)
    damage.require_sound(str(path), file_format)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(damage.OperationError, match="cut off"):
        damage.require_sound(str(path), file_format)


def test_a_vertex_of_no_face_is_only_a_raw_one():
    total = tally.Tally()
    total.place(tally.Shape("Fin", [0, 0, 0, 9, 9, 9, 1, 0, 0, 0, 1, 0], 1, [0, 2, 3]))
    total.place(tally.Shape("Wire", [5, 5, 5, 6, 6, 6], 0, []))
    stats = total.stats(top_level=2, total=2, counted_by="", method="")
    assert (stats.vertex_count, stats.extra["raw_vertex_count"]) == (3, 6)
    assert stats.extra["bounding_box"] == {"min": [0, 0, 0], "max": [1, 1, 0]}


@pytest.mark.parametrize(
    "parents, counts",
    [
        ({"hip": None, "knee": "hip", "skin": None}, (1, 2)),
        ({"hip": None, "knee": None, "skin": None, "prop": "knee"}, (1, 3)),
        ({"rig": None, "knee": "rig", "skin": None, "prop": None}, (2, 3)),
        ({"knee": None, "group": None, "skin": "group"}, (2, 3)),
        ({"skin": None, "knee": "skin"}, (1, 1)),
        ({"skin": "not counted"}, (1, 1)),
    ],
)
def test_a_skeleton_with_its_skins_is_one_object(parents, counts):
    def deformers_of(node):
        return ["knee"] if node == "skin" else []

    bones = {"hip", "knee"}
    assert (
        tally.count_objects(parents, bones=bones, deformers_of=deformers_of) == counts
    )


def test_a_description_names_only_operations_that_its_hosts_have(tmp_path):
    paths = support.CATALOG.glob("ops/*.yaml")
    manifests = [yaml.safe_load(path.read_text("utf-8")) for path in paths]
    groups = "|".join(each["name"] for each in manifests if "name" in each)
    mentions = 0
    for host in {host for each in manifests for host in each.get("hosts", ())}:
        flags = "--host", host, "--project", support.CATALOG, "--json"
        listed = support.Client(host, tmp_path).cli("catalog", *flags).stdout
        keys = {operation["key"] for operation in json.loads(listed)["operations"]}
        named = set(re.findall(rf"`((?:{groups})\.\w+)`", listed))
        assert named <= keys, host
        mentions += len(named)
    assert mentions
