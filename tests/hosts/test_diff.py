"""`diff` names the kind of each fault, and is silent about a harmless change.

The files come from Blender's own exporters, with none of our code.
"""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path

import pytest
import seeded
import support
from support import assert_none

ALL = "glb fbx obj ply stl"
# The kind of each fault of `characters.py`, and the formats that can show it as that.
FAULTS = {
    "lost_object": ("object", "glb fbx obj"),
    "added_object": ("object", "glb fbx obj"),
    "unparented": ("hierarchy", "glb fbx"),
    "hundredfold": ("transform", ALL),
    "on_its_side": ("transform", ALL),
    "turned": ("transform", ALL),
    "moved_part": ("transform", "glb fbx obj"),
    "mirrored_part": ("transform", "glb fbx obj"),
    "hole": ("geometry", ALL),
    "dent": ("geometry", ALL),
    "inside_out": ("normals", ALL),
    "one_face_over": ("normals", ALL),
    "flat": ("normals", "glb fbx obj"),
    "lost_uvs": ("uv", "glb fbx"),
    "flipped_v": ("uv", "glb fbx obj ply"),
    "nudged_uv": ("uv", "glb fbx obj ply"),
    "lost_colors": ("color", "glb fbx obj ply"),
    "other_colors": ("color", "glb fbx obj ply"),
    "other_face_material": ("material", "glb fbx obj"),
    "other_material_color": ("material", "glb fbx obj"),
    "lost_texture": ("texture", "glb fbx obj"),
    "other_texture": ("texture", "glb fbx obj"),
    "smaller_texture": ("texture", "glb fbx obj"),
    "lost_skin": ("skin", "glb fbx"),
    "other_weights": ("skin", "glb fbx"),
    "other_bone_parent": ("skin", "glb fbx"),
    "other_bone_rest": ("skin", "glb fbx"),
    "lost_morph": ("morph", "glb fbx"),
    "other_morph": ("morph", "glb fbx"),
    "lost_clip": ("clip", "glb fbx"),
    "longer_clip": ("clip", "glb fbx"),
    "other_clip": ("clip", "glb fbx"),
    "lost_camera": ("camera", "glb fbx"),
    "other_camera": ("camera", "glb fbx"),
    "other_light": ("light", "glb fbx"),
}
# These also change what a clip shows.
WITH_CLIPS = {"other_bone_parent", "other_bone_rest"}
# A stored inventory has only sums, which these hardly move, or do not explain.
TOO_SMALL_FOR_SUMS = {"turned", "nudged_uv", "other_face_material"}
HARMLESS = "reordered", "split", "triangulated", "numbered", "rooted"


@pytest.fixture(scope="module", params=range(2 * seeded.SCALE))
def files(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    code = f"characters.export_all({str(folder)!r}, {request.param}, {ALL.split()})"
    command = [os.environ["TEST_BPY_PYTHON"], "-c", f"import bpy, characters; {code}"]
    done = subprocess.run(
        command, cwd=Path(__file__).parent, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return support.Client("files", folder)


def faults(files, before, after):
    done = files.cli("diff", "--json", before, after)
    found = [it for it in json.loads(done.stdout)["differences"] if not it["expected"]]
    assert done.returncode == bool(found), done.stderr
    return found


def misjudged(files, reference, names):
    wrong = {}
    for name in names:
        kind, formats = FAULTS[name]
        for ending in formats.split():
            found = faults(files, reference(ending), f"{name}.{ending}")
            kinds = {it["kind"] for it in found} - (
                {"clip"} if name in WITH_CLIPS else set()
            )
            if kinds != {kind}:
                wrong[f"{name}.{ending}"] = [it["message"] for it in found]
    return wrong


def stored(files, ending):
    path = files.folder / f"{ending}.json"
    path.write_text(
        files.cli("inspect", "--inventory", "--json", f"sound.{ending}").stdout
    )
    return path


def test_each_fault_gets_its_kind_and_no_other(files):
    assert_none(misjudged(files, lambda ending: f"sound.{ending}", FAULTS))


def test_a_stored_inventory_shows_all_but_the_smallest(files):
    names = FAULTS.keys() - TOO_SMALL_FOR_SUMS
    assert_none(misjudged(files, lambda ending: stored(files, ending), names))


def test_a_cause_is_told_once(files):
    for name, message in [
        ("hundredfold", "the whole scene became 100 times its size: check the units"),
        ("on_its_side", "the whole scene was laid on its side: check the up axis"),
        ("moved_part", "Socket moved by 0.05 m"),
        ("mirrored_part", "Sword was mirrored"),
        ("inside_out", "Body turned inside out"),
        ("lost_clip", "clip Wave (2.0 s) was lost"),
    ]:
        for ending in "glb", "fbx":
            found = faults(files, "sound.glb", f"{name}.{ending}")
            assert [it["message"] for it in found] == [message]


def test_a_harmless_change_or_another_format_is_no_difference(files):
    others = [
        f"{name}.{ending}" for name in ("sound", *HARMLESS) for ending in ALL.split()
    ]
    wrong = {
        f"{before} {after}": [it["message"] for it in found]
        for before in ("sound.glb", "sound.fbx", stored(files, "glb"))
        for after in (*others, "z_up.fbx", "metres.fbx")
        for found in [faults(files, before, after) + faults(files, after, before)]
        if found
    }
    assert_none(wrong)


def test_the_text_changes_with_the_asset_and_only_then(files):
    def text(name):
        return files.cli("inspect", "--inventory", f"{name}.glb").stdout

    sound = text("sound")
    assert [name for name in FAULTS if text(name) == sound] == []
    assert text("split") == sound
