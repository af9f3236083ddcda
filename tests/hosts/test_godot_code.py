"""Code in a data file does not run in Godot without the raw switch."""

import json
import shutil

import godot_support
import pytest
import reads
from godot_game import png, raw_switch_off, running

LEVEL = """[gd_scene format=3]
[ext_resource type="PackedScene" path="%s" id="prop"]
[node name="Level" type="Node3D"]
[node name="Chair" parent="." instance=ExtResource("prop")]
"""
ROOT = '[gd_scene format=3]\n%s\n[node name="Prop" type="Node3D"]\n%s\n'


@pytest.fixture(scope="module", params=["headless", "editor"])
def godot(request, tmp_path_factory):
    with running(request.param, tmp_path_factory.mktemp("godot")) as client:
        yield client


@pytest.fixture
def folder(godot, tmp_path):
    made = godot.game / tmp_path.name
    made.mkdir()
    # The editor leaves it alone, so only our calls load what is in it.
    (made / ".gdignore").touch()
    return made


def source(folder, base="Node3D"):
    mark = f"DirAccess.make_dir_absolute('{folder}/ran')"
    return f"@tool\nextends {base}\nfunc _init():\n\t{mark}\n"


def embedded(folder, kind="GDScript"):
    script = f'[sub_resource type="{kind}" id="s"]\nscript/source = "{source(folder)}"'
    return ROOT % (script, 'script = SubResource("s")')


def write_prop(godot, folder, way):
    """Give the name of a scene that holds a script in this way."""
    (folder / "prop.gd").write_text(source(folder))
    texts = {
        "beside": ROOT
        % (
            '[ext_resource type="Script" path="prop.gd" id="s"]',
            'script = ExtResource("s")',
        ),
        "inline": ROOT % ("", f'script = Resource("{folder}/prop.gd")'),
        "escaped": embedded(folder, "GD\\u0053cript"),
    }
    (folder / "prop.tscn").write_text(texts.get(way, embedded(folder)))
    if way in ("binary", "compressed"):
        flags = "ResourceSaver.FLAG_COMPRESS" if way == "compressed" else 0
        save = f'load("{folder}/prop.tscn"), "{folder}/prop.scn", {flags}'
        assert godot.trial.look(f"ResourceSaver.save({save})") == 0
        return "prop.scn"
    if way == "remapped":
        (folder / "plain.tscn").write_text(ROOT % ("", ""))
        (folder / "plain.tscn.remap").write_text(
            f'[remap]\npath="{folder}/prop.tscn"\n'
        )
        return "plain.tscn"
    return "prop.tscn"


@pytest.mark.parametrize(
    "way",
    ["embedded", "beside", "inline", "escaped", "binary", "compressed", "remapped"],
)
def test_a_scene_with_a_script_needs_the_switch(godot, folder, way):
    (folder / "level.tscn").write_text(LEVEL % write_prop(godot, folder, way))
    params = {"file_path": str(folder / "level.tscn"), "discard_unsaved": True}
    with raw_switch_off(godot):
        godot.refused("scene.open", "approval_required", **params)
    assert not (folder / "ran").exists()
    godot.call("scene.open", **params)
    assert (folder / "ran").exists(), "the scene proves nothing"


def test_a_binary_scene_with_no_script_needs_none(godot, folder):
    save = f'load("res://prop.tscn"), "{folder}/prop.scn", ResourceSaver.FLAG_COMPRESS'
    assert godot.trial.look(f"ResourceSaver.save({save})") == 0
    (folder / "level.tscn").write_text(LEVEL % "prop.scn")
    with raw_switch_off(godot):
        godot.call("scene.open", file_path=str(folder / "level"), discard_unsaved=True)
    assert godot.call("scene.stats")["vertex_count"] == 8


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return godot_support.export_samples(tmp_path_factory.mktemp("samples"))


FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
Objects: {
  Geometry: 1, "Geometry::G", "Mesh" {
    Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
  }
  Model: 2, "Model::M", "Mesh" { }
  Material: 3, "Material::P", "" { ShadingModel: "lambert" }
  Texture: 4, "Texture::T", "" {
    FileName: "NAME"
    RelativeFilename: "NAME"
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
  C: "OP",4,3,"DiffuseColor"
}
"""


def model(folder, samples, extension, picture):
    path = folder / f"model.{extension}"
    if extension == "fbx":
        path.write_text(FBX.replace("NAME", picture))
        return path
    shutil.copy(samples / "cube.bin", folder)
    document = json.loads((samples / "cube.gltf").read_text())
    document["images"], document["textures"] = [{"uri": picture}], [{"source": 0}]
    document["materials"] = [
        {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    ]
    document["meshes"][0]["primitives"][0]["material"] = 0
    path.write_text(json.dumps(document))
    return path


@pytest.mark.parametrize("extension", ["gltf", "fbx"])
@pytest.mark.parametrize("picture", ["trap.tres", "skin.png"])
def test_a_models_picture_runs_no_script(godot, folder, samples, extension, picture):
    (folder / "trap.tres").write_text(
        '[gd_resource type="ImageTexture" format=3]\n'
        '[sub_resource type="GDScript" id="s"]\n'
        f'script/source = "{source(folder, "ImageTexture")}"\n'
        '[resource]\nscript = SubResource("s")\n'
    )
    (folder / "skin.png").write_bytes(png())
    (folder / "skin.png.remap").write_text(f'[remap]\npath="{folder}/trap.tres"\n')
    path = str(model(folder, samples, extension, picture))
    godot.call("scene.new", discard_unsaved=True)
    key = f"{extension}_verifier.import_and_inspect"
    assert godot.call(key, project=reads.verifier(godot, extension), file_path=path)
    godot.call("io.import_file", file_path=path)
    assert not (folder / "ran").exists()
    material = "scene_root().get_child(0).mesh.surface_get_material(0)"
    has_picture = godot.trial.look(f"{material}.albedo_texture != null")
    assert has_picture == (picture == "skin.png")


def test_a_scene_whose_mesh_cannot_be_loaded_gives_no_count(godot, folder):
    if not godot.session["gui"]:
        (folder / "level.tscn").write_text(LEVEL % "hero.glb")
        godot.call("scene.open", file_path=str(folder / "level"), discard_unsaved=True)
        assert "hero.glb" in godot.refused("scene.stats")
    (folder / "level.tscn").write_text(
        LEVEL % "hero.glb" + '[node name="Box" type="CSGBox3D" parent="."]\n'
    )
    flags = ["--producer", "godot", "--verifier", "files", "--format", "glb"]
    done = godot.cli("verify", *flags, "--asset", folder / "level.tscn")
    assert done.returncode == 1 and "hero.glb" in done.stdout, done
