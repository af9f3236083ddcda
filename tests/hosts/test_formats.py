"""USD is read as usd-core reads it, and compressed glTF as the file that it came from."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path

import pytest
import seeded
import support
from pxr import Sdf, Usd, UsdGeom, UsdUtils

EXPORTS = """
import bpy, characters
bpy.ops.wm.read_homefile(use_empty=True)
characters.character()
characters.stock_export(FOLDER + "/plain.glb")
kept = dict(export_cameras=True, export_lights=True, export_vertex_color="ACTIVE")
bpy.ops.export_scene.gltf(filepath=FOLDER + "/draco.glb", export_draco_mesh_compression_enable=True, **kept)
bpy.ops.wm.usd_export(filepath=FOLDER + "/plain.usdc", root_prim_path="", convert_world_material=False)
"""
PROP = """#usda 1.0
(defaultPrim = "Prop")
def Xform "Prop" (prepend variantSets = "size"
  variants = {string size = "small"}) {
  def Mesh "Fin" {
    point3f[] points = [(0, 0, 0), (10, 0, 0), (10, 20, 0), (0, 20, 5)]
    int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]
    float3 xformOp:rotateZYX = (10, 20, 30)
    double3 xformOp:translate:pivot = (1, 2, 3)
    uniform token[] xformOpOrder = ["xformOp:translate:pivot", "xformOp:rotateZYX", "!invert!xformOp:translate:pivot"]
  }
  variantSet "size" = {
    "small" {}
    "large" {
      float3 xformOp:scale = (3, 3, 3)
      uniform token[] xformOpOrder = ["xformOp:scale"]
    }
  }
}
"""
SET = """#usda 1.0
(metersPerUnit = 0.1
 upAxis = "Y")
def Xform "A" (references = @prop.usda@
  instanceable = true) {}
def Xform "B" (payload = @prop.usda@
  variants = {string size = "large"}) {}
def Xform "Off" (references = @prop.usda@
  active = false) {}
def PointInstancer "Scatter" {
  rel prototypes = [</Scatter/One>]
  int[] protoIndices = [0, 0]
  point3f[] positions = [(100, 0, 0), (-50, 0, 7)]
  float3[] scales = [(1, 1, 1), (2, 2, 2)]
  def Xform "One" (references = @prop.usda@) {}
}
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    command = [
        os.environ["TEST_BPY_PYTHON"],
        "-c",
        f"FOLDER = {str(folder)!r}{EXPORTS}",
    ]
    subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, check=True)
    (folder / "prop.usda").write_text(PROP)
    (folder / "set.usda").write_text(SET)
    return support.Client("files", folder)


def assert_same(files, before, after):
    done = files.cli("diff", before, after)
    assert done.returncode == 0, done.stdout + done.stderr


def test_draco_and_meshopt_are_the_asset_that_was_compressed(files):
    assert b"KHR_draco_mesh_compression" in (files.folder / "draco.glb").read_bytes()
    assert_same(files, "plain.glb", "draco.glb")
    for flags in ["-c"], ["-cc"], ["-cz"]:
        # With its own defaults it also merges objects and drops what no material uses.
        packer = [
            "gltfpack",
            "-i",
            "plain.glb",
            "-kn",
            "-km",
            "-kv",
            "-ke",
            "-vpf",
            "-vtf",
            "-vn",
            "12",
            "-o",
        ]
        subprocess.run([*packer, "packed.glb", *flags], cwd=files.folder, check=True)
        assert b"_meshopt_compression" in (files.folder / "packed.glb").read_bytes()
        assert_same(files, "plain.glb", "packed.glb")


def test_a_character_is_the_same_in_each_form_of_usd(files):
    source = str(files.folder / "plain.usdc")
    Sdf.Layer.FindOrOpen(source).Export(str(files.folder / "plain.usda"))
    assert UsdUtils.CreateNewUsdzPackage(source, str(files.folder / "plain.usdz"))
    for name in "plain.usda", "plain.usdc", "plain.usdz":
        assert_same(files, "plain.glb", name)
        assert "16 x 16 px" in files.cli("inspect", "--inventory", name).stdout


def test_a_composed_stage_stands_where_usd_core_puts_it(files):
    stage, points = Usd.Stage.Open(str(files.folder / "set.usda")), []
    scatter, now = UsdGeom.PointInstancer.Get(stage, "/Scatter"), Usd.TimeCode.Default()
    for prim in stage.Traverse(Usd.TraverseInstanceProxies()):
        if prim.IsA(UsdGeom.Mesh):
            mesh, is_copied = UsdGeom.Mesh(prim), prim.GetPath().HasPrefix("/Scatter")
            world = mesh.ComputeLocalToWorldTransform(now)
            copies = (
                scatter.ComputeInstanceTransformsAtTime(now, now) if is_copied else [1]
            )
            points += [
                (world * copy).Transform(it) / 10
                for copy in copies
                for it in mesh.GetPointsAttr().Get()
            ]
    axes = list(zip(*((x, -z, y) for x, y, z in points)))
    stats = json.loads(files.cli("inspect", "--json", "set.usda").stdout)
    assert (stats["object_count"], stats["vertex_count"]) == (3, len(points))
    box = stats["extra"]["bounding_box"]
    assert box["min"] + box["max"] == pytest.approx(
        [*map(min, axes), *map(max, axes)], abs=1e-4
    )


def test_a_missing_layer_is_named(files):
    (files.folder / "broken.usda").write_text(SET.replace("prop.usda", "gone.usda"))
    assert "gone.usda" in files.cli("inspect", "broken.usda").stderr


def test_damage_ends_in_an_answer(files):
    for name in "plain.usdc", "set.usda", "draco.glb":
        sound, names = (files.folder / name).read_bytes(), []
        for number, rng in enumerate(seeded.seeds(150)):
            names.append(f"{number}{name}")
            (files.folder / names[-1]).write_bytes(seeded.damaged(rng, sound))
        done = files.cli("inspect", "--inventory", "--json", *names)
        assert (done.returncode, len(done.stdout.splitlines())) == (1, len(names)), (
            done.stderr[-2000:]
        )
