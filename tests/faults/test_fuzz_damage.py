"""The runtime's check for damaged models, on seeded damage."""

import importlib
import struct

import built
import pytest
from seeded import damaged, seeds

PLY = (
    b"ply\nformat %s 1.0\nelement vertex 3\nproperty float x\n"
    b"element face 2\nproperty list uchar int vertex_indices\nend_header\n"
)
FACE = struct.pack("<B3i", 3, 0, 1, 2)
# Each has only what the check reads, and all of it is needed.
SOUND = {
    "a.fbx": b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<4I", 7400, 35, 0, 0),
    "a.glb": b"glTF" + struct.pack("<2I", 2, 16) + b"JSON",
    "a.gltf": b'{"asset": 1}',
    "a.usd": b"PXR-USDC" + struct.pack("<2Q", 0, 24) + b"x",
    "a.abc": b"Ogawa\xff\0\1" + struct.pack("<3Q", 16, 1, 0),
    "a.stl": bytes(80) + struct.pack("<I", 1) + bytes(50),
    "text.stl": b"solid a\nendsolid",
    "a.ply": PLY % b"binary_little_endian" + bytes(12) + FACE * 2,
    "text.ply": PLY % b"ascii" + b"0\n1\n2\n3 0 1 2\n0",
    "a.obj": b"# A.\nmtllib a\no a\nv 0 0 0\n",
}


@pytest.fixture
def is_sound(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(built.catalog() / "lib")
    damage = importlib.import_module("dcc_skills_runtime.damage")

    def is_sound(name, content):
        (tmp_path / name).write_bytes(content)
        try:
            damage.require_sound(str(tmp_path / name), name.split(".")[1])
        except damage.OperationError:
            return False
        return True

    return is_sound


@pytest.mark.parametrize("name", SOUND)
def test_any_damage_gets_a_verdict(is_sound, name):
    assert is_sound(name, SOUND[name])
    verdicts = {is_sound(name, damaged(rng, SOUND[name])) for rng in seeds(1000)}
    assert verdicts == {True, False}


# An OBJ has no mark of its end.
@pytest.mark.parametrize("name", [name for name in SOUND if name != "a.obj"])
def test_every_cut_is_seen(is_sound, name):
    whole = SOUND[name]
    assert not [end for end in range(len(whole)) if is_sound(name, whole[:end])]


@pytest.mark.parametrize("form", [b"ascii", b"binary_little_endian"])
def test_a_negative_count_does_not_make_up_for_a_cut(is_sound, form):
    assert not is_sound("a.ply", PLY.replace(b"vertex 3", b"vertex -9") % form)
