"""What is particular to Painter, against its stand-in. See also test_stand_ins.py."""

from __future__ import annotations

import json
from pathlib import Path

import pytest
import support


@pytest.fixture
def host(tmp_path):
    with support.stand_in("substance_painter", tmp_path, gui=True).launched() as client:
        yield client


@pytest.fixture
def out(tmp_path):
    return tmp_path / "it's out é"


def arrange(host, **state):
    host.run(f"from stand_in import state\nvars(state).update({state!r})")


def export(host, out, **params):
    return host.call("texture.export", folder=str(out), **params)


def refused(host, out, code="operation_failed", **params):
    return host.refused("texture.export", code, folder=str(out), **params)


def contents(folder):
    return {
        path.name: path.is_file() and path.read_text() for path in folder.rglob("*")
    }


def test_the_examples_of_its_own_operations(tmp_path):
    passed = support.stand_in("substance_painter", tmp_path, gui=True).examples()
    assert {"project.info", "texture.list_sets", "texture.export", "api.call"} <= passed


def test_info_answers_in_every_state(host, out):
    arrange(host, path=None, changed=True, is_busy=True)
    assert host.call("project.info") == {
        "host_version": "10.1.2",
        "state": "busy",
        "name": None,
        "file_path": None,
        "unsaved_changes": True,
        "mesh_path": "/samples/MeetMat.FBX",
        "texture_set_count": 3,
    }
    assert "busy" in refused(host, out, "host_busy")
    arrange(host, is_busy=False, is_loaded=False)
    assert "texture_set_count" not in host.call("project.info")
    assert "loading" in host.refused("texture.list_sets", "host_busy")
    arrange(host, is_open=False)
    assert host.call("project.info")["state"] == "closed"
    assert refused(host, out) == "no project is open"
    assert host.run("1 + 1") == 2


def test_stacks_and_tiles_are_listed_and_exported(host, out):
    arrange(
        host, sets={"Skin": ([""], [(1, 1), (0, 0)]), "Car": (["Mask", "Paint"], [])}
    )
    listed = host.call("texture.list_sets")
    car, skin = listed["texture_sets"]
    assert [stack["name"] for stack in car["stacks"]] == ["Mask", "Paint"]
    assert (skin["width"], skin["height"], skin["uv_tiles"]) == (
        2048,
        1024,
        [1001, 1012],
    )
    assert skin["stacks"][0]["channels"][::2] == [
        {"type": "BaseColor", "format": "sRGB8"},
        {"type": "User0", "format": "L8", "label": "Wear"},
    ]
    assert {"starter_assets/Studio", "your_assets/Studio"} < set(
        listed["export_presets"]
    )
    textures = export(host, out, preset="your_assets/Studio")["textures"]
    assert [(t["texture_set"], t["stack"], t["file_path"]) for t in textures] == [
        ("Car", "Mask", str(out / "CarMask" / "Color.png")),
        ("Car", "Paint", str(out / "CarPaint" / "Color.png")),
        ("Skin", "", str(out / "Skin" / "Color.1001.png")),
        ("Skin", "", str(out / "Skin" / "Color.1012.png")),
    ]
    assert all(Path(t["file_path"]).stat().st_size == t["bytes"] for t in textures)


def test_parameters_reach_the_exporter(host, out):
    chosen = {"format": "jpeg", "size": 512, "padding": "diffusion", "dilation": 0}
    export(host, out, texture_sets=["01_Head", "01_Head"], **chosen)
    assert sorted(contents(out)) == ["01_Head_BaseColor.jpeg", "01_Head_Normal.jpeg"]
    assert json.loads((out / "01_Head_Normal.jpeg").read_text()) == {
        "fileFormat": "jpeg",
        "bitDepth": "8",
        "dithering": False,
        "sizeLog2": 9,
        "paddingAlgorithm": "diffusion",
        "dilationDistance": 0,
    }


def test_a_wrong_request_writes_nothing(host, out):
    assert "did you mean '01_Head'" in refused(host, out, texture_sets=["01_Hed"])
    assert "did you mean '2D View'" in refused(host, out, preset="2d view")
    assert "no bit depth 32f" in refused(host, out, format="png", bit_depth="32f")
    assert "same name" in refused(host, out, preset="starter_assets/Studio")
    refused(host, out, "invalid_params", size=1000)
    assert not out.exists()


def test_files_are_replaced_only_by_a_whole_export_with_overwrite(host, out):
    out.mkdir()
    (out / "01_Head_BaseColor.png").write_text("old")
    assert "overwrite" in refused(host, out)
    assert host.run("from stand_in import state\nstate.config") is None
    for outcome, code in ("Error", "operation_failed"), ("Cancelled", "cancelled"):
        arrange(host, outcome=outcome)
        refused(host, out, code, overwrite=True)
        assert contents(out) == {"01_Head_BaseColor.png": "old"}
    arrange(host, outcome="Warning")
    assert export(host, out, overwrite=True)["warning"] == "A map was skipped"
    assert len(contents(out)) == 6 and "old" not in contents(out).values()


def test_a_file_that_painter_does_not_list_is_protected_too(host, out):
    out.mkdir()
    (out / "MeetMat.gltf").write_text("old")
    assert "overwrite" in refused(host, out, preset="glTF")
    assert contents(out) == {"MeetMat.gltf": "old"}
    result = export(host, out, preset="glTF", overwrite=True)
    assert result["side_files"] == [str(out / "MeetMat.gltf")]


def test_the_saved_project_is_the_document(host):
    mine = ["/samples/MeetMat.spp"]
    assert host.ask("documents")["result"] == {"open": mine, "by_person": mine}
    for state in {"path": None}, {"path": "/a.spp", "is_open": False}:
        arrange(host, **state)
        assert host.ask("documents")["result"]["open"] == []
